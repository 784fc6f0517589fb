package interp

import (
	"math"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/lungo-vm/lungo/internal/classfile"
)

// The instructions themselves are tested against HotSpot's output by package e2e.

func TestLoopCallsNothing(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "build", "-gcflags=-S", ".").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, listing)
	}
	_, code, found := strings.Cut(string(listing), "/interp.run STEXT")
	if !found {
		t.Fatal("the listing has no function run")
	}
	code, _, _ = strings.Cut(code, " STEXT")
	for _, call := range regexp.MustCompile(`\tCALL\t(\S+)`).FindAllStringSubmatch(code, -1) {
		if !strings.HasPrefix(call[1], "runtime.") {
			t.Errorf("run calls %s, which makes it keep its state in memory", call[1])
		}
	}
}

func TestConversionsSaturate(t *testing.T) {
	for _, c := range []struct {
		from float64
		long int64
		int  int32
	}{
		{math.NaN(), 0, 0},
		{-1.9, -1, -1},
		{1 << 31, 1 << 31, math.MaxInt32},
		{1 << 63, math.MaxInt64, math.MaxInt32},
		{-(1 << 63), math.MinInt64, math.MinInt32},
		{math.Inf(-1), math.MinInt64, math.MinInt32},
	} {
		if long, i := toLong(c.from), toInt(c.from); long != c.long || i != c.int {
			t.Errorf("%g gives %d and %d, want %d and %d", c.from, long, i, c.long, c.int)
		}
	}
}

func TestReturnNarrows(t *testing.T) {
	for kind, want := range map[classfile.Kind]int32{
		classfile.Boolean: 0, classfile.Byte: -2, classfile.Char: 0x80fe, classfile.Short: -0x7f02, classfile.Int: 0x180fe,
	} {
		if got := int32(narrow(0x180fe, kind)); got != want {
			t.Errorf("%v: got %#x, want %#x", kind, got, want)
		}
	}
}
