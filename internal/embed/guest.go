package embed

import (
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/natives/threads"
	"github.com/lungo-vm/lungo/internal/vm"
)

// guest is an OS thread's place in the VM. A goroutine locks itself to whichever OS thread it is on
// for the length of a call, so a guest needs no lock, and a call from within a callback finds the
// Java thread that made the callback. Between calls the thread is safe, and has no frames.
type guest struct {
	// Thread is nil until the first call. On a thread that the VM made, it is set only during a callback.
	*vm.Thread
	e     *VM
	stack mem.Region // if the thread is the guest's own
	activation
	// watch is kept from the last outermost call, in case the next has the same context.
	watch *watch
}

// activation is what is known of the newest call from Go. It is zero outside any.
type activation struct {
	ctx context.Context
	// scope gets the handles that are made.
	scope *Scope
	// exit is set once Java code has asked to end the process.
	exit *ExitError
	// passed is the last exception from Java that a callback has passed on. If it gets back to Go it
	// need not be read again, at each level of a deep recursion.
	passed *Exception
}

// current returns the guest of the OS thread, to which the goroutine is locked, or nil.
func (e *VM) current() *guest {
	machine.Synchronize()
	if n, ok := e.key.Get(); ok {
		return (*e.guests.Load())[n]
	}
	return nil
}

// admit gives the OS thread a guest: if possible, that of one which has ended.
func (e *VM) admit() *guest {
	e.guestsLock.Lock()
	guests, n := *e.guests.Load(), 0
	for n < len(guests) && !e.key.HasEnded(n) {
		n++
	}
	if n == len(guests) {
		guests = append(slices.Clip(guests), &guest{e: e})
		e.guests.Store(&guests)
	}
	e.key.Set(n)
	e.guestsLock.Unlock()

	g := guests[n]
	if t := g.Thread; t != nil {
		t.ID, t.JNI = syscall.Gettid(), nil
		t.LeaveSafe()
		threads.Leave(t)
		t.Detach()
		g.stack.Unmap()
	}
	*g = guest{e: e}
	return g
}

// attach gives the OS thread a daemon Thread. Its Java frames get a stack of their own, because the
// host's C calls may need all of the thread's.
func (e *VM) attach(g *guest) (*guest, error) {
	if g == nil {
		g = e.admit()
	}
	size := mem.AlignUp(e.vm.Options.ThreadStackSize, mem.Page)
	stack, err := vm.MapStack(size + vm.StackReserve)
	if err != nil {
		return nil, fmt.Errorf("lungo: no memory for a Java stack: %w", err)
	}
	t, err := e.vm.Attach(stack.End, size)
	if err != nil {
		stack.Unmap()
		return nil, fmt.Errorf("lungo: no memory for a Java thread: %w", err)
	}
	if threads.Adopt(t, fmt.Sprint("Go-", t.ID), 0, true) != nil {
		err := describe(t, t.Catch().Ref())
		t.Detach()
		stack.Unmap()
		return nil, err
	}
	g.Thread, g.stack = t, stack
	if e.Root.loader != nil {
		t.Object.SetField(e.contextLoader, e.Root.loader.ref())
	}
	return g, nil
}

// visit runs f on the Java thread of the current OS thread.
func (e *VM) visit(f func(*guest) error) (err error) {
	runtime.LockOSThread()
	var t *vm.Thread
	panicOnFault := debug.SetPanicOnFault(true)
	defer func() {
		if cause := recover(); cause != nil { // the VM's own: callbacks catch theirs
			t.Fatal(fmt.Sprint(cause))
		}
		debug.SetPanicOnFault(panicOnFault)
		runtime.UnlockOSThread()
	}()
	g := e.current()
	if g == nil || g.Thread == nil {
		if g, err = e.attach(g); err != nil {
			return err
		}
	}
	t = g.Thread
	t.LeaveSafe()
	if e.handles.anyDropped.Load() {
		e.handles.free(t)
	}
	mark := t.Mark()
	if err = f(g); t.Exception != 0 {
		err = describe(t, t.Catch().Ref())
	}
	t.Release(mark)
	t.ReturnToNative()
	return err
}

// do runs f as a call from Go into the scope.
func (s *Scope) do(ctx context.Context, f func(*guest) error) error {
	done := ctx.Done()
	return s.e.visit(func(g *guest) (err error) {
		loader := s.loader.ref()
		if loader == 0 || s.e.closed.Load() {
			return ErrClosed
		}
		outer, outerLoader := g.activation, g.Handle(g.contextLoader())
		if loader != outerLoader.Ref() {
			g.Handle(loader) // which keeps its classes, should the scope be closed now
			g.Object.SetField(s.e.contextLoader, loader)
		}
		if outer.scope == nil { // what an earlier call has left is not for this one
			heap.Set(g.Object, s.e.interrupted, false)
		}
		g.activation = activation{ctx: ctx, scope: s}
		if done == nil {
			err = f(g)
		} else {
			err = g.untilDone(ctx, &outer, f)
		}
		if g.Exception != 0 {
			err = g.catch()
		}
		if g.exit != nil {
			err = g.exit
		} else if err != nil && done != nil {
			err = cancelled(ctx, err)
		}
		if g.contextLoader() != outerLoader.Ref() {
			g.Object.SetField(s.e.contextLoader, outerLoader.Ref())
		}
		g.activation = outer
		return err
	})
}

func (g *guest) contextLoader() heap.Ref { return g.Object.GetRef(g.e.contextLoader) }

// serve runs f for a native method that Java has called, on any thread. A Go error is thrown.
func (s *Scope) serve(t *vm.Thread, f func(*guest) (uint64, error)) (uint64, error) {
	g := s.e.current()
	if g == nil {
		t.Blocking(func() { g = s.e.admit() })
	}
	thread, scope := g.Thread, g.scope
	g.Thread, g.scope = t, s
	result, err := f(g)
	if err != nil && t.Exception == 0 {
		err = g.throw(err)
	}
	g.Thread, g.scope = thread, scope
	return result, err
}

// inGo runs the host's code, which may block, panic or call Java.
func (g *guest) inGo(f func() error) (err error) {
	t, returned := g.Thread, false
	t.EnterSafe(vm.InNative)
	defer func() {
		cause := recover()
		if cause != nil {
			err = &PanicError{Value: cause, Stack: debug.Stack()}
		}
		if t.LeaveSafe(); cause == nil && !returned {
			g.abandon(t)
		}
	}()
	err = f()
	returned = true
	return err
}

// abandon ends a Thread whose goroutine is in runtime.Goexit, which nothing can stop. The
// thread stays attached, since deferred calls further up may yet touch it.
func (g *guest) abandon(t *vm.Thread) {
	t.SetTop(vm.Position{SP: t.StackBase})
	threads.Leave(t)
	t.EnterSafe(vm.Blocked)
	*g = guest{e: g.e}
}
