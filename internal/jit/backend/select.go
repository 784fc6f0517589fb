package backend

import (
	"cmp"
	"slices"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/jit/regalloc"
	"github.com/lungo-vm/lungo/internal/mem"
)

// selection is the state of instruction selection.
type selection struct {
	nodes       []node      // beside lir.Instrs
	values      []*ir.Value // beside lir.Variables
	facts       []facts     // by the value's ID
	stateValues []*ir.Value
	stamp       int32

	block   *ir.Block
	current *ir.Value
	n       *node
	in      *regalloc.Instr

	spare  []*ir.Block
	shares []float64
}

// facts is what selection knows about a value.
type facts struct {
	variable, address regalloc.Var // 0 until an instruction needs it
	uses, indexUses   int32
	// epoch changes at each block, write and safepoint. A load can move within its epoch.
	epoch int32
	mark  int32
	// state lists, in stateValues, what the value's state needs.
	state regalloc.Span
	// indexIn is a block in which the value has been an index, and so is not negative.
	indexIn *ir.Block
	// check is the NullCheck for which this access faults, and folded marks such a check.
	check  *ir.Value
	folded bool
	// offsetIndex says that the constant added to this access's index may go into its address.
	offsetIndex bool
}

// node is an instruction, or a short sequence of them.
type node struct {
	v       *ir.Value
	op      ir.Op // mostly that of v
	form    form
	size    Size
	x, y, z operand
	at      address // what a memory operand stands for
	test    test
}

// form picks a variant of an op, unless it is 0.
type form uint8

const (
	// effectiveAddress computes the address itself.
	effectiveAddress form = iota + 1
	// inPlace applies op, with y, to the memory.
	inPlace
	// zeroExtension widens the low size bytes of x.
	zeroExtension
	// andNot keeps the bits of y that x lacks.
	andNot
	// byConstant divides by v.Args[1].
	byConstant
	// truth is 1 if the test holds, and else 0.
	truth
)

// operand is an immediate, a use of a variable or the node's memory.
type operand struct {
	kind operandKind
	n    int32 // the value, or an index into lir.Uses
}

type operandKind uint8

const (
	absent operandKind = iota
	immediate
	variable
	memory
)

// address is the sum of its parts, of which base and object exclude each other.
type address struct {
	base, object, index operand
	scale               uint8
	thread              bool // the base is the thread
	offset              int32
}

func sizeOf(t ir.Type) Size {
	return [...]Size{ir.Int: L, ir.Long: Q, ir.Float: L, ir.Double: Q, ir.Ref: L, ir.Vector: YMM}[t]
}

func stateOf(v *ir.Value) *ir.State {
	if v.Op.Has(ir.NeedsState) {
		return v.State
	}
	return v.During()
}

func (c *Compiler) selectInstructions() {
	const addedConstants = 4 // the masks for the signs of floats and doubles
	lir := &c.lir
	c.facts, c.stamp = regalloc.Cleared(c.facts, c.f.ValueCount()+addedConstants), 0
	c.nodes, c.values, c.stateValues = c.nodes[:0], append(c.values[:0], nil), c.stateValues[:0]
	lir.Instrs, lir.Uses, lir.Variables = lir.Instrs[:0], lir.Uses[:0], append(lir.Variables[:0], regalloc.Variable{})
	c.sortParameters()
	c.survey()
	for i := range slices.Backward(lir.Blocks) {
		b := &lir.Blocks[i]
		c.block, b.Instrs.End = b.Block, int32(len(lir.Instrs))
		for _, v := range slices.Backward(b.Values) {
			if f := &c.facts[v.ID]; f.variable != 0 || f.check != nil || v.Has(ir.Effect) && !f.folded {
				c.selectValue(v)
			}
		}
		for _, phi := range slices.Backward(b.Phis) {
			c.selectValue(phi)
		}
		b.Instrs.Start = int32(len(lir.Instrs))
	}
	slices.Reverse(c.nodes)
	slices.Reverse(lir.Instrs)
	for i, b := range lir.Blocks {
		count := int32(len(lir.Instrs))
		lir.Blocks[i].Instrs = regalloc.Span{Start: count - b.Instrs.Start, End: count - b.Instrs.End}
	}
}

