package amd64

import "math"

// Arith is one of the eight two-operand instructions that share their forms.
type Arith uint8

// The arithmetic instructions, in the processor's numbering.
const (
	ADD Arith = iota
	OR
	ADC
	SBB
	AND
	SUB
	XOR
	CMP
)

// Arith applies op to a register or memory and a register, memory or an immediate.
func (a *Assembler) Arith(op Arith, s Size, dst, src Operand) {
	switch {
	case src.IsReg():
		a.encode((encoding(op)<<3 | 1).sized(s), src, dst)
	case src.IsMem():
		a.encode((encoding(op)<<3 | 3).sized(s), dst, src)
	case s != B && fitsByte(src.Value()):
		a.encode(encoding(0x83).widened(s), Operand(op), dst)
		a.immediate(B, src)
	default:
		a.encode(encoding(0x81).sized(s)&^byteReg, Operand(op), dst)
		a.immediate(s, src)
	}
}

// Add adds src to dst.
func (a *Assembler) Add(s Size, dst, src Operand) { a.Arith(ADD, s, dst, src) }

// Sub subtracts src from dst.
func (a *Assembler) Sub(s Size, dst, src Operand) { a.Arith(SUB, s, dst, src) }

// And keeps the bits of dst that src has too.
func (a *Assembler) And(s Size, dst, src Operand) { a.Arith(AND, s, dst, src) }

// Or sets the bits of src in dst.
func (a *Assembler) Or(s Size, dst, src Operand) { a.Arith(OR, s, dst, src) }

// Xor flips the bits of src in dst.
func (a *Assembler) Xor(s Size, dst, src Operand) { a.Arith(XOR, s, dst, src) }

// Cmp sets the flags from x minus y.
func (a *Assembler) Cmp(s Size, x, y Operand) { a.Arith(CMP, s, x, y) }

// Test sets the flags from the bits common to x and y, a register or an immediate.
func (a *Assembler) Test(s Size, x, y Operand) {
	if y.IsReg() {
		a.encode(encoding(0x85).sized(s), y, x)
		return
	}
	a.encode(encoding(0xf7).sized(s), 0, x)
	a.immediate(s, y)
}

// Mov copies src to dst, of which at most one is in memory. Vector registers are allowed on either side.
func (a *Assembler) Mov(s Size, dst, src Operand) {
	switch {
	case dst.IsVector() || src.IsVector():
		a.movVector(s, dst, src)
	case src.IsReg():
		a.encode(encoding(0x89).sized(s), src, dst)
	case src.IsMem():
		a.encode(encoding(0x8b).sized(s), dst, src)
	case dst.IsReg() && (s == L || s == Q && src.Value() >= 0):
		a.inOpcode(0xb8, dst)
		a.immediate(L, src)
	default:
		a.encode(encoding(0xc7).sized(s), 0, dst)
		a.immediate(s, src)
	}
}

// MovImm loads any 64-bit constant in the shortest way that leaves the flags alone.
func (a *Assembler) MovImm(dst Reg, v int64) {
	switch {
	case uint64(v) <= math.MaxUint32:
		a.Mov(L, dst, Imm(int32(v)))
	case v == int64(int32(v)):
		a.Mov(Q, dst, Imm(int32(v)))
	default:
		a.inOpcode(0xb8|rexW, dst)
		a.Data(Q, uint64(v))
	}
}

// Movzx loads a value of size from and clears the rest of dst.
func (a *Assembler) Movzx(from Size, dst Reg, src Operand) {
	if from >= L {
		a.Mov(from, dst, src)
		return
	}
	a.encode((map0F|0xb7).sized(from)&^(word|byteReg), dst, src)
}

// Movsx loads a value of size from and extends its sign to size to.
func (a *Assembler) Movsx(to, from Size, dst Reg, src Operand) {
	if from == L {
		a.encode(0x63|rexW, dst, src)
		return
	}
	a.encode(((map0F | 0xbf).sized(from) &^ (word | byteReg)).widened(to), dst, src)
}

// Lea loads the address of src.
func (a *Assembler) Lea(s Size, dst Reg, src Operand) { a.encode(encoding(0x8d).widened(s), dst, src) }

