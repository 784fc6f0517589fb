// Package irtest serves the tests of the optimizing compiler: it parses printed graphs, and is the
// plain statement of their arithmetic.
package irtest

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"

	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// Compute returns the result of an op on numbers, given its first two arguments and its last.
func Compute(v *ir.Value, x, y, last int64) int64 {
	if t := v.Args[0].Type; t.IsFloat() {
		return computeFloat(v, ToFloat(t, x), ToFloat(t, y), ToFloat(t, last))
	}
	return computeInteger(v, x, y)
}

// Normal returns the form in which evaluators hold a value: if it has 32 bits, sign-extended.
func Normal(t ir.Type, n int64) int64 {
	if t.Slots() == 1 {
		return int64(int32(n))
	}
	return n
}

// ToFloat returns the number with the given bits.
func ToFloat(t ir.Type, n int64) float64 { return (&ir.Value{Type: t, Imm: n}).Number() }

// FromFloat returns the bits of a number, rounded to a type.
func FromFloat(t ir.Type, x float64) int64 {
	if t == ir.Float {
		return int64(int32(math.Float32bits(float32(x))))
	}
	return int64(math.Float64bits(x))
}

// TruthOf returns 1 or 0.
func TruthOf(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

func computeFloat(v *ir.Value, x, y, z float64) int64 {
	switch unordered := math.IsNaN(x) || math.IsNaN(y); {
	case v.Op == ir.Compare && unordered:
		return TruthOf(v.Cond()&ir.Unordered != 0)
	case v.Op == ir.Compare:
		return TruthOf(v.Cond()&(ir.Less<<(1+cmp.Compare(x, y))) != 0)
	case v.Op == ir.Compare3 && unordered:
		return v.Imm
	case v.Op == ir.Compare3:
		return int64(cmp.Compare(x, y))
	case !v.Type.IsFloat() && unordered:
		return 0
	case !v.Type.IsFloat():
		most := int64(1)<<(32*v.Type.Slots()-1) - 1
		n, _ := big.NewFloat(x).Int64()
		return min(max(n, ^most), most)
	}
	rounded := [...]float64{math.RoundToEven(x), math.Floor(x), math.Ceil(x)}[v.Imm]
	return FromFloat(v.Type, map[ir.Op]float64{
		ir.Add: x + y, ir.Sub: x - y, ir.Mul: x * y, ir.Div: x / y, ir.Rem: math.Mod(x, y), ir.Neg: -x, ir.Abs: math.Abs(x),
		ir.Sqrt: math.Sqrt(x), ir.Fma: math.FMA(x, y, z), ir.Round: rounded, ir.Convert: x,
	}[v.Op])
}

func computeInteger(v *ir.Value, x, y int64) int64 {
	width := 32 * v.Args[0].Type.Slots()
	unsigned := func(n int64) uint64 { return uint64(n) << (64 - width) >> (64 - width) }
	high := func(a, b *big.Int) int64 {
		return int64(a.Rsh(a.Mul(a, b), uint(width)).And(a, new(big.Int).SetUint64(math.MaxUint64)).Uint64())
	}
	order, count := cmp.Compare(x, y), int(y)&(width-1)
	switch v.Op {
	case ir.Compare:
		if v.Cond()&ir.Unsigned != 0 {
			order = cmp.Compare(unsigned(x), unsigned(y))
		}
		return TruthOf(v.Cond()&(ir.Less<<(1+order)) != 0)
	case ir.Div:
		return x / y
	case ir.Rem:
		return x % y
	case ir.MulHigh:
		return high(big.NewInt(x), big.NewInt(y))
	case ir.UnsignedMulHigh:
		return high(new(big.Int).SetUint64(unsigned(x)), new(big.Int).SetUint64(unsigned(y)))
	case ir.Convert:
		return [...]int64{ir.Int: x, ir.Long: x, ir.Float: FromFloat(ir.Float, float64(float32(x))), ir.Double: FromFloat(ir.Double, float64(x))}[v.Type]
	case ir.Narrow:
		return [...]int64{classfile.Boolean: x & 1, classfile.Byte: int64(int8(x)), classfile.Char: int64(uint16(x)), classfile.Short: int64(int16(x))}[v.Kind]
	}
	return [...]int64{
		ir.Add: x + y, ir.Sub: x - y, ir.Mul: x * y, ir.And: x & y, ir.Or: x | y, ir.Xor: x ^ y, ir.Min: min(x, y), ir.Max: max(x, y),
		ir.Shl: x << count, ir.Shr: x >> count, ir.Ushr: int64(unsigned(x) >> count), ir.Rol: x<<count | int64(unsigned(x)>>(width-count)),
		ir.Neg: -x, ir.Abs: max(x, -x), ir.Compare3: int64(order), ir.OnesCount: int64(bits.OnesCount64(unsigned(x))),
		ir.LeadingZeros: int64(width - bits.Len64(unsigned(x))), ir.TrailingZeros: int64(min(width, bits.TrailingZeros64(unsigned(x)))),
		ir.ReverseBytes: int64(bits.ReverseBytes64(unsigned(x)) >> (64 - width)),
	}[v.Op]
}
