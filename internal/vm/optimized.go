package vm

import (
	"iter"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/jit/points"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Optimizer is the run time of optimized code, whose frames are not the interpreter's. Any of its
// methods may reach a safepoint.
type Optimizer interface {
	// TakeOver replaces the top frame, an interpreted one that is about to execute bci, with one of
	// optimized code if it can. The registers are then ready to resume.
	TakeOver(t *Thread, body *class.Body, bci int) bool
	// Serve answers the request with which the top frame, which is optimized, has yielded.
	Serve(t *Thread, request machine.Request) Outcome
	// Unwind takes the pending exception through the top frame, which is optimized. It pops the
	// frame, or turns it into interpreted ones if one of those may catch the exception. Or else it
	// reports that the code takes the exception itself, and the registers are ready to resume.
	Unwind(t *Thread) (taken bool)
	// NoteThrow counts an exception at an instruction of a frame that is not optimized, and the
	// handler there that catches it, or NoHandler. It reaches no safepoint.
	NoteThrow(body *class.Body, bci, handler int)

	// Admit discards the code which assumes that there is no class like c. The class is among its
	// supertypes' Subtypes, and has no instances yet.
	Admit(t *Thread, c *class.Class)
	// SetTarget sets the target of a java.lang.invoke.CallSite, and discards the code that assumes another.
	SetTarget(t *Thread, callSite, target Handle)
}

// NoHandler stands for the handler of an exception that a frame does not catch.
const NoHandler = -1

// Outcome says how a thread goes on after Optimizer.Serve.
type Outcome uint8

// The outcomes.
const (
	Resume    Outcome = iota // in machine code, from the registers
	Interpret                // by interpreting the top frame
	Throwing                 // by throwing the pending exception at the top frame
)

// MaxScopes is the most activations that one optimized frame holds.
const MaxScopes = 1 << scopeBits

// Bookmark names an activation for as long as it waits in one call, and without a stack address.
type Bookmark uint64

// The fields of a Bookmark, from the lowest: the PC within the code cache, or 0 for an interpreted
// frame; Frame.Inner; and the words from the base of the stack.
const pcBits, scopeBits = 28, 7

// Bookmark returns the bookmark of one of the thread's frames.
func (t *Thread) Bookmark(f *Frame) Bookmark {
	b := (Bookmark(t.StackBase.Since(f.SP)/mem.Word)<<scopeBits | Bookmark(f.Inner)) << pcBits
	if f.PC != machine.Stubs.ReturnToInterpreter {
		b |= Bookmark(f.PC - mem.CodeStart)
	}
	return b
}

// FramesAfter yields the frames that are older than the one with a bookmark.
func (t *Thread) FramesAfter(b Bookmark) iter.Seq[Frame] {
	p := Position{PC: machine.Stubs.ReturnToInterpreter, SP: t.StackBase.Minus(mem.Size(b>>(pcBits+scopeBits)) * mem.Word)}
	if offset := mem.Addr(b % (1 << pcBits)); offset != 0 {
		p.PC = mem.CodeStart + offset
	}
	return func(yield func(Frame) bool) {
		for f := range t.FramesFrom(p) {
			if (f.SP != p.SP || f.Inner > int(b>>pcBits%MaxScopes)) && !yield(f) {
				return
			}
		}
	}
}

// IsOptimized reports whether the frame is one scope of an optimized frame. It then has no Slots,
// and shares its Position with the other scopes.
func (f *Frame) IsOptimized() bool { return f.optimized != nil }

// LocalRef returns the reference in a live local variable. It returns null for an object that the
// optimizing compiler has done without, which is never one that a native method is given.
func (f *Frame) LocalRef(i int) heap.Ref { return heap.Ref(f.Local(i)) }

// Local returns the slot of a live local variable.
func (f *Frame) Local(i int) uint64 {
	if !f.IsOptimized() {
		return f.Slots()[i]
	}
	for slot, l := range f.ownScope().Slots() {
		if slot == i {
			return l.Bits(f.SP, nil)
		}
	}
	return 0
}

func (f *Frame) ownScope() points.Scope {
	s := f.optimized.PointAt(f.PC).Innermost()
	for range f.Inner {
		s, _ = s.Caller()
	}
	return s
}

// SplitLocks divides the lock stack, less the entries of newer frames, into those of older frames
// and those of f.
func (t *Thread) SplitLocks(f *Frame, locks []LockEntry) (older, own []LockEntry) {
	return splitLocks(t.StackBase, f, locks)
}

func splitLocks(stackBase mem.Addr, f *Frame, locks []LockEntry) (older, own []LockEntry) {
	n := len(locks)
	for n > 0 && mem.Size(locks[n-1].Frame) >= stackBase.Since(f.SP) {
		n--
	}
	if f.IsOptimized() {
		s := f.ownScope()
		if _, inlined := s.Caller(); inlined {
			n = len(locks)
			for _, elided := range s.Locks() {
				if !elided {
					n--
				}
			}
		}
	}
	return locks[:n], locks[n:]
}

// LocksFrom returns the entries of the lock stack that the frame at sp and newer ones have made.
func (t *Thread) LocksFrom(sp mem.Addr) []LockEntry {
	_, own := t.SplitLocks(&Frame{Position: Position{SP: sp}}, t.Locks())
	return own
}

// PassLock makes an entry of the lock stack that of the frame at sp.
func (t *Thread) PassLock(entry *LockEntry, sp mem.Addr) {
	entry.Frame = uint32(t.StackBase.Since(sp)) | entry.Frame&Recursive
}

// InsertLock locks an object that no other thread can reach for the frame at sp, with an entry
// that has the given index in Locks. It reports whether the lock stack had room.
func (t *Thread) InsertLock(index int, object heap.Ref, sp mem.Addr) bool {
	if !t.TryLock(object, sp) {
		return false
	}
	locks := t.Locks()
	entry := locks[len(locks)-1]
	if newer := locks[index : len(locks)-1]; entry.Frame&Recursive != 0 && oldestLock(locks[:index], object) == nil {
		entry.Frame &^= Recursive
		oldestLock(newer, object).Frame |= Recursive
	}
	copy(locks[index+1:], locks[index:])
	locks[index] = entry
	return true
}

// visitOptimized visits the references in the optimized frame of which f is a scope.
func visitOptimized(f *Frame, visit func(*heap.Ref), inUse func(*class.Loader)) {
	if f.Inner != 0 {
		return
	}
	for offset := range f.optimized.PointAt(f.PC).References() {
		visitEach(visit, mem.At[heap.Ref](f.SP.Plus(offset)))
	}
	if inUse != nil {
		for _, unit := range f.optimized.Units() {
			inUse(unit.Get())
		}
	}
}

// yieldScopes yields the scopes of the optimized frame at p, and reports whether yield wants more.
func yieldScopes(o *code.Optimized, p Position, yield func(Frame) bool) bool {
	inner := 0
	for s := range o.PointAt(p.PC).Scopes() {
		if !yield(Frame{Position: p, Body: s.Body, BCI: s.BCI, Inner: inner, optimized: o}) {
			return false
		}
		inner++
	}
	return true
}
