package jni

import (
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
)

func getArrayLength(c *call) (uint64, error) { return uint64(c.ref(1).Len()), nil }

func (k typed) newArray(c *call) (uint64, error) {
	array, err := c.NewPrimitiveArray(classfile.Kind(k), c.int(1))
	c.jni.data.noteArray(array)
	return uint64(array), err
}

func newObjectArray(c *call) (uint64, error) {
	if err := c.Initialize(c.class(2).Element()); err != nil {
		return 0, err
	}
	array, err := c.NewArrayOf(c.class(2), c.int(1))
	if initial := c.ref(3); err == nil && initial != 0 {
		for n := range array.Len() {
			array.SetElement(n, initial)
		}
	}
	return uint64(array), err
}

func (c *call) checkIndex(array heap.Ref, index int32) error {
	if uint32(index) >= uint32(array.Len()) {
		return c.Throwf(library.ArrayIndexOutOfBoundsException, "Index %d out of bounds for length %d", index, array.Len())
	}
	return nil
}

func getObjectArrayElement(c *call) (uint64, error) {
	array, index := c.ref(1), c.int(2)
	if err := c.checkIndex(array, index); err != nil {
		return 0, err
	}
	return uint64(array.Element(index)), nil
}

func setObjectArrayElement(c *call) (uint64, error) {
	array, index, value := c.ref(1), c.int(2), c.ref(3)
	if err := c.checkIndex(array, index); err != nil {
		return 0, err
	}
	if k := array.Class(); value != 0 && !value.IsInstanceOf(k.Component) {
		return 0, c.Throwf(library.ArrayStoreException, "type mismatch: can not store %s to %s[%d]%s", value.Class().ExternalName(),
			k.Element().ExternalName(), index, strings.Repeat("[]", strings.LastIndexByte(k.Name, '[')))
	}
	array.SetElement(index, value)
	return 0, nil
}

// elements views part of a primitive array.
func elements(array heap.Ref, start, length int32) []byte {
	shift := array.Class().ElementShift
	return mem.Bytes(array.Addr().Plus(heap.ElementsOffset+mem.Size(start)<<shift), mem.Size(length)<<shift)
}

func getArrayElements(c *call) (uint64, error) {
	array := c.ref(1)
	return c.lend(elements(array, 0, array.Len()))
}

// The modes of releasing, besides 0, which copies back and frees.
const (
	commit = 1 // copy back only
	abort  = 2 // free only
)

func releaseArrayElements(c *call) (uint64, error) {
	array, lent, mode := c.ref(1), c.addr(2), c.int(3)
	if mode != abort {
		to := elements(array, 0, array.Len())
		copy(to, mem.Slice[byte](lent, len(to)))
	}
	if mode != commit {
		c.jni.libc.free.call(uintptr(lent))
	}
	return 0, nil
}

// arrayRegion returns the two sides of a Get or Set<Type>ArrayRegion.
func (c *call) arrayRegion() (inJava, inC []byte, err error) {
	array, start, length := c.ref(1), c.int(2), c.int(3)
	switch {
	case length < 0:
		return nil, nil, c.Throwf(library.ArrayIndexOutOfBoundsException, "Length %d is negative", length)
	case start < 0 || start > array.Len()-length:
		return nil, nil, c.Throwf(library.ArrayIndexOutOfBoundsException,
			"Array region %d..%d out of bounds for length %d", start, int64(start)+int64(length), array.Len())
	}
	inJava = elements(array, start, length)
	return inJava, mem.Slice[byte](c.addr(4), len(inJava)), nil
}

func getArrayRegion(c *call) (uint64, error) {
	inJava, inC, err := c.arrayRegion()
	copy(inC, inJava)
	return 0, err
}

func setArrayRegion(c *call) (uint64, error) {
	inJava, inC, err := c.arrayRegion()
	copy(inJava, inC)
	return 0, err
}

func getPrimitiveArrayCritical(c *call) (uint64, error) {
	c.reportCopy(false)
	c.Critical++
	return uint64(c.ref(1).Addr().Plus(heap.ElementsOffset)), nil
}

func newDirectByteBuffer(c *call) (uint64, error) {
	buffer, err := c.NewDirectBuffer(c.addr(1), int64(c.arg(2)))
	if err == nil {
		var m *class.Method
		if m, err = c.Method(library.NewDirectByteBuffer); err == nil {
			c.jni.data.bufferConstructor = uint32(mem.AddrOf(m))
		}
	}
	return uint64(buffer.Ref()), err
}

func getDirectBufferAddress(c *call) (uint64, error) {
	if !c.IsA(c.ref(1), library.DirectBuffer) {
		return 0, nil
	}
	return uint64(c.GetLong(c.ref(1), library.BufferAddress)), nil
}

func getDirectBufferCapacity(c *call) (uint64, error) {
	if !c.IsA(c.ref(1), library.DirectBuffer) {
		return code(errGeneral), nil
	}
	return uint64(c.GetInt(c.ref(1), library.BufferCapacity)), nil
}
