package vm

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/points"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Diagnostics is what answers tools. Its methods may reach safepoints, and throw nothing.
type Diagnostics interface {
	// Quit answers SIGQUIT, on the Signal Dispatcher.
	Quit(t *Thread)
	// OutOfMemory is called when the heap or Metaspace first runs out. It allocates no object.
	OutOfMemory(t *Thread, message string)
}

// AllocationSampler hears of each allocation for which a thread takes more memory from the
// collector, with the amount. It reaches no safepoint.
type AllocationSampler func(t *Thread, c *class.Class, taken mem.Size)

// reserveFor is Reserve for an instance of c.
func (t *Thread) reserveFor(c *class.Class, size mem.Size) (mem.Addr, error) {
	if a := t.Buffer.Take(size); a != 0 {
		return a, nil
	}
	a, err := t.Reserve(size)
	if sample := t.Sampler.Load(); sample != nil && err == nil {
		taken := size
		if a.Plus(size) == t.Buffer.Top { // the object is the first in a new buffer
			taken = t.Buffer.End.Since(a)
		}
		(*sample)(t, c, taken)
	}
	return a, err
}

// BetweenPauses runs f while no thread is stopped, and gives it the sums so far. The caller is not
// a thread of the VM.
func (v *VM) BetweenPauses(f func(Safepoints)) {
	v.world.Lock(nil)
	defer v.world.Unlock()
	f(v.safepoints)
}

// Content is what a slot of a frame holds.
type Content struct {
	Bits uint64
	// Kind is Void if the frame does not say. The slot then holds no reference that is still needed.
	Kind classfile.Kind
	// Lost says that optimized code has not kept the value: it is dead or, if the Kind is Reference,
	// an object that was never allocated.
	Lost bool
}

// Contents returns the local variables and then the operand stack of a frame. The world is stopped.
func (v *VM) Contents(f *Frame) (all []Content) {
	if f.IsOptimized() {
		for _, l := range f.ownScope().Slots() {
			all = append(all, Content{l.Bits(f.SP, nil), kindOfType(l.Type), l.Place == points.Dead || l.Place == points.Virtual})
		}
		return all
	}
	for _, bits := range f.Slots() {
		all = append(all, Content{Bits: bits})
	}
	v.referenceSlots(f, func(i int) bool {
		if i < len(all) {
			all[i].Kind = classfile.Reference
		}
		return i < len(all)
	})
	return all
}

// Ref returns the object in the slot, or null.
func (c Content) Ref() heap.Ref {
	if c.Kind != classfile.Reference {
		return 0
	}
	return heap.Ref(c.Bits)
}

func kindOfType(t ir.Type) classfile.Kind {
	switch t {
	case ir.Int:
		return classfile.Int
	case ir.Long:
		return classfile.Long
	case ir.Float:
		return classfile.Float
	case ir.Double:
		return classfile.Double
	case ir.Ref:
		return classfile.Reference
	default:
		return classfile.Void
	}
}
