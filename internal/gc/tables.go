package gc

import (
	"math/bits"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

// granules is a size in units of heap.Alignment. It is a Ref so that it adds to one.
type granules = heap.Ref

const (
	cardSize   granules = 1 << heap.CardShift
	blockShift          = 12
	blockSize  granules = 1 << blockShift
	zoneShift           = 15
	zoneSize   granules = 1 << zoneShift
	allCards            = 1 << (32 - heap.CardShift)
)

func bytesOf(n granules) mem.Size { return mem.Size(n.Addr()) }

func granulesOf(size mem.Size) granules { return heap.RefAt(mem.Addr(size)) }

func roundUp(n, unit granules) granules { return (n + unit - 1) &^ (unit - 1) }

// extent is the granules from start up to but excluding end.
type extent struct{ start, end heap.Ref }

func (e extent) size() granules { return e.end - e.start }

func (e extent) contains(r heap.Ref) bool { return r-e.start < e.end-e.start }

func (e extent) region() mem.Region { return mem.Region{Start: e.start.Addr(), End: e.end.Addr()} }

// take cuts n granules off the start, or returns 0.
func (e *extent) take(n granules) heap.Ref {
	if e.size() < n {
		return 0
	}
	e.start += n
	return e.start - n
}

// zone says how a collection treats a part of the heap. Null and most old objects are in zone 0.
type zone uint8

const (
	youngZone     zone = 1 << iota // old objects that refer to it have dirty cards
	condemnedZone                  // the evacuation empties it
	watchedZone                    // old, but the collector wants to know of every reference into it
)

// tables are the side tables. Each has the type of an array that any Ref can index, so that no
// access checks bounds, but is mapped only as far as the heap goes.
type tables struct {
	zones *[1 << (32 - zoneShift)]zone
	// starts has a bit for the first granule of each old object. With it, no space needs to be
	// walkable: gaps hold anything.
	starts *bitmap
	// spans names the old or marked object that reaches into a block from before it.
	// An entry is stale unless starts has its bit.
	spans *[1 << (32 - blockShift)]heap.Ref
	// marks has a bit for every granule of each marked object.
	marks *bitmap
	// targets holds, while compacting, where the first marked granule of each card goes.
	targets *[allCards]heap.Ref

	// unswept says of each zone whether its unmarked objects are dead, though starts still has them.
	unswept *[1 << (32 - zoneShift)]bool
	// changed has a bit for each card that was found dirty and cleaned during a concurrent marking.
	changed *bitmap

	mappings []mem.Region
}

func (t *tables) init(end heap.Ref) (err error) {
	table := func(shift int, entry mem.Size) mem.Addr {
		r, failure := mem.Map(0, mem.AlignUp((mem.Size(end>>shift)+2)*entry, mem.Page), mem.ReadWrite)
		if failure != nil {
			err = failure
		}
		t.mappings = append(t.mappings, r)
		return r.Start
	}
	t.zones = mem.At[[1 << (32 - zoneShift)]zone](table(zoneShift, 1))
	t.starts = mem.At[bitmap](table(heap.CardShift, mem.Word))
	t.spans = mem.At[[1 << (32 - blockShift)]heap.Ref](table(blockShift, heap.RefSize))
	t.marks = mem.At[bitmap](table(heap.CardShift, mem.Word))
	t.targets = mem.At[[allCards]heap.Ref](table(heap.CardShift, heap.RefSize))
	t.unswept = mem.At[[1 << (32 - zoneShift)]bool](table(zoneShift, 1))
	t.changed = mem.At[bitmap](table(2*heap.CardShift, mem.Word))
	return err
}

// preferHugePages spares a large old generation the misses in the TLB of looking all over its bitmaps.
// What describes the start of e keeps small pages, so a small heap pays nothing.
func (t *tables) preferHugePages(e extent) {
	e.start += min(e.size(), granulesOf(128*mem.MiB))
	for _, b := range []*bitmap{t.starts, t.marks} {
		words := regionOf(b.words(e))
		mem.Region{Start: mem.AlignDown(words.Start, mem.Page), End: words.End}.PreferHugePages()
	}
}

func (t *tables) zoneOf(r heap.Ref) zone { return t.zones[r>>zoneShift] }

func (t *tables) setZone(e extent, z zone) {
	for i := e.start >> zoneShift; i < roundUp(e.end, zoneSize)>>zoneShift; i++ {
		t.zones[i] = z
	}
}

// noteSpans records the object of n granules at r in the blocks that it reaches into.
func (t *tables) noteSpans(r heap.Ref, n granules) {
	for block := r>>blockShift + 1; block <= (r+n-1)>>blockShift; block++ {
		t.spans[block] = r
	}
}

// noteOld records a new object in the old generation.
func (t *tables) noteOld(r heap.Ref, n granules) {
	t.starts.setShared(r)
	t.noteSpans(r, n)
}

// discard zeroes a part of a side table, and gives back the whole pages in it.
func discard[T any](s []T) { wipe(regionOf(s)) }

func regionOf[T any](s []T) mem.Region {
	start := mem.StartOf(s)
	return mem.Region{Start: start, End: start.Plus(mem.Size(len(s)) * mem.SizeOf[T]())}
}

func wipe(r mem.Region) {
	pages := mem.Region{Start: mem.AlignUp(r.Start, mem.Page), End: mem.AlignDown(r.End, mem.Page)}
	if r.Size() <= 64*mem.KiB { // cheaper than a system call and the faults after it
		mem.Zero(r.Start, r.Size())
		return
	}
	mem.Zero(r.Start, pages.Start.Since(r.Start))
	mem.Zero(pages.End, r.End.Since(pages.End))
	pages.Release()
}

// cardRange returns the indexes of the cards that e touches.
func cardRange(e extent) (first, end heap.Ref) {
	return e.start >> heap.CardShift, roundUp(e.end, cardSize) >> heap.CardShift
}

// bitmap has a bit for each granule.
type bitmap [allCards]uint64

func (b *bitmap) has(r heap.Ref) bool { return b[r>>6]&(1<<(r&63)) != 0 }

func (b *bitmap) set(r heap.Ref) { b[r>>6] |= 1 << (r & 63) }

func (b *bitmap) setShared(r heap.Ref) { b.orShared(r>>6, 1<<(r&63)) }

func (b *bitmap) orShared(word heap.Ref, mask uint64) { mem.Atomic64(mem.AddrOf(&b[word])).Or(mask) }

// words returns the words that e touches.
func (b *bitmap) words(e extent) []uint64 {
	first, end := cardRange(e)
	return b[first:end]
}

// count returns how many bits of e are set.
func (b *bitmap) count(e extent) granules {
	if e.start == e.end {
		return 0
	}
	n := -bits.OnesCount64(b[e.start>>6] & (1<<(e.start&63) - 1))
	for _, word := range b[e.start>>6 : e.end>>6] {
		n += bits.OnesCount64(word)
	}
	return granules(n + bits.OnesCount64(b[e.end>>6]&(1<<(e.end&63)-1)))
}

// next returns the first set bit from r on, or end if there is none before it.
func (b *bitmap) next(r, end heap.Ref) heap.Ref { return b.search(r, end, 0) }

// nextClear is like next for a clear bit.
func (b *bitmap) nextClear(r, end heap.Ref) heap.Ref { return b.search(r, end, ^uint64(0)) }

func (b *bitmap) search(r, end heap.Ref, flip uint64) heap.Ref {
	for ; r < end; r = r&^63 + 64 {
		if word := (b[r>>6] ^ flip) >> (r & 63); word != 0 {
			return min(r+heap.Ref(bits.TrailingZeros64(word)), end)
		}
	}
	return end
}

// slots is a run of reference slots.
type slots struct{ start, end mem.Addr }

func blockSlots(object mem.Addr, b class.RefBlock) slots {
	start := object + mem.Addr(b.Offset)
	return slots{start, start + mem.Addr(b.Count)*mem.Addr(heap.RefSize)}
}

func elementSlots(array mem.Addr, from, to uint32) slots {
	start := array.Plus(heap.ElementsOffset)
	return slots{start + mem.Addr(from)*mem.Addr(heap.RefSize), start + mem.Addr(to)*mem.Addr(heap.RefSize)}
}

func oneSlot(a mem.Addr) slots { return slots{a, a.Plus(heap.RefSize)} }

// otherSlots returns the references of an object that are not in its class's RefBlocks.
func otherSlots(r heap.Ref, c *class.Class, referent mem.Size) slots {
	switch {
	case c.Shape == class.ReferenceArray:
		return elementSlots(r.Addr(), 0, uint32(r.Len()))
	case c.Shape == class.MirrorObject:
		return blockSlots(r.Addr(), r.Described().StaticRefs)
	case c.Shape.IsReference():
		return oneSlot(r.Addr().Plus(referent))
	default:
		return slots{}
	}
}

// sizeOf is Ref.Size for an object whose header may be overwritten meanwhile.
func sizeOf(object mem.Addr, c *class.Class) mem.Size {
	if c.IsArray() {
		return heap.ArraySize(c, *mem.At[int32](object.Plus(heap.LengthOffset)))
	}
	if c.Shape == class.MirrorObject {
		return mem.Size(mem.At[mem.Low[class.Class]](object.Plus(heap.DescribedOffset)).Get().MirrorSize)
	}
	return mem.Size(c.InstanceSize)
}

func classIn(header uint64) *class.Class { return mem.Low[class.Class](header & heap.ClassMask).Get() }
