package intrinsic

import (
	"bytes"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/masm"
)

// Base64 (RFC 4648) turns groups of three bytes into four digits, eight groups to a vector. Both
// directions take the arguments (in, offset, end, out, offset, isURL).

const (
	base64In, base64Out, base64Groups, base64Table = RAX, RBX, RBP, R14

	alphanumerics = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
)

func (k *kernel) byAlphabet(code func(k *kernel, alphabet string)) {
	url := k.NewLabel()
	k.Test(B, masm.Arg(6), masm.Arg(6))
	k.Jump(NotZero, url)
	code(k, alphanumerics+"+/")
	k.Bind(url)
	code(k, alphanumerics+"-_")
}

// base64Input checks the input, and leaves its length in base64Groups.
func (k *kernel) base64Input() {
	k.Mov(L, base64Groups, masm.Arg(3))
	k.Sub(L, base64Groups, masm.Arg(2))
	k.span(base64In, masm.Arg(1), masm.Arg(2), base64Groups, B)
}

// third divides an unsigned int by three.
func (k *kernel) third(r Reg) {
	k.MovImm(R10, 1<<33/3+1)
	k.Imul(Q, r, R10)
	k.Shift(SHR, Q, r, Imm(33))
}

func (k *kernel) base64Loop(groups, in, out int32, body func()) {
	k.strides(base64Groups, groups, func() {
		body()
		k.Add(Q, base64In, Imm(groups*in))
		k.Add(Q, base64Out, Imm(groups*out))
	})
}

func (k *kernel) base64Encode(alphabet string) {
	k.base64Input()
	k.Mov(L, R14, base64Groups)
	k.third(base64Groups)
	k.ImulImm(L, R10, base64Groups, 3)
	k.Cmp(L, R10, R14)
	k.Jump(NotEqual, k.decline)
	k.ImulImm(L, R14, base64Groups, 4)
	k.span(base64Out, masm.Arg(4), masm.Arg(5), R14, B)

	// Each int gets a group as two big-endian shorts. The upper half is loaded from byte 8.
	var spread []byte
	for group := range byte(8) {
		at := 3*group - group/4*8
		spread = append(spread, at+1, at, at+2, at+1)
	}
	// A value's class is 0 for a capital, 1 for a small letter, and one of its own from 52 on.
	offsets := [16]byte{alphabet[0], alphabet[26] - 26}
	for value := byte(52); value < 64; value++ {
		offsets[value-50] = alphabet[value] - value
	}
	k.loadPattern(YMM, X3, string(offsets[:]))
	k.base64Loop(8, 3, 4, func() {
		k.MovV(XMM, X0, At(base64In, 0))
		k.controlled(VINSERTI128, YMM, X0, X0, At(base64In, 8), 1)
		k.withPattern(PSHUFB, YMM, X0, X0, string(spread))
		// Multiplications shift each short by its own count.
		k.withPattern(PAND, YMM, X1, X0, little[uint16](63<<10, 63<<6))
		k.withPattern(VPMULHUW, YMM, X1, X1, little[uint16](1<<6, 1<<10))
		k.withPattern(PAND, YMM, X0, X0, little[uint16](63<<4, 63))
		k.withPattern(VPMULLW, YMM, X0, X0, little[uint16](1<<4, 1<<8))
		k.PackedV(POR, YMM, X0, X0, X1)
		k.withPattern(VPSUBUSB, YMM, X1, X0, little[uint8](51))
		k.withPattern(PCMPGTB, YMM, X2, X0, little[uint8](25))
		k.PackedV(VPSUBB, YMM, X1, X1, X2)
		k.PackedV(PSHUFB, YMM, X1, X3, X1)
		k.PackedV(VPADDB, YMM, X0, X0, X1)
		k.MovV(YMM, At(base64Out, 0), X0)
	})
	k.LeaLabel(base64Table, k.table(alphabet))
	k.base64Loop(1, 3, 4, func() {
		k.Movzx(W, RCX, At(base64In, 0))
		k.Bswap(L, RCX)
		k.Shift(SHR, L, RCX, Imm(8))
		k.Or(B, RCX, At(base64In, 2))
		for i := range int32(4) {
			k.Rorx(L, RDX, RCX, int(18-6*i))
			k.And(L, RDX, Imm(63))
			k.Movzx(B, RDX, Indexed(base64Table, RDX, 1, 0))
			k.Mov(B, At(base64Out, i), RDX)
		}
	})
	k.finish()
}

