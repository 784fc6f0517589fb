package mem

import (
	"bytes"
	"syscall"
	"testing"
	"unsafe"
)

func TestFreedChunksServeRequestsOfAnySize(t *testing.T) {
	region, err := Map(0, MiB, ReadWrite)
	if err != nil {
		t.Fatal(err)
	}
	defer region.Unmap()
	p := NewPool(region, region.Size())
	for _, size := range []Size{minChunk, 256 * KiB, 4 * KiB, MiB, minChunk} {
		var arenas []*Arena
		for range MiB / size {
			a := p.NewArena()
			memory := Bytes(a.Allocate(size, Word), size)
			if memory[0]|memory[size-1] != 0 {
				t.Fatalf("a chunk of %d bytes is not zeroed, or is lent twice", size)
			}
			memory[0], memory[size-1], arenas = 1, 1, append(arenas, a)
		}
		if used, lent := p.Usage(); used != MiB || lent != MiB {
			t.Fatalf("in chunks of %d bytes, %d are used of %d lent", size, used, lent)
		}
		for _, a := range arenas {
			a.Free()
		}
	}
}

func TestTrimGivesBackThePagesOfSmallChunks(t *testing.T) {
	region, err := Map(0, 2*leastTrim, ReadWrite)
	if err != nil {
		t.Fatal(err)
	}
	defer region.Unmap()
	p := NewPool(region, region.Size())
	arenas := make([]*Arena, leastTrim/minChunk+2)
	for i := range arenas {
		arenas[i] = p.NewArena()
		*New[int](arenas[i]) = i
	}
	kept := len(arenas) / 2
	for i, a := range arenas {
		if i != kept {
			a.Free()
		}
	}
	if !p.Trim() || p.Trim() {
		t.Fatal("Trim should act once")
	}
	if got := *At[int](region.Start.Plus(Size(kept) * minChunk)); got != kept {
		t.Errorf("the chunk in use holds %d, want %d", got, kept)
	}
	resident := make([]byte, region.Size()/Page)
	if _, _, errno := syscall.Syscall(syscall.SYS_MINCORE, uintptr(region.Start), uintptr(region.Size()), uintptr(unsafe.Pointer(&resident[0]))); errno != 0 {
		t.Fatal(errno)
	}
	// A free chunk need not start on a page, so a page may stay between two.
	if n := bytes.Count(resident, []byte{1}); n > 32 {
		t.Errorf("%d pages are resident", n)
	}
}
