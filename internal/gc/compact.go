package gc

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

// compaction slides the marked objects together, in their order. An object's new place is its
// card's target plus the marked granules before it on the card, so headers stay as they are and
// one pass does everything: workers update the references of a chunk where it lies, and it moves
// as soon as the chunks before it have.
type compaction struct {
	chunks []chunk
	fixed  heap.Ref // objects below it do not move
	claims claims

	mover sync.Mutex // guards what follows
	moved int        // chunks
	// spare is where the pages begin that go back to the system as their objects leave, or 0.
	spare heap.Ref
}

// A chunk is a part of the heap that no marked object enters or leaves.
type chunk struct {
	extent
	updated atomic.Bool
}

// A placer says where the live granules of a chunk go, if the ones before them end at to.
// The answer is from to up to the chunk's own start.
type placer func(to heap.Ref, chunk extent, live granules) heap.Ref

// collectAll marks the heap and slides what lives to its start, in chunks of about the given size.
// All of it is old afterwards, and lies below the result.
func (c *core) collectAll(chunkSize granules, place placer) (top heap.Ref) {
	parts, all := c.plan.parts(), c.whole()
	discard(c.spans[all.start>>blockShift : all.end>>blockShift])
	c.markInPause(unlimited, true)
	c.log.phase("Phase 1: Mark live objects")
	top = c.planCompaction(parts, chunkSize, place)
	discard(c.starts.words(all))
	discard(cardsOf(all))
	c.log.phase("Phase 2: Compute new object addresses")
	update := func(slot *heap.Ref) { *slot = c.target(*slot) }
	p := &c.compaction
	// Young objects move to fresh pages. A heap near its limit cannot afford to hold both.
	if p.spare = 0; c.Usage().Committed+bytesOf(top-all.start) > c.limits.maxHeap+c.plan.oldSize() {
		p.spare = roundUp(top, granulesOf(mem.HugePage))
	}
	p.mover.Lock() // finding the roots may read objects
	c.gang.run(c.gang.size > 1, func(i int) {
		if i == 0 {
			c.mutators.VisitRoots(update)
			c.visitWeakRoots(update)
			p.mover.Unlock()
		}
		for n := p.claims.next(); n < len(p.chunks); n = p.claims.next() {
			c.updateChunk(p.chunks[n].extent)
			p.chunks[n].updated.Store(true)
			c.moveChunks()
		}
	})
	c.moveChunks()
	first, end := cardRange(all)
	discard(c.marks[first:end])
	discard(c.targets[first:end])
	for _, e := range parts {
		c.spoil(extent{max(e.start, top), e.end})
	}
	c.log.phase("Phase 3: Adjust pointers and move objects")
	return top
}

// planCompaction fills in the targets and the chunks, and returns the end of the compacted heap.
// Every object that starts on a chunk's first card is in that chunk, so each card needs one target.
func (c *core) planCompaction(parts []extent, chunkSize granules, place placer) heap.Ref {
	p, to := &c.compaction, c.whole().start
	p.chunks, p.moved, p.fixed = p.chunks[:0], 0, to
	p.claims.reset()
	for _, e := range parts {
		var end heap.Ref
		for start := e.start; start < e.end; start = end {
			end = min(start&^(chunkSize-1)+chunkSize, e.end)
			if r := c.spans[end>>blockShift]; r != 0 && end < e.end {
				end = r + granulesOf(r.Size())
			}
			live := c.marks.count(extent{start, end})
			if live == 0 {
				continue
			}
			to = place(to, extent{start, end}, live)
			if p.fixed == start && to == start {
				p.fixed = c.marks.nextClear(start, end)
			}
			next := to - c.marks.count(extent{start &^ (cardSize - 1), start})
			for card, last := cardRange(extent{start, end}); card < last; card++ {
				if word := c.marks[card]; word != 0 {
					c.targets[card] = next
					next += granules(bits.OnesCount64(word))
				}
			}
			p.chunks = append(p.chunks, chunk{extent: extent{start, end}})
			to += live
		}
	}
	return to
}

// target returns where a marked object goes.
func (c *core) target(r heap.Ref) heap.Ref {
	if r < c.compaction.fixed {
		return r
	}
	return c.targets[r>>6] + granules(bits.OnesCount64(c.marks[r>>6]&(1<<(r&63)-1)))
}

func (c *core) updateSlots(s slots) {
	for a := s.start; a < s.end; a += mem.Addr(heap.RefSize) {
		if slot := mem.At[heap.Ref](a); *slot >= c.compaction.fixed {
			*slot = c.target(*slot)
		}
	}
}

// updateChunk updates the references in a chunk, and records its objects at their new places.
func (c *core) updateChunk(e extent) {
	var card heap.Ref
	var starts uint64 // of that card, gathered because another chunk may share it
	for r := c.marks.next(e.start, e.end); r < e.end; {
		to := c.target(r)
		for end := c.marks.nextClear(r, e.end); r < end; {
			object := r.Addr()
			k := classIn(*mem.At[uint64](object))
			size := mem.Size(k.InstanceSize)
			for _, b := range k.RefBlocks {
				c.updateSlots(blockSlots(object, b))
			}
			if k.Shape != class.PlainObject {
				size = sizeOf(object, k)
				c.updateSlots(otherSlots(r, k, c.references.Referent))
			}
			if to>>6 != card {
				c.starts.orShared(card, starts)
				card, starts = to>>6, 0
			}
			starts |= 1 << (to & 63)
			n := granulesOf(size)
			c.noteSpans(to, n)
			r, to = r+n, to+n
		}
		r = c.marks.next(r, e.end)
	}
	c.starts.orShared(card, starts)
}

// moveChunks moves the chunks whose turn has come, unless another worker is doing so.
func (c *core) moveChunks() {
	p := &c.compaction
	if !p.mover.TryLock() {
		return
	}
	defer p.mover.Unlock()
	for ; p.moved < len(p.chunks) && p.chunks[p.moved].updated.Load(); p.moved++ {
		e := p.chunks[p.moved].extent
		for r := c.marks.next(max(e.start, p.fixed), e.end); r < e.end; {
			end := c.marks.nextClear(r, e.end)
			mem.Copy(c.target(r).Addr(), r.Addr(), bytesOf(end-r))
			r = c.marks.next(end, e.end)
		}
		if left := e.end &^ (granulesOf(mem.HugePage) - 1); p.spare != 0 && left > p.spare {
			extent{p.spare, left}.region().Release()
			p.spare = left
		}
	}
}
