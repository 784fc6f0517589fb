package regalloc

import (
	"cmp"
	"slices"

	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// enter decides what the registers hold at the start of the current block.
func (a *Allocator) enter(phis []Instr) {
	for r := range a.used.all {
		a.release(r)
	}
	b := a.block
	var main *ir.Block
	for _, p := range b.Preds {
		if p.Index < b.Index && (main == nil || p.Frequency > main.Frequency) {
			main = p
		}
	}
	if main == nil {
		return
	}
	live := a.newStamp()
	a.markLiveIn(b.Block, live)
	from := &a.ends[main.Index]
	for r := range from.used.all {
		v := from.holds[r]
		if a.available(v, live) && (!a.Variables[v].Remade || a.distance(v) != never) {
			a.inherit(v, r, from.saved.Has(r))
		}
	}
	a.placePhis(phis, a.arguments(main))
	if b.IsHeader() {
		a.enterLoop(phis)
	}
	for i := range phis {
		x := &a.vars[phis[i].Def]
		phis[i].Reg, x.needsSlot = x.reg, x.reg == Memory
	}
}

// available reports whether v exists where the live variables have the given mark.
func (a *Allocator) available(v Var, live int32) bool {
	if base := a.Variables[v].Base; base != 0 {
		v = base
	}
	return a.Variables[v].Remade || a.vars[v].mark == live
}

// inherit leaves v in its register, unless other predecessors would too often load it in vain.
func (a *Allocator) inherit(v Var, r Reg, saved bool) {
	if len(a.block.Preds) > 1 {
		var missing, total float64
		for _, p := range a.block.Preds {
			if p.Index < a.block.Index {
				end := &a.ends[p.Index]
				at := r
				if end.holds[r] != v {
					at = end.find(v)
				}
				if total += p.Frequency; at == Memory {
					missing += p.Frequency
				} else {
					saved = saved && end.saved.Has(at)
				}
			}
		}
		if missing > total/8 && (a.Variables[v].Remade || !a.usedBeforeCall(v)) {
			return
		}
	}
	a.assign(v, r, saved)
}

// placePhis leaves each phi where its argument from the main predecessor is, if it can.
func (a *Allocator) placePhis(phis []Instr, arguments []Use) {
	for i, phi := range phis {
		if r := arguments[i].Reg; r != Memory && !a.used.Has(r) {
			a.assign(phi.Def, r, false)
		}
	}
	for i, phi := range phis {
		v, argument := phi.Def, arguments[i]
		free := a.usable(v) &^ a.used
		inSlot := argument.Reg == Memory && !a.Variables[argument.Var].Remade
		if a.vars[v].reg == Memory && free != 0 && (!inSlot && a.distance(v) != never || a.usedBeforeCall(v)) {
			a.assign(v, a.choose(v, free, 0), false)
		}
	}
}

// survey is what the frequent blocks of a loop ask of the registers.
type survey struct {
	pressure [banks]int // the most variables, defined in the loop, that are live at once
	calls    float32    // how often registers are emptied
	clobbers Set
}

// surveyLoop also lists as candidates the variables from outside that the loop uses, and weighs them.
func (a *Allocator) surveyLoop() (s survey) {
	loop, seen := a.extent(a.block.Loop), a.newStamp()
	a.candidates = a.candidates[:0]
	for r := range a.used.all {
		if x := &a.vars[a.holds[r]]; x.def < loop.Start {
			x.mark, x.weight, a.candidates = seen, 0, append(a.candidates, a.holds[r])
		}
	}
	for _, b := range a.Blocks[a.block.Index:][:len(a.block.Loop.Blocks)] {
		often, called := b.Frequency*rare >= a.block.Frequency, false
		var live [banks]int
		for _, v := range a.liveIn[b.Index] {
			if a.vars[v].def >= loop.Start {
				live[a.Variables[v].Bank]++
			}
		}
		a.budget -= len(a.liveIn[b.Index])/4 + int(b.Instrs.End-b.Instrs.Start)
		for i := range Of(a.Instrs, b.Instrs) {
			in := &a.Instrs[int(b.Instrs.Start)+i]
			if called = called || in.Traits&Calls != 0; !often {
				continue
			}
			for _, u := range Of(a.Uses, in.Uses) {
				switch x := &a.vars[u.Var]; {
				case x.def >= loop.Start && u.dies:
					live[a.Variables[u.Var].Bank]--
				case x.def >= loop.Start || u.Need > Anywhere:
				case x.mark == seen:
					x.weight += weigh(u, b)
				default:
					x.mark, x.weight, a.candidates = seen, weigh(u, b), append(a.candidates, u.Var)
				}
			}
			if s.clobbers |= in.Clobbers; in.Def != 0 && a.vars[in.Def].lastUses != 0 {
				live[a.Variables[in.Def].Bank]++
			}
			s.pressure = [banks]int{max(s.pressure[General], live[General]), max(s.pressure[Vector], live[Vector])}
		}
		if called {
			s.calls += float32(b.Frequency)
		}
	}
	return s
}

// weigh returns what a use gains from finding its variable in a register.
func weigh(u Use, b Block) float32 {
	if u.Need == Anywhere {
		return float32(b.Frequency) / 2
	}
	return float32(b.Frequency)
}

// enterLoop gives the registers to the phis, and those that the body can spare to the variables
// that it uses most.
func (a *Allocator) enterLoop(phis []Instr) {
	s, turns := a.surveyLoop(), float32(a.block.Frequency)
	calling := s.calls > turns/2
	slices.SortFunc(a.candidates, func(v, w Var) int {
		return cmp.Or(cmp.Compare(a.vars[w].weight, a.vars[v].weight), cmp.Compare(v, w))
	})
	var room [banks]int
	for bank, usable := range a.Usable {
		room[bank] = (usable &^ s.clobbers).count() - s.pressure[bank]
	}
	// A variable that is left out needs a register now and then.
	spare := room
	for _, v := range a.candidates {
		if bank := a.Variables[v].Bank; a.vars[v].weight > 0 {
			if spare[bank]--; spare[bank] == -1 {
				room[bank]--
			}
		}
	}
	wanted := a.candidates[:0]
	for _, v := range a.candidates {
		info, x := &a.Variables[v], &a.vars[v]
		worthwhile := x.weight > s.calls || !info.Remade && s.calls*rare*rare < turns
		if !calling && worthwhile && room[info.Bank] > 0 {
			room[info.Bank]--
			wanted = append(wanted, v)
		} else {
			a.release(x.reg)
		}
	}
	for _, phi := range phis {
		if calling && !a.usedBeforeCall(phi.Def) {
			a.release(a.vars[phi.Def].reg)
		}
	}
	for _, phi := range phis {
		if a.usedBeforeCall(phi.Def) {
			a.settle(phi.Def, s.clobbers)
		}
	}
	for _, v := range wanted {
		a.settle(v, s.clobbers)
	}
	for _, phi := range phis {
		if !calling && (a.usable(phi.Def)&^a.used).count() > 2 {
			a.settle(phi.Def, s.clobbers)
		}
	}
}

// settle gives v a register that the loop does not clobber, if one is free.
func (a *Allocator) settle(v Var, clobbers Set) {
	r, free := a.vars[v].reg, a.usable(v)&^a.used&^clobbers
	if free == 0 || r != Memory && !clobbers.Has(r) {
		return
	}
	saved := a.vars[v].def < a.block.Instrs.Start && (r == Memory || a.saved.Has(r))
	a.release(r)
	a.assign(v, a.choose(v, free, 0), saved)
}

// resolve finds the moves that turn the end of a block into the start of its successor.
func (a *Allocator) resolve(b *Block) {
	if b.Edge = (Span{}); len(b.Succs) != 1 {
		return
	}
	next := &a.Blocks[b.Succs[0].Index]
	from, to := &a.ends[b.Index], &a.starts[next.Index]
	b.Edge.Start = int32(len(a.Moves))
	for r := range (from.used &^ from.saved).all {
		v := from.holds[r]
		if at := to.find(v); at == Memory || to.saved.Has(at) {
			if _, live := slices.BinarySearch(a.liveIn[next.Index], v); live {
				a.store(v, r, b.Frequency)
			}
		}
	}
	var phiRegisters Set
	arguments := a.arguments(b.Block)
	for i, phi := range a.phis(next) {
		phiRegisters |= Only(phi.Reg)
		a.Moves = append(a.Moves, Move{Var: arguments[i].Var, Dest: phi.Def, From: arguments[i].Reg, To: phi.Reg})
	}
	for r := range (to.used &^ phiRegisters).all {
		if v := to.holds[r]; from.holds[r] != v {
			m := Move{Var: v, Dest: v, From: from.find(v), To: r, BaseAt: Memory}
			if base := a.Variables[v].Base; base != 0 && !a.Variables[base].Remade {
				m.BaseAt = to.find(base)
			}
			a.Moves = append(a.Moves, m)
		}
	}
	b.Edge.End = int32(len(a.Moves))
}
