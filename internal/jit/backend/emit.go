package backend

import (
	"math"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/jit/points"
	"github.com/lungo-vm/lungo/internal/jit/regalloc"
	"github.com/lungo-vm/lungo/internal/mem"
)

// emission is the state of writing the code.
type emission struct {
	frameSize int32
	entry     Label
	position  int32 // of the current instruction
	next      int32 // the block that follows the current one in the code, or -1

	slowPaths []slowPath
	literals  map[int64]Label
	pool      []int64 // the keys of literals, in order
	tables    []jumpTable
	entries   []Label // of all the jump tables
	cases     []switchCase
	shuffle

	points     points.Encoder
	where      []regalloc.Reg // by variable, at the point that is being recorded
	references []mem.Size
}

func (c *Compiler) emitCode() {
	c.Reset()
	c.points.Reset()
	c.frameSize = c.lir.Slots * int32(mem.Word)
	c.slowPaths, c.pool, c.tables, c.entries = c.slowPaths[:0], c.pool[:0], c.tables[:0], c.entries[:0]
	if clear(c.literals); c.literals == nil {
		c.literals = map[int64]Label{}
	}
	c.where = regalloc.Cleared(c.where, len(c.values))
	c.cells = regalloc.Cleared(c.cells, firstSlotCell+int(c.lir.Slots))
	for _, b := range c.order {
		c.places[b].label = c.NewLabel()
	}
	declined := c.prologue()
	for i, b := range c.order {
		if c.next = -1; i+1 < len(c.order) {
			c.next = c.order[i+1]
		}
		c.emitBlock(&c.lir.Blocks[b])
	}
	for _, s := range c.slowPaths {
		c.emitSlowPath(s)
	}
	if declined != 0 {
		c.Bind(declined)
		c.popFrame()
		c.LeaveToInterpreter(c.f.Body.Method)
	}
	c.emitData()
	c.Shorten()
	c.points.Move(c.Moved)
}

// prologue builds the frame, and returns where it goes if the interpreter must take the call, or 0.
func (c *Compiler) prologue() (declined Label) {
	if c.entry = c.Here(); c.frameSize == 0 {
		c.Nop(code.RedirectSize)
	} else {
		c.Sub(Q, RSP, Imm(math.MaxInt32)) // the long form, for code.Method.Redirect
		c.Patch32(c.Len(), c.frameSize)
	}
	if c.f.EntryBCI != ir.NormalEntry || c.isSmallLeaf() {
		return 0
	}
	declined = c.NewLabel()
	c.Poll(RSP, declined)
	return declined
}

// isSmallLeaf reports whether the code makes no call, and takes no more stack than a stub may.
func (c *Compiler) isSmallLeaf() bool {
	for i := range c.lir.Instrs {
		if c.lir.Instrs[i].Traits&regalloc.Safepoint != 0 {
			return false
		}
	}
	return c.frameSize <= 64
}

func (c *Compiler) popFrame() {
	if c.frameSize != 0 {
		c.Add(Q, RSP, Imm(c.frameSize))
	}
}

func (c *Compiler) emitData() {
	if len(c.pool)+len(c.tables) > 0 {
		c.AlignLater(8)
	}
	for _, bits := range c.pool {
		c.Bind(c.literals[bits])
		c.Data(Q, uint64(bits))
	}
	for _, t := range c.tables {
		c.Bind(t.label)
		for _, l := range regalloc.Of(c.entries, t.entries) {
			c.Data(L, 0)
			c.AddAddress(l)
		}
	}
}

func (c *Compiler) emitBlock(b *regalloc.Block) {
	if c.places[b.Index].aligned {
		c.AlignLater(1 << code.GranuleShift)
	}
	c.Bind(c.places[b.Index].label)
	c.block = b.Block
	for c.position = b.Instrs.Start; c.position < b.Instrs.End; c.position++ {
		in := &c.lir.Instrs[c.position]
		for _, m := range regalloc.Of(c.lir.Moves, in.Moves) {
			c.emitMove(m)
		}
		c.emitNode(&c.nodes[c.position], Reg(in.Reg))
		if c.lir.Variables[in.Def].StoredAtDef {
			c.emitMove(regalloc.Move{Var: in.Def, Dest: in.Def, From: in.Reg, To: regalloc.Memory})
		}
	}
}

// operand returns where an operand of the current instruction is. For memory it may emit code, as locate does.
func (c *Compiler) operand(o operand) Operand {
	switch o.kind {
	case variable:
		u := c.lir.Uses[o.n]
		return c.home(u.Var, u.Reg)
	case memory:
		return c.locate(&c.nodes[c.position].at)
	default:
		return Imm(o.n)
	}
}

func (c *Compiler) emitNode(n *node, dst Reg) {
	switch {
	case n.form == truth:
		c.emitTruth(c.emitTest(&n.test), dst)
	case n.form == inPlace:
		c.Arith(arithmetic[n.op], n.size, c.touch(n), c.operand(n.y))
	case n.op == ir.Phi:
	case n.op == ir.Param:
		c.receive(n.v.Type, dst, masm.Arg(int(n.v.Imm)))
	case n.op >= ir.Add && n.op <= ir.Select:
		c.emitArithmetic(n, dst)
	case n.op >= ir.Length && n.op <= ir.KeepAlive:
		c.emitAccess(n, dst)
	case n.op.IsVector():
		c.emitVector(n, dst)
	default:
		c.emitControl(n, dst)
	}
}

// receive takes an argument or a result, of which the high half is undefined if it is an Int.
func (c *Compiler) receive(t ir.Type, dst Reg, src Operand) {
	if t == ir.Int || t != ir.Void && dst != src {
		c.Mov(sizeOf(t), dst, src)
	}
}

