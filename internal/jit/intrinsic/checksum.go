package intrinsic

import (
	"hash/crc32"
	"strings"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/jit/masm"
)

// The checksums keep their arguments to the end, because reading a mapped file can fault.

const checksum, checkedData, checkedLeft = RAX, RBX, RBP

// findChecked takes the arguments (sum, array or address, offset, length or end).
func (k *kernel) findChecked(hasEnd bool) {
	direct, offset, length := strings.HasPrefix(k.method.Descriptor, "(IJ"), masm.Arg(2), masm.Arg(3)
	if direct {
		offset, length = masm.Arg(3), masm.Arg(4)
	}
	if k.Mov(L, checkedLeft, length); hasEnd {
		k.Sub(L, checkedLeft, offset)
	}
	if direct {
		k.Movsx(Q, L, checkedLeft, checkedLeft)
		k.Movsx(Q, L, checkedData, offset)
		k.Add(Q, checkedData, masm.Arg(1))
	} else {
		k.span(checkedData, masm.Arg(1), offset, checkedLeft, B)
	}
	k.Mov(L, checksum, masm.Arg(0))
}

// A reflected CRC is the message, as a little-endian polynomial in y, divided by y once for each
// of its bits, modulo the generator. A crcPolynomial is the generator without its constant term, over y.
type crcPolynomial uint32

// inverse returns 1/y to the power n.
func (p crcPolynomial) inverse(n int) uint64 {
	power := uint64(1)
	for range n {
		power = power>>1 ^ power&1*uint64(p)
	}
	return power
}

// cancellers returns what a long is multiplied by to find the multiple of the generator that
// cancels it, and the generator.
func (p crcPolynomial) cancellers() string {
	var quotient uint64
	for i := range 64 {
		quotient |= p.inverse(i) & 1 << i
	}
	return little(quotient, uint64(p)<<1|1)
}

// crcAbsorb adds a value of up to 8 bytes to the CRC.
func (k *kernel) crcAbsorb(p crcPolynomial, s Size, value Operand) {
	if p == crc32.Castagnoli {
		k.Crc32(s, checksum, value)
		return
	}
	k.Movzx(s, R10, value)
	k.Xor(Q, R10, checksum)
	if s < Q {
		k.Shift(SHL, Q, R10, Imm(64-8*int32(s)))
		k.Shift(SHR, Q, checksum, Imm(8*int32(s)))
	}
	k.MovV(Q, X5, R10)
	k.loadPattern(XMM, X6, p.cancellers())
	k.controlled(PCLMULQDQ, XMM, X5, X5, X6, lowByLow)
	k.controlled(PCLMULQDQ, XMM, X5, X5, X6, lowByHigh)
	if s == Q {
		k.controlled(VPEXTRD, XMM, X5, X0, checksum, 2)
	} else {
		k.controlled(VPEXTRD, XMM, X5, X0, R10, 2)
		k.Xor(L, checksum, R10)
	}
}

// crcBytes folds vectors of the message onto later ones until 16 bytes stand for all that came before.
func (k *kernel) crcBytes(p crcPolynomial) {
	const lanes, factors = 4, X7
	s := k.width()
	stride := lanes * int32(s)
	distance := func(s Size, bytes int32) {
		k.loadPattern(s, factors, little(p.inverse(8*int(bytes)), p.inverse(8*int(bytes)-64)))
	}
	fold := func(s Size, r Reg, onto Operand) {
		k.controlled(PCLMULQDQ, s, X5, r, factors, lowByLow)
		k.controlled(PCLMULQDQ, s, r, r, factors, highByHigh)
		k.xorInto(s, X5, onto)
		k.xorInto(s, r, X5)
	}
	begin := func(s Size, count Reg, tooShort Label) {
		k.Cmp(Q, checkedLeft, Imm(2*int32(count)*int32(s)))
		k.Jump(Less, tooShort)
		eachVector(s, count, func(r Reg, at int32) { k.MovV(s, r, At(checkedData, at)) })
		k.MovV(L, X5, checksum)
		k.xorInto(s, X0, X5)
		k.Add(Q, checkedData, Imm(int32(count)*int32(s)))
		k.Sub(Q, checkedLeft, Imm(int32(count)*int32(s)))
	}
	short, oneLane, tail := k.NewLabel(), k.NewLabel(), k.NewLabel()
	begin(s, lanes, short)
	distance(s, stride)
	k.strides(checkedLeft, stride, func() {
		eachVector(s, lanes, func(r Reg, at int32) { fold(s, r, At(checkedData, at)) })
	}, checkedData)
	distance(s, int32(s))
	for r := X1; r < X0+lanes; r++ {
		fold(s, X0, r)
	}
	for half := s / 2; half >= XMM; half /= 2 {
		k.HighHalf(2*half, X1, X0)
		distance(half, int32(half))
		fold(half, X0, X1)
	}
	k.Op(VZEROUPPER)
	k.Jump(Always, oneLane)
	k.Bind(short)
	begin(XMM, 1, tail)
	k.Bind(oneLane)
	distance(XMM, 16)
	k.strides(checkedLeft, 16, func() { fold(XMM, X0, At(checkedData, 0)) }, checkedData)
	k.Xor(L, checksum, checksum)
	for range 2 {
		k.MovV(Q, R11, X0)
		k.crcAbsorb(p, Q, R11)
		k.shuffleInts(XMM, X0, X0, swapLongs)
	}
	k.Bind(tail)
	for s := Q; s >= B; s /= 2 {
		k.strides(checkedLeft, int32(s), func() { k.crcAbsorb(p, s, At(checkedData, 0)) }, checkedData)
	}
}

