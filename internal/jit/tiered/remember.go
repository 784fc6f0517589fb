package tiered

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/cache"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/profile"
	"github.com/lungo-vm/lungo/internal/mem"
)

// A run leaves in the cache a plan for each method that it has optimized, and the profiles that those
// used. The pack has these entries:
//
//	plansKey       the needs of all plans, each of which starts with the method itself
//	a body's key   its profile, if it has one, and then the bci and reason of each failed speculation
//
// Profiles are only advice, so a stale one, or two classes of one name, can cost time and nothing else.
const plansKey cache.Key = 0

// need is a part of a program that must have got as far as it had when a method was optimized.
type need struct {
	body  cache.Key // or 0, if it is enough that the class is linked
	class uint32    // see nameFor
	// The body is that of a method by its index, and so many of its instructions are ready to run.
	method, ready uint16
	first         bool
}

// nameFor returns what a class is known by from one run to the next.
func nameFor(c *class.Class) uint32 {
	if c.Flags&class.Hidden != 0 {
		return uint32(cache.Sum(c.Pool.Data))
	}
	return uint32(cache.KeyOf(c.Name))
}

func keyFor(body *class.Body) cache.Key {
	m := body.Method
	return cache.KeyOf(m.Name, m.Descriptor, mem.String(body.Bytes), mem.String(body.Handlers)).With(uint64(nameFor(m.Class)))
}

// readiness counts the instructions of a body whose constants are resolved. Optimized code has to leave at any other.
func readiness(body *class.Body) (n uint16) {
	for bci := 0; bci < len(body.Bytes); bci += bytecode.Length(body.Bytes, bci) {
		ready := false
		switch op := bytecode.Op(body.Bytes[bci]); {
		case op.Is(bytecode.Invokes):
			_, ready = body.CallEntry(bytecode.Decode(body.Bytes, bci), bci)
		case op >= bytecode.Getstatic && op <= bytecode.Putfield:
			ready = body.Pool.Entry(bytecode.Decode(body.Bytes, bci).Index)&class.ReadyBit(op, body.PutReady) != 0
		case op == bytecode.New || op == bytecode.Checkcast || op == bytecode.Instanceof || op == bytecode.Ldc || op == bytecode.LdcW:
			index := bytecode.Decode(body.Bytes, bci).Index
			e := body.Pool.Entry(index)
			ready = e != 0 && (op != bytecode.New || body.Pool.Tag(index) == classfile.TagClass && e.Class().IsInitialized())
		}
		if ready {
			n++
		}
	}
	return n
}

// draft is the plan of a compilation, with the profiles as they were when it began. What a program
// does later, such as printing its results, would make the next run's code more general and slower.
type draft struct {
	needs   []need
	keys    []cache.Key
	entries [][]uint32 // by key
}

// draftPlan follows the front end.
func (c *Compiler) draftPlan(p *compilation) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.planning || p.entryBCI != ir.NormalEntry {
		return
	}
	traps := map[*class.Body][]uint32{}
	for trap := range c.failed {
		// The exceptions that optimized code makes have no trace, so each run must see for itself that they are common.
		if trap.Reason != ir.Throws && slices.Contains(p.bodies, mem.LowOf(trap.Body)) {
			traps[trap.Body] = append(traps[trap.Body], uint32(trap.BCI), uint32(trap.Reason))
		}
	}
	p.draft = new(draft)
	for _, body := range p.bodies {
		p.draft.add(body.Get(), traps[body.Get()])
	}
}

func (d *draft) add(body *class.Body, traps []uint32) {
	m, key, seen, words := body.Method, keyFor(body), profile.Of(body), []uint32{0}
	if len(d.needs) > 0 && m.Class.Flags&class.Hidden != 0 { // another run may generate it differently
		return
	}
	index := mem.AddrOf(m).Since(mem.StartOf(m.Class.Methods)) / mem.SizeOf[class.Method]()
	d.needs = append(d.needs, need{key, nameFor(m.Class), uint16(index), readiness(body), len(d.needs) == 0})
	if seen != nil {
		words = seen.Save([]uint32{1}, body.Bytes, nameFor)
		for met := range seen.Met {
			if n := (need{class: nameFor(met)}); !met.IsArray() && !slices.Contains(d.needs, n) {
				d.needs = append(d.needs, n)
			}
		}
	}
	if words = append(words, traps...); len(words) > 1 {
		d.keys, d.entries = append(d.keys, key), append(d.entries, words)
	}
}

// remember writes the plans, if this run has optimized much that it had no plan for. It makes no more.
func (c *Compiler) remember() {
	const share = 8
	c.mu.Lock()
	var current []*compilation
	planned := 0
	for _, p := range c.compilations {
		if p.draft != nil && !p.isRetired {
			if current = append(current, p); p.planned {
				planned++
			}
		}
	}
	slices.SortFunc(current, func(a, b *compilation) int { return a.number - b.number })
	drafts := make([]*draft, len(current))
	for i, p := range current {
		drafts[i], p.draft = p.draft, nil
	}
	wanted := c.planning && len(current)-planned > planned/share
	c.planning = false
	if c.mu.Unlock(); !wanted {
		return
	}
	w := c.vm.Cache.Write(c.vm.Cache.NameFor("plans"))
	var needs []need
	for _, d := range drafts {
		needs = append(needs, d.needs...)
		for i, key := range d.keys { // of a body's profiles, the earliest is kept
			w.Add(key, mem.BytesOf(d.entries[i]))
		}
	}
	w.End(w.Add(plansKey, mem.BytesOf(needs)))
}
