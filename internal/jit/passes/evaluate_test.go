package passes

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/irtest"
	"github.com/lungo-vm/lungo/internal/mem"
)

// machine runs graphs on a heap of its own, and panics on an unsafe access. When an optimized graph
// deoptimizes, it goes on in the original one, which stands in for the interpreter.
type machine struct {
	original *generator
	heap     []*instance // a reference is an index; 0 is null
	shared   []int64     // what the outside can reach
	cache    int64
	locks    []int64
	values   []int64
	log      []string
	fuel     int
	// countdown is how many safepoints pass before one deoptimizes.
	countdown int
	failed    []ir.Trap
}

type instance struct {
	class  *class.Class
	length int64
	slots  map[int64]int64 // by offset
}

const (
	elementsOffset = 16
	nextOffset     = 16
	outOfFuel      = "out of fuel"
)

func (m *machine) allocate(c *class.Class, length int64) int64 {
	m.heap = append(m.heap, &instance{c, length, map[int64]int64{}})
	return int64(len(m.heap) - 1)
}

func (m *machine) box(x int64) int64 {
	if i := x - lowestCached; m.cache != 0 && i >= 0 && i < irtest.ConstantLength {
		return m.heap[m.cache].slots[elementsOffset+4*i]
	}
	box := m.allocate(m.original.Classes["Box"], 0)
	m.heap[box].slots[8] = x
	return box
}

// run makes arguments from a seed, and returns all that can be seen of a call of f.
func run(original *generator, f *ir.Func, seed uint64, countdown int) *machine {
	m := &machine{original: original, heap: []*instance{nil}, fuel: 3000, countdown: countdown}
	r, classes := rand.New(rand.NewPCG(seed, 3)), original.Classes
	cache := m.allocate(classes["[LBox;"], irtest.ConstantLength)
	for i := range int64(irtest.ConstantLength) {
		m.heap[cache].slots[elementsOffset+4*i] = m.box(i + lowestCached)
	}
	m.cache = cache
	for i := range localCount {
		arg := int64(randomInt(r))
		switch {
		case i < objectLocal:
		case r.IntN(40) == 0:
			arg = 0
		case i == boxLocal:
			arg = m.box(arg)
		case i > objectLocal && i != arrayLocal && i != bytesLocal && r.IntN(3) == 0:
			arg = m.shared[i-1]
		case i >= arrayLocal:
			arg = m.allocate(classes[[...]string{"[I", "[I", "[B"}[i-arrayLocal]], pick[int64](r, 0, 9, 20, 20, 40, 40, 40, 40))
		default:
			arg = m.allocate(classes[pick(r, "A", "B", "B", "B", "B")], 0)
			m.heap[arg].slots[nextOffset] = arg
		}
		m.shared = append(m.shared, arg)
	}
	m.values = make([]int64, f.ValueCount())
	m.execute(f, f.Blocks[0], 0)
	return m
}

// note logs some values, and the graph of the objects that they and the outside reach.
func (m *machine) note(what string, values ...*ir.Value) {
	var text strings.Builder
	seen := []int64{0, m.cache}
	name := func(ref int64) int {
		if !slices.Contains(seen, ref) {
			seen = append(seen, ref)
		}
		return slices.Index(seen, ref)
	}
	for _, v := range values {
		if v.Type == ir.Ref {
			fmt.Fprint(&text, " @", name(m.get(v)))
		} else {
			fmt.Fprint(&text, " ", m.get(v))
		}
	}
	for _, ref := range slices.Concat(m.shared[objectLocal:], m.locks) {
		fmt.Fprint(&text, " ^", name(ref))
	}
	for i := 1; i < len(seen); i++ {
		o := m.heap[seen[i]]
		fmt.Fprintf(&text, " %s*%d", o.class.Name, o.length)
		for offset := int64(8); offset <= 24+4*o.length; offset++ {
			if x := o.slots[offset]; x != 0 && (seen[i] == m.cache || !o.class.IsArray() && offset == nextOffset) {
				fmt.Fprint(&text, ",@", name(x))
			} else if x != 0 {
				fmt.Fprint(&text, ",", offset, "=", x)
			}
		}
	}
	m.log = append(m.log, what+text.String())
}

func (m *machine) get(v *ir.Value) int64 {
	switch v.Op {
	case ir.Const:
		return v.Imm
	case ir.ConstClass:
		return int64(mem.LowOf(ir.AuxOf[*class.Class](v)))
	case ir.ConstObject:
		return m.cache
	default:
		return m.values[v.ID]
	}
}

