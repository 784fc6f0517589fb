package backend

import (
	"math"
	"math/bits"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/regalloc"
)

func (c *Compiler) selectArithmetic(v *ir.Value) {
	n, in, x := c.n, c.in, v.Args[0]
	in.Traits = regalloc.Tied
	switch v.Op {
	case ir.Compare:
		n.form, n.test = truth, c.comparison(v, true)
	case ir.Compare3:
		n.x, n.y = c.inRegister(x), c.anywhere(v.Args[1])
		if x.Type.IsFloat() {
			c.lir.Uses[n.y.n].Need = regalloc.InRegister
		}
	case ir.Select:
		in.Traits |= regalloc.Commutes
		n.x, n.y = c.anywhere(v.Args[1]), c.anywhere(v.Args[2])
		n.test = c.condition(x)
	case ir.Convert, ir.Bitcast:
		switch {
		case x.Type.IsFloat() || x.IsConstant():
			n.x = c.inRegister(x)
		case x.Type == ir.Int || v.Type != ir.Int:
			n.x = c.source(x)
		default:
			n.x = c.anywhere(x)
		}
	default:
		if v.Type.IsFloat() {
			c.selectFloat(v)
		} else {
			c.selectInteger(v)
		}
	}
}

func (c *Compiler) selectInteger(v *ir.Value) {
	n, in, x, y := c.n, c.in, v.Args[0], v.Args[len(v.Args)-1]
	switch v.Op {
	case ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.Min, ir.Max:
		if v.Op != ir.Add || !c.selectSum(x, y) && !c.selectSum(y, x) {
			c.selectBinary(v)
		}
	case ir.Shl, ir.Shr, ir.Ushr, ir.Rol:
		mask := int64(8*n.size - 1)
		if y.Op == ir.And && y.Args[1].Op == ir.Const && y.Args[1].Imm&mask == mask {
			y = y.Args[0]
		}
		n.x, n.y = c.registerOrSlot(x), c.registerOrImmediate(y)
	case ir.Div, ir.Rem:
		if d := y.Imm; y.Op == ir.Const && (d > 1 || d < -1 && d != -1<<(8*n.size-1)) {
			if n.form, n.x = byConstant, c.inRegister(x); n.size == Q && !isSmallPowerOfTwo(max(d, -d)) {
				in.Clobbers = setOf(RAX, RDX)
			}
			break
		}
		fallthrough
	case ir.MulHigh, ir.UnsignedMulHigh:
		in.Clobbers, n.x, n.y = setOf(RAX, RDX), c.anywhere(x), c.registerOrSlot(y)
	default:
		n.x = c.registerOrSlot(x)
	}
}

func isSmallPowerOfTwo(n int64) bool { return n > 0 && n <= 1<<30 && n&(n-1) == 0 }

// selectSum makes one address of y and of an x that is scaled, or is a sum while y is a constant.
func (c *Compiler) selectSum(x, y *ir.Value) bool {
	if !c.absorbs(x) || x.Op != ir.Shl && x.Op != ir.Add {
		return false
	}
	at, offset := &c.n.at, c.asImmediate(y)
	switch count := x.Args[1]; {
	case x.Op == ir.Shl && count.Op == ir.Const && count.Imm >= 1 && count.Imm <= 3:
		at.index, at.scale, at.offset = c.inRegister(x.Args[0]), 1<<count.Imm, offset.n
		if offset.kind == absent {
			at.base = c.inRegister(y)
		}
	case x.Op == ir.Add && offset.kind != absent && !count.IsConstant() && !c.isOperand(count) && !c.isOperand(x.Args[0]):
		at.base, at.index, at.scale, at.offset = c.inRegister(x.Args[0]), c.inRegister(count), 1, offset.n
	default:
		return false
	}
	c.n.form = effectiveAddress
	return true
}

func (c *Compiler) selectBinary(v *ir.Value) {
	n, x, y := c.n, v.Args[0], v.Args[1]
	if v.Op.Has(ir.Commutative) {
		if c.in.Traits |= regalloc.Commutes; x.IsConstant() || c.isOperand(x) && !y.IsConstant() && !c.isOperand(y) {
			x, y = y, x
		}
	}
	if v.Op == ir.And && y.Op == ir.Const && (y.Imm == math.MaxUint8 || y.Imm == math.MaxUint16 || y.Imm == math.MaxUint32) {
		n.form, n.size = zeroExtension, Size(bits.Len64(uint64(y.Imm))/8)
		if x.Op == ir.Convert && x.Args[0].Type == ir.Int {
			if !c.absorbs(x) {
				n.x = c.registerOrSlot(x.Args[0])
				return
			}
			x = x.Args[0]
		}
		if c.canDelay(x) && x.Op != ir.Length && Size(x.Kind.Size()) >= n.size {
			n.x = c.memoryOf(x)
		} else {
			n.x = c.registerOrSlot(x)
		}
		return
	}
	for range 2 {
		if v.Op == ir.And && c.Features.BMI && x.Op == ir.Xor && x.Args[1].Is(-1) && c.absorbs(x) && !y.IsConstant() {
			n.form, n.x, n.y = andNot, c.inRegister(x.Args[0]), c.source(y)
			return
		}
		x, y = y, x
	}
	n.x, n.y = c.anywhere(x), c.source(y)
}

