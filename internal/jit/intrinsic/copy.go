package intrinsic

import (
	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/masm"
)

// The registers of copyBytes.
const (
	from = RAX
	to   = RBX
	size = RBP
)

// copyBytes copies between ranges that may overlap, and changes only scratch and vector registers.
// Where the addresses and the size are multiples of an element's size, no element is torn.
func (g *generator) copyBytes() {
	const chunk = 32
	done, long := g.NewLabel(), g.NewLabel()
	g.Cmp(Q, size, Imm(chunk))
	g.Jump(Above, long)
	// Two moves that overlap cover any size from one width to twice that.
	for width := XMM; width >= B; width /= 2 {
		first, last := R10, R11
		if width == XMM {
			first, last = X0, X1
		}
		g.Cmp(L, size, Imm(int32(width)))
		narrower := g.Skip(Below)
		g.Movzx(width, first, At(from, 0))
		g.Movzx(width, last, Indexed(from, size, 1, -int32(width)))
		g.Mov(width, At(to, 0), first)
		g.Mov(width, Indexed(to, size, 1, -int32(width)), last)
		g.Jump(Always, done)
		g.Bind(narrower)
	}
	g.Jump(Always, done)

	load := func(r Reg, at Operand) {
		g.Mov(XMM, r, at)
		g.Mov(XMM, r+1, at.Plus(16))
	}
	store := func(at Operand, r Reg) {
		g.Mov(XMM, at, r)
		g.Mov(XMM, at.Plus(16), r+1)
	}
	// The chunk at the far end is read first and written last, so the loop needs no remainder.
	g.Bind(long)
	g.Lea(Q, R11, At(size, -chunk))
	g.Mov(Q, R10, to)
	g.Sub(Q, R10, from)
	g.Cmp(Q, R10, size)
	backward := g.Skip(Below)
	load(X2, Indexed(from, R11, 1, 0))
	g.Xor(L, R10, R10)
	up := g.Here()
	load(X0, Indexed(from, R10, 1, 0))
	store(Indexed(to, R10, 1, 0), X0)
	g.Add(Q, R10, Imm(chunk))
	g.Cmp(Q, R10, R11)
	g.Jump(Below, up)
	store(Indexed(to, R11, 1, 0), X2)
	g.JumpShort(Always, done)

	g.Bind(backward)
	load(X2, At(from, 0))
	down := g.Here()
	load(X0, Indexed(from, R11, 1, 0))
	store(Indexed(to, R11, 1, 0), X0)
	g.Sub(Q, R11, Imm(chunk))
	g.Jump(Greater, down)
	store(At(to, 0), X2)
	g.Bind(done)
}

// checkRange declines unless count elements from index lie within an array, and leaves the
// array's address in dst. It leaves the index in R10, and count must be zero-extended.
func (g *generator) checkRange(dst, array, index, count Reg) {
	g.Address(dst, array)
	g.Mov(L, R10, index)
	g.Mov(L, R11, At(dst, length))
	g.Sub(Q, R11, R10)
	g.Cmp(Q, R11, count)
	g.Jump(Less, g.decline)
}

// markCopied is the barrier for references that copyBytes has copied. There must be at least one.
func (g *generator) markCopied() {
	g.Mov(Q, R10, to)
	g.Lea(Q, R11, Indexed(to, size, 1, -1))
	g.MarkRange(R10, R11)
}

func (g *generator) arraycopy() {
	const fromClass, toClass, elementSize = R12, R13, R14 // beyond the arguments
	source, sourceIndex, target, targetIndex, count := masm.Arg(0), masm.Arg(1), masm.Arg(2), masm.Arg(3), masm.Arg(4)
	mixed, done := g.NewLabel(), g.NewLabel()
	g.LoadClass(fromClass, g.Field(source, 0))
	g.LoadClass(toClass, g.Field(target, 0))
	g.Movzx(B, RAX, At(fromClass, masm.ClassShape))
	g.Cmp(L, RAX, Imm(int32(class.ReferenceArray)))
	g.Jump(Below, g.decline)
	g.Cmp(B, RAX, At(toClass, masm.ClassShape))
	g.Jump(NotEqual, g.decline)
	g.elementSize(elementSize, fromClass)
	g.Mov(L, size, count)
	for _, side := range [...][3]Reg{{from, source, sourceIndex}, {to, target, targetIndex}} {
		g.checkRange(side[0], side[1], side[2], size)
		g.Imul(Q, R10, elementSize)
		g.Lea(Q, side[0], Indexed(side[0], R10, 1, elements))
	}
	g.Imul(Q, size, elementSize)
	g.Cmp(L, fromClass, toClass)
	g.Jump(NotEqual, mixed)
	compatible := g.Here()
	g.copyBytes()
	g.compareShape(toClass, class.ReferenceArray)
	g.Jump(NotEqual, done)
	mark := g.Here()
	g.Test(Q, size, size)
	g.Jump(Zero, done)
	g.markCopied()
	g.Bind(done)
	g.Ret()

	g.Bind(mixed)
	g.compareShape(toClass, class.ReferenceArray)
	g.Jump(NotEqual, g.decline)
	g.Mov(L, R10, toClass)
	g.Mov(L, R11, fromClass)
	g.CallTo(g.Stubs.Subtype)
	g.Jump(Equal, compatible)

	// The arrays differ, so the native can copy again, and mark, all that comes before a bad element.
	const offset, element = R14, R12
	g.Xor(L, offset, offset)
	next := g.Here()
	g.Cmp(Q, offset, size)
	g.Jump(Equal, mark)
	g.Mov(L, element, Indexed(from, offset, 1, 0))
	g.TestStore(target, element)
	g.Jump(NotEqual, g.decline)
	g.Mov(L, Indexed(to, offset, 1, 0), element)
	g.Add(Q, offset, Imm(int32(heap.RefSize)))
	g.Jump(Always, next)
}

// clone copies arrays and plain objects. Only the header differs from the original.
func (g *generator) clone() {
	const c, header = R12, int32(heap.HeaderSize)
	object, sized := g.NewLabel(), g.NewLabel()
	g.Address(from, masm.Arg(0))
	g.LoadClass(c, At(from, 0))
	g.compareShape(c, class.ReferenceArray)
	g.JumpShort(Below, object)
	g.elementSize(size, c)
	g.Mov(L, R10, At(from, length))
	g.Imul(Q, size, R10)
	g.RoundArraySize(size)
	g.JumpShort(Always, sized)

	g.Bind(object)
	g.compareShape(c, class.PlainObject)
	g.Jump(NotEqual, g.decline)
	g.Test(W, At(c, masm.ClassFlags), Imm(int32(class.Cloneable)))
	g.Jump(Zero, g.decline)
	g.Mov(L, size, At(c, masm.ClassQuickSize))
	g.Test(L, size, size)
	g.Jump(Zero, g.decline)

	// What comes from a thread's buffer is young, and needs no barrier.
	g.Bind(sized)
	g.Mov(Q, R10, size)
	g.Allocate(R14, R10, g.decline)
	g.Mov(L, At(R14, 0), c)
	g.Lea(Q, to, At(R14, header))
	g.Add(Q, from, Imm(header))
	g.Sub(Q, size, Imm(header))
	g.copyBytes()
	g.ReturnObject(R14)
}
