package ir

import "slices"

// RemoveEdge deletes the edge to b.Succs[i], and the arguments that phis have for it. Of several
// edges between two blocks, the k-th in Succs is the k-th in Preds.
func (b *Block) RemoveEdge(i int) {
	s, at := b.Succs[i], b.PredIndex(i)
	b.Succs = slices.Delete(b.Succs, i, i+1)
	s.Preds = slices.Delete(s.Preds, at, at+1)
	for _, phi := range s.Phis {
		if phi.Op == Phi {
			phi.Args = slices.Delete(phi.Args, at, at+1)
		}
	}
}

// PredIndex returns the place of the edge to b.Succs[i] among that block's predecessors.
func (b *Block) PredIndex(i int) int {
	s, at := b.Succs[i], -1
	for _, earlier := range b.Succs[:i+1] {
		if earlier == s {
			at += 1 + slices.Index(s.Preds[at+1:], b)
		}
	}
	return at
}

// Analyze removes the blocks that cannot be reached, puts the rest in reverse postorder, and finds
// dominators and loops. The blocks of a loop follow one another.
func (f *Func) Analyze() {
	f.order()
	f.findDominators()
	if f.findLoops(); len(f.Loops) > 0 {
		f.Blocks = gather(make([]*Block, 0, len(f.Blocks)), f.Blocks, nil)
	}
}

// gather appends the blocks of a loop, or of the function for nil, so that each inner loop is in one piece.
func gather(order, blocks []*Block, loop *Loop) []*Block {
	for _, b := range blocks {
		if b.Loop == loop {
			b.Index, order = int32(len(order)), append(order, b)
		} else if b.IsHeader() && b.Loop.Outer == loop {
			start := len(order)
			order = gather(order, b.Loop.Blocks, b.Loop)
			copy(b.Loop.Blocks, order[start:])
		}
	}
	return order
}

func (f *Func) order() {
	const unseen = -1
	for _, b := range f.Blocks {
		b.Index, b.Dominator, b.Loop = unseen, nil, nil
	}
	type visit struct {
		b    *Block
		next int
	}
	order := make([]*Block, 0, len(f.Blocks))
	f.Blocks[0].Index = 0
	for stack := []visit{{b: f.Blocks[0]}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		if top.next == len(top.b.Succs) {
			order, stack = append(order, top.b), stack[:len(stack)-1]
			continue
		}
		top.next++
		if s := top.b.Succs[len(top.b.Succs)-top.next]; s.Index == unseen {
			s.Index = 0
			stack = append(stack, visit{b: s})
		}
	}
	for _, b := range f.Blocks {
		for b.Index == unseen && len(b.Succs) > 0 {
			b.RemoveEdge(len(b.Succs) - 1)
		}
	}
	slices.Reverse(order)
	for i, b := range order {
		b.Index = int32(i)
	}
	f.Blocks = order
}

// findDominators needs one pass, because the graph is reducible.
func (f *Func) findDominators() {
	for _, b := range f.Blocks[1:] {
		for _, p := range b.Preds {
			switch {
			case p.Index >= b.Index:
			case b.Dominator == nil:
				b.Dominator = p
			default:
				b.Dominator = CommonDominator(b.Dominator, p)
			}
		}
	}
	// Give each block an interval that holds those of the blocks it dominates; post is first its size.
	for _, b := range f.Blocks {
		b.post = 1
	}
	for _, b := range slices.Backward(f.Blocks[1:]) {
		b.Dominator.post += b.post
	}
	next := make([]int32, len(f.Blocks))
	for _, b := range f.Blocks {
		if b.pre = 0; b.Dominator != nil {
			b.pre = next[b.Dominator.Index]
			next[b.Dominator.Index] += b.post
		}
		next[b.Index], b.post = b.pre+1, b.pre+b.post
	}
}

// CommonDominator returns the nearest block that dominates both.
func CommonDominator(a, b *Block) *Block {
	for a != b {
		if a.Index > b.Index {
			a = a.Dominator
		} else {
			b = b.Dominator
		}
	}
	return a
}

// Dominates reports whether every path to other passes through b. A block dominates itself.
func (b *Block) Dominates(other *Block) bool { return b.pre <= other.pre && other.pre < b.post }

func (f *Func) findLoops() {
	f.Loops = nil
	var work []*Block
	for _, header := range slices.Backward(f.Blocks) {
		for _, p := range header.Preds {
			if p.Index >= header.Index {
				work = append(work, p)
			}
		}
		if len(work) == 0 {
			continue
		}
		loop := &Loop{Header: header}
		header.Loop, f.Loops = loop, append(f.Loops, loop)
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			if b.Loop == nil {
				b.Loop, work = loop, append(work, b.Preds...)
				continue
			}
			inner := b.Loop
			for inner.Outer != nil {
				inner = inner.Outer
			}
			if inner != loop {
				inner.Outer, work = loop, append(work, inner.Header.Preds...)
			}
		}
	}
	for _, b := range f.Blocks {
		depth := 0
		for l := b.Loop; l != nil; l = l.Outer {
			l.Blocks = append(l.Blocks, b)
			depth++
		}
		if b.IsHeader() {
			b.Loop.Depth = depth
		}
	}
}

// IsHeader reports whether b is the header of a loop.
func (b *Block) IsHeader() bool { return b.Loop != nil && b.Loop.Header == b }

// Contains reports whether b, which is nil for a constant, is in the loop or in one nested in it.
func (l *Loop) Contains(b *Block) bool {
	if b == nil {
		return false
	}
	inner := b.Loop
	for inner != nil && inner.Depth > l.Depth {
		inner = inner.Outer
	}
	return inner == l
}
