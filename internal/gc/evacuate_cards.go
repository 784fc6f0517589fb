package gc

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

// found holds the slots on dirty cards that lead out of zone 0. Most slots do not, and the rest lead
// all over eden, so they are gathered first and their targets are loaded together.
type found struct {
	slots [64]mem.Addr // few enough that what they lead to fits the cache
	count int
}

// scanBatch scans the old objects on some runs of cards. Their referents count as strong.
func (w *evacuator) scanBatch(runs []extent) {
	w.warm(runs)
	for _, run := range runs {
		w.scanCards(run)
	}
	w.scanFound()
}

func (w *evacuator) scanCards(run extent) {
	for r := w.firstOn(run, 1); r < run.end; r = w.nextOn(run, r) {
		if w.isDead(r) {
			continue
		}
		c := r.Class()
		for _, b := range c.RefBlocks {
			w.gather(blockSlots(r.Addr(), b))
		}
		if c.Shape != class.PlainObject && c.Shape != class.PrimitiveArray {
			w.gather(slotsOn(run, r, c, w.core.references.Referent))
		}
	}
}

func (w *evacuator) gather(s slots) {
	zones := w.zones
	for slot := s.start; slot < s.end; slot += mem.Addr(heap.RefSize) {
		if zones[*mem.At[heap.Ref](slot)>>zoneShift] != 0 {
			w.found.slots[w.found.count] = slot
			if w.found.count++; w.found.count == len(w.found.slots) {
				w.scanFound()
			}
		}
	}
}

// scanFound copies what the gathered slots refer to, and then the children of that while they are
// still in the cache. They were mostly allocated together.
func (w *evacuator) scanFound() {
	list := w.found.slots[:w.found.count]
	warmTargetsOf(list)
	for _, slot := range list {
		w.scan(oneSlot(slot), true)
	}
	w.found.count = 0
	w.drain()
}

//go:noinline
func warmTargetsOf(slots []mem.Addr) (sum uint32) {
	for _, slot := range slots {
		sum += loadNear(mem.At[heap.Ref](slot).Addr())
	}
	return sum
}
