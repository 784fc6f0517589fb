package passes

import (
	"cmp"
	"math"
	"slices"

	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// This file builds the loops that vectorize.go plans.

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

func (p *vectorPlan) spread(v *ir.Value) *ir.Value {
	return p.vector(ir.Broadcast, ir.Vector, ir.Lanes{Kind: p.laneKind(v.Type)}, v)
}

// broadcast spreads an invariant for the loops that follow.
func (p *vectorPlan) broadcast(v *ir.Value) {
	if p.broadcasts[v] == nil {
		p.broadcasts[v] = p.spread(v)
	}
}

func (p *vectorPlan) power(factor int32, exponent int64) *ir.Value {
	n := int32(1)
	for range exponent {
		n *= factor
	}
	return p.Int(n)
}

// compareLanes returns all ones in the lanes where x is Equal to y, or Greater.
func (p *vectorPlan) compareLanes(cond ir.Cond, x, y *ir.Value) *ir.Value {
	v := p.lanewise(ir.Compare, ir.Int, x, y)
	v.Imm = int64(cond)
	return v
}

// inLastLane returns a vector that is zero but for an Int in the lane of the latest turn.
func (p *vectorPlan) inLastLane(v *ir.Value) *ir.Value {
	numbers := p.vector(ir.LaneNumbers, ir.Vector, ir.Lanes{Kind: classfile.Int})
	return p.lanewise(ir.And, ir.Int, p.spread(v), p.compareLanes(ir.Equal, numbers, p.spread(p.Int(int32(p.lanes)-1))))
}

// choose returns, lane by lane, x if a Compare holds and else y. Either may be nil, for zero.
func (p *vectorPlan) choose(compare, x, y *ir.Value, of func(*ir.Value) *ir.Value) *ir.Value {
	cond, a, b := compare.Cond(), of(compare.Args[0]), of(compare.Args[1])
	if cond != ir.Less && cond != ir.Equal && cond != ir.Greater {
		cond, x, y = cond.Not(ir.Int), y, x
	}
	if cond == ir.Less {
		cond, a, b = ir.Greater, b, a
	}
	xor := func(x, y *ir.Value) *ir.Value {
		if x == nil || y == nil {
			return cmp.Or(x, y)
		}
		return p.lanewise(ir.Xor, ir.Int, x, y)
	}
	return xor(y, p.lanewise(ir.And, ir.Int, xor(x, y), p.compareLanes(cond, a, b)))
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
		if p.needed[v] && v.Op == ir.Compare {
			p.broadcast(p.Int(1))
		}
		if p.needed[v] && (v.Op == ir.Neg || v.Op == ir.Abs && v.Type.IsFloat()) {
			p.broadcast(p.signMask(v))
		}
		for _, arg := range v.Args {
			if p.needed[arg] && p.isConsecutive(arg) && p.laneNumbers == nil {
				p.laneNumbers = p.vector(ir.LaneNumbers, ir.Vector, ir.Lanes{Kind: classfile.Int})
			}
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
		if carried[r.phi] = p.broadcasts[neutral]; r.factor != 1 {
			carried[r.phi], before[i] = p.inLastLane(before[i]), neutral
			p.broadcast(p.power(r.factor, int64(p.lanes)))
		}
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
			if upper.Imm = half; r.factor != 1 { // the lower lanes have the earlier turns
				v = p.lanewise(ir.Mul, t, v, p.spread(p.power(r.factor, half/size)))
			}
			v = p.lanewise(r.op, t, v, upper)
		}
		carried[r.phi] = p.scalar(r.op, t, before[i], p.vector(ir.FirstLane, t, lanes, v))
	}
	p.block.Insert(p.NewValue(ir.EndVectors, ir.Void))
}

// buildTurns does some vectors of turns, one after the other.
func (p *vectorPlan) buildTurns(times int, carried map[*ir.Value]*ir.Value) {
	vectors, sums := map[*ir.Value]*ir.Value{}, make([]*ir.Value, len(p.reductions))
	for turn := range times {
		clear(vectors)
		of := func(v *ir.Value) *ir.Value {
			if p.isInvariant(v) {
				return p.broadcasts[v]
			} else if vectors[v] == nil { // it is consecutive
				first := p.scalar(ir.Add, ir.Int, p.indexAt(v, carried), p.Int(int32(turn)*int32(p.lanes)))
				vectors[v] = p.lanewise(ir.Add, ir.Int, p.spread(first), p.laneNumbers)
			}
			return vectors[v]
		}
		for _, v := range p.body {
			switch {
			case v.Op == ir.StoreElement:
				p.access(ir.VectorStore, ir.Void, v, turn, v.Args[0], p.indexAt(v.Args[1], carried), of(v.Args[2]))
			case !p.needed[v] || p.isConsecutive(v):
			case v.Op == ir.LoadElement:
				vectors[v] = p.access(ir.VectorLoad, ir.Vector, v, turn, v.Args[0], p.indexAt(v.Args[1], carried))
			default:
				vectors[v] = p.compute(v, of)
			}
		}
		// Terms are combined with each other first, so that the turns wait for one op only.
		for i, r := range p.reductions {
			if r.factor != 1 {
				carried[r.phi] = p.lanewise(ir.Mul, ir.Int, carried[r.phi], of(p.power(r.factor, int64(p.lanes))))
			}
			for _, t := range r.terms {
				x := of(t.value)
				if t.condition != nil && t.when {
					x = p.choose(t.condition, x, nil, of)
				} else if t.condition != nil {
					x = p.choose(t.condition, nil, x, of)
				}
				switch {
				case t.op == ir.Sub || r.factor != 1:
					carried[r.phi] = p.lanewise(t.op, r.phi.Type, carried[r.phi], x)
				case sums[i] == nil:
					sums[i] = x
				default:
					sums[i] = p.lanewise(r.op, r.phi.Type, sums[i], x)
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
	if v.Op == ir.Select {
		return p.choose(v.Args[0], of(v.Args[1]), of(v.Args[2]), of)
	}
	x, t := of(v.Args[0]), v.Type
	switch {
	case v.Op == ir.Compare:
		return p.choose(v, of(p.Int(1)), nil, of)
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
