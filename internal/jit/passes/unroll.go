package passes

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// shape is what decides whether an innermost loop is worth copying.
type shape struct {
	size  int
	calls bool // it reaches a safepoint other than its poll
}

func shapeOf(l *ir.Loop) (s shape, innermost bool) {
	for _, b := range l.Blocks {
		if b.Loop != l {
			return s, false
		}
		s.size += len(b.Values)
		s.calls = s.calls || slices.ContainsFunc(b.Values, func(v *ir.Value) bool { return v.Has(ir.Safepoint) && v.Op != ir.Poll })
	}
	return s, true
}

// copyLoops offers each innermost loop to transform, which reports whether it has made copies.
func copyLoops(u *unit, transform func(*turner, shape) bool) (changed bool) {
	c := newCopier(u)
	for _, l := range u.Loops {
		if s, innermost := shapeOf(l); innermost && transform(&turner{copier: c, loop: l, block: l.Preheader()}, s) {
			changed = true
		}
	}
	if changed {
		c.finish()
	}
	return changed
}

// turner puts copies of a loop's body in front of it.
type turner struct {
	*copier
	loop   *ir.Loop
	region []*ir.Block // the loop's blocks, and an empty one on each edge out
	// block is where the next copy follows, with carried as the values of the header's phis.
	block   *ir.Block
	carried []*ir.Value
}

// begin takes the edge from the preheader.
func (t *turner) begin() {
	t.region = slices.Clone(t.loop.Blocks)
	for _, b := range t.loop.Blocks {
		for i, s := range b.Succs {
			if !t.loop.Contains(s) {
				t.region = append(t.region, t.SplitEdge(b, i))
			}
		}
	}
	for _, phi := range t.loop.Header.Phis {
		t.carried = append(t.carried, phi.Args[0])
	}
	t.block.Succs = nil
}

// end leads from the current block into the original loop.
func (t *turner) end() {
	header := t.loop.Header
	t.block.Succs, header.Preds[0] = []*ir.Block{header}, t.block
	for i, phi := range header.Phis {
		phi.Args[0] = t.carried[i]
	}
}

// turn adds one copy, without the poll, that is entered with the given frequency. If passed is not
// nil, it is a test that is known to let the loop go on.
func (t *turner) turn(frequency float64, passed *ir.Value) {
	header, scale := t.loop.Header, frequency/t.loop.Header.Frequency
	twins := make(map[*ir.Block]*ir.Block, len(t.region))
	for _, b := range t.region {
		twins[b] = t.NewBlock()
		twins[b].Frequency = b.Frequency * scale
	}
	t.beginRegion()
	t.block.AddSucc(twins[header])
	for i, phi := range header.Phis {
		t.copyPhi(phi, twins[header], t.carried[i])
	}
	for _, b := range t.region {
		t.copyBlock(b, twins, passed)
	}
	t.block = t.NewBlock()
	for _, latch := range header.Preds[1:] {
		twins[latch].AddSucc(t.block)
		t.block.Frequency += twins[latch].Frequency
	}
	for i, phi := range header.Phis {
		t.carried[i] = t.block.Append(t.NewValue(ir.Phi, phi.Type, phi.Args[1:]...))
		t.rewriter.Uses(t.carried[i])
	}
	t.block.Append(t.NewValue(ir.Goto, ir.Void))
}

func (t *turner) copyBlock(b *ir.Block, twins map[*ir.Block]*ir.Block, passed *ir.Value) {
	twin := twins[b]
	if b != t.loop.Header {
		for _, p := range b.Preds {
			twin.Preds = append(twin.Preds, twins[p])
		}
		for _, phi := range b.Phis {
			t.rewriter.Uses(t.copyPhi(phi, twin, phi.Args...))
		}
	}
	twin.State = t.rewriter.State(b.State)
	for _, v := range b.Values {
		if v == passed {
			t.copyValue(v, twin).Args[0] = t.Bool(v.Op == ir.Guard || t.loop.Contains(b.Succs[0]))
		} else if v.Op != ir.Poll {
			t.copyValue(v, twin)
		}
	}
	for _, s := range b.Succs {
		if twins[s] == nil {
			twin.AddSucc(s)
		} else if s != t.loop.Header {
			twin.Succs = append(twin.Succs, twins[s])
		}
	}
}

// openLoop leads from the current block to the header of a new loop, which has no terminator yet.
func (t *turner) openLoop(frequency float64) *ir.Block {
	original, header := t.loop.Header, t.NewBlock()
	t.beginRegion()
	t.block.AddSucc(header)
	for i, phi := range original.Phis {
		t.carried[i] = t.copyPhi(phi, header, t.carried[i])
	}
	header.Frequency, header.State = frequency, t.rewriter.State(original.State)
	if slices.ContainsFunc(original.Values, isPoll) {
		header.Append(t.NewValue(ir.Poll, ir.Void)).State = header.State
	}
	return header
}

// closeLoop leads from the current block back to such a header.
func (t *turner) closeLoop(header *ir.Block) {
	t.block.AddSucc(header)
	for i, phi := range header.Phis {
		phi.Args = append(phi.Args, t.carried[i])
	}
}

func (t *turner) scaleOriginal(factor float64) {
	for _, b := range t.region {
		b.Frequency *= factor
	}
}

// peel puts the first turns before the loop.
func (t *turner) peel(turns int64) {
	t.begin()
	for range turns {
		t.turn(t.loop.Preheader().Frequency, nil)
	}
	t.block.Frequency = t.loop.Preheader().Frequency
	t.end()
}

