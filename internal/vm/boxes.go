package vm

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
)

// Box returns the value of a slot as an object: a new wrapper for a primitive, the reference
// itself, or null for void.
func (t *Thread) Box(kind classfile.Kind, slot uint64) (heap.Ref, error) {
	switch kind {
	case classfile.Void:
		return 0, nil
	case classfile.Reference:
		return heap.Ref(slot), nil
	}
	value := library.BoxValues[kind]
	box, err := t.Allocate(value.Class)
	if err == nil {
		box.Store(t.Offset(value), kind, slot)
	}
	return box, err
}

// Unbox returns the primitive in a wrapper, as a slot holds it. The kind is Void for any other
// object, and for null.
func (v *VM) Unbox(box heap.Ref) (kind classfile.Kind, slot uint64) {
	if box == 0 || box.Class().Loader.ID != 0 {
		return classfile.Void, 0
	}
	for kind = classfile.Boolean; kind < classfile.Reference; kind++ {
		if value := library.BoxValues[kind]; box.Class().Name == value.Class.Name {
			return kind, box.Load(v.Offset(value), kind)
		}
	}
	return classfile.Void, 0
}

// NewMirrorArray returns the mirrors of some classes as a Class[].
func (t *Thread) NewMirrorArray(classes []*class.Class) (heap.Ref, error) {
	array, err := t.NewArrayOf(t.Loaded(library.Mirror), int32(len(classes)))
	if err != nil {
		return 0, err
	}
	for i, c := range classes {
		array.SetElement(int32(i), heap.MirrorOf(c))
	}
	return array, nil
}
