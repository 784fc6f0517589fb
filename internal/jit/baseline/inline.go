package baseline

import (
	"math"
	"math/bits"
	"slices"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/masm"
)

// A small method is compiled in place of a call, but only the paths through it that do not throw,
// allocate, call, loop or wait: nothing on those can tell that it has no frame. Every other path
// bails out, before it has had any effect, to a real call that starts the method again. So stack
// traces stay exact, and nothing is ever deoptimized.
//
// The callee's locals and stack are values on top of the caller's stack. The frame has no room for
// them, so they stay in registers, and paths are never merged: each is compiled to its own return.
// Whether a method fits is found by trying, and taking the code back if it does not.
const (
	maxInlineLength = 64 // bytes of bytecode
	maxInlineDepth  = 4
	// The bytes of machine code that a call may turn into, in a method without loops and with.
	inlineBudget, loopInlineBudget = 64, 192
	// neverInline is the InlineSize of a body that fits no budget.
	neverInline = math.MaxUint8
)

// scope is the method whose instructions are being compiled.
type scope struct {
	body     *class.Body
	locals   int // if it is inlined: where they start on the stack
	returnTo int // and the bci at which its caller goes on
}

// path is how far one way through the inlined code has come.
type path struct {
	callers [maxInlineDepth]scope
	depth   int  // 0 outside inlined code
	changed bool // it has written to the heap, and can no longer bail out
}

// A fork is a path that is still to be compiled.
type fork struct {
	path
	label  Label
	scope  scope
	next   int
	locals cache
	stack  []value // from the call's arguments up
}

// inlining is the state of the call that is being inlined.
type inlining struct {
	path
	forks    []fork
	values   []value // what the forks' stacks are made from
	failure  failure
	mayFault bool // the next check for null is that of the call's own receiver

	bail, join Label // 0 until needed
	first      int   // the call's first argument
	nonNull    localSet
	joined     cache
	result     Reg
}

type failure uint8

const (
	noFailure failure = iota
	unfitHere         // might be inlined at another time or place
	tooLarge
	unfit
)

// A bailout is the out-of-line code that makes a call after all.
type bailout struct {
	label, join Label
	bci         int
	op          bytecode.Op
	entry       class.Entry
	flushed     int
	stack       []value // from flushed up
	locals      cache   // at the join
	result      Reg
}

func (c *method) inlined() bool { return c.inlining.depth > 0 }

func (c *method) fail(f failure) { c.inlining.failure = max(c.inlining.failure, f) }

func (c *method) inlineBudget() int {
	if c.flow.HasLoops {
		return loopInlineBudget
	}
	return inlineBudget
}

// candidate returns the method that a ready call is sure to run, or will run until a class that
// overrides it is loaded, if that may be worth inlining.
func (c *method) candidate(op bytecode.Op, e class.Entry) *class.Method {
	m := boundMethod(op, e)
	if e.Mode() == class.ByVTable && m == nil && !e.Method().Overridden {
		m = e.Method()
	}
	if m == nil || e.Mode() == class.BySite || m.IsSynchronized() {
		return nil
	}
	body := m.Body.Load()
	if body == nil || body.Trapped || len(body.Bytes) == 0 || len(body.Bytes) > maxInlineLength || len(body.Handlers) > 0 ||
		int(body.InlineSize) > c.inlineBudget() {
		return nil
	}
	return m
}

// mayStayInline guesses that an invoke instruction of the method being compiled will make no call.
func (c *method) mayStayInline(in bytecode.Instruction) bool {
	e, ready := c.Body.CallEntry(in, -1)
	return ready && (operationOf(boundMethod(in.Op, e)) != nil || c.candidate(in.Op, e) != nil)
}

// inline compiles a call in place, and reports whether it could.
func (c *method) inline(op bytecode.Op, e class.Entry) bool {
	const maxBusy = 5
	callee := c.candidate(op, e)
	switch {
	case callee == nil || c.inlining.depth == maxInlineDepth:
		return false
	case c.inlined():
		c.enter(op, e, callee, c.top(int(callee.ArgSlots)))
		return true
	}
	if bits.OnesCount32(uint32(c.busy(-1))) > maxBusy {
		c.flush(len(c.stack))
	}
	first, slots := c.top(int(callee.ArgSlots)), int(callee.ArgSlots)
	start, sites, depth, flushed, next, locals := c.Mark(), len(c.Sites), len(c.stack), c.flushed, c.next, c.locals
	saved := len(c.saved)
	c.saved = append(c.saved, c.stack[flushed:]...)
	s := &c.inlining
	s.forks, s.values, s.failure, s.bail, s.join, s.first = s.forks[:0], s.values[:0], noFailure, 0, 0, first

	// The arguments stay as they are, for a bailout, and the callee works on copies.
	for i := first; i < depth; i++ {
		v := c.stack[i]
		if v.place == frame {
			v.place, v.n = local, int64(int(c.Body.MaxLocals)+i)
		}
		c.stack = append(c.stack, v)
	}
	if s.nonNull = c.locals.nonNull; hasReceiver(op) && c.stack[first].place == local {
		s.nonNull |= localBit(int(c.stack[first].n))
	}
	c.enter(op, e, callee, depth)
	result := c.compilePaths(start.Len() + c.inlineBudget())

	s.path, c.scope, c.next, c.live, c.locked = path{}, scope{body: c.Body}, next, true, 0
	c.stack, c.flushed = append(c.stack[:flushed], c.saved[saved:]...), flushed
	if s.failure != noFailure {
		c.Rewind(start)
		c.Sites, c.saved, c.locals = c.Sites[:sites], c.saved[:saved], locals
		if body := callee.Body.Load(); s.failure == unfit {
			body.InlineSize = neverInline
		} else if s.failure == tooLarge {
			body.InlineSize = uint8(c.inlineBudget() + 1)
		}
		return false
	}
	if s.bail != 0 {
		c.bailouts = append(c.bailouts, bailout{s.bail, s.join, c.bci, op, e, flushed, c.saved[saved:], c.locals, s.result})
	}
	if c.drop(slots); callee.Result != classfile.Void {
		c.push(result, callee.Result.Slots())
	}
	return true
}

