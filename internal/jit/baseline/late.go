package baseline

import (
	"math/bits"
	"sync/atomic"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// lateStubs execute instructions whose constants were not ready when they were compiled. Each is
// called as Step is, with the constant's index in the low half of EAX and the slot of the first
// operand in the high half. It goes on to Step until the constant is ready, except that a class's
// static members are ready for the thread that is initializing it.
type lateStubs struct {
	fields                       [4][classfile.Reference + 1]mem.Addr // from Getstatic, and by kind
	calls                        [5]mem.Addr                          // from Invokevirtual
	mirror, reference, primitive mem.Addr
	instance, array              mem.Addr
	cast, instanceOf             mem.Addr
}

// callLate has a late stub execute an instruction that pops so many slots.
func (c *method) callLate(stub mem.Addr, in bytecode.Instruction, pops int) {
	c.flush(len(c.stack))
	if in.Op == bytecode.Invokedynamic {
		c.Mov(L, RCX, Imm(int32(c.bci)))
	}
	c.Mov(L, RAX, Imm(int32(int(c.Body.MaxLocals)+c.top(pops))<<16|int32(in.Index)))
	c.callStub(stub, in)
}

func (c *method) accessFieldLate(in bytecode.Instruction) {
	pops, _ := in.StackEffect(&c.scope.body.Pool.Pool)
	c.callLate(c.late.fields[in.Op-bytecode.Getstatic][classfile.KindOf(c.scope.body.Pool.Descriptor(in.Index))], in, pops)
}

func (c *method) invokeLate(in bytecode.Instruction) {
	pops, _ := in.StackEffect(&c.scope.body.Pool.Pool)
	c.callLate(c.late.calls[in.Op-bytecode.Invokevirtual], in, pops)
}

// lateEmitter makes the late stubs. Within one, RAX is the constant's entry, RBP the address of
// the operands, RBX the caller's code.Method and R14 its class.Body.
type lateEmitter struct {
	*masm.Emitter
	find, step, stale Label
}

func (l *lateStubs) add(m *masm.Emitter, cache *code.Cache) bool {
	set := m.NewStubSet()
	e := &lateEmitter{Emitter: m}
	e.common(set)
	begin := func(address *mem.Addr) {
		set.Begin("Late", address)
		e.CallLabel(e.find)
	}
	for i := range l.fields {
		for kind := classfile.Boolean; kind <= classfile.Reference; kind++ {
			begin(&l.fields[i][kind])
			e.field(bytecode.Getstatic+bytecode.Op(i), kind)
		}
	}
	for i := range l.calls {
		begin(&l.calls[i])
		e.call(bytecode.Invokevirtual + bytecode.Op(i))
	}
	begin(&l.mirror)
	e.resolved()
	e.LoadMirror(RAX, RAX)
	e.Ret()
	for i, address := range [...]*mem.Addr{&l.reference, &l.primitive} {
		begin(address)
		e.resolved()
		e.Mov(width(1+i), RAX, At(RAX, 0))
		e.Ret()
	}
	begin(&l.instance)
	e.resolved()
	e.JumpTo(Always, m.Stubs.NewInstance)
	begin(&l.array)
	e.array()
	begin(&l.cast)
	e.testType(true)
	begin(&l.instanceOf)
	e.testType(false)
	return set.Place(cache)
}

func (e *lateEmitter) common(set *masm.StubSet) {
	e.step = set.Begin("Late", new(mem.Addr))
	e.JumpTo(Always, e.Stubs.Step)
	e.stale = e.Here()
	e.JumpTo(Always, e.Stubs.Interpret)

	const returnAddresses = 16 // to the stub, and to the compiled code
	e.find = e.Here()
	e.Mov(L, RBX, At(RSP, 8))
	e.Shift(SHR, L, RBX, Imm(code.GranuleShift))
	e.Mov(L, RBX, Scaled(RBX, 4, Low(code.IndexBase)))
	e.Mov(L, R14, At(RBX, masm.OffsetOf(func(m *code.Method) *mem.Low[class.Body] { return &m.Body })))
	e.Movzx(W, RDX, RAX)
	e.Shift(SHR, L, RAX, Imm(16))
	e.Lea(Q, RBP, Indexed(RSP, RAX, 8, returnAddresses+int32(vm.SlotsOffset)))
	e.Mov(Q, RAX, At(R14, masm.OffsetOf(func(b *class.Body) *mem.Addr { return &b.Entries })))
	e.Mov(Q, RAX, Indexed(RAX, RDX, 8, 0))
	e.Ret()
}

// charge counts an instruction that a new compilation would make faster.
func (e *lateEmitter) charge() {
	e.Sub(L, At(RBX, masm.OffsetOf(func(m *code.Method) *int32 { return &m.Budget })), Imm(1))
	e.Jump(Sign, e.stale)
}

// require goes to Step if r is 0.
func (e *lateEmitter) require(r Reg) {
	e.Test(L, r, r)
	e.Jump(Zero, e.step)
}

func (e *lateEmitter) resolved() {
	e.require(RAX)
	e.charge()
}

func (e *lateEmitter) ready(op bytecode.Op) {
	if op == bytecode.Putfield {
		e.Test(Q, At(R14, masm.OffsetOf(func(b *class.Body) *class.Entry { return &b.PutReady })), RAX)
		e.Jump(Zero, e.step)
	} else {
		e.BitTest(BT, Q, RAX, bitIndex(class.ReadyBit(op, 0)))
		e.Jump(NoCarry, e.step)
	}
	e.charge()
}

// readyStatic is ready for a static member, whose Class and Access are at the given offsets.
// A member with one of the barred flags has to be checked by the interpreter.
func (e *lateEmitter) readyStatic(op bytecode.Op, classOffset, accessOffset int32, barred classfile.Access) {
	e.BitTest(BT, Q, RAX, bitIndex(class.ReadyBit(op, 0)))
	ready := e.Skip(Carry)
	e.require(RAX)
	if op == bytecode.Invokestatic {
		e.EntryBits(RDX, class.ModeShift, 2)
		e.Jump(NotZero, e.step)
	}
	e.Mov(L, RDX, RAX)
	e.Movzx(W, RCX, At(RDX, accessOffset))
	e.And(L, RCX, Imm(int32(classfile.Static|barred)))
	e.Cmp(L, RCX, Imm(int32(classfile.Static)))
	e.Jump(NotEqual, e.step)
	e.Mov(L, RDX, At(RDX, classOffset))
	e.JumpUnlessInitializing(RDX, e.step)
	done := e.Skip(Always)
	e.Bind(ready)
	e.charge()
	e.Bind(done)
}

var (
	fieldClass   = masm.OffsetOf(func(f *class.Field) **class.Class { return &f.Class })
	fieldAccess  = masm.OffsetOf(func(f *class.Field) *classfile.Access { return &f.Access })
	methodClass  = masm.OffsetOf(func(m *class.Method) **class.Class { return &m.Class })
	methodAccess = masm.OffsetOf(func(m *class.Method) *classfile.Access { return &m.Access })
)

func (e *lateEmitter) field(op bytecode.Op, kind classfile.Kind) {
	put, value := op == bytecode.Putstatic || op == bytecode.Putfield, At(RBP, 0)
	if op == bytecode.Getstatic || op == bytecode.Putstatic {
		var barred classfile.Access
		if put {
			barred = classfile.Final
		}
		e.readyStatic(op, fieldClass, fieldAccess, barred)
		e.Mov(L, RSI, RAX)
		e.Mov(L, RSI, At(RSI, fieldClass))
		e.LoadMirror(RSI, RSI)
	} else {
		e.ready(op)
		e.Mov(L, RSI, value)
		e.require(RSI)
		value = value.Plus(8)
	}
	e.Mov(Q, RDX, RAX)
	e.Shift(SHR, Q, RDX, Imm(class.FieldOffsetShift))
	e.Address(RDI, RSI)
	field := Indexed(RDI, RDX, 1, 0)
	if !put {
		e.Load(kind, RAX, field)
		e.Ret()
		return
	}
	e.Narrow(kind, RCX, value)
	if e.Mov(masm.SizeOf(kind), field, RCX); kind == classfile.Reference {
		e.MarkObject(RSI)
	}
	e.BitTest(BT, Q, RAX, bitIndex(class.Volatile))
	plain := e.Skip(NoCarry)
	e.Fence()
	e.Bind(plain)
	e.Ret()
}

var (
	siteTarget   = masm.OffsetOf(func(s *class.CallSite) **class.Method { return &s.Target })
	siteAppendix = masm.OffsetOf(func(s *class.CallSite) *class.Root { return &s.Appendix })
	siteBCI      = masm.OffsetOf(func(s *class.CallSite) *uint32 { return &s.BCI })
	siteBody     = masm.OffsetOf(func(s *class.CallSite) **class.Body { return &s.Body })
	siteNext     = masm.OffsetOf(func(s *class.CallSite) *atomic.Pointer[class.CallSite] { return &s.Next })
)

func (e *lateEmitter) call(op bytecode.Op) {
	switch op {
	case bytecode.Invokedynamic:
		e.findSite()
		e.callSite()
		return
	case bytecode.Invokestatic:
		e.readyStatic(op, methodClass, methodAccess, 0)
	default:
		e.ready(op)
		e.Mov(L, RDX, At(RBP, 0))
		e.require(RDX)
	}
	bySite := e.NewLabel()
	e.EntryBits(R10, class.ModeShift, 2)
	e.Cmp(L, R10, Imm(int32(class.BySite)))
	e.Jump(Equal, bySite)
	e.EntryBits(R10, class.ArgSlotsShift, 8)
	e.loadArguments()
	if op == bytecode.Invokevirtual || op == bytecode.Invokeinterface {
		e.JumpTo(Always, e.Stubs.Dispatch)
	} else {
		e.LoadEntryMethod()
		e.Jmp(masm.Callee)
	}
	e.Bind(bySite)
	e.Mov(L, RAX, RAX)
	e.callSite()
}

// findSite is class.Entry.SiteAt, for the bci in RCX.
func (e *lateEmitter) findSite() {
	e.Mov(L, RAX, RAX)
	first := e.Skip(Always)
	next := e.Here()
	e.Mov(L, RAX, At(RAX, siteNext))
	e.Bind(first)
	e.require(RAX)
	e.Cmp(L, RCX, At(RAX, siteBCI))
	e.Jump(NotEqual, next)
	e.Cmp(L, R14, At(RAX, siteBody))
	e.Jump(NotEqual, next)
	e.charge()
}

// callSite goes to the target of the class.CallSite in RAX. A frame has a spare slot for the appendix.
func (e *lateEmitter) callSite() {
	e.Mov(L, RBX, At(RAX, siteTarget))
	e.Movzx(B, R10, At(RBX, masm.OffsetOf(func(m *class.Method) *uint8 { return &m.ArgSlots })))
	e.Mov(L, RAX, At(RAX, siteAppendix))
	e.Test(L, RAX, RAX)
	none := e.Skip(Zero)
	e.Mov(L, RAX, At(RAX, 0))
	e.Mov(Q, Indexed(RBP, R10, 8, -8), RAX)
	e.Bind(none)
	e.loadArguments()
	e.Jmp(masm.Callee)
}

// loadArguments passes the slots that R10 counts. It loads registers four at a time, which reads no
// further than the frame's spare slot, its return address and the start of the frame above.
func (e *lateEmitter) loadArguments() {
	done := e.NewLabel()
	for i := range masm.ArgRegisters {
		if e.Mov(Q, masm.Arg(i), At(RBP, int32(8*i))); i%4 == 3 {
			e.Cmp(L, R10, Imm(int32(i+1)))
			e.JumpShort(BelowEqual, done)
		}
	}
	next := e.Here()
	e.Unary(DEC, L, R10)
	e.Mov(Q, R11, Indexed(RBP, R10, 8, 0))
	e.Mov(Q, Indexed(R15, R10, 8, masm.ThreadArgs.Value()), R11)
	e.Cmp(L, R10, Imm(int32(masm.ArgRegisters)))
	e.Jump(Above, next)
	e.Bind(done)
}

func (e *lateEmitter) array() {
	e.require(RAX)
	e.Mov(L, RAX, At(RAX, masm.ClassArrayClass))
	e.resolved()
	e.Mov(L, RSI, At(RBP, 0))
	e.JumpTo(Always, e.Stubs.NewArray[bits.TrailingZeros(uint(heap.RefSize))])
}

// testType is checkcast or instanceof, neither of which resolves its class for null.
func (e *lateEmitter) testType(isCast bool) {
	e.Mov(L, RDX, RAX)
	e.Mov(L, RAX, At(RBP, 0))
	e.Test(L, RAX, RAX)
	done := e.Skip(Zero)
	e.require(RDX)
	e.charge()
	e.LoadClass(R11, e.Field(RAX, 0))
	e.Mov(L, R10, RDX)
	if e.CallTo(e.Stubs.Subtype); isCast {
		e.Jump(NotEqual, e.step)
	} else {
		e.Set(Equal, RAX)
		e.Movzx(B, RAX, RAX)
	}
	e.Bind(done)
	e.Ret()
}
