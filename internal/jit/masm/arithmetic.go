package masm

import (
	"math/bits"

	. "github.com/lungo-vm/lungo/internal/amd64"
)

// Divide divides RAX by a divisor that is not 0, and is in neither RAX nor RDX. It leaves the quotient
// in RAX and the remainder in RDX.
func (m *Emitter) Divide(s Size, divisor Operand, mayBeMinusOne bool) {
	done := m.NewLabel()
	if mayBeMinusOne { // the processor traps on the least number divided by -1
		m.Cmp(s, divisor, Imm(-1))
		ordinary := m.Skip(NotEqual)
		m.Unary(NEG, s, RAX)
		m.Xor(L, RDX, RDX)
		m.JumpShort(Always, done)
		m.Bind(ordinary)
	}
	m.Op([...]Plain{L: CDQ, Q: CQO}[s])
	m.Unary(IDIV, s, divisor)
	m.Bind(done)
}

// DivideIntByConstant leaves in R11 the quotient of the int x and d, which is above 1. It multiplies by
// the reciprocal (Granlund and Montgomery, "Division by Invariant Integers using Multiplication", §5).
func (m *Emitter) DivideIntByConstant(x Reg, d int32) {
	shift := 31 + int32(bits.Len32(uint32(d-1)))
	m.Movsx(Q, L, R10, x)
	m.MovImm(R11, 1<<shift/int64(d)+1)
	m.Imul(Q, R11, R10)
	m.Shift(SAR, Q, R11, Imm(shift))
	m.Shift(SAR, L, R10, Imm(31))
	m.Sub(L, R11, R10)
}

// FloatRemainder replaces the float or double in the memory x with its remainder by that in y. It uses
// the x87, whose partial remainder is exact and has the dividend's sign. It changes RAX.
func (m *Emitter) FloatRemainder(s Size, x, y Operand) {
	const incomplete = 1 << 10
	m.Fld(s, y)
	m.Fld(s, x)
	again := m.Here()
	m.Op(FPREM)
	m.Op(FNSTSW)
	m.Test(L, RAX, Imm(incomplete))
	m.Jump(NotZero, again)
	m.Fstp(s, x)
	m.Op(FPOP)
}

// Truncate converts a float or double to an int or long. It corrects the processor, which gives the
// least integer for all that is out of range: NaN becomes 0, and a large number the greatest integer
// (JVMS §6.5 d2i).
func (m *Emitter) Truncate(to, from Size, dst, src, vectorScratch Reg) {
	m.FloatToInt(to, from, dst, src)
	m.Cmp(to, dst, Imm(1))
	done := m.Skip(NoOverflow)
	m.Packed(XORPS, vectorScratch, vectorScratch)
	m.Ucomis(from, vectorScratch, src)
	m.JumpShort(Above, done)
	m.Unary(NOT, to, dst)
	m.JumpShort(NoParity, done)
	m.Xor(L, dst, dst)
	m.Bind(done)
}
