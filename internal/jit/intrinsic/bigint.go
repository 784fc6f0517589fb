package intrinsic

import (
	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/masm"
)

// A BigInteger's magnitude has its most significant int first. Reversed, it is an array of 64-bit
// limbs with the least significant first. Products are made from such copies, on the stack.

// maxProductInts bounds the stack and the time that a product takes. The library splits numbers
// long before that, unless the other factor is short.
const maxProductInts = 8192

// multiplier emits the kernels that work on copies.
type multiplier struct {
	*kernel
	reverse, row Label // subroutines
}

// What a multiplier keeps in its frame, which RBP points to.
var (
	bigX, bigY, bigModulus = At(RBP, -8), At(RBP, -16), At(RBP, -24) // the ints, and then their copy
	bigXCount, bigYCount   = At(RBP, -32), At(RBP, -40)              // of ints, and then of limbs
	bigInverse, bigProduct = At(RBP, -48), At(RBP, -56)
	bigResult, bigOut      = At(RBP, -64), At(RBP, -72) // the array and its ints
	bigOutCount            = At(RBP, -80)
)

const bigFrame = 80

// multiply emits a kernel whose checks and work are in body, and then its subroutines.
func (k *kernel) multiply(body func(m multiplier)) {
	m := multiplier{k, k.NewLabel(), k.NewLabel()}
	body(m)
	m.Mov(L, RAX, bigResult)
	m.Op(LEAVE)
	m.finish()
	m.emitReverse()
	m.emitRow()
}

// checkFactor declines unless an array has count ints, and that is at least one.
func (m multiplier) checkFactor(array, count Reg) {
	m.whole(RAX, array, count)
	m.Test(L, count, count)
	m.Jump(Zero, m.decline)
}

// checkRoom declines unless the stack has room for the copies that a product of count ints needs.
func (m multiplier) checkRoom(count Reg) {
	m.Cmp(Q, count, Imm(maxProductInts))
	m.Jump(Above, m.decline)
	m.ImulImm(Q, RAX, count, -20)
	m.Lea(Q, RAX, Indexed(RSP, RAX, 1, -512))
	m.Poll(RAX, m.decline)
}

func (m multiplier) enter(result, count Reg) {
	m.Push(RBP)
	m.Mov(Q, RBP, RSP)
	m.Sub(Q, RSP, Imm(bigFrame))
	m.Mov(L, bigResult, result)
	m.Mov(Q, bigOutCount, count)
	m.keep(bigOut, result)
}

func (m multiplier) keep(slot Operand, array Reg) {
	m.Lea(Q, RAX, m.Field(array, heap.ElementsOffset))
	m.Mov(Q, slot, RAX)
}

// reserve takes stack for the limbs that RDX counts, and a vector to spare.
func (m multiplier) reserve(slot Operand) {
	m.Lea(Q, RAX, Scaled(RDX, 8, int32(YMM)))
	m.Sub(Q, RSP, RAX)
	m.And(Q, RSP, Imm(-int32(YMM)))
	m.Mov(Q, slot, RSP)
}

// copyIn replaces a magnitude by its limbs, and leaves their number in RDX.
func (m multiplier) copyIn(slot, ints Operand) {
	m.Mov(Q, RSI, slot)
	m.Mov(L, RCX, ints)
	m.Lea(L, RDX, At(RCX, 1))
	m.Shift(SHR, L, RDX, Imm(1))
	m.reserve(slot)
	m.Mov(Q, RDI, RSP)
	m.CallLabel(m.reverse)
	m.Mov(L, At(RDI, 0), Imm(0))
}

// copyOut stores the limbs at RSI in the result.
func (m multiplier) copyOut() {
	m.Mov(Q, RDI, bigOut)
	m.Mov(Q, RCX, bigOutCount)
	m.CallLabel(m.reverse)
}

