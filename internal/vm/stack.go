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
}

// Activation is a frame of a Stack. A frozen one has no Position.
type Activation struct {
	Frame
	// Height tells the frame from the others of its Thread, and stays the same when a virtual thread
	// moves. Frames of optimized code share theirs.
	Height mem.Size
	// Monitors has an element for each time that the frame has locked one, newest first.
	Monitors []heap.Ref

	frozen []uint64
}

// Local returns a slot of a frame that is not optimized.
func (a *Activation) Local(slot int) uint64 {
	if a.SP == 0 {
		return a.frozen[slot]
	}
	return a.Slots()[slot]
}

// Height returns the Activation.Height of the top frame.
func (t *Thread) Height() mem.Size { return t.origin(t.CarriesVirtualThread()).Since(t.Top.SP) }

func (t *Thread) origin(virtual bool) mem.Addr {
	if virtual {
		return t.mounts[0].entry.Minus(mem.SizeOf[HostFrame]())
	}
	return t.StackBase
}

// Carries reports whether a stopped thread, or the current one, has the frames of a virtual thread.
func (t *Thread) Carries(virtual heap.Ref) bool {
	return t.CarriesVirtualThread() && !t.mounts[0].resuming && t.mounts[0].continuation.Ref() == t.GetRef(virtual, library.VirtualThreadContinuation)
}

// Stack describes a stopped thread, or the current one: its platform thread or the virtual one that it carries.
func (t *Thread) Stack(virtual bool) *Stack {
	s := &Stack{Runner: t}
	locks, inVirtual := t.Locks(), t.CarriesVirtualThread()
	if virtual == inVirtual {
		s.BlockedOn, s.Waiting = t.BlockedOn()
	}
	objects := func(entries []LockEntry) (list []heap.Ref) {
		for _, e := range slices.Backward(entries) {
			list = append(list, e.Object)
		}
		return list
	}
	for f := range t.Frames() {
		var own []LockEntry
		if locks, own = t.SplitLocks(&f, locks); inVirtual && EndsVirtualThread(f.Method()) {
			inVirtual = false
		} else if inVirtual == virtual {
			s.Frames = append(s.Frames, Activation{Frame: f, Height: t.origin(virtual).Since(f.SP), Monitors: objects(own)})
		}
	}
	if virtual == t.CarriesVirtualThread() {
		s.Unframed = objects(locks)
	}
	return s
}

// FrozenStack describes a virtual thread that no thread Carries. The threads are stopped.
func (v *VM) FrozenStack(virtual heap.Ref) *Stack {
	s := new(Stack)
	if w := v.standIns.byID[v.GetLong(virtual, library.ThreadID)]; w != nil {
		s.BlockedOn, s.Waiting = w.BlockedOn()
	}
	chunk := v.GetRef(v.GetRef(virtual, library.VirtualThreadContinuation), library.ContinuationChunk)
	if chunk == 0 {
		return s
	}
	references := heap.Elements[heap.Ref](v.GetRef(chunk, library.ChunkReferences))
	for words := v.wordsOf(chunk); len(words) > 0; {
		f := readFrozen(&words)
		a := Activation{Frame: Frame{Body: f.header.Body.Get(), BCI: int(f.header.BCI)}, frozen: make([]uint64, len(f.slots))}
		f.thawSlots(a.frozen, references)
		for _, lock := range slices.Backward(f.locks) {
			a.Monitors = append(a.Monitors, references[uint32(lock)])
		}
		s.Frames = append(s.Frames, a)
	}
	height := mem.Size(0)
	for i := range slices.Backward(s.Frames) {
		height += mem.Word + mem.Size(s.Frames[i].Body.FrameSize)
		s.Frames[i].Height = height
	}
	return s
}
