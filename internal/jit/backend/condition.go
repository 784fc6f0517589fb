package backend

import (
	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/masm"
)

// test sets the flags so that cond holds exactly if a condition does.
type test struct {
	kind  testKind
	size  Size
	cond  Cond
	x, y  operand
	super *class.Class
}

type testKind uint8

const (
	// constant sets Equal.
	constant testKind = iota
	compare
	commonBits
	compareFloats
	// equalFloats is compareFloats that does not set Equal for NaN.
	equalFloats
	// subtype sets Equal if x is a subtype of super, or else of y.
	subtype
)

func constantTest(holds bool) test {
	if holds {
		return test{cond: Equal}
	}
	return test{cond: NotEqual}
}

// condition returns the test of whether v is not 0.
func (c *Compiler) condition(v *ir.Value) test {
	switch {
	case v.Op == ir.Const:
		return constantTest(v.Imm != 0)
	case v.Op == ir.Compare && (v.Block == c.block || v.Args[1].IsConstant()):
		return c.comparison(v, c.absorbs(v))
	}
	return c.compareWithZero(v, NotEqual, true)
}

// comparison returns the test for a Compare. It may take in its operands only if it is done once.
func (c *Compiler) comparison(v *ir.Value, once bool) test {
	x, y, relation := v.Args[0], v.Args[1], v.Cond()
	if x.Type.IsFloat() {
		return c.compareFloats(x, y, relation, once)
	}
	const always = ir.Less | ir.Equal | ir.Greater
	if relation&always == 0 || relation&always == always {
		return constantTest(relation&always != 0)
	}
	conds := [...]Cond{ir.Less: Less, ir.Equal: Equal, ir.LessEqual: LessEqual, ir.Greater: Greater, ir.NotEqual: NotEqual, ir.GreaterEqual: GreaterEqual}
	if relation&ir.Unsigned != 0 {
		conds[ir.Less], conds[ir.LessEqual], conds[ir.Greater], conds[ir.GreaterEqual] = Below, BelowEqual, Above, AboveEqual
	}
	return c.compareIntegers(x, y, conds[relation&always], once)
}

func (c *Compiler) compareIntegers(x, y *ir.Value, cond Cond, once bool) test {
	if c.asImmediate(x).kind != absent || once && c.isOperand(x) && !y.IsConstant() && !c.isOperand(y) {
		x, y, cond = y, x, cond.Swapped()
	}
	equality := cond == Equal || cond == NotEqual
	if y.Is(0) && equality {
		return c.compareWithZero(x, cond, once)
	}
	t := test{kind: compare, size: sizeOf(x.Type), cond: cond, y: c.asImmediate(y)}
	switch {
	case t.y.kind != absent && once && c.isOperand(x):
		t.x = c.memoryOf(x)
	case t.y.kind != absent && once && c.canDelay(x) && x.Kind == classfile.Byte && equality && ir.Fits(y, x.Kind):
		t.x, t.size = c.memoryOf(x), B
	case t.y.kind != absent:
		t.x = c.registerOrSlot(x)
	case once:
		t.x, t.y = c.inRegister(x), c.source(y)
	default:
		t.x, t.y = c.inRegister(x), c.anywhere(y)
	}
	return t
}

// compareWithZero returns a test for Equal or NotEqual.
func (c *Compiler) compareWithZero(v *ir.Value, cond Cond, once bool) test {
	t := test{kind: compare, size: sizeOf(v.Type), cond: cond, y: operand{kind: immediate}}
	switch {
	case !once || !c.absorbs(v):
	case v.Op == ir.IsSubtype || v.Op == ir.Compare:
		if v.Op == ir.Compare {
			t = c.comparison(v, true)
		} else {
			t = c.subtypeTest(v)
		}
		if cond == Equal {
			t.cond = t.cond.Not()
		}
		return t
	case v.Op == ir.And:
		t.kind, t.y = commonBits, c.registerOrImmediate(v.Args[1])
		if c.isOperand(v.Args[0]) {
			t.x = c.memoryOf(v.Args[0])
		} else {
			t.x = c.registerOrSlot(v.Args[0])
		}
		return t
	case c.canDelay(v):
		if t.x = c.memoryOf(v); v.Op != ir.Length {
			t.size = masm.SizeOf(v.Kind)
		}
		return t
	}
	t.x = c.registerOrSlot(v)
	return t
}

