// Package stackwalk has the natives behind java.lang.StackWalker, which takes frames in batches
// while it runs Java code on top of them.
package stackwalk

import (
	"iter"
	"slices"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/natives/invoke"
	"github.com/lungo-vm/lungo/internal/natives/lang"
	"github.com/lungo-vm/lungo/internal/vm"
)

// The bits of a walk's mode.
const (
	classesOnly = 0x2
	findsCaller = 0x4
	showsHidden = 0x20
)

// Natives lists the package's native methods.
func Natives() []native.Class {
	return []native.Class{
		{Name: library.AbstractStackWalker.Name, Methods: walkerNatives},
		{Name: "java/lang/StackStreamFactory", Methods: func() []native.Method {
			return []native.Method{native.Constant("checkStackWalkModes", "()Z", 1)}
		}},
		{Name: library.StackFrameInfo.Name, Methods: func() []native.Method {
			return []native.Method{native.Proc1("expandStackFrameInfo", "()V", expand)}
		}},
		{Name: library.StackTraceElement.Name, Methods: func() []native.Method {
			return []native.Method{native.Proc2("initStackTraceElement", "(Ljava/lang/StackTraceElement;Ljava/lang/StackFrameInfo;)V",
				func(t *vm.Thread, element, info heap.Ref) error { return lang.Describe(t, element, siteOf(t, info)) })}
		}},
	}
}

func walkerNatives() []native.Method {
	const (
		continuation = "Ljdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;"
		buffer       = "II[Ljava/lang/Object;)"
		result       = "Ljava/lang/Object;"
	)
	type h = vm.Handle
	return []native.Method{
		native.Func6("callStackWalk", "(JI"+buffer+result, func(t *vm.Thread, walker h, mode int64, _, size, start int32, frames h) (h, error) {
			return batch{t, walker, frames, int32(mode), start, size}.begin()
		}),
		native.Func8("callStackWalk", "(JI"+continuation+buffer+result, func(t *vm.Thread, walker h, mode int64, _ int32, _, _ h, size, start int32, frames h) (h, error) {
			return batch{t, walker, frames, int32(mode), start, size}.begin()
		}),
		native.Func8("callStackWalk", "(II"+continuation+buffer+result, func(t *vm.Thread, walker h, mode, _ int32, _, _ h, size, start int32, frames h) (h, error) {
			return batch{t, walker, frames, mode, start, size - start}.begin()
		}),
		native.Func6("fetchStackFrames", "(JJ"+buffer+"I", func(t *vm.Thread, walker h, mode, _ int64, size, start int32, frames h) (int32, error) {
			n, err := batch{t, walker, frames, int32(mode), start, size}.next()
			return start + n, err
		}),
		native.Proc4("setContinuation", "(J[Ljava/lang/Object;Ljdk/internal/vm/Continuation;)V", func(t *vm.Thread, walker heap.Ref, _ int64, _, _ h) error {
			t.SetLong(walker, library.WalkerCursor, 0)
			return nil
		}),
		native.Func7("fetchStackFrames", "(IJI"+buffer+"I", func(t *vm.Thread, walker h, mode int32, _ int64, _, size, start int32, frames h) (int32, error) {
			return batch{t, walker, frames, mode, start, size - start}.next()
		}),
	}
}

// batch is a request for up to size frames, to go in the array frames from index start.
type batch struct {
	t                 *vm.Thread
	walker, frames    vm.Handle
	mode, start, size int32
}

// begin fills the first batch, from below the walker's own frames, and has the library consume it.
func (b batch) begin() (vm.Handle, error) {
	t := b.t
	for f := range t.Frames() {
		if c := f.Method().Class; b.frozen() != 0 || c != t.Loaded(library.StackWalker) && !c.IsSubtypeOf(t.Loaded(library.AbstractStackWalker)) {
			break
		}
		b.pass(&f)
	}
	n, err := b.next()
	if err != nil {
		return 0, err
	}
	count := b.size
	if t.JDK.Release >= library.CountedStackWalks {
		count = n
	}
	const anchor = int64(1) // the library only tells it from 0 and -1
	return t.CallObject(library.DoStackWalk, b.walker, anchor, 0, count, b.start, b.start+n)
}

