package jni

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
)

func (c *call) allocate(k *class.Class) (heap.Ref, error) {
	switch {
	case k.IsPrimitive():
		return 0, c.Throw(library.InstantiationException, "")
	case k.Shape == class.MirrorObject:
		return 0, c.Throw(library.IllegalAccessException, k.ExternalName())
	case k.IsArray(), k.IsInterface(), k.Access&classfile.Abstract != 0:
		return 0, c.Throw(library.InstantiationException, k.ExternalName())
	}
	if err := c.Initialize(k); err != nil {
		return 0, err
	}
	return c.NewInstance(k)
}

func allocObject(c *call) (uint64, error) {
	instance, err := c.allocate(c.class(1))
	return uint64(instance), err
}

func getObjectClass(c *call) (uint64, error) { return uint64(heap.MirrorOf(c.ref(1).Class())), nil }

func isInstanceOf(c *call) (uint64, error) {
	return boolean(c.ref(1) == 0 || c.ref(1).IsInstanceOf(c.class(2))), nil
}

func isVirtualThread(c *call) (uint64, error) {
	return boolean(c.IsA(c.ref(1), library.BaseVirtualThread)), nil
}

// holder returns the object in which the field of a Get or Set function lies. That of a static
// field is the mirror of its own class, which need not be the class that C passes.
func (c *call) holder(f *class.Field) heap.Ref {
	if f.IsStatic() {
		return heap.MirrorOf(f.Class)
	}
	return c.ref(1)
}

func (k typed) getField(c *call) (uint64, error) {
	f := c.field(2)
	return c.holder(f).Load(mem.Size(f.Offset), classfile.Kind(k)), nil
}

func (k typed) setField(c *call) (uint64, error) {
	f, kind, bits := c.field(2), classfile.Kind(k), c.arg(3)
	switch {
	case isFloating(kind):
		bits = c.saved.XMM[0]
	case kind == classfile.Reference:
		bits = uint64(c.ref(3))
	}
	c.holder(f).Store(mem.Size(f.Offset), kind, bits)
	return 0, nil
}

func monitorEnter(c *call) (uint64, error) {
	if c.ref(1) == 0 {
		return 0, c.Throw(library.NullPointerException, "")
	}
	return 0, c.MonitorEnter(c.ref(1))
}

func monitorExit(c *call) (uint64, error) {
	if c.ref(1) == 0 {
		return 0, c.Throw(library.NullPointerException, "")
	}
	return 0, c.MonitorExit(c.ref(1))
}
