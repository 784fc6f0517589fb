package class

import (
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Entry is a resolved constant in one word, which is 0 until resolution and then only gains
// bits. Its low half is an address in Metaspace:
//
//	Class                          the Class
//	String, MethodType,
//	MethodHandle, Dynamic          the Root that holds the value; for a Dynamic of primitive type,
//	                               an 8-byte cell that holds its bits
//	Fieldref                       the Field
//	Methodref, InterfaceMethodref  by Mode: the Method, the Selector or the CallSite
//	InvokeDynamic                  the first CallSite
//
// Several kinds of instruction can share a member reference, and each has its own checks. So the
// high half has a Ready bit for each kind, set once that kind needs no further check at all, not
// even for class initialization. The rest of the high half is what the instruction needs.
type Entry uint64

// The bits of a field's entry.
const (
	GetReady Entry = 1 << (32 + iota)
	PutReady
	InitReady // putfield, within a constructor of the pool's class; set whenever PutReady is
	GetStaticReady
	PutStaticReady
	Volatile

	FieldKindShift   = 40 // 4 bits
	FieldOffsetShift = 44 // 20 bits
)

// The bits of a method's entry.
const (
	VirtualReady Entry = 1 << (32 + iota)
	InterfaceReady
	SpecialReady // only if the method to invoke is the one that resolution found
	StaticReady

	ModeShift     = 36 // 2 bits
	ArgSlotsShift = 40 // 8 bits: what the instruction pops
	VIndexShift   = 48 // 16 bits
)

// Mode says how invokevirtual and invokeinterface find the method to run. Invokespecial and
// invokestatic ignore it and run Entry.Method.
type Mode uint8

// The modes.
const (
	Direct     Mode = iota // the resolved method cannot be overridden
	ByVTable               // the receiver's Virtual(VIndex)
	BySelector             // the receiver's Lookup(Selector)
	BySite                 // a signature-polymorphic method, linked to a CallSite
)

// CallSite is a linked invokedynamic instruction or signature-polymorphic call. It calls the
// static method Target with the instruction's arguments, and then the appendix if there is one.
type CallSite struct {
	Target   *Method
	Appendix Root
	BCI      uint32                   // invokedynamic only, like Body and Next
	Body     *Body                    // each instruction has its own site, even if they share a constant
	Next     atomic.Pointer[CallSite] // the others that share the constant
}

// EntryOf returns an entry that holds only an address.
func EntryOf[T any](p *T) Entry { return Entry(mem.LowOf(p)) }

// FieldEntry returns the entry for f, without Ready bits.
func FieldEntry(f *Field) Entry {
	e := EntryOf(f) | Entry(f.Kind)<<FieldKindShift | Entry(f.Offset)<<FieldOffsetShift
	if f.Access&classfile.Volatile != 0 {
		e |= Volatile
	}
	return e
}

// DirectEntry returns the entry for a call of m itself, without Ready bits.
func DirectEntry(m *Method) Entry { return EntryOf(m) | Entry(m.ArgSlots)<<ArgSlotsShift }

// VirtualEntry returns the entry for a call through m's index in the virtual method table.
func VirtualEntry(m *Method) Entry {
	return DirectEntry(m) | Entry(ByVTable)<<ModeShift | Entry(m.VIndex)<<VIndexShift
}

// SelectorEntry returns the entry for a call through s.
func SelectorEntry(s *Selector) Entry {
	return EntryOf(s) | Entry(BySelector)<<ModeShift | Entry(s.Method.ArgSlots)<<ArgSlotsShift
}

// SiteEntry returns the entry for a call through s.
func SiteEntry(s *CallSite) Entry {
	slots := s.Target.ArgSlots
	if s.Appendix != 0 {
		slots--
	}
	return EntryOf(s) | Entry(BySite)<<ModeShift | Entry(slots)<<ArgSlotsShift
}

// Class returns a resolved class.
func (e Entry) Class() *Class { return mem.Low[Class](e).Get() }

// Root returns the slot of a resolved constant.
func (e Entry) Root() Root { return Root(e) }

// Field returns a resolved field.
func (e Entry) Field() *Field { return mem.Low[Field](e).Get() }

// Kind returns the kind of a resolved field.
func (e Entry) Kind() classfile.Kind { return classfile.Kind(e >> FieldKindShift & 15) }

// Offset returns the offset of a resolved field.
func (e Entry) Offset() mem.Size { return mem.Size(e >> FieldOffsetShift) }

// Mode returns how a resolved method is dispatched.
func (e Entry) Mode() Mode { return Mode(e >> ModeShift & 3) }

// ArgSlots returns how many slots a call pops.
func (e Entry) ArgSlots() uint8 { return uint8(e >> ArgSlotsShift) }

// VIndex returns the index for a call ByVTable.
func (e Entry) VIndex() uint32 { return uint32(e >> VIndexShift) }

// Selector returns the selector for a call BySelector.
func (e Entry) Selector() *Selector { return mem.Low[Selector](e).Get() }

// Site returns the site of a call BySite.
func (e Entry) Site() *CallSite { return mem.Low[CallSite](e).Get() }

// Method returns the resolved method of any call that is not BySite.
func (e Entry) Method() *Method {
	if e.Mode() == BySelector {
		return e.Selector().Method
	}
	return mem.Low[Method](e).Get()
}

// SiteAt returns the site of one invokedynamic instruction, or nil if it is not linked.
func (e Entry) SiteAt(body *Body, bci uint32) *CallSite {
	s := e.Site()
	for s != nil && (s.Body != body || s.BCI != bci) {
		s = s.Next.Load()
	}
	return s
}

// ReadyBit returns the bit that a field or invoke instruction needs in its entry. That of putfield
// depends on the body, and is passed in.
func ReadyBit(op bytecode.Op, putfield Entry) Entry {
	return [...]Entry{
		GetStaticReady, PutStaticReady, GetReady, putfield,
		VirtualReady, SpecialReady, StaticReady, InterfaceReady,
	}[op-bytecode.Getstatic]
}

// CallEntry returns the entry of the invoke instruction at bci, and whether it is ready for use.
func (b *Body) CallEntry(in bytecode.Instruction, bci int) (Entry, bool) {
	e := b.Pool.Entry(in.Index)
	if in.Op != bytecode.Invokedynamic {
		return e, e&ReadyBit(in.Op, 0) != 0
	}
	if site := e.SiteAt(b, uint32(bci)); site != nil {
		return SiteEntry(site), true
	}
	return 0, false
}
