package baseline

import (
	"math/bits"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/classfile"
)

// width returns the size of a number that takes so many slots.
func width(slots int) Size { return Size(4 * slots) }

// operands returns the indexes of two operands. If they commute, it puts first the one that is
// cheaper to overwrite.
func (c *method) operands(slots int, commute bool) (x, y int) {
	x, y = c.top(2*slots), c.top(slots)
	if commute && (c.stack[x].place == constant || c.owns(y, general) && !c.owns(x, general)) {
		return y, x
	}
	return x, y
}

func (c *method) arithmetic(op Arith, slots int) {
	x, y := c.operands(slots, op != SUB)
	src := c.integer(y)
	if op == ADD && !src.IsMem() && c.located(c.stack[x]).place == register && !c.owns(x, general) {
		base := c.load(x, general)
		sum := At(base, src.Value())
		if src.IsReg() {
			sum = Indexed(base, src, 1, 0)
		}
		c.Lea(width(slots), c.result(2*slots, general, slots), sum)
		return
	}
	dst := c.take(x, general)
	c.Arith(op, width(slots), dst, src)
	c.replace(2*slots, dst, slots)
}

func (c *method) multiply(slots int) {
	x, y := c.operands(slots, true)
	src, dst := c.integer(y), c.take(x, general)
	if v := src.Value(); src.IsImm() && v > 0 && v&(v-1) == 0 {
		c.Shift(SHL, width(slots), dst, Imm(int32(bits.TrailingZeros32(uint32(v)))))
	} else {
		c.Imul(width(slots), dst, src)
	}
	c.replace(2*slots, dst, slots)
}

func (c *method) shift(op Shift, slots int) {
	s := width(slots)
	count, dst := c.integer(c.top(1)), c.take(c.top(1+slots), general)
	switch {
	case count.IsImm():
		c.Shift(op, s, dst, Imm(count.Value()&int32(8*s-1)))
	case count == RCX:
		c.Shift(op, s, dst, RCX)
	default:
		shifted := dst
		if dst == RCX {
			shifted = R11
		}
		c.Mov(Q, R11, RCX)
		c.Mov(L, RCX, count)
		c.Shift(op, s, shifted, RCX)
		c.Mov(Q, RCX, R11)
	}
	c.drop(1)
}

func (c *method) divide(slots int, remainder bool) {
	s, x, y := width(slots), c.top(2*slots), c.top(slots)
	divisor := c.stack[y]
	plain := divisor.place == constant && divisor.n != 0 && divisor.n != -1
	if plain && slots == 1 && divisor.n > 1 {
		c.divideByConstant(int32(divisor.n), remainder)
		return
	}
	c.flush(x)
	if c.move(R10, divisor, y); !plain {
		c.Test(s, R10, R10)
		c.Jump(Zero, c.throwLabel())
	}
	c.move(RAX, c.stack[x], x)
	c.locals.valid &^= only(RAX) | only(RDX)
	c.Divide(s, R10, !plain)
	if remainder {
		c.replace(2*slots, RDX, slots)
	} else {
		c.replace(2*slots, RAX, slots)
	}
}

// divideByConstant divides an int by d, which is above 1.
func (c *method) divideByConstant(d int32, remainder bool) {
	dst := c.take(c.top(2), general)
	c.DivideIntByConstant(dst, d)
	if remainder {
		c.Imul(L, R11, Imm(d))
		c.Sub(L, dst, R11)
	} else {
		c.Mov(L, dst, R11)
	}
	c.drop(1)
}

// resize is i2l and l2i. The high half of an int does not matter, so the second emits nothing.
func (c *method) resize(from, to int) {
	v := c.stack[c.top(from)]
	switch {
	case v.place == constant:
		v = known(int64(int32(v.n)))
	case to == 2:
		src := c.operand(c.top(1), general)
		c.Movsx(Q, L, c.result(1, general, 2), src)
		return
	}
	c.drop(from)
	c.push(v, to)
	c.flushed = min(c.flushed, c.top(to))
}

// narrow cuts the int on top of the stack down to a kind.
func (c *method) narrow(kind classfile.Kind) {
	v := &c.stack[c.top(1)]
	switch {
	case kind >= classfile.Int:
	case v.place == constant && uint64(v.n) <= 1:
	default:
		src := c.operand(c.top(1), general)
		c.Narrow(kind, c.result(1, general, 1), src)
	}
}

func (c *method) scalar(op Scalar, slots int) {
	src, dst := c.operand(c.top(slots), vector), c.take(c.top(2*slots), vector)
	c.Scalar(op, width(slots), dst, src)
	c.drop(slots)
}

func (c *method) floatRemainder(slots int) {
	s, x, y := width(slots), c.slot(c.top(2*slots)), c.slot(c.top(slots))
	c.flush(len(c.stack))
	c.locals.valid &^= only(RAX)
	c.FloatRemainder(s, x, y)
	c.drop(slots)
}

// changeSign flips or clears the sign bit of a float or a double.
func (c *method) changeSign(op BitTest, slots int) {
	c.BitTest(op, width(slots), c.take(c.top(slots), general), Imm(int32(32*slots-1)))
}

func (c *method) intToFloat(from, to int) {
	src := c.operand(c.top(from), general)
	dst := c.result(from, vector, to)
	c.Packed(XORPS, dst, dst) // the conversion would wait for what was there
	c.IntToFloat(width(to), width(from), dst, src)
}

func (c *method) floatToFloat(from, to int) {
	r := c.take(c.top(from), vector)
	c.Scalar(FCVT, width(from), r, r)
	c.replace(from, r, to)
}

func (c *method) floatToInt(from, to int) {
	src := c.load(c.top(from), vector)
	c.Truncate(width(to), width(from), c.result(from, general, to), src, vectorScratch)
}
