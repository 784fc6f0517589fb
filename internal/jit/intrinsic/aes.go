package intrinsic

import (
	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/library"
)

// AES (FIPS 197) and its modes (NIST SP 800-38A). The library keeps the round keys as big-endian
// ints, and those for decrypting in the order of use, except that the last comes first.
//
// A mode returns its length argument, so it cannot hand the rest of a call to its bytecode, and
// runs to the end without a safepoint.

const (
	aesBytes = 16
	// aesBatch vectors are in flight at once, which hides the latency of a round.
	aesBatch = 8

	aesIn, aesOut    = RAX, RBX
	aesKeys          = RBP
	aesLastKey       = R14 // its offset
	aesLeft          = R13
	aesKey, aesOrder = X14, X15
)

type direction bool

const encrypting, decrypting direction = true, false

// withAES leaves a mode to its bytecode for as long as no AES cipher can exist; see Outdated.
func withAES(mode func(*kernel)) func(*kernel) {
	return func(k *kernel) {
		if k.vm.Loaded(library.AESCrypt) != nil {
			mode(k)
		}
	}
}

func (k *kernel) findRoundKeys(cipher Reg) {
	const fewest = 44
	k.fieldArray(aesKeys, cipher, library.AESRoundKeys, fewest)
	k.Mov(L, aesLastKey, At(aesKeys, int32(heap.LengthOffset)-int32(heap.ElementsOffset)))
	k.Lea(L, aesLastKey, Scaled(aesLastKey, 4, -aesBytes))
}

// aesRounds passes the first count vector registers through the cipher.
func (k *kernel) aesRounds(d direction, s Size, count Reg) {
	round := func(op Packed, key Operand) {
		k.loadBlock(s, aesKey, key)
		k.PackedV(PSHUFB, s, aesKey, aesKey, aesOrder)
		for r := X0; r < X0+count; r++ {
			k.PackedV(op, s, r, r, aesKey)
		}
	}
	middle, last, first, lastKey := AESENC, AESENCLAST, int32(0), Indexed(aesKeys, aesLastKey, 1, 0)
	if d == decrypting {
		middle, last, first, lastKey = AESDEC, AESDECLAST, aesBytes, At(aesKeys, 0)
	}
	round(PXOR, At(aesKeys, first))
	k.Mov(L, R10, Imm(aesBytes))
	next := k.Here()
	round(middle, Indexed(aesKeys, R10, 1, first))
	k.Add(L, R10, Imm(aesBytes))
	k.Cmp(L, R10, aesLastKey)
	k.Jump(Below, next)
	round(last, lastKey)
}

// eachVector calls f with the first count vector registers, and their offsets in a run of vectors.
func eachVector(s Size, count Reg, f func(r Reg, offset int32)) {
	for i := range count {
		f(X0+i, int32(i)*int32(s))
	}
}

func (k *kernel) aesLoad(s Size, count Reg) {
	eachVector(s, count, func(r Reg, at int32) { k.MovV(s, r, At(aesIn, at)) })
}

func (k *kernel) aesStore(s Size, count Reg) {
	eachVector(s, count, func(r Reg, at int32) { k.MovV(s, At(aesOut, at), r) })
}

func (k *kernel) aesBlock(d direction) {
	k.findRoundKeys(masm.Arg(0))
	k.span(aesIn, masm.Arg(1), masm.Arg(2), Imm(aesBytes), B)
	k.span(aesOut, masm.Arg(3), masm.Arg(4), Imm(aesBytes), B)
	k.loadPattern(XMM, aesOrder, swapInts)
	k.aesLoad(XMM, 1)
	k.aesRounds(d, XMM, 1)
	k.aesStore(XMM, 1)
	k.Ret()
}

// beginMode checks the arguments (in, offset, length, out, offset), and that the cipher is AES.
func (k *kernel) beginMode() {
	k.getField(aesKeys, masm.Arg(0), library.EmbeddedCipher)
	k.LoadClass(RAX, k.Field(aesKeys, 0))
	k.Cmp(L, RAX, k.Class(k.vm.Loaded(library.AESCrypt)))
	k.Jump(NotEqual, k.decline)
	k.findRoundKeys(aesKeys)
	k.Mov(L, aesLeft, masm.Arg(3))
	k.span(aesIn, masm.Arg(1), masm.Arg(2), aesLeft, B)
	k.span(aesOut, masm.Arg(4), masm.Arg(5), aesLeft, B)
}

// aesBatches runs body over the whole blocks: in batches of vectors, in single ones, and then one at a time.
func (k *kernel) aesBatches(s Size, body func(s Size, count Reg)) {
	k.loadPattern(s, aesOrder, swapInts)
	k.strides(aesLeft, aesBatch*int32(s), func() { body(s, aesBatch) }, aesIn, aesOut)
	if s > XMM {
		k.strides(aesLeft, int32(s), func() { body(s, 1) }, aesIn, aesOut)
	}
	k.strides(aesLeft, aesBytes, func() { body(XMM, 1) }, aesIn, aesOut)
}

