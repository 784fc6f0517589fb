package passes

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// entrance is the end of a loop's preheader, where checks can be made for the whole loop. One that
// fails there resumes the interpreter at the header.
type entrance struct {
	*unit
	loop  *ir.Loop
	block *ir.Block
	trap  ir.Trap
	open  bool // no such check has failed yet
	state *ir.State
}

func newEntrance(u *unit, l *ir.Loop, reason ir.Reason) entrance {
	e := entrance{unit: u, loop: l, block: l.Preheader()}
	if s := l.Header.State; s != nil {
		e.trap = ir.Trap{Body: s.Body, BCI: s.BCI, Reason: reason}
		e.open = !u.hasFailed(e.trap)
	}
	return e
}

// check makes v a check before the loop.
func (e *entrance) check(v *ir.Value) {
	if e.state == nil {
		e.state = stateOnEdge(e.Func, e.loop.Header, 0)
	}
	v.Aux, v.State = e.trap, e.state
	e.block.Insert(v)
}

func (e *entrance) isInvariant(v *ir.Value) bool { return !e.loop.Contains(v.Resolved().Block) }

func (e *entrance) hasInvariantArgs(v *ir.Value) bool {
	return !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !e.isInvariant(arg) })
}

// stateOnEdge returns the state of a join, if it has one, in terms of the values that an edge brings.
func stateOnEdge(f *ir.Func, b *ir.Block, edge int) *ir.State {
	return f.NewRewriter(func(v *ir.Value) *ir.Value {
		if v.Op == ir.Phi && v.Block == b {
			return v.Args[edge].Resolved()
		}
		return v
	}).State(b.State)
}

// leastTurns is how often a loop must go round for work before it to pay.
const leastTurns = 2

// hoistInvariants moves values, loads and checks that are the same in every turn out of loops.
func hoistInvariants(u *unit) {
	if len(u.Loops) == 0 {
		return
	}
	h := hoister{facts: u.collectFacts(), testedIn: newTable[*ir.Loop](u.Func)}
	for _, l := range u.Loops {
		if l.Turns() >= leastTurns {
			h.hoist(newEntrance(u, l, ir.Hoisted))
			for _, load := range h.pending {
				l.Header.Preds[1].Insert(load)
			}
			h.pending = h.pending[:0]
		}
	}
	u.Clean()
}

type hoister struct {
	*facts
	entrance
	// testedIn marks the references and classes that a test which stays in the loop has looked at.
	// What uses them unsafely may rely on that test.
	testedIn table[*ir.Loop]
	// written is what the loop writes, and writtenSoFar what it does before the value at hand.
	written, writtenSoFar writes
	// pending holds the loads that carry has made for the end of the turn.
	pending []*ir.Value
}

func (h *hoister) hoist(e entrance) {
	h.entrance, h.at, h.written, h.writtenSoFar = e, e.block, writesOf(e.loop), writes{}
	everyTurn := h.loop.EveryTurn()
	for _, b := range h.loop.Blocks {
		frequent, always := b.Frequency >= h.block.Frequency/2, b.Dominates(everyTurn) || h.isSoonReached(b)
		for _, v := range b.Values {
			for i, arg := range v.Args {
				v.Args[i] = arg.Resolved()
			}
			if (v.Op.IsCheck() || isBranch(v)) && v.Args[0].IsConstant() && v.Op != ir.BoundsCheck {
				return // what it once tested is not known
			}
			if !frequent || !h.hasInvariantArgs(v) || !h.move(v, always) {
				h.stay(v)
			}
		}
	}
}

// isSoonReached reports whether a block is likely to run at some time whenever the loop does.
func (h *hoister) isSoonReached(b *ir.Block) bool {
	const leastRuns = 8
	if b.Frequency < leastRuns*h.block.Frequency || b.Frequency < h.loop.Header.Frequency/leastRuns {
		return false
	}
	for ; b != h.loop.Header; b = b.Dominator {
		if last := b.Dominator.Terminator(); len(b.Preds) == 1 && isBranch(last) && h.isInvariant(last.Args[0]) {
			return false
		}
	}
	return true
}

func (h *hoister) stay(v *ir.Value) {
	if h.writtenSoFar.add(v); v.Op == ir.NullCheck {
		h.testedIn.set(v.Args[0], h.loop)
	} else if v.Op == ir.Guard || isBranch(v) {
		h.markTested(v.Args[0])
	}
}

