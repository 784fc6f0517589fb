package gc

import (
	"bytes"
	"math/bits"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

// longestRun bounds a run of cards, so that workers can share a long dirty stretch.
const longestRun = 64

func cardsOf(e extent) []byte {
	first, end := cardRange(e)
	return mem.Bytes(mem.CardsStart+mem.Addr(first), mem.Size(end-first))
}

func dirty(slot mem.Addr) { *heap.CardOf(heap.RefAt(slot)) = heap.CardDirty }

// harvest cleans the dirty cards of e and appends what they cover to runs. Cleaning them all before
// any is scanned means that no worker cleans a card which another has just dirtied.
func harvest(runs []extent, e extent) []extent {
	cards, base := cardsOf(e), e.start&^(cardSize-1)
	for i := 0; ; {
		skip := bytes.IndexByte(cards[i:], heap.CardDirty)
		if skip < 0 {
			return runs
		}
		first := i + skip
		for i = first; i < len(cards) && i < first+longestRun && cards[i] == heap.CardDirty; i++ {
			cards[i] = heap.CardClean
		}
		runs = append(runs, extent{base + granules(first)*cardSize, base + granules(i)*cardSize})
	}
}

// firstOn returns the first old object that may have a part in a run of cards, or the run's end.
func (t *tables) firstOn(run extent) heap.Ref {
	if t.starts.has(run.start) {
		return run.start
	}
	before := t.spans[run.start>>blockShift]
	for word := run.start >> 6; word&(blockSize>>6-1) != 0; {
		word--
		if w := t.starts[word]; w != 0 {
			before = word<<6 + heap.Ref(bits.Len64(w)-1)
			break
		}
	}
	if t.starts.has(before) && before+granulesOf(before.Size()) > run.start {
		return before
	}
	return t.starts.next(run.start, run.end)
}

// slotsOn is otherSlots for an object on a run of cards. Of an array it gives only the part there.
func slotsOn(run extent, r heap.Ref, c *class.Class, referent mem.Size) slots {
	s := otherSlots(r, c, referent)
	if c.Shape == class.ReferenceArray {
		return slots{max(s.start, run.start.Addr()), min(s.end, run.end.Addr())}
	}
	return s
}
