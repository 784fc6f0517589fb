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
	// strikesAllowed is how many full collections in a row may pass the overhead limit.
	strikesAllowed = 4
)

// policy sizes the generations. Memory is spent only where it buys time: each starts small and
// grows while collecting it takes a noticeable share of the run.
type policy struct {
	limits
	options       *flags.Options
	survivorRatio mem.Size
	pauseGoal     time.Duration

	eden, survivor mem.Size
	oldLimit       mem.Size // the old generation is collected when it outgrows this
	tenuringAge    int
	live           mem.Size // after the last collection of the old generation

	wantedEden         mem.Size
	youngCost          float64 // a moving average of the share of time
	lastYoung, lastOld time.Time

	paused    time.Duration // since lastOld
	strikes   int
	thrashing bool
}

func (p *policy) init(o *flags.Options, l limits) {
	now := time.Now()
	*p = policy{limits: l, options: o, survivorRatio: mem.Size(o.SurvivorRatio), lastYoung: now, lastOld: now}
	p.pauseGoal, p.tenuringAge = time.Duration(o.MaxGCPauseMillis)*time.Millisecond, o.MaxTenuringThreshold
	if !o.UseAdaptiveSizePolicy {
		p.minYoung = p.maxYoung
	}
	p.wantEden(firstEden)
	p.oldLimit = p.oldLimitFor(0, leastHeadroom)
}

func (p *policy) free(used mem.Size) mem.Size { return p.maxHeap - min(used, p.maxHeap) }

func (p *policy) edenIn(young mem.Size) mem.Size { return young - 2*(young/(p.survivorRatio+2)) }

func (p *policy) wantEden(size mem.Size) {
	p.wantedEden = min(max(size, firstEden, p.edenIn(p.minYoung)), p.edenIn(p.maxYoung))
}

// fit sizes the young generation within what the old one leaves of the heap.
func (p *policy) fit(oldSize mem.Size) {
	p.eden = mem.AlignDown(min(p.wantedEden, p.edenIn(p.free(max(oldSize, p.oldLimit)))), mem.Page)
	p.survivor = mem.AlignDown(p.eden/p.survivorRatio, mem.Page)
}

// oldLimitFor leaves headroom above the live data. In a heap that is too full for that, the
// generations halve what is free, unless the user has sized the young one and it still fits.
func (p *policy) oldLimitFor(live, headroom mem.Size) mem.Size {
	young, free := p.wantedEden+2*(p.wantedEden/p.survivorRatio), p.free(live)
	if p.minYoung == 0 || young > free-free/16 {
		young = min(young, free/2)
	}
	return min(max(live+headroom, p.minHeap-min(young, p.minHeap)), p.maxHeap-young)
}

// ceiling returns the most that the old generation may take while it is collected concurrently.
func (p *policy) ceiling() mem.Size { return max(p.oldLimit, p.oldLimitFor(p.live, p.maxHeap)) }

// makeRoom raises the old generation's limit, after a full collection, for an object that needs it.
// A heap with less than a hundredth free counts as full: it would do little but collect.
func (p *policy) makeRoom(oldSize, size mem.Size) bool {
	need := oldSize + size
	if p.free(need) < p.maxHeap/100 {
		return false
	}
	if size > p.eden/4 || need > p.oldLimit {
		p.oldLimit = max(p.oldLimit, p.oldLimitFor(need, need/3))
	}
	return true
}

// afterYoung learns from a young collection that began at start.
func (p *policy) afterYoung(start time.Time, s *survival) {
	now := time.Now()
	took := now.Sub(start)
	p.youngCost = (p.youngCost + float64(took)/float64(now.Sub(p.lastYoung)+1)) / 2
	p.lastYoung = now
	switch {
	case took > p.pauseGoal, p.youngCost < cheap:
		p.wantEden(p.wantedEden - p.wantedEden/8)
	case p.youngCost > costly && took < p.pauseGoal/2:
		p.wantEden(p.wantedEden + p.wantedEden/2)
	}
	if p.oldLimit <= p.oldLimitFor(p.live, p.maxHeap)+p.wantedEden {
		p.oldLimit = min(p.oldLimit, p.oldLimitFor(p.live, p.maxHeap))
	}

	// Promote from the age at which the survivors take more of their space than is wanted.
	p.tenuringAge = p.options.MaxTenuringThreshold
	total := mem.Size(0)
	for age, n := range s.byAge {
		if total += bytesOf(n); total > p.survivor*mem.Size(p.options.TargetSurvivorRatio)/100 {
			p.tenuringAge = min(age, p.tenuringAge)
			break
		}
	}
}

// afterFull learns from a full collection that began at start.
func (p *policy) afterFull(start time.Time, live mem.Size) {
	o, now := p.options, time.Now()
	slow := (p.paused+now.Sub(start))*100 > now.Sub(p.lastOld)*time.Duration(o.GCTimeLimit)
	if p.strikes++; !slow || p.free(live)*100 >= p.maxHeap*mem.Size(o.GCHeapFreeLimit) {
		p.strikes = 0
	}
	p.thrashing = o.UseParallelGC && o.UseGCOverheadLimit && p.strikes > strikesAllowed
	p.lastYoung, p.paused = now, -now.Sub(start) // this pause is yet to be added
	p.afterOld(now.Sub(start), live)
}

// afterOld learns from a collection of the old generation that took the given time.
func (p *policy) afterOld(took time.Duration, live mem.Size) {
	now := time.Now()
	cost := float64(took) / float64(now.Sub(p.lastOld)+1)
	// The headroom that would have made the cost acceptable, within bounds.
	headroom := mem.Size(float64(p.oldLimit-min(p.live, p.oldLimit)) * cost / costly)
	headroom = max(min(headroom, live+live/2), live/3, leastHeadroom)
	p.live, p.lastOld = live, now
	p.oldLimit = p.oldLimitFor(live, headroom)
}
