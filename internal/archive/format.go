package archive

import (
	"encoding/binary"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

// An archive is a series of 32-bit numbers, and of byte strings that begin with their length. Only
// the build that wrote it reads it, after the cache has checked it, so it has no version.
//
//	the thread's HashState
//	classes:    count; a name for each
//	constants:  count; for each its class, its field's name ("" for the mirror) and its identity hash
//	objects:    count; the bytes of each
//	the boot layer, and the holder of the class loaders
//	modules:    count; for each its object, open, version, location, and packages (count; name, exported)
//	reads:      count; for each two modules
//	exports:    count; for each a module, a package's name and a module
//
// A class is its index. A reference is 0 for null, or else one more than an index into the constants
// followed by the objects. The first word of an object's bytes is its class, plus internedBit.
const internedBit = 1 << 31

type writer struct{ data []byte }

func (w *writer) number(n uint32) { w.data = binary.LittleEndian.AppendUint32(w.data, n) }
func (w *writer) count(n int)     { w.number(uint32(n)) }
func (w *writer) flag(b bool)     { w.number(uint32(mem.ToBits(b))) }

func (w *writer) text(s string) {
	w.count(len(s))
	w.data = append(w.data, s...)
}

type reader struct{ rest []byte }

func (r *reader) take(n uint32) (b []byte) {
	b, r.rest = r.rest[:n], r.rest[n:]
	return b
}

func (r *reader) number() uint32 { return binary.LittleEndian.Uint32(r.take(4)) }
func (r *reader) flag() bool     { return r.number() != 0 }
func (r *reader) bytes() []byte  { return r.take(r.number()) }

// text returns a view of the archive, which must not outlive it.
func (r *reader) text() string { return mem.String(r.bytes()) }

// eachReference visits the offsets of the references in an object of class c.
func eachReference(c *class.Class, object heap.Ref, visit func(offset mem.Size)) {
	if c.Shape == class.ReferenceArray {
		for i := range mem.Size(object.Len()) {
			visit(heap.ElementsOffset + i*heap.RefSize)
		}
	}
	for _, block := range c.RefBlocks {
		for i := range block.Count {
			visit(mem.Size(block.Offset) + mem.Size(i)*heap.RefSize)
		}
	}
}
