package stacks

import (
	"cmp"
	"slices"
	"time"

	"github.com/lungo-vm/lungo/internal/ctl/process"
)

// Load is a thread's use of the processors.
type Load struct {
	Name  string `json:"name"`
	ID    int64  `json:"id"`
	Nid   int64  `json:"nid"`
	State string `json:"state"`
	At    string `json:"at"`
	// Percent is the share of one processor during the interval, and Total the time since its start.
	Percent float64       `json:"percent"`
	Total   time.Duration `json:"total"`
}

// Meter measures the threads of a VM from one reading to the next. It uses the kernel's figures,
// which also cover the collector and any C library.
type Meter struct {
	VM    *process.VM
	tasks map[int64]process.Task
	when  time.Time
}

// Read returns the loads since the last reading, highest first, with names and lines from a recent
// dump. At the first reading they are all 0.
func (m *Meter) Read(dump *Dump) ([]Load, error) {
	tasks, err := m.VM.Tasks()
	if err != nil {
		return nil, err
	}
	now, threads := time.Now(), map[int64]*Thread{}
	for _, t := range dump.Threads {
		threads[t.Nid] = t
	}
	loads := []Load{}
	for nid, task := range tasks {
		load := Load{Name: task.Name, Nid: nid, Total: task.CPU}
		if t := threads[nid]; t != nil {
			load.Name, load.ID, load.State, load.At = t.Name, t.ID, t.State, t.At
		}
		if m.tasks != nil {
			// The kernel counts whole ticks, which can add up to more than the interval.
			load.Percent = min(max(100*float64(task.CPU-m.tasks[nid].CPU)/float64(now.Sub(m.when)), 0), 100)
		}
		loads = append(loads, load)
	}
	m.tasks, m.when = tasks, now
	slices.SortFunc(loads, func(a, b Load) int {
		return cmp.Or(cmp.Compare(b.Percent, a.Percent), cmp.Compare(b.Total, a.Total), cmp.Compare(a.Nid, b.Nid))
	})
	return loads, nil
}
