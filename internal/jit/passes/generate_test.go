package passes

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/irtest"
)

// The locals of a random program. Loops add their counters and limits after these.
const (
	intLocals   = 4
	longLocal   = intLocals
	objectLocal = longLocal + 1 // three of class A
	arrayLocal  = objectLocal + 3
	bytesLocal  = arrayLocal + 2
	boxLocal    = bytesLocal + 1
	localCount  = boxLocal + 1

	lowestCached = -2
)

// generator makes a random structured program, as the front end would. Its statements have at most
// one effect, which comes last, so each can be run again from the state before it.
type generator struct {
	*rand.Rand
	*irtest.World
	f      *ir.Func
	b      *ir.Block
	cache  *ir.Value
	locals []*ir.Value
	locks  []ir.Lock
	state  *ir.State
	// starts says, by a state's BCI, where it is and what its slots stand for.
	starts []start
	// local makes objects escape less often.
	local bool
}

type start struct {
	block *ir.Block
	at    int
	slots []*ir.Value
}

func pick[T any](r *rand.Rand, among ...T) T { return among[r.IntN(len(among))] }

func generate(seed uint64) *generator {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 2)), World: irtest.Sample(), f: ir.NewFunc("random")}
	g.b, g.local = g.f.Blocks[0], g.IntN(2) == 0
	g.cache = g.f.ObjectConstant(&ir.Object{Class: g.Classes["[LBox;"], Length: irtest.ConstantLength})
	for i, name := range [localCount]string{objectLocal: "A", "A", "A", "[I", "[I", "[B", "Box"} {
		v := g.op(ir.Param, [...]ir.Type{ir.Int, ir.Long, ir.Ref}[min(max(i-intLocals+1, 0), 2)])
		v.Imm, v.Class, g.locals = int64(i), g.Classes[name], append(g.locals, v)
	}
	for range g.IntN(4) {
		g.begin()
		g.allocate()
	}
	g.statements(3, 8)
	g.begin()
	g.op(ir.Return, ir.Void, g.locals[g.IntN(localCount)])
	return g
}

func (g *generator) begin() *ir.State {
	g.state = &ir.State{BCI: len(g.starts), Slots: slices.Clone(g.locals), Locks: slices.Clone(g.locks)}
	g.starts = append(g.starts, start{g.b, len(g.b.Values), slices.Clone(g.locals)})
	return g.state
}

func (g *generator) op(op ir.Op, t ir.Type, args ...*ir.Value) *ir.Value {
	v := g.b.Append(g.f.NewValue(op, t, args...))
	if op.Has(ir.NeedsState|ir.Writes) && op != ir.MonitorExit {
		v.State = g.state
	}
	return v
}

func (g *generator) check(op ir.Op, reason ir.Reason, args ...*ir.Value) {
	g.op(op, ir.Void, args...).Aux = ir.Trap{BCI: g.state.BCI, Reason: reason}
}

func (g *generator) nonNull(v *ir.Value) *ir.Value {
	g.check(ir.NullCheck, ir.Throws, v)
	return v
}

func (g *generator) compare(x *ir.Value, cond ir.Cond, y *ir.Value) *ir.Value {
	v := g.op(ir.Compare, ir.Int, x, y)
	v.Imm = int64(cond)
	return v
}

func (g *generator) object() *ir.Value { return g.locals[objectLocal+g.IntN(3)] }

func randomInt(r *rand.Rand) int32 {
	if r.IntN(12) == 0 {
		return pick[int32](r, math.MaxInt32, math.MinInt32, math.MaxInt32-2, math.MinInt32+1, 255, 31, -1, 1<<r.IntN(32))
	}
	return r.Int32N(11) - 2
}

func (g *generator) small(n int32) *ir.Value { return g.f.Int(g.Int32N(n)) }

// variable prefers the counters of loops.
func (g *generator) variable() *ir.Value {
	if n := len(g.locals) - localCount; n > 0 && g.IntN(3) > 0 {
		return g.locals[localCount+2*g.IntN(n/2)]
	}
	return g.locals[g.IntN(intLocals)]
}

func (g *generator) index(length *ir.Value) *ir.Value {
	switch x := g.variable(); g.IntN(9) {
	case 0, 1:
		return g.small(3)
	case 2:
		return g.op(ir.Add, ir.Int, x, g.small(3))
	case 3:
		return g.op(pick(g.Rand, ir.Add, ir.Sub, ir.Mul), ir.Int, x, pick(g.Rand, g.variable(), g.small(3)))
	case 4, 5:
		return g.op(ir.And, ir.Int, x, pick(g.Rand, g.small(4), g.op(ir.Add, ir.Int, length, g.f.Int(-1))))
	default:
		return x
	}
}

