package native

import (
	"fmt"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// form says how a Go value differs from the slot that holds it.
type form uint8

const (
	plain form = iota // the low bytes of the slot
	handle
	mirror
	signed8
	signed16
)

// goType is what an adapter needs to know about the type of an argument or result.
type goType struct {
	kind classfile.Kind
	form form
}

func typeOf[T any]() goType {
	switch any((*T)(nil)).(type) {
	case *bool:
		return goType{classfile.Boolean, plain}
	case *int8:
		return goType{classfile.Byte, signed8}
	case *uint16:
		return goType{classfile.Char, plain}
	case *int16:
		return goType{classfile.Short, signed16}
	case *int32:
		return goType{classfile.Int, plain}
	case *int64:
		return goType{classfile.Long, plain}
	case *float32:
		return goType{classfile.Float, plain}
	case *float64:
		return goType{classfile.Double, plain}
	case *heap.Ref:
		return goType{classfile.Reference, plain}
	case *vm.Handle:
		return goType{classfile.Reference, handle}
	case **class.Class:
		return goType{classfile.Reference, mirror}
	}
	panic(fmt.Sprintf("%T is no type for a native method", *new(T)))
}

// parameter says where an argument is, and in what form the function wants it.
type parameter struct {
	slot uint8
	form form
}

// signature is a method's descriptor, matched with a Go function's types.
type signature struct {
	parameters []parameter
	mirrors    []uint8 // the slots that must not be null
	result     form
}

func match(m *class.Method, result goType, parameters ...goType) *signature {
	var kinds []classfile.Kind
	if !m.IsStatic() {
		kinds = append(kinds, classfile.Reference)
	}
	for p := range classfile.Parameters(m.Descriptor) {
		kinds = append(kinds, classfile.KindOf(p))
	}
	fits := len(kinds) == len(parameters) && result.kind == m.Result
	s, slot := &signature{result: result.form}, uint8(0)
	for i, p := range parameters {
		fits = fits && p.kind == kinds[i]
		s.parameters = append(s.parameters, parameter{slot, p.form})
		if p.form == mirror {
			s.mirrors = append(s.mirrors, slot)
		}
		slot += uint8(p.kind.Slots())
	}
	if !fits {
		panic("the Go function for " + m.String() + " has other types")
	}
	return s
}

// guard adds the null checks for the arguments that become a *class.Class.
func (s *signature) guard(f vm.NativeFunc) vm.NativeFunc {
	if len(s.mirrors) == 0 {
		return f
	}
	return func(t *vm.Thread, args []uint64) (uint64, error) {
		for _, slot := range s.mirrors {
			if heap.Ref(args[slot]) == 0 {
				return 0, t.Throw(library.NullPointerException, "")
			}
		}
		return f(t, args)
	}
}

func (s *signature) bits(args []uint64, i int) uint64 {
	switch p := s.parameters[i]; p.form {
	case handle:
		return uint64(vm.SlotHandle(&args[p.slot]))
	case mirror:
		return uint64(mem.AddrOf(heap.Ref(args[p.slot]).Described()))
	default:
		return args[p.slot]
	}
}

func arg[T any](s *signature, args []uint64, i int) T { return mem.FromBits[T](s.bits(args, i)) }

func (s *signature) slot(bits uint64, err error) (uint64, error) {
	if err != nil || bits == 0 {
		return 0, err
	}
	switch s.result {
	case handle:
		return uint64(vm.Handle(bits).Ref()), nil
	case mirror:
		return uint64(heap.MirrorOf(mem.At[class.Class](mem.Addr(bits)))), nil
	case signed8:
		return uint64(int8(bits)), nil
	case signed16:
		return uint64(int16(bits)), nil
	default:
		return bits, nil
	}
}
