package gc

import (
	"time"

	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/mem"
)

const (
	firstEden     = 4 * mem.MiB
	leastHeadroom = 12 * mem.MiB
	// Eden grows while young collections take more of the time than costly, and shrinks while they
	// take less than cheap.
	costly, cheap = 0.03, 0.004
)

// policy sizes the generations. Memory is spent only where it buys time: each starts small and
// grows while collecting it takes a noticeable share of the run.
type policy struct {
	limits
	survivorRatio mem.Size
	maxTenuring   int

	eden, survivor mem.Size
	oldLimit       mem.Size // the old generation is collected when it outgrows this
	tenuringAge    int
	live           mem.Size // after the last collection of the old generation

	wantedEden         mem.Size
	youngCost          float64 // a moving average of the share of time
	lastYoung, lastOld time.Time
}

func (p *policy) init(o *flags.Options, l limits) {
	now := time.Now()
	*p = policy{limits: l, survivorRatio: mem.Size(o.SurvivorRatio), maxTenuring: o.MaxTenuringThreshold, lastYoung: now, lastOld: now}
	p.tenuringAge = p.maxTenuring
	p.wantEden(firstEden)
	p.oldLimit = p.oldLimitFor(0, leastHeadroom)
	p.fit(0)
}

func (p *policy) edenIn(young mem.Size) mem.Size { return young - 2*(young/(p.survivorRatio+2)) }

func (p *policy) wantEden(size mem.Size) {
	p.wantedEden = min(max(size, firstEden, p.edenIn(p.minYoung)), p.edenIn(p.maxYoung))
}

func (p *policy) wantedYoung() mem.Size { return p.wantedEden + 2*(p.wantedEden/p.survivorRatio) }

// fit sizes the young generation within what the old one leaves of the heap.
func (p *policy) fit(oldUsed mem.Size) {
	room := p.maxHeap - min(max(oldUsed, p.oldLimit), p.maxHeap)
	p.eden = mem.AlignDown(min(p.wantedEden, p.edenIn(room)), mem.Page)
	p.survivor = mem.AlignDown(p.eden/p.survivorRatio, mem.Page)
}

// oldLimitFor leaves headroom above the live data. In a heap that is too full for that, the
// generations halve what is free.
func (p *policy) oldLimitFor(live, headroom mem.Size) mem.Size {
	free := p.maxHeap - min(live, p.maxHeap)
	young := p.wantedYoung()
	if live+young+free/8 > p.maxHeap || p.minYoung == 0 {
		young = min(young, free/2)
	}
	return min(max(live+headroom, p.minHeap-min(young, p.minHeap)), p.maxHeap-young)
}

// afterYoung learns from a young collection that began at start.
func (p *policy) afterYoung(start time.Time, s *survival) {
	now := time.Now()
	p.youngCost = (p.youngCost + float64(now.Sub(start))/float64(now.Sub(p.lastYoung)+1)) / 2
	p.lastYoung = now
	switch {
	case p.youngCost > costly:
		p.wantEden(p.wantedEden + p.wantedEden/2)
	case p.youngCost < cheap:
		p.wantEden(p.wantedEden - p.wantedEden/8)
	}
	p.oldLimit = min(p.oldLimit, p.oldLimitFor(p.live, p.maxHeap))

	// Promote from the age at which the survivors fill half their space.
	p.tenuringAge = p.maxTenuring
	total := mem.Size(0)
	for age, n := range s.byAge {
		if total += bytesOf(n); total > p.survivor/2 {
			p.tenuringAge = min(age, p.maxTenuring)
			break
		}
	}
}

// afterOld learns from a collection of the old generation that took the given time.
func (p *policy) afterOld(took time.Duration, live mem.Size) {
	now := time.Now()
	cost := float64(took) / float64(now.Sub(p.lastOld)+1)
	// The headroom that would have made the cost acceptable, within bounds.
	headroom := mem.Size(float64(p.oldLimit-min(p.live, p.oldLimit)) * cost / costly)
	headroom = max(min(headroom, live+live/2), live/3, leastHeadroom)
	p.live, p.lastOld, p.lastYoung = live, now, now
	p.oldLimit = p.oldLimitFor(live, headroom)
}
