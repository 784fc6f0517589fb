package reflection

import (
	"math"

	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Widen converts the value in a slot by an identity or widening primitive conversion (JLS §5.1.2).
// It reports false if there is none between the kinds.
func Widen(slot uint64, from, to classfile.Kind) (uint64, bool) {
	var n int64
	switch from {
	case to:
		return slot, true
	case classfile.Byte, classfile.Char, classfile.Short, classfile.Int:
		n = int64(int32(slot))
	case classfile.Long:
		n = int64(slot)
	case classfile.Float:
		return math.Float64bits(float64(math.Float32frombits(uint32(slot)))), to == classfile.Double
	default:
		return 0, false
	}
	switch to {
	case classfile.Short:
		return uint64(n), from == classfile.Byte
	case classfile.Int:
		return uint64(n), from != classfile.Long
	case classfile.Long:
		return uint64(n), true
	case classfile.Float:
		return uint64(math.Float32bits(float32(n))), true
	case classfile.Double:
		return math.Float64bits(float64(n)), true
	default:
		return 0, false
	}
}

func widenOrThrow(t *vm.Thread, slot uint64, from, to classfile.Kind) (uint64, error) {
	if wide, ok := Widen(slot, from, to); ok {
		return wide, nil
	}
	return 0, throwMismatch(t)
}

func throwMismatch(t *vm.Thread) error {
	return t.Throw(library.IllegalArgumentException, "argument type mismatch")
}

// unboxAs returns the value of a wrapper as a slot of a primitive kind.
func unboxAs(t *vm.Thread, box heap.Ref, to classfile.Kind) (uint64, error) {
	if box == 0 {
		return 0, t.Throw(library.IllegalArgumentException, "")
	}
	from, slot := t.Unbox(box)
	return widenOrThrow(t, slot, from, to)
}