// flattenLoops unrolls completely the loops that have a few turns, known beforehand.
func flattenLoops(u *unit) {
	const mostTurns, largest = 16, 160
	copyLoops(u, func(t *turner, s shape) bool {
		turns := max(countedTurns(t.loop), chainedTurns(t.loop))
		if turns == 0 || t.block.Frequency < 0.1 || turns > mostTurns+1 || s.size*int(turns-1) > largest || !u.mayGrow(s.size*int(turns)) {
			return false
		}
		t.peel(turns)
		return true
	})
}

// countedTurns returns how often the header of a loop with constant bounds runs at most, or 0.
func countedTurns(l *ir.Loop) int64 {
	c, ok := l.Counted()
	if !ok || c.Start.Op != ir.Const || c.Limit.Op != ir.Const || !(span{c.Start.Imm, c.Limit.Imm}).fitsBits(30) {
		return 0
	}
	return max((c.Limit.Imm+headroom(c)-c.Offset-c.Start.Imm)/c.Step, 0) + 1
}

// chainedTurns returns the number of new objects in a chain that a loop follows, such as the stages
// of a stream, or 0. The copies of the loop then find the links known, and the objects need not escape.
func chainedTurns(l *ir.Loop) (turns int64) {
	const longest = 8
	for _, phi := range l.Header.Phis {
		step := phi.Args[len(phi.Args)-1]
		if step.Op != ir.Load || step.Args[0] != phi {
			continue
		}
		length := int64(0)
		for link := phi.Args[0]; link != nil && link.Op == ir.New && length < longest; link = firstStored(link, step.Aux) {
			length++
		}
		turns = max(turns, length)
	}
	return turns
}

// firstStored returns what the block of an allocation stores in a field of it, or nil.
func firstStored(object *ir.Value, field any) *ir.Value {
	for _, v := range object.Block.Values {
		if v.Op == ir.Store && v.Args[0] == object && v.Aux == field {
			return v.Args[1]
		}
	}
	return nil
}

// peelLoops serves the loops before which a hoisted check has failed. After a copy of the first
// turn has made the invariant checks, the others need not.
func peelLoops(u *unit) {
	const largest = 100
	copyLoops(u, func(t *turner, s shape) bool {
		e := newEntrance(u, t.loop, ir.Hoisted)
		isInvariantCheck := func(v *ir.Value) bool { return v.Op.IsCheck() && e.hasInvariantArgs(v) }
		if e.open || s.size > largest || t.loop.Turns() < leastPredicatedTurns ||
			!slices.ContainsFunc(t.loop.Blocks, func(b *ir.Block) bool { return slices.ContainsFunc(b.Values, isInvariantCheck) }) ||
			!u.mayGrow(s.size) {
			return false
		}
		t.peel(1)
		return true
	})
}

// unrollLoops puts before a small counted loop another that does several turns for each test and
// poll. The original does the few that are left.
func unrollLoops(u *unit) {
	const leastUnrolledTurns, mostBlocks, largest = 16, 6, 96
	var k *facts
	copyLoops(u, func(t *turner, s shape) bool {
		c, ok := t.loop.Counted()
		times := 4
		if s.size*times > largest {
			times = 2
		}
		if !ok || s.calls || t.loop.Header.State == nil || t.loop.Turns() < leastUnrolledTurns || t.loop.Header.Frequency < 1 ||
			len(t.loop.Blocks) > mostBlocks || s.size*times > largest || !u.mayGrow(s.size*times) {
			return false
		}
		if k == nil {
			k = u.collectFacts()
		}
		k.at = t.block
		short := k.neverWraps(c)
		if t.unroll(c, times); short {
			removePoll(t.loop)
		}
		return true
	})
}

func (t *turner) unroll(c ir.Counter, times int) {
	header, entry := t.loop.Header, t.block
	limit := t.earlierLimit(c, c.Offset+int64(times-1)*c.Step)
	t.begin()
	main, body, rest := t.openLoop(header.Frequency/float64(times)), t.NewBlock(), t.NewBlock()
	body.Frequency, rest.Frequency = main.Frequency-entry.Frequency, entry.Frequency
	test := main.Append(t.NewValue(ir.Compare, ir.Int, t.copyOf(c.Index), limit))
	test.Imm = int64(c.Cond &^ ir.Equal)
	main.Append(t.NewValue(ir.If, ir.Void, test))
	for _, b := range [...]*ir.Block{body, rest} {
		main.AddSucc(b)
		b.Append(t.NewValue(ir.Goto, ir.Void))
	}

	t.block = body
	for range times {
		t.turn(body.Frequency, c.Test)
	}
	t.closeLoop(main)
	t.block, t.carried = rest, main.Phis
	t.end()
	t.scaleOriginal(entry.Frequency * float64(times) / 2 / header.Frequency)
}

// earlierLimit returns the counter's limit less a distance, or the far end of the type if that would wrap.
func (t *turner) earlierLimit(c ir.Counter, distance int64) *ir.Value {
	typ := c.Limit.Type
	clamp, end := ir.Max, spanOfType(typ).low
	if c.Step < 0 {
		clamp, end = ir.Min, spanOfType(typ).high
	}
	clamped := insertFolded(t.Func, t.block, t.NewValue(clamp, typ, c.Limit, t.Const(typ, end+distance)))
	return insertFolded(t.Func, t.block, t.NewValue(ir.Add, typ, clamped, t.Const(typ, -distance)))
}
