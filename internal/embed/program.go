package embed

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/launcher"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/natives/threads"
	"github.com/lungo-vm/lungo/internal/vm"
)

// program is a run of a main method. Its threads are those of a ThreadGroup of its own.
type program struct {
	group   *Object
	end     context.CancelCauseFunc
	failure atomic.Pointer[error] // of the main method
}

// Main runs a main method on a new thread, and waits as the java command does.
func (s *Scope) Main(parent context.Context, className string, args []string) error {
	ctx, end := context.WithCancelCause(parent)
	defer end(nil)
	p := &program{end: end}
	defer s.e.programs.Delete(p)
	err := s.do(ctx, func(g *guest) error {
		if err := g.start(p, className, args); err != nil {
			return err
		}
		return g.await(p)
	})
	if p.group != nil && ctx.Err() != nil {
		_ = Target{Object: p.group}.Call(context.WithoutCancel(ctx), "interrupt", nil, nil) // the reason for it matters more
	}
	p.group.Release()
	exit, exited := errors.AsType[*ExitError](context.Cause(ctx))
	switch failure := p.failure.Load(); {
	case exited && exit.Status == 0:
		return nil
	case exited:
		return exit
	case err == nil && failure != nil:
		return *failure
	default:
		return err
	}
}

func (g *guest) start(p *program, className string, args []string) error {
	s := g.scope
	run := func(g *guest) error {
		c, err := g.initialized(className)
		if err != nil {
			return err
		}
		array, err := g.toJava(reflect.ValueOf(args), g.Loaded(library.Object))
		if err != nil {
			return err
		}
		return launcher.CallMain(g.Thread, c, vm.Handle(array))
	}
	body, err := g.implementNamed("java.lang.Runnable", map[string]any{"run": vm.NativeFunc(func(t *vm.Thread, _ []uint64) (uint64, error) {
		return s.serve(t, func(g *guest) (uint64, error) {
			err := run(g)
			if g.Exception != 0 {
				err = g.catch()
			}
			p.failure.Store(&err)
			return 0, nil
		})
	})})
	if err != nil {
		return err
	}
	defer body.Release()
	x := script{g: g}
	if group := x.static("java.lang.ThreadGroup", "new", "main"); x.err == nil {
		p.group = s.keep(group.ref())
		s.e.programs.Store(p, nil)
	}
	x.call(p.group, "setDaemon", true) // before release 19, its parent would otherwise keep it for good
	thread := x.static("java.lang.Thread", "new(ThreadGroup, Runnable, String)", p.group, body, "main")
	x.call(thread, "setDaemon", false)
	x.call(thread, "start")
	return x.end()
}

// await waits until the program has no threads but daemons.
func (g *guest) await(p *program) error {
	for mark, waited := g.Mark(), true; waited; g.Release(mark) {
		waited = false
		for _, thread := range threads.Live(g.Thread) {
			if g.belongs(thread.Ref(), p) && !g.GetBool(g.PlatformField(thread.Ref(), library.ThreadDaemon)) {
				if err := g.callNamed(g.Loaded(library.Thread), thread, "join", nil, nil); err != nil {
					return err
				}
				waited = true
			}
		}
	}
	return nil
}

func (g *guest) belongs(thread heap.Ref, p *program) bool {
	holder, field := g.PlatformField(thread, library.ThreadGroupOf)
	if holder == 0 { // a virtual thread
		return false
	}
	group := g.GetRef(holder, field)
	for group != 0 && group != p.group.ref() {
		group = g.GetRef(group, library.ThreadGroupParent)
	}
	return group != 0
}

// Exit implements vm.Host. It throws an Error, and ends the call or the program that the thread is
// part of with an ExitError, even if Java code catches that.
func (e *VM) Exit(t *vm.Thread, status int) error {
	exit := &ExitError{status}
	if e.Root == nil || e.silence == nil { // an agent, say, during start-up
		return t.Throw(library.Error, exit.Error())
	}
	_, err := e.Root.serve(t, func(g *guest) (uint64, error) {
		if g.ctx != nil {
			g.exit = exit
			return 0, exit
		}
		x := script{g: g}
		for key := range e.programs.Range {
			if p := key.(*program); g.belongs(t.Object, p) {
				g.Blocking(func() { p.end(exit) })
				x.call(x.static("java.lang.Thread", "currentThread"), "setUncaughtExceptionHandler", e.silence)
			}
		}
		return 0, cmp.Or(x.end(), error(exit))
	})
	return err
}