// emitReverse copies RCX ints from RSI to RDI in reverse order, and leaves RDI behind them.
func (m multiplier) emitReverse() {
	m.Bind(m.reverse)
	m.loadPattern(YMM, X1, little[uint32](7, 6, 5, 4, 3, 2, 1, 0))
	m.Shift(SHL, L, RCX, Imm(2))
	m.strides(RCX, int32(YMM), func() {
		m.PackedV(VPERMD, YMM, X0, X1, Indexed(RSI, RCX, 1, -int32(YMM)))
		m.MovV(YMM, At(RDI, 0), X0)
	}, RDI)
	m.strides(RCX, 4, func() {
		m.Mov(L, RAX, Indexed(RSI, RCX, 1, -4))
		m.Mov(L, At(RDI, 0), RAX)
	}, RDI)
	m.Ret()
}

// rowEnd is where RDI points, past the limb that follows a row, when the row is done.
const rowEnd = 128

// emitRow adds RDX times the RCX limbs at RSI to those at RDI, and leaves the carry in RAX. It
// changes those registers but RDX, and RBX, R10 and R11. The loop is unrolled, and entered at the
// step that makes it end with the last limb.
func (m multiplier) emitRow() {
	const steps = 32
	entries := m.NewLabel()
	m.Align(16)
	m.Bind(m.row)
	m.Mov(L, R10, RCX)
	m.Unary(NEG, Q, R10)
	m.Or(Q, R10, Imm(-steps)) // minus the limbs of the first turn
	m.Add(Q, RCX, R10)
	m.Mov(L, R11, Scaled(R10, 4, 4*steps))
	m.AddAddress(entries)
	m.Unary(NEG, Q, R10)
	m.Lea(Q, RSI, Indexed(RSI, R10, 8, -rowEnd))
	m.Lea(Q, RDI, Indexed(RDI, R10, 8, -rowEnd))
	m.Xor(L, RAX, RAX)
	m.Xor(L, RBX, RBX)
	m.Jmp(R11)
	var labels [steps]Label
	carry, high := RAX, RBX
	for i := range labels {
		at := 8*int32(i-steps) + rowEnd
		labels[i] = m.Here()
		m.Mulx(high, R10, At(RSI, at))
		m.Adcx(R10, carry)
		m.Adox(R10, At(RDI, at))
		m.Mov(Q, At(RDI, at), R10)
		carry, high = high, carry
	}
	m.Mov(L, R10, Imm(0))
	m.Adcx(RAX, R10)
	m.Adox(RAX, R10)
	m.Sub(L, RCX, Imm(steps))
	more := m.Skip(AboveEqual)
	m.Ret()
	m.Bind(more)
	m.Add(Q, RSI, Imm(8*steps))
	m.Add(Q, RDI, Imm(8*steps))
	m.Xor(L, R10, R10)
	m.Jump(Always, labels[0])
	m.Align(4)
	m.Bind(entries)
	for _, l := range labels {
		m.Data(L, 0)
		m.AddAddress(l)
	}
}

func (m multiplier) addRow(source, target, count Operand) {
	m.Mov(Q, RSI, source)
	m.Mov(Q, RDI, target)
	m.Mov(Q, RCX, count)
	m.CallLabel(m.row)
}

// newProduct reserves and clears the limbs that RDX counts.
func (m multiplier) newProduct() {
	m.reserve(bigProduct)
	m.xorInto(XMM, X0, X0)
	m.Xor(L, RAX, RAX)
	next := m.Here()
	m.MovV(YMM, Indexed(RSP, RAX, 8, 0), X0)
	m.Add(L, RAX, Imm(4))
	m.Cmp(L, RAX, RDX)
	m.Jump(Below, next)
}

// The registers of the loops over rows.
const rowFactor, rowTarget, rowsLeft, rowCarry = R8, R9, R12, R13

func (m multiplier) nextRow(loop Label) {
	m.Add(Q, rowTarget, Imm(8))
	m.Unary(DEC, L, rowsLeft)
	m.Jump(NotZero, loop)
}

