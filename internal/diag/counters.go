package diag

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lungo-vm/lungo/internal/diag/perfdata"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/natives/lang"
	"github.com/lungo-vm/lungo/internal/natives/threads"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Nothing counts for the tools' sake: a timer copies what the VM knows anyway. It first runs when a
// short program is over, and slows down while nothing changes. It cannot stop, because jstat reads
// the VM's clock from a counter and gives no sign that it is reading.
const (
	busyPeriod = 50 * time.Millisecond
	idlePeriod = time.Second
)

const (
	longestText = 1024 // as in HotSpot
	longestName = 160
)

// The states of a sampler.
const (
	awake  = iota
	roused // something has happened since the last sample began
	dozing // the timer is set for longer than busyPeriod
)

// sampler keeps the VM's counters up to date.
type sampler struct {
	table perfdata.Table
	ready time.Time // when start-up ended
	timer *time.Timer
	state atomic.Uint32

	mu     sync.Mutex
	period time.Duration
	ticks  int
	// counters has the variable ones, in the order in which a sample sets them; next is an index of it.
	counters        []perfdata.Counter
	next            int
	clock           perfdata.Counter
	image, previous []byte
}

func (s *Service) startSampling() {
	p := &s.sampler
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ready, p.timer = time.Now(), time.AfterFunc(busyPeriod, s.tick)
}

// rouse ends a doze.
func (p *sampler) rouse() {
	if p.state.Load() != roused && p.state.Swap(roused) == dozing {
		p.timer.Reset(0)
	}
}

func (s *Service) tick() {
	p, o := &s.sampler, s.vm.Options
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ticks++; p.ticks == 1 {
		s.mu.Lock()
		s.removeStaleSocket()
		s.mu.Unlock()
		if !o.UsePerfData {
			return
		}
		s.vm.Collector.Listen(func(heap.Collection) { p.rouse() })
	}
	if p.state.Store(awake); s.sample() {
		p.period = busyPeriod
	} else {
		p.period = min(max(2*p.period, busyPeriod), idlePeriod)
	}
	if !o.PerfDisableSharedMem {
		s.publish()
	}
	if p.timer.Reset(p.period); p.period > busyPeriod && !p.state.CompareAndSwap(awake, dozing) {
		p.timer.Reset(busyPeriod)
	}
}

func (s *Service) publish() {
	p := &s.sampler
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.exiting:
	case p.ticks == 1:
		s.file, _ = perfdata.Create(perfdata.Directory(), os.Getpid(), p.image) // the program needs no /tmp, and HotSpot says nothing
	case s.file != nil:
		_ = s.file.Write(p.image) // the next may succeed
		if p.ticks == int(idlePeriod/busyPeriod) {
			s.file.RemoveStale()
		}
	}
}

// sample sets the counters and makes their image. It reports whether any but the clock has changed.
func (s *Service) sample() (changed bool) {
	p, v := &s.sampler, s.vm
	if p.counters == nil {
		p.addConstants(v)
		p.clock = p.add("sun.os.hrt.ticks", perfdata.Ticks, perfdata.Monotonic, 0)
	}
	p.next = 0
	p.sampleThreads(threads.CountFromOutside(v))
	v.BetweenPauses(func(sums vm.Safepoints) {
		p.total("sun.rt.safepoints", perfdata.Events, sums.Count)
		p.total("sun.rt.safepointTime", perfdata.Ticks, int64(sums.Time))
		p.total("sun.rt.safepointSyncTime", perfdata.Ticks, int64(sums.Stopping))
		p.sampleHeap(v)
		p.sampleClasses(v)
		p.sampleCompilations(&v.Compilations)
	})
	var compiling time.Duration
	if v.Compiler != nil {
		_, compiling = v.Compiler.Costs()
	}
	p.total("java.ci.totalTime", perfdata.Ticks, int64(compiling))

	p.previous = p.table.AppendTo(p.previous[:0])
	changed = !bytes.Equal(p.previous, p.image)
	p.clock.Set(int64(time.Since(v.Started)))
	p.image = p.table.AppendTo(p.image[:0])
	return changed
}

// add returns a counter that nobody sees, if a program has taken the name or the room.
func (p *sampler) add(name string, u perfdata.Units, v perfdata.Variability, size int) perfdata.Counter {
	c, err := p.table.Add(name, u, v, size)
	if err != nil {
		c.Data = make([]byte, mem.Word)
	}
	return c
}

