package passes

import (
	"math"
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

	block      *ir.Block
	broadcasts map[*ir.Value]*ir.Value
}

// reduction is a phi that each turn combines with some terms.
type reduction struct {
	phi   *ir.Value
	op    ir.Op
	terms []term
}

type term struct {
	op    ir.Op // that of the reduction, or Sub for Add
	value *ir.Value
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

func (p *vectorPlan) addReduction(phi *ir.Value) bool {
	r := reduction{phi: phi, op: phi.Args[1].Op}
	if r.op == ir.Sub {
		r.op = ir.Add
	}
	if !isInteger(phi) || p.narrow != classfile.Void || !r.op.Has(ir.Commutative) || !ir.HasLanewise(r.op, p.laneKind(phi.Type)) || r.op == ir.Mul {
		return false
	}
	fuel := largestVectorBody
	var reaches func(v *ir.Value) bool
	reaches = func(v *ir.Value) bool {
		if fuel--; v == phi || fuel < 0 || p.isInvariant(v) || v.Op != r.op && (v.Op != ir.Sub || r.op != ir.Add) {
			return v == phi
		}
		for i, arg := range v.Args {
			if (i == 0 || v.Op != ir.Sub) && reaches(arg) {
				r.terms = append(r.terms, term{v.Op, v.Args[1-i]})
				return true
			}
		}
		return false
	}
	if !reaches(phi.Args[1]) || slices.ContainsFunc(r.terms, func(t term) bool { return !p.need(t.value) }) {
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

func (p *vectorPlan) scalar(op ir.Op, t ir.Type, args ...*ir.Value) *ir.Value {
	return insertFolded(p.Func, p.block, p.NewValue(op, t, args...))
}

func (p *vectorPlan) compare(cond ir.Cond, x, y *ir.Value) *ir.Value {
	v := p.NewValue(ir.Compare, ir.Int, x, y)
	v.Imm = int64(cond)
	return insertFolded(p.Func, p.block, v)
}

func (p *vectorPlan) vector(op ir.Op, t ir.Type, lanes ir.Lanes, args ...*ir.Value) *ir.Value {
	v := p.block.Insert(p.NewValue(op, t, args...))
	lanes.Count = p.lanes
	v.Aux = lanes
	return v
}

func (p *vectorPlan) lanewise(op ir.Op, of ir.Type, args ...*ir.Value) *ir.Value {
	return p.vector(ir.Lanewise, ir.Vector, ir.Lanes{Op: op, Kind: p.laneKind(of)}, args...)
}

func (p *vectorPlan) broadcast(v *ir.Value) {
	if p.broadcasts[v] == nil {
		p.broadcasts[v] = p.vector(ir.Broadcast, ir.Vector, ir.Lanes{Kind: p.laneKind(v.Type)}, v)
	}
}

// indexAt computes a consecutive value for the given values of the header's phis.
func (p *vectorPlan) indexAt(v *ir.Value, phis map[*ir.Value]*ir.Value) *ir.Value {
	if p.isInvariant(v) {
		return v
	} else if v.Op == ir.Phi {
		return phis[v]
	}
	return p.scalar(v.Op, ir.Int, p.indexAt(v.Args[0], phis), p.indexAt(v.Args[1], phis))
}

// plus adds a small number to an Int, and stops at the end of the type.
func (p *vectorPlan) plus(v *ir.Value, n int32) *ir.Value {
	if n < 0 {
		v = p.scalar(ir.Max, ir.Int, v, p.Int(math.MinInt32-n))
	} else {
		v = p.scalar(ir.Min, ir.Int, v, p.Int(math.MaxInt32-n))
	}
	return p.scalar(ir.Add, ir.Int, v, p.Int(n))
}

// end returns the counter below which a whole vector of turns is left, and may be done at once.
// That is not so if an access touches what an earlier one in the body will touch a few turns later.
func (p *vectorPlan) end(starts map[*ir.Value]*ir.Value) *ir.Value {
	lanes := int32(p.lanes)
	end := p.plus(p.counter.Limit, 1-lanes-int32(p.counter.Offset))
	for _, pair := range p.overlaps {
		first, second := pair[0].Args, pair[1].Args
		distance := p.scalar(ir.Sub, ir.Int, p.indexAt(second[1], starts), p.indexAt(first[1], starts))
		near := p.compare(ir.Less|ir.Unsigned, p.scalar(ir.Add, ir.Int, distance, p.Int(-1)), p.Int(lanes-1))
		end = p.scalar(ir.Select, ir.Int, p.scalar(ir.And, ir.Int, near, p.compare(ir.Equal, first[0], second[0])), p.Int(math.MinInt32), end)
	}
	return end
}

// while adds a loop that runs while the counter is below end, and goes on after it. carried
// gives, for each phi of the original, the value that stands for it: before, within and after.
func (p *vectorPlan) while(end *ir.Value, turns float64, carried map[*ir.Value]*ir.Value, body func(header *ir.Block)) {
	entries, header := p.block.Frequency, p.NewBlock()
	header.Frequency = entries * (1 + turns)
	p.block.AddSucc(header)
	originals := p.loop.Header.Phis
	for _, phi := range originals {
		carried[phi] = header.Append(p.NewValue(ir.Phi, carried[phi].Type, carried[phi]))
	}
	test := header.Append(p.NewValue(ir.Compare, ir.Int, carried[p.counter.Index], end))
	test.Imm = int64(ir.Less)
	header.Append(p.NewValue(ir.If, ir.Void, test))
	successor := func(frequency float64) {
		p.block = p.NewBlock()
		p.block.Frequency = frequency
		p.block.Append(p.NewValue(ir.Goto, ir.Void))
		header.AddSucc(p.block)
	}
	successor(entries * turns)
	body(header)
	p.block.AddSucc(header)
	for i, phi := range originals {
		header.Phis[i].Args, carried[phi] = append(header.Phis[i].Args, carried[phi]), header.Phis[i]
	}
	successor(entries)
}

func (p *vectorPlan) build() {
	header, turns, lanes := p.loop.Header, p.loop.Turns(), float64(p.lanes)
	carried := map[*ir.Value]*ir.Value{}
	for _, phi := range header.Phis {
		carried[phi] = phi.Args[0]
	}
	p.block = p.loop.Preheader()
	p.block.Succs = nil
	end := p.end(carried)
	p.while(end, 1, carried, func(strip *ir.Block) {
		strip.State = p.NewRewriter(func(v *ir.Value) *ir.Value {
			if w := carried[v]; w != nil {
				return w
			}
			return v
		}).State(header.State)
		if slices.ContainsFunc(header.Values, isPoll) {
			p.block.Insert(p.NewValue(ir.Poll, ir.Void)).State = strip.State
		}
		p.buildStrip(p.scalar(ir.Min, ir.Int, end, p.plus(carried[p.counter.Index], stripLength)), turns/lanes, carried)
	})
	p.block.Succs, header.Preds[0] = []*ir.Block{header}, p.block
	for _, phi := range header.Phis {
		phi.Args[0] = carried[phi]
	}
	for _, b := range p.loop.Blocks {
		b.Frequency *= min(lanes/2, leastVectorTurns/2) / turns
	}
}

// signMask returns what a vector of floats is combined with, by Xor for Neg and by And for Abs.
func (p *vectorPlan) signMask(v *ir.Value) *ir.Value {
	switch sign := int64(-1) << (widthOf(v) - 1); {
	case !v.Type.IsFloat():
		return p.Const(v.Type, 0)
	case v.Op == ir.Neg:
		return p.Const(v.Type, sign)
	default:
		return p.Const(v.Type, ^sign)
	}
}

func (p *vectorPlan) buildStrip(stop *ir.Value, vectors float64, carried map[*ir.Value]*ir.Value) {
	p.broadcasts = map[*ir.Value]*ir.Value{}
	for _, v := range p.body {
		if p.needed[v] && (v.Op == ir.Neg || v.Op == ir.Abs && v.Type.IsFloat()) {
			p.broadcast(p.signMask(v))
		}
		for _, arg := range v.Args {
			if p.needed[arg] && p.isInvariant(arg) {
				p.broadcast(arg)
			}
		}
	}
	before := make([]*ir.Value, len(p.reductions))
	for i, r := range p.reductions {
		neutral := carried[r.phi] // for the ops to which a second time makes no difference
		if before[i] = neutral; r.op == ir.Add || r.op == ir.Xor {
			neutral = p.Const(r.phi.Type, 0)
		}
		p.broadcast(neutral)
		carried[r.phi] = p.broadcasts[neutral]
	}
	if vectors >= 2*vectorsPerTurn && len(p.body) <= largestVectorBody/2 {
		p.while(p.plus(stop, (1-vectorsPerTurn)*int32(p.lanes)), vectors/vectorsPerTurn, carried, func(*ir.Block) { p.buildTurns(vectorsPerTurn, carried) })
		vectors = vectorsPerTurn / 2
	}
	p.while(stop, vectors, carried, func(*ir.Block) { p.buildTurns(1, carried) })
	for i, r := range p.reductions {
		v, t := carried[r.phi], r.phi.Type
		lanes, size := ir.Lanes{Kind: p.laneKind(t)}, int64(4*t.Slots())
		for half := int64(p.lanes) * size / 2; half >= size; half /= 2 {
			upper := p.vector(ir.UpperLanes, ir.Vector, lanes, v)
			upper.Imm, v = half, p.lanewise(r.op, t, v, upper)
		}
		carried[r.phi] = p.scalar(r.op, t, before[i], p.vector(ir.FirstLane, t, lanes, v))
	}
	p.block.Insert(p.NewValue(ir.EndVectors, ir.Void))
}

// buildTurns does some vectors of turns, one after the other.
func (p *vectorPlan) buildTurns(times int, carried map[*ir.Value]*ir.Value) {
	vectors, sums := map[*ir.Value]*ir.Value{}, make([]*ir.Value, len(p.reductions))
	of := func(v *ir.Value) *ir.Value {
		if p.isInvariant(v) {
			return p.broadcasts[v]
		}
		return vectors[v]
	}
	for turn := range times {
		for _, v := range p.body {
			switch {
			case v.Op == ir.StoreElement:
				p.access(ir.VectorStore, ir.Void, v, turn, v.Args[0], p.indexAt(v.Args[1], carried), of(v.Args[2]))
			case !p.needed[v]:
			case v.Op == ir.LoadElement:
				vectors[v] = p.access(ir.VectorLoad, ir.Vector, v, turn, v.Args[0], p.indexAt(v.Args[1], carried))
			default:
				vectors[v] = p.compute(v, of)
			}
		}
		// Terms are combined with each other first, so that the turns wait for one op only.
		for i, r := range p.reductions {
			for _, t := range r.terms {
				switch {
				case t.op == ir.Sub:
					carried[r.phi] = p.lanewise(ir.Sub, r.phi.Type, carried[r.phi], of(t.value))
				case sums[i] == nil:
					sums[i] = of(t.value)
				default:
					sums[i] = p.lanewise(r.op, r.phi.Type, sums[i], of(t.value))
				}
			}
		}
	}
	for i, r := range p.reductions {
		if sums[i] != nil {
			carried[r.phi] = p.lanewise(r.op, r.phi.Type, carried[r.phi], sums[i])
		}
	}
	for _, phi := range p.loop.Header.Phis {
		if p.isIndexPhi(phi) {
			carried[phi] = p.scalar(ir.Add, ir.Int, carried[phi], p.Int(int32(times)*int32(p.lanes)))
		}
	}
}

func (p *vectorPlan) access(op ir.Op, t ir.Type, original *ir.Value, turn int, args ...*ir.Value) *ir.Value {
	v := p.vector(op, t, ir.Lanes{Kind: p.laneKind(ir.TypeOf(original.Kind))}, args...)
	v.Kind, v.Imm = original.Kind, int64(turn)*int64(p.lanes)
	return v
}

func (p *vectorPlan) compute(v *ir.Value, of func(*ir.Value) *ir.Value) *ir.Value {
	x, t := of(v.Args[0]), v.Type
	switch {
	case v.Op == ir.Narrow:
		return x
	case v.Op == ir.Neg && t.IsFloat():
		return p.lanewise(ir.Xor, t, x, of(p.signMask(v)))
	case v.Op == ir.Neg:
		return p.lanewise(ir.Sub, t, of(p.signMask(v)), x)
	case v.Op == ir.Abs && t.IsFloat():
		return p.lanewise(ir.And, t, x, of(p.signMask(v)))
	case v.Op >= ir.Shl && v.Op <= ir.Ushr:
		return p.lanewise(v.Op, t, x, v.Args[1])
	case len(v.Args) == 2:
		return p.lanewise(v.Op, t, x, of(v.Args[1]))
	}
	w := p.lanewise(v.Op, t, x)
	w.Kind = p.laneKind(v.Args[0].Type)
	return w
}
