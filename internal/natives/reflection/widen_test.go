package reflection

import (
	"math"
	"strings"
	"testing"

	"github.com/lungo-vm/lungo/internal/classfile"
)

func TestWideningFollowsTheLanguage(t *testing.T) {
	allowed := map[byte]string{'V': "", 'Z': "Z", 'B': "BSIJFD", 'S': "SIJFD", 'C': "CIJFD", 'I': "IJFD", 'J': "JFD", 'F': "FD", 'D': "D"}
	for from := classfile.Void; from < classfile.Reference; from++ {
		for to := classfile.Boolean; to < classfile.Reference; to++ {
			want := strings.IndexByte(allowed[from.Descriptor()], to.Descriptor()) >= 0
			if _, ok := Widen(1, from, to); ok != want {
				t.Errorf("%s to %s: allowed is %t", from, to, ok)
			}
		}
	}
}

func TestWideningKeepsTheValue(t *testing.T) {
	for _, c := range []struct {
		from, to   classfile.Kind
		slot, want uint64
	}{
		{classfile.Int, classfile.Long, math.MaxUint32, math.MaxUint64},
		{classfile.Char, classfile.Long, 0xffff, 0xffff},
		{classfile.Int, classfile.Double, 0xdead<<32 | 3, math.Float64bits(3)}, // a slot's high half means nothing
		{classfile.Float, classfile.Double, uint64(math.Float32bits(-1.5)), math.Float64bits(-1.5)},
		// Rounding first to a double would lose the low bit and round down.
		{classfile.Long, classfile.Float, 1<<60 + 1<<36 + 1, uint64(math.Float32bits(1<<60 + 1<<37))},
	} {
		if got, _ := Widen(c.slot, c.from, c.to); got != c.want {
			t.Errorf("%s %#x to %s is %#x, want %#x", c.from, c.slot, c.to, got, c.want)
		}
	}
}
