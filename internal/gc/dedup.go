package gc

import (
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

// deduplicate makes a string that has become old share the array of an equal one. Younger strings
// mostly die before sharing would pay.
func (c *core) deduplicate(s heap.Ref) {
	offset := c.references.StringValue
	own := s.GetRef(offset)
	if own == 0 {
		return
	}
	text := func(array heap.Ref) string { return mem.String(heap.Elements[byte](array)) }
	if shared := c.contents.Intern(text(own), own, func(other heap.Ref) bool { return text(other) == text(own) }); shared != own {
		s.SetField(offset, shared)
	}
}

// deduplicateAll follows a full collection, which has made every string old.
func (c *core) deduplicateAll() {
	for _, e := range c.plan.parts() {
		for r := c.starts.next(e.start, e.end); r < e.end; r = c.nextOn(e, r) {
			if r.Class() == c.references.String {
				c.deduplicate(r)
			}
		}
	}
}
