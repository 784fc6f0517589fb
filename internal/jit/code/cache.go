// Package code keeps the machine code that the compilers make, and answers what a stack walk
// asks of it: which method an address belongs to, and at which instruction its frame stands.
//
// Code fills the cache from the bottom and the records that describe it from the top, so that
// writing to a record never disturbs the processor's view of the instructions. Code that has been
// replaced stays while a frame may be running in it. Readers take no lock, so code is freed only
// while the threads are stopped.
package code

import (
	"fmt"
	"io"
	"sync"

	"github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Each piece of code starts at a multiple of 1<<GranuleShift. An index has the 32-bit address of
// the Method that owns each granule, at IndexBase + 4*(pc>>GranuleShift).
const (
	GranuleShift = 5
	granule      = mem.Size(1) << GranuleShift

	// MaxSize is the most that a cache can hold.
	MaxSize = 208 * mem.MiB

	indexStart = mem.CodeStart + mem.Addr(MaxSize)
	IndexBase  = indexStart - mem.CodeStart>>GranuleShift*4
)

// Cache is the code cache. It is safe for concurrent use.
type Cache struct {
	// PerfMap, if not nil, gets a line for each piece of code, in the form that perf reads.
	PerfMap io.Writer

	mapping mem.Region
	size    mem.Size

	mu                   sync.Mutex // guards the rest
	free                 mem.Region // never used so far
	codeHoles, dataHoles holes
	used                 mem.Size
}

// NewCache reserves a cache of at most limit bytes. A process can have one at a time.
func NewCache(limit mem.Size) (*Cache, error) {
	mapping, err := mem.Map(mem.CodeStart, mem.MetaspaceStart.Since(mem.CodeStart), mem.Executable)
	if err != nil {
		return nil, fmt.Errorf("code cache: %w", err)
	}
	end := mapping.Start.Plus(mem.AlignUp(min(limit, MaxSize), mem.Page))
	return &Cache{mapping: mapping, free: mem.Region{Start: mapping.Start, End: end}, size: end.Since(mapping.Start)}, nil
}

// Close gives the cache's memory back. No code in it may run afterwards.
func (c *Cache) Close() { c.mapping.Unmap() }

// Usage returns the bytes in use, and the most that there can be.
func (c *Cache) Usage() (used, limit mem.Size) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.used, c.size
}

// take finds room for code and for its data, or reports that there is none.
func (c *Cache) take(codeSize, dataSize mem.Size) (code, data mem.Addr, ok bool) {
	codeSize, dataSize = mem.AlignUp(codeSize, granule), mem.AlignUp(dataSize, mem.Word)
	c.mu.Lock()
	defer c.mu.Unlock()
	if code = c.codeHoles.take(codeSize); code == 0 {
		if codeSize > c.free.Size() {
			return 0, 0, false
		}
		code, c.free.Start = c.free.Start, c.free.Start.Plus(codeSize)
	}
	if data = c.dataHoles.take(dataSize); data == 0 {
		if dataSize > c.free.Size() {
			c.codeHoles.give(code, codeSize)
			return 0, 0, false
		}
		c.free.End = c.free.End.Minus(dataSize)
		data = c.free.End
	}
	c.used += codeSize + dataSize
	return code, data, true
}

// AddStubs places code that belongs to no method and makes no frame. It returns 0 if the cache is full.
func (c *Cache) AddStubs(a *amd64.Assembler) mem.Addr {
	start, _, ok := c.take(mem.Size(a.Len()), 0)
	if ok {
		a.Place(start)
	}
	return start
}

// Add places the baseline code of a method and returns its record, or nil if the cache is full.
func (c *Cache) Add(a *amd64.Assembler, d *Description) *Method {
	header := d.header(a.Len())
	m := c.place(a, &header, header.recordSize())
	if m != nil {
		m.fill(d)
	}
	return m
}

// place copies code and the header of its record to the cache.
func (c *Cache) place(a *amd64.Assembler, header *Method, recordSize mem.Size) *Method {
	start, data, ok := c.take(mem.Size(a.Len()), recordSize)
	if !ok {
		return nil
	}
	a.Place(start)
	m := mem.At[Method](data)
	*m = *header
	m.start, m.size = uint32(start), uint32(a.Len())
	copy(m.opening[:], m.Bytes())
	setOwner(m.granules(), m)
	if c.PerfMap != nil {
		method := m.Body.Get().Method
		c.Announce(start, a.Len(), fmt.Sprintf("%s::%s [%d]", method.Class.ExternalName(), method.Name, m.Level))
	}
	return m
}

// Free takes back code in which no frame is running. If other code may still call it, it must have
// been redirected, and its first granule stays to pass such calls on.
func (c *Cache) Free(m *Method, mayBeCalled bool) {
	space, dataSize := m.granules(), mem.AlignUp(m.recordSize(), mem.Word)
	if setOwner(space, nil); mayBeCalled {
		space.Start = space.Start.Plus(granule)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.codeHoles.give(space.Start, space.Size())
	c.dataHoles.give(mem.AddrOf(m), dataSize)
	c.used -= space.Size() + dataSize
}

// Methods yields the record of each piece of code, while the threads are stopped. The loop may free it.
func (c *Cache) Methods(yield func(*Method) bool) {
	for pc := c.mapping.Start; pc < c.free.Start; {
		m := MethodAt(pc)
		if m == nil {
			pc = pc.Plus(granule)
		} else if pc = m.granules().End; !yield(m) {
			return
		}
	}
}

// Announce names a piece of code in the PerfMap, if there is one.
func (c *Cache) Announce(start mem.Addr, size int, name string) {
	if c.PerfMap != nil {
		fmt.Fprintf(c.PerfMap, "%x %x %s\n", uintptr(start), size, name)
	}
}

func owner(pc mem.Addr) *mem.Low[Method] {
	return mem.At[mem.Low[Method]](IndexBase + pc>>GranuleShift*4)
}

func setOwner(space mem.Region, m *Method) {
	for pc := space.Start; pc < space.End; pc = pc.Plus(granule) {
		*owner(pc) = mem.LowOf(m)
	}
}

// MethodAt returns the method whose code holds the byte at pc, or nil. The cache must hold that byte.
func MethodAt(pc mem.Addr) *Method { return owner(pc).Get() }
