package baseline

import (
	"slices"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/bytecode/flow"
	"github.com/lungo-vm/lungo/internal/jit/masm"
)

// A target is an instruction that is jumped to. There the whole operand stack is in the frame.
type target struct {
	label  Label
	locals cache // what every jump so far knew; once a loop has begun, what its jumps back must ensure

	// For a loop, label becomes its top, which goes to poll or on to polled. If needed, reload does
	// the same for a jump that has not put the locals in their registers.
	reload, poll, polled Label
	bci                  int
	entrance             int
}

// arrive notes that control goes from here forward to bci, and returns the label to jump to.
func (c *method) arrive(bci int) Label {
	if i := c.targetAt[bci]; i != 0 {
		c.targets[i-1].locals.intersect(&c.locals)
		return c.targets[i-1].label
	}
	c.targets = append(c.targets, target{label: c.NewLabel(), locals: c.locals, bci: bci})
	c.targetAt[bci] = int32(len(c.targets))
	return c.targets[len(c.targets)-1].label
}

func (c *method) target(bci int) *target { return &c.targets[c.targetAt[bci]-1] }

// startBlock begins an instruction that may be reached in other ways than from the one before.
func (c *method) startBlock() {
	mark := c.flow.Marks[c.bci]
	if c.bci > c.loop.end {
		c.loop = loop{}
	}
	if c.targetAt[c.bci] == 0 && !mark.Is(flow.LoopHeader|flow.HandlerEntry) {
		return // every jump here has been folded away
	}
	if c.live {
		c.flush(len(c.stack))
		c.arrive(c.bci)
	}
	if !c.live && c.targetAt[c.bci] == 0 || mark.Is(flow.HandlerEntry) {
		c.locals = cache{nonNull: c.constantLocal}
		c.arrive(c.bci)
	}
	t := c.target(c.bci)
	c.Bind(t.label)
	c.flushed = int(c.flow.Depth[c.bci])
	c.stack = slices.Grow(c.stack[:0], c.flushed)[:c.flushed]
	clear(c.stack)
	c.locals, c.live = t.locals, true
	if mark.Is(flow.LoopHeader) {
		c.startLoop(t)
	} else if mark.Is(flow.HandlerEntry) {
		c.addEntrance(c.bci)
	}
}

// branch goes to bci if the flags meet a condition.
func (c *method) branch(cond Cond, bci int) {
	if c.inlined() {
		c.branchInlined(cond, bci)
		return
	}
	c.flush(len(c.stack))
	if bci > c.bci {
		c.jump(cond, c.arrive(bci))
	} else {
		t := c.target(bci)
		c.restore(&t.locals)
		c.jump(cond, t.label)
	}
	c.live = cond != Always
}

// labelFor returns where to jump for bci, for an instruction with several targets.
func (c *method) labelFor(bci int) Label {
	if bci > c.bci {
		return c.arrive(bci)
	}
	t := c.target(bci)
	if t.reload == 0 {
		t.reload = c.NewLabel()
	}
	return t.reload
}

func (c *method) goTo(bci int) {
	op := bytecode.Op(c.scope.body.Bytes[bci])
	if op.Is(bytecode.Returns) && !c.inlined() && !c.mayHoldLocks() {
		c.leave(len(op.Info().Pops))
		return
	}
	c.branch(Always, bci)
}

func holds(cond Cond, x, y int64) bool {
	switch cond {
	case Equal:
		return x == y
	case Less:
		return x < y
	case Greater:
		return x > y
	default:
		return !holds(cond.Not(), x, y)
	}
}

// compareAndBranch pops two ints, references or longs, and goes to bci if they meet a signed condition.
func (c *method) compareAndBranch(cond Cond, slots, bci int) {
	x, y := c.top(2*slots), c.top(slots)
	if a, b := c.stack[x], c.stack[y]; a.place == constant && b.place == constant {
		c.countFolded(holds(cond, a.n, b.n))
		if c.drop(2 * slots); holds(cond, a.n, b.n) {
			c.branch(Always, bci)
		} else if c.inlined() {
			c.proceed()
		}
		return
	}
	c.flushForBranch(x)
	if c.stack[x].place == constant {
		x, y, cond = y, x, cond.Swapped()
	}
	if left, right := c.load(x, general), c.integer(y); right == Imm(0) {
		c.Test(width(slots), left, left)
	} else {
		c.Cmp(width(slots), left, right)
	}
	c.drop(2 * slots)
	c.branch(cond, bci)
}

func (c *method) branchOnNull(cond Cond, bci int) {
	if c.isNonNull(c.top(1)) {
		c.stack[c.top(1)] = known(1)
	}
	var tested localSet
	if v := c.stack[c.top(1)]; v.place == local && !c.inlined() {
		tested = localBit(int(v.n))
	}
	c.flushForBranch(c.top(1))
	before := c.locals.nonNull
	if cond == NotEqual {
		c.locals.nonNull |= tested
	}
	c.push(known(0), 1)
	c.compareAndBranch(cond, 1, bci)
	if c.locals.nonNull = before; cond == Equal {
		c.locals.nonNull |= tested
	}
}

