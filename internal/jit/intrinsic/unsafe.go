package intrinsic

import (
	"strings"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/masm"
)

// The slots of the arguments of Unsafe's accessors.
const (
	baseSlot   = 1
	offsetSlot = 2
	valueSlot  = 4
)

// findUnsafe knows an accessor by its name and by the values that follow its object and offset.
func findUnsafe(m *class.Method) intrinsic {
	switch m.Name {
	case "loadFence", "storeFence":
		return (*generator).Ret
	case "fullFence":
		return func(g *generator) { g.Fence(); g.Ret() }
	case "copyMemory0":
		return (*generator).copyMemory
	case "allocateInstance":
		return (*generator).allocateInstance
	}
	values, ok := strings.CutPrefix(m.Descriptor, "(Ljava/lang/Object;J")
	if !ok || m.IsStatic() || strings.Contains(m.Name, "Memory") {
		return nil
	}
	kind, slots := classfile.KindOf(values), int(m.ArgSlots)-valueSlot
	named := func(prefix string) bool { return strings.HasPrefix(m.Name, prefix) }
	atomic := kind == classfile.Int || kind == classfile.Long || kind == classfile.Reference
	switch {
	case named("get") && slots == 0:
		return func(g *generator) { g.get(m.Result) }
	case named("put") && slots == kind.Slots():
		return func(g *generator) { g.put(kind, strings.HasSuffix(m.Name, "Volatile")) }
	case atomic && (named("compareAnd") || named("weakCompareAnd")):
		return func(g *generator) { g.compareAndSet(kind) }
	case atomic && named("getAndSet"):
		return func(g *generator) { g.update(kind, g.Xchg) }
	case atomic && named("getAndAdd"):
		return func(g *generator) { g.update(kind, g.LockXadd) }
	}
	return nil
}

// locate puts in dst the address that an object, or null, and the offset after it give.
func (g *generator) locate(dst Reg, slot int) Operand {
	g.Address(dst, masm.Arg(slot))
	g.Add(Q, dst, masm.Arg(slot+offsetSlot-baseSlot))
	return At(dst, 0)
}

// stored is the barrier after a store at the address in RBX. It keeps RAX.
func (g *generator) stored(kind classfile.Kind) {
	if kind == classfile.Reference {
		g.MarkSlot(RBX)
	}
}

func (g *generator) get(kind classfile.Kind) {
	if g.Load(kind, RAX, g.locate(RBX, baseSlot)); kind == classfile.Boolean {
		g.Test(L, RAX, RAX)
		g.returnIf(NotZero)
		return
	}
	g.Ret()
}

func (g *generator) put(kind classfile.Kind, volatile bool) {
	g.Mov(masm.SizeOf(kind), g.locate(RBX, baseSlot), masm.Arg(valueSlot))
	if g.stored(kind); volatile {
		g.Fence()
	}
	g.Ret()
}

// compareAndSet returns either what it found or whether that was expected, as the method's type says.
func (g *generator) compareAndSet(kind classfile.Kind) {
	s, expected := masm.SizeOf(kind), masm.Arg(valueSlot)
	g.Mov(s, RAX, expected)
	g.LockCmpxchg(s, g.locate(RBX, baseSlot), masm.Arg(valueSlot+kind.Slots()))
	if g.stored(kind); g.method.Result == classfile.Boolean {
		g.Cmp(s, RAX, expected)
		g.returnIf(Equal)
		return
	}
	g.Ret()
}

func (g *generator) update(kind classfile.Kind, exchange func(Size, Operand, Reg)) {
	g.Mov(masm.SizeOf(kind), RAX, masm.Arg(valueSlot))
	exchange(masm.SizeOf(kind), g.locate(RBX, baseSlot), RAX)
	g.stored(kind)
	g.Ret()
}

func (g *generator) copyMemory() {
	const targetSlot, sizeSlot = 4, 7
	g.locate(from, baseSlot)
	g.locate(to, targetSlot)
	g.Mov(Q, size, masm.Arg(sizeSlot))
	g.copyBytes()
	g.Ret()
}

func (g *generator) allocateInstance() {
	g.described(RAX, masm.Arg(1))
	g.compareShape(RAX, class.PlainObject)
	g.Jump(NotEqual, g.decline)
	g.Mov(L, R10, At(RAX, masm.ClassQuickSize))
	g.Test(L, R10, R10)
	g.Jump(Zero, g.decline)
	g.Allocate(R11, R10, g.decline)
	g.Mov(L, At(R11, 0), RAX)
	g.ReturnObject(R11)
}
