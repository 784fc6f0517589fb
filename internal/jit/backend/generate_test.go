package backend

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/irtest"
)

// generator makes a random structured program whose variables are locals.
type generator struct {
	*rand.Rand
	w      *world
	f      *ir.Func
	b      *ir.Block
	locals []*ir.Value
	arrays map[classfile.Kind]*ir.Value
	params []ir.Type
	last   *ir.State
	calm   bool // makes few calls, so that values stay in registers
}

var numberTypes = []ir.Type{ir.Int, ir.Int, ir.Long, ir.Float, ir.Double}

func pick[T any](r *rand.Rand, among ...T) T { return among[r.IntN(len(among))] }

func generate(w *world, seed uint64) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1)), w: w, f: ir.NewFunc("random"), arrays: map[classfile.Kind]*ir.Value{}}
	g.f.Body, g.b, g.calm = w.body, g.f.Blocks[0], g.IntN(2) == 0
	slot := 0
	for i := range 5 + g.IntN(pick(g.Rand, 3, 12, 50)) {
		t := []ir.Type{ir.Int, ir.Long, ir.Float, ir.Double, ir.Ref}[i%5]
		v := g.op(ir.Param, t)
		v.Imm, slot = int64(slot), slot+t.Slots()
		g.locals, g.params = append(g.locals, v), append(g.params, t)
	}
	for i, kind := range kinds {
		if g.arrays[kind] = g.f.ObjectConstant(w.constants[i]); g.IntN(2) == 0 {
			g.arrays[kind] = g.op(ir.Select, ir.Ref, g.of(ir.Int), g.arrays[kind], g.arrays[kind])
		}
	}
	g.statements(3)
	g.call()
	g.op(ir.Return, ir.Void, pick(g.Rand, g.locals...))
	g.f.Clean()
	return g
}

func (g *generator) op(op ir.Op, t ir.Type, args ...*ir.Value) *ir.Value {
	v := g.b.Append(g.f.NewValue(op, t, args...))
	if op.Has(ir.NeedsState) {
		v.State = g.state()
	}
	return v
}

func (g *generator) state() *ir.State {
	if g.last != nil && g.IntN(3) == 0 {
		return g.last
	}
	var s *ir.State
	for range 1 + g.IntN(2) {
		s = &ir.State{Body: g.w.body, BCI: g.IntN(1000), Caller: s, Slots: []*ir.Value{nil, g.of(ir.Ref)}}
		for range g.IntN(4) {
			s.Slots = append(s.Slots, g.of(pick(g.Rand, numberTypes...)))
		}
	}
	if g.IntN(4) == 0 {
		v := g.f.NewValue(ir.Virtual, ir.Ref, g.of(ir.Long), nil)
		v.Args[1], v.Aux = v, &ir.Shape{Identity: 7, Class: g.w.classes[0], Fields: make([]ir.Field, 2)}
		s.Slots[0], s.Locks = v, []ir.Lock{{Object: v, Elided: true}}
	}
	g.last = s
	return s
}

func randomBits(r *rand.Rand, t ir.Type) int64 {
	if t.IsFloat() {
		x := pick(r, 0, 1, -2.5, math.Copysign(0, -1), 1e19, -3e9, math.Inf(1), math.NaN(), r.NormFloat64(), r.NormFloat64()*100)
		return irtest.FromFloat(t, x)
	}
	return irtest.Normal(t, pick(r, 0, 1, -1, 2, 3, 5, 31, 63, 255, 65535, math.MaxUint32, math.MinInt32, math.MinInt64, 1<<r.IntN(64),
		-1<<r.IntN(64), r.Int64N(200)-100, r.Int64()>>r.IntN(64), -r.Int64()>>r.IntN(64)))
}

// of returns a local or a constant.
func (g *generator) of(t ir.Type) *ir.Value {
	switch {
	case g.IntN(5) > 0:
	case t == ir.Ref:
		return g.f.ObjectConstant(g.w.constants[len(kinds)+g.IntN(instances)])
	default:
		return g.f.Const(t, randomBits(g.Rand, t))
	}
	for {
		if v := pick(g.Rand, g.locals...); v.Type == t {
			return v
		}
	}
}

func (g *generator) set(v *ir.Value) {
	for {
		if i := g.IntN(len(g.locals)); g.locals[i].Type == v.Type {
			g.locals[i] = v
			return
		}
	}
}

func with(v *ir.Value, kind classfile.Kind, imm int64) *ir.Value {
	v.Kind, v.Imm = kind, imm
	return v
}

