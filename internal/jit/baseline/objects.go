package baseline

import (
	"math/bits"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/mem"
)

// registersFor returns the registers in which values of a kind are worked on.
func registersFor(kind classfile.Kind) registers {
	if kind == classfile.Float || kind == classfile.Double {
		return vector
	}
	return general
}

// bitsOf returns the constant that a slot with a value of a kind holds.
func bitsOf(kind classfile.Kind, slot uint64) value {
	if kind.Slots() == 1 {
		return known(int64(int32(slot)))
	}
	return known(int64(slot))
}

func (c *method) loadConstant(in bytecode.Instruction) {
	pool := c.scope.body.Pool
	e, kind := pool.Entry(in.Index), pool.ConstantKind(in.Index)
	switch tag := pool.Tag(in.Index); {
	case tag == classfile.TagInteger || tag == classfile.TagFloat:
		c.push(bitsOf(kind, uint64(pool.Bits32(in.Index))), 1)
	case tag == classfile.TagLong || tag == classfile.TagDouble:
		c.push(bitsOf(kind, pool.Bits64(in.Index)), 2)
	case e == 0 && tag == classfile.TagClass:
		c.callLate(c.late.mirror, in, 0)
	case e == 0 && kind == classfile.Reference:
		c.callLate(c.late.reference, in, 0)
	case e == 0:
		c.callLate(c.late.primitive, in, 0)
	case tag == classfile.TagClass:
		c.pushRoot(e.Class().Mirror)
	case kind == classfile.Reference:
		c.pushRoot(e.Root())
	default:
		c.push(bitsOf(kind, *mem.Low[uint64](e).Get()), kind.Slots())
	}
}

// pushRoot pushes a reference that never changes.
func (c *method) pushRoot(root class.Root) {
	c.Mov(L, c.result(0, general, 1), c.Root(root))
	c.stack[c.top(1)].nonNull = *heap.Root(root) != 0
}

// fieldEntry returns the entry of a field instruction in body, and whether it is ready for use.
func fieldEntry(body *class.Body, in bytecode.Instruction) (class.Entry, bool) {
	e := body.Pool.Entry(in.Index)
	return e, e&class.ReadyBit(in.Op, body.PutReady) != 0
}

func (c *method) accessField(in bytecode.Instruction) {
	e, ready := fieldEntry(c.scope.body, in)
	if !ready {
		c.accessFieldLate(in)
		return
	}
	switch kind := e.Kind(); in.Op {
	case bytecode.Getfield:
		c.getField(kind, e.Offset())
	case bytecode.Putfield:
		object := c.top(kind.Slots() + 1)
		v := c.storable(kind)
		r := c.load(object, general)
		field := c.Field(r, e.Offset())
		c.checksNull(object, r)
		c.putField(e, r, field, v)
		c.drop(1)
	case bytecode.Getstatic:
		c.getStatic(e)
	default:
		v := c.storable(kind)
		c.Mov(L, R10, c.Root(e.Field().Class.Mirror))
		c.putField(e, R10, c.Field(R10, e.Offset()), v)
	}
}

func (c *method) getField(kind classfile.Kind, offset mem.Size) {
	object := c.top(1)
	r := c.load(object, general)
	if c.owns(object, general) && registersFor(kind) == general {
		c.locked = 0
		c.stack[object].place = frame // frees the register for the result
	}
	dst := c.allocate(registersFor(kind))
	field := c.Field(r, offset)
	c.checksNull(object, r)
	c.Load(kind, dst, field)
	c.replace(1, dst, kind.Slots())
}

func (c *method) arrayLength() { c.getField(classfile.Int, heap.LengthOffset) }

func (c *method) getStatic(e class.Entry) {
	f, kind := e.Field(), e.Kind()
	final := f.Access.Is(classfile.Final)
	if final && kind != classfile.Reference {
		c.push(bitsOf(kind, heap.MirrorOf(f.Class).Load(e.Offset(), kind)), kind.Slots())
		return
	}
	dst, mirror := c.result(0, registersFor(kind), kind.Slots()), R10
	if !dst.IsVector() {
		mirror = dst
	}
	c.Mov(L, mirror, c.Root(f.Class.Mirror))
	c.Load(kind, dst, c.Field(mirror, e.Offset()))
}

// storable returns the value on top of the stack as a register or an immediate.
func (c *method) storable(kind classfile.Kind) Operand {
	if kind == classfile.Boolean {
		c.narrow(kind)
	}
	i := c.top(kind.Slots())
	switch v := c.located(c.stack[i]); {
	case v.isImmediate():
		return Imm(int32(v.n))
	case v.place == register && kind.Size() >= 4:
		return c.load(i, general|vector)
	default:
		return c.load(i, general)
	}
}

// putField pops v into a field, with its first machine instruction.
func (c *method) putField(e class.Entry, object Reg, field, v Operand) {
	if c.Mov(masm.SizeOf(e.Kind()), field, v); e.Kind() == classfile.Reference && v.IsReg() {
		c.MarkObject(object)
	}
	if e&class.Volatile != 0 {
		c.Fence()
	}
	c.drop(e.Kind().Slots())
}

