package verify

import (
	"strings"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/classfile"
)

// execute applies an instruction with checked operands to the current frame (JVMS §4.10.1.9).
// Where control goes next is the caller's business.
func (v *verifier) execute(in bytecode.Instruction) {
	row := in.Op.Info()
	switch in.Op {
	case bytecode.AconstNull:
		v.push(null)
	case bytecode.Ldc, bytecode.LdcW, bytecode.Ldc2W:
		v.push(v.constantAt(in.Index))
	case bytecode.Iload, bytecode.Lload, bytecode.Fload, bytecode.Dload, bytecode.Aload:
		v.push(v.loadLocal(int(in.Index), primitives[row.Pushes[0]]))
	case bytecode.Istore, bytecode.Lstore, bytecode.Fstore, bytecode.Dstore:
		v.storeLocal(int(in.Index), v.pop(primitives[row.Pops[0]], ""))
	case bytecode.Astore:
		if n := len(v.frame.stack); n > 0 && v.frame.stack[n-1].isAddress() {
			v.storeLocal(int(in.Index), v.popSlot())
		} else {
			v.storeLocal(int(in.Index), v.popReference())
		}
	case bytecode.Iinc:
		v.loadLocal(int(in.Index), integer)
	case bytecode.Iaload, bytecode.Laload, bytecode.Faload, bytecode.Daload,
		bytecode.Aaload, bytecode.Baload, bytecode.Caload, bytecode.Saload:
		v.pop(integer, "")
		v.push(v.popArray(in.Op, elementLetters[in.Op-bytecode.Iaload]))
	case bytecode.Iastore, bytecode.Lastore, bytecode.Fastore, bytecode.Dastore,
		bytecode.Aastore, bytecode.Bastore, bytecode.Castore, bytecode.Sastore:
		v.popLetters(row.Pops[1:])
		v.popArray(in.Op, elementLetters[in.Op-bytecode.Iastore])
	case bytecode.Pop, bytecode.Pop2, bytecode.Dup, bytecode.DupX1, bytecode.DupX2,
		bytecode.Dup2, bytecode.Dup2X1, bytecode.Dup2X2, bytecode.Swap:
		v.shuffle(in.Op)
	case bytecode.IfAcmpeq, bytecode.IfAcmpne, bytecode.Ifnull, bytecode.Ifnonnull, bytecode.Monitorenter, bytecode.Monitorexit:
		for range len(row.Pops) {
			v.popReference()
		}
	case bytecode.Jsr:
		v.enterSubroutine(in)
	case bytecode.Ireturn, bytecode.Lreturn, bytecode.Freturn, bytecode.Dreturn:
		v.returnValue(v.pop(primitives[row.Pops[0]], ""))
	case bytecode.Areturn:
		v.returnValue(v.popReference())
	case bytecode.Return:
		v.returnVoid()
	case bytecode.Athrow:
		v.pop(throwable, "Can only throw Throwable objects")
	case bytecode.Getstatic, bytecode.Putstatic, bytecode.Getfield, bytecode.Putfield:
		v.accessField(in)
	case bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokestatic, bytecode.Invokeinterface, bytecode.Invokedynamic:
		v.invoke(in)
	case bytecode.New, bytecode.Newarray, bytecode.Anewarray, bytecode.Multianewarray:
		v.push(v.create(in))
	case bytecode.Arraylength:
		if t := v.popReference(); t != null && !v.isArray(t) {
			v.mismatch(badOperand+" in arraylength", "Expecting to find array on stack", t, "an array")
		}
		v.push(integer)
	case bytecode.Checkcast:
		v.pop(object, "")
		v.push(v.classAt(in.Index))
	default:
		v.popLetters(row.Pops)
		if row.Pushes != "" {
			v.push(primitives[row.Pushes[0]])
		}
	}
}

// popLetters pops operands that are written as in the instruction table.
func (v *verifier) popLetters(letters string) {
	for i := len(letters) - 1; i >= 0; i-- {
		switch letters[i] {
		case '-':
			i--
			v.pop(primitives[letters[i]], "")
		case 'A':
			v.popSlotOf(object, "")
		default:
			v.popSlotOf(primitives[letters[i]], "")
		}
	}
}

