package hprof

import (
	"fmt"

	"github.com/lungo-vm/lungo/internal/ctl/names"
)

// Root is a reference from outside the heap.
type Root struct {
	ID  uint64
	tag byte
	// thread is a serial number, and depth counts frames from the newest.
	thread, depth uint32
}

const (
	classRoot  = 0x05
	threadRoot = 0x08
	noFrame    = ^uint32(0)
)

// rootKinds has, for each tag, a name and what follows the ID: another (I)D, a (t)hread, a (d)epth,
// or some other (w)ord.
var rootKinds = [256]struct{ name, layout string }{
	0xff: {"the VM", ""}, 0x01: {"a JNI global reference", "I"}, 0x02: {"a JNI local reference", "td"},
	0x03: {"a local variable", "td"}, 0x04: {"a native stack", "t"}, classRoot: {"a class that is never unloaded", ""},
	0x06: {"a blocked thread", "t"}, 0x07: {"a monitor in use", ""}, threadRoot: {"a running thread", "tw"},
}

func parseRoot(c *cursor) (Root, error) {
	r := Root{tag: c.u1(), depth: noFrame}
	if rootKinds[r.tag].name == "" {
		return r, damage(c.at-1, "there is no kind of heap item with the tag %#02x", r.tag)
	}
	r.ID = c.id()
	for _, part := range rootKinds[r.tag].layout {
		switch part {
		case 'I':
			c.id()
		case 't':
			r.thread = c.u4()
		case 'd':
			r.depth = c.u4()
		default:
			c.u4()
		}
	}
	return r, nil
}

// ThreadOf returns the ID of the Thread whose stack holds a root, or 0.
func (d *Dump) ThreadOf(r Root) uint64 {
	for _, other := range d.Roots {
		if other.tag == threadRoot && other.thread == r.thread && r.thread != 0 {
			return other.ID
		}
	}
	return 0
}

// Describe says what a root is: "a local variable in Leak.main(Leak.java:22)".
func (d *Dump) Describe(r Root) string {
	kind, trace := rootKinds[r.tag].name, d.cursor(d.traces[r.thread])
	trace.at += int(r.depth) * d.idSize
	frame, ok := d.frames[trace.id()]
	if !ok || trace.overran() {
		return kind
	}
	c := d.cursor(frame)
	method, _, place, class, line := d.text(c.id()), c.id(), d.text(c.id()), c.u4(), int32(c.u4())
	if line > 0 {
		place = fmt.Sprint(place, ":", line)
	}
	return fmt.Sprintf("%s in %s.%s(%s)", kind, names.Class(d.text(d.classSerials[class])), method, place)
}

// text returns the string of a record.
func (d *Dump) text(id uint64) string {
	s, ok := d.strings[id]
	if !ok {
		return "?"
	}
	// Many fields may share one name, so its length is bounded.
	const longest = 1024
	return names.Decode(string(d.data[s.start:min(s.end, s.start+longest)]))
}
