package intrinsic

import (
	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/jit/masm"
)

// GHASH is computed as POLYVAL of the blocks with their bytes reversed, under the key times x
// (RFC 8452, appendix A). The library keeps the state and the key as two longs, the high one first.

const (
	ghashData, ghashState, ghashLeft = RAX, RBX, R14

	// X0 to X7 hold powers of the key, in descending order.
	ghashKey, ghashSum, ghashFactor = X7, X8, X9
	ghashLow, ghashMid, ghashHigh   = X10, X11, X12
	ghashTemp, ghashOrder, ghashMod = X13, X14, X15
)

// The halves that PCLMULQDQ multiplies.
const lowByLow, highByLow, lowByHigh, highByHigh = 0x00, 0x01, 0x10, 0x11

// ghashProduct starts or adds to a sum of products that is not yet reduced.
func (k *kernel) ghashProduct(s Size, x, y Reg, first bool) {
	for i, part := range [...]struct {
		sum    Reg
		halves uint8
	}{{ghashLow, lowByLow}, {ghashMid, highByLow}, {ghashHigh, highByHigh}, {ghashMid, lowByHigh}} {
		if first && i < 3 {
			k.controlled(PCLMULQDQ, s, part.sum, x, y, part.halves)
		} else {
			k.controlled(PCLMULQDQ, s, ghashTemp, x, y, part.halves)
			k.xorInto(s, part.sum, ghashTemp)
		}
	}
}

// ghashReduce cancels the low 128 bits of the sum of products, 64 at a time.
func (k *kernel) ghashReduce(s Size, dst Reg) {
	for _, step := range [...][3]Reg{{ghashLow, ghashMid, ghashMid}, {ghashMid, ghashHigh, dst}} {
		k.controlled(PCLMULQDQ, s, ghashTemp, step[0], ghashMod, lowByHigh)
		k.shuffleInts(s, step[0], step[0], swapLongs)
		k.xorInto(s, step[1], step[0])
		k.PackedV(PXOR, s, step[2], step[1], ghashTemp)
	}
}

func (k *kernel) ghashMultiply(s Size, dst, x, y Reg) {
	k.ghashProduct(s, x, y, true)
	k.ghashReduce(s, dst)
}

func (k *kernel) beginGHASH(s Size, state, key Reg) {
	k.whole(ghashState, state, Imm(2))
	k.whole(RBP, key, Imm(2))
	k.loadPattern(s, ghashOrder, swapBlock)
	k.loadPattern(s, ghashMod, little[uint64](1, 0xc2<<56))
	k.shuffleInts(XMM, ghashSum, At(ghashState, 0), swapLongs)
	// The top bit of the low long carries into the high one, and that of the high one reduces.
	k.shuffleInts(XMM, ghashKey, At(RBP, 0), swapLongs)
	k.shuffleInts(XMM, ghashTemp, ghashKey, 0xd3)
	k.ShiftLanes(VPSRAD, XMM, ghashTemp, ghashTemp, Imm(31))
	k.withPattern(PAND, XMM, ghashTemp, ghashTemp, little[uint64](1, 0xc2<<56|1))
	k.PackedV(PADDQ, XMM, ghashKey, ghashKey, ghashKey)
	k.xorInto(XMM, ghashKey, ghashTemp)
}

// ghashVectors absorbs count vectors, with the last count powers of the key.
func (k *kernel) ghashVectors(s Size, count Reg) {
	for i := count; i > 0; i-- { // the one that waits for the sum comes last
		k.MovV(s, ghashFactor, At(ghashData, int32(i-1)*int32(s)))
		k.PackedV(PSHUFB, s, ghashFactor, ghashFactor, ghashOrder)
		if i == 1 {
			k.xorInto(s, ghashFactor, ghashSum)
		}
		k.ghashProduct(s, ghashFactor, ghashKey-count+i, i == count)
	}
	k.ghashReduce(s, ghashSum)
	for ; s > XMM; s /= 2 {
		k.HighHalf(s, ghashTemp, ghashSum)
		k.xorInto(s/2, ghashSum, ghashTemp)
	}
}

func (k *kernel) endGHASH() {
	k.shuffleInts(XMM, ghashSum, ghashSum, swapLongs)
	k.MovV(XMM, At(ghashState, 0), ghashSum)
}

func (k *kernel) ghashBlock() {
	k.span(ghashData, masm.Arg(0), masm.Arg(1), Imm(aesBytes), B)
	k.beginGHASH(XMM, masm.Arg(2), masm.Arg(3))
	k.ghashVectors(XMM, 1)
	k.endGHASH()
	k.Ret()
}

// widenKey fills ghashKey with descending powers of the key, and ghashFactor with the highest of them.
func (k *kernel) widenKey(s Size) {
	k.MovV(XMM, ghashFactor, ghashKey)
	if s >= YMM {
		k.ghashMultiply(XMM, X0, ghashKey, ghashFactor)
		k.controlled(VINSERTI128, YMM, ghashKey, X0, ghashKey, 1)
		k.controlled(VINSERTI128, YMM, ghashFactor, X0, X0, 1)
	}
	if s == ZMM {
		k.ghashMultiply(YMM, X0, ghashKey, ghashFactor)
		k.controlled(VINSERTI64X4, ZMM, ghashKey, X0, ghashKey, 1)
		k.controlled(VSHUFI32X4, ZMM, ghashFactor, X0, X0, 0)
	}
}

func (k *kernel) ghashBlocks() {
	const powers = 8
	s, offset, blocks := k.width(), masm.Arg(1), masm.Arg(2)
	vectors, single := k.NewLabel(), k.NewLabel()
	k.Test(L, blocks, blocks)
	k.Jump(LessEqual, k.decline)
	k.Mov(L, R13, blocks)
	k.atMost(R13, Imm(sliceBytes/aesBytes))
	k.ImulImm(L, ghashLeft, R13, aesBytes)
	k.span(ghashData, masm.Arg(0), offset, ghashLeft, B)
	k.beginGHASH(s, masm.Arg(3), masm.Arg(4))
	k.Add(L, offset, ghashLeft)
	k.Cmp(L, ghashLeft, Imm(powers*aesBytes))
	k.Jump(Below, single)
	k.widenKey(s)
	k.Cmp(L, ghashLeft, Imm(powers*int32(s)))
	k.Jump(Below, vectors)
	for r := ghashKey; r > X0; r-- {
		k.ghashMultiply(s, r-1, r, ghashFactor)
	}
	k.strides(ghashLeft, powers*int32(s), func() { k.ghashVectors(s, powers) }, ghashData)
	k.Bind(vectors)
	k.strides(ghashLeft, int32(s), func() { k.ghashVectors(s, 1) }, ghashData)
	for ; s > XMM; s /= 2 {
		k.HighHalf(s, ghashKey, ghashKey)
	}
	k.Bind(single)
	k.strides(ghashLeft, aesBytes, func() { k.ghashVectors(XMM, 1) }, ghashData)
	k.endGHASH()
	k.Op(VZEROUPPER)
	k.Sub(L, blocks, R13)
	more := k.Skip(NotZero)
	k.Ret()
	k.Bind(more)
	k.again()
}
