package intrinsic

import (
	"strings"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/masm"
)

// loops has a row for each loop of the library that is done a vector at a time, with SSE2.
// A row for a method that a release lacks is never found.
var loops = [...]struct {
	class, name, descriptor string
	emit                    intrinsic
}{
	{"java/lang/StringLatin1", "equals", "([B[B)Z", (*generator).equals},
	{"java/lang/StringLatin1", "compareTo", "([B[B)I", func(g *generator) { g.compareTo(B) }},
	{"java/lang/StringUTF16", "compareTo", "([B[B)I", func(g *generator) { g.compareTo(W) }},
	{"java/lang/StringUTF16", "indexOfChar", "([BIII)I", (*generator).indexOfChar},
	{"java/lang/StringLatin1", "indexOf", "([BI[BII)I", func(g *generator) { g.indexOfString(B, B) }},
	{"java/lang/StringUTF16", "indexOfUnsafe", "([BI[BII)I", func(g *generator) { g.indexOfString(W, W) }},
	{"java/lang/StringUTF16", "indexOfLatin1Unsafe", "([BI[BII)I", func(g *generator) { g.indexOfString(W, B) }},
	{"java/lang/StringUTF16", "getChars", "([BII[CI)V", (*generator).getChars},
	{"java/lang/StringUTF16", "inflate", "([BI[BII)V", (*generator).inflate},
	{"java/lang/StringUTF16", "compress", "([BI[BII)I", func(g *generator) { g.compress(0xff) }},
	{"java/lang/StringCoding", "implEncodeISOArray", "([BI[BII)I", func(g *generator) { g.compress(0xff) }},
	{"sun/nio/cs/ISO_8859_1$Encoder", "implEncodeISOArray", "([CI[BII)I", func(g *generator) { g.compress(0xff) }},
	{"java/lang/StringLatin1", "indexOfChar", "([BIII)I", (*generator).indexOfByte},
	{"java/lang/StringLatin1", "inflate", "([BI[CII)V", (*generator).inflate},
	{"java/lang/StringUTF16", "compress", "([CI[BII)I", func(g *generator) { g.compress(0xff) }},
	{"java/lang/StringCoding", "implEncodeAsciiArray", "([CI[BII)I", func(g *generator) { g.compress(0x7f) }},
	{"java/lang/StringCoding", "hasNegatives", "([BII)Z", (*generator).hasNegatives},
	{"java/lang/StringCoding", "countPositives", "([BII)I", (*generator).countPositives},
	{"jdk/internal/util/ArraysSupport", "vectorizedMismatch", "(Ljava/lang/Object;JLjava/lang/Object;JII)I", (*generator).mismatch},
}

func findLoop(m *class.Method) intrinsic {
	for i := range loops {
		if row := &loops[i]; row.name == m.Name && row.descriptor == m.Descriptor && row.class == m.Class.Name {
			return row.emit
		}
	}
	return asIntrinsic(findArrayKernel(m))
}

const (
	elements = int32(heap.ElementsOffset)
	length   = int32(heap.LengthOffset)

	// The registers of scan.
	position = R10
	hits     = R14
)

// scan searches the bytes that size counts. The probe sets a bit in hits for each of the 16 bytes
// from position on. If there is a hit, scan leaves its position and clears Zero; if not, it sets Zero.
//
// The last probe ends where the range does, so it may start up to 16 bytes before the range. For
// an array those are its header.
func (g *generator) scan(probe func()) {
	tail, found := g.NewLabel(), g.NewLabel()
	g.Xor(L, position, position)
	next := g.Here()
	g.Lea(Q, R11, At(position, 16))
	g.Cmp(Q, R11, size)
	g.JumpShort(AboveEqual, tail)
	probe()
	g.Test(L, hits, hits)
	g.JumpShort(NotZero, found)
	g.Mov(Q, position, R11)
	g.Jump(Always, next)

	g.Bind(tail)
	g.Sub(Q, R11, size) // the bytes that are seen again, or are not in the range
	g.Xor(L, position, position)
	g.BitTest(BTS, L, position, R11)
	g.Mov(L, R11, position)
	g.Unary(NEG, L, R11)
	g.Lea(Q, position, At(size, -16))
	probe()
	g.And(L, hits, R11)
	g.Bind(found)
	g.Count(BSF, L, hits, hits)
	g.Lea(Q, position, Indexed(position, hits, 1, 0))
}

