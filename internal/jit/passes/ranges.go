package passes

import (
	"math"
	"math/bits"

	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// span is the range of an integer, both ends included.
type span struct{ low, high int64 }

type knownSpan struct {
	span
	known bool
}

func spanOfType(t ir.Type) span {
	if t == ir.Long {
		return span{math.MinInt64, math.MaxInt64}
	}
	return span{math.MinInt32, math.MaxInt32}
}

func spanOfKind(kind classfile.Kind) span {
	switch kind {
	case classfile.Boolean:
		return span{0, 1}
	case classfile.Byte:
		return span{math.MinInt8, math.MaxInt8}
	case classfile.Char:
		return span{0, math.MaxUint16}
	case classfile.Short:
		return span{math.MinInt16, math.MaxInt16}
	default:
		return spanOfType(ir.TypeOf(kind))
	}
}

func (s span) within(t span) bool { return s.low >= t.low && s.high <= t.high }

func (s span) intersection(t span) span { return span{max(s.low, t.low), min(s.high, t.high)} }

func (s span) union(t span) span { return span{min(s.low, t.low), max(s.high, t.high)} }

// fitsBits reports whether both ends have a magnitude of at most 2^n.
func (s span) fitsBits(n int) bool {
	return min(s.low, s.high) >= -1<<n && max(s.low, s.high) <= 1<<n
}

// wrapped returns s if the type can hold it, and else all of the type.
func (s span) wrapped(t ir.Type) span {
	if all := spanOfType(t); !s.within(all) {
		return all
	}
	return s
}

func (s span) plus(t span, of ir.Type) span {
	if !s.fitsBits(61) || !t.fitsBits(61) {
		return spanOfType(of)
	}
	return span{s.low + t.low, s.high + t.high}.wrapped(of)
}

func (s span) times(t span, of ir.Type) span {
	if !s.fitsBits(31) || !t.fitsBits(31) {
		return spanOfType(of)
	}
	a, b, c, d := s.low*t.low, s.low*t.high, s.high*t.low, s.high*t.high
	return span{min(a, b, c, d), max(a, b, c, d)}.wrapped(of)
}

// definedSpan returns the range that v had where it was computed.
func (k *facts) definedSpan(v *ir.Value) span {
	if v.Op == ir.Const {
		return span{v.Imm, v.Imm}
	} else if s := k.spans.get(v); s.known {
		return s.span
	}
	return spanOfType(v.Type)
}

// span returns the range of an integer here.
func (k *facts) span(v *ir.Value) span {
	v = v.Resolved()
	s, excluded := k.definedSpan(v), (*ir.Value)(nil)
	if x, n := ir.SplitOffset(v); n != 0 && k.newest.get(x) != 0 {
		s = s.intersection(k.span(x).plus(span{n, n}, v.Type))
	}
	for f := range k.about(v) {
		switch other := k.definedSpan(f.other); {
		case f.cond == ir.NotEqual && f.other.Op == ir.Const && (excluded == nil || f.other.Imm == 0):
			excluded = f.other
		case f.cond == ir.Equal:
			s = s.intersection(other)
		case f.cond == ir.LessEqual:
			s.high = min(s.high, other.high)
		case f.cond == ir.GreaterEqual:
			s.low = max(s.low, other.low)
		case f.cond == ir.Less && other.high > math.MinInt64:
			s.high = min(s.high, other.high-1)
		case f.cond == ir.Greater && other.low < math.MaxInt64:
			s.low = max(s.low, other.low+1)
		}
	}
	switch {
	case s.low > s.high: // this place is never reached
		return spanOfType(v.Type)
	case excluded == nil || s.low == s.high:
	case excluded.Imm == s.low:
		s.low++
	case excluded.Imm == s.high:
		s.high--
	}
	return s
}

// define works out the range of a value that is computed here.
func (k *facts) define(v *ir.Value) {
	if isInteger(v) {
		k.spans.set(v, knownSpan{k.deriveSpan(v), true})
	}
}

func (k *facts) deriveSpan(v *ir.Value) span {
	switch v.Op {
	case ir.Compare, ir.IsSubtype, ir.CompareAndSwap:
		return span{0, 1}
	case ir.Compare3:
		return span{-1, 1}
	case ir.Length:
		return span{0, math.MaxInt32}
	case ir.OnesCount, ir.LeadingZeros, ir.TrailingZeros:
		return span{0, int64(widthOf(v.Args[0]))}
	case ir.Load, ir.LoadElement, ir.LoadRaw, ir.Narrow:
		return spanOfKind(v.Kind)
	case ir.Select:
		return k.span(v.Args[1]).union(k.span(v.Args[2]))
	case ir.Convert:
		if isInteger(v.Args[0]) {
			return k.span(v.Args[0]).wrapped(v.Type)
		}
	case ir.Abs, ir.Neg:
		if x := k.span(v.Args[0]); x.low > spanOfType(v.Type).low && v.Op == ir.Neg {
			return span{-x.high, -x.low}
		} else if x.low > spanOfType(v.Type).low {
			return span{0, max(-x.low, x.high)}
		}
	case ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Rem, ir.Min, ir.Max:
		return arithmeticSpan(v, k.span(v.Args[0]), k.span(v.Args[1]))
	case ir.And, ir.Or, ir.Xor, ir.Shl, ir.Shr, ir.Ushr:
		return bitwiseSpan(v, k.span(v.Args[0]), k.span(v.Args[1]))
	default:
	}
	return spanOfType(v.Type)
}

func widthOf(v *ir.Value) int { return 32 * v.Type.Slots() }

func arithmeticSpan(v *ir.Value, x, y span) span {
	switch {
	case v.Op == ir.Add:
		return x.plus(y, v.Type)
	case v.Op == ir.Sub && y.fitsBits(61):
		return x.plus(span{-y.high, -y.low}, v.Type)
	case v.Op == ir.Mul:
		return x.times(y, v.Type)
	case v.Op == ir.Min:
		return span{min(x.low, y.low), min(x.high, y.high)}
	case v.Op == ir.Max:
		return span{max(x.low, y.low), max(x.high, y.high)}
	case v.Op == ir.Div && y.low > 0:
		return span{min(x.low/y.low, 0), max(x.high/y.low, 0)}
	case v.Op == ir.Rem && y.low > 0:
		return span{min(x.low, 0), max(x.high, 0)}.intersection(span{1 - y.high, y.high - 1})
	case v.Op == ir.Rem && x.low >= 0:
		return span{0, x.high}
	}
	return spanOfType(v.Type)
}

func bitwiseSpan(v *ir.Value, x, y span) span {
	count, fixed := int(y.low)&(widthOf(v)-1), y.low == y.high
	switch {
	case v.Op == ir.And && x.low >= 0 && y.low >= 0:
		return span{0, min(x.high, y.high)}
	case v.Op == ir.And && x.low >= 0:
		return span{0, x.high}
	case v.Op == ir.And && y.low >= 0:
		return span{0, y.high}
	case (v.Op == ir.Or || v.Op == ir.Xor) && x.low >= 0 && y.low >= 0:
		return span{0, int64(uint64(1)<<bits.Len64(uint64(x.high|y.high)) - 1)}
	case v.Op == ir.Shl && fixed && count < 31:
		return x.times(span{1 << count, 1 << count}, v.Type)
	case v.Op == ir.Shr || v.Op == ir.Ushr && x.low >= 0:
		if fixed {
			return span{x.low >> count, x.high >> count}
		}
		return span{min(x.low, 0), max(x.high, 0)}
	case v.Op == ir.Ushr && fixed && count > 0:
		return span{0, spanOfType(v.Type).high >> (count - 1)}
	}
	return spanOfType(v.Type)
}

// definePhis gives a phi the range of its inputs. A loop's counter stays on one side of its start.
func (k *facts) definePhis(b *ir.Block) {
	if len(b.Phis) == 0 {
		return
	}
	if b.IsHeader() {
		for _, c := range b.Loop.Counters() {
			if !k.neverWraps(c) {
				continue
			}
			s, side := spanOfType(c.Index.Type), ir.GreaterEqual
			if c.Step > 0 {
				s.low = k.span(c.Start).low
			} else {
				s.high, side = k.span(c.Start).high, ir.LessEqual
			}
			k.spans.set(c.Index, knownSpan{s, true})
			k.relate(c.Index, side, c.Start)
		}
		return
	}
	for _, phi := range b.Phis {
		if phi.Op == ir.Phi && isInteger(phi) {
			s := span{math.MaxInt64, math.MinInt64}
			for i, arg := range phi.Args {
				k.at = b.Preds[i]
				s = s.union(k.span(arg))
			}
			k.spans.set(phi, knownSpan{s, true})
		}
	}
	k.at = b
}

// headroom returns by how much a counter can pass its limit.
func headroom(c ir.Counter) int64 {
	switch {
	case c.Cond&ir.Equal != 0:
		return c.Step
	case c.Step > 0:
		return c.Step - 1
	}
	return c.Step + 1
}

// canAdd reports whether v+n does not wrap.
func (k *facts) canAdd(v *ir.Value, n int64) bool {
	all := spanOfType(v.Type)
	return n == 0 || k.span(v).within(span{all.low - min(n, 0), all.high - max(n, 0)})
}

// neverWraps reports, before a loop, whether its counter keeps moving in one direction.
func (k *facts) neverWraps(c ir.Counter) bool {
	return k.canAdd(c.Limit, headroom(c)) && k.canAdd(c.Start, c.Offset)
}

// searchFuel bounds the steps of one search for a chain of inequalities.
const searchFuel = 12

// outcomes returns how two integers may compare.
func (k *facts) outcomes(x, y *ir.Value, unsigned bool) ir.Cond {
	a, b := k.span(x), k.span(y)
	switch {
	case unsigned && (a.high < 0 && b.low >= 0):
		return ir.Greater
	case unsigned && (a.low < 0 || b.low < 0):
		return ordered
	case a.high < b.low:
		return ir.Less
	case a.low > b.high:
		return ir.Greater
	}
	possible := ordered
	if a.high == b.low {
		possible &^= ir.Greater
	}
	if a.low == b.high {
		possible &^= ir.Less
	}
	if x.Type != ir.Int || y.Op == ir.Const && !unsigned {
		return possible
	}
	for _, side := range [...]ir.Cond{ir.Less, ir.Greater} {
		k.fuel = searchFuel
		if d := k.excess(x, y); d < 0 {
			return side
		} else if d == 0 {
			possible &= side | ir.Equal
		}
		x, y = y, x
	}
	return possible
}

// excess returns a bound on x-y, for two Ints taken as numbers that do not wrap.
func (k *facts) excess(x, y *ir.Value) int64 {
	if x == y {
		return 0
	}
	best := k.span(x).high - k.span(y).low
	via := func(x, y *ir.Value, n int64) {
		if k.fuel--; k.fuel >= 0 {
			best = min(best, k.excess(x.Resolved(), y)+n)
		}
	}
	if base, n := ir.SplitOffset(y); n < 0 || n > 0 && k.canAdd(base, n) {
		via(x, base, -n)
	}
	natural := func(i int) bool { return k.span(x.Args[i]).low >= 0 }
	switch base, n := ir.SplitOffset(x); {
	case n > 0 || n < 0 && k.canAdd(base, n):
		via(base, y, n)
	case x.Op == ir.Min || x.Op == ir.And:
		for i, arg := range x.Args {
			if x.Op == ir.Min || natural(i) {
				via(arg, y, 0)
			}
		}
	case x.Op == ir.Rem && natural(1):
		via(x.Args[1], y, -1)
	case (x.Op == ir.Shr || x.Op == ir.Ushr || x.Op == ir.Div) && natural(0), x.Op == ir.Sub && natural(0) && natural(1):
		via(x.Args[0], y, 0)
	}
	for f := range k.about(x) {
		if f.cond == ir.Less && f.other.Op != ir.Const {
			via(f.other, y, -1)
		} else if (f.cond == ir.LessEqual || f.cond == ir.Equal) && f.other.Op != ir.Const {
			via(f.other, y, 0)
		}
	}
	return best
}
