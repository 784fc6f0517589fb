package build

import (
	"slices"

	. "github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/library"
)

// arithmetic has the op for each instruction that only computes, with types as its row gives them.
var arithmetic = [256]ir.Op{
	Iadd: ir.Add, Ladd: ir.Add, Fadd: ir.Add, Dadd: ir.Add, Isub: ir.Sub, Lsub: ir.Sub, Fsub: ir.Sub, Dsub: ir.Sub,
	Imul: ir.Mul, Lmul: ir.Mul, Fmul: ir.Mul, Dmul: ir.Mul, Idiv: ir.Div, Ldiv: ir.Div, Fdiv: ir.Div, Ddiv: ir.Div,
	Irem: ir.Rem, Lrem: ir.Rem, Frem: ir.Rem, Drem: ir.Rem, Ineg: ir.Neg, Lneg: ir.Neg, Fneg: ir.Neg, Dneg: ir.Neg,
	Ishl: ir.Shl, Lshl: ir.Shl, Ishr: ir.Shr, Lshr: ir.Shr, Iushr: ir.Ushr, Lushr: ir.Ushr,
	Iand: ir.And, Land: ir.And, Ior: ir.Or, Lor: ir.Or, Ixor: ir.Xor, Lxor: ir.Xor,
	I2l: ir.Convert, I2f: ir.Convert, I2d: ir.Convert, L2i: ir.Convert, L2f: ir.Convert, L2d: ir.Convert,
	F2i: ir.Convert, F2l: ir.Convert, F2d: ir.Convert, D2i: ir.Convert, D2l: ir.Convert, D2f: ir.Convert,
}

// elementKinds follows the order of Iaload to Saload, which is also that of the stores.
var elementKinds = [...]classfile.Kind{
	classfile.Int, classfile.Long, classfile.Float, classfile.Double, classfile.Reference, classfile.Byte, classfile.Char, classfile.Short,
}

func (b *builder) instruction(in Instruction) {
	info := in.Op.Info()
	switch op := in.Op; {
	case op == Iinc:
		b.slots[in.Index] = b.op(ir.Add, ir.Int, b.slots[in.Index], b.f.Int(in.Value))
	case op.Is(ReadsLocal):
		b.push(b.slots[in.Index])
	case op.Is(WritesLocal):
		b.slots[in.Index] = b.pop()
	case op.Is(Shuffles):
		b.slots = Shuffle(op, b.slots)
	case arithmetic[op] != ir.Removed:
		b.compute(arithmetic[op], typeOfLetter(info.Pushes[0]), b.popSlots(len(info.Pops)))
	case op == AconstNull:
		b.push(b.f.Null())
	case op >= IconstM1 && op <= Sipush:
		if t := typeOfLetter(info.Pushes[0]); t.IsFloat() {
			b.push(b.f.Number(t, float64(in.Value)))
		} else {
			b.push(b.f.Const(t, int64(in.Value)))
		}
	case op >= I2b && op <= I2s:
		b.push(b.narrow(classfile.Byte+classfile.Kind(op-I2b), b.pop()))
	case op >= Lcmp && op <= Dcmpg:
		b.compareThreeWays(op)
	case op >= Iaload && op <= Saload:
		b.loadElement(elementKinds[op-Iaload])
	case op >= Iastore && op <= Sastore:
		b.storeElement(elementKinds[op-Iastore])
	case op.Is(Invokes):
		b.invoke(in)
	case op.Is(Returns):
		b.leave(op)
	case op.Is(Switches):
		b.branchByKey()
	case op.Is(Branches):
		b.branch(op)
	default:
		b.objectInstruction(in)
	}
}

func (b *builder) objectInstruction(in Instruction) {
	switch in.Op {
	case Ldc, LdcW, Ldc2W:
		b.loadConstant(in.Index)
	case Getstatic, Putstatic, Getfield, Putfield:
		b.accessField(in)
	case New, Newarray, Anewarray, Multianewarray:
		b.allocate(in)
	case Arraylength:
		b.push(b.op(ir.Length, ir.Int, b.requireNonNull(b.pop(), ir.Throws)))
	case Checkcast, Instanceof:
		b.testType(in)
	case Monitorenter:
		b.lock(b.requireNonNull(b.pop(), ir.Throws))
	case Monitorexit:
		b.unlock(b.pop())
	case Athrow:
		b.raise(b.requireNonNull(b.pop(), ir.Throws))
	default: // nop
	}
}

func (b *builder) compute(op ir.Op, t ir.Type, args []*ir.Value) {
	if (op == ir.Div || op == ir.Rem) && !t.IsFloat() {
		b.require(b.compare(ir.NotEqual, args[1], b.f.Const(t, 0)), library.ArithmeticException)
	}
	b.push(b.op(op, t, args...))
}

// conditions follows the order of Ifeq to Ifle, which IfIcmpeq to IfAcmpne repeat.
var conditions = [...]ir.Cond{ir.Equal, ir.NotEqual, ir.Less, ir.GreaterEqual, ir.Greater, ir.LessEqual}