// differences is the probe that compares the bytes at from and to.
func (g *generator) differences() {
	g.Mov(XMM, X0, Indexed(from, position, 1, 0))
	g.Mov(XMM, X1, Indexed(to, position, 1, 0))
	g.Packed(PCMPEQB, X0, X1)
	g.Packed(PMOVMSKB, hits, X0)
	g.Xor(L, hits, Imm(0xffff))
}

func (g *generator) negatives() {
	g.Mov(XMM, X0, Indexed(from, position, 1, 0))
	g.Packed(PMOVMSKB, hits, X0)
}

// wholeArrays points from and to at the elements of the first two arguments, and returns their lengths.
func (g *generator) wholeArrays() (first, second Operand) {
	for i, r := range [...]Reg{from, to} {
		g.Address(r, masm.Arg(i))
		g.Add(Q, r, Imm(elements))
	}
	return At(from, length-elements), At(to, length-elements)
}

// slice points dst at the elements, of so many bytes, from an index on. There must be size of them.
func (g *generator) slice(dst, array, index Reg, elementSize int) {
	g.checkRange(dst, array, index, size)
	if elementSize == 2 && g.charsInBytes() {
		g.Sub(Q, R11, R10)
		g.Shift(SAR, Q, R11, Imm(1))
		g.Cmp(Q, R11, size)
		g.Jump(Less, g.decline)
	}
	g.Lea(Q, dst, Indexed(dst, R10, elementSize, elements))
}

// charsInBytes reports whether the chars that the method works on lie in arrays of bytes.
func (g *generator) charsInBytes() bool { return !strings.Contains(g.method.Descriptor, "[C") }

func (g *generator) equals() {
	first, second := g.wholeArrays()
	g.Mov(L, size, first)
	g.Cmp(L, size, second)
	done := g.NewLabel()
	g.Jump(NotEqual, done)
	g.scan(g.differences)
	g.Bind(done)
	g.returnIf(Zero)
}

func (g *generator) compareTo(unit Size) {
	first, second := g.wholeArrays()
	g.Mov(L, size, first)
	g.Cmp(L, size, second)
	g.Cmov(Greater, L, size, second)
	g.scan(g.differences)
	differ := g.Skip(NotZero)
	g.Mov(L, RAX, first)
	if g.Sub(L, RAX, second); unit == W {
		g.Shift(SAR, L, RAX, Imm(1))
	}
	g.Ret()
	if g.Bind(differ); unit == W {
		g.And(L, position, Imm(-2))
	}
	g.Movzx(unit, R11, Indexed(to, position, 1, 0))
	g.Movzx(unit, RAX, Indexed(from, position, 1, 0))
	g.Sub(L, RAX, R11)
	g.Ret()
}

func (g *generator) indexOfByte() {
	array, wanted, start, end := masm.Arg(0), masm.Arg(1), masm.Arg(2), masm.Arg(3)
	g.between(array, start, end, B)
	g.fillWith(X1, B, B, wanted)
	g.scan(func() {
		g.matches(B, X0, from, X1)
		g.Packed(PMOVMSKB, hits, X0)
	})
	g.Lea(L, position, Indexed(position, start, 1, 0))
	g.returnPositionOr(Imm(-1))
}

// broadcast fills each four bytes of dst with r times a pattern.
func (g *generator) broadcast(dst, r Reg, pattern int32) {
	g.Imul(L, r, Imm(pattern))
	g.Mov(L, dst, r)
	g.Packed(PSHUFD, dst, dst)
	g.Data(B, 0)
}

