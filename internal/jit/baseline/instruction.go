package baseline

import (
	"math"

	"github.com/lungo-vm/lungo/internal/amd64"
	. "github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/classfile"
)

// elementKinds is in the order of the array loads, and of the array stores.
var elementKinds = [...]classfile.Kind{
	classfile.Int, classfile.Long, classfile.Float, classfile.Double,
	classfile.Reference, classfile.Byte, classfile.Char, classfile.Short,
}

// conditions is in the order of the branches from Ifeq, and of those from IfIcmpeq.
var conditions = [...]amd64.Cond{
	amd64.Equal, amd64.NotEqual, amd64.Less, amd64.GreaterEqual, amd64.Greater, amd64.LessEqual,
	amd64.Equal, amd64.NotEqual,
}

func (c *method) instruction(in Instruction) {
	c.locked = 0
	info := in.Op.Info()
	slots := len(info.Pushes)
	switch op := in.Op; op {
	case Nop:
	case AconstNull, IconstM1, Iconst0, Iconst1, Iconst2, Iconst3, Iconst4, Iconst5, Lconst0, Lconst1, Bipush, Sipush:
		c.push(known(int64(in.Value)), slots)
	case Fconst0, Fconst1, Fconst2:
		c.push(known(int64(math.Float32bits(float32(in.Value)))), slots)
	case Dconst0, Dconst1:
		c.push(known(int64(math.Float64bits(float64(in.Value)))), slots)
	case Ldc, LdcW, Ldc2W:
		c.loadConstant(in)
	case Iload, Lload, Fload, Dload, Aload:
		c.loadLocal(int(in.Index), slots)
	case Istore, Lstore, Fstore, Dstore, Astore:
		c.storeLocal(int(in.Index), len(info.Pops))
	case Iinc:
		c.increment(int(in.Index), in.Value)
	case Pop, Pop2, Dup, DupX1, DupX2, Dup2, Dup2X1, Dup2X2, Swap:
		c.shuffle(op)

	case Iadd, Ladd:
		c.arithmetic(amd64.ADD, slots)
	case Isub, Lsub:
		c.arithmetic(amd64.SUB, slots)
	case Iand, Land:
		c.arithmetic(amd64.AND, slots)
	case Ior, Lor:
		c.arithmetic(amd64.OR, slots)
	case Ixor, Lxor:
		c.arithmetic(amd64.XOR, slots)
	case Imul, Lmul:
		c.multiply(slots)
	case Idiv, Ldiv, Irem, Lrem:
		c.divide(slots, op == Irem || op == Lrem)
	case Ineg, Lneg:
		c.Unary(amd64.NEG, width(slots), c.take(c.top(slots), general))
	case Ishl, Lshl:
		c.shift(amd64.SHL, slots)
	case Ishr, Lshr:
		c.shift(amd64.SAR, slots)
	case Iushr, Lushr:
		c.shift(amd64.SHR, slots)
	case Fadd, Dadd:
		c.scalar(amd64.FADD, slots)
	case Fsub, Dsub:
		c.scalar(amd64.FSUB, slots)
	case Fmul, Dmul:
		c.scalar(amd64.FMUL, slots)
	case Fdiv, Ddiv:
		c.scalar(amd64.FDIV, slots)
	case Frem, Drem:
		c.floatRemainder(slots)
	case Fneg, Dneg:
		c.changeSign(amd64.BTC, slots)
	case I2l, L2i:
		c.resize(len(info.Pops), slots)
	case I2b:
		c.narrow(classfile.Byte)
	case I2c:
		c.narrow(classfile.Char)
	case I2s:
		c.narrow(classfile.Short)
	case I2f, I2d, L2f, L2d:
		c.intToFloat(len(info.Pops), slots)
	case F2i, F2l, D2i, D2l:
		c.floatToInt(len(info.Pops), slots)
	case F2d, D2f:
		c.floatToFloat(len(info.Pops), slots)

	case Lcmp:
		c.compareLongs()
	case Fcmpl, Fcmpg, Dcmpl, Dcmpg:
		c.compareFloats(len(info.Pops)/2, op == Fcmpg || op == Dcmpg)
	case Ifeq, Ifne, Iflt, Ifge, Ifgt, Ifle:
		c.push(known(0), 1)
		c.compareAndBranch(conditions[op-Ifeq], 1, in.Target())
	case IfIcmpeq, IfIcmpne, IfIcmplt, IfIcmpge, IfIcmpgt, IfIcmple, IfAcmpeq, IfAcmpne:
		c.compareAndBranch(conditions[op-IfIcmpeq], 1, in.Target())
	case Ifnull, Ifnonnull:
		c.branchOnNull(conditions[op-Ifnull], in.Target())
	case Goto:
		c.goTo(in.Target())
	case Jsr:
		c.push(known(int64(c.next)), 1)
		c.branch(amd64.Always, in.Target())
	case Ret:
		c.leaveSubroutine(int(in.Index))
	case Tableswitch, Lookupswitch:
		c.branchByKey(SwitchAt(c.Body.Bytes, c.bci))
	case Ireturn, Lreturn, Freturn, Dreturn, Areturn, Return:
		c.leave(len(info.Pops))
	case Athrow:
		c.step(in)
		c.live = false

	case Iaload, Laload, Faload, Daload, Aaload, Baload, Caload, Saload:
		c.loadElement(elementKinds[op-Iaload])
	case Iastore, Lastore, Fastore, Dastore, Aastore, Bastore, Castore, Sastore:
		c.storeElement(elementKinds[op-Iastore])
	case Arraylength:
		c.arrayLength()
	case Getfield, Putfield, Getstatic, Putstatic:
		c.accessField(in)
	case New, Newarray, Anewarray:
		c.create(in)
	case Checkcast, Instanceof:
		c.testType(in)
	case Monitorenter:
		c.monitor(c.Stubs.MonitorEnter, in)
	case Monitorexit:
		c.monitor(c.Stubs.MonitorExit, in)
	case Invokevirtual, Invokespecial, Invokestatic, Invokeinterface, Invokedynamic:
		c.invoke(in)
	default:
		c.step(in)
	}
}

func (c *method) shuffle(op Op) {
	info := op.Info()
	base := c.top(len(info.Pops))
	for to := range len(info.Pushes) {
		if from := int(info.Pushes[to] - 'a'); from != to && c.stack[base+from].place == frame {
			c.loadCopy(base+from, general)
		}
	}
	c.stack, c.flushed = Shuffle(op, c.stack), min(c.flushed, base)
}
