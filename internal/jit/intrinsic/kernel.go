package intrinsic

import (
	"encoding/binary"
	"strings"

	"golang.org/x/sys/cpu"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/vm"
)

// A kernel emits an intrinsic that computes in bulk: a cipher, a digest, a checksum, an encoding or
// arithmetic on big numbers. A kernel checks its arguments first, and from then on cannot fault,
// so it is free to use every register and some stack.
type kernel struct {
	*generator
	start     Label
	constants []constant
}

type constant struct {
	label Label
	bytes string
}

const (
	provider   = "com/sun/crypto/provider/"
	bigInteger = "java/math/BigInteger"
	modeCall   = "([BII[BI)I"
)

// kernels has a row for each method. One that a release lacks, or declares otherwise, never matches.
var kernels = [...]struct {
	class, name, descriptor string
	emit                    func(*kernel)
}{
	{bigInteger, "implMultiplyToLen", "([II[II[I)[I", (*kernel).multiplyToLen},
	{bigInteger, "implSquareToLen", "([II[II)[I", (*kernel).squareToLen},
	{bigInteger, "implMontgomeryMultiply", "([I[I[IIJ[I)[I", func(k *kernel) { k.montgomery(false) }},
	{bigInteger, "implMontgomerySquare", "([I[IIJ[I)[I", func(k *kernel) { k.montgomery(true) }},
	{bigInteger, "implMulAdd", "([I[IIII)I", (*kernel).mulAdd},
	{bigInteger, "shiftLeftImplWorker", "([I[IIII)V", func(k *kernel) { k.shiftMagnitude(true) }},
	{bigInteger, "shiftRightImplWorker", "([I[IIII)V", func(k *kernel) { k.shiftMagnitude(false) }},
	{"java/math/MutableBigInteger", "mulsub", "([I[IIII)I", (*kernel).mulSub},

	{provider + "AESCrypt", "implEncryptBlock", "([BI[BI)V", func(k *kernel) { k.aesBlock(encrypting) }},
	{provider + "AESCrypt", "implDecryptBlock", "([BI[BI)V", func(k *kernel) { k.aesBlock(decrypting) }},
	{provider + "ElectronicCodeBook", "implECBEncrypt", modeCall, withAES(func(k *kernel) { k.ecb(encrypting) })},
	{provider + "ElectronicCodeBook", "implECBDecrypt", modeCall, withAES(func(k *kernel) { k.ecb(decrypting) })},
	{provider + "CipherBlockChaining", "implEncrypt", modeCall, withAES((*kernel).cbcEncrypt)},
	{provider + "CipherBlockChaining", "implDecrypt", modeCall, withAES((*kernel).cbcDecrypt)},
	{provider + "CounterMode", "implCrypt", modeCall, withAES((*kernel).ctr)},
	{provider + "GHASH", "processBlocks", "([BII[J[J)V", (*kernel).ghashBlocks},
	{provider + "GHASH", "processBlock", "([BI[J[J)V", (*kernel).ghashBlock},
	{provider + "ChaCha20Cipher", "implChaCha20Block", "([I[B)I", (*kernel).chaCha20},
	{provider + "Poly1305", "processMultipleBlocks", "([BII[J[J)V", (*kernel).poly1305},

	{"sun/security/provider/MD5", "implCompress0", "([BI)V", (*kernel).digestBlock},
	{"sun/security/provider/SHA", "implCompress0", "([BI)V", (*kernel).digestBlock},
	{"sun/security/provider/SHA2", "implCompress0", "([BI)V", (*kernel).digestBlock},
	{"sun/security/provider/SHA5", "implCompress0", "([BI)V", (*kernel).digestBlock},
	{"sun/security/provider/DigestBase", "implCompressMultiBlock0", "([BII)I", (*kernel).digestBlocks},

	{"java/util/zip/CRC32", "update", "(II)I", (*kernel).crc32Byte},
	{"java/util/zip/CRC32", "updateBytes0", "(I[BII)I", (*kernel).crc32},
	{"java/util/zip/CRC32", "updateByteBuffer0", "(IJII)I", (*kernel).crc32},
	{"java/util/zip/CRC32C", "updateBytes", "(I[BII)I", (*kernel).crc32c},
	{"java/util/zip/CRC32C", "updateDirectByteBuffer", "(IJII)I", (*kernel).crc32c},
	{"java/util/zip/Adler32", "update", "(II)I", (*kernel).adler32Byte},
	{"java/util/zip/Adler32", "updateBytes", "(I[BII)I", (*kernel).adler32},
	{"java/util/zip/Adler32", "updateByteBuffer", "(IJII)I", (*kernel).adler32},

	{"java/util/Base64$Encoder", "encodeBlock", "([BII[BIZ)V", func(k *kernel) { k.byAlphabet((*kernel).base64Encode) }},
	{"java/util/Base64$Decoder", "decodeBlock", "([BII[BIZZ)I", func(k *kernel) { k.byAlphabet((*kernel).base64Decode) }},
}

