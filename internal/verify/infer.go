package verify

import "github.com/lungo-vm/lungo/internal/bytecode"

// infer verifies the method by type inference (JVMS §4.10.2).
// Code that cannot be reached need only meet the static constraints.
func (v *verifier) infer() {
	v.subroutines = nil
	v.findBlocks()
	v.mergeInto(0, &v.frame)
	for again := true; again; {
		again = false
		v.spend(len(v.marks))
		for bci := range v.code.Bytes {
			if v.marks[bci]&pending != 0 {
				v.marks[bci] &^= pending
				v.runBlock(bci)
				again = true
			}
		}
	}
	for bci := range v.code.Bytes {
		if f := v.frameAt(bci); f != nil && v.isRecursiveCall(bytecode.Decode(v.code.Bytes, bci), f) {
			v.fail("Recursive call to jsr entry")
		}
	}
}

// findBlocks checks the static constraints, and marks the places where a frame must be kept.
func (v *verifier) findBlocks() {
	code := v.code.Bytes
	target := func(bci int, message string) {
		if !v.isInstruction(bci) {
			v.fail("%s", message)
		}
		v.marks[bci] |= startsBlock
	}
	for v.bci = 0; v.bci < len(code); {
		in := bytecode.Decode(code, v.bci)
		v.checkOperands(in)
		switch row := in.Op.Info(); {
		case in.Op.Is(bytecode.ReadsLocal | bytecode.WritesLocal):
			if int(in.Index)+max(1, len(row.Pops), len(row.Pushes)) > int(v.code.MaxLocals) {
				v.fail("Illegal local variable number")
			}
		case in.Op.Is(bytecode.Branches):
			target(in.Target(), "Illegal target of jump or branch")
		case in.Op.Is(bytecode.Switches):
			message := "Illegal default target in switch"
			for bci := range bytecode.SwitchAt(code, v.bci).Targets {
				target(bci, message)
				message = "Illegal branch in tableswitch"
			}
		}
		if in.Op == bytecode.Jsr || in.Op == bytecode.Ret {
			v.marks[v.bci] |= startsBlock // the frame at a return point is made from these two
		}
		v.bci += in.Length
	}
	v.readHandlers()
	for _, h := range v.catches {
		v.marks[h.Target] |= startsBlock
	}
	v.bci = 0
}

func (v *verifier) runBlock(bci int) {
	code := v.code.Bytes
	v.restore(v.frameAt(bci))
	for {
		v.bci = bci
		in := bytecode.Decode(code, bci)
		if v.isRecursiveCall(in, &v.frame) {
			return // for now: another path may yet show that this is outside the subroutine
		}
		v.spend(in.Length)
		v.run(in)
		switch {
		case in.Op == bytecode.Ret:
			v.leaveSubroutine(in)
		case in.Op.Is(bytecode.Branches):
			v.mergeInto(in.Target(), &v.frame)
		case in.Op.Is(bytecode.Switches):
			for target := range bytecode.SwitchAt(code, bci).Targets {
				v.mergeInto(target, &v.frame)
			}
		}
		if in.Op.Is(bytecode.Stops) {
			return
		}
		if bci += in.Length; bci == len(code) || v.marks[bci]&startsBlock != 0 {
			v.mergeInto(bci, &v.frame)
			return
		}
	}
}

// mergeInto widens the frame at bci to admit f, and has it run again if that changes it.
func (v *verifier) mergeInto(bci int, f *frame) {
	if bci == len(v.code.Bytes) {
		v.fail("Falling off the end of the code")
	}
	if len(f.stack) > int(v.code.MaxStack) {
		v.overflow()
	}
	to := v.frameAt(bci)
	if to == nil {
		v.save(bci, frame{v.keep(f.locals), v.keep(f.stack), f.thisUninitialized, f.active})
		v.marks[bci] |= pending
		return
	}
	if len(f.stack) != len(to.stack) {
		v.fail("Inconsistent stack height %d != %d", len(f.stack), len(to.stack))
	}
	v.spend(len(to.locals) + len(to.stack))
	changed := f.thisUninitialized && !to.thisUninitialized
	to.thisUninitialized = to.thisUninitialized || changed
	for i, old := range to.stack {
		if to.stack[i] = v.merge(old, f.stack[i]); to.stack[i] == top {
			v.fail("Mismatched stack types")
		}
		changed = changed || to.stack[i] != old
	}
	for i, old := range to.locals {
		to.locals[i] = v.merge(old, f.local(i))
		changed = changed || to.locals[i] != old
	}
	if len(to.active) > 0 && v.mergeActive(to, f.active) || changed {
		v.marks[bci] |= pending
	}
}
