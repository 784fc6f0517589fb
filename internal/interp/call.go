package interp

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// call starts the callee, in machine code if it has some.
func (x *execution) call() state {
	for x.callee.Linker != class.NoLinker {
		var err error
		if x.callee, err = follow(x.t, x.callee); err != nil {
			return unwinding
		}
	}
	// A native method is quicker in Go than by a crossing to whatever stub it has.
	if x.callee.Entry.Load() != uintptr(machine.Stubs.InterpreterEntry) && !x.callee.IsNative() && !x.t.Traced.Load() {
		return x.callMachineCode()
	}
	return x.enter()
}

// enter builds the callee's frame.
func (x *execution) enter() state {
	t, m, caller := x.t, x.callee, x.t.Top
	if m.IsAbstract() {
		return x.throwAbstract()
	}
	first := m.Body.Load() == nil
	body := t.BodyOf(m)
	if first && body.Budget == vm.CompileFirst && !t.Traced.Load() {
		t.Compiler.Compile(t, body)
		return x.callMachineCode()
	}
	fp := frame(caller.SP.Minus(mem.Word + mem.Size(body.FrameSize)))
	attention := t.NeedsAttention(mem.Addr(fp))
	if attention && x.overflows(fp) {
		return x.raise(t.ThrowStackOverflow())
	}
	*mem.At[mem.Addr](caller.SP.Minus(mem.Word)) = caller.PC
	args := mem.Slice[uint64](mem.AddrOf(fp.local(0)), int(m.ArgSlots))
	for i := range args {
		args[i] = t.Args[uint8(i)]
	}
	x.adopt(fp, body, 0, 0)
	if first && t.CheckMetaspace() != nil || attention && t.Poll() != nil {
		x.setTop(caller) // the method has not begun, so its handlers do not apply
		return unwinding
	}
	if m.IsSynchronized() {
		if err := lockMethod(t, m, args); err != nil {
			if t.Exception != 0 && t.Top.SP == mem.Addr(fp) {
				x.setTop(caller)
			}
			return x.raise(err)
		}
	}
	if t.Traced.Load() {
		t.Agents().Entered(t)
	}
	if m.IsNative() {
		return x.callNative(body, args)
	}
	if caller.PC == machine.Stubs.ReturnToInterpreter || caller.PC == machine.Stubs.ReturnToHost {
		body.Budget -= vm.CallCost
	} else {
		body.Budget -= vm.CompiledCallCost
	}
	return x.proceed(body)
}

func lockMethod(t *vm.Thread, m *class.Method, args []uint64) error {
	object := heap.MirrorOf(m.Class)
	if !m.IsStatic() {
		object = heap.Ref(args[0])
	}
	if m.IsNative() {
		return t.Lock(object, t.Top.SP)
	}
	return t.LockOrUnmount(object, 0, 0)
}

// overflows reports whether the stack has no room for a frame at fp. The library's locks are
// marked @ReservedStackAccess and may go a little further, so as not to be left half taken.
func (x *execution) overflows(fp frame) bool {
	const reserved, framesSearched = 16 * mem.KiB, 16
	limit := x.t.StackLimit()
	if mem.Addr(fp) > limit || mem.Addr(fp) <= limit.Minus(reserved) {
		return mem.Addr(fp) <= limit
	}
	searched := 0
	for f := range x.t.Frames() {
		if searched++; f.Method().Flags&class.ReservedStack != 0 || searched == framesSearched {
			return searched == framesSearched
		}
	}
	return true
}

func (x *execution) throwAbstract() state {
	return x.raise(x.t.ThrowAbstract(heap.Ref(x.t.Args[0]).Class(), x.callee, x.callee))
}

func (x *execution) callNative(body *class.Body, args []uint64) state {
	t := x.t
	f, err := t.Natives.Bind(t, body)
	if err == nil {
		x.result, err = f(t, args)
	}
	return x.leaveNative(body, err)
}

func (x *execution) leaveNative(body *class.Body, err error) state {
	t := x.t
	if err != nil {
		return x.raise(err)
	}
	if t.Traced.Load() {
		x.result = t.Agents().Leaving(t, x.result)
	}
	if body.Method.IsSynchronized() {
		t.UnlockFrame(t.Top.SP)
	}
	x.setTop(vm.Caller(body, t.Top.SP))
	return x.deliver()
}

// leaveContinuation returns from Continuation.enterSpecial, or throws there.
func (x *execution) leaveContinuation() state {
	x.t.Unmount()
	x.result, x.err = 0, nil
	return x.leaveNative(x.top().body(), x.t.PendingError())
}

// result returns what a return instruction returns.
func (in *instruction) result() uint64 {
	kind := in.body.Method.Result
	return narrow(*in.sp.at(stack(slotsOf[kind])), kind)
}

// leave executes a return instruction.
func (x *execution) leave(in *instruction) state {
	x.result = in.result()
	balanced := x.unlockAll(in.body.Method)
	var err error
	if !balanced {
		err = x.t.Throw(library.IllegalMonitorStateException, "")
	}
	if x.setTop(vm.Caller(in.body, x.t.Top.SP)); err != nil {
		return unwinding
	}
	return x.deliver()
}

// unlockAll releases the top frame's locks, and reports whether they were those that a method
// holds when it ends: one if it is synchronized, and otherwise none (JVMS §2.11.10).
func (x *execution) unlockAll(m *class.Method) (balanced bool) {
	released := 0
	if sp := x.t.Top.SP; x.t.HoldsLocksFrom(sp) {
		released = x.t.UnlockFrame(sp)
	}
	if m.IsSynchronized() {
		return released == 1
	}
	return released == 0
}

// deliver gives the result of a call to the frame that made it.
func (x *execution) deliver() state {
	t := x.t
	switch t.Top.PC {
	case machine.Stubs.ReturnToHost:
		return finished
	case machine.Stubs.ReturnToInterpreter:
		t.ReturnToTop(x.result)
		return interpreting
	default:
		if t.Traced.Load() && !isOptimized(t.Top) {
			t.LeaveAbandoned(x.result)
			return interpreting
		}
		t.GPR[machine.ResultRegister] = x.result
		t.Continue(t.Top.PC, t.Top.SP)
		return running
	}
}