func (v *verifier) constantAt(i uint16) vtype {
	switch v.pool.Tag(i) {
	case classfile.TagString:
		return stringType
	case classfile.TagClass:
		return v.intern("java/lang/Class")
	case classfile.TagMethodHandle:
		return v.intern("java/lang/invoke/MethodHandle")
	case classfile.TagMethodType:
		return v.intern("java/lang/invoke/MethodType")
	case classfile.TagDynamic:
		return v.fieldTypeAt(i)
	default:
		return primitives[v.pool.ConstantKind(i).Descriptor()]
	}
}

// elementLetters has the element type of each array load, and of each array store, in opcode order.
const elementLetters = "IJFDLBCS"

// popArray pops an array with the given elements, and returns the type of one.
func (v *verifier) popArray(op bytecode.Op, wanted byte) vtype {
	array := v.popSlot()
	if found := v.elementLetter(array); found != wanted && array != null && (found != 'Z' || wanted != 'B') {
		plural := [...]string{"ints", "longs", "floats", "doubles", "objects or arrays", "bytes or Booleans", "chars", "shorts"}
		elements := plural[strings.IndexByte(elementLetters, wanted)]
		checking := badOperand
		if array.isObject() || array.isUninitialized() {
			checking += " in " + op.String()
		}
		v.mismatch(checking, "Expecting to find array of "+elements+" on stack", array, "an array of "+elements)
	}
	switch {
	case wanted != 'L':
		return primitives[wanted]
	case array == null:
		return null
	}
	return v.componentOf(array)
}

// shuffle checks that an instruction moves whole values. It treats the slots that it touches as one
// or two groups, so it is enough that neither group begins with the second half of a value.
func (v *verifier) shuffle(op bytecode.Op) {
	row, stack := op.Info(), v.frame.stack
	upper := len(row.Pushes) - len(row.Pops)
	if op == bytecode.Swap {
		upper = 1
	}
	for depth := 1; depth <= len(row.Pops); depth++ {
		if depth > len(stack) {
			v.underflow()
		}
		if t := stack[len(stack)-depth]; t == top || t.isSecondHalf() && (depth == upper || depth == len(row.Pops)) {
			v.mismatch(badOperand, "Attempt to split long or double on the stack", t, "category1 type")
		}
	}
	if v.frame.stack = bytecode.Shuffle(op, stack); len(v.frame.stack) > int(v.code.MaxStack) {
		v.overflow()
	}
}

const wrongReturn = "Wrong return type in function"

func (v *verifier) returnValue(t vtype) {
	if v.result == top {
		v.reject("Method does not expect a return value", wrongReturn)
	}
	if !v.assignable(t, v.result) {
		v.mismatch("Bad return type", wrongReturn, t, v.describe(v.result))
	}
}

func (v *verifier) returnVoid() {
	if v.result != top {
		v.reject("Method expects a return value", wrongReturn)
	}
	if v.frame.thisUninitialized && v.method.Name == "<init>" {
		v.reject("Constructor must call super() or this() before return", "Constructor must call super() or this()")
	}
}

// create pops the operands of an instruction that makes an object, and returns the object's type.
func (v *verifier) create(in bytecode.Instruction) vtype {
	switch in.Op {
	case bytecode.New:
		// No other value has this type here: the first path to arrive had none, and paths only merge.
		return uninitialized | vtype(v.bci)
	case bytecode.Newarray:
		v.pop(integer, "")
		const names = "[Z[B[C[S[I[F[J[D"
		return v.intern(names[2*(bytecode.ArrayKind(in.Value)-classfile.Boolean):][:2])
	case bytecode.Anewarray:
		v.pop(integer, "")
		return v.arrayOf(v.classAt(in.Index))
	default:
		for range in.Value {
			v.pop(integer, "")
		}
		return v.classAt(in.Index)
	}
}
