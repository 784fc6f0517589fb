package heap

import (
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/mem"
)

// The card table has a byte for every 64 possible references, at mem.CardsStart + ref>>CardShift.
// After storing a reference, the writer dirties a card: for an array element that of the element,
// and for a field either that of the field or that of the object's header.
const (
	CardShift = 6
	CardClean = 0
	CardDirty = 1
)

// CardOf returns the card that covers the header of r.
func CardOf(r Ref) *byte { return mem.At[byte](mem.CardsStart + mem.Addr(r>>CardShift)) }

// Get reads a field of primitive type.
func Get[T any](r Ref, offset mem.Size) T { return *mem.At[T](r.Addr().Plus(offset)) }

// Set writes a field of primitive type.
func Set[T any](r Ref, offset mem.Size, v T) { *mem.At[T](r.Addr().Plus(offset)) = v }

// Elements views a primitive array. It may also be used to read an array of references.
func Elements[T any](array Ref) []T {
	return mem.Slice[T](array.Addr().Plus(ElementsOffset), int(array.Len()))
}

// GetRef reads the reference at an offset.
func (r Ref) GetRef(offset mem.Size) Ref { return Get[Ref](r, offset) }

// SetField writes a reference field of an object that is not an array.
func (r Ref) SetField(offset mem.Size, v Ref) {
	Set(r, offset, v)
	*CardOf(r) = CardDirty
}

// SetRef writes the reference at an offset within any object.
func (r Ref) SetRef(offset mem.Size, v Ref) { StoreElement(r.Addr().Plus(offset), v) }

// StoreElement writes the reference at an address within any object.
func StoreElement(slot mem.Addr, v Ref) {
	*mem.At[Ref](slot) = v
	*CardOf(RefAt(slot)) = CardDirty
}

// SetVolatileRef is SetField with the memory order of a volatile write.
func (r Ref) SetVolatileRef(offset mem.Size, v Ref) {
	mem.Atomic32(r.Addr().Plus(offset)).Store(uint32(v))
	*CardOf(r) = CardDirty
}

// ExchangeRef writes v at an offset if expected is there, atomically, and returns what was there.
func (r Ref) ExchangeRef(offset mem.Size, expected, v Ref) Ref {
	slot := r.Addr().Plus(offset)
	for word := mem.Atomic32(slot); !word.CompareAndSwap(uint32(expected), uint32(v)); {
		if found := Ref(word.Load()); found != expected {
			return found
		}
	}
	*CardOf(RefAt(slot)) = CardDirty
	return expected
}

// Element reads an element of an array of references. The index is not checked.
func (r Ref) Element(i int32) Ref { return r.GetRef(ElementsOffset + mem.Size(i)*RefSize) }

// SetElement writes an element of an array of references. Neither index nor type is checked.
func (r Ref) SetElement(i int32, v Ref) { r.SetRef(ElementsOffset+mem.Size(i)*RefSize, v) }

// Load reads a value of any kind in the form that it has in a frame's slot.
func (r Ref) Load(offset mem.Size, kind classfile.Kind) uint64 {
	return LoadValue(r.Addr().Plus(offset), kind)
}

// LoadValue is Load from an address. It and StorePrimitive are small enough to be inlined.
func LoadValue(a mem.Addr, kind classfile.Kind) uint64 {
	switch p := mem.At[uint64](a); kind {
	case classfile.Boolean, classfile.Byte:
		return uint64(*mem.As[int8](p))
	case classfile.Char:
		return uint64(*mem.As[uint16](p))
	case classfile.Short:
		return uint64(*mem.As[int16](p))
	case classfile.Long, classfile.Double:
		return *p
	default:
		return uint64(*mem.As[uint32](p))
	}
}

// Store writes a value of any kind, given in the form that it has in a frame's slot.
func (r Ref) Store(offset mem.Size, kind classfile.Kind, v uint64) {
	if kind == classfile.Reference {
		r.SetRef(offset, Ref(v))
	} else {
		StorePrimitive(r.Addr().Plus(offset), kind, v)
	}
}

// StorePrimitive is Store of a primitive value to an address.
func StorePrimitive(a mem.Addr, kind classfile.Kind, v uint64) {
	switch p := mem.At[uint64](a); kind {
	case classfile.Boolean:
		v &= 1
		fallthrough
	case classfile.Byte:
		*mem.As[uint8](p) = uint8(v)
	case classfile.Char, classfile.Short:
		*mem.As[uint16](p) = uint16(v)
	case classfile.Long, classfile.Double:
		*p = v
	default:
		*mem.As[uint32](p) = uint32(v)
	}
}

// CopyElements copies n elements between arrays whose elements have one size. The ranges may
// overlap. Neither bounds nor types are checked.
func CopyElements(to Ref, toIndex int32, from Ref, fromIndex, n int32) {
	c := to.Class()
	start := to.Addr().Plus(ElementsOffset + mem.Size(toIndex)<<c.ElementShift)
	size := mem.Size(n) << c.ElementShift
	mem.Copy(start, from.Addr().Plus(ElementsOffset+mem.Size(fromIndex)<<c.ElementShift), size)
	if c.Kind == classfile.Reference && n > 0 {
		dirtyRange(start, size)
	}
}

// CopyFields copies everything but the header to a new instance of the same class.
func CopyFields(to, from Ref) {
	size := from.Size()
	mem.Copy(to.Addr().Plus(HeaderSize), from.Addr().Plus(HeaderSize), size-HeaderSize)
	*CardOf(to) = CardDirty
}

func dirtyRange(start mem.Addr, size mem.Size) {
	first, last := mem.AddrOf(CardOf(RefAt(start))), mem.AddrOf(CardOf(RefAt(start.Plus(size-1))))
	cards := mem.Bytes(first, last.Since(first)+1)
	for i := range cards {
		cards[i] = CardDirty
	}
}
