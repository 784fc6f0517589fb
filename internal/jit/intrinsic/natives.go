package intrinsic

import (
	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
)

// natives has a row for each native method outside Unsafe. None is overloaded.
var natives = [...]struct {
	class, name string
	emit        intrinsic
}{
	{"java/lang/Object", "getClass", (*generator).getClass},
	{"java/lang/Object", "hashCode", (*generator).hashCode},
	{"java/lang/Object", "clone", (*generator).clone},
	{"java/lang/Object", "notify", (*generator).notify},
	{"java/lang/Object", "notifyAll", (*generator).notify},
	{"java/lang/System", "identityHashCode", (*generator).identityHashCode},
	{"java/lang/System", "arraycopy", (*generator).arraycopy},
	{"java/lang/System", "nanoTime", func(g *generator) { g.clock(clockMonotonic, 1) }},
	{"java/lang/System", "currentTimeMillis", func(g *generator) { g.clock(clockRealtime, 1e6) }},
	{"jdk/internal/misc/VM", "getNanoTimeAdjustment", (*generator).nanosSince},
	{"java/lang/Thread", "currentThread", func(g *generator) { g.returnValue(L, masm.ThreadObject) }},
	{"java/lang/Thread", "currentCarrierThread", func(g *generator) { g.returnValue(L, masm.ThreadCarrier) }},
	{"java/lang/Thread", "scopedValueCache", func(g *generator) { g.returnValue(L, masm.ThreadScopedValueCache) }},
	{"java/lang/Thread", "ensureMaterializedForStackWalk", (*generator).Ret},
	{"java/lang/Thread", "holdsLock", (*generator).holdsLock},
	{"java/lang/Thread", "setCurrentThread", func(g *generator) { g.setInThread(masm.ThreadObject, 1) }},
	{"java/lang/Thread", "setScopedValueCache", func(g *generator) { g.setInThread(masm.ThreadScopedValueCache, 0) }},
	{"java/lang/VirtualThread", "notifyJvmtiStart", (*generator).tellAgents},
	{"java/lang/VirtualThread", "notifyJvmtiEnd", (*generator).tellAgents},
	{"java/lang/VirtualThread", "notifyJvmtiMount", (*generator).tellAgents},
	{"java/lang/VirtualThread", "notifyJvmtiUnmount", (*generator).tellAgents},
	{"java/lang/VirtualThread", "notifyJvmtiHideFrames", (*generator).tellAgents},
	{"java/lang/VirtualThread", "notifyJvmtiDisableSuspend", (*generator).tellAgents},
	{"jdk/internal/vm/Continuation", "enterSpecial", (*generator).enterContinuation},
	{"jdk/internal/vm/Continuation", "doYield", (*generator).yieldContinuation},
	{"jdk/internal/vm/Continuation", "pin", func(g *generator) { g.pin(1) }},
	{"jdk/internal/vm/Continuation", "unpin", func(g *generator) { g.pin(-1) }},
	{"java/lang/Class", "isInstance", (*generator).isInstance},
	{"java/lang/Class", "isAssignableFrom", (*generator).isAssignableFrom},
	{"java/lang/Class", "isArray", func(g *generator) { g.hasShape(AboveEqual, class.ReferenceArray) }},
	{"java/lang/Class", "isPrimitive", func(g *generator) { g.hasShape(Equal, class.Primitive) }},
	{"java/lang/Class", "isInterface", func(g *generator) { g.hasFlag(masm.ClassAccess, int32(classfile.Interface)) }},
	{"java/lang/Class", "isHidden", func(g *generator) { g.hasFlag(masm.ClassFlags, int32(class.Hidden)) }},
	{"java/lang/Class", "getSuperclass", (*generator).getSuperclass},
	{"java/lang/Class", "getModifiers", (*generator).getModifiers},
	{"jdk/internal/reflect/Reflection", "getClassAccessFlags", (*generator).getClassAccessFlags},
	{"java/security/AccessController", "ensureMaterializedForStackWalk", (*generator).Ret},
	{"java/lang/reflect/Array", "get", func(g *generator) { g.returnValue(L, g.referenceElement()) }},
	{"java/lang/reflect/Array", "set", (*generator).setElement},
	{"java/lang/reflect/Array", "newArray", (*generator).newArray},
	{"java/lang/reflect/Array", "getLength", (*generator).getLength},
	{"java/lang/ref/Reference", "refersTo0", (*generator).refersTo},
	{"java/lang/ref/PhantomReference", "refersTo0", (*generator).refersTo},
	{"java/lang/ref/Reference", "clear0", (*generator).clearReferent},
	{"java/lang/ref/PhantomReference", "clear0", (*generator).clearReferent},
	{"java/lang/Float", "floatToRawIntBits", (*generator).identity},
	{"java/lang/Float", "intBitsToFloat", (*generator).identity},
	{"java/lang/Double", "doubleToRawLongBits", (*generator).identity},
	{"java/lang/Double", "longBitsToDouble", (*generator).identity},
}

