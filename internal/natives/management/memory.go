package management

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

// memory holds the pools and their managers. In both lists the collector's come first, under the
// collector's own indexes.
type memory struct {
	once     sync.Once
	pools    []*pool
	managers []*manager

	// mu guards the peaks, sensors and queue. No safepoint is reached under it, and the collector,
	// which takes it in collected, is not called.
	mu sync.Mutex
	notifier
}

// bean is the Java object of a pool or a manager, made when it is first asked for.
type bean struct{ root atomic.Uint32 }

func (b *bean) handle() vm.Handle { return vm.RootHandle(class.Root(b.root.Load())) }

// get holds no lock while Java code runs. Of two threads that both make an object, the first wins.
func (b *bean) get(t *vm.Thread, name string, create func(name vm.Handle) (vm.Handle, error)) (heap.Ref, error) {
	if b.root.Load() == 0 {
		text, err := t.Keep(t.NewString(name))
		if err != nil {
			return 0, err
		}
		object, err := create(text)
		if err != nil {
			return 0, err
		}
		if root := t.Globals.Add(object.Ref()); !b.root.CompareAndSwap(0, uint32(root)) {
			t.Globals.Remove(root)
		}
	}
	return b.handle().Ref(), nil
}

type pool struct {
	bean
	name    string
	index   int
	initial mem.Size
	// sample reports on a pool outside the heap, and is nil for the others.
	sample func() heap.Usage
	peak   heap.Usage // of a pool outside the heap
	young  bool

	usageSensor, collectionSensor sensor
}

func (p *pool) inHeap() bool { return p.sample == nil }

type manager struct {
	bean
	name   string
	index  int
	action string // "" unless it is a collector
	pools  []*pool
	heard  atomic.Bool // it has a listener
}

func (m *memory) init(v *vm.VM) {
	m.once.Do(func() {
		inHeap := v.Collector.Pools()
		for i, p := range inHeap {
			m.pools = append(m.pools, &pool{name: p.Name, index: i, initial: p.Initial, young: i < len(inHeap)-1})
		}
		for i, c := range v.Collector.Managers() {
			g := &manager{name: c.Name, index: i, action: c.Action}
			for _, index := range c.Pools {
				g.pools = append(g.pools, m.pools[index])
			}
			m.managers = append(m.managers, g)
		}
		m.addOutsideHeap("Metaspace", "Metaspace Manager", v.MetaspaceUsage)
		if v.Compiler != nil {
			m.addOutsideHeap("CodeCache", "CodeCacheManager", func() heap.Usage { code, _ := v.Compiler.Costs(); return code })
		}
	})
}

func (m *memory) addOutsideHeap(name, managerName string, sample func() heap.Usage) {
	p := &pool{name: name, index: len(m.pools), sample: sample}
	m.pools = append(m.pools, p)
	m.managers = append(m.managers, &manager{name: managerName, index: len(m.managers), pools: []*pool{p}})
}

// poolOf and managerOf take objects that this package has made.
func (m *memory) poolOf(object heap.Ref) *pool {
	return m.pools[slices.IndexFunc(m.pools, func(p *pool) bool { return p.handle().Ref() == object })]
}

func (m *memory) managerOf(object heap.Ref) *manager {
	return m.managers[slices.IndexFunc(m.managers, func(g *manager) bool { return g.handle().Ref() == object })]
}

func (m *memory) state(v *vm.VM, p *pool) heap.Pool {
	if p.inHeap() {
		return v.Collector.Pools()[p.index]
	}
	now := p.sample()
	m.mu.Lock()
	defer m.mu.Unlock()
	p.peak = heap.Usage{Used: max(p.peak.Used, now.Used), Committed: max(p.peak.Committed, now.Committed), Max: now.Max}
	return heap.Pool{Usage: now, Peak: p.peak}
}

// newUsage makes a MemoryUsage. A Max of 0 stands for no limit.
func newUsage(t *vm.Thread, initial mem.Size, u heap.Usage) (vm.Handle, error) {
	committed, limit := max(u.Committed, u.Used), int64(unknown)
	if u.Max != 0 {
		limit = int64(max(u.Max, committed))
	}
	return t.New(library.NewMemoryUsage, int64(initial), int64(u.Used), int64(committed), limit)
}

func poolBeans(t *vm.Thread, pools []*pool) (heap.Ref, error) {
	threshold := func(supported bool) int64 {
		if supported {
			return 0
		}
		return unknown
	}
	return t.MakeArray(library.MemoryPoolBean, len(pools), func(i int) (heap.Ref, error) {
		p := pools[i]
		return p.get(t, p.name, func(name vm.Handle) (vm.Handle, error) {
			// A young pool fills up as a matter of course, so a threshold on its usage would mean nothing.
			return t.CallObject(library.CreateMemoryPool, name, p.inHeap(), threshold(!p.young), threshold(p.inHeap()))
		})
	})
}