func (g *generator) condition(depth int) *ir.Value {
	t := pick(g.Rand, ir.Int, ir.Int, ir.Long, ir.Float, ir.Double, ir.Ref)
	switch cond := ir.Cond(g.IntN(8)); g.IntN(8) {
	case 0:
		return g.value(ir.Int, depth)
	case 1:
		super := g.f.ClassConstant(pick(g.Rand, g.w.classes...))
		if g.IntN(3) == 0 {
			super = g.op(ir.Select, ir.Int, g.of(ir.Int), super, g.f.ClassConstant(pick(g.Rand, g.w.classes...)))
		}
		return g.op(ir.IsSubtype, ir.Int, g.op(ir.ClassOf, ir.Int, g.object()), super)
	case 2:
		return with(g.op(ir.Compare, ir.Int, g.condition(depth-1), g.f.Int(0)), 0, int64(pick(g.Rand, ir.Equal, ir.NotEqual)))
	default:
		if t == ir.Ref {
			cond = pick(g.Rand, ir.Equal, ir.NotEqual)
		} else if t.IsFloat() {
			cond |= pick(g.Rand, 0, ir.Unordered)
		} else {
			cond |= pick(g.Rand, 0, ir.Unsigned)
		}
		return with(g.op(ir.Compare, ir.Int, g.value(t, depth), g.value(t, depth)), 0, int64(cond))
	}
}

func (g *generator) check(op ir.Op, args ...*ir.Value) {
	g.op(op, ir.Void, args...).Aux = ir.Trap{Body: g.w.body, BCI: g.IntN(2), Reason: ir.WasNull}
}

// object returns an instance that has been checked for null, which it rarely is.
func (g *generator) object() *ir.Value {
	v := g.of(ir.Ref)
	if g.IntN(60) == 0 {
		v = g.op(ir.Select, ir.Ref, g.of(ir.Int), v, g.f.Null())
	}
	g.check(ir.NullCheck, v)
	return v
}

// place returns the ops and the arguments that load and store something of a kind.
func (g *generator) place(kind classfile.Kind) (load, store ir.Op, args []*ir.Value, imm int64) {
	array := g.arrays[kind]
	index := g.op(ir.And, ir.Int, g.of(ir.Int), g.f.Int(elements/2-1))
	switch g.IntN(7) {
	case 0, 1:
		return ir.Load, ir.Store, []*ir.Value{g.object()}, fieldOffset(kind)
	case 2:
		offset := g.op(ir.Mul, ir.Long, g.op(ir.Convert, ir.Long, index), g.f.Const(ir.Long, int64(kind.Size())))
		return ir.LoadRaw, ir.StoreRaw, []*ir.Value{array, g.op(ir.Add, ir.Long, offset, g.f.Const(ir.Long, int64(heap.ElementsOffset)))}, 0
	case 3:
		index = g.f.Int(g.Int32N(elements))
	case 4:
		k := pick(g.Rand, int32(-2), 3)
		index = g.op(ir.Add, ir.Int, g.op(ir.Sub, ir.Int, index, g.f.Int(k)), g.f.Int(k))
	default:
		g.check(ir.BoundsCheck, index, g.op(ir.Length, ir.Int, array))
		index = pick(g.Rand, index, g.op(ir.Add, ir.Int, index, g.f.Int(2)))
	}
	return ir.LoadElement, ir.StoreElement, []*ir.Value{array, index}, 0
}

func (g *generator) kindOf(t ir.Type) classfile.Kind {
	for {
		if kind := pick(g.Rand, kinds...); ir.TypeOf(kind) == t {
			return kind
		}
	}
}

