package bytecode

import "github.com/lungo-vm/lungo/internal/classfile"

var kindLetters = [...]string{
	classfile.Void: "", classfile.Boolean: "I", classfile.Byte: "I", classfile.Char: "I", classfile.Short: "I",
	classfile.Int: "I", classfile.Float: "F", classfile.Long: "J-", classfile.Double: "D-", classfile.Reference: "A",
}

// StackEffect returns how many slots a verified instruction pops, and what it then pushes
// in the notation of [Info].
func (in Instruction) StackEffect(pool *classfile.Pool) (pops int, pushes string) {
	row := in.Op.Info()
	if row.Flags&Variable == 0 {
		return len(row.Pops), row.Pushes
	}
	switch in.Op {
	case Ldc, LdcW, Ldc2W:
		return 0, kindLetters[pool.ConstantKind(in.Index)]
	case Multianewarray:
		return int(in.Value), "A"
	case Getfield, Putfield, Invokevirtual, Invokespecial, Invokeinterface:
		pops = 1
	}
	descriptor := pool.Descriptor(in.Index)
	switch in.Op {
	case Putfield, Putstatic:
		return pops + classfile.KindOf(descriptor).Slots(), ""
	case Getfield, Getstatic:
		return pops, kindLetters[classfile.KindOf(descriptor)]
	default:
		parameters, result := classfile.SplitMethod(descriptor)
		return pops + parameters, kindLetters[classfile.KindOf(result)]
	}
}

// Shuffle applies an instruction that Shuffles to a stack that has an element for each slot.
func Shuffle[T any](op Op, stack []T) []T {
	row := op.Info()
	base := len(stack) - len(row.Pops)
	var popped [4]T
	copy(popped[:], stack[base:])
	stack = stack[:base]
	for i := range len(row.Pushes) {
		stack = append(stack, popped[row.Pushes[i]-'a'])
	}
	return stack
}
