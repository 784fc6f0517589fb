package intrinsic

import (
	"math"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
)

// A digest's compress function takes the blocks from digestData up to digestEnd, of which there is
// at least one. It may change every register.
type digest struct {
	state        *library.Field
	words, block int32
	compress     func(*kernel)
}

const digestData, digestState, digestEnd = RAX, RBX, RBP

// digests returns those that are loaded, and that the processor has a kernel for.
func (k *kernel) digests() (usable []digest) {
	var sha1 func(*kernel)
	sha256 := func(k *kernel) { k.sha2(&sha256Shape) }
	if k.vm.Options.UseSHA && machine.Extensions().SHA {
		sha1, sha256 = (*kernel).sha1Native, (*kernel).sha256Native
	}
	for _, d := range [...]digest{
		{library.SHA256State, 8, 64, sha256},
		{library.SHA1State, 5, 64, sha1},
		{library.MD5State, 4, 64, (*kernel).md5},
		{library.SHA512State, 8, 128, func(k *kernel) { k.sha2(&sha512Shape) }},
	} {
		if d.compress != nil && k.vm.Loaded(d.state.Class) != nil {
			usable = append(usable, d)
		}
	}
	return usable
}

// findBlocks checks the bytes that digestEnd counts.
func (k *kernel) findBlocks(d digest) {
	k.fieldArray(digestState, masm.Arg(0), d.state, d.words)
	k.span(digestData, masm.Arg(1), masm.Arg(2), digestEnd, B)
}

func (k *kernel) digestBlock() {
	for _, d := range k.digests() {
		if d.state.Class.Name == k.method.Class.Name {
			k.Mov(L, digestEnd, Imm(d.block))
			k.findBlocks(d)
			k.Add(Q, digestEnd, digestData)
			d.compress(k)
			k.Ret()
		}
	}
}

// digestBlocks takes the blocks that start from offset up to limit, and returns the next offset.
func (k *kernel) digestBlocks() {
	offset, limit := masm.Arg(2), masm.Arg(3)
	k.Cmp(L, offset, limit)
	k.Jump(Greater, k.decline)
	for _, d := range k.digests() {
		other := k.NewLabel()
		k.LoadClass(R11, k.Field(masm.Arg(0), 0))
		k.TestSubtype(k.vm.Loaded(d.state.Class))
		k.Jump(NotEqual, other)
		k.Mov(L, digestEnd, limit)
		k.Sub(L, digestEnd, offset)
		k.atMost(digestEnd, Imm(sliceBytes))
		k.And(L, digestEnd, Imm(-d.block))
		k.Add(L, digestEnd, Imm(d.block))
		k.findBlocks(d)
		k.Add(L, offset, digestEnd)
		k.Add(Q, digestEnd, digestData)
		for i := range 4 {
			k.Push(masm.Arg(i))
		}
		d.compress(k)
		for i := range 4 {
			k.Pop(masm.Arg(3 - i))
		}
		k.Cmp(L, offset, limit)
		more := k.Skip(LessEqual)
		k.returnValue(L, offset)
		k.Bind(more)
		k.again()
		k.Bind(other)
	}
}

func (k *kernel) nextBlock(size int32, end Operand, block Label) {
	k.Add(Q, digestData, Imm(size))
	k.Cmp(Q, digestData, end)
	k.Jump(Below, block)
}

// md5 follows RFC 1321. Each step adds last what depends on the step before.
func (k *kernel) md5() {
	shifts := [4][4]int32{{7, 12, 17, 22}, {5, 9, 14, 20}, {4, 11, 16, 23}, {6, 10, 15, 21}}
	state := [4]Reg{RCX, RDX, RSI, RDI}
	for i, r := range state {
		k.Mov(L, r, At(digestState, 4*int32(i)))
	}
	block := k.Here()
	a, b, c, d := state[0], state[1], state[2], state[3]
	for i := range int32(64) {
		round := i / 16
		k.Add(L, a, At(digestData, [...]int32{i, 5*i + 1, 3*i + 5, 7 * i}[round]%16*4))
		k.Add(L, a, Imm(int32(uint32(math.Abs(math.Sin(float64(i+1)))*(1<<32)))))
		k.Mov(L, R10, d)
		switch round {
		case 0:
			k.Xor(L, R10, c)
			k.And(L, R10, b)
			k.Xor(L, R10, d)
		case 1: // the two halves of the choice have no bit in common
			k.Andn(L, R11, d, c)
			k.Add(L, a, R11)
			k.And(L, R10, b)
		case 2:
			k.Xor(L, R10, c)
			k.Xor(L, R10, b)
		case 3:
			k.Unary(NOT, L, R10)
			k.Or(L, R10, b)
			k.Xor(L, R10, c)
		}
		k.Add(L, a, R10)
		k.Shift(ROL, L, a, Imm(shifts[round][i%4]))
		k.Add(L, a, b)
		a, b, c, d = d, a, b, c
	}
	k.addState(L, state[:], digestState)
	k.nextBlock(64, digestEnd, block)
}

// addState adds the state in memory to that in registers, and keeps the sum in both.
func (k *kernel) addState(s Size, state []Reg, at Reg) {
	for i, r := range state {
		word := At(at, int32(i)*int32(s))
		k.Add(s, r, word)
		k.Mov(s, word, r)
	}
}
