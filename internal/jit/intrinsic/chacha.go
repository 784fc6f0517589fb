package intrinsic

import (
	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/jit/masm"
)

// ChaCha20 and Poly1305 follow RFC 8439.

// chaCha20 makes several blocks of key stream, and returns their size. A set of four registers
// holds the rows of two blocks.
func (k *kernel) chaCha20() {
	const (
		sets, size = 3, 3 * 2 * 64
		state, out = RAX, RBX
		temp       = X12
		by16, by8  = "\x02\x03\x00\x01\x06\x07\x04\x05\x0a\x0b\x08\x09\x0e\x0f\x0c\x0d", "\x03\x00\x01\x02\x07\x04\x05\x06\x0b\x08\x09\x0a\x0f\x0c\x0d\x0e"
	)
	each := func(f func(row func(Reg) Reg, set uint32)) {
		for set := range Reg(sets) {
			f(func(i Reg) Reg { return X0 + 4*set + i }, uint32(set))
		}
	}
	initial := func(dst, row Reg, set uint32) {
		if row == 0 {
			k.loadPattern(YMM, dst, "expand 32-byte k")
			return
		}
		if k.loadBlock(YMM, dst, At(state, 16*int32(row))); row == 3 {
			k.withPattern(PADDD, YMM, dst, dst, little(2*set, 0, 0, 0, 2*set+1, 0, 0, 0))
		}
	}
	mix := func(sum, addend, target Reg, rotation int32) {
		each(func(row func(Reg) Reg, _ uint32) {
			r := row(target)
			k.PackedV(PADDD, YMM, row(sum), row(sum), row(addend))
			k.xorInto(YMM, r, row(sum))
			switch rotation {
			case 16:
				k.withPattern(PSHUFB, YMM, r, r, by16)
			case 8:
				k.withPattern(PSHUFB, YMM, r, r, by8)
			default:
				k.ShiftLanes(VPSLLD, YMM, temp, r, Imm(rotation))
				k.ShiftLanes(VPSRLD, YMM, r, r, Imm(32-rotation))
				k.xorInto(YMM, r, temp)
			}
		})
	}
	k.whole(state, masm.Arg(0), Imm(16))
	k.whole(out, masm.Arg(1), Imm(size))
	each(func(row func(Reg) Reg, set uint32) {
		for i := range Reg(4) {
			initial(row(i), i, set)
		}
	})
	k.Mov(L, RCX, Imm(10))
	doubleRound := k.Here()
	// Row 1 is the last to be ready, so the other three turn to line up the diagonals.
	const left, right = 0x39, 0x93
	for _, turn := range [...][2]uint8{{right, left}, {left, right}} {
		mix(0, 1, 3, 16)
		mix(2, 3, 1, 12)
		mix(0, 1, 3, 8)
		mix(2, 3, 1, 7)
		each(func(row func(Reg) Reg, _ uint32) {
			k.shuffleInts(YMM, row(0), row(0), turn[0])
			k.shuffleInts(YMM, row(3), row(3), swapLongs)
			k.shuffleInts(YMM, row(2), row(2), turn[1])
		})
	}
	k.Unary(DEC, L, RCX)
	k.Jump(NotZero, doubleRound)
	each(func(row func(Reg) Reg, set uint32) {
		for i := range Reg(4) {
			at := At(out, 128*int32(set)+16*int32(i))
			initial(temp, i, set)
			k.PackedV(PADDD, YMM, row(i), row(i), temp)
			k.MovV(XMM, at, row(i))
			k.HighHalf(YMM, at.Plus(64), row(i))
		}
	})
	k.Mov(L, RAX, Imm(size))
	k.finish()
}

// The library keeps a number modulo 2^130-5 as five signed limbs, 26 bits apart.
const polyLimbBits = 26

// joinLimbs sets three registers to the signed number that the limbs at an address make.
func (k *kernel) joinLimbs(n [3]Reg, limbs Reg) {
	for _, r := range n {
		k.Xor(L, r, r)
	}
	for i := range int32(5) {
		word, shift := i*polyLimbBits/64, i*polyLimbBits%64
		k.Mov(Q, R10, At(limbs, 8*i))
		k.Mov(Q, R11, R10)
		k.Shift(SHL, Q, R10, Imm(shift))
		k.Shift(SAR, Q, R11, Imm(min(64-shift, 63)))
		k.Add(Q, n[word], R10)
		if k.Arith(ADC, Q, n[word+1], R11); word == 0 {
			k.Mov(Q, R11, At(limbs, 8*i))
			k.Mov(L, R10, Imm(63))
			k.ShiftX(SAR, Q, R11, R11, R10)
			k.Arith(ADC, Q, n[2], R11)
		}
	}
}