func (c *Compiler) emitControl(n *node, dst Reg) {
	switch n.op {
	case ir.Guard, ir.NullCheck, ir.BoundsCheck:
		c.Jump(c.emitTest(&n.test).Not(), c.exit())
	case ir.Poll, ir.New, ir.NewArray, ir.MonitorEnter, ir.MonitorExit:
		c.emitFastPath(n, dst)
	case ir.Call:
		c.emitCall(n.v)
		c.receive(n.v.Type, dst, RAX)
	case ir.Catch:
		c.Mov(L, dst, masm.ThreadInFlight)
		c.Mov(L, masm.ThreadInFlight, Imm(0))
	case ir.Goto:
		c.emitEdge(regalloc.Of(c.lir.Moves, c.lir.Blocks[c.block.Index].Edge))
		c.continueWith(c.block.Succs[0])
	case ir.If:
		cond, yes, no := c.emitTest(&n.test), c.block.Succs[0], c.block.Succs[1]
		if c.isNext(yes) || !c.isNext(no) && no.Frequency > yes.Frequency {
			cond, yes, no = cond.Not(), no, yes
		}
		c.Jump(cond, c.labelOf(yes))
		c.goTo(no)
	case ir.Switch:
		c.emitSwitch(c.operand(n.x), ir.AuxOf[*ir.Cases](n.v))
	case ir.Return:
		c.pass(RAX, n.x)
		c.popFrame()
		c.Ret()
	case ir.Unwind:
		c.pass(RAX, n.x)
		c.popFrame()
		c.JumpTo(Always, c.stubs.unwind)
	case ir.Throw:
		c.pass(RAX, n.x)
		c.request(c.stubs.throw, points.Throw)
	default:
		c.request(c.stubs.deoptimize, points.Exit)
	}
}

func (c *Compiler) pass(dst Reg, o operand) {
	if o.kind != absent {
		u := c.lir.Uses[o.n]
		c.fetch(dst, regalloc.Move{Var: u.Var, From: u.Reg})
	}
}

func (c *Compiler) isNext(b *ir.Block) bool { return c.places[b.Index].target == c.next }

func (c *Compiler) labelOf(b *ir.Block) Label { return c.places[c.places[b.Index].target].label }

func (c *Compiler) goTo(b *ir.Block) {
	if !c.isNext(b) {
		c.Jump(Always, c.labelOf(b))
	}
}

// continueWith is goTo, but repeats a block that only returns instead of jumping to it.
func (c *Compiler) continueWith(b *ir.Block) {
	target := &c.lir.Blocks[c.places[b.Index].target]
	if last := &c.nodes[target.Instrs.End-1]; last.op == ir.Return && !c.isNext(b) && c.hasOnlyTerminator(target) {
		c.emitControl(last, 0)
	} else {
		c.goTo(b)
	}
}

func (c *Compiler) emitCall(v *ir.Value) {
	c.passArguments(regalloc.Of(c.lir.Uses, c.lir.Instrs[c.position].Uses)[:len(v.Args)])
	switch e := ir.AuxOf[*ir.CallInfo](v).Entry; {
	case e.Mode() == class.BySelector:
		s := c.addSlowPath()
		c.ProbeSelector(e.Selector(), c.Field(masm.Arg(0), 0), s.start)
		c.Bind(s.back)
		c.Call(masm.Callee)
	case e.Mode() == class.ByVTable:
		c.CallDispatched(e, c.Field(masm.Arg(0), 0))
	case c.f.EntryBCI == ir.NormalEntry && e.Method() == c.f.Body.Method:
		c.CallLabel(c.entry)
	case mayBeReplaced(e.Method()): // a direct call would go through a jump ever after
		c.CallEntry(e.Method())
	default:
		c.CallMethod(e.Method())
	}
	if c.addPoint(points.Call, c.Len(), v); v.Flags&ir.Catches != 0 {
		c.Data(L, catchMark)
	}
}

// mayBeReplaced guesses whether a method is on its way to better code.
func mayBeReplaced(m *class.Method) bool {
	entry := mem.Addr(m.Entry.Load())
	if entry < mem.CodeStart || entry >= mem.MetaspaceStart {
		return true
	}
	current := code.MethodAt(entry)
	return current != nil && (current.Level == code.Counting || current.Level == code.Profiling)
}

// request calls a stub for the current instruction.
func (c *Compiler) request(stub mem.Addr, kind points.Kind) {
	c.CallTo(stub)
	c.addPoint(kind, c.Len(), c.nodes[c.position].v)
}

// addPoint describes the frame at the current instruction, with the state and the trap of v.
func (c *Compiler) addPoint(kind points.Kind, offset int, v *ir.Value) {
	in := &c.lir.Instrs[c.position]
	for _, u := range regalloc.Of(c.lir.Uses, in.Uses) {
		if c.where[u.Var] = u.Reg; kind.IsSafepoint() {
			c.where[u.Var] = regalloc.Memory
		}
	}
	c.references = c.references[:0]
	for _, r := range regalloc.Of(c.lir.References, in.References) {
		c.references = append(c.references, mem.Size(c.lir.Variables[r].Slot)*mem.Word)
	}
	c.points.Add(&points.Description{
		Offset: uint32(offset), Kind: kind, Trap: ir.AuxOf[ir.Trap](v), State: stateOf(v), References: c.references,
	}, (*locator)(c))
}

type locator Compiler

func (c *locator) Locate(v *ir.Value) points.Location {
	x := c.facts[v.ID].variable
	if r := c.where[x]; r != regalloc.Memory {
		return points.Location{Place: points.Register, Type: v.Type, Value: int64(r)}
	}
	return points.Location{Place: points.Frame, Type: v.Type, Value: int64(c.lir.Variables[x].Slot) * int64(mem.Word)}
}
