package diag

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/diag/wire"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/natives/threads"
	"github.com/lungo-vm/lungo/internal/vm"
)

const (
	longestProfile   = time.Hour
	shortestInterval = time.Millisecond
	longestInterval  = time.Second
	deepestSample    = 1024
	// bytesPerSample is how much is allocated, on average, for each sample of an allocation.
	bytesPerSample = 512 * mem.KiB
)

// profiler needs no signals and no privileges. At each interval it stops only the threads that are
// on a processor, and charges the stack of each with the time that its clock has gained. So a sample
// is late by the distance to the next safepoint poll, which is at most a turn of a loop.
//
// Allocations are sampled where a thread's buffer runs out, and so cost compiled code nothing.
type profiler struct {
	linker *loader.Linker
	// charged has, for each thread, the time on its clock that has been accounted for.
	charged map[*vm.Thread]time.Duration

	mu sync.Mutex
	// sites caches indexes of locations. It is void once more classes than unloaded have gone.
	sites       map[vm.Site]int
	unloaded    int
	indexes     map[wire.Location]int
	locations   []wire.Location
	cpu, memory map[string]*wire.Sample
	key         []byte
	stack       []int
}

func printProfile(c *call) error {
	t, length, interval := c.t, time.Duration(c.args.number("duration")), time.Duration(c.args.number("interval"))
	if length <= 0 || length > longestProfile {
		return refuse("The duration must be more than 0 and at most %v.", longestProfile)
	}
	if interval < shortestInterval || interval > longestInterval {
		return refuse("The interval must be from %v to %v.", shortestInterval, longestInterval)
	}
	p := &profiler{
		linker: loader.Of(t), charged: map[*vm.Thread]time.Duration{}, locations: []wire.Location{},
		sites: map[vm.Site]int{}, indexes: map[wire.Location]int{}, cpu: map[string]*wire.Sample{}, memory: map[string]*wire.Sample{},
	}
	if sampler := vm.AllocationSampler(p.sampleAllocation); c.args.on("alloc") {
		if !t.Sampler.CompareAndSwap(nil, &sampler) {
			return refuse("Allocations are being profiled already; wait, or pass alloc=false.")
		}
		defer t.Sampler.Store(nil)
	}
	start := time.Now()
	t.Handshake(t, func(other *vm.Thread) bool {
		p.charged[other] = machine.ThreadCPUTime(other.ID)
		return false
	}, func([]*vm.Thread) {})
	for left := length; left > 0 && (c.request == nil || !c.request.IsAbandoned()); left = length - time.Since(start) {
		// Jitter keeps the samples out of step with a program that runs by the clock.
		t.Blocking(func() { time.Sleep(min(interval/2+rand.N(interval), left)) })
		p.sampleThreads(t)
	}
	p.chargeTheRest(t, interval)
	p.mu.Lock()
	result := wire.Profile{
		Start: start.UnixNano(), Duration: int64(time.Since(start)), Interval: int64(interval),
		Locations: p.locations, CPU: heaviestFirst(p.cpu), Allocations: heaviestFirst(p.memory),
	}
	p.mu.Unlock()
	var err error
	t.Blocking(func() { err = c.printJSON(result) })
	return err
}

func heaviestFirst(samples map[string]*wire.Sample) []wire.Sample {
	list := make([]wire.Sample, 0, len(samples))
	for _, s := range samples {
		list = append(list, *s)
	}
	slices.SortFunc(list, func(a, b wire.Sample) int { return cmp.Compare(b.Value, a.Value) })
	return list
}

// sampleThreads leaves the time of a thread that is waiting for when it is next found at work.
// The place where it waits is not where it spent that time.
func (p *profiler) sampleThreads(self *vm.Thread) {
	self.Handshake(self, func(t *vm.Thread) bool {
		state := t.State.Load()
		return t != self && state != vm.Blocked && machine.ThreadCPUTime(t.ID) > p.charged[t] && (state == vm.Running || isRunnable(t.ID))
	}, func(stopped []*vm.Thread) {
		for _, t := range stopped {
			now := machine.ThreadCPUTime(t.ID)
			p.add(p.cpu, t, nil, int64(now-p.charged[t]), deepestSample)
			p.charged[t] = now
		}
	})
}

// chargeTheRest keeps the totals true for threads that work in bursts too short to be caught. Their
// time goes to samples without a stack.
func (p *profiler) chargeTheRest(self *vm.Thread, least time.Duration) {
	rest := func(t *vm.Thread) time.Duration { return machine.ThreadCPUTime(t.ID) - p.charged[t] }
	self.Handshake(self, func(t *vm.Thread) bool { return t != self && rest(t) >= least }, func(stopped []*vm.Thread) {
		for _, t := range stopped {
			p.add(p.cpu, t, nil, int64(rest(t)), 0)
		}
	})
}

// isRunnable tells a thread that computes in C from one that waits there.
func isRunnable(id int) bool {
	stat, _ := os.ReadFile(fmt.Sprint("/proc/self/task/", id, "/stat"))
	return bytes.HasPrefix(stat[bytes.LastIndexByte(stat, ')')+1:], []byte(" R"))
}

func (p *profiler) sampleAllocation(t *vm.Thread, c *class.Class, taken mem.Size) {
	if rand.N(bytesPerSample) < taken {
		p.add(p.memory, t, c, int64(max(taken, bytesPerSample)), deepestSample)
	}
}

// add charges the newest frames of the current thread, or of a stopped one.
func (p *profiler) add(samples map[string]*wire.Sample, t *vm.Thread, allocated *class.Class, value int64, depth int) {
	if t.Carrier == 0 || !threads.IsAlive(t, t.Carrier) {
		return
	}
	thread, name, unloaded := threads.NameOf(t), "", p.linker.UnloadedCount()
	if allocated != nil {
		name = fromClassFile(allocated.ExternalName())
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if unloaded != p.unloaded {
		p.unloaded = unloaded
		clear(p.sites)
	}
	p.key, p.stack = fmt.Appendf(p.key[:0], "%q%q", thread, name), p.stack[:0]
	for f := range t.Frames() {
		if len(p.stack) == depth {
			break
		}
		if !t.IsHidden(f.Method()) {
			index := p.indexOf(vm.SiteOf(&f))
			p.key, p.stack = binary.AppendUvarint(p.key, uint64(index)), append(p.stack, index)
		}
	}
	s := samples[string(p.key)]
	if s == nil {
		s = &wire.Sample{Thread: thread, Class: name, Stack: append([]int{}, p.stack...)}
		samples[string(p.key)] = s
	}
	s.Count, s.Value = s.Count+1, s.Value+value
}

func (p *profiler) indexOf(site vm.Site) int {
	index, known := p.sites[site]
	if known {
		return index
	}
	location := locationOf(site)
	if index, known = p.indexes[location]; !known {
		index, p.locations = len(p.locations), append(p.locations, location)
		p.indexes[location] = index
	}
	p.sites[site] = index
	return index
}
