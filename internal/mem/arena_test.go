package mem

import "testing"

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
