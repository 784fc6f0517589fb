package passes

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// colderShare is how often, at most, a block runs for a value to be worth moving into it.
const colderShare = 0.7

// sinkValues moves each pure value down to the rarest block that dominates all of its uses.
func sinkValues(u *unit) {
	if len(u.Blocks) == 1 {
		return
	}
	repeatCompares(u)
	needed := newTable[*ir.Block](u.Func) // the common dominator of the uses so far
	var at *ir.Block
	use := func(v *ir.Value) *ir.Value {
		if b := needed.get(v); b == nil {
			needed.set(v, at)
		} else if b != v.Block && v.Block != nil && !b.Dominates(at) {
			needed.set(v, ir.CommonDominator(b, at))
		}
		return v
	}
	uses := u.NewRewriter(use)
	sunk := make([][]*ir.Value, u.BlockCount())
	for _, b := range slices.Backward(u.Blocks) {
		at = b
		uses.Forget()
		for i, s := range b.Succs {
			if len(s.Phis) == 0 {
				continue
			}
			edge := b.PredIndex(i)
			for _, phi := range s.Phis {
				use(phi.Args[edge])
			}
		}
		for _, v := range slices.Backward(b.Values) {
			if isPure(v) && needed.get(v) != nil {
				if at = rarestBetween(b, needed.get(v)); at != b {
					v.Block, sunk[at.ID] = at, append(sunk[at.ID], v)
				}
			}
			uses.Uses(v)
			at = b
		}
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return v.Block != b })
	}
	for _, b := range u.Blocks {
		slices.Reverse(sunk[b.ID])
		b.Values = slices.Insert(b.Values, 0, sunk[b.ID]...)
	}
}

// repeatCompares gives a test its own copy of a comparison from another block of its loop. Comparing
// again is cheaper than keeping the outcome as a number.
func repeatCompares(u *unit) {
	changed := false
	for _, b := range u.Blocks {
		for i := 0; i < len(b.Values); i++ {
			v := b.Values[i]
			if v.Op != ir.If && v.Op != ir.Guard && v.Op != ir.Select {
				continue
			}
			if c := v.Args[0]; c.Op == ir.Compare && c.Block != b && c.Block.Loop == b.Loop {
				v.Args[0], changed = u.Clone(c), true
				v.Args[0].Block, b.Values = b, slices.Insert(b.Values, i, v.Args[0])
			}
		}
	}
	if changed {
		u.Clean()
	}
}

func rarestBetween(top, bottom *ir.Block) *ir.Block {
	best := top
	for b := bottom; b != top; b = b.Dominator {
		if b.Frequency <= colderShare*top.Frequency && b.Frequency <= best.Frequency && (b.Loop == nil || b.Loop.Contains(top)) {
			best = b
		}
	}
	return best
}
