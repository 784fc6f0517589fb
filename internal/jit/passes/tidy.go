package passes

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// tidy removes the branches and blocks that do nothing, from a function that is analyzed and clean.
func tidy(u *unit) {
	// A block with one predecessor has no phis, so only a change of a branch leaves values to clean up.
	branches, blocks := false, false
	for _, b := range slices.Backward(u.Blocks) {
		for len(b.Values) > 0 {
			if guardInstead(u, b) || dropBranch(b) {
				branches = true
			} else if isAbsorbed(b) || !absorbSuccessor(b) && !bypassJoin(b) {
				break
			}
			blocks = true
		}
	}
	if blocks {
		u.Analyze()
	}
	if branches {
		u.Clean()
	}
}

func isEmpty(b *ir.Block) bool { return len(b.Values) == 1 && b.Values[0].Op == ir.Goto }

// jumpInstead makes a block that ends in an If go only to one of its successors.
func jumpInstead(b *ir.Block, kept int) {
	b.RemoveEdge(1 - kept)
	b.Terminator().Op, b.Terminator().Args = ir.Goto, nil
}

// compare returns a new comparison, folded, which it puts at the end of b if need be.
func compare(f *ir.Func, b *ir.Block, x *ir.Value, cond ir.Cond, y *ir.Value) *ir.Value {
	v := f.NewValue(ir.Compare, ir.Int, x, y)
	v.Imm = int64(cond)
	return insertFolded(f, b, v)
}

func insertFolded(f *ir.Func, b *ir.Block, v *ir.Value) *ir.Value {
	if folded := f.Fold(v); folded != v {
		return folded
	}
	return b.Insert(v)
}

// guardInstead turns a branch to a block that only deoptimizes into a Guard. Unlike that of other
// values, the state of such a guard is right only when it fails.
func guardInstead(u *unit, b *ir.Block) bool {
	if b.Terminator().Op != ir.If {
		return false
	}
	for i, s := range b.Succs {
		exit := s.Values[0]
		if exit.Op != ir.Deoptimize || len(s.Phis) > 0 {
			continue
		}
		condition := b.Terminator().Args[0].Resolved()
		if i == 0 {
			condition = compare(u.Func, b, condition, ir.Equal, u.Int(0))
		}
		guard := b.Insert(u.NewValue(ir.Guard, ir.Void, condition))
		guard.Aux, guard.State = exit.Aux, exit.State
		jumpInstead(b, 1-i)
		return true
	}
	return false
}

// diamond returns where the two sides of b's If meet, if each is one block, and the places of those
// among its predecessors.
func diamond(b *ir.Block) (join *ir.Block, edges [2]int) {
	if b.Terminator().Op != ir.If {
		return nil, edges
	}
	x, y := b.Succs[0], b.Succs[1]
	if len(x.Succs) != 1 || len(y.Succs) != 1 || x.Succs[0] != y.Succs[0] || len(x.Phis)+len(y.Phis) > 0 {
		return nil, edges
	}
	return x.Succs[0], [...]int{x.PredIndex(0), y.PredIndex(0)}
}

// closeDiamond leaves only the first side of a diamond.
func closeDiamond(b *ir.Block) {
	b.Succs[1].RemoveEdge(0)
	b.Succs[0].Frequency = b.Frequency
	jumpInstead(b, 0)
}

// dropBranch removes an If whose sides do the same: nothing.
func dropBranch(b *ir.Block) bool {
	join, edges := diamond(b)
	if join == nil || !isEmpty(b.Succs[0]) || !isEmpty(b.Succs[1]) ||
		slices.ContainsFunc(join.Phis, func(phi *ir.Value) bool {
			return phi.Op == ir.Phi && phi.Args[edges[0]].Resolved() != phi.Args[edges[1]].Resolved()
		}) {
		return false
	}
	closeDiamond(b)
	return true
}

// isAbsorbed reports whether b's predecessor will take it in. Leaving a chain of blocks to the first moves each value once.
func isAbsorbed(b *ir.Block) bool { return len(b.Preds) == 1 && len(b.Preds[0].Succs) == 1 }

// absorbSuccessor joins two blocks that always run one after the other.
func absorbSuccessor(b *ir.Block) bool {
	if b.Terminator().Op != ir.Goto || len(b.Succs) != 1 || len(b.Succs[0].Preds) != 1 {
		return false
	}
	s := b.Succs[0]
	for _, phi := range s.Phis {
		phi.Replace(phi.Args[0])
	}
	for _, v := range s.Values {
		v.Block = b
	}
	b.Values, b.Succs = append(b.Values[:len(b.Values)-1], s.Values...), s.Succs
	for _, next := range s.Succs {
		next.Preds[slices.Index(next.Preds, s)] = b
	}
	s.Phis, s.Values, s.Preds, s.Succs = nil, nil, nil, nil
	return true
}

// splitBlock moves b's values from a place on, and its successors, to a new block, which it returns.
func splitBlock(f *ir.Func, b *ir.Block, at int) *ir.Block {
	rest := f.NewBlock()
	for _, v := range b.Values[at:] {
		rest.Append(v)
	}
	rest.Frequency, rest.Succs, b.Succs, b.Values = b.Frequency, b.Succs, nil, b.Values[:at]
	for _, s := range rest.Succs {
		s.Preds[slices.Index(s.Preds, b)] = rest
	}
	return rest
}

// bypassJoin sends the edges into an empty join on to the join that follows it. The first dominates
// nothing, so only the phis of the second use its own.
func bypassJoin(b *ir.Block) bool {
	if !isEmpty(b) || len(b.Succs) != 1 || len(b.Preds) < 2 || b.IsHeader() || b.Succs[0].IsHeader() {
		return false
	}
	s, at := b.Succs[0], b.PredIndex(0)
	for _, phi := range s.Phis {
		if phi.Op != ir.Phi {
			continue
		}
		if arg := phi.Args[at].Resolved(); arg.Op == ir.Phi && arg.Block == b {
			phi.Args = append(phi.Args, arg.Args...)
		} else {
			phi.Args = append(phi.Args, slices.Repeat([]*ir.Value{arg}, len(b.Preds))...)
		}
	}
	for _, p := range b.Preds {
		p.Succs[0] = s
	}
	s.Preds = append(s.Preds, b.Preds...)
	b.RemoveEdge(0)
	b.Phis, b.Values, b.Preds = nil, nil, nil
	return true
}
