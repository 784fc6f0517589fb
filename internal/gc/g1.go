package gc

import (
	"fmt"
	"math/bits"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

var g1Names = names{
	collector: "G1", young: "G1 Young Generation", full: "G1 Old Generation",
	pools:      [...]string{"G1 Eden Space", "G1 Survivor Space", "G1 Old Gen"},
	allocation: "G1 Evacuation Pause", idle: "G1 Periodic Collection",
}

// g1 is the plan of the garbage-first collector. The heap is a set of regions, any of which may be
// eden, survivor or old; an object of more than half a region has regions to itself.
//
// A young collection evacuates the eden and survivor regions. When the old regions fill, a cycle
// marks them and frees those that hold nothing live. The emptiest of the rest become candidates,
// and the next collections are mixed: each evacuates some candidates too. See mixed.go.
// If all that is too slow, a full collection compacts the heap.
type g1 struct {
	c *core
	regions
	limit                   int // the regions that -Xmx allows outside an evacuation
	edenLimit, survivorRoom int
	filling                 [roleCount]*region // where each role allocates
	before                  [roleCount]int     // the counts when the last collection began
	condemned               []*region
	mixed
}

func newG1(c *core) (*g1, error) {
	l, g := c.limits, &g1{c: c}
	c.cycle.plan = g
	size := c.options.G1HeapRegionSize
	if size == 0 {
		size = min(max(l.maxHeap/2048, min(l.maxHeap/64, mem.MiB)), 32*mem.MiB)
	}
	size = 1 << bits.Len(uint(min(size, l.maxHeap/8)-1))
	// Copies may leave half of each region unused.
	spare := 2*(l.maxYoung+g.mostMixed()) + mem.Size(c.gang.size)*mem.MiB + 8*max(size, largestZone)
	if err := c.reserve(l.maxHeap + spare); err != nil {
		return nil, err
	}
	rest := c.whole()
	c.preferHugePages(rest)
	g.init(newSpace(&rest, c.reserved.Size()).extent, max(granulesOf(size), zoneSize))
	g.limit = int(l.maxHeap / g.bytes(1))
	return g, nil
}

// open gives the region at an index a role, and readies the side tables for it.
func (g *g1) open(i int, as role) *region {
	r := g.assign(i, as, g.c.log.ids)
	if as == edenRole || as == survivorRole {
		g.c.setZone(r.extent, youngZone)
	} else {
		clear(cardsOf(r.extent))
	}
	return r
}

// close frees a region, and all of a humongous object.
func (g *g1) close(r *region) {
	if r.isOld() {
		clear(g.c.starts.words(r.extent))
	}
	g.c.setZone(r.extent, 0)
	g.c.spoil(r.inUse())
	if g.filling[r.role] == r {
		g.filling[r.role] = nil
	}
	g.vacate(r)
}

// fill allocates in the current region of a role, or else in a new one if more are allowed.
func (g *g1) fill(as role, need, want granules, more bool) grant {
	if r := g.filling[as]; r != nil {
		if got := r.allocate(need, want); got.start != 0 {
			return got
		}
	}
	if !more {
		return grant{}
	}
	g.filling[as] = g.open(g.find(1), as)
	return g.filling[as].allocate(need, want)
}

func (g *g1) isHumongous(n granules) bool { return n > g.size/2 }

func (g *g1) allocateNew(need, want granules) grant {
	if !g.isHumongous(need) {
		return g.fill(edenRole, need, want, g.count[edenRole] < g.edenLimit && g.inUse < g.limit)
	}
	n := int(roundUp(need, g.size) / g.size)
	first := g.find(n)
	if first < 0 || g.inUse+n > g.limit || !g.c.admitsOld(g.bytes(n)) {
		return grant{}
	}
	got := grant{clean: g.at(first).start}
	for i := first; i < first+n; i++ {
		if r := g.at(i); r.touched != r.start {
			got.clean = r.touched
		}
	}
	got.extent = g.openHumongous(first, need).inUse()
	g.c.noteOld(got.start, need)
	g.c.zones[got.start>>zoneShift] = watchedZone
	return got
}

func (g *g1) openHumongous(first int, n granules) *region {
	r := g.open(first, humongousRole)
	r.top = r.start + n
	for i := first + 1; i <= g.indexOf(r.top-1); i++ {
		g.open(i, continuedRole)
	}
	g.occupy(r.inUse())
	return r
}

func (g *g1) allocateCopies(old bool, need, want granules) extent {
	if old {
		return g.fill(oldRole, need, want, true).extent
	}
	room := granules(max(g.survivorRoom, 0))
	if need > room {
		return extent{}
	}
	got := g.fill(survivorRole, need, min(want, room), true)
	g.survivorRoom -= int(got.size())
	return got.extent
}

func (g *g1) returnCopies(_ bool, e extent) {
	if e.size() != 0 {
		g.at(g.indexOf(e.start)).giveBack(e)
	}
}

func (g *g1) youngTitle(startsCycle bool) string {
	switch {
	case startsCycle:
		return "Young (Concurrent Start)"
	case g.isMixing():
		return "Young (Mixed)"
	default:
		return "Young (Normal)"
	}
}

func (g *g1) collectYoung() survival {
	c := g.c
	g.before, g.filling[survivorRole] = g.count, nil
	g.survivorRoom = int(granulesOf(c.policy.survivor))
	g.condemned = g.condemned[:0]
	g.condemnCandidates()
	movesOld := len(g.condemned) > 0
	for i := range g.all {
		switch r := &g.all[i]; {
		case r.role == edenRole, r.role == survivorRole:
			c.setZone(r.extent, youngZone|condemnedZone)
			g.condemned = append(g.condemned, r)
		case r.isOld() && c.zoneOf(r.start) != condemnedZone:
			c.harvest(r.inUse())
		}
	}
	survived := c.evacuate(movesOld)
	g.learnSpeed(&survived)
	g.recordSightings()
	for _, r := range g.condemned {
		g.close(r)
	}
	g.reclaimHumongous()
	return survived
}

// reclaimHumongous frees the humongous arrays of primitives that nothing has been seen to refer to.
// They hold no references, so it needs no marking; but a cycle that is under way may have them in hand.
func (g *g1) reclaimHumongous() {
	for i := range g.all {
		r := &g.all[i]
		if r.role != humongousRole || g.c.zoneOf(r.start) != watchedZone {
			continue
		}
		if r.held || r.start.Class().Shape != class.PrimitiveArray {
			g.c.setZone(r.extent, 0)
		} else if !r.seen && g.c.cycle.phase == idlePhase {
			g.close(r)
		}
		r.seen = false
	}
}

// collectFull packs the objects into the lowest regions. None but a humongous one crosses a boundary.
func (g *g1) collectFull() {
	g.before = g.count
	var packed []extent // what each region or humongous object will hold
	var humongous []bool
	g.c.collectAll(blockSize, func(to heap.Ref, chunk extent, live granules) heap.Ref {
		n, large := len(packed)-1, g.at(g.indexOf(chunk.start)).role == humongousRole
		if n < 0 || large || humongous[n] || to+live > packed[n].start+g.size {
			to = g.start + roundUp(to-g.start, g.size)
			n, packed, humongous = n+1, append(packed, extent{start: to}), append(humongous, large)
		}
		packed[n].end = to + live
		return to
	})
	for i := range g.all {
		if r := &g.all[i]; r.role != freeRole {
			g.c.setZone(r.extent, 0)
			g.vacate(r)
		}
	}
	g.filling, g.candidates, g.sweeping = [roleCount]*region{}, nil, nil
	for n, e := range packed {
		if humongous[n] {
			g.openHumongous(g.indexOf(e.start), e.size())
		} else {
			g.filling[oldRole] = g.open(g.indexOf(e.start), oldRole)
			g.filling[oldRole].setTop(e.end)
		}
	}
}

func (g *g1) parts() (parts []extent) {
	for i := range g.all {
		if r := &g.all[i]; r.top != r.start {
			parts = append(parts, r.inUse())
		}
	}
	return parts
}

func (g *g1) oldRegions() int {
	return g.count[oldRole] + g.count[humongousRole] + g.count[continuedRole]
}

func (g *g1) oldSize() mem.Size { return g.bytes(g.oldRegions()) }

func (g *g1) resize(idle bool) {
	g.edenLimit = max(int(g.c.policy.eden/g.bytes(1)), 1)
	if idle {
		g.release(0)
	} else {
		g.release(int(g.committed()/g.bytes(1)) + 1 - g.inUse + g.edenLimit/2)
	}
}

func (g *g1) expect(last *survival) (list []extent) {
	n := min(g.edenLimit+int((last.young()+last.promoted)/g.size), g.limit-g.inUse)
	for i := g.lowest; n > 0; i++ {
		if r := g.at(i); r.role == freeRole {
			list = r.expect(list, g.size)
			n--
		}
	}
	return list
}

// committed returns the memory that is in use, or that the policy expects to be.
func (g *g1) committed() mem.Size {
	p := &g.c.policy
	return min(max(g.oldSize(), p.oldLimit)+g.bytes(g.edenLimit+g.count[survivorRole]), p.maxHeap)
}

func (g *g1) pools() (all pools) {
	poolOf := [roleCount]int{edenRole: edenPool, survivorRole: survivorPool, oldRole: oldPool, humongousRole: oldPool}
	for i := range g.all {
		all[poolOf[g.all[i].role]].Used += g.all[i].used()
	}
	eden, survivor, p := g.bytes(g.edenLimit), g.bytes(g.count[survivorRole]), &g.c.policy
	all[edenPool].Committed, all[edenPool].Max = eden, p.maxYoung
	all[survivorPool].Committed, all[survivorPool].Max = survivor, p.maxYoung
	all[oldPool].Committed, all[oldPool].Max = g.committed()-min(eden+survivor, g.committed()), p.maxHeap
	return all
}

func (g *g1) logChange(_, _ *pools) {
	log, was, now := &g.c.log, &g.before, &g.count
	log.detail("gc,heap", "Eden regions: %d->%d(%d)", was[edenRole], now[edenRole], g.edenLimit)
	log.detail("gc,heap", "Survivor regions: %d->%d(%d)", was[survivorRole], now[survivorRole], (g.c.policy.survivor+g.bytes(1)-1)/g.bytes(1))
	log.detail("gc,heap", "Old regions: %d->%d", was[oldRole], now[oldRole])
	log.detail("gc,heap", "Humongous regions: %d->%d", was[humongousRole]+was[continuedRole], now[humongousRole]+now[continuedRole])
}

func (g *g1) describe() []string {
	all := g.pools()
	total, survivors := g.c.total(&all), g.count[survivorRole]
	young := g.count[edenRole] + survivors
	return []string{
		fmt.Sprintf(" garbage-first heap   total %dK, used %dK [%#016x, %#016x)", total.Committed/mem.KiB, total.Used/mem.KiB, g.c.reserved.Start, g.c.reserved.End),
		fmt.Sprintf("  region size %dK, %d young (%dK), %d survivors (%dK)", g.bytes(1)/mem.KiB, young, g.bytes(young)/mem.KiB, survivors, g.bytes(survivors)/mem.KiB),
	}
}
