package gc

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/heap"
)

// recentPauses is how many pauses are remembered.
const recentPauses = 256

// notePause ends a pause.
func (c *core) notePause(manager int, p heap.Pause) {
	c.lock.Lock()
	defer c.lock.Unlock()
	s := &c.statistics
	if manager == cycleManager {
		manager = len(s.Pauses) - 1
	}
	p.Serial = s.Pauses[0].Count + s.Pauses[1].Count + s.Pauses[2].Count + 1
	sum := &s.Pauses[manager]
	sum.Count, sum.Time, sum.Last = sum.Count+1, sum.Time+p.End.Sub(p.Start), p
	if len(c.recent) < recentPauses {
		c.recent = append(c.recent, p)
	} else {
		c.recent[(p.Serial-1)%recentPauses] = p
	}
}

// RecentPauses implements heap.Monitor.
func (m *monitor) RecentPauses() []heap.Pause {
	m.lock.Lock()
	defer m.lock.Unlock()
	return slices.SortedFunc(slices.Values(m.recent), func(a, b heap.Pause) int { return int(a.Serial - b.Serial) })
}

// Statistics implements heap.Monitor.
func (c *core) Statistics() heap.Statistics {
	c.lock.Lock()
	defer c.lock.Unlock()
	s := c.statistics
	s.TenuringAge = c.policy.tenuringAge
	return s
}
