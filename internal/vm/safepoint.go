package vm

import (
	"math"
	"sync/atomic"
	"time"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

// The values of Local.State. A thread is safe, and touches no Java object, unless it is Running.
//
// To stop a thread, another sets its Held, arms its poll word and waits for a safe State. A thread
// that leaves a safe state sets Running first and looks at Held afterwards, so that one of the two
// sees the other.
const (
	Running uint32 = iota // in Java code or in the VM
	InNative
	Blocked
)

// The values of Local.Held other than 0.
const (
	held   = 1
	heldUp = 2 // and the thread is waiting to be let go
)

// EnterSafe lets the VM go on without this thread, until LeaveSafe.
func (t *Thread) EnterSafe(state uint32) {
	if t.Critical != 0 {
		return
	}
	machine.Synchronize()
	t.State.Store(state)
	if t.Held.Load() != 0 {
		machine.Wake(&t.State)
	}
}

// ReturnToNative is EnterSafe(InNative) by a plain store, as machine code does it.
func (t *Thread) ReturnToNative() {
	machine.Synchronize()
	*mem.At[uint32](mem.AddrOf(&t.State)) = InNative
}

// LeaveSafe makes the thread Running again, once nothing holds it.
func (t *Thread) LeaveSafe() {
	for t.State.Store(Running); t.Held.Load() != 0 && t.Critical == 0; t.State.Store(Running) {
		t.EnterSafe(Blocked)
		for t.Held.CompareAndSwap(held, heldUp) || t.Held.Load() == heldUp {
			machine.Wait(&t.Held, heldUp, machine.Forever)
		}
	}
	machine.Synchronize()
}

// Blocking runs f, which may wait but must not touch the Java heap, at a safepoint.
func (t *Thread) Blocking(f func()) {
	t.EnterSafe(Blocked)
	f()
	t.LeaveSafe()
}

// Poll answers the poll word: it stops if the thread is held, and throws what another thread has sent.
func (t *Thread) Poll() error {
	t.Limit.Store(uintptr(t.stackLimit))
	t.LeaveSafe()
	t.awaitResume()
	if t.Traced.Load() {
		t.Agents().Pause(t)
	}
	if exception := t.async; exception != 0 {
		t.async = 0
		return t.ThrowObject(exception)
	}
	return nil
}

// SendException makes a stopped thread throw at its next poll.
func (t *Thread) SendException(exception heap.Ref) {
	t.async = exception
	t.Limit.Store(math.MaxUint64)
}

func (t *Thread) hold() {
	t.Held.Store(held)
	t.Limit.Store(math.MaxUint64)
}

func (t *Thread) awaitSafe() {
	const spins = 2000 // a running thread polls within microseconds
	// Machine code that calls C becomes safe by a plain store, and wakes nobody.
	const patience = 100 * time.Microsecond
	for i := 0; t.State.Load() == Running; i++ {
		if i > spins {
			machine.Wait(&t.State, Running, patience)
		}
	}
}

// letGo reports whether the thread was waiting for it.
func (t *Thread) letGo() bool {
	waiting := t.Held.Swap(0) == heldUp
	if waiting {
		machine.Wake(&t.Held)
	}
	return waiting
}

// longestRest bounds the time that threads get to themselves between two pauses.
const longestRest = 2 * time.Millisecond

// lockWorldFairly takes the world for a pause that can wait. A program that asks for one after
// another, as in a loop around System.gc, would otherwise stop the rest for good: so after a pause
// that has delayed a thread, it waits for about as long as that pause took.
func (v *VM) lockWorldFairly(self *Thread) {
	if rest := time.Duration(v.restUntil.Load()) - time.Since(v.Started); rest > 0 && self != nil {
		self.await(0, rest)
	}
	v.world.Lock(self)
}

// Handshake runs f while the threads that pick accepts are stopped; f gets those. No thread starts
// or ends meanwhile. The caller is self, or nil if it is not a thread of the VM; it may be picked.
// Neither function may reach a safepoint. The slice is f's to change or keep.
func (v *VM) Handshake(self *Thread, pick func(*Thread) bool, f func(stopped []*Thread)) {
	v.lockWorldFairly(self)
	defer v.world.Unlock()
	v.handshake(self, pick, f)
}

// StopTheWorld is a Handshake with every thread.
func (v *VM) StopTheWorld(self *Thread, f func(all []*Thread)) { v.Handshake(self, everyThread, f) }

func everyThread(*Thread) bool { return true }

func (v *VM) handshake(self *Thread, pick func(*Thread) bool, f func([]*Thread)) {
	var picked []*Thread
	for _, t := range v.threads {
		if pick(t) {
			picked = append(picked, t)
		}
	}
	others := func(do func(*Thread)) {
		for _, t := range picked {
			if t != self {
				do(t)
			}
		}
	}
	start := time.Since(v.Started)
	others((*Thread).hold)
	others((*Thread).awaitSafe)
	v.safepoints.Stopping += time.Since(v.Started) - start
	machine.Synchronize()
	f(picked)
	machine.Synchronize()
	delayed := v.world.word.Load() == 2 // a thread wants to start, end or collect
	for _, t := range v.threads {
		if t.Held.Load() != 0 && t.letGo() {
			delayed = true
		}
	}
	now := time.Since(v.Started)
	v.safepoints.Count++
	if v.safepoints.Time += now - start; delayed {
		v.restUntil.Store(int64(now + min(now-start, longestRest)))
	}
}

// Mutex is a lock that may be held across a safepoint. Waiting for it is a safepoint.
type Mutex struct {
	word atomic.Uint32 // 0: free; 1: held; 2: held, and someone may be waiting
}

// Lock takes the lock. A caller that is not a thread of the VM passes nil.
func (m *Mutex) Lock(t *Thread) {
	if m.word.CompareAndSwap(0, 1) {
		return
	}
	for m.word.Swap(2) != 0 {
		if t == nil {
			machine.Wait(&m.word, 2, machine.Forever)
		} else {
			t.Blocking(func() { machine.Wait(&m.word, 2, machine.Forever) })
		}
	}
}

// Unlock releases the lock.
func (m *Mutex) Unlock() {
	if m.word.Swap(0) == 2 {
		machine.Wake(&m.word)
	}
}

// Cond lets threads wait, at a safepoint, for a change in what a Mutex guards.
type Cond struct {
	changes atomic.Uint32
	waiters int // guarded by the Mutex
}

// Wait releases m, waits for a Broadcast and takes m again. It may return early.
func (c *Cond) Wait(t *Thread, m *Mutex) {
	seen := c.changes.Load()
	c.waiters++
	m.Unlock()
	t.Blocking(func() { machine.Wait(&c.changes, seen, machine.Forever) })
	m.Lock(t)
	c.waiters--
}

// Broadcast wakes all who wait. The caller holds the Mutex.
func (c *Cond) Broadcast() {
	if c.waiters > 0 {
		c.changes.Add(1)
		machine.WakeAll(&c.changes)
	}
}
