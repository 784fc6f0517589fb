// Package machine is the seam between Go and the processor: it runs machine code on a stack that
// Go does not manage, and brings control back.
//
// Generated code and C code never call Go. They yield, as a coroutine does: their registers are
// saved in a Context, Resume returns, and Go serves the request and resumes them.
//
// # The Java calling convention
//
// R15 holds the thread's Context, which is the start of its vm.Local. The caller puts the
// callee's class.Method in RBX and calls the method's Entry. Arguments travel as untyped slots,
// a long or double in the first of its two: slot i goes in ArgRegisters[i], and from
// len(ArgRegisters) on in vm.Local.Args[i], from where the callee takes it before it can reach a
// safepoint. The result's bits come back in RAX. A reference is zero-extended; the high half of an
// int or float is undefined. The callee may change every register but R15 and RSP. RSP is a
// multiple of 8.
package machine

import (
	"unsafe"

	"github.com/lungo-vm/lungo/internal/mem"
)

// Register is the processor's number for a general-purpose register.
type Register uint8

// The registers.
const (
	RAX Register = iota
	RCX
	RDX
	RBX
	RSP
	RBP
	RSI
	RDI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
)

// Registers with a role in the Java calling convention.
const (
	ResultRegister = RAX
	MethodRegister = RBX
	ThreadRegister = R15
)

// ArgRegisters carry the first argument slots of a Java call.
var ArgRegisters = [...]Register{RSI, RDX, RCX, R8, R9, RDI, R12, R13}

// Request is why machine code yielded.
type Request uintptr

// The requests.
const (
	// RequestInvoke: the method in RBX was called and has no code for this call. The context is the
	// caller's, with the arguments still in place.
	RequestInvoke Request = iota
	// RequestReturn: a method that Go called has returned.
	RequestReturn
	// RequestStep: compiled code has written its operand stack to its frame and wants the
	// interpreter to execute the current instruction, which is not a branch. It goes on after its
	// call with the instruction's result in RAX, and with no other register preserved. A return
	// instruction is executed too, and does not come back.
	RequestStep
	// RequestInterpret: compiled code has done as for RequestStep, but is out of date, and leaves
	// its frame to the interpreter.
	RequestInterpret
	// RequestSelect: as RequestInvoke, for the method that the class.Selector in EAX selects.
	RequestSelect
	// RequestUnwind: a method has ended by throwing the exception in EAX. The context is the caller's.
	RequestUnwind
	// RequestPoll: compiled code found its poll word armed. It goes on after its call with its
	// registers preserved, though references in them are stale.
	RequestPoll
	// RequestFault: the instruction at PC in compiled code touched the address FaultAddress. All
	// the vector registers are saved.
	RequestFault

	// Optimized code makes the next five by a call, so that SP is its frame's and PC, except for
	// RequestUnlock, is one of its points. After them, as after its RequestPoll, it needs no
	// register but R15 and RSP.

	// RequestDeoptimize: a check has failed. All the vector registers are saved. The code does not go on.
	RequestDeoptimize
	// RequestAllocate: the code wants a zeroed object of the class in EAX, and goes on with the
	// reference in RAX. The length of an array is in ESI, and may be negative.
	RequestAllocate
	// RequestLock: the code wants the monitor of the object in EBX, with an entry on the lock stack
	// for the frame at SP.
	RequestLock
	// RequestUnlock: the code gives up the newest entry of the lock stack, whose object is in EBX.
	// The thread must reach no safepoint.
	RequestUnlock
	// RequestThrow: the code throws the exception in EAX, which is not null.
	RequestThrow

	// RequestForeign is the first of the numbers that are left to the interface to C.
	RequestForeign
)

// Registers is the state of stopped machine code. R10, R11 and the flags are not preserved.
type Registers struct {
	GPR [16]uint64
	XMM [8]uint64 // the low halves
	PC  mem.Addr
	// MoreXMM has the other eight. Only YieldWithVectors saves them, and nothing loads them.
	MoreXMM [8]uint64
}

// SP returns the stack pointer. If the code yielded by a call, the return address has been popped into PC.
func (r *Registers) SP() mem.Addr { return mem.Addr(r.GPR[RSP]) }

// Continue sets where the code goes on.
func (r *Registers) Continue(pc, sp mem.Addr) { r.PC, r.GPR[RSP] = pc, uint64(sp) }

// Context is one thread's link between Go and machine code. It lives outside the Go heap.
type Context struct {
	Registers
	Request      Request
	FaultAddress mem.Addr
	// Reentry is an SP at which CallFromHost does not yield after its call, but jumps to the address
	// two words above.
	Reentry mem.Addr
	hostSP  mem.Addr
}

//go:linkname cgocall runtime.cgocall
func cgocall(fn uintptr, arg unsafe.Pointer) int32

// Resume runs machine code from the saved registers until it yields. To Go's scheduler this is a
// foreign call, which holds up no other goroutine and no Go collection.
func (c *Context) Resume() Request {
	cgocall(uintptr(Stubs.resume), unsafe.Pointer(c))
	return c.Request
}

// StubTable holds the addresses of the assembly glue. They may be far from the code cache.
type StubTable struct {
	// Yield is called, or jumped to with a return address on the stack, with the Context in R11
	// and the Request in R10.
	Yield mem.Addr
	// YieldFromJava is Yield with the Context in R15.
	YieldFromJava mem.Addr
	// YieldWithVectors is YieldFromJava that also saves Registers.MoreXMM.
	YieldWithVectors mem.Addr
	// InterpreterEntry is the Entry of a method without machine code. Compiled code may also jump
	// to it, with the stack and the arguments as it got them, to leave a call to the interpreter.
	InterpreterEntry mem.Addr
	// CallFromInterpreter calls the method in RBX, whose return address is then ReturnToInterpreter.
	CallFromInterpreter, ReturnToInterpreter mem.Addr
	// CallFromHost and ReturnToHost are the same for a call that Go makes through vm.Invoker.
	CallFromHost, ReturnToHost mem.Addr

	resume, faultHandler, stackBounds mem.Addr
}

// Stubs is filled once, when the program starts.
var Stubs = func() (s StubTable) {
	loadStubs(&s)
	const callSize = 2 // CALL (BX)
	s.ReturnToInterpreter, s.ReturnToHost = s.CallFromInterpreter+callSize, s.CallFromHost+callSize
	return s
}()

//go:noescape
func loadStubs(s *StubTable)

// goReserve is the part of an OS thread's stack, below what is in use, that is left to Go's
// scheduler and to the C functions that Go calls itself.
const goReserve = 128 * mem.KiB

// SpareStack returns the part of the OS thread's own stack that Go does not need. The calling
// goroutine must be locked to its thread.
func SpareStack() mem.Region {
	var r mem.Region
	cgocall(uintptr(Stubs.stackBounds), unsafe.Pointer(&r))
	r.Start, r.End = mem.AlignUp(r.Start, mem.Page), mem.AlignDown(r.End.Minus(goReserve), mem.Page)
	return mem.Region{Start: r.Start, End: max(r.Start, r.End)}
}
