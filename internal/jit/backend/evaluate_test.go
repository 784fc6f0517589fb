package backend

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/mem"
)

// evaluator is the plain statement of what a graph means. It holds 32-bit values sign-extended.
type evaluator struct {
	*world
	values []int64
}

func normal(t ir.Type, n int64) int64 {
	if t.Slots() == 1 {
		return int64(int32(n))
	}
	return n
}

func toFloat(t ir.Type, n int64) float64 { return (&ir.Value{Type: t, Imm: n}).Number() }

func fromFloat(t ir.Type, x float64) int64 {
	if t == ir.Float {
		return int64(int32(math.Float32bits(float32(x))))
	}
	return int64(math.Float64bits(x))
}

func truthOf(b bool) int64 {
	if b {
		return 1
	}
	return 0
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
				e.values[v.ID] = normal(v.Type, arguments[v.Imm])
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
				way = int(truthOf(x == 0))
			case ir.Switch:
				if i := slices.Index(ir.AuxOf[*ir.Cases](v).Keys, int32(x)); i >= 0 {
					way = ir.AuxOf[*ir.Cases](v).Targets[i]
				}
			default:
				e.values[v.ID] = normal(v.Type, e.execute(v, x, y))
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
	load := func() int64 { return normal(ir.TypeOf(v.Kind), int64(object.Load(offset, v.Kind))) }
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
		return truthOf(mem.Low[class.Class](x).Get().IsSubtypeOf(mem.Low[class.Class](y).Get()))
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
			return truthOf(stores)
		}
		return old
	case ir.Select:
		return e.argument(v, int(1+truthOf(x == 0)))
	case ir.Bitcast:
		return x
	default:
		if t := v.Args[0].Type; t.IsFloat() {
			return computeFloat(v, toFloat(t, x), toFloat(t, y), toFloat(t, last))
		}
		return computeInteger(v, x, y)
	}
	return 0
}

func computeFloat(v *ir.Value, x, y, z float64) int64 {
	switch unordered := math.IsNaN(x) || math.IsNaN(y); {
	case v.Op == ir.Compare && unordered:
		return truthOf(v.Cond()&ir.Unordered != 0)
	case v.Op == ir.Compare:
		return truthOf(v.Cond()&(ir.Less<<(1+cmp.Compare(x, y))) != 0)
	case v.Op == ir.Compare3 && unordered:
		return v.Imm
	case v.Op == ir.Compare3:
		return int64(cmp.Compare(x, y))
	case !v.Type.IsFloat() && unordered:
		return 0
	case !v.Type.IsFloat():
		most := int64(1)<<(32*v.Type.Slots()-1) - 1
		n, _ := big.NewFloat(x).Int64()
		return min(max(n, ^most), most)
	}
	rounded := [...]float64{math.RoundToEven(x), math.Floor(x), math.Ceil(x)}[v.Imm]
	return fromFloat(v.Type, map[ir.Op]float64{
		ir.Add: x + y, ir.Sub: x - y, ir.Mul: x * y, ir.Div: x / y, ir.Rem: math.Mod(x, y), ir.Neg: -x, ir.Abs: math.Abs(x),
		ir.Sqrt: math.Sqrt(x), ir.Fma: math.FMA(x, y, z), ir.Round: rounded, ir.Convert: x,
	}[v.Op])
}

func computeInteger(v *ir.Value, x, y int64) int64 {
	width := 32 * v.Args[0].Type.Slots()
	unsigned := func(n int64) uint64 { return uint64(n) << (64 - width) >> (64 - width) }
	high := func(a, b *big.Int) int64 {
		return int64(a.Rsh(a.Mul(a, b), uint(width)).And(a, new(big.Int).SetUint64(math.MaxUint64)).Uint64())
	}
	order, count := cmp.Compare(x, y), int(y)&(width-1)
	switch v.Op {
	case ir.Compare:
		if v.Cond()&ir.Unsigned != 0 {
			order = cmp.Compare(unsigned(x), unsigned(y))
		}
		return truthOf(v.Cond()&(ir.Less<<(1+order)) != 0)
	case ir.Div:
		return x / y
	case ir.Rem:
		return x % y
	case ir.MulHigh:
		return high(big.NewInt(x), big.NewInt(y))
	case ir.UnsignedMulHigh:
		return high(new(big.Int).SetUint64(unsigned(x)), new(big.Int).SetUint64(unsigned(y)))
	case ir.Convert:
		return [...]int64{ir.Int: x, ir.Long: x, ir.Float: fromFloat(ir.Float, float64(float32(x))), ir.Double: fromFloat(ir.Double, float64(x))}[v.Type]
	case ir.Narrow:
		return [...]int64{classfile.Boolean: x & 1, classfile.Byte: int64(int8(x)), classfile.Char: int64(uint16(x)), classfile.Short: int64(int16(x))}[v.Kind]
	}
	return [...]int64{
		ir.Add: x + y, ir.Sub: x - y, ir.Mul: x * y, ir.And: x & y, ir.Or: x | y, ir.Xor: x ^ y, ir.Min: min(x, y), ir.Max: max(x, y),
		ir.Shl: x << count, ir.Shr: x >> count, ir.Ushr: int64(unsigned(x) >> count), ir.Rol: x<<count | int64(unsigned(x)>>(width-count)),
		ir.Neg: -x, ir.Abs: max(x, -x), ir.Compare3: int64(order), ir.OnesCount: int64(bits.OnesCount64(unsigned(x))),
		ir.LeadingZeros: int64(width - bits.Len64(unsigned(x))), ir.TrailingZeros: int64(min(width, bits.TrailingZeros64(unsigned(x)))),
		ir.ReverseBytes: int64(bits.ReverseBytes64(unsigned(x)) >> (64 - width)),
	}[v.Op]
}
