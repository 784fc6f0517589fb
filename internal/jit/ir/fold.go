package ir

import (
	"cmp"
	"math"
	"math/bits"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
)

// Fold returns a constant or an existing value that equals v, or else v. It may rewrite v into a
// simpler form in place, and it puts a constant operand last. It adds nothing to any block.
func (f *Func) Fold(v *Value) *Value {
	if v.Op.Has(Effect|Reads) || len(v.Args) == 0 || v.Op == Phi {
		return v
	}
	if len(v.Args) == 2 && v.Args[0].IsConstant() && !v.Args[1].IsConstant() && (v.Op.Has(Commutative) || v.Op == Compare) {
		if v.Args[0], v.Args[1] = v.Args[1], v.Args[0]; v.Op == Compare {
			v.Imm = int64(v.Cond().Swapped())
		}
	}
	switch x := v.Args[0]; v.Op {
	case Compare:
		return f.foldCompare(v)
	case Length, ClassOf, IsSubtype:
		return f.foldObject(v)
	case Select:
		if x.Op == Const && x.Imm != 0 || v.Args[1] == v.Args[2] {
			return v.Args[1]
		} else if x.Op == Const {
			return v.Args[2]
		}
		return v
	case Narrow:
		if Fits(x, v.Kind) {
			return x
		}
	default:
	}
	if last := v.Args[len(v.Args)-1]; last.Op != Const {
		return v
	} else if v.Args[0].Op == Const {
		return cmp.Or(f.evaluate(v), v)
	}
	return f.foldIdentity(v)
}

// Fits reports whether the Int x is known to be in the range of a kind.
func Fits(x *Value, kind classfile.Kind) bool {
	own := x.Kind
	switch x.Op {
	case Const:
		return x.Imm == narrowed(x.Imm, kind)
	case Compare, IsSubtype, CompareAndSwap:
		own = classfile.Boolean
	case Load, LoadElement, Narrow, Phi: // a phi has a Kind if all its arguments are known to fit one
	case Call:
		own = AuxOf[*CallInfo](x).Entry.Method().Result
	default:
		return kind == classfile.Int
	}
	return kind == own || kind == classfile.Int || own == classfile.Boolean || own == classfile.Byte && kind == classfile.Short
}

func narrowed(n int64, kind classfile.Kind) int64 {
	switch kind {
	case classfile.Boolean:
		return n & 1
	case classfile.Byte:
		return int64(int8(n))
	case classfile.Char:
		return int64(uint16(n))
	case classfile.Short:
		return int64(int16(n))
	default:
		return n
	}
}

// foldIdentity handles an integer operation whose second operand is a constant.
func (f *Func) foldIdentity(v *Value) *Value {
	if v.Type.IsFloat() || len(v.Args) != 2 {
		return v
	}
	x, y := v.Args[0], v.Args[1]
	switch n := y.Imm; {
	case n == 0 && (v.Op == Add || v.Op == Sub || v.Op == Or || v.Op == Xor),
		n == 1 && (v.Op == Mul || v.Op == Div), n == -1 && v.Op == And,
		n&int64(32*v.Type.Slots()-1) == 0 && v.Op >= Shl && v.Op <= Rol:
		return x
	case n == 0 && (v.Op == Mul || v.Op == And):
		return y
	case v.Op == Sub:
		v.Op, v.Args[1] = Add, f.Const(v.Type, -n)
		return f.foldIdentity(v)
	case v.Op == Add && x.Op == Add && x.Args[1].Op == Const:
		v.Args[0], v.Args[1] = x.Args[0].Resolved(), f.Const(v.Type, n+x.Args[1].Imm)
		return f.foldIdentity(v)
	}
	return v
}

func (f *Func) foldObject(v *Value) *Value {
	x := v.Args[0]
	switch {
	case v.Op == Length && x.Op == ConstObject:
		return f.Int(AuxOf[*Object](x).Length)
	case v.Op == Length && x.Op == NewArray:
		return x.Args[0].Resolved()
	case v.Op == ClassOf && x.Flags&Exact != 0:
		return f.ClassConstant(x.Class)
	case v.Op != IsSubtype:
		return v
	case x == v.Args[1]:
		return f.Bool(true)
	case v.Args[1].Op != ConstClass:
		return v
	}
	super := AuxOf[*class.Class](v.Args[1])
	if x.Op == ConstClass {
		return f.Bool(AuxOf[*class.Class](x).IsSubtypeOf(super))
	}
	if x.Op == ClassOf {
		if known := x.Args[0].Resolved().Class; known != nil && known.IsSubtypeOf(super) {
			return f.Bool(true)
		}
	}
	return v
}

