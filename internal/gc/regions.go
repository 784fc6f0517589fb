package gc

import (
	"math/bits"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

// role is what a region is used for.
type role uint8

const (
	freeRole role = iota
	edenRole
	survivorRole
	oldRole
	humongousRole // holds the start of an object of more than half a region, whose end is its top
	continuedRole // holds more of such an object
	roleCount
)

type region struct {
	space
	role role
	born int      // the number of the pause after which it got its role
	live granules // as the last marking found it
	// remembered lists the cards of other old regions that refer into a candidate for evacuation.
	remembered []heap.Ref
	// A watched humongous array is held if an old object has referred to it, and seen if anything
	// else does in this collection.
	held, seen bool
}

func (r *region) isOld() bool { return r.role == oldRole || r.role == humongousRole }

// regions divides the heap into equal parts. The lowest free ones are used first, so that the
// pages in use stay together. Whoever changes it holds core.mu or runs a pause.
type regions struct {
	all    []region // as far as any has been used
	start  heap.Ref
	size   granules
	shift  int
	count  [roleCount]int // of the roles in use
	inUse  int
	lowest int // no region below it is free
}

func (s *regions) init(e extent, size granules) {
	s.all, s.start, s.size = make([]region, 0, e.size()/size), e.start, size
	s.shift = bits.TrailingZeros32(uint32(size))
}

func (s *regions) bytes(n int) mem.Size { return mem.Size(n) * bytesOf(s.size) }

func (s *regions) indexOf(r heap.Ref) int { return int((r - s.start) >> s.shift) }

func (s *regions) at(i int) *region {
	for n := len(s.all); n <= i; n++ {
		start := s.start + granules(n)*s.size
		s.all = append(s.all, region{space: emptySpace(extent{start, start + s.size})})
	}
	return &s.all[i]
}

// find returns the index of the first n free regions in a row, or -1.
func (s *regions) find(n int) int {
	for s.lowest < len(s.all) && s.all[s.lowest].role != freeRole {
		s.lowest++
	}
	first := s.lowest
	for i := first; i < min(first+n, len(s.all)); i++ {
		if s.all[i].role != freeRole {
			first = i + 1
		}
	}
	if first+n > cap(s.all) {
		return -1
	}
	return first
}

// assign gives a free region a role.
func (s *regions) assign(i int, as role, pause int) *region {
	r := s.at(i)
	r.role, r.born = as, pause
	s.count[as]++
	s.inUse++
	return r
}

// vacate frees a region, with those that continue it.
func (s *regions) vacate(first *region) {
	i := s.indexOf(first.start)
	s.lowest = min(s.lowest, i)
	for r := first; r == first || r.role == continuedRole; r = &s.all[i] {
		s.count[r.role]--
		s.inUse--
		r.top = r.start
		*r = region{space: r.space}
		if i++; i == len(s.all) {
			break
		}
	}
}

// occupy records that the memory of e has been written to.
func (s *regions) occupy(e extent) {
	for i := s.indexOf(e.start); i <= s.indexOf(e.end-1); i++ {
		r := s.at(i)
		r.touched = max(r.touched, min(r.end, e.end))
	}
}

// release gives back the pages of all free regions but the lowest few.
func (s *regions) release(keep int) {
	var run extent
	for i := s.lowest; i < len(s.all); i++ {
		r := &s.all[i]
		if r.role != freeRole {
			continue
		}
		if keep--; keep < 0 && max(r.touched, r.paged) > r.start {
			if run.end != r.start {
				run.region().Release()
				run.start = r.start
			}
			run.end, r.space = r.end, emptySpace(r.extent)
		}
	}
	run.region().Release()
}
