package vm

import (
	"github.com/lungo-vm/lungo/internal/heap"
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
	t.LockTop = t.LockTop.Plus(mem.Word)
	*mem.At[LockEntry](t.LockTop) = entry
	return true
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
