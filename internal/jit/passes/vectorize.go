package passes

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// vectorizeLoops serves the counted loops without branches or checks that walk up through arrays,
// and that carry from turn to turn only indexes and integer reductions. Before each it puts a
// loop that does most of the turns with vectors, and the original does the few that are left:
//
//	for i < end {               // if the arrays overlap badly, end is the least int
//		poll
//		for i < stop-3*lanes { four vectors of turns }
//		for i < stop { one vector of turns }
//	}
//
// stop is at most a strip ahead, so that no vector is live at a poll. Floating-point sums are
// left alone, because their order shows.
func vectorizeLoops(u *unit) {
	changed := false
	for _, l := range u.Loops {
		if !u.options.Vectors || l.Turns() < leastVectorTurns {
			continue
		}
		if p := (&vectorPlan{unit: u, loop: l}); p.analyze() && u.mayGrow((vectorsPerTurn+1)*len(p.body)) {
			p.build()
			changed = true
		}
	}
	if changed {
		u.Analyze()
		u.Clean()
		u.untidy = true
	}
}

const (
	leastVectorTurns  = 12
	largestVectorBody = 64
	mostOverlapTests  = 8
	vectorsPerTurn    = 4
	stripLength       = 1 << 16
)

// vectorPlan is what it takes to vectorize one loop.
type vectorPlan struct {
	*unit
	loop    *ir.Loop
	counter ir.Counter
	body    []*ir.Value // in order

	// narrow is the kind of all lanes if the loop stores less than ints, and else Void.
	narrow     classfile.Kind
	lanes      uint8
	needed     map[*ir.Value]bool // as a vector
	accesses   []*ir.Value
	reductions []reduction
	// overlaps are the pairs of accesses, in order, that may meet in different turns.
	overlaps [][2]*ir.Value

	block       *ir.Block
	broadcasts  map[*ir.Value]*ir.Value
	laneNumbers *ir.Value
}

// reduction is a phi that each turn combines with some terms.
type reduction struct {
	phi   *ir.Value
	op    ir.Op
	terms []term
	// factor, unless it is 1, multiplies the phi before the terms are added, as in a hash code.
	factor int32
}

type term struct {
	op    ir.Op // that of the reduction, or Sub for Add
	value *ir.Value
	// condition, unless it is nil, is a Compare that must give when for the term to count.
	condition *ir.Value
	when      bool
}

func (p *vectorPlan) isInvariant(v *ir.Value) bool { return !p.loop.Contains(v.Block) }

func (p *vectorPlan) isIndexPhi(v *ir.Value) bool { return v.Type == ir.Int && p.loop.Step(v) == 1 }

// isConsecutive reports whether v grows by one in each turn.
func (p *vectorPlan) isConsecutive(v *ir.Value) bool {
	if v.Op != ir.Add && v.Op != ir.Sub || p.isInvariant(v) {
		return p.isIndexPhi(v)
	}
	x, y := v.Args[0], v.Args[1]
	if v.Op == ir.Add && p.isInvariant(x) {
		x, y = y, x
	}
	return p.isInvariant(y) && p.isConsecutive(x)
}

func (p *vectorPlan) analyze() (ok bool) {
	header := p.loop.Header
	if p.counter, ok = p.loop.Counted(); !ok || !p.isIndexPhi(p.counter.Index) || header.State == nil || len(header.Preds) != 2 || !p.listBody() {
		return false
	}
	p.needed, p.lanes = map[*ir.Value]bool{}, ir.VectorSize/4
	for _, v := range p.body {
		if v.Op == ir.StoreElement && v.Kind.Size() < 4 {
			p.narrow, p.lanes = v.Kind, uint8(ir.VectorSize/v.Kind.Size())
		}
	}
	for _, v := range p.body {
		if v.Op == ir.StoreElement && (!p.canAccess(v) || !p.need(v.Args[2])) {
			return false
		}
	}
	for _, phi := range header.Phis {
		if !p.isIndexPhi(phi) && !p.addReduction(phi) {
			return false
		}
	}
	for _, v := range p.body {
		if v.Op == ir.StoreElement || v.Op == ir.LoadElement && p.needed[v] {
			p.accesses = append(p.accesses, v)
		}
	}
	p.findOverlaps()
	return len(p.accesses) > 0 && len(p.overlaps) <= mostOverlapTests && p.loop.Turns() >= 1.5*float64(p.lanes)
}

// listBody reports whether the loop is one path, whose only effects are its test and stores of elements.
func (p *vectorPlan) listBody() bool {
	for _, b := range p.loop.Blocks {
		if b.Loop != p.loop || b != p.loop.Header && len(b.Phis) > 0 || len(p.body)+len(b.Values) > largestVectorBody {
			return false
		}
		for _, v := range b.Values {
			switch {
			case v == p.counter.Test || v.Op == ir.Goto || v.Op == ir.Poll:
			case v.Flags&(ir.Volatile|ir.Ordered) != 0, v.Op != ir.StoreElement && v.Has(ir.Effect|ir.Safepoint):
				return false
			default:
				p.body = append(p.body, v)
			}
		}
	}
	return true
}

