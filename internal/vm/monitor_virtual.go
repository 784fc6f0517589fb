package vm

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

// A virtual thread that has to wait for a monitor unmounts, and leaves a stand-in in the queue: a
// Thread with no Local. Waking a stand-in hands its virtual thread to the library, which mounts it
// again. Before its frames are thawed it tries for the monitor, and goes back in the queue if it fails.

// standIn is the part of a Thread that only a stand-in uses. The lock of the bucket guards it.
type standIn struct {
	virtual heap.Ref // the java.lang.VirtualThread
	queued  bool     // among those that want to lock
	waited  bool     // in Object.wait, not at an instruction
	woken   bool     // by notify, not by time or an interrupt
}

// standIns is the VM's record of them.
type standIns struct {
	mu        sync.Mutex
	byID      map[int64]*Thread
	unblocked []heap.Ref // the virtual threads that the library has yet to be given
	posted    atomic.Uint32
}

func (s *standIns) visit(visit func(*heap.Ref)) {
	for _, w := range s.byID {
		visitEach(visit, &w.blockedOn, &w.virtual)
	}
	heap.VisitSlots(s.unblocked, visit)
}

func (s *standIns) unblock(virtual heap.Ref) {
	s.mu.Lock()
	s.unblocked = append(s.unblocked, virtual)
	s.mu.Unlock()
	s.posted.Add(1)
	machine.Wake(&s.posted)
}

// NextUnblocked waits for a virtual thread whose monitor has been released, and returns it.
func (t *Thread) NextUnblocked() (virtual heap.Ref) {
	for s := &t.standIns; ; {
		seen := s.posted.Load()
		s.mu.Lock()
		if len(s.unblocked) > 0 {
			virtual, s.unblocked = s.unblocked[0], s.unblocked[1:]
		}
		s.mu.Unlock()
		if virtual != 0 {
			t.SetBool(virtual, library.VirtualThreadListed, true)
			return virtual
		}
		t.Blocking(func() { machine.Wait(&s.posted, seen, machine.Forever) })
	}
}

func (v *VM) stateOf(virtual heap.Ref) *atomic.Uint32 {
	return mem.Atomic32(virtual.Addr().Plus(v.Offset(library.VirtualThreadState)))
}

// MayUnmountForMonitor reports whether the thread is a virtual one that need not keep its carrier waiting.
func (t *Thread) MayUnmountForMonitor() bool {
	return t.Mount.Entry != 0 && t.Mount.Virtual && t.JDK.Release >= library.UnpinnedMonitors && t.Object != t.Carrier &&
		t.stateOf(t.Object).Load() == library.VirtualRunning && t.Pinned() == NotPinned
}

// LockOrUnmount is Lock for the top frame, which is interpreted. It may return ErrUnmounted or
// ErrRemounted instead. The frame then goes on later, with the lock, after popping so many slots and skipping
// so many bytes of code.
func (t *Thread) LockOrUnmount(object heap.Ref, pops, length int) error {
	sp := t.Top.SP
	if t.TryLock(object, sp) {
		return nil
	}
	if t.LockTop == t.LockEnd || !t.MayUnmountForMonitor() {
		return t.Lock(object, sp)
	}
	object = t.tellOfMonitor(MonitorContended, object, 0)
	t.blockedOn = object
	spun := t.spinForLock()
	if t.blockedOn = 0; spun {
		t.finishLock(object, sp)
		return nil
	}
	header := mem.At[FrameHeader](sp)
	monitor := t.Handle(object)
	header.Depth, header.Length, header.ResultSlots = header.Depth-uint32(pops), uint8(length), 0
	if t.freeze(t.Top, true) {
		if w := t.newStandIn(monitor.Ref()); !t.queueStandIn(w) {
			t.SetBool(t.Object, library.VirtualThreadBlockPermit, true) // it is free already
		}
		t.stateOf(t.Object).Store(library.VirtualBlocking)
		return ErrUnmounted
	}
	// There was no room for the frames, so the carrier has to wait.
	t.lockContended(monitor.Ref(), t.Top.SP)
	return ErrRemounted
}

