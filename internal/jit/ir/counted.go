package ir

import "slices"

// The methods here need a loop whose header has one edge from outside, the first. The front end
// makes loops so, and the passes keep them so.

// Preheader returns the block from which the loop is entered.
func (l *Loop) Preheader() *Block { return l.Header.Preds[0] }

// EveryTurn returns the last block that each complete turn passes through. Those that dominate it do too.
func (l *Loop) EveryTurn() *Block {
	last := l.Header.Preds[len(l.Header.Preds)-1]
	for _, latch := range l.Header.Preds[1:] {
		last = CommonDominator(last, latch)
	}
	return last
}

// Turns estimates how often the header runs for each entry.
func (l *Loop) Turns() float64 { return l.Header.Frequency / max(l.Preheader().Frequency, 1e-12) }

// SplitOffset returns x and n such that the integer v is x plus the constant n.
func SplitOffset(v *Value) (x *Value, n int64) {
	if v = v.Resolved(); v.Op == Add && !v.Type.IsFloat() && v.Args[1].Op == Const {
		return v.Args[0].Resolved(), v.Args[1].Imm
	}
	return v, 0
}

// maxStep keeps arithmetic on steps far from overflow.
const maxStep = 1 << 20

// Step returns the small constant that each turn adds to v, or 0 if v is no such phi of the header.
func (l *Loop) Step(v *Value) (step int64) {
	if v.Op != Phi || v.Block != l.Header {
		return 0
	}
	for i, arg := range v.Args[1:] {
		x, n := SplitOffset(arg)
		if x != v || i > 0 && n != step || n > maxStep || n < -maxStep {
			return 0
		}
		step = n
	}
	return step
}

// Counter is a variable that starts at Start, and to which each turn of a loop adds Step. The loop
// goes on past Test only while Index+Offset is in the relation Cond to Limit. The sums may wrap.
type Counter struct {
	Index, Start, Limit *Value
	// Offset is 0 or Step.
	Step, Offset int64
	// Cond is Less or LessEqual if Step is positive, and else Greater or GreaterEqual.
	Cond Cond
	// Test is an If that leaves the loop, or a Guard. Each complete turn passes it.
	Test *Value
}

// Counters returns the loop's counters, those tested by branches first. Their limits may vary.
func (l *Loop) Counters() (counters []Counter) {
	for b := l.EveryTurn(); ; b = b.Dominator {
		if test := b.Terminator(); b.Loop == l && test.Op == If && l.Contains(b.Succs[0]) != l.Contains(b.Succs[1]) {
			counters = l.appendCounter(counters, test, l.Contains(b.Succs[0]))
		}
		if b == l.Header {
			break
		}
	}
	slices.Reverse(counters)
	// A loop that has not been left yet, as when it is compiled while it runs, has a guard for an exit.
	for _, v := range l.Header.Values {
		if v.Op == Guard && AuxOf[Trap](v).Reason == Unreached {
			counters = l.appendCounter(counters, v, true)
		}
	}
	return counters
}

// Counted returns the first counter whose limit is computed before the loop.
func (l *Loop) Counted() (Counter, bool) {
	for _, c := range l.Counters() {
		if !l.Contains(c.Limit.Block) {
			return c, true
		}
	}
	return Counter{}, false
}

func (l *Loop) appendCounter(counters []Counter, test *Value, goesOnIf bool) []Counter {
	compare := test.Args[0].Resolved()
	if compare.Op != Compare {
		return counters
	}
	cond := compare.Cond()
	if !goesOnIf {
		cond = cond.Not(compare.Args[0].Type)
	}
	for i, arg := range compare.Args {
		index, offset := SplitOffset(arg)
		step := l.Step(index)
		if (offset == 0 || offset == step) && (step > 0 && cond&^Equal == Less || step < 0 && cond&^Equal == Greater) {
			return append(counters, Counter{index, index.Args[0].Resolved(), compare.Args[1-i].Resolved(), step, offset, cond, test})
		}
		cond = cond.Swapped()
	}
	return counters
}
