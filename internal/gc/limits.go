package gc

import (
	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/gc/host"
	"github.com/lungo-vm/lungo/internal/mem"
)

const (
	smallestHeap = 2 * mem.MiB
	// largestYoung bounds a young generation whose size is left to the VM.
	largestYoung = 2 * mem.GiB
	// largestDefaultHeap keeps objects aligned to 8 bytes unless the user asks for more heap.
	largestDefaultHeap = 24 * mem.GiB
	smallestYoung      = 256 * mem.KiB
)

// limits are the bounds within which the policy sizes the heap.
type limits struct {
	minHeap, maxHeap   mem.Size
	minYoung, maxYoung mem.Size // minYoung is 0 if the user has asked for no size
}

func limitsOf(o *flags.Options) (limits, error) {
	l := limits{minHeap: o.InitialHeapSize, maxHeap: o.MaxHeapSize}
	if l.maxHeap == 0 {
		l.maxHeap = max(defaultMaxHeap(o), l.minHeap, o.NewSize+o.NewSize/2)
	}
	if l.maxHeap < smallestHeap {
		return l, flags.ConflictError("Too small maximum heap")
	}
	l.maxHeap = mem.AlignUp(l.maxHeap, smallestHeap)
	share := mem.Size(o.NewRatio + 1)
	l.minYoung, l.maxYoung = o.NewSize, o.MaxNewSize
	if l.maxYoung == 0 {
		l.maxYoung = max(min(l.maxHeap/share, max(largestYoung, l.minHeap/share)), l.minYoung)
	}
	if l.minYoung == 0 {
		l.minYoung = l.minHeap / share
	}
	l.maxYoung = min(max(l.maxYoung, smallestYoung), l.maxHeap-l.maxHeap/16)
	l.minYoung = min(l.minYoung, l.maxYoung)
	return l, nil
}

// defaultMaxHeap follows HotSpot: a quarter of memory, but up to half of a small one.
func defaultMaxHeap(o *flags.Options) mem.Size {
	const usual = 126 * mem.MiB
	memory := o.MaxRAM
	if memory == 0 {
		memory = host.Memory()
	}
	size := mem.Size(float64(memory) * o.MaxRAMPercentage / 100)
	if o.Given("MaxRAMPercentage") {
		return max(size, smallestHeap)
	}
	return min(max(size, min(memory/2, usual), smallestHeap), largestDefaultHeap)
}
