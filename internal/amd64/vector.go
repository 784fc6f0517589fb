package amd64

// Scalar is an SSE instruction on one float (size L) or one double (size Q).
type Scalar uint8

// The scalar instructions. FCVT converts from the given size to the other.
const (
	FSQRT Scalar = 0x51
	FADD  Scalar = 0x58
	FMUL  Scalar = 0x59
	FCVT  Scalar = 0x5a
	FSUB  Scalar = 0x5c
	FMIN  Scalar = 0x5d
	FDIV  Scalar = 0x5e
	FMAX  Scalar = 0x5f
)

func scalar(s Size) encoding { return map0F | preF3 | encoding(s&Q)<<7 }

// Scalar applies op to dst and src.
func (a *Assembler) Scalar(op Scalar, s Size, dst Reg, src Operand) {
	a.encode(scalar(s)|encoding(op), dst, src)
}

// ScalarV sets dst to op of x and y. It needs AVX.
func (a *Assembler) ScalarV(op Scalar, s Size, dst, x Reg, y Operand) {
	a.vex(scalar(s)|encoding(op), XMM, dst, x, y)
}

// Ucomis compares two floats or doubles as unsigned integers compare; NaN sets Parity, Below and Equal.
func (a *Assembler) Ucomis(s Size, x Reg, y Operand) { a.encode(map0F|0x2e|encoding(s&Q)<<7, x, y) }

// IntToFloat converts an integer of size from to a float or double, keeping the rest of dst.
func (a *Assembler) IntToFloat(to, from Size, dst Reg, src Operand) {
	a.encode((scalar(to) | 0x2a).widened(from), dst, src)
}

// FloatToInt truncates a float or double; NaN and values out of range give the least integer.
func (a *Assembler) FloatToInt(to, from Size, dst Reg, src Operand) {
	a.encode((scalar(from) | 0x2c).widened(to), dst, src)
}

// Rounding is the direction in which Round goes.
type Rounding uint8

// The directions, each with the inexact exception suppressed.
const (
	ToEven Rounding = 8 + iota
	Down
	Up
	ToZero
)

// Round rounds a float or double to a whole number. It needs SSE4.1.
func (a *Assembler) Round(mode Rounding, s Size, dst Reg, src Operand) {
	a.encode(pre66|map0F3A|0x0a|encoding(s>>3), dst, src)
	a.Data(B, uint64(mode))
}

// Fma adds x times y to dst, rounding once. It needs FMA.
func (a *Assembler) Fma(s Size, dst, x Reg, y Operand) {
	a.vex((pre66 | map0F38 | 0xb9).widened(s), XMM, dst, x, y)
}

// Fld pushes the float or double at src on the x87 stack.
func (a *Assembler) Fld(s Size, src Operand) { a.encode(0xd9|encoding(s&Q)>>1, 0, src) }

// Fstp pops the x87 stack into the float or double at dst.
func (a *Assembler) Fstp(s Size, dst Operand) { a.encode(0xd9|encoding(s&Q)>>1, 3, dst) }

// movVector moves 4, 8, 16 or 32 bytes, which need not be aligned.
func (a *Assembler) movVector(s Size, dst, src Operand) {
	var store encoding
	if !dst.IsVector() {
		dst, src, store = src, dst, 1
	}
	switch {
	case s == YMM:
		a.vex(map0F|0x10|store, s, dst, 0, src)
	case src.IsVector():
		a.encode(map0F|0x28, dst, src)
	case s == XMM:
		a.encode(map0F|0x10|store, dst, src)
	case src.IsMem():
		a.encode(scalar(s)|0x10|store, dst, src)
	default:
		a.encode((pre66 | map0F | 0x6e | store<<4).widened(s), dst, src)
	}
}

// Packed is an instruction on whole vectors.
type Packed encoding

const (
	sse2 = Packed(pre66 | map0F)
	sse4 = Packed(pre66 | map0F38)
)

// The packed instructions. The broadcasts and permutations exist only with AVX2.
const (
	ANDPS        = Packed(map0F | 0x54)
	ORPS         = Packed(map0F | 0x56)
	XORPS        = Packed(map0F | 0x57)
	PUNPCKLBW    = sse2 | 0x60
	PUNPCKLWD    = sse2 | 0x61
	PCMPGTB      = sse2 | 0x64
	PACKUSWB     = sse2 | 0x67
	PUNPCKHBW    = sse2 | 0x68
	PUNPCKLQDQ   = sse2 | 0x6c
	PCMPEQB      = sse2 | 0x74
	PCMPEQW      = sse2 | 0x75
	PCMPEQD      = sse2 | 0x76
	PADDQ        = sse2 | 0xd4
	PMOVMSKB     = sse2 | 0xd7 // into a general register
	PAND         = sse2 | 0xdb
	POR          = sse2 | 0xeb
	PXOR         = sse2 | 0xef
	PSUBD        = sse2 | 0xfa
	PADDD        = sse2 | 0xfe
	PSHUFB       = sse4 // opcode 0
	PTEST        = sse4 | 0x17
	PMOVZXBW     = sse4 | 0x30
	PMOVZXBD     = sse4 | 0x31
	PMOVZXWD     = sse4 | 0x33
	PMULLD       = sse4 | 0x40
	VPBROADCASTD = sse4 | 0x58
	VPBROADCASTQ = sse4 | 0x59
	VPBROADCASTB = sse4 | 0x78
	VPBROADCASTW = sse4 | 0x79

	// These take a control byte, which the caller appends with [Assembler.Data].
	PSHUFD  = sse2 | 0x70
	PSHUFLW = Packed(preF2 | map0F | 0x70)
	VPERMQ  = Packed(pre66 | map0F3A | rexW)
)

// Packed applies op to dst and src in its SSE form, in which 16 bytes of memory must be aligned.
func (a *Assembler) Packed(op Packed, dst Reg, src Operand) { a.encode(encoding(op), dst, src) }

// PackedV sets dst to op of x and y, in the AVX form of size XMM or YMM.
// An instruction with one source takes it as y, and X0 as x.
func (a *Assembler) PackedV(op Packed, s Size, dst, x Reg, y Operand) {
	a.vex(encoding(op), s, dst, x, y)
}
