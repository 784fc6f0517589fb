package gc

import (
	"slices"
	"sync"

	"github.com/lungo-vm/lungo/internal/heap"
)

// The indexes of the pools and of the managers.
const (
	edenPool, survivorPool, oldPool, poolCount = 0, 1, 2, 3
	youngManager, oldManager, cycleManager     = 0, 1, 2
)

type pools [poolCount]heap.Usage

// monitor keeps the statistics behind heap.Monitor.
type monitor struct {
	lock      sync.Mutex
	history   [poolCount]heap.Pool
	managers  []heap.Manager
	listeners []func(heap.Collection)

	statistics heap.Statistics
	recent     []heap.Pause // a ring
}

func (m *monitor) init(n *names, initial pools, release int) {
	m.managers = make([]heap.Manager, cycleManager)
	if n == &g1Names && release >= 20 {
		m.managers = append(m.managers, heap.Manager{Name: "G1 Concurrent GC", Action: "end of concurrent GC pause", Pools: []int{oldPool}})
	}
	for i, u := range initial {
		m.history[i] = heap.Pool{Name: n.pools[i], Initial: u.Committed}
	}
	m.managers[youngManager] = heap.Manager{Name: n.young, Action: "end of minor GC", Pools: []int{edenPool, survivorPool}}
	m.managers[oldManager] = heap.Manager{Name: n.full, Action: "end of major GC", Pools: []int{edenPool, survivorPool, oldPool}}
}

func (m *monitor) observe(now pools) {
	for i, u := range now {
		p := &m.history[i]
		p.Usage, p.Peak = u, heap.Usage{Used: max(p.Peak.Used, u.Used), Committed: max(p.Peak.Committed, u.Committed), Max: max(p.Peak.Max, u.Max)}
	}
}

func (m *monitor) record(c heap.Collection) {
	m.lock.Lock()
	defer m.lock.Unlock()
	m.observe(c.Before)
	m.observe(c.After)
	manager := &m.managers[c.Manager]
	for _, i := range manager.Pools {
		m.history[i].AfterCollection = c.After[i]
	}
	manager.Count++
	manager.Time += c.End.Sub(c.Start)
	c.ID = manager.Count
	manager.Last = c
	for _, listener := range m.listeners {
		listener(c)
	}
}

// Managers implements heap.Monitor.
func (m *monitor) Managers() []heap.Manager {
	m.lock.Lock()
	defer m.lock.Unlock()
	return slices.Clone(m.managers)
}

// Listen implements heap.Monitor.
func (m *monitor) Listen(f func(heap.Collection)) {
	m.lock.Lock()
	defer m.lock.Unlock()
	m.listeners = append(m.listeners, f)
}

// Pools implements heap.Monitor.
func (c *core) Pools() []heap.Pool {
	now := c.pools()
	c.lock.Lock()
	defer c.lock.Unlock()
	c.observe(now)
	return slices.Clone(c.history[:])
}

// ResetPeak implements heap.Monitor.
func (c *core) ResetPeak(pool int) {
	now := c.pools()
	c.lock.Lock()
	defer c.lock.Unlock()
	c.history[pool].Peak = now[pool]
}

func (c *core) pools() pools {
	c.mu.Lock()
	defer c.mu.Unlock()
	all := c.plan.pools()
	for i := range all {
		u := &all[i]
		u.Committed = max(u.Committed, u.Used)
		u.Max = max(u.Max, u.Committed)
	}
	return all
}

// Usage implements heap.Collector.
func (c *core) Usage() heap.Usage {
	all := c.pools()
	return c.total(&all)
}

func (c *core) total(all *pools) heap.Usage {
	sum := heap.Usage{Max: c.limits.maxHeap}
	for _, u := range all {
		sum.Used, sum.Committed = min(sum.Used+u.Used, sum.Max), min(sum.Committed+u.Committed, sum.Max)
	}
	return sum
}

// Describe implements heap.Collector.
func (c *core) Describe() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return append([]string{"Heap"}, c.plan.describe()...)
}
