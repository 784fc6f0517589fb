package reflection

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

func arrayNatives() []native.Method {
	methods := []native.Method{
		native.Func1("getLength", "(Ljava/lang/Object;)I", arrayLength),
		native.Func2("get", "(Ljava/lang/Object;I)Ljava/lang/Object;", arrayGet),
		native.Proc3("set", "(Ljava/lang/Object;ILjava/lang/Object;)V", arraySet),
		native.Func2("newArray", "(Ljava/lang/Class;I)Ljava/lang/Object;", newArray),
		native.Func2("multiNewArray", "(Ljava/lang/Class;[I)Ljava/lang/Object;", multiNewArray),
	}
	for kind := classfile.Boolean; kind < classfile.Reference; kind++ {
		methods = append(methods, primitiveAccessors(kind)...)
	}
	return methods
}

// primitiveAccessors returns getInt and setInt, or their kin for another kind.
func primitiveAccessors(kind classfile.Kind) []native.Method {
	name, letter := strings.ToUpper(kind.String()[:1])+kind.String()[1:], string(kind.Descriptor())
	get := func(t *vm.Thread, args []uint64) (uint64, error) {
		array := heap.Ref(args[0])
		offset, err := primitiveOffset(t, array, int32(args[1]))
		if err != nil {
			return 0, err
		}
		stored := array.Class().Kind
		return widenOrThrow(t, array.Load(offset, stored), stored, kind)
	}
	set := func(t *vm.Thread, args []uint64) (uint64, error) {
		array := heap.Ref(args[0])
		offset, err := primitiveOffset(t, array, int32(args[1]))
		if err != nil {
			return 0, err
		}
		value, err := widenOrThrow(t, args[2], kind, array.Class().Kind)
		if err == nil {
			array.Store(offset, array.Class().Kind, value)
		}
		return 0, err
	}
	return []native.Method{
		native.Raw("get"+name, "(Ljava/lang/Object;I)"+letter, get),
		native.Raw("set"+name, "(Ljava/lang/Object;I"+letter+")V", set),
	}
}

func arrayLength(t *vm.Thread, array heap.Ref) (int32, error) {
	if array == 0 {
		return 0, t.Throw(library.NullPointerException, "")
	}
	if !array.Class().IsArray() {
		return 0, t.Throw(library.IllegalArgumentException, "Argument is not an array")
	}
	return array.Len(), nil
}

// elementOffset checks an array and an index, and returns where the element is.
func elementOffset(t *vm.Thread, array heap.Ref, index int32) (mem.Size, error) {
	length, err := arrayLength(t, array)
	if err != nil {
		return 0, err
	}
	if uint32(index) >= uint32(length) {
		return 0, t.Throw(library.ArrayIndexOutOfBoundsException, "")
	}
	return heap.ElementsOffset + mem.Size(index)<<array.Class().ElementShift, nil
}

func primitiveOffset(t *vm.Thread, array heap.Ref, index int32) (mem.Size, error) {
	if array != 0 && array.Class().Shape == class.ReferenceArray {
		return 0, t.Throw(library.IllegalArgumentException, "Argument is not an array of primitive type")
	}
	return elementOffset(t, array, index)
}

func arrayGet(t *vm.Thread, array heap.Ref, index int32) (heap.Ref, error) {
	offset, err := elementOffset(t, array, index)
	if err != nil {
		return 0, err
	}
	kind := array.Class().Kind
	return t.Box(kind, array.Load(offset, kind))
}

func arraySet(t *vm.Thread, array heap.Ref, index int32, value heap.Ref) error {
	if array != 0 && value == 0 && array.Class().Shape == class.PrimitiveArray {
		return t.Throw(library.IllegalArgumentException, "") // whatever the index, as in HotSpot
	}
	offset, err := elementOffset(t, array, index)
	if err != nil {
		return err
	}
	c, slot := array.Class(), uint64(value)
	if c.Kind != classfile.Reference {
		if slot, err = unboxAs(t, value, c.Kind); err != nil {
			return err
		}
	} else if value != 0 && !value.IsInstanceOf(c.Component) {
		return t.Throw(library.IllegalArgumentException, "array element type mismatch")
	}
	array.Store(offset, c.Kind, slot)
	return nil
}

func newArray(t *vm.Thread, component *class.Class, length int32) (heap.Ref, error) {
	if c := component.ArrayClass.Load(); c != nil {
		return t.NewArray(c, length)
	}
	return newArrays(t, component, []int32{length})
}

func multiNewArray(t *vm.Thread, component *class.Class, lengths heap.Ref) (heap.Ref, error) {
	if lengths == 0 {
		return 0, t.Throw(library.NullPointerException, "")
	}
	if lengths.Len() == 0 || lengths.Len() > classfile.MaxDimensions {
		return 0, t.Throw(library.IllegalArgumentException, "")
	}
	return newArrays(t, component, slices.Clone(heap.Elements[int32](lengths)))
}

func newArrays(t *vm.Thread, c *class.Class, lengths []int32) (_ heap.Ref, err error) {
	for _, n := range lengths {
		if n < 0 {
			return 0, t.Throw(library.NegativeArraySizeException, strconv.Itoa(int(n)))
		}
	}
	dimensions := len(c.Name) - len(strings.TrimLeft(c.Name, "["))
	if c == t.Primitives[classfile.Void] || dimensions+len(lengths) > classfile.MaxDimensions {
		return 0, t.Throw(library.IllegalArgumentException, "")
	}
	for range lengths {
		if c, err = t.Resolver.ArrayOf(t, c); err != nil {
			return 0, err
		}
	}
	return t.NewMultiArray(c, lengths)
}
