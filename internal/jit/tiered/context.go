package tiered

import (
	"cmp"
	"slices"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/backend"
	"github.com/lungo-vm/lungo/internal/jit/build"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/profile"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// context implements build.Context for one compilation.
type context struct {
	*compilation
	c *Compiler
	t *vm.Thread
	// cautious says that the method's code has been retired so often that nothing is to be assumed.
	cautious bool
	result   backend.Result

	// units are the unloadable loaders of the classes that the compilation has met. The thread's
	// handles keep them alive meanwhile.
	units []*class.Loader
	// owner gets the roots of the constants. Were that always the method's own loader, a method of
	// the library would keep alive every program whose code it has inlined. So it is the youngest
	// loader that a profile or the class hierarchy has led to, which most likely dies first.
	owner *vm.LoaderData
}

// use notes that the code may name c, which may be nil.
func (x *context) use(c *class.Class) {
	if c != nil && c.Unit != nil && !slices.Contains(x.units, c.Unit) {
		x.units = append(x.units, c.Unit)
		x.t.Handle(heap.MirrorOf(c))
	}
}

// discover is use for a class that the method itself need not keep alive.
func (x *context) discover(c *class.Class) {
	if x.use(c); c.Unit == nil {
		return
	}
	if d := x.t.DataOf(c.Unit); !x.owner.Unloadable || d.Serial > x.owner.Serial {
		x.owner = d
	}
}

// Calls implements build.Profiles. A profile may have been filled by a call that began before it.
func (*context) Calls(body *class.Body) uint32 {
	if p := profile.Of(body); p != nil {
		return max(p.Calls, 1)
	}
	return 0
}

// Branch implements build.Profiles.
func (*context) Branch(body *class.Body, bci int) (taken, notTaken uint32) {
	if p := profile.Of(body); p != nil {
		if b := p.Branch(bci); b != nil {
			return b.Taken, b.NotTaken
		}
	}
	return 0, 0
}

// Case implements build.Profiles.
func (*context) Case(body *class.Body, bci, i int) uint32 {
	if p := profile.Of(body); p != nil {
		if count := p.Case(bci, i); count != nil {
			return *count
		}
	}
	return 0
}

// Classes implements build.Profiles.
func (x *context) Classes(body *class.Body, bci int) (seen build.ClassProfile) {
	p := profile.Of(body)
	if p == nil || p.Classes(bci) == nil {
		return seen
	}
	counts := *p.Classes(bci)
	seen.Others, seen.SawNull = counts.Others, counts.Nulls != 0
	slices.SortStableFunc(counts.Rows[:], func(a, b profile.Row) int { return cmp.Compare(b.Count, a.Count) })
	n := 0
	for _, row := range counts.Rows {
		switch {
		case row.Class == 0 || row.Count == 0:
		case n == len(seen.Classes) || n > 0 && row.Class.Get() == seen.Classes[0]: // a race can repeat a class
			seen.Others += row.Count
		default:
			seen.Classes[n], seen.Counts[n] = row.Class.Get(), row.Count
			x.discover(seen.Classes[n])
			n++
		}
	}
	return seen
}

// HasFailed implements build.Profiles. It needs no Running thread.
func (x *context) HasFailed(trap ir.Trap) bool {
	x.c.mu.Lock()
	defer x.c.mu.Unlock()
	_, failed := x.c.failed[trap]
	// Code cannot but leave at an instruction that has never been resolved.
	unavoidable := trap.Reason == ir.Unreached && !bytecode.Op(trap.Body.Bytes[trap.BCI]).Is(bytecode.Branches|bytecode.Switches)
	return failed || x.cautious && !unavoidable && trap.Reason != ir.Throws && trap.Reason != ir.Unwinds
}

// UniqueSubtype implements build.Context.
func (x *context) UniqueSubtype(c *class.Class) (only *class.Class) {
	unique := !x.cautious && everyConcrete(x.t, c, func(sub *class.Class) bool {
		only = cmp.Or(only, sub)
		return only == sub
	})
	if !unique || only == nil {
		return nil
	}
	x.discover(only)
	x.assume(assumption{Kind: onlySubtype, Class: c, Subtype: only})
	return only
}

// UniqueTarget implements build.Context.
func (x *context) UniqueTarget(c *class.Class, e class.Entry) (only *class.Method) {
	unique := !x.cautious && everyConcrete(x.t, c, func(sub *class.Class) bool {
		m := loader.Of(x.t).Predict(sub, e)
		only = cmp.Or(only, m)
		return m != nil && only == m
	})
	if !unique || only == nil {
		return nil
	}
	x.discover(only.Class)
	x.assume(assumption{Kind: onlyTarget, Class: c, Entry: e, Method: only})
	return only
}

// Target implements build.Context.
func (x *context) Target(c *class.Class, e class.Entry) *class.Method {
	return loader.Of(x.t).Predict(c, e)
}

// AssumeTarget implements build.Context.
func (x *context) AssumeTarget(callSite, target class.Root) bool {
	const maxChanges = 3
	hash := uint32(x.t.IdentityHash(*heap.Root(callSite)))
	x.c.mu.Lock()
	defer x.c.mu.Unlock()
	steady := x.method.retargeted[hash] < maxChanges && !x.cautious
	if steady {
		x.assume(assumption{Kind: sameTarget, Site: callSite, Target: target, hash: hash})
	}
	return steady
}

func (x *context) assume(a assumption) {
	if x.use(a.Class); !slices.Contains(x.assumptions, a) {
		x.assumptions = append(x.assumptions, a)
	}
}

// Keep implements build.Context.
func (x *context) Keep(r heap.Ref) class.Root {
	if r != 0 {
		if x.use(r.Class()); r.Class().Shape == class.MirrorObject {
			x.use(r.Described())
		}
	}
	root := x.owner.Roots.Add(r)
	x.roots = append(x.roots, keptRoot{root, x.owner})
	return root
}

// Inlined implements build.Context.
func (x *context) Inlined(body *class.Body) {
	x.use(body.Method.Class)
	if !slices.Contains(x.bodies, mem.LowOf(body)) {
		x.bodies = append(x.bodies, mem.LowOf(body))
	}
}
