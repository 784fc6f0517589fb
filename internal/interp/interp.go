// Package interp executes bytecode, and is the hub through which control passes between Go and
// compiled code.
//
// Java frames are on the thread's machine stack, never on Go's: a Java call does not recurse.
// The work is in three layers.
//
//   - run (loop.go) executes the common case of every instruction, with its state in registers.
//     It never allocates slowly, throws or waits; it returns at the instruction that needs to.
//   - execution.step (step.go) executes such an instruction in full. Compiled code has it do the
//     same on compiled frames, which have the same layout.
//   - Interpreter.Invoke moves between the states of an execution: calling, interpreting, running
//     machine code, returning and unwinding. Between states, Thread.Top is the newest frame.
//
// What a debugger needs is in trace.go.
package interp

import (
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Interpreter implements vm.Invoker.
type Interpreter struct{}

// state is what an execution does next.
type state uint8

const (
	calling      state = iota // call execution.callee from the top frame, with Local.Args
	interpreting              // interpret the top frame from its header's BCI and Depth
	running                   // resume machine code from Local.Registers
	returning                 // give execution.result to the top frame
	unwinding                 // throw the pending exception at the top frame
	finished                  // a HostFrame is on top
)

// execution is one call from Go into Java.
type execution struct {
	t      *vm.Thread
	callee *class.Method
	result uint64
	err    error
}

// Invoke implements vm.Invoker.
func (Interpreter) Invoke(t *vm.Thread, m *class.Method, args []uint64) (uint64, error) {
	top, free := t.Top, t.Free
	host := mem.AlignDown(free.Minus(mem.SizeOf[vm.HostFrame]()), mem.Word)
	*mem.At[vm.HostFrame](host) = vm.HostFrame{PC: top.PC, Above: top.SP.Since(host)}
	copy(t.Args[:], args)
	x := execution{t: t, callee: m}
	x.setTop(vm.Position{PC: machine.Stubs.ReturnToHost, SP: host})
	x.finish(calling, host, t.Mark())
	t.Top, t.Free = top, free
	return x.result, x.err
}

// Adopt implements vm.Invoker.
func (Interpreter) Adopt(t *vm.Thread, r *vm.Reentry) (uint64, error) {
	x := execution{t: t}
	next := x.serve(t.Request)
	t.Release(vm.Mark(r.HandleTop))
	x.finish(next, mem.AddrOf(r), t.Mark())
	return x.result, x.err
}

// finish goes from state to state until the HostFrame at host is on top.
func (x *execution) finish(next state, host mem.Addr, mark vm.Mark) {
	for t := x.t; next != finished || t.Top.SP != host; t.Release(mark) {
		switch next {
		case calling:
			next = x.call()
		case interpreting:
			next = x.interpret()
		case running:
			next = x.runMachineCode()
		case returning:
			next = x.deliver()
		case unwinding:
			next = x.unwind()
		default:
			next = x.leaveContinuation()
		}
	}
}

func (x *execution) setTop(p vm.Position) { x.t.SetTop(p) }

// adopt makes the frame at fp the top one, as an interpreted frame in the given state.
func (x *execution) adopt(fp frame, body *class.Body, bci, depth int) {
	*fp.header() = vm.FrameHeader{Body: mem.LowOf(body), BCI: uint16(bci), Depth: uint32(depth)}
	x.setTop(vm.Position{PC: machine.Stubs.ReturnToInterpreter, SP: mem.Addr(fp)})
}

func (x *execution) top() frame { return frame(x.t.Top.SP) }

// interpret runs the top frame, and the frames that it calls and returns to, until another state is due.
func (x *execution) interpret() state {
	if x.t.Traced.Load() {
		return x.trace()
	}
	fp := x.top()
	h := fp.header()
	fp, pc, sp, looping := run(x.t.Local, fp, codeAt(h.Body.Get(), int(h.BCI)), fp.stackAt(int(h.Depth)))
	body := fp.body()
	x.adopt(fp, body, pc.bci(body), fp.depthOf(sp))
	if looping {
		return x.loopAround(body)
	}
	if pc.op() == bytecode.Trap {
		return x.trace()
	}
	return x.step(machine.Stubs.ReturnToInterpreter, true)
}

// loopAround does what is due after a backward branch.
func (x *execution) loopAround(body *class.Body) state {
	if err := x.t.Poll(); err != nil {
		return unwinding
	}
	return x.proceed(body)
}

// proceed goes on with the top frame in compiled code, if there is some or should be.
func (x *execution) proceed(body *class.Body) state {
	compiler := x.t.Compiler
	if body.Budget <= 0 {
		if compiler == nil {
			body.Budget = 1 << 30
		} else {
			compiler.Compile(x.t, body)
		}
	}
	if body.Compiled.Load() != 0 && !x.t.Traced.Load() {
		bci := int(x.top().header().BCI)
		if body.Profile.Load() != 0 && x.t.Optimizer.TakeOver(x.t, body, bci) {
			return running
		}
		if pc := compiler.ResumeAt(body, bci); pc != 0 {
			return x.takeOver(pc, body)
		}
	}
	return interpreting
}
