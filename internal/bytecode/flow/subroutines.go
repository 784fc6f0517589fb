package flow

import "github.com/lungo-vm/lungo/internal/bytecode"

// subroutines matches each ret with the jsr instructions that it returns to.
//
// In verified code a ret finds the address of the same subroutine on every path that leads to it.
// So it is enough to follow return addresses along the first path to each instruction, and there
// is no need to forget one that is overwritten: no ret will look there.
type subroutines struct {
	current *address
	before  []*address          // by bci
	byEntry map[int]*subroutine // by the bci of its first instruction
	byRet   map[int]*subroutine
}

// address is a list of the slots that hold return addresses, newest first.
type address struct {
	slot  int
	of    *subroutine
	older *address
}

func (a *address) find(slot int) *subroutine {
	for ; a != nil; a = a.older {
		if a.slot == slot {
			return a.of
		}
	}
	return nil
}

type subroutine struct {
	returnPoints []int
	callers      []*address // the addresses in force at the jsr before each return point
	returns      bool
	ret, depth   int // a ret that leaves it, and the stack depth there
}

func newSubroutines(codeLength int) subroutines {
	return subroutines{before: make([]*address, codeLength), byEntry: map[int]*subroutine{}, byRet: map[int]*subroutine{}}
}

func (s *subroutines) save(bci int)   { s.before[bci] = s.current }
func (s *subroutines) resume(bci int) { s.current = s.before[bci] }

// step follows the addresses that an instruction moves. top is the first free slot of the stack.
func (s *subroutines) step(bci int, in bytecode.Instruction, top int) {
	s.save(bci)
	moves(in, top, func(from, to int) {
		if of := s.before[bci].find(from); of != nil {
			s.current = &address{to, of, s.current}
		}
	})
	if in.Op == bytecode.Jsr {
		if s.byEntry[in.Target()] == nil {
			s.byEntry[in.Target()] = new(subroutine)
		}
		s.current = &address{top, s.byEntry[in.Target()], s.current}
	}
}

// moves calls move for each copy between slots by an instruction that can handle a return address.
func moves(in bytecode.Instruction, top int, move func(from, to int)) {
	if in.Op == bytecode.Astore {
		move(top-1, int(in.Index))
	} else if row := in.Op.Info(); in.Op.Is(bytecode.Shuffles) {
		base := top - len(row.Pops)
		for i := range len(row.Pushes) {
			move(base+int(row.Pushes[i]-'a'), base+i)
		}
	}
}

func (a *Analysis) call(bci int, jsr bytecode.Instruction, depth int) {
	a.jump(bci, jsr.Target(), depth)
	sub := a.subroutines.byEntry[jsr.Target()]
	sub.returnPoints = append(sub.returnPoints, bci+jsr.Length)
	sub.callers = append(sub.callers, a.subroutines.before[bci])
	if sub.returns {
		a.comeBack(sub, len(sub.callers)-1)
	}
}

func (a *Analysis) leaveSubroutine(bci int, ret bytecode.Instruction, depth int) {
	sub := a.subroutines.current.find(int(ret.Index))
	a.subroutines.byRet[bci] = sub
	if sub == nil || sub.returns && sub.ret > bci {
		return
	}
	sub.returns, sub.ret, sub.depth = true, bci, depth
	for caller := range sub.callers {
		a.comeBack(sub, caller)
	}
}

func (a *Analysis) comeBack(sub *subroutine, caller int) {
	a.subroutines.current = sub.callers[caller]
	a.jump(sub.ret, sub.returnPoints[caller], sub.depth)
	a.Marks[sub.returnPoints[caller]] |= ReturnPoint
}

// ReturnPoints returns the places that the reachable ret at bci can go to.
func (a *Analysis) ReturnPoints(bci int) []int {
	if sub := a.subroutines.byRet[bci]; sub != nil {
		return sub.returnPoints
	}
	return nil
}
