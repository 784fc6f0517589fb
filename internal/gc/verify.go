package gc

import (
	"fmt"
	"sort"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

// checker audits the heap by a plain trace that shares no state with the collectors.
type checker struct {
	*core
	when     string
	parts    []extent
	referent mem.Size
	seen     map[heap.Ref]uint64 // a bitmap, by card
	stack    []heap.Ref
}

// verify panics, under -XX:+VerifyHeap, unless every reference that can be reached leads to a sound
// object in the memory in use, and the side tables agree.
func (c *core) verify(when string) {
	if !c.options.VerifyHeap {
		return
	}
	k := checker{core: c, when: when, parts: c.plan.parts(), referent: c.mutators.ReferenceLayout().Referent, seen: map[heap.Ref]uint64{}}
	root := func(slot *heap.Ref) { k.reach(*slot, 0, 0) }
	c.mutators.VisitRoots(root)
	c.visitWeakRoots(root)
	for len(k.stack) > 0 {
		r := k.stack[len(k.stack)-1]
		k.stack = k.stack[:len(k.stack)-1]
		for _, b := range r.Class().RefBlocks {
			k.scan(r, blockSlots(r.Addr(), b))
		}
		k.scan(r, otherSlots(r, r.Class(), k.referent))
	}
}

func (k *checker) scan(holder heap.Ref, s slots) {
	for slot := s.start; slot < s.end; slot = slot.Plus(heap.RefSize) {
		r := *mem.At[heap.Ref](slot)
		if r == 0 {
			continue
		}
		k.reach(r, holder, slot)
		onDirtyCard := *heap.CardOf(heap.RefAt(slot)) == heap.CardDirty || !holder.Class().IsArray() && *heap.CardOf(holder) == heap.CardDirty
		if k.zoneOf(holder)&youngZone == 0 && k.zoneOf(r)&youngZone != 0 && !onDirtyCard {
			k.fail(r, holder, slot, "is young, but the card is clean")
		}
	}
}

func (k *checker) reach(r, holder heap.Ref, slot mem.Addr) {
	if k.seen[r>>6]&(1<<(r&63)) != 0 {
		return
	}
	k.seen[r>>6] |= 1 << (r & 63)
	if fault := k.faultOf(r); fault != "" {
		k.fail(r, holder, slot, fault)
	}
	k.stack = append(k.stack, r)
}

func (k *checker) faultOf(r heap.Ref) string {
	part := sort.Search(len(k.parts), func(i int) bool { return k.parts[i].end > r })
	if part == len(k.parts) || !k.parts[part].contains(r) {
		return "is outside the memory in use"
	}
	if k.isDead(r) {
		return "was not marked"
	}
	header := *mem.At[uint64](r.Addr())
	c := classIn(header)
	switch {
	case header&heap.ForwardedBit != 0, !(mem.Region{Start: mem.MetaspaceStart, End: mem.HeapStart}).Contains(mem.AddrOf(c)),
		c.Loader == nil, c.Shape == class.Primitive, c.Shape > class.PrimitiveArray:
		return fmt.Sprintf("has the header %#x", header)
	case c.Shape == class.MirrorObject && r.Described() == nil:
		return "is a mirror of no class"
	case r.Size() == 0 || r.Size() > bytesOf(k.parts[part].end-r):
		return fmt.Sprintf("is a %s of %d bytes, which do not fit", c.Name, r.Size())
	}
	end := r + granulesOf(r.Size())
	if k.zoneOf(r)&youngZone == 0 && (!k.starts.has(r) || k.starts.next(r+1, end) != end) {
		return "is an old " + c.Name + " that the table of starts does not agree with"
	}
	return ""
}

func (k *checker) fail(r, holder heap.Ref, slot mem.Addr, fault string) {
	where := "a root"
	if holder != 0 {
		where = fmt.Sprintf("offset %d of the %s at %#x", slot.Since(holder.Addr()), holder.Class().Name, holder.Addr())
	}
	panic(fmt.Sprintf("heap check %s a pause: the object at %#x, in %s, %s", k.when, r.Addr(), where, fault))
}
