package gc

import (
	"bytes"
	"iter"
	"math/bits"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

const cacheLine = 64

// longestRun bounds a run of cards, so that workers can share a long dirty stretch.
const longestRun = 64

func cardsOf(e extent) []byte {
	first, end := cardRange(e)
	return mem.Bytes(mem.CardsStart+mem.Addr(first), mem.Size(end-first))
}

func dirty(slot mem.Addr) { *heap.CardOf(heap.RefAt(slot)) = heap.CardDirty }

// dirtyRuns appends to runs what the dirty cards of e cover.
func dirtyRuns(runs []extent, e extent) []extent {
	cards, base := cardsOf(e), e.start&^(cardSize-1)
	for i := 0; ; {
		skip := bytes.IndexByte(cards[i:], heap.CardDirty)
		if skip < 0 {
			return runs
		}
		first := i + skip
		for i = first; i < len(cards) && i < first+longestRun && cards[i] == heap.CardDirty; {
			i++
		}
		runs = append(runs, extent{base + granules(first)*cardSize, base + granules(i)*cardSize})
	}
}

// harvest gives the dirty cards of e to the next evacuation, and cleans them. Cleaning them all before
// any is scanned means that no worker cleans a card which another has just dirtied.
func (c *core) harvest(e extent) {
	known := len(c.evacuation.runs)
	c.evacuation.runs = dirtyRuns(c.evacuation.runs, e)
	for _, run := range c.evacuation.runs[known:] {
		if clear(cardsOf(run)); c.cycle.phase == markingPhase {
			c.noteChanged(run)
		}
	}
}

// noteChanged passes over the cards with nothing marked, whose objects the marker has yet to scan.
func (c *core) noteChanged(run extent) {
	c.cycle.changedEnd = max(c.cycle.changedEnd, run.end)
	for card, end := cardRange(run); card < end; card++ {
		if c.marks[card] != 0 {
			c.changed.set(card)
		}
	}
}

// isDead reports whether an old object only waits to be swept. Its class may be gone.
func (t *tables) isDead(r heap.Ref) bool { return t.unswept[r>>zoneShift] && !t.marks.has(r) }

// before returns the last old object that starts below a card and may reach into it, or 0.
func (t *tables) before(card heap.Ref) heap.Ref {
	if t.starts.has(card) {
		return 0
	}
	for word := card >> 6; word&(blockSize>>6-1) != 0; {
		word--
		if w := t.starts[word]; w != 0 {
			return word<<6 + heap.Ref(bits.Len64(w)-1)
		}
	}
	if r := t.spans[card>>blockShift]; t.starts.has(r) {
		return r
	}
	return 0
}

// firstOn returns the first old object that has a part in a run of cards, or the run's end.
// It looks at no object below floor, which is not 0.
func (t *tables) firstOn(run extent, floor heap.Ref) heap.Ref {
	if r := t.before(run.start); r >= floor && !t.isDead(r) && r+granulesOf(r.Size()) > run.start {
		return r
	}
	return t.starts.next(run.start, run.end)
}

// nextOn returns the old object after r on a run of cards, or the run's end.
func (t *tables) nextOn(run extent, r heap.Ref) heap.Ref {
	return t.starts.next(max(r+1, run.start), run.end)
}

// runBatch is how many runs of cards a worker takes at once.
const runBatch = 32

// batches yields this worker's share of the runs.
func (c *claims) batches(runs []extent) iter.Seq[[]extent] {
	return func(yield func([]extent) bool) {
		for n := c.next() * runBatch; n < len(runs) && yield(runs[n:min(n+runBatch, len(runs))]); {
			n = c.next() * runBatch
		}
	}
}

// warm loads the first card of each run and the object that reaches into it, in loops whose cache
// misses overlap. Dirty cards are scattered, so scanning them is mostly waiting for memory.
//
//go:noinline
func (t *tables) warm(runs []extent) (sum uint64) {
	for _, run := range runs {
		sum += t.starts[run.start>>6] + t.starts[run.start>>6-1]
	}
	for _, run := range runs {
		for line, end := run.start.Addr(), (run.start + cardSize).Addr(); line < end; line += cacheLine {
			sum += *mem.At[uint64](line)
		}
	}
	for _, run := range runs {
		if r := t.before(run.start); r != 0 {
			sum += *mem.At[uint64](r.Addr())
		}
	}
	return sum
}

// slotsOn is otherSlots for an object on a run of cards. Of an array it gives only the part there.
func slotsOn(run extent, r heap.Ref, c *class.Class, referent mem.Size) slots {
	s := otherSlots(r, c, referent)
	if c.Shape == class.ReferenceArray {
		return slots{max(s.start, run.start.Addr()), min(s.end, run.end.Addr())}
	}
	return s
}
