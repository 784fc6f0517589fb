// Package masm is the macro assembler: the sequences of instructions that depend on how the VM
// lays out objects, classes and threads, written once for every compiler, and the stubs that
// compiled code shares.
//
// R10 and R11 are scratch registers that any macro or stub may change, and R15 is the thread. A
// macro says so if it changes any other register. Compiled code names what lives in Metaspace only
// through [Emitter.Class], [Emitter.Method], [Emitter.Selector] and [Emitter.Root].
package masm

import (
	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

// ArgRegisters is the number of argument slots that travel in registers.
const ArgRegisters = len(machine.ArgRegisters)

// Arg returns where argument slot i travels.
func Arg(i int) Operand {
	if i < ArgRegisters {
		return Reg(machine.ArgRegisters[i])
	}
	return ThreadArgs.Plus(int32(8 * i))
}

// Emitter is an assembler that knows the VM.
type Emitter struct {
	Assembler
	// Stubs is filled by AddStubs.
	Stubs Stubs
}

func address[T any](p *T) Operand { return Imm(Low(mem.AddrOf(p))) }

// Class returns the address of c, as an immediate.
func (*Emitter) Class(c *class.Class) Operand { return address(c) }

// Method returns the address of method, as an immediate.
func (*Emitter) Method(method *class.Method) Operand { return address(method) }

// Selector returns the address of s, as an immediate.
func (*Emitter) Selector(s *class.Selector) Operand { return address(s) }

// Root returns the slot that holds a constant reference.
func (*Emitter) Root(r class.Root) Operand { return Abs(int32(r)) }

// Field returns the memory at an offset within the object that ref refers to. For a heap that
// is too large for a scaled index it first puts the object's address in R11. It keeps the flags.
func (m *Emitter) Field(ref Reg, offset mem.Size) Operand {
	if heap.Alignment() == 8 {
		return Scaled(ref, 8, int32(offset))
	}
	m.Address(R11, ref)
	return At(R11, int32(offset))
}

// Address turns a reference into an address. It keeps the flags.
func (m *Emitter) Address(dst, ref Reg) {
	for scale := int(heap.Alignment()); scale > 1; scale /= 8 {
		m.Lea(Q, dst, Scaled(ref, min(scale, 8), 0))
		ref = dst
	}
}

// Compress turns the address in r into a reference.
func (m *Emitter) Compress(r Reg) { m.Shift(SHR, Q, r, Imm(int32(heap.AlignmentShift()))) }

// LoadClass loads the class from an object's header.
func (m *Emitter) LoadClass(dst Reg, header Operand) {
	m.Mov(L, dst, header)
	m.And(L, dst, Imm(heap.ClassMask))
}

// LoadMirror loads the java.lang.Class object of the class whose address is in c.
func (m *Emitter) LoadMirror(dst, c Reg) {
	m.Mov(L, dst, At(c, ClassMirror))
	m.Mov(L, dst, At(dst, 0))
}

// SizeOf returns the size of a value of a kind in a field or an element.
func SizeOf(kind classfile.Kind) Size { return Size(kind.Size()) }

// Load reads a field or an element, with its first instruction.
func (m *Emitter) Load(kind classfile.Kind, dst Reg, src Operand) {
	if kind == classfile.Boolean || kind == classfile.Byte || kind == classfile.Short {
		m.Movsx(L, SizeOf(kind), dst, src)
	} else {
		m.Movzx(SizeOf(kind), dst, src)
	}
}

// Narrow cuts the int in src down to a kind (JVMS §6.5 ireturn, putfield).
func (m *Emitter) Narrow(kind classfile.Kind, dst Reg, src Operand) {
	if m.Load(kind, dst, src); kind == classfile.Boolean {
		m.And(L, dst, Imm(1))
	}
}

// MarkObject is the barrier after a reference is stored in a field of the object that ref refers to.
func (m *Emitter) MarkObject(ref Reg) {
	m.Mov(L, R11, ref)
	m.Shift(SHR, L, R11, Imm(heap.CardShift))
	m.Mov(B, At(R11, Low(mem.CardsStart)), Imm(heap.CardDirty))
}

// MarkSlot is the barrier after a reference is stored at the address in slot, which it changes.
func (m *Emitter) MarkSlot(slot Reg) {
	m.toCard(slot)
	m.Mov(B, At(slot, Low(mem.CardsStart)), Imm(heap.CardDirty))
}

// MarkRange is the barrier after references are stored from the address in first to that in
// last, inclusive. It changes both.
func (m *Emitter) MarkRange(first, last Reg) {
	m.toCard(first)
	m.toCard(last)
	next := m.Here()
	m.Mov(B, At(first, Low(mem.CardsStart)), Imm(heap.CardDirty))
	m.Unary(INC, L, first)
	m.Cmp(L, first, last)
	m.Jump(BelowEqual, next)
}

func (m *Emitter) toCard(r Reg) { m.Shift(SHR, Q, r, Imm(int32(heap.AlignmentShift()+heap.CardShift))) }

// Fence keeps later loads from passing earlier stores. A locked instruction is quicker than MFENCE.
func (m *Emitter) Fence() {
	m.Op(LOCK)
	m.Add(L, At(RSP, -64), Imm(0))
}

// Poll goes to slow if the thread must stop, or if sp is beyond the end of its stack.
func (m *Emitter) Poll(sp Reg, slow Label) {
	m.Cmp(Q, sp, threadLimit)
	m.Jump(BelowEqual, slow)
}

// TestSubtype sets Equal if the class in R11 is a subtype of super.
func (m *Emitter) TestSubtype(super *class.Class) {
	if !m.testShallowSubtype(R11, super) {
		m.Mov(L, R10, m.Class(super))
		m.CallTo(m.Stubs.secondary)
	}
}

// testShallowSubtype emits the test of the class in c if one comparison does it, and reports whether it did.
func (m *Emitter) testShallowSubtype(c Reg, super *class.Class) bool {
	switch {
	case super.Element().Access.Is(classfile.Final) || super.Shape == class.PrimitiveArray:
		m.Cmp(L, c, m.Class(super))
	case super.Depth < class.DisplaySize:
		m.Cmp(L, At(c, classDisplay+4*int32(super.Depth)), m.Class(super))
	default:
		return false
	}
	return true
}

// TestStore sets Equal if value may be stored in an array of references (JVMS §6.5 aastore).
func (m *Emitter) TestStore(array, value Reg) {
	m.Mov(L, R10, array)
	m.Mov(L, R11, value)
	m.CallTo(m.Stubs.storeCheck)
}

// Allocate takes the bytes that size counts from the thread's buffer, and leaves their address in
// dst. It changes size.
func (m *Emitter) Allocate(dst, size Reg, full Label) {
	m.Mov(Q, dst, threadBufferTop)
	m.Add(Q, size, dst)
	m.allocateUpTo(size, full)
}

func (m *Emitter) allocateUpTo(end Reg, full Label) {
	const prefetchDistance = 256
	m.Cmp(Q, end, threadBufferEnd)
	m.Jump(Above, full)
	m.Mov(Q, threadBufferTop, end)
	m.Prefetch(At(end, prefetchDistance))
}

// RoundArraySize turns the bytes that an array's elements take into the size of the array.
func (m *Emitter) RoundArraySize(r Reg) {
	m.Add(Q, r, Imm(int32(heap.ElementsOffset+heap.Alignment()-1)))
	m.And(Q, r, Imm(-int32(heap.Alignment())))
}

// AllocateArray makes an array of the class in c, whose elements take the bytes that R10 counts,
// and leaves its address in R11. No buffer has room for a length that is negative.
func (m *Emitter) AllocateArray(c, length Reg, full Label) {
	m.RoundArraySize(R10)
	m.Allocate(R11, R10, full)
	m.Mov(L, At(R11, 0), c)
	m.Mov(L, At(R11, int32(heap.LengthOffset)), length)
}

// ReturnObject returns a reference to the object at the address in r.
func (m *Emitter) ReturnObject(r Reg) {
	m.Mov(Q, RAX, r)
	m.Compress(RAX)
	m.Ret()
}

// JumpUnlessInitializing goes to l unless this thread is initializing the class in c.
func (m *Emitter) JumpUnlessInitializing(c Reg, l Label) {
	m.Cmp(Q, At(c, classInitializer), R15)
	m.Jump(NotEqual, l)
	m.Cmp(L, At(c, classState), Imm(int32(class.Initializing)))
	m.Jump(NotEqual, l)
}

// JumpIfOverridden goes to l if a virtual call of method might run another.
func (m *Emitter) JumpIfOverridden(method *class.Method, l Label) {
	m.Cmp(B, Abs(m.Method(method).Value()+methodOverridden), Imm(0))
	m.Jump(NotEqual, l)
}

// CallMethod calls a method whose arguments are in place, directly if it has code in the cache.
func (m *Emitter) CallMethod(method *class.Method) {
	if entry := mem.Addr(method.Entry.Load()); entry >= mem.CodeStart && entry < mem.MetaspaceStart {
		m.CallTo(entry)
		return
	}
	m.CallEntry(method)
}

// CallEntry calls whatever code a method has by then.
func (m *Emitter) CallEntry(method *class.Method) {
	m.Mov(L, RBX, m.Method(method))
	m.Call(Callee)
}

// CallDispatched calls the method that an entry, ByVTable or BySelector, selects for a receiver
// with the given header. Its first instruction reads the header.
func (m *Emitter) CallDispatched(e class.Entry, header Operand) {
	if e.Mode() == class.ByVTable {
		m.LoadClass(RAX, header)
		m.Mov(L, RBX, At(RAX, int32(class.VTableOffset())+4*int32(e.VIndex())))
	} else {
		m.LookUpSelector(e.Selector(), header)
	}
	m.Call(Callee)
}

// LookUpSelector leaves in RBX what to call for s on a receiver with the given header, which its first
// instruction reads. It changes RAX and RBP.
func (m *Emitter) LookUpSelector(s *class.Selector, header Operand) {
	m.Mov(L, RBX, header)
	m.Mov(L, RAX, m.Selector(s))
	m.CallTo(m.Stubs.lookup)
}

// LeaveToInterpreter hands over a call of method, with the stack and the arguments as they came.
func (m *Emitter) LeaveToInterpreter(method *class.Method) {
	m.Mov(L, RBX, m.Method(method))
	m.JumpTo(Always, m.Stubs.invoke)
}