// place checks a field or an element, and returns a load of it that is in no block.
func (g *generator) place(t ir.Type) *ir.Value {
	if t == ir.Int && g.IntN(2) == 0 {
		slot := arrayLocal + g.IntN(3)
		array := g.nonNull(g.locals[slot])
		length := g.op(ir.Length, ir.Int, array)
		load := g.f.NewValue(ir.LoadElement, t, array, g.index(length))
		g.check(ir.BoundsCheck, ir.Throws, load.Args[1], length)
		load.Kind = [...]classfile.Kind{classfile.Int, classfile.Int, classfile.Byte}[slot-arrayLocal]
		return load
	}
	load := g.f.NewValue(ir.Load, t, g.nonNull(g.object()))
	field := g.Fields[map[ir.Type]string{ir.Int: pick(g.Rand, "i", "i", "b"), ir.Long: "j", ir.Ref: "next"}[t]]
	if t == ir.Long {
		g.check(ir.Guard, ir.Throws, g.isB(load.Args[0]))
	}
	if t == ir.Ref {
		load.Class = g.Classes["A"]
	}
	load.Aux, load.Kind, load.Imm = field, field.Kind, int64(field.Offset)
	return load
}

func (g *generator) isB(object *ir.Value) *ir.Value {
	c, b := g.op(ir.ClassOf, ir.Int, object), g.f.ClassConstant(g.Classes["B"])
	if g.IntN(2) == 0 {
		return g.compare(c, ir.Equal, b)
	}
	return g.op(ir.IsSubtype, ir.Int, c, b)
}

func (g *generator) number(t ir.Type, depth int) *ir.Value {
	sub := func(t ir.Type) *ir.Value { return g.number(t, depth-1-g.IntN(2)) }
	switch n := g.IntN(14); {
	case depth <= 0 && n < 5:
		return g.f.Const(t, int64(randomInt(g.Rand)))
	case depth <= 0 && t == ir.Long:
		return g.locals[longLocal]
	case depth <= 0:
		return g.variable()
	case n < 3 && (t == ir.Int || n == 0):
		return g.b.Append(g.place(t))
	case n == 3 || t == ir.Long && n < 8:
		return g.op(ir.Convert, t, sub(ir.Int+ir.Long-t))
	case n == 4:
		v := g.op(ir.Load, t, g.nonNull(g.locals[boxLocal]))
		v.Aux, v.Kind, v.Imm, v.Flags = g.Fields["value"], classfile.Int, 8, ir.Immutable
		return v
	case n == 5:
		v := g.op(ir.Narrow, t, sub(t))
		v.Kind = pick(g.Rand, classfile.Boolean, classfile.Byte, classfile.Char, classfile.Short)
		return v
	case n == 6:
		return g.op(ir.Length, t, g.nonNull(g.locals[arrayLocal+g.IntN(3)]))
	case n == 7:
		return pick(g.Rand, g.condition(), g.op(pick(g.Rand, ir.Neg, ir.Abs), t, sub(t)))
	case n == 8:
		divisor := pick(g.Rand, sub(t), g.f.Const(t, 2<<g.IntN(3)), g.f.Const(t, 3))
		g.check(ir.Guard, ir.Throws, g.compare(divisor, ir.NotEqual, g.f.Const(t, 0)))
		return g.op(pick(g.Rand, ir.Div, ir.Rem), t, sub(t), divisor)
	case n == 9:
		return g.op(pick(g.Rand, ir.Shl, ir.Shr, ir.Ushr), t, sub(t), sub(ir.Int))
	}
	return g.op(pick(g.Rand, ir.Add, ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.Min, ir.Max), t, sub(t), sub(t))
}

func (g *generator) condition() *ir.Value {
	switch g.IntN(12) {
	case 0:
		return g.compare(g.object(), pick(g.Rand, ir.Equal, ir.NotEqual), pick(g.Rand, g.f.Null(), g.object()))
	case 1:
		return g.isB(g.nonNull(g.object()))
	case 2:
		return g.compare(g.locals[0], pick(g.Rand, ir.Equal, ir.NotEqual), g.small(2))
	}
	t := pick(g.Rand, ir.Int, ir.Int, ir.Int, ir.Long)
	return g.compare(g.number(t, g.IntN(3)), ir.Cond(1+g.IntN(6))|pick(g.Rand, 0, 0, 0, 0, ir.Unsigned), g.number(t, g.IntN(2)))
}

