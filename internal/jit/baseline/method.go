package baseline

import (
	"bytes"
	"math"
	"slices"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/bytecode/flow"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/jit/intrinsic"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// method is the state of one compilation.
type method struct {
	masm.Emitter
	code.Description
	instruments
	vm   *vm.VM
	late lateStubs
	flow flow.Analysis

	bci, next int  // the current instruction, and the first that it has not consumed
	live      bool // control can arrive here from the instruction before
	scope     scope
	inlining  inlining

	stack   []value // the operand stack, slot by slot
	flushed int     // the stack below this is all in the frame
	locals  cache
	locked  registers // what the current instruction is using
	victim  Reg       // the register that last lost its local
	loop    loop

	targetAt []int32 // by bci: 1 + an index into targets, or 0
	targets  []target
	throws   []throw
	spills   []spill
	bailouts []bailout
	saved    []value // what the bailouts' stacks are made from

	entry         Label
	constantLocal localSet // the locals that are not null anywhere in the method
	usesMonitors  bool
}

// maxStack bounds the work at each branch target. A late instruction names a slot in 16 bits, which
// bounds the locals.
const maxStack = 4096

// compile emits the code of a body, or reports that it should stay with the interpreter.
func (c *method) compile(body *class.Body, level code.Level) bool {
	c.Reset()
	c.Body, c.Sites, c.Entrances = body, c.Sites[:0], c.Entrances[:0]
	c.entry = c.Here()
	hasIntrinsic := intrinsic.Emit(&c.Emitter, c.vm, body.Method)
	if hasIntrinsic {
		level = code.Plain
	}
	c.instrument(level)
	if len(body.Bytes) == 0 {
		c.LeaveToInterpreter(body.Method)
		return hasIntrinsic
	}
	if body.MaxStack > maxStack || int(body.MaxLocals)+int(body.MaxStack) > math.MaxUint16 {
		return false
	}
	c.prepare()
	declined, unlocked := c.prologue()
	c.translate()
	c.emitBailouts()
	c.emitThrows()
	c.emitLoopEntrances()
	if body.Method.IsSynchronized() {
		c.Bind(unlocked)
		c.Add(Q, RSP, Imm(int32(body.FrameSize)))
	}
	c.Bind(declined)
	c.LeaveToInterpreter(body.Method)
	return true
}

func (c *method) prepare() {
	m := vm.FlowMethod(c.Body)
	c.flow.Analyze(&m)
	text := c.Body.Bytes
	c.targetAt = slices.Grow(c.targetAt[:0], len(text))[:len(text)]
	clear(c.targetAt)
	c.stack, c.targets, c.throws, c.spills = c.stack[:0], c.targets[:0], c.throws[:0], c.spills[:0]
	c.bailouts, c.saved = c.bailouts[:0], c.saved[:0]
	c.flushed, c.loop, c.scope, c.live = 0, loop{}, scope{body: c.Body}, true

	// Searching the bytes may mistake an operand for an opcode, which errs on the safe side.
	has := func(pattern ...byte) bool { return bytes.Contains(text, pattern) }
	c.usesMonitors = has(byte(bytecode.Monitorenter))
	c.locals, c.constantLocal = cache{}, 0
	if !c.Body.Method.IsStatic() {
		c.locals.nonNull = localBit(0)
		if !has(byte(bytecode.Astore0)) && !has(byte(bytecode.Astore), 0) {
			c.constantLocal = localBit(0)
		}
	}
}

// prologue builds the frame. A call that needs more than that is left to the interpreter, through
// the first label before there is a frame, and through the second after.
func (c *method) prologue() (declined, unlocked Label) {
	m := c.Body.Method
	declined, unlocked = c.NewLabel(), c.NewLabel()
	c.Lea(Q, RAX, At(RSP, -int32(c.Body.FrameSize)))
	c.Poll(RAX, declined)
	c.spendOnCall(declined)
	c.Mov(Q, RSP, RAX)
	if m.IsSynchronized() {
		if m.IsStatic() {
			c.Mov(L, RBX, c.Root(m.Class.Mirror))
		} else {
			c.Mov(L, RBX, masm.Arg(0))
		}
		c.CallTo(c.Stubs.LockMethod)
		c.Jump(NotEqual, unlocked)
	}
	for slot := range arguments(m.Descriptor, !m.IsStatic()) {
		from := masm.Arg(slot)
		c.copy(masm.Slot(slot), from)
		if from.IsReg() {
			c.locals.set(from, slot)
		}
	}
	if !c.flow.Marks[0].Is(flow.LoopHeader) {
		c.addEntrance(0)
	}
	c.countCall()
	return declined, unlocked
}

// arguments yields the first slot of each argument.
func arguments(descriptor string, hasReceiver bool) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		slot := 0
		if hasReceiver {
			if slot++; !yield(0) {
				return
			}
		}
		for p := range classfile.Parameters(descriptor) {
			if !yield(slot) {
				return
			}
			slot += classfile.KindOf(p).Slots()
		}
	}
}

