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
	exception
	exceptionCatch
	singleStep
	framePop
	breakpointHit
	fieldAccess
	fieldModification
	methodEntry
	methodExit
)

// The rest of them.
const (
	monitorWait        event = 73 - firstEvent // and the others, in the order of vm.MonitorEvent
	collectionStart    event = 81 - firstEvent
	collectionFinish   event = 82 - firstEvent
	objectFree         event = 83 - firstEvent
	virtualThreadStart event = 87 - firstEvent
	virtualThreadEnd   event = 88 - firstEvent

	firstEvent, lastEvent = 50, 88
	eventCount            = lastEvent - firstEvent + 1
)

// eventNeeds has the capability for each event after vmStart that is sent.
var eventNeeds = [eventCount]capabilities{
	exception: canFollowExceptions, exceptionCatch: canFollowExceptions, singleStep: canStep, framePop: canAwaitFramePop,
	breakpointHit: canBreak, fieldAccess: canWatchAccess, fieldModification: canWatchModification,
	methodEntry: canFollowEntry, methodExit: canFollowExit,
	monitorWait: canFollowMonitors, monitorWait + 1: canFollowMonitors, monitorWait + 2: canFollowMonitors, monitorWait + 3: canFollowMonitors,
	collectionStart: canFollowCollections, collectionFinish: canFollowCollections, objectFree: canFollowFreeing,
	virtualThreadStart: canFollowVirtual, virtualThreadEnd: canFollowVirtual,
}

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
	case mode == disable:
	case number == dynamicCodeGenerated || number == dataDumpRequest:
		return errNotAvailable
	case kind > vmStart && (eventNeeds[kind] == 0 || !c.env.can(eventNeeds[kind])):
		return errMustPossessCapability
	case c.addr(3) != 0 && (kind <= threadStart || kind == vmStart || kind == virtualThreadStart):
		return errIllegalArgument
	case c.addr(3) != 0 && !c.isAlive(c.ref(3)):
		return errThreadNotAlive
	}
	c.setEnabled(kind, uint64(mode))
	if mode == enable && 1<<kind&uint64(tracedEvents) != 0 {
		c.trace(c.handle(3))
	}
	return ok
}

func (c *call) setEnabled(kind event, bit uint64) {
	c.s.mu.Lock()
	defer c.s.mu.Unlock()
	set := func(bits uint64) uint64 { return bits&^(1<<kind) | bit<<kind }
	if c.addr(3) == 0 {
		c.env.enabled.Store(set(c.env.enabled.Load()))
	} else {
		id := threadID(c.Thread, c.ref(3))
		store(&c.env.threadEvents, id, set(c.env.threadEvents[id]))
	}
	wanted := uint64(0)
	for _, e := range c.s.all() {
		wanted |= e.enabled.Load()
		for _, bits := range e.threadEvents {
			wanted |= bits
		}
	}
	c.s.wanted.Store(wanted)
}

func (s *Service) isWanted(kind event) bool { return s.wanted.Load()&(1<<kind) != 0 }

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
	if f == 0 || e.disposed.Load() || s.phase.Load()&started == 0 || t.Object == 0 || t.Switching && kind != classFileLoadHook {
		return 0
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if e.eventsOf(threadID(t, t.Object))&(1<<kind) == 0 {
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
	s.Pause(t)
}

// sendBare sends an event that is of no thread, and whose callback may not use JNI.
func (s *Service) sendBare(t *vm.Thread, e *environment, kind event, args ...uint64) {
	if f := mem.Addr(e.callbacks[kind].Load()); f != 0 && e.enabled.Load()&(1<<kind) != 0 && s.phase.Load() == live {
		s.jni.Run(t, f, append([]uint64{uint64(e.address)}, args...)...)
	}
}

func (s *Service) postBare(t *vm.Thread, kind event) {
	for _, e := range s.all() {
		s.sendBare(t, e, kind)
	}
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
	if !s.isWanted(kind) {
		return
	}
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
func (s *Service) ThreadStarted(t *vm.Thread) {
	if s.needsTracing(t) {
		t.Trace()
	}
	s.postWithThread(t, threadStart)
}

// Monitor implements vm.Agents. A thread that is ending locks with no frame, where libjdwp expects one.
func (s *Service) Monitor(t *vm.Thread, e vm.MonitorEvent, object vm.Handle, detail int64) {
	if kind := monitorWait + event(e); s.isWanted(kind) && t.Top.PC != 0 {
		s.post(t, kind, uint64(t.Handle(t.Object)), uint64(object), uint64(detail))
	}
}

// ThreadEnding implements vm.Agents.
func (s *Service) ThreadEnding(t *vm.Thread) {
	s.postWithThread(t, threadEnd)
	s.forget(t)
}

// forget drops what is kept for the current Thread, which is ending.
func (s *Service) forget(t *vm.Thread) {
	s.mu.Lock()
	defer s.mu.Unlock()
	id := threadID(t, t.Object)
	delete(s.suspended.exceptions, id)
	delete(s.suspended.platform, id)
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
