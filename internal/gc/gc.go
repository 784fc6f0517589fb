// Package gc holds the garbage collectors and the parts that they are assembled from.
//
// # Units
//
// Places and sizes are counted in granules of heap.Alignment bytes, so that a place is a heap.Ref.
// A card is 64 granules, and so one word of a bitmap.
//
// # The shared parts
//
//	tables.go      bitmaps and other side tables
//	space.go       bump allocation, and the pages behind it
//	buffers.go     threads' allocation buffers
//	work.go        the workers and their stealing
//	cards.go       finding the objects on dirty cards
//	evacuate*.go   copying the live objects out of a part of the heap
//	mark.go        marking
//	compact.go     sliding the marked objects together
//	references.go  soft, weak, final and phantom references
//	concurrent.go  marking while the program runs
//	dedup.go       sharing the contents of equal strings
//	policy.go      how large the generations should be
//	verify.go      the checker behind -XX:+VerifyHeap
//
// # Copying cannot fail
//
// The heap reserves more addresses than -Xmx, enough for a copy of all that one collection can
// move. When survivors overrun the old generation's limit, the copying ends all the same and a full
// collection follows in the same pause. So no object is ever left half way.
//
// # The collectors
//
// Each is a plan: generational.go (Serial and Parallel), cms.go and g1.go. Start reading at
// collect.go, which decides what to collect and when.
//
// Locks are taken in this order: the VM's world, cycle.working, core.mu, monitor.lock.
package gc

import (
	"sync"
	"time"

	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/gc/host"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

// New reserves the heap and returns the collector that the options choose. A process can do so
// once. Sizes that cannot be had are a flags.ConflictError.
func New(o *flags.Options, m heap.Mutators) (heap.Collector, error) {
	l, err := limitsOf(o)
	if err != nil {
		return nil, err
	}
	c := &core{options: o, mutators: m, limits: l}
	c.references.epoch = time.Now()
	c.policy.init(o, l)
	choose(o)
	c.gang.size = o.ParallelGCThreads
	if err := c.log.open(o.Logs); err != nil {
		return nil, err
	}
	switch {
	case o.UseSerialGC:
		c.names, c.gang.size = &serialNames, 1
		c.plan, err = newGenerational(c)
	case o.UseParallelGC:
		c.names, c.policy.leastInterval = &parallelNames, batchInterval
		c.plan, err = newGenerational(c)
	case o.UseG1GC:
		c.names = &g1Names
		c.plan, err = newG1(c)
	default:
		c.names = &cmsNames
		c.plan, err = newCMS(c)
	}
	if err != nil {
		return nil, err
	}
	if c.cycle.plan != nil {
		c.policy.preferShortPauses()
	}
	c.resize(false)
	c.monitor.init(c.names, c.plan.pools(), m.LibraryRelease())
	c.logStart()
	return c, nil
}

// choose fills in the collector and its workers, where the user has not.
func choose(o *flags.Options) {
	n := host.Processors(o.ActiveProcessorCount)
	// CMS has the shortest pauses for the least memory, but it needs a second processor.
	if !o.UseSerialGC && !o.UseParallelGC && !o.UseG1GC && !o.UseConcMarkSweepGC {
		o.UseConcMarkSweepGC = o.UseParNewGC || n > 1 && !o.Given("UseConcMarkSweepGC")
		o.UseSerialGC = !o.UseConcMarkSweepGC
		o.Chosen("UseConcMarkSweepGC", o.UseConcMarkSweepGC)
		o.Chosen("UseSerialGC", o.UseSerialGC)
	}
	// As in HotSpot: a worker for each of eight processors, and five for every eight more.
	if o.ParallelGCThreads == 0 {
		o.ParallelGCThreads = min(n, 8+(n-8)*5/8)
		o.Chosen("ParallelGCThreads", o.ParallelGCThreads)
	}
}

// A plan is what is particular to one collector: where objects go, and what a collection takes in.
type plan interface {
	// The caller of these holds core.mu.

	// allocateNew takes want granules for new objects, or at least need, or nothing if a collection
	// is due. If want is more than need, the memory is young.
	allocateNew(need, want granules) grant
	// allocateCopies takes want granules for survivors, or at least need. It may refuse only young memory.
	allocateCopies(old bool, need, want granules) extent
	// returnCopies takes back what an evacuation did not need.
	returnCopies(old bool, e extent)
	// pools reports on eden, the survivors and the old generation.
	pools() pools
	// describe returns the lines of HotSpot's summary of the heap.
	describe() []string

	// These run in a pause.

	// youngTitle names the next young collection in the log.
	youngTitle(startsCycle bool) string
	// collectYoung empties eden.
	collectYoung() survival
	// collectFull empties the young generation and compacts the old.
	collectFull()
	// parts returns the memory in use, in ascending order.
	parts() []extent
	// oldSize returns how much of the heap's limit the old generation takes, gaps included.
	oldSize() mem.Size
	// resize applies the policy's sizes.
	resize(idle bool)
	// expect returns the memory without pages that eden and survivors like the last will take.
	expect(last *survival) []extent
	// logChange logs how the last collection changed the generations.
	logChange(before, after *pools)
}

// names are what logs and management beans call a collector and its parts.
type names struct {
	collector                string
	young, full              string // the two kinds of collection
	pools                    [poolCount]string
	youngInLog, oldInLog     string
	youngSummary, oldSummary string
	allocation, idle         string // the causes of young collections
}

// core is what every collector has. It implements heap.Collector.
type core struct {
	options  *flags.Options
	mutators heap.Mutators
	limits   limits
	reserved mem.Region
	tables
	plan  plan
	names *names
	log   journal

	// mu guards the spaces, the policy and the cycle's phase whenever more than one thread runs.
	mu          sync.Mutex
	allocations int  // counted only for GCALot
	pressed     bool // a collection has just run for this allocation

	gang       gang
	evacuation evacuation
	marking    marking
	compaction compaction
	references references
	contents   heap.WeakTable // of deduplicated strings
	cycle      cycle
	policy     policy
	idle       idleTimer
	monitor
}

// reserve maps a heap of the given size with its side tables.
func (c *core) reserve(size mem.Size) (err error) {
	if c.reserved, err = heap.Reserve(mem.AlignUp(size, largestZone)); err != nil {
		return flags.ConflictError("Could not reserve enough space for object heap: " + err.Error())
	}
	return c.tables.init(c.whole().end)
}

func (c *core) whole() extent {
	return extent{heap.RefAt(c.reserved.Start), heap.RefAt(c.reserved.End)}
}
