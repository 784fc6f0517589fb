package embed

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/vm"
)

// watch interrupts a thread if a context ends during a call. Registering with a context allocates,
// so one watch serves a series of calls.
type watch struct {
	e      *VM
	thread *vm.Thread
	done   <-chan struct{}
	stop   func() bool
	// inCall is cleared by whichever comes first: the end of the call, or fire. In the second case the
	// call closes ended and waits for fired, so that nothing meant for it can hit a later one.
	inCall       atomic.Bool
	ended, fired chan struct{}
}

func (g *guest) newWatch(ctx context.Context) *watch {
	w := &watch{e: g.e, thread: g.Thread, done: ctx.Done(), ended: make(chan struct{}), fired: make(chan struct{})}
	w.stop = context.AfterFunc(ctx, func() { w.fire(ctx.Err()) })
	return w
}

// untilDone runs f, and interrupts it when the context ends.
func (g *guest) untilDone(ctx context.Context, outer *activation, f func(*guest) error) error {
	w := g.watch
	switch {
	case outer.scope != nil:
		w = g.newWatch(ctx)
		defer w.stop()
	case w == nil || w.done != ctx.Done():
		if w != nil {
			w.stop()
		}
		w = g.newWatch(ctx)
		g.watch = w
	}
	w.inCall.Store(true)
	err := ctx.Err()
	if err == nil {
		err = f(g)
	}
	if !w.inCall.Swap(false) {
		g.recoverFrom(w, outer)
	}
	return err
}

// recoverFrom takes back what fire has sent and the call has not used.
func (g *guest) recoverFrom(w *watch, outer *activation) {
	close(w.ended)
	thrown := g.Catch()
	g.Blocking(func() { <-w.fired })
	if outer.ctx == nil || outer.ctx.Err() == nil { // else the interrupt is the outer call's too
		g.Poll() //nolint:errcheck // What it throws is dropped below.
		g.Catch()
		g.Call(library.ThreadTakeFlag) //nolint:errcheck // Likewise.
	}
	g.Exception = thrown.Ref()
}

func (w *watch) fire(cause error) {
	if !w.inCall.Swap(false) {
		return
	}
	defer close(w.fired)
	w.send(func(g *guest) error {
		_, err := g.Call(library.ThreadInterrupt, g.Handle(w.thread.Object))
		return err
	})
	if w.e.config.StopAfter <= 0 {
		return
	}
	select {
	case <-w.ended:
	case <-time.After(w.e.config.StopAfter):
		w.send(func(g *guest) error {
			stop, err := g.carry(w.e.goError, cause)
			if err == nil {
				g.Handshake(g.Thread, func(t *vm.Thread) bool { return t == w.thread }, func([]*vm.Thread) { w.thread.SendException(stop.Ref()) })
			}
			return err
		})
	}
}

// send runs f until it succeeds or the call ends. It fails while the heap is full.
func (w *watch) send(f func(*guest) error) {
	const pause = 100 * time.Millisecond
	attempt := func(g *guest) error {
		if w.thread.Object == 0 { // abandoned
			return nil
		}
		return f(g)
	}
	for w.e.visit(attempt) != nil {
		select {
		case <-w.ended:
			return
		case <-time.After(pause):
		}
	}
}

// cancelled adds to a call's error that its context has ended, if it has.
func cancelled(ctx context.Context, err error) error {
	if ended := ctx.Err(); ended != nil && !errors.Is(err, ended) {
		return fmt.Errorf("%w: %w", ended, err)
	}
	return err
}
