package backend

import (
	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/jit/regalloc"
	"github.com/lungo-vm/lungo/internal/mem"
)

// home returns the register, or else the slot or the root, of a variable.
func (c *Compiler) home(v regalloc.Var, r regalloc.Reg) Operand {
	if value := c.values[v]; r == regalloc.Memory && value.Op == ir.ConstObject {
		return c.Root(ir.AuxOf[*ir.Object](value).Root)
	}
	return cellOperand(c.cell(v, r))
}

func (c *Compiler) sizeOfVariable(v regalloc.Var) Size {
	if c.lir.Variables[v].Base != 0 {
		return Q
	}
	return sizeOf(c.values[v].Type)
}

func (c *Compiler) isRemake(m regalloc.Move) bool {
	return m.From == regalloc.Memory && c.lir.Variables[m.Var].Remade
}

// emitMove may change the flags.
func (c *Compiler) emitMove(m regalloc.Move) {
	if m.Var != 0 {
		c.fetch(c.home(m.Dest, m.To), m)
	}
}

// fetch copies the source of a move to any place, or makes it there.
func (c *Compiler) fetch(dst Operand, m regalloc.Move) {
	v, s := c.values[m.Var], c.sizeOfVariable(m.Var)
	switch base := c.lir.Variables[m.Var].Base; {
	case !c.isRemake(m) || base == 0 && v.Op == ir.ConstObject:
		c.transfer(s, dst, c.home(m.Var, m.From))
	case base != 0:
		reference := dst
		if m.BaseAt != regalloc.Memory {
			reference = Reg(m.BaseAt)
		} else {
			c.fetch(dst, regalloc.Move{Var: base, From: regalloc.Memory})
		}
		c.Address(dst, reference)
	case v.Op == ir.ConstClass:
		c.Mov(L, dst, Imm(c.asImmediate(v).n))
	case dst.IsVector() && v.Imm == 0:
		c.Packed(XORPS, dst, dst)
	case dst.IsVector():
		c.Mov(s, dst, Abs(0))
		c.AddAddress(c.literal(v.Imm))
	case dst.IsReg() && v.Imm == 0:
		c.Xor(L, dst, dst)
	case v.Imm == int64(int32(v.Imm)):
		c.Mov(s, dst, Imm(int32(v.Imm)))
	case dst.IsReg():
		c.MovImm(dst, v.Imm)
	default:
		c.MovImm(R11, v.Imm)
		c.Mov(Q, dst, R11)
	}
}

// literal returns the label of a constant in the pool after the code.
func (c *Compiler) literal(bits int64) Label {
	l, ok := c.literals[bits]
	if !ok {
		l = c.NewLabel()
		c.literals[bits], c.pool = l, append(c.pool, bits)
	}
	return l
}

// scratchFor returns the register in which a value of a size can wait. A cycle of moves never has one
// vector go from slot to slot, because vectors share no slots.
func scratchFor(s Size, general Reg) Reg {
	if s > Q {
		return vectorScratch
	}
	return general
}

// transfer is a move of which both sides may be in memory.
func (c *Compiler) transfer(s Size, dst, src Operand) {
	if dst.IsMem() && src.IsMem() && dst != src {
		c.Mov(s, scratchFor(s, R11), src)
		src = scratchFor(s, R11)
	}
	c.move(s, dst, src)
}

// A cell is a register, by its number, or a slot.
const firstSlotCell = regalloc.Registers

func (c *Compiler) cell(v regalloc.Var, r regalloc.Reg) int32 {
	if r == regalloc.Memory {
		return firstSlotCell + c.lir.Variables[v].Slot
	}
	return int32(r)
}

func cellOperand(cell int32) Operand {
	if cell < firstSlotCell {
		return Reg(cell)
	}
	return At(RSP, (cell-firstSlotCell)*int32(mem.Word))
}

// shuffle is a set of moves between cells that must seem to happen at once.
type shuffle struct {
	cells   []cellMove // by cell
	targets []int32
}

type cellMove struct {
	from    int32
	readers int32 // the moves, not yet done, that read the cell
	size    Size  // 0 if no move to the cell is waiting
}

func (c *Compiler) addToShuffle(to int32, m regalloc.Move) {
	if from := c.cell(m.Var, m.From); from != to {
		c.cells[to].from, c.cells[to].size = from, c.sizeOfVariable(m.Var)
		c.cells[from].readers++
		c.targets = append(c.targets, to)
	}
}

func (c *Compiler) emitShuffle() {
	for _, to := range c.targets {
		c.unwind(to)
	}
	for _, to := range c.targets { // only cycles are left
		if m := &c.cells[to]; m.size != 0 {
			s, from := m.size, m.from
			c.Mov(s, scratchFor(s, R10), cellOperand(from))
			m.size = 0
			c.cells[from].readers--
			c.unwind(from)
			c.Mov(s, cellOperand(to), scratchFor(s, R10))
		}
	}
	c.targets = c.targets[:0]
}

// unwind does the move to a cell if nothing still needs what is there, and then any that this frees.
func (c *Compiler) unwind(to int32) {
	for m := &c.cells[to]; m.size != 0 && m.readers == 0; m = &c.cells[to] {
		c.transfer(m.size, cellOperand(to), cellOperand(m.from))
		to, m.size = m.from, 0
		c.cells[to].readers--
	}
}

func (c *Compiler) emitEdge(moves []regalloc.Move) {
	for _, m := range moves {
		if m.Var != 0 && !c.isRemake(m) {
			c.addToShuffle(c.cell(m.Dest, m.To), m)
		}
	}
	c.emitShuffle()
	for _, m := range moves {
		if c.isRemake(m) {
			c.emitMove(m)
		}
	}
}

// passArguments follows the calling convention of package machine.
func (c *Compiler) passArguments(arguments []regalloc.Use) {
	each := func(yield func(Operand, regalloc.Move) bool) {
		slot := 0
		for _, u := range arguments {
			if !yield(masm.Arg(slot), regalloc.Move{Var: u.Var, From: u.Reg}) {
				return
			}
			slot += c.values[u.Var].Type.Slots()
		}
	}
	for to, m := range each {
		if to.IsMem() {
			c.fetch(R10, m)
			c.Mov(Q, to, R10)
		} else if !c.isRemake(m) {
			c.addToShuffle(int32(to), m)
		}
	}
	c.emitShuffle()
	for to, m := range each {
		if to.IsReg() && c.isRemake(m) {
			c.fetch(to, m)
		}
	}
}
