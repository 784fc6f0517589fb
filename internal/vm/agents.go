package vm

import (
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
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

// LeaveAbandoned makes the top frame an interpreted one. It is of baseline code that was abandoned
// while it waited for an instruction, which has now given its result.
func (t *Thread) LeaveAbandoned(result uint64) {
	f := t.FrameAt(t.Top)
	in := bytecode.Decode(f.Body.Bytes, f.BCI)
	pops, pushes := in.StackEffect(&f.Body.Pool.Pool)
	*mem.At[FrameHeader](f.SP) = FrameHeader{
		Body: mem.LowOf(f.Body), BCI: uint16(f.BCI), Length: uint8(in.Length), ResultSlots: uint8(len(pushes)),
		Depth: uint32(t.frameMaps.depth(f.Body, f.BCI) - pops),
	}
	t.Top.PC = machine.Stubs.ReturnToInterpreter
	t.ReturnToTop(result)
}