// sortParameters puts first those that come in registers, which nothing may take before.
func (c *Compiler) sortParameters() {
	const last = 1 << 16
	rank := func(v *ir.Value) int64 {
		if v.Op == ir.Param {
			return v.Imm
		}
		return last
	}
	slices.SortStableFunc(c.f.Blocks[0].Values, func(v, w *ir.Value) int { return cmp.Compare(rank(v), rank(w)) })
}

// survey gathers the facts that selection, going backward, would learn too late.
func (c *Compiler) survey() {
	var epoch int32
	var state *ir.State
	var listed regalloc.Span
	for _, b := range c.f.Blocks {
		epoch++
		for _, phi := range b.Phis {
			for _, arg := range phi.Args {
				c.facts[arg.ID].uses++
				c.variableOf(arg) // along a backward edge, selection would come to it too late
			}
		}
		var check *ir.Value
		for _, v := range b.Values {
			f := &c.facts[v.ID]
			if f.epoch = epoch; v.Has(ir.Writes | ir.Safepoint) {
				epoch++
			}
			for _, arg := range v.Args {
				c.facts[arg.ID].uses++
			}
			if s := stateOf(v); s != nil {
				if s != state {
					state, listed = s, c.listState(s)
				}
				f.state = listed
			}
			c.noteIndex(v, b)
			check = c.foldCheck(check, v)
		}
	}
}

func (c *Compiler) listState(s *ir.State) regalloc.Span {
	c.stamp++
	start := int32(len(c.stateValues))
	for ; s != nil; s = s.Caller {
		for _, v := range s.Slots {
			if v != nil {
				c.listValue(v)
			}
		}
		for _, l := range s.Locks {
			if l.Object != nil {
				c.listValue(l.Object)
			}
		}
	}
	return regalloc.Span{Start: start, End: int32(len(c.stateValues))}
}

func (c *Compiler) listValue(v *ir.Value) {
	f := &c.facts[v.ID]
	if f.mark == c.stamp || v.IsConstant() {
		return
	}
	if f.mark = c.stamp; v.Op != ir.Virtual {
		f.uses++
		c.stateValues = append(c.stateValues, v)
		return
	}
	for _, field := range v.Args {
		if field != nil {
			c.listValue(field)
		}
	}
}

// noteIndex finds out whether an index i+k, which is in bounds, is also the sum of k and of i taken
// as unsigned. That is so if k is negative, or if i is not.
func (c *Compiler) noteIndex(v *ir.Value, b *ir.Block) {
	var index *ir.Value
	switch v.Op {
	case ir.BoundsCheck:
		index = v.Args[0]
	case ir.LoadElement, ir.StoreElement:
		index = v.Args[1]
		c.facts[index.ID].indexUses++
		if index.Op == ir.Add && index.Args[1].Op == ir.Const {
			k, known := index.Args[1].Imm, c.facts[index.Args[0].ID].indexIn
			c.facts[v.ID].offsetIndex = k == int64(int16(k)) && (k < 0 || known != nil && known.Dominates(b))
		}
	default:
		return
	}
	if f := &c.facts[index.ID]; f.indexIn == nil || !f.indexIn.Dominates(b) {
		f.indexIn = b
	}
}

// foldCheck lets v fault in place of a pending NullCheck if it can. It returns the check that is
// pending after v.
func (c *Compiler) foldCheck(check, v *ir.Value) *ir.Value {
	switch {
	case v.Op == ir.NullCheck && !v.Args[0].IsConstant():
		return v
	case check == nil:
	case (v.Op == ir.Load || v.Op == ir.Store || v.Op == ir.Length || v.Op == ir.ClassOf) &&
		v.Args[0] == check.Args[0] && v.Imm < int64(mem.Page):
		c.facts[v.ID].check, c.facts[check.ID].folded = check, true
	case !v.Has(ir.Effect|ir.Safepoint) && !slices.Contains(v.Args, check.Args[0]):
		return check
	}
	return nil
}

