package passes

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// maxThreaded is the length of the longest run of values that is copied to spare a test.
const maxThreaded = 8

// threadJumps finds joins that soon test something whose outcome is known on some of their edges,
// as after an inlined method that returns a boolean or null, and sends those edges past the test.
func threadJumps(u *unit) {
	const rounds = 2 // the second finds the joins that the first has made
	for range rounds {
		t := threader{copier: newCopier(u)}
		for _, b := range slices.DeleteFunc(slices.Clone(u.Blocks), func(b *ir.Block) bool { return !testsSoon(b) }) {
			if t.facts == nil {
				t.facts = u.collectFacts()
			}
			if u.mayGrow(len(b.Values)) {
				t.thread(b)
			}
		}
		if !t.changed {
			return
		}
		t.finish()
		rebalance(u.Func)
	}
}

type threader struct {
	*copier
	*facts
	changed bool
}

func isBranch(v *ir.Value) bool { return v.Op == ir.If || v.Op == ir.Switch }

// opening returns the first values of a block, as many as may be copied.
func opening(b *ir.Block) []*ir.Value {
	values := b.Values[:min(len(b.Values), maxThreaded)]
	if i := slices.IndexFunc(values, func(v *ir.Value) bool { return v.Has(ir.Safepoint) }); i >= 0 {
		return values[:i]
	}
	return values
}

func testsSoon(b *ir.Block) bool {
	return len(b.Preds) > 1 && !b.IsHeader() &&
		slices.ContainsFunc(opening(b), func(v *ir.Value) bool { return isBranch(v) || v.Op == ir.Guard || v.Op == ir.NullCheck })
}

// route is a known way through a join: as far as a check that fails, or as a branch to one successor.
type route struct{ length, successor int }

var noRoute = route{length: -1}

func (t *threader) thread(b *ir.Block) {
	routes := make([]route, len(b.Preds))
	for i, p := range b.Preds {
		t.at = p
		routes[i] = t.routeFrom(b, i)
	}
	if !slices.ContainsFunc(routes, func(r route) bool { return r.successor >= 0 && r != noRoute }) {
		t.routePastGuard(b, routes)
	}
	for {
		i := slices.IndexFunc(routes, func(r route) bool { return r != noRoute })
		if i < 0 {
			return
		}
		// An edge that fails a check gets an exit of its own, so that its branch can become a guard.
		chosen, rest := routes[i], routes[:0:0]
		diverted := func(edge int) bool { return edge == i || routes[edge] == chosen && chosen.successor >= 0 }
		t.divert(b, chosen, diverted)
		for edge, r := range routes {
			if !diverted(edge) {
				rest = append(rest, r)
			}
		}
		routes, t.changed = rest, true
	}
}

// routePastGuard ends b after its first guard, if that tests a phi and some edges are known to pass
// it, and gives those the route to the rest.
func (t *threader) routePastGuard(b *ir.Block, routes []route) {
	at := slices.IndexFunc(opening(b), func(v *ir.Value) bool { return v.Op == ir.Guard })
	if at < 0 || len(b.Phis) == 0 || slices.ContainsFunc(routes, func(r route) bool { return r.length > at }) {
		return
	}
	found := false
	for edge, p := range b.Preds {
		t.at = p
		if arg := t.onEdge(b.Values[at].Args[0], b, edge); routes[edge] == noRoute && arg != nil && arg.Op == ir.Const && arg.Imm != 0 {
			routes[edge], found = route{at, 0}, true
		}
	}
	if found {
		rest := splitBlock(t.Func, b, at+1)
		b.Append(t.NewValue(ir.Goto, ir.Void))
		b.AddSucc(rest)
	}
}

func (t *threader) routeFrom(b *ir.Block, edge int) route {
	for i, v := range opening(b) {
		if !isBranch(v) && v.Op != ir.Guard && v.Op != ir.NullCheck {
			continue
		}
		switch arg := t.onEdge(v.Args[0], b, edge); {
		case arg == nil:
		case isBranch(v):
			if successor := t.successor(v, arg); successor >= 0 {
				return route{i, successor}
			}
		case t.passes(v.Op, arg) == no:
			return route{i, -1}
		}
	}
	return noRoute
}

// onEdge returns what v will be if b is entered by an edge, in terms of earlier values, or nil.
func (t *threader) onEdge(v *ir.Value, b *ir.Block, edge int) *ir.Value {
	switch {
	case v.Block != b:
		return v
	case v.Op == ir.Phi:
		return v.Args[edge]
	case v.Op != ir.Compare && v.Op != ir.IsSubtype && v.Op != ir.ClassOf && v.Op != ir.Narrow:
		return nil
	}
	trial := &ir.Value{Op: v.Op, Type: v.Type, Kind: v.Kind, Imm: v.Imm, ID: v.ID, Args: make([]*ir.Value, len(v.Args))}
	for i, arg := range v.Args {
		if trial.Args[i] = t.onEdge(arg, b, edge); trial.Args[i] == nil {
			return nil
		}
	}
	if folded := t.Fold(trial); folded != trial {
		return folded
	}
	outcome := unknown
	switch v.Op {
	case ir.Compare:
		outcome = t.truth(trial)
	case ir.IsSubtype:
		outcome = t.isSubtype(trial.Args[0], trial.Args[1])
	default:
	}
	if outcome == unknown {
		return nil
	}
	return t.Bool(outcome == yes)
}

// divert gives some of the edges into b a copy of it that takes a route without testing.
func (t *threader) divert(b *ir.Block, r route, diverted func(edge int) bool) {
	t.beginRegion()
	twin := t.NewBlock()
	for _, phi := range b.Phis {
		t.copyPhi(phi, twin)
	}
	for edge, p := range slices.Backward(slices.Clone(b.Preds)) {
		if diverted(edge) {
			for i, phi := range b.Phis {
				twin.Phis[i].Args = append(twin.Phis[i].Args, phi.Args[edge])
			}
			p.RemoveEdge(0)
			p.AddSucc(twin)
			twin.Frequency += p.Frequency
		}
	}
	twin.State, b.Frequency = t.rewriter.State(b.State), 0
	for _, p := range b.Preds {
		b.Frequency += p.Frequency
	}
	for _, v := range b.Values[:r.length] {
		t.copyValue(v, twin)
	}
	if r.successor < 0 {
		exit := t.copyValue(b.Values[r.length], twin)
		exit.Op, exit.Args = ir.Deoptimize, nil
		return
	}
	target := b.Succs[r.successor]
	// The difference of two estimates says little if it is small.
	t.SplitEdge(b, r.successor).Frequency = min(max(target.Frequency-twin.Frequency, b.Frequency/20), b.Frequency)
	twin.Append(t.NewValue(ir.Goto, ir.Void))
	twin.AddSucc(target)
}
