package backend

import (
	"slices"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/regalloc"
)

type switchCase struct {
	key       int32
	target    *ir.Block
	frequency float64
}

type jumpTable struct {
	label   Label
	entries regalloc.Span
}

// emitSwitch first tests for any key that is likelier than all the rest together.
func (c *Compiler) emitSwitch(key Reg, info *ir.Cases) {
	const mostFavorites = 3
	succs := c.block.Succs
	c.shares = regalloc.Cleared(c.shares, len(succs))
	for _, t := range info.Targets {
		c.shares[t]++
	}
	cases, left := c.cases[:0], succs[0].Frequency
	for i, t := range info.Targets {
		if t != 0 {
			cases = append(cases, switchCase{info.Keys[i], succs[t], succs[t].Frequency / c.shares[t]})
			left += cases[len(cases)-1].frequency
		}
	}
	c.cases = cases
	for range mostFavorites {
		i := slices.IndexFunc(cases, func(s switchCase) bool { return s.frequency > left/2 })
		if i < 0 {
			break
		}
		c.Cmp(L, key, Imm(cases[i].key))
		c.Jump(Equal, c.labelOf(cases[i].target))
		left -= cases[i].frequency
		cases = slices.Delete(cases, i, i+1)
	}
	if c.search(key, cases) {
		c.goTo(succs[0])
	}
}

// search goes to the case that has the key. If none does, it either goes to the default or, as it
// reports, goes on.
func (c *Compiler) search(key Reg, cases []switchCase) (goesOn bool) {
	const leastTable, sparseness = 5, 6
	otherwise := c.labelOf(c.block.Succs[0])
	if len(cases) < leastTable {
		for _, s := range cases {
			c.Cmp(L, key, Imm(s.key))
			c.Jump(Equal, c.labelOf(s.target))
		}
		return true
	}
	first := cases[0].key
	span := int64(cases[len(cases)-1].key) - int64(first) + 1
	if span > sparseness*int64(len(cases)) {
		middle, upper := len(cases)/2, c.NewLabel()
		c.Cmp(L, key, Imm(cases[middle].key))
		c.Jump(GreaterEqual, upper)
		if c.search(key, cases[:middle]) {
			c.Jump(Always, otherwise)
		}
		c.Bind(upper)
		return c.search(key, cases[middle:])
	}
	table := jumpTable{label: c.NewLabel(), entries: regalloc.Span{Start: int32(len(c.entries))}}
	for _, s := range cases {
		for int32(len(c.entries))-table.entries.Start < s.key-first {
			c.entries = append(c.entries, otherwise)
		}
		c.entries = append(c.entries, c.labelOf(s.target))
	}
	table.entries.End = int32(len(c.entries))
	if c.tables = append(c.tables, table); first != 0 {
		c.Lea(L, R10, At(key, -first))
		key = R10
	}
	c.Cmp(L, key, Imm(int32(span)))
	c.Jump(AboveEqual, otherwise)
	c.Mov(L, R10, Scaled(key, 4, 0))
	c.AddAddress(table.label)
	c.Jmp(R10)
	return false
}
