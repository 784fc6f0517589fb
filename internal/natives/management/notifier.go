package management

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/natives/threads"
	"github.com/lungo-vm/lungo/internal/vm"
)

const (
	// samplePeriod is how often pools with a usage threshold are looked at between collections.
	// Sampling keeps thresholds out of the paths that allocate.
	samplePeriod = 25 * time.Millisecond
	// longestQueue bounds the memory that a slow listener can tie up. The oldest events are dropped.
	longestQueue = 4096
)

// notifier is the state of the Notification Thread.
type notifier struct {
	listening sync.Once
	started   atomic.Bool
	posts     atomic.Uint32 // the thread's futex
	queue     []func(*vm.Thread) error
}

// sensor is one of a pool's thresholds.
type sensor struct {
	object    vm.Handle // a sun.management.Sensor, in a global root
	threshold mem.Size  // 0 is off
	on        bool
}

// observe notes a usage, and reports whether that is an event for the Java sensor: the crossing of
// the threshold in either direction or, if each is set, any usage above it.
func (s *sensor) observe(used mem.Size, each bool) (changed bool) {
	above := s.threshold != 0 && used >= s.threshold
	changed, s.on = above != s.on || above && each, above
	return changed
}

// check and post are called with mu held.
func (m *memory) check(p *pool, s *sensor, u heap.Usage) {
	if !s.observe(u.Used, s == &p.collectionSensor) {
		return
	}
	object, on := s.object, s.on
	m.post(func(t *vm.Thread) error {
		if !on {
			_, err := t.Call(library.SensorClear, object)
			return err
		}
		usage, err := newUsage(t, p.initial, u)
		if err == nil {
			_, err = t.Call(library.SensorTrigger, object, 1, usage)
		}
		return err
	})
}

func (n *notifier) post(event func(*vm.Thread) error) {
	if len(n.queue) == longestQueue {
		n.queue = n.queue[1:]
	}
	n.queue = append(n.queue, event)
	n.wake()
}

func (n *notifier) wake() {
	n.posts.Add(1)
	machine.Wake(&n.posts)
}

// collected runs at the end of each collection.
func (m *memory) collected(c heap.Collection) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i := range c.After {
		p := m.pools[i]
		m.check(p, &p.usageSensor, c.Before[i])
		m.check(p, &p.usageSensor, c.After[i])
	}
	g := m.managers[c.Manager]
	for _, p := range g.pools {
		m.check(p, &p.collectionSensor, c.After[p.index])
	}
	if g.heard.Load() {
		m.post(func(t *vm.Thread) error { return m.announce(t, &c) })
	}
}

// sample checks the usage thresholds, and reports whether there are any.
func (m *memory) sample(v *vm.VM) (watching bool) {
	for _, p := range m.pools {
		u := m.state(v, p).Usage
		m.mu.Lock()
		m.check(p, &p.usageSensor, u)
		watching = watching || p.usageSensor.threshold != 0
		m.mu.Unlock()
	}
	return watching
}

func (m *memory) startNotifier(t *vm.Thread) error {
	if m.started.Swap(true) {
		m.wake()
		return nil
	}
	m.listening.Do(func() { t.Collector.Listen(m.collected) })
	const priority = 9
	err := threads.StartDaemon(t, "Notification Thread", priority, m.notify)
	m.started.Store(err == nil)
	return err
}

func (m *memory) notify(t *vm.Thread) error {
	for mark := t.Mark(); ; {
		seen, timeout := m.posts.Load(), machine.Forever
		if m.sample(t.VM) {
			timeout = samplePeriod
		}
		m.mu.Lock()
		events := m.queue
		m.queue = nil
		m.mu.Unlock()
		for _, event := range events {
			if event(t) != nil {
				t.Catch() // a listener's failure, or a full heap, costs one notification and not the thread
			}
			t.Release(mark)
		}
		t.Blocking(func() { machine.Wait(&m.posts, seen, timeout) })
	}
}

func (m *memory) sensorSetter(name string, pick func(*pool) *sensor) native.Method {
	return native.Proc2(name, "(Lsun/management/Sensor;)V", func(t *vm.Thread, owner, object heap.Ref) error {
		root := vm.RootHandle(t.Globals.Add(object))
		m.mu.Lock()
		defer m.mu.Unlock()
		pick(m.poolOf(owner)).object = root
		return nil
	})
}

// The library checks the value, and has set the sensor by then.
func (m *memory) thresholdSetter(name string, pick func(*pool) *sensor) native.Method {
	return native.Proc3(name, "(JJ)V", func(t *vm.Thread, owner heap.Ref, _, threshold int64) error {
		m.mu.Lock()
		pick(m.poolOf(owner)).threshold = mem.Size(threshold)
		m.mu.Unlock()
		return m.startNotifier(t)
	})
}

func (m *memory) notificationNatives() []native.Method {
	return []native.Method{native.Proc3("setNotificationEnabled", "(Lcom/sun/management/GarbageCollectorMXBean;Z)V",
		func(t *vm.Thread, _, collector heap.Ref, on bool) error {
			m.managerOf(collector).heard.Store(on)
			return m.startNotifier(t)
		})}
}