func managerBeans(t *vm.Thread, managers []*manager) (heap.Ref, error) {
	return t.MakeArray(library.MemoryManagerBean, len(managers), func(i int) (heap.Ref, error) {
		g := managers[i]
		return g.get(t, g.name, func(name vm.Handle) (vm.Handle, error) {
			if g.action == "" {
				return t.CallObject(library.CreateMemoryManager, name)
			}
			extended, err := loader.Of(t).TryLoad(t, t.Boot.Loader, library.NewCollectorBean.Class.Name)
			if err != nil {
				return 0, err
			} else if extended == nil {
				return t.New(library.NewPlainCollectorBean, name)
			}
			return t.New(library.NewCollectorBean, name)
		})
	})
}

const (
	returnsPools    = "()[Ljava/lang/management/MemoryPoolMXBean;"
	returnsManagers = "()[Ljava/lang/management/MemoryManagerMXBean;"
)

func (m *memory) memoryNatives() []native.Method {
	return []native.Method{
		native.Func0("getMemoryPools0", returnsPools, func(t *vm.Thread) (heap.Ref, error) {
			m.init(t.VM)
			return poolBeans(t, m.pools)
		}),
		native.Func0("getMemoryManagers0", returnsManagers, func(t *vm.Thread) (heap.Ref, error) {
			m.init(t.VM)
			return managerBeans(t, m.managers)
		}),
		native.Func2("getMemoryUsage0", "(Z)Ljava/lang/management/MemoryUsage;", m.totalUsage),
		native.Proc2("setVerboseGC", "(Z)V", func(t *vm.Thread, _ heap.Ref, on bool) error {
			t.Collector.SetVerbose(on)
			return nil
		}),
	}
}

func (m *memory) totalUsage(t *vm.Thread, _ heap.Ref, ofHeap bool) (vm.Handle, error) {
	m.init(t.VM)
	var initial mem.Size
	var sum heap.Usage
	limited := true
	for _, p := range m.pools {
		if initial += p.initial; !ofHeap && !p.inHeap() {
			u := m.state(t.VM, p)
			sum, limited = heap.Usage{Used: sum.Used + u.Used, Committed: sum.Committed + u.Committed, Max: sum.Max + u.Max}, limited && u.Max != 0
		}
	}
	if ofHeap {
		return newUsage(t, initial, t.Collector.Usage())
	}
	if !limited {
		sum.Max = 0
	}
	return newUsage(t, 0, sum)
}

func (m *memory) poolNatives() []native.Method {
	usage := func(name string, pick func(heap.Pool) heap.Usage, onlyInHeap bool) native.Method {
		return native.Func1(name, "()Ljava/lang/management/MemoryUsage;", func(t *vm.Thread, object heap.Ref) (vm.Handle, error) {
			p := m.poolOf(object)
			if onlyInHeap && !p.inHeap() {
				return 0, nil
			}
			state := m.state(t.VM, p)
			u := pick(state)
			u.Max = max(u.Max, state.Max)
			return newUsage(t, p.initial, u)
		})
	}
	ofUsage, ofCollection := func(p *pool) *sensor { return &p.usageSensor }, func(p *pool) *sensor { return &p.collectionSensor }
	return []native.Method{
		usage("getUsage0", func(p heap.Pool) heap.Usage { return p.Usage }, false),
		usage("getPeakUsage0", func(p heap.Pool) heap.Usage { return p.Peak }, false),
		usage("getCollectionUsage0", func(p heap.Pool) heap.Usage { return p.AfterCollection }, true),
		native.Proc1("resetPeakUsage0", "()V", m.resetPeak),
		native.Func1("getMemoryManagers0", returnsManagers, func(t *vm.Thread, object heap.Ref) (heap.Ref, error) {
			p := m.poolOf(object)
			return managerBeans(t, slices.DeleteFunc(slices.Clone(m.managers), func(g *manager) bool { return !slices.Contains(g.pools, p) }))
		}),
		m.sensorSetter("setPoolUsageSensor", ofUsage),
		m.sensorSetter("setPoolCollectionSensor", ofCollection),
		m.thresholdSetter("setUsageThreshold0", ofUsage),
		m.thresholdSetter("setCollectionThreshold0", ofCollection),
	}
}

func (m *memory) resetPeak(t *vm.Thread, object heap.Ref) error {
	p := m.poolOf(object)
	if p.inHeap() {
		t.Collector.ResetPeak(p.index)
		return nil
	}
	now := p.sample()
	m.mu.Lock()
	defer m.mu.Unlock()
	p.peak = now
	return nil
}

func (m *memory) managerNatives() []native.Method {
	return []native.Method{native.Func1("getMemoryPools0", returnsPools, func(t *vm.Thread, object heap.Ref) (heap.Ref, error) {
		return poolBeans(t, m.managerOf(object).pools)
	})}
}
