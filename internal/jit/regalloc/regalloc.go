// Package regalloc gives registers and frame slots to the variables of a function in SSA form.
//
// It scans the blocks once, in order, and knows at each instruction which variable each register
// holds. A live variable that is in no register is in its slot. When registers run out, the one
// whose next use is farthest gives way (Braun and Hack, "Register Spilling and Live-Range Splitting
// for SSA-Form Programs"). A block starts as its most frequent predecessor ends, so the moves that
// reconcile two paths land on the rarer one, and a call on a rare path costs the common one nothing.
// A loop starts with the variables that it uses most in registers.
//
// Afterwards, a variable whose stores would run more often than its definition is stored there
// once instead, and variables that are never live together share slots.
//
// Start reading at Allocator.Allocate. Check is an independent proof of the result.
package regalloc

import (
	"errors"
	"math/bits"

	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// Reg is the number of a register, or Memory.
type Reg int8

const (
	// Memory stands for a variable's slot, or for making it anew if it is Remade.
	Memory Reg = -1
	// Registers is how many registers there can be.
	Registers = 32
)

// Set is a set of registers.
type Set uint32

// Only returns the set of one register, or the empty set for Memory.
func Only(r Reg) Set { return 1 << uint8(r) }

// Has reports whether r is in the set.
func (s Set) Has(r Reg) bool { return s&Only(r) != 0 }

func (s Set) first() Reg { return Reg(bits.TrailingZeros32(uint32(s))) }

func (s Set) count() int { return bits.OnesCount32(uint32(s)) }

func (s Set) all(yield func(Reg) bool) {
	for ; s != 0 && yield(s.first()); s &= s - 1 {
	}
}

// Bank is a sort of register.
type Bank uint8

// The banks.
const (
	General Bank = iota
	Vector
	banks
)

// Var is an index into Func.Variables. The zero Var is none.
type Var int32

// Variable describes a value that is defined once.
type Variable struct {
	Bank Bank
	// Wide says that its slot takes four words.
	Wide bool
	// Reference says that the collector must know of it.
	Reference bool
	// Remade says that it has no definition and no slot, because it is made again wherever it is
	// needed. It is a constant, or else is computed from Base. A safepoint makes it stale.
	Remade bool
	// Base must be used by each instruction that uses this variable.
	Base Var
	// Hint is the register that would save a move, or Memory.
	Hint Reg

	// StoredAtDef and Slot are results. The first says that the definition must be followed by a
	// store. The second counts words, and is negative for a variable that needs none.
	StoredAtDef bool
	Slot        int32
}

// Need says where an instruction can take an operand from.
type Need uint8

// The needs.
const (
	InRegister Need = iota
	// Anywhere is a register if that comes cheap.
	Anywhere
	// Alive is anywhere, and is no reason to keep the variable in a register.
	Alive
	// InState is Alive for as long as the instruction's safepoint lasts. Such uses come last.
	InState
)

// Use is an operand.
type Use struct {
	Var  Var
	Need Need
	Reg  Reg // the result
	dies bool
}

// Span is a part of one of the lists of a Func.
type Span struct{ Start, End int32 }

// Of returns the part of a list that a span names.
func Of[T any](list []T, s Span) []T { return list[s.Start:s.End] }

// Traits say how an instruction treats registers.
type Traits uint8

// The traits.
const (
	// Phi instructions open a block. Their arguments are the uses, in order, of the last instruction
	// of each predecessor, which has no other successor.
	Phi Traits = 1 << iota
	// Calls changes all registers, after reading the operands.
	Calls
	// MayCall has a slow path that changes all registers, and so needs Saves.
	MayCall
	// Safepoint needs References. It goes with Calls or MayCall.
	Safepoint
	// Fixed has its result in Instr.Reg, which is free by then.
	Fixed
	// Tied is shorter if the result takes the register of the first use, and Commutes of the second.
	Tied
	Commutes
)

// Instr is an instruction. Its result may get the register of any operand.
type Instr struct {
	Def    Var
	Uses   Span
	Traits Traits
	// Clobbers are registers that hold nothing, not even an operand, when the instruction starts.
	Clobbers Set

	// The rest are results. Reg is that of Def, and is Memory only for a Phi.
	Reg Reg
	// Moves come before the instruction, one after the other.
	Moves Span
	// Saves are what the slow path must keep.
	Saves Span
	// References are the variables whose slots the collector must visit.
	References Span
}

// Move copies Var, which is at From, to Dest at To. The two differ only for the argument of a phi.
// A move of the zero Var does nothing.
// If Var has a Base and is not copied from a register, BaseAt says where that is.
type Move struct {
	Var, Dest        Var
	From, To, BaseAt Reg
}

// Save is a variable that is in a register when a slow path starts.
type Save struct {
	Var Var
	Reg Reg
	// Store says that its slot does not have it yet, and Restore that it is needed afterwards.
	Store, Restore bool
}

// Block is a basic block.
type Block struct {
	// Block has the edges, of which none is critical. Its Index is that in Func.Blocks.
	*ir.Block
	Instrs Span
	// Edge is a result: the moves on the way to the only successor, which happen all at once, but for
	// those of Remade variables, which happen last.
	Edge Span
}

// Func is the allocator's input, and holds its results.
type Func struct {
	// Blocks come after their predecessors, but for backward edges, and those of a loop are together.
	Blocks    []Block
	Instrs    []Instr
	Uses      []Use
	Variables []Variable
	// Usable are the registers of each bank.
	Usable [banks]Set

	// The rest are results.
	Moves      []Move
	Saves      []Save
	References []Var
	Slots      int32
}

// ErrTooLarge says that allocating would take time out of proportion to the function's size.
var ErrTooLarge = errors.New("too many values are live in too many places")

// Allocator keeps its buffers between functions. The zero value is ready to use.
type Allocator struct {
	*Func
	liveness
	vars   []variable
	budget int // of steps, in the phases that are not linear by nature
	stamp  int32

	// The scan.
	registers
	block      *Block
	position   int32
	starts     []registers
	ends       []registers
	liveRefs   []Var
	candidates []Var
	slotOrder  []Var
	slotsInUse slotHeap
}

// variable is what the allocator notes about a Variable.
type variable struct {
	def, end  int32 // the positions between which it may be live; def is -1 for a constant
	lastUses  int32 // heads a list in liveness.lastUses
	uses      Span  // in liveness.positions
	mark      int32
	refIndex  int32 // in liveRefs
	partner   Var   // it would save a move to have the same register
	derived   Var   // has this one as its Base
	reg       Reg
	needsSlot bool
	weight    float32 // of its uses in the loop that is being entered
	storeCost float32
	// Variables that share a slot form a list, and know its first.
	leader, nextInGroup Var
}

// Allocate fills in the results of f.
func (a *Allocator) Allocate(f *Func) error {
	a.Func, a.stamp = f, 0
	a.budget = 1<<20 + 64*(len(f.Instrs)+len(f.Uses))
	f.Moves, f.Saves, f.References = f.Moves[:0], f.Saves[:0], f.References[:0]
	a.vars = Cleared(a.vars, len(f.Variables))
	if a.analyze(); a.budget < 0 {
		return ErrTooLarge
	}
	a.starts, a.ends = Cleared(a.starts, len(f.Blocks)), Cleared(a.ends, len(f.Blocks))
	a.registers = registers{}
	for i := range f.Blocks {
		if a.scan(&f.Blocks[i]); a.budget < 0 {
			return ErrTooLarge
		}
	}
	for i := range f.Blocks {
		a.resolve(&f.Blocks[i])
	}
	a.placeStores()
	a.assignSlots()
	return nil
}

// Cleared returns n zero elements, in the memory of buffer if they fit.
func Cleared[T any](buffer []T, n int) []T { return append(buffer[:0], make([]T, n)...) }

func (a *Allocator) newStamp() int32 {
	a.stamp++
	return a.stamp
}

// phis returns the instructions that open a block.
func (f *Func) phis(b *Block) []Instr {
	instrs := Of(f.Instrs, b.Instrs)
	n := 0
	for instrs[n].Traits&Phi != 0 {
		n++
	}
	return instrs[:n]
}

// arguments returns what a block passes to the phis of its successor.
func (f *Func) arguments(pred *ir.Block) []Use {
	return Of(f.Uses, f.Instrs[f.Blocks[pred.Index].Instrs.End-1].Uses)
}

// extent returns the positions of a loop's instructions.
func (f *Func) extent(l *ir.Loop) Span {
	first := int(l.Header.Index)
	return Span{f.Blocks[first].Instrs.Start, f.Blocks[first+len(l.Blocks)-1].Instrs.End}
}
