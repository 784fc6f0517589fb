package mem

import (
	"errors"
	"math/bits"
	"sync"
	"sync/atomic"
)

// ErrPoolFull is the value that an Arena panics with when its Pool is used up.
// The VM turns it into an OutOfMemoryError.
var ErrPoolFull = errors.New("no room left in Metaspace")

const (
	minChunk = 2 * KiB
	maxChunk = 64 * KiB
)

// A Pool is one reserved region that lends zeroed chunks to arenas.
type Pool struct {
	mu        sync.Mutex
	region    Region
	top       Addr
	populated Addr
	lent      Size
	used      atomic.Int64 // the sum over the arenas
	limit     Size
	free      [64][]Addr // by the logarithm of the chunk's size
}

// NewPool lends out at most limit bytes of the region at a time.
func NewPool(r Region, limit Size) *Pool {
	return &Pool{region: r, top: r.Start, populated: r.Start, limit: min(limit, r.Size())}
}

// Lent returns the bytes that arenas hold.
func (p *Pool) Lent() Size {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.lent
}

// Usage returns the bytes that arenas have handed out, and those that they hold.
func (p *Pool) Usage() (used, lent Size) { return Size(p.used.Load()), p.Lent() }

func (p *Pool) take(atLeast Size) Region {
	order := bits.Len(uint(max(atLeast, minChunk) - 1))
	size := Size(1) << order
	p.mu.Lock()
	defer p.mu.Unlock()
	list, start := p.free[order], p.top
	switch {
	case p.lent+size > p.limit:
		panic(ErrPoolFull)
	case len(list) > 0:
		start, p.free[order] = list[len(list)-1], list[:len(list)-1]
	case size > p.region.End.Since(p.top):
		panic(ErrPoolFull)
	default:
		p.top = start.Plus(size)
		p.populate()
	}
	p.lent += size
	return Region{start, start.Plus(size)}
}

// populate maps the pages up to a little past top with one call, which costs less than their faults.
func (p *Pool) populate() {
	if p.top > p.populated {
		r := Region{p.populated, min(AlignUp(p.top, maxChunk), p.region.End)}
		r.Populate()
		p.populated = r.End
	}
}

func (p *Pool) give(chunk Region) {
	if pages := (Region{AlignUp(chunk.Start, Page), AlignDown(chunk.End, Page)}); pages.Start < pages.End {
		Zero(chunk.Start, pages.Start.Since(chunk.Start))
		Zero(pages.End, chunk.End.Since(pages.End))
		pages.Release()
	} else {
		Zero(chunk.Start, chunk.Size())
	}
	order := bits.Len(uint(chunk.Size() - 1))
	p.mu.Lock()
	defer p.mu.Unlock()
	p.free[order] = append(p.free[order], chunk.Start)
	p.lent -= chunk.Size()
}

// An Arena hands out zeroed memory that is freed all at once. It is safe for concurrent use.
// What is stored in it must not point into the Go heap.
type Arena struct {
	mu     sync.Mutex
	pool   *Pool
	rest   Region
	chunks []Region
	used   Size
}

// NewArena returns an empty arena that draws on p.
func (p *Pool) NewArena() *Arena { return &Arena{pool: p} }

// Allocate returns size bytes at a multiple of align, which is at most 2 KiB.
func (a *Arena) Allocate(size, align Size) Addr {
	a.mu.Lock()
	defer a.mu.Unlock()
	start := AlignUp(a.rest.Start, align)
	if start == 0 || start.Plus(size) > a.rest.End {
		// Chunks grow with the arena, so that a loader of one small class stays small.
		chunk := a.pool.take(max(size, min(a.used/2, maxChunk)))
		a.chunks = append(a.chunks, chunk)
		start = chunk.Start
		if chunk.Size()-size > a.rest.Size() {
			a.rest = Region{start.Plus(size), chunk.End}
		}
	} else {
		a.rest.Start = start.Plus(size)
	}
	a.used += size
	a.pool.used.Add(int64(size))
	return start
}

// Used returns the bytes handed out.
func (a *Arena) Used() Size {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.used
}

// Free returns everything to the pool.
func (a *Arena) Free() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.pool.used.Add(-int64(a.used))
	for _, chunk := range a.chunks {
		a.pool.give(chunk)
	}
	a.rest, a.chunks, a.used = Region{}, nil, 0
}

// New returns a zero T in the arena.
func New[T any](a *Arena) *T { return At[T](a.Allocate(SizeOf[T](), Word)) }

// Make returns n zero values of type T in the arena.
func Make[T any](a *Arena, n int) []T {
	if n == 0 {
		return nil
	}
	return Slice[T](a.Allocate(SizeOf[T]()*Size(n), Word), n)
}

// Clone copies s into the arena.
func Clone[T any](a *Arena, s []T) []T {
	to := Make[T](a, len(s))
	copy(to, s)
	return to
}

// CloneString copies s into the arena.
func CloneString(a *Arena, s string) string {
	to := Make[byte](a, len(s))
	copy(to, s)
	return String(to)
}
