package jvmti

import (
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// This file has the events of vm.Debugger, and the orders that end a frame.

// tracedEvents are those that a thread finds only if it is traced.
const tracedEvents = 1<<singleStep | 1<<methodEntry | 1<<methodExit

func (s *Service) needsTracing(t *vm.Thread) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.needsTracingLocked(t)
}

func (s *Service) needsTracingLocked(t *vm.Thread) bool {
	if t.Switching {
		return false
	}
	needs, id := t.Departure != nil || s.suspended.has(self(t)), threadID(t, t.Object)
	for _, e := range s.all() {
		needs = needs || e.eventsOf(id)&tracedEvents != 0
	}
	return needs
}

// postAt posts an event of the top frame to the environments that pick accepts, or with nil to all.
// Its arguments are the thread, the method and what rest returns for the location.
func (s *Service) postAt(t *vm.Thread, kind event, pick func(*environment) bool, rest func(location uint64) []uint64) {
	if !s.isWanted(kind) {
		return
	}
	f := t.FrameAt(t.Top)
	for _, e := range s.all() {
		callback := s.callback(t, e, kind)
		if callback == 0 || t.IsDeparting() || isHidden(f.Method()) || pick != nil && !s.locked(pick, e) {
			continue
		}
		mark, at := t.Mark(), s.locate(t, &f)
		s.send(t, e, callback, append([]uint64{uint64(t.Handle(t.Object)), uint64(at.method)}, rest(uint64(at.location))...)...)
		t.Release(mark)
	}
}

func (s *Service) locked(f func(*environment) bool, e *environment) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return f(e)
}

func onlyLocation(location uint64) []uint64 { return []uint64{location} }

// Entered implements vm.Debugger.
func (s *Service) Entered(t *vm.Thread) {
	s.postAt(t, methodEntry, nil, func(uint64) []uint64 { return nil })
}