// enter starts on a callee whose arguments are on the stack from first on.
func (c *method) enter(op bytecode.Op, e class.Entry, callee *class.Method, first int) {
	s, body := &c.inlining, callee.Body.Load()
	// The first field that a getter reads does for the check of its receiver.
	checks := !callee.IsStatic() && !callee.IsConstructor() && !c.isNonNull(first)
	if s.mayFault = checks && !c.inlined() && startsWithField(body); checks && !s.mayFault {
		c.requireNonNull(first)
	}
	s.callers[s.depth] = c.scope
	s.depth++
	if boundMethod(op, e) == nil {
		c.JumpIfOverridden(callee, c.bailLabel())
	}
	if callee.IsConstructor() {
		c.setNonNull(first)
	}
	for len(c.stack) < first+int(body.MaxLocals) {
		c.stack = append(c.stack, value{place: filler})
	}
	c.scope, c.next = scope{body: body, locals: first, returnTo: c.next}, 0
	c.proceed()
}

// compilePaths compiles every path up to a limit on the code's length, and returns the result.
func (c *method) compilePaths(limit int) (result value) {
	s := &c.inlining
	for steps := 0; s.failure == noFailure; steps++ {
		if c.Len() > limit || steps > maxInlineDepth*maxInlineLength {
			c.fail(tooLarge)
			break
		}
		if !c.live && !c.resumeFork() {
			break
		}
		in := bytecode.Decode(c.scope.body.Bytes, c.next)
		c.next += in.Length
		switch {
		case in.Op.Is(bytecode.Returns) && s.depth > 1:
			c.leaveNested(len(in.Op.Info().Pops))
		case in.Op.Is(bytecode.Returns):
			result = c.leaveInlined(len(in.Op.Info().Pops))
		case in.Op.Is(bytecode.Switches) || in.Op == bytecode.Jsr:
			c.fail(unfit)
		default:
			c.instruction(in)
			s.changed = s.changed || writesHeap(in.Op)
		}
	}
	switch {
	case s.join != 0:
		c.Bind(s.join)
		c.locals = s.joined
	case s.bail != 0: // no path returns
		c.fail(unfitHere)
	}
	return result
}

func writesHeap(op bytecode.Op) bool {
	return op == bytecode.Putfield || op == bytecode.Putstatic || op >= bytecode.Iastore && op <= bytecode.Sastore
}

// bailLabel returns where to go if the inlined code cannot go on.
func (c *method) bailLabel() Label {
	s := &c.inlining
	if s.changed {
		c.fail(unfit)
	}
	if s.bail == 0 {
		s.bail = c.NewLabel()
	}
	return s.bail
}

// isRare guesses that the block at bci seldom runs: it throws, has never run, or deals with
// strings beyond Latin-1.
func (c *method) isRare(bci int) bool {
	for body := c.scope.body; ; {
		in := bytecode.Decode(body.Bytes, bci)
		switch {
		case in.Op >= bytecode.Getstatic && in.Op <= bytecode.Invokeinterface:
			e := body.Pool.Entry(in.Index)
			if e&class.ReadyBit(in.Op, body.PutReady) == 0 ||
				in.Op == bytecode.Invokestatic && body.Pool.Class.Name == "java/lang/String" && e.Method().Class.Name == "java/lang/StringUTF16" {
				return true
			}
		case in.Op.Is(bytecode.EndsBlock):
			return in.Op == bytecode.Athrow
		}
		bci += in.Length
	}
}

// proceed goes on with the block at c.next, unless that is rare.
func (c *method) proceed() {
	if c.isRare(c.next) {
		c.Jump(Always, c.bailLabel())
		c.live = false
	}
}

