package vm

import (
	"math"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
)

// Value is the result of a Java method.
type Value uint64

// Int returns a result of type int, or of a narrower one.
func (v Value) Int() int32 { return int32(v) }

// Long returns a result of type long.
func (v Value) Long() int64 { return int64(v) }

// Bool returns a result of type boolean.
func (v Value) Bool() bool { return uint32(v) != 0 }

// Ref returns a result of a reference type.
func (v Value) Ref() heap.Ref { return heap.Ref(v) }

// Invoke runs m itself, with no dispatch and no class initialization. An argument is a Handle, a
// *class.Class (for its mirror), nil, bool, int or int32 (for an int), int64, float32 or float64.
func (t *Thread) Invoke(m *class.Method, args ...any) (Value, error) {
	slots := t.Args[:0]
	for _, arg := range args {
		slots = appendSlots(slots, arg)
	}
	if len(slots) != int(m.ArgSlots) {
		panic("wrong number of arguments for " + m.String())
	}
	result, err := t.Invoker.Invoke(t, m, slots)
	return Value(result), err
}

func appendSlots(slots []uint64, arg any) []uint64 {
	switch x := arg.(type) {
	case nil:
		return append(slots, 0)
	case Handle:
		return append(slots, uint64(x.Ref()))
	case *class.Class:
		if x == nil {
			return append(slots, 0)
		}
		return append(slots, uint64(heap.MirrorOf(x)))
	case bool:
		if x {
			return append(slots, 1)
		}
		return append(slots, 0)
	case int:
		return append(slots, uint64(x))
	case int32:
		return append(slots, uint64(x))
	case int64:
		return append(slots, uint64(x), 0)
	case float32:
		return append(slots, uint64(math.Float32bits(x)))
	case float64:
		return append(slots, math.Float64bits(x), 0)
	}
	panic("an argument for Java has a type that Invoke does not list")
}

// Call runs a library method with arguments as for Invoke. For an instance method, the first is
// the Handle of the receiver, and an override is chosen. The method must not be an interface's.
func (t *Thread) Call(row *library.Method, args ...any) (Value, error) {
	m, err := t.Method(row)
	if err != nil {
		return 0, err
	}
	if m.VIndex != class.NoVIndex && m.Access&(classfile.Static|classfile.Private) == 0 {
		if receiver, ok := args[0].(Handle); ok {
			m = receiver.Class().Virtual(uint32(m.VIndex))
		}
	}
	return t.Invoke(m, args...)
}

// CallObject is Call for a method that returns a reference.
func (t *Thread) CallObject(row *library.Method, args ...any) (Handle, error) {
	return t.Keep(valueRef(t.Call(row, args...)))
}

func valueRef(v Value, err error) (heap.Ref, error) { return v.Ref(), err }

// Keep puts the result of an allocation in a local handle: t.Keep(t.NewString(s)).
func (t *Thread) Keep(r heap.Ref, err error) (Handle, error) {
	if err != nil {
		return 0, err
	}
	return t.Handle(r), nil
}

// New makes an object with a library constructor.
func (t *Thread) New(constructor *library.Method, args ...any) (Handle, error) {
	m, err := t.Method(constructor)
	if err != nil {
		return 0, err
	}
	return t.Construct(m, args...)
}

// Construct makes an object with a constructor whose class is initialized.
func (t *Thread) Construct(constructor *class.Method, args ...any) (Handle, error) {
	object, err := t.Keep(t.NewInstance(constructor.Class))
	if err != nil {
		return 0, err
	}
	var all [8]any
	_, err = t.Invoke(constructor, append(append(all[:0], object), args...)...)
	return object, err
}

// Dispatch returns the method that a resolved virtual or interface call runs for a receiver of
// the given class. It reaches a safepoint only when it throws.
func (t *Thread) Dispatch(e class.Entry, receiver *class.Class) (*class.Method, error) {
	switch e.Mode() {
	case class.ByVTable:
		return receiver.Virtual(e.VIndex()), nil
	case class.BySelector:
		if m := receiver.Lookup(e.Selector()); m != nil {
			return m, nil
		}
		return t.Resolver.Select(t, receiver, e.Selector())
	default:
		return e.Method(), nil
	}
}
