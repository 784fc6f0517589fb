package interp

import (
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// executeOnObjects executes the instructions that resolve, allocate, lock or throw.
func (in *instruction) executeOnObjects(fp frame) error {
	t, sp := in.t, in.sp
	switch in.Op {
	case bytecode.Ldc, bytecode.LdcW, bytecode.Ldc2W:
		return in.loadConstant()
	case bytecode.Getstatic, bytecode.Putstatic, bytecode.Getfield, bytecode.Putfield:
		return in.accessField()
	case bytecode.New:
		return in.newInstance()
	case bytecode.Newarray, bytecode.Anewarray, bytecode.Multianewarray:
		return in.newArray()
	case bytecode.Checkcast, bytecode.Instanceof:
		return in.testType()
	case bytecode.Monitorenter, bytecode.Monitorexit, bytecode.Athrow, bytecode.Arraylength:
		object := sp.ref(1)
		in.sp -= slot
		switch {
		case object == 0:
			return throwNull(t)
		case in.Op == bytecode.Athrow:
			return t.ThrowObject(object)
		case in.Op == bytecode.Monitorenter:
			return t.LockOrUnmount(object, 1, in.Length)
		case !t.Unlock(object, mem.Addr(fp)):
			return t.Throw(library.IllegalMonitorStateException, "")
		}
		return nil
	case bytecode.Idiv, bytecode.Irem, bytecode.Ldiv, bytecode.Lrem:
		return t.Throw(library.ArithmeticException, "/ by zero")
	default:
		return in.failArrayAccess()
	}
}

// throwNull gives the exception no message: the library asks for one when it wants it.
func throwNull(t *vm.Thread) error { return t.Throw(library.NullPointerException, "") }

func (in *instruction) failArrayAccess() error {
	n := stack(len(in.Op.Info().Pops))
	switch array, index := in.sp.ref(n), in.sp.int(n-1); {
	case array == 0:
		return throwNull(in.t)
	case !in.sp.hasElement(n):
		return in.t.Throwf(library.ArrayIndexOutOfBoundsException, "Index %d out of bounds for length %d", index, array.Len())
	default:
		return in.t.Throw(library.ArrayStoreException, in.sp.ref(1).Class().ExternalName())
	}
}

func (in *instruction) loadConstant() error {
	pool := in.body.Pool
	if e := pool.Entry(in.Index); e != 0 && pool.Tag(in.Index) == classfile.TagClass {
		in.sp = in.sp.putRef(0, heap.MirrorOf(e.Class()))
		return nil
	}
	v, err := in.t.Resolver.ResolveConstant(in.t, pool, in.Index)
	if in.sp = in.sp.put(0, v); in.Op == bytecode.Ldc2W {
		in.sp += slot
	}
	return err
}

func (in *instruction) linkField() (class.Entry, error) {
	if e := in.body.Pool.Entry(in.Index); e&class.ReadyBit(in.Op, in.body.PutReady) != 0 {
		return e, nil
	}
	return in.t.Resolver.ResolveField(in.t, in.body, in.Op, in.Index)
}

func (in *instruction) accessField() error {
	e, err := in.linkField()
	if err != nil {
		return err
	}
	size := stack(slotsOf[e.Kind()]) * slot
	put, value := in.Op == bytecode.Putstatic || in.Op == bytecode.Putfield, uint64(0)
	if put {
		in.sp -= size
		value = *in.sp.at(0)
	}
	var object heap.Ref
	if in.Op == bytecode.Getstatic || in.Op == bytecode.Putstatic {
		object = heap.MirrorOf(e.Field().Class)
	} else if object, in.sp = in.sp.ref(1), in.sp-slot; object == 0 {
		return throwNull(in.t)
	}
	if !put {
		*in.sp.at(0) = object.Load(e.Offset(), e.Kind())
		in.sp += size
		return nil
	}
	if object.Store(e.Offset(), e.Kind(), value); e&class.Volatile != 0 {
		mem.Atomic64(mem.Addr(in.sp)).Add(0) // a full fence
	}
	return nil
}

func (in *instruction) resolveClass() (*class.Class, error) {
	if e := in.body.Pool.Entry(in.Index); e != 0 {
		return e.Class(), nil
	}
	return in.t.Resolver.ResolveClass(in.t, in.body.Pool, in.Index)
}

func (in *instruction) newInstance() error {
	c, err := in.resolveClass()
	if err != nil {
		return err
	}
	if c.Access.Is(classfile.Interface | classfile.Abstract) {
		return in.t.Throw(library.InstantiationError, c.ExternalName())
	}
	if err := in.t.Initialize(c); err != nil {
		return err
	}
	object, err := in.t.NewInstance(c)
	in.sp = in.sp.putRef(0, object)
	return err
}

func (in *instruction) newArray() error {
	dimensions := stack(1)
	var array heap.Ref
	var c *class.Class
	var err error
	if in.Op == bytecode.Newarray {
		c = in.t.Primitives[bytecode.ArrayKind(in.Value)]
	} else if c, err = in.resolveClass(); err != nil {
		return err
	}
	if in.Op == bytecode.Multianewarray {
		dimensions = stack(in.Value)
		lengths := make([]int32, dimensions)
		for i := range dimensions {
			lengths[i] = in.sp.int(dimensions - i)
		}
		array, err = in.t.NewMultiArray(c, lengths)
	} else {
		array, err = in.t.NewArrayOf(c, in.sp.int(1))
	}
	if err == nil {
		in.sp = in.sp.putRef(dimensions, array)
	}
	return err
}

// testType is checkcast or instanceof, of an object that is not null.
func (in *instruction) testType() error {
	c, err := in.resolveClass()
	if err != nil {
		return err
	}
	actual := in.sp.ref(1).Class()
	switch fits := actual.IsSubtypeOf(c); {
	case in.Op == bytecode.Instanceof:
		in.sp.put(1, mem.ToBits(fits))
	case !fits:
		return in.t.Throw(library.ClassCastException, in.t.Resolver.DescribeCast(in.t, actual, c))
	}
	return nil
}
