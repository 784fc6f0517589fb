package verify

import (
	"fmt"

	"github.com/lungo-vm/lungo/internal/bytecode"
)

// typeCheck verifies the method by type checking (JVMS §4.10.1).
func (v *verifier) typeCheck() {
	v.readHandlers()
	v.checkLocalVariables()
	v.readStackMap()
	code, fallsIn := v.code.Bytes, true
	for bci := 0; bci < len(code); {
		v.bci = bci
		if declared := v.frameAt(bci); declared != nil {
			if fallsIn {
				v.match(&v.frame, declared, "Instruction type does not match stack map", -1)
			}
			v.restore(declared)
		} else if !fallsIn {
			v.fail("Expecting a stack map frame")
		}
		in := bytecode.Decode(code, bci)
		if in.Op == bytecode.Jsr || in.Op == bytecode.Ret {
			v.badSubroutine()
		}
		if in.Length > 1 {
			v.checkOperands(in)
		}
		v.run(in)
		flags := in.Op.Info().Flags
		if flags&bytecode.Branches != 0 {
			v.matchBranch(in.Target())
		} else if flags&bytecode.Switches != 0 {
			for target := range bytecode.SwitchAt(code, bci).Targets {
				v.matchBranch(target)
			}
		}
		bci, fallsIn = bci+in.Length, flags&bytecode.Stops == 0
	}
	if fallsIn {
		v.fail("Control flow falls through code end")
	}
}

func (v *verifier) badSubroutine() {
	if bytecode.Op(v.code.Bytes[v.bci]) == bytecode.Wide {
		v.fail("Bad wide instruction")
	}
	v.fail("Bad instruction: %02x", v.code.Bytes[v.bci])
}

func (v *verifier) checkLocalVariables() {
	for local := range v.code.LocalVariables(v.pool) {
		if !v.isInstruction(int(local.Start)) {
			v.malformed(fmt.Sprint("Illegal local variable table start_pc ", local.Start))
		}
		if !v.endsInstruction(int(local.Start) + int(local.Length)) {
			v.malformed(fmt.Sprint("Illegal local variable table length ", local.Length))
		}
	}
}

func (v *verifier) matchBranch(target int) {
	v.match(&v.frame, v.declaredAt(target), "Inconsistent stackmap frames at branch target", target)
}

func (v *verifier) matchHandler(target int, thrown *frame) {
	v.match(thrown, v.declaredAt(target), "Stack map does not match the one at exception handler", target)
}

func (v *verifier) declaredAt(target int) *frame {
	declared := v.frameAt(target)
	if declared == nil {
		v.fail("Expecting a stackmap frame at branch target %d", target)
	}
	return declared
}

// match checks that a frame is assignable to a declared one. The message ends with target, unless that is negative.
func (v *verifier) match(from, to *frame, message string, target int) {
	full := func() string {
		if target < 0 {
			return message
		}
		return fmt.Sprint(message, " ", target)
	}
	v.spend(len(to.locals) + len(to.stack))
	if len(from.stack) != len(to.stack) {
		v.fail("%s", full())
	}
	for i, wanted := range to.locals {
		if found := from.local(i); !v.assignable(found, wanted) {
			v.mismatch(full(), "", found, fmt.Sprintf("%s (stack map, locals[%d])", v.describe(wanted), i))
		}
	}
	for i, wanted := range to.stack {
		if found := from.stack[i]; !v.assignable(found, wanted) {
			v.mismatch(full(), "", found, fmt.Sprintf("%s (stack map, stack[%d])", v.describe(wanted), i))
		}
	}
	if from.thisUninitialized && !to.thisUninitialized {
		v.fail("%s", full())
	}
}
