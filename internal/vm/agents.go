package vm

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Agents is told of what the VM does. Its methods may run C and Java code, but throw nothing.
type Agents interface {
	// Transform offers agents a class file that is about to be defined. The data is not in the Java heap.
	Transform(t *Thread, f *ClassFile)
	ClassLoaded(t *Thread, c *class.Class)
	ClassPrepared(t *Thread, c *class.Class)
	ThreadStarted(t *Thread)
	ThreadEnding(t *Thread)
	// Dying comes after the shutdown hooks.
	Dying(t *Thread)
	// Collecting comes before a pause for the collector, and again after it. No object moves
	// meanwhile. The thread is nil if the collector has asked for the pause itself.
	Collecting(t *Thread, finished bool)
	// Monitor tells of a wait for the monitor of an object.
	Monitor(t *Thread, e MonitorEvent, object Handle, detail int64)
	// Switched tells of a Transition.
	Switched(t *Thread, e Transition)
	Debugger
}

// MonitorEvent is a stage of waiting for a monitor.
type MonitorEvent uint8

// The stages.
const (
	MonitorWait   MonitorEvent = iota // the detail is the timeout in milliseconds
	MonitorWaited                     // the detail is 1 if time ran out
	MonitorContended
	MonitorEntered
)

// tellOfMonitor returns the object, which may have moved.
func (t *Thread) tellOfMonitor(e MonitorEvent, object heap.Ref, detail int64) heap.Ref {
	a := t.Agents()
	if a == nil {
		return object
	}
	defer t.Release(t.Mark())
	h := t.Handle(object)
	a.Monitor(t, e, h, detail)
	return h.Ref()
}

// Transition is a step between a carrier and a virtual thread.
type Transition uint8

// The transitions.
const (
	SwitchBegun Transition = iota
	SwitchEnded
	VirtualStarted
	VirtualEnding
)

// Switch tells agents of a transition, if they follow those.
func (t *Thread) Switch(e Transition) {
	if t.FollowsVirtual {
		t.Agents().Switched(t, e)
	}
}

// ClassFile is one that agents may replace.
type ClassFile struct {
	Loader           *class.Loader
	Name             string // "" if it is not known
	ProtectionDomain Handle
	Data             []byte
	// Changed says that Data is an agent's. Original, unless it is nil, is what a retransformation
	// starts from in place of Data.
	Changed  bool
	Original []byte
}

// Agents returns nil until an agent has asked for an environment.
func (v *VM) Agents() Agents {
	if a := v.agents.Load(); a != nil {
		return *a
	}
	return nil
}

// SetAgents starts the telling.
func (v *VM) SetAgents(a Agents) { v.agents.Store(&a) }

// Halt ends the process as Exit does, once the agents know.
func (t *Thread) Halt(status int) {
	if a := t.Agents(); a != nil {
		a.Dying(t)
	}
	t.Exit(status)
}

// LeaveAbandoned makes the top frame an interpreted one. It is of baseline code that is not to go on,
// and has waited for an instruction, which has now given its result.
func (t *Thread) LeaveAbandoned(result uint64) {
	f := t.FrameAt(t.Top)
	*mem.At[FrameHeader](f.SP) = t.inCall(&f)
	t.Top.PC = machine.Stubs.ReturnToInterpreter
	t.ReturnToTop(result)
}
