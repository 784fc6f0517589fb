package regalloc

import (
	"fmt"
	"slices"
)

// Check proves that an allocation is right, without trusting any analysis of the allocator's. It
// runs the function on names in place of values until nothing changes: each operand must be found
// where it is said to be, and a safepoint erases every reference that its map leaves out.
func Check(f *Func) error {
	c := checker{Func: f, starts: make([][]Var, len(f.Blocks))}
	c.starts[0] = make([]Var, Registers+f.Slots)
	for changed := true; changed && c.err == nil; {
		changed = false
		for i := range f.Blocks {
			b := &f.Blocks[i]
			c.places = append(c.places[:0], c.starts[i]...)
			for c.position = b.Instrs.Start; c.position < b.Instrs.End; c.position++ {
				c.instruction(&f.Instrs[c.position])
			}
			if len(b.Succs) == 1 {
				c.edge(b)
			}
			for _, s := range b.Succs {
				changed = c.meet(int(s.Index)) && s.Index <= b.Index || changed
			}
		}
	}
	return c.err
}

type checker struct {
	*Func
	places   []Var // the registers, and then the slots
	starts   [][]Var
	position int32
	err      error
}

func (c *checker) fail(format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf("register allocation: instruction %d: %s", c.position, fmt.Sprintf(format, args...))
	}
}

func (c *checker) place(v Var, r Reg) *Var {
	switch slot := c.Variables[v].Slot; {
	case r != Memory && c.Usable[c.Variables[v].Bank].Has(r):
		return &c.places[r]
	case r == Memory && slot >= 0:
		return &c.places[Registers+slot]
	}
	c.fail("variable %d cannot be at %d", v, r)
	return new(Var)
}

func (c *checker) expect(v Var, r Reg) {
	if r == Memory && c.Variables[v].Remade {
		return
	}
	if found := *c.place(v, r); found != v {
		c.fail("variable %d should be at %d, which has %d", v, r, found)
	}
}

func (c *checker) read(m Move) {
	if base := c.Variables[m.Var].Base; base != 0 && m.From == Memory {
		c.expect(base, m.BaseAt)
	}
	c.expect(m.Var, m.From)
}

func (c *checker) move(m Move) {
	if m.Var != 0 {
		c.read(m)
		*c.place(m.Dest, m.To) = m.Dest
	}
}

// forget erases the value that v had in an earlier turn of a loop.
func (c *checker) forget(v Var) {
	for i, held := range c.places[:Registers] {
		if held == v || c.Variables[held].Base == v {
			c.places[i] = 0
		}
	}
	if slot := c.Variables[v].Slot; slot >= 0 && c.places[Registers+slot] == v {
		c.places[Registers+slot] = 0
	}
}

func (c *checker) instruction(in *Instr) {
	for _, m := range Of(c.Moves, in.Moves) {
		c.move(m)
	}
	for r := range in.Clobbers.all {
		c.places[r] = 0
	}
	for _, u := range Of(c.Uses, in.Uses) {
		if c.expect(u.Var, u.Reg); u.Need == InRegister && u.Reg == Memory {
			c.fail("variable %d is in no register", u.Var)
		}
	}
	if in.Traits&Calls != 0 {
		c.call(in)
	} else if in.Traits&MayCall != 0 {
		c.slowPath(in)
	}
	if in.Def == 0 {
		return
	}
	if in.Traits&Phi != 0 {
		c.expect(in.Def, in.Reg)
	} else {
		c.forget(in.Def)
		*c.place(in.Def, in.Reg) = in.Def
	}
	if c.Variables[in.Def].StoredAtDef {
		*c.place(in.Def, Memory) = in.Def
	}
}

func (c *checker) call(in *Instr) {
	clear(c.places[:Registers])
	if in.Traits&Safepoint == 0 {
		return
	}
	mapped := Of(c.References, in.References)
	for _, v := range mapped {
		if c.expect(v, Memory); !c.Variables[v].Reference {
			c.fail("variable %d is no reference", v)
		}
	}
	for i, v := range c.places {
		if c.Variables[v].Reference && !slices.Contains(mapped, v) {
			c.places[i] = 0
		}
	}
	for _, u := range Of(c.Uses, in.Uses) {
		if u.Need == InState {
			c.expect(u.Var, Memory)
		}
	}
}

func (c *checker) slowPath(in *Instr) {
	fast, saves := slices.Clone(c.places), Of(c.Saves, in.Saves)
	for _, s := range saves {
		if s.Store {
			c.move(Move{Var: s.Var, Dest: s.Var, From: s.Reg, To: Memory})
		}
	}
	c.call(in)
	for _, s := range saves {
		if s.Restore {
			if c.move(Move{Var: s.Var, Dest: s.Var, From: Memory, To: s.Reg, BaseAt: Memory}); in.Def != 0 && s.Reg == in.Reg {
				c.fail("restoring variable %d loses the result", s.Var)
			}
		}
	}
	intersect(c.places, fast)
}

func (c *checker) edge(b *Block) {
	moves, arguments := Of(c.Moves, b.Edge), c.arguments(b.Block)
	last := func(m Move) bool { return m.From == Memory && c.Variables[m.Var].Remade }
	for _, m := range moves {
		if m.Var != 0 && !last(m) {
			c.read(m)
		}
	}
	for i, phi := range c.phis(&c.Blocks[b.Succs[0].Index]) {
		passes := func(m Move) bool { return m.Dest == phi.Def && m.Var == arguments[i].Var }
		if c.forget(phi.Def); !slices.ContainsFunc(moves, passes) {
			c.fail("phi %d does not get its argument", phi.Def)
		}
	}
	written := map[*Var]bool{}
	for _, late := range [...]bool{false, true} {
		for _, m := range moves {
			if m.Var == 0 || last(m) != late {
				continue
			}
			if late {
				c.read(m)
			}
			to := c.place(m.Dest, m.To)
			if written[to] {
				c.fail("two moves to the place of variable %d", m.Dest)
			}
			*to, written[to] = m.Dest, true
		}
	}
}

// meet keeps, at the start of a block, only what this path agrees on. It reports whether that is less.
func (c *checker) meet(block int) bool {
	if c.starts[block] == nil {
		c.starts[block] = slices.Clone(c.places)
		return true
	}
	return intersect(c.starts[block], c.places)
}

func intersect(places, other []Var) (changed bool) {
	for i, v := range places {
		if v != 0 && v != other[i] {
			places[i], changed = 0, true
		}
	}
	return changed
}
