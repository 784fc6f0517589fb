package jvmti

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jni"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// event is a jvmtiEvent less firstEvent, which is also its place among the callbacks.
type event uint32

// The events that Lungo sends.
const (
	vmInit event = iota
	vmDeath
	threadStart
	threadEnd
	classFileLoadHook
	classLoad
	classPrepare
	vmStart
	eventCount

	firstEvent, lastEvent = 50, 88
)

func setEventCallbacks(c *call) status {
	if c.int(2) < 0 {
		return errIllegalArgument
	}
	var given [eventCount]uintptr
	if c.addr(1) != 0 {
		copy(given[:], mem.Slice[uintptr](c.addr(1), int(c.int(2))/int(mem.Word)))
	}
	for n, f := range given {
		c.env.callbacks[n].Store(f)
	}
	return ok
}

func setEventNotificationMode(c *call) status {
	const disable, enable = 0, 1
	const dynamicCodeGenerated, dataDumpRequest = 70, 71 // the others that need no capability
	mode, number := c.int(1), c.int(2)
	kind := event(number - firstEvent)
	switch {
	case number < firstEvent || number > lastEvent:
		return errInvalidEventType
	case mode != enable && mode != disable:
		return errIllegalArgument
	case kind >= eventCount && mode == disable:
		return ok
	case number == dynamicCodeGenerated || number == dataDumpRequest:
		return errNotAvailable
	case kind >= eventCount:
		return errMustPossessCapability
	case c.addr(3) != 0 && (kind <= threadStart || kind == vmStart):
		return errIllegalArgument
	}
	c.s.mu.Lock()
	defer c.s.mu.Unlock()
	set := func(bits uint64) uint64 { return bits&^(1<<kind) | uint64(mode)<<kind }
	if c.addr(3) == 0 {
		c.env.enabled.Store(set(c.env.enabled.Load()))
	} else {
		id := threadID(c.Thread, c.ref(3))
		store(c.env.threadEvents, id, set(c.env.threadEvents[id]))
	}
	return ok
}

func threadID(t *vm.Thread, thread heap.Ref) int64 {
	if thread == 0 {
		return 0
	}
	return t.GetLong(thread, library.ThreadID)
}

// callback returns the function to which an environment wants an event of this thread sent, or 0.
// A thread of the VM's own, which cannot run Java code, has no events.
func (s *Service) callback(t *vm.Thread, e *environment, kind event) mem.Addr {
	f := mem.Addr(e.callbacks[kind].Load())
	if f == 0 || e.disposed.Load() || s.phase.Load()&started == 0 || t.Object == 0 {
		return 0
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if (e.enabled.Load()|e.threadEvents[threadID(t, t.Object)])&(1<<kind) == 0 {
		return 0
	}
	return f
}

// send calls f with the two environments and then args. It drops what the agent leaves thrown.
func (s *Service) send(t *vm.Thread, e *environment, f mem.Addr, args ...uint64) {
	defer t.Release(t.Mark())
	earlier := t.Catch()
	s.jni.Run(t, f, append([]uint64{uint64(e.address), jni.EnvOf(t)}, args...)...)
	t.Exception = earlier.Ref()
}

func (s *Service) post(t *vm.Thread, kind event, args ...uint64) {
	for _, e := range s.all() {
		if f := s.callback(t, e, kind); f != 0 {
			s.send(t, e, f, args...)
		}
	}
}

// postWithThread posts an event whose arguments are the current thread and some other objects.
func (s *Service) postWithThread(t *vm.Thread, kind event, objects ...heap.Ref) {
	defer t.Release(t.Mark())
	args := []uint64{uint64(t.Handle(t.Object))}
	for _, r := range objects {
		args = append(args, uint64(t.Handle(r)))
	}
	s.post(t, kind, args...)
}

// ClassLoaded implements vm.Agents.
func (s *Service) ClassLoaded(t *vm.Thread, c *class.Class) {
	s.postWithThread(t, classLoad, heap.MirrorOf(c))
}

// ClassPrepared implements vm.Agents.
func (s *Service) ClassPrepared(t *vm.Thread, c *class.Class) {
	s.postWithThread(t, classPrepare, heap.MirrorOf(c))
}

// ThreadStarted implements vm.Agents.
func (s *Service) ThreadStarted(t *vm.Thread) { s.postWithThread(t, threadStart) }

// ThreadEnding implements vm.Agents.
func (s *Service) ThreadEnding(t *vm.Thread) {
	s.postWithThread(t, threadEnd)
	s.mu.Lock()
	defer s.mu.Unlock()
	id := threadID(t, t.Object)
	for _, e := range s.all() {
		delete(e.threadStorage, id)
		delete(e.threadEvents, id)
	}
}

// Dying implements vm.Agents.
func (s *Service) Dying(t *vm.Thread) {
	if s.dying.Swap(true) {
		return
	}
	s.post(t, vmDeath)
	s.phase.Store(dead)
	s.mu.Lock()
	unloads := s.unloads
	s.mu.Unlock()
	for _, f := range unloads {
		s.jni.Run(t, f, s.jni.JavaVM())
	}
}