func (k *kernel) poly1305() {
	const (
		data, left, limbs = RAX, RBX, RSI
		r0, r1, r1Folded  = R12, R13, R14
		h0, h1, h2        = RBP, RCX, R8
		d0, d1, d2        = R9, RDI, RSI
	)
	offset, length := masm.Arg(2), masm.Arg(3)
	k.Cmp(L, length, Imm(16))
	k.Jump(Less, k.decline)
	k.whole(RBP, masm.Arg(5), Imm(5))
	k.joinLimbs([3]Reg{r0, r1, RAX}, RBP)
	for r, clamp := range [...]int64{0x0ffffffc0fffffff, 0x0ffffffc0ffffffc} {
		k.MovImm(R10, ^clamp)
		k.And(Q, R10, r0+Reg(r))
		k.Or(Q, RAX, R10)
	}
	k.Jump(NotZero, k.decline)
	k.Mov(L, left, length)
	k.atMost(left, Imm(sliceBytes))
	k.And(L, left, Imm(-16))
	k.span(data, masm.Arg(1), offset, left, B)
	k.whole(R14, masm.Arg(4), Imm(5))
	k.Add(L, offset, left)
	k.Sub(L, length, left)
	for i := range 6 {
		k.Push(masm.Arg(i))
	}
	k.Push(R14)
	k.joinLimbs([3]Reg{h0, h1, h2}, R14)
	// Adding the modulus 16 times makes the sum positive.
	k.Sub(Q, h0, Imm(16*5))
	k.Arith(SBB, Q, h1, Imm(0))
	k.Arith(SBB, Q, h2, Imm(-16*4))
	k.Mov(Q, r1Folded, r1)
	k.Shift(SHR, Q, r1Folded, Imm(2))
	k.Add(Q, r1Folded, r1) // r1 * 2^128 is r1/4 * 5
	reduce := func(low, middle, high Reg) {
		k.Mov(Q, h2, high)
		k.And(L, h2, Imm(3))
		k.Shift(SHR, Q, high, Imm(2))
		k.Lea(Q, h0, Indexed(high, high, 4, 0))
		k.Add(Q, h0, low)
		k.Mov(Q, h1, middle)
		k.Arith(ADC, Q, h1, Imm(0))
		k.Arith(ADC, Q, h2, Imm(0))
	}
	accumulate := func(low, high, factor Reg) {
		k.Mulx(R11, R10, factor)
		k.Add(Q, low, R10)
		k.Arith(ADC, Q, high, R11)
	}
	k.Mov(Q, d0, h0)
	k.Mov(Q, d2, h2)
	reduce(d0, h1, d2)
	k.strides(left, 16, func() {
		k.Add(Q, h0, At(data, 0))
		k.Arith(ADC, Q, h1, At(data, 8))
		k.Arith(ADC, Q, h2, Imm(1))
		k.Mov(Q, RDX, h0)
		k.Mulx(h0, d0, r0)
		k.Mulx(d2, d1, r1)
		k.Mov(Q, RDX, h1)
		accumulate(d0, h0, r1Folded)
		accumulate(d1, d2, r0)
		k.Mov(Q, R10, h2)
		k.Imul(Q, R10, r1Folded)
		k.Imul(Q, h2, r0)
		k.Add(Q, R10, h0)
		k.Add(Q, d1, R10)
		k.Arith(ADC, Q, d2, h2)
		reduce(d0, d1, d2)
	}, data)
	k.Pop(limbs)
	for i := range int32(5) {
		if k.Mov(L, R10, h0); i < 4 {
			k.And(L, R10, Imm(1<<polyLimbBits-1))
		}
		k.Mov(Q, At(limbs, 8*i), R10)
		for _, pair := range [...][2]Reg{{h0, h1}, {h1, h2}} {
			k.Mov(Q, R10, pair[1])
			k.Shift(SHL, Q, R10, Imm(64-polyLimbBits))
			k.Shift(SHR, Q, pair[0], Imm(polyLimbBits))
			k.Or(Q, pair[0], R10)
		}
		k.Xor(L, h2, h2)
	}
	for i := range 6 {
		k.Pop(masm.Arg(5 - i))
	}
	k.Cmp(L, length, Imm(16))
	more := k.Skip(GreaterEqual)
	k.Ret()
	k.Bind(more)
	k.again()
}