func (g *generator) value(t ir.Type, depth int) *ir.Value {
	if depth <= 0 || g.IntN(4) == 0 {
		return g.of(t)
	}
	sub := func(t ir.Type) *ir.Value { return g.value(t, depth-1) }
	switch n := g.IntN(12); {
	case n < 3:
		kind := g.kindOf(t)
		load, _, args, imm := g.place(kind)
		return with(g.op(load, t, args...), kind, imm)
	case n == 3 || t == ir.Ref:
		return g.op(ir.Select, t, g.condition(depth-1), sub(t), sub(t))
	case n == 4:
		if from := pick(g.Rand, numberTypes...); from != t {
			return g.op(ir.Convert, t, sub(from))
		} else if t.IsFloat() {
			return g.op(ir.Bitcast, t, sub(t-ir.Float+ir.Int))
		}
		return g.op(ir.Bitcast, t, g.op(ir.Bitcast, t-ir.Int+ir.Float, sub(t)))
	case t == ir.Double && n == 5 && g.w.compiler.Features.FMA:
		return g.op(ir.Fma, t, sub(t), sub(t), sub(t))
	case t.IsFloat() && n == 7 && g.w.compiler.Features.SSE41:
		return with(g.op(ir.Round, t, sub(t)), 0, g.Int64N(3))
	case t.IsFloat() && n == 6:
		return g.op(pick(g.Rand, ir.Neg, ir.Abs, ir.Sqrt), t, sub(t))
	case t.IsFloat():
		return g.op(pick(g.Rand, ir.Add, ir.Sub, ir.Mul, ir.Div, ir.Add, ir.Mul, ir.Rem), t, sub(t), sub(t))
	case n == 5 && t == ir.Int:
		other := pick(g.Rand, numberTypes...)
		switch g.IntN(4) {
		case 0:
			return with(g.op(ir.Compare3, t, sub(other), sub(other)), 0, pick(g.Rand, int64(-1), 1))
		case 1:
			return with(g.op(ir.Narrow, t, sub(t)), pick(g.Rand, classfile.Boolean, classfile.Byte, classfile.Char, classfile.Short), 0)
		case 2:
			return g.condition(depth - 1)
		}
		return g.op(pick(g.Rand, ir.OnesCount, ir.LeadingZeros, ir.TrailingZeros), t, sub(pick(g.Rand, ir.Int, ir.Long)))
	case n == 6:
		return g.op(pick(g.Rand, ir.Shl, ir.Shl, ir.Shr, ir.Ushr, ir.Rol), t, sub(t), pick(g.Rand, sub(ir.Int), g.f.Int(g.Int32N(5))))
	case n == 7:
		divisor := g.f.Const(t, randomBits(g.Rand, t))
		if divisor.Is(0) || g.IntN(3) == 0 {
			divisor = g.op(ir.Or, t, sub(t), g.f.Const(t, 1))
		}
		return g.op(pick(g.Rand, ir.Div, ir.Rem), t, sub(t), divisor)
	case n == 9 && g.IntN(3) == 0:
		return g.op(ir.And, t, sub(t), g.op(ir.Xor, t, sub(t), g.f.Const(t, -1)))
	case n == 8:
		return g.op(pick(g.Rand, ir.Neg, ir.Abs, ir.ReverseBytes), t, sub(t))
	}
	op := pick(g.Rand, ir.Add, ir.Add, ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.Min, ir.Max, ir.MulHigh, ir.UnsignedMulHigh)
	return g.op(op, t, sub(t), sub(t))
}

func (g *generator) call() {
	entry, args := class.DirectEntry(g.w.callee), []*ir.Value{g.of(ir.Ref)}
	for range g.IntN(pick(g.Rand, 3, 12)) {
		args = append(args, g.of(pick(g.Rand, ir.Int, ir.Long, ir.Float, ir.Double, ir.Ref)))
	}
	entry = pick(g.Rand, entry, class.VirtualEntry(g.w.callee), class.SelectorEntry(pick(g.Rand, g.w.selectors...)))
	during := *g.state()
	v := g.op(ir.Call, pick(g.Rand, ir.Int, ir.Long, ir.Float, ir.Double, ir.Ref), args...)
	v.Aux, during.BCI = &ir.CallInfo{Entry: entry, During: &during}, int(v.ID)
	g.set(v)
}

func (g *generator) statements(depth int) {
	for range g.IntN(7) {
		g.statement(depth)
	}
}