// asIntrinsic returns nil on a processor older than Broadwell or Zen, where the bytecode runs.
func asIntrinsic(code func(*kernel)) intrinsic {
	if x := &cpu.X86; code == nil || !x.HasAVX2 || !x.HasBMI2 || !x.HasADX || !x.HasAES || !x.HasPCLMULQDQ {
		return nil
	}
	return func(g *generator) { (&kernel{generator: g, start: g.Here()}).emit(code) }
}

func findKernel(m *class.Method) intrinsic {
	if m.Class.Name == library.SHA1State.Class.Name && !machine.Extensions().SHA {
		return nil // the optimizing compiler does as well as scalar code would
	}
	for i := range kernels {
		if row := &kernels[i]; row.name == m.Name && row.class == m.Class.Name && row.descriptor == m.Descriptor {
			return asIntrinsic(row.emit)
		}
	}
	return nil
}

// IsKernel reports whether a method's intrinsic does so much work that it pays from the first call.
func IsKernel(m *class.Method) bool { return m.Class.Loader.ID == 0 && findKernel(m) != nil }

// Outdated returns the bodies whose intrinsics should be made again now that m is in use. The
// modes of a cipher and the loop over a digest's blocks know only the algorithms that were loaded
// when they were made.
func Outdated(v *vm.VM, m *class.Method) (bodies []*class.Body) {
	var users []*library.Class
	switch {
	case m.Class.Name == library.AESCrypt.Name:
		users = []*library.Class{library.ElectronicCodeBook, library.CipherBlockChaining, library.CounterMode}
	case m.Name == "implCompress0":
		users = []*library.Class{library.DigestBase}
	}
	if users == nil || !IsKernel(m) {
		return nil
	}
	for _, row := range users {
		c := v.Loaded(row)
		for i := 0; c != nil && i < len(c.Methods); i++ {
			if body := c.Methods[i].Body.Load(); body != nil && IsKernel(body.Method) {
				bodies = append(bodies, body)
			}
		}
	}
	return bodies
}

func (k *kernel) emit(code func(*kernel)) {
	code(k)
	k.Jump(Always, k.decline)
	for _, c := range k.constants {
		k.Align(int(YMM))
		k.Bind(c.label)
		for i := range len(c.bytes) {
			k.Data(B, uint64(c.bytes[i]))
		}
	}
}

// width returns the widest vector on which AES and carry-less multiplication work.
func (k *kernel) width() Size {
	switch {
	case !k.vm.Options.UseVAES || !machine.Extensions().VAES:
		return XMM
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW:
		return ZMM
	}
	return YMM
}

// table returns the label of bytes that follow the code.
func (k *kernel) table(bytes string) Label {
	for _, c := range k.constants {
		if c.bytes == bytes {
			return c.label
		}
	}
	k.constants = append(k.constants, constant{k.NewLabel(), bytes})
	return k.constants[len(k.constants)-1].label
}

// pattern returns the label of a vector that repeats the bytes.
func (k *kernel) pattern(s Size, bytes string) Label {
	return k.table(strings.Repeat(bytes, max(int(s)/len(bytes), 1)))
}

// loadPattern fills a register with copies of the bytes.
func (k *kernel) loadPattern(s Size, dst Reg, bytes string) {
	k.MovV(s, dst, Abs(0))
	k.AddAddress(k.pattern(s, bytes))
}

// withPattern sets dst to op of x and copies of the bytes.
func (k *kernel) withPattern(op Packed, s Size, dst, x Reg, bytes string) {
	k.PackedV(op, s, dst, x, Abs(0))
	k.AddAddress(k.pattern(s, bytes))
}