func (c *Compiler) selectFloat(v *ir.Value) {
	n, x, y := c.n, v.Args[0], v.Args[len(v.Args)-1]
	sign := int64(-1) << (8*n.size - 1)
	switch v.Op {
	case ir.Add, ir.Sub, ir.Mul, ir.Div:
		// Operands change places only where that cannot change which of two NaNs is the result.
		if v.Op.Has(ir.Commutative) && x.Op == ir.Const && !math.IsNaN(x.Number()) {
			x, y = y, x
		}
		n.x, n.y = c.registerOrSlot(x), c.source(y)
	case ir.Rem:
		c.in.Clobbers, n.x, n.y = setOf(RAX), c.inRegister(x), c.inRegister(y)
	case ir.Neg:
		n.x, n.y = c.inRegister(x), c.inRegister(c.f.Const(v.Type, sign))
	case ir.Abs:
		n.x, n.y = c.inRegister(x), c.inRegister(c.f.Const(v.Type, ^sign))
	case ir.Fma:
		n.z, n.x, n.y = c.registerOrSlot(y), c.inRegister(x), c.source(v.Args[1])
	case ir.Sqrt, ir.Round:
		n.x = c.source(x)
	default:
		c.fail("no instruction does %v on a %v", v.Op, v.Type)
	}
	if v.Op == ir.Fma && !c.Features.FMA || v.Op == ir.Round && !c.Features.SSE41 {
		c.fail("this processor has no instruction for %v", v.Op)
	}
}

// move copies src, unless it is dst itself.
func (c *Compiler) move(s Size, dst, src Operand) {
	if dst != src {
		c.Mov(s, dst, src)
	}
}

func (c *Compiler) emitArithmetic(n *node, dst Reg) {
	switch {
	case n.form == effectiveAddress:
		c.Lea(n.size, dst, c.locate(&n.at))
	case n.form == zeroExtension:
		c.Movzx(n.size, dst, c.operand(n.x))
	case n.form == andNot:
		c.Andn(n.size, dst, c.operand(n.x), c.operand(n.y))
	case n.op == ir.Compare3:
		c.emitCompare3(n, dst)
	case n.op == ir.Select:
		c.emitSelect(n, dst)
	case n.op == ir.Convert:
		c.emitConversion(n.v.Type, n.v.Args[0].Type, dst, c.operand(n.x))
	case n.op == ir.Bitcast:
		c.Mov(n.size, dst, c.operand(n.x))
	case dst.IsVector():
		c.emitFloat(n, dst, c.operand(n.x), c.operand(n.y))
	default:
		c.emitInteger(n, dst, c.operand(n.x), c.operand(n.y))
	}
}

var arithmetic = [...]Arith{ir.Add: ADD, ir.Sub: SUB, ir.And: AND, ir.Or: OR, ir.Xor: XOR}

func (c *Compiler) emitInteger(n *node, dst Reg, x, y Operand) {
	s := n.size
	switch n.op {
	case ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.Min, ir.Max:
		c.emitBinary(n.op, s, dst, x, y)
	case ir.Shl, ir.Shr, ir.Ushr, ir.Rol:
		c.emitShift([...]Shift{ir.Shl: SHL, ir.Shr: SAR, ir.Ushr: SHR, ir.Rol: ROL}[n.op], s, dst, x, y)
	case ir.Div, ir.Rem:
		if n.form == byConstant {
			c.divideByConstant(n.op, s, dst, x, n.v.Args[1].Imm)
			break
		}
		c.Mov(s, RAX, x)
		if c.Divide(s, y, true); n.op == ir.Div {
			c.move(s, dst, RAX)
		} else {
			c.move(s, dst, RDX)
		}
	case ir.MulHigh, ir.UnsignedMulHigh:
		if c.Mov(s, RAX, x); n.op == ir.MulHigh {
			c.Unary(IMUL, s, y)
		} else {
			c.Unary(MUL, s, y)
		}
		c.move(s, dst, RDX)
	case ir.Neg:
		c.move(s, dst, x)
		c.Unary(NEG, s, dst)
	case ir.Abs:
		c.Mov(s, R10, x)
		c.move(s, dst, x)
		c.Unary(NEG, s, R10)
		c.Cmov(NoSign, s, dst, R10)
	case ir.ReverseBytes:
		c.move(s, dst, x)
		c.Bswap(s, dst)
	case ir.Narrow:
		c.Narrow(n.v.Kind, dst, x)
	default:
		c.emitCount(n.op, sizeOf(n.v.Args[0].Type), dst, x)
	}
}

