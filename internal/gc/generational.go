package gc

import (
	"time"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

const (
	allocationFailure = "Allocation Failure"
	// stressFullEvery is how many of GCALot's collections go to one of the whole heap.
	stressFullEvery = 16
)

// generational is the Serial collector. Its spaces lie in this order:
//
//	old | eden | survivor | survivor
//
// Objects are born in eden. A young collection copies those that the roots and the dirty cards lead
// to into the empty survivor space or, once they are old enough or that is full, into the old space.
// When the old space passes its limit, a full collection slides all that lives to its start.
type generational struct {
	*core
	old, eden space
	survivors [2]space
	from, to  *space
	edenFloor heap.Ref // where eden's objects begin
	pauses    int
}

func newGenerational(c *core) (*generational, error) {
	l, g := c.limits, &generational{core: c}
	// The old space has room for the whole heap and for the gaps that copying leaves.
	old, survivor := l.maxHeap+l.maxYoung/4+mem.MiB, l.maxYoung/3
	if err := c.reserve(old+l.maxYoung+2*survivor+5*largestZone, 1); err != nil {
		return nil, err
	}
	rest := extent{heap.RefAt(c.reserved.Start), heap.RefAt(c.reserved.End)}
	g.old, g.eden = newSpace(&rest, old), newSpace(&rest, l.maxYoung)
	g.survivors = [2]space{newSpace(&rest, survivor), newSpace(&rest, survivor)}
	g.from, g.to, g.edenFloor = &g.survivors[0], &g.survivors[1], g.eden.start
	g.resize()
	c.log.open(c.options, "Serial")
	return g, nil
}

// largestZone is the size of a zone at the largest alignment, and so the most that a space is rounded up by.
const largestZone = 4 * mem.MiB

// Allocate implements heap.Collector.
func (g *generational) Allocate(b *heap.Buffer, size mem.Size) mem.Addr {
	if g.stressed() {
		return 0
	}
	return g.allocate(g, b, size)
}

func (g *generational) allocateNew(need, want granules) grant {
	if want > need || bytesOf(need) <= g.policy.eden/2 {
		return g.eden.allocate(need, want)
	}
	return g.allocateOld(g.old.limit, need)
}

func (g *generational) allocateOld(limit heap.Ref, n granules) grant {
	got := g.old.allocateBelow(limit, n, n)
	if got.start != 0 {
		g.noteOld(got.start, n)
	}
	return got
}

func (g *generational) allocateCopies(old bool, need, want granules) extent {
	if old {
		return g.old.allocateBelow(g.old.end, need, want).extent
	}
	return g.to.allocate(need, want).extent
}

func (g *generational) returnCopies(old bool, e extent) {
	if old {
		g.old.giveBack(e)
	} else {
		g.to.giveBack(e)
	}
}

// CollectFor implements heap.Collector.
func (g *generational) CollectFor(b *heap.Buffer, size mem.Size) mem.Addr {
	g.pauses++
	if g.options.GCALot == 0 || g.pauses%stressFullEvery != 0 {
		g.collectYoung()
		if g.old.top <= g.old.limit {
			if a := g.allocate(g, b, size); a != 0 {
				return a
			}
		}
	}
	g.collectFull(allocationFailure, true)
	if !g.makeRoom(size) && g.references.softKept {
		g.collectFull(allocationFailure, false)
	}
	if !g.makeRoom(size) {
		return 0
	}
	return g.allocate(g, b, size)
}

// makeRoom raises the old generation's limit, after a full collection, for an object that needs it.
// A heap with less than a hundredth free counts as full: it would do little but collect.
func (g *generational) makeRoom(size mem.Size) bool {
	p, need := &g.policy, g.old.used()+size
	if need > p.maxHeap-p.maxHeap/100 {
		return false
	}
	if size > p.eden/2 {
		p.oldLimit = max(p.oldLimit, p.oldLimitFor(need, need/3))
		g.resize()
	}
	return true
}

// Collect implements heap.Collector.
func (g *generational) Collect(cause string) { g.collectFull(cause, true) }

func (g *generational) collectYoung() {
	g.pause("Young", allocationFailure, func(start time.Time) {
		g.setZone(g.edenInUse(), youngZone|condemnedZone)
		g.setZone(g.from.inUse(), youngZone|condemnedZone)
		g.setZone(extent{g.to.start, g.to.limit}, youngZone)
		g.evacuation.runs = harvest(g.evacuation.runs, g.old.inUse())
		survived := g.evacuate(g, g.policy.tenuringAge, false)
		g.spoil(g.edenInUse())
		g.spoil(g.from.inUse())
		g.emptyYoung()
		g.from, g.to = g.to, g.from
		g.policy.afterYoung(start, &survived)
	})
}

func (g *generational) collectFull(cause string, favourSoft bool) {
	g.pause("Full", cause, func(start time.Time) {
		g.references.favourSoft(g.limits.maxHeap-min(g.policy.live, g.limits.maxHeap), favourSoft)
		g.old.setTop(g.collectAll(g.parts(), false))
		g.emptyYoung()
		g.policy.afterOld(time.Since(start), g.old.used())
	})
}

func (g *generational) edenInUse() extent { return extent{g.edenFloor, g.eden.top} }

func (g *generational) parts() []extent {
	return []extent{g.old.inUse(), g.edenInUse(), g.from.inUse()}
}

func (g *generational) emptyYoung() {
	g.from.top = g.from.start
	// Under GCALot eden goes on where it was, so that a stale reference finds poison for longer.
	if g.options.GCALot == 0 || g.eden.used() > g.policy.eden/8 {
		g.eden.top = g.eden.start
	}
	g.edenFloor = g.eden.top
}

func (g *generational) pause(kind, cause string, collect func(start time.Time)) {
	g.retireBuffers()
	g.verify("before", g.parts())
	start, before := time.Now(), g.Usage()
	collect(start)
	g.resize()
	g.log.pause(kind, cause, before, g.Usage(), time.Since(start))
	g.verify("after", g.parts())
}

func (g *generational) resize() {
	p := &g.policy
	p.fit(g.old.used())
	g.old.resize(p.oldLimit)
	g.eden.resize(p.eden)
	g.from.resize(p.survivor)
	g.to.resize(p.survivor)
	g.setZone(extent{g.eden.start, g.eden.limit}, youngZone)
}

// Usage implements heap.Collector.
func (g *generational) Usage() heap.Usage {
	g.mu.Lock()
	defer g.mu.Unlock()
	used := g.old.used() + bytesOf(g.edenInUse().size()) + g.from.used()
	committed := g.old.capacity() + g.eden.capacity() + g.from.capacity()
	return heap.Usage{Used: min(used, g.limits.maxHeap), Committed: min(committed, g.limits.maxHeap), Max: g.limits.maxHeap}
}