// little returns numbers as they lie in memory.
func little[T uint8 | uint16 | uint32 | uint64](values ...T) string {
	bytes, _ := binary.Append(nil, binary.LittleEndian, values)
	return string(bytes)
}

// The shuffles that reverse the bytes of each int, and of each 16 bytes.
const (
	swapInts  = "\x03\x02\x01\x00\x07\x06\x05\x04\x0b\x0a\x09\x08\x0f\x0e\x0d\x0c"
	swapBlock = "\x0f\x0e\x0d\x0c\x0b\x0a\x09\x08\x07\x06\x05\x04\x03\x02\x01\x00"
)

// controlled is PackedV for an instruction that takes a control byte.
func (k *kernel) controlled(op Packed, s Size, dst, x Reg, y Operand, control uint8) {
	k.PackedV(op, s, dst, x, y)
	k.Data(B, uint64(control))
}

// The orders for shuffleInts that exchange the two longs, and reverse the four ints, of 16 bytes.
const swapLongs, reverseInts = 0x4e, 0x1b

func (k *kernel) shuffleInts(s Size, dst Reg, src Operand, order uint8) {
	k.controlled(PSHUFD, s, dst, X0, src, order)
}

func (k *kernel) xorInto(s Size, dst Reg, src Operand) { k.PackedV(PXOR, s, dst, dst, src) }

// sumLanes adds up the eight ints of v, which it changes.
func (k *kernel) sumLanes(dst, v, temp Reg) {
	k.HighHalf(YMM, temp, v)
	for _, order := range [...]uint8{swapLongs, reverseInts} {
		k.PackedV(PADDD, XMM, v, v, temp)
		k.shuffleInts(XMM, temp, v, order)
	}
	k.PackedV(PADDD, XMM, v, v, temp)
	k.MovV(L, dst, v)
}

// loadBlock puts 16 bytes all over a register.
func (k *kernel) loadBlock(s Size, dst Reg, src Operand) {
	if s > XMM {
		k.PackedV(VBROADCASTI128, s, dst, X0, src)
	} else {
		k.MovV(s, dst, src)
	}
}

// span declines unless count elements of a size, from index on, lie within an array, and leaves
// the address of the first in dst. It takes count for unsigned.
func (k *kernel) span(dst, array Reg, index, count Operand, element Size) {
	if count.IsReg() {
		k.Mov(L, count, count)
	}
	k.checkRange(dst, array, index, count)
	k.Lea(Q, dst, Indexed(dst, R10, int(element), int32(heap.ElementsOffset)))
}

// whole is span for the first count elements.
func (k *kernel) whole(dst, array Reg, count Operand) { k.span(dst, array, Imm(0), count, B) }

// fieldArray is whole for the array in a field.
func (k *kernel) fieldArray(dst, object Reg, f *library.Field, count int32) {
	k.getField(dst, object, f)
	k.whole(dst, dst, Imm(count))
}

// strides emits a loop that runs while left has at least step, and then advances the pointers.
func (k *kernel) strides(left Reg, step int32, body func(), pointers ...Reg) {
	done := k.NewLabel()
	k.Cmp(Q, left, Imm(step))
	k.Jump(Less, done)
	next := k.Here()
	body()
	for _, p := range pointers {
		k.Add(Q, p, Imm(step))
	}
	k.Sub(Q, left, Imm(step))
	k.Cmp(Q, left, Imm(step))
	k.Jump(GreaterEqual, next)
	k.Bind(done)
}

// sliceBytes is how much input the slowest kernel gets through in about half a millisecond.
const sliceBytes = 256 << 10

// atMost lowers an unsigned int to a limit.
func (k *kernel) atMost(r Reg, limit Operand) {
	k.Mov(L, R10, limit)
	k.Cmp(L, r, R10)
	k.Cmov(Above, L, r, R10)
}

// again goes on with arguments that describe the rest of the work. If the thread must stop, that
// is left to the bytecode, which can.
func (k *kernel) again() {
	k.Poll(RSP, k.decline)
	k.Jump(Always, k.start)
}

// finish returns from code that has used YMM registers.
func (k *kernel) finish() {
	k.Op(VZEROUPPER)
	k.Ret()
}