// base64Decode stops before the first group that is not four digits, and returns the bytes written.
func (k *kernel) base64Decode(alphabet string) {
	const first = R8
	k.base64Input()
	k.Shift(SHR, L, base64Groups, Imm(2))
	k.span(base64Out, masm.Arg(4), masm.Arg(5), Imm(0), B)
	k.Mov(L, RCX, k.Field(masm.Arg(4), heap.LengthOffset))
	k.Sub(L, RCX, masm.Arg(5))
	k.third(RCX)
	k.atMost(base64Groups, RCX)
	k.Mov(Q, first, base64Out)

	// A character is a digit unless its column in ASCII's chart has the bit of its row. No digit
	// is in row 0, and all in a row have the same offset from their values, except the last digit.
	const rowBits = "\x01\x02\x04\x08\x10\x20\x40\x80\x01\x01\x01\x01\x01\x01\x01\x01"
	values, columns, offsets := bytes.Repeat([]byte{0xff}, 256), bytes.Repeat([]byte{0xff}, 16), make([]byte, 16)
	for value, c := range []byte(alphabet) {
		values[c] = byte(value)
		if columns[c&15] &^= rowBits[c>>4]; value < 63 {
			offsets[c>>4] = byte(value) - c
		}
	}
	k.loadPattern(YMM, X4, rowBits)
	k.loadPattern(YMM, X5, string(columns))
	k.loadPattern(YMM, X6, string(offsets))
	k.loadPattern(YMM, X7, little[uint32](0, 1, 2, 4, 5, 6, 3, 7))
	k.loadPattern(YMM, X8, "\x0f")
	single, done := k.NewLabel(), k.NewLabel()
	k.base64Loop(8, 4, 3, func() {
		k.MovV(YMM, X0, At(base64In, 0))
		k.ShiftLanes(VPSRLD, YMM, X1, X0, Imm(4))
		k.PackedV(PAND, YMM, X1, X1, X8)
		k.PackedV(PAND, YMM, X2, X0, X8)
		k.PackedV(PSHUFB, YMM, X2, X5, X2)
		k.PackedV(PSHUFB, YMM, X3, X4, X1)
		k.PackedV(PTEST, YMM, X2, X0, X3)
		k.Jump(NotZero, single)
		k.withPattern(PCMPEQB, YMM, X2, X0, alphabet[63:])
		k.PackedV(PSHUFB, YMM, X1, X6, X1)
		k.PackedV(VPADDB, YMM, X0, X0, X1)
		k.PackedV(POR, YMM, X0, X0, X2)
		k.withPattern(PAND, YMM, X0, X0, little[uint8](63))
		k.withPattern(VPMADDUBSW, YMM, X0, X0, little[uint8](1<<6, 1))
		k.withPattern(VPMADDWD, YMM, X0, X0, little[uint16](1<<12, 1))
		k.withPattern(PSHUFB, YMM, X0, X0, little[uint8](2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12, 0, 0, 0, 0))
		k.PackedV(VPERMD, YMM, X0, X7, X0)
		k.MovV(XMM, At(base64Out, 0), X0)
		k.HighHalf(YMM, X0, X0)
		k.MovV(Q, At(base64Out, 16), X0)
	})
	k.Bind(single)
	k.LeaLabel(base64Table, k.table(string(values)))
	k.base64Loop(1, 4, 3, func() {
		k.Xor(L, RCX, RCX)
		for i := range int32(4) {
			k.Movzx(B, RDX, At(base64In, i))
			k.Movsx(L, B, RDX, Indexed(base64Table, RDX, 1, 0))
			k.Shift(SHL, L, RCX, Imm(6))
			k.Or(L, RCX, RDX)
		}
		k.Jump(Sign, done)
		k.Mov(B, At(base64Out, 2), RCX)
		k.Shift(SHL, L, RCX, Imm(8))
		k.Bswap(L, RCX)
		k.Mov(W, At(base64Out, 0), RCX)
	})
	k.Bind(done)
	k.Mov(Q, RAX, base64Out)
	k.Sub(Q, RAX, first)
	k.finish()
}