func (p *vectorPlan) canAccess(v *ir.Value) bool {
	return v.Kind != classfile.Reference && v.Kind != classfile.Boolean && (p.narrow == classfile.Void || v.Kind.Size() == p.narrow.Size()) &&
		p.isInvariant(v.Args[0]) && p.isConsecutive(v.Args[1])
}

// laneKind returns the kind of the lanes that hold values of a type.
func (p *vectorPlan) laneKind(t ir.Type) classfile.Kind {
	if p.narrow != classfile.Void {
		return p.narrow
	}
	return [...]classfile.Kind{ir.Int: classfile.Int, ir.Long: classfile.Long, ir.Float: classfile.Float, ir.Double: classfile.Double}[t]
}

// need reports whether a vector can hold v for consecutive turns. Narrow lanes hold only its low bits.
func (p *vectorPlan) need(v *ir.Value) bool {
	if p.needed[v] {
		return true
	} else if v.Type == ir.Ref || p.narrow != classfile.Void && v.Type != ir.Int {
		return false
	}
	if p.needed[v] = true; v.Type.Slots() == 2 {
		p.lanes = ir.VectorSize / 8
	}
	switch kind := p.laneKind(v.Type); {
	case p.isInvariant(v):
		return true
	case v.Op == ir.LoadElement:
		return p.canAccess(v)
	case p.isConsecutive(v):
		return kind == classfile.Int
	case v.Op == ir.Compare:
		return p.needMask(v)
	case v.Op == ir.Select:
		return v.Type == ir.Int && p.needMask(v.Args[0]) && p.need(v.Args[1]) && p.need(v.Args[2])
	case v.Op == ir.Narrow:
		return p.narrow != classfile.Void && v.Kind != classfile.Boolean && v.Kind.Size() >= p.narrow.Size() && p.need(v.Args[0])
	case v.Op == ir.Convert:
		from := v.Args[0].Type
		return (from == ir.Int || from.IsFloat() && v.Type.IsFloat()) && p.need(v.Args[0])
	case v.Op >= ir.Shl && v.Op <= ir.Ushr:
		return v.Args[1].Op == ir.Const && ir.HasLanewise(v.Op, kind) && p.need(v.Args[0])
	case v.Op == ir.Neg || v.Op == ir.Abs && v.Type.IsFloat() || ir.HasLanewise(v.Op, kind):
		return !slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return !p.need(arg) })
	}
	return false
}

// needMask reports whether a vector can say for which turns a condition holds.
func (p *vectorPlan) needMask(v *ir.Value) bool {
	return v.Op == ir.Compare && !p.isInvariant(v) && p.narrow == classfile.Void && v.Args[0].Type == ir.Int &&
		v.Cond() >= ir.Less && v.Cond() <= ir.GreaterEqual && p.need(v.Args[0]) && p.need(v.Args[1])
}

func (p *vectorPlan) addReduction(phi *ir.Value) bool {
	// A Select between the phi and a sum adds under a condition.
	next, guard := phi.Args[1], term{}
	if next.Op == ir.Select && next.Type == ir.Int && (next.Args[1] == phi || next.Args[2] == phi) && p.needMask(next.Args[0]) {
		if guard.condition, guard.when = next.Args[0], next.Args[2] == phi; guard.when {
			next = next.Args[1]
		} else {
			next = next.Args[2]
		}
	}
	r := reduction{phi: phi, op: next.Op, factor: 1}
	if r.op == ir.Sub {
		r.op = ir.Add
	}
	if !isInteger(phi) || p.narrow != classfile.Void || !r.op.Has(ir.Commutative) || !ir.HasLanewise(r.op, p.laneKind(phi.Type)) || r.op == ir.Mul ||
		guard.condition != nil && r.op != ir.Add {
		return false
	}
	fuel := largestVectorBody
	var reaches func(v *ir.Value) bool
	reaches = func(v *ir.Value) bool {
		if r.op == ir.Add && guard.condition == nil && v.Op == ir.Mul && v.Type == ir.Int && v.Args[0] == phi && v.Args[1].Op == ir.Const {
			r.factor = int32(v.Args[1].Imm)
			return true
		}
		if fuel--; v == phi || fuel < 0 || p.isInvariant(v) || v.Op != r.op && (v.Op != ir.Sub || r.op != ir.Add) {
			return v == phi
		}
		for i, arg := range v.Args {
			if (i == 0 || v.Op != ir.Sub) && reaches(arg) {
				r.terms = append(r.terms, term{v.Op, v.Args[1-i], guard.condition, guard.when})
				return true
			}
		}
		return false
	}
	if !reaches(next) || slices.ContainsFunc(r.terms, func(t term) bool { return !p.need(t.value) }) {
		return false
	}
	p.reductions = append(p.reductions, r)
	return true
}

func (p *vectorPlan) findOverlaps() {
	for i, first := range p.accesses {
		for _, second := range p.accesses[i+1:] {
			x, m := ir.SplitOffset(first.Args[1])
			y, n := ir.SplitOffset(second.Args[1])
			distance := int32(n - m)
			if first.Kind == second.Kind && (first.Op == ir.StoreElement || second.Op == ir.StoreElement) &&
				(x != y || distance > 0 && distance < int32(p.lanes)) {
				p.overlaps = append(p.overlaps, [2]*ir.Value{first, second})
			}
		}
	}
}
