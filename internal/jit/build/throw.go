package build

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/library"
)

// Exceptions are compiled only where the VM has counted many: at the instructions whose checks
// fail (ir.Throws), and at the calls that throw and the handlers that catch (ir.Unwinds).

const (
	// throwOdds is assumed of an instruction that often throws, and catchOdds of a handler that often catches.
	throwOdds, catchOdds = 0.1, 0.7
	// commonThrow is the frequency from which making an exception is worth inlining.
	commonThrow = 0.02
)

// commonHandlers lists the handlers of a body that are worth compiling.
func (b *builder) commonHandlers(body *class.Body) (common []classfile.Handler) {
	for i := range body.Handlers.Len() {
		if h := body.Handlers.At(i); b.ctx.HasFailed(ir.Trap{Body: body, BCI: int(h.Target), Reason: ir.Unwinds}) {
			common = append(common, h)
		}
	}
	return common
}

// addHandlers gives the blocks their edges to some of the handlers. It leaves out monitorexit, whose
// handler usually covers itself.
func (o *outline) addHandlers(handlers []classfile.Handler) {
	for _, h := range handlers {
		target := o.blockAt[int(h.Target)]
		throws := func(bci int) bool {
			op := bytecode.Op(o.body.Bytes[bci])
			return h.Covers(bci) && op.Is(bytecode.CanThrow) && op != bytecode.Monitorexit
		}
		for _, c := range o.all {
			if slices.ContainsFunc(c.bcis, throws) && !slices.Contains(c.handlers, target) {
				c.handlers = append(c.handlers, target)
			}
		}
	}
}

// throwsOften reports whether the code itself is to throw an exception of a class, which may be nil,
// if a check of the current instruction fails.
func (b *builder) throwsOften(thrown *library.Class) bool {
	if thrown == nil || !b.t.Options.OmitStackTraceInFastThrow || b.mayAssume(ir.Throws) {
		return false
	}
	c := b.t.Resolver.FindLoaded(b.t.Boot.Loader, thrown.Name)
	return c != nil && c.IsInitialized()
}

// require goes on only if the condition is not 0, and otherwise throws. What the code throws itself
// has not been constructed: to the library, that is a throwable with no message and a fixed, empty trace.
func (b *builder) require(condition *ir.Value, thrown *library.Class) {
	if !b.throwsOften(thrown) {
		b.guard(condition, ir.Throws)
		return
	}
	b.raiseIf(b.not(condition), throwOdds, func() {
		b.raise(b.newObject(ir.New, b.t.Resolver.FindLoaded(b.t.Boot.Loader, thrown.Name)))
	})
}

// catchFrom follows a call that has just been emitted, and takes its exceptions if they are common.
func (b *builder) catchFrom(call *ir.Value) {
	if b.dead || b.mayAssume(ir.Unwinds) {
		return
	}
	call.Flags |= ir.Catches
	exception := declare(b.op(ir.Catch, ir.Ref), b.t.Loaded(library.Throwable))
	b.raiseIf(b.compare(ir.NotEqual, exception, b.f.Null()), throwOdds, func() { b.raise(exception) })
}

// raiseIf goes on where the condition is 0. On the other side, leave ends the path.
func (b *builder) raiseIf(condition *ir.Value, odds float64, leave func()) {
	if b.fork(condition, odds, leave, func() {}); b.dead {
		b.die()
	}
}

// raise ends the current path by throwing an exception that is not null (JVMS §2.10). It goes outward
// through the scopes to a handler or to the caller, and leaves the rest to the VM where it meets
// something rare.
func (b *builder) raise(exception *ir.Value) {
	thrower := b.scope
	for s := thrower; s != nil && !b.dead; s = s.parent {
		frame := *s // the other paths through the instruction need s as it is
		frame.slots = append(slices.Clone(s.slots[:s.body.MaxLocals]), exception)
		frame.before, frame.beforeBCI, frame.snapshot = nil, s.bci, nil
		b.scope = &frame
		if b.tryHandlers(exception); !b.dead {
			b.unwindScope(exception)
		}
	}
	if b.scope = thrower; !b.dead {
		b.op(ir.Unwind, ir.Void, exception)
	}
	b.die()
}

func (b *builder) tryHandlers(exception *ir.Value) {
	for i := 0; i < b.body.Handlers.Len() && !b.dead; i++ {
		h := b.body.Handlers.At(i)
		if !h.Covers(b.bci) {
			continue
		}
		matches, target := b.f.Bool(true), startingAt(b.code.handlers, int(h.Target))
		compiled := target != nil && target.locks == len(b.locks)
		if caught := b.body.Pool.Entry(h.CatchType).Class(); caught != nil {
			matches = b.instanceTest(exception, caught)
		} else if h.CatchType != 0 { // the VM must resolve it
			compiled = false
		}
		if compiled {
			b.raiseIf(matches, catchOdds, func() { b.jump(target) })
		} else {
			b.raiseIf(matches, neverFrequency, func() { b.throwInVM(exception) })
		}
	}
}

// unwindScope releases the monitor of a synchronized method.
func (b *builder) unwindScope(exception *ir.Value) {
	switch {
	case len(b.locks) != ownLocks(b.body) || len(b.locks) > 0 && b.locks[0].Object == nil:
		b.throwInVM(exception)
	case len(b.locks) > 0:
		b.op(ir.MonitorExit, ir.Void, b.locks[0].Object)
	}
}

func (b *builder) throwInVM(exception *ir.Value) {
	b.op(ir.Throw, ir.Void, exception)
	b.die()
}
