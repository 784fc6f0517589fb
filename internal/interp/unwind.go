package interp

import (
	"errors"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/vm"
)

// raise goes on after an error. One that is neither a Java exception nor news of a continuation
// becomes an InternalError.
func (x *execution) raise(err error) state {
	switch {
	case x.t.Exception != 0:
	case errors.Is(err, vm.ErrUnmounted) || errors.Is(err, vm.ErrRemounted):
		x.result = 0
		return x.deliver()
	case errors.Is(err, vm.ErrEntered):
		if x.callee, err = x.t.Method(library.ContinuationEnter); err == nil {
			return calling
		}
	default:
		x.err = x.t.Throw(library.InternalError, err.Error())
	}
	return unwinding
}

// unwind pops frames up to a handler of the pending exception, or to the Go caller (JVMS §2.10).
func (x *execution) unwind() state {
	t := x.t
	for x.err = nil; t.Top.PC != machine.Stubs.ReturnToHost; {
		if isOptimized(t.Top) {
			if t.Optimizer.Unwind(t) {
				return running
			}
			continue
		}
		body, bci, _ := t.StateAt(t.Top)
		x.adopt(x.top(), body, bci, 0)
		if t.Debugging {
			t.Agents().Throwing(t, catcher(t))
		}
		target, ok := findHandler(t, body, bci)
		if t.Optimizer != nil && body.Compiled.Load() != 0 {
			t.Optimizer.NoteThrow(body, bci, target)
		}
		if ok && !t.IsDeparting() {
			x.adopt(x.top(), body, target, 1)
			x.top().stackAt(0).putRef(0, t.Exception)
			if t.Exception = 0; t.Debugging {
				t.Agents().Caught(t)
			}
			if target <= bci { // a loop made of throws must poll too
				return x.loopAround(body)
			}
			return x.proceed(body)
		}
		if t.Debugging && !t.IsDeparting() {
			t.Agents().Leaving(t, 0)
		}
		if t.IsDeparting() {
			t.Exception = 0
			return interpreting
		}
		if !x.unlockAll(body.Method) {
			x.raise(t.Throw(library.IllegalMonitorStateException, ""))
		}
		x.setTop(vm.Caller(body, t.Top.SP))
	}
	x.result, x.err = 0, t.PendingError()
	return finished
}

// findHandler returns where the frame catches the pending exception. If a catch type cannot be
// resolved, that error takes the exception's place for the remaining handlers.
func findHandler(t *vm.Thread, body *class.Body, bci int) (target int, ok bool) {
	pool := body.Pool
	for i := range body.Handlers.Len() {
		h := body.Handlers.At(i)
		if bci < int(h.Start) || bci >= int(h.End) {
			continue
		}
		if h.CatchType == 0 {
			return int(h.Target), true
		}
		caught := pool.Entry(h.CatchType).Class()
		if caught == nil {
			exception := t.Catch()
			var err error
			if caught, err = t.Resolver.ResolveClass(t, pool, h.CatchType); err != nil {
				continue
			}
			t.Exception = exception.Ref()
		}
		if t.Exception.IsInstanceOf(caught) {
			return int(h.Target), true
		}
	}
	return vm.NoHandler, false
}