func (g *generator) allocate() {
	var v *ir.Value
	switch slot := objectLocal + g.IntN(localCount-objectLocal); {
	case slot == boxLocal:
		v = g.op(ir.Box, ir.Ref, g.number(ir.Int, 1), g.cache)
		v.Aux, v.Imm, v.Class, g.locals[slot] = g.Fields["value"], lowestCached, g.Classes["Box"], v
	case slot >= arrayLocal:
		v = g.op(ir.NewArray, ir.Ref, pick(g.Rand, g.f.Int(4), g.f.Int(12), g.op(ir.And, ir.Int, g.variable(), g.f.Int(31))))
		v.Class = g.Classes[[...]string{"[I", "[I", "[B"}[slot-arrayLocal]]
		v.Aux, g.locals[slot] = v.Class, v
	default:
		v = g.op(ir.New, ir.Ref)
		v.Class = g.Classes[pick(g.Rand, "A", "B", "B", "B")]
		v.Aux, g.locals[slot] = v.Class, v
	}
	v.Flags = ir.NonNull | ir.Exact
}

func (g *generator) store(t ir.Type) {
	x := g.object()
	if t != ir.Ref {
		x = g.number(t, g.IntN(3))
	}
	load := g.place(t)
	if t == ir.Int && g.IntN(3) == 0 {
		x = g.op(ir.Add, t, g.b.Append(load), x)
	}
	v := g.op(load.Op+1, ir.Void, append(slices.Clone(load.Args), x)...)
	v.Aux, v.Kind, v.Imm = load.Aux, load.Kind, load.Imm
}

func (g *generator) statements(depth, most int) {
	for range 1 + g.IntN(most) {
		g.begin()
		g.statement(depth)
	}
}

func (g *generator) statement(depth int) {
	switch n := g.IntN(28); {
	case n < 5:
		g.store(pick(g.Rand, ir.Int, ir.Int, ir.Int, ir.Int, ir.Ref, ir.Ref, ir.Long))
	case n < 8:
		g.allocate()
	case n == 8 && (!g.local || g.IntN(4) == 0):
		v := g.op(ir.Call, ir.Int, g.locals[g.IntN(localCount)])
		v.Aux, g.locals[1] = &ir.CallInfo{Entry: class.DirectEntry(g.Methods["A.call"]), During: g.state}, v
	case n == 9:
		g.locals[objectLocal+g.IntN(3)] = g.object()
	case n == 10 && g.IntN(2) == 0:
		g.locals[objectLocal+g.IntN(3)] = g.b.Append(g.place(ir.Ref))
	case n == 11:
		g.locals[0] = g.small(2)
	case n == 12 && g.IntN(2) == 0:
		g.check(ir.Guard, ir.Unreached, pick(g.Rand, g.condition(), g.locals[0]))
	case n == 13:
		g.locals[longLocal] = g.number(ir.Long, 2)
	case n == 14:
		g.locals[2] = g.op(ir.Add, ir.Int, g.locals[2], g.f.Int(1))
	case n == 15 && depth > 0:
		g.lock(depth - 1)
	case n >= 16 && n < 21 && depth > 0:
		g.branch(depth - 1)
	case n >= 21 && n < 25 && depth > 0:
		g.loop(depth - 1)
	default:
		g.locals[g.IntN(intLocals)] = g.number(ir.Int, 1+g.IntN(2))
	}
}

// lock keeps its object in a pair of extra locals, after an Int.
func (g *generator) lock(depth int) {
	object, n := g.nonNull(g.object()), len(g.locals)
	g.op(ir.MonitorEnter, ir.Void, object)
	g.locks, g.locals = append(slices.Clip(g.locks), ir.Lock{Object: object}), append(g.locals, g.locals[0], object)
	g.statements(depth, 3)
	g.op(ir.MonitorExit, ir.Void, object)
	g.locks, g.locals = g.locks[:len(g.locks)-1], g.locals[:n]
}

func (g *generator) successor(from *ir.Block, share float64) {
	g.b = g.f.NewBlock()
	g.b.Frequency = from.Frequency * share
	from.AddSucc(g.b)
}

