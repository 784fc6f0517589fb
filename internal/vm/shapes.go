package vm

import (
	"cmp"
	"sync"
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

// FrameShape is what freezing needs to know of a frame that waits at some call. A list of Count
// 32-bit numbers follows it: the offsets from SP of the frame's References, and then the roots of
// the objects that keep its classes loaded.
type FrameShape struct {
	// Key is the return address of a compiled frame, and the first word of an interpreted one.
	Key                     uint64
	Size, References, Count uint32
}

func (s *FrameShape) list() []uint32 {
	return mem.Slice[uint32](mem.AddrOf(s).Plus(mem.SizeOf[FrameShape]()), int(s.Count))
}

// A ShapeTable holds the addresses of the shapes in recent use. One is at the index that its key
// hashes to, or at the next.
type ShapeTable [1<<ShapeBits + 1]atomic.Uint32

// The hash is the top ShapeBits of the product of ShapeMultiplier and the sum of the key's halves.
const (
	ShapeBits       = 13
	ShapeMultiplier = 0x61c88647
)

// shapes is the VM's record of them. Unloading empties it.
type shapes struct {
	once  sync.Once
	table *ShapeTable

	mu       sync.Mutex // guards the rest
	arena    *mem.Arena
	all      map[uint64]*FrameShape
	replaced uint32
}

// Shapes returns the table, which machine code may read.
func (v *VM) Shapes() *ShapeTable {
	v.shapes.once.Do(func() { v.shapes.table = mem.New[ShapeTable](v.Boot.Arena) })
	return v.shapes.table
}

func (s *shapes) forget() {
	if s.arena != nil {
		clear(s.table[:])
		s.arena.Free()
		s.arena, s.all = nil, nil
	}
}

// shapeAt returns the shape of a frame, which is good until the next safepoint.
func (v *VM) shapeAt(p Position) *FrameShape {
	key := uint64(p.PC)
	if p.PC == machine.Stubs.ReturnToInterpreter {
		key = *mem.At[uint64](p.SP)
	}
	places := v.Shapes()[(uint32(key)+uint32(key>>32))*ShapeMultiplier>>(32-ShapeBits):][:2]
	for i := range places {
		if shape := mem.Low[FrameShape](places[i].Load()).Get(); shape != nil && shape.Key == key {
			return shape
		}
	}
	s := &v.shapes
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.arena == nil {
		s.arena, s.all = v.Metaspace.NewArena(), map[uint64]*FrameShape{}
	}
	shape := s.all[key]
	if shape == nil {
		head, list, lasting := v.describeFrame(p)
		size := mem.SizeOf[FrameShape]() + mem.Size(len(list))*heap.RefSize
		if lasting {
			shape = mem.At[FrameShape](s.arena.Allocate(size, mem.Word))
		} else {
			shape = mem.As[FrameShape](&make([]uint64, size/mem.Word+1)[0])
		}
		*shape, shape.Key = head, key
		if copy(shape.list(), list); !lasting {
			return shape
		}
		s.all[key] = shape
	}
	if s.replaced++; places[0].Load() != 0 && (places[1].Load() == 0 || s.replaced%3 == 0) {
		places = places[1:]
	}
	places[0].Store(uint32(mem.LowOf(shape)))
	return shape
}

// describeFrame also reports whether every frame with the same key is alike, as one in a subroutine is not.
func (v *VM) describeFrame(p Position) (head FrameShape, list []uint32, lasting bool) {
	var units []mem.Low[class.Loader]
	if o := code.OptimizedAt(p.PC); o != nil {
		for offset := range o.PointAt(p.PC).References() {
			list = append(list, uint32(offset))
		}
		o.Frozen = true
		head.Size, units, lasting = uint32(o.FrameSize), o.Units(), true
	} else {
		f := v.FrameAt(p)
		v.referenceSlots(&f, func(slot int) bool {
			if slot < len(f.Slots()) {
				list = append(list, uint32(SlotsOffset+mem.Size(slot)*mem.Word))
			}
			return true
		})
		if unit := f.Method().Class.Unit; unit != nil {
			units = append(units, mem.LowOf(unit))
		}
		head.Size, lasting = f.Body.FrameSize, len(f.Body.Bytes) == 0 || !v.frameMaps.of(f.Body, false).references.NeedsFrame()
	}
	head.References = uint32(len(list))
	for _, unit := range units {
		list = append(list, uint32(cmp.Or(unit.Get().Mirror, unit.Get().Object)))
	}
	head.Count = uint32(len(list))
	return head, list, lasting
}
