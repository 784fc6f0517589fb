package rawmem

import (
	"bytes"
	"math"
	"math/bits"
	"slices"
	"testing"

	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

func scratch(t *testing.T, size mem.Size) mem.Addr {
	t.Helper()
	a := malloc.Call(uintptr(size))
	t.Cleanup(func() { free.Call(a) })
	mem.Zero(mem.Addr(a), size)
	return mem.Addr(a)
}

func TestFillStaysInBounds(t *testing.T) {
	for _, n := range []int{0, 1, 255, 256, 257, 100_001} {
		all := make([]byte, n+2)
		fill(all[1:n+1], 0xa5)
		if want := slices.Concat([]byte{0}, bytes.Repeat([]byte{0xa5}, n), []byte{0}); !bytes.Equal(all, want) {
			t.Errorf("filling %d bytes went wrong", n)
		}
	}
}

func TestSwappedCopiesMayOverlap(t *testing.T) {
	a := scratch(t, 8)
	chars := mem.Slice[uint16](a, 4)
	copy(chars, []uint16{1, 2, 3, 4})
	copySwapped(a.Plus(2), a, 3, bits.ReverseBytes16)
	if want := []uint16{1, 0x100, 0x200, 0x300}; !slices.Equal(chars, want) {
		t.Errorf("upward: %x, want %x", chars, want)
	}
	copySwapped(a, a.Plus(2), 3, bits.ReverseBytes16)
	if want := []uint16{1, 2, 3, 0x300}; !slices.Equal(chars, want) {
		t.Errorf("downward: %x, want %x", chars, want)
	}
}

func TestAccessorsAtAnAbsoluteAddress(t *testing.T) {
	const junk = 0xdead << 32 // the high half of an int's slot is undefined
	a := scratch(t, 8)
	for i, step := range []struct {
		f      vm.NativeFunc
		values []uint64
		want   uint64
	}{
		{put[uint32], []uint64{junk | 0x80fe}, 0},
		{get[uint64], nil, 0x80fe},
		{get[int8], nil, math.MaxUint64 - 1},
		{get[uint16], nil, 0x80fe},
		{getBoolean, nil, 1},
		{succeeds[uint32](exchangeInt), []uint64{1, 2}, 0},
		{succeeds[uint32](exchangeInt), []uint64{junk | 0x80fe, 7}, 1},
		{exchangeLong, []uint64{7, 0, 1 << 40}, 7},
		{exchangeLong, []uint64{7, 0, 9}, 1 << 40},
	} {
		if got, err := step.f(nil, append([]uint64{0, 0, uint64(a), 0}, step.values...)); got != step.want || err != nil {
			t.Errorf("step %d gave %#x, %v; want %#x", i, got, err, step.want)
		}
	}
}
