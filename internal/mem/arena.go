package mem

import (
	"cmp"
	"errors"
	"math/bits"
	"slices"
	"sync"
	"sync/atomic"
)

// ErrPoolFull is the value that an Arena panics with when its Pool is used up.
// The VM turns it into an OutOfMemoryError.
var ErrPoolFull = errors.New("no room left in Metaspace")

const (
	minChunk Size = 512
	maxChunk      = 64 * KiB
	// leastTrim is the least that must have been freed for a Trim to be worth the faults that follow.
	leastTrim = 32 * MiB
)

// A Pool is one reserved region that lends zeroed chunks to arenas.
type Pool struct {
	mu        sync.Mutex
	region    Region
	top       Addr
	populated Addr
	lent      Size
	peak      Size         // of lent, since the last Trim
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

// Touched returns the part of the region that has ever been lent.
func (p *Pool) Touched() Region {
	p.mu.Lock()
	defer p.mu.Unlock()
	return Region{p.region.Start, p.populated}
}

// Usage returns the bytes that arenas have handed out, and those that they hold.
func (p *Pool) Usage() (used, lent Size) { return Size(p.used.Load()), p.Lent() }

// take returns a chunk of at least want bytes or, if the pool is too fragmented, of at least need.
func (p *Pool) take(need, want Size) Region {
	p.mu.Lock()
	defer p.mu.Unlock()
	chunk := p.find(max(need, want))
	if chunk.Start == 0 {
		chunk = p.find(need)
	}
	if chunk.Start == 0 {
		p.coalesce()
		chunk = p.find(need)
	}
	if chunk.Start == 0 {
		panic(ErrPoolFull)
	}
	p.lent += chunk.Size()
	p.peak = max(p.peak, p.lent)
	return chunk
}

// find takes a free chunk, splitting a larger one if need be, or else fresh memory, or nothing.
func (p *Pool) find(atLeast Size) Region {
	order := bits.Len(uint(max(atLeast, minChunk) - 1))
	size := Size(1) << order
	if p.lent+size > p.limit {
		return Region{}
	}
	for ; order < len(p.free); order++ {
		if list := p.free[order]; len(list) > 0 {
			start := list[len(list)-1]
			p.free[order] = list[:len(list)-1]
			p.addFree(Region{start.Plus(size), start.Plus(1 << order)})
			return Region{start, start.Plus(size)}
		}
	}
	start := p.top
	if size > p.region.End.Since(start) {
		return Region{}
	}
	p.top = start.Plus(size)
	p.populate()
	return Region{start, p.top}
}

// addFree cuts a run of free memory into chunks, the largest first.
func (p *Pool) addFree(r Region) {
	for r.Start < r.End {
		order := bits.Len(uint(r.Size())) - 1
		p.free[order] = append(p.free[order], r.Start)
		r.Start = r.Start.Plus(1 << order)
	}
}

// coalesce joins adjacent free chunks. It is left until nothing else helps, so that freeing is cheap.
func (p *Pool) coalesce() {
	var chunks []Region
	for order, list := range p.free {
		for _, start := range list {
			chunks = append(chunks, Region{start, start.Plus(1 << order)})
		}
		p.free[order] = nil
	}
	slices.SortFunc(chunks, func(a, b Region) int { return cmp.Compare(a.Start, b.Start) })
	var run Region
	for _, chunk := range chunks {
		if chunk.Start != run.End {
			p.addFree(run)
			run.Start = chunk.Start
		}
		run.End = chunk.End
	}
	if run.End == p.top {
		p.top = run.Start
	} else {
		p.addFree(run)
	}
}

// Trim gives back the pages that free chunks share, if much has been freed, and reports whether it did.
func (p *Pool) Trim() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.peak-p.lent < max(leastTrim, p.lent/2) {
		return false
	}
	p.peak = p.lent
	p.coalesce()
	for order, list := range p.free {
		for _, start := range list {
			Region{start, start.Plus(1 << order)}.wholePages().Release()
		}
	}
	Region{p.top, p.region.End}.wholePages().Release()
	p.populated = min(p.populated, AlignUp(p.top, Page))
	return true
}

// wholePages returns the pages that lie within r.
func (r Region) wholePages() Region {
	start := AlignUp(r.Start, Page)
	return Region{start, max(start, AlignDown(r.End, Page))}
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
	if pages := chunk.wholePages(); pages.Size() != 0 {
		Zero(chunk.Start, pages.Start.Since(chunk.Start))
		Zero(pages.End, chunk.End.Since(pages.End))
		pages.Release()
	} else {
		Zero(chunk.Start, chunk.Size())
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.addFree(chunk)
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

// Allocate returns size bytes at a multiple of align, which is at most 512.
func (a *Arena) Allocate(size, align Size) Addr {
	a.mu.Lock()
	defer a.mu.Unlock()
	start := AlignUp(a.rest.Start, align)
	if start == 0 || start.Plus(size) > a.rest.End {
		// Chunks grow with the arena, so that a loader of one small class stays small.
		chunk := a.pool.take(size, min(a.used/2, maxChunk))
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
