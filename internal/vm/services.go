package vm

import (
	"time"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Resolver loads, links and initializes classes, and resolves constants (JVMS chapter 5).
// Its errors are Java exceptions. A method without a Thread reaches no safepoint.
type Resolver interface {
	// FindLoaded returns the class that the loader is known to give for a name, or nil.
	FindLoaded(loader *class.Loader, name string) *class.Class
	// Load returns the class or array class of a name, or throws NoClassDefFoundError.
	Load(t *Thread, loader *class.Loader, name string) (*class.Class, error)
	// ArrayOf returns the class of the arrays of c.
	ArrayOf(t *Thread, c *class.Class) (*class.Class, error)
	// Initialize links and initializes c. It returns at once to the thread that is doing so.
	Initialize(t *Thread, c *class.Class) error

	// ResolveClass resolves a Class constant, and publishes its entry.
	ResolveClass(t *Thread, p *class.Pool, index uint16) (*class.Class, error)
	// ResolveConstant resolves any loadable constant, publishes its entry if it has one, and
	// returns the value as a slot holds it.
	ResolveConstant(t *Thread, p *class.Pool, index uint16) (uint64, error)
	// ResolveField does all that a field instruction in body does before the access itself,
	// class initialization included. It returns the entry to use now, and publishes it with the
	// Ready bits that hold from now on.
	ResolveField(t *Thread, body *class.Body, op bytecode.Op, index uint16) (class.Entry, error)
	// ResolveCall does the same for the invoke instruction at bci. For invokespecial, the result's
	// Method is the one to run. For invokedynamic the result is a SiteEntry.
	ResolveCall(t *Thread, body *class.Body, bci int) (class.Entry, error)
	// Select finds what a selector selects for a receiver class (JVMS §5.4.6), and has the class
	// remember it. It reaches a safepoint only when it throws.
	Select(t *Thread, receiver *class.Class, s *class.Selector) (*class.Method, error)
	// DescribeCast returns the message of a ClassCastException.
	DescribeCast(t *Thread, from, to *class.Class) string
}

// Invoker runs Java methods.
type Invoker interface {
	// Invoke runs m itself, with no dispatch and no class initialization. The arguments and the
	// result are slots. It reads the arguments before it reaches a safepoint.
	Invoke(t *Thread, m *class.Method, args []uint64) (uint64, error)
	// Adopt does the rest of a call that machine code has made, whose code has just yielded. It
	// leaves Thread.Top and Free to the caller.
	Adopt(t *Thread, r *Reentry) (uint64, error)
}

// NativeFunc is the code of a native method. Its arguments are the local variables of the top
// frame, where the collector finds them. Its result is a slot. The handles that it makes are
// released when it returns.
type NativeFunc func(t *Thread, args []uint64) (uint64, error)

// Binder finds the code of native methods.
type Binder interface {
	// Bind returns the code of the native method whose frame is on top, or throws
	// UnsatisfiedLinkError.
	Bind(t *Thread, body *class.Body) (NativeFunc, error)
}

// What the interpreter takes from a body's Budget.
const (
	LoopCost         = 1  // for a backward branch
	CallCost         = 16 // for a call
	CompiledCallCost = 64 // for a call from compiled code, which pays for two crossings as well
	CompiledLoopCost = 4  // for a turn of a loop in code that only counts
	CrossingCost     = 8  // for each call of compiled code that it makes
)

// Compiler turns bodies into machine code whose frames are those of the interpreter.
// None of its methods reaches a safepoint, except that Compile may for a body that has bytecode.
type Compiler interface {
	// Budget returns the first Budget of a body. That of a native method or a linker is looked at
	// only when compiled code calls it.
	Budget(body *class.Body) int32
	// Compile is called when a body's budget is spent, or its code is out of date. It sets
	// Body.Compiled and the method's Entry, or declines. Either way it sets a new Budget.
	Compile(t *Thread, body *class.Body)
	// ResumeAt returns where compiled code can take over a frame that is about to execute bci,
	// or 0. It is asked about bci 0 (a synchronized method has locked by then), the targets of
	// backward branches and exception handlers. The code gets RSP, R15 and the frame's slots, and
	// at bci 0 the first of those in machine.ArgRegisters too.
	ResumeAt(body *class.Body, bci int) mem.Addr
	// FrameAt describes a frame from a return address in compiled code. Depth counts the slots of
	// the operand stack that are valid in the frame; for RequestStep that is all of them. After a
	// fault, pc is the address of the faulting instruction plus one, and depth may be NoFrame.
	FrameAt(pc mem.Addr) (body *class.Body, bci, depth int)
	// Discard drops the code of the classes' Obsolete bodies, and all into which it may have been
	// inlined. The frames of that code go on in the interpreter. The threads are stopped.
	Discard(redefined map[*class.Class]bool)
	// Baseline returns the compiler without any tier above it.
	Baseline() Compiler
	// Costs returns the state of the code cache, and the time that compiling has taken.
	Costs() (code heap.Usage, spent time.Duration)
}

// NoFrame is the depth at a fault in code that has left its method's call as it came, so that the
// interpreter can start the call again.
const NoFrame = -1

// CompileFirst is the Budget of a body whose first call already should go through its Entry.
const CompileFirst = -1

// Host is a Go program that embeds the VM.
type Host interface {
	// Exit stands in for the end of the process when Java code asks for that. It throws.
	Exit(t *Thread, status int) error
	// DropReferences is called when the heap is full. It frees the roots that the host no longer needs.
	DropReferences(t *Thread)
}
