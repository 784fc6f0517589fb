package baseline

import (
	"golang.org/x/sys/cpu"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/masm"
)

// An operation compiles a call of a library method as if it were an instruction. It cannot throw.
type operation func(*method)

// operationOf returns the operation for a method, or nil.
func operationOf(m *class.Method) operation {
	if m == nil || m.Class.Loader.ID != 0 {
		return nil
	}
	switch m.Class.Name {
	case "java/lang/Object":
		if m.Name == "getClass" {
			return (*method).getClass
		}
	case "java/lang/Thread":
		if m.Name == "currentThread" {
			return func(c *method) { c.Mov(L, c.result(0, general, 1), masm.ThreadObject) }
		}
	case "java/lang/Float", "java/lang/Double":
		switch m.Name {
		case "floatToRawIntBits", "intBitsToFloat", "doubleToRawLongBits", "longBitsToDouble":
			return func(*method) {} // slots have no types
		}
	case "java/lang/StringUTF16":
		if m.Name == "isBigEndian" {
			return func(c *method) { c.push(known(0), 1) }
		}
	case "java/lang/Math", "java/lang/StrictMath":
		return mathOperation(m)
	case "java/lang/Integer", "java/lang/Long":
		return bitOperation(m)
	}
	return nil
}

func (c *method) getClass() {
	object := c.load(c.top(1), general)
	dst := c.result(1, general, 1)
	c.LoadClass(dst, c.Field(object, 0))
	c.LoadMirror(dst, dst)
	c.setNonNull(c.top(1))
}

func mathOperation(m *class.Method) operation {
	slots, integral := m.Result.Slots(), m.Result == classfile.Int || m.Result == classfile.Long
	switch {
	case m.Name == "min" && integral:
		return bySlots(slots, func(c *method) { c.choose(Greater, 1) }, func(c *method) { c.choose(Greater, 2) })
	case m.Name == "max" && integral:
		return bySlots(slots, func(c *method) { c.choose(Less, 1) }, func(c *method) { c.choose(Less, 2) })
	case m.Name == "abs" && integral:
		return bySlots(slots, func(c *method) { c.absolute(1) }, func(c *method) { c.absolute(2) })
	case m.Name == "abs":
		return bySlots(slots, func(c *method) { c.changeSign(BTR, 1) }, func(c *method) { c.changeSign(BTR, 2) })
	case m.Name == "sqrt":
		return func(c *method) { r := c.take(c.top(2), vector); c.Scalar(FSQRT, Q, r, r) }
	case m.Name == "floor" && cpu.X86.HasSSE41:
		return func(c *method) { c.round(Down) }
	case m.Name == "ceil" && cpu.X86.HasSSE41:
		return func(c *method) { c.round(Up) }
	case m.Name == "rint" && cpu.X86.HasSSE41:
		return func(c *method) { c.round(ToEven) }
	case m.Name == "fma" && cpu.X86.HasFMA:
		return bySlots(slots, func(c *method) { c.multiplyAdd(1) }, func(c *method) { c.multiplyAdd(2) })
	case m.Name == "multiplyHigh":
		return (*method).multiplyHigh
	}
	return nil
}

func bySlots(slots int, one, two operation) operation {
	if slots == 1 {
		return one
	}
	return two
}

// choose keeps the second operand if the first compares so with it.
func (c *method) choose(cond Cond, slots int) {
	other, dst := c.operand(c.top(slots), general), c.take(c.top(2*slots), general)
	c.Cmp(width(slots), dst, other)
	c.Cmov(cond, width(slots), dst, other)
	c.drop(slots)
}

func (c *method) absolute(slots int) {
	r := c.take(c.top(slots), general)
	c.Mov(Q, R11, r)
	c.Unary(NEG, width(slots), R11)
	c.Cmov(NoSign, width(slots), r, R11)
}

func (c *method) round(mode Rounding) {
	r := c.take(c.top(2), vector)
	c.Round(mode, Q, r, r)
}

func (c *method) multiplyAdd(slots int) {
	x, y, sum := c.load(c.top(3*slots), vector), c.operand(c.top(2*slots), vector), c.take(c.top(slots), vector)
	c.Fma(width(slots), sum, x, y)
	c.replace(3*slots, sum, slots)
}

func (c *method) multiplyHigh() {
	c.move(R10, c.stack[c.top(2)], c.top(2))
	dst := c.take(c.top(4), general)
	c.Mov(Q, vectorScratch, RAX)
	c.Mov(Q, R11, RDX)
	c.Mov(Q, RAX, dst)
	c.Unary(IMUL, Q, R10)
	c.Mov(Q, R10, RDX)
	c.Mov(Q, RAX, vectorScratch)
	c.Mov(Q, RDX, R11)
	c.Mov(Q, dst, R10)
	c.drop(2)
}

func bitOperation(m *class.Method) operation {
	slots := int(m.ArgSlots)
	switch {
	case m.Name == "bitCount" && cpu.X86.HasPOPCNT:
		return bySlots(slots, func(c *method) { c.count(POPCNT, 1) }, func(c *method) { c.count(POPCNT, 2) })
	case m.Name == "numberOfTrailingZeros" && cpu.X86.HasBMI1:
		return bySlots(slots, func(c *method) { c.count(TZCNT, 1) }, func(c *method) { c.count(TZCNT, 2) })
	case m.Name == "numberOfLeadingZeros" && cpu.X86.HasBMI2: // every processor with BMI2 has LZCNT
		return bySlots(slots, func(c *method) { c.count(LZCNT, 1) }, func(c *method) { c.count(LZCNT, 2) })
	case m.Name == "reverseBytes":
		return bySlots(slots, func(c *method) { c.Bswap(L, c.take(c.top(1), general)) }, func(c *method) { c.Bswap(Q, c.take(c.top(2), general)) })
	case m.Name == "rotateLeft":
		return bySlots(slots-1, func(c *method) { c.shift(ROL, 1) }, func(c *method) { c.shift(ROL, 2) })
	case m.Name == "rotateRight":
		return bySlots(slots-1, func(c *method) { c.shift(ROR, 1) }, func(c *method) { c.shift(ROR, 2) })
	}
	return nil
}

func (c *method) count(op Count, slots int) {
	src := c.operand(c.top(slots), general)
	c.Count(op, width(slots), c.result(slots, general, 1), src)
}
