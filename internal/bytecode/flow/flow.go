// Package flow computes facts about a method from its bytecode alone: it loads no classes and
// reads no StackMapTable. The code must be verified or trusted.
//
//   - [Analysis] gives stack depths and the shape of the control flow, for the compilers.
//   - [References] gives the slots that hold live references, for the collectors.
//   - [NullPointerMessage] says what was null.
//
// A slot is a local, from 0 to MaxLocals-1, or a place on the operand stack, from MaxLocals up.
// A long or a double takes two.
package flow

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/classfile"
)

// Method is what the analyses need to know of a method.
type Method struct {
	Pool       *classfile.Pool
	Descriptor string
	Static     bool
	Code       classfile.Code
}

// Mark is a set of facts about a bci. It is empty unless a reachable instruction starts there.
type Mark uint8

// The facts about an instruction.
const (
	Reachable    Mark = 1 << iota
	BlockStart        // the first instruction, any of those below, or the one after a conditional branch
	BranchTarget      // a branch, switch, jsr or ret goes here
	LoopHeader        // one does so from here or from later in the code
	HandlerEntry      // an exception handler starts here
	ReturnPoint       // a ret comes back here
)

// Is reports whether any of the given facts holds.
func (m Mark) Is(anyOf Mark) bool { return m&anyOf != 0 }

// Analysis holds the stack depths and control flow of a method. The zero value is ready for
// use, and analyzing one method after another reuses its buffers.
type Analysis struct {
	// Marks has the facts for each bci.
	Marks []Mark
	// Depth has, for each reachable bci, the slots on the operand stack before the instruction.
	Depth []uint16
	// HasLoops says that some instruction is a LoopHeader.
	HasLoops bool
	// HasSubroutines says that a jsr is reachable.
	HasSubroutines bool

	work        []uint16            // reached but not yet walked
	idle        []classfile.Handler // those that cover nothing reached so far
	subroutines subroutines
}

// Analyze returns a new analysis of m.
func Analyze(m *Method) *Analysis {
	a := new(Analysis)
	a.Analyze(m)
	return a
}

// Analyze replaces the results with those for m.
func (a *Analysis) Analyze(m *Method) {
	a.HasSubroutines, a.subroutines = false, subroutines{}
	if !a.walkAll(m) {
		// Following return addresses is slow, so it waits for a jsr to turn up.
		a.HasSubroutines, a.subroutines = true, newSubroutines(len(m.Code.Bytes))
		a.walkAll(m)
	}
}

func (a *Analysis) walkAll(m *Method) bool {
	n := len(m.Code.Bytes)
	a.Marks, a.Depth = slices.Grow(a.Marks[:0], n)[:n], slices.Grow(a.Depth[:0], n)[:n]
	clear(a.Marks)
	a.HasLoops, a.work, a.idle = false, a.work[:0], a.idle[:0]
	for i := range m.Code.Handlers.Len() {
		a.idle = append(a.idle, m.Code.Handlers.At(i))
	}
	a.reach(0, 0, BlockStart)
	for len(a.work) > 0 {
		start := int(a.work[len(a.work)-1])
		a.work = a.work[:len(a.work)-1]
		end, ok := a.walk(m, start)
		if !ok {
			return false
		}
		a.reachHandlers(start, end)
	}
	return true
}

// walk follows straight-line code from bci until it stops or joins code already reached, and
// returns where that is. It gives up on meeting a jsr unprepared.
func (a *Analysis) walk(m *Method, bci int) (end int, ok bool) {
	code, marks, depths := m.Code.Bytes, a.Marks, a.Depth
	depth := int(depths[bci])
	if a.HasSubroutines {
		a.subroutines.resume(bci)
	}
	for {
		op := bytecode.Op(code[bci])
		row, length := op.Info(), op.Length()
		if row.Flags&(bytecode.Variable|bytecode.EndsBlock) == 0 && length != 0 && !a.HasSubroutines {
			depth += len(row.Pushes) - len(row.Pops)
			bci += length
		} else {
			in := bytecode.Decode(code, bci)
			if a.HasSubroutines {
				a.subroutines.step(bci, in, int(m.Code.MaxLocals)+depth)
			} else if in.Op == bytecode.Jsr {
				return 0, false
			}
			pops, pushes := in.StackEffect(m.Pool)
			depth += len(pushes) - pops
			if in.Op.Is(bytecode.EndsBlock) {
				if a.leaveBlock(code, bci, in, depth); in.Op.Is(bytecode.Stops) {
					return bci + in.Length, true
				}
				marks[bci+in.Length] |= BlockStart
			}
			bci += in.Length
		}
		if marks[bci]&Reachable != 0 {
			return bci, true
		}
		marks[bci] |= Reachable
		depths[bci] = uint16(depth)
	}
}

func (a *Analysis) leaveBlock(code []byte, bci int, in bytecode.Instruction, depth int) {
	switch {
	case in.Op == bytecode.Jsr:
		a.call(bci, in, depth)
	case in.Op == bytecode.Ret:
		a.leaveSubroutine(bci, in, depth)
	case in.Op.Is(bytecode.Branches):
		a.jump(bci, in.Target(), depth)
	case in.Op.Is(bytecode.Switches):
		for target := range bytecode.SwitchAt(code, bci).Targets {
			a.jump(bci, target, depth)
		}
	}
}

func (a *Analysis) jump(from, to, depth int) {
	mark := BlockStart | BranchTarget
	if to <= from {
		mark |= LoopHeader
		a.HasLoops = true
	}
	a.reach(to, depth, mark)
}

func (a *Analysis) reach(bci, depth int, mark Mark) {
	if !a.Marks[bci].Is(Reachable) {
		a.Depth[bci] = uint16(depth)
		a.work = append(a.work, uint16(bci))
		if a.HasSubroutines {
			a.subroutines.save(bci)
		}
	}
	a.Marks[bci] |= Reachable | mark
}

// reachHandlers reaches the handlers that cover any of the code from start to end. The others must
// stay unreached: in old class files nothing has verified the code that only they lead to.
func (a *Analysis) reachHandlers(start, end int) {
	idle := a.idle[:0]
	for _, h := range a.idle {
		first := max(start, int(h.Start))
		if first >= min(end, int(h.End)) {
			idle = append(idle, h)
			continue
		}
		if a.HasSubroutines {
			a.subroutines.resume(first)
		}
		a.reach(int(h.Target), 1, BlockStart|HandlerEntry)
	}
	a.idle = idle
}

// successors calls visit with each bci that the instruction at bci can go to without throwing.
func (a *Analysis) successors(code []byte, bci int, in bytecode.Instruction, visit func(int)) {
	if !in.Op.Is(bytecode.Stops) {
		visit(bci + in.Length)
	}
	switch {
	case in.Op.Is(bytecode.Branches):
		visit(in.Target())
	case in.Op.Is(bytecode.Switches):
		for target := range bytecode.SwitchAt(code, bci).Targets {
			visit(target)
		}
	case in.Op == bytecode.Ret:
		for _, target := range a.ReturnPoints(bci) {
			visit(target)
		}
	}
}
