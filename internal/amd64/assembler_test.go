package amd64

import (
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/arch/x86/x86asm"
)

const origin = 0x10000

func link(a *Assembler) []byte {
	code := make([]byte, a.Len())
	a.Link(code, origin)
	return code
}

func disassemble(t *testing.T, emit func(*Assembler)) string {
	t.Helper()
	var a Assembler
	emit(&a)
	var text []string
	code := link(&a)
	for at := 0; at < len(code); {
		inst, err := x86asm.Decode(code[at:], 64)
		if err != nil {
			t.Fatalf("decode % x: %v", code[at:], err)
		}
		text = append(text, x86asm.IntelSyntax(inst, uint64(origin+at), nil))
		at += inst.Len
	}
	return strings.Join(text, "; ")
}

func TestInstructions(t *testing.T) {
	m := At(RBX, 8)
	for want, emit := range map[string]func(*Assembler){
		"add r9, rsi":                       func(a *Assembler) { a.Add(Q, R9, RSI) },
		"sub eax, dword ptr [rbx+0x8]":      func(a *Assembler) { a.Sub(L, RAX, m) },
		"and sil, 0x7":                      func(a *Assembler) { a.And(B, RSI, Imm(7)) },
		"or word ptr [rbx+0x8], 0x1234":     func(a *Assembler) { a.Or(W, m, Imm(0x1234)) },
		"xor rdx, -0x1":                     func(a *Assembler) { a.Xor(Q, RDX, Imm(-1)) },
		"cmp byte ptr [rbx+0x8], dil":       func(a *Assembler) { a.Cmp(B, m, RDI) },
		"test r8d, 0x100; test cl, dl":      func(a *Assembler) { a.Test(L, R8, Imm(256)); a.Test(B, RCX, RDX) },
		"mov byte ptr [rbx+0x8], 0x1":       func(a *Assembler) { a.Mov(B, m, Imm(1)) },
		"mov r10d, -0x1":                    func(a *Assembler) { a.MovImm(R10, 1<<32-1) },
		"mov rax, -0x2":                     func(a *Assembler) { a.MovImm(RAX, -2) },
		"mov r11, 0x100000000":              func(a *Assembler) { a.MovImm(R11, 1<<32) },
		"movzx eax, sil; movzx esi, r8w":    func(a *Assembler) { a.Movzx(B, RAX, RSI); a.Movzx(W, RSI, R8) },
		"movsx rax, bpl; movsx ecx, dx":     func(a *Assembler) { a.Movsx(Q, B, RAX, RBP); a.Movsx(L, W, RCX, RDX) },
		"movsxd r12, dword ptr [rbx+0x8]":   func(a *Assembler) { a.Movsx(Q, L, R12, m) },
		"shl eax, cl; sar r8, 0x3":          func(a *Assembler) { a.Shift(SHL, L, RAX, RCX); a.Shift(SAR, Q, R8, Imm(3)) },
		"neg r9; idiv ecx; inc dil":         func(a *Assembler) { a.Unary(NEG, Q, R9); a.Unary(IDIV, L, RCX); a.Unary(INC, B, RDI) },
		"imul eax, r8d; imul rcx, rdx, 0x9": func(a *Assembler) { a.Imul(L, RAX, R8); a.ImulImm(Q, RCX, RDX, 9) },
		"imul esi, esi, 0x3e8":              func(a *Assembler) { a.Imul(L, RSI, Imm(1000)) },
		"popcnt r8, rax; lzcnt eax, ecx":    func(a *Assembler) { a.Count(POPCNT, Q, R8, RAX); a.Count(LZCNT, L, RAX, RCX) },
		"btc rax, 0x3f; bts ecx, edx":       func(a *Assembler) { a.BitTest(BTC, Q, RAX, Imm(63)); a.BitTest(BTS, L, RCX, RDX) },
		"bswap r9d; bswap rax":              func(a *Assembler) { a.Bswap(L, R9); a.Bswap(Q, RAX) },
		"crc32 eax, sil":                    func(a *Assembler) { a.Crc32(B, RAX, RSI) },
		"setl sil; cmovz r8, rax":           func(a *Assembler) { a.Set(Less, RSI); a.Cmov(Equal, Q, R8, RAX) },
		"xchg dword ptr [rbx+0x8], ecx":     func(a *Assembler) { a.Xchg(L, m, RCX) },
		"lock cmpxchg word ptr [rbx], r8w":  func(a *Assembler) { a.LockCmpxchg(W, At(RBX, 0), R8) },
		"lock xadd qword ptr [rbx+0x8], r8": func(a *Assembler) { a.LockXadd(Q, m, R8) },
		"push r12; push 0x100; pop rbp":     func(a *Assembler) { a.Push(R12); a.Push(Imm(256)); a.Pop(RBP) },
		"call r11; jmp qword ptr [rbx+0x8]": func(a *Assembler) { a.Call(R11); a.Jmp(m) },
		"cqo; mfence; ret":                  func(a *Assembler) { a.Op(CQO); a.Op(MFENCE); a.Ret() },
		"movsd xmm9, qword ptr [rbx+0x8]":   func(a *Assembler) { a.Mov(Q, X9, m) },
		"movss dword ptr [rbx+0x8], xmm1":   func(a *Assembler) { a.Mov(L, m, X1) },
		"movq rax, xmm8; movd xmm0, r9d":    func(a *Assembler) { a.Mov(Q, RAX, X8); a.Mov(L, X0, R9) },
		"movaps xmm1, xmm2":                 func(a *Assembler) { a.Mov(Q, X1, X2) },
		"movups xmmword ptr [rbx], xmm3":    func(a *Assembler) { a.Mov(XMM, At(RBX, 0), X3) },
		"addsd xmm0, xmm15":                 func(a *Assembler) { a.Scalar(FADD, Q, X0, X15) },
		"cvtss2sd xmm0, xmm1":               func(a *Assembler) { a.Scalar(FCVT, L, X0, X1) },
		"ucomiss xmm0, xmm1":                func(a *Assembler) { a.Ucomis(L, X0, X1) },
		"ucomisd xmm0, xmm1":                func(a *Assembler) { a.Ucomis(Q, X0, X1) },
		"cvtsi2ss xmm2, r8":                 func(a *Assembler) { a.IntToFloat(L, Q, X2, R8) },
		"cvttsd2si eax, xmm2":               func(a *Assembler) { a.FloatToInt(L, Q, RAX, X2) },
		"roundsd xmm0, xmm1, 0x9":           func(a *Assembler) { a.Round(Down, Q, X0, X1) },
		"fld st0, qword ptr [rbx+0x8]":      func(a *Assembler) { a.Fld(Q, m) },
		"fstp dword ptr [rbx+0x8], st0":     func(a *Assembler) { a.Fstp(L, m) },
		"pmovmskb r8d, xmm1":                func(a *Assembler) { a.Packed(PMOVMSKB, R8, X1) },
		"ptest xmm0, xmm9":                  func(a *Assembler) { a.Packed(PTEST, X0, X9) },
		"call 0x20000; jnz 0x100":           func(a *Assembler) { a.CallTo(0x20000); a.JumpTo(NotEqual, 0x100) },
		"nop; jl 0x10000":                   func(a *Assembler) { l := a.Here(); a.Op(NOP); a.Jump(Less, l) },
		"jmp 0x10006; nop":                  func(a *Assembler) { l := a.NewLabel(); a.Jump(Always, l); a.Op(NOP); a.Bind(l) },
		"jz 0x10003; nop":                   func(a *Assembler) { l := a.Skip(Zero); a.Op(NOP); a.Bind(l) },
		"nop; lea r9, ptr [rip-0x8]":        func(a *Assembler) { l := a.Here(); a.Op(NOP); a.LeaLabel(R9, l) },
	} {
		if got := disassemble(t, emit); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// The decoder does not know most VEX instructions, so these bytes were checked with objdump.
func TestVEX(t *testing.T) {
	for want, emit := range map[string]func(*Assembler){
		"c5fc1006":     func(a *Assembler) { a.Mov(YMM, X0, At(RSI, 0)) },
		"c4417c1108":   func(a *Assembler) { a.Mov(YMM, At(R8, 0), X9) },
		"c5f574c2":     func(a *Assembler) { a.PackedV(PCMPEQB, YMM, X0, X1, X2) },
		"c4e27d78c1":   func(a *Assembler) { a.PackedV(VPBROADCASTB, YMM, X0, X0, X1) },
		"c5f358c2":     func(a *Assembler) { a.ScalarV(FADD, Q, X0, X1, X2) },
		"c4e2f1b9c2":   func(a *Assembler) { a.Fma(Q, X0, X1, X2) },
		"c4e2b2f7c3":   func(a *Assembler) { a.ShiftX(SAR, Q, RAX, RBX, R9) },
		"c4e3fd00c1d8": func(a *Assembler) { a.PackedV(VPERMQ, YMM, X0, X0, X1); a.Data(B, 0xd8) },
	} {
		var a Assembler
		emit(&a)
		if got := fmt.Sprintf("%x", link(&a)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEveryAddressingMode(t *testing.T) {
	check := func(o Operand, want x86asm.Mem) {
		t.Helper()
		var a Assembler
		a.Lea(Q, R9, o)
		inst, err := x86asm.Decode(link(&a), 64)
		got, _ := inst.Args[1].(x86asm.Mem)
		if got.Index == 0 {
			got.Scale = 0
		}
		got.Disp = int64(int32(got.Disp))
		if err != nil || inst.Len != a.Len() || inst.Args[0] != x86asm.R9 || got != want {
			t.Fatalf("got %v (%v), want %v", inst, err, want)
		}
	}
	name := func(r Reg) x86asm.Reg { return x86asm.RAX + x86asm.Reg(r) }
	for _, disp := range []int32{0, 1, -128, 127, 128, -129, 1 << 30} {
		check(Abs(disp), x86asm.Mem{Disp: int64(disp)})
		for r := RAX; r <= R15; r++ {
			check(At(r, 4).Plus(disp-4), x86asm.Mem{Base: name(r), Disp: int64(disp)})
			for scale := 1; scale <= 8 && r != RSP; scale *= 2 {
				want := x86asm.Mem{Index: name(r), Scale: uint8(scale), Disp: int64(disp)}
				check(Scaled(r, scale, disp), want)
				for base := RAX; base <= R15; base++ {
					want.Base = name(base)
					check(Indexed(base, r, scale, disp), want)
				}
			}
		}
	}
}

func TestAlignedAddressOfLabel(t *testing.T) {
	var a Assembler
	l := a.NewLabel()
	a.Data(L, 3)
	a.AddAddress(l)
	a.Align(32)
	a.Bind(l)
	if got := binary.LittleEndian.Uint32(link(&a)); got != origin+32+3 {
		t.Errorf("got %#x", got)
	}
}

func TestShortJumpOutOfReachPanics(t *testing.T) {
	var a Assembler
	l := a.Skip(Always)
	a.Align(256)
	a.Bind(l)
	defer func() {
		if recover() == nil {
			t.Error("linked a jump that cannot reach its label")
		}
	}()
	link(&a)
}

func TestSwappedConditions(t *testing.T) {
	for c, want := range map[Cond]Cond{Less: Greater, GreaterEqual: LessEqual, Below: Above, BelowEqual: AboveEqual, Equal: Equal} {
		if c.Swapped() != want || want.Swapped() != c {
			t.Errorf("%d and %d are not each other's mirror", c, want)
		}
	}
}

func BenchmarkAssemble(b *testing.B) {
	var a Assembler
	b.ReportAllocs()
	for b.Loop() {
		a.Reset()
		for i := range int32(100) {
			a.Mov(L, RAX, At(RSP, i*8))
			a.Add(L, RAX, Imm(i))
			a.Mov(L, Scaled(R9, 8, 12), RAX)
		}
	}
	b.SetBytes(int64(a.Len()))
}
