package intrinsic

import (
	"math/big"

	. "github.com/lungo-vm/lungo/internal/amd64"
)

// The compress functions of FIPS 180-4.

// shaShape is what tells SHA-256 from SHA-512.
type shaShape struct {
	word   Size
	rounds int
	// The rotations of the four sigma functions. The last count of a small one is a shift.
	bigA, bigE, small15, small2 [3]int
}

var (
	sha256Shape = shaShape{L, 64, [3]int{2, 13, 22}, [3]int{6, 11, 25}, [3]int{7, 18, 3}, [3]int{17, 19, 10}}
	sha512Shape = shaShape{Q, 80, [3]int{28, 34, 39}, [3]int{14, 18, 41}, [3]int{1, 8, 7}, [3]int{19, 61, 6}}
)

// constants returns the first bits of the fractions of the cube roots of the first primes.
func (s *shaShape) constants() (table string) {
	for prime := int64(2); len(table) < s.rounds*int(s.word); prime++ {
		if hasFactor(prime) {
			continue
		}
		cube := new(big.Int).Lsh(big.NewInt(prime), 3*64)
		root, next := new(big.Int).Lsh(big.NewInt(8), 64), new(big.Int)
		for { // Newton's method, from above
			next.Quo(cube, next.Mul(root, root)).Add(next, root).Add(next, root).Quo(next, big.NewInt(3))
			if next.Cmp(root) >= 0 {
				break
			}
			root, next = next, root
		}
		table += little(uint64(root.Bits()[0]))[Q-s.word:]
	}
	return table
}

func hasFactor(n int64) bool {
	for d := int64(2); d*d <= n; d++ {
		if n%d == 0 {
			return true
		}
	}
	return false
}

// sha2 keeps the working variables in general registers, and the last 16 words of the schedule on the stack.
func (k *kernel) sha2(shape *shaShape) {
	const (
		constants, word, sum, temp = RBP, RBX, R10, R11
		frame                      = 16*8 + 4*8
	)
	s, size := shape.word, int32(shape.word)
	savedState, savedEnd, lastConstant := At(RSP, 16*8), At(RSP, 17*8), At(RSP, 18*8)
	state := [8]Reg{RCX, RDX, RSI, RDI, R8, R9, R12, R13}
	schedule := func(i int) Operand { return At(RSP, int32(i&15)*size) }
	sigma := func(x Reg, counts [3]int, small bool) {
		k.Rorx(s, sum, x, counts[0])
		k.Rorx(s, temp, x, counts[1])
		k.Xor(s, sum, temp)
		if small {
			k.Shift(SHR, s, x, Imm(int32(counts[2])))
			k.Xor(s, x, sum)
		} else {
			k.Rorx(s, temp, x, counts[2])
			k.Xor(s, sum, temp)
		}
	}
	sixteenRounds := func(nextWord func(i int)) {
		for i := range 16 {
			v := func(n int) Reg { return state[(n-i)&7] }
			a, b, c, d, e, f, g, h := v(0), v(1), v(2), v(3), v(4), v(5), v(6), v(7)
			nextWord(i)
			k.Mov(s, schedule(i), word)
			k.Add(s, word, At(constants, int32(i)*size))
			k.Add(s, h, word)
			k.Mov(s, word, f)
			k.Xor(s, word, g)
			k.And(s, word, e)
			k.Xor(s, word, g)
			k.Add(s, h, word)
			sigma(e, shape.bigE, false)
			k.Add(s, h, sum)
			k.Add(s, d, h)
			// The majority is b where b and c agree, and else a.
			k.Mov(s, word, b)
			k.Xor(s, word, c)
			k.Andn(s, temp, word, b)
			k.And(s, word, a)
			k.Add(s, h, temp)
			k.Add(s, h, word)
			sigma(a, shape.bigA, false)
			k.Add(s, h, sum)
		}
		k.Add(Q, constants, Imm(16*size))
	}

	table := k.table(shape.constants())
	k.Sub(Q, RSP, Imm(frame))
	k.Mov(Q, savedState, digestState)
	k.Mov(Q, savedEnd, digestEnd)
	k.LeaLabel(constants, table)
	k.Add(Q, constants, Imm(int32(shape.rounds)*size))
	k.Mov(Q, lastConstant, constants)
	for i, r := range state {
		k.Mov(s, r, At(digestState, int32(i)*size))
	}
	block := k.Here()
	k.LeaLabel(constants, table)
	sixteenRounds(func(i int) {
		k.Mov(s, word, At(digestData, int32(i)*size))
		k.Bswap(s, word)
	})
	more := k.Here()
	sixteenRounds(func(i int) {
		k.Mov(s, word, schedule(i-15))
		sigma(word, shape.small15, true)
		k.Add(s, word, schedule(i-16))
		k.Add(s, word, schedule(i-7))
		k.Mov(s, R14, schedule(i-2))
		sigma(R14, shape.small2, true)
		k.Add(s, word, R14)
	})
	k.Cmp(Q, constants, lastConstant)
	k.Jump(Below, more)
	k.Mov(Q, digestState, savedState)
	k.addState(s, state[:], digestState)
	k.nextBlock(16*size, savedEnd, block)
	k.Add(Q, RSP, Imm(frame))
}

