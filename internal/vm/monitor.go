package vm

import (
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
)

// TryLock locks an object for the frame at sp, if that takes no waiting. It reaches no safepoint.
func (t *Thread) TryLock(object heap.Ref, sp mem.Addr) bool {
	if t.LockTop == t.LockEnd {
		return false
	}
	entry := LockEntry{Object: object, Frame: uint32(t.StackBase.Since(sp))}
	header := object.Header()
	if old := header.Load(); old&heap.LockedBit != 0 || !header.CompareAndSwap(old, old|heap.LockedBit) {
		if t.newestLock(object) < 0 {
			return false
		}
		entry.Frame |= Recursive
	}
	t.pushLock(entry)
	return true
}

func (t *Thread) pushLock(entry LockEntry) {
	t.LockTop = t.LockTop.Plus(mem.Word)
	*mem.At[LockEntry](t.LockTop) = entry
}

// newestLock returns the index in Locks of the newest entry for an object, or -1.
func (t *Thread) newestLock(object heap.Ref) int {
	locks := t.Locks()
	i := len(locks) - 1
	for i >= 0 && locks[i].Object != object {
		i--
	}
	return i
}

// Lock locks an object for the frame at sp (JVMS §6.5 monitorenter). It may wait.
func (t *Thread) Lock(object heap.Ref, sp mem.Addr) error {
	if t.TryLock(object, sp) {
		return nil
	}
	if t.LockTop == t.LockEnd {
		return t.ThrowStackOverflow()
	}
	t.lockContended(t.tellOfMonitor(MonitorContended, object, 0), sp)
	return nil
}

func (t *Thread) lockContended(object heap.Ref, sp mem.Addr) {
	t.blockedOn = object
	t.finishLock(t.contend(), sp)
}

// finishLock records a monitor that the thread has had to wait for.
func (t *Thread) finishLock(object heap.Ref, sp mem.Addr) {
	t.pushLock(LockEntry{Object: object, Frame: uint32(t.StackBase.Since(sp))})
	t.tellOfMonitor(MonitorEntered, object, 0)
}

// Unlock removes the newest entry for the object that the frame at sp has made, and reports
// whether there was one. It reaches no safepoint.
func (t *Thread) Unlock(object heap.Ref, sp mem.Addr) bool {
	frame := uint32(t.StackBase.Since(sp))
	if top := *mem.At[LockEntry](t.LockTop); top.Object == object && top.Frame&^Recursive == frame {
		t.popLock()
		return true
	}
	locks := t.Locks()
	for i := len(locks) - 1; i >= 0 && locks[i].Frame >= frame; i-- {
		if locks[i].Object == object && locks[i].Frame&^Recursive == frame {
			t.removeLock(i)
			return true
		}
	}
	return false
}

// UnlockFrame removes the entries of the frame at sp and of newer ones, and returns their number.
// It reaches no safepoint.
func (t *Thread) UnlockFrame(sp mem.Addr) (released int) {
	for ; t.LockTop != t.lockBase && t.HoldsLocksFrom(sp); released++ {
		t.popLock()
	}
	return released
}

func (t *Thread) popLock() {
	top := *mem.At[LockEntry](t.LockTop)
	t.LockTop = t.LockTop.Minus(mem.Word)
	if top.Frame&Recursive == 0 {
		t.release(top.Object)
	}
}

// removeLock removes an entry from anywhere in the lock stack.
func (t *Thread) removeLock(i int) {
	locks := t.Locks()
	entry, newer := locks[i], locks[i:len(locks)-1]
	copy(newer, locks[i+1:])
	t.LockTop = t.LockTop.Minus(mem.Word)
	if entry.Frame&Recursive != 0 {
		return
	}
	if next := oldestLock(newer, entry.Object); next != nil {
		next.Frame &^= Recursive
		return
	}
	t.release(entry.Object)
}

func oldestLock(locks []LockEntry, object heap.Ref) *LockEntry {
	for i := range locks {
		if locks[i].Object == object {
			return &locks[i]
		}
	}
	return nil
}

// MonitorEnter locks an object for no frame, as JNI does. Its entry goes under those of all
// frames, which therefore stay in order. UnlockFrame(t.StackBase) releases such locks too.
func (t *Thread) MonitorEnter(object heap.Ref) error {
	if err := t.Lock(object, t.StackBase); err != nil {
		return err
	}
	locks := t.Locks()
	entry := locks[len(locks)-1]
	copy(locks[1:], locks)
	locks[0] = LockEntry{Object: entry.Object}
	if entry.Frame&Recursive != 0 {
		oldestLock(locks[1:], entry.Object).Frame |= Recursive
	}
	return nil
}

// MonitorExit undoes a MonitorEnter, or throws IllegalMonitorStateException.
func (t *Thread) MonitorExit(object heap.Ref) error {
	if object == 0 || !t.Unlock(object, t.StackBase) {
		return t.throwNotOwner()
	}
	return nil
}

func (t *Thread) throwNotOwner() error {
	return t.Throw(library.IllegalMonitorStateException, "current thread is not owner")
}

// HoldsLock reports whether the thread, which is the current one or stopped, owns the monitor.
func (t *Thread) HoldsLock(object heap.Ref) bool {
	return object.Header().Load()&heap.LockedBit != 0 && object != t.blockedOn && t.newestLock(object) >= 0
}

// BlockedOn returns the object whose monitor a stopped thread is waiting for, or null. It also
// reports whether the thread is in the wait set, and so not yet trying to lock.
func (t *Thread) BlockedOn() (object heap.Ref, waiting bool) { return t.blockedOn, t.inWaitSet }

// MonitorOwners maps the objects whose monitors the stopped threads own to their owners.
func MonitorOwners(threads []*Thread) map[heap.Ref]*Thread {
	owners := map[heap.Ref]*Thread{}
	for _, t := range threads {
		for _, entry := range t.Locks() {
			if entry.Object != t.blockedOn {
				owners[entry.Object] = t
			}
		}
	}
	return owners
}