func (c *Compiler) newVariable(v *ir.Value, info regalloc.Variable) regalloc.Var {
	info.Hint = regalloc.Memory
	c.values, c.lir.Variables = append(c.values, v), append(c.lir.Variables, info)
	return regalloc.Var(len(c.values) - 1)
}

func (c *Compiler) variableOf(v *ir.Value) regalloc.Var {
	f := &c.facts[v.ID]
	if f.variable == 0 {
		info := regalloc.Variable{Reference: v.Type == ir.Ref && !v.IsConstant(), Remade: v.IsConstant()}
		if info.Wide = v.Type == ir.Vector; info.Wide || v.Type.IsFloat() {
			info.Bank = regalloc.Vector
		}
		if v.Op == ir.Virtual || v.Type == ir.Void || v.Block == nil && !info.Remade {
			c.fail("%v (%v) is used, but has no value", v, v.Op)
		}
		f.variable = c.newVariable(v, info)
	}
	return f.variable
}

func (c *Compiler) useVariable(v regalloc.Var, need regalloc.Need) operand {
	c.lir.Uses = append(c.lir.Uses, regalloc.Use{Var: v, Need: need})
	return operand{variable, int32(len(c.lir.Uses) - 1)}
}

func (c *Compiler) inRegister(v *ir.Value) operand {
	return c.useVariable(c.variableOf(v), regalloc.InRegister)
}

// asImmediate returns a constant that fits an instruction, or else an absent operand.
func (c *Compiler) asImmediate(v *ir.Value) operand {
	switch {
	case v.Op == ir.ConstClass:
		return operand{immediate, c.Class(ir.AuxOf[*class.Class](v)).Value()}
	case v.Op == ir.Const && !v.Type.IsFloat() && v.Imm == int64(int32(v.Imm)):
		return operand{immediate, int32(v.Imm)}
	}
	return operand{}
}

func (c *Compiler) registerOrImmediate(v *ir.Value) operand {
	if o := c.asImmediate(v); o.kind != absent {
		return o
	}
	return c.inRegister(v)
}

// registerOrSlot may also give the root of a constant object.
func (c *Compiler) registerOrSlot(v *ir.Value) operand {
	if v.Op == ir.Const || v.Op == ir.ConstClass {
		return c.inRegister(v)
	}
	return c.useVariable(c.variableOf(v), regalloc.Anywhere)
}

func (c *Compiler) anywhere(v *ir.Value) operand {
	if o := c.asImmediate(v); o.kind != absent {
		return o
	}
	return c.registerOrSlot(v)
}

// source is anywhere, or the memory that v loads. The node must have no other memory operand.
func (c *Compiler) source(v *ir.Value) operand {
	if c.isOperand(v) {
		return c.memoryOf(v)
	}
	return c.anywhere(v)
}

// passed is for a value that is only copied: to a phi, a callee or the caller.
func (c *Compiler) passed(v *ir.Value, hint Operand) operand {
	x := c.variableOf(v)
	if v.IsConstant() {
		return c.useVariable(x, regalloc.Alive)
	}
	if hint.IsReg() && !v.Type.IsFloat() && v.Block != nil && 2*c.block.Frequency > v.Block.Frequency {
		c.lir.Variables[x].Hint = regalloc.Reg(hint)
	}
	return c.useVariable(x, regalloc.Anywhere)
}

// absorbs reports whether v has one use, and is near enough to become a part of that.
func (c *Compiler) absorbs(v *ir.Value) bool {
	f := &c.facts[v.ID]
	return f.uses == 1 && f.variable == 0 && v.Block == c.block
}

// canDelay reports whether v is a load that the current instruction can do.
func (c *Compiler) canDelay(v *ir.Value) bool {
	if f := &c.facts[v.ID]; !c.absorbs(v) || f.check != nil || v.Has(ir.Effect) {
		return false
	} else if v.Op == ir.Load || v.Op == ir.LoadElement {
		return f.epoch == c.facts[c.current.ID].epoch
	}
	return v.Op == ir.Length || v.Op == ir.LoadMeta
}

