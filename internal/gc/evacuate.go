package gc

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

const (
	maxAge = heap.AgeMask >> heap.AgeShift
	// labSize is how much a worker takes from a space at a time.
	labSize granules = 2048
	// elementsAtOnce is the part of an array whose targets are loaded together.
	elementsAtOnce = 128 * mem.Addr(heap.RefSize)
)

// evacuation copies the live objects out of the condemned zones. It works depth first, and copies
// the children of an object together, so that they end up near it and their cache misses overlap.
type evacuation struct {
	team
	workers []*evacuator
	last    survival
	runs    []extent // the cards that may refer into the condemned zones
	claims  claims
}

// survival is what an evacuation has copied, in granules.
type survival struct {
	byAge    [maxAge + 1]granules // what stays young, by its new age
	promoted granules
	runs     int // of cards, that it scanned
}

func (s *survival) young() (n granules) {
	for _, size := range s.byAge {
		n += size
	}
	return n
}

// evacuator is one worker's part in an evacuation.
type evacuator struct {
	tables
	core        *core
	shared      bool   // other workers are copying too
	discovering bool   // references do not keep their referents alive
	tenure      uint64 // the age bits at which an object is promoted
	youngLab    extent
	oldLab      extent
	ownCards    extent // those wholly within oldLab, whose words of starts no other worker writes
	youngFull   bool
	survival
	discovered  []heap.Ref
	sightings   []sighting
	strings     []heap.Ref // those promoted, if they are being deduplicated
	stringClass *class.Class
	found       found
	queue
}

// A sighting is a reference into a watched zone. Its card is 0 unless the holder is old.
type sighting struct{ target, card heap.Ref }

// sharedWork is the copying, in granules, or the runs of cards, from which helpers pay for waking.
const sharedWork, sharedRuns = 64 << 10, 1024

// evacuate empties the condemned zones, starting from the roots and from evacuation.runs.
// MovesOld says whether any of those zones is old.
func (c *core) evacuate(movesOld bool) (total survival) {
	e, to := &c.evacuation, c.plan
	shared := c.gang.size > 1 && (e.last.young()+e.last.promoted > sharedWork || len(e.runs) > sharedRuns || e.workers == nil)
	for len(e.workers) < c.gang.size {
		w := &evacuator{tables: c.tables, core: c}
		e.enrol(&w.queue, c)
		e.workers = append(e.workers, w)
	}
	c.references.begin(c.mutators)
	e.claims.reset()
	for _, w := range e.workers {
		w.shared, w.discovering, w.youngFull = shared, true, false
		w.tenure, w.survival = uint64(c.policy.tenuringAge)<<heap.AgeShift, survival{}
		if c.options.UseStringDeduplication {
			w.stringClass = c.references.String
		}
	}
	c.gang.run(shared, func(i int) {
		w := e.workers[i]
		e.work(&w.queue, func() {
			if i == 0 {
				c.mutators.VisitRoots(w.keep)
			}
			for batch := range e.claims.batches(e.runs) {
				w.scanBatch(batch)
			}
		}, w.drain)
	})
	leader := e.workers[0]
	leader.shared, leader.discovering = false, false
	for _, w := range e.workers {
		c.references.adopt(&w.discovered)
	}
	c.references.process(leader, c.mutators)
	leader.updateWeakRoots(movesOld)
	for _, w := range e.workers {
		to.returnCopies(false, w.youngLab)
		to.returnCopies(true, w.oldLab)
		w.youngLab, w.oldLab, w.ownCards = extent{}, extent{}, extent{}
		for _, s := range w.strings {
			c.deduplicate(s)
		}
		w.strings = w.strings[:0]
		total.promoted += w.promoted
		for age, n := range w.byAge {
			total.byAge[age] += n
		}
	}
	total.runs = len(e.runs)
	e.runs, e.last = e.runs[:0], total
	e.trim()
	return total
}

func (w *evacuator) updateWeakRoots(movesOld bool) {
	update := func(slot *heap.Ref) { *slot = w.survivor(*slot) }
	if movesOld {
		w.core.visitWeakRoots(update)
		return
	}
	w.core.contents.Visit(update) // whole, for the humongous arrays that are watched
	w.core.mutators.VisitRecentWeakRoots(func(slot *heap.Ref) bool {
		update(slot)
		return w.zoneOf(*slot)&youngZone != 0
	})
}

