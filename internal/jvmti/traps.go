package jvmti

import (
	"maps"
	"slices"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Breakpoints, watched fields and frames whose end is awaited all become traps: at the instruction,
// at each field instruction with that name and type, and at each return of the frame's body. So only
// those bodies are interpreted, and a debugger that steps over a call lets it run at full speed.

type breakpoint struct {
	method *class.Method
	bci    int
}

type watch struct {
	field *class.Field
	kind  event
}

// frameKey names a frame by the ID of its Thread and its vm.Activation.Height.
type frameKey struct {
	thread int64
	height mem.Size
}

// requests are an environment's reasons for traps. Service.mu guards them.
type requests struct {
	breakpoints map[breakpoint]bool
	watches     map[watch]bool
	framePops   map[frameKey]*class.Body
}

// BodyMade implements vm.Debugger.
func (s *Service) BodyMade(body *class.Body) {
	if len(body.Bytes) == 0 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	store(&s.bodies, body, &bodyState{})
	if slices.ContainsFunc(s.all(), func(e *environment) bool { return len(e.watches) > 0 }) {
		s.setTraps(body)
	}
}

// bodyState is what is kept for each body while debugging.
type bodyState struct {
	text []byte // the copy for traps, once there has been one
}

// setTraps brings a body's traps up to date. The caller holds mu, and may call vm.VM.SetTraps.
func (s *Service) setTraps(body *class.Body) {
	var places []int
	for _, e := range s.all() {
		places = e.appendTraps(places, body)
	}
	if len(places) == 0 {
		s.vm.SetTraps(body, nil)
		return
	}
	state := s.bodies[body]
	if state.text == nil {
		state.text = mem.Make[byte](s.vm.DataOf(body.Method.Class.Home()).Arena, len(body.Bytes))
	}
	copy(state.text, body.Bytes)
	for _, bci := range places {
		state.text[bci] = byte(bytecode.Trap)
	}
	s.vm.SetTraps(body, state.text)
}

func (r *requests) appendTraps(places []int, body *class.Body) []int {
	current, popping := isCurrent(body), false
	for _, b := range r.framePops {
		popping = popping || b == body
	}
	for bci, text := 0, body.Bytes; bci < len(text); bci += bytecode.Length(text, bci) {
		op := bytecode.Op(text[bci])
		if current && r.breakpoints[breakpoint{body.Method, bci}] || popping && op.Is(bytecode.Returns) ||
			len(r.watches) > 0 && op >= bytecode.Getstatic && op <= bytecode.Putfield && r.mayWatch(body, bytecode.Decode(text, bci)) {
			places = append(places, bci)
		}
	}
	return places
}

func (r *requests) mayWatch(body *class.Body, in bytecode.Instruction) bool {
	_, name, descriptor := body.Pool.MemberRef(in.Index)
	kind := accessEvent(in.Op == bytecode.Putfield || in.Op == bytecode.Putstatic)
	for w := range r.watches {
		if w.kind == kind && w.field.Name == name && w.field.Descriptor == descriptor {
			return true
		}
	}
	return false
}

func accessEvent(store bool) event {
	if store {
		return fieldModification
	}
	return fieldAccess
}

// updateTraps stops the threads to bring up to date the bodies that pick accepts, and drops the code
// that may have inlined one which now has traps.
func (s *Service) updateTraps(t *vm.Thread, pick func(*class.Body) bool) {
	t.StopTheWorld(t, func([]*vm.Thread) {
		trapped := map[*class.Class]bool{}
		s.mu.Lock()
		for body := range s.bodies {
			if pick(body) {
				s.setTraps(body)
				store(&trapped, body.Method.Class, body.Trapped || trapped[body.Method.Class])
			}
		}
		s.mu.Unlock()
		if len(trapped) > 0 && t.Compiler != nil {
			t.Compiler.Discard(trapped)
		}
	})
}

// updateReturns is updateTraps for a change in framePops, which are about frames that exist.
func (s *Service) updateReturns(t *vm.Thread, bodies ...*class.Body) {
	t.StopTheWorld(t, func([]*vm.Thread) {
		s.mu.Lock()
		defer s.mu.Unlock()
		for _, body := range bodies {
			if s.bodies[body] != nil {
				s.setTraps(body)
			}
		}
	})
}

// setting says whether a function sets or clears a request.
type setting bool

func change[K comparable](c *call, set *map[K]bool, key K, on setting) status {
	c.s.mu.Lock()
	defer c.s.mu.Unlock()
	switch was := (*set)[key]; {
	case was && bool(on):
		return errDuplicate
	case !was && !bool(on):
		return errNotFound
	}
	store(set, key, bool(on))
	return ok
}

func (on setting) breakpoint(c *call) status {
	m, bci := c.method(1), int(c.args.Integers[2])
	if bool(on) && !startsInstruction(c.BodyOf(m).Bytes, bci) {
		return errInvalidLocation
	}
	result := change(c, &c.env.breakpoints, breakpoint{m, bci}, on)
	if result == ok {
		c.s.updateTraps(c.Thread, func(body *class.Body) bool { return body.Method == m })
	}
	return result
}

func startsInstruction(text []byte, bci int) bool {
	at := 0
	for at < min(bci, len(text)) {
		at += bytecode.Length(text, at)
	}
	return at == bci && at < len(text)
}

func (on setting) accessWatch(c *call) status       { return on.watch(c, fieldAccess) }
func (on setting) modificationWatch(c *call) status { return on.watch(c, fieldModification) }

func (on setting) watch(c *call, kind event) status {
	result := change(c, &c.env.watches, watch{c.field(2), kind}, on)
	if result == ok {
		c.s.updateTraps(c.Thread, func(body *class.Body) bool { return bool(on) || body.Trapped })
	}
	return result
}

func notifyFramePop(c *call) status {
	var body *class.Body
	result := c.changeFrame(c.int(2), func(_ *vm.Stack, a *vm.Activation) status {
		key := frameKey{threadID(c.Thread, c.thread(1)), a.Height}
		c.s.mu.Lock()
		defer c.s.mu.Unlock()
		if c.env.framePops[key] != nil {
			return errDuplicate
		}
		body = a.Body
		store(&c.env.framePops, key, body)
		return ok
	})
	if result == ok {
		c.s.updateReturns(c.Thread, body)
	}
	return result
}

func clearAllFramePops(c *call) status {
	id := threadID(c.Thread, c.thread(1))
	c.s.dropFramePops(c.Thread, func(e *environment, key frameKey) bool { return e == c.env && key.thread == id })
	return ok
}

func (s *Service) dropFramePops(t *vm.Thread, pick func(*environment, frameKey) bool) {
	var bodies []*class.Body
	s.mu.Lock()
	for _, e := range s.all() {
		for key, body := range e.framePops {
			if pick(e, key) {
				delete(e.framePops, key)
				bodies = append(bodies, body)
			}
		}
	}
	s.mu.Unlock()
	if len(bodies) > 0 {
		s.updateReturns(t, bodies...)
	}
}

// dropBreakpoints clears those of a class that has been redefined, as JVMTI says.
func (s *Service) dropBreakpoints(t *vm.Thread, k *class.Class) {
	s.mu.Lock()
	for _, e := range s.all() {
		maps.DeleteFunc(e.breakpoints, func(b breakpoint, _ bool) bool { return b.method.Class == k })
	}
	s.mu.Unlock()
	s.updateTraps(t, func(body *class.Body) bool { return body.Trapped && body.Method.Class == k })
}

// unload drops all that leads to dead classes.
func (s *Service) unload([]*vm.LoaderData) {
	s.mu.Lock()
	defer s.mu.Unlock()
	dead := func(body *class.Body) bool { return s.vm.IsDead(body.Method.Class) }
	maps.DeleteFunc(s.bodies, func(body *class.Body, _ *bodyState) bool { return dead(body) })
	maps.DeleteFunc(s.obsolete, func(body *class.Body, _ *class.Method) bool { return dead(body) })
	for _, e := range s.all() {
		maps.DeleteFunc(e.breakpoints, func(b breakpoint, _ bool) bool { return s.vm.IsDead(b.method.Class) })
		maps.DeleteFunc(e.watches, func(w watch, _ bool) bool { return s.vm.IsDead(w.field.Class) })
		maps.DeleteFunc(e.framePops, func(_ frameKey, body *class.Body) bool { return dead(body) })
	}
}
