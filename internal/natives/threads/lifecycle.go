package threads

import (
	"fmt"
	"os"
	"sync/atomic"
	"syscall"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

const (
	// NormalPriority is Thread.NORM_PRIORITY.
	NormalPriority = 5
	smallestStack  = 128 * mem.KiB
	largestStack   = 4*mem.GiB - mem.MiB // a vm.LockEntry has 32 bits for a place on it
	// ordinaryStack is a size up to which a stack is not expected to be refused.
	ordinaryStack = 64 * mem.MiB
)

// StartMain makes the first thread groups, and the Thread of the main thread.
func StartMain(t *vm.Thread) error {
	defer t.Release(t.Mark())
	g := &registry{nextID: mem.New[int64](t.Boot.Arena)}
	g.slots.Store(new([]atomic.Pointer[record]))
	t.Threads = g

	system, err := t.New(library.NewSystemThreadGroup)
	if err != nil {
		return err
	}
	name, err := t.Keep(t.Intern("main"))
	if err != nil {
		return err
	}
	// The constructor checks access through System.getSecurityManager, which needs no thread.
	main, err := t.New(library.NewThreadGroup, system, name)
	if err != nil {
		return err
	}
	g.systemGroup, g.mainGroup = t.Globals.Add(system.Ref()), t.Globals.Add(main.Ref())
	if _, err := becomeThread(t, main, name, false); err != nil {
		return err
	}
	*g.nextID = t.GetLong(t.Object, library.ThreadID) + 1
	return nil // where the group lists its threads, System.initPhase1 adds this one
}

// Adopt gives a Thread to a thread that has attached from C. An empty name stands for a generated
// one, and a null group for the main group.
func Adopt(t *vm.Thread, name string, group vm.Handle, daemon bool) (err error) {
	defer t.Release(t.Mark())
	if group.IsNull() {
		group = vm.RootHandle(registryOf(t).mainGroup)
	}
	var text vm.Handle
	if name != "" {
		if text, err = t.Keep(t.NewString(name)); err != nil {
			return err
		}
	}
	thread, err := becomeThread(t, group, text, daemon)
	if err != nil {
		return err
	}
	if err = addToGroup(t, group, thread); err != nil {
		retire(t)
	}
	return err
}

// becomeThread makes a Thread for the current thread. The constructor sees it as its own parent.
func becomeThread(t *vm.Thread, group, name vm.Handle, daemon bool) (vm.Handle, error) {
	thread, err := t.Keep(t.Allocate(library.Thread))
	if err != nil {
		return 0, err
	}
	t.Object, t.Carrier = thread.Ref(), thread.Ref()
	constructor := library.NewNamedThread
	if name.IsNull() {
		constructor = library.NewUnnamedThread
	}
	if err = setPriority(t, t.Object, NormalPriority); err == nil {
		_, err = t.Call(constructor, thread, group, name)
	}
	if err != nil {
		t.Object, t.Carrier = 0, 0
		return 0, err
	}
	setDaemon(t, t.Object, daemon)
	r := &record{daemon: daemon}
	t.Peer = &r.Peer
	t.SetStatus(vm.StatusRunnable)
	registryOf(t).add(t, thread, r)
	return thread, nil
}

func addToGroup(t *vm.Thread, group, thread vm.Handle) (err error) {
	if t.HasMethod(library.ThreadGroupAdd) {
		_, err = t.Call(library.ThreadGroupAdd, group, thread)
	}
	return err
}

func setDaemon(t *vm.Thread, thread heap.Ref, daemon bool) {
	holder, f := t.PlatformField(thread, library.ThreadDaemon)
	t.SetBool(holder, f, daemon)
}

// StartDaemon runs body on a new daemon thread of the system group, which ends when body returns.
func StartDaemon(t *vm.Thread, name string, priority int32, body func(*vm.Thread) error) error {
	defer t.Release(t.Mark())
	text, err := t.Keep(t.NewString(name))
	if err != nil {
		return err
	}
	group := vm.RootHandle(registryOf(t).systemGroup)
	thread, err := t.New(library.NewNamedThread, group, text)
	if err != nil {
		return err
	}
	setDaemon(t, thread.Ref(), true)
	if err := setPriority(t, thread.Ref(), priority); err != nil {
		return err
	}
	if err := addToGroup(t, group, thread); err != nil {
		return err
	}
	return launch(t, thread, new(record), body)
}

// StartAgent makes a new Thread a daemon that runs body, for an agent.
func StartAgent(t *vm.Thread, thread vm.Handle, priority int32, body func(*vm.Thread) error) error {
	setDaemon(t, thread.Ref(), true)
	if err := setPriority(t, thread.Ref(), priority); err != nil {
		return err
	}
	return launch(t, thread, &record{ofAgent: true}, body)
}

func start(t *vm.Thread, thread vm.Handle) error {
	if recordOf(t, thread.Ref()) != nil {
		return t.Throw(library.IllegalThreadStateException, "")
	}
	return launch(t, thread, new(record), run)
}

func run(t *vm.Thread) error {
	if t.HasField(library.ThreadStillborn) && t.GetBool(t.Object, library.ThreadStillborn) {
		return nil
	}
	_, err := t.Call(library.ThreadRun, t.Handle(t.Object))
	return err
}

// launch makes a Thread alive and runs body on a thread of its own. It does not wait for that thread
// to attach, which would cost two context switches.
func launch(t *vm.Thread, thread vm.Handle, r *record, body func(*vm.Thread) error) error {
	g, stackSize := registryOf(t), t.Options.ThreadStackSize
	if asked := t.GetLong(t.PlatformField(thread.Ref(), library.ThreadStackSize)); asked > 0 {
		stackSize = max(mem.Size(asked), smallestStack)
	}
	if !g.hasRoom(t, stackSize) {
		return t.Throw(library.OutOfMemoryError, "unable to create native thread: possibly out of memory or process/resource limits reached")
	}
	r.daemon, r.named = t.GetBool(t.PlatformField(thread.Ref(), library.ThreadDaemon)), true
	t.SetStatusOf(thread.Ref(), vm.StatusRunnable)
	g.add(t, thread, r)
	t.Go(mem.AlignUp(min(stackSize, largestStack), mem.Page), func(t *vm.Thread) {
		t.Peer, t.Object, t.Carrier = &r.Peer, *heap.Root(r.object), *heap.Root(r.object)
		nameOSThread(t, t.GetRef(t.Object, library.ThreadName))
		announceStart(t)
		body(t) //nolint:errcheck // The exception stays pending for Leave.
		Leave(t)
	}, func(err error) {
		fmt.Fprintln(os.Stderr, "Error: no memory for a thread that has been started:", err)
		t.Exit(1)
	})
	return nil
}

func (g *registry) hasRoom(t *vm.Thread, stackSize mem.Size) (ok bool) {
	g.lock.Lock(t)
	defer g.lock.Unlock()
	t.Blocking(func() {
		ok = g.capacity.allowsAnother(g.live) && (stackSize <= ordinaryStack || probeThreads(1, stackSize) == 1)
	})
	return ok
}

// setNativeName does nothing for another thread, as in HotSpot.
func setNativeName(t *vm.Thread, thread, name heap.Ref) error {
	if r := recordOf(t, thread); thread == t.Carrier && r != nil && r.named {
		nameOSThread(t, name)
	}
	return nil
}

func nameOSThread(t *vm.Thread, name heap.Ref) {
	if t.ID != syscall.Getpid() { // that name would be the process's
		machine.NameThread(t.GoString(name))
	}
}

// Leave ends the Thread of the current thread, to whose handler it first gives a pending exception.
func Leave(t *vm.Thread) {
	if t.Carrier == 0 {
		return
	}
	defer t.Release(t.Mark())
	thread := t.Handle(t.Carrier)
	if exception := t.Catch(); !exception.IsNull() {
		if _, err := t.Call(library.ThreadUncaught, thread, exception); err != nil {
			fmt.Fprintf(os.Stderr, "\nException: %s thrown from the UncaughtExceptionHandler in thread \"%s\"\n",
				t.Catch().Class().ExternalName(), t.GoString(t.GetRef(thread.Ref(), library.ThreadName)))
		}
	}
	if _, err := t.Call(library.ThreadExit, thread); err != nil {
		t.Catch()
	}
	if agents := t.Agents(); agents != nil {
		agents.ThreadEnding(t)
	}
	retire(t)
}

func announceStart(t *vm.Thread) {
	if agents := t.Agents(); agents != nil {
		agents.ThreadStarted(t)
	}
}

// retire releases the thread's monitors, and those who join it.
func retire(t *vm.Thread) {
	t.UnlockFrame(t.StackBase)
	t.Lock(t.Carrier, t.StackBase) //nolint:errcheck // The lock stack is empty.
	t.SetStatus(vm.StatusTerminated)
	registryOf(t).remove(t, recordOf(t, t.Carrier))
	t.NotifyAll(t.Carrier) //nolint:errcheck // The thread is the owner.
	t.UnlockFrame(t.StackBase)
	t.Object, t.Carrier, t.ScopedValueCache = 0, 0, 0
}

// Finish does what DestroyJavaVM does: it ends the current Thread as Leave does, waits for all
// others that are not daemons, and runs the shutdown hooks. The caller then ends the process.
func Finish(t *vm.Thread) {
	defer t.Release(t.Mark())
	former, self := t.Handle(t.Carrier), 1
	Leave(t)
	if Adopt(t, "DestroyJavaVM", 0, false) != nil {
		t.Catch()
		t.Object, t.Carrier, self = former.Ref(), former.Ref(), 0 // the heap is full, and any Thread will do
	}
	registryOf(t).awaitNonDaemons(t, self)
	if t.Loaded(library.ShutdownRunHooks.Class) == nil {
		return // so there is no hook
	}
	if _, err := t.Call(library.ShutdownRunHooks); err != nil {
		t.Catch()
	}
}
