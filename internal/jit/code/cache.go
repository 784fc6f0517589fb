// Package code keeps the machine code that the compilers make, and answers what a stack walk
// asks of it: which method an address belongs to, and at which instruction its frame stands.
//
// Code fills the cache from the bottom and the records that describe it from the top, so that
// writing to a record never disturbs the processor's view of the instructions. Nothing is freed:
// a frame may be running in code that has been replaced. Readers take no lock.
package code

import (
	"fmt"
	"io"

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

// Cache is the code cache. Its users exclude each other, except in MethodAt.
type Cache struct {
	// PerfMap, if not nil, gets a line for each piece of code, in the form that perf reads.
	PerfMap io.Writer

	mapping mem.Region
	free    mem.Region
	size    mem.Size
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
func (c *Cache) Usage() (used, limit mem.Size) { return c.size - c.free.Size(), c.size }

// take finds room for code and for its data, or reports that there is none.
func (c *Cache) take(codeSize, dataSize mem.Size) (code, data mem.Addr, ok bool) {
	codeSize, dataSize = mem.AlignUp(codeSize, granule), mem.AlignUp(dataSize, mem.Word)
	if codeSize+dataSize > c.free.Size() {
		return 0, 0, false
	}
	code, data = c.free.Start, c.free.End.Minus(dataSize)
	c.free = mem.Region{Start: code.Plus(codeSize), End: data}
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

// Add places the code of a method and returns its record, or nil if the cache is full.
func (c *Cache) Add(a *amd64.Assembler, d *Description) *Method {
	header := d.header(a.Len())
	start, data, ok := c.take(mem.Size(a.Len()), header.recordSize())
	if !ok {
		return nil
	}
	a.Place(start)
	m := mem.At[Method](data)
	*m = header
	m.start = uint32(start)
	m.fill(d)
	for pc := start; pc < c.free.Start; pc = pc.Plus(granule) {
		*owner(pc) = mem.LowOf(m)
	}
	if c.PerfMap != nil {
		c.Announce(start, a.Len(), d.Body.Method.Class.ExternalName()+"::"+d.Body.Method.Name)
	}
	return m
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

// MethodAt returns the method whose code holds the byte at pc, or nil. The cache must hold that byte.
func MethodAt(pc mem.Addr) *Method { return owner(pc).Get() }
