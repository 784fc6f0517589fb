package class

import (
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Field is a declared field.
type Field struct {
	Class *Class
	classfile.Member
	Offset   uint32 // within an instance or, if static, within the class's mirror
	Kind     classfile.Kind
	Injected bool // added by the VM, and invisible to Java code
}

// IsStatic reports whether the field is static.
func (f *Field) IsStatic() bool { return f.Access&classfile.Static != 0 }

// IsStable reports whether the field, and the elements of an array in it, change only from zero.
func (f *Field) IsStable() bool {
	return f.Class.Loader.ID == 0 && f.Attributes.HasAnnotation(&f.Class.Pool.Pool, "Ljdk/internal/vm/annotation/Stable;")
}

// MethodFlags are facts about a method that its access flags do not give.
type MethodFlags uint8

// The method flags. Most come from annotations, which count only in the JDK's own classes.
const (
	CallerSensitive MethodFlags = 1 << iota
	HiddenFrame                 // left out of stack traces
	LambdaForm                  // compiled from a java.lang.invoke.LambdaForm
	ReservedStack               // may go on when the stack is nearly full
	ScopedAccess                // accesses memory that another thread may be closing
	Substituted                 // has bytecode, which the VM ignores: it is native except to reflection
	Injected                    // added by the VM, and not listed by reflection
)

// Linker says which of the method-handle primitives a method is. They have no body and no
// frame: a call goes straight on to the method that the arguments name.
type Linker uint8

// The linkers.
const (
	NoLinker Linker = iota
	// InvokeBasic calls, with the same arguments, the method of receiver.form.vmentry.
	InvokeBasic
	// LinkToDirect (linkToStatic, linkToSpecial) drops its last argument, a MemberName, and calls
	// the Method of the Entry that the MemberName holds.
	LinkToDirect
	// LinkToDispatch (linkToVirtual, linkToInterface) does the same, but dispatches on the
	// receiver as the Entry's Mode says.
	LinkToDispatch
	// LinkToNative is LinkToDirect for a static method whose Entry a NativeEntryPoint holds.
	LinkToNative
)

// NoVIndex is the VIndex of a method that is in no virtual method table.
const NoVIndex = 0xffff

// Method is the identity of a method. What it executes is its Body, which can be replaced.
type Method struct {
	// Entry is where machine code calls the method: compiled code, or else the stub that
	// hands the call to the interpreter.
	Entry atomic.Uintptr
	// Body is nil until the method is first called; see vm.VM.BodyOf.
	Body  atomic.Pointer[Body]
	Class *Class
	classfile.Member
	VIndex   uint16
	ArgSlots uint8 // the receiver included; a long or a double takes two
	Result   classfile.Kind
	Flags    MethodFlags
	Linker   Linker
	// Overridden is set when a class that replaces the method in its virtual method table is
	// created, and so before any receiver exists for which a virtual call would run another.
	Overridden bool
}

// IsStatic reports whether the method is static.
func (m *Method) IsStatic() bool { return m.Access&classfile.Static != 0 }

// IsNative reports whether the method is native.
func (m *Method) IsNative() bool { return m.Access&classfile.Native != 0 }

// Modifiers returns the access flags that the method was declared with.
func (m *Method) Modifiers() classfile.Access {
	if m.Flags&Substituted != 0 {
		return m.Access &^ classfile.Native
	}
	return m.Access
}

// IsAbstract reports whether the method is abstract.
func (m *Method) IsAbstract() bool { return m.Access&classfile.Abstract != 0 }

// IsSynchronized reports whether the method is synchronized.
func (m *Method) IsSynchronized() bool { return m.Access&classfile.Synchronized != 0 }

// IsConstructor reports whether the method is an instance initialization method.
func (m *Method) IsConstructor() bool { return m.Name == "<init>" }

// Body is the code of a method with its constant pool. The body of a native or abstract method
// has no code, and a local variable for each argument slot.
type Body struct {
	Method  *Method
	Entries mem.Addr // Pool.Entries, one load nearer
	// Start is where the interpreter's loop reads the bytecode: Bytes or, if Trapped, a copy.
	Start mem.Addr
	// FrameSize is the size in bytes of a frame, without the return address; see vm.Frame.
	FrameSize uint32
	// Budget counts down with calls and loop turns; at 0 the method is hot. Races lose counts.
	Budget int32
	// PutReady is the Entry bit that lets this body write a field at once: PutReady or, in a
	// constructor of the pool's class, InitReady.
	PutReady Entry
	classfile.Code
	Pool *Pool
	// Compiled is the compiler's record of this body's machine code, or 0.
	Compiled atomic.Uint32
	// Profile is the address of the body's profile.Profile, or 0.
	Profile atomic.Uint32
	// InlineSize is the compiler's note of the least machine code that inlining the body takes.
	InlineSize uint8
	// Laps is the compiler's count of the Budgets that machine code has spent.
	Laps uint8
	// Obsolete says that the class has been redefined, so that only older frames run this body.
	Obsolete bool
	// Trapped says that a debugger has put traps in the body, which must not be compiled or inlined.
	Trapped bool
	// Native is the VM's number for the function that a native method is bound to, or 0.
	Native atomic.Uint32
	// Function is the C function that a native method is bound to, or 0.
	Function atomic.Uintptr
}

// Pool is a run-time constant pool (JVMS §5.1).
type Pool struct {
	classfile.Pool
	Class   *Class
	Entries []atomic.Uint64 // an Entry for each index
}

// Entry returns what the constant at an index has resolved to so far.
func (p *Pool) Entry(index uint16) Entry { return Entry(p.Entries[index].Load()) }

// Publish adds the bits of e to the entry at an index.
func (p *Pool) Publish(index uint16, e Entry) { p.Entries[index].Or(uint64(e)) }
