package vm

import (
	"math"
	"runtime"
	"sync/atomic"
	"time"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
)

// Peer is the side of a thread that others use to wake it. It is an ordinary Go object, so unlike
// Local it can be used before the thread has attached and after it has ended.
type Peer struct {
	events atomic.Uint32 // the thread's one futex
	spin   spinner
}

// The bits of Peer.events.
const (
	eventPermit    uint32 = 1 << iota // of LockSupport
	eventInterrupt                    // Thread.interrupted may have been set
	eventTurn                         // taken out of a monitor's queue
	eventResume                       // Thread.resume
	suspended                         // by Thread.suspend
	asleep                            // posting takes a system call
)

func (p *Peer) post(events uint32) {
	for {
		old := p.events.Load()
		if p.events.CompareAndSwap(old, old&^asleep|events) {
			if old&asleep != 0 {
				machine.Wake(&p.events)
			}
			return
		}
	}
}

// take clears events, and reports whether any had been posted.
func (p *Peer) take(events uint32) bool { return p.events.And(^events)&events != 0 }

// Unpark makes the thread's permit available.
func (p *Peer) Unpark() { p.post(eventPermit) }

// Interrupt wakes the thread to look at Thread.interrupted, which the caller has set. As in
// HotSpot, that leaves a permit too.
func (p *Peer) Interrupt() { p.post(eventPermit | eventInterrupt) }

// Suspend makes a stopped thread, or the current one, wait at its next poll until Resume.
func (t *Thread) Suspend() {
	t.Peer.events.Or(suspended)
	t.Limit.Store(math.MaxUint64)
}

// Resume undoes Suspend.
func (p *Peer) Resume() {
	if p.take(suspended) {
		p.post(eventResume)
	}
}

func (t *Thread) awaitResume() {
	for t.Peer.events.Load()&suspended != 0 {
		t.await(eventResume, machine.Forever)
		t.Peer.take(eventResume)
	}
}

// await waits, at a safepoint, for any of the events. It returns those that it has seen and leaves
// them posted. It returns 0 only after the timeout.
func (t *Thread) await(events uint32, timeout time.Duration) uint32 {
	p := t.Peer
	if seen := p.events.Load() & events; seen != 0 {
		return seen
	}
	t.EnterSafe(Blocked)
	defer t.LeaveSafe()
	left := countdown(timeout)
	if events&^eventInterrupt != 0 { // else it is a sleep
		p.spin.until(func() bool { return p.events.Load()&events != 0 })
	}
	for {
		old, rest := p.events.Load(), left.remaining()
		if old&events != 0 || rest == 0 {
			p.take(old & asleep)
			return old & events
		}
		if p.events.CompareAndSwap(old, old|asleep) {
			machine.Wait(&p.events, old|asleep, rest)
		}
	}
}

// timer tells what is left of a timeout, which may be machine.Forever.
type timer struct {
	start   time.Time
	timeout time.Duration
}

func countdown(timeout time.Duration) timer {
	if timeout < 0 {
		return timer{timeout: machine.Forever}
	}
	return timer{time.Now(), timeout}
}

func (c timer) remaining() time.Duration {
	if c.timeout < 0 {
		return machine.Forever
	}
	return max(0, c.timeout-time.Since(c.start))
}

// awaitUnlessInterrupted reports whether one of the events came before an interrupt and the timeout.
func (t *Thread) awaitUnlessInterrupted(events uint32, timeout time.Duration) bool {
	for left := countdown(timeout); ; {
		t.Peer.take(eventInterrupt)
		if t.isInterrupted() {
			return false
		}
		if seen := t.await(events|eventInterrupt, left.remaining()); seen != eventInterrupt {
			return seen != 0
		}
	}
}

func (t *Thread) isInterrupted() bool {
	return t.Carrier != 0 && t.GetBool(t.Carrier, library.ThreadInterrupted)
}