func (k *kernel) endMode() {
	k.Mov(L, RAX, masm.Arg(3))
	k.finish()
}

func (k *kernel) ecb(d direction) {
	k.beginMode()
	k.aesBatches(k.width(), func(s Size, count Reg) {
		k.aesLoad(s, count)
		k.aesRounds(d, s, count)
		k.aesStore(s, count)
	})
	k.endMode()
}

// chained runs body with the previous block of ciphertext in a register.
func (k *kernel) chained(previous Reg, body func()) {
	const saved = R12
	k.beginMode()
	k.fieldArray(saved, masm.Arg(0), library.ChainingBlock, aesBytes)
	k.MovV(XMM, previous, At(saved, 0))
	body()
	k.MovV(XMM, At(saved, 0), previous)
	k.endMode()
}

func (k *kernel) cbcEncrypt() {
	k.chained(X0, func() {
		k.loadPattern(XMM, aesOrder, swapInts)
		k.strides(aesLeft, aesBytes, func() {
			k.xorInto(XMM, X0, At(aesIn, 0))
			k.aesRounds(encrypting, XMM, 1)
			k.aesStore(XMM, 1)
		}, aesIn, aesOut)
	})
}

func (k *kernel) cbcDecrypt() {
	const previous = X13
	k.chained(previous, func() {
		k.aesBatches(min(k.width(), YMM), func(s Size, count Reg) {
			k.aesLoad(s, count)
			k.aesRounds(decrypting, s, count)
			if s == YMM {
				k.controlled(VINSERTI128, s, previous, previous, At(aesIn, 0), 1)
			}
			eachVector(s, count, func(r Reg, at int32) {
				if r == X0 {
					k.xorInto(s, r, previous)
				} else {
					k.xorInto(s, r, At(aesIn, at-aesBytes))
				}
			})
			k.MovV(XMM, previous, At(aesIn, int32(count)*int32(s)-aesBytes))
			k.aesStore(s, count)
		})
	})
}

func (k *kernel) ctr() {
	const (
		saved, stream, used    = R12, RDX, RCX
		counter, reverse, step = X13, X12, X11 // the counter is little-endian
	)
	k.beginMode()
	k.fieldArray(saved, masm.Arg(0), library.Counter, aesBytes)
	k.Mov(Q, R10, At(saved, 8))
	k.Bswap(Q, R10)
	k.Add(Q, R10, aesLeft)
	k.Jump(Carry, k.decline) // the count might reach the upper half
	k.fieldArray(stream, masm.Arg(0), library.CounterEncrypted, aesBytes)
	k.getField(used, masm.Arg(0), library.CounterUsed)
	useStream := func() {
		next := k.Here()
		k.Cmp(L, used, Imm(aesBytes))
		done := k.Skip(AboveEqual)
		k.Test(L, aesLeft, aesLeft)
		k.JumpShort(Zero, done)
		k.Movzx(B, R10, At(aesIn, 0))
		k.Xor(B, R10, Indexed(stream, used, 1, 0))
		k.Mov(B, At(aesOut, 0), R10)
		for _, r := range [...]Reg{aesIn, aesOut, used} {
			k.Unary(INC, Q, r)
		}
		k.Unary(DEC, L, aesLeft)
		k.Jump(Always, next)
		k.Bind(done)
	}
	generate := func(s Size, count Reg) {
		k.loadPattern(s, step, little(uint64(s/aesBytes), 0))
		eachVector(s, count, func(r Reg, _ int32) {
			k.PackedV(PSHUFB, s, r, counter, reverse)
			k.PackedV(VPADDQ, s, counter, counter, step)
		})
		k.aesRounds(encrypting, s, count)
	}
	useStream()
	wide := k.width()
	k.loadPattern(wide, reverse, swapBlock)
	k.loadBlock(wide, counter, At(saved, 0))
	k.PackedV(PSHUFB, wide, counter, counter, reverse)
	k.withPattern(VPADDQ, wide, counter, counter, little[uint64](0, 0, 1, 0, 2, 0, 3, 0))
	k.aesBatches(wide, func(s Size, count Reg) {
		generate(s, count)
		eachVector(s, count, func(r Reg, at int32) { k.xorInto(s, r, At(aesIn, at)) })
		k.aesStore(s, count)
	})
	done := k.NewLabel()
	k.Test(L, aesLeft, aesLeft)
	k.Jump(Zero, done)
	generate(XMM, 1)
	k.MovV(XMM, At(stream, 0), X0)
	k.Xor(L, used, used)
	useStream()
	k.Bind(done)
	k.PackedV(PSHUFB, XMM, counter, counter, reverse)
	k.MovV(XMM, At(saved, 0), counter)
	k.Mov(L, k.Field(masm.Arg(0), k.vm.Offset(library.CounterUsed)), used)
	k.endMode()
}
