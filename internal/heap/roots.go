package heap

import (
	"sync"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Roots is a set of reference slots at fixed addresses in Metaspace. It is safe for concurrent use.
type Roots struct {
	mu     sync.Mutex
	arena  *mem.Arena
	chunks [][]Ref // the last one fills up to its capacity
	free   []class.Root
}

// NewRoots returns an empty set whose slots live in the arena.
func NewRoots(a *mem.Arena) *Roots { return &Roots{arena: a} }

// Add returns a new slot that holds r.
func (s *Roots) Add(r Ref) class.Root {
	s.mu.Lock()
	defer s.mu.Unlock()
	if n := len(s.free); n > 0 {
		root := s.free[n-1]
		s.free, *Root(root) = s.free[:n-1], r
		return root
	}
	n := len(s.chunks)
	if n == 0 || len(s.chunks[n-1]) == cap(s.chunks[n-1]) {
		s.chunks = append(s.chunks, mem.Make[Ref](s.arena, 16<<min(n, 6))[:0])
		n++
	}
	last := append(s.chunks[n-1], r) //nolint:gocritic // Stored on the next line.
	s.chunks[n-1] = last
	return class.Root(mem.AddrOf(&last[len(last)-1]))
}

// Remove frees a slot.
func (s *Roots) Remove(root class.Root) {
	s.mu.Lock()
	defer s.mu.Unlock()
	*Root(root) = 0
	s.free = append(s.free, root)
}

// Contains reports whether the slot at a belongs to this set.
func (s *Roots) Contains(a mem.Addr) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, chunk := range s.chunks {
		if a.Since(mem.StartOf(chunk)) < mem.Size(len(chunk))*RefSize {
			return true
		}
	}
	return false
}

// Visit visits the slots that are not null. Unless the mutators are stopped, it may only read them.
func (s *Roots) Visit(visit func(*Ref)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, chunk := range s.chunks {
		VisitSlots(chunk, visit)
	}
}

// VisitSlots visits the slots that are not null.
func VisitSlots(slots []Ref, visit func(*Ref)) {
	for i, r := range slots {
		if r != 0 {
			visit(&slots[i])
		}
	}
}
