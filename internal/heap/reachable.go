package heap

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/mem"
)

// VisitReachable visits, once each, the objects that the roots lead to other than through the
// referent of a Reference. The mutators are stopped. It changes nothing in the heap.
func VisitReachable(roots func(visit func(*Ref)), visit func(Ref)) error {
	return VisitReachableThrough(0, roots, visit)
}

// VisitReachableThrough also follows referents, unless their offset is given as 0.
func VisitReachableThrough(referent mem.Size, roots func(visit func(*Ref)), visit func(Ref)) error {
	bitmap, err := mem.Map(0, 1<<32/8, mem.ReadWrite) // a bit for each Ref, in pages that cost nothing until touched
	if err != nil {
		return err
	}
	defer bitmap.Unmap()
	seen := mem.Bytes(bitmap.Start, bitmap.Size())
	var stack []Ref
	reach := func(slot *Ref) {
		if r := *slot; seen[r/8]&(1<<(r%8)) == 0 {
			seen[r/8] |= 1 << (r % 8)
			stack = append(stack, r)
		}
	}
	for roots(reach); len(stack) > 0; {
		r := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		visit(r)
		r.visitFields(reach)
		if referent != 0 && r.Class().Shape.IsReference() {
			VisitSlots(mem.Slice[Ref](r.Addr().Plus(referent), 1), reach)
		}
	}
	return nil
}

func (r Ref) visitFields(visit func(*Ref)) {
	block := func(b class.RefBlock) {
		VisitSlots(mem.Slice[Ref](r.Addr().Plus(mem.Size(b.Offset)), int(b.Count)), visit)
	}
	c := r.Class()
	for _, b := range c.RefBlocks {
		block(b)
	}
	if c.Shape == class.ReferenceArray {
		VisitSlots(Elements[Ref](r), visit)
	}
	if c.Shape == class.MirrorObject {
		block(r.Described().StaticRefs)
	}
}