func (t *Thread) takeInterrupt() bool {
	if !t.isInterrupted() {
		return false
	}
	t.SetBool(t.Carrier, library.ThreadInterrupted, false)
	return true
}

// Park consumes the permit. If there is none it first waits for one, for an interrupt or for the
// timeout, which may be machine.Forever.
func (t *Thread) Park(timeout time.Duration) {
	if t.Peer.take(eventPermit) || timeout == 0 || t.isInterrupted() {
		return
	}
	t.SetStatus(StatusParked.timed(timeout))
	t.Waits.begin(t.VM)
	t.await(eventPermit, timeout)
	t.Waits.end()
	t.Peer.take(eventPermit)
	t.SetStatus(StatusRunnable)
}

// Sleep is Thread.sleep.
func (t *Thread) Sleep(duration time.Duration) error {
	t.SetStatus(StatusSleeping)
	t.Waits.begin(t.VM)
	t.awaitUnlessInterrupted(0, duration)
	t.Waits.end()
	t.SetStatus(StatusRunnable)
	if t.takeInterrupt() {
		return t.throwInterrupted("sleep interrupted")
	}
	return nil
}

// spinner spins for about as long as has been worth while lately.
type spinner struct{ failures uint8 }

const (
	longestPause = 64 // with those before it, a few microseconds: what sleeping and waking cost
	mostFailures = 5
)

// until tries done at growing intervals, and reports whether it came true.
func (s *spinner) until(done func() bool) bool {
	if done() {
		return true
	}
	if runtime.NumCPU() == 1 {
		return false
	}
	for pause := uint32(1); pause <= longestPause>>s.failures; pause *= 2 {
		if machine.Pause(pause); done() {
			s.failures = 0
			return true
		}
	}
	s.failures = min(s.failures+1, mostFailures)
	return false
}

// Status is the value of Thread.threadStatus: a set of JVMTI's thread state flags.
type Status int32

// The statuses.
const (
	StatusNew         Status = 0
	StatusTerminated  Status = 0x002
	StatusRunnable    Status = 0x005
	StatusSleeping    Status = 0x0e1
	StatusInWait      Status = 0x191
	StatusInTimedWait Status = 0x1a1
	StatusParked      Status = 0x291
	StatusTimedParked Status = 0x2a1
	StatusBlocked     Status = 0x401
)

// IsAlive reports whether the thread has been started and has not ended.
func (s Status) IsAlive() bool { return s&1 != 0 }

// timed returns the form of a waiting status that fits a timeout.
func (s Status) timed(timeout time.Duration) Status {
	if timeout < 0 {
		return s
	}
	return s + StatusInTimedWait - StatusInWait
}

// PlatformField returns the object that has a field of a java.lang.Thread, and the field there.
// The object is null for a virtual thread, and for one whose constructor has not come that far.
func (v *VM) PlatformField(thread heap.Ref, f library.PlatformField) (heap.Ref, *library.Field) {
	if thread == 0 || v.HasField(f.InThread) {
		return thread, f.InThread
	}
	return v.GetRef(thread, library.ThreadFieldHolder), f.InHolder
}

// StatusOf returns the status of a java.lang.Thread.
func (v *VM) StatusOf(thread heap.Ref) Status {
	if holder, f := v.PlatformField(thread, library.ThreadStatus); holder != 0 {
		return Status(v.GetInt(holder, f))
	}
	return StatusRunnable
}

// SetStatusOf sets the status of a java.lang.Thread.
func (v *VM) SetStatusOf(thread heap.Ref, s Status) {
	if holder, f := v.PlatformField(thread, library.ThreadStatus); holder != 0 {
		v.SetInt(holder, f, int32(s))
	}
}

// Status returns the thread's status.
func (t *Thread) Status() Status { return t.StatusOf(t.Carrier) }

// SetStatus sets the thread's status.
func (t *Thread) SetStatus(s Status) { t.SetStatusOf(t.Carrier, s) }