// branchInlined is branch within inlined code.
func (c *method) branchInlined(cond Cond, bci int) {
	s := &c.inlining
	switch {
	case bci < c.next:
		c.fail(unfit)
	case cond == Always:
		c.next = bci
		c.proceed()
	case c.profile != nil: // the callee needs counts of its own
		c.fail(unfitHere)
	case c.isRare(bci):
		c.Jump(cond, c.bailLabel())
		c.proceed()
	case c.isRare(c.next):
		c.Jump(cond.Not(), c.bailLabel())
		c.next = bci
	default:
		from, l := len(s.values), c.NewLabel()
		s.values = append(s.values, c.stack[s.first:]...)
		s.forks = append(s.forks, fork{s.path, l, c.scope, bci, c.locals, s.values[from:]})
		c.Jump(cond, l)
	}
}

func (c *method) resumeFork() bool {
	s := &c.inlining
	if len(s.forks) == 0 {
		return false
	}
	f := &s.forks[len(s.forks)-1]
	s.forks = s.forks[:len(s.forks)-1]
	c.Bind(f.label)
	s.path, c.scope, c.next, c.locals, c.live = f.path, f.scope, f.next, f.locals, true
	c.stack = append(c.stack[:s.first], f.stack...)
	return true
}

// returned returns the result, of so many slots, at a return instruction.
func (c *method) returned(slots int) value {
	if c.locked = 0; slots == 0 {
		return value{}
	}
	if !returnsField(c.scope.body) {
		c.narrow(c.scope.body.Method.Result)
	}
	return c.stack[c.top(slots)]
}

// leaveNested returns to a caller that is itself inlined.
func (c *method) leaveNested(slots int) {
	s, result := &c.inlining, c.returned(slots)
	if c.drop(len(c.stack) - c.scope.locals); slots > 0 {
		c.push(result, slots)
	}
	s.depth--
	c.scope, c.next = s.callers[s.depth], c.scope.returnTo
}

// leaveInlined ends a path, and returns where it has left the result.
func (c *method) leaveInlined(slots int) value {
	s, result := &c.inlining, c.returned(slots)
	alone := s.join == 0 && s.bail == 0 && len(s.forks) == 0
	borrowed := result.place == local && result.n >= int64(c.Body.MaxLocals)
	if result = c.located(result); slots > 0 && (!alone || borrowed) {
		result = c.deliver(result)
	}
	// What is known of the arguments' slots ends here, and what is known of one path does not hold for a bailout.
	for r := range c.locals.valid.all {
		if c.locals.local[r] >= c.Body.MaxLocals {
			c.locals.valid &^= only(r)
		}
	}
	c.locals.nonNull, c.live = s.nonNull, false
	switch {
	case alone:
		return result
	case s.join == 0:
		s.join, s.joined = c.NewLabel(), c.locals
	default:
		s.joined.intersect(&c.locals)
	}
	if len(s.forks) > 0 {
		c.Jump(Always, s.join)
	}
	return result
}

// deliver moves a result to the register in which every path leaves its own.
func (c *method) deliver(result value) value {
	s := &c.inlining
	if s.join == 0 {
		c.stack = c.stack[:s.first]
		if s.result = Reg(result.n); result.place != register || (c.busy(-1) | c.locals.valid).has(s.result) {
			c.locked = 0
			s.result = c.allocate(registersFor(c.scope.body.Method.Result))
		}
	}
	c.move(s.result, result, 0)
	c.locals.valid &^= only(s.result)
	return inRegister(s.result)
}

func startsWithField(body *class.Body) bool {
	return bytecode.Op(body.Bytes[0]) == bytecode.Aload0 && bytecode.Op(body.Bytes[1]) == bytecode.Getfield
}

// returnsField reports whether body is a getter, whose result needs no narrowing.
func returnsField(body *class.Body) bool {
	return len(body.Bytes) == 5 && startsWithField(body) &&
		body.Pool.Entry(bytecode.Decode(body.Bytes, 1).Index).Kind() == body.Method.Result
}

func (c *method) loadLocal(n, slots int) {
	if c.inlined() {
		c.push(c.stack[c.scope.locals+n], slots)
	} else {
		c.push(value{place: local, n: int64(n)}, slots)
	}
}

func (c *method) storeInlined(n, slots int) {
	c.stack[c.scope.locals+n] = c.stack[c.top(slots)]
	c.drop(slots)
}

func (c *method) emitBailouts() {
	for i := range c.bailouts {
		b := &c.bailouts[i]
		c.Bind(b.label)
		c.bci, c.flushed, c.locals, c.locked = b.bci, b.flushed, cache{}, 0
		c.stack = slices.Grow(c.stack[:0], b.flushed)[:b.flushed]
		clear(c.stack)
		c.stack = append(c.stack, b.stack...)
		first := c.top(int(b.entry.ArgSlots()))
		if c.call(b.op, b.entry); b.entry.Method().Result != classfile.Void {
			c.copy(b.result, RAX)
		}
		// The collector has updated the stack in the frame, but not the locals that are dead.
		below := b.stack[:max(first-b.flushed, 0)]
		for i, v := range below {
			if v.place == local {
				c.copy(masm.Slot(int(v.n)), c.slot(b.flushed+i))
			}
		}
		c.restore(&b.locals)
		for i, v := range below {
			if v.place == register {
				c.copy(Reg(v.n), c.slot(b.flushed+i))
			}
		}
		c.Jump(Always, b.join)
	}
}
