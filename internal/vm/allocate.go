package vm

import (
	"strconv"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Reserve returns zeroed memory for an object, which the caller formats before the next safepoint.
func (t *Thread) Reserve(size mem.Size) (mem.Addr, error) {
	if a := t.Buffer.Take(size); a != 0 {
		return a, nil
	}
	a := t.Collector.Allocate(&t.Buffer, size)
	if a == 0 && !t.failing {
		if a = t.collectFor(size); a == 0 && t.Host != nil {
			t.Host.DropReferences(t)
			a = t.collectFor(size)
		}
	}
	if a == 0 {
		return 0, t.throwHeapFull()
	}
	return a, nil
}

func (t *Thread) collectFor(size mem.Size) (a mem.Addr) {
	seen := t.collections
	t.world.Lock(t)
	defer t.world.Unlock()
	if t.collections != seen { // another thread has just made room
		if a = t.Collector.Allocate(&t.Buffer, size); a != 0 {
			return a
		}
	}
	t.collect(t, func() { a = t.Collector.CollectFor(&t.Buffer, size) })
	return a
}

// Collect collects the whole heap.
func (t *Thread) Collect(cause string) {
	t.lockWorldFairly(t)
	t.collect(t, func() { t.Collector.Collect(cause) })
	t.world.Unlock()
	t.Blocking(t.Collector.AwaitCycle)
}

// Pause implements heap.Mutators.
func (v *VM) Pause(f func()) {
	v.world.Lock(nil)
	defer v.world.Unlock()
	v.collect(nil, f)
}

func (v *VM) collect(self *Thread, run func()) {
	if agents := v.Agents(); agents != nil {
		agents.Collecting(self, false)
		defer agents.Collecting(self, true)
	}
	v.handshake(self, everyThread, func([]*Thread) {
		run()
		v.collections++
		v.references.announce()
	})
}

// NewInstance allocates an instance of c. It neither initializes c nor runs a constructor.
func (t *Thread) NewInstance(c *class.Class) (heap.Ref, error) {
	a, err := t.reserveFor(c, mem.Size(c.InstanceSize))
	if err != nil {
		return 0, err
	}
	object := heap.Format(a, c)
	if c.Flags&class.HasFinalizer == 0 {
		return object, nil
	}
	// Registering at allocation, not at the end of Object.<init> (JLS §12.6.1), keeps that
	// constructor empty. The library's finalizer thread cannot tell the difference.
	defer t.Release(t.Mark())
	h := t.Handle(object)
	_, err = t.Call(library.FinalizerRegister, h)
	return h.Ref(), err
}

// NewArray allocates an array of the array class c.
func (t *Thread) NewArray(c *class.Class, length int32) (heap.Ref, error) {
	switch {
	case length < 0:
		return 0, t.Throw(library.NegativeArraySizeException, strconv.Itoa(int(length)))
	case length > heap.MaxArrayLength:
		const text = "Requested array size exceeds VM limit"
		t.ReportOutOfMemory(text)
		return 0, t.Throw(library.OutOfMemoryError, text)
	}
	a, err := t.reserveFor(c, heap.ArraySize(c, length))
	if err != nil {
		return 0, err
	}
	return heap.FormatArray(a, c, length), nil
}

// NewPrimitiveArray allocates an array of a primitive type.
func (t *Thread) NewPrimitiveArray(kind classfile.Kind, length int32) (heap.Ref, error) {
	return t.NewArray(t.Primitives[kind].ArrayClass.Load(), length)
}

// NewArrayOf allocates an array whose elements are of class component.
func (t *Thread) NewArrayOf(component *class.Class, length int32) (heap.Ref, error) {
	c := component.ArrayClass.Load()
	if c == nil {
		var err error
		if c, err = t.Resolver.ArrayOf(t, component); err != nil {
			return 0, err
		}
	}
	return t.NewArray(c, length)
}

// NewMultiArray allocates nested arrays of the array class c (JVMS §6.5 multianewarray).
func (t *Thread) NewMultiArray(c *class.Class, lengths []int32) (heap.Ref, error) {
	for _, n := range lengths {
		if n < 0 {
			return t.NewArray(c, n)
		}
	}
	array, err := t.NewArray(c, lengths[0])
	if err != nil || len(lengths) == 1 {
		return array, err
	}
	defer t.Release(t.Mark())
	outer := t.Handle(array)
	for i := range lengths[0] {
		inner, err := t.NewMultiArray(c.Component, lengths[1:])
		if err != nil {
			return 0, err
		}
		outer.Ref().SetElement(i, inner)
	}
	return outer.Ref(), nil
}

// NewBytes allocates a byte array with a copy of data, which is not in the Java heap.
func (t *Thread) NewBytes(data []byte) (heap.Ref, error) {
	array, err := t.NewPrimitiveArray(classfile.Byte, int32(len(data)))
	if err == nil {
		copy(heap.Elements[byte](array), data)
	}
	return array, err
}

// MakeArray allocates an array of a library class and fills it from element, which may reach
// safepoints. The handles that element makes are released.
func (t *Thread) MakeArray(component *library.Class, length int, element func(i int) (heap.Ref, error)) (heap.Ref, error) {
	c, err := t.Class(component)
	if err != nil {
		return 0, err
	}
	array, err := t.NewArrayOf(c, int32(length))
	if err != nil {
		return 0, err
	}
	defer t.Release(t.Mark())
	h := t.Handle(array)
	mark := t.Mark()
	for i := range length {
		r, err := element(i)
		if err != nil {
			return 0, err
		}
		h.Ref().SetElement(int32(i), r)
		t.Release(mark)
	}
	return h.Ref(), nil
}

// NewDirectBuffer returns a ByteBuffer for memory outside the heap.
func (t *Thread) NewDirectBuffer(start mem.Addr, size int64) (Handle, error) {
	if t.JDK.Release < library.LongBufferCapacity {
		return t.New(library.NewDirectByteBuffer, int64(start), int32(size))
	}
	return t.New(library.NewDirectByteBuffer, int64(start), size)
}
