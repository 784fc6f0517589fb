package passes

import (
	"math/bits"
	"slices"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// numbering is one walk that folds values, reuses equal ones, removes the loads whose result is
// known and the tests whose outcome is. They share a walk because each makes work for the others.
type numbering struct {
	*facts
	memory
	buckets  []*ir.Value
	chain    table[*ir.Value] // the next older value in the same bucket
	kept     []*ir.Value      // the current block's values so far
	reshaped bool             // edges have been removed
}

// maxRounds bounds how often a pass repeats because it has changed the graph's shape.
const maxRounds = 3

// numberValues runs only if an earlier pass may have left it work.
func numberValues(u *unit) {
	for round := 0; u.untidy && round < maxRounds; round++ {
		n := &u.scratch.numbering
		n.facts, n.reshaped, n.buckets = u.newFacts(), false, zeroed(n.buckets, 1<<bits.Len(uint(u.ValueCount()/2)))
		n.atEnd, n.slab = zeroed(n.atEnd, u.BlockCount()), n.slab[:0]
		n.chain.reset(u.Func)
		for _, b := range u.Blocks {
			n.block(b)
		}
		if u.untidy = n.reshaped; n.reshaped {
			u.reshaped = true
			u.Analyze()
			rebalance(u.Func)
		}
		u.Clean()
		tidy(u)
	}
}

func (n *numbering) block(b *ir.Block) {
	if b.Index > 0 && (len(b.Preds) == 0 || b.Preds[0].Index >= b.Index) { // nothing leads here any more
		n.keepOnlyEdge(b, -1)
		return
	}
	n.at = b
	n.simplifyPhis(b)
	n.recall(n.f, b)
	n.enter(b)
	n.kept = n.kept[:0]
	for _, v := range b.Values {
		if n.visit(v); v.Op == ir.Deoptimize {
			n.keepOnlyEdge(b, -1)
			break
		}
	}
	b.Values = append(b.Values[:0], n.kept...)
	n.atEnd[b.ID] = n.cells
}

// keepOnlyEdge removes the edges to all successors but one, or for -1 to all.
func (n *numbering) keepOnlyEdge(b *ir.Block, kept int) {
	for i := len(b.Succs) - 1; i >= 0; i-- {
		if i != kept {
			b.RemoveEdge(i)
			n.reshaped = true
		}
	}
}

// maxPhisCompared keeps the search for equal phis linear.
const maxPhisCompared = 16

func (n *numbering) simplifyPhis(b *ir.Block) {
	for i, phi := range b.Phis {
		for j, arg := range phi.Args {
			phi.Args[j] = arg.Resolved()
		}
		if !slices.ContainsFunc(phi.Args, func(arg *ir.Value) bool { return arg != phi.Args[0] && arg != phi }) {
			phi.Replace(phi.Args[0])
			continue
		}
		earlier := b.Phis[max(i-maxPhisCompared, 0):i]
		if j := slices.IndexFunc(earlier, func(other *ir.Value) bool { return samePhi(phi, other) }); j >= 0 {
			phi.Replace(earlier[j])
		} else if phi.Type == ir.Ref {
			n.describePhi(phi)
		}
	}
}

func samePhi(x, y *ir.Value) bool {
	if y.Op != ir.Phi {
		return false
	}
	if b := x.Block; b.IsHeader() && x.Args[0] == y.Args[0] && b.Loop.Step(x) != 0 {
		return b.Loop.Step(x) == b.Loop.Step(y)
	}
	return slices.Equal(x.Args, y.Args)
}

// describePhi gives a phi what all of its inputs have in common.
func (n *numbering) describePhi(phi *ir.Value) {
	b, first := phi.Block, phi.Args[0]
	flags, c := ir.NonNull|ir.Exact, first.Class
	for i, arg := range phi.Args {
		if arg == phi {
			continue
		}
		if n.at = b.Preds[i]; n.isNonNull(arg) != yes {
			flags &^= ir.NonNull
		}
		if arg.Class != c {
			c = nil
		}
		flags &= arg.Flags | ir.NonNull
	}
	n.at, phi.Flags = b, phi.Flags|flags&ir.NonNull
	if c != nil && (phi.Class == nil || flags&ir.Exact != 0) {
		phi.Class, phi.Flags = c, phi.Flags|flags
	}
}

// visit keeps v, or replaces it, or removes it.
func (n *numbering) visit(v *ir.Value) {
	for i, arg := range v.Args {
		v.Args[i] = n.constant(arg.Resolved())
	}
	if v.Op == ir.Call {
		bindCall(v)
	}
	switch {
	case v.Op.IsCheck():
		if outcome := n.passes(v.Op, v.Args...); outcome == yes {
			v.Remove()
			return
		} else if outcome == no {
			v.Op, v.Args = ir.Deoptimize, nil
		}
	case v.Op == ir.If || v.Op == ir.Switch:
		if taken := n.successor(v, v.Args[0]); taken >= 0 {
			n.keepOnlyEdge(n.at, taken)
			v.Op, v.Args, v.Aux = ir.Goto, nil, nil
		}
	case v.Op == ir.Poll && n.isPolled():
		v.Remove()
		return
	case v.Has(ir.Writes):
		if !n.write(v) {
			v.Remove()
			return
		}
	case v.Op == ir.Load || v.Op == ir.LoadElement:
		if known := n.read(v); known != v {
			v.Replace(known)
			return
		}
	case isPure(v):
		if simpler := n.simplify(v); simpler != v {
			v.Replace(simpler)
			return
		}
	}
	v.Block, n.kept = n.at, append(n.kept, v)
	n.pass(v)
}

// bindCall makes a call direct if the class of its receiver has become known.
func bindCall(call *ir.Value) {
	info := ir.AuxOf[*ir.CallInfo](call)
	e := info.Entry
	if e.Mode() == class.Direct || call.Args[0].Flags&ir.Exact == 0 {
		return
	}
	var target *class.Method
	if c := call.Args[0].Class; e.Mode() == class.BySelector {
		target = c.Lookup(e.Selector())
	} else if c.IsSubtypeOf(e.Method().Class) && e.VIndex() < c.VTableLength {
		target = c.Virtual(e.VIndex())
	}
	if target != nil && !target.IsAbstract() {
		info.Entry = class.DirectEntry(target)
	}
}

// isPolled reports whether this point needs no poll, as when the loop that had one has gone.
func (n *numbering) isPolled() bool {
	l := n.at.Loop
	return l == nil || slices.ContainsFunc(n.kept, isPoll) || l.Header != n.at && slices.ContainsFunc(l.Header.Values, isPoll)
}

// isPure reports whether a value depends on its arguments alone, though it may be Unsafe.
func isPure(v *ir.Value) bool {
	return v.Op > ir.Virtual && !v.Has(ir.Effect|ir.Reads|ir.Safepoint)
}

// simplify returns a value that equals the pure v: a constant, an earlier one, or v, perhaps rewritten.
func (n *numbering) simplify(v *ir.Value) *ir.Value {
	for {
		if folded := n.f.Fold(v); folded != v {
			return folded
		}
		rewritten := n.rewrite(v)
		if rewritten == nil {
			return n.number(v)
		} else if rewritten != v {
			return rewritten
		}
	}
}

// emit computes a new value before the one that is being visited.
func (n *numbering) emit(v *ir.Value) *ir.Value {
	n.visit(v)
	return v.Resolved()
}

// maxProbes keeps the search short for an expression that many unrelated paths compute.
const maxProbes = 16

// number returns an earlier value that computes the same as v, or else remembers and returns v.
func (n *numbering) number(v *ir.Value) *ir.Value {
	const mix = 0x9e3779b1
	hash := uint32(v.Op) + uint32(v.Imm)<<8
	for _, arg := range v.Args { // in any order
		hash += uint32(arg.ID) * uint32(arg.ID+77) * mix
	}
	bucket := &n.buckets[int(hash*mix>>12)&(len(n.buckets)-1)]
	for w, probes := *bucket, 0; w != nil && probes < maxProbes; w, probes = n.chain.get(w), probes+1 {
		if w.Op == v.Op && w.Type == v.Type && w.Imm == v.Imm && w.Kind == v.Kind && w.Aux == v.Aux && w.Block.Dominates(n.at) &&
			(slices.Equal(w.Args, v.Args) || v.Op.Has(ir.Commutative) && w.Args[0] == v.Args[1] && w.Args[1] == v.Args[0]) {
			return w
		}
	}
	n.chain.set(v, *bucket)
	*bucket = v
	return v
}

// read returns what a load is known to give, or else the load.
func (n *numbering) read(load *ir.Value) *ir.Value {
	if box := load.Args[0]; box.Op == ir.Box && box.Aux == load.Aux {
		return box.Args[0]
	}
	if known := n.content(load); known != nil {
		if load.Type != ir.Int {
			return known
		}
		narrow := n.f.NewValue(ir.Narrow, ir.Int, known)
		narrow.Kind = load.Kind
		return n.emit(narrow)
	}
	if isImmutable(load) {
		return n.number(load)
	}
	n.remember(load, load)
	return load
}