// product multiplies X by Y, with a row for each limb of X.
func (m multiplier) product() {
	m.copyIn(bigX, bigXCount)
	m.Mov(Q, rowsLeft, RDX)
	m.copyIn(bigY, bigYCount)
	m.Mov(Q, bigYCount, RDX)
	m.Add(L, RDX, rowsLeft)
	m.newProduct()
	m.Mov(Q, rowFactor, bigX)
	m.Mov(Q, rowTarget, RSP)
	loop := m.Here()
	m.Mov(Q, RDX, At(rowFactor, 0))
	m.addRow(bigY, rowTarget, bigYCount)
	m.Mov(Q, At(RDI, rowEnd), RAX)
	m.Add(Q, rowFactor, Imm(8))
	m.nextRow(loop)
}

// square adds up the products of different limbs of X, doubles that, and adds the limbs' squares.
func (m multiplier) square() {
	diagonal := m.NewLabel()
	m.copyIn(bigX, bigXCount)
	m.Mov(Q, bigXCount, RDX)
	m.Mov(Q, rowsLeft, RDX)
	m.Add(L, RDX, RDX)
	m.newProduct()
	m.Unary(DEC, L, rowsLeft)
	m.Jump(Zero, diagonal)
	m.Mov(Q, rowFactor, bigX)
	m.Lea(Q, rowTarget, At(RSP, 8))
	loop := m.Here()
	m.Mov(Q, RDX, At(rowFactor, 0))
	m.Add(Q, rowFactor, Imm(8))
	m.addRow(rowFactor, rowTarget, rowsLeft)
	m.Mov(Q, At(RDI, rowEnd), RAX)
	m.Add(Q, rowTarget, Imm(8))
	m.nextRow(loop)

	m.Bind(diagonal)
	m.Mov(Q, RSI, bigX)
	m.Mov(Q, RDI, RSP)
	m.Mov(Q, RCX, bigXCount)
	m.Xor(L, RAX, RAX)
	next := m.Here()
	m.Mov(Q, RDX, At(RSI, 0))
	m.Mulx(R11, R10, RDX)
	for i, half := range [...]Reg{R10, R11} {
		m.Mov(Q, RAX, At(RDI, 8*int32(i)))
		m.Adcx(RAX, RAX)
		m.Adox(RAX, half)
		m.Mov(Q, At(RDI, 8*int32(i)), RAX)
	}
	m.Lea(Q, RSI, At(RSI, 8))
	m.Lea(Q, RDI, At(RDI, 16))
	m.Loop(next)
}

// multiplyToLen takes (x, length, y, length, z). JDK 17 leaves it to make z if that is too short.
func (k *kernel) multiplyToLen() {
	const total = R14
	x, xCount, y, yCount, z := masm.Arg(0), masm.Arg(1), masm.Arg(2), masm.Arg(3), masm.Arg(4)
	k.multiply(func(m multiplier) {
		m.checkFactor(x, xCount)
		m.checkFactor(y, yCount)
		m.Lea(Q, total, Indexed(xCount, yCount, 1, 0))
		m.checkRoom(total)
		ready := m.NewLabel()
		m.Test(L, z, z)
		allocate := m.Skip(Zero)
		m.Cmp(L, m.Field(z, heap.LengthOffset), total)
		m.Jump(AboveEqual, ready)
		m.Bind(allocate)
		m.LoadClass(RAX, m.Field(x, 0))
		m.Lea(Q, R10, Scaled(total, 4, 0))
		m.AllocateArray(RAX, total, m.decline)
		m.Mov(Q, z, R11)
		m.Compress(z)
		m.Bind(ready)
		m.Cmp(L, xCount, yCount)
		ordered := m.Skip(BelowEqual) // few long rows are quicker than many short ones
		m.Xchg(L, x, y)
		m.Xchg(L, xCount, yCount)
		m.Bind(ordered)
		m.enter(z, total)
		m.keep(bigX, x)
		m.keep(bigY, y)
		m.Mov(Q, bigXCount, xCount)
		m.Mov(Q, bigYCount, yCount)
		m.product()
		m.Mov(Q, RSI, bigProduct)
		m.copyOut()
	})
}

