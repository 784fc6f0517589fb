// Package gc holds the garbage collectors and the parts that they are assembled from.
//
// # Units
//
// Places and sizes are counted in granules of heap.Alignment bytes, so that a place is a heap.Ref.
// A card is 64 granules, and so one word of a bitmap.
//
// # The shared parts
//
//	tables.go      bitmaps and other side tables
//	space.go       bump allocation, and the pages behind it
//	buffers.go     threads' allocation buffers
//	work.go        the workers and their stealing
//	cards.go       finding the objects on dirty cards
//	evacuate.go    copying the live objects out of a part of the heap
//	mark.go        marking
//	compact.go     sliding the marked objects together
//	references.go  soft, weak, final and phantom references
//	policy.go      how large the generations should be
//	verify.go      the checker behind -XX:+VerifyHeap
//
// # Copying cannot fail
//
// The heap reserves more addresses than -Xmx, enough for a copy of all that one collection can
// move. When survivors overrun the old generation's limit, the copying ends all the same and a full
// collection follows in the same pause. So no object is ever left half way.
//
// Start reading at generational.go.
package gc

import (
	"sync"

	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

// New reserves the heap and returns the collector that the options choose. A process can do so
// once. Sizes that cannot be had are a flags.ConflictError.
func New(o *flags.Options, m heap.Mutators) (heap.Collector, error) {
	l, err := limitsOf(o)
	if err != nil {
		return nil, err
	}
	return newGenerational(&core{options: o, mutators: m, limits: l})
}

// core is what every collector has.
type core struct {
	options  *flags.Options
	mutators heap.Mutators
	limits   limits
	reserved mem.Region
	tables
	log journal

	// mu guards the spaces while mutators or several workers allocate.
	mu          sync.Mutex
	allocations int // counted only for GCALot

	gang       gang
	evacuation evacuation
	marking    marking
	compaction compaction
	references references
	policy     policy
}

// reserve maps a heap of the given size with its side tables.
func (c *core) reserve(size mem.Size, workers int) (err error) {
	if c.reserved, err = heap.Reserve(size); err != nil {
		return flags.ConflictError("Could not reserve enough space for object heap: " + err.Error())
	}
	c.gang.size = workers
	c.policy.init(c.options, c.limits)
	c.references.init()
	return c.tables.init(heap.RefAt(c.reserved.End))
}
