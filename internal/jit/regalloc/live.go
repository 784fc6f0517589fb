package regalloc

import (
	"math"
	"slices"

	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// liveness says where variables are needed. A position is an index into Func.Instrs.
type liveness struct {
	liveIn    [][]Var // by block, sorted; without the block's phis and Remade variables
	blockOf   []int32 // by position
	lastUses  []lastUse
	positions []int32 // for each variable, those of the uses that want a register, sorted
	calls     []int32
	visited   []Var // by block: the last variable that was found to be live in it
	work      []*ir.Block
}

// lastUse is the last use of a variable in one block.
type lastUse struct{ position, next int32 }

func (a *Allocator) analyze() {
	a.blockOf, a.visited = Cleared(a.blockOf, len(a.Instrs)), Cleared(a.visited, len(a.Blocks))
	a.lastUses, a.calls = append(a.lastUses[:0], lastUse{}), a.calls[:0]
	for len(a.liveIn) < len(a.Blocks) {
		a.liveIn = append(a.liveIn, nil)
	}
	for i := range a.Blocks {
		a.liveIn[i] = a.liveIn[i][:0]
		a.findLastUses(&a.Blocks[i])
	}
	total := int32(0)
	for v := range a.vars {
		x := &a.vars[v]
		x.reg, x.uses, total = Memory, Span{total, total}, total+x.uses.End
		switch info := &a.Variables[v]; {
		case !info.Remade && a.budget >= 0:
			a.explore(Var(v))
		case info.Base != 0 && !a.Variables[info.Base].Remade:
			x.def, a.vars[info.Base].derived = a.vars[info.Base].def, Var(v)
		default:
			x.def = -1
		}
	}
	a.positions = Cleared(a.positions, int(total))
	for i := range a.Blocks {
		a.findDeaths(&a.Blocks[i])
	}
}

// findLastUses also finds definitions, and counts uses.
func (a *Allocator) findLastUses(b *Block) {
	stamp := a.newStamp()
	for p := b.Instrs.End - 1; p >= b.Instrs.Start; p-- {
		in := &a.Instrs[p]
		a.blockOf[p], a.vars[in.Def].def = b.Index, p
		if in.Traits&Phi != 0 {
			a.vars[in.Def].def = b.Instrs.Start
		}
		for i := in.Uses.End - 1; i >= in.Uses.Start; i-- {
			u := &a.Uses[i]
			x := &a.vars[u.Var]
			if u.Need <= Anywhere {
				x.uses.End++
			}
			if u.dies = x.mark != stamp && !a.Variables[u.Var].Remade; u.dies {
				a.lastUses = append(a.lastUses, lastUse{p, x.lastUses})
				x.mark, x.lastUses = stamp, int32(len(a.lastUses)-1)
			}
		}
	}
}

// explore walks back from each use of v to its definition.
func (a *Allocator) explore(v Var) {
	x := &a.vars[v]
	x.end = x.def
	home, work := a.blockOf[x.def], a.work[:0]
	enter := func(b int32) {
		if b != home && a.visited[b] != v {
			a.visited[b], a.liveIn[b] = v, append(a.liveIn[b], v)
			work = append(work, a.Blocks[b].Block)
		}
	}
	for i := x.lastUses; i != 0; i = a.lastUses[i].next {
		x.end = max(x.end, a.lastUses[i].position)
		enter(a.blockOf[a.lastUses[i].position])
	}
	for len(work) > 0 {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		a.budget -= len(b.Preds)
		for _, p := range b.Preds {
			x.end = max(x.end, a.Blocks[p.Index].Instrs.End-1)
			enter(p.Index)
		}
	}
	a.work = work
}

// findDeaths keeps the mark on the last uses after which a variable is dead. It also lists the
// uses and the calls, and finds partners.
func (a *Allocator) findDeaths(b *Block) {
	liveOut := a.newStamp()
	for _, s := range b.Succs {
		a.markLiveIn(s, liveOut)
	}
	for p := b.Instrs.Start; p < b.Instrs.End; p++ {
		in := &a.Instrs[p]
		uses := Of(a.Uses, in.Uses)
		for i := range uses {
			u := &uses[i]
			x := &a.vars[u.Var]
			u.dies = u.dies && x.mark != liveOut
			if u.Need <= Anywhere {
				a.positions[x.uses.End] = p
				x.uses.End++
			}
		}
		if in.Traits&Tied != 0 && len(uses) > 0 && uses[0].dies && a.vars[uses[0].Var].partner == 0 {
			a.vars[uses[0].Var].partner = in.Def
		}
		if in.Traits&Calls != 0 {
			a.calls = append(a.calls, p)
		}
	}
	if len(b.Succs) == 1 {
		arguments := a.arguments(b.Block)
		for i, phi := range a.phis(&a.Blocks[b.Succs[0].Index]) {
			x := &a.vars[arguments[i].Var]
			if arguments[i].dies && (x.partner == 0 || a.frequencyAt(a.vars[x.partner].def) <= b.Succs[0].Frequency) {
				x.partner = phi.Def
			}
		}
	}
}

func (a *Allocator) markLiveIn(b *ir.Block, stamp int32) {
	for _, v := range a.liveIn[b.Index] {
		a.vars[v].mark = stamp
	}
}

func (a *Allocator) frequencyAt(position int32) float64 {
	return a.Blocks[a.blockOf[position]].Frequency
}

const (
	never = math.MaxInt32
	// rare is how much less often than the current block another must run for its uses not to count.
	rare = 16
	// loopExit is the distance that leaving a loop adds.
	loopExit = 1 << 18
)

// firstFrom returns the first of the positions, from a given one on, that runs at least so often.
func (a *Allocator) firstFrom(positions []int32, from int32, frequency float64) int32 {
	const patience = 8
	i, _ := slices.BinarySearch(positions, from)
	for n, p := range positions[i:] {
		if n == patience || a.frequencyAt(p) >= frequency {
			return p
		}
	}
	return never
}

// distance estimates how many instructions come, after the current one, before v is wanted in a register.
func (a *Allocator) distance(v Var) int32 {
	x, often := &a.vars[v], a.block.Frequency/rare
	uses := Of(a.positions, x.uses)
	next, penalty := a.firstFrom(uses, a.position+1, often), int32(0)
	for l := a.block.Loop; l != nil && penalty < 16*loopExit; l, penalty = l.Outer, penalty+loopExit {
		loop := a.extent(l)
		if next < loop.End {
			break
		}
		if x.def < loop.Start {
			if again := a.firstFrom(uses, loop.Start, often); again <= a.position {
				return loop.End - a.position + again - loop.Start + penalty
			}
		}
	}
	if next == never {
		return never
	}
	return next - a.position + penalty
}

// usedBeforeCall reports whether v is likely to be wanted before a call empties the registers.
func (a *Allocator) usedBeforeCall(v Var) bool {
	d := a.distance(v)
	return d < loopExit && d <= a.firstFrom(a.calls, a.position+1, a.block.Frequency/2)-a.position
}

// liveAfter reports whether v is needed after the instruction at a position.
func (a *Allocator) liveAfter(v Var, position int32) bool {
	x, b := &a.vars[v], &a.Blocks[a.blockOf[position]]
	if position < x.def || position > x.end {
		return false
	}
	for _, s := range b.Succs {
		a.budget--
		if _, live := slices.BinarySearch(a.liveIn[s.Index], v); live {
			return true
		}
	}
	for i := x.lastUses; i != 0 && a.lastUses[i].position > position; i = a.lastUses[i].next {
		if a.budget--; a.lastUses[i].position < b.Instrs.End {
			return true
		}
	}
	return false
}
