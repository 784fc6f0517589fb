package vm

import (
	"time"

	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Tally counts a thread's spells of one kind of waiting. Only a Running thread changes it, so it
// can be read while the world is stopped.
type Tally struct {
	Count int64
	total time.Duration
	on    bool
	since int64 // the start of the present spell, or 0 if it is not timed
}

func (y *Tally) begin(v *VM) {
	if y.on {
		return
	}
	y.on = true
	if y.Count++; v.TimeContention.Load() {
		y.since = machine.MonotonicNanos()
	}
}

func (y *Tally) end() { y.total, y.on, y.since = y.Time(), false, 0 }

// Time returns the length of the spells that began while TimeContention was set.
func (y *Tally) Time() time.Duration {
	if y.since == 0 {
		return y.total
	}
	return y.total + time.Duration(machine.MonotonicNanos()-y.since)
}

// ResetTime makes Time count from now.
func (y *Tally) ResetTime() {
	if y.total = 0; y.on {
		y.since = machine.MonotonicNanos()
	}
}

// IsSuspended reports whether Suspend is in force.
func (p *Peer) IsSuspended() bool { return p.events.Load()&suspended != 0 }

// Allocated returns the bytes that the current thread, or a stopped one, has allocated.
func (t *Thread) Allocated() mem.Size { return t.Buffer.Taken - t.Buffer.End.Since(t.Buffer.Top) }

// AllocatedByAll returns the bytes that all threads have allocated, those that have ended included.
func (t *Thread) AllocatedByAll() (sum mem.Size) {
	t.StopTheWorld(t, func(all []*Thread) {
		sum = t.allocatedByEnded
		for _, other := range all {
			sum += other.Allocated()
		}
	})
	return sum
}

// Safepoints sums up the times at which threads have been stopped.
type Safepoints struct {
	Count          int64
	Stopping, Time time.Duration // the first is a part of the second
}

// Safepoints returns the sums so far.
func (t *Thread) Safepoints() Safepoints {
	t.world.Lock(t)
	defer t.world.Unlock()
	return t.safepoints
}
