package interp

import (
	"fmt"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// nullZone covers every address that a field of the null object can have.
const nullZone = mem.Addr(mem.MiB)

// callMachineCode sets up the call of the callee's Entry.
func (x *execution) callMachineCode() state {
	t := x.t
	for i, r := range machine.ArgRegisters {
		t.GPR[r&15] = t.Args[i]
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
	request := t.Resume()
	x.setTop(vm.Position{PC: t.PC, SP: t.SP()})
	switch request {
	case machine.RequestInvoke:
		for i, r := range machine.ArgRegisters {
			t.Args[i] = t.GPR[r&15]
		}
		x.callee = mem.At[class.Method](mem.Addr(t.GPR[machine.MethodRegister]))
		if x.callee.Linker != class.NoLinker {
			return calling
		}
		return x.enter()
	case machine.RequestReturn:
		x.result = t.GPR[machine.ResultRegister]
		return x.deliver()
	case machine.RequestStep:
		resume := t.Top.PC
		body, bci, depth := t.Compiler.FrameAt(resume)
		x.adopt(x.top(), body, bci, depth)
		return x.step(resume)
	case machine.RequestPoll:
		if err := t.Poll(); err != nil {
			return unwinding
		}
		return running
	case machine.RequestFault:
		body, bci, _ := t.Compiler.FrameAt(t.PC + 1)
		x.adopt(x.top(), body, bci, 0)
		if t.FaultAddress < nullZone {
			return x.raise(throwNull(t))
		}
		return x.raise(t.Throw(library.InternalError, "a fault occurred in an unsafe memory access operation"))
	default:
		panic(fmt.Sprintf("compiled code at %#x made request %d", t.PC, request))
	}
}