func findNative(m *class.Method) intrinsic {
	for i := range natives {
		if row := &natives[i]; row.name == m.Name && row.class == m.Class.Name {
			return row.emit
		}
	}
	return nil
}

func (g *generator) returnValue(s Size, v Operand) {
	g.Mov(s, RAX, v)
	g.Ret()
}

func (g *generator) identity() { g.returnValue(Q, masm.Arg(0)) }

func (g *generator) getClass() {
	g.LoadClass(RAX, g.Field(masm.Arg(0), 0))
	g.LoadMirror(RAX, RAX)
	g.Ret()
}

// hashCode is vm.Local.IdentityHash.
func (g *generator) hashCode() {
	g.Address(RBX, masm.Arg(0))
	hash := At(RBX, int32(heap.HashOffset))
	again := g.Here()
	g.Mov(L, RAX, hash)
	g.Test(L, RAX, RAX)
	unset := g.Skip(Zero)
	g.Ret()
	g.Bind(unset)
	g.Mov(L, R10, masm.ThreadHashState)
	for _, step := range [...]struct {
		op    Shift
		count int32
	}{{SHL, 13}, {SHR, 17}, {SHL, 5}} {
		g.Mov(L, R11, R10)
		g.Shift(step.op, L, R11, Imm(step.count))
		g.Xor(L, R10, R11)
	}
	g.Mov(L, masm.ThreadHashState, R10)
	g.And(L, R10, Imm(heap.HashMask))
	g.LockCmpxchg(L, hash, R10)
	g.Jump(Always, again)
}

func (g *generator) identityHashCode() {
	g.Test(L, masm.Arg(0), masm.Arg(0))
	object := g.Skip(NotZero)
	g.returnValue(L, Imm(0))
	g.Bind(object)
	g.hashCode()
}

// notify has nothing to do for an owner unless there are waiters.
func (g *generator) notify() {
	g.JumpUnlessHeld(masm.Arg(0), g.decline)
	g.Test(L, g.Field(masm.Arg(0), 0), Imm(-heap.WaitersBit))
	g.Jump(NotZero, g.decline)
	g.Ret()
}

func (g *generator) holdsLock() {
	no := g.NewLabel()
	g.Test(B, g.Field(masm.Arg(0), 0), Imm(heap.LockedBit))
	g.Jump(Zero, no)
	g.JumpUnlessHeld(masm.Arg(0), no)
	g.returnValue(L, Imm(1))
	g.Bind(no)
	g.returnValue(L, Imm(0))
}

// The clocks of clock_gettime.
const clockRealtime, clockMonotonic = 0, 1

var clockGettime = machine.LibC{Name: "clock_gettime"}

// readClock leaves the seconds in RCX and the nanoseconds in RAX. The C function does not block, and
// keeps RBP and R14.
func (g *generator) readClock(id int32) {
	g.Mov(Q, RBX, RSP)
	g.And(Q, RSP, Imm(-16))
	g.Sub(Q, RSP, Imm(16))
	g.Mov(L, RDI, Imm(id))
	g.Mov(Q, RSI, RSP)
	g.MovImm(RAX, int64(clockGettime.Address()))
	g.Call(RAX)
	g.Mov(Q, RCX, At(RSP, 0))
	g.Mov(L, RAX, At(RSP, 8))
	g.Mov(Q, RSP, RBX)
}

// returnTime returns what readClock has left, in units of so many nanoseconds.
func (g *generator) returnTime(unit int32) {
	if unit != 1 {
		g.Xor(L, RDX, RDX)
		g.Mov(L, RBX, Imm(unit))
		g.Unary(DIV, L, RBX)
	}
	g.ImulImm(Q, RCX, RCX, 1e9/unit)
	g.Add(Q, RAX, RCX)
	g.Ret()
}

func (g *generator) clock(id, unit int32) {
	g.readClock(id)
	g.returnTime(unit)
}

// nanosSince serves Instant.now. It declines unless the seconds that have passed fit an int.
func (g *generator) nanosSince() {
	g.Mov(Q, RBP, masm.Arg(0))
	g.readClock(clockRealtime)
	g.Sub(Q, RCX, RBP)
	g.Mov(Q, masm.Arg(0), RBP)
	g.Movsx(Q, L, RBX, RCX)
	g.Cmp(Q, RBX, RCX)
	g.Jump(NotEqual, g.decline)
	g.returnTime(1)
}

// described loads the class that a java.lang.Class object stands for.
func (g *generator) described(dst, mirror Reg) { g.Mov(L, dst, g.Field(mirror, heap.DescribedOffset)) }

