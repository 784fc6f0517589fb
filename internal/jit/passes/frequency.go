package passes

import "github.com/lungo-vm/lungo/internal/jit/ir"

// rebalance makes frequencies add up again after edges have gone. Each branch keeps the odds of the
// ways that it has left, and each loop its number of turns and the odds of its exits.
func rebalance(f *ir.Func) {
	const least = 1e-12
	// By the index of a block: its old frequency, that of its successors, and that of its loop's exits.
	old, ofSuccs, ofExits := make([]float64, len(f.Blocks)), make([]float64, len(f.Blocks)), make([]float64, len(f.Blocks))
	for i, b := range f.Blocks {
		old[i] = max(b.Frequency, least)
		for _, s := range b.Succs {
			ofSuccs[i] += max(s.Frequency, least)
			for l := b.Loop; l != nil && !l.Contains(s); l = l.Outer {
				ofExits[l.Header.Index] += max(s.Frequency, least)
			}
		}
	}
	for _, b := range f.Blocks[1:] {
		first, left := b.Preds[0], (*ir.Loop)(nil)
		for l := first.Loop; l != nil && !l.Contains(b); l = l.Outer {
			left = l
		}
		switch {
		case b.IsHeader():
			b.Frequency = first.Frequency * old[b.Index] / old[first.Index]
		case left != nil:
			b.Frequency = left.Preheader().Frequency * old[b.Index] / ofExits[left.Header.Index]
		case len(first.Succs) > 1:
			b.Frequency = first.Frequency * old[b.Index] / ofSuccs[first.Index]
		default:
			b.Frequency = 0
			for _, p := range b.Preds {
				b.Frequency += p.Frequency
			}
		}
	}
}
