package boot

import (
	"testing"

	"github.com/lungo-vm/lungo/internal/mem"
)

func TestAllAreasFitInTheMemory(t *testing.T) {
	for memory := 128 * mem.MiB; memory <= 64*mem.GiB; memory += memory / 2 {
		maxHeap := max(memory/4, min(memory/2, 126*mem.MiB))
		s := divide(memory, maxHeap)
		if sum := maxHeap + maxHeap/3 + s.direct + s.metaspace + s.code + 16*mem.MiB; sum > memory {
			t.Errorf("%+v and a heap of %d take %d of %d", s, maxHeap, sum, memory)
		}
		if memory >= mem.GiB && s.direct != mem.AlignDown(maxHeap, mem.MiB) {
			t.Errorf("in %d, direct memory is %d and not the heap's %d", memory, s.direct, maxHeap)
		}
	}
}
