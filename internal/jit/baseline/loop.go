package baseline

import (
	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/bytecode/flow"
	"github.com/lungo-vm/lungo/internal/jit/masm"
)

// loop is an innermost loop that calls nothing, and so can keep locals in registers from turn to turn.
type loop struct {
	pinned cache
	end    int // the bci of its branch back
}

// The registers that a loop may pin. The rest are left for the operand stack.
const (
	pinnableGeneral registers = 1<<RSI | 1<<RDI | 1<<R8 | 1<<R9 | 1<<R12 | 1<<R13 | 1<<R14
	pinnableVector  registers = 1<<X4 | 1<<X5 | 1<<X6 | 1<<X7
)

// startLoop emits the top of a loop, which polls, and where the interpreter can hand over its frame.
func (c *method) startLoop(t *target) {
	c.loop = c.planLoop()
	c.restore(&c.loop.pinned)
	c.locals = c.loop.pinned
	c.locals.nonNull = c.constantLocal
	t.locals, t.label, t.poll = c.locals, c.Here(), c.NewLabel()
	t.entrance = c.addEntrance(c.bci)
	c.spendOnTurn(t)
	c.Poll(RSP, t.poll)
	t.polled = c.Here()
}

// planLoop pins the locals that the loop at this bci reads before it writes them.
func (c *method) planLoop() (l loop) {
	const longest = 600
	var seen localSet
	text := c.Body.Bytes
	for bci := c.bci; bci < min(len(text), c.bci+longest); {
		mark := c.flow.Marks[bci]
		if !mark.Is(flow.Reachable) || mark.Is(flow.LoopHeader) && bci != c.bci {
			break
		}
		in := bytecode.Decode(text, bci)
		switch n := int(in.Index); {
		case in.Op.Is(bytecode.Branches) && in.Target() == c.bci:
			l.end = bci
			return l
		case in.Op.Is(bytecode.Invokes) && !c.mayStayInline(in):
			return loop{}
		case in.Op.Is(bytecode.ReadsLocal) && localBit(n)&^seen != 0:
			kind := pinnableGeneral
			if in.Op == bytecode.Fload || in.Op == bytecode.Dload {
				kind = pinnableVector
			}
			if free := kind &^ l.pinned.valid; free != 0 {
				l.pinned.set(free.first(), n)
			}
			seen |= localBit(n)
		case in.Op.Is(bytecode.WritesLocal):
			seen |= localBit(n)
		}
		bci += in.Length
	}
	return loop{}
}

// restore loads the locals that want has in registers. The stack is in the frame. It keeps the flags.
func (c *method) restore(want *cache) {
	for r := range want.valid.all {
		if n := want.local[r]; !c.locals.valid.has(r) || c.locals.local[r] != n {
			c.Mov(Q, r, masm.Slot(int(n)))
			c.locals.set(r, int(n))
		}
	}
}

func (c *method) emitLoopEntrances() {
	for i := range c.targets {
		t := &c.targets[i]
		if t.poll == 0 {
			continue
		}
		c.Bind(t.poll)
		c.CallTo(c.Stubs.Poll)
		c.bci = t.bci
		c.afterCall(int(c.flow.Depth[t.bci]))
		entrance := c.Here()
		c.Entrances[t.entrance].Offset = uint32(c.Len())
		c.locals.valid = 0
		c.restore(&t.locals)
		// Past the poll, or a frame in the reserve at the end of the stack would never get on.
		c.Jump(Always, t.polled)
		if t.reload != 0 {
			c.Bind(t.reload)
			c.spendOnTurn(t)
			c.Poll(RSP, t.poll)
			c.Jump(Always, entrance)
		}
	}
}
