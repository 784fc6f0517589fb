package vm

import (
	"errors"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

// A continuation runs on its carrier's stack, as one call from Go into Java. To yield, it moves its
// frames to the heap (freeze.go), which leaves that call's HostFrame on top, so the call returns. To
// go on, another such call is made, and the frames are put back in place of its first one.

// These are no exceptions. They tell the interpreter that the stack has changed under it.
var (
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

// mount is a continuation on a thread's stack.
type mount struct {
	continuation Handle
	entry        mem.Addr // the frame of Continuation.enterSpecial
	locks        int      // the entries of the lock stack that are not the continuation's
	pins         int
	virtual      bool // it is a virtual thread's
	resuming     bool
	waiter       *Thread // while resuming: its place in the queues of the monitor that it has just taken
}

func (t *Thread) mounted() *mount {
	if len(t.mounts) == 0 {
		return nil
	}
	return &t.mounts[len(t.mounts)-1]
}

// EnterContinuation runs a continuation until it yields or ends.
func (t *Thread) EnterContinuation(continuation Handle, resume, virtual bool) error {
	m := mount{continuation: continuation, entry: t.Top.SP, locks: len(t.Locks()), virtual: virtual, resuming: resume}
	if resume && virtual {
		var mayGoOn bool
		if m.waiter, mayGoOn = t.retakeMonitor(); !mayGoOn {
			return nil
		}
	}
	t.mounts = append(t.mounts, m)
	var err error
	if resume {
		_, err = t.Call(library.ContinuationYield)
	} else {
		_, err = t.Call(library.ContinuationEnter, continuation, false)
	}
	if t.mounts = t.mounts[:len(t.mounts)-1]; virtual {
		t.Switch(SwitchBegun) // the library does not say so when a monitor is the cause
	}
	return err
}

// YieldContinuation is Continuation.doYield: it unmounts the current continuation, or says why not.
// It is also the first method of the call that resumes one.
func (t *Thread) YieldContinuation() (Pin, error) {
	m := t.mounted()
	if m != nil && m.resuming {
		m.resuming = false
		return NotPinned, t.remount(m)
	}
	if pin := t.Pinned(); pin != NotPinned {
		return pin, nil
	}
	if frozen, err := t.freeze(); err != nil || frozen {
		return NotPinned, err
	}
	return PinnedByNative, nil // there was no room for the frames
}

// remount replaces the top frame with the frozen ones.
func (t *Thread) remount(m *mount) error {
	own := t.FrameAt(t.Top)
	t.SetTop(Caller(own.Body, own.SP))
	t.thawChunk(t.GetRef(m.continuation.Ref(), library.ContinuationChunk))
	if m.waiter != nil {
		if err := t.finishMonitor(m.waiter); err != nil {
			return err
		}
	}
	if top := t.FrameAt(t.Top); top.Method().IsNative() {
		t.SetTop(Caller(top.Body, top.SP))
	}
	return ErrRemounted
}

// Pinned returns why the current continuation cannot yield now.
func (t *Thread) Pinned() Pin {
	m := t.mounted()
	switch {
	case m == nil:
		return PinnedByNative
	case m.pins > 0:
		return PinnedByRequest
	case len(t.Locks()) > m.locks && (t.JDK.Release < library.UnpinnedMonitors || m.locks > 0 || t.Locks()[0].Frame == 0):
		return PinnedByMonitor // the monitor could be the carrier's too, or JNI's
	}
	p := t.Top
	for p.PC != machine.Stubs.ReturnToHost {
		p = t.callerOf(p)
	}
	if Older(p.SP).SP != m.entry {
		return PinnedByNative
	}
	return NotPinned
}

// Pin keeps the current continuation, if there is one, from yielding; a negative count undoes that.
func (t *Thread) Pin(count int) error {
	if m := t.mounted(); m != nil {
		if m.pins+count < 0 {
			return t.Throw(library.IllegalStateException, "not pinned")
		}
		m.pins += count
	}
	return nil
}

// EndsVirtualThread reports whether a frame of m is the newest that belongs to a virtual thread's carrier.
func EndsVirtualThread(m *class.Method) bool {
	return m.IsNative() && m.Name == "enterSpecial" && m.Class.Name == library.Continuation.Name
}

// CarriesVirtualThread reports whether a stopped thread, or the current one, has a virtual thread's frames.
func (t *Thread) CarriesVirtualThread() bool { return len(t.mounts) > 0 && t.mounts[0].virtual }

// FrozenFrames lists the frames of a continuation that has yielded, newest first. They have no Position.
func (v *VM) FrozenFrames(continuation heap.Ref) (frames []Frame) {
	if chunk := v.GetRef(continuation, library.ContinuationChunk); chunk != 0 {
		for words := v.wordsOf(chunk); len(words) > 0; {
			f := readFrozen(&words)
			if m := f.header.Body.Get().Method; m.Name != "doYield" || !m.IsNative() {
				frames = append(frames, Frame{Body: f.header.Body.Get(), BCI: int(f.header.BCI)})
			}
		}
	}
	return frames
}