func (c *method) translate() {
	text, marks := c.Body.Bytes, c.flow.Marks
	for c.bci = 0; c.bci < len(text); c.bci = c.next {
		c.next = c.bci + 1
		if marks[c.bci].Is(flow.BranchTarget | flow.HandlerEntry) {
			c.startBlock()
		}
		if !c.live {
			continue
		}
		if len(c.stack)-c.flushed > maxLazy {
			c.flush(len(c.stack))
		}
		in := bytecode.Decode(text, c.bci)
		c.next = c.bci + in.Length
		if c.profile != nil {
			c.countClass(in)
		}
		c.instruction(in)
	}
}

// addEntrance lets the interpreter hand over its frame here. It returns the index in Entrances.
func (c *method) addEntrance(bci int) int {
	c.Entrances = append(c.Entrances, code.Entrance{BCI: uint32(bci), Offset: uint32(c.Len())})
	return len(c.Entrances) - 1
}

// afterCall records the call just emitted, during which the frame holds depth slots of the stack.
func (c *method) afterCall(depth int) {
	c.Sites = append(c.Sites, code.Site{Offset: uint32(c.Len()), BCI: uint16(c.bci), Depth: uint16(depth)})
}

// checksNull comes before a machine instruction that faults if the stack's i-th value, which is
// in r, is null. Inlined code has no frame to throw from, and must test.
func (c *method) checksNull(i int, r Reg) {
	switch {
	case c.isNonNull(i):
	case c.inlined() && !c.inlining.mayFault:
		c.Test(L, r, r)
		c.Jump(Zero, c.bailLabel())
	default:
		c.Sites = append(c.Sites, code.Site{Offset: uint32(c.Len() + 1), BCI: uint16(c.bci)})
	}
	c.inlining.mayFault = false
	c.setNonNull(i)
}

// callStub has a stub execute the current instruction, whose operands have been flushed.
func (c *method) callStub(stub mem.Addr, in bytecode.Instruction) {
	c.CallTo(stub)
	c.afterCall(len(c.stack))
	pops, pushes := in.StackEffect(&c.scope.body.Pool.Pool)
	c.finishCall(pops, len(pushes))
}

// finishCall replaces the operands of a call with its result.
func (c *method) finishCall(pops, resultSlots int) {
	c.drop(pops)
	c.locals.valid = 0
	if resultSlots > 0 {
		c.push(inRegister(RAX), resultSlots)
	}
}

// step leaves the current instruction to the interpreter.
func (c *method) step(in bytecode.Instruction) {
	c.flush(len(c.stack))
	c.callStub(c.Stubs.Step, in)
}

// A throw is the out-of-line code that has the interpreter find what is wrong with an instruction.
type throw struct {
	label      Label
	bci, depth int
	end        int // its spills end here, and start where those of the throw before end
}

// A spill is a value that a throw has to write to the frame.
type spill struct {
	index int
	value value
}

// throwLabel returns where to go if the current instruction, with the stack as it is now, is bound to throw.
func (c *method) throwLabel() Label {
	if c.inlined() {
		return c.bailLabel()
	}
	for i := c.flushed; i < len(c.stack); i++ {
		if v := c.located(c.stack[i]); v.place != frame && v.place != filler {
			c.spills = append(c.spills, spill{i, v})
		}
	}
	l := c.NewLabel()
	c.throws = append(c.throws, throw{l, c.bci, len(c.stack), len(c.spills)})
	return l
}

func (c *method) emitThrows() {
	c.locals.valid = 0
	start := 0
	for _, t := range c.throws {
		c.Bind(t.label)
		for _, s := range c.spills[start:t.end] {
			c.move(c.slot(s.index), s.value, s.index)
		}
		c.CallTo(c.Stubs.Step)
		c.bci, start = t.bci, t.end
		c.afterCall(t.depth)
	}
}