func (m *machine) execute(f *ir.Func, b *ir.Block, at int) {
	for ; ; at = 0 {
		way := 0
		for _, v := range b.Values[at:] {
			var args [3]int64
			for i, arg := range v.Args {
				args[i] = m.get(arg)
			}
			x, y := args[0], args[1]
			fails := v.Op == ir.Deoptimize || v.Op == ir.BoundsCheck && uint32(x) >= uint32(y) || (v.Op == ir.Guard || v.Op == ir.NullCheck) && x == 0
			if v.Op.Has(ir.Safepoint) && v.Op != ir.Call {
				m.countdown--
			}
			switch {
			case f != m.original.f && (fails || m.countdown == 0):
				m.failed = append(m.failed, ir.AuxOf[ir.Trap](v))
				m.deoptimize(v.State)
				return
			case fails && ir.AuxOf[ir.Trap](v).Reason == ir.Throws:
				m.note(fmt.Sprint("throw at ", v.State.BCI), v.State.Slots...)
				return
			case fails: // the program ends at a branch that the graph lacks
				m.note(fmt.Sprint("leave at ", v.State.BCI), v.State.Slots...)
				return
			case v.Op == ir.Return:
				m.note("return", v.Args...)
				return
			case v.Op == ir.If:
				way = int(irtest.TruthOf(x == 0))
			case v.Op == ir.Switch:
				way = ir.AuxOf[*ir.Cases](v).Target(int32(x))
			default:
				m.values[v.ID] = irtest.Normal(v.Type, m.step(v, x, y, args[max(len(v.Args)-1, 0)]))
			}
		}
		if m.fuel--; m.fuel < 0 {
			m.log = []string{outOfFuel}
			return
		}
		next, edge := b.Succs[way], b.PredIndex(way)
		incoming := make([]int64, len(next.Phis))
		for i, phi := range next.Phis {
			incoming[i] = m.get(phi.Args[edge])
		}
		for i, phi := range next.Phis {
			m.values[phi.ID] = incoming[i]
		}
		b = next
	}
}

func (m *machine) step(v *ir.Value, x, y, last int64) int64 {
	switch v.Op {
	case ir.Goto, ir.Poll, ir.Guard, ir.NullCheck, ir.BoundsCheck:
	case ir.Param:
		return m.shared[v.Imm]
	case ir.Select:
		return [...]int64{last, y}[irtest.TruthOf(x != 0)]
	case ir.MonitorEnter:
		m.locks = append(m.locks, x)
	case ir.MonitorExit:
		if m.locks[len(m.locks)-1] != x {
			panic("unlocks what is not the newest lock")
		}
		m.locks = m.locks[:len(m.locks)-1]
	case ir.Call:
		return m.call(v, x)
	case ir.New, ir.NewArray:
		return m.allocate(ir.AuxOf[*class.Class](v), x)
	case ir.Box:
		return m.box(x)
	case ir.Length:
		return m.heap[x].length
	case ir.ClassOf:
		return int64(mem.LowOf(m.heap[x].class))
	case ir.IsSubtype:
		return irtest.TruthOf(mem.Low[class.Class](x).Get().IsSubtypeOf(mem.Low[class.Class](y).Get()))
	case ir.Load, ir.LoadElement:
		return m.heap[x].slots[offsetIn(m.heap[x], v, y)]
	case ir.Store, ir.StoreElement:
		m.heap[x].store(offsetIn(m.heap[x], v, y), v.Kind, last)
	default:
		return irtest.Compute(v, x, y, last)
	}
	return 0
}

// call publishes its argument, and changes every object that it can get at directly.
func (m *machine) call(v *ir.Value, arg int64) int64 {
	locks := m.locks
	m.locks = nil // whether one is elided cannot be seen
	m.note("call", v.Args...)
	if m.locks = locks; v.Args[0].Type == ir.Ref {
		m.shared = append(m.shared, arg)
	}
	for _, ref := range m.shared[objectLocal:] {
		if o := m.heap[ref]; o != nil && o.class.IsSubtypeOf(m.original.Classes["A"]) {
			o.slots[8] ^= 1
		} else if o != nil && o.length > 0 {
			o.slots[elementsOffset] ^= 1
		}
	}
	return int64(len(m.log))
}

func offsetIn(o *instance, access *ir.Value, index int64) int64 {
	if field := ir.AuxOf[*class.Field](access); field != nil && o.class.IsSubtypeOf(field.Class) {
		return access.Imm
	} else if field != nil || index < 0 || index >= o.length {
		panic("unsafe access: " + access.Definition())
	}
	return elementsOffset + index*int64(access.Kind.Size())
}

func (o *instance) store(offset int64, kind classfile.Kind, x int64) {
	if kind == classfile.Byte {
		x = int64(int8(x))
	}
	o.slots[offset] = x
}

func (m *machine) deoptimize(s *ir.State) {
	made := map[int32]int64{}
	var rebuild func(*ir.Value) int64
	rebuild = func(v *ir.Value) int64 {
		shape := ir.AuxOf[*ir.Shape](v)
		switch {
		case shape == nil:
			return m.get(v)
		case made[shape.Identity] != 0:
		case len(shape.Fields) > 0 && shape.Fields[0] == ir.BoxCache:
			made[shape.Identity] = m.box(m.get(v.Args[1]))
		default:
			ref := m.allocate(shape.Class, int64(shape.Length))
			made[shape.Identity] = ref
			for i, field := range shape.Fields {
				m.heap[ref].store(int64(field.Offset), field.Kind, rebuild(v.Args[i]))
			}
		}
		return made[shape.Identity]
	}
	for i, l := range s.Locks {
		if l.Elided {
			m.locks = slices.Insert(m.locks, i, rebuild(l.Object))
		}
	}
	start, values := m.original.starts[s.BCI], make([]int64, m.original.f.ValueCount())
	for i, v := range s.Slots {
		values[start.slots[i].ID] = rebuild(v)
	}
	m.values = values
	m.execute(m.original.f, start.block, start.at)
}
