package regalloc

import "slices"

// registers says what the registers hold at one place.
type registers struct {
	holds [Registers]Var
	used  Set
	// saved are those whose variable is in its slot too, or is Remade.
	saved Set
}

func (s *registers) find(v Var) Reg {
	for r := range s.used.all {
		if s.holds[r] == v {
			return r
		}
	}
	return Memory
}

func (a *Allocator) assign(v Var, r Reg, saved bool) {
	a.holds[r], a.vars[v].reg, a.Variables[v].Hint = v, r, r
	if a.used |= Only(r); saved {
		a.saved |= Only(r)
	}
}

func (a *Allocator) release(r Reg) {
	if r != Memory {
		a.vars[a.holds[r]].reg, a.holds[r] = Memory, 0
		a.used, a.saved = a.used&^Only(r), a.saved&^Only(r)
	}
}

func (a *Allocator) usable(v Var) Set { return a.Usable[a.Variables[v].Bank] }

func (a *Allocator) scan(b *Block) {
	a.block, a.position = b, b.Instrs.Start-1
	phis := a.phis(b)
	a.enter(phis)
	a.starts[b.Index] = a.registers
	a.liveRefs = a.liveRefs[:0]
	for _, v := range a.liveIn[b.Index] {
		a.born(v)
	}
	for _, phi := range phis {
		if a.born(phi.Def); a.vars[phi.Def].lastUses == 0 {
			a.kill(phi.Def)
		}
	}
	for a.position = b.Instrs.Start + int32(len(phis)); a.position < b.Instrs.End-1; a.position++ {
		in := &a.Instrs[a.position]
		a.prepare(in)
		a.finish(in)
	}
	last := &a.Instrs[a.position]
	a.prepare(last)
	if len(b.Succs) == 0 {
		a.finish(last)
	}
	a.ends[b.Index] = a.registers
}

func (a *Allocator) born(v Var) {
	if a.Variables[v].Reference {
		a.vars[v].refIndex, a.liveRefs = int32(len(a.liveRefs)), append(a.liveRefs, v)
	}
}

func (a *Allocator) kill(v Var) {
	x := &a.vars[v]
	if a.release(x.reg); x.derived != 0 {
		a.release(a.vars[x.derived].reg)
	}
	if a.Variables[v].Reference {
		last := a.liveRefs[len(a.liveRefs)-1]
		a.liveRefs[x.refIndex], a.vars[last].refIndex = last, x.refIndex
		a.liveRefs = a.liveRefs[:len(a.liveRefs)-1]
	}
}

// prepare brings the operands to where the instruction needs them.
func (a *Allocator) prepare(in *Instr) {
	uses, locked := Of(a.Uses, in.Uses), in.Clobbers
	in.Moves.Start = int32(len(a.Moves))
	for r := range (in.Clobbers & a.used).all {
		a.vacate(r, in.Clobbers)
	}
	operands := uses
	for i, u := range uses {
		if u.Need == InState {
			operands = uses[:i]
			break
		} else if u.Need == InRegister {
			locked |= Only(a.vars[u.Var].reg)
		}
	}
	for _, u := range operands {
		if u.Need == InRegister && a.vars[u.Var].reg == Memory {
			locked |= Only(a.load(u.Var, locked))
		}
	}
	if in.Traits&Calls == 0 && (a.position < a.block.Instrs.End-1 || len(a.block.Succs) > 1) {
		for _, u := range operands {
			if u.Need == Anywhere && !u.dies && a.vars[u.Var].reg == Memory &&
				(a.usable(u.Var)&^a.used&^locked).count() > 1 && a.usedBeforeCall(u.Var) {
				a.load(u.Var, locked)
			}
		}
	}
	for i := range uses {
		uses[i].Reg = a.vars[uses[i].Var].reg
	}
	in.Moves.End = int32(len(a.Moves))
}

// finish frees the registers that the instruction is the last to read, and finds one for its result.
func (a *Allocator) finish(in *Instr) {
	uses := Of(a.Uses, in.Uses)
	var dyingInState Set
	for _, u := range uses {
		switch {
		case u.Need == InState && u.dies:
			dyingInState |= Only(u.Reg)
			if derived := a.vars[u.Var].derived; derived != 0 {
				a.release(a.vars[derived].reg)
			}
		case u.dies:
			a.kill(u.Var)
		case u.Need <= Anywhere && u.Reg != Memory && a.Variables[u.Var].Remade && a.distance(u.Var) == never:
			a.release(a.vars[u.Var].reg)
		}
	}
	if in.Traits&Calls != 0 {
		for r := range a.used.all {
			a.evict(r)
		}
	} else if in.Def != 0 && a.usable(in.Def)&^(a.used&^dyingInState) == 0 {
		a.evict(a.victim(a.usable(in.Def)))
	}
	in.Moves.End = int32(len(a.Moves))
	if in.Traits&MayCall != 0 {
		a.recordSaves(in, dyingInState)
	}
	if in.Traits&Safepoint != 0 {
		a.budget -= len(a.liveRefs)
		in.References = Span{int32(len(a.References)), int32(len(a.References) + len(a.liveRefs))}
		a.References = append(a.References, a.liveRefs...)
	}
	for _, u := range slices.Backward(uses) {
		if u.Need != InState {
			break
		} else if u.dies {
			a.kill(u.Var)
		}
	}
	if in.Def != 0 {
		a.define(in, uses)
	}
}

