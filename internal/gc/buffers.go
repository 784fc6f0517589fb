package gc

import (
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

// A thread's buffers double in size while it keeps allocating, and halve at each collection. The
// largest still fits the processor's second-level cache, where zeroing it leaves it.
const (
	smallestBuffer = 2 * mem.KiB
	largestBuffer  = 128 * mem.KiB
	buffersPerEden = 64
)

// Allocate implements heap.Collector.
func (c *core) Allocate(b *heap.Buffer, size mem.Size) mem.Addr {
	if c.stressed() {
		return 0
	}
	return c.allocate(b, size)
}

func (c *core) allocate(b *heap.Buffer, size mem.Size) mem.Addr {
	if size > c.limits.maxHeap {
		return 0
	}
	next := max(min(b.Next, largestBuffer, mem.AlignDown(c.policy.eden/buffersPerEden, mem.KiB)), smallestBuffer)
	want := size
	// A buffer with much room left is kept, and the object goes beside it.
	if size < next && b.End.Since(b.Top) <= next/16 && c.options.UseTLAB && c.options.GCALot == 0 {
		want = next
	}
	c.mu.Lock()
	g := c.plan.allocateNew(granulesOf(size), granulesOf(want))
	c.mu.Unlock()
	if g.start == 0 {
		return 0
	}
	g.zero()
	if want > size {
		c.Retire(b)
		b.Top, b.End = g.start.Addr().Plus(size), g.end.Addr()
	}
	b.Next = 2 * next
	b.Taken += bytesOf(g.size())
	return g.start.Addr()
}

// stressed reports whether GCALot wants a collection before this allocation.
func (c *core) stressed() bool {
	if c.options.GCALot == 0 {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.allocations++
	return c.allocations%c.options.GCALot == 0
}

// Retire implements heap.Collector.
func (c *core) Retire(b *heap.Buffer) {
	b.Taken -= b.End.Since(b.Top)
	b.Top, b.End = 0, 0
}

func (c *core) retireBuffers() {
	c.mutators.VisitBuffers(func(b *heap.Buffer) {
		c.Retire(b)
		b.Next /= 2
	})
}
