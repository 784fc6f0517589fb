package passes

import "github.com/lungo-vm/lungo/internal/jit/ir"

// neighbours are a block's bounds checks of one length, on indexes that differ by constants.
type neighbours struct {
	base      *ir.Value // nil if the indexes are constants
	checks    []*ir.Value
	low, high int64
}

// widenBoundsChecks replaces the checks of a[i], a[i+1], a[i+2] and so on with checks of the two
// outermost, in the place of the first.
func widenBoundsChecks(u *unit) {
	const farthest = 1 << 20
	groups, changed := map[[2]*ir.Value]*neighbours{}, false
	for _, b := range u.Blocks {
		found := false
		clear(groups)
		for _, v := range b.Values {
			if v.Op != ir.BoundsCheck {
				continue
			}
			base, offset := indexOf(v)
			if offset > farthest || offset < -farthest {
				continue
			}
			g := groups[[...]*ir.Value{base, v.Args[1]}]
			if g == nil {
				g = &neighbours{base: base, low: offset, high: offset}
				groups[[...]*ir.Value{base, v.Args[1]}] = g
			}
			g.checks, g.low, g.high = append(g.checks, v), min(g.low, offset), max(g.high, offset)
			found = found || g.pays()
		}
		if found {
			widenIn(u, b, groups)
			changed = true
		}
	}
	if changed {
		u.Clean()
	}
}

func indexOf(check *ir.Value) (base *ir.Value, offset int64) {
	if index := check.Args[0]; index.Op == ir.Const {
		return nil, index.Imm
	}
	return ir.SplitOffset(check.Args[0])
}

func (g *neighbours) pays() bool {
	if g.base == nil {
		return len(g.checks) > 1 && g.low >= 0
	}
	return len(g.checks) > 2
}

func widenIn(u *unit, b *ir.Block, groups map[[2]*ir.Value]*neighbours) {
	values := b.Values
	b.Values = make([]*ir.Value, 0, len(values)+2)
	for _, v := range values {
		var g *neighbours
		if v.Op == ir.BoundsCheck {
			base, _ := indexOf(v)
			g = groups[[...]*ir.Value{base, v.Args[1]}]
		}
		trap := ir.AuxOf[ir.Trap](v)
		if trap.Reason = ir.Widened; g == nil || g.checks[0] != v || !g.pays() || u.hasFailed(trap) {
			b.Append(v)
			continue
		}
		check := func(index *ir.Value) {
			wide := b.Append(u.Clone(v))
			wide.Args[0], wide.Aux = index, trap
		}
		if g.base == nil {
			check(u.Const(ir.Int, g.high))
		} else {
			for _, offset := range [...]int64{g.low, g.high} {
				if offset == 0 {
					check(g.base)
				} else {
					check(b.Append(u.NewValue(ir.Add, ir.Int, g.base, u.Const(ir.Int, offset))))
				}
			}
		}
		for _, covered := range g.checks {
			covered.Remove()
		}
	}
}
