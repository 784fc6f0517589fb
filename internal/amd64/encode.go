package amd64

import "encoding/binary"

// An encoding is an opcode byte and what must surround it.
type encoding uint32

const (
	map0F   encoding = 1 << 8
	map0F38 encoding = 2 << 8
	map0F3A encoding = 3 << 8
	pre66   encoding = 1 << 10
	preF3   encoding = 2 << 10
	preF2   encoding = 3 << 10
	rexW    encoding = 1 << 12
	word    encoding = 1 << 13 // needs the operand-size prefix
	byteReg encoding = 1 << 14 // the reg field names a byte register
	byteRM  encoding = 1 << 15 // the r/m field names a byte register

	mapBits    = 3 << 8
	prefixBits = 3 << 10
)

// widened returns e for operands of 2, 4 or 8 bytes.
func (e encoding) widened(s Size) encoding { return e | encoding(s&Q)<<9 | encoding(s&W)<<12 }

// sized is widened for an opcode whose lowest bit is clear in its byte form.
func (e encoding) sized(s Size) encoding {
	if s == B {
		return e&^1 | byteReg | byteRM
	}
	return e.widened(s)
}

// extensions returns the R, X and B bits, as they lie in a REX prefix.
func extensions(reg, rm Operand) byte { return byte(reg&8>>1 | rm>>(indexShift+2)&2 | rm&8>>3) }

// encode appends an instruction that has a ModRM byte. reg is a register or an opcode extension.
func (a *Assembler) encode(e encoding, reg, rm Operand) {
	b, n := a.next(), uint(0)
	rex := extensions(reg, rm) | byte(e&rexW>>9)
	if e&(word|prefixBits|byteReg|byteRM) != 0 {
		if e&word != 0 {
			b[0], n = 0x66, 1
		}
		if p := e & prefixBits >> 10; p != 0 {
			b[n] = "\x00\x66\xf3\xf2"[p]
			n++
		}
		// Without a REX prefix, numbers 4 to 7 mean AH, CH, DH and BH.
		if e&byteReg != 0 && reg >= RSP || e&byteRM != 0 && rm >= RSP && rm.IsReg() {
			rex |= 0x40
		}
	}
	if rex != 0 {
		b[n] = 0x40 | rex
		n++
	}
	if m := e & mapBits; m != 0 {
		b[n] = 0x0f
		n++
		if m != map0F {
			b[n] = 0x38 | byte(m>>7)&2
			n++
		}
	}
	b[n] = byte(e)
	a.n += int(n + 1 + modRM(b[n+1:], reg, rm))
	a.note(rm)
}

// vex appends an instruction with a VEX prefix, whose second source is v.
func (a *Assembler) vex(e encoding, s Size, reg, v, rm Operand) {
	if s == ZMM {
		a.evex(e, reg, v, rm)
		return
	}
	b, n := a.next(), uint(3)
	inverted := ^extensions(reg, rm) << 5
	last := byte(^v&15)<<3 | byte(s&YMM)>>3 | byte(e&prefixBits>>10)
	if e&(mapBits|rexW) == map0F && inverted&0x60 == 0x60 {
		b[0], b[1], n = 0xc5, inverted&0x80|last, 2
	} else {
		b[0], b[1], b[2] = 0xc4, inverted|byte(e&mapBits>>8), byte(e&rexW>>5)|last
	}
	b[n] = byte(e)
	a.n += int(n + 1 + modRM(b[n+1:], reg, rm))
	a.note(rm)
}

// evex appends an instruction on whole 64-byte vectors, without a mask.
func (a *Assembler) evex(e encoding, reg, v, rm Operand) {
	b := a.next()
	b[0], b[1] = 0x62, ^extensions(reg, rm)<<5|0x10|byte(e&mapBits>>8)
	b[2], b[3], b[4] = byte(e&rexW>>5)|byte(^v&15)<<3|4|byte(e&prefixBits>>10), 0x48, byte(e)
	if rm.Value() == 0 {
		a.n += int(5 + modRM(b[5:], reg, rm))
		return
	}
	// A displacement of one byte would be scaled by the operand's size, so it always gets four.
	a.n += int(5 + modRM(b[5:], reg, rm.Plus(1<<30-rm.Value())))
	a.Patch32(a.n, rm.Value())
}

// modRM writes the ModRM byte and any SIB byte and displacement, and returns their length.
func modRM(b []byte, reg, rm Operand) uint {
	_ = b[7]
	first, base := byte(reg&7)<<3, byte(rm&7)
	if rm.IsReg() {
		b[0] = 0xc0 | first | base
		return 1
	}
	disp, dispLen := rm.Value(), uint(4)
	switch {
	case rm&noBase != 0:
		base = 5
	case disp == 0 && base != 5:
		dispLen = 0
	case fitsByte(disp):
		first, dispLen = first|0x40, 1
	default:
		first |= 0x80
	}
	if rm&(hasIndex|noBase) == 0 && base != 4 {
		b[0] = first | base
		binary.LittleEndian.PutUint32(b[1:], uint32(disp))
		return 1 + dispLen
	}
	index := byte(4)
	if rm&hasIndex != 0 {
		index = byte(rm>>indexShift) & 7
	}
	b[0], b[1] = first|4, byte(rm>>scaleShift)<<6|index<<3|base
	binary.LittleEndian.PutUint32(b[2:], uint32(disp))
	return 2 + dispLen
}

// inOpcode appends an instruction whose register is part of the opcode.
func (a *Assembler) inOpcode(e encoding, r Reg) {
	if rex := uint64(r&8>>3) | uint64(e&rexW>>9); rex != 0 {
		a.Data(1, 0x40|rex)
	}
	if e&map0F != 0 {
		a.Data(1, 0x0f)
	}
	a.Data(1, uint64(e)|uint64(r&7))
}

func (a *Assembler) immediate(s Size, v Operand) {
	if a.Data(min(s, L), uint64(v>>32)); s >= L {
		a.note(v)
	}
}

func fitsByte(v int32) bool { return v == int32(int8(v)) }
