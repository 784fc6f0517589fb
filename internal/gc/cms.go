package gc

import (
	"time"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

var cmsNames = names{
	collector: "Concurrent Mark Sweep", young: "ParNew", full: "ConcurrentMarkSweep",
	pools:      [...]string{"Par Eden Space", "Par Survivor Space", "CMS Old Gen"},
	youngInLog: "ParNew", oldInLog: "CMS", youngSummary: "par new generation  ", oldSummary: "concurrent mark-sweep generation",
	allocation: allocationFailure, idle: "Periodic Collection",
}

// cms is the plan of the concurrent mark-sweep collector. Its young generation is Parallel's, but
// old objects stay where they are: a cycle marks them, and its sweep puts the gaps on free lists,
// into which later survivors are copied. The sweep reads only the bitmap, never an object.
//
// What no hole fits goes on top of the old space. If that reaches its ceiling, because the cycle is
// too slow or the holes are too small, a full collection compacts it.
type cms struct {
	*generational
	lists freeLists
	used  granules // of the old space, without its holes

	// The sweep goes upward a zone at a time, under core.mu.
	toSweep extent
	gap     heap.Ref // where the unmarked memory that reaches toSweep began, or 0
	garbage granules // what was in use at the remark and has not been found live yet
	live    granules
}

func newCMS(c *core) (*cms, error) {
	g, err := newGenerational(c)
	m := &cms{generational: g}
	c.cycle.plan = m
	return m, err
}

func (m *cms) allocateNew(need, want granules) grant {
	if !m.bornOld(need, want) {
		return m.eden.allocate(need, want)
	}
	if !m.c.admitsOld(bytesOf(need)) {
		return grant{}
	}
	m.sweepFor(need)
	got := m.allocateOld(m.old.start+granulesOf(m.c.oldLimit()), need, need)
	if got.start != 0 {
		m.c.noteOld(got.start, need)
	}
	return got
}

func (m *cms) allocateOld(limit heap.Ref, need, want granules) grant {
	e := m.lists.take(need, want)
	got := grant{e, e.end}
	if e.start == 0 {
		got = m.old.allocateBelow(limit, need, want)
	}
	m.used += got.size()
	return got
}

func (m *cms) allocateCopies(old bool, need, want granules) extent {
	if old {
		return m.allocateOld(m.old.end, need, want).extent
	}
	return m.to.allocate(need, want).extent
}

func (m *cms) returnCopies(old bool, e extent) {
	if old {
		m.used -= e.size()
		m.free(e)
	} else {
		m.to.giveBack(e)
	}
}

func (m *cms) free(e extent) {
	if e.end == m.old.top {
		m.old.top = e.start
	} else {
		m.lists.add(e)
	}
}

func (m *cms) collectYoung() survival {
	// Workers cannot sweep while others scan cards, so the holes that they will need are found first.
	m.sweepFor(2 * m.c.evacuation.last.promoted)
	return m.generational.collectYoung()
}

func (m *cms) collectFull() {
	m.lists, m.toSweep, m.gap = freeLists{}, extent{}, 0
	m.generational.collectFull()
	m.used = m.old.inUse().size()
}

func (m *cms) resize(idle bool) {
	if m.generational.resize(idle); idle {
		m.lists.release()
	}
}

func (m *cms) expect(last *survival) []extent {
	onTop := *last
	onTop.promoted -= min(m.lists.total, last.promoted)
	return m.generational.expect(&onTop)
}

func (m *cms) pools() pools {
	all := m.generational.pools()
	all[oldPool].Used = bytesOf(m.used)
	return all
}

func (m *cms) occupancy() (used, threshold mem.Size, given bool) {
	percent := m.c.options.CMSInitiatingOccupancyFraction
	return bytesOf(m.used), m.c.policy.ceiling() / 100 * mem.Size(percent), percent >= 0
}

func (m *cms) isMixing() bool { return false }

func (m *cms) startsWithinYoung() bool { return false }

// beginSweep drops the lists, whose holes the sweep finds again, joined with their new neighbours.
// The rest of the last zone counts as marked, so that objects can go on top meanwhile.
func (m *cms) beginSweep() {
	m.lists, m.toSweep, m.garbage, m.live = freeLists{}, m.old.inUse(), m.used, 0
	m.c.setUnswept(m.toSweep)
	for r := m.old.top; r%zoneSize != 0; r = r&^63 + 64 {
		m.c.marks[r>>6] |= ^uint64(0) << (r & 63)
	}
}

// sweepFor sweeps until the holes add up to n granules, if it can.
func (m *cms) sweepFor(n granules) {
	for more := true; more && m.lists.total < n; {
		more = m.sweepNext()
	}
}

// sweepNext sweeps a zone, if one is left.
func (m *cms) sweepNext() bool {
	if m.toSweep.size() == 0 {
		return false
	}
	marks, e := m.c.marks, extent{m.toSweep.start, min(m.toSweep.start+zoneSize, m.toSweep.end)}
	m.live += m.c.sweepZone(e.start) - (zoneSize - e.size())
	m.toSweep.start = e.end
	last := m.toSweep.size() == 0
	for r := e.start; r < e.end; {
		if m.gap == 0 {
			if r = marks.nextClear(r, e.end); r == e.end {
				break
			}
			m.gap = r
		}
		if r = marks.next(r, e.end); r < e.end || last {
			m.c.spoil(extent{m.gap, r})
			m.free(extent{m.gap, r})
			m.gap = 0
		}
	}
	if last {
		m.used -= m.garbage - m.live
	}
	return true
}

func (m *cms) sweep(r *round) mem.Size {
	done := heap.Collection{Manager: oldManager, Cause: noCause, Start: time.Now(), Threads: 1, Before: r.pools()}
	r.step("gc", "Concurrent Sweep", func() {
		for more := true; more && r.proceed(); {
			r.mu.Lock()
			more = m.sweepNext()
			r.mu.Unlock()
		}
	})
	if r.proceed() {
		done.End, done.After = time.Now(), r.pools()
		r.record(done)
	}
	return bytesOf(m.live)
}