// variable returns the next counter of a sample. Its name is in parts, so that only the first sample joins them.
func (p *sampler) variable(prefix, name string, u perfdata.Units, v perfdata.Variability) perfdata.Counter {
	if p.next++; p.next > len(p.counters) {
		p.counters = append(p.counters, p.add(prefix+name, u, v, longestName))
	}
	return p.counters[p.next-1]
}

func (p *sampler) total(name string, u perfdata.Units, n int64) {
	p.variable("", name, u, perfdata.Monotonic).Set(n)
}

func (p *sampler) level(name string, n int64) {
	p.variable("", name, perfdata.None, perfdata.Variable).Set(n)
}

func (p *sampler) size(prefix, name string, n mem.Size) {
	p.variable(prefix, name, perfdata.Bytes, perfdata.Variable).Set(int64(n))
}

func (p *sampler) addConstants(v *vm.VM) {
	text := func(name, value string) {
		p.add(name, perfdata.String, perfdata.Constant, min(len(value), longestText)+1).SetText(value)
	}
	number := func(name string, u perfdata.Units, n int64) { p.add(name, u, perfdata.Constant, 0).Set(n) }
	properties, list := map[string]string{"java.version": v.JDK.Version}, lang.Properties(v)
	for pair := range slices.Chunk(list, 2) {
		properties[pair[0]] = pair[1]
	}
	for key := range strings.FieldsSeq("java.class.path java.home java.library.path java.version java.vm.info java.vm.name jdk.debug " +
		"java.vm.specification.name java.vm.specification.vendor java.vm.specification.version java.vm.vendor java.vm.version") {
		text("java.property."+key, properties[key])
	}
	text("sun.property.sun.boot.library.path", properties["sun.boot.library.path"])
	text("sun.rt.javaCommand", properties["sun.java.command"])
	text("java.rt.vmArgs", strings.Join(v.Options.Args, " "))
	text("java.rt.vmFlags", "")
	text("sun.rt.internalVersion", fmt.Sprintf("%s (%s) for linux-amd64", vm.Name, v.Build()))
	attachable := "1"
	if v.Options.DisableAttachMechanism {
		attachable = "0"
	}
	text("sun.rt.jvmCapabilities", attachable+strings.Repeat("0", 63))
	number("sun.os.hrt.frequency", perfdata.Hertz, int64(time.Second))
	number("sun.rt.createVmBeginTime", perfdata.None, v.Started.UnixMilli())
	number("sun.rt.createVmEndTime", perfdata.None, p.ready.UnixMilli())
	number("sun.rt.vmInitDoneTime", perfdata.None, p.ready.UnixMilli())

	// jstat adds these to others, and shows no sum unless all are there.
	for name := range strings.FieldsSeq("java.cls.sharedLoadedClasses java.cls.sharedUnloadedClasses sun.cls.sharedLoadedBytes sun.cls.sharedUnloadedBytes") {
		number(name, perfdata.None, 0)
	}

	managers, pools := v.Collector.Managers(), v.Collector.Pools()
	text("sun.gc.policy.name", managers[0].Name+":"+managers[1].Name)
	for i, name := range [...]string{managers[0].Name, managers[1].Name, "Pauses of concurrent cycles"} {
		text(collectors[i]+"name", name)
	}
	for _, pair := range [...][2]string{{young, "new"}, {eden, "eden"}, {survivors[0], "s0"}, {survivors[1], "s1"}, {old, "old"}, {oldSpace, "old"}} {
		text(pair[0]+"name", pair[1])
	}
	number("sun.gc.policy.collectors", perfdata.None, int64(len(managers)))
	number("sun.gc.policy.generations", perfdata.None, 2)
	number("sun.gc.policy.maxTenuringThreshold", perfdata.None, int64(v.Options.MaxTenuringThreshold))
	number(young+"spaces", perfdata.None, 3)
	number(old+"spaces", perfdata.None, 1)
	number(young+"minCapacity", perfdata.Bytes, int64(pools[0].Initial+2*pools[1].Initial))
	number(old+"minCapacity", perfdata.Bytes, int64(pools[2].Initial))
	number(metaspace+"minCapacity", perfdata.Bytes, 0)
	number(metaspace+"maxCapacity", perfdata.Bytes, int64(metaspaceReserved))
}

// The prefixes of the names of the memory's counters.
const (
	young     = "sun.gc.generation.0."
	eden      = young + "space.0."
	old       = "sun.gc.generation.1."
	oldSpace  = old + "space.0."
	metaspace = "sun.gc.metaspace."
)