// returnPositionOr returns what scan found, or otherwise.
func (g *generator) returnPositionOr(otherwise Operand) {
	g.Mov(L, RAX, otherwise)
	g.Cmov(NotZero, L, RAX, position)
	g.Ret()
}

func (g *generator) scanForNegatives() {
	g.Mov(L, size, masm.Arg(2))
	g.slice(from, masm.Arg(0), masm.Arg(1), 1)
	g.scan(g.negatives)
}

func (g *generator) hasNegatives() {
	g.scanForNegatives()
	g.returnIf(NotZero)
}

func (g *generator) countPositives() {
	g.scanForNegatives()
	g.returnPositionOr(size)
}

// mismatch returns the index of the first elements that differ, or else -1: none is left unchecked.
func (g *generator) mismatch() {
	const secondSlot, countSlot, shiftSlot = 3, 6, 7
	g.Xor(L, R10, R10)
	g.BitTest(BTS, L, R10, masm.Arg(shiftSlot))
	g.Mov(L, size, masm.Arg(countSlot))
	g.Imul(Q, size, R10)
	g.Cmp(Q, size, Imm(16)) // memory outside the heap has no header to read
	g.Jump(Below, g.decline)
	g.locate(from, 0)
	g.locate(to, secondSlot)
	g.scan(g.differences)
	same := g.Skip(Zero)
	g.Mov(L, RCX, masm.Arg(shiftSlot))
	g.Shift(SHR, Q, position, RCX)
	g.returnValue(L, position)
	g.Bind(same)
	g.returnValue(L, Imm(-1))
}

// convert goes through the arguments (source, index, target, index, count) by eights and then by ones.
func (g *generator) convert(fromSize, toSize int, eight, one func(source, target Operand)) {
	g.Mov(L, size, masm.Arg(4))
	g.slice(from, masm.Arg(0), masm.Arg(1), fromSize)
	g.slice(to, masm.Arg(2), masm.Arg(3), toSize)
	g.Xor(L, position, position)
	for i, step := range [...]func(source, target Operand){eight, one} {
		next := g.Here()
		g.Lea(L, R11, At(position, [...]int32{8, 1}[i]))
		g.Cmp(L, R11, size)
		done := g.Skip(Above)
		step(Indexed(from, position, fromSize, 0), Indexed(to, position, toSize, 0))
		g.Mov(L, position, R11)
		g.Jump(Always, next)
		g.Bind(done)
	}
	g.returnValue(L, size)
}

func (g *generator) inflate() {
	g.Packed(PXOR, X1, X1)
	g.convert(1, 2, func(source, target Operand) {
		g.Mov(Q, X0, source)
		g.Packed(PUNPCKLBW, X0, X1)
		g.Mov(XMM, target, X0)
	}, func(source, target Operand) {
		g.Movzx(B, hits, source)
		g.Mov(W, target, hits)
	})
}

// compress copies chars to bytes. It declines at a char above the highest, because what is to be
// returned then depends on the release.
func (g *generator) compress(highest int32) {
	g.Mov(L, R10, Imm(0xffff&^highest))
	g.broadcast(X1, R10, 0x00010001)
	g.Packed(PXOR, X2, X2)
	g.convert(2, 1, func(source, target Operand) {
		g.Mov(XMM, X0, source)
		g.Mov(XMM, X3, X0)
		g.Packed(PAND, X3, X1)
		g.Packed(PCMPEQW, X3, X2)
		g.Packed(PMOVMSKB, hits, X3)
		g.Cmp(L, hits, Imm(0xffff))
		g.Jump(NotEqual, g.decline)
		g.Packed(PACKUSWB, X0, X0)
		g.Mov(Q, target, X0)
	}, func(source, target Operand) {
		g.Movzx(W, hits, source)
		g.Cmp(L, hits, Imm(highest))
		g.Jump(Above, g.decline)
		g.Mov(B, target, hits)
	})
}
