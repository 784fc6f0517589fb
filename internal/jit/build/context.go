package build

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// Profiles is what has been seen of the program so far. The counts may change while they are read.
type Profiles interface {
	// Calls returns how often a body has been entered while profiled, or 0 if it has no profile.
	Calls(body *class.Body) uint32
	// Branch returns how often the conditional branch at bci has gone each way.
	Branch(body *class.Body, bci int) (taken, notTaken uint32)
	// Case returns how often the switch at bci has gone to its i-th case, or for -1 to its default.
	Case(body *class.Body, bci, i int) uint32
	// Classes returns what the invokevirtual, invokeinterface, checkcast or instanceof at bci has met.
	Classes(body *class.Body, bci int) ClassProfile
	// HasFailed reports whether a speculation has been tried, and has failed.
	HasFailed(trap ir.Trap) bool
}

// ClassProfile counts the classes of the objects that an instruction has met.
type ClassProfile struct {
	Classes [2]*class.Class // the commoner first; nil if there were fewer
	Counts  [2]uint32
	Others  uint32
	SawNull bool
}

// Context is the VM as one compilation sees it. An answer that could change is an assumption: the
// code is not installed, or is thrown away, once it no longer holds.
type Context interface {
	Profiles
	// UniqueSubtype returns the only concrete class among c and its loaded subtypes, or nil.
	// A result that is not nil is an assumption.
	UniqueSubtype(c *class.Class) *class.Class
	// UniqueTarget returns the one method that a call through e runs on every loaded concrete subtype
	// of c, or nil. A result that is not nil is an assumption.
	UniqueTarget(c *class.Class, e class.Entry) *class.Method
	// Target returns the method that a call through e runs on an instance of exactly c, or nil if
	// the call would throw.
	Target(c *class.Class, e class.Entry) *class.Method
	// AssumeTarget assumes that a java.lang.invoke.CallSite keeps the target that it has now, or
	// reports false for one that keeps changing.
	AssumeTarget(callSite, target class.Root) bool
	// Keep returns a new root for an object, which lives as long as the code does.
	Keep(r heap.Ref) class.Root
	// Inlined notes that the code contains a body.
	Inlined(body *class.Body)
}
