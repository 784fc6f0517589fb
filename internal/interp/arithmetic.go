package interp

import (
	"cmp"
	"math"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/classfile"
)

// compute executes the floating-point instructions that are too long for run.
func compute(op bytecode.Op, sp stack) stack {
	switch op {
	case bytecode.Frem:
		return sp.putFloat(2, float32(math.Mod(float64(sp.float(2)), float64(sp.float(1)))))
	case bytecode.Drem:
		return sp.putDouble(4, math.Mod(sp.double(4), sp.double(2)))
	case bytecode.F2i:
		return sp.putInt(1, toInt(float64(sp.float(1))))
	case bytecode.F2l:
		return sp.putLong(1, toLong(float64(sp.float(1))))
	case bytecode.D2i:
		return sp.putInt(2, toInt(sp.double(2)))
	case bytecode.D2l:
		return sp.putLong(2, toLong(sp.double(2)))
	default:
		panic("no code for " + op.String())
	}
}

// compare is fcmp<op> and dcmp<op>: the result is unordered if either operand is NaN.
func compare(a, b float64, unordered int32) int32 {
	switch {
	case a > b:
		return 1
	case a == b:
		return 0
	case a < b:
		return -1
	}
	return unordered
}

func compareLongs(a, b int64) int32 { return int32(cmp.Compare(a, b)) }

// toLong rounds toward zero and saturates; NaN gives 0 (JVMS §6.5 d2l).
func toLong(v float64) int64 {
	switch {
	case v >= math.MaxInt64:
		return math.MaxInt64
	case v >= math.MinInt64:
		return int64(v)
	case v < 0:
		return math.MinInt64
	}
	return 0
}

func toInt(v float64) int32 { return int32(max(min(toLong(v), math.MaxInt32), math.MinInt32)) }

// narrow cuts an int down to a method's result type (JVMS §6.5 ireturn).
func narrow(v uint64, kind classfile.Kind) uint64 {
	switch kind {
	case classfile.Boolean:
		return v & 1
	case classfile.Byte:
		return uint64(int8(v))
	case classfile.Char:
		return uint64(uint16(v))
	case classfile.Short:
		return uint64(int16(v))
	default:
		return v
	}
}
