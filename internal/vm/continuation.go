package vm

import (
	"errors"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

// A continuation runs on its carrier's stack, under the frame of Continuation.enterSpecial and a
// HostFrame that no Go code waits for. To yield, it moves its frames to the heap (freeze.go). When
// the interpreter finds that HostFrame on top, for that reason or because the continuation has
// ended, it calls Unmount and returns from enterSpecial.

// These are no exceptions. They tell the interpreter that the stack has changed under it.
var (
	// ErrEntered says that a HostFrame is on top, from which library.ContinuationEnter is to be called with Args.
	ErrEntered = errors.New("the continuation starts")
	// ErrUnmounted says that the frames have gone, and a HostFrame is on top.
	ErrUnmounted = errors.New("the continuation has yielded")
	// ErrRemounted says that the frames are back, and the top one is due a result of 0.
	ErrRemounted = errors.New("the continuation goes on")
)

// Pin is why a continuation cannot yield, in the library's numbers.
type Pin int32

// The reasons.
const (
	NotPinned       Pin = 0
	PinnedByRequest Pin = 2
	PinnedByNative  Pin = 3 // Go or C has frames among its own
	PinnedByMonitor Pin = 4
)

// Mount is the innermost continuation on a thread's stack.
type Mount struct {
	// Entry is the frame of Continuation.enterSpecial, or 0 if there is no continuation.
	Entry mem.Addr
	// Locks is the newest entry of the lock stack that is not the continuation's.
	Locks mem.Addr
	Pins  int32
	// Virtual says that it is a virtual thread's, and Nested that it runs within another.
	Virtual, Nested bool
}

func (m *Mount) host() mem.Addr       { return m.Entry.Minus(mem.SizeOf[HostFrame]()) }
func (m *Mount) continuation() Handle { return Handle(m.Entry.Plus(SlotsOffset)) }

func (t *Thread) outermost() *Mount {
	if t.Mount.Nested {
		return &t.outer[0]
	}
	return &t.Mount
}

// EnterContinuation is Continuation.enterSpecial, whose frame is on top.
func (t *Thread) EnterContinuation(continuation Handle, resume, virtual bool) error {
	var waiter *Thread
	if resume && virtual {
		var mayGoOn bool
		if waiter, mayGoOn = t.retakeMonitor(); !mayGoOn {
			return nil
		}
	}
	nested := t.Mount.Entry != 0
	if nested {
		t.outer = append(t.outer, t.Mount)
	}
	t.Mount = Mount{Entry: t.Top.SP, Locks: t.LockTop, Virtual: virtual, Nested: nested}
	host := t.Mount.host()
	*mem.At[HostFrame](host) = HostFrame{PC: t.Top.PC, Above: t.Top.SP.Since(host)}
	if !resume {
		t.SetTop(Position{PC: machine.Stubs.ReturnToHost, SP: host})
		t.Args[0], t.Args[1] = uint64(continuation.Ref()), 0
		return ErrEntered
	}
	if t.thaw(); waiter == nil {
		return ErrRemounted
	}
	if err := t.finishMonitor(waiter); err != nil {
		return err
	}
	if top := t.FrameAt(t.Top); top.Method().IsNative() {
		t.SetTop(Caller(top.Body, top.SP))
	}
	return ErrRemounted
}

// Unmount makes the frame of enterSpecial the top one, in place of the HostFrame under it.
func (t *Thread) Unmount() {
	m := t.Mount
	t.SetTop(Older(m.host()))
	if t.Mount = (Mount{}); m.Nested {
		t.Mount, t.outer = t.outer[len(t.outer)-1], t.outer[:len(t.outer)-1]
	}
	if m.Virtual {
		t.Switch(SwitchBegun) // the library does not say so when a monitor is the cause
	}
}

// YieldContinuation is Continuation.doYield: it freezes the current continuation, or says why not.
func (t *Thread) YieldContinuation() (Pin, error) {
	if pin := t.Pinned(); pin != NotPinned {
		return pin, nil
	}
	if own := t.FrameAt(t.Top); !t.freeze(Caller(own.Body, own.SP), false) {
		return PinnedByNative, nil // there was no room for the frames
	}
	return NotPinned, ErrUnmounted
}

// Pinned returns why the current continuation cannot yield now.
func (t *Thread) Pinned() Pin {
	m := &t.Mount
	switch {
	case m.Entry == 0:
		return PinnedByNative
	case m.Pins > 0:
		return PinnedByRequest
	case t.LockTop > m.Locks && (t.JDK.Release < library.UnpinnedMonitors || m.Locks != t.lockBase || t.Locks()[0].Frame == 0):
		return PinnedByMonitor // the monitor could be the carrier's too, or JNI's
	}
	p := t.Top
	for p.PC != machine.Stubs.ReturnToHost {
		p = t.callerOf(p)
	}
	if p.SP != m.host() {
		return PinnedByNative
	}
	m.Locks = min(m.Locks, t.LockTop) // JNI may have unlocked what the carrier had locked
	return NotPinned
}

// Pin keeps the current continuation, if there is one, from yielding; a negative count undoes that.
func (t *Thread) Pin(count int32) error {
	if m := &t.Mount; m.Entry != 0 {
		if m.Pins+count < 0 {
			return t.Throw(library.IllegalStateException, "not pinned")
		}
		m.Pins += count
	}
	return nil
}

// EndsVirtualThread reports whether a frame of m is the newest that belongs to a virtual thread's carrier.
func EndsVirtualThread(m *class.Method) bool {
	return m.IsNative() && m.Name == "enterSpecial" && m.Class.Name == library.Continuation.Name
}

// CarriesVirtualThread reports whether a stopped thread, or the current one, has a virtual thread's frames.
func (t *Thread) CarriesVirtualThread() bool { return t.Mount.Entry != 0 && t.outermost().Virtual }
