// Package class holds run-time classes, fields and methods as plain data.
//
// Everything here lives in Metaspace: arenas outside the Go heap, below 2 GiB, one for each
// class loader. Machine code reads these structs directly and Go's collector never sees them,
// so they hold only numbers, and pointers, slices and strings that lead to Metaspace or to the
// mapped JDK image. They must never point into the Go heap.
//
// Names and descriptors are in the class file's form: modified UTF-8, with slashes.
// Package loader builds and links what is here. Start reading at Class, then Entry.
package class

import (
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Alignment is what every Class's address is a multiple of. It leaves the low bits of an
// object's header free.
const Alignment mem.Size = 128

// StaticsOffset is where a class's static fields begin within its mirror, the java.lang.Class
// object. It is past the instance fields of java.lang.Class in every supported release.
const StaticsOffset = 128

// Root is the address of a slot that holds a reference for a class loader. The collector
// updates the slot; see heap.Root. The zero Root names no slot.
type Root uint32

// State is how far a class has come (JVMS §5.3 to §5.5).
type State = uint32

// The states. Only Initialized lets code use a class with no further check.
const (
	Loaded State = iota
	Linked
	Initializing
	Erroneous
	Initialized
)

// Shape says how the instances of a class are laid out and traced.
type Shape uint8

// The shapes. Those of arrays come last.
const (
	PlainObject Shape = iota
	MirrorObject
	LoaderObject
	SoftReference
	WeakReference
	FinalReference
	PhantomReference
	Primitive // int.class and the like, which have no instances
	ReferenceArray
	PrimitiveArray
)

// IsReference reports whether the shape is that of a java.lang.ref.Reference.
func (s Shape) IsReference() bool { return s >= SoftReference && s <= PhantomReference }

// Flags are facts about a class that its access flags do not give.
type Flags uint16

// The class flags.
const (
	Hidden       Flags = 1 << iota
	HasFinalizer       // overrides finalize with a body that does something
	Cloneable
	HasDefaults  // is, or inherits, an interface with an instance method that is not abstract
	Trusted      // exempt from verification
	Unrestricted // exempt from access control: a reflection accessor of JDK 17 or 21, or the VM's own code for a call site
	Saved        // its file is in the cache, and so may its proof be
)

// RefBlock is a run of adjacent reference fields.
type RefBlock struct{ Offset, Count uint32 }

// Loader is a class loader as its classes see it. The VM keeps the rest under ID.
//
// It is also the unit of unloading. A hidden class that may go before its loader has a Loader of
// its own for that purpose alone, which is Hidden.
type Loader struct {
	ID     uint32 // 0 for the boot loader
	Object Root   // the java.lang.ClassLoader, which is null for the boot loader
	Mirror Root   // if Hidden, that of the class
	// Reached is the collector's number for the last marking that found the loader in use.
	Reached            atomic.Uint32
	Unloadable, Hidden bool
}

// Class is a class, interface, array class or primitive type. Its virtual method table
// follows it in memory.
type Class struct {
	// What the collector and allocation read comes first, in one cache line.
	Shape        Shape
	ElementShift uint8          // arrays: log2 of an element's size
	Kind         classfile.Kind // arrays: the elements' kind; primitive types: their own; else Reference
	Depth        uint8          // this class's index in Display, or DisplaySize if it is not there
	InstanceSize uint32         // bytes, aligned
	// QuickSize is InstanceSize once an instance needs nothing but memory and a header: the class
	// is initialized, concrete and has no finalizer. Until then it is 0.
	QuickSize atomic.Uint32
	Mirror    Root
	// RefBlocks locates the reference fields, inherited ones too, in ascending order.
	// It leaves out Reference.referent.
	RefBlocks []RefBlock
	// Unit is what the class is unloaded with, or nil if it never is.
	Unit      *Loader
	Component *Class // arrays
	// Dispatch is the table for calls through a Selector; see Lookup.
	Dispatch atomic.Uint64

	Display   [DisplaySize]mem.Low[Class] // superclasses by depth, this class included
	Secondary []mem.Low[Class]            // every supertype that is not in Display, this class included
	Bloom     uint64                      // the union of BloomBit over Secondary
	BloomBit  uint64

	State       atomic.Uint32
	Access      classfile.Access
	Flags       Flags
	Initializer atomic.Uintptr // while Initializing: the vm.Local of the thread that does it
	ArrayClass  atomic.Pointer[Class]

	Loader     *Loader  // the defining loader
	Name       string   // "java/lang/String", "[I" or "int"
	Super      *Class   // nil for Object and primitive types; Object for interfaces and arrays
	Package    *Package // for arrays, that of the elements; for primitive types, java/lang
	Interfaces []*Class
	Fields     []Field
	Methods    []Method
	Pool       *Pool // nil for arrays and primitive types
	Attributes classfile.Attributes
	NestHost   atomic.Pointer[Class] // nil until first asked for
	Subtypes   Subtypes
	Major      uint16
	Minor      uint16

	MirrorSize   uint32   // bytes, aligned: StaticsOffset and the static fields
	StaticRefs   RefBlock // within the mirror
	VTableLength uint32
	FieldsEnd    uint32 // InstanceSize before alignment: where a subclass's fields begin
	// Modifiers is the complement of what Class.getModifiers returns, or 0 until that is first called.
	Modifiers atomic.Int32
}

// Allocate makes an empty class with room for a virtual method table.
func Allocate(a *mem.Arena, vtableLength int) *Class {
	c := mem.At[Class](a.Allocate(VTableOffset()+mem.Size(vtableLength)*4, Alignment))
	c.VTableLength = uint32(vtableLength)
	c.Dispatch.Store(emptyDispatch(c))
	return c
}

// VTableOffset is the distance from a Class to its virtual method table.
func VTableOffset() mem.Size { return mem.SizeOf[Class]() + mem.Word }

// VTable returns the methods that invokevirtual selects, by Method.VIndex. Methods that a class
// only inherits from interfaces are not in it; calls reach those through a Selector.
func (c *Class) VTable() []mem.Low[Method] {
	return mem.Slice[mem.Low[Method]](mem.AddrOf(c).Plus(VTableOffset()), int(c.VTableLength))
}

// Virtual returns the method at an index of the virtual method table.
func (c *Class) Virtual(index uint32) *Method {
	return mem.At[mem.Low[Method]](mem.AddrOf(c).Plus(VTableOffset() + mem.Size(index)*4)).Get()
}

// Home returns the Loader whose arena and roots hold all that belongs to c.
func (c *Class) Home() *Loader {
	if c.Unit != nil {
		return c.Unit
	}
	return c.Loader
}

// IsInterface reports whether c is an interface.
func (c *Class) IsInterface() bool { return c.Access&classfile.Interface != 0 }

// IsArray reports whether c is an array class.
func (c *Class) IsArray() bool { return c.Shape >= ReferenceArray }

// IsPrimitive reports whether c is a primitive type or void.
func (c *Class) IsPrimitive() bool { return c.Shape == Primitive }

// IsInitialized reports whether c's initialization has completed.
func (c *Class) IsInitialized() bool { return c.State.Load() == Initialized }

// Element returns the innermost component of an array class, or else c.
func (c *Class) Element() *Class {
	for c.IsArray() {
		c = c.Component
	}
	return c
}

// DeclaredMethod returns the method that c itself declares, or nil.
func (c *Class) DeclaredMethod(name, descriptor string) *Method {
	for i := range c.Methods {
		if m := &c.Methods[i]; m.Name == name && m.Descriptor == descriptor {
			return m
		}
	}
	return nil
}

// DeclaredField returns the field that c itself declares, or nil. An empty descriptor matches any.
func (c *Class) DeclaredField(name, descriptor string) *Field {
	for i := range c.Fields {
		if f := &c.Fields[i]; f.Name == name && (descriptor == "" || f.Descriptor == descriptor) {
			return f
		}
	}
	return nil
}
