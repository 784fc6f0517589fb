package jvmti

import (
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// A suspended thread is traced, and so pauses at its next poll or instruction, when a native method
// returns, and when it gets a monitor, raw or not. Until then it is in C or waits, and its frames
// stay as they are. A carrier pauses once its virtual thread has left it, and a virtual thread
// that is not mounted when it next is.

// suspensions says which Threads are suspended. Its maps are by their IDs.
type suspensions struct {
	platform map[int64]bool
	// allVirtual is the state of every virtual thread that is not among the exceptions.
	allVirtual bool
	exceptions map[int64]bool
}

// identity is what a Thread is known by across safepoints.
type identity struct {
	id      int64
	virtual bool
}

func identify(t *vm.Thread, thread heap.Ref) identity {
	return identity{threadID(t, thread), t.IsA(thread, library.VirtualThread)}
}

// self is the Thread that the current thread stands for when it pauses.
func self(t *vm.Thread) identity {
	if t.FollowsVirtual {
		return identify(t, t.Object)
	}
	return identify(t, t.Carrier)
}

func (s *suspensions) has(who identity) bool {
	if who.virtual {
		return s.allVirtual != s.exceptions[who.id]
	}
	return s.platform[who.id]
}

func (s *suspensions) set(who identity, suspended bool) {
	if who.virtual {
		store(&s.exceptions, who.id, suspended != s.allVirtual)
	} else {
		store(&s.platform, who.id, suspended)
	}
}

func (s *Service) isSuspended(t *vm.Thread, thread heap.Ref) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.suspended.has(identify(t, thread))
}

// IsSuspended implements vm.Debugger.
func (s *Service) IsSuspended(t *vm.Thread) bool {
	if !t.Traced.Load() || t.Switching || t.Unsuspendable {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.suspended.has(self(t))
}

// Pause implements vm.Debugger.
func (s *Service) Pause(t *vm.Thread) {
	for s.IsSuspended(t) {
		who := self(t)
		t.Blocking(func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			for s.suspended.has(who) {
				s.resumed.Wait()
			}
		})
	}
}

// trace makes the threads that stand for a Thread, or with 0 all threads, look whether they need tracing.
func (c *call) trace(thread vm.Handle) {
	if thread != 0 && thread.Ref() == c.Object {
		c.Trace()
		return
	}
	c.Handshake(c.Thread, func(t *vm.Thread) bool {
		return thread == 0 || t.Object == thread.Ref() || t.Carrier == thread.Ref()
	}, func(stopped []*vm.Thread) {
		for _, t := range stopped {
			t.Trace()
		}
	})
}

// setSuspended changes the state of one Thread, and leaves it to announce to tell the threads.
func (c *call) setSuspended(thread heap.Ref, suspended bool) status {
	switch {
	case !c.IsA(thread, library.Thread):
		return errInvalidThread
	case !c.isAlive(thread):
		return errThreadNotAlive
	case c.isVirtual(thread) && !c.FollowsVirtual:
		return errMustPossessCapability
	}
	who := identify(c.Thread, thread)
	c.s.mu.Lock()
	defer c.s.mu.Unlock()
	switch was := c.s.suspended.has(who); {
	case was && suspended:
		return errThreadSuspended
	case !was && !suspended:
		return errThreadNotSuspended
	}
	c.s.suspended.set(who, suspended)
	return ok
}

func (c *call) announce(thread vm.Handle, suspended bool) {
	if !suspended {
		c.s.resumed.Broadcast()
		return
	}
	c.trace(thread)
	c.s.Pause(c.Thread)
}

// suspending says whether a function suspends or resumes.
type suspending bool

func (suspended suspending) thread(c *call) status {
	result := c.setSuspended(c.thread(1), bool(suspended))
	if result == ok {
		c.announce(c.Handle(c.thread(1)), bool(suspended))
	}
	return result
}

func (suspended suspending) list(c *call) status {
	if c.int(1) < 0 {
		return errIllegalArgument
	}
	results := mem.Slice[status](c.addr(3), int(c.int(1)))
	for i, thread := range mem.Slice[vm.Handle](c.addr(2), len(results)) {
		results[i] = c.setSuspended(thread.Ref(), bool(suspended))
	}
	c.announce(0, bool(suspended))
	return ok
}

func (suspended suspending) allVirtual(c *call) status {
	switch {
	case c.int(1) < 0:
		return errIllegalArgument
	case c.int(1) > 0 && c.addr(2) == 0:
		return errNullPointer
	}
	after := suspensions{allVirtual: bool(suspended)}
	for _, thread := range mem.Slice[vm.Handle](c.addr(2), int(c.int(1))) {
		if !c.isVirtual(thread.Ref()) {
			return errInvalidThread
		}
		after.set(identify(c.Thread, thread.Ref()), c.s.isSuspended(c.Thread, thread.Ref()))
	}
	c.s.mu.Lock()
	c.s.suspended.allVirtual, c.s.suspended.exceptions = after.allVirtual, after.exceptions
	c.s.mu.Unlock()
	c.announce(0, bool(suspended))
	return ok
}

// Switched implements vm.Agents.
func (s *Service) Switched(t *vm.Thread, e vm.Transition) {
	switch e {
	case vm.SwitchEnded, vm.VirtualStarted:
		if t.Switching = false; s.needsTracing(t) {
			t.Trace()
		}
		if e == vm.VirtualStarted {
			s.postWithThread(t, virtualThreadStart)
		}
		s.Pause(t)
	case vm.VirtualEnding:
		s.postWithThread(t, virtualThreadEnd)
		s.forget(t)
		t.Switching = true
	case vm.SwitchBegun:
		t.Switching = true
	}
}
