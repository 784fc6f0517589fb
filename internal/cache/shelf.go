package cache

import (
	"os"
	"slices"
	"sync"
	"sync/atomic"
)

const (
	// shelfPacks is how many packs a shelf has room for.
	shelfPacks = 4
	// A run adds a pack only if it has missed so many bytes, and such a share of those that it used.
	leastMissed, worthAdding = 16 << 10, 32
	// worthRenewing is the share of misses at which a full shelf is emptied.
	worthRenewing = 4
)

// Shelf is the entries of one program, which grow as its runs take other paths. A run writes only
// what it has missed, as one more pack, so it never pays for copying the others.
type Shelf struct {
	*Writer
	store  *Store
	packs  []*Pack
	name   Key
	found  atomic.Int64 // bytes
	ending sync.Once
}

// Shelf returns the shelf of a name. Its entries last as long as the process.
func (s *Store) Shelf(name Key) *Shelf {
	shelf := &Shelf{store: s, name: name}
	for n := range uint64(shelfPacks) {
		p := s.Read(name.With(n))
		if p == nil {
			break
		}
		shelf.packs = append(shelf.packs, p)
	}
	shelf.Writer = s.Write(name.With(uint64(len(shelf.packs))))
	return shelf
}

// Find returns the content of an entry from an earlier run, or nil.
func (s *Shelf) Find(key Key) []byte {
	for _, p := range s.packs {
		if content := p.Find(key); content != nil {
			s.found.Add(int64(len(content)))
			return content
		}
	}
	return nil
}

// Holds reports whether data is part of what Find can return.
func (s *Shelf) Holds(data []byte) bool {
	return slices.ContainsFunc(s.packs, func(p *Pack) bool { return p.Holds(data) })
}

// Save keeps what has been added, if that is worth a file. The shelf takes no more after it.
func (s *Shelf) Save() {
	s.ending.Do(func() {
		missed := s.Size()
		total, full := missed+int(s.found.Load()), len(s.packs) == shelfPacks
		s.End(!full && missed > 0 && (s.store.Preparing || missed > max(leastMissed, total/worthAdding)))
		if full && missed > total/worthRenewing {
			for n := range uint64(shelfPacks) {
				os.Remove(s.store.path(s.name.With(n))) //nolint:errcheck,gosec // Another VM may have been quicker.
			}
		}
	})
}
