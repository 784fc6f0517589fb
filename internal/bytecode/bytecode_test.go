package bytecode_test

import (
	"math"
	"slices"
	"testing"

	bc "github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/classfile/classtest"
)

var encode = classtest.Encode

func TestOpcodeNumbers(t *testing.T) {
	for op, want := range map[bc.Op]int{
		bc.Ldc: 0x12, bc.Iaload: 0x2e, bc.Pop: 0x57, bc.Iinc: 0x84, bc.Goto: 0xa7, bc.Getstatic: 0xb2, bc.Wide: 0xc4, bc.JsrW: 0xc9,
	} {
		if int(op) != want {
			t.Errorf("%v is %#x, want %#x", op, int(op), want)
		}
	}
}

func TestDecode(t *testing.T) {
	for _, test := range []struct {
		code []byte
		want bc.Instruction
		text string
	}{
		{encode(bc.Dstore3), bc.Instruction{Op: bc.Dstore, Index: 3}, "dstore_3"},
		{encode(bc.IconstM1), bc.Instruction{Op: bc.IconstM1, Value: -1}, "iconst_m1"},
		{encode(bc.Sipush, int16(-300)), bc.Instruction{Op: bc.Sipush, Value: -300}, "sipush -300"},
		{encode(bc.Iinc, 200, -2), bc.Instruction{Op: bc.Iinc, Index: 200, Value: -2}, "iinc 200, -2"},
		{encode(bc.Wide, bc.Iinc, uint16(399), int16(-32768)), bc.Instruction{Op: bc.Iinc, Index: 399, Value: -32768}, "iinc 399, -32768"},
		{encode(bc.Wide, bc.Ret, uint16(333)), bc.Instruction{Op: bc.Ret, Index: 333}, "ret 333"},
		{encode(bc.GotoW, int32(-1)), bc.Instruction{Op: bc.Goto}, "goto_w 0"},
		{encode(bc.Newarray, 11), bc.Instruction{Op: bc.Newarray, Value: 11}, "newarray long"},
		{encode(bc.Multianewarray, uint16(7), 2), bc.Instruction{Op: bc.Multianewarray, Index: 7, Value: 2}, "multianewarray #7, 2"},
		{encode(bc.Tableswitch, 0, 0, []int32{9, -1, 0, 5, 6}), bc.Instruction{Op: bc.Tableswitch}, "tableswitch {-1: 6, 0: 7, default: 10}"},
	} {
		code := append(encode(bc.Nop), test.code...)
		test.want.Length = len(test.code)
		if got := bc.Decode(code, 1); got != test.want || bc.Length(code, 1) != got.Length {
			t.Errorf("%s: got %+v and length %d, want %+v", test.text, got, bc.Length(code, 1), test.want)
		}
		if got := bc.Disassemble(nil, code, 1); got != test.text {
			t.Errorf("got %q, want %q", got, test.text)
		}
		for n := 2; n < len(code); n++ {
			if bc.Length(code[:n], 1) != 0 {
				t.Errorf("%s has a length when cut to %d bytes", test.text, n-1)
			}
		}
	}
}

func TestMalformedHasNoLength(t *testing.T) {
	for _, code := range [][]byte{
		{0xCA}, encode(bc.Wide, bc.Nop, 0, 0), encode(bc.Lookupswitch, 0, 0, 0, []int32{0, -1}),
		encode(bc.Tableswitch, 0, 0, 0, []int32{0, 1, 0}), encode(bc.Tableswitch, 0, 0, 0, []int32{0, math.MinInt32, math.MaxInt32}),
	} {
		if n := bc.Length(code, 0); n != 0 {
			t.Errorf("% x has length %d", code, n)
		}
	}
}

func TestSwitchLookup(t *testing.T) {
	const high = math.MaxInt32
	for _, code := range [][]byte{
		encode(bc.Tableswitch, 0, 0, 0, []int32{9, high - 1, high, 1, 2}),
		encode(bc.Lookupswitch, 0, 0, 0, []int32{9, 3, -4, 3, high - 1, 1, high, 2}),
	} {
		for key, want := range map[int32]int{math.MinInt32: 9, 0: 9, high - 1: 1, high: 2} {
			if got := bc.SwitchAt(code, 0).Lookup(key); got != want {
				t.Errorf("%v of %d goes to %d, want %d", bc.Op(code[0]), key, got, want)
			}
		}
	}
}

func TestShuffle(t *testing.T) {
	for op, want := range map[bc.Op][]int{
		bc.Pop2: {1, 2}, bc.Swap: {1, 2, 4, 3}, bc.DupX1: {1, 2, 4, 3, 4}, bc.DupX2: {1, 4, 2, 3, 4},
		bc.Dup2X1: {1, 3, 4, 2, 3, 4}, bc.Dup2X2: {3, 4, 1, 2, 3, 4},
	} {
		if got := bc.Shuffle(op, []int{1, 2, 3, 4}); !slices.Equal(got, want) {
			t.Errorf("%v gives %v, want %v", op, got, want)
		}
	}
}
