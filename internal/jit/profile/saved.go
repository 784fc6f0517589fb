package profile

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/mem"
)

// counters yields all counts but those of rows, in an order that depends only on the bytecode.
func (p *Profile) counters(text []byte, yield func(*uint32)) {
	each := func(first *uint32, n int) {
		for i := range n {
			yield(&mem.Slice[uint32](mem.AddrOf(first), n)[i])
		}
	}
	yield(&p.Calls)
	for _, s := range p.branches {
		each(mem.Low[uint32](s.cell).Get(), 2)
	}
	for _, s := range p.switches {
		each(mem.Low[uint32](s.cell).Get(), 1+bytecode.SwitchAt(text, int(s.bci)).Len())
	}
	for _, s := range p.classes {
		each(&mem.Low[Classes](s.cell).Get().Others, 2)
	}
}

// Save appends the profile of some bytecode in a form that a later run can read. There a class is
// the number that name gives it.
func (p *Profile) Save(words []uint32, text []byte, name func(*class.Class) uint32) []uint32 {
	p.counters(text, func(n *uint32) { words = append(words, *n) })
	for _, s := range p.classes {
		all := mem.Low[Classes](s.cell).Get().Rows
		rows := slices.DeleteFunc(all[:], func(r Row) bool { return r.Class == 0 })
		words = append(words, uint32(len(rows)))
		for _, r := range rows {
			words = append(words, name(r.Class.Get()), r.Count)
		}
	}
	return words
}

// Restore raises the counts to those that Save wrote for the same bytecode, and returns the words
// that follow. A class that find does not know counts among the others.
func (p *Profile) Restore(words []uint32, text []byte, find func(uint32) *class.Class) (rest []uint32) {
	next := func() (word uint32) {
		word, words = words[0], words[1:]
		return word
	}
	p.counters(text, func(n *uint32) { *n = max(*n, next()) })
	for _, s := range p.classes {
		seen := mem.Low[Classes](s.cell).Get()
		for range next() {
			c, count := mem.LowOf(find(next())), next()
			if i := slices.IndexFunc(seen.Rows[:], func(r Row) bool { return r.Class == c || r.Class == 0 }); c != 0 && i >= 0 {
				seen.Rows[i] = Row{c, max(seen.Rows[i].Count, count)}
			} else {
				seen.Others += count
			}
		}
	}
	return words
}

// Met yields the class of each row.
func (p *Profile) Met(yield func(*class.Class) bool) {
	for _, s := range p.classes {
		for _, r := range mem.Low[Classes](s.cell).Get().Rows {
			if r.Class != 0 && !yield(r.Class.Get()) {
				return
			}
		}
	}
}
