package gc

import (
	"fmt"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

var (
	serialNames = names{
		collector: "Serial", young: "Copy", full: "MarkSweepCompact",
		pools:      [...]string{"Eden Space", "Survivor Space", "Tenured Gen"},
		youngInLog: "DefNew", oldInLog: "Tenured", youngSummary: "def new generation  ", oldSummary: "tenured generation  ",
		allocation: allocationFailure, idle: "Periodic Collection",
	}
	parallelNames = names{
		collector: "Parallel", young: "PS Scavenge", full: "PS MarkSweep",
		pools:      [...]string{"PS Eden Space", "PS Survivor Space", "PS Old Gen"},
		youngInLog: "PSYoungGen", oldInLog: "ParOldGen", youngSummary: "PSYoungGen     ", oldSummary: "ParOldGen      ",
		allocation: allocationFailure, idle: "Periodic Collection",
	}
)

// generational is the plan of the Parallel collector and, with one worker, of Serial. Its spaces
// lie in this order:
//
//	old | eden | survivor | survivor
//
// Objects are born in eden. A young collection copies those that the roots and the dirty cards lead
// to into the empty survivor space or, once they are old enough or that is full, into the old space.
// When the old space passes its limit, a full collection slides all that lives to its start.
type generational struct {
	c         *core
	old, eden space
	survivors [2]space
	from, to  *space
	edenFloor heap.Ref // where eden's objects begin
}

func newGenerational(c *core) (*generational, error) {
	l, g := c.limits, &generational{c: c}
	// The old space has room for the whole heap and for the gaps that copying leaves.
	old := l.maxHeap + l.maxYoung/4 + mem.Size(c.gang.size+1)*mem.MiB
	survivor := l.maxYoung / 3
	if err := c.reserve(old + l.maxYoung + 2*survivor + 4*largestZone); err != nil {
		return nil, err
	}
	rest := c.whole()
	g.old, g.eden = newSpace(&rest, old), newSpace(&rest, l.maxYoung)
	c.preferHugePages(g.old.extent)
	g.survivors = [2]space{newSpace(&rest, survivor), newSpace(&rest, survivor)}
	g.from, g.to, g.edenFloor = &g.survivors[0], &g.survivors[1], g.eden.start
	return g, nil
}

// bornOld reports whether an object is too large to be worth copying.
func (g *generational) bornOld(need, want granules) bool {
	threshold := g.c.options.PretenureSizeThreshold
	return need == want && (bytesOf(need) > g.c.policy.eden/2 || threshold != 0 && bytesOf(need) >= threshold)
}

func (g *generational) allocateNew(need, want granules) grant {
	if !g.bornOld(need, want) {
		return g.eden.allocate(need, want)
	}
	got := g.old.allocate(need, need)
	if got.start != 0 {
		g.c.noteOld(got.start, need)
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

func (g *generational) youngTitle(bool) string { return "Young" }

func (g *generational) collectYoung() survival {
	c := g.c
	c.setZone(g.edenInUse(), youngZone|condemnedZone)
	c.setZone(g.from.inUse(), youngZone|condemnedZone)
	c.setZone(extent{g.to.start, g.to.limit}, youngZone)
	c.harvest(g.old.inUse())
	survived := c.evacuate(false)
	c.spoil(g.edenInUse())
	c.spoil(g.from.inUse())
	g.emptyYoung()
	g.from, g.to = g.to, g.from
	return survived
}

func (g *generational) collectFull() {
	g.old.setTop(g.c.collectAll(8*blockSize, func(to heap.Ref, _ extent, _ granules) heap.Ref { return to }))
	g.emptyYoung()
}

func (g *generational) edenInUse() extent { return extent{g.edenFloor, g.eden.top} }

func (g *generational) parts() []extent {
	return []extent{g.old.inUse(), g.edenInUse(), g.from.inUse()}
}

func (g *generational) oldSize() mem.Size { return g.old.used() }

func (g *generational) emptyYoung() {
	g.from.top = g.from.start
	// Under GCALot eden goes on where it was, so that a stale reference finds poison for longer.
	if g.c.options.GCALot == 0 || g.eden.used() > g.c.policy.eden/8 {
		g.eden.top = g.eden.start
	}
	g.edenFloor = g.eden.top
}

func (g *generational) resize(idle bool) {
	p := &g.c.policy
	if g.edenFloor == g.eden.top && g.eden.used() > p.eden/4 {
		g.edenFloor, g.eden.top = g.eden.start, g.eden.start
	}
	g.old.resize(p.oldLimit, idle)
	g.eden.resize(p.eden, idle)
	g.from.resize(p.survivor, idle)
	g.to.resize(p.survivor, idle)
	g.c.setZone(extent{g.eden.start, g.eden.limit}, youngZone)
}

func (g *generational) expect(last *survival) []extent {
	list := g.eden.expect(nil, g.eden.limit-g.eden.top)
	room := granulesOf(g.c.oldLimit() - min(g.old.used(), g.c.oldLimit()))
	return g.old.expect(g.to.expect(list, last.young()), min(last.promoted, room))
}

func (g *generational) pools() pools {
	p := &g.c.policy
	return pools{
		edenPool:     {Used: bytesOf(g.edenInUse().size()), Committed: g.eden.capacity(), Max: p.edenIn(p.maxYoung)},
		survivorPool: {Used: g.from.used(), Committed: g.from.capacity(), Max: p.maxYoung / (p.survivorRatio + 2)},
		oldPool:      {Used: g.old.used(), Committed: g.old.capacity(), Max: p.maxHeap - p.minYoung},
	}
}

func (g *generational) logChange(before, after *pools) {
	change := func(which ...int) string {
		var n [4]mem.Size
		for _, i := range which {
			n[0], n[1], n[2], n[3] = n[0]+before[i].Used, n[1]+before[i].Committed, n[2]+after[i].Used, n[3]+after[i].Committed
		}
		return fmt.Sprintf("%dK(%dK)->%dK(%dK)", n[0]/mem.KiB, n[1]/mem.KiB, n[2]/mem.KiB, n[3]/mem.KiB)
	}
	log, n := &g.c.log, g.c.names
	log.detail("gc,heap", "%s: %s Eden: %s From: %s", n.youngInLog, change(edenPool, survivorPool), change(edenPool), change(survivorPool))
	log.detail("gc,heap", "%s: %s", n.oldInLog, change(oldPool))
}

func (g *generational) describe() []string {
	bounds := func(a, b, c heap.Ref) string {
		return fmt.Sprintf("[%#016x, %#016x, %#016x)", a.Addr(), b.Addr(), c.Addr())
	}
	generation := func(name string, total, used mem.Size, bounds string) string {
		return fmt.Sprintf(" %s total %dK, used %dK %s", name, total/mem.KiB, used/mem.KiB, bounds)
	}
	part := func(name string, s *space) string {
		return fmt.Sprintf("  %s space %dK, %3d%% used %s", name, s.capacity()/mem.KiB, 100*s.used()/max(s.capacity(), 1), bounds(s.start, s.top, max(s.top, s.limit)))
	}
	n, last := g.c.names, &g.survivors[1]
	return []string{
		generation(n.youngSummary, g.eden.capacity()+g.from.capacity(), g.eden.used()+g.from.used(), bounds(g.eden.start, last.limit, last.end)),
		part("eden", &g.eden), part("from", g.from), part("to  ", g.to),
		generation(n.oldSummary, g.old.capacity(), g.c.plan.pools()[oldPool].Used, bounds(g.old.start, g.old.limit, g.old.end)),
		part(" the", &g.old),
	}
}