// squareToLen takes (x, length, z, length).
func (k *kernel) squareToLen() {
	x, count, z, total := masm.Arg(0), masm.Arg(1), masm.Arg(2), masm.Arg(3)
	k.multiply(func(m multiplier) {
		m.checkFactor(x, count)
		m.checkFactor(z, total)
		m.Lea(Q, RAX, Indexed(count, count, 1, 0))
		m.Cmp(Q, RAX, total)
		m.Jump(NotEqual, m.decline)
		m.checkRoom(total)
		m.enter(z, total)
		m.keep(bigX, x)
		m.Mov(Q, bigXCount, count)
		m.square()
		m.Mov(Q, RSI, bigProduct)
		m.copyOut()
	})
}

// montgomery takes (x, y unless squaring, modulus, length, inverse, result). The result fits the
// length but may exceed the modulus, which the library allows for.
func (k *kernel) montgomery(squaring bool) {
	const limbs = R14
	first := 2
	if squaring {
		first = 1
	}
	x, y := masm.Arg(0), masm.Arg(first-1)
	modulus, count, inverse, z := masm.Arg(first), masm.Arg(first+1), masm.Arg(first+2), masm.Arg(first+4)
	k.multiply(func(m multiplier) {
		for _, array := range [...]Reg{x, y, modulus, z} {
			m.checkFactor(array, count)
		}
		m.Test(B, count, Imm(1))
		m.Jump(NotZero, m.decline)
		m.checkRoom(count)
		m.enter(z, count)
		m.keep(bigX, x)
		m.keep(bigY, y)
		m.keep(bigModulus, modulus)
		m.Mov(Q, bigXCount, count)
		m.Mov(Q, bigYCount, count)
		m.Mov(Q, bigInverse, inverse)
		m.copyIn(bigModulus, bigOutCount)
		if m.Mov(Q, limbs, RDX); squaring {
			m.square()
		} else {
			m.product()
		}

		// Each row adds the multiple of the modulus that clears one more limb.
		m.Mov(Q, rowTarget, bigProduct)
		m.Mov(Q, rowsLeft, limbs)
		m.Xor(L, rowCarry, rowCarry)
		loop := m.Here()
		m.Mov(Q, RDX, At(rowTarget, 0))
		m.Imul(Q, RDX, bigInverse)
		m.addRow(bigModulus, rowTarget, limbs)
		m.Unary(NEG, Q, rowCarry)
		m.Arith(ADC, Q, At(RDI, rowEnd), RAX)
		m.Arith(SBB, Q, rowCarry, rowCarry)
		m.nextRow(loop)

		// The modulus is subtracted if that overflowed, in the same time either way.
		m.Mov(Q, RSI, bigModulus)
		m.Unary(NEG, Q, rowCarry)
		m.Mov(Q, RDX, rowCarry)
		m.Xor(L, RBX, RBX)
		next := m.Here()
		m.Mulx(R11, RAX, Indexed(RSI, RBX, 8, 0))
		m.Arith(SBB, Q, Indexed(rowTarget, RBX, 8, 0), RAX)
		m.Unary(INC, L, RBX)
		m.Unary(DEC, L, limbs)
		m.Jump(NotZero, next)
		m.Mov(Q, RSI, rowTarget)
		m.copyOut()
	})
}

