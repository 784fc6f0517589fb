package lang

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/vm"
)

func arraycopy(t *vm.Thread, from heap.Ref, fromIndex int32, to heap.Ref, toIndex, n int32) error {
	if from == 0 || to == 0 {
		return t.Throw(library.NullPointerException, "")
	}
	source, target := from.Class(), to.Class()
	switch {
	case !source.IsArray():
		return t.Throwf(library.ArrayStoreException, "arraycopy: source type %s is not an array", source.ExternalName())
	case !target.IsArray():
		return t.Throwf(library.ArrayStoreException, "arraycopy: destination type %s is not an array", target.ExternalName())
	case source.Kind != target.Kind:
		return t.Throwf(library.ArrayStoreException, "arraycopy: type mismatch: can not copy %s[] into %s[]", kindName(source), kindName(target))
	case fromIndex|toIndex|n < 0 || n > from.Len()-fromIndex || n > to.Len()-toIndex:
		return throwCopyBounds(t, from, fromIndex, to, toIndex, n)
	}
	fitting := n
	if source != target && !source.IsSubtypeOf(target) {
		for i, r := range heap.Elements[heap.Ref](from)[fromIndex:][:n] {
			// Checking as it stores, a racing writer cannot slip in an element of another type.
			if r != 0 && !r.IsInstanceOf(target.Component) {
				fitting = int32(i)
				break
			}
			to.SetElement(toIndex+int32(i), r)
		}
	} else {
		heap.CopyElements(to, toIndex, from, fromIndex, n)
	}
	switch a, b := source.Component, target.Component; {
	case fitting == n:
		return nil
	case b.IsSubtypeOf(a):
		return t.Throwf(library.ArrayStoreException,
			"arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of the destination array, %s", a.ExternalName(), b.ExternalName())
	default:
		return t.Throwf(library.ArrayStoreException, "arraycopy: type mismatch: can not copy %s[] into %s[]", a.ExternalName(), b.ExternalName())
	}
}

func kindName(array *class.Class) string {
	if array.Shape == class.ReferenceArray {
		return "object array"
	}
	return array.Kind.String()
}

func throwCopyBounds(t *vm.Thread, from heap.Ref, fromIndex int32, to heap.Ref, toIndex, n int32) error {
	outside := func(what string, index int64, array heap.Ref) error {
		return t.Throwf(library.ArrayIndexOutOfBoundsException, "arraycopy: %s index %d out of bounds for %s[%d]", what, index, kindName(array.Class()), array.Len())
	}
	switch {
	case fromIndex < 0:
		return outside("source", int64(fromIndex), from)
	case toIndex < 0:
		return outside("destination", int64(toIndex), to)
	case n < 0:
		return t.Throwf(library.ArrayIndexOutOfBoundsException, "arraycopy: length %d is negative", n)
	case n > from.Len()-fromIndex:
		return outside("last source", int64(fromIndex)+int64(n), from)
	default:
		return outside("last destination", int64(toIndex)+int64(n), to)
	}
}
