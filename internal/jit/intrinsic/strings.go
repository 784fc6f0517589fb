package intrinsic

import (
	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/jit/masm"
)

// The loops over strings that may have two bytes to a character. A unit is the size of one.

// fillWith fills a vector with the character at src.
func (g *generator) fillWith(dst Reg, unit, from Size, src Operand) {
	g.Movzx(from, R10, src)
	if unit == B {
		g.broadcast(dst, R10, 0x01010101)
	} else {
		g.broadcast(dst, R10, 0x00010001)
	}
}

// matches sets dst to which characters, from position on in a text, are the one that fills wanted.
func (g *generator) matches(unit Size, dst, text, wanted Reg) {
	g.Mov(XMM, dst, Indexed(text, position, 1, 0))
	if unit == B {
		g.Packed(PCMPEQB, dst, wanted)
	} else {
		g.Packed(PCMPEQW, dst, wanted)
	}
}

// between points from at the characters of a text from start up to end, and counts them in size.
func (g *generator) between(text, start, end Reg, unit Size) {
	g.Mov(L, size, end)
	g.Sub(L, size, start)
	g.Jump(Less, g.decline)
	g.slice(from, text, start, int(unit))
}

func (g *generator) indexOfChar() {
	wanted, start := masm.Arg(1), masm.Arg(2)
	g.Cmp(L, wanted, Imm(0xffff))
	g.Jump(Above, g.decline)
	g.between(masm.Arg(0), start, masm.Arg(3), W)
	g.Add(Q, size, size)
	g.fillWith(X1, W, W, wanted)
	g.scan(func() {
		g.matches(W, X0, from, X1)
		g.Packed(PMOVMSKB, hits, X0)
	})
	found := g.Skip(NotZero)
	g.returnValue(L, Imm(-1))
	g.Bind(found)
	g.Shift(SHR, Q, position, Imm(1))
	g.Lea(L, RAX, Indexed(position, start, 1, 0))
	g.Ret()
}

// indexOfString takes (text, length, wanted, length, start). It compares whole strings only where
// the first and the last character match.
func (g *generator) indexOfString(unit, wantedUnit Size) {
	const last, origin, index = R12, R13, RDI
	count, start, absent := masm.Arg(3), masm.Arg(4), g.NewLabel()
	g.Mov(L, size, count)
	g.slice(to, masm.Arg(2), Imm(0), int(wantedUnit))
	g.between(masm.Arg(0), start, masm.Arg(1), unit)
	g.Test(L, count, count)
	g.Jump(Zero, g.decline)
	g.Unary(DEC, L, count)
	g.Sub(L, size, count)
	g.Jump(LessEqual, absent)
	g.Lea(Q, size, Scaled(size, int(unit), 0))
	g.Mov(Q, origin, from)
	g.Lea(Q, last, Indexed(from, count, int(unit), 0))
	g.fillWith(X1, unit, wantedUnit, At(to, 0))
	g.fillWith(X2, unit, wantedUnit, Indexed(to, count, int(wantedUnit), 0))
	advance := func(by Operand) {
		g.Add(Q, from, by)
		g.Add(Q, last, by)
		g.Sub(Q, size, by)
	}
	search := g.Here()
	g.scan(func() {
		g.matches(unit, X0, from, X1)
		g.matches(unit, X3, last, X2)
		g.Packed(PAND, X0, X3)
		g.Packed(PMOVMSKB, hits, X0)
	})
	g.Jump(Zero, absent)
	advance(position)
	g.Xor(L, index, index)
	next := g.Here()
	g.Unary(INC, L, index)
	g.Cmp(L, index, count)
	found := g.Skip(AboveEqual)
	g.Movzx(wantedUnit, R10, Indexed(to, index, int(wantedUnit), 0))
	g.Cmp(unit, R10, Indexed(from, index, int(unit), 0))
	g.Jump(Equal, next)
	advance(Imm(int32(unit)))
	g.Jump(Always, search)
	g.Bind(found)
	g.Sub(Q, from, origin)
	g.Shift(SHR, Q, from, Imm(int32(unit)-1))
	g.Add(L, RAX, start)
	g.Ret()
	g.Bind(absent)
	g.returnValue(L, Imm(-1))
}

// getChars takes (text, start, end, chars, index).
func (g *generator) getChars() {
	g.between(masm.Arg(0), masm.Arg(1), masm.Arg(2), W)
	g.Mov(L, R14, g.Field(masm.Arg(0), 0).Plus(length))
	g.Shift(SHR, L, R14, Imm(1))
	g.Cmp(L, masm.Arg(2), R14)
	g.Jump(Above, g.decline)
	g.slice(to, masm.Arg(3), masm.Arg(4), 2)
	g.Add(Q, size, size)
	g.copyBytes()
	g.Ret()
}