// multiplyInto adds or subtracts the count ints at RBX, times an int, to or from those at RBP, and
// returns the carry. It takes two ints at a time, in place.
func (k *kernel) multiplyInto(op Arith, count, factor Reg) {
	const left, carry, limb, high = R14, RAX, RCX, R11
	k.Mov(L, left, count)
	k.Mov(L, RDX, factor)
	k.Xor(L, carry, carry)
	k.strides(left, 2, func() {
		k.Rorx(Q, R10, Indexed(RBX, left, 4, -8), 32)
		k.Mulx(high, R10, R10)
		k.Rorx(Q, limb, Indexed(RBP, left, 4, -8), 32)
		for _, term := range [...]Reg{R10, carry} {
			k.Arith(op, Q, limb, term)
			k.Arith(ADC, Q, high, Imm(0))
		}
		k.Rorx(Q, limb, limb, 32)
		k.Mov(Q, Indexed(RBP, left, 4, -8), limb)
		k.Mov(Q, carry, high)
	})
	k.strides(left, 1, func() {
		k.Mov(L, R10, At(RBX, 0))
		k.Imul(Q, R10, RDX)
		k.Add(Q, R10, carry)
		k.Rorx(Q, carry, R10, 32)
		k.Arith(op, L, At(RBP, 0), R10)
		k.Arith(ADC, L, carry, Imm(0))
	})
	k.Ret()
}

// mulAdd takes (out, in, offset from the end of out, length, factor).
func (k *kernel) mulAdd() {
	out, count := masm.Arg(0), masm.Arg(3)
	k.whole(RBX, masm.Arg(1), count)
	k.Mov(L, RAX, k.Field(out, heap.LengthOffset))
	k.Sub(L, RAX, masm.Arg(2))
	k.Sub(L, RAX, count)
	k.span(RBP, out, RAX, count, L)
	k.multiplyInto(ADD, count, masm.Arg(4))
}

// mulSub is the inner loop of division. It takes (this, out, in, factor, length, index before the first).
func (k *kernel) mulSub() {
	count := masm.Arg(4)
	k.whole(RBX, masm.Arg(2), count)
	k.Lea(L, RAX, At(masm.Arg(5), 1))
	k.span(RBP, masm.Arg(1), RAX, count, L)
	k.multiplyInto(SUB, count, masm.Arg(3))
}

// shiftMagnitude takes (out, in, index in out, bits, count), and makes each of count ints from two
// neighbours. It goes in the direction that lets the library shift in place.
func (k *kernel) shiftMagnitude(left bool) {
	const out, in, size = RAX, RBX, RBP
	index, bits, count := masm.Arg(2), masm.Arg(3), masm.Arg(4)
	k.Lea(L, RAX, At(bits, -1))
	k.Cmp(L, RAX, Imm(31))
	k.Jump(AboveEqual, k.decline)
	if !left {
		k.Cmp(L, index, Imm(1))
		k.Jump(Above, k.decline)
	}
	k.span(out, masm.Arg(0), index, count, L)
	k.Lea(L, size, At(count, 1))
	k.whole(in, masm.Arg(1), size)
	k.Lea(Q, size, Scaled(count, 4, 0))
	up, down := X2, X3
	if !left {
		up, down = down, up
	}
	k.MovV(L, X2, bits)
	k.Unary(NEG, L, bits)
	k.And(L, bits, Imm(31))
	k.MovV(L, X3, bits)
	for _, s := range [...]Size{YMM, L} {
		from, to, pointers := At(in, 0), At(out, 0), []Reg{in, out}
		if !left {
			from, to, pointers = Indexed(in, size, 1, -int32(s)), Indexed(out, size, 1, -int32(s)), nil
		}
		k.strides(size, int32(s), func() {
			k.MovV(s, X0, from)
			k.MovV(s, X1, from.Plus(4))
			k.ShiftLanes(VPSLLD, YMM, X0, X0, up)
			k.ShiftLanes(VPSRLD, YMM, X1, X1, down)
			k.xorInto(YMM, X0, X1)
			k.MovV(s, to, X0)
		}, pointers...)
	}
	k.finish()
}
