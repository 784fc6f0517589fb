package gc

import (
	"math/bits"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

// smallestHole is the least free memory that is worth a place on a list. Less waits for a neighbour to die.
const smallestHole granules = 16

// hole is what the start of a piece of free memory holds.
type hole struct {
	next heap.Ref
	size granules
}

func holeAt(r heap.Ref) *hole { return mem.At[hole](r.Addr()) }

// freeLists holds free memory by the logarithm of its size. Each list is a queue, so that what the
// sweep finds first, low in the heap, is used first.
type freeLists struct {
	heads, tails [32]heap.Ref
	filled       uint32 // a bit for each list that is not empty
	total        granules
}

func (f *freeLists) add(e extent) {
	if e.size() < smallestHole {
		return
	}
	list := bits.Len32(uint32(e.size())) - 1
	*holeAt(e.start) = hole{size: e.size()}
	if f.filled&(1<<list) == 0 {
		f.heads[list] = e.start
	} else {
		holeAt(f.tails[list]).next = e.start
	}
	f.tails[list] = e.start
	f.filled |= 1 << list
	f.total += e.size()
}

// take returns want granules, or at least need, from the smallest list that is sure to have them.
func (f *freeLists) take(need, want granules) extent {
	list := bits.Len32(uint32(need)) - 1
	if f.filled&(1<<list) == 0 || holeAt(f.heads[list]).size < need {
		if list += 1 + bits.TrailingZeros32(f.filled>>(list+1)); list >= len(f.heads) {
			return extent{}
		}
	}
	start := f.heads[list]
	h := *holeAt(start)
	if f.heads[list] = h.next; h.next == 0 {
		f.filled &^= 1 << list
	}
	f.total -= h.size
	end := start + min(h.size, want)
	f.add(extent{end, start + h.size})
	return extent{start, end}
}

// release gives the pages of the large holes back to the system.
func (f *freeLists) release() {
	for list := bits.Len32(uint32(granulesOf(mem.MiB))); list < len(f.heads); list++ {
		for r := f.heads[list]; r != 0; r = holeAt(r).next {
			wipe(extent{r + 1, r + holeAt(r).size}.region())
		}
	}
}