var (
	survivors  = [...]string{young + "space.1.", young + "space.2."}
	collectors = [...]string{"sun.gc.collector.0.", "sun.gc.collector.1.", "sun.gc.collector.2."}
)

func (p *sampler) sampleHeap(v *vm.VM) {
	space := func(prefix string, u heap.Usage) {
		p.size(prefix, "used", u.Used)
		p.size(prefix, "capacity", u.Committed)
		p.size(prefix, "maxCapacity", u.Max)
	}
	pools, statistics := v.Collector.Pools(), v.Collector.Statistics()
	inEden, survivor, inOld := pools[0].Usage, pools[1].Usage, pools[2].Usage
	space(eden, inEden)
	for i, prefix := range survivors {
		u := survivor
		if int64(i) != statistics.Pauses[0].Count%2 { // the two change places at each young collection
			u.Used = 0
		}
		space(prefix, u)
	}
	space(oldSpace, inOld)
	p.size(young, "capacity", inEden.Committed+2*survivor.Committed)
	p.size(young, "maxCapacity", min(inEden.Max+2*survivor.Max, v.Collector.Usage().Max))
	p.size(old, "capacity", inOld.Committed)
	p.size(old, "maxCapacity", inOld.Max)
	p.size("", "sun.gc.policy.desiredSurvivorSize", survivor.Committed*mem.Size(v.Options.TargetSurvivorRatio)/100)
	p.level("sun.gc.policy.tenuringThreshold", int64(statistics.TenuringAge))

	const noCollection = "No GC"
	last := heap.Pause{Cause: noCollection}
	for i, sum := range statistics.Pauses {
		set := func(name string, u perfdata.Units, n int64) {
			p.variable(collectors[i], name, u, perfdata.Monotonic).Set(n)
		}
		set("invocations", perfdata.Events, sum.Count)
		set("time", perfdata.Ticks, int64(sum.Time))
		set("lastEntryTime", perfdata.Ticks, max(0, int64(sum.Last.Start.Sub(v.Started))))
		set("lastExitTime", perfdata.Ticks, max(0, int64(sum.Last.End.Sub(v.Started))))
		if sum.Last.Serial > last.Serial && sum.Last.Cause != "" {
			last = sum.Last
		}
	}
	p.variable("", "sun.gc.cause", perfdata.String, perfdata.Variable).SetText(noCollection) // none is under way now
	p.variable("", "sun.gc.lastCause", perfdata.String, perfdata.Variable).SetText(last.Cause)
}

func (p *sampler) sampleThreads(census threads.Census) {
	p.total("java.threads.started", perfdata.Events, census.Started)
	p.level("java.threads.live", census.Live)
	p.level("java.threads.livePeak", census.Peak)
	p.level("java.threads.daemon", census.Daemons)
}

func (p *sampler) sampleClasses(v *vm.VM) {
	linker, u := v.Resolver.(*loader.Linker), v.MetaspaceUsage()
	p.size(metaspace, "used", u.Used)
	p.size(metaspace, "capacity", u.Committed)
	p.total("java.cls.loadedClasses", perfdata.Events, int64(linker.DefinedCount()))
	p.total("java.cls.unloadedClasses", perfdata.Events, int64(linker.UnloadedCount()))
	p.total("sun.cls.loadedBytes", perfdata.Bytes, int64(u.Used+v.MetaspaceFreed()))
	p.total("sun.cls.unloadedBytes", perfdata.Bytes, int64(v.MetaspaceFreed()))
}

func (p *sampler) sampleCompilations(c *vm.Compilations) {
	describe := func(prefix string, o *vm.Outcomes) (size int64) {
		const ordinary, atLoop = 1, 2
		name, kind := "", int64(0)
		if body := o.Last.Load(); body != nil {
			name, kind, size = body.Method.Class.Name+" "+body.Method.Name, ordinary, int64(len(body.Bytes))
			if o.AtLoop.Load() {
				kind = atLoop
			}
		}
		p.variable(prefix, "Method", perfdata.String, perfdata.Variable).SetText(name)
		p.variable(prefix, "Type", perfdata.None, perfdata.Variable).Set(kind)
		return size
	}
	p.level("sun.ci.lastSize", describe("sun.ci.last", &c.Made))
	describe("sun.ci.lastFailed", &c.Failed)
	p.total("sun.ci.totalCompiles", perfdata.Events, c.Made.Count.Load())
	p.total("sun.ci.totalBailouts", perfdata.Events, c.Failed.Count.Load())
	p.total("sun.ci.totalInvalidates", perfdata.Events, c.Discarded.Load())
}
