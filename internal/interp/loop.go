package interp

import (
	. "github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// run interprets from pc in the frame at fp. It returns the state before the first instruction that
// needs more than it can do or, with looping set, after a backward branch at which the thread must
// poll or the method is hot.
//
// Its speed rests on every helper being inlined, and Go stops inlining into a function of 5,000
// nodes. So rare instructions are in step, and a test checks that this function calls nothing.
// Each case ends in its own goto, because a common end would cost a second jump.
func run(l *vm.Local, fp frame, pc code, sp stack) (_ frame, _ code, _ stack, looping bool) {
	var (
		e      class.Entry
		object heap.Ref
		callee *class.Method
		value  uint64
		jump   code
	)
	body := fp.body()
next:
	{
		op := pc.op()
		pc++ // to the operands, so that most cases have nothing more to do about it
		switch op {
		case AconstNull, Iconst0, Fconst0:
			sp = sp.put(0, 0)
			goto next
		case IconstM1, Iconst1, Iconst2, Iconst3, Iconst4, Iconst5:
			sp = sp.putInt(0, int32(op)-int32(Iconst0))
			goto next
		case Lconst0, Lconst1:
			sp = sp.putLong(0, int64(op-Lconst0))
			goto next
		case Fconst1, Fconst2:
			sp = sp.putFloat(0, float32(op-Fconst0))
			goto next
		case Dconst0, Dconst1:
			sp = sp.putDouble(0, float64(op-Dconst0))
			goto next
		case Bipush:
			sp, pc = sp.putInt(0, int32(int8(pc.u1()))), pc+1
			goto next
		case Sipush:
			sp, pc = sp.putInt(0, int32(int16(pc.u2()))), pc+2
			goto next
		case Ldc, LdcW, Ldc2W:
			index, next := uint16(pc.u1()), pc+1
			if op != Ldc {
				index, next = pc.u2(), pc+2
			}
			switch e = entryAt(body, index); body.Pool.Tag(index) {
			case classfile.TagInteger, classfile.TagFloat:
				sp = sp.put(0, uint64(body.Pool.Bits32(index)))
			case classfile.TagLong, classfile.TagDouble:
				sp = sp.putWide(0, body.Pool.Bits64(index))
			case classfile.TagString:
				if e == 0 {
					goto stop
				}
				sp = sp.putRef(0, *heap.Root(e.Root()))
			default:
				goto stop
			}
			pc = next
			goto next

		case Iload, Fload, Aload:
			sp, pc = sp.put(0, *fp.local(pc.u1())), pc+1
			goto next
		case Lload, Dload:
			sp, pc = sp.putWide(0, *fp.local(pc.u1())), pc+1
			goto next
		case Iload0, Fload0, Aload0:
			sp = sp.put(0, *fp.local(0))
			goto next
		case Iload1, Fload1, Aload1:
			sp = sp.put(0, *fp.local(1))
			goto next
		case Iload2, Fload2, Aload2:
			sp = sp.put(0, *fp.local(2))
			goto next
		case Iload3, Fload3, Aload3:
			sp = sp.put(0, *fp.local(3))
			goto next
		case Lload0, Lload1, Lload2, Lload3, Dload0, Dload1, Dload2, Dload3:
			sp = sp.putWide(0, *fp.local(uintptr(op-Iload0) % 4))
			goto next
		case Istore, Fstore, Astore:
			*fp.local(pc.u1()), sp, pc = *sp.at(1), sp-slot, pc+1
			goto next
		case Lstore, Dstore:
			*fp.local(pc.u1()), sp, pc = *sp.at(2), sp-2*slot, pc+1
			goto next
		case Istore0, Istore1, Istore2, Istore3, Fstore0, Fstore1, Fstore2, Fstore3, Astore0, Astore1, Astore2, Astore3:
			*fp.local(uintptr(op-Istore0) % 4), sp = *sp.at(1), sp-slot
			goto next
		case Lstore0, Lstore1, Lstore2, Lstore3, Dstore0, Dstore1, Dstore2, Dstore3:
			*fp.local(uintptr(op-Istore0) % 4), sp = *sp.at(2), sp-2*slot
			goto next
		case Iinc:
			*fp.local(pc.u1()) += uint64(int8((pc + 1).u1()))
			pc += 2
			goto next

		case Arraylength:
			if sp.ref(1) == 0 {
				goto stop
			}
			sp.putInt(1, sp.ref(1).Len())
			goto next
		case Iaload, Faload, Aaload:
			if !sp.hasElement(2) {
				goto stop
			}
			sp = sp.putInt(2, *mem.At[int32](sp.element(2, 4)))
			goto next
		case Laload, Daload:
			if !sp.hasElement(2) {
				goto stop
			}
			sp.putWide(2, *mem.At[uint64](sp.element(2, 8)))
			goto next
		case Baload:
			if !sp.hasElement(2) {
				goto stop
			}
			sp = sp.put(2, uint64(*mem.At[int8](sp.element(2, 1))))
			goto next
		case Caload:
			if !sp.hasElement(2) {
				goto stop
			}
			sp = sp.put(2, uint64(*mem.At[uint16](sp.element(2, 2))))
			goto next
		case Saload:
			if !sp.hasElement(2) {
				goto stop
			}
			sp = sp.put(2, uint64(*mem.At[int16](sp.element(2, 2))))
			goto next
		case Iastore, Fastore:
			if !sp.hasElement(3) {
				goto stop
			}
			*mem.At[int32](sp.element(3, 4)), sp = sp.int(1), sp-3*slot
			goto next
		case Lastore, Dastore:
			if !sp.hasElement(4) {
				goto stop
			}
			*mem.At[uint64](sp.element(4, 8)), sp = *sp.at(2), sp-4*slot
			goto next
		case Bastore:
			if !sp.hasElement(3) {
				goto stop
			}
			if value = *sp.at(1); sp.ref(3).Class().Kind == classfile.Boolean {
				value &= 1
			}
			*mem.At[uint8](sp.element(3, 1)), sp = uint8(value), sp-3*slot
			goto next
		case Castore, Sastore:
			if !sp.hasElement(3) {
				goto stop
			}
			*mem.At[uint16](sp.element(3, 2)), sp = uint16(*sp.at(1)), sp-3*slot
			goto next
		case Aastore:
			if object = sp.ref(1); !sp.hasElement(3) || object != 0 && !object.Class().IsSubtypeOf(sp.ref(3).Class().Component) {
				goto stop
			}
			heap.StoreElement(sp.element(3, 4), object)
			sp -= 3 * slot
			goto next

		case Nop:
			goto next
		case Pop, L2i:
			sp -= slot
			goto next
		case Pop2:
			sp -= 2 * slot
			goto next
		case Dup:
			sp = sp.put(0, *sp.at(1))
			goto next
		case DupX1:
			*sp.at(0), *sp.at(1), *sp.at(2), sp = *sp.at(1), *sp.at(2), *sp.at(1), sp+slot
			goto next
		case Dup2:
			sp = sp.put(0, *sp.at(2))
			sp = sp.put(0, *sp.at(2))
			goto next

		case Iadd:
			sp = sp.putInt(2, sp.int(2)+sp.int(1))
			goto next
		case Isub:
			sp = sp.putInt(2, sp.int(2)-sp.int(1))
			goto next
		case Imul:
			sp = sp.putInt(2, sp.int(2)*sp.int(1))
			goto next
		case Idiv:
			if sp.int(1) == 0 {
				goto stop
			}
			sp = sp.putInt(2, sp.int(2)/sp.int(1))
			goto next
		case Irem:
			if sp.int(1) == 0 {
				goto stop
			}
			sp = sp.putInt(2, sp.int(2)%sp.int(1))
			goto next
		case Ineg:
			sp.putInt(1, -sp.int(1))
			goto next
		case Ishl:
			sp = sp.putInt(2, sp.int(2)<<(sp.int(1)&31))
			goto next
		case Ishr:
			sp = sp.putInt(2, sp.int(2)>>(sp.int(1)&31))
			goto next
		case Iushr:
			sp = sp.putInt(2, int32(uint32(sp.int(2))>>(sp.int(1)&31)))
			goto next
		case Iand:
			sp = sp.put(2, *sp.at(2)&*sp.at(1))
			goto next
		case Ior:
			sp = sp.put(2, *sp.at(2)|*sp.at(1))
			goto next
		case Ixor:
			sp = sp.put(2, *sp.at(2)^*sp.at(1))
			goto next

		case Ladd:
			sp = sp.putLong(4, sp.long(4)+sp.long(2))
			goto next
		case Lsub:
			sp = sp.putLong(4, sp.long(4)-sp.long(2))
			goto next
		case Lmul:
			sp = sp.putLong(4, sp.long(4)*sp.long(2))
			goto next
		case Ldiv:
			if sp.long(2) == 0 {
				goto stop
			}
			sp = sp.putLong(4, sp.long(4)/sp.long(2))
			goto next
		case Lrem:
			if sp.long(2) == 0 {
				goto stop
			}
			sp = sp.putLong(4, sp.long(4)%sp.long(2))
			goto next
		case Lneg:
			sp.putLong(2, -sp.long(2))
			goto next
		case Lshl:
			sp = sp.putLong(3, sp.long(3)<<(sp.int(1)&63))
			goto next
		case Lshr:
			sp = sp.putLong(3, sp.long(3)>>(sp.int(1)&63))
			goto next
		case Lushr:
			sp = sp.putWide(3, *sp.at(3)>>(sp.int(1)&63))
			goto next
		case Land:
			sp = sp.putLong(4, sp.long(4)&sp.long(2))
			goto next
		case Lor:
			sp = sp.putLong(4, sp.long(4)|sp.long(2))
			goto next
		case Lxor:
			sp = sp.putLong(4, sp.long(4)^sp.long(2))
			goto next
		case Lcmp:
			sp = sp.putInt(4, compareLongs(sp.long(4), sp.long(2)))
			goto next

		case Fadd:
			sp = sp.putFloat(2, sp.float(2)+sp.float(1))
			goto next
		case Fsub:
			sp = sp.putFloat(2, sp.float(2)-sp.float(1))
			goto next
		case Fmul:
			sp = sp.putFloat(2, sp.float(2)*sp.float(1))
			goto next
		case Fdiv:
			sp = sp.putFloat(2, sp.float(2)/sp.float(1))
			goto next
		case Fneg:
			*sp.at(1) ^= 1 << 31
			goto next
		case Fcmpl, Fcmpg:
			sp = sp.putInt(2, compare(float64(sp.float(2)), float64(sp.float(1)), 2*int32(op-Fcmpl)-1))
			goto next
		case Dadd:
			sp = sp.putDouble(4, sp.double(4)+sp.double(2))
			goto next
		case Dsub:
			sp = sp.putDouble(4, sp.double(4)-sp.double(2))
			goto next
		case Dmul:
			sp = sp.putDouble(4, sp.double(4)*sp.double(2))
			goto next
		case Ddiv:
			sp = sp.putDouble(4, sp.double(4)/sp.double(2))
			goto next
		case Dneg:
			*sp.at(2) ^= 1 << 63
			goto next
		case Dcmpl, Dcmpg:
			sp = sp.putInt(4, compare(sp.double(4), sp.double(2), 2*int32(op-Dcmpl)-1))
			goto next

		case I2l:
			sp = sp.putLong(1, int64(sp.int(1)))
			goto next
		case I2f:
			sp.putFloat(1, float32(sp.int(1)))
			goto next
		case I2d:
			sp = sp.putDouble(1, float64(sp.int(1)))
			goto next
		case L2f:
			sp = sp.putFloat(2, float32(sp.long(2)))
			goto next
		case L2d:
			sp.putDouble(2, float64(sp.long(2)))
			goto next
		case F2d:
			sp = sp.putDouble(1, float64(sp.float(1)))
			goto next
		case D2f:
			sp = sp.putFloat(2, float32(sp.double(2)))
			goto next
		case I2b:
			sp.put(1, uint64(int8(sp.int(1))))
			goto next
		case I2c:
			sp.put(1, uint64(uint16(sp.int(1))))
			goto next
		case I2s:
			sp.put(1, uint64(int16(sp.int(1))))
			goto next

		case Ifeq, Ifnull:
			if sp -= slot; sp.int(0) == 0 {
				goto branch
			}
			goto skip
		case Ifne, Ifnonnull:
			if sp -= slot; sp.int(0) != 0 {
				goto branch
			}
			goto skip
		case Iflt:
			if sp -= slot; sp.int(0) < 0 {
				goto branch
			}
			goto skip
		case Ifge:
			if sp -= slot; sp.int(0) >= 0 {
				goto branch
			}
			goto skip
		case Ifgt:
			if sp -= slot; sp.int(0) > 0 {
				goto branch
			}
			goto skip
		case Ifle:
			if sp -= slot; sp.int(0) <= 0 {
				goto branch
			}
			goto skip
		case IfIcmpeq, IfAcmpeq:
			if sp -= 2 * slot; sp.int(0) == (sp + slot).int(0) {
				goto branch
			}
			goto skip
		case IfIcmpne, IfAcmpne:
			if sp -= 2 * slot; sp.int(0) != (sp + slot).int(0) {
				goto branch
			}
			goto skip
		case IfIcmplt:
			if sp -= 2 * slot; sp.int(0) < (sp + slot).int(0) {
				goto branch
			}
			goto skip
		case IfIcmpge:
			if sp -= 2 * slot; sp.int(0) >= (sp + slot).int(0) {
				goto branch
			}
			goto skip
		case IfIcmpgt:
			if sp -= 2 * slot; sp.int(0) > (sp + slot).int(0) {
				goto branch
			}
			goto skip
		case IfIcmple:
			if sp -= 2 * slot; sp.int(0) <= (sp + slot).int(0) {
				goto branch
			}
			goto skip
		case Goto:
			goto branch
		case Tableswitch:
			sp -= slot
			table := pc + code(-pc.bci(body)&3) // default, low, high, distances
			if key := sp.int(0); key >= (table+4).s4() && key <= (table+8).s4() {
				table += 12 + 4*code(key-(table+4).s4())
			}
			jump = code(table.s4())
			goto jumping

		case Getstatic:
			if e = entryAt(body, pc.u2()); e&class.GetStaticReady == 0 {
				goto stop
			}
			object = heap.MirrorOf(e.Field().Class)
			goto get
		case Getfield:
			if e, object = entryAt(body, pc.u2()), sp.ref(1); e&class.GetReady == 0 || object == 0 {
				goto stop
			}
			sp -= slot
			goto get
		case Putfield:
			if e = entryAt(body, pc.u2()); e&(body.PutReady|class.Volatile) != body.PutReady {
				goto stop
			}
			if e.Kind() == classfile.Reference {
				if object = sp.ref(2); object == 0 {
					goto stop
				}
				object.SetField(e.Offset(), sp.ref(1))
				sp -= 2 * slot
				goto skip
			}
			size := stack(slotsOf[e.Kind()])
			if object = sp.ref(size + 1); object == 0 {
				goto stop
			}
			heap.StorePrimitive(object.Addr().Plus(e.Offset()), e.Kind(), *sp.at(size))
			sp -= (size + 1) * slot
			goto skip

		case New:
			if e = entryAt(body, pc.u2()); e == 0 || e.Class().QuickSize.Load() == 0 {
				goto stop
			}
			a := l.Buffer.Take(mem.Size(e.Class().InstanceSize))
			if a == 0 {
				goto stop
			}
			sp = sp.putRef(0, heap.Format(a, e.Class()))
			goto skip
		case Checkcast:
			if e, object = entryAt(body, pc.u2()), sp.ref(1); object != 0 && (e == 0 || !object.Class().IsSubtypeOf(e.Class())) {
				goto stop
			}
			goto skip
		case Instanceof:
			if e, object = entryAt(body, pc.u2()), sp.ref(1); object != 0 {
				if e == 0 {
					goto stop
				}
				if sp.put(1, 0); object.Class().IsSubtypeOf(e.Class()) {
					sp.put(1, 1)
				}
			}
			goto skip

		case Invokestatic:
			if e = entryAt(body, pc.u2()); e&class.StaticReady == 0 || e.Mode() != class.Direct {
				goto stop
			}
			callee, jump = mem.Low[class.Method](e).Get(), 3
			goto call
		case Invokespecial:
			e = entryAt(body, pc.u2())
			if e&class.SpecialReady == 0 || sp.ref(stack(e.ArgSlots())) == 0 || body.Pool.Class.IsInterface() {
				goto stop
			}
			callee, jump = e.Method(), 3
			goto call
		case Invokevirtual:
			if e, jump = entryAt(body, pc.u2()), 3; e&class.VirtualReady == 0 {
				goto stop
			}
			goto dispatch
		case Invokeinterface:
			if e, jump = entryAt(body, pc.u2()), 5; e&class.InterfaceReady == 0 {
				goto stop
			}
			goto dispatch

		case Ireturn:
			value = narrow(*sp.at(1), body.Method.Result)
			goto leave
		case Freturn, Areturn:
			value = *sp.at(1)
			goto leave
		case Lreturn, Dreturn:
			value = *sp.at(2)
			goto leave
		case Return:
			value = 0
			goto leave

		case Trap: // with Nop, this spares the switch its range check
			goto stop
		default:
			goto stop
		}

	get:
		if kind := e.Kind(); kind == classfile.Reference || kind == classfile.Int {
			sp = sp.putRef(0, object.GetRef(e.Offset()))
		} else {
			*sp.at(0) = heap.LoadValue(object.Addr().Plus(e.Offset()), kind)
			sp += stack(slotsOf[kind]) * slot
		}
	skip:
		pc += 2
		goto next

	branch:
		jump = code(int16(pc.u2()))
	jumping:
		if pc += jump - 1; int(jump) <= 0 {
			if body.Budget -= vm.LoopCost; body.Budget <= 0 || body.Compiled.Load() != 0 || l.NeedsAttention(mem.Addr(fp)) {
				return fp, pc, sp, true
			}
		}
		goto next

	dispatch:
		if object = sp.ref(stack(e.ArgSlots())); object == 0 {
			goto stop
		}
		switch e.Mode() {
		case class.ByVTable:
			callee = object.Class().Virtual(e.VIndex())
		case class.Direct:
			callee = mem.Low[class.Method](e).Get()
		case class.BySelector:
			if callee = object.Class().Guess(e.Selector()); callee == nil {
				goto stop
			}
		default:
			goto stop
		}
	call:
		{
			const special = classfile.Native | classfile.Abstract | classfile.Synchronized
			next := callee.Body.Load()
			if next == nil || callee.Access&special != 0 || next.Compiled.Load() != 0 || next.Budget <= vm.CallCost {
				goto stop
			}
			calleeFP := fp - frame(mem.Word) - frame(next.FrameSize)
			if l.NeedsAttention(mem.Addr(calleeFP)) {
				goto stop
			}
			next.Budget -= vm.CallCost
			for i := uintptr(e.ArgSlots()); i > 0; i-- {
				sp -= slot
				*calleeFP.local(i - 1) = *sp.at(0)
			}
			h := fp.header()
			h.BCI, h.Length, h.ResultSlots, h.Depth = uint16(pc.bci(body)-1), uint8(jump), slotsOf[callee.Result&15], uint32(fp.depthOf(sp))
			*mem.At[mem.Addr](mem.Addr(fp).Minus(mem.Word)) = machine.Stubs.ReturnToInterpreter
			calleeFP.header().Body = mem.LowOf(next)
			fp, body = calleeFP, next
			pc, sp = codeAt(body, 0), fp.stackAt(0)
			goto next
		}

	leave:
		{
			caller := vm.Caller(body, mem.Addr(fp))
			if caller.PC != machine.Stubs.ReturnToInterpreter || body.Method.IsSynchronized() || l.HoldsLocksFrom(mem.Addr(fp)) {
				goto stop
			}
			fp = frame(caller.SP)
			h := fp.header()
			body = h.Body.Get()
			pc, sp = codeAt(body, int(h.BCI)+int(h.Length)), fp.stackAt(int(h.Depth))
			*sp.at(0) = value
			sp += stack(h.ResultSlots) * slot
			goto next
		}
	}
stop:
	return fp, pc - 1, sp, false
}

// slotsOf is classfile.Kind.Slots as a table that four bits index without a range check.
var slotsOf = func() (slots [16]uint8) {
	for kind := range classfile.Reference + 1 {
		slots[kind] = uint8(kind.Slots())
	}
	return slots
}()
