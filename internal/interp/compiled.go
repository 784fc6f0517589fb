package interp

import (
	"fmt"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	compiled "github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// nullZone covers every address that a field of the null object can have.
const nullZone = mem.Addr(mem.MiB)

// callMachineCode sets up the call of the callee's Entry.
func (x *execution) callMachineCode() state {
	t, local := x.t, x.t.Local
	for i, r := range machine.ArgRegisters[:min(len(machine.ArgRegisters), int(x.callee.ArgSlots))] {
		local.GPR[r&15] = local.Args[i]
	}
	t.GPR[machine.MethodRegister] = uint64(mem.AddrOf(x.callee))
	switch caller := t.Top; caller.PC {
	case machine.Stubs.ReturnToInterpreter:
		t.Continue(machine.Stubs.CallFromInterpreter, caller.SP)
	case machine.Stubs.ReturnToHost:
		t.Continue(machine.Stubs.CallFromHost, caller.SP)
	default:
		sp := caller.SP.Minus(mem.Word)
		*mem.At[mem.Addr](sp) = caller.PC
		t.Continue(mem.Addr(x.callee.Entry.Load()), sp)
	}
	return running
}

// runMachineCode resumes compiled code, and starts to serve the request with which it comes back.
func (x *execution) runMachineCode() state {
	t := x.t
	t.GPR[machine.ThreadRegister] = uint64(mem.AddrOf(t.Local))
	return x.serve(t.Resume())
}

func (x *execution) serve(request machine.Request) state {
	t := x.t
	if request >= machine.RequestForeign || t.Reentry != 0 {
		return x.finishNative()
	}
	x.setTop(vm.Position{PC: t.PC, SP: t.SP()})
	if request >= machine.RequestPoll && isOptimized(t.Top) {
		return [...]state{vm.Resume: running, vm.Interpret: interpreting, vm.Throwing: unwinding}[t.Optimizer.Serve(t, request)]
	}
	switch request {
	case machine.RequestInvoke:
		return x.takeCall(mem.At[class.Method](mem.Addr(t.GPR[machine.MethodRegister])))
	case machine.RequestSelect:
		x.takeArguments()
		selector := mem.Low[class.Selector](t.GPR[machine.RAX]).Get()
		var err error
		if x.callee, err = t.Dispatch(class.SelectorEntry(selector), heap.Ref(t.Args[0]).Class()); err != nil {
			return unwinding
		}
		return calling
	case machine.RequestReturn:
		if t.PC == machine.Stubs.ReturnToInterpreter {
			x.top().body().Budget -= vm.CrossingCost
		}
		x.result = t.GPR[machine.ResultRegister]
		return x.deliver()
	case machine.RequestUnwind:
		t.Exception = heap.Ref(t.GPR[machine.ResultRegister])
		return unwinding
	case machine.RequestStep:
		resume := t.Top.PC
		body, bci, depth := t.Compiler.FrameAt(resume)
		x.adopt(x.top(), body, bci, depth)
		return x.step(resume, false)
	case machine.RequestInterpret:
		body, bci, depth := t.Compiler.FrameAt(t.Top.PC)
		x.adopt(x.top(), body, bci, depth)
		t.Compiler.Compile(t, body)
		return interpreting
	case machine.RequestPoll:
		body, bci, depth := t.Compiler.FrameAt(t.Top.PC)
		x.adopt(x.top(), body, bci, depth)
		return x.loopAround(body) // a budget may be spent, and there may be better code by now
	case machine.RequestFault:
		if m := compiled.MethodAt(t.PC); m != nil && m.Abandoned() {
			t.LeaveAbandoned(t.GPR[machine.ResultRegister])
			return interpreting
		}
		body, bci, depth := t.Compiler.FrameAt(t.PC + 1)
		if depth == vm.NoFrame {
			x.setTop(vm.Position{PC: *mem.At[mem.Addr](t.SP()), SP: t.SP().Plus(mem.Word)})
			return x.takeCall(body.Method)
		}
		x.adopt(x.top(), body, bci, 0)
		if t.FaultAddress < nullZone {
			return x.raise(throwNull(t))
		}
		return x.raise(t.ThrowFault())
	default:
		panic(fmt.Sprintf("compiled code at %#x made request %d", t.PC, request))
	}
}

// finishNative takes over the call of a C function that machine code has begun.
func (x *execution) finishNative() state {
	t := x.t
	frame, _ := t.UnheardNative()
	x.setTop(vm.Position{PC: machine.Stubs.ReturnToInterpreter, SP: frame})
	body := x.top().header().Body.Get()
	var err error
	x.result, err = t.JNI.FinishCall(t, body.Method)
	return x.leaveNative(body, err)
}

// isOptimized also serves for the address of a fault, which is never that of a method's first instruction.
func isOptimized(p vm.Position) bool { return compiled.OptimizedAt(p.PC) != nil }

func (x *execution) takeArguments() {
	for i, r := range machine.ArgRegisters {
		x.t.Args[i] = x.t.GPR[r&15]
	}
}

// takeCall makes a call that machine code has left to the interpreter.
func (x *execution) takeCall(m *class.Method) state {
	x.takeArguments()
	x.callee = m
	if m.IsNative() {
		if body := x.t.BodyOf(m); body.Budget <= 0 {
			x.t.Compiler.Compile(x.t, body) // for the calls to come
		} else if body.Function.Load() != 0 && x.t.JNI != nil {
			x.t.JNI.MakeEntry(body)
		}
	}
	if m.Linker != class.NoLinker {
		return calling
	}
	return x.enter()
}

// takeOver sets up compiled code at pc to go on with the top frame.
func (x *execution) takeOver(pc mem.Addr, body *class.Body) state {
	for i, r := range machine.ArgRegisters[:min(len(machine.ArgRegisters), int(body.Method.ArgSlots))] {
		x.t.GPR[r&15] = *x.top().local(uintptr(i))
	}
	x.t.Continue(pc, x.t.Top.SP)
	return running
}
