package amd64

// Mulx sets hi and lo to the unsigned product of RDX and src, leaving the flags alone. It needs BMI2.
func (a *Assembler) Mulx(hi, lo Reg, src Operand) { a.vex(preF2|map0F38|rexW|0xf6, Q, hi, lo, src) }

// Adcx adds src and the carry flag to dst, and changes no other flag. It needs ADX.
func (a *Assembler) Adcx(dst Reg, src Operand) { a.encode(pre66|map0F38|rexW|0xf6, dst, src) }

// Adox is Adcx with the overflow flag for a carry.
func (a *Assembler) Adox(dst Reg, src Operand) { a.encode(preF3|map0F38|rexW|0xf6, dst, src) }

// Rorx sets dst to src rotated right, leaving the flags alone. It needs BMI2.
func (a *Assembler) Rorx(s Size, dst Reg, src Operand, count int) {
	a.vex((preF2 | map0F3A | 0xf0).widened(s), s, dst, 0, src)
	a.Data(B, uint64(count))
}

// Andn sets dst to the bits of y that x lacks. It needs BMI1.
func (a *Assembler) Andn(s Size, dst, x Reg, y Operand) {
	a.vex((map0F38 | 0xf2).widened(s), s, dst, x, y)
}

// MovV is Mov to or from a vector register in the AVX form, which is free to mix with YMM instructions.
func (a *Assembler) MovV(s Size, dst, src Operand) {
	var store encoding
	if !dst.IsVector() {
		dst, src, store = src, dst, 0x10
	}
	if s >= XMM {
		a.vex(preF3|map0F|0x6f|store, s, dst, 0, src)
	} else {
		a.vex((pre66 | map0F | 0x6e | store).widened(s), s, dst, 0, src)
	}
}

// LaneShift shifts each lane of a vector: its opcode with an immediate count, that opcode's
// extension, and its opcode with the count in a vector register.
type LaneShift uint32

// The shifts of lanes.
const (
	VPSRLW LaneShift = 0x71 | 2<<8 | 0xd1<<16
	VPSRLD LaneShift = 0x72 | 2<<8 | 0xd2<<16
	VPSRAD LaneShift = 0x72 | 4<<8 | 0xe2<<16
	VPSLLD LaneShift = 0x72 | 6<<8 | 0xf2<<16
	VPSRLQ LaneShift = 0x73 | 2<<8 | 0xd3<<16
	VPSLLQ LaneShift = 0x73 | 6<<8 | 0xf3<<16
)

// ShiftLanes sets dst to src shifted by an immediate or by the low 64 bits of a vector register.
func (a *Assembler) ShiftLanes(op LaneShift, s Size, dst, src Reg, count Operand) {
	if count.IsImm() {
		a.vex(pre66|map0F|encoding(op&0xff), s, Operand(op>>8&7), dst, src)
		a.immediate(B, count)
	} else {
		a.vex(pre66|map0F|encoding(op>>16), s, dst, src, count)
	}
}

// HighHalf copies the upper half of a YMM or ZMM register to a register or memory.
func (a *Assembler) HighHalf(s Size, dst Operand, src Reg) {
	if s == ZMM {
		a.evex(pre66|map0F3A|rexW|0x3b, src, 0, dst)
	} else {
		a.vex(pre66|map0F3A|0x39, s, src, 0, dst)
	}
	a.Data(B, 1)
}

const sse3A = Packed(pre66 | map0F3A)

// More packed instructions. The SHA ones have only the SSE form.
const (
	VPADDQ         = PADDQ | Packed(rexW) // as AVX-512 needs it
	VPSUBUSB       = sse2 | 0xd8
	VPMULLW        = sse2 | 0xd5
	VPMULHUW       = sse2 | 0xe4
	VPMADDWD       = sse2 | 0xf5
	VPSADBW        = sse2 | 0xf6
	VPSUBB         = sse2 | 0xf8
	VPADDB         = sse2 | 0xfc
	VPUNPCKHQDQ    = sse2 | 0x6d
	VPMADDUBSW     = sse4 | 0x04
	VPMOVSXBD      = sse4 | 0x21
	VPMOVSXWD      = sse4 | 0x23
	VPERMD         = sse4 | 0x36
	VBROADCASTI128 = sse4 | 0x5a // from memory
	AESENC         = sse4 | 0xdc
	AESENCLAST     = sse4 | 0xdd
	AESDEC         = sse4 | 0xde
	AESDECLAST     = sse4 | 0xdf
	SHA1NEXTE      = Packed(map0F38 | 0xc8)
	SHA1MSG1       = Packed(map0F38 | 0xc9)
	SHA1MSG2       = Packed(map0F38 | 0xca)
	SHA256RNDS2    = Packed(map0F38 | 0xcb) // also reads X0
	SHA256MSG1     = Packed(map0F38 | 0xcc)
	SHA256MSG2     = Packed(map0F38 | 0xcd)

	// These take a control byte.
	VPALIGNR     = sse3A | 0x0f
	VPEXTRD      = sse3A | 0x16 // from the first operand to the last
	VINSERTI128  = sse3A | 0x38
	PCLMULQDQ    = sse3A | 0x44
	VINSERTI64X4 = sse3A | 0x3a | Packed(rexW)
	VSHUFI32X4   = sse3A | 0x43
	SHA1RNDS4    = Packed(map0F3A | 0xcc)
)

// Loop counts RCX down and goes back to l, at most 126 bytes away, unless that makes it zero. It leaves the flags alone.
func (a *Assembler) Loop(l Label) {
	a.Data(2, 0xe2)
	a.fix(shortToLabel, int32(l))
}