func (c *Compiler) emitBinary(op ir.Op, s Size, dst Reg, x, y Operand) {
	if x != dst && y.Uses(dst) {
		if x, y = y, x; op == ir.Sub {
			c.move(s, dst, x)
			c.Unary(NEG, s, dst)
			op, x = ir.Add, dst
		}
	}
	k := y.Value()
	switch {
	case op == ir.Add && x != dst && x.IsReg() && y.IsImm():
		c.Lea(s, dst, At(x, k))
		return
	case op == ir.Add && x != dst && x.IsReg() && y.IsReg():
		c.Lea(s, dst, Indexed(x, y, 1, 0))
		return
	case op == ir.Mul && y.IsImm() && isSmallPowerOfTwo(int64(k)) && !x.IsImm():
		c.emitShift(SHL, s, dst, x, Imm(int32(bits.TrailingZeros32(uint32(k)))))
		return
	case op == ir.Mul && y.IsImm() && x.IsReg() && (k == 3 || k == 5 || k == 9):
		c.Lea(s, dst, Indexed(x, x, int(k-1), 0))
		return
	case op == ir.Mul && y.IsImm() && x.IsReg() && x != R11 && k > 3 && isSmallPowerOfTwo(int64(k)+1): // as in hash codes
		c.Mov(s, R10, x)
		c.emitShift(SHL, s, dst, x, Imm(int32(bits.Len32(uint32(k)))))
		c.Sub(s, dst, R10)
		return
	case op == ir.Mul && y.IsImm() && !x.IsImm():
		c.ImulImm(s, dst, x, k)
		return
	}
	c.move(s, dst, x)
	switch {
	case op == ir.Mul:
		c.Imul(s, dst, y)
	case op == ir.Xor && y == Imm(-1):
		c.Unary(NOT, s, dst)
	case op == ir.Min || op == ir.Max:
		if !y.IsReg() { // memory must be read only once
			c.Mov(s, R10, y)
			y = R10
		}
		if c.Cmp(s, dst, y); op == ir.Min {
			c.Cmov(Greater, s, dst, y)
		} else {
			c.Cmov(Less, s, dst, y)
		}
	default:
		c.Arith(arithmetic[op], s, dst, y)
	}
}

func (c *Compiler) emitShift(op Shift, s Size, dst Reg, x, count Operand) {
	switch k := count.Value() & int32(8*s-1); {
	case count.IsImm() && op == SHL && k == 1 && x.IsReg() && x != dst:
		c.Lea(s, dst, Indexed(x, x, 1, 0))
	case count.IsImm() && op == ROL && c.Features.BMI:
		c.Rorx(s, dst, x, int(-k&int32(8*s-1)))
	case count.IsImm():
		c.move(s, dst, x)
		c.Shift(op, s, dst, Imm(k))
	case c.Features.BMI && op != ROL:
		c.ShiftX(op, s, dst, x, count)
	default:
		c.Mov(s, R10, x)
		c.Mov(Q, R11, RCX)
		c.move(L, RCX, count)
		c.Shift(op, s, R10, RCX)
		c.Mov(Q, RCX, R11)
		c.Mov(s, dst, R10)
	}
}

// divideByConstant divides by the magnitude of d, which is above 1, and then minds the sign.
func (c *Compiler) divideByConstant(op ir.Op, s Size, dst, x Reg, d int64) {
	magnitude := max(d, -d)
	log := int32(bits.Len64(uint64(magnitude - 1)))
	switch {
	case isSmallPowerOfTwo(magnitude):
		c.Lea(s, R11, At(x, int32(magnitude-1)))
		c.Test(s, x, x)
		c.Cmov(NoSign, s, R11, x)
		if op == ir.Rem {
			c.And(s, R11, Imm(int32(-magnitude)))
			c.emitBinary(ir.Sub, s, dst, x, R11)
			return
		}
		c.Shift(SAR, s, R11, Imm(log))
	case s == L:
		c.DivideIntByConstant(x, int32(magnitude))
	default: // Granlund and Montgomery, "Division by Invariant Integers using Multiplication", figure 5.1
		reciprocal, _ := bits.Div64(1<<(log-1), 0, uint64(magnitude))
		c.MovImm(RAX, int64(reciprocal+1))
		c.Unary(IMUL, Q, x)
		c.Lea(Q, R11, Indexed(RDX, x, 1, 0))
		c.Shift(SAR, Q, R11, Imm(log-1))
		c.Mov(Q, R10, x)
		c.Shift(SAR, Q, R10, Imm(63))
		c.Sub(Q, R11, R10)
	}
	if op == ir.Div {
		if c.Mov(s, dst, R11); d < 0 {
			c.Unary(NEG, s, dst)
		}
		return
	}
	if magnitude <= math.MaxInt32 {
		c.emitBinary(ir.Mul, s, R11, R11, Imm(int32(magnitude)))
	} else {
		c.MovImm(R10, magnitude)
		c.Imul(Q, R11, R10)
	}
	c.emitBinary(ir.Sub, s, dst, x, R11)
}

