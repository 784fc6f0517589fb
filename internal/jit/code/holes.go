package code

import (
	"cmp"
	"slices"

	"github.com/lungo-vm/lungo/internal/mem"
)

// holes is memory that has been given back, by rising address. No two holes touch.
type holes []mem.Region

// take returns the lowest size bytes that lie in one hole, or 0.
func (h *holes) take(size mem.Size) mem.Addr {
	i := slices.IndexFunc(*h, func(hole mem.Region) bool { return hole.Size() >= size })
	if i < 0 {
		return 0
	}
	hole := &(*h)[i]
	start := hole.Start
	if hole.Start = start.Plus(size); hole.Size() == 0 {
		*h = slices.Delete(*h, i, i+1)
	}
	return start
}

func (h *holes) give(start mem.Addr, size mem.Size) {
	if size == 0 {
		return
	}
	all, hole := *h, mem.Region{Start: start, End: start.Plus(size)}
	from, _ := slices.BinarySearchFunc(all, start, func(r mem.Region, a mem.Addr) int { return cmp.Compare(r.Start, a) })
	to := from
	if from > 0 && all[from-1].End == hole.Start {
		from--
		hole.Start = all[from].Start
	}
	if to < len(all) && all[to].Start == hole.End {
		hole.End = all[to].End
		to++
	}
	*h = slices.Replace(all, from, to, hole)
}
