package amd64

import "math/bits"

// Operand is a register, a memory location or a 32-bit immediate, packed into one word.
// A register is its own number, 0 to 31, so registers can index tables.
type Operand uint64

// Reg is an operand that must be a register.
type Reg = Operand

// The general and the vector registers.
const (
	RAX Reg = iota
	RCX
	RDX
	RBX
	RSP
	RBP
	RSI
	RDI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
	X0
	X1
	X2
	X3
	X4
	X5
	X6
	X7
	X8
	X9
	X10
	X11
	X12
	X13
	X14
	X15
	// NumRegs is one more than the highest register.
	NumRegs
)

// The low four bits hold the register or the base; the high half holds the displacement or value.
const (
	isMemory    Operand = 1 << 5
	isImmediate Operand = 1 << 6
	noBase      Operand = 1 << 7
	indexShift          = 8
	hasIndex    Operand = 1 << 12
	scaleShift          = 13
)

// Imm is the constant v, which 64-bit instructions extend by its sign.
func Imm(v int32) Operand { return isImmediate | Operand(v)<<32 }

// At is the memory at base+disp.
func At(base Reg, disp int32) Operand { return isMemory | base | Operand(disp)<<32 }

// Abs is the memory at an address below 2 GiB.
func Abs(addr int32) Operand { return isMemory | noBase | Operand(addr)<<32 }

// Indexed is the memory at base+index*scale+disp. The scale is 1, 2, 4 or 8; RSP cannot be the index.
func Indexed(base, index Reg, scale int, disp int32) Operand {
	return At(base, disp) | hasIndex | index<<indexShift | Operand(bits.TrailingZeros(uint(scale)))<<scaleShift
}

// Scaled is the memory at index*scale+disp.
func Scaled(index Reg, scale int, disp int32) Operand { return Indexed(0, index, scale, disp) | noBase }

// Plus returns the memory n bytes above o.
func (o Operand) Plus(n int32) Operand { return o + Operand(n)<<32 }

// IsReg reports whether o is a register of either kind.
func (o Operand) IsReg() bool { return o < NumRegs }

// IsVector reports whether o is one of X0 to X15.
func (o Operand) IsVector() bool { return o>>4 == 1 }

// IsMem reports whether o is in memory.
func (o Operand) IsMem() bool { return o&isMemory != 0 }

// IsImm reports whether o is an immediate.
func (o Operand) IsImm() bool { return o&isImmediate != 0 }

// Uses reports whether o is the general register r, or is memory whose address depends on it.
func (o Operand) Uses(r Reg) bool {
	return o == r || o.IsMem() && (o&noBase == 0 && o&15 == r || o&hasIndex != 0 && o>>indexShift&15 == r)
}

// Value returns the value of an immediate or the displacement of a memory operand.
func (o Operand) Value() int32 { return int32(o >> 32) }

// Size is the width of an operation, in bytes.
type Size uint8

// The widths, named by their AT&T suffixes, and those of whole vector registers.
const (
	B   Size = 1
	W   Size = 2
	L   Size = 4
	Q   Size = 8
	XMM Size = 16
	YMM Size = 32
	ZMM Size = 64 // for MovV and PackedV, where AVX-512 keeps the opcode
)

// Cond is a condition on the flags. Below and Above compare unsigned values, Less and Greater signed ones.
type Cond uint8

// The conditions, in the processor's numbering.
const (
	Overflow Cond = iota
	NoOverflow
	Below
	AboveEqual
	Equal
	NotEqual
	BelowEqual
	Above
	Sign
	NoSign
	Parity
	NoParity
	Less
	GreaterEqual
	LessEqual
	Greater
	// Always is for jumps only.
	Always

	Zero    = Equal
	NotZero = NotEqual
	Carry   = Below
	NoCarry = AboveEqual
)

// Not returns the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }

// Swapped returns the condition that holds when the operands of the comparison change places.
func (c Cond) Swapped() Cond {
	switch c {
	case Below, AboveEqual, BelowEqual, Above:
		return Below + Above - c
	case Less, GreaterEqual, LessEqual, Greater:
		return Less + Greater - c
	}
	return c
}
