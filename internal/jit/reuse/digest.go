// Package reuse lets one run use the machine code that the optimizing compiler made in another.
//
// The front end runs every time, so the assumptions, the constants and all else that depends on the
// state of the VM are this run's own. The passes and the back end, which take most of the time, depend
// only on its graph and on what the classes in it are. So the code is stored under a digest of those,
// in which each address in Metaspace is a symbol: its place in the order of first mention. The
// frequencies of blocks are left out, because they change only how fast the code is.
//
// Start reading at Digester.Digest, then saved.go.
package reuse

import (
	"github.com/lungo-vm/lungo/internal/cache"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Digester digests one graph at a time, and holds its symbols until the next.
type Digester struct {
	words     []uint64
	addresses []uint32          // by symbol
	symbols   map[uint32]uint32 // by address
	classes   []*class.Class
	states    map[*ir.State]uint64
	strange   bool // the graph has something that the digest would not cover

	lineages map[*class.Class]cache.Key
}

// Digest returns the key for a graph as the front end has left it, unless its code must not be saved.
// The failed traps are those that the passes may ask about.
func (d *Digester) Digest(f *ir.Func, failed []ir.Trap) (key cache.Key, ok bool) {
	if d.symbols == nil {
		d.symbols, d.states, d.lineages = map[uint32]uint32{}, map[*ir.State]uint64{}, map[*class.Class]cache.Key{}
	}
	d.words, d.addresses, d.classes, d.strange = d.words[:0], d.addresses[:0], d.classes[:0], f.HoldsData
	clear(d.symbols)
	defer clear(d.states)
	d.body(f.Body)
	d.add(uint64(f.EntryBCI))
	for _, b := range f.Blocks {
		d.block(b)
	}
	for _, sub := range d.classes {
		for i, super := range d.classes {
			if sub.IsSubtypeOf(super) {
				d.add(uint64(i))
			}
		}
	}
	var traps cache.Key // in any order
	for _, trap := range failed {
		if symbol, named := d.symbols[uint32(mem.LowOf(trap.Body))]; named {
			traps += cache.Key(symbol).With(uint64(trap.BCI)<<8 | uint64(trap.Reason))
		}
	}
	return cache.Sum(mem.BytesOf(d.words)).With(uint64(traps)), !d.strange
}

func (d *Digester) add(words ...uint64) { d.words = append(d.words, words...) }

// symbol adds an address, which may be 0, and reports whether it is new.
func (d *Digester) symbol(address uint32) (isNew bool) {
	n, known := d.symbols[address]
	if !known {
		n = uint32(len(d.addresses))
		d.symbols[address], d.addresses = n, append(d.addresses, address)
	}
	d.add(uint64(n), mem.ToBits(address == 0))
	return !known && address != 0
}

func (d *Digester) block(b *ir.Block) {
	d.add(uint64(b.ID), uint64(len(b.Preds)), uint64(len(b.Succs)), uint64(len(b.Phis)), uint64(len(b.Values)))
	for _, edges := range [...][]*ir.Block{b.Preds, b.Succs} {
		for _, other := range edges {
			d.add(uint64(other.ID))
		}
	}
	d.state(b.State)
	for _, values := range [...][]*ir.Value{b.Phis, b.Values} {
		for _, v := range values {
			d.value(v)
		}
	}
}

func (d *Digester) value(v *ir.Value) {
	d.add(uint64(v.ID)<<32|uint64(v.Op)<<24|uint64(v.Type)<<16|uint64(v.Kind)<<8|uint64(v.Flags), uint64(v.Imm), uint64(len(v.Args)))
	for _, arg := range v.Args {
		d.use(arg)
	}
	d.class(v.Class)
	d.state(v.State)
	d.aux(v.Aux)
}

// use adds a mention of a value, which may be nil. Constants are in no block.
func (d *Digester) use(v *ir.Value) {
	switch v = v.Resolved(); {
	case v == nil:
		d.add(1<<64 - 1)
	case v.Block == nil:
		d.value(v)
	default:
		d.add(uint64(v.ID))
	}
}

func (d *Digester) aux(aux any) {
	switch aux := aux.(type) {
	case nil:
		d.add(0)
	case *class.Class:
		d.class(aux)
	case *class.Field:
		if d.symbol(uint32(mem.LowOf(aux))) {
			d.class(aux.Class)
			d.add(uint64(cache.KeyOf(aux.Name, aux.Descriptor)))
		}
	case *ir.Object:
		if d.symbol(uint32(aux.Root)) {
			d.class(aux.Class)
			d.class(aux.Described)
			d.add(uint64(aux.Length))
		}
	case ir.Trap:
		d.body(aux.Body)
		d.add(uint64(aux.BCI), uint64(aux.Reason))
	case *ir.CallInfo:
		d.call(aux.Entry)
		d.state(aux.During)
	case *ir.Cases:
		d.add(uint64(cache.Sum(mem.BytesOf(aux.Keys))), uint64(cache.Sum(mem.BytesOf(aux.Targets))))
	default:
		d.strange = true
	}
}

func (d *Digester) call(e class.Entry) {
	d.add(uint64(e >> 32))
	if d.method(e.Method()); e.Mode() == class.BySelector {
		d.symbol(uint32(mem.LowOf(e.Selector())))
		d.symbol(uint32(masm.ProbeOf(e.Selector())))
		d.class(e.Selector().Interface)
	}
}

func (d *Digester) state(s *ir.State) {
	for ; s != nil; s = s.Caller {
		if n, known := d.states[s]; known {
			d.add(n)
			return
		}
		d.states[s] = uint64(len(d.states)) + 2
		d.add(1, uint64(s.BCI), uint64(len(s.Slots)), uint64(len(s.Locks)))
		d.body(s.Body)
		for _, v := range s.Slots {
			d.use(v)
		}
		for _, l := range s.Locks {
			d.use(l.Object)
			d.add(mem.ToBits(l.Elided))
		}
	}
	d.add(0)
}

func (d *Digester) body(b *class.Body) {
	if d.symbol(uint32(mem.LowOf(b))) {
		d.method(b.Method)
	}
}

func (d *Digester) method(m *class.Method) {
	if d.symbol(uint32(mem.LowOf(m))) {
		d.class(m.Class)
		d.add(uint64(cache.KeyOf(m.Name, m.Descriptor)))
	}
}

func (d *Digester) class(c *class.Class) {
	if !d.symbol(uint32(mem.LowOf(c))) {
		return
	}
	d.classes = append(d.classes, c)
	if d.add(uint64(d.lineage(c))); c.Depth == class.DisplaySize {
		d.add(c.BloomBit)
	}
}

// lineage stands for the files of a class and its supertypes, from which its layout and its method table follow.
func (d *Digester) lineage(c *class.Class) (k cache.Key) {
	k, known := d.lineages[c]
	switch {
	case known:
		return k
	case c.IsArray():
		return d.lineage(c.Component).With(0)
	case c.IsPrimitive():
		return cache.KeyOf(c.Name)
	}
	k = cache.Sum(c.Pool.Data).With(mem.ToBits(c.Loader.ID == 0))
	if c.Super != nil {
		k = k.With(uint64(d.lineage(c.Super)) + mem.ToBits(c.Super.Loader == c.Loader))
	}
	for _, i := range c.Interfaces {
		k = k.With(uint64(d.lineage(i)))
	}
	d.lineages[c] = k
	return k
}

// Forget must be called when classes have been unloaded.
func (d *Digester) Forget() { clear(d.lineages) }
