package gc

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

// A concurrentPlan is a plan that reclaims old objects while the program runs.
type concurrentPlan interface {
	// occupancy returns how full the old generation is, and the fullness at which the user wants a
	// cycle to start, if any. The caller holds core.mu or runs a pause.
	occupancy() (used, threshold mem.Size, given bool)
	// startsWithinYoung reports whether the initial mark counts as a part of a young collection.
	startsWithinYoung() bool
	// isMixing reports whether the next young collection will reclaim old memory too.
	isMixing() bool
	// beginSweep runs in the pause that ends the marking. It sets tables.unswept for the old
	// generation, and sees to it that nothing unmarked is put there until it is swept.
	beginSweep()
	// sweep reclaims what is not marked, and returns what will be left. It calls r.proceed often.
	sweep(r *round) (live mem.Size)
}

type phase uint8

const (
	idlePhase phase = iota
	markingPhase
	sweepingPhase
)

const (
	// remarkTries is how many remark pauses may give up, with ever larger budgets, before one may not.
	remarkTries = 8
	// assistSlack is the least growth of the old generation that is allowed before an assist.
	assistSlack = 64 * mem.MiB
	// runTime is less than any run of cards takes to scan again.
	runTime = 50 * time.Nanosecond
)

// cycle marks the old generation while the program runs, by incremental update. It needs no barrier
// but the card marking that young collections need anyway, so compiled code suits every collector.
//
// The invariant: whatever a marked old object refers to is marked, or is a task of the marker, or the
// reference lies on a card that is dirty or is noted in tables.changed. Young objects and roots have
// no cards, and each pause of the cycle traces them afresh. Objects that become old stay unmarked
// until they are reached, like any other.
//
//  1. The initial mark, after a young collection, finds the old objects that roots and survivors refer to.
//  2. One thread marks from those. Then it precleans: it scans the changed cards again, until none is left.
//  3. The remark does both once more with the program stopped. If it finds more than it can do
//     quickly, it leaves the rest to step 2 and is tried again.
//  4. The plan sweeps.
//
// The thread gives way to young collections, which help it if it falls behind, and a full collection ends its cycle.
type cycle struct {
	plan       concurrentPlan // nil if the collector has no cycles
	phase      phase
	id         int           // in the log
	began      mem.Size      // the old generation's occupancy
	changedEnd heap.Ref      // no card from here on is in tables.changed
	traced     bool          // the first pass from the roots is over
	lastYoung  time.Duration // the length of the last young collection that assist has followed
	// working is held by the cycle's thread while it works, and by each pause.
	working sync.Mutex
	wanted  atomic.Uint32 // 1 while a pause has or waits for working
	ended   atomic.Uint32 // counts the cycles that have ended
}

// suspend stops the cycle's thread, until resume.
func (c *core) suspend() {
	if c.cycle.plan != nil {
		c.cycle.wanted.Store(1)
		c.cycle.working.Lock()
	}
}

func (c *core) resume() {
	if y := &c.cycle; y.plan != nil {
		y.working.Unlock()
		y.wanted.Store(0)
		machine.WakeAll(&y.wanted)
	}
}

// cycleIsDue reports whether a cycle should start if the old generation grows by so much. It starts
// at the policy's limit, but early enough to leave half the free heap for the time that it takes.
func (c *core) cycleIsDue(growth mem.Size) bool {
	if c.cycle.plan == nil || c.cycle.phase != idlePhase {
		return false
	}
	p := &c.policy
	used, threshold, given := c.cycle.plan.occupancy()
	if !given {
		threshold = min(p.oldLimit, (p.live+p.ceiling())/2)
	}
	return used+growth > threshold
}

// AwaitCycle implements heap.Collector.
func (c *core) AwaitCycle() {
	c.mu.Lock()
	ended, running := c.cycle.ended.Load(), c.cycle.phase != idlePhase
	c.mu.Unlock()
	for running && c.cycle.ended.Load() == ended {
		machine.Wait(&c.cycle.ended, ended, machine.Forever)
	}
}

// A round is the thread of one cycle.
type round struct {
	*core
	id     int    // in the log
	number uint32 // cycle.ended, until this cycle ends
	worked time.Duration
	since  time.Time
}

func (c *core) startCycle() {
	c.cycle.phase, c.cycle.id, c.cycle.traced = markingPhase, c.log.nextID(), false
	c.cycle.began, _, _ = c.cycle.plan.occupancy()
	c.beginMarking(true)
	c.tryMark(0)
	go (&round{core: c, id: c.cycle.id, number: c.cycle.ended.Load()}).run()
}

// assist follows a young collection. If the cycle's thread is falling behind, as when many busy
// threads crowd it out, it marks with the program stopped, for as long again as the collection took.
func (c *core) assist(young time.Duration) {
	y := &c.cycle
	// One slow pause may only mean that the system ran something else.
	young, y.lastYoung = min(young, y.lastYoung), young
	if y.phase != markingPhase {
		return
	}
	room := c.policy.ceiling() - min(y.began, c.policy.ceiling())
	if used, _, _ := y.plan.occupancy(); used > y.began+min(room/3, 2*y.began+assistSlack) {
		budget := max(young, min(c.policy.comfort, comfortablePause))
		c.pause(y.id, cycleManager, "Remark", "", func(time.Time) { c.tryMark(budget) })
	}
}