// frozen returns the continuation that is being walked instead of the thread, or null.
func (b batch) frozen() heap.Ref {
	if !b.t.HasField(library.WalkerContinuation) {
		return 0
	}
	return b.t.GetRef(b.walker.Ref(), library.WalkerContinuation)
}

// pass moves the cursor to f. In a continuation it counts the frames.
func (b batch) pass(f *vm.Frame) {
	cursor := b.t.GetLong(b.walker.Ref(), library.WalkerCursor) + 1
	if b.frozen() == 0 {
		cursor = int64(b.t.Bookmark(f))
	}
	b.t.SetLong(b.walker.Ref(), library.WalkerCursor, cursor)
}

// rest yields the frames after the cursor.
func (b batch) rest() iter.Seq[vm.Frame] {
	cursor := b.t.GetLong(b.walker.Ref(), library.WalkerCursor)
	if continuation := b.frozen(); continuation != 0 {
		frames := b.t.FrozenFrames(continuation)
		return slices.Values(frames[min(int(cursor), len(frames)):])
	}
	return b.t.FramesAfter(vm.Bookmark(cursor))
}

// next fills the batch with the frames after the cursor, and returns how many there were.
func (b batch) next() (n int32, err error) {
	t := b.t
	for f := range b.rest() {
		if n >= min(b.size, b.frames.Len()-b.start) {
			break
		}
		if t.CarriesVirtualThread() && vm.EndsVirtualThread(f.Method()) {
			break
		}
		b.pass(&f)
		if t.IsHidden(f.Method()) && (b.mode&showsHidden == 0 || b.mode&findsCaller != 0) {
			continue
		}
		if n == 0 && b.mode&findsCaller != 0 && f.Method().Flags&class.CallerSensitive != 0 {
			return 0, t.Throwf(library.UnsupportedOperationException, "StackWalker::getCallerClass called from @CallerSensitive '%s' method", f.Method())
		}
		if err := b.fill(b.start+n, &f); err != nil {
			return 0, err
		}
		n++
	}
	return n, nil
}

func (b batch) fill(index int32, f *vm.Frame) error {
	t, m := b.t, f.Method()
	info := b.frames.Ref().Element(index)
	switch counted := t.JDK.Release >= library.CountedStackWalks; {
	case !counted && b.mode&classesOnly != 0:
		b.frames.Ref().SetElement(index, heap.MirrorOf(m.Class))
		return nil
	case !counted:
		if err := invoke.SetMethod(t, t.GetRef(info, library.FrameMemberName), m); err != nil {
			return err
		}
	case b.mode&classesOnly != 0:
		t.SetInt(info, library.FrameFlags, t.GetInt(info, library.FrameFlags)&^invoke.MethodFlagsMask|invoke.MethodFlags(m))
		t.SetRef(info, library.FrameHolder, heap.MirrorOf(m.Class))
		return nil
	default:
		holder, err := t.Allocate(library.ResolvedMethodName)
		if err != nil {
			return err
		}
		t.SetRef(holder, library.ResolvedMethodHolder, heap.MirrorOf(m.Class))
		info = b.frames.Ref().Element(index)
		t.SetInt(info, library.FrameFlags, t.GetInt(info, library.FrameFlags)&^invoke.MethodFlagsMask|invoke.MethodFlags(m))
		t.SetRef(info, library.FrameHolder, holder)
	}
	t.SetInt(info, library.FrameBCI, int32(f.BCI))
	t.SetLong(info, library.FrameSite, int64(vm.SiteOf(f)))
	return nil
}

func siteOf(t *vm.Thread, info heap.Ref) vm.Site { return vm.Site(t.GetLong(info, library.FrameSite)) }

// expand gives a frame the name and the descriptor of its method.
func expand(t *vm.Thread, info vm.Handle) error {
	m := siteOf(t, info.Ref()).Body().Method
	if err := invoke.Supply(t, info, library.FrameName, m.Name); err != nil {
		return err
	}
	return invoke.Supply(t, info, library.FrameType, m.Descriptor)
}
