// Package heap defines what Java objects look like, the one set of accessors through which Go
// reads and writes them, and the contract between the VM and its collectors.
//
// An object starts with an 8-byte header:
//
//	low word   bit 0      locked          high word  bits 0-30  identity hash, 0 until asked for
//	           bit 1      contended                  bit 31     self-forwarded
//	           bit 2      forwarded
//	           bits 3-6   age                        While an object is forwarded, its high word
//	           bits 7-30  its class's address        is the Ref of its copy.
//	           bit 31     has waiters
//
// An array has its length at offset 8 and its elements from offset 16.
//
// A Ref is good until the thread next reaches a safepoint: any allocation, call of Java code or
// wait. So is a slice or address derived from one. A vm.Handle lasts longer.
package heap

import (
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Ref is a reference to a Java object: its address divided by Alignment. It has this one form in
// fields, frames and registers. The zero Ref is null.
type Ref uint32

// The bits of the header's low word.
const (
	LockedBit    = 1 << 0
	ContendedBit = 1 << 1 // a thread may be parked, waiting to lock
	ForwardedBit = 1 << 2
	AgeShift     = 3
	AgeMask      = 15 << AgeShift
	ClassMask    = 0x7fff_ff80
	WaitersBit   = 1 << 31 // a thread may be in Object.wait
)

// The bits of the header's high word.
const (
	HashMask         = 1<<31 - 1
	SelfForwardedBit = 1 << 31
)

// Offsets within objects.
const (
	HashOffset     mem.Size = 4
	HeaderSize     mem.Size = 8
	LengthOffset   mem.Size = 8
	ElementsOffset mem.Size = 16
	// DescribedOffset is where a mirror holds the address of the class that it stands for.
	DescribedOffset mem.Size = 8
	// RefSize is the size of a reference field or element.
	RefSize mem.Size = 4
)

// MaxArrayLength is the longest array, as in HotSpot.
const MaxArrayLength = 1<<31 - 3

// alignment belongs to the process, as the heap's place in the address space does.
var (
	alignment      mem.Size = 8
	alignmentShift          = 3
)

// Alignment returns what the address and the size of every object are multiples of.
func Alignment() mem.Size { return alignment }

// AlignmentShift returns log2 of Alignment.
func AlignmentShift() int { return alignmentShift }

// RefAt returns the reference to the object at a.
func RefAt(a mem.Addr) Ref { return Ref(a >> (alignmentShift & 63)) }

// Addr returns the address of the object.
func (r Ref) Addr() mem.Addr { return mem.Addr(mem.Size(r) * alignment) }

// Header returns the low word of the object's header.
func (r Ref) Header() *atomic.Uint32 { return mem.Atomic32(r.Addr()) }

// HashWord returns the high word of the object's header.
func (r Ref) HashWord() *atomic.Uint32 { return mem.Atomic32(r.Addr().Plus(HashOffset)) }

// Class returns the object's class.
func (r Ref) Class() *class.Class {
	return mem.Low[class.Class](*mem.At[uint32](r.Addr()) & ClassMask).Get()
}

// Described returns the class that a java.lang.Class object stands for.
func (r Ref) Described() *class.Class {
	return Get[mem.Low[class.Class]](r, DescribedOffset).Get()
}

// IsInstanceOf reports whether r is not null and may be assigned to c.
func (r Ref) IsInstanceOf(c *class.Class) bool { return r != 0 && r.Class().IsSubtypeOf(c) }

// Len returns the length of an array.
func (r Ref) Len() int32 { return *mem.At[int32](r.Addr() + mem.Addr(LengthOffset)) }

// Size returns the bytes that the object occupies.
func (r Ref) Size() mem.Size {
	switch c := r.Class(); {
	case c.IsArray():
		return ArraySize(c, r.Len())
	case c.Shape == class.MirrorObject:
		return mem.Size(r.Described().MirrorSize)
	default:
		return mem.Size(c.InstanceSize)
	}
}

// ArraySize returns the bytes that an array of class c occupies.
func ArraySize(c *class.Class, length int32) mem.Size {
	return mem.AlignUp(ElementsOffset+mem.Size(length)<<(c.ElementShift&3), alignment)
}

// Format turns the zeroed memory at a into an instance of c.
func Format(a mem.Addr, c *class.Class) Ref {
	*mem.At[uint64](a) = uint64(mem.AddrOf(c))
	return RefAt(a)
}

// FormatArray turns the zeroed memory at a into an array of class c.
func FormatArray(a mem.Addr, c *class.Class, length int32) Ref {
	*mem.At[int32](a.Plus(LengthOffset)) = length
	return Format(a, c)
}

// Root returns the slot that a class.Root names.
func Root(r class.Root) *Ref { return mem.Low[Ref](r).Get() }

// MirrorOf returns the java.lang.Class object of c.
func MirrorOf(c *class.Class) Ref { return *Root(c.Mirror) }
