package classfile

import (
	"iter"
	"strings"
)

// Kind is a type with all reference types taken as one.
type Kind uint8

// The kinds.
const (
	Void Kind = iota
	Boolean
	Byte
	Char
	Short
	Int
	Float
	Long
	Double
	Reference
)

var kinds = [...]struct {
	name                    string
	descriptor, slots, size uint8
}{
	Void:      {"void", 'V', 0, 0},
	Boolean:   {"boolean", 'Z', 1, 1},
	Byte:      {"byte", 'B', 1, 1},
	Char:      {"char", 'C', 1, 2},
	Short:     {"short", 'S', 1, 2},
	Int:       {"int", 'I', 1, 4},
	Float:     {"float", 'F', 1, 4},
	Long:      {"long", 'J', 2, 8},
	Double:    {"double", 'D', 2, 8},
	Reference: {"reference", 'L', 1, 4},
}

var kindByLetter = [256]Kind{
	'Z': Boolean, 'B': Byte, 'C': Char, 'S': Short, 'I': Int,
	'F': Float, 'J': Long, 'D': Double, 'L': Reference, '[': Reference,
}

// KindOf returns the kind of the type that a descriptor begins with.
func KindOf(descriptor string) Kind { return kindByLetter[descriptor[0]] }

// Slots returns how many local-variable or operand-stack slots a value takes.
func (k Kind) Slots() int { return int(kinds[k].slots) }

// Size returns how many bytes a value takes in an object.
func (k Kind) Size() int { return int(kinds[k].size) }

// Descriptor returns the letter that stands for the kind in descriptors.
func (k Kind) Descriptor() byte { return kinds[k].descriptor }

// String returns the name of the kind in the Java language.
func (k Kind) String() string { return kinds[k].name }

// NextType splits the first type off a run of valid descriptors.
func NextType(s string) (first, rest string) {
	n := 0
	for s[n] == '[' {
		n++
	}
	if s[n] == 'L' {
		n += strings.IndexByte(s[n:], ';')
	}
	return s[:n+1], s[n+1:]
}

// Parameters yields the parameter descriptors of a valid method descriptor.
func Parameters(methodDescriptor string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := methodDescriptor[1:]; rest[0] != ')'; {
			var first string
			if first, rest = NextType(rest); !yield(first) {
				return
			}
		}
	}
}

// SplitMethod returns the slots that the parameters of a valid method descriptor take,
// without any receiver, and its return descriptor.
func SplitMethod(methodDescriptor string) (parameterSlots int, returnType string) {
	s, i := methodDescriptor, 1
	// A class name may contain ')', so the end of the parameters cannot be searched for.
	for ; s[i] != ')'; i++ {
		parameterSlots++
		if s[i] == 'J' || s[i] == 'D' {
			parameterSlots++
			continue
		}
		for s[i] == '[' {
			i++
		}
		if s[i] == 'L' {
			i += strings.IndexByte(s[i:], ';')
		}
	}
	return parameterSlots, s[i+1:]
}

// ReturnType returns the return descriptor of a valid method descriptor.
func ReturnType(methodDescriptor string) string {
	_, returnType := SplitMethod(methodDescriptor)
	return returnType
}

// ParameterSlots returns the slots that a method's parameters take, without any receiver.
func ParameterSlots(methodDescriptor string) int {
	slots, _ := SplitMethod(methodDescriptor)
	return slots
}

// ExternalName turns "java/lang/String" into "java.lang.String".
func ExternalName(name string) string { return strings.ReplaceAll(name, "/", ".") }

// TypeName turns a descriptor such as "[Ljava/lang/String;" into "java.lang.String[]".
func TypeName(descriptor string) string {
	element := strings.TrimLeft(descriptor, "[")
	brackets := strings.Repeat("[]", len(descriptor)-len(element))
	if element[0] == 'L' {
		return ExternalName(element[1:len(element)-1]) + brackets
	}
	return KindOf(element).String() + brackets
}

// ClassNameOf returns the internal name of the class that a reference descriptor stands for.
// An array class is named by its descriptor.
func ClassNameOf(descriptor string) string {
	if descriptor[0] == 'L' {
		return descriptor[1 : len(descriptor)-1]
	}
	return descriptor
}

// PackageOf returns the package part of an internal class name, or "" in the unnamed package.
func PackageOf(name string) string { return name[:max(strings.LastIndexByte(name, '/'), 0)] }

// MaxDimensions is the most dimensions that an array type may have (JVMS §4.3.2).
const MaxDimensions = 255

// Classes of the bytes that JVMS §4.2.2 keeps out of names.
const (
	notInAnyName = 1 << iota
	separator
	angle
)

var nameBytes = [256]uint8{'.': notInAnyName, ';': notInAnyName, '[': notInAnyName, '/': separator, '<': angle, '>': angle}

func isNameWithout(s string, classes uint8) bool {
	var seen uint8
	for i := range len(s) {
		seen |= nameBytes[s[i]]
	}
	return s != "" && seen&classes == 0
}

// IsFieldName reports whether s is an unqualified name (JVMS §4.2.2).
func IsFieldName(s string) bool { return isNameWithout(s, notInAnyName|separator) }

// IsMethodName reports whether s can name a method (JVMS §4.2.2).
func IsMethodName(s string) bool {
	return isNameWithout(s, notInAnyName|separator|angle) || s == "<init>" || s == "<clinit>"
}

// IsClassName reports whether s is the internal name of a class or interface, not an array (JVMS §4.2.1).
func IsClassName(s string) bool { return s != "" && classNameLength(s) == len(s) }

// classNameLength returns the length of the class name that s begins with, or -1 if a part is empty.
func classNameLength(s string) int {
	part, i := 0, 0
	for ; i < len(s); i++ {
		class := nameBytes[s[i]]
		if class&(notInAnyName|separator) == 0 {
			continue
		}
		if class != separator || i == part {
			break
		}
		part = i + 1
	}
	if i == part {
		return -1
	}
	return i
}

// fieldTypeLength returns the length of the field descriptor that s begins with, or -1.
func fieldTypeLength(s string) int {
	n := 0
	for n < len(s) && s[n] == '[' {
		n++
	}
	if n == len(s) || n > MaxDimensions || kindByLetter[s[n]] == Void {
		return -1
	}
	if s[n] != 'L' {
		return n + 1
	}
	name := classNameLength(s[n+1:])
	if n += 1 + name; name < 0 || n == len(s) || s[n] != ';' {
		return -1
	}
	return n + 1
}

// IsFieldDescriptor reports whether s is a field descriptor (JVMS §4.3.2).
func IsFieldDescriptor(s string) bool { return fieldTypeLength(s) == len(s) }

// IsMethodDescriptor reports whether s has the form of a method descriptor (JVMS §4.3.3).
func IsMethodDescriptor(s string) bool {
	if s == "" || s[0] != '(' {
		return false
	}
	for s = s[1:]; s != "" && s[0] != ')'; {
		n := fieldTypeLength(s)
		if n < 0 {
			return false
		}
		s = s[n:]
	}
	return s == ")V" || s != "" && IsFieldDescriptor(s[1:])
}