func (g *generator) statement(depth int) {
	t := pick(g.Rand, ir.Int, ir.Int, ir.Long, ir.Float, ir.Double, ir.Ref)
	switch n := g.IntN(22); {
	case n < 3:
		kind := g.kindOf(t)
		load, store, args, imm := g.place(kind)
		x := g.value(t, 2)
		if (t == ir.Int || t == ir.Long) && g.IntN(2) == 0 {
			x = g.op(pick(g.Rand, ir.Add, ir.Sub, ir.Xor), t, with(g.op(load, t, args...), kind, imm), x)
		}
		if t.IsFloat() { // the bits of a NaN are not specified
			x = g.op(ir.Select, t, with(g.op(ir.Compare, ir.Int, x, x), 0, int64(ir.Equal)), x, g.f.Number(t, 1))
		}
		with(g.op(store, ir.Void, append(args, x)...), kind, imm).Flags = pick(g.Rand, 0, 0, ir.Volatile)
	case n == 3 && !t.IsFloat():
		kind := map[ir.Type]classfile.Kind{ir.Int: classfile.Int, ir.Long: classfile.Long, ir.Ref: classfile.Reference}[t]
		args := []*ir.Value{g.object(), g.f.Const(ir.Long, fieldOffset(kind)), g.of(t)}
		op := pick(g.Rand, ir.CompareAndSwap, ir.CompareAndExchange, ir.Exchange, ir.FetchAdd)
		if op <= ir.CompareAndExchange {
			args = append(args, g.of(t))
		} else if t == ir.Ref {
			op = ir.Exchange
		}
		if op == ir.CompareAndSwap {
			t = ir.Int
		}
		g.set(with(g.op(op, t, args...), kind, 0))
	case n == 4 && (!g.calm || g.IntN(8) == 0):
		g.call()
	case n == 5:
		v := g.op(ir.New, ir.Ref)
		v.Aux = g.w.classes[0]
		with(g.op(ir.Store, ir.Void, v, g.of(ir.Ref)), classfile.Reference, fieldOffset(classfile.Reference))
		g.set(v)
	case n == 6:
		v := g.op(ir.NewArray, ir.Ref, pick(g.Rand, g.f.Int(3), g.op(ir.And, ir.Int, g.of(ir.Int), g.f.Int(7))))
		v.Aux = g.w.intArray
		g.set(g.op(ir.Length, ir.Int, v))
	case n == 7 && g.IntN(4) == 0:
		g.check(ir.Guard, g.condition(2))
	case n == 8 && depth > 0:
		object := g.object()
		g.op(ir.MonitorEnter, ir.Void, object)
		g.statements(depth - 1)
		g.op(ir.MonitorExit, ir.Void, object)
	case n >= 9 && n < 12 && depth > 0:
		g.branch(depth - 1)
	case n >= 12 && n < 15 && depth > 0:
		g.loop(depth - 1)
	default:
		g.set(g.value(t, g.IntN(4)))
	}
}

func (g *generator) successor(from *ir.Block, share float64) *ir.Block {
	b := g.f.NewBlock()
	b.Frequency, g.last = from.Frequency*share, nil
	from.AddSucc(b)
	return b
}

// branch makes an If or a Switch, some of whose edges go straight to the join.
func (g *generator) branch(depth int) {
	ways := 2
	if g.IntN(4) > 0 {
		g.op(ir.If, ir.Void, g.condition(2))
	} else {
		cases, key, step := &ir.Cases{}, int32(-5), pick(g.Rand, int32(2), 40)
		ways += g.IntN(4)
		for range g.IntN(14) {
			key += 1 + g.Int32N(step)
			cases.Keys, cases.Targets = append(cases.Keys, key), append(cases.Targets, g.IntN(ways))
		}
		g.op(ir.Switch, ir.Void, g.op(ir.Rem, ir.Int, g.of(ir.Int), g.f.Int(key+9))).Aux = cases
	}
	from, join, before := g.b, g.f.NewBlock(), g.locals
	join.Frequency = from.Frequency
	var ends [][]*ir.Value
	for range ways {
		g.b, g.locals = from, slices.Clone(before)
		if g.IntN(3) > 0 {
			g.b = g.successor(from, pick(g.Rand, 0.001, 0.1, 0.5, 0.9))
			g.statements(depth)
			g.op(ir.Goto, ir.Void)
		}
		g.b.AddSucc(join)
		ends = append(ends, g.locals)
	}
	g.b, g.last, g.locals = join, nil, slices.Clone(before)
	for i, v := range before {
		g.locals[i] = g.op(ir.Phi, v.Type)
		for _, end := range ends {
			g.locals[i].Args = append(g.locals[i].Args, end[i])
		}
	}
}

func (g *generator) loop(depth int) {
	before := g.b
	g.op(ir.Goto, ir.Void)
	header := g.successor(before, 10)
	g.b = header
	for i, v := range g.locals {
		g.locals[i] = g.op(ir.Phi, v.Type, v)
	}
	counter := g.op(ir.Phi, ir.Int, g.f.Int(0))
	if g.IntN(2) == 0 {
		g.statements(depth)
	}
	g.op(ir.If, ir.Void, with(g.op(ir.Compare, ir.Int, counter, g.f.Int(g.Int32N(4))), 0, int64(ir.Less)))
	test, atExit := g.b, slices.Clone(g.locals)
	g.b = g.successor(test, 0.9)
	g.statements(depth)
	for range g.IntN(3) { // permutations make cycles of moves
		if i, j := g.IntN(len(g.locals)), g.IntN(len(g.locals)); g.locals[i].Type == g.locals[j].Type {
			g.locals[i], g.locals[j] = g.locals[j], g.locals[i]
		}
	}
	g.op(ir.Poll, ir.Void)
	for i, v := range append(slices.Clone(g.locals), g.op(ir.Add, ir.Int, counter, g.f.Int(1))) {
		header.Phis[i].Args = append(header.Phis[i].Args, v)
	}
	g.op(ir.Goto, ir.Void)
	g.b.AddSucc(header)
	g.b, g.locals = g.successor(test, 0.1), atExit
}