// Shift is a shift or a rotation.
type Shift uint8

// The shifts, in the processor's numbering.
const (
	ROL Shift = 0
	ROR Shift = 1
	SHL Shift = 4
	SHR Shift = 5
	SAR Shift = 7
)

// Shift shifts dst by count, which is an immediate or RCX.
func (a *Assembler) Shift(op Shift, s Size, dst, count Operand) {
	switch count {
	case RCX:
		a.encode(encoding(0xd3).sized(s)&^byteReg, Operand(op), dst)
	case Imm(1):
		a.encode(encoding(0xd1).sized(s)&^byteReg, Operand(op), dst)
	default:
		a.encode(encoding(0xc1).sized(s)&^byteReg, Operand(op), dst)
		a.immediate(B, count)
	}
}

// ShiftX is SHL, SHR or SAR by any register, leaving the flags alone. It needs BMI2.
func (a *Assembler) ShiftX(op Shift, s Size, dst Reg, src Operand, count Reg) {
	prefix := [...]encoding{SHL: pre66, SHR: preF2, SAR: preF3}[op]
	a.vex((prefix | map0F38 | 0xf7).widened(s), s, dst, count, src)
}

// Unary is an instruction with one explicit operand: its opcode, and its extension in the third byte.
type Unary uint32

// The unary instructions. The multiplications and divisions also use RDX:RAX.
const (
	INC  Unary = 0<<16 | 0xff
	DEC  Unary = 1<<16 | 0xff
	NOT  Unary = 2<<16 | 0xf7
	NEG  Unary = 3<<16 | 0xf7
	MUL  Unary = 4<<16 | 0xf7
	IMUL Unary = 5<<16 | 0xf7
	DIV  Unary = 6<<16 | 0xf7
	IDIV Unary = 7<<16 | 0xf7
)

// Unary applies op to x.
func (a *Assembler) Unary(op Unary, s Size, x Operand) {
	a.encode(encoding(op&0xff).sized(s)&^byteReg, Operand(op>>16), x)
}

// Imul multiplies dst by src.
func (a *Assembler) Imul(s Size, dst Reg, src Operand) {
	if src.IsImm() {
		a.ImulImm(s, dst, dst, src.Value())
		return
	}
	a.encode((map0F | 0xaf).widened(s), dst, src)
}

// ImulImm sets dst to src times v.
func (a *Assembler) ImulImm(s Size, dst Reg, src Operand, v int32) {
	opcode, width := encoding(0x69), s
	if fitsByte(v) {
		opcode, width = 0x6b, B
	}
	a.encode(opcode.widened(s), dst, src)
	a.immediate(width, Imm(v))
}

// Count is an instruction that counts or finds bits.
type Count encoding

// The counting instructions.
const (
	BSF    = Count(map0F | 0xbc)
	BSR    = Count(map0F | 0xbd)
	TZCNT  = Count(preF3 | map0F | 0xbc)
	LZCNT  = Count(preF3 | map0F | 0xbd)
	POPCNT = Count(preF3 | map0F | 0xb8)
)

// Count sets dst to op of src.
func (a *Assembler) Count(op Count, s Size, dst Reg, src Operand) {
	a.encode(encoding(op).widened(s), dst, src)
}

// BitTest is an instruction that copies one bit to the carry flag.
type BitTest uint8

// The bit tests; the last three then set, reset or complement the bit.
const (
	BT BitTest = 4 + iota
	BTS
	BTR
	BTC
)

// BitTest applies op to the bit of x that a register or an immediate numbers.
func (a *Assembler) BitTest(op BitTest, s Size, x, bit Operand) {
	if bit.IsReg() {
		a.encode((map0F | 0x83 | encoding(op)<<3).widened(s), bit, x)
		return
	}
	a.encode((map0F | 0xba).widened(s), Operand(op), x)
	a.immediate(B, bit)
}

// Bswap reverses the 4 or 8 bytes of r.
func (a *Assembler) Bswap(s Size, r Reg) { a.inOpcode((map0F | 0xc8).widened(s), r) }

