package vm

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

const (
	// StackReserve is the stack beyond the Java limit that is left for C code.
	StackReserve = 256 * mem.KiB
	handleSpace  = 64 * mem.MiB
	lockSpace    = 8 * mem.MiB
)

// Thread is a thread of the VM. Its own goroutine uses it; others may look while it is stopped.
type Thread struct {
	*Local
	*VM

	// Top is the newest Java frame. It is right whenever Go code other than the interpreter runs.
	Top Position
	// Free is the stack pointer: all below it is unused. It is Top.SP unless there are C frames.
	Free mem.Addr
	// ID is the operating system's number for the thread.
	ID int
	// Engine belongs to the Invoker.
	Engine any
	// JNI belongs to package jni. It is nil until the thread first runs C code.
	JNI Attachment
	// Peer is what other threads wake this one through.
	Peer *Peer

	// Deoptimization belongs to the Optimizer.
	Deoptimization any
	// LeaveOptimized, set while the thread is stopped, has it deoptimize the frame in which it polled.
	LeaveOptimized bool

	// Blocks counts the waits to enter a monitor, and Waits those in wait, park and sleep.
	Blocks, Waits Tally

	debugState
	monitorState
	standIn
	outer []Mount // the continuations around Local.Mount, outermost first

	mapping    mem.Region
	stackLimit mem.Addr
	lockBase   mem.Addr
	handleBase mem.Addr
	thrown     Thrown
	async      heap.Ref // an exception that another thread has sent
	failing    bool     // making an OutOfMemoryError
	trace      []Site   // scratch for backtraces
}

// Attachment is a thread's link to C.
type Attachment interface {
	// MakeEntry gives a native method whose Body.Function is set an Entry that calls C directly.
	// It reaches no safepoint.
	MakeEntry(body *class.Body)
	// FinishCall does the rest of a call that such an Entry has begun, after its code has yielded
	// with a foreign request. The method's frame is on top, and the thread may still be safe.
	FinishCall(t *Thread, m *class.Method) (uint64, error)
	// Detach is called when the thread leaves the VM.
	Detach()
}

// Go starts a thread with a Java stack of the given size and runs body on it. It calls failed
// instead, on that thread, if there is no memory for one.
func (v *VM) Go(stackSize mem.Size, body func(*Thread), failed func(error)) {
	serial := v.exits.Begin()
	go func() {
		runtime.LockOSThread() // never unlocked, so that the OS thread ends with the goroutine
		defer v.exits.End(serial)
		stack := machine.SpareStack()
		if need := mem.AlignUp(stackSize, mem.Page) + StackReserve; stack.Size() < need {
			var err error
			if stack, err = MapStack(need); err != nil {
				failed(err)
				return
			}
			defer stack.Unmap()
		}
		t, err := v.Attach(stack.End, stackSize)
		if err != nil {
			failed(err)
			return
		}
		defer t.ReportPanic()
		body(t)
		t.Detach()
	}()
}

// MapStack maps a stack of the given size, with a guard page below it.
func MapStack(size mem.Size) (mem.Region, error) {
	stack, err := mem.Map(0, size+mem.Page, mem.ReadWrite)
	if err != nil {
		return stack, err
	}
	if err := (mem.Region{Start: stack.Start, End: stack.Start.Plus(mem.Page)}).Protect(mem.NoAccess); err != nil {
		stack.Unmap()
		return stack, fmt.Errorf("stack guard: %w", err)
	}
	return stack, nil
}

// Attach makes the calling goroutine, which is locked to its OS thread, a Running thread of the
// VM. Its Java frames will take up to stackSize bytes below base, with StackReserve more for C.
func (v *VM) Attach(base mem.Addr, stackSize mem.Size) (*Thread, error) {
	mapping, err := mem.Map(0, lockSpace+handleSpace, mem.ReadWrite)
	if err != nil {
		return nil, err
	}
	debug.SetPanicOnFault(true) // so that a bad address from Unsafe is reported with its Java stack
	t := &Thread{Local: mem.At[Local](mapping.Start), VM: v, mapping: mapping, Free: base, ID: syscall.Gettid()}
	t.thrown.thread, t.Peer = t, new(Peer)
	t.StackBase, t.stackLimit = base, base.Minus(stackSize)
	t.Limit.Store(uintptr(t.stackLimit))
	t.lockBase, t.handleBase = mapping.Start.Plus(mem.SizeOf[Local]()), mapping.Start.Plus(lockSpace)
	t.LockTop, t.LockEnd = t.lockBase, t.handleBase.Minus(mem.Word)
	t.HandleTop, t.HandleEnd = t.handleBase, mapping.End

	v.world.Lock(nil)
	defer v.world.Unlock()
	v.threads = append(v.threads, t)
	v.attached++
	t.HashState = v.attached*0x9e3779b1 | 1 // the same in every run, as programs half expect
	return t, nil
}

// Detach ends the thread's part in the VM.
func (t *Thread) Detach() {
	if t.JNI != nil {
		t.JNI.Detach()
	}
	t.world.Lock(t)
	t.allocatedByEnded += t.Allocated()
	t.Collector.Retire(&t.Buffer)
	t.threads = slices.DeleteFunc(t.threads, func(other *Thread) bool { return other == t })
	t.world.Unlock()
	t.mapping.Unmap()
}

// StackLimit returns the address below which there must be no Java frame.
func (t *Thread) StackLimit() mem.Addr { return t.stackLimit }