// keep implements tracer. The slot may be on Go's heap, so the work is done on a copy.
func (w *evacuator) keep(slot *heap.Ref) {
	if w.zoneOf(*slot) != 0 {
		scratch := w.stack.End.Minus(mem.Word)
		*mem.At[heap.Ref](scratch) = *slot
		w.scan(oneSlot(scratch), false)
		*slot = *mem.At[heap.Ref](scratch)
	}
}

// survivor implements tracer.
func (w *evacuator) survivor(r heap.Ref) heap.Ref {
	if z := w.zoneOf(r); z&condemnedZone == 0 {
		if z == watchedZone {
			w.sight(r, 0, false)
		}
		return r
	}
	if header := *mem.At[uint64](r.Addr()); header&heap.ForwardedBit != 0 {
		return heap.Ref(header >> 32)
	}
	return 0
}

// drain implements tracer.
func (w *evacuator) drain() {
	for !w.empty() {
		if w.shared && w.wanted() {
			w.share()
		}
		t := w.pop()
		r := heap.Ref(t)
		object, old := r.Addr(), w.zoneOf(r)&youngZone == 0
		c := classIn(*mem.At[uint64](object))
		if c.Shape != class.PlainObject {
			w.scanOther(t, c, old)
		} else if c == w.stringClass && old {
			w.strings = append(w.strings, r)
		}
		for _, b := range c.RefBlocks {
			w.scan(blockSlots(object, b), old)
		}
	}
}

func (w *evacuator) scanOther(t task, c *class.Class, old bool) {
	r := heap.Ref(t)
	if c.Shape == class.ReferenceArray {
		w.scanElements(w.nextSlice(t), old)
		return
	}
	// Soft references wait for a marking, which knows how full the heap is.
	refs := &w.core.references
	if w.discovering && c.Shape.IsReference() && c.Shape != class.SoftReference &&
		w.survivor(r.GetRef(refs.Referent)) == 0 && refs.isActive(r, c) {
		w.discovered = append(w.discovered, r)
		return
	}
	w.scan(otherSlots(r, c, refs.Referent), old)
}

// nextSlice returns the elements that an array's task stands for, and queues the rest.
func (q *queue) nextSlice(t task) slots {
	array, from := heap.Ref(t), uint32(t>>32)
	to := uint32(array.Len())
	if to-from > sliceLength {
		to = from + sliceLength
		q.push(task(array) | task(to)<<32)
	}
	return elementSlots(array.Addr(), from, to)
}

// scanElements is scan for what may be many slots. Those of a hash table lead all over the heap, so
// it first loads the headers, in a loop without branches whose cache misses overlap.
func (w *evacuator) scanElements(s slots, old bool) {
	const few = 16 * mem.Addr(heap.RefSize)
	for ; s.end > s.start+few; s.start += elementsAtOnce {
		part := slots{s.start, min(s.start+elementsAtOnce, s.end)}
		w.warmTargets(part)
		w.scan(part, old)
	}
	w.scan(s, old)
}

//go:noinline
func (w *evacuator) warmTargets(s slots) (sum uint32) {
	zones, alignment := w.zones, mem.Addr(heap.Alignment())
	for slot := s.start; slot < s.end; slot += mem.Addr(heap.RefSize) {
		r := *mem.At[heap.Ref](slot)
		condemned := -mem.Addr(zones[r>>zoneShift] & condemnedZone / condemnedZone) // all ones, or 0
		sum += loadNear(mem.Addr(r)*alignment&condemned | slot&^condemned)
	}
	return sum
}

// loadNear loads an object's header and the memory just before, where the arguments of its constructor lie.
func loadNear(object mem.Addr) uint32 {
	page := object &^ mem.Addr(mem.Page-1)
	return *mem.At[uint32](object) + *mem.At[uint32](max(object-cacheLine, page)) + *mem.At[uint32](max(object-2*cacheLine, page))
}

// Small objects are copied as one of these, with whatever follows them.
type (
	bytes32 struct{ Low, High [2]uint64 }
	bytes64 struct{ Low, High bytes32 }
)