func (g *generator) compareShape(c Reg, shape class.Shape) {
	g.Cmp(B, At(c, masm.ClassShape), Imm(int32(shape)))
}

func (g *generator) hasShape(c Cond, shape class.Shape) {
	g.described(RAX, masm.Arg(0))
	g.compareShape(RAX, shape)
	g.returnIf(c)
}

func (g *generator) hasFlag(offset, flag int32) {
	g.described(RAX, masm.Arg(0))
	g.Test(W, At(RAX, offset), Imm(flag))
	g.returnIf(NotZero)
}

func (g *generator) isInstance() {
	g.Cmp(L, masm.Arg(1), Imm(1))
	null := g.Skip(Below)
	g.described(R10, masm.Arg(0))
	g.LoadClass(R11, g.Field(masm.Arg(1), 0))
	g.CallTo(g.Stubs.Subtype)
	g.Bind(null)
	g.returnIf(Equal)
}

func (g *generator) isAssignableFrom() {
	g.described(R10, masm.Arg(0))
	g.described(R11, masm.Arg(1))
	g.CallTo(g.Stubs.Subtype)
	g.returnIf(Equal)
}

func (g *generator) getSuperclass() {
	g.described(RBX, masm.Arg(0))
	g.Xor(L, RAX, RAX)
	g.Test(W, At(RBX, masm.ClassAccess), Imm(int32(classfile.Interface)))
	none := g.Skip(NotZero)
	g.Or(L, RAX, At(RBX, masm.ClassSuper))
	g.JumpShort(Zero, none)
	g.LoadMirror(RAX, RAX)
	g.Bind(none)
	g.Ret()
}

func (g *generator) getModifiers() {
	g.described(RAX, masm.Arg(0))
	g.Mov(L, RAX, At(RAX, masm.ClassModifiers))
	g.Test(L, RAX, RAX)
	g.Jump(Zero, g.decline)
	g.Unary(NOT, L, RAX)
	g.Ret()
}

func (g *generator) getClassAccessFlags() {
	g.described(RAX, masm.Arg(0))
	g.compareShape(RAX, class.Primitive)
	g.Jump(Equal, g.decline)
	g.Movzx(W, RAX, At(RAX, masm.ClassAccess))
	g.Ret()
}

// referenceElement returns the element that the first two arguments name, in an array of references.
// It is addressed through RBX and RBP.
func (g *generator) referenceElement() Operand {
	g.Address(RBX, masm.Arg(0))
	g.LoadClass(RAX, At(RBX, 0))
	g.compareShape(RAX, class.ReferenceArray)
	g.Jump(NotEqual, g.decline)
	g.Mov(L, RBP, masm.Arg(1))
	g.Cmp(L, RBP, At(RBX, int32(heap.LengthOffset)))
	g.Jump(AboveEqual, g.decline)
	return Indexed(RBX, RBP, int(heap.RefSize), int32(heap.ElementsOffset))
}

func (g *generator) setElement() {
	element := g.referenceElement()
	g.TestStore(masm.Arg(0), masm.Arg(2))
	g.Jump(NotEqual, g.decline)
	g.Mov(L, element, masm.Arg(2))
	g.Lea(Q, RBX, element)
	g.MarkSlot(RBX)
	g.Ret()
}

func (g *generator) newArray() {
	g.described(RAX, masm.Arg(0))
	g.Mov(L, RAX, At(RAX, masm.ClassArrayClass))
	g.Test(L, RAX, RAX)
	g.Jump(Zero, g.decline)
	g.elementSize(R10, RAX)
	g.Mov(L, RBX, masm.Arg(1))
	g.Imul(Q, R10, RBX)
	g.AllocateArray(RAX, RBX, g.decline)
	g.ReturnObject(R11)
}

// elementSize loads the size of the elements of the array class in c.
func (g *generator) elementSize(dst, c Reg) {
	g.Movzx(B, R11, At(c, masm.ClassElementShift))
	g.Xor(L, dst, dst)
	g.BitTest(BTS, L, dst, R11)
}

func (g *generator) getLength() {
	g.LoadClass(RAX, g.Field(masm.Arg(0), 0))
	g.compareShape(RAX, class.ReferenceArray)
	g.Jump(Below, g.decline)
	g.returnValue(L, g.Field(masm.Arg(0), heap.LengthOffset))
}

func (g *generator) refersTo() {
	g.getField(RAX, masm.Arg(0), library.ReferenceReferent)
	g.Cmp(L, RAX, masm.Arg(1))
	g.returnIf(Equal)
}

func (g *generator) clearReferent() {
	g.Mov(L, g.Field(masm.Arg(0), g.vm.Offset(library.ReferenceReferent)), Imm(0))
	g.Ret()
}
