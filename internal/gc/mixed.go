package gc

import (
	"cmp"
	"slices"
	"time"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

const (
	// wastePercent is the share of the old generation that is too little garbage to evacuate for.
	wastePercent = 5
	// cardWork is the copying, in granules, that takes about as long as scanning a run of cards.
	cardWork = 64
)

// mixed is G1's way from a finished marking to the evacuation of old regions.
//
// Only candidates have remembered sets, and only from the sweep that chooses them until they are
// evacuated. The cycle's thread builds the sets by one pass over the old objects. From then on the
// candidates' zones are watched, so young collections add what they see on dirty cards and in what
// they promote. A mixed collection dirties the remembered cards, and so scans them with the rest.
type mixed struct {
	sweeping   []*region // the old regions at the remark
	candidates []*region // the emptiest first
	perPause   int
	speed      float64 // of evacuation, in granules of work per second
	youngWork  float64 // that of the last collection, without its candidates
	oldWork    float64
	oldLive    granules // in the candidates of the last collection
}

// mostMixed bounds the live data that one mixed collection takes on.
func (g *g1) mostMixed() mem.Size { return min(g.c.limits.maxHeap/8, 256*mem.MiB) }

func (g *g1) isMixing() bool { return len(g.candidates) > 0 && g.c.cycle.phase == idlePhase }

func (g *g1) occupancy() (used, threshold mem.Size, given bool) {
	if len(g.candidates) > 0 {
		return 0, ^mem.Size(0), true // the last cycle has yet to bear fruit
	}
	percent := g.c.options.InitiatingHeapOccupancyPercent
	return g.oldSize(), g.c.limits.maxHeap / 100 * mem.Size(percent), percent >= 0
}

func (g *g1) startsWithinYoung() bool { return true }

func (g *g1) beginSweep() {
	// A cycle that the program asked for may have come before the last one's candidates were used up.
	for _, r := range g.candidates {
		g.c.setZone(r.extent, 0)
		r.remembered = nil
	}
	g.filling[oldRole], g.sweeping, g.candidates = nil, nil, nil
	for i := range g.all {
		if r := &g.all[i]; r.isOld() {
			g.c.setUnswept(r.extent)
			g.sweeping = append(g.sweeping, r)
		}
	}
}

func (g *g1) sweep(r *round) (live mem.Size) {
	var chosen []*region
	var garbage mem.Size
	r.step("gc,marking", "Concurrent Cleanup for Next Mark", func() {
		for _, old := range g.sweeping {
			if !r.proceed() {
				return
			}
			switch g.sweepRegion(old); {
			case old.role == oldRole && uint64(old.live)*100 < uint64(g.size)*uint64(r.options.G1MixedGCLiveThresholdPercent):
				chosen = append(chosen, old)
				live, garbage = live+bytesOf(old.live), garbage+bytesOf(g.size-old.live)
			case old.live != 0:
				live += bytesOf(roundUp(old.inUse().size(), g.size))
			}
		}
	})
	if !r.proceed() || garbage < max(2*g.bytes(1), live/100*wastePercent) {
		return live + garbage
	}
	slices.SortFunc(chosen, func(a, b *region) int { return cmp.Compare(a.live, b.live) })
	r.step("gc,marking", "Concurrent Rebuild Remembered Sets", func() { g.rememberAll(r, chosen) })
	return live
}

func (g *g1) sweepRegion(r *region) {
	r.live = 0
	for zone := r.start; zone < r.end; zone += zoneSize {
		r.live += g.c.sweepZone(zone)
	}
	if r.live == 0 {
		g.c.mu.Lock()
		defer g.c.mu.Unlock()
		g.close(r)
	}
}

// rememberAll makes the chosen regions candidates. That needs no pause: a store that it misses
// dirties a card, which the next collection scans with the zones already watched. For the same
// reason it can pass over what was allocated since the last pause, and may have no header yet.
func (g *g1) rememberAll(r *round, chosen []*region) {
	var parts []extent
	r.mu.Lock()
	g.candidates = chosen
	g.perPause = (len(chosen) + r.options.G1MixedGCCountTarget - 1) / r.options.G1MixedGCCountTarget
	for _, candidate := range chosen {
		r.setZone(candidate.extent, watchedZone)
	}
	for i := range g.all {
		if old := &g.all[i]; old.role == oldRole || old.role == humongousRole && old.born != r.log.ids {
			parts = append(parts, old.inUse())
		}
	}
	all := g.all[:cap(g.all)] // mutators may lengthen it
	r.mu.Unlock()

	remember := func(s slots) {
		for slot := s.start; slot < s.end; slot += mem.Addr(heap.RefSize) {
			if target := *mem.At[heap.Ref](slot); r.zoneOf(target) == watchedZone {
				all[g.indexOf(target)].remember(heap.RefAt(slot) &^ (cardSize - 1))
			}
		}
	}
	for _, e := range parts {
		for start := e.start; start < e.end && r.proceed(); start += zoneSize {
			run := extent{start, min(start+zoneSize, e.end)}
			for object := r.firstOn(run, e.start); object < run.end; object = r.nextOn(run, object) {
				c := object.Class()
				for _, b := range c.RefBlocks {
					remember(blockSlots(object.Addr(), b))
				}
				if c.Shape != class.PlainObject {
					remember(slotsOn(run, object, c, r.references.Referent))
				}
			}
		}
	}
}

// remember notes that an old object on a card refers into the region.
func (r *region) remember(card heap.Ref) {
	if r.role == humongousRole {
		r.held = true
	} else if n := len(r.remembered); !r.contains(card) && (n == 0 || r.remembered[n-1] != card) {
		r.remembered = append(r.remembered, card)
	}
}

func (g *g1) recordSightings() {
	for _, w := range g.c.evacuation.workers {
		for _, s := range w.sightings {
			if r := &g.all[g.indexOf(s.target)]; s.card == 0 {
				r.seen = true
			} else {
				r.remember(s.card)
			}
		}
		w.sightings = w.sightings[:0]
	}
}

// condemnCandidates takes this pause's share of the candidates, as far as the pause goal allows. It
// stops sooner, at a comfortable pause, if it reclaims well more than is being promoted.
func (g *g1) condemnCandidates() {
	p, promoted := &g.c.policy, g.c.evacuation.last.promoted
	wanted := 2 * bytesOf(promoted-min(g.oldLive, promoted))
	if g.oldWork, g.oldLive = 0, 0; !g.isMixing() {
		return
	}
	allowed, comfortable := p.pauseGoal.Seconds()*g.speed-g.youngWork, p.comfort.Seconds()*g.speed-g.youngWork
	for n := 0; n < g.perPause && len(g.candidates) > 0; n++ {
		r := g.candidates[0]
		work := float64(r.live) + cardWork*float64(len(r.remembered))
		enough := g.bytes(n)-bytesOf(g.oldLive) >= wanted && g.oldWork+work > comfortable
		if n > 0 && (enough || g.oldWork+work > allowed || bytesOf(g.oldLive+r.live) > g.mostMixed()) {
			return
		}
		g.oldLive += r.live
		g.oldWork += work
		g.candidates, g.condemned = g.candidates[1:], append(g.condemned, r)
		g.c.setZone(r.extent, condemnedZone)
		for _, card := range r.remembered {
			*heap.CardOf(card) = heap.CardDirty
		}
	}
}

func (g *g1) learnSpeed(s *survival) {
	work := float64(s.young()+s.promoted) + cardWork*float64(s.runs)
	g.speed = (g.speed + work/(time.Since(g.c.log.phaseStart)+1).Seconds()) / 2
	g.youngWork = max(work-g.oldWork, 0)
}