// fuseBranch moves on to the next instruction if that compares with zero and ends this block. A
// check there then starts again at this one, whose result need not be kept for it.
func (b *builder) fuseBranch() (Op, bool) {
	op := Op(b.body.Bytes[b.next])
	if b.next != b.code.last() || op < Ifeq || op > Ifle {
		return Nop, false
	}
	b.bci, b.next = b.next, b.next+op.Length()
	return op, true
}

func (b *builder) compareThreeWays(op Op) {
	unordered := int64(-1)
	if op == Fcmpg || op == Dcmpg {
		unordered = 1
	}
	y, x := b.pop(), b.pop()
	b.push(b.opWith(ir.Compare3, ir.Int, unordered, x, y))
	if next, ok := b.fuseBranch(); ok {
		b.branch(next)
	}
}

func (b *builder) branch(op Op) {
	switch {
	case op == Goto:
		b.jump(b.code.succs[0])
	case op == Ifnull || op == Ifnonnull:
		b.branchIf(b.compareReferences(conditions[op-Ifnull], b.pop(), b.f.Null()))
	case op <= Ifle:
		b.branchIf(b.compare(conditions[op-Ifeq], b.pop(), b.f.Int(0)))
	case op >= IfAcmpeq:
		y, x := b.pop(), b.pop()
		b.branchIf(b.compareReferences(conditions[op-IfAcmpeq], x, y))
	default:
		y, x := b.pop(), b.pop()
		b.branchIf(b.compare(conditions[op-IfIcmpeq], x, y))
	}
}

// branchIf ends the block of bytecode, with its branch taken if the condition holds.
func (b *builder) branchIf(condition *ir.Value) {
	succs, odds := b.code.succs, b.code.odds
	switch {
	case condition.Op != ir.Const && odds[0] == 0:
		b.guard(b.not(condition), ir.Unreached)
		b.jump(succs[1])
	case condition.Op != ir.Const && odds[1] == 0:
		b.guard(condition, ir.Unreached)
		b.jump(succs[0])
	default:
		b.fork(condition, odds[0], func() { b.jump(succs[0]) }, func() { b.jump(succs[1]) })
	}
}

func (b *builder) branchByKey() {
	s, key, c := SwitchAt(b.body.Bytes, b.bci), b.pop(), b.code
	if key.Op == ir.Const {
		b.jump(startingAt(c.succs, s.Lookup(int32(key.Imm))))
		return
	}
	// The targets that were never reached become one, nil, that deoptimizes.
	odds := map[*codeBlock]float64{}
	for i, target := range c.succs {
		odds[target] += c.odds[i]
	}
	var targets []*codeBlock
	place := map[*codeBlock]int{}
	cases := &ir.Cases{}
	for i, target := range c.succs {
		if odds[target] == 0 {
			target = nil
		}
		if _, ok := place[target]; !ok {
			place[target], targets = len(targets), append(targets, target)
		}
		if place[target] != 0 {
			k, _ := s.Case(i - 1)
			cases.Keys, cases.Targets = append(cases.Keys, k), append(cases.Targets, place[target])
		}
	}
	if len(targets) == 1 {
		b.jump(targets[0])
		return
	}
	b.op(ir.Switch, ir.Void, key).Aux = cases
	from, memory := b.block, b.memory
	for _, target := range targets {
		b.block, b.memory, b.dead = b.newBlock(from, from.Frequency*max(odds[target], neverFrequency)), memory, false
		if from.AddSucc(b.block); target == nil {
			b.deoptimize(ir.Unreached)
		} else {
			b.jump(target)
		}
	}
}

func (b *builder) lock(object *ir.Value) {
	b.op(ir.MonitorEnter, ir.Void, object)
	b.locks = append(slices.Clip(b.locks), ir.Lock{Object: object})
}

// lockMethod takes the lock of a synchronized method whose frame has just been set up.
func (b *builder) lockMethod() {
	m := b.body.Method
	if b.begin(); m.IsSynchronized() && m.IsStatic() {
		b.lock(b.mirrorOf(m.Class))
	} else if m.IsSynchronized() {
		b.state().Slots[0] = b.slots[0] // the deoptimizer may have to lock it
		b.lock(b.slots[0])
	}
}

// unlock releases the newest monitor. Any other order, and a monitor that was taken before the code
// was entered, is left to the interpreter.
func (b *builder) unlock(object *ir.Value) {
	n := len(b.locks) - 1
	if n < 0 || object == nil || b.locks[n].Object != object || n < ownLocks(b.body) && !Op(b.body.Bytes[b.bci]).Is(Returns) {
		b.deoptimize(ir.Throws)
		return
	}
	b.op(ir.MonitorExit, ir.Void, object)
	b.locks = b.locks[:n]
}

func (b *builder) leave(op Op) {
	var result []*ir.Value
	if op != Return {
		result = append(result, b.narrow(b.body.Method.Result, b.pop()))
	}
	if len(b.locks) != ownLocks(b.body) {
		b.deoptimize(ir.Throws)
	} else if len(b.locks) > 0 {
		b.unlock(b.locks[0].Object)
	}
	switch {
	case b.dead:
	case b.parent != nil:
		b.returns = append(b.returns, b.here(result...))
	default:
		b.op(ir.Return, ir.Void, result...)
		b.die()
	}
}
