package classfile

import "iter"

// maxAnnotationDepth bounds recursion: nothing checks the format of annotations (JVMS §4.8).
const maxAnnotationDepth = 64

// Annotations yields the type descriptor of each run-time visible annotation, such as
// "Ljdk/internal/vm/annotation/Stable;". It stops quietly at a malformed one.
func (a Attributes) Annotations(p *Pool) iter.Seq[string] {
	return func(yield func(string) bool) {
		body, _ := a.findSince(p, "RuntimeVisibleAnnotations", Java5)
		count := index(body, len(body) >= 2)
		for at := 2; count > 0 && at+4 <= len(body); count-- {
			if i := u16(body, at); p.Tag(i) != TagUtf8 || !yield(p.Utf8(i)) {
				return
			}
			at = skipAnnotation(body, at, 0)
		}
	}
}

// HasAnnotation reports whether there is a run-time visible annotation with the given type descriptor.
func (a Attributes) HasAnnotation(p *Pool, descriptor string) bool {
	for found := range a.Annotations(p) {
		if found == descriptor {
			return true
		}
	}
	return false
}

// skipAnnotation returns where the annotation at the given offset ends, or len(b) if it is malformed.
func skipAnnotation(b []byte, at, depth int) int {
	if at+4 > len(b) {
		return len(b)
	}
	pairs := u16(b, at+2)
	for at += 4; pairs > 0 && at < len(b); pairs-- {
		at = skipElementValue(b, at+2, depth)
	}
	return at
}

func skipElementValue(b []byte, at, depth int) int {
	if at+3 > len(b) || depth > maxAnnotationDepth {
		return len(b)
	}
	switch b[at] {
	case 'B', 'C', 'D', 'F', 'I', 'J', 'S', 'Z', 's', 'c':
		return at + 3
	case 'e':
		return at + 5
	case '@':
		return skipAnnotation(b, at+1, depth+1)
	case '[':
		count := u16(b, at+1)
		for at += 3; count > 0 && at < len(b); count-- {
			at = skipElementValue(b, at, depth+1)
		}
		return at
	}
	return len(b)
}