func (c *Compiler) emitCount(op ir.Op, s Size, dst Reg, x Operand) {
	width := int32(8 * s)
	switch {
	case op == ir.OnesCount && c.Features.POPCNT:
		c.Count(POPCNT, s, dst, x)
	case op == ir.OnesCount: // clear the lowest bit until none is left
		c.Mov(s, R10, x)
		c.Mov(L, dst, Imm(-1))
		next := c.Here()
		c.Unary(INC, L, dst)
		c.Lea(s, R11, At(R10, -1))
		c.And(s, R11, R10)
		c.Test(s, R10, R10)
		c.Mov(s, R10, R11)
		c.Jump(NotZero, next)
	case op == ir.LeadingZeros && c.Features.BMI:
		c.Count(LZCNT, s, dst, x)
	case op == ir.LeadingZeros:
		c.Mov(L, R10, Imm(2*width-1))
		c.Count(BSR, s, dst, x)
		c.Cmov(Zero, L, dst, R10)
		c.Xor(L, dst, Imm(width-1))
	case c.Features.BMI:
		c.Count(TZCNT, s, dst, x)
	default:
		c.Mov(L, R10, Imm(width))
		c.Count(BSF, s, dst, x)
		c.Cmov(Zero, L, dst, R10)
	}
}

func (c *Compiler) emitFloat(n *node, dst Reg, x, y Operand) {
	s := n.size
	switch n.op {
	case ir.Add, ir.Sub, ir.Mul, ir.Div:
		op := [...]Scalar{ir.Add: FADD, ir.Sub: FSUB, ir.Mul: FMUL, ir.Div: FDIV}[n.op]
		if c.Features.AVX {
			if !x.IsReg() {
				c.Mov(s, vectorScratch, x)
				x = vectorScratch
			}
			c.ScalarV(op, s, dst, x, y)
			break
		}
		work := c.startWith(s, dst, x, y == dst)
		c.Scalar(op, s, work, y)
		c.move(s, dst, work)
	case ir.Neg, ir.Abs:
		if y == dst {
			x, y = y, x
		}
		if c.move(s, dst, x); n.op == ir.Neg {
			c.Packed(XORPS, dst, y)
		} else {
			c.Packed(ANDPS, dst, y)
		}
	case ir.Rem:
		below := At(RSP, -16) // the kernel leaves this alone
		c.Mov(s, below, x)
		c.Mov(s, below.Plus(8), y)
		c.FloatRemainder(s, below, below.Plus(8))
		c.Mov(s, dst, below)
	case ir.Fma:
		work := c.startWith(s, dst, c.operand(n.z), x == dst || y == dst)
		c.Fma(s, work, x, y)
		c.move(s, dst, work)
	case ir.Sqrt: // like Round, it would wait for what dst held
		c.move(s, dst, x)
		c.Scalar(FSQRT, s, dst, dst)
	default:
		c.move(s, dst, x)
		c.Round([...]Rounding{ir.RoundNearest: ToEven, ir.RoundDown: Down, ir.RoundUp: Up}[n.v.Imm], s, dst, dst)
	}
}

// startWith copies x to the vector register in which to compute dst, which is another if that is still needed.
func (c *Compiler) startWith(s Size, dst Reg, x Operand, needed bool) Reg {
	if needed && x != dst {
		dst = vectorScratch
	}
	c.move(s, dst, x)
	return dst
}

func (c *Compiler) emitConversion(to, from ir.Type, dst Reg, x Operand) {
	switch {
	case to.IsFloat() && from.IsFloat():
		c.move(sizeOf(from), dst, x)
		c.Scalar(FCVT, sizeOf(from), dst, dst)
	case to.IsFloat():
		c.Packed(XORPS, dst, dst) // the conversion would wait for what was there
		c.IntToFloat(sizeOf(to), sizeOf(from), dst, x)
	case from.IsFloat():
		c.Truncate(sizeOf(to), sizeOf(from), dst, x, vectorScratch)
	case to == ir.Long:
		c.Movsx(Q, L, dst, x)
	default:
		c.Mov(L, dst, x)
	}
}
