package passes

import (
	"math"

	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// leastPredicatedTurns is how often a loop must go round for two checks before it to beat one in it.
const leastPredicatedTurns = 4

// predicateChecks removes from counted loops the checks on numbers that change by the same amount
// in each turn. If such a check holds in the first turn and in the last, it holds in all.
//
// The two ends are computed as Longs, without wrapping. The Int in the loop differs from that by a
// multiple of 2^32, so by nothing once both ends are known to fit.
func predicateChecks(u *unit) {
	changed := false
	for _, l := range u.Loops {
		if c, ok := l.Counted(); ok && c.Index.Type == ir.Int && l.Turns() >= leastPredicatedTurns {
			if p := (predicator{entrance: newEntrance(u, l, ir.Widened), Counter: c}); p.open {
				p.run()
				changed = changed || p.lastPassing != nil
			}
		}
	}
	if changed {
		u.untidy = true
		u.Clean()
	}
}

type predicator struct {
	entrance
	ir.Counter
	// lastPassing is the index in the last turn that passes the counter's test.
	lastPassing *ir.Value
	pastTest    bool
}

func (p *predicator) run() {
	everyTurn := p.loop.EveryTurn()
	for _, b := range p.loop.Blocks {
		if !b.Dominates(everyTurn) {
			continue
		}
		for _, v := range b.Values {
			if v == p.Test {
				p.pastTest = true
			} else if v.Op.IsCheck() && p.predicate(v) {
				v.Remove()
			}
		}
	}
}

func (p *predicator) predicate(check *ir.Value) bool {
	if check.Op == ir.BoundsCheck {
		return p.require(check.Args[0], ir.Less, check.Args[1], 0)
	}
	test := check.Args[0]
	if test.Op != ir.Compare || test.Args[0].Type != ir.Int {
		return false
	}
	x, cond, y := test.Args[0], test.Cond(), test.Args[1]
	if p.isInvariant(x) {
		x, cond, y = y, cond.Swapped(), x
	}
	switch cond &^ ir.Equal {
	case ir.Less:
		return p.require(x, cond, y, math.MinInt32)
	case ir.Greater:
		return p.require(x, cond, y, math.MaxInt32)
	default:
		return false
	}
}

// require checks before the loop that x is always in a relation to limit, and never beyond far on the other side.
func (p *predicator) require(x *ir.Value, cond ir.Cond, limit *ir.Value, far int64) bool {
	const depth, largest = 5, 0.9 * (1 << 63)
	l := p.line(x, depth)
	if !p.isInvariant(limit) || l.slope == 0 || l.size > largest {
		return false
	}
	first, last := p.valueAt(x, p.widened(p.Start)), p.valueAt(x, p.lastIndex(math.IsNaN(l.slope)))
	bound := func(end *ir.Value, toLimit, toFar bool) {
		if toLimit {
			p.guard(end, cond, p.widened(limit))
		}
		if toFar && (x != p.Index || far == 0) {
			p.guard(end, cond.Swapped()|ir.Equal, p.long(far))
		}
	}
	// If the slope is not known, both tests are made at both ends.
	mayNear, mayRecede := !(l.slope < 0), !(l.slope > 0)
	if cond&ir.Greater != 0 {
		mayNear, mayRecede = mayRecede, mayNear
	}
	bound(first, mayRecede, mayNear)
	bound(last, mayNear, mayRecede)
	return true
}

// line describes a number that changes steadily.
type line struct {
	slope float64 // what each turn adds, or NaN if that is not a constant
	size  float64 // a bound on its magnitude, or infinity if it is no line
}

func (p *predicator) line(v *ir.Value, depth int) line {
	const intSize = 1.01 * (1 << 31)
	none := line{size: math.Inf(1)}
	switch step := float64(p.loop.Step(v)); {
	case v.Op == ir.Const:
		return line{0, math.Abs(float64(v.Imm))}
	case p.isInvariant(v):
		return line{0, intSize}
	case v == p.Index:
		return line{step, intSize}
	case step != 0:
		return line{step, intSize * (1 + 2*math.Abs(step))}
	case depth == 0 || v.Op != ir.Add && v.Op != ir.Sub && v.Op != ir.Mul && v.Op != ir.Shl:
		return none
	}
	x, y := p.line(v.Args[0], depth-1), p.line(v.Args[1], depth-1)
	switch factor := v.Args[1]; {
	case math.IsInf(x.size+y.size, 0):
	case v.Op == ir.Add:
		return line{x.slope + y.slope, x.size + y.size}
	case v.Op == ir.Sub:
		return line{x.slope - y.slope, x.size + y.size}
	case v.Op == ir.Shl && factor.Op == ir.Const:
		return line{math.Ldexp(x.slope, int(factor.Imm&31)), math.Ldexp(x.size, int(factor.Imm&31))}
	case v.Op == ir.Mul && factor.Op == ir.Const:
		return line{x.slope * float64(factor.Imm), x.size * max(y.size, 1)}
	case v.Op == ir.Mul && (p.isInvariant(factor) || p.isInvariant(v.Args[0])):
		return line{math.NaN(), x.size * y.size}
	}
	return none
}

// valueAt computes a line, as a Long, for the turn in which the counter has the given value.
func (p *predicator) valueAt(v, index *ir.Value) *ir.Value {
	switch {
	case p.isInvariant(v):
		return p.widened(v)
	case v == p.Index:
		return index
	case v.Op == ir.Phi:
		turn := p.op(ir.Div, p.op(ir.Sub, index, p.widened(p.Start)), p.long(p.Step))
		return p.op(ir.Add, p.widened(v.Args[0]), p.op(ir.Mul, turn, p.long(p.loop.Step(v))))
	case v.Op == ir.Shl:
		return p.op(ir.Mul, p.valueAt(v.Args[0], index), p.long(1<<(v.Args[1].Imm&31)))
	}
	return p.op(v.Op, p.valueAt(v.Args[0], index), p.valueAt(v.Args[1], index))
}

// lastIndex returns the counter in the last turn that gets as far as the current check. If there
// is no such turn, it is before the start unless clamped.
func (p *predicator) lastIndex(clamped bool) *ir.Value {
	if p.lastPassing == nil {
		p.findLastPassing()
	}
	last, further := p.lastPassing, ir.Max
	if !p.pastTest {
		last, clamped = p.op(ir.Add, last, p.long(p.Step)), true
	}
	if p.Step < 0 {
		further = ir.Min
	}
	if clamped {
		last = p.op(further, last, p.widened(p.Start))
	}
	return last
}

func (p *predicator) findLastPassing() {
	start, limit := p.widened(p.Start), p.widened(p.Limit)
	inside, end := ir.LessEqual, int64(math.MaxInt32)
	if p.Step < 0 {
		inside, end = ir.GreaterEqual, math.MinInt32
	}
	// The counter must not wrap.
	if headroom(p.Counter) != 0 {
		p.guard(limit, inside, p.long(end-headroom(p.Counter)))
	}
	if p.Offset != 0 {
		p.guard(start, inside, p.long(end-p.Offset))
	}
	// Beyond is the furthest that the first index to fail can be.
	beyond := p.op(ir.Add, limit, p.long(headroom(p.Counter)-p.Offset))
	if p.Step != 1 && p.Step != -1 {
		turns := p.op(ir.Div, p.op(ir.Sub, beyond, start), p.long(p.Step))
		beyond = p.op(ir.Add, start, p.op(ir.Mul, turns, p.long(p.Step)))
	}
	p.lastPassing = p.op(ir.Add, beyond, p.long(-p.Step))
}

func (p *predicator) long(n int64) *ir.Value { return p.Const(ir.Long, n) }

func (p *predicator) widened(v *ir.Value) *ir.Value { return p.op(ir.Convert, v) }

func (p *predicator) op(op ir.Op, args ...*ir.Value) *ir.Value {
	return insertFolded(p.Func, p.block, p.NewValue(op, ir.Long, args...))
}

func (p *predicator) guard(x *ir.Value, cond ir.Cond, y *ir.Value) {
	if holds := compare(p.Func, p.block, x, cond, y); !holds.Is(1) {
		p.check(p.NewValue(ir.Guard, ir.Void, holds))
	}
}
