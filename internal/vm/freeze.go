package vm

import (
	"math/bits"
	"slices"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

// A frozen stack is two ordinary arrays, so the collectors know nothing of it. Every frame is saved
// as an interpreted one, so it holds on to no machine code either; it gets back into compiled code
// at its next loop or call. The words hold, for each frame from the newest:
//
//	the Body, BCI, Length and ResultSlots of its FrameHeader
//	its Depth, and in the high half how many monitors it holds
//	a word for each monitor, oldest first: an index into the references, and above it Recursive
//	its slots, with an index into the references in place of each reference
//	a bit for each slot, set if it is a reference

// frozenFrame views one frame among the words.
type frozenFrame struct {
	header                   FrameHeader
	locks, slots, references []uint64
}

func readFrozen(words *[]uint64) (f frozenFrame) {
	take := func(n int) (taken []uint64) {
		taken, *words = (*words)[:n], (*words)[n:]
		return taken
	}
	head := take(2)
	f.header = FrameHeader{
		Body: mem.Low[class.Body](head[0]), BCI: uint16(head[0] >> 32), Length: uint8(head[0] >> 48), ResultSlots: uint8(head[0] >> 56),
		Depth: uint32(head[1]),
	}
	slots := int(f.header.Body.Get().MaxLocals) + int(f.header.Depth)
	f.locks, f.slots, f.references = take(int(head[1]>>32)), take(slots), take((slots+63)/64)
	return f
}

func (f *frozenFrame) thawSlots(slots []uint64, references []heap.Ref) {
	copy(slots, f.slots)
	for word, set := range f.references {
		for ; set != 0; set &= set - 1 {
			i := 64*word + bits.TrailingZeros64(set)
			slots[i] = uint64(references[slots[i]])
		}
	}
}

func (v *VM) wordsOf(chunk heap.Ref) []uint64 {
	return heap.Elements[uint64](v.GetRef(chunk, library.ChunkWords))[:v.GetInt(chunk, library.ChunkUsed)]
}

// freezer collects frames. Their references wait in consecutive local handles.
type freezer struct {
	words []uint64
	first Mark
}

func (t *Thread) frozenReferences() []heap.Ref {
	return mem.Slice[heap.Ref](mem.Addr(t.freezer.first), int(t.HandleTop.Since(mem.Addr(t.freezer.first))/heap.RefSize))
}

// freeze moves the frames of the current continuation, which is not pinned, to the heap, and
// returns ErrUnmounted. If there is no room for them it leaves them as they were, and returns false.
func (t *Thread) freeze() (frozen bool, err error) {
	defer t.Release(t.Mark())
	t.freezer = freezer{words: t.freezer.words[:0], first: t.Mark()}
	for t.Top.PC != machine.Stubs.ReturnToHost {
		if code.OptimizedAt(t.Top.PC) != nil {
			if !t.Optimizer.Deoptimize(t) {
				return false, t.abandonFrozen()
			}
		}
		t.freezeTop()
	}
	references := len(t.frozenReferences())
	chunk, err := t.chunkFor(len(t.freezer.words), references)
	if err != nil {
		t.Exception = 0
		t.thaw(t.freezer.words, t.frozenReferences())
		return false, nil
	}
	t.SetInt(chunk, library.ChunkUsed, int32(copy(heap.Elements[uint64](t.GetRef(chunk, library.ChunkWords)), t.freezer.words)))
	array := t.GetRef(chunk, library.ChunkReferences)
	for i, r := range t.frozenReferences()[:references] {
		array.SetElement(int32(i), r)
	}
	return true, ErrUnmounted
}

// abandonFrozen gives up the frames taken so far, because an older one could not be made whole and
// has thrown.
func (t *Thread) abandonFrozen() error {
	for words := t.freezer.words; len(words) > 0; {
		for _, lock := range readFrozen(&words).locks {
			if lock>>32&Recursive == 0 {
				t.release(t.frozenReferences()[uint32(lock)])
			}
		}
	}
	return t.PendingError()
}

// freezeTop saves and pops the top frame, which is interpreted or baseline. Its monitors stay locked.
func (t *Thread) freezeTop() {
	f, z := t.FrameAt(t.Top), &t.freezer
	h := *mem.At[FrameHeader](f.SP)
	if f.PC != machine.Stubs.ReturnToInterpreter {
		h = t.inCall(&f)
		f.Depth = int(h.Depth)
	}
	keep := func(r heap.Ref) uint64 { return uint64(mem.Addr(t.Handle(r)).Since(mem.Addr(z.first)) / heap.RefSize) }
	locks := t.LocksFrom(f.SP)
	z.words = append(z.words, uint64(h.Body)|uint64(h.BCI)<<32|uint64(h.Length)<<48|uint64(h.ResultSlots)<<56, uint64(h.Depth)|uint64(len(locks))<<32)
	for _, lock := range locks {
		z.words = append(z.words, keep(lock.Object)|uint64(lock.Frame&Recursive)<<32)
	}
	t.LockTop = t.LockTop.Minus(mem.Size(len(locks)) * mem.Word)

	slots, start := f.Slots(), len(z.words)
	z.words = append(append(z.words, slots...), make([]uint64, (len(slots)+63)/64)...)
	t.visitFrame(&f, func(slot *heap.Ref) {
		i := int(mem.AddrOf(slot).Since(mem.StartOf(slots)) / mem.Word)
		z.words[start+i] = keep(*slot)
		z.words[start+len(slots)+i/64] |= 1 << (i % 64)
	})
	if c := f.Method().Class; c.Unit != nil { // the class must stay loaded
		keep(heap.MirrorOf(c))
	}
	t.SetTop(Caller(f.Body, f.SP))
}

// inCall returns the header that a baseline frame, which waits in a call, would have if interpreted.
func (v *VM) inCall(f *Frame) FrameHeader {
	in := bytecode.Decode(f.Body.Bytes, f.BCI)
	pops, pushes := in.StackEffect(&f.Body.Pool.Pool)
	return FrameHeader{
		Body: mem.LowOf(f.Body), BCI: uint16(f.BCI), Length: uint8(in.Length), ResultSlots: uint8(len(pushes)),
		Depth: uint32(v.frameMaps.depth(f.Body, f.BCI) - pops),
	}
}

// chunkFor returns the current continuation's chunk, with room for so many words and references.
func (t *Thread) chunkFor(words, references int) (heap.Ref, error) {
	defer t.Release(t.Mark())
	continuation := t.mounted().continuation
	chunk := t.Handle(t.GetRef(continuation.Ref(), library.ContinuationChunk))
	if chunk.IsNull() {
		var err error
		if chunk, err = t.Keep(t.Allocate(library.StackChunk)); err != nil {
			return 0, err
		}
	}
	for _, part := range [...]struct {
		field     *library.Field
		component *class.Class
		length    int32
	}{
		{library.ChunkWords, t.Primitives[classfile.Long], int32(words)},
		{library.ChunkReferences, t.Loaded(library.Object), int32(references)},
	} {
		if old := t.GetRef(chunk.Ref(), part.field); old == 0 || old.Len() < part.length || old.Len() > 4*part.length {
			array, err := t.NewArrayOf(part.component, part.length)
			if err != nil {
				return 0, err
			}
			t.SetRef(chunk.Ref(), part.field, array)
		}
	}
	t.SetRef(continuation.Ref(), library.ContinuationChunk, chunk.Ref())
	return chunk.Ref(), nil
}

func (t *Thread) thawChunk(chunk heap.Ref) {
	references := heap.Elements[heap.Ref](t.GetRef(chunk, library.ChunkReferences))
	t.thaw(t.wordsOf(chunk), references)
	clear(references) // storing null needs no barrier
	t.SetInt(chunk, library.ChunkUsed, 0)
}

// thaw pushes frozen frames. They fitted on a stack like this one; if they now pass its limit, they
// are in its reserve, and the next call throws.
func (t *Thread) thaw(words []uint64, references []heap.Ref) {
	var buffer [32]frozenFrame
	frames := buffer[:0]
	for len(words) > 0 {
		frames = append(frames, readFrozen(&words))
	}
	for _, f := range slices.Backward(frames) {
		*mem.At[mem.Addr](t.Top.SP.Minus(mem.Word)) = t.Top.PC
		sp := t.Top.SP.Minus(mem.Word + mem.Size(f.header.Body.Get().FrameSize))
		*mem.At[FrameHeader](sp) = f.header
		f.thawSlots(mem.Slice[uint64](sp.Plus(SlotsOffset), len(f.slots)), references)
		for _, lock := range f.locks {
			t.pushLock(LockEntry{Object: references[uint32(lock)], Frame: uint32(t.StackBase.Since(sp)) | uint32(lock>>32)})
		}
		t.SetTop(Position{PC: machine.Stubs.ReturnToInterpreter, SP: sp})
	}
}
