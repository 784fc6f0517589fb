package reflection

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

func methodAccessorNatives() []native.Method {
	return []native.Method{
		native.Func3("invoke0", "(Ljava/lang/reflect/Method;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;", invokeMethod),
	}
}

func constructorAccessorNatives() []native.Method {
	return []native.Method{
		native.Func2("newInstance0", "(Ljava/lang/reflect/Constructor;[Ljava/lang/Object;)Ljava/lang/Object;", newInstance),
	}
}

func invokeMethod(t *vm.Thread, method, receiver, args vm.Handle) (heap.Ref, error) {
	m := MethodOf(t.VM, method.Ref())
	err := t.Initialize(m.Class)
	if err != nil {
		return 0, err
	}
	switch {
	case m.IsStatic():
	case receiver.IsNull():
		return 0, t.Throw(library.NullPointerException, "")
	case !receiver.Ref().IsInstanceOf(m.Class):
		return 0, t.Throw(library.IllegalArgumentException, "object is not an instance of declaring class")
	default:
		if m, err = selectFor(t, m, receiver.Class()); err != nil {
			return 0, wrapTargetException(t)
		}
	}
	result, err := call(t, m, t.GetRef(method.Ref(), library.ReflectedMethod.Parameters), receiver.Ref(), args.Ref())
	if err != nil {
		return 0, err
	}
	return t.Box(m.Result, result)
}

func selectFor(t *vm.Thread, m *class.Method, receiver *class.Class) (*class.Method, error) {
	e, err := loader.Of(t).CallEntry(t, m.Class, m)
	if err != nil {
		return nil, err
	}
	return t.Dispatch(e, receiver)
}

func newInstance(t *vm.Thread, constructor, args vm.Handle) (heap.Ref, error) {
	m := MethodOf(t.VM, constructor.Ref())
	c := m.Class
	if err := t.Initialize(c); err != nil {
		return 0, err
	}
	if c.Access.Is(classfile.Abstract | classfile.Interface) {
		return 0, t.Throw(library.InstantiationException, c.ExternalName())
	}
	if c.Shape == class.MirrorObject {
		return 0, t.Throw(library.IllegalAccessException, c.ExternalName())
	}
	object, err := t.Keep(t.NewInstance(c))
	if err != nil {
		return 0, err
	}
	_, err = call(t, m, t.GetRef(constructor.Ref(), library.ReflectedConstructor.Parameters), object.Ref(), args.Ref())
	return object.Ref(), err
}

// call checks and unboxes an array of arguments against an array of types, and runs m.
func call(t *vm.Thread, m *class.Method, types, receiver, args heap.Ref) (_ uint64, err error) {
	count := int32(0)
	if args != 0 {
		count = args.Len()
	}
	if count != types.Len() {
		return 0, t.Throw(library.IllegalArgumentException, "wrong number of arguments")
	}
	slots := t.Args[:0]
	if !m.IsStatic() {
		slots = append(slots, uint64(receiver))
	}
	for i := range count {
		arg, c := args.Element(i), types.Element(i).Described()
		slot := uint64(arg)
		if c.IsPrimitive() {
			if slot, err = unboxAs(t, arg, c.Kind); err != nil {
				return 0, err
			}
		} else if arg != 0 && !arg.IsInstanceOf(c) {
			return 0, throwMismatch(t)
		}
		if slots = append(slots, slot); c.IsPrimitive() && c.Kind.Slots() == 2 {
			slots = append(slots, 0)
		}
	}
	result, err := t.Invoker.Invoke(t, m, slots)
	if err != nil {
		return 0, wrapTargetException(t)
	}
	return result, nil
}

// wrapTargetException replaces the pending exception with an InvocationTargetException.
func wrapTargetException(t *vm.Thread) error {
	wrapper, err := t.New(library.NewInvocationTargetException, t.Catch())
	if err != nil {
		return err
	}
	return t.ThrowObject(wrapper.Ref())
}
