package backend

import (
	"slices"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/regalloc"
)

// layout is the order of the blocks in the code.
type layout struct {
	order  []int32
	places []place // by the block's index
}

type place struct {
	label Label
	// target is the block itself, or if it is empty the one that it leads to.
	target int32
	// at is its index in the order, and pending counts the frequent blocks that lead to it and have none yet.
	at, pending int32
	// cursor is, for the header of a loop, the first block of it that may still be unplaced.
	cursor                int32
	cold, placed, aligned bool
	hasInnerLoop          bool
}

// coldness is how much less often than its loop's header, or the entry, a cold block runs.
const coldness = 200

// leastAligned is how often for each entry to the function a loop must turn to be worth padding.
const leastAligned = 4

// layOut strings the frequent blocks together along their likeliest edges, one loop at a time,
// and puts the cold ones last.
func (c *Compiler) layOut() {
	blocks := c.lir.Blocks
	c.places, c.order = regalloc.Cleared(c.places, len(blocks)), c.order[:0]
	for i := range blocks {
		c.places[i].target, c.places[i].cursor, c.places[i].cold = int32(i), int32(i), i > 0 && c.isCold(blocks[i].Block)
	}
	for i := len(blocks) - 1; i > 0; i-- {
		if c.isEmpty(&blocks[i]) {
			c.places[i].target, c.places[i].placed = c.places[blocks[i].Succs[0].Index].target, true
		}
	}
	for i := range blocks {
		if p := &c.places[i]; !p.placed && !p.cold {
			c.countPending(blocks[i].Block, 1)
		}
	}
	var rest int32
	for b := int32(0); b >= 0; {
		c.place(b)
		c.countPending(blocks[b].Block, -1)
		b = c.follower(blocks[b].Block, &rest)
	}
	for i := range blocks {
		if !c.places[i].placed {
			c.place(int32(i))
		}
	}
	for _, l := range c.f.Loops {
		c.rotate(l)
	}
}

func (c *Compiler) place(b int32) {
	c.places[b].placed, c.places[b].at, c.order = true, int32(len(c.order)), append(c.order, b)
}

func (c *Compiler) isCold(b *ir.Block) bool {
	around := b.Loop
	if b.IsHeader() {
		around = around.Outer
	}
	switch op := b.Terminator().Op; {
	case op == ir.Deoptimize || op == ir.Throw:
		return true
	case around == nil:
		return b.Frequency*coldness < c.f.Blocks[0].Frequency
	}
	return c.places[around.Header.Index].cold || b.Frequency*coldness < around.Header.Frequency
}

// isEmpty reports whether a block, other than a loop's header, would have no instruction but a jump.
func (c *Compiler) isEmpty(b *regalloc.Block) bool {
	if b.IsHeader() || b.Terminator().Op != ir.Goto || !c.hasOnlyTerminator(b) {
		return false
	}
	return !slices.ContainsFunc(regalloc.Of(c.lir.Moves, b.Edge), func(m regalloc.Move) bool {
		return m.Var != 0 && (c.isRemake(m) || c.cell(m.Var, m.From) != c.cell(m.Dest, m.To))
	})
}

func (c *Compiler) hasOnlyTerminator(b *regalloc.Block) bool {
	return !slices.ContainsFunc(c.lir.Instrs[b.Instrs.Start:b.Instrs.End-1], func(in regalloc.Instr) bool {
		return in.Traits&regalloc.Phi == 0 || c.lir.Variables[in.Def].StoredAtDef
	})
}

func (c *Compiler) countPending(b *ir.Block, n int32) {
	for _, s := range b.Succs {
		if t := c.places[s.Index].target; t > b.Index {
			c.places[t].pending += n
		}
	}
}

// follower returns the block to come after b, or -1 if only cold ones are left.
func (c *Compiler) follower(b *ir.Block, rest *int32) int32 {
	next, end := int32(-1), int32(len(c.places))
	for l := b.Loop; l != nil && next < 0; l = l.Outer {
		end = l.Header.Index + int32(len(l.Blocks))
		next = c.firstUnplaced(&c.places[l.Header.Index].cursor, end)
	}
	if next < 0 {
		end = int32(len(c.places))
		next = c.firstUnplaced(rest, end)
	}
	best := -1.0
	for _, s := range b.Succs {
		t, often := c.places[s.Index].target, min(s.Frequency, b.Frequency)
		p := &c.places[t]
		if !p.placed && !p.cold && t < end && often > best && (p.pending == 0 || often > 0.7*c.lir.Blocks[t].Frequency) {
			next, best = t, often
		}
	}
	return next
}

func (c *Compiler) firstUnplaced(cursor *int32, end int32) int32 {
	for ; *cursor < end; *cursor++ {
		if p := &c.places[*cursor]; !p.placed && !p.cold {
			return *cursor
		}
	}
	return -1
}

// rotate moves a loop's exit test, or else a branch to a cold block, to the bottom, where it serves as
// the jump back too.
func (c *Compiler) rotate(l *ir.Loop) {
	header := &c.places[l.Header.Index]
	if header.cold {
		return
	}
	if l.Outer != nil {
		c.places[l.Outer.Header.Index].hasInnerLoop = true
	}
	top, exit, often := int(header.at), -1, -1.0
	for i := top; i < len(c.order); i++ {
		b := c.lir.Blocks[c.order[i]].Block
		if !l.Contains(b) {
			break
		}
		if slices.ContainsFunc(b.Succs, func(s *ir.Block) bool { return c.places[s.Index].target == l.Header.Index }) {
			if len(b.Succs) == 1 && exit >= 0 {
				c.turn(top, exit+1, i+1)
			}
			break
		}
		if b.Loop == l && b.Terminator().Op == ir.If && b.Frequency*2 >= l.Header.Frequency {
			for _, s := range b.Succs {
				if !l.Contains(s) && s.Frequency > often {
					exit, often = i, s.Frequency
				} else if exit < 0 && c.places[s.Index].cold {
					exit = i
				}
			}
		}
	}
	c.places[c.order[top]].aligned = !header.hasInnerLoop && l.Header.Frequency > leastAligned*c.f.Blocks[0].Frequency
}

// turn rotates order[start:end] so that the block at middle comes first.
func (c *Compiler) turn(start, middle, end int) {
	slices.Reverse(c.order[start:middle])
	slices.Reverse(c.order[middle:end])
	slices.Reverse(c.order[start:end])
	for i := start; i < end; i++ {
		c.places[c.order[i]].at = int32(i)
	}
}
