package gc

import (
	"slices"
	"time"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

// markBatch is how many objects a marker asks the memory system for at once. Go has no prefetch
// instruction, but loads that do not depend on each other overlap just as well.
const markBatch = 16

// marking sets the bits of tables.marks for what is reachable. A task is an object that was not
// marked when it was pushed; it is marked when popped, which is when its size is known.
type marking struct {
	team
	workers []*marker
	runs    []extent // cards on which marked objects may have changed
	claims  claims
	number  uint32 // what class.Loader.Reached is compared with
}

// unlimited is the budget of a marking that goes on to its end.
const unlimited = -1

// marker is one worker's part in a marking.
type marker struct {
	tables
	core        *core
	shared      bool
	discovering bool
	// While the mutators run, the marker leaves young objects alone and gives way to pauses.
	concurrent bool
	ignored    zone
	// If it is hurried, it puts off old objects and cards from the deadline on.
	hurried, late bool
	deadline      time.Time
	steps         int
	unscanned     []extent
	discovered    []heap.Ref
	queue
}

// markInPause marks from the roots, from marking.runs and from the tasks that are left, for about
// as long as the budget allows. If that is enough, and the runs are complete, it deals
// with references, weak roots and loaders. If not, the old objects that remain become worker 0's tasks.
func (c *core) markInPause(budget time.Duration, complete bool) (finished bool) {
	m, shared := &c.marking, c.gang.size > 1 && budget != 0
	deadline := time.Now().Add(budget)
	for len(m.workers) < c.gang.size {
		w := &marker{tables: c.tables, core: c}
		m.enrol(&w.queue, c)
		m.workers = append(m.workers, w)
	}
	for _, w := range m.workers {
		w.shared, w.discovering, w.concurrent, w.ignored = shared, true, false, 0
		w.hurried, w.late, w.deadline = budget != unlimited, budget == 0, deadline
	}
	m.claims.reset()
	c.references.begin(c.mutators)
	c.gang.run(shared, func(i int) {
		w := m.workers[i]
		m.work(&w.queue, func() {
			if i == 0 {
				w.markRoots()
			}
			for batch := range m.claims.batches(m.runs) {
				if w.hurried && w.isLate(stepsPerLook) {
					w.unscanned = append(w.unscanned, batch...)
				} else {
					w.rescanAll(batch)
					w.drain()
				}
			}
		}, w.drain)
	})
	m.runs = m.runs[:0]
	leader := m.workers[0]
	leader.shared, leader.hurried = false, false
	for _, w := range m.workers {
		leader.takeOver(&w.queue)
		for _, run := range w.unscanned {
			c.noteChanged(run)
			complete = false
		}
		w.unscanned = nil
	}
	if !leader.empty() || !complete {
		for _, w := range m.workers {
			w.discovered = slices.DeleteFunc(w.discovered, func(r heap.Ref) bool { return c.zoneOf(r)&youngZone != 0 })
		}
		leader.concurrent, leader.ignored = true, youngZone
		return false
	}
	leader.discovering = false
	for _, w := range m.workers {
		c.references.adopt(&w.discovered)
	}
	c.references.process(leader, c.mutators)
	c.visitWeakRoots(func(slot *heap.Ref) { *slot = leader.survivor(*slot) })
	c.mutators.Unload(m.number)
	m.trim()
	return true
}

// markRoots also goes over the loaders again, which no card covers: one that was reached may have
// gained roots, and a marked object may have become a loader since.
func (w *marker) markRoots() {
	m := w.core.mutators
	m.VisitUnloadable(func(l *class.Loader) {
		if l.Reached.Load() == w.core.marking.number {
			m.VisitLoaderRoots(l, w.keep)
		} else if !l.Hidden && w.marks.has(*heap.Root(l.Object)) {
			w.reach(l)
		}
	})
	m.VisitRootsAndLoaders(w.keep, w.reach)
}

// reach notes that a loader, which may be nil, is in use.
func (w *marker) reach(l *class.Loader) {
	if n := w.core.marking.number; l != nil && l.Reached.Load() != n && l.Reached.Swap(n) != n && l.Unloadable {
		w.core.mutators.VisitLoaderRoots(l, w.keep)
	}
}

func (m *marking) hasTasks() bool { return len(m.workers) > 0 && !m.workers[0].empty() }

// forget drops the work of a marking that will not be finished.
func (m *marking) forget() {
	for _, w := range m.workers {
		w.top, w.discovered = w.bottom, w.discovered[:0]
	}
}

func (w *marker) rescanAll(batch []extent) {
	w.warm(batch)
	for _, run := range batch {
		w.rescan(run)
	}
}

// rescan scans the marked objects on a run of cards again. The others may not even have headers yet.
func (w *marker) rescan(run extent) {
	r := w.before(run.start)
	if !w.marks.has(r) || r+granulesOf(r.Size()) <= run.start {
		r = w.starts.next(run.start, run.end)
	}
	for ; r < run.end; r = w.nextOn(run, r) {
		if !w.marks.has(r) {
			continue
		}
		c := r.Class()
		for _, b := range c.RefBlocks {
			w.scan(blockSlots(r.Addr(), b))
		}
		if c.Shape.IsReference() {
			w.scanOther(r, c)
		} else {
			w.scanMany(slotsOn(run, r, c, 0))
		}
	}
}

// keep implements tracer.
func (w *marker) keep(slot *heap.Ref) {
	if r := *slot; r != 0 && !w.marks.has(r) && w.zoneOf(r)&w.ignored == 0 {
		w.push(task(r))
	}
}

// survivor implements tracer.
func (w *marker) survivor(r heap.Ref) heap.Ref {
	if w.marks.has(r) {
		return r
	}
	return 0
}

func (w *marker) scan(s slots) {
	marks, top := w.marks, w.top
	for slot := s.start; slot < s.end; slot += mem.Addr(heap.RefSize) {
		if r := *mem.At[heap.Ref](slot); r != 0 && !marks.has(r) && w.zoneOf(r)&w.ignored == 0 {
			*mem.At[task](top) = task(r)
			top += 8
		}
	}
	w.top = top
}

// scanMany is scan for what may be many slots, most of them null or marked. It tests each group of
// them without a branch, so that the misses in the bitmap overlap.
func (w *marker) scanMany(s slots) {
	const group = 16
	for size := group * mem.Addr(heap.RefSize); s.start+size <= s.end; s.start += size {
		marks, settled := w.marks, uint64(1)
		for _, r := range mem.At[[group]heap.Ref](s.start) {
			isNull := (uint64(r) - 1) >> 63
			settled &= isNull | marks[r>>6]>>(r&63)
		}
		if settled == 0 {
			w.scan(slots{s.start, s.start + size})
		}
	}
	w.scan(s)
}

// drain implements tracer.
func (w *marker) drain() {
	var batch [markBatch]struct {
		task
		header uint64
	}
	for !w.empty() {
		if w.shared && w.wanted() {
			w.share()
		}
		if w.concurrent && w.core.cycle.wanted.Load() != 0 {
			return
		}
		n := min(int(w.top-w.bottom)/8, markBatch)
		if w.hurried && w.isLate(1) {
			w.putOffOld()
			n = min(int(w.top-w.bottom)/8, 1)
		}
		for i := range batch[:n] {
			t := w.pop()
			batch[i].task, batch[i].header = t, *mem.At[uint64](heap.Ref(t).Addr())
		}
		for i := range batch[:n] {
			t, c := batch[i].task, classIn(batch[i].header)
			r := heap.Ref(t)
			object, size := r.Addr(), mem.Size(c.InstanceSize)
			if c.Shape != class.PlainObject {
				if t>>32 != 0 {
					w.scanMany(w.nextSlice(t))
					continue
				}
				size = sizeOf(object, c)
			}
			if n, bit := granulesOf(size), r&63; n+bit < 64 && !w.shared {
				word := &w.marks[r>>6]
				if *word&(1<<bit) != 0 {
					continue
				}
				*word |= (1<<(n&63) - 1) << bit
			} else if !w.claim(r, n) {
				continue
			}
			if c.Unit != nil {
				w.reach(c.Unit)
			}
			for _, b := range c.RefBlocks {
				w.scan(blockSlots(object, b))
			}
			if c.Shape != class.PlainObject && c.Shape != class.PrimitiveArray {
				w.scanOther(r, c)
			}
		}
	}
}

// stepsPerLook is how many batches of tasks a marker does between two looks at the clock.
const stepsPerLook = 32

// isLate counts so many steps of work, and reports whether the deadline has passed.
func (w *marker) isLate(steps int) bool {
	if w.steps += steps; !w.late && w.steps >= stepsPerLook {
		w.steps = 0
		w.late = time.Now().After(w.deadline)
	}
	return w.late
}

// putOffOld sets tasks aside until the next is a young object. There may be millions, so it reads no object.
func (w *marker) putOffOld() {
	for !w.empty() {
		t := w.pop()
		r := heap.Ref(t)
		if w.zoneOf(r)&youngZone != 0 {
			w.push(t)
			return
		}
		if w.floor != w.stack.Start || t>>32 != 0 || !w.marks.has(r) {
			w.setAside(t)
		}
	}
}

// claim marks the n granules at r, unless they are marked already.
func (w *marker) claim(r heap.Ref, n granules) bool {
	first, last := r>>6, (r+n-1)>>6
	head, tail := ^uint64(0)<<(r&63), ^uint64(0)>>(63-(r+n-1)&63)
	if first == last {
		head &= tail
	}
	for word := mem.Atomic64(mem.AddrOf(&w.marks[first])); ; {
		was := word.Load()
		if was&head != 0 {
			return false
		}
		if word.CompareAndSwap(was, was|head) {
			break
		}
	}
	if first != last {
		for i := first + 1; i < last; i++ {
			w.marks[i] = ^uint64(0)
		}
		w.marks.orShared(last, tail)
		w.noteSpans(r, n)
	}
	return true
}

func (w *marker) scanOther(r heap.Ref, c *class.Class) {
	refs := &w.core.references
	switch {
	case c.Shape == class.ReferenceArray:
		w.scanMany(w.nextSlice(task(r)))
	case c.Shape == class.LoaderObject:
		w.reach(heap.Get[mem.Low[class.Loader]](r, refs.LoaderData).Get())
	case c.Shape == class.MirrorObject:
		w.reach(r.Described().Unit)
		w.scan(otherSlots(r, c, 0))
	case w.discovering && c.Shape.IsReference() && refs.isActive(r, c) && !refs.isFavoured(r, c):
		w.discovered = append(w.discovered, r)
	default:
		w.scan(otherSlots(r, c, refs.Referent))
	}
}
