package class

import (
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/mem"
)

// Subtypes lists the loaded classes and interfaces that name a type as a direct supertype. It
// leaves out arrays, and is empty for java.lang.Object. Writers exclude each other. Readers need no
// lock, but must reach no safepoint.
type Subtypes struct{ first atomic.Uint32 }

type subtypeLink struct {
	class mem.Low[Class]
	rest  Subtypes
}

func (s *Subtypes) link() *subtypeLink { return mem.Low[subtypeLink](s.first.Load()).Get() }

// Add lists c, with memory from c's own arena.
func (s *Subtypes) Add(a *mem.Arena, c *Class) {
	link := mem.New[subtypeLink](a)
	link.class = mem.LowOf(c)
	link.rest.first.Store(s.first.Load())
	s.first.Store(uint32(mem.LowOf(link)))
}

// All yields the classes, newest first.
func (s *Subtypes) All(yield func(*Class) bool) {
	for link := s.link(); link != nil && yield(link.class.Get()); {
		link = link.rest.link()
	}
}

// Drop removes the classes that are being unloaded.
func (s *Subtypes) Drop(dead func(*Class) bool) {
	for link := s.link(); link != nil; link = s.link() {
		if dead(link.class.Get()) {
			s.first.Store(link.rest.first.Load())
		} else {
			s = &link.rest
		}
	}
}

// DirectSupertypes yields the types in whose Subtypes c is listed.
func (c *Class) DirectSupertypes(yield func(*Class) bool) {
	if c.IsArray() || c.Super == nil || c.Super.Super != nil && !yield(c.Super) {
		return
	}
	for _, i := range c.Interfaces {
		if !yield(i) {
			return
		}
	}
}
