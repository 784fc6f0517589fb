package amd64

import (
	"fmt"
	"testing"
)

// These bytes were checked with objdump.
func TestExtensions(t *testing.T) {
	for want, emit := range map[string]func(*Assembler){
		"c4e2abf606":           func(a *Assembler) { a.Mulx(RAX, R10, At(RSI, 0)) },
		"664c0f38f6d0":         func(a *Assembler) { a.Adcx(R10, RAX) },
		"f34c0f38f617":         func(a *Assembler) { a.Adox(R10, At(RDI, 0)) },
		"c4e3fbf0c120":         func(a *Assembler) { a.Rorx(Q, RAX, RCX, 32) },
		"c4e270f2c2":           func(a *Assembler) { a.Andn(L, RAX, RCX, RDX) },
		"c5fe7f08":             func(a *Assembler) { a.MovV(YMM, At(RAX, 0), X1) },
		"c4e1f96ec8":           func(a *Assembler) { a.MovV(Q, X1, RAX) },
		"c5f572f205":           func(a *Assembler) { a.ShiftLanes(VPSLLD, YMM, X1, X2, Imm(5)) },
		"c5edd2cb":             func(a *Assembler) { a.ShiftLanes(VPSRLD, YMM, X1, X2, X3) },
		"c4e37d39d101":         func(a *Assembler) { a.HighHalf(YMM, X1, X2) },
		"62f3fd483bd101":       func(a *Assembler) { a.HighHalf(ZMM, X1, X2) },
		"62517e486f8840000000": func(a *Assembler) { a.MovV(ZMM, X9, At(R8, 64)) },
		"62d1ed48d4cb":         func(a *Assembler) { a.PackedV(VPADDQ, ZMM, X1, X2, X11) },
		"c4e26ddccb":           func(a *Assembler) { a.PackedV(AESENC, YMM, X1, X2, X3) },
		"0f38cbca":             func(a *Assembler) { a.Packed(SHA256RNDS2, X1, X2) },
		"e2fe":                 func(a *Assembler) { a.Loop(a.Here()) },
	} {
		var a Assembler
		emit(&a)
		if got := fmt.Sprintf("%x", link(&a)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