func (k *kernel) complemented(update func()) {
	k.Unary(NOT, L, checksum)
	update()
	k.Unary(NOT, L, checksum)
	k.Ret()
}

func (k *kernel) crc32() {
	k.findChecked(false)
	k.complemented(func() { k.crcBytes(crc32.IEEE) })
}

func (k *kernel) crc32Byte() {
	k.Mov(L, checksum, masm.Arg(0))
	k.complemented(func() { k.crcAbsorb(crc32.IEEE, B, masm.Arg(1)) })
}

// crc32c leaves complementing to its class.
func (k *kernel) crc32c() {
	k.findChecked(true)
	k.crcBytes(crc32.Castagnoli)
	k.Ret()
}

// Adler-32 (RFC 1950) has the sum of the bytes in its low half, and the sum of those sums in its high half.
const adlerSums = R14

func (k *kernel) adlerHalves(update func()) {
	k.Mov(L, adlerSums, checksum)
	k.Shift(SHR, L, adlerSums, Imm(16))
	k.Movzx(W, checksum, checksum)
	update()
	k.adlerReduce()
	k.Shift(SHL, L, adlerSums, Imm(16))
	k.Or(L, checksum, adlerSums)
}

func (k *kernel) adlerReduce() {
	const modulus, shift = 65521, 47
	for _, r := range [...]Reg{checksum, adlerSums} {
		k.MovImm(R10, 1<<shift/modulus+1)
		k.Imul(Q, R10, r)
		k.Shift(SHR, Q, R10, Imm(shift))
		k.Imul(L, R10, Imm(modulus))
		k.Sub(L, r, R10)
	}
}

func (k *kernel) adlerAbsorb(value Operand) {
	k.Movzx(B, R10, value)
	k.Add(L, checksum, R10)
	k.Add(L, adlerSums, checksum)
}

func (k *kernel) adler32Byte() {
	k.Mov(L, checksum, masm.Arg(0))
	k.adlerHalves(func() { k.adlerAbsorb(masm.Arg(1)) })
	k.Ret()
}

func (k *kernel) adler32() {
	const (
		run                    = 5536 // the most vectors' worth that cannot overflow the sums
		sum, weighted, earlier = X0, X1, X2
		zero, data, temp       = X3, X4, X5
	)
	var weights [YMM]byte
	for i := range weights {
		weights[i] = byte(len(weights) - i)
	}
	k.findChecked(false)
	k.adlerHalves(func() {
		tail, next := k.NewLabel(), k.Here()
		k.Cmp(Q, checkedLeft, Imm(int32(YMM)))
		k.Jump(Less, tail)
		k.Mov(L, R11, checkedLeft)
		k.atMost(R11, Imm(run))
		k.And(L, R11, Imm(-int32(YMM)))
		k.Sub(L, checkedLeft, R11)
		k.MovV(L, sum, checksum)
		k.MovV(L, weighted, adlerSums)
		k.xorInto(XMM, earlier, earlier)
		k.xorInto(XMM, zero, zero)
		k.strides(R11, int32(YMM), func() {
			k.MovV(YMM, data, At(checkedData, 0))
			k.PackedV(PADDD, YMM, earlier, earlier, sum)
			k.PackedV(VPSADBW, YMM, temp, data, zero)
			k.PackedV(PADDD, YMM, sum, sum, temp)
			k.withPattern(VPMADDUBSW, YMM, temp, data, string(weights[:]))
			k.withPattern(VPMADDWD, YMM, temp, temp, little[uint16](1))
			k.PackedV(PADDD, YMM, weighted, weighted, temp)
		}, checkedData)
		k.ShiftLanes(VPSLLD, YMM, earlier, earlier, Imm(5))
		k.PackedV(PADDD, YMM, weighted, weighted, earlier)
		k.sumLanes(checksum, sum, temp)
		k.sumLanes(adlerSums, weighted, temp)
		k.adlerReduce()
		k.Jump(Always, next)
		k.Bind(tail)
		k.strides(checkedLeft, 1, func() { k.adlerAbsorb(At(checkedData, 0)) }, checkedData)
	})
	k.finish()
}