// outcome returns how two values compare, or 0 if that is not known.
func outcome(x, y *Value, unsigned bool) Cond {
	order := func(n int) Cond { return Less << (n + 1) }
	switch {
	case x.Type.IsFloat() && (x.Op != Const || y.Op != Const):
		return 0
	case x.Type.IsFloat() && (math.IsNaN(x.Number()) || math.IsNaN(y.Number())):
		return Unordered
	case x.Type.IsFloat():
		return order(cmp.Compare(x.Number(), y.Number()))
	case x == y:
		return Equal
	case x.Op == Const && y.Op == Const && unsigned:
		return order(cmp.Compare(uint64(x.Imm), uint64(y.Imm)))
	case x.Op == Const && y.Op == Const:
		return order(cmp.Compare(x.Imm, y.Imm))
	case x.IsConstant() && y.IsConstant(), x.Type == Ref && distinct(x, y), x.Type == Ref && distinct(y, x):
		return Greater // references and classes are compared only for equality
	}
	return 0
}

func distinct(x, y *Value) bool {
	fresh := func(v *Value) bool { return v.Op == New || v.Op == NewArray }
	return x.Flags&NonNull != 0 && y.Is(0) || fresh(x) && (fresh(y) || y.Op == Param || y.IsConstant())
}

func (f *Func) foldCompare(v *Value) *Value {
	x, y, cond := v.Args[0], v.Args[1], v.Cond()
	if known := outcome(x, y, cond&Unsigned != 0); known != 0 {
		return f.Bool(cond&known != 0)
	}
	if !y.Is(0) || cond&Unsigned != 0 {
		return v
	}
	switch {
	case x.Op == Compare3:
		v.Args[0], v.Args[1] = x.Args[0].Resolved(), x.Args[1].Resolved()
		if v.Args[0].Type.IsFloat() && cond&(Less<<(x.Imm+1)) != 0 {
			v.Imm |= int64(Unordered)
		}
		return f.Fold(v)
	case x.Type == Int && cond == NotEqual && Fits(x, classfile.Boolean):
		return x
	case x.Op == Compare && cond == Equal:
		v.Args[0], v.Args[1], v.Imm = x.Args[0].Resolved(), x.Args[1].Resolved(), int64(x.Cond().Not(x.Args[0].Type))
	}
	return v
}

// evaluate computes an operation on constants, or returns nil.
func (f *Func) evaluate(v *Value) *Value {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	switch {
	case v.Op == Compare3:
		if known := outcome(x, y, false); known != Unordered {
			return f.Int(int32(bits.TrailingZeros8(uint8(known))) - 1)
		}
		return f.Int(int32(v.Imm))
	case v.Op == Bitcast:
		return f.Const(v.Type, x.Imm)
	case v.Op == Convert:
		return f.convert(x, v.Type)
	case x.Type.IsFloat():
		return f.evaluateFloat(v, x.Number(), y.Number())
	}
	a, b, width := x.Imm, y.Imm, 32*x.Type.Slots()
	unsigned, count := uint64(a)<<(64-width)>>(64-width), int(b)&(width-1)
	results := func(n int64) *Value { return f.Const(v.Type, n) }
	switch v.Op {
	case Add:
		return results(a + b)
	case Sub:
		return results(a - b)
	case Mul:
		return results(a * b)
	case Div, Rem:
		if b == 0 {
			return nil
		} else if v.Op == Div {
			return results(a / b)
		}
		return results(a % b)
	case And:
		return results(a & b)
	case Or:
		return results(a | b)
	case Xor:
		return results(a ^ b)
	case Shl:
		return results(a << count)
	case Shr:
		return results(a >> count)
	case Ushr:
		return results(int64(unsigned >> count))
	case Rol:
		return results(int64(unsigned<<count | unsigned>>(width-count)))
	case Min:
		return results(min(a, b))
	case Max:
		return results(max(a, b))
	case Neg:
		return results(-a)
	case Abs:
		return results(max(a, -a))
	case OnesCount:
		return results(int64(bits.OnesCount64(unsigned)))
	case LeadingZeros:
		return results(int64(width - bits.Len64(unsigned)))
	case TrailingZeros:
		return results(int64(min(bits.TrailingZeros64(unsigned), width)))
	case Narrow:
		return results(narrowed(a, v.Kind))
	default:
		return nil
	}
}

// evaluateFloat computes in double precision, which rounds a float's sum, product, quotient and
// root correctly too. It leaves NaN to the processor, whose choice of bits programs can see.
func (f *Func) evaluateFloat(v *Value, a, b float64) *Value {
	result := math.NaN()
	switch v.Op {
	case Add:
		result = a + b
	case Sub:
		result = a - b
	case Mul:
		result = a * b
	case Div:
		result = a / b
	case Neg:
		result = -a
	case Abs:
		result = math.Abs(a)
	case Sqrt:
		result = math.Sqrt(a)
	default:
	}
	if math.IsNaN(result) {
		return nil
	}
	return f.Number(v.Type, result)
}

func (f *Func) convert(x *Value, to Type) *Value {
	switch {
	case x.Type.IsFloat() && to.IsFloat() && !math.IsNaN(x.Number()):
		return f.Number(to, x.Number())
	case x.Type.IsFloat() && !to.IsFloat() && math.Abs(x.Number()) < math.MaxInt32:
		return f.Const(to, int64(x.Number()))
	case x.Type.IsFloat():
		return nil
	case to == Float:
		return f.Number(to, float64(float32(x.Imm)))
	case to == Double:
		return f.Number(to, float64(x.Imm))
	}
	return f.Const(to, x.Imm)
}