// scan copies what the slots refer to and updates them. Old says whether they are in an old object.
// It is one function because Go saves no register across a call.
func (w *evacuator) scan(s slots, old bool) {
	for slot := s.start; slot < s.end; slot += mem.Addr(heap.RefSize) {
		r := *mem.At[heap.Ref](slot)
		z := w.zones[r>>zoneShift]
		if z == 0 {
			continue
		}
		if z&condemnedZone != 0 {
			from := r.Addr()
			header := *mem.At[uint64](from)
			if header&heap.ForwardedBit != 0 {
				r = heap.Ref(header >> 32)
			} else {
				c := classIn(header)
				size := mem.Size(c.InstanceSize)
				if c.Shape != class.PlainObject {
					size = sizeOf(from, c)
				}
				n, lab := granulesOf(size), &w.oldLab
				if header&heap.AgeMask < w.tenure && z&youngZone != 0 {
					lab = &w.youngLab
				}
				r = lab.start
				switch room := lab.end - r; {
				case size <= 32 && room >= 4:
					lab.start = r + n
					*mem.At[bytes32](r.Addr()) = *mem.At[bytes32](from)
				case size <= 64 && room >= 8:
					lab.start = r + n
					*mem.At[bytes64](r.Addr()) = *mem.At[bytes64](from)
				default:
					r, lab = w.place(lab, n)
					mem.Copy(r.Addr(), from, size)
				}
				forwarded := header&(1<<32-1) | heap.ForwardedBit | uint64(r)<<32
				if !w.shared {
					*mem.At[uint64](from) = forwarded
				} else if !mem.Atomic64(from).CompareAndSwap(header, forwarded) {
					if lab.start == r+n {
						lab.start = r
					}
					slot -= mem.Addr(heap.RefSize) // again, to find the winner's copy
					continue
				}
				if lab == &w.youngLab {
					if header&heap.AgeMask != heap.AgeMask {
						header += 1 << heap.AgeShift
					}
					*mem.At[uint64](r.Addr()) = header
					w.byAge[header>>heap.AgeShift&maxAge] += n
				} else {
					w.promoted += n
					w.noteSpans(r, n)
					if w.shared && !w.ownCards.contains(r) {
						w.starts.setShared(r)
					} else {
						w.starts.set(r)
					}
				}
				if len(c.RefBlocks) != 0 || c.Shape != class.PlainObject && c.Shape != class.PrimitiveArray {
					w.push(task(r))
				}
			}
			*mem.At[heap.Ref](slot) = r
			z = w.zones[r>>zoneShift]
		}
		if z == watchedZone {
			w.sight(r, slot, old)
		} else if old && z != 0 {
			dirty(slot)
		}
	}
}

func (w *evacuator) sight(r heap.Ref, slot mem.Addr, old bool) {
	s := sighting{target: r &^ (zoneSize - 1)}
	if old {
		s.card = heap.RefAt(slot) &^ (cardSize - 1)
	}
	if n := len(w.sightings); n == 0 || w.sightings[n-1] != s {
		w.sightings = append(w.sightings, s)
	}
}

// place finds room for a copy, in the old generation if the young one is full.
func (w *evacuator) place(lab *extent, n granules) (heap.Ref, *extent) {
	if r := lab.take(n); r != 0 {
		return r, lab
	}
	old := lab == &w.oldLab
	if old || !w.youngFull {
		if r := w.refill(lab, old, n); r != 0 {
			return r, lab
		}
		if w.youngFull = n < labSize/8; w.youngFull {
			w.tenure = 0
		}
	}
	return w.place(&w.oldLab, n)
}

func (w *evacuator) refill(lab *extent, old bool, n granules) heap.Ref {
	to := w.core.plan
	w.core.mu.Lock()
	defer w.core.mu.Unlock()
	if n >= labSize/8 && lab.size() >= labSize/64 {
		return to.allocateCopies(old, n, n).start
	}
	to.returnCopies(old, *lab)
	*lab = to.allocateCopies(old, n, max(n, labSize))
	if old {
		first := roundUp(lab.start, cardSize)
		w.ownCards = extent{first, max(first, lab.end&^(cardSize-1))}
	}
	return lab.take(n)
}