// Executing implements vm.Debugger.
func (s *Service) Executing(t *vm.Thread) {
	s.Pause(t)
	s.postAt(t, singleStep, nil, onlyLocation)
	if body, bci, _ := t.StateAt(t.Top); body.Trapped {
		s.postAt(t, breakpointHit, func(e *environment) bool {
			return e.breakpoints[breakpoint{body.Method, bci}] && isCurrent(body)
		}, onlyLocation)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if t.Traced.Load() && !s.needsTracingLocked(t) {
		t.Traced.Store(false)
	}
}

// cValue returns a slot as a jvalue.
func cValue(t *vm.Thread, kind classfile.Kind, bits uint64) uint64 {
	if kind == classfile.Reference {
		return uint64(t.Handle(heap.Ref(bits)))
	}
	return bits
}

// Accessing implements vm.Debugger.
func (s *Service) Accessing(t *vm.Thread, f *class.Field, store bool) {
	kind, frame := accessEvent(store), t.FrameAt(t.Top)
	operands := frame.Slots()
	var value *uint64
	if store {
		at := len(operands) - f.Kind.Slots()
		operands, value = operands[:at], &operands[at]
	}
	object := func() heap.Ref {
		if f.IsStatic() {
			return 0
		}
		return heap.Ref(operands[len(operands)-1])
	}
	s.postAt(t, kind, func(e *environment) bool { return e.watches[watch{f, kind}] && (f.IsStatic() || object() != 0) },
		func(location uint64) []uint64 {
			args := []uint64{location, uint64(t.Handle(heap.MirrorOf(f.Class))), uint64(t.Handle(object())), uint64(mem.AddrOf(f))}
			if store {
				args = append(args, uint64(strings.Replace(f.Descriptor, "[", "L", 1)[0]), cValue(t, f.Kind, *value))
			}
			return args
		})
}

// Leaving implements vm.Debugger.
func (s *Service) Leaving(t *vm.Thread, result uint64) uint64 {
	body, _, _ := t.StateAt(t.Top)
	if !body.Trapped && !t.Traced.Load() {
		return result
	}
	defer t.Release(t.Mark())
	kind, thrown := body.Method.Result, mem.ToBits(t.Exception != 0)
	value := cValue(t, kind, result)
	s.Pause(t)
	s.postAt(t, methodExit, nil, func(uint64) []uint64 { return []uint64{thrown, value} })
	if body.Trapped && !t.IsDeparting() {
		own := frameKey{threadID(t, t.Object), t.Height()}
		s.postAt(t, framePop, func(e *environment) bool { return e.framePops[own] != nil }, func(uint64) []uint64 { return []uint64{thrown} })
		s.dropFramePop(t, own)
	}
	if kind == classfile.Reference {
		return uint64(vm.Handle(value).Ref())
	}
	return result
}

func (s *Service) dropFramePop(t *vm.Thread, frame frameKey) {
	s.dropFramePops(t, func(_ *environment, key frameKey) bool { return key == frame })
}

// Throwing implements vm.Debugger.
func (s *Service) Throwing(t *vm.Thread, catcher func() vm.Frame) {
	if !s.isWanted(exception) || t.IdentityHash(t.Exception) == t.Reported {
		return
	}
	hash := t.IdentityHash(t.Exception)
	s.postAt(t, exception, nil, func(location uint64) []uint64 {
		var handler frameInfo
		if f := catcher(); f.Body != nil {
			handler = s.locate(t, &f)
		}
		return []uint64{location, uint64(t.Handle(t.Exception)), uint64(handler.method), uint64(handler.location)}
	})
	if body, _, _ := t.StateAt(t.Top); !isHidden(body.Method) {
		t.Reported = hash
	}
}

// Caught implements vm.Debugger.
func (s *Service) Caught(t *vm.Thread) {
	s.postAt(t, exceptionCatch, nil, func(location uint64) []uint64 {
		f := t.FrameAt(t.Top)
		return []uint64{location, cValue(t, classfile.Reference, f.Slots()[f.Body.MaxLocals])}
	})
	t.Reported = 0
}

// depart gives the top frame of the thread in argument 1 the order that f completes.
func (c *call) depart(f func(*vm.Stack, *vm.Activation, *vm.Departure) status) status {
	return c.changeFrame(0, func(s *vm.Stack, a *vm.Activation) status {
		if s.Runner == nil || s.Runner.Top.SP != a.SP || s.Runner.NativeFrame != 0 || s.Runner.Departure != nil {
			return errOpaqueFrame
		}
		d := &vm.Departure{SP: a.SP}
		problem := f(s, a, d)
		if problem == ok {
			s.Runner.Departure = d
			s.Runner.Trace()
		}
		return problem
	})
}

func popFrame(c *call) status {
	key := frameKey{thread: threadID(c.Thread, c.thread(1))}
	result := c.depart(func(s *vm.Stack, a *vm.Activation, d *vm.Departure) status {
		switch {
		case len(s.Frames) < 2:
			return errNoMoreFrames
		case !c.CanRepeatCall(&a.Frame):
			return errOpaqueFrame
		}
		d.Again, key.height = true, a.Height
		return ok
	})
	if result == ok {
		c.s.dropFramePop(c.Thread, key)
	}
	return result
}

func (k typed) forceEarlyReturn(c *call) status {
	var m *class.Method
	if problem := c.changeFrame(0, func(_ *vm.Stack, a *vm.Activation) status {
		m = a.Method()
		return ok
	}); problem != ok {
		return problem
	}
	isReference := k == typed(classfile.Reference)
	if widened(m.Result) != k || isReference && !c.fits(c.handle(2), m.Class, classfile.ReturnType(m.Descriptor)) {
		return errTypeMismatch
	}
	return c.depart(func(_ *vm.Stack, _ *vm.Activation, d *vm.Departure) status {
		if d.Result = k.argument(c, 2); isReference {
			d.Object = c.Globals.Add(c.ref(2))
		}
		return ok
	})
}
