package intrinsic

import (
	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/masm"
)

// findArrayKernel finds the loops that hash and fill arrays.
func findArrayKernel(m *class.Method) func(*kernel) {
	switch name, descriptor := m.Name, m.Descriptor; {
	case name == "hashCode" && descriptor == "([B)I" && m.Class.Name == "java/lang/StringLatin1":
		return func(k *kernel) { k.hashArray(classfile.Boolean, 0) }
	case name == "hashCode" && descriptor == "([B)I" && m.Class.Name == "java/lang/StringUTF16":
		return func(k *kernel) { k.hashArray(classfile.Char, 0) }
	case name == "vectorizedHashCode" && descriptor == "(Ljava/lang/Object;IIII)I":
		return (*kernel).hashRange
	case m.Class.Name != "java/util/Arrays" || name != "hashCode" && name != "fill":
		return nil
	}
	element := m.Descriptor[2:3]
	kind := classfile.KindOf(element)
	switch m.Name + m.Descriptor {
	case "hashCode([B)I", "hashCode([C)I", "hashCode([S)I", "hashCode([I)I":
		return func(k *kernel) { k.hashArray(kind, 1) }
	case "fill([" + element + element + ")V":
		return func(k *kernel) { k.fillArray(masm.SizeOf(kind)) }
	case "fill([" + element + "II" + element + ")V":
		return func(k *kernel) { k.fillRange(masm.SizeOf(kind)) }
	}
	return nil
}

func (k *kernel) hashArray(kind classfile.Kind, initial int32) {
	k.Test(L, masm.Arg(0), masm.Arg(0))
	k.Jump(Zero, k.decline)
	k.Address(to, masm.Arg(0))
	k.Mov(L, size, At(to, length))
	if kind == classfile.Char && k.charsInBytes() {
		k.Shift(SHR, L, size, Imm(1))
	}
	k.Add(Q, to, Imm(elements))
	k.Mov(L, RAX, Imm(initial))
	k.hash(kind)
}

// hashRange takes (array, index, count, initial, type), with the types numbered as for newarray.
func (k *kernel) hashRange() {
	k.Mov(L, size, masm.Arg(2))
	for number, kind := range [...]classfile.Kind{4: classfile.Boolean, classfile.Char, 8: classfile.Byte, classfile.Short, classfile.Int} {
		if number < 4 || number == 6 || number == 7 {
			continue
		}
		other := k.NewLabel()
		k.Cmp(L, masm.Arg(4), Imm(int32(number)))
		k.Jump(NotEqual, other)
		k.span(to, masm.Arg(0), masm.Arg(1), size, masm.SizeOf(kind))
		k.Mov(L, RAX, masm.Arg(3))
		k.hash(kind)
		k.Bind(other)
	}
}

// hash returns RAX after it has taken in size elements, each by RAX*31 + element. Boolean stands for unsigned bytes.
func (k *kernel) hash(kind classfile.Kind) {
	const lanes = 8
	unit, tail := int32(kind.Size()), k.NewLabel()
	power := func(n int32) uint32 {
		p := uint32(1)
		for range n {
			p *= 31
		}
		return p
	}
	k.Lea(Q, size, Scaled(size, int(unit), 0))
	k.Cmp(Q, size, Imm(2*lanes*unit))
	k.Jump(Below, tail)
	k.MovV(L, X0, RAX)
	k.shuffleInts(XMM, X0, X0, reverseInts)
	k.controlled(VPERMQ, YMM, X0, X0, X0, swapLongs) // into the last lane
	for _, vectors := range [...]int32{4, 1} {
		k.strides(size, vectors*lanes*unit, func() {
			k.withPattern(PMULLD, YMM, X0, X0, little(power(vectors*lanes)))
			for i := range vectors {
				k.widen(kind, X1, At(to, i*lanes*unit))
				if i < vectors-1 {
					k.withPattern(PMULLD, YMM, X1, X1, little(power((vectors-1-i)*lanes)))
				}
				k.PackedV(PADDD, YMM, X0, X0, X1)
			}
		}, to)
	}
	k.withPattern(PMULLD, YMM, X0, X0, little(power(7), power(6), power(5), power(4), power(3), power(2), power(1), 1))
	k.sumLanes(RAX, X0, X1)
	k.Op(VZEROUPPER)
	k.Bind(tail)
	for _, count := range [...]int32{4, 1} {
		k.strides(size, count*unit, func() {
			k.Imul(L, RAX, Imm(int32(power(count))))
			for i := range count {
				if at := At(to, i*unit); kind == classfile.Boolean {
					k.Movzx(B, R10, at)
				} else {
					k.Load(kind, R10, at)
				}
				if i < count-1 {
					k.Imul(L, R10, Imm(int32(power(count-1-i))))
				}
				k.Add(L, RAX, R10)
			}
		}, to)
	}
	k.Ret()
}

// widen loads eight elements as ints.
func (k *kernel) widen(kind classfile.Kind, dst Reg, src Operand) {
	switch kind {
	case classfile.Boolean:
		k.PackedV(PMOVZXBD, YMM, dst, X0, src)
	case classfile.Byte:
		k.PackedV(VPMOVSXBD, YMM, dst, X0, src)
	case classfile.Char:
		k.PackedV(PMOVZXWD, YMM, dst, X0, src)
	case classfile.Short:
		k.PackedV(VPMOVSXWD, YMM, dst, X0, src)
	default:
		k.MovV(YMM, dst, src)
	}
}

func (k *kernel) fillArray(element Size) {
	k.Mov(L, size, k.Field(masm.Arg(0), heap.LengthOffset))
	k.Lea(Q, to, k.Field(masm.Arg(0), heap.ElementsOffset))
	k.fill(element, masm.Arg(1))
}

func (k *kernel) fillRange(element Size) {
	k.Mov(L, size, masm.Arg(2))
	k.Sub(L, size, masm.Arg(1))
	k.span(to, masm.Arg(0), masm.Arg(1), size, element)
	k.fill(element, masm.Arg(3))
}

// fill stores size elements. As in copyBytes, two stores that overlap cover any size up to twice their own.
func (k *kernel) fill(element Size, value Reg) {
	broadcast := [...]Packed{B: VPBROADCASTB, W: VPBROADCASTW, L: VPBROADCASTD, Q: VPBROADCASTQ}[element]
	k.Lea(Q, size, Scaled(size, int(element), 0))
	k.MovV(Q, X0, value)
	k.PackedV(broadcast, YMM, X0, X0, X0)
	k.MovV(Q, RAX, X0)
	for width := YMM; width >= element; width /= 2 {
		k.Cmp(Q, size, Imm(int32(width)))
		narrower := k.Skip(Below)
		store := func(at Operand) {
			if width < XMM {
				k.Mov(width, at, RAX)
			} else {
				k.MovV(width, at, X0)
			}
		}
		store(At(to, 0))
		store(Indexed(to, size, 1, -int32(width)))
		if width == YMM {
			k.Add(Q, size, to)
			k.Add(Q, to, Imm(int32(YMM)))
			k.And(Q, to, Imm(-int32(YMM)))
			k.Sub(Q, size, to)
			k.strides(size, int32(YMM), func() { store(At(to, 0)) }, to)
		}
		k.finish()
		k.Bind(narrower)
	}
	k.finish()
}
