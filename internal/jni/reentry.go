package jni

import (
	x86 "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// The functions that call Java do so in machine code, which leaves a vm.Reentry on the stack and calls
// the method's Entry. If the Java code then yields, Go first takes over each call that it has missed,
// from the oldest on, so that its own frames nest as if it had made them.

// reentry is the frame of that code.
type reentry struct {
	vm.Reentry
	method  mem.Low[class.Method]
	made    vm.Handle // the object that a constructor is called for
	style   uint64
	request uint64
	// registers has the arguments as a variadic function saves them, and kept what C expects preserved.
	registers [savedSize / 8]uint64
	kept      [len(calleeSaved)]uint64

	returnAddress mem.Addr // the arguments on the stack follow
}

var calleeSaved = [...]x86.Reg{x86.RBX, x86.RBP, x86.R12, x86.R13, x86.R14, x86.R15}

// choice is how a function finds the method to call.
type choice uint8

const (
	noCall choice = iota
	byReceiver
	nonvirtual
	static
	constructor
	bufferConstructor // NewDirectByteBuffer
	choiceCount
)

// A style is a form, and whether C expects an object.
const (
	formMask    = 3
	givesObject = 4
)

// adopt takes over the oldest call that machine code has made, and sets up its return to C.
func (c *call) adopt() {
	at, top, free := mem.AddrOf(c.TakeReentry()), c.Top, c.Free
	r := mem.At[reentry](at)
	result, err := c.Invoker.Adopt(c.Thread, &r.Reentry)
	c.Top, c.Free = top, free
	switch {
	case err != nil:
		result = 0
	case r.made != 0:
		result = uint64(r.made)
	case r.style&givesObject == 0:
	case r.method.Get().Result == classfile.Reference:
		result = uint64(c.newLocal(heap.Ref(result)))
	default:
		result = 0
	}
	c.GPR[machine.RAX] = result
	c.Continue(c.jni.leaveReentry, at)
}

// The registers of the code, once it has saved C's.
const (
	callee      = x86.RBX
	nextSlot    = x86.R13 // in Local.Args
	savedArea   = x86.R14
	nextInteger = x86.R12 // an offset in savedArea, like nextFloat
	nextFloat   = x86.RBP
	nextOnStack = x86.R8
)

// reentryWriter writes that code.
type reentryWriter struct {
	*generator
	layout reentry
	giveUp x86.Label
}

func inFrame[F any](w *reentryWriter, field *F) x86.Operand {
	return x86.At(x86.RSP, offset(&w.layout, field))
}

func (w *reentryWriter) size() int32 { return offset(&w.layout, &w.layout.returnAddress) }

// reentries writes the shared code, which is jumped to with the request in R10 and the style in R11.
func (g *generator) reentries() {
	w := &reentryWriter{generator: g, giveUp: g.NewLabel()}
	r, read := &w.layout, g.NewLabel()
	for how := byReceiver; how < choiceCount; how++ {
		g.callJava[how] = g.Here()
		w.enter()
		first := w.choose(how)
		g.MovImm(nextInteger, int64(8*first))
		g.Jump(x86.Always, read)
	}
	g.Bind(w.giveUp)
	g.Mov(x86.Q, x86.R10, inFrame(w, &r.request))
	w.leave()
	g.Jump(x86.Always, g.byEnv)

	g.Bind(read)
	w.findArguments()
	w.readArguments()
	w.call()
	w.giveResult()
	g.entry(&g.leaveReentry)
	g.Mov(x86.Q, x86.X0, x86.RAX)
	w.leave()
	g.Ret()
}

// enter builds the frame and makes the thread Running. What follows leaves the arguments alone until
// it can no longer give up.
func (w *reentryWriter) enter() {
	r := &w.layout
	w.Mov(x86.L, x86.RAX, w.own(w.local.exception))
	w.Or(x86.L, x86.RAX, w.own(w.local.critical))
	w.Or(x86.L, x86.RAX, w.own(w.local.traced))
	w.Jump(x86.NotZero, w.byEnv)
	w.Sub(x86.Q, x86.RSP, x86.Imm(w.size()))
	for n, register := range calleeSaved {
		w.Mov(x86.Q, inFrame(w, &r.kept[n]), register)
	}
	w.Mov(x86.Q, inFrame(w, &r.request), x86.R10)
	w.Mov(x86.Q, inFrame(w, &r.style), x86.R11)
	w.Mov(x86.Q, inFrame(w, &r.made), x86.RAX)
	w.Lea(x86.Q, entryLocal, x86.At(env, -w.local.env))
	w.Lea(x86.Q, nextSlot, w.own(w.local.args))
	w.leaveSafe(w.giveUp)
	w.Test(x86.B, x86.R11, x86.Imm(givesObject))
	primitive := w.Skip(x86.Zero)
	w.needHandle(w.giveUp)
	w.Bind(primitive)
}

func (w *reentryWriter) leave() {
	for n, register := range calleeSaved {
		w.Mov(x86.Q, register, inFrame(w, &w.layout.kept[n]))
	}
	w.Add(x86.Q, x86.RSP, x86.Imm(w.size()))
}

func (w *reentryWriter) testAccess(flags classfile.Access) {
	var m class.Method
	w.Test(x86.W, x86.At(callee, offset(&m, &m.Access)), x86.Imm(int32(flags)))
}

// choose finds the callee and passes any receiver. It returns the first of the function's arguments
// that is for the method.
func (w *reentryWriter) choose(how choice) (first int) {
	first = 3
	switch how {
	case nonvirtual:
		w.Mov(x86.Q, callee, arg3)
		first++
	case bufferConstructor:
		w.loadKnown(callee, &w.data.bufferConstructor, w.giveUp)
		first = 1
	default:
		w.Mov(x86.Q, callee, arg2)
	}
	if w.testAccess(classfile.Static); how == static {
		w.Jump(x86.Zero, w.giveUp)
		return first
	}
	w.Jump(x86.NotZero, w.giveUp)
	if how == constructor || how == bufferConstructor {
		w.allocate(how)
	} else {
		w.loadRef(x86.RBP, arg1)
		w.Jump(x86.Zero, w.giveUp)
	}
	if how == byReceiver {
		w.dispatch(x86.RBP)
	}
	w.Mov(x86.Q, x86.At(nextSlot, 0), x86.RBP)
	w.Add(x86.Q, nextSlot, x86.Imm(8))
	return first
}

// allocate leaves the object for a constructor in RBP.
func (w *reentryWriter) allocate(how choice) {
	const c = x86.R14
	if how == constructor {
		w.loadObject()
		w.Mov(x86.L, c, x86.At(x86.RAX, int32(heap.DescribedOffset)))
	} else {
		var m class.Method
		w.Mov(x86.Q, c, x86.At(callee, offset(&m, &m.Class)))
	}
	w.newInstance(x86.RBP, c, w.giveUp)
	w.Mov(x86.L, x86.RAX, x86.RBP)
	w.newLocal(w.giveUp)
	w.Mov(x86.Q, inFrame(w, &w.layout.made), x86.RAX)
}

// dispatch replaces the callee with the method that it selects for a receiver.
func (w *reentryWriter) dispatch(receiver x86.Reg) {
	var m class.Method
	var c class.Class
	var s class.Selector
	const actual, table, at = x86.R14, x86.R10, x86.R11
	chosen, bySelector := w.NewLabel(), w.NewLabel()
	w.testAccess(classfile.Private | classfile.Final)
	w.Jump(x86.NotZero, chosen)
	w.LoadClass(actual, w.Field(receiver, 0))
	w.Mov(x86.Q, x86.RAX, x86.At(callee, offset(&m, &m.Class)))
	w.Test(x86.W, x86.At(x86.RAX, masm.ClassAccess), x86.Imm(int32(classfile.Interface)))
	w.Jump(x86.NotZero, bySelector)
	w.Test(x86.W, x86.At(x86.RAX, masm.ClassAccess), x86.Imm(int32(classfile.Final)))
	w.Jump(x86.NotZero, chosen)
	w.Movzx(x86.W, x86.RAX, x86.At(callee, offset(&m, &m.VIndex)))
	w.Cmp(x86.L, x86.RAX, x86.At(actual, offset(&c, &c.VTableLength))) // which NoVIndex is beyond
	w.Jump(x86.AboveEqual, w.giveUp)
	w.Mov(x86.L, callee, x86.Indexed(actual, x86.RAX, 4, int32(class.VTableOffset())))
	w.Jump(x86.Always, chosen)

	// C has no Selector, so look through those that the class has met. Go adds one that is missing.
	w.Bind(bySelector)
	w.Mov(x86.Q, at, x86.At(actual, offset(&c, &c.Dispatch)))
	w.Mov(x86.L, table, at)
	w.Shift(x86.SHR, x86.Q, at, x86.Imm(32))
	w.Add(x86.L, at, x86.Imm(8))
	next := w.Here()
	w.Sub(x86.L, at, x86.Imm(8))
	w.Jump(x86.Below, w.giveUp)
	w.Mov(x86.L, x86.RAX, x86.Indexed(table, at, 1, 0))
	w.Test(x86.L, x86.RAX, x86.RAX)
	w.Jump(x86.Zero, next)
	w.Cmp(x86.Q, callee, x86.At(x86.RAX, offset(&s, &s.Method)))
	w.Jump(x86.NotEqual, next)
	w.Mov(x86.L, callee, x86.Indexed(table, at, 1, 4))
	w.Bind(chosen)
}

// findArguments is arguments.start, with nextInteger at the function's first for the method.
func (w *reentryWriter) findArguments() {
	var list cVaList
	r, found := &w.layout, w.NewLabel()
	for n, register := range integerArguments {
		w.Mov(x86.Q, inFrame(w, &r.registers[n]), x86.Reg(register))
	}
	w.Lea(x86.Q, savedArea, inFrame(w, &r.registers))
	w.Mov(x86.Q, x86.RAX, x86.Indexed(savedArea, nextInteger, 1, 0))
	w.Mov(x86.L, x86.RCX, inFrame(w, &r.style))
	w.And(x86.L, x86.RCX, x86.Imm(formMask))
	w.Cmp(x86.L, x86.RCX, x86.Imm(int32(vaList)))
	isVariadic, isArray := w.Skip(x86.Below), w.Skip(x86.Above)
	w.Mov(x86.L, nextInteger, x86.At(x86.RAX, offset(&list, &list.integerOffset)))
	w.Mov(x86.L, nextFloat, x86.At(x86.RAX, offset(&list, &list.floatOffset)))
	w.Mov(x86.Q, nextOnStack, x86.At(x86.RAX, offset(&list, &list.rest)))
	w.Mov(x86.Q, savedArea, x86.At(x86.RAX, offset(&list, &list.registers)))
	w.Jump(x86.Always, found)

	w.Bind(isArray)
	w.MovImm(nextInteger, int64(savedFloats))
	w.MovImm(nextFloat, int64(savedSize))
	w.Mov(x86.Q, nextOnStack, x86.RAX)
	w.Jump(x86.Always, found)

	w.Bind(isVariadic)
	for n := range len(machine.Registers{}.XMM) {
		w.Mov(x86.Q, x86.At(savedArea, int32(savedFloats+savedFloatSize*n)), x86.X0+x86.Reg(n))
	}
	w.MovImm(nextFloat, int64(savedFloats))
	w.Lea(x86.Q, nextOnStack, x86.At(x86.RSP, w.size()+int32(mem.Word)))
	w.Bind(found)
}

// take is arguments.next, into RAX.
func (w *reentryWriter) take(next x86.Reg, end, step int) {
	w.Cmp(x86.L, next, x86.Imm(int32(end)))
	onStack := w.Skip(x86.AboveEqual)
	w.Mov(x86.Q, x86.RAX, x86.Indexed(savedArea, next, 1, 0))
	w.Add(x86.L, next, x86.Imm(int32(step)))
	taken := w.Skip(x86.Always)
	w.Bind(onStack)
	w.Mov(x86.Q, x86.RAX, x86.At(nextOnStack, 0))
	w.Add(x86.Q, nextOnStack, x86.Imm(8))
	w.Bind(taken)
}

// readArguments fills Local.Args by the callee's descriptor, which takes less time than finding
// anything that had been prepared for the method would.
func (w *reentryWriter) readArguments() {
	const text, letter = x86.RSI, x86.RCX
	var m class.Method
	readLetter := func() {
		w.Add(x86.Q, text, x86.Imm(1))
		w.Movzx(x86.B, letter, x86.At(text, 0))
	}
	is := func(c byte) { w.Cmp(x86.L, letter, x86.Imm(int32(c))) }
	next, done := w.NewLabel(), w.NewLabel()
	store := func(kind classfile.Kind) {
		w.Mov(x86.Q, x86.At(nextSlot, 0), x86.RAX)
		w.Add(x86.Q, nextSlot, x86.Imm(int32(8*kind.Slots())))
		w.Jump(x86.Always, next)
	}
	w.Mov(x86.Q, text, x86.At(callee, offset(&m, &m.Descriptor)))
	w.Bind(next)
	readLetter()
	is(')')
	w.Jump(x86.Equal, done)
	for _, kind := range [...]classfile.Kind{
		classfile.Int, classfile.Long, classfile.Boolean, classfile.Double, classfile.Float, classfile.Byte, classfile.Char, classfile.Short,
	} {
		is(kind.Descriptor())
		other := w.Skip(x86.NotEqual)
		if !isFloating(kind) {
			w.take(nextInteger, savedFloats, 8)
			w.resultToSlot(kind)
		} else if w.take(nextFloat, savedSize, savedFloatSize); kind == classfile.Float {
			w.Test(x86.B, inFrame(w, &w.layout.style), x86.Imm(int32(valueArray)))
			exact := w.Skip(x86.NotZero)
			w.Mov(x86.Q, x86.X0, x86.RAX) // C has promoted it
			w.Scalar(x86.FCVT, x86.Q, x86.X0, x86.X0)
			w.Mov(x86.L, x86.RAX, x86.X0)
			w.Bind(exact)
		}
		store(kind)
		w.Bind(other)
	}
	w.Sub(x86.Q, text, x86.Imm(1))
	dimension := w.Here()
	readLetter()
	is('[')
	w.Jump(x86.Equal, dimension)
	is('L')
	unnamed := w.Skip(x86.NotEqual)
	name := w.Here()
	readLetter()
	is(';')
	w.Jump(x86.NotEqual, name)
	w.Bind(unnamed)
	w.take(nextInteger, savedFloats, 8)
	w.resultToSlot(classfile.Reference)
	store(classfile.Reference)
	w.Bind(done)
}

func ownField(field int32) x86.Operand { return x86.At(entryLocal, field) }

// call turns the thread from C to Java, calls, and turns it back.
func (w *reentryWriter) call() {
	var p vm.Position
	r, returned := &w.layout, w.NewLabel()
	move := func(to, from x86.Operand) {
		w.Mov(x86.Q, x86.RCX, from)
		w.Mov(x86.Q, to, x86.RCX)
	}
	w.Mov(x86.L, inFrame(w, &r.method), callee)
	move(inFrame(w, &r.Older), ownField(w.local.reentry))
	move(inFrame(w, &r.HandleFloor), ownField(w.local.handleFloor))
	move(inFrame(w, &r.HandleTop), ownField(w.local.handleTop))
	move(inFrame(w, &r.NativeFrame), ownField(w.local.nativeFrame))
	w.MovImm(x86.RAX, int64(machine.Stubs.ReturnToInterpreter))
	w.Test(x86.Q, x86.RCX, x86.RCX)
	named := w.Skip(x86.NotZero)
	w.Mov(x86.Q, x86.RAX, ownField(w.local.callerOfC+offset(&p, &p.PC)))
	w.Mov(x86.Q, x86.RCX, ownField(w.local.callerOfC+offset(&p, &p.SP)))
	w.Bind(named)
	w.Sub(x86.Q, x86.RCX, x86.RSP)
	w.Mov(x86.Q, inFrame(w, &r.PC), x86.RAX)
	w.Mov(x86.Q, inFrame(w, &r.Above), x86.RCX)

	w.Mov(x86.Q, ownField(w.local.nativeFrame), x86.Imm(0))
	w.Mov(x86.B, ownField(w.local.inC), x86.Imm(0))
	w.Mov(x86.Q, ownField(w.local.reentry), x86.RSP)
	w.LeaLabel(x86.RAX, returned)
	w.Mov(x86.Q, inFrame(w, &r.Return), x86.RAX)
	for n, register := range machine.ArgRegisters {
		w.Mov(x86.Q, x86.Reg(register), ownField(w.local.args+int32(8*n)))
	}
	w.jumpFar(cFunction(machine.Stubs.CallFromHost))

	w.Bind(returned)
	move(ownField(w.local.reentry), inFrame(w, &r.Older))
	w.Mov(x86.B, ownField(w.local.inC), x86.Imm(1))
	move(ownField(w.local.nativeFrame), inFrame(w, &r.NativeFrame))
	move(ownField(w.local.handleFloor), inFrame(w, &r.HandleFloor))
}

// giveResult does what adopt does with a result, and makes the thread safe.
func (w *reentryWriter) giveResult() {
	var m class.Method
	r, done := &w.layout, w.NewLabel()
	w.Lea(x86.Q, env, ownField(w.local.env))
	w.Test(x86.B, inFrame(w, &r.style), x86.Imm(givesObject))
	w.Jump(x86.Zero, done)
	w.Mov(x86.L, callee, inFrame(w, &r.method))
	w.Cmp(x86.B, x86.At(callee, offset(&m, &m.Result)), x86.Imm(int32(classfile.Reference)))
	w.Cmov(x86.NotEqual, x86.Q, x86.RAX, inFrame(w, &r.made))
	w.Jump(x86.NotEqual, done)
	w.newLocal(done) // for which enter has found room
	w.Bind(done)
	w.enterSafe()
}
