package interp

import (
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// instruction is one that is being executed in full. Its operands stay on the frame's stack, where
// the collector finds them, until it can reach no more safepoints.
type instruction struct {
	bytecode.Instruction
	t    *vm.Thread
	body *class.Body
	bci  int
	sp   stack
}

// current returns the instruction of the top frame, which has been adopted.
func (x *execution) current() instruction {
	fp := x.top()
	h := fp.header()
	body := h.Body.Get()
	return instruction{Instruction: bytecode.Decode(body.Bytes, int(h.BCI)), t: x.t, body: body, bci: int(h.BCI), sp: fp.stackAt(int(h.Depth))}
}

// step executes the current instruction, which run may have refused already. The frame then goes on
// at resume: in the interpreter, or in the compiled code that asked for the step.
func (x *execution) step(resume mem.Addr, refused bool) state {
	fp, in := x.top(), x.current()
	h, body := fp.header(), in.body
	switch flags := in.Op.Info().Flags; {
	case flags&bytecode.Invokes != 0:
		return x.invoke(&in, resume)
	case flags&bytecode.Returns != 0:
		return x.leave(&in)
	case flags&(bytecode.Branches|bytecode.Switches) != 0 || in.Op == bytecode.Ret:
		target := in.target(fp)
		x.adopt(fp, body, target, fp.depthOf(in.sp))
		if target > in.bci {
			return interpreting
		}
		body.Budget -= vm.LoopCost
		return x.loopAround(body)
	}
	if refused || !in.runAlone(fp) {
		if err := in.execute(fp); err != nil {
			return x.raise(err)
		}
	}
	if resume != machine.Stubs.ReturnToInterpreter && !x.t.Traced.Load() {
		pops, _ := in.StackEffect(&body.Pool.Pool)
		x.t.GPR[machine.ResultRegister] = *fp.stackAt(int(h.Depth) - pops).at(0)
		x.t.Continue(resume, mem.Addr(fp))
		return running
	}
	h.BCI, h.Depth = uint16(in.bci+in.Length), uint32(fp.depthOf(in.sp))
	return interpreting
}

// runAlone gives run a copy of the instruction, followed by one that it does not know, and reports
// whether it executed the first.
func (in *instruction) runAlone(fp frame) bool {
	start := fp.scratch(in.body.Bytes[in.bci : in.bci+in.Length]...)
	*mem.At[bytecode.Op](mem.Addr(start) + mem.Addr(in.Length)) = bytecode.Trap
	var pc code
	_, pc, in.sp, _ = run(in.t.Local, fp, start, in.sp)
	return pc != start
}

// target executes a branch, and returns where it leads.
func (in *instruction) target(fp frame) int {
	switch in.Op {
	case bytecode.Lookupswitch, bytecode.Tableswitch:
		in.sp -= slot
		return bytecode.SwitchAt(in.body.Bytes, in.bci).Lookup(in.sp.int(0))
	case bytecode.Ret:
		return int(uint32(*fp.local(uintptr(in.Index))))
	case bytecode.Jsr:
		in.sp = in.sp.putInt(0, int32(in.bci+in.Length))
		return in.Target()
	default:
		if in.Op == bytecode.Goto || in.isTaken(fp) {
			return in.Target()
		}
		return in.bci + in.Length
	}
}

// execute executes an instruction that is no branch, call or return, and that run has refused.
func (in *instruction) execute(fp frame) error {
	info, sp := in.Op.Info(), in.sp
	switch {
	case in.Op == bytecode.Iinc: // this and the next two are wide
		*fp.local(uintptr(in.Index)) += uint64(in.Value)
	case info.Flags&bytecode.ReadsLocal != 0:
		*sp.at(0) = *fp.local(uintptr(in.Index))
		in.sp += stack(len(info.Pushes)) * slot
	case info.Flags&bytecode.WritesLocal != 0:
		in.sp -= stack(len(info.Pops)) * slot
		*fp.local(uintptr(in.Index)) = *in.sp.at(0)
	case info.Flags&bytecode.Shuffles != 0:
		base := sp - stack(len(info.Pops))*slot
		slots := mem.Slice[uint64](mem.Addr(base), max(len(info.Pops), len(info.Pushes)))
		in.sp = base + stack(len(bytecode.Shuffle(in.Op, slots[:len(info.Pops)])))*slot
	case info.Flags&bytecode.CanThrow == 0:
		in.sp = compute(in.Op, sp)
	default:
		return in.executeOnObjects(fp)
	}
	return nil
}