// Crc32 adds src to the CRC-32C in dst. It needs SSE4.2.
func (a *Assembler) Crc32(s Size, dst Reg, src Operand) {
	a.encode((preF2|map0F38|0xf1).sized(s)&^byteReg, dst, src)
}

// Set sets the byte dst to 1 if c holds, and else to 0.
func (a *Assembler) Set(c Cond, dst Operand) { a.encode(map0F|0x90|encoding(c)|byteRM, 0, dst) }

// Cmov copies src to dst if c holds.
func (a *Assembler) Cmov(c Cond, s Size, dst Reg, src Operand) {
	a.encode((map0F | 0x40 | encoding(c)).widened(s), dst, src)
}

// Xchg exchanges x and r, atomically if x is in memory.
func (a *Assembler) Xchg(s Size, x Operand, r Reg) { a.encode(encoding(0x87).sized(s), r, x) }

// LockCmpxchg atomically stores r in x if x equals RAX, and else loads x into RAX. Equal means stored.
func (a *Assembler) LockCmpxchg(s Size, x Operand, r Reg) {
	a.Op(LOCK)
	a.encode((map0F | 0xb1).sized(s), r, x)
}

// LockXadd atomically adds r to x and leaves the old x in r.
func (a *Assembler) LockXadd(s Size, x Operand, r Reg) {
	a.Op(LOCK)
	a.encode((map0F | 0xc1).sized(s), r, x)
}

// Push pushes a register, a word of memory or an immediate.
func (a *Assembler) Push(x Operand) {
	switch {
	case x.IsReg():
		a.inOpcode(0x50, x)
	case x.IsMem():
		a.encode(0xff, 6, x)
	case fitsByte(x.Value()):
		a.Data(2, 0x6a|uint64(x>>32)<<8)
	default:
		a.Data(5, 0x68|uint64(x>>32)<<8)
		a.note(x)
	}
}

// Pop pops into a register or a word of memory.
func (a *Assembler) Pop(x Operand) {
	if x.IsReg() {
		a.inOpcode(0x58, x)
		return
	}
	a.encode(0x8f, 0, x)
}

// Call calls the 64-bit address that a register or memory holds.
func (a *Assembler) Call(x Operand) { a.encode(0xff, 2, x) }

// Jmp goes to the 64-bit address that a register or memory holds.
func (a *Assembler) Jmp(x Operand) { a.encode(0xff, 4, x) }

// Ret returns.
func (a *Assembler) Ret() { a.Data(1, 0xc3) }

// Prefetch brings the line at x into every level of the cache.
func (a *Assembler) Prefetch(x Operand) { a.encode(map0F|0x18, 1, x) }

// Plain is an instruction or prefix without operands: its bytes, and their number in the top byte.
type Plain uint32

// The instructions without operands.
const (
	NOP        Plain = 1<<24 | 0x90
	INT3       Plain = 1<<24 | 0xcc
	LEAVE      Plain = 1<<24 | 0xc9
	LOCK       Plain = 1<<24 | 0xf0
	CDQ        Plain = 1<<24 | 0x99
	CQO        Plain = 2<<24 | 0x9948
	UD2        Plain = 2<<24 | 0x0b0f
	PAUSE      Plain = 2<<24 | 0x90f3
	SYSCALL    Plain = 2<<24 | 0x050f
	RDTSC      Plain = 2<<24 | 0x310f
	CPUID      Plain = 2<<24 | 0xa20f
	MFENCE     Plain = 3<<24 | 0xf0ae0f
	REPMOVSB   Plain = 2<<24 | 0xa4f3
	REPMOVSQ   Plain = 3<<24 | 0xa548f3
	REPSTOSB   Plain = 2<<24 | 0xaaf3
	REPSTOSQ   Plain = 3<<24 | 0xab48f3
	VZEROUPPER Plain = 3<<24 | 0x77f8c5
	FPREM      Plain = 2<<24 | 0xf8d9
	FNSTSW     Plain = 2<<24 | 0xe0df // into AX
	FPOP       Plain = 2<<24 | 0xd8dd // FSTP ST(0)
)

// Op appends an instruction without operands.
func (a *Assembler) Op(op Plain) { a.Data(Size(op>>24), uint64(op)) }