// quarter returns the register that holds four words of the schedule, for the SHA instructions.
func quarter(i int) Reg { return X4 + Reg(i&3) }

func (k *kernel) loadQuarter(i int, order string) {
	k.MovV(XMM, quarter(i), At(digestData, 16*int32(i)))
	k.withPattern(PSHUFB, XMM, quarter(i), quarter(i), order)
}

func (k *kernel) sha256Native() {
	const abef, cdgh, temp, oldABEF, oldCDGH, constants = X1, X2, X3, X8, X9, RCX
	k.LeaLabel(constants, k.table(sha256Shape.constants()))
	k.shuffleInts(XMM, X0, At(digestState, 0), reverseInts)
	k.shuffleInts(XMM, temp, At(digestState, 16), reverseInts)
	k.PackedV(VPUNPCKHQDQ, XMM, abef, temp, X0)
	k.PackedV(PUNPCKLQDQ, XMM, cdgh, temp, X0)
	block := k.Here()
	k.MovV(XMM, oldABEF, abef)
	k.MovV(XMM, oldCDGH, cdgh)
	for i := range 16 {
		w := quarter(i)
		if i < 4 {
			k.loadQuarter(i, swapInts)
		} else {
			k.Packed(SHA256MSG1, w, quarter(i+1))
			k.controlled(VPALIGNR, XMM, temp, quarter(i+3), quarter(i+2), 4)
			k.PackedV(PADDD, XMM, w, w, temp)
			k.Packed(SHA256MSG2, w, quarter(i+3))
		}
		k.PackedV(PADDD, XMM, X0, w, At(constants, 16*int32(i)))
		k.Packed(SHA256RNDS2, cdgh, abef)
		k.shuffleInts(XMM, X0, X0, swapLongs)
		k.Packed(SHA256RNDS2, abef, cdgh)
	}
	k.PackedV(PADDD, XMM, abef, abef, oldABEF)
	k.PackedV(PADDD, XMM, cdgh, cdgh, oldCDGH)
	k.nextBlock(64, digestEnd, block)
	for i, interleave := range [...]Packed{VPUNPCKHQDQ, PUNPCKLQDQ} {
		k.PackedV(interleave, XMM, X0, cdgh, abef)
		k.shuffleInts(XMM, X0, X0, reverseInts)
		k.MovV(XMM, At(digestState, 16*int32(i)), X0)
	}
}

func (k *kernel) sha1Native() {
	const abcd, e, earlier, oldABCD = X0, X1, X2, X8 // e is in the top int
	k.shuffleInts(XMM, abcd, At(digestState, 0), reverseInts)
	k.MovV(L, e, At(digestState, 16))
	k.shuffleInts(XMM, e, e, reverseInts)
	block := k.Here()
	k.MovV(XMM, oldABCD, abcd)
	for i := range 20 {
		w := quarter(i)
		if i < 4 {
			k.loadQuarter(i, swapBlock)
		} else {
			k.Packed(SHA1MSG1, w, quarter(i+1))
			k.xorInto(XMM, w, quarter(i+2))
			k.Packed(SHA1MSG2, w, quarter(i+3))
		}
		if i == 0 {
			k.PackedV(PADDD, XMM, X3, w, e)
		} else {
			k.MovV(XMM, X3, earlier)
			k.Packed(SHA1NEXTE, X3, w)
		}
		k.MovV(XMM, earlier, abcd)
		k.Packed(SHA1RNDS4, abcd, X3)
		k.Data(B, uint64(i/5))
	}
	k.Packed(SHA1NEXTE, earlier, e)
	k.MovV(XMM, e, earlier)
	k.PackedV(PADDD, XMM, abcd, abcd, oldABCD)
	k.nextBlock(64, digestEnd, block)
	k.shuffleInts(XMM, abcd, abcd, reverseInts)
	k.MovV(XMM, At(digestState, 0), abcd)
	k.controlled(VPEXTRD, XMM, e, X0, At(digestState, 16), 3)
}