func (a *Allocator) recordSaves(in *Instr, dying Set) {
	in.Saves.Start = int32(len(a.Saves))
	for r := range a.used.all {
		v := a.holds[r]
		a.Saves = append(a.Saves, Save{Var: v, Reg: r, Store: !a.saved.Has(r), Restore: !dying.Has(r)})
		a.vars[v].needsSlot = !a.Variables[v].Remade
	}
	in.Saves.End = int32(len(a.Saves))
}

func (a *Allocator) define(in *Instr, uses []Use) {
	if in.Traits&Fixed == 0 {
		var tied Set
		if in.Traits&Tied != 0 && len(uses) > 0 {
			tied = Only(uses[0].Reg) &^ a.used
			if tied == 0 && in.Traits&Commutes != 0 && len(uses) > 1 {
				tied = Only(uses[1].Reg)
			}
		}
		in.Reg = a.choose(in.Def, a.usable(in.Def)&^a.used, tied)
	}
	if x := &a.vars[in.Def]; x.lastUses != 0 {
		a.assign(in.Def, in.Reg, false)
		a.born(in.Def)
		// The other arguments of a phi should follow the first that matters.
		if p := x.partner; p != 0 && a.Variables[p].Hint == Memory && a.block.Frequency*rare > a.frequencyAt(a.vars[p].def) &&
			a.Instrs[a.vars[p].def].Traits&Phi != 0 {
			a.Variables[p].Hint = in.Reg
		}
	}
}

// choose picks one of the free registers for v. Those in handy would save a move now.
func (a *Allocator) choose(v Var, free, handy Set) Reg {
	const reach = 6
	for n := 0; n < reach && v != 0; n, v = n+1, a.vars[v].partner {
		if hint := a.Variables[v].Hint; free.Has(hint) {
			return hint
		}
	}
	if free&handy != 0 {
		return (free & handy).first()
	}
	// What the loop started with will want its register back.
	if l := a.block.Loop; l != nil && free&^a.starts[l.Header.Index].used != 0 {
		free &^= a.starts[l.Header.Index].used
	}
	return free.first()
}

func (a *Allocator) load(v Var, locked Set) Reg {
	allowed := a.usable(v) &^ locked
	if allowed&^a.used == 0 {
		a.evict(a.victim(allowed))
	}
	r := a.choose(v, allowed&^a.used, 0)
	a.Moves = append(a.Moves, Move{Var: v, Dest: v, From: Memory, To: r, BaseAt: a.vars[a.Variables[v].Base].reg})
	a.assign(v, r, true)
	return r
}

// victim returns the register whose loss will cost least.
func (a *Allocator) victim(among Set) Reg {
	best, farthest := Memory, int64(-1)
	for r := range among.all {
		d := int64(a.distance(a.holds[r]))
		if a.saved.Has(r) { // it needs no store
			d *= 2
		}
		if d > farthest {
			best, farthest = r, d
		}
	}
	return best
}

func (a *Allocator) evict(r Reg) {
	if !a.saved.Has(r) {
		a.store(a.holds[r], r, a.block.Frequency)
	}
	a.release(r)
}

func (a *Allocator) store(v Var, from Reg, frequency float64) {
	a.Moves = append(a.Moves, Move{Var: v, Dest: v, From: from, To: Memory})
	a.vars[v].needsSlot = true
	a.vars[v].storeCost += float32(frequency)
}

// vacate moves what r holds to another register if one is free.
func (a *Allocator) vacate(r Reg, locked Set) {
	v, saved := a.holds[r], a.saved.Has(r)
	free := a.usable(v) &^ a.used &^ locked
	if free == 0 {
		a.evict(r)
		return
	}
	to := a.choose(v, free, 0)
	a.Moves = append(a.Moves, Move{Var: v, Dest: v, From: r, To: to})
	a.release(r)
	a.assign(v, to, saved)
}
