package passes

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
)

const (
	// leastDoubt is the share of its rarer side from which a branch is taken to be hard to predict.
	leastDoubt = 0.15
	// mostSpeculated bounds the values that both sides compute, with the selections.
	mostSpeculated = 5
)

// selectInDiamonds replaces a branch that only chooses between values, and that the processor would
// often guess wrong, with Selects. One that only turns its condition into a number always goes.
func selectInDiamonds(u *unit) {
	changed := false
	for _, b := range slices.Backward(u.Blocks) {
		if len(b.Values) == 0 {
			continue
		}
		join, edges := diamond(b)
		if join == nil || !paysToSelect(b, join, edges) {
			continue
		}
		for _, side := range b.Succs {
			last := len(side.Values) - 1
			for _, v := range side.Values[:last] {
				b.Insert(v)
			}
			side.Values = side.Values[last:]
		}
		for _, phi := range join.Phis {
			if x, y := phi.Args[edges[0]], phi.Args[edges[1]]; x != y {
				phi.Args[edges[0]] = b.Insert(u.NewValue(ir.Select, phi.Type, b.Terminator().Args[0], x, y))
			}
		}
		closeDiamond(b)
		for absorbSuccessor(b) {
		}
		changed = true
	}
	if changed {
		u.untidy = true
		u.Analyze()
		u.Clean()
	}
}

func paysToSelect(b, join *ir.Block, edges [2]int) bool {
	cost := 0
	for _, side := range b.Succs {
		for _, v := range side.Values[:len(side.Values)-1] {
			if cost++; !isPure(v) || v.Has(ir.Unsafe) || v.Type.IsFloat() {
				return false
			}
		}
	}
	for _, phi := range join.Phis {
		x, y := phi.Args[edges[0]], phi.Args[edges[1]]
		isBoolean := phi.Type == ir.Int && x.Op == ir.Const && y.Op == ir.Const && ir.Fits(x, classfile.Boolean) && ir.Fits(y, classfile.Boolean)
		if x != y && phi.Type.IsFloat() {
			return false
		} else if x != y && !isBoolean {
			cost++
		}
	}
	x, y := b.Succs[0].Frequency, b.Succs[1].Frequency
	// The test of a subtype branches anyway.
	return b.Terminator().Args[0].Resolved().Op != ir.IsSubtype && (cost == 0 || cost <= mostSpeculated && min(x, y) >= leastDoubt*(x+y))
}
