package loader

import (
	"encoding/binary"
	"slices"

	"github.com/lungo-vm/lungo/internal/cache"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/mem"
)

// A proof says that a class has passed verification, and what that depended on besides its bytes: the
// verifier's questions about other classes, in order, each with a hash of the answer. A later run asks
// them again, which loads the same classes at the same moment, and verifies only if an answer differs.
type proof struct {
	text    []byte
	loaders []*class.Loader // those met so far; a class is told by its name and its loader's place here
}

// question is what a verifier can ask.
type question struct {
	// depth is 0 to load the class of a name, or else counts up to the superclass that may declare a member.
	depth            int
	name, descriptor string
}

func proofKey(c *class.Class) cache.Key { return cache.Sum(c.Pool.Data).With(proofEntry) }

// lineage stands for all that the verifier can tell of a class without a further question.
func (p *proof) lineage(c *class.Class) (k cache.Key) {
	for ; c != nil; c = c.Super {
		place := slices.Index(p.loaders, c.Loader)
		if place < 0 {
			place, p.loaders = len(p.loaders), append(p.loaders, c.Loader)
		}
		k = cache.KeyOf(c.Name).With(uint64(k) + uint64(place)<<1 + mem.ToBits(c.IsInterface()))
	}
	return k
}

// answer has h answer a question.
func (p *proof) answer(h *hierarchy, q question) (cache.Key, error) {
	if q.depth == 0 {
		c, err := h.load(q.name)
		return p.lineage(c), err
	}
	super := h.current
	for range q.depth {
		super = super.Super
	}
	access, declared := declares(super, q.name, q.descriptor)
	return cache.Key(access)<<1 | cache.Key(mem.ToBits(declared)), nil
}

func (p *proof) begin(c *class.Class) {
	p.text = binary.LittleEndian.AppendUint64(p.text, uint64(p.lineage(c)))
}

// note adds a question that the verifier has had answered.
func (p *proof) note(h *hierarchy, q question) {
	answer, _ := p.answer(h, q)
	p.text = binary.LittleEndian.AppendUint64(p.text, uint64(answer))
	p.text = binary.LittleEndian.AppendUint32(p.text, uint32(q.depth))
	for _, s := range [...]string{q.name, q.descriptor} {
		p.text = append(binary.LittleEndian.AppendUint16(p.text, uint16(len(s))), s...)
	}
}

// stillHolds asks the questions of a proof. An error is the one that verification would meet.
func stillHolds(h *hierarchy, text []byte) (bool, error) {
	take := func(n int) (b []byte) {
		b, text = text[:n], text[n:]
		return b
	}
	expected := func() cache.Key { return cache.Key(binary.LittleEndian.Uint64(take(8))) }
	name := func() string { return mem.String(take(int(binary.LittleEndian.Uint16(take(2))))) }
	p := proof{loaders: make([]*class.Loader, 0, 8)}
	if p.lineage(h.current) != expected() {
		return false, nil
	}
	for len(text) > 0 {
		want := expected()
		if got, err := p.answer(h, question{int(binary.LittleEndian.Uint32(take(4))), name(), name()}); err != nil || got != want {
			return false, err
		}
	}
	return true, nil
}