// isOperand reports whether v is a load, of all the bits of its type, that the current instruction can do.
func (c *Compiler) isOperand(v *ir.Value) bool {
	return c.canDelay(v) && (v.Op == ir.Length || masm.SizeOf(v.Kind) >= L)
}

func (c *Compiler) selectValue(v *ir.Value) {
	lir := &c.lir
	c.nodes = append(c.nodes, node{v: v, op: v.Op, size: sizeOf(v.Type)})
	lir.Instrs = append(lir.Instrs, regalloc.Instr{Uses: regalloc.Span{Start: int32(len(lir.Uses))}})
	c.current, c.n, c.in = v, &c.nodes[len(c.nodes)-1], &lir.Instrs[len(lir.Instrs)-1]
	if v.Type != ir.Void {
		c.in.Def = c.variableOf(v)
	}
	switch {
	case v.Op == ir.Phi:
		c.in.Traits = regalloc.Phi
	case v.Op == ir.Param:
		if from := masm.Arg(int(v.Imm)); from.IsReg() {
			c.arrivesIn(from)
		}
	case v.Op >= ir.Add && v.Op <= ir.Select:
		c.selectArithmetic(v)
	case v.Op >= ir.Length && v.Op <= ir.KeepAlive:
		c.selectAccess(v)
	case v.Op.IsVector():
		c.selectVector(v)
	default:
		c.selectControl(v)
	}
	f := &c.facts[v.ID]
	if f.check != nil {
		f = &c.facts[f.check.ID]
	}
	for _, held := range regalloc.Of(c.stateValues, f.state) {
		c.useVariable(c.variableOf(held), regalloc.InState)
	}
	c.in.Uses.End = int32(len(lir.Uses))
}

// arrivesIn says in which general register the bits of the current value appear.
func (c *Compiler) arrivesIn(r Reg) {
	if !c.current.Type.IsFloat() {
		c.in.Traits, c.in.Reg = c.in.Traits|regalloc.Fixed, regalloc.Reg(r)
	}
}

func (c *Compiler) selectControl(v *ir.Value) {
	const slowPath, call = regalloc.MayCall | regalloc.Safepoint, regalloc.Calls | regalloc.Safepoint
	n, in := c.n, c.in
	if v.Op.Has(ir.NeedsState) && v.State == nil {
		c.fail("%v has no state", v.Op)
	}
	switch v.Op {
	case ir.Guard, ir.If:
		n.test = c.condition(v.Args[0])
	case ir.NullCheck:
		n.test = test{kind: compare, size: L, cond: NotEqual, x: c.registerOrSlot(v.Args[0]), y: operand{kind: immediate}}
	case ir.BoundsCheck:
		n.test = c.compareIntegers(v.Args[0], v.Args[1], Below, true)
	case ir.Poll, ir.New:
		in.Traits = slowPath
	case ir.NewArray:
		in.Traits, n.x = slowPath, c.registerOrImmediate(v.Args[0])
	case ir.MonitorEnter:
		in.Traits, in.Clobbers, n.x = slowPath, setOf(RAX), c.inRegister(v.Args[0])
	case ir.MonitorExit: // the lock stack has the object
		in.Traits, in.Clobbers = regalloc.MayCall, setOf(RAX)
	case ir.Call:
		in.Traits = call
		slot := 0
		for _, arg := range v.Args {
			c.passed(arg, masm.Arg(slot))
			slot += arg.Type.Slots()
		}
		c.arrivesIn(RAX)
	case ir.Goto:
		if next := c.block.Succs[0]; len(next.Phis) > 0 {
			at := c.block.PredIndex(0)
			for _, phi := range next.Phis {
				c.passed(phi.Args[at], Imm(0))
			}
		}
	case ir.Switch:
		n.x = c.inRegister(v.Args[0])
	case ir.Throw:
		in.Traits, n.x = call, c.passed(v.Args[0], RAX)
	case ir.Return, ir.Unwind:
		if len(v.Args) > 0 {
			n.x = c.passed(v.Args[0], RAX)
		}
	case ir.Catch, ir.Deoptimize:
	default:
		c.fail("no instruction does %v", v.Op)
	}
}
