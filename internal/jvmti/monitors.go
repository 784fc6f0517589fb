package jvmti

import (
	"slices"
	"sync/atomic"
	"time"

	"github.com/lungo-vm/lungo/internal/vm"
)

// rawMonitor is a lock for an agent's own data. C knows it by a number.
type rawMonitor struct {
	lock    vm.Mutex // guards the rest
	owner   atomic.Pointer[vm.Thread]
	entries int
	waiters []chan struct{}
}

func createRawMonitor(c *call) status {
	c.s.mu.Lock()
	defer c.s.mu.Unlock()
	if c.s.made++; c.s.monitors == nil {
		c.s.monitors = map[uint64]*rawMonitor{}
	}
	c.s.monitors[c.s.made] = new(rawMonitor)
	return give(c, 2, c.s.made)
}

func (c *call) monitor() *rawMonitor {
	c.s.mu.Lock()
	defer c.s.mu.Unlock()
	return c.s.monitors[c.args.Integers[1]]
}

// asOwner runs f if the thread owns the monitor in argument 1.
func (c *call) asOwner(f func(*rawMonitor)) status {
	switch m := c.monitor(); {
	case m == nil:
		return errInvalidMonitor
	case m.owner.Load() != c.Thread:
		return errNotMonitorOwner
	default:
		f(m)
		return ok
	}
}

// acquire does not let a thread that has been suspended meanwhile have the monitor.
func (m *rawMonitor) acquire(c *call, entries int) {
	for m.lock.Lock(c.Thread); c.s.IsSuspended(c.Thread); m.lock.Lock(c.Thread) {
		m.lock.Unlock()
		c.s.Pause(c.Thread)
	}
	m.owner.Store(c.Thread)
	m.entries = entries
}

func (m *rawMonitor) release() {
	m.owner.Store(nil)
	m.lock.Unlock()
}

func destroyRawMonitor(c *call) status {
	m := c.monitor()
	if m == nil {
		return errInvalidMonitor
	}
	if m.owner.Load() != nil && c.asOwner((*rawMonitor).release) != ok {
		return errNotMonitorOwner
	}
	c.s.mu.Lock()
	defer c.s.mu.Unlock()
	delete(c.s.monitors, c.args.Integers[1])
	return ok
}

func rawMonitorEnter(c *call) status {
	switch m := c.monitor(); {
	case m == nil:
		return errInvalidMonitor
	case m.owner.Load() == c.Thread:
		m.entries++
	default:
		m.acquire(c, 1)
	}
	return ok
}

func rawMonitorExit(c *call) status {
	return c.asOwner(func(m *rawMonitor) {
		if m.entries--; m.entries == 0 {
			m.release()
		}
	})
}

// rawMonitorWait is not ended by Thread.interrupt.
func rawMonitorWait(c *call) status {
	return c.asOwner(func(m *rawMonitor) {
		var timeout <-chan time.Time
		if millis := int64(c.args.Integers[2]); millis > 0 {
			timeout = time.After(time.Duration(min(millis, 1<<43)) * time.Millisecond)
		}
		notified, entries := make(chan struct{}), m.entries
		m.waiters = append(m.waiters, notified)
		m.release()
		c.Blocking(func() {
			select {
			case <-notified:
			case <-timeout:
			}
		})
		m.acquire(c, entries)
		m.waiters = slices.DeleteFunc(m.waiters, func(w chan struct{}) bool { return w == notified })
	})
}

func (m *rawMonitor) notify(most int) {
	most = min(most, len(m.waiters))
	for _, w := range m.waiters[:most] {
		close(w)
	}
	m.waiters = m.waiters[most:]
}

func rawMonitorNotify(c *call) status { return c.asOwner(func(m *rawMonitor) { m.notify(1) }) }
func rawMonitorNotifyAll(c *call) status {
	return c.asOwner(func(m *rawMonitor) { m.notify(len(m.waiters)) })
}