// element checks the array and the index that are at i on the stack, and returns the element.
// That may use both scratch registers.
func (c *method) element(i int, kind classfile.Kind) Operand {
	const nearby = 1 << 20
	array := c.load(i, general)
	if index := c.stack[i+1]; index.place == constant && uint64(index.n) < nearby {
		length := c.Field(array, heap.LengthOffset)
		c.checksNull(i, array)
		c.Cmp(L, length, Imm(int32(index.n)))
		c.Jump(BelowEqual, c.throwLabel())
		return length.Plus(int32(heap.ElementsOffset-heap.LengthOffset) + int32(index.n)*int32(kind.Size()))
	}
	c.Mov(L, R10, c.integer(i+1))
	c.Address(R11, array)
	c.checksNull(i, array)
	c.Cmp(L, R10, At(R11, int32(heap.LengthOffset)))
	c.Jump(AboveEqual, c.throwLabel())
	return Indexed(R11, R10, kind.Size(), int32(heap.ElementsOffset))
}

func (c *method) loadElement(kind classfile.Kind) {
	element := c.element(c.top(2), kind)
	c.Load(kind, c.result(2, registersFor(kind), kind.Slots()), element)
}

func (c *method) storeElement(kind classfile.Kind) {
	array := c.top(2 + kind.Slots())
	switch v := c.storable(kind); {
	case kind == classfile.Reference && !v.IsImm():
		slot := c.allocate(general)
		c.Lea(Q, slot, c.element(array, kind))
		c.TestStore(c.load(array, general), v)
		c.Jump(NotEqual, c.throwLabel())
		c.Mov(L, At(slot, 0), v)
		c.MarkSlot(slot)
	case kind == classfile.Byte && v != Imm(0) && v != Imm(1):
		c.storeByte(array, v)
	default:
		c.Mov(masm.SizeOf(kind), c.element(array, kind), v)
	}
	c.drop(2 + kind.Slots())
}

// storeByte keeps only the lowest bit if the array is one of booleans (JVMS §6.5 bastore).
func (c *method) storeByte(array int, v Operand) {
	r := c.allocate(general)
	element := c.element(array, classfile.Byte)
	c.LoadClass(r, c.Field(c.load(array, general), 0))
	c.Cmp(L, r, c.Class(c.vm.Primitives[classfile.Boolean].ArrayClass.Load()))
	c.Mov(L, r, v)
	bytes := c.Skip(NotEqual)
	c.And(L, r, Imm(1))
	c.Bind(bytes)
	c.Mov(B, element, r)
}

// create is new, newarray and anewarray.
func (c *method) create(in bytecode.Instruction) {
	var named *class.Class
	if in.Op == bytecode.Newarray {
		named = c.vm.Primitives[bytecode.ArrayKind(in.Value)]
	} else {
		named = c.scope.body.Pool.Entry(in.Index).Class()
	}
	switch {
	case in.Op == bytecode.New && named == nil:
		c.callLate(c.late.instance, in, 0)
	case in.Op == bytecode.New:
		c.flush(len(c.stack))
		c.Mov(L, RAX, c.Class(named))
		c.callStub(c.Stubs.NewInstance, in)
	case named == nil || named.ArrayClass.Load() == nil:
		c.callLate(c.late.array, in, 1)
	default:
		array := named.ArrayClass.Load()
		c.flushPassing(RSI)
		c.Mov(L, RAX, c.Class(array))
		c.callStub(c.Stubs.NewArray[array.ElementShift], in)
	}
	c.setNonNull(c.top(1))
}

// flushPassing flushes the stack, and copies its top slot to r.
func (c *method) flushPassing(r Reg) {
	i := c.top(1)
	c.flush(i)
	c.move(r, c.stack[i], i)
	if c.stack[i].place != frame {
		c.stack[i] = inRegister(r)
	}
	c.flush(i + 1)
}

func (c *method) monitor(stub mem.Addr, in bytecode.Instruction) {
	c.flushPassing(RBX)
	c.callStub(stub, in)
}

// testType is checkcast and instanceof.
func (c *method) testType(in bytecode.Instruction) {
	named, i := c.scope.body.Pool.Entry(in.Index).Class(), c.top(1)
	switch {
	case named == nil && in.Op == bytecode.Checkcast:
		c.callLate(c.late.cast, in, 1)
	case named == nil:
		c.callLate(c.late.instanceOf, in, 1)
	case in.Op == bytecode.Checkcast:
		c.cast(i, named, c.isNonNull(i))
	default:
		c.instanceOf(i, named)
	}
}

// cast throws unless the stack's i-th value is null or an instance of super.
func (c *method) cast(i int, super *class.Class, nonNull bool) {
	object, done := c.load(i, general), c.NewLabel()
	if !nonNull {
		c.Test(L, object, object)
		c.JumpShort(Zero, done)
	}
	c.LoadClass(R11, c.Field(object, 0))
	c.TestSubtype(super)
	c.Jump(NotEqual, c.throwLabel())
	c.Bind(done)
}

func (c *method) instanceOf(i int, super *class.Class) {
	object := c.load(i, general)
	c.Cmp(L, object, Imm(1))
	null := c.Skip(Below) // and so not Equal
	c.LoadClass(R11, c.Field(object, 0))
	c.TestSubtype(super)
	c.Bind(null)
	if cond, bci, ok := c.following(); ok && (cond == Equal || cond == NotEqual) {
		c.consume()
		c.drop(1)
		c.branch(cond.Not(), bci)
		return
	}
	dst := c.result(1, general, 1)
	c.Set(Equal, dst)
	c.Movzx(B, dst, dst)
}

func bitIndex(bit class.Entry) Operand { return Imm(int32(bits.TrailingZeros64(uint64(bit)))) }