func (t *Thread) newStandIn(object heap.Ref) *Thread {
	w := &Thread{VM: t.VM}
	w.blockedOn, w.virtual = object, t.Object
	s := &t.standIns
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byID == nil {
		s.byID = map[int64]*Thread{}
	}
	s.byID[t.GetLong(t.Object, library.ThreadID)] = w
	return w
}

// queueStandIn joins those that want to lock, unless the object has been unlocked.
func (t *Thread) queueStandIn(w *Thread) bool {
	b, header := t.lockBucket(w.blockedOn), w.blockedOn.Header()
	defer b.lock.Unlock()
	old := header.Load()
	if w.queued = old&heap.LockedBit != 0 && header.CompareAndSwap(old, old|heap.ContendedBit); w.queued {
		b.entering.insert(w, nil)
	}
	return w.queued
}

// waitUnmounted is Object.wait for a thread that owns the monitor and may unmount. It returns false
// if there was no room to freeze the frames.
func (t *Thread) waitUnmounted(monitor Handle, timeout time.Duration) bool {
	if !t.freeze(t.Top, true) {
		return false
	}
	object, state := monitor.Ref(), uint32(library.VirtualWaiting)
	if timeout >= 0 {
		state = library.VirtualTimedWaiting
		t.SetLong(t.Object, library.VirtualThreadTimeout, timeout.Milliseconds())
	}
	t.SetBool(t.Object, library.VirtualThreadNotified, false)
	t.stateOf(t.Object).Store(state)
	w, b := t.newStandIn(object), t.lockBucket(object)
	w.waited, w.inWaitSet = true, true
	b.waiting.insert(w, nil)
	object.Header().Or(heap.WaitersBit)
	b.lock.Unlock()
	t.release(object)
	return true
}

// notifyStandIn tells the library that a virtual thread now waits only to lock.
func (v *VM) notifyStandIn(w *Thread) {
	w.queued, w.woken = true, true
	v.SetBool(w.virtual, library.VirtualThreadNotified, true)
	if state := v.stateOf(w.virtual); !state.CompareAndSwap(library.VirtualWait, library.VirtualBlocked) {
		state.CompareAndSwap(library.VirtualTimedWait, library.VirtualBlocked)
	}
}

// retakeMonitor tries for the monitor, if any, for which the virtual thread unmounted. It returns
// the stand-in once it has the monitor.
func (t *Thread) retakeMonitor() (w *Thread, mayGoOn bool) {
	s, id := &t.standIns, t.GetLong(t.Object, library.ThreadID)
	s.mu.Lock()
	w = s.byID[id]
	s.mu.Unlock()
	if w == nil {
		return nil, true
	}
	// Time, an interrupt or a stale permit may have woken it while it was still in a queue.
	b := t.lockBucket(w.blockedOn)
	if w.inWaitSet {
		b.dropWaiter(w)
	} else if w.queued {
		b.entering.remove(w)
	}
	w.queued = false
	b.lock.Unlock()
	for w.lockSpin = t.lockSpin; !w.spinForLock(); {
		t.stateOf(t.Object).Store(library.VirtualBlocking)
		if t.queueStandIn(w) {
			return nil, false
		}
	}
	t.stateOf(t.Object).Store(library.VirtualRunning)
	return w, true
}

// finishMonitor completes, on the thawed frames, what the virtual thread unmounted for.
func (t *Thread) finishMonitor(w *Thread) error {
	t.standIns.mu.Lock()
	delete(t.standIns.byID, t.GetLong(t.Object, library.ThreadID))
	t.standIns.mu.Unlock()
	defer t.Release(t.Mark())
	object := t.Handle(w.blockedOn)
	if t.Switch(SwitchEnded); w.waited {
		return t.finishWait(object.Ref(), w.woken)
	}
	t.finishLock(object.Ref(), t.Top.SP)
	return nil
}