// tryMark marks what it can within a budget, and starts the sweep if that is everything.
func (c *core) tryMark(budget time.Duration) {
	m, parts := &c.marking, c.plan.parts()
	// Changed cards pile up while the marker is busy. They wait for its first pass, or they would change again.
	most, complete := int(budget/runTime), false
	if !c.cycle.traced && m.hasTasks() {
		most = 0
	}
	for r := heap.Ref(0); !complete && (budget == unlimited || len(m.runs) <= most); {
		run := c.takeChanged(r)
		if r, complete = run.end, run.end == 0; !complete {
			m.runs = append(m.runs, run)
		}
	}
	for _, e := range parts {
		if complete && budget != 0 && c.zoneOf(e.start)&youngZone == 0 {
			m.runs = dirtyRuns(m.runs, e)
		}
	}
	if c.markInPause(budget, complete) {
		c.cycle.phase = sweepingPhase
		c.cycle.plan.beginSweep()
		return
	}
	for _, e := range parts {
		if c.zoneOf(e.start)&youngZone != 0 {
			discard(c.marks.words(e))
		}
	}
}

// takeChanged clears and returns the first run of changed cards from r on, or nothing.
func (c *core) takeChanged(r heap.Ref) extent {
	first, end := cardRange(extent{max(r, c.whole().start), c.cycle.changedEnd})
	if first = c.changed.next(first, end); first == end {
		return extent{}
	}
	end = c.changed.nextClear(first, min(end, first&^63+64))
	c.changed[first>>6] &^= ^uint64(0) >> (64 - (end - first)) << (first & 63)
	return extent{first << heap.CardShift, end << heap.CardShift}
}

// sweepZone forgets the unmarked objects of the zone at r, and returns how much of it lives.
func (c *core) sweepZone(r heap.Ref) granules {
	e := extent{r, r + zoneSize}
	starts := c.starts.words(e)
	for i, marks := range c.marks.words(e) {
		starts[i] &= marks
	}
	c.unswept[r>>zoneShift] = false
	return c.marks.count(e)
}

func (c *core) setUnswept(e extent) {
	for r := e.start; r < e.end; r += zoneSize {
		c.unswept[r>>zoneShift] = true
	}
}

// abandonCycle ends a cycle that is under way, for a full collection to take over.
func (c *core) abandonCycle() {
	if c.cycle.phase == idlePhase {
		return
	}
	all := c.whole()
	first, end := cardRange(all)
	c.marking.forget()
	discard(c.changed.words(extent{first, end}))
	clear(c.unswept[all.start>>zoneShift : all.end>>zoneShift])
	c.endCycle()
}

func (c *core) endCycle() {
	discard(c.marks.words(c.whole()))
	c.mu.Lock()
	c.cycle.phase = idlePhase
	c.cycle.ended.Add(1)
	c.mu.Unlock()
	machine.WakeAll(&c.cycle.ended)
}

func (r *round) run() {
	r.take()
	defer r.cycle.working.Unlock()
	r.step("gc", "Concurrent Mark Cycle", func() {
		for try := 0; r.proceed() && r.cycle.phase == markingPhase; try++ {
			r.step("gc,marking", "Concurrent Mark From Roots", r.drain)
			r.cycle.traced = r.cycle.traced || r.cycle.ended.Load() == r.number
			r.step("gc,marking", "Concurrent Preclean", r.preclean)
			r.remark(try)
		}
		if !r.proceed() {
			return
		}
		if live := r.cycle.plan.sweep(r); r.proceed() {
			r.mu.Lock()
			r.policy.afterOld(r.worked+time.Since(r.since), live)
			r.mu.Unlock()
			r.endCycle()
		}
	})
}

// step logs a concurrent phase around its work.
func (r *round) step(tags, name string, work func()) {
	start := time.Now()
	r.log.print(tags, "GC(%d) %s", r.id, name)
	work()
	r.log.print(tags, "GC(%d) %s %.3fms", r.id, name, millis(time.Since(start)))
}

func (r *round) give() {
	r.worked += time.Since(r.since)
	r.cycle.working.Unlock()
}

func (r *round) take() {
	for r.cycle.wanted.Load() != 0 {
		machine.Wait(&r.cycle.wanted, 1, machine.Forever)
	}
	r.cycle.working.Lock()
	r.since = time.Now()
}

// proceed lets a pause go first, and reports whether the cycle is still on.
func (r *round) proceed() bool {
	if r.cycle.wanted.Load() != 0 {
		r.give()
		r.take()
	}
	return r.cycle.ended.Load() == r.number
}

func (r *round) drain() {
	for w := r.marking.workers[0]; r.proceed() && !w.empty(); {
		w.drain()
	}
}

// preclean stops when a pass finds nothing, or gains too little on the young collections.
func (r *round) preclean() {
	for last := int(allCards); ; {
		runs := 0
		for run, w := (extent{1, 1}), r.marking.workers[0]; run.end != 0 && r.proceed(); r.drain() {
			batch := make([]extent, 0, runBatch)
			for len(batch) < runBatch {
				if run = r.takeChanged(run.end); run.end == 0 {
					break
				}
				batch = append(batch, run)
			}
			w.rescanAll(batch)
			runs += len(batch)
		}
		if runs == 0 || runs > last-last/8 {
			return
		}
		last = runs
	}
}

func (r *round) remark(try int) {
	budget := min(r.policy.comfort, comfortablePause) * time.Duration(2+try*try) / 2
	if try >= remarkTries {
		budget = unlimited
	}
	r.give()
	r.mutators.Pause(func() {
		r.suspend()
		defer r.resume()
		if r.cycle.ended.Load() == r.number && r.cycle.phase == markingPhase {
			r.pause(r.id, cycleManager, "Remark", "", func(time.Time) { r.tryMark(budget) })
		}
	})
	r.take()
}
