package vm

import (
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Local is the part of a thread that machine code uses, through R15. It lives outside the Go heap.
type Local struct {
	machine.Context

	// Limit is the poll word. At method entry and backward branches, code whose stack pointer is
	// at or below it goes to the VM. It is normally the end of the Java stack; another thread sets
	// it to the highest address to get this thread's attention.
	Limit atomic.Uintptr
	// StackBase is the high end of the stack.
	StackBase mem.Addr
	Buffer    heap.Buffer

	// LockTop is the newest entry of the lock stack, which grows upward to LockEnd. Under the
	// oldest entry is one that is all zero.
	LockTop, LockEnd mem.Addr

	Mount Mount

	// Object is the current java.lang.Thread. Carrier is the platform thread, which is the same
	// unless a virtual thread is mounted.
	Object, Carrier  heap.Ref
	ScopedValueCache heap.Ref
	// Exception is the pending exception.
	Exception heap.Ref
	// InFlight is the exception with which a call returns to optimized code that tests for one, and
	// is otherwise null. No safepoint comes in between, so the collector does not see it.
	InFlight heap.Ref
	// HashState is the xorshift generator (13, 17, 5) of identity hashes.
	HashState uint32

	// State and Held are the two sides of the safepoint protocol.
	State, Held atomic.Uint32
	// Critical counts the JNI critical regions that the thread is in. While there is one, the
	// thread stays Running, so that no object moves.
	Critical uint32
	// HandleTop is the next free local handle.
	HandleTop, HandleEnd mem.Addr
	// HandleFloor is the lowest HandleTop at which JNI's machine code may make and drop handles.
	HandleFloor mem.Addr
	// Env leads to the table of JNI functions. Its address is the thread's JNIEnv.
	Env mem.Addr
	// NativeFrame, unless it is 0, is the SP of a native method's frame that machine code has pushed
	// and that Go has yet to hear of. It then stands in for Thread.Top.
	NativeFrame mem.Addr
	// CallerOfC is Thread.Top, for as long as C runs that Go has resumed.
	CallerOfC Position
	// InC is set while the machine code that has been resumed is C's, not Java's.
	InC bool
	// Traced sends the thread to the Debugger. It is set by any thread, and cleared by this one.
	Traced atomic.Bool

	// Args carries the argument slots of a call that do not fit in registers, by their index.
	// The collector does not see it.
	Args [256]uint64
}

// NeedsAttention tests the poll word for a frame at sp.
func (l *Local) NeedsAttention(sp mem.Addr) bool { return uintptr(sp) <= l.Limit.Load() }

// LockEntry records one holding of a monitor by a synchronized method or by monitorenter. The lock
// stack is the only record of who owns a monitor and how many times.
//
// To lock, set heap.LockedBit in the header, atomically, and push an entry; or, if the thread has
// an entry for the object already, push a Recursive one. To unlock, pop; and unless the entry was
// Recursive, clear LockedBit atomically, but leave that to the VM if heap.ContendedBit is set.
type LockEntry struct {
	Object heap.Ref
	// Frame is StackBase minus the SP of the frame that locked, plus Recursive if that applies.
	Frame uint32
}

// Recursive marks a LockEntry that has an older one for the same object.
const Recursive = 1

// Locks returns the lock stack, oldest entry first.
func (t *Thread) Locks() []LockEntry {
	return mem.Slice[LockEntry](t.lockBase.Plus(mem.Word), int(t.LockTop.Since(t.lockBase)/mem.Word))
}

// HoldsLocksFrom reports whether the frame at sp, or a newer one, has entries on the lock stack.
func (l *Local) HoldsLocksFrom(sp mem.Addr) bool {
	return mem.At[LockEntry](l.LockTop).Frame >= uint32(l.StackBase.Since(sp))
}

// IdentityHash returns the object's identity hash, which it assigns on first use.
func (l *Local) IdentityHash(r heap.Ref) int32 {
	word := r.HashWord()
	for word.Load() == 0 {
		x := l.HashState
		x ^= x << 13
		x ^= x >> 17
		x ^= x << 5
		l.HashState = x
		word.CompareAndSwap(0, x&heap.HashMask)
	}
	return int32(word.Load())
}
