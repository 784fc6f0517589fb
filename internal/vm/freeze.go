package vm

import (
	"iter"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

// A frozen stack is two ordinary arrays, so the collectors know nothing of it. One has the objects
// that the frames refer to or need loaded, and then those that they have locked. The other has:
//
//	the stack as it was, from the newest frame's return address up to the HostFrame
//	for each object but the locked ones, its offset in that stack in 32 bits, or Nowhere
//	from the next word on, the LockEntry.Frame of each lock, counted from the HostFrame
//
// Frames keep their machine code. Package jit/intrinsic freezes and thaws those that hold no monitor.

// Nowhere is the offset of an object that is in no frame. Thawing stores it under the stack.
const Nowhere = -8

// chunk views a frozen stack, until the next safepoint.
type chunk struct {
	stack   []uint64
	offsets []int32
	locks   []uint32
	objects []heap.Ref
}

// chunkSize counts the words of a stack, its offsets and its locks.
type chunkSize struct{ stack, offsets, locks int }

func (s chunkSize) objects() int { return s.offsets + s.locks }

// words leaves room for machine code to give an offset to as many objects as there can be.
func (s chunkSize) words(objects int) int { return s.stack + (objects+1)/2 + (s.locks+1)/2 }

func (v *VM) viewChunk(r heap.Ref, size chunkSize) chunk {
	words := heap.Elements[uint64](v.GetRef(r, library.ChunkWords))
	offsets := mem.StartOf(words).Plus(mem.Size(size.stack) * mem.Word)
	return chunk{
		stack: words[:size.stack], offsets: mem.Slice[int32](offsets, size.offsets),
		locks:   mem.Slice[uint32](offsets.Plus(mem.Size(size.offsets+1)/2*mem.Word), size.locks),
		objects: heap.Elements[heap.Ref](v.GetRef(r, library.ChunkReferences))[:size.objects()],
	}
}

// chunkOf returns the frozen stack of a continuation, which is empty unless that has yielded.
func (v *VM) chunkOf(continuation heap.Ref) chunk {
	r := v.GetRef(continuation, library.ContinuationChunk)
	if r == 0 || v.GetInt(r, library.ChunkUsed) == 0 {
		return chunk{}
	}
	return v.viewChunk(r, chunkSize{
		int(v.GetInt(r, library.ChunkUsed)), int(v.GetInt(r, library.ChunkOffsets)), max(0, int(^v.GetInt(r, library.ChunkLocks))),
	})
}

// shapesFrom yields the stack pointer and the shape of each frame from a position to the next HostFrame.
func (v *VM) shapesFrom(p Position) iter.Seq2[mem.Addr, *FrameShape] {
	return func(yield func(mem.Addr, *FrameShape) bool) {
		for p.PC != machine.Stubs.ReturnToHost {
			shape := v.shapeAt(p)
			if !yield(p.SP, shape) {
				return
			}
			p = Above(p.SP, mem.Size(shape.Size))
		}
	}
}

// freeze moves the frames of the current continuation, which is not pinned, from a position on to the
// heap, and leaves the HostFrame on top. It reports false, and changes nothing, if there is no room.
// Only Go will thaw a stack that is frozen for a monitor.
func (t *Thread) freeze(from Position, forMonitor bool) bool {
	host, start := t.Mount.host(), from.SP.Minus(mem.Word)
	size := chunkSize{stack: int(host.Since(start) / mem.Word), locks: int(t.LockTop.Since(t.Mount.Locks) / mem.Word)}
	for _, shape := range t.shapesFrom(from) {
		size.offsets += int(shape.Count)
	}
	r, err := t.chunkFor(size)
	if err != nil {
		t.Exception = 0
		return false
	}
	c, array, n := t.viewChunk(r, size), t.GetRef(r, library.ChunkReferences), int32(0)
	copy(c.stack, mem.Slice[uint64](start, size.stack))
	c.stack[0] = uint64(from.PC)
	for sp, shape := range t.shapesFrom(from) {
		for i, number := range shape.list() {
			at, offset := mem.Addr(number), int32(Nowhere)
			if i < int(shape.References) {
				at += sp
				offset = int32(at.Since(start))
			}
			array.SetElement(n, *mem.At[heap.Ref](at))
			c.offsets[n], n = offset, n+1
		}
	}
	for i, lock := range t.Locks()[len(t.Locks())-size.locks:] {
		array.SetElement(n+int32(i), lock.Object)
		c.locks[i] = lock.Frame - uint32(t.StackBase.Since(host))
	}
	t.LockTop = t.Mount.Locks
	t.SetInt(r, library.ChunkUsed, int32(size.stack))
	if t.SetInt(r, library.ChunkOffsets, n); forMonitor || size.locks > 0 {
		t.SetInt(r, library.ChunkLocks, ^int32(size.locks))
	}
	t.SetTop(Position{PC: machine.Stubs.ReturnToHost, SP: host})
	return true
}

// chunkFor returns the current continuation's chunk, with enough room.
func (t *Thread) chunkFor(size chunkSize) (heap.Ref, error) {
	defer t.Release(t.Mark())
	continuation := t.Mount.continuation()
	r := t.Handle(t.GetRef(continuation.Ref(), library.ContinuationChunk))
	var err error
	if r.IsNull() {
		if r, err = t.Keep(t.Allocate(library.StackChunk)); err != nil {
			return 0, err
		}
	}
	objects, err := t.fitArray(r, library.ChunkReferences, t.Loaded(library.Object), size.objects())
	if err == nil {
		_, err = t.fitArray(r, library.ChunkWords, t.Primitives[classfile.Long], size.words(objects))
	}
	if err == nil {
		t.SetRef(continuation.Ref(), library.ContinuationChunk, r.Ref())
	}
	return r.Ref(), err
}

// fitArray returns the length of the array in a field, which it replaces if that is too short or far too long.
func (t *Thread) fitArray(holder Handle, field *library.Field, component *class.Class, length int) (int, error) {
	if old := t.GetRef(holder.Ref(), field); old != 0 && int(old.Len()) >= length && int(old.Len()) <= 4*length {
		return int(old.Len()), nil
	}
	array, err := t.NewArrayOf(component, int32(length))
	if err == nil {
		t.SetRef(holder.Ref(), field, array)
	}
	return length, err
}

// copyTo puts the stack under a HostFrame, and returns its newest frame.
func (c *chunk) copyTo(host mem.Addr) Position {
	start := host.Minus(mem.Size(len(c.stack)) * mem.Word)
	copy(mem.Slice[uint64](start, len(c.stack)), c.stack)
	for i, offset := range c.offsets {
		*mem.At[heap.Ref](start + mem.Addr(offset)) = c.objects[i]
	}
	return Position{PC: mem.Addr(c.stack[0]), SP: start.Plus(mem.Word)}
}

// lock returns one of the stack's locks, for a HostFrame at some distance from the base of a stack.
func (c *chunk) lock(i int, host mem.Size) LockEntry {
	return LockEntry{Object: c.objects[len(c.offsets)+i], Frame: c.locks[i] + uint32(host)}
}

// thaw pushes the frames of the continuation that has just been mounted. They fitted on a stack like
// this one; if they now pass its limit, they are in its reserve, and the next call throws.
func (t *Thread) thaw() {
	continuation, host := t.Mount.continuation().Ref(), t.Mount.host()
	c := t.chunkOf(continuation)
	t.SetTop(c.copyTo(host))
	for i := range c.locks {
		t.pushLock(c.lock(i, t.StackBase.Since(host)))
	}
	clear(c.objects) // storing null needs no barrier
	r := t.GetRef(continuation, library.ContinuationChunk)
	t.SetInt(r, library.ChunkUsed, 0)
	t.SetInt(r, library.ChunkLocks, 0)
}
