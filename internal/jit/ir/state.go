package ir

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
)

// State is an interpreter frame, and through Caller those of the methods that it is inlined into.
// States are shared, and a pass that needs a different one makes a copy.
type State struct {
	Body *class.Body
	BCI  int
	// Slots are the local variables and then the operand stack. One is nil if it is dead, or is the
	// second of a long or double.
	Slots []*Value
	// Locks are the monitors that the frame holds, oldest first. A synchronized method that has none
	// yet must take its own before it starts.
	Locks []Lock
	// Caller stands at an invoke instruction whose arguments are popped.
	Caller *State

	// A walk over states marks those that it has met with its epoch.
	epoch uint32
	image *State // what a Rewriter has made of it
}

// Lock is a monitor that a frame holds.
type Lock struct {
	// Object is nil for one that was taken before the code was entered at a loop.
	Object *Value
	// Elided says that it is not on the thread's lock stack, because no other thread can reach the
	// object or because an older lock is on the same one. Deoptimization takes it.
	Elided bool
}

// Shape describes a Virtual.
type Shape struct {
	// Identity is the same for all Virtuals that stand for one object. A State, with its callers,
	// has one Virtual for each identity.
	Identity int32
	Class    *class.Class
	Length   int32 // of an array
	// Fields say where each argument of the Virtual goes. The rest of the object is zero.
	Fields []Field
}

// Field is a field or an element of an object.
type Field struct {
	Offset uint32
	Kind   classfile.Kind
}

// BoxCache is the first of two fields in the Shape of a Box. Its argument is the array of cached
// boxes. If one of those holds the value of the second field, it is the object.
var BoxCache = Field{Kind: classfile.Reference}

// Reason is what a check speculates on.
type Reason uint8

// The reasons.
const (
	// Throws is no speculation: the instruction will throw. The code stays valid until that is common.
	Throws Reason = iota
	// Unreached: a branch had never been taken, or an instruction never executed.
	Unreached
	// OtherClass: an object had always been of the same class or two.
	OtherClass
	// WasNull: a reference had never been null.
	WasNull
	// Hoisted: a check that was moved out of a loop.
	Hoisted
	// Unusual: the case that an intrinsic leaves to the method itself.
	Unusual
	// Widened: one check that covers all the turns of a loop, or several neighbouring elements.
	Widened
	// Unwinds belongs to no check: few exceptions had come out of a call, or had reached a handler.
	Unwinds
	ReasonCount
)

func (r Reason) String() string {
	return [...]string{"Throws", "Unreached", "OtherClass", "WasNull", "Hoisted", "Unusual", "Widened", "Unwinds"}[r]
}

// Trap names a speculation. When one fails, the code is thrown away and the failure remembered, so
// that the next compilation does without.
type Trap struct {
	Body   *class.Body
	BCI    int
	Reason Reason
}

// VisitValues visits each place in the state and its callers that holds a value.
func (s *State) VisitValues(visit func(**Value)) {
	for ; s != nil; s = s.Caller {
		s.visitOwn(visit)
	}
}

func (s *State) visitOwn(visit func(**Value)) {
	for i, v := range s.Slots {
		if v != nil {
			visit(&s.Slots[i])
		}
	}
	for i, l := range s.Locks {
		if l.Object != nil {
			visit(&s.Locks[i].Object)
		}
	}
}

// During returns the state while a Call runs, or nil for any other value.
func (v *Value) During() *State {
	if v.Op != Call {
		return nil
	}
	return AuxOf[*CallInfo](v).During
}

// DropHints removes the states that only passes use: those of blocks, stores and calls.
func (f *Func) DropHints() {
	for _, b := range f.Blocks {
		b.State = nil
		for _, v := range b.Values {
			if !v.Op.Has(NeedsState) {
				v.State = nil
			}
		}
	}
}