func (c *Compiler) subtypeTest(v *ir.Value) test {
	t := test{kind: subtype, cond: Equal, x: c.inRegister(v.Args[0])}
	if super := v.Args[1]; super.Op == ir.ConstClass {
		t.super = ir.AuxOf[*class.Class](super)
	} else {
		t.y = c.inRegister(super)
	}
	return t
}

// compareFloats relies on NaN comparing as both Below and Equal, and on Parity.
func (c *Compiler) compareFloats(x, y *ir.Value, relation ir.Cond, once bool) test {
	negated := relation&ir.Unordered != 0
	if relation &^= ir.Unsigned; negated {
		relation = relation.Not(x.Type)
	}
	if relation == ir.Less || relation == ir.LessEqual {
		x, y, relation = y, x, relation.Swapped()
	}
	if relation == 0 {
		return constantTest(negated)
	}
	t := test{kind: compareFloats, size: sizeOf(x.Type), x: c.inRegister(x)}
	t.cond = [...]Cond{ir.Equal: Equal, ir.Greater: Above, ir.GreaterEqual: AboveEqual, ir.NotEqual: NotEqual, ir.NotEqual | ir.Equal: NoParity}[relation]
	if relation == ir.Equal {
		t.kind = equalFloats
	}
	if negated {
		t.cond = t.cond.Not()
	}
	if once {
		t.y = c.source(y)
	} else {
		t.y = c.anywhere(y)
	}
	return t
}

// emitTest sets the flags, and returns the condition on them. It changes only scratch registers.
func (c *Compiler) emitTest(t *test) Cond {
	x, y := c.operand(t.x), c.operand(t.y)
	switch t.kind {
	case constant:
		c.Cmp(L, RAX, RAX)
	case compare:
		if x.IsReg() && y == Imm(0) {
			c.Test(t.size, x, x)
		} else {
			c.Cmp(t.size, x, y)
		}
	case commonBits:
		if y.IsImm() && uint32(y.Value()) <= 0xff {
			c.Test(B, x, y)
		} else {
			c.Test(t.size, x, y)
		}
	case compareFloats:
		c.Ucomis(t.size, x, y)
	case equalFloats:
		c.Ucomis(t.size, x, y)
		ordered := c.Skip(NoParity)
		c.Test(Q, RSP, RSP)
		c.Bind(ordered)
	case subtype:
		if t.super != nil {
			c.TestSubtypeInline(x, t.super)
			break
		}
		c.Mov(L, R11, x)
		c.Cmp(L, R11, y)
		same := c.Skip(Equal)
		c.Mov(L, R10, y)
		c.CallTo(c.Stubs.Subtype)
		c.Bind(same)
	}
	return t.cond
}

func (c *Compiler) emitTruth(cond Cond, dst Reg) {
	c.Set(cond, R10)
	c.Movzx(B, dst, R10)
}

func (c *Compiler) emitSelect(n *node, dst Reg) {
	cond, s, x, y := c.emitTest(&n.test), n.size, c.operand(n.x), c.operand(n.y)
	if x == dst || x.IsImm() && y != dst {
		x, y, cond = y, x, cond.Not()
	}
	c.move(s, dst, y)
	if dst.IsVector() {
		done := c.Skip(cond.Not())
		c.Mov(s, dst, x)
		c.Bind(done)
		return
	}
	if x.IsImm() {
		c.Mov(s, R10, x)
		x = R10
	}
	c.Cmov(cond, s, dst, x)
}

func (c *Compiler) emitCompare3(n *node, dst Reg) {
	s, x, y := sizeOf(n.v.Args[0].Type), c.operand(n.x), c.operand(n.y)
	greater, less := Greater, Less
	switch {
	case !x.IsVector():
		c.Cmp(s, x, y)
	case n.v.Imm < 0:
		c.Ucomis(s, x, y)
		greater, less = Above, Below
	default:
		c.Ucomis(s, y, x)
		greater, less = Below, Above
	}
	c.Set(greater, R10)
	c.Set(less, R11)
	c.Sub(B, R10, R11)
	c.Movsx(L, B, dst, R10)
}
