package vm

import (
	"time"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

// A monitor is three bits of a header and has no memory of its own. The threads that wait for it
// are queued in a bucket that its identity hash picks, each with the object in blockedOn.
//
// ContendedBit is set only with LockedBit. Whoever unlocks clears both, and wakes the first thread
// in the queue. That one competes like any other, and sets ContendedBit again if it has left others
// behind. So one thread at a time is on its way, and meanwhile the owner stays on the fast path.

const monitorBuckets = 256

// bucket holds the queues of the monitors with one hash. Only a Running thread takes its lock, and
// it reaches no safepoint before it lets go, so the objects in the queues stay where they are.
type bucket struct {
	lock              Mutex
	entering, waiting threadQueue
}

// monitorState is a thread's part in the queues. The lock of blockedOn's bucket guards it while
// the thread is in one.
type monitorState struct {
	blockedOn      heap.Ref
	previous, next *Thread
	inWaitSet      bool
	leftOthers     bool // it was woken from a queue in which others remain
	lockSpin       spinner
}

type threadQueue struct{ first, last *Thread }

// insert puts t before another thread, or at the end if that is nil.
func (q *threadQueue) insert(t, before *Thread) {
	link := &q.last
	if before != nil {
		link = &before.previous
	}
	t.previous, t.next, *link = *link, before, t
	if t.previous == nil {
		q.first = t
	} else {
		t.previous.next = t
	}
}

// remove takes t out, and returns the thread that was behind it.
func (q *threadQueue) remove(t *Thread) *Thread {
	previous, next := t.previous, t.next
	if previous == nil {
		q.first = next
	} else {
		previous.next = next
	}
	if next == nil {
		q.last = previous
	} else {
		next.previous = previous
	}
	t.previous, t.next = nil, nil
	return next
}

// queuedFor returns the first thread from t on that is blocked on the object, or nil.
func queuedFor(object heap.Ref, t *Thread) *Thread {
	for t != nil && t.blockedOn != object {
		t = t.next
	}
	return t
}

func (t *Thread) lockBucket(object heap.Ref) *bucket {
	b := &t.monitors[uint32(t.IdentityHash(object))%monitorBuckets]
	b.lock.Lock(nil)
	return b
}

// contend sets the LockedBit of blockedOn when it can, and returns the object.
func (t *Thread) contend() heap.Ref {
	status, woken := t.Status(), false
	for !t.spinForLock() || t.Traced.Load() && t.yieldsIfSuspended() {
		if t.enqueue(woken) {
			t.Blocks.begin(t.VM)
			t.SetStatus(StatusBlocked)
			t.awaitTurn()
			woken = true
		}
	}
	if woken {
		t.SetStatus(status)
	}
	t.Blocks.end()
	object := t.blockedOn
	t.blockedOn, t.leftOthers = 0, false
	return object
}

// yieldsIfSuspended gives blockedOn back, and pauses, if an agent has suspended the thread while it
// waited. A debugger expects the monitors of such a thread to stay as they were.
func (t *Thread) yieldsIfSuspended() bool {
	agents := t.Agents()
	if !agents.IsSuspended(t) {
		return false
	}
	t.release(t.blockedOn)
	agents.Pause(t)
	return true
}

func (t *Thread) spinForLock() bool {
	header, bits := t.blockedOn.Header(), uint32(heap.LockedBit)
	if t.leftOthers {
		bits |= heap.ContendedBit
	}
	return t.lockSpin.until(func() bool {
		old := header.Load()
		return old&heap.LockedBit == 0 && header.CompareAndSwap(old, old|bits)
	})
}

// enqueue joins the queue of blockedOn, unless that has been unlocked.
func (t *Thread) enqueue(atFront bool) bool {
	b, header := t.lockBucket(t.blockedOn), t.blockedOn.Header()
	defer b.lock.Unlock()
	if old := header.Load(); old&heap.LockedBit == 0 || !header.CompareAndSwap(old, old|heap.ContendedBit) {
		return false
	}
	if atFront {
		b.entering.insert(t, b.entering.first)
	} else {
		b.entering.insert(t, nil)
	}
	return true
}

func (t *Thread) awaitTurn() {
	t.await(eventTurn, machine.Forever)
	t.Peer.take(eventTurn)
}

// release clears the LockedBit of an object that the thread owns.
func (t *Thread) release(object heap.Ref) {
	if object.Header().And(^uint32(heap.LockedBit|heap.ContendedBit))&heap.ContendedBit == 0 {
		return
	}
	b := t.lockBucket(object)
	heir := queuedFor(object, b.entering.first)
	if heir != nil && heir.virtual != 0 {
		heir.queued, heir.leftOthers = false, queuedFor(object, b.entering.remove(heir)) != nil
		t.standIns.unblock(heir.virtual)
		// It needs a carrier, and every carrier may be in this queue.
		for heir = queuedFor(object, b.entering.first); heir != nil && heir.virtual != 0; {
			heir = queuedFor(object, heir.next)
		}
	}
	if heir != nil {
		b.entering.remove(heir)
		heir.leftOthers = queuedFor(object, b.entering.first) != nil
	}
	b.lock.Unlock()
	if heir != nil {
		heir.Peer.post(eventTurn)
	}
}

// Wait is Object.wait (JLS §17.2.1), for at most the timeout or machine.Forever. The thread's
// entries for the object stay on its lock stack meanwhile.
func (t *Thread) Wait(object heap.Ref, timeout time.Duration) error {
	if !t.HoldsLock(object) {
		return t.throwNotOwner()
	}
	if object = t.tellOfMonitor(MonitorWait, object, max(timeout.Milliseconds(), 0)); t.takeInterrupt() {
		t.tellOfMonitor(MonitorWaited, object, 0)
		return t.throwInterrupted("")
	}
	if t.MayUnmountForMonitor() {
		monitor := t.Handle(object)
		if t.waitUnmounted(monitor, timeout) {
			return ErrUnmounted
		}
		object = monitor.Ref()
	}
	status := t.Status()
	t.Waits.begin(t.VM)
	t.SetStatus(StatusInWait.timed(timeout))
	b := t.lockBucket(object)
	t.blockedOn, t.inWaitSet = object, true
	b.waiting.insert(t, nil)
	object.Header().Or(heap.WaitersBit)
	b.lock.Unlock()
	t.release(object)

	notified := t.awaitUnlessInterrupted(eventTurn, timeout) || !t.leaveWaitSet()
	if notified {
		t.awaitTurn()
	}
	object = t.contend()
	t.SetStatus(status)
	return t.finishWait(object, notified)
}

func (t *Thread) finishWait(object heap.Ref, notified bool) error {
	// JLS §17.2.4: a notification must not be lost to an interrupt, which then stays pending.
	interrupted := !notified && t.takeInterrupt()
	if t.tellOfMonitor(MonitorWaited, object, int64(mem.ToBits(!notified && !interrupted))); interrupted {
		return t.throwInterrupted("")
	}
	return nil
}

// leaveWaitSet reports false if a notification has come first.
func (t *Thread) leaveWaitSet() bool {
	b := t.lockBucket(t.blockedOn)
	defer b.lock.Unlock()
	if !t.inWaitSet {
		return false
	}
	b.dropWaiter(t)
	t.Waits.end()
	return true
}

func (b *bucket) dropWaiter(t *Thread) {
	b.waiting.remove(t)
	t.inWaitSet = false
	if queuedFor(t.blockedOn, b.waiting.first) == nil {
		t.blockedOn.Header().And(^uint32(heap.WaitersBit))
	}
}

// Notify is Object.notify (JLS §17.2.2). It picks the thread that has waited longest.
func (t *Thread) Notify(object heap.Ref) error { return t.notify(object, false) }

// NotifyAll is Object.notifyAll.
func (t *Thread) NotifyAll(object heap.Ref) error { return t.notify(object, true) }

// notify wakes nobody: it moves waiters to the queue of those that want to lock.
func (t *Thread) notify(object heap.Ref, all bool) error {
	if !t.HoldsLock(object) {
		return t.throwNotOwner()
	}
	header := object.Header()
	if header.Load()&heap.WaitersBit == 0 {
		return nil
	}
	b := t.lockBucket(object)
	defer b.lock.Unlock()
	waiter := queuedFor(object, b.waiting.first)
	if waiter != nil {
		header.Or(heap.ContendedBit)
	}
	for more := true; more && waiter != nil; more = all {
		next := queuedFor(object, b.waiting.remove(waiter))
		if waiter.inWaitSet = false; waiter.virtual != 0 {
			t.notifyStandIn(waiter)
		} else {
			waiter.Waits.end()
			waiter.Blocks.begin(t.VM)
			waiter.SetStatus(StatusBlocked)
		}
		b.entering.insert(waiter, nil)
		waiter = next
	}
	if waiter == nil {
		header.And(^uint32(heap.WaitersBit))
	}
	return nil
}

// throwInterrupted ends a wait. An exception that another thread has sent comes first.
func (t *Thread) throwInterrupted(message string) error {
	if err := t.Poll(); err != nil {
		return err
	}
	return t.Throw(library.InterruptedException, message)
}
