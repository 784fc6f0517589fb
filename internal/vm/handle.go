package vm

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Handle is a reference that survives safepoints: the address of a slot that the collector
// updates. The zero Handle is null, and so is one whose slot holds null.
type Handle mem.Addr

// Ref returns what the handle refers to now.
func (h Handle) Ref() heap.Ref {
	if h == 0 {
		return 0
	}
	return *mem.At[heap.Ref](mem.Addr(h))
}

// IsNull reports whether the handle refers to nothing.
func (h Handle) IsNull() bool { return h.Ref() == 0 }

// Class returns the class of the object, which is not null.
func (h Handle) Class() *class.Class { return h.Ref().Class() }

// Len returns the length of the array, which is not null.
func (h Handle) Len() int32 { return h.Ref().Len() }

// RootHandle returns a handle that is good for as long as the root is.
func RootHandle(r class.Root) Handle { return Handle(r) }

// SlotHandle returns a handle for the reference in a slot of a frame.
func SlotHandle(slot *uint64) Handle { return Handle(mem.AddrOf(slot)) }

// Handle returns a local handle for r. It lasts until the enclosing native method or instruction
// ends, or until Release.
func (t *Thread) Handle(r heap.Ref) Handle {
	if r == 0 {
		return 0
	}
	slot := t.HandleTop
	if slot == t.HandleEnd {
		panic("a native method has made more than 16 million local references")
	}
	*mem.At[heap.Ref](slot), t.HandleTop = r, slot.Plus(heap.RefSize)
	return Handle(slot)
}

// Mark is a point in the series of a thread's local handles. A loop or a deep call that makes
// many frees them with
//
//	defer t.Release(t.Mark())
type Mark mem.Addr

// Mark returns the current point.
func (t *Thread) Mark() Mark { return Mark(t.HandleTop) }

// Release frees the local handles made since m.
func (t *Thread) Release(m Mark) { t.HandleTop = mem.Addr(m) }

// LocalHandles returns the addresses of the live local handles.
func (t *Thread) LocalHandles() mem.Region { return mem.Region{Start: t.handleBase, End: t.HandleTop} }
