// Package threads gives java.lang.Thread objects their threads of the VM. It serves the natives of
// Thread, of waiting and parking, of signals, of shutdown and of the Reference Handler.
//
// A Thread is alive while it has a record in the registry, which its eetop field names. Start
// reading at start, in lifecycle.go.
package threads

import (
	"math"
	"slices"
	"syscall"
	"time"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Natives returns the package's native methods.
func Natives() []native.Class {
	return []native.Class{
		{Name: "java/lang/Thread", Methods: threadNatives},
		{Name: "java/lang/Object", Methods: objectNatives},
		{Name: "jdk/internal/misc/Unsafe", Methods: parkNatives},
		{Name: "jdk/internal/misc/Signal", Methods: signalNatives},
		{Name: "java/lang/Shutdown", Methods: shutdownNatives},
		{Name: "java/lang/ref/Reference", Methods: referenceNatives},
		{Name: "java/lang/ref/PhantomReference", Methods: referentNatives},
		{Name: "java/lang/ref/Finalizer", Methods: finalizerNatives},
		{Name: "jdk/internal/vm/ContinuationSupport", Methods: supportNatives},
		{Name: library.Continuation.Name, Methods: continuationNatives},
		{Name: library.VirtualThread.Name, Methods: virtualThreadNatives},
		{Name: library.Snapshot.Name, Methods: func() []native.Method {
			return []native.Method{native.Func1("create", "(Ljava/lang/Thread;)Ljdk/internal/vm/ThreadSnapshot;", createSnapshot)}
		}},
	}
}

func threadNatives() []native.Method {
	return []native.Method{
		native.Nothing("registerNatives", "()V"),
		native.Raw("currentThread", "()Ljava/lang/Thread;", func(t *vm.Thread, _ []uint64) (uint64, error) { return uint64(t.Object), nil }),
		native.Proc1("start0", "()V", start),
		native.Func1("holdsLock", "(Ljava/lang/Object;)Z", holdsLock),
		native.Func0("getThreads", "()[Ljava/lang/Thread;", getThreads),
		native.Func1("dumpThreads", "([Ljava/lang/Thread;)[[Ljava/lang/StackTraceElement;", dumpThreads),
		native.Proc2("setPriority0", "(I)V", setPriority),
		native.Proc2("setNativeName", "(Ljava/lang/String;)V", setNativeName),
		native.Proc1("interrupt0", "()V", interrupt),
		native.Nothing("clearInterruptEvent", "()V"), // for Windows

		// Release 17.
		native.Proc0("yield", "()V", yield),
		native.Proc1("sleep", "(J)V", func(t *vm.Thread, millis int64) error { return sleep(t, milliseconds(millis)) }),
		native.Func1("isAlive", "()Z", func(t *vm.Thread, thread heap.Ref) (bool, error) { return recordOf(t, thread) != nil, nil }),
		native.Proc2("stop0", "(Ljava/lang/Object;)V", stop),
		native.Proc1("suspend0", "()V", suspend),
		native.Proc1("resume0", "()V", resume),

		// Releases 21 and 25.
		native.Proc0("yield0", "()V", yield),
		native.Func1("getStackTrace0", "()Ljava/lang/Object;", getStackTrace),
		native.Proc1("sleep0", "(J)V", sleepNanos),
		native.Proc1("sleepNanos0", "(J)V", sleepNanos),
		native.Func0("currentCarrierThread", "()Ljava/lang/Thread;", func(t *vm.Thread) (heap.Ref, error) { return t.Carrier, nil }),
		native.Proc2("setCurrentThread", "(Ljava/lang/Thread;)V", func(t *vm.Thread, _, thread heap.Ref) error {
			t.Object = thread
			return nil
		}),
		native.Func0("getNextThreadIdOffset", "()J", func(t *vm.Thread) (int64, error) { return int64(mem.AddrOf(registryOf(t).nextID)), nil }),
		native.Func0("scopedValueCache", "()[Ljava/lang/Object;", func(t *vm.Thread) (heap.Ref, error) { return t.ScopedValueCache, nil }),
		native.Proc1("setScopedValueCache", "([Ljava/lang/Object;)V", func(t *vm.Thread, cache heap.Ref) error {
			t.ScopedValueCache = cache
			return nil
		}),
		native.Func0("findScopedValueBindings", "()Ljava/lang/Object;", findScopedValueBindings),
		native.Nothing("ensureMaterializedForStackWalk", "(Ljava/lang/Object;)V"), // the call keeps its argument alive
	}
}

func objectNatives() []native.Method {
	return []native.Method{
		native.Proc2("wait", "(J)V", wait),
		native.Proc2("wait0", "(J)V", wait),
		native.Proc1("notify", "()V", (*vm.Thread).Notify),
		native.Proc1("notifyAll", "()V", (*vm.Thread).NotifyAll),
	}
}

func parkNatives() []native.Method {
	return []native.Method{
		native.Proc3("park", "(ZJ)V", park),
		native.Proc2("unpark", "(Ljava/lang/Object;)V", unpark),
	}
}

func shutdownNatives() []native.Method {
	return []native.Method{
		native.Proc0("beforeHalt", "()V", beforeHalt),
		native.Proc1("halt0", "(I)V", func(t *vm.Thread, status int32) error {
			if t.Host != nil {
				return t.Host.Exit(t, int(status))
			}
			t.Halt(int(status))
			return nil
		}),
	}
}

// beforeHalt lets a host refuse an exit before the shutdown hooks run. Its caller is Shutdown.exit or
// Runtime.halt, whose last argument is the status.
func beforeHalt(t *vm.Thread) error {
	if t.Host == nil {
		return nil
	}
	for f := range t.Frames() {
		if m := f.Method(); m.Descriptor == "(I)V" {
			return t.Host.Exit(t, int(int32(f.Local(int(m.ArgSlots)-1))))
		}
	}
	return nil
}

// milliseconds keeps the sign of n, and saturates.
func milliseconds(n int64) time.Duration {
	const most = math.MaxInt64 / int64(time.Millisecond)
	return time.Duration(max(-most, min(n, most))) * time.Millisecond
}

func wait(t *vm.Thread, object heap.Ref, millis int64) error {
	switch {
	case millis < 0:
		return throwNegativeTimeout(t)
	case millis == 0:
		return t.Wait(object, machine.Forever)
	}
	return t.Wait(object, milliseconds(millis))
}

func throwNegativeTimeout(t *vm.Thread) error {
	return t.Throw(library.IllegalArgumentException, "timeout value is negative")
}

func sleepNanos(t *vm.Thread, nanos int64) error { return sleep(t, time.Duration(nanos)) }

func sleep(t *vm.Thread, duration time.Duration) error {
	if duration < 0 {
		return throwNegativeTimeout(t)
	}
	if err := t.Sleep(duration); err != nil || duration > 0 {
		return err
	}
	return yield(t)
}

func yield(t *vm.Thread) error {
	t.Blocking(yieldProcessor)
	return nil
}

func yieldProcessor() { syscall.Syscall(syscall.SYS_SCHED_YIELD, 0, 0, 0) } //nolint:errcheck // It cannot fail.

// park takes a deadline in milliseconds of the epoch, or else nanoseconds, of which 0 is for ever.
func park(t *vm.Thread, _ heap.Ref, absolute bool, when int64) error {
	switch {
	case absolute:
		t.Park(max(0, milliseconds(max(0, when))-time.Duration(time.Now().UnixNano())))
	case when == 0:
		t.Park(machine.Forever)
	default:
		t.Park(time.Duration(max(0, when)))
	}
	return nil
}

func unpark(t *vm.Thread, _, thread heap.Ref) error {
	if !t.IsA(thread, library.Thread) {
		return nil
	}
	if r := recordOf(t, thread); r != nil {
		r.Unpark()
	}
	return nil
}

func interrupt(t *vm.Thread, thread heap.Ref) error {
	if r := recordOf(t, thread); r != nil {
		r.Interrupt()
	}
	return nil
}

// Interrupt interrupts a platform Thread without running Java code.
func Interrupt(t *vm.Thread, thread heap.Ref) {
	t.SetBool(thread, library.ThreadInterrupted, true)
	if r := recordOf(t, thread); r != nil {
		r.Interrupt()
	}
}

// Stop makes a stopped thread throw an exception, and ends any wait.
func Stop(target *vm.Thread, exception heap.Ref) {
	target.SendException(exception)
	Interrupt(target, target.Carrier)
}

func holdsLock(t *vm.Thread, object heap.Ref) (bool, error) {
	if object == 0 {
		return false, t.Throw(library.NullPointerException, "")
	}
	return t.HoldsLock(object), nil
}

// setPriority only records the priority. So does HotSpot on Linux, by default.
func setPriority(t *vm.Thread, thread heap.Ref, priority int32) error {
	if holder, f := t.PlatformField(thread, library.ThreadPriority); holder != 0 {
		t.SetInt(holder, f, priority)
	}
	return nil
}

func getThreads(t *vm.Thread) (heap.Ref, error) {
	live := slices.DeleteFunc(Live(t), func(thread vm.Handle) bool {
		r := recordOf(t, thread.Ref())
		return r != nil && r.ofAgent
	})
	return t.MakeArray(library.Thread, len(live), func(i int) (heap.Ref, error) { return live[i].Ref(), nil })
}

// whileStopped runs f on the thread of a Thread, if that is alive.
func whileStopped(t *vm.Thread, thread vm.Handle, f func(*vm.Thread)) {
	for done := false; !done; {
		r := recordOf(t, thread.Ref())
		if r == nil {
			break
		}
		t.Handshake(t, r.runsOn, func(stopped []*vm.Thread) {
			if done = slices.ContainsFunc(stopped, r.runsOn); done { // it may have ended before it stopped
				f(stopped[0])
			}
		})
		if !done { // or it has been started, but has yet to attach
			t.Blocking(yieldProcessor)
		}
	}
}

func stop(t *vm.Thread, thread, exception vm.Handle) error {
	switch {
	case exception.IsNull():
		return t.Throw(library.NullPointerException, "")
	case thread.Ref() == t.Object:
		return t.ThrowObject(exception.Ref())
	case recordOf(t, thread.Ref()) == nil:
		t.SetBool(thread.Ref(), library.ThreadStillborn, true)
	}
	whileStopped(t, thread, func(target *vm.Thread) { Stop(target, exception.Ref()) })
	return nil
}

func suspend(t *vm.Thread, thread vm.Handle) error {
	whileStopped(t, thread, (*vm.Thread).Suspend)
	return t.Poll()
}

func resume(t *vm.Thread, thread heap.Ref) error {
	if r := recordOf(t, thread); r != nil {
		r.Resume()
	}
	return nil
}

// findScopedValueBindings recovers the bindings after a stack overflow has lost them: they are the
// first argument of the newest runWith.
func findScopedValueBindings(t *vm.Thread) (heap.Ref, error) {
	for f := range t.Frames() {
		if m := f.Method(); m.Name == "runWith" && (m.Class == t.Loaded(library.Thread) || m.Class == t.Loaded(library.ScopedValueCarrier)) {
			return f.LocalRef(1), nil
		}
	}
	return 0, nil
}
