package gc

import (
	"runtime"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

// poison fills freed memory under GCALot. As a header it names no class, and as a Ref no object.
const poison = 0xfb

// space is a part of the heap that fills from its start. Whoever allocates holds core.mu.
type space struct {
	extent           // the addresses reserved for it
	top     heap.Ref // the end of what is in use
	limit   heap.Ref // the end of what may be used for now
	touched heap.Ref // memory from here on is zero
	paged   heap.Ref // memory from here on, and from touched on, has no pages
}

// largestZone is the size of a zone at the largest alignment, and so the most that a space is rounded up by.
const largestZone = 4 * mem.MiB

// smallPages is how much of a space does without huge pages. They spare a large space most of its
// faults, but a short program would not use them up, and in a virtual machine one can take milliseconds.
const smallPages = 8 * mem.MiB

// newSpace cuts a space off the front of the reserved addresses.
func newSpace(rest *extent, size mem.Size) space {
	n := roundUp(granulesOf(size), max(zoneSize, granulesOf(mem.HugePage)))
	start := rest.take(n)
	extent{start + min(granulesOf(smallPages), n), start + n}.region().PreferHugePages()
	return emptySpace(extent{start, start + n})
}

func emptySpace(e extent) space {
	return space{extent: e, top: e.start, limit: e.end, touched: e.start}
}

func (s *space) inUse() extent { return extent{s.start, s.top} }

func (s *space) used() mem.Size { return bytesOf(s.top - s.start) }

func (s *space) capacity() mem.Size { return bytesOf(max(s.limit, s.top) - s.start) }

// A grant is newly allocated memory, which may hold anything below clean and is zero from there on.
type grant struct {
	extent
	clean heap.Ref
}

func (g grant) zero() {
	if g.clean > g.start {
		mem.Zero(g.start.Addr(), bytesOf(min(g.clean, g.end)-g.start))
	}
}

// allocate takes want granules below the limit, or at least need, or nothing.
func (s *space) allocate(need, want granules) grant { return s.allocateBelow(s.limit, need, want) }

func (s *space) allocateBelow(limit heap.Ref, need, want granules) grant {
	if s.top > limit || limit-s.top < need {
		return grant{}
	}
	g := grant{extent{s.top, s.top + min(want, limit-s.top)}, s.touched}
	s.setTop(g.end)
	return g
}

func (s *space) setTop(top heap.Ref) { s.top, s.touched = top, max(s.touched, top) }

// giveBack undoes the allocation of e, if nothing has been allocated since.
func (s *space) giveBack(e extent) {
	if e.end == s.top {
		s.top = e.start
	}
}

// resize sets the limit, and gives the pages beyond it back to the system.
// An idle program keeps no unused page at all.
func (s *space) resize(size mem.Size, idle bool) {
	if s.limit = s.start + granulesOf(min(size, bytesOf(s.size()))); idle {
		s.trim(s.top)
	} else {
		s.trim(s.limit)
	}
}

// trim gives back the unused pages from keep on. It splits no huge page.
func (s *space) trim(keep heap.Ref) {
	huge := granulesOf(mem.HugePage)
	if keep = roundUp(max(keep, s.top), huge); keep < max(s.touched, s.paged) {
		extent{keep, roundUp(max(s.touched, s.paged), huge)}.region().Release()
		s.touched, s.paged = min(s.touched, keep), keep
	}
}

// expect appends to list the part of the next n granules that has no pages yet.
func (s *space) expect(list []extent, n granules) []extent {
	page := granulesOf(mem.Page)
	e := extent{roundUp(max(s.touched, s.paged), page), roundUp(s.top+min(n, s.end-s.top), page)}
	if e.start >= e.end {
		return list
	}
	s.paged = e.end
	return append(list, e)
}

// pageAhead has another processor take the page faults of the memory that will be in use by the end
// of the next young collection. They would otherwise be much of a growing heap's pauses.
func (c *core) pageAhead() {
	list := c.plan.expect(&c.evacuation.last)
	if len(list) == 0 || runtime.NumCPU() == 1 {
		return
	}
	regions := make([]mem.Region, len(list))
	for i, e := range list {
		regions[i] = e.region()
	}
	go func() {
		for _, r := range regions {
			// Piece by piece, because a call holds up every thread that maps or unmaps memory.
			for ; r.Start < r.End; r.Start = r.Start.Plus(mem.MiB) {
				mem.Region{Start: r.Start, End: min(r.End, r.Start.Plus(mem.MiB))}.Populate()
			}
		}
	}()
}

// spoil poisons freed memory if stale references are being hunted.
func (c *core) spoil(e extent) {
	if c.options.GCALot == 0 || e.start >= e.end {
		return
	}
	b := mem.Bytes(e.start.Addr(), bytesOf(e.size()))
	b[0] = poison
	for n := 1; n < len(b); n *= 2 {
		copy(b[n:], b[:n])
	}
}
