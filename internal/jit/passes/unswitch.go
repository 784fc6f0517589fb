package passes

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// unswitchLoops makes two loops of a small one that branches the same way in all of its turns, such
// as on the coder of a string. The checks on each side can then leave the loop.
func unswitchLoops(u *unit) {
	const largest, leastUnswitchedTurns = 60, 6
	changed := copyLoops(u, func(t *turner, s shape) bool {
		header := t.loop.Header
		at := slices.IndexFunc(t.loop.Blocks, func(b *ir.Block) bool {
			last := b.Terminator()
			return last.Op == ir.If && !t.loop.Contains(last.Args[0].Block) && b.Frequency >= header.Frequency/2
		})
		if at < 0 || s.size > largest || header.State == nil || t.loop.Turns() < leastUnswitchedTurns || header.Frequency < 1 || !u.mayGrow(s.size) {
			return false
		}
		t.unswitch(t.loop.Blocks[at])
		return true
	})
	if changed {
		numberValues(u)
		hoistInvariants(u)
	}
}

// unswitch tests b's condition before the loop. That decides the test in each copy.
func (t *turner) unswitch(b *ir.Block) {
	entry, frequency := t.block, t.loop.Header.Frequency
	odds := min(max(b.Succs[0].Frequency/(b.Succs[0].Frequency+b.Succs[1].Frequency), 0.001), 0.999)
	t.begin()
	starts := slices.Clone(t.carried)
	become(entry.Terminator(), ir.If, b.Terminator().Args[0])
	side := func(share float64) {
		t.block = t.NewBlock()
		t.block.Frequency = entry.Frequency * share
		t.block.Append(t.NewValue(ir.Goto, ir.Void))
		entry.AddSucc(t.block)
	}

	side(odds)
	header := t.openLoop(frequency * odds)
	header.Append(t.NewValue(ir.Goto, ir.Void))
	t.block = header
	t.turn(header.Frequency, nil)
	t.closeLoop(header)

	side(1 - odds)
	t.carried = starts
	t.end()
	t.scaleOriginal(1 - odds)
}