// following returns the condition and target of the next instruction, if that is a comparison with
// zero which only this one leads to. A caller that does its work for it calls consume.
func (c *method) following() (cond Cond, bci int, ok bool) {
	text := c.scope.body.Bytes
	op := bytecode.Op(text[c.next])
	if op < bytecode.Ifeq || op > bytecode.Ifle || !c.inlined() && c.flow.Marks[c.next].Is(flow.BlockStart) {
		return 0, 0, false
	}
	return conditions[op-bytecode.Ifeq], bytecode.Decode(text, c.next).Target(), true
}

func (c *method) consume() { c.next += bytecode.Ifeq.Length() }

func (c *method) compareLongs() {
	if cond, bci, ok := c.following(); ok {
		c.consume()
		c.compareAndBranch(cond, 2, bci)
		return
	}
	c.Cmp(Q, c.load(c.top(4), general), c.integer(c.top(2)))
	dst := c.result(4, general, 1)
	c.Set(Greater, dst)
	c.Set(Less, R11)
	c.Sub(B, dst, R11)
	c.Movsx(L, B, dst, dst)
}

var unsigned = [...]Cond{Less: Below, LessEqual: BelowEqual, Greater: Above, GreaterEqual: AboveEqual}

// compareFloats relies on NaN comparing as Below: where NaN is to be greater, the operands swap.
func (c *method) compareFloats(slots int, nanIsGreater bool) {
	x, y := c.top(2*slots), c.top(slots)
	if nanIsGreater {
		x, y = y, x
	}
	c.Ucomis(width(slots), c.load(x, vector), c.operand(y, vector))
	if cond, bci, ok := c.following(); ok && cond != Equal && cond != NotEqual {
		if nanIsGreater {
			cond = cond.Swapped()
		}
		c.consume()
		c.drop(2 * slots)
		c.branch(unsigned[cond], bci)
		return
	}
	dst := c.result(2*slots, general, 1)
	c.Set(Above, dst)
	c.Movzx(B, dst, dst)
	if c.Arith(SBB, L, dst, Imm(0)); nanIsGreater {
		c.Unary(NEG, L, dst)
	}
}

func (c *method) branchByKey(s bytecode.Switch) {
	key := c.load(c.top(1), general)
	c.drop(1)
	c.flush(len(c.stack))
	c.search(s, key, 0, s.Len())
	c.emitCountedCases()
	c.live = false
}

// search emits a choice among the cases from low up to high: a table where they are dense, and
// otherwise a binary search that ends in a few comparisons.
func (c *method) search(s bytecode.Switch, key Reg, low, high int) {
	const fewCases, sparseness = 3, 4
	if high-low <= fewCases {
		for i := low; i < high; i++ {
			k, bci := s.Case(i)
			c.Cmp(L, key, Imm(k))
			c.Jump(Equal, c.caseLabel(i, bci))
		}
		c.Jump(Always, c.caseLabel(-1, s.Default()))
		return
	}
	first, _ := s.Case(low)
	if last, _ := s.Case(high - 1); int(last)-int(first) < sparseness*(high-low) {
		c.jumpTable(s, key, low, first, last-first)
		return
	}
	middle, upper := (low+high)/2, c.NewLabel()
	k, _ := s.Case(middle)
	c.Cmp(L, key, Imm(k))
	c.Jump(GreaterEqual, upper)
	c.search(s, key, low, middle)
	c.Bind(upper)
	c.search(s, key, middle, high)
}

func (c *method) jumpTable(s bytecode.Switch, key Reg, next int, first, span int32) {
	table, otherwise := c.NewLabel(), c.caseLabel(-1, s.Default())
	c.Lea(L, R10, At(key, -first))
	c.Cmp(L, R10, Imm(span))
	c.Jump(Above, otherwise)
	c.Mov(L, R10, Scaled(R10, 4, 0))
	c.AddAddress(table)
	c.Jmp(R10)
	c.Align(4)
	c.Bind(table)
	for i := range span + 1 {
		l := otherwise
		if k, bci := s.Case(next); k == first+i {
			l = c.caseLabel(next, bci)
			next++
		}
		c.Data(L, 0)
		c.AddAddress(l)
	}
}

// leaveSubroutine is ret. A return address is the bci after a jsr, as in the interpreter.
func (c *method) leaveSubroutine(n int) {
	c.flush(len(c.stack))
	for _, bci := range c.flow.ReturnPoints(c.bci) {
		c.Cmp(L, masm.Slot(n), Imm(int32(bci)))
		c.Jump(Equal, c.labelFor(bci))
	}
	c.Op(UD2)
	c.live = false
}

func (c *method) mayHoldLocks() bool { return c.usesMonitors || c.Body.Method.IsSynchronized() }

// leave returns a result of so many slots.
func (c *method) leave(slots int) {
	if c.mayHoldLocks() {
		c.flush(len(c.stack))
		if c.Body.Method.IsSynchronized() {
			c.CallTo(c.Stubs.UnlockMethod)
		} else {
			c.CallTo(c.Stubs.CheckUnlocked)
		}
		c.afterCall(len(c.stack))
		c.locals.valid = 0
	}
	if slots > 0 {
		c.narrow(c.Body.Method.Result)
		c.move(RAX, c.stack[c.top(slots)], c.top(slots))
	}
	c.Add(Q, RSP, Imm(int32(c.Body.FrameSize)))
	c.Ret()
	c.live = false
}
