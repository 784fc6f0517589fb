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

// part is a body in a compilation, with its readiness at the time.
type part struct {
	body  mem.Low[class.Body]
	ready uint16
}

// remember writes the plans, if this run has optimized much that it had no plan for.
func (c *Compiler) remember() {
	const share = 8
	c.mu.Lock() // which also keeps classes from being unloaded
	defer c.mu.Unlock()
	var current []*compilation
	planned := 0
	for _, m := range c.methods {
		if m.code != nil {
			if current = append(current, m.code); m.code.planned {
				planned++
			}
		}
	}
	if len(current)-planned <= planned/share {
		return
	}
	traps := map[*class.Body][]uint32{}
	for trap := range c.failed {
		// The exceptions that optimized code makes have no trace, so each run must see for itself that they are common.
		if trap.Reason != ir.Throws {
			traps[trap.Body] = append(traps[trap.Body], uint32(trap.BCI), uint32(trap.Reason))
		}
	}
	w := c.vm.Cache.Write(c.vm.Cache.NameFor("plans"))
	slices.SortFunc(current, func(a, b *compilation) int { return a.number - b.number })
	var needs []need
	var words []uint32
	for _, p := range current {
		needs = p.appendNeeds(needs)
		for _, part := range p.parts {
			body := part.body.Get()
			if words = append(words[:0], 0); profile.Of(body) != nil {
				words = profile.Of(body).Save(append(words[:0], 1), body.Bytes, nameFor)
			}
			if words = append(words, traps[body]...); len(words) > 1 {
				w.Add(keyFor(body), mem.BytesOf(words))
			}
		}
	}
	w.End(w.Add(plansKey, mem.BytesOf(needs)))
}

func (p *compilation) appendNeeds(needs []need) []need {
	start := len(needs)
	for _, part := range p.parts {
		body := part.body.Get()
		m := body.Method
		if len(needs) > start && m.Class.Flags&class.Hidden != 0 { // another run may generate it differently
			continue
		}
		index := mem.AddrOf(m).Since(mem.StartOf(m.Class.Methods)) / mem.SizeOf[class.Method]()
		needs = append(needs, need{keyFor(body), nameFor(m.Class), uint16(index), part.ready, len(needs) == start})
		if seen := profile.Of(body); seen != nil {
			for met := range seen.Met {
				if n := (need{class: nameFor(met)}); !met.IsArray() && !slices.Contains(needs[start:], n) {
					needs = append(needs, n)
				}
			}
		}
	}
	return needs
}
