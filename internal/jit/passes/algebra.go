package passes

import (
	"math"
	"math/bits"

	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// rewrite applies a rule beyond those of ir.Fold. It returns v if it has changed that, another
// value that equals v, or nil if no rule applies.
func (n *numbering) rewrite(v *ir.Value) *ir.Value {
	switch {
	case v.Op == ir.Select:
		return n.rewriteSelect(v)
	case v.Op == ir.Compare:
		return n.rewriteCompare(v)
	case v.Op == ir.IsSubtype:
		if is := n.isSubtype(v.Args[0], v.Args[1]); is != unknown {
			return n.f.Bool(is == yes)
		}
	case len(v.Args) == 1:
		return n.rewriteUnary(v, v.Args[0])
	case len(v.Args) != 2 || v.Op == ir.Compare3:
	case v.Type.IsFloat():
		return n.rewriteFloat(v, v.Args[0], v.Args[1])
	case v.Args[1].Op == ir.Const:
		return n.rewriteWithConstant(v, v.Args[0], v.Args[1].Imm)
	default:
		return n.rewriteBinary(v, v.Args[0], v.Args[1])
	}
	return nil
}

// become turns v into another operation of the same type.
func become(v *ir.Value, op ir.Op, args ...*ir.Value) *ir.Value {
	v.Op, v.Args = op, append(v.Args[:0], args...)
	return v
}

// operand returns the constant second argument of x, if x is that operation and has one.
func operand(x *ir.Value, op ir.Op) (int64, bool) {
	if x.Op != op || x.Args[1].Op != ir.Const {
		return 0, false
	}
	return x.Args[1].Imm, true
}

func isPowerOfTwo(c int64) bool { return c > 0 && c&(c-1) == 0 }

func isWidened(v *ir.Value) bool {
	return v.Op == ir.Convert && v.Type == ir.Long && v.Args[0].Type == ir.Int
}

func (n *numbering) rewriteUnary(v, x *ir.Value) *ir.Value {
	switch {
	case v.Op == x.Op && (v.Op == ir.Neg || v.Op == ir.ReverseBytes), v.Op == ir.Convert && v.Type == ir.Int && isWidened(x):
		return x.Args[0]
	case v.Op == ir.Bitcast && x.Op == ir.Bitcast:
		return x.Args[0]
	case v.Op == ir.Narrow && n.span(x).within(spanOfKind(v.Kind)), v.Op == ir.Abs && isInteger(v) && n.span(x).low >= 0:
		return x
	case v.Op == ir.Narrow && x.Op == ir.Narrow && x.Kind != classfile.Boolean && x.Kind.Size() >= v.Kind.Size():
		return become(v, ir.Narrow, x.Args[0])
	}
	return nil
}

func (n *numbering) rewriteFloat(v, x, y *ir.Value) *ir.Value {
	if v.Op != ir.Div || y.Op != ir.Const {
		return nil
	}
	// The reciprocal of a power of two is exact.
	if fraction, exponent := math.Frexp(y.Number()); math.Abs(fraction) == 0.5 && exponent > -100 && exponent < 100 {
		return become(v, ir.Mul, x, n.f.Number(v.Type, 1/y.Number()))
	}
	return nil
}

func (n *numbering) rewriteWithConstant(v, x *ir.Value, c int64) *ir.Value {
	constant := func(c int64) *ir.Value { return n.f.Const(v.Type, c) }
	inner, nested := int64(0), false
	if len(x.Args) == 2 {
		inner, nested = operand(x, v.Op)
	}
	switch mask := int64(widthOf(v) - 1); {
	case nested && v.Op == ir.And:
		return become(v, v.Op, x.Args[0], constant(c&inner))
	case nested && v.Op == ir.Or:
		return become(v, v.Op, x.Args[0], constant(c|inner))
	case nested && v.Op == ir.Xor:
		return become(v, v.Op, x.Args[0], constant(c^inner))
	case nested && v.Op == ir.Mul:
		return become(v, v.Op, x.Args[0], constant(c*inner))
	case nested && v.Op >= ir.Shl && v.Op <= ir.Ushr && c&mask+inner&mask <= mask:
		return become(v, v.Op, x.Args[0], n.f.Int(int32(c&mask+inner&mask)))
	case v.Op == ir.And && isPowerOfTwo(c+1) && n.span(x).within(span{0, c}):
		return x
	case v.Op == ir.And && x.Op == ir.Narrow && x.Kind != classfile.Boolean && c>>(8*x.Kind.Size()) == 0:
		return become(v, ir.And, x.Args[0], v.Args[1])
	case v.Op == ir.Div && isPowerOfTwo(c) && n.span(x).low >= 0:
		return become(v, ir.Shr, x, n.f.Int(int32(bits.TrailingZeros64(uint64(c)))))
	case v.Op == ir.Rem && isPowerOfTwo(c) && n.span(x).low >= 0:
		return become(v, ir.And, x, constant(c-1))
	case (v.Op == ir.Mul || v.Op == ir.Div) && c == -1:
		return become(v, ir.Neg, x)
	case v.Op == ir.Min || v.Op == ir.Max:
		return n.rewriteExtreme(v, x, v.Args[1])
	case v.Op == ir.And || v.Op == ir.Shr || v.Op == ir.Ushr || v.Op == ir.Div || v.Op == ir.Rem:
		if s := n.deriveSpan(v); s.low == s.high {
			return constant(s.low)
		}
	}
	return nil
}

func (n *numbering) rewriteExtreme(v, x, y *ir.Value) *ir.Value {
	possible := n.outcomes(x, y, false)
	if v.Op == ir.Max {
		possible = possible.Swapped()
	}
	if possible&ir.Greater == 0 {
		return x
	} else if possible&ir.Less == 0 {
		return y
	}
	return nil
}

func (n *numbering) rewriteBinary(v, x, y *ir.Value) *ir.Value {
	switch v.Op {
	case ir.Sub:
		return n.rewriteSub(v, x, y)
	case ir.Add:
		if x.Op == ir.Sub && x.Args[1] == y {
			return x.Args[0]
		} else if y.Op == ir.Sub && y.Args[1] == x {
			return y.Args[0]
		} else if y.Op == ir.Neg {
			return become(v, ir.Sub, x, y.Args[0])
		}
	case ir.And, ir.Or:
		if x == y {
			return x
		}
	case ir.Xor:
		if x == y {
			return n.f.Const(v.Type, 0)
		}
	case ir.Min, ir.Max:
		return n.rewriteExtreme(v, x, y)
	case ir.Shl, ir.Shr, ir.Ushr, ir.Rol:
		if c, ok := operand(y, ir.And); ok && ^c&int64(widthOf(v)-1) == 0 {
			return become(v, v.Op, x, y.Args[0])
		}
	default:
	}
	if v.Op == ir.Or || v.Op == ir.Xor || v.Op == ir.Add {
		return rewriteRotation(v, x, y)
	}
	return nil
}

func (n *numbering) rewriteSub(v, x, y *ir.Value) *ir.Value {
	xBase, xOffset := ir.SplitOffset(x)
	yBase, yOffset := ir.SplitOffset(y)
	switch {
	case xBase == yBase:
		return n.f.Const(v.Type, xOffset-yOffset)
	case x.Is(0):
		return become(v, ir.Neg, y)
	case x.Op == ir.Add && x.Args[0] == y:
		return x.Args[1]
	case x.Op == ir.Add && x.Args[1] == y:
		return x.Args[0]
	case y.Op == ir.Sub && y.Args[0] == x:
		return y.Args[1]
	}
	return nil
}

// rewriteRotation finds two shifts of one value that together keep all its bits.
func rewriteRotation(v, x, y *ir.Value) *ir.Value {
	if x.Op == ir.Ushr {
		x, y = y, x
	}
	left, isLeft := operand(x, ir.Shl)
	right, isRight := operand(y, ir.Ushr)
	if mask := int64(widthOf(v) - 1); isLeft && isRight && x.Args[0] == y.Args[0] && left&mask+right&mask == mask+1 {
		return become(v, ir.Rol, x.Args...)
	}
	return nil
}

func (n *numbering) rewriteSelect(v *ir.Value) *ir.Value {
	condition, x, y := v.Args[0], v.Args[1], v.Args[2]
	switch truth := n.truth(condition); {
	case truth == yes:
		return x
	case truth == no:
		return y
	case v.Type == ir.Int && x.Is(1) && y.Is(0):
		v.Imm = int64(ir.NotEqual)
	case v.Type == ir.Int && x.Is(0) && y.Is(1):
		v.Imm = int64(ir.Equal)
	default:
		return nil
	}
	return become(v, ir.Compare, condition, n.f.Int(0))
}

func (n *numbering) rewriteCompare(v *ir.Value) *ir.Value {
	x, y, cond := v.Args[0], v.Args[1], v.Cond()
	if x.Op == ir.MirrorOf && y.Op == ir.MirrorOf {
		return become(v, ir.Compare, x.Args[0], y.Args[0])
	} else if !isInteger(x) {
		return nil
	}
	equality := cond == ir.Equal || cond == ir.NotEqual
	divisor, isRemainder := operand(x, ir.Rem)
	switch base, offset := ir.SplitOffset(x); {
	case isWidened(x) && isWidened(y):
		return become(v, ir.Compare, x.Args[0], y.Args[0])
	case isWidened(x) && y.Op == ir.Const && y.Imm == int64(int32(y.Imm)):
		return become(v, ir.Compare, x.Args[0], n.f.Const(ir.Int, y.Imm))
	case isWidened(base) && y.Op == ir.Const && cond&ir.Unsigned == 0 && offset != 0 && (span{offset, y.Imm}).fitsBits(40):
		return become(v, ir.Compare, base, n.f.Const(ir.Long, y.Imm-offset))
	case isWidened(base) && offset == -1 && (cond == ir.Less || cond == ir.GreaterEqual):
		v.Imm = int64(cond ^ ir.Equal)
		return become(v, ir.Compare, base, y)
	case !equality:
	case y.Is(0) && (x.Op == ir.Sub || x.Op == ir.Xor) && x.Args[1].Op != ir.Const:
		return become(v, ir.Compare, x.Args...)
	case y.Is(0) && isRemainder && isPowerOfTwo(divisor):
		return become(v, ir.Compare, n.emit(n.f.NewValue(ir.And, x.Type, x.Args[0], n.f.Const(x.Type, divisor-1))), y)
	case y.Is(1) && x.Type == ir.Int && ir.Fits(x, classfile.Boolean):
		v.Imm = int64(cond.Not(ir.Int))
		return become(v, ir.Compare, x, n.f.Int(0))
	}
	return nil
}
