package backend

import (
	"slices"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/jit/points"
	"github.com/lungo-vm/lungo/internal/jit/regalloc"
	"github.com/lungo-vm/lungo/internal/mem"
)

// slowPath is the code, after all blocks, for the rare case of an instruction.
type slowPath struct {
	position    int32
	start, back Label
	// held is where locking goes for an object that is locked already, and push where it then goes on.
	held, push Label
}

func (c *Compiler) addSlowPath() *slowPath {
	c.slowPaths = append(c.slowPaths, slowPath{position: c.position, start: c.NewLabel(), back: c.NewLabel()})
	return &c.slowPaths[len(c.slowPaths)-1]
}

// exit returns where the current check goes if it fails. It shares the exit of a recent check that
// would leave the same record.
func (c *Compiler) exit() Label {
	const recent = 4
	v := c.nodes[c.position].v
	for _, s := range c.slowPaths[max(0, len(c.slowPaths)-recent):] {
		if other := c.nodes[s.position].v; other.State == v.State && other.Aux == v.Aux && !other.Has(ir.Safepoint) &&
			slices.EqualFunc(c.stateUses(s.position), c.stateUses(c.position), func(a, b regalloc.Use) bool { return a.Reg == b.Reg }) {
			return s.start
		}
	}
	return c.addSlowPath().start
}

func (c *Compiler) stateUses(position int32) []regalloc.Use {
	state, end := c.facts[c.nodes[position].v.ID].state, c.lir.Instrs[position].Uses.End
	return c.lir.Uses[end-(state.End-state.Start) : end]
}

func (c *Compiler) emitFastPath(n *node, dst Reg) {
	s, x, made := c.addSlowPath(), c.operand(n.x), ir.AuxOf[*class.Class](n.v)
	switch n.op {
	case ir.Poll:
		c.Poll(RSP, s.start)
	case ir.New:
		c.NewInstance(dst, made, s.start)
	case ir.NewArray:
		c.NewArray(dst, made, x, s.start)
	case ir.MonitorEnter:
		s.held = c.NewLabel()
		s.push = c.Lock(x, s.held, s.start)
	default:
		c.Unlock(s.start)
	}
	c.Bind(s.back)
}

// markFresh dirties the cards of an object from the slow path, which may be old, because the stores
// that fill it in may have no barriers.
func (c *Compiler) markFresh(v *ir.Value, object Reg) {
	if v.Op == ir.New {
		c.MarkObject(object)
	} else if n := v.Args[0]; n.Op == ir.Const && n.Imm > 0 && n.Imm <= ir.LongestFreshArray && ir.AuxOf[*class.Class](v).Shape == class.ReferenceArray {
		for _, i := range [...]mem.Size{0, mem.Size(n.Imm - 1)} { // they lie on two cards at most
			c.Lea(Q, R11, c.Field(object, heap.ElementsOffset+i*mem.SizeOf[heap.Ref]()))
			c.MarkSlot(R11)
		}
	}
}

func (c *Compiler) emitSlowPath(s slowPath) {
	c.position = s.position
	n, in := &c.nodes[s.position], &c.lir.Instrs[s.position]
	if s.held != 0 {
		c.Bind(s.held)
		c.LockAgain(c.operand(n.x), s.push, s.start)
	}
	c.Bind(s.start)
	saves := regalloc.Of(c.lir.Saves, in.Saves)
	for _, save := range saves {
		if save.Store {
			c.emitMove(regalloc.Move{Var: save.Var, Dest: save.Var, From: save.Reg, To: regalloc.Memory})
		}
	}
	switch n.op {
	case ir.Call:
		c.LookUpSelector(ir.AuxOf[*ir.CallInfo](n.v).Entry.Selector(), c.Field(masm.Arg(0), 0))
	case ir.Poll:
		c.request(c.Stubs.Poll, points.Poll)
	case ir.New, ir.NewArray:
		if n.op == ir.NewArray {
			c.move(L, RSI, c.operand(n.x))
		}
		c.Mov(L, RAX, c.Class(ir.AuxOf[*class.Class](n.v)))
		c.request(c.stubs.allocate, points.Allocate)
		c.markFresh(n.v, RAX)
		c.move(L, Reg(in.Reg), RAX)
	case ir.MonitorEnter:
		c.move(L, RBX, c.operand(n.x))
		c.request(c.stubs.lock, points.Lock)
	case ir.MonitorExit:
		c.LoadNewestLock(RBX)
		c.CallTo(c.stubs.unlock)
	default:
		c.request(c.stubs.deoptimize, points.Exit)
		return
	}
	for _, save := range saves {
		if save.Restore {
			c.emitMove(regalloc.Move{Var: save.Var, Dest: save.Var, From: regalloc.Memory, To: save.Reg, BaseAt: regalloc.Memory})
		}
	}
	c.Jump(Always, s.back)
}