type edge struct {
	from   *ir.Block
	locals []*ir.Value
}

func (g *generator) leave() edge {
	g.op(ir.Goto, ir.Void)
	return edge{g.b, slices.Clone(g.locals)}
}

func (g *generator) join(edges []edge, locals int) {
	g.b, g.locals = g.f.NewBlock(), slices.Clone(edges[0].locals[:locals])
	for _, e := range edges {
		e.from.AddSucc(g.b)
		g.b.Frequency += e.from.Frequency
	}
	for i, v := range g.locals {
		if slices.ContainsFunc(edges, func(e edge) bool { return e.locals[i] != v }) {
			g.locals[i] = g.op(ir.Phi, v.Type)
			for _, e := range edges {
				g.locals[i].Args = append(g.locals[i].Args, e.locals[i])
			}
		}
	}
	if g.IntN(5) > 0 {
		g.b.State = g.begin()
	}
}

func (g *generator) branch(depth int) {
	ways := 2
	if g.IntN(6) > 0 {
		g.op(ir.If, ir.Void, g.condition())
	} else {
		ways = 3
		g.op(ir.Switch, ir.Void, g.locals[g.IntN(2)]).Aux = &ir.Cases{Keys: []int32{0, 1, 3}, Targets: []int{1, 2, 1}}
	}
	from, before, edges := g.b, g.locals, []edge(nil)
	for range ways {
		g.locals = slices.Clone(before)
		if g.successor(from, 1/float64(ways)); g.IntN(4) > 0 {
			g.statements(depth, pick(g.Rand, 1, 3))
		}
		if g.IntN(3) == 0 {
			g.locals[0] = g.small(2)
		}
		edges = append(edges, g.leave())
	}
	g.join(edges, len(before))
}

func (g *generator) loop(depth int) {
	n, step, cond := len(g.locals), pick[int32](g.Rand, 1, 1, 1, 2, 3), pick(g.Rand, ir.Less, ir.Less, ir.LessEqual)
	first := pick(g.Rand, g.f.Int(0), g.f.Int(0), g.small(3), g.variable())
	limit := pick(g.Rand, g.small(6), g.variable(), g.op(ir.Length, ir.Int, g.nonNull(g.locals[arrayLocal])), g.op(ir.Add, ir.Int, first, g.small(12)))
	if g.IntN(4) == 0 {
		first, limit, step, cond = g.op(ir.Add, ir.Int, limit, g.f.Int(-1)), first, -step, cond.Swapped()
	}
	g.locals = append(g.locals, first, limit)
	entry := g.leave()
	g.successor(entry.from, pick(g.Rand, 3.0, 10, 100))
	header, phis := g.b, map[int]*ir.Value{}
	for i, v := range g.locals {
		if i < localCount || i == n {
			g.locals[i] = g.op(ir.Phi, v.Type, v)
			phis[i] = g.locals[i]
		}
	}
	header.State = g.begin()
	g.op(ir.Poll, ir.Void)
	var exits []edge
	exitUnless := func(condition *ir.Value) {
		test := g.b
		g.op(ir.If, ir.Void, condition)
		g.successor(test, 0.9)
		body := g.b
		g.successor(test, entry.from.Frequency/test.Frequency)
		exits, g.b = append(exits, g.leave()), body
	}
	next := func() { g.locals[n] = g.op(ir.Add, ir.Int, g.locals[n], g.f.Int(step)) }
	repeat := func() {
		for i, phi := range phis {
			phi.Args = append(phi.Args, g.locals[i])
		}
		g.leave().from.AddSucc(header)
	}
	form := g.IntN(8)
	if form == 0 {
		next()
	}
	if form == 1 {
		g.check(ir.Guard, ir.Unreached, g.compare(g.locals[n], cond, limit))
	} else if form != 2 {
		exitUnless(g.compare(g.locals[n], cond, limit))
	}
	if g.statements(depth, 3); form == 1 || form == 3 {
		g.begin()
		exitUnless(g.condition())
	}
	if form != 0 {
		next()
	}
	if form == 2 {
		exitUnless(g.compare(g.locals[n], cond, limit))
	} else if test := g.b; form == 4 { // a second way back
		g.op(ir.If, ir.Void, g.locals[0])
		g.successor(test, 0.5)
		repeat()
		g.successor(test, 0.5)
		g.statements(0, 2)
	}
	repeat()
	g.join(exits, n)
}