func (h *hoister) markTested(v *ir.Value) {
	if v = v.Resolved(); v.Op == ir.Const || h.testedIn.get(v) == h.loop {
		return
	}
	h.testedIn.set(v, h.loop)
	switch v.Op {
	case ir.Compare:
		if v.Args[0].Type == ir.Ref && !v.Args[1].Is(0) && !v.Args[0].Is(0) {
			return
		}
	case ir.IsSubtype, ir.ClassOf, ir.MirrorOf, ir.LoadMeta:
	default:
		return
	}
	for _, arg := range v.Args {
		h.markTested(arg)
	}
}

// move takes v out of the loop if it can. Its arguments are invariant.
func (h *hoister) move(v *ir.Value, always bool) bool {
	from := v.Block
	switch {
	case v.Op.IsCheck() && always && h.open && h.passes(v.Op, v.Args...) != no:
		h.check(h.replacement(v))
	case v.Op == ir.Select && v.Type == ir.Ref, !isPure(v) && (!isLoad(v) || !isPlain(v)), !h.isSafe(v):
		return false
	case !isLoad(v) || isImmutable(v) || !h.written.has(placeOf(v)):
		h.block.Insert(h.replacement(v))
	case from.Loop == h.loop && h.isCarried(v):
		h.carry(v)
		return true
	default:
		return false
	}
	h.pass(h.block.Values[len(h.block.Values)-2])
	h.untidy = true
	return true
}

// replacement returns a copy of v that takes its place.
func (h *hoister) replacement(v *ir.Value) *ir.Value {
	w := h.Clone(v)
	if v.Type == ir.Void {
		v.Remove()
	} else {
		v.Replace(w)
	}
	return w
}

// isSafe reports whether v can be computed before the loop.
func (h *hoister) isSafe(v *ir.Value) bool {
	switch {
	case !v.Op.Has(ir.Unsafe):
		return true
	case v.Op == ir.Div || v.Op == ir.Rem:
		return v.Type.IsFloat() || h.compare(v.Args[1], ir.NotEqual, h.Const(v.Type, 0)) == yes
	case h.testedIn.get(v.Args[0]) == h.loop, v.Op == ir.IsSubtype && v.Args[1].Op != ir.ConstClass && h.testedIn.get(v.Args[1]) == h.loop:
		return false
	case v.Op == ir.LoadElement:
		return slices.ContainsFunc(h.lengthsOf(v.Args[0]), func(length *ir.Value) bool {
			return h.passes(ir.BoundsCheck, v.Args[1], length.Resolved()) == yes
		})
	}
	return true
}

// lengthsOf returns values that are the length of an array.
func (h *hoister) lengthsOf(array *ir.Value) []*ir.Value {
	length := h.NewValue(ir.Length, ir.Int, array)
	if folded := h.Fold(length); folded != length {
		return []*ir.Value{folded}
	}
	var lengths []*ir.Value
	for b := h.block; b != nil && b != dominatorOf(array); b = b.Dominator {
		for _, v := range b.Values {
			if v.Op == ir.Length && v.Args[0].Resolved() == array {
				lengths = append(lengths, v)
			}
		}
	}
	return lengths
}

// dominatorOf returns the nearest block in which v is not available yet, or nil.
func dominatorOf(v *ir.Value) *ir.Block {
	if v.Block == nil {
		return nil
	}
	return v.Block.Dominator
}

// isCarried reports whether a load reads what the previous turn has stored.
func (h *hoister) isCarried(load *ir.Value) bool {
	p := placeOf(load)
	if h.written.all || h.writtenSoFar.has(p) || len(h.loop.Header.Preds) != 2 {
		return false
	}
	for b := h.loop.Header.Preds[1]; b != h.block; b = b.Dominator {
		for _, v := range slices.Backward(b.Values) {
			if isStore(v) && placeOf(v).resolved().mayAlias(p) {
				return placeOf(v).resolved() == p
			}
		}
	}
	return false
}

// carry replaces a load with one before the loop and one at the end of each turn, where the stored value is at hand.
func (h *hoister) carry(load *ir.Value) {
	header := h.loop.Header
	phi := header.Append(h.NewValue(ir.Phi, load.Type, h.block.Insert(h.Clone(load)), h.Clone(load)))
	phi.Class, phi.Flags = load.Class, load.Flags&ir.Exact
	h.pending = append(h.pending, phi.Args[1])
	load.Replace(phi)
	h.untidy = true
}
