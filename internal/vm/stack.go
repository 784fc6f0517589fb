package vm

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Stack is what one java.lang.Thread is doing. A carrier and its virtual thread have one each. Like
// a Ref, it is good until the next safepoint.
type Stack struct {
	// Runner is nil for a virtual thread that is not mounted.
	Runner *Thread
	Frames []Activation // newest first
	// Unframed has the monitors that JNI has locked.
	Unframed []heap.Ref
	// BlockedOn and Waiting are as from Thread.BlockedOn.
	BlockedOn heap.Ref
	Waiting   bool

	thawed []uint64 // the copy of a frozen stack that the Frames are in
}

// Activation is a frame of a Stack.
type Activation struct {
	Frame
	// Height tells the frame from the others of its Thread, and stays the same when a virtual thread
	// moves. Frames of optimized code share theirs.
	Height mem.Size
	// Monitors has an element for each time that the frame has locked one, newest first.
	Monitors []heap.Ref
}

// Height returns the Activation.Height of the top frame.
func (t *Thread) Height() mem.Size { return t.origin(t.CarriesVirtualThread()).Since(t.Top.SP) }

func (t *Thread) origin(virtual bool) mem.Addr {
	if virtual {
		return t.outermost().host()
	}
	return t.StackBase
}

// Carries reports whether a stopped thread, or the current one, has the frames of a virtual thread.
func (t *Thread) Carries(virtual heap.Ref) bool {
	return t.CarriesVirtualThread() && t.IsA(virtual, library.VirtualThread) &&
		t.outermost().continuation().Ref() == t.GetRef(virtual, library.VirtualThreadContinuation)
}

func objectsOf(locks []LockEntry) (newestFirst []heap.Ref) {
	for _, e := range slices.Backward(locks) {
		newestFirst = append(newestFirst, e.Object)
	}
	return newestFirst
}

// Stack describes a stopped thread, or the current one: its platform thread or the virtual one that it carries.
func (t *Thread) Stack(virtual bool) *Stack {
	s := &Stack{Runner: t}
	locks, boundary := t.Locks(), mem.Addr(0)
	if t.CarriesVirtualThread() {
		boundary = t.outermost().Entry
	}
	for f := range t.Frames() {
		var own []LockEntry
		if locks, own = t.SplitLocks(&f, locks); f.SP != boundary && f.SP < boundary == virtual {
			s.Frames = append(s.Frames, Activation{f, t.origin(virtual).Since(f.SP), objectsOf(own)})
		}
	}
	if virtual == t.CarriesVirtualThread() {
		s.BlockedOn, s.Waiting = t.BlockedOn()
		s.Unframed = objectsOf(locks)
	}
	return s
}

// FrozenStack describes a virtual thread that no thread Carries. The threads are stopped.
func (v *VM) FrozenStack(virtual heap.Ref) *Stack {
	s := v.stackOf(v.GetRef(virtual, library.VirtualThreadContinuation))
	if w := v.standIns.byID[v.GetLong(virtual, library.ThreadID)]; w != nil {
		s.BlockedOn, s.Waiting = w.BlockedOn()
	}
	return s
}

// FrozenFrames lists the frames of a continuation that has yielded, newest first. They have no Position.
func (v *VM) FrozenFrames(continuation heap.Ref) (frames []Frame) {
	for _, a := range v.stackOf(continuation).Frames {
		frames = append(frames, Frame{Body: a.Body, BCI: a.BCI})
	}
	return frames
}

func (v *VM) stackOf(continuation heap.Ref) *Stack {
	c := v.chunkOf(continuation)
	if len(c.stack) == 0 {
		return new(Stack)
	}
	const under, above = 1, 2 // a word for Nowhere, and an empty HostFrame
	s := &Stack{thawed: make([]uint64, under+len(c.stack)+above)}
	host := mem.AddrOf(&s.thawed[under+len(c.stack)])
	locks := make([]LockEntry, len(c.locks))
	for i := range locks {
		locks[i] = c.lock(i, 0)
	}
	for f := range v.FramesFrom(c.copyTo(host)) {
		var own []LockEntry
		locks, own = splitLocks(host, &f, locks)
		s.Frames = append(s.Frames, Activation{f, host.Since(f.SP), objectsOf(own)})
	}
	return s
}
