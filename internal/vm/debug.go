package vm

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

// A debugger has two ways to get control, and code that meets neither runs as it always does.
//
// A trap is an opcode that the interpreter's loop does not know, in a copy of a body's bytecode. A
// body with traps is not compiled.
//
// A traced thread runs one instruction at a time. It enters no machine code, and each baseline frame
// becomes an interpreted one when its call returns.

// Debugger is the part of Agents that follows execution. Each method is about the top frame, which
// is interpreted or native, and may run C and Java code.
type Debugger interface {
	// Pause waits for as long as the thread is suspended. It runs no code.
	Pause(t *Thread)
	// IsSuspended reports whether Pause would wait. It reaches no safepoint.
	IsSuspended(t *Thread) bool

	// Entered comes when a traced thread has begun a method.
	Entered(t *Thread)
	// Executing comes before a trap, and before each instruction of a traced thread. It ends the
	// tracing when there is no more need for it.
	Executing(t *Thread)
	// Accessing follows Executing for a field instruction, which has been resolved.
	Accessing(t *Thread, f *class.Field, store bool)
	// Leaving follows Executing for a return, and comes too when a traced thread's native method has
	// returned. With Debugging it also comes for each frame that the pending exception ends. It
	// returns the result, which may have moved.
	Leaving(t *Thread, result uint64) uint64

	// Throwing comes, with Debugging, for each frame that the pending exception reaches. Catcher
	// finds the frame that will catch it, with the BCI of the handler, or else one with no Body.
	Throwing(t *Thread, catcher func() Frame)
	// Caught comes, with Debugging, before the first instruction of a handler.
	Caught(t *Thread)
	// BodyMade comes, with Debugging, before a new body can run. It reaches no safepoint.
	BodyMade(body *class.Body)
}

// debugState is a thread's part in this.
type debugState struct {
	// Departure is set while the thread is stopped.
	Departure *Departure
	// Switching says that the thread is between a carrier and a virtual thread, where agents do not see it.
	Switching bool
	// Unsuspendable says that it holds a lock which other threads, and so debuggers, depend on.
	Unsuspendable bool
	// Reported is the identity hash of the exception that agents were last told of, until it is caught.
	Reported int32
}

// Departure is a debugger's order to end a frame before its next instruction.
type Departure struct {
	SP mem.Addr
	// Again has the caller repeat its call. Otherwise the frame returns Object, which is one of the
	// Globals, or if that is 0, Result.
	Again  bool
	Result uint64
	Object class.Root
}

// StartDebugging makes frames keep what a debugger may ask for, which those of optimized code do
// not. It comes before any Java code has run.
func (v *VM) StartDebugging() {
	if v.Debugging, v.frameMaps.held, v.Optimizer = true, true, nil; v.Compiler != nil {
		v.Compiler = v.Compiler.Baseline()
	}
}

// Trace has a stopped thread, or the current one, go to the Debugger before its next instruction.
// Optimized code goes on to its next poll first.
func (t *Thread) Trace() {
	t.Traced.Store(true)
	t.Limit.Store(^uintptr(0))
}

// IsDeparting reports whether the top frame has a Departure.
func (t *Thread) IsDeparting() bool { return t.Departure != nil && t.Departure.SP == t.Top.SP }

// SetTraps has the interpreter read a copy of a body's bytecode that has traps, or with nil the
// bytecode itself. The threads are stopped, or the body is new. Code that has inlined the body is
// the caller's concern.
func (v *VM) SetTraps(body *class.Body, text []byte) {
	was := body.Trapped
	if body.Trapped = text != nil; text == nil {
		text = body.Bytes
	}
	if body.Start = mem.StartOf(text); body.Trapped != was {
		v.DropCode(body)
	}
}

// CanRepeatCall reports whether the call that made a frame of a stopped thread can be taken back.
// That of a method-handle linker cannot, because its last argument is gone.
func (v *VM) CanRepeatCall(f *Frame) bool {
	p := Caller(f.Body, f.SP)
	if p.PC == machine.Stubs.ReturnToHost {
		return false
	}
	caller := v.FrameAt(p)
	return v.argumentsOfCall(&caller) <= int(f.Method().ArgSlots)
}

func (v *VM) argumentsOfCall(caller *Frame) int {
	return v.frameMaps.depth(caller.Body, caller.BCI) - int(v.inCall(caller).Depth)
}

// RepeatCall pops the top frame, which holds no monitor, and leaves its caller about to call again.
// The arguments are the present values of the parameters.
func (t *Thread) RepeatCall() {
	f := t.FrameAt(t.Top)
	caller := t.FrameAt(Caller(f.Body, f.SP))
	count := t.argumentsOfCall(&caller)
	referenceArguments(f.Method(), func(slot int) bool {
		if !t.HoldsReference(&f, slot) { // the method has put the variable to another use
			f.Slots()[slot] = 0
		}
		return true
	})
	caller.Depth = t.frameMaps.depth(caller.Body, caller.BCI)
	copy(caller.Slots()[len(caller.Slots())-count:], f.Slots())
	*mem.At[FrameHeader](caller.SP) = FrameHeader{Body: mem.LowOf(caller.Body), BCI: uint16(caller.BCI), Depth: uint32(caller.Depth)}
	t.SetTop(Position{PC: machine.Stubs.ReturnToInterpreter, SP: caller.SP})
}

// HoldsReference reports whether the collector keeps a slot of a frame up to date.
func (v *VM) HoldsReference(f *Frame, slot int) (holds bool) {
	v.referenceSlots(f, func(i int) bool {
		holds = holds || i == slot
		return true
	})
	return holds
}

// DropCode sends a body's frames and calls back to the interpreter. The threads are stopped, or the body is new.
func (v *VM) DropCode(body *class.Body) {
	if body.Compiled.Load() != 0 {
		code.Abandon(body)
	}
	if v.Compiler != nil {
		body.Budget = v.Compiler.Budget(body)
	}
}
