package amd64

import (
	"bytes"
	"testing"
)

func TestShortenGivesWhatShortJumpsWouldHave(t *testing.T) {
	write := func(a *Assembler, near func(Cond, Label), align func(int)) (mark int) {
		far, skip, top := a.NewLabel(), a.NewLabel(), a.NewLabel()
		a.Jump(Equal, far)
		near(Always, skip) // in reach only once the next ones are short
		for range 21 {
			near(Less, top)
		}
		a.Nop(20)
		a.Bind(skip)
		align(16)
		a.Bind(top)
		mark = a.Len()
		a.Nop(200)
		a.CallLabel(top)
		a.Bind(far)
		a.Data(L, 0)
		a.AddAddress(top)
		return mark
	}
	var got, want Assembler
	gotMark, wantMark := write(&got, got.Jump, got.AlignLater), write(&want, want.JumpShort, want.Align)
	got.Shorten()
	link := func(a *Assembler) []byte {
		out := make([]byte, a.Len())
		a.Link(out, 0x1000)
		return out
	}
	if !bytes.Equal(link(&got), link(&want)) || got.Moved(gotMark) != wantMark {
		t.Errorf("got % x with the mark at %d\nwant % x with it at %d", link(&got), got.Moved(gotMark), link(&want), wantMark)
	}
}
