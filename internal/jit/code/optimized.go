package code

import (
	"fmt"
	"slices"

	"github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jit/points"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Optimized is the record of code from the optimizing compiler. Its units and its points follow it
// in memory.
type Optimized struct {
	Method
	// FrameSize is the distance from a frame's SP to its return address.
	FrameSize mem.Size
	// Frozen says that a frame of the code has been moved to the heap, and may still be there.
	Frozen bool

	unitCount, pointsSize uint32
	erased                bool
}

// AddOptimized places optimized code and returns its record, or nil if the cache is full.
func (c *Cache) AddOptimized(a *amd64.Assembler, body *class.Body, frameSize mem.Size, table points.Table, units []*class.Loader) *Optimized {
	header := Optimized{
		Method:    Method{Body: mem.LowOf(body), Level: Optimizing},
		FrameSize: frameSize, unitCount: uint32(len(units)), pointsSize: uint32(len(table)),
	}
	m := c.place(a, &header.Method, header.recordSize())
	if m == nil {
		return nil
	}
	o := m.optimized()
	header.Method = *m
	*o = header
	for i, unit := range units {
		o.Units()[i] = mem.LowOf(unit)
	}
	copy(o.points(), table)
	return o
}

func (m *Method) optimized() *Optimized { return mem.At[Optimized](mem.AddrOf(m)) }

func (o *Optimized) pointsOffset() mem.Size { return mem.SizeOf[Optimized]() + 4*mem.Size(o.unitCount) }

func (o *Optimized) recordSize() mem.Size { return o.pointsOffset() + mem.Size(o.pointsSize) }

func (o *Optimized) points() points.Table {
	return mem.Bytes(mem.AddrOf(o).Plus(o.pointsOffset()), mem.Size(o.pointsSize))
}

// Units returns the unloadable loaders whose classes the code may name. Its frames keep them
// alive, and it must go when one of them does.
func (o *Optimized) Units() []mem.Low[class.Loader] {
	return mem.Slice[mem.Low[class.Loader]](mem.AddrOf(o).Plus(mem.SizeOf[Optimized]()), int(o.unitCount))
}

// OptimizedAt returns the optimized code to which any return address belongs, or nil.
func OptimizedAt(pc mem.Addr) *Optimized {
	if pc <= mem.CodeStart || pc > indexStart {
		return nil
	}
	if m := MethodAt(pc - 1); m != nil && m.Level == Optimizing {
		return m.optimized()
	}
	return nil
}

// FindPoint describes the frame at pc, if that is one of the code's points.
func (o *Optimized) FindPoint(pc mem.Addr) (points.Point, bool) {
	return o.points().At(uint32(pc - o.Start()))
}

// PointAt describes the frame at pc, which must be one of the code's points.
func (o *Optimized) PointAt(pc mem.Addr) points.Point {
	p, ok := o.FindPoint(pc)
	if !ok {
		panic(fmt.Sprintf("the optimized code of %s at %#x has no point at offset %#x", o.Body.Get().Method, o.start, pc-o.Start()))
	}
	return p
}

// Erase overwrites the code, but for a redirection, with an instruction that faults. So a frame that
// returns to it goes to the VM, at no cost to the frames of valid code and without a search of the
// stacks. The threads must be stopped.
func (o *Optimized) Erase() {
	o.erased = true
	copy(o.Bytes()[RedirectSize:], slices.Repeat([]byte{halt}, len(o.Bytes())))
}

// Erased reports whether Erase has been called.
func (o *Optimized) Erased() bool { return o.erased }
