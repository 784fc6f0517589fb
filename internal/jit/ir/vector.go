package ir

import "github.com/lungo-vm/lungo/internal/classfile"

// VectorSize is the most bytes that a Vector has.
const VectorSize = 32

// Lanes says how a vector op divides its result, or for VectorStore and FirstLane its argument.
type Lanes struct {
	// Op is what Lanewise does to each lane. For a Convert, the value's Kind is that of the argument's lanes.
	// A Compare, whose Imm is Equal or Greater, sets all the bits of the lanes for which it holds.
	Op    Op
	Kind  classfile.Kind
	Count uint8
}

// Size returns the bytes that the lanes take: VectorSize, or half of it.
func (l Lanes) Size() int { return int(l.Count) * l.Kind.Size() }

// IsVector reports whether the op makes or takes a Vector, or is EndVectors.
func (op Op) IsVector() bool { return op >= VectorLoad && op <= EndVectors }

// HasLanewise reports whether Lanewise can do an op, other than Convert, on lanes of a kind.
func HasLanewise(op Op, kind classfile.Kind) bool {
	switch float := TypeOf(kind).IsFloat(); op {
	case Add, Sub, And, Or, Xor:
		return true
	case Mul:
		return float || kind != classfile.Byte && kind != classfile.Long
	case Div, Sqrt:
		return float
	case Min, Max, Abs, Shr, Compare:
		return kind == classfile.Int
	case Shl, Ushr:
		return kind == classfile.Int || kind == classfile.Long
	default:
		return false
	}
}
