package gc

import (
	"math"
	"time"

	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/mem"
)

const (
	firstEden     = 4 * mem.MiB
	leastHeadroom = 12 * mem.MiB
	// baseFootprint is the least footprint that memory is priced against.
	baseFootprint = 8 * mem.MiB
	// memoryPrice is how much of the run time it is worth to lose for the footprint to be smaller:
	// at this price, a tenth less memory is worth 1% of the time.
	memoryPrice = 0.1
	// A program that has allocated much is worth more memory: a byte for so many, up to mostCredit.
	creditRate, mostCredit = 32, 256 * mem.MiB
	// Every pause has a fixed cost, so eden is at least this share of the credit.
	edenShare = 4
	// Pages that are given back are dear to get again, so eden shrinks only when that has been
	// wanted at so many collections in a row, or for the sake of pauses.
	shrinkPatience = 32
	// A concurrent collector keeps young pauses near comfortablePause, though not by making eden
	// smaller than comfortableEden.
	comfortablePause = 15 * time.Millisecond
	comfortableEden  = 24 * mem.MiB
	// batchInterval is Parallel's leastInterval. Serial is for small machines, and has none.
	batchInterval = 30 * time.Millisecond
	// strikesAllowed is how many full collections in a row may pass the overhead limit.
	strikesAllowed = 4
)

// policy sizes the generations, spending memory only where it buys time. Collections of a space take
// a share of the run that is inversely proportional to its free room. Adding the price of that room
// gives a sum that is least at the size that balance returns.
type policy struct {
	limits
	options       *flags.Options
	survivorRatio mem.Size
	// Pauses should be no longer than pauseGoal, and get no longer than comfort just to save time.
	pauseGoal, comfort time.Duration
	// Eden should last this long, however fast the program allocates.
	leastInterval time.Duration

	eden, survivor mem.Size
	oldLimit       mem.Size // the old generation is collected when it outgrows this
	tenuringAge    int
	live           mem.Size // after the last collection of the old generation

	wantedEden         mem.Size
	tooLarge           int // for so many collections
	lastBurden         float64
	lastSpeed          float64 // bytes of eden collected in a nanosecond
	credit             mem.Size
	youngBurden        float64 // a moving average of the bytes that the program could have allocated in a pause
	lastYoung, lastOld time.Time

	paused    time.Duration // since lastOld
	strikes   int
	thrashing bool
}

func (p *policy) init(o *flags.Options, l limits) {
	now := time.Now()
	*p = policy{limits: l, options: o, survivorRatio: mem.Size(o.SurvivorRatio), lastYoung: now, lastOld: now}
	p.pauseGoal, p.tenuringAge = time.Duration(o.MaxGCPauseMillis)*time.Millisecond, o.MaxTenuringThreshold
	p.comfort = p.pauseGoal
	if !o.UseAdaptiveSizePolicy {
		p.minYoung = p.maxYoung
	}
	p.wantEden(firstEden)
	p.oldLimit = p.oldLimitFor(0, leastHeadroom)
}

// preferShortPauses suits the policy to a concurrent collector.
func (p *policy) preferShortPauses() {
	p.leastInterval = comfortablePause
	if !p.options.Given("MaxGCPauseMillis") {
		p.comfort = comfortablePause
	}
}

// balance returns the best size for a space, given how many bytes would have gone into it in the time
// that one collection of it takes.
func (p *policy) balance(burden float64, oldSize mem.Size) mem.Size {
	return mem.Size(math.Sqrt(burden * float64(baseFootprint+p.credit+oldSize) / memoryPrice))
}

func (p *policy) free(used mem.Size) mem.Size { return p.maxHeap - min(used, p.maxHeap) }

func (p *policy) edenIn(young mem.Size) mem.Size { return young - 2*(young/(p.survivorRatio+2)) }

func (p *policy) wantEden(size mem.Size) {
	p.wantedEden = min(max(size, firstEden, p.edenIn(p.minYoung)), p.edenIn(p.maxYoung))
}

// fit sizes the young generation within what the old one leaves of the heap.
func (p *policy) fit(oldSize, survivors mem.Size) {
	p.eden = mem.AlignDown(min(p.wantedEden, p.edenIn(p.free(max(oldSize, p.oldLimit))), p.free(oldSize+survivors)), mem.Page)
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
// A cycle is worth squeezing eden for.
func (p *policy) ceiling() mem.Size {
	return max(p.oldLimit, p.oldLimitFor(p.live, p.maxHeap), p.maxHeap-p.free(p.live)/8)
}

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

// afterYoung learns from a young collection that began at start, when eden held allocated bytes.
func (p *policy) afterYoung(start time.Time, allocated, oldSize mem.Size, s *survival) {
	now := time.Now()
	took, ran := now.Sub(start), start.Sub(p.lastYoung)
	p.lastYoung, p.credit = now, min(p.credit+allocated/creditRate, mostCredit)
	// One slow pause may only mean that the system ran something else, so it takes two to count.
	burden := float64(allocated) * min(float64(took)/float64(ran+1), 2)
	p.youngBurden += (min(burden, 2*p.lastBurden) - p.youngBurden) / 3
	p.lastBurden = burden
	// When nearly everything survives, no size makes collections cheap, so there is a bound as well.
	size := min(p.balance(p.youngBurden, oldSize), baseFootprint+p.credit+oldSize/2)
	speed := float64(max(allocated, p.eden)) / float64(took+1)
	within := func(limit time.Duration) mem.Size { return mem.Size(max(speed, p.lastSpeed) * float64(limit)) }
	lasting := min(mem.Size(float64(allocated)*float64(p.leastInterval)/float64(ran+1)), creditRate/4*p.credit, mostCredit)
	p.steerEden(max(size, p.credit/edenShare, lasting), min(within(p.pauseGoal), max(within(p.comfort), comfortableEden)))
	p.lastSpeed = speed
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
	// When most of eden lives, the survivor space would spare little and have that copied twice.
	if s.promoted > 4*s.young() && bytesOf(s.promoted) > allocated-allocated/3 {
		p.tenuringAge = 0
	}
}

// steerEden moves eden toward the size that is best for time and memory, but no further than the most
// that pauses allow. Small changes are not worth the page faults.
func (p *policy) steerEden(best, most mem.Size) {
	was := p.wantedEden
	smaller := was - was/4
	if p.tooLarge++; best >= smaller {
		p.tooLarge = 0
	}
	switch size := min(best, most); {
	case size > was+was/8:
		p.wantEden(min(size, 2*was))
	case most < smaller || p.tooLarge >= shrinkPatience:
		p.wantEden(smaller)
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
	burden := float64(p.oldLimit-min(p.live, p.oldLimit)) * float64(took) / float64(now.Sub(p.lastOld)+1)
	headroom := max(min(p.balance(burden, live), live+live/2), live/4, leastHeadroom)
	p.live, p.lastOld = live, now
	p.oldLimit = p.oldLimitFor(live, headroom)
}
