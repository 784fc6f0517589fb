package heap

import (
	"hash/maphash"
	"slices"
)

// WeakTable is a set of objects, found by their contents, that does not keep them alive. It uses
// open addressing. The zero value is empty. Its owner locks it, and passes Visit on to the collector.
type WeakTable struct {
	// Least is the fewest slots that the table has once it holds anything.
	Least  int
	seed   maphash.Seed
	slots  []weakSlot
	used   int      // slots that have a hash
	recent []uint32 // the slots whose objects may be young
}

// A weakSlot without a hash is empty. One with a hash and no object has been collected.
type weakSlot struct {
	hash   uint32
	object Ref
}

// The high bits of a slot's hash: one that it always has, and one that it has while recent lists it.
const (
	taken  = 1 << 31
	listed = 1 << 30
)

// Intern returns the object that matches, among those with the given contents. If there is none it
// returns candidate, which becomes that object unless it is null.
func (t *WeakTable) Intern(contents string, candidate Ref, matches func(Ref) bool) Ref {
	if 4*t.used >= 3*len(t.slots) {
		t.rebuild()
	}
	hash, mask := uint32(maphash.String(t.seed, contents))&^listed|taken, uint32(len(t.slots)-1)
	// What is interned and collected again and again takes its old slot, or searches would grow long.
	place := -1
	for i := hash & mask; ; i = (i + 1) & mask {
		switch slot := &t.slots[i]; {
		case slot.hash != 0 && slot.hash&^listed != hash:
		case slot.object != 0:
			if matches(slot.object) {
				return slot.object
			}
		case slot.hash != 0:
			place = int(i)
		case candidate == 0:
			return 0
		default:
			if place < 0 {
				place = int(i)
				t.used++
			}
			t.put(place, hash, candidate)
			return candidate
		}
	}
}

func (t *WeakTable) put(i int, hash uint32, object Ref) {
	if t.slots[i].hash&listed == 0 {
		t.recent = append(t.recent, uint32(i))
	}
	t.slots[i] = weakSlot{hash | listed, object}
}

// rebuild drops the collected objects and makes room for as many again as remain.
func (t *WeakTable) rebuild() {
	if t.slots == nil {
		t.seed = maphash.MakeSeed()
	}
	old, size := t.slots, 4096
	t.used = 0
	t.Visit(func(*Ref) { t.used++ })
	for size < max(2*t.used, t.Least) {
		size *= 2
	}
	t.slots, t.recent = make([]weakSlot, size), make([]uint32, 0, t.used)
	for _, slot := range old {
		if slot.object != 0 {
			i := int(slot.hash)
			for t.slots[i&(size-1)].hash != 0 {
				i++
			}
			t.put(i&(size-1), slot.hash, slot.object)
		}
	}
}

// Visit visits the slots of the objects.
func (t *WeakTable) Visit(visit func(*Ref)) {
	for i := range t.slots {
		if slot := &t.slots[i]; slot.object != 0 {
			visit(&slot.object)
		}
	}
}

// VisitRecent is Visit without the slots of which an earlier call's visit has said that their
// objects are no longer young. So a young collection does not pay for the whole table.
func (t *WeakTable) VisitRecent(visit func(*Ref) (young bool)) {
	t.recent = slices.DeleteFunc(t.recent, func(i uint32) bool {
		slot := &t.slots[i]
		if slot.object == 0 || !visit(&slot.object) {
			slot.hash &^= listed
		}
		return slot.hash&listed == 0
	})
	if len(t.recent) == 0 {
		t.recent = nil
	}
}

// Shape returns the number of slots, and the most of them that a search for a held object reads.
func (t *WeakTable) Shape() (slots, longestSearch int) {
	for i, slot := range t.slots {
		if slot.object != 0 {
			longestSearch = max(longestSearch, 1+(i-int(slot.hash))&(len(t.slots)-1))
		}
	}
	return len(t.slots), longestSearch
}
