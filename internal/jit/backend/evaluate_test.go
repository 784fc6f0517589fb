package backend

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/irtest"
	"github.com/lungo-vm/lungo/internal/mem"
)

// evaluator is the plain statement of what a graph means. It holds 32-bit values sign-extended.
type evaluator struct {
	*world
	values []int64
}

func (w *world) evaluate(f *ir.Func, arguments map[int64]int64) {
	e := evaluator{w, make([]int64, f.ValueCount())}
	for b, from := f.Blocks[0], 0; ; {
		var incoming []int64
		for _, phi := range b.Phis {
			incoming = append(incoming, e.get(phi.Args[from]))
		}
		for i, phi := range b.Phis {
			e.values[phi.ID] = incoming[i]
		}
		way := 0
		for _, v := range b.Values {
			x, y := e.argument(v, 0), e.argument(v, 1)
			switch v.Op {
			case ir.Param:
				e.values[v.ID] = irtest.Normal(v.Type, arguments[v.Imm])
			case ir.Guard, ir.NullCheck, ir.BoundsCheck:
				if v.Op == ir.BoundsCheck && uint32(x) >= uint32(y) || v.Op != ir.BoundsCheck && x == 0 {
					w.note("exit", ir.Int, int64(ir.AuxOf[ir.Trap](v).BCI))
					e.noteState(v.State)
					return
				}
			case ir.Return:
				w.note("return", v.Args[0].Type, x)
				return
			case ir.If:
				way = int(irtest.TruthOf(x == 0))
			case ir.Switch:
				if i := slices.Index(ir.AuxOf[*ir.Cases](v).Keys, int32(x)); i >= 0 {
					way = ir.AuxOf[*ir.Cases](v).Targets[i]
				}
			default:
				e.values[v.ID] = irtest.Normal(v.Type, e.execute(v, x, y))
			}
		}
		b, from = b.Succs[way], b.PredIndex(way)
	}
}

func (e *evaluator) argument(v *ir.Value, i int) int64 {
	if i >= len(v.Args) {
		return 0
	}
	return e.get(v.Args[i])
}

func (e *evaluator) get(v *ir.Value) int64 {
	switch v.Op {
	case ir.Const:
		return v.Imm
	case ir.ConstClass:
		return int64(mem.LowOf(ir.AuxOf[*class.Class](v)))
	case ir.ConstObject:
		return int64(*heap.Root(ir.AuxOf[*ir.Object](v).Root))
	}
	return e.values[v.ID]
}

func (e *evaluator) noteState(s *ir.State) {
	for ; s != nil; s = s.Caller {
		e.note("bci", ir.Int, int64(s.BCI))
		e.note("locks", ir.Int, int64(len(s.Locks)))
		for _, v := range s.Slots {
			if v != nil && v.Op == ir.Virtual {
				e.note("field", ir.Long, e.get(v.Args[0]))
			} else if v != nil {
				e.note("slot", v.Type, e.get(v))
			}
		}
	}
}

func (e *evaluator) execute(v *ir.Value, x, y int64) int64 {
	object, last := heap.Ref(x), e.argument(v, max(len(v.Args)-1, 0))
	offset := mem.Size(v.Imm)
	if v.Op == ir.LoadElement || v.Op == ir.StoreElement {
		offset = heap.ElementsOffset + mem.Size(y)*mem.Size(v.Kind.Size())
	} else if v.Op >= ir.LoadRaw && v.Op <= ir.FetchAdd {
		offset = mem.Size(y)
	}
	load := func() int64 { return irtest.Normal(ir.TypeOf(v.Kind), int64(object.Load(offset, v.Kind))) }
	switch v.Op {
	case ir.Goto, ir.MonitorEnter, ir.MonitorExit:
	case ir.Poll:
		if e.polling {
			e.noteState(v.State)
		}
	case ir.Call:
		for _, arg := range v.Args {
			e.note("argument", arg.Type, e.get(arg))
		}
		e.noteState(v.During())
		return e.result(v.Type)
	case ir.New, ir.NewArray:
		return int64(e.allocate(ir.AuxOf[*class.Class](v), int32(x)))
	case ir.Length:
		return int64(object.Len())
	case ir.ClassOf:
		return int64(mem.LowOf(object.Class()))
	case ir.IsSubtype:
		return irtest.TruthOf(mem.Low[class.Class](x).Get().IsSubtypeOf(mem.Low[class.Class](y).Get()))
	case ir.Load, ir.LoadElement, ir.LoadRaw:
		return load()
	case ir.Store, ir.StoreElement, ir.StoreRaw:
		object.Store(offset, v.Kind, uint64(last))
	case ir.CompareAndSwap, ir.CompareAndExchange, ir.Exchange, ir.FetchAdd:
		old := load()
		if v.Op == ir.FetchAdd {
			last += old
		}
		stores := v.Op >= ir.Exchange || old == e.argument(v, 2)
		if stores {
			object.Store(offset, v.Kind, uint64(last))
		}
		if v.Op == ir.CompareAndSwap {
			return irtest.TruthOf(stores)
		}
		return old
	case ir.Select:
		return e.argument(v, int(1+irtest.TruthOf(x == 0)))
	case ir.Bitcast:
		return x
	default:
		return irtest.Compute(v, x, y, last)
	}
	return 0
}
