package retain

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/lungo-vm/lungo/internal/ctl/hprof"
)

// Duplicate is a text that several strings hold.
type Duplicate struct {
	Text  string `json:"text"`
	Count int    `json:"count"`
	// Wasted is what sharing one of them would free.
	Wasted int64 `json:"wasted"`
}

const (
	stringClass    = "java.lang.String"
	longestText    = 100
	mostDuplicates = 100
)

// valueOf returns the array that holds a String's characters, read into value, or else nil.
func (h *Heap) valueOf(o, value *hprof.Object) *hprof.Object {
	if o.Class.Name == stringClass {
		if v := h.rankOf(h.dump.Field(o, "value")); v != 0 {
			if h.dump.At(h.offset(v), value).Kind == hprof.PrimitiveArray {
				return value
			}
		}
	}
	return nil
}

// text returns the start of a String, or "" for any other object.
func (h *Heap) text(o *hprof.Object) string {
	if value := h.valueOf(o, new(hprof.Object)); value != nil {
		return h.dump.Text(o, value, longestText)
	}
	return ""
}

// findDuplicates sorts the strings by a 64-bit hash, which stands for the text: comparing the texts
// would read the file at random.
func (h *Heap) findDuplicates() error {
	type entry struct{ high, low, rank uint32 } // 12 bytes, where a uint64 would make 16
	count := int64(0)
	for i, class := range h.dump.Classes {
		if class.Name == stringClass {
			count += h.classes[i].Count
		}
	}
	entries, hasher, array := make([]entry, 0, count), new(maphash.Hash), new(hprof.Object)
	long := map[uint64]uint64{} // many strings may share one array
	err := h.dump.Scan("Comparing strings", func(o *hprof.Object) {
		value := h.valueOf(o, array)
		if value == nil || h.rankOf(o.ID) == 0 {
			return
		}
		hash, known := long[value.ID]
		if !known {
			hasher.Reset()
			h.dump.Elements(value, func(piece []byte) { _, _ = hasher.Write(piece) })
			if hash = hasher.Sum64(); value.Length > 1024 {
				long[value.ID] = hash
			}
		}
		hash += h.dump.Field(o, "coder")
		entries = append(entries, entry{uint32(hash >> 32), uint32(hash), h.rankOf(o.ID)})
	})
	key := func(e entry) uint64 { return uint64(e.high)<<32 | uint64(e.low) }
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(key(a), key(b)) })

	type group struct {
		Duplicate
		rank uint32
	}
	worst := largest[group]{limit: mostDuplicates, size: func(g group) int64 { return g.Wasted }}
	for len(entries) > 0 {
		g, kept := group{rank: entries[0].rank}, int64(0)
		for ; g.Count < len(entries) && key(entries[g.Count]) == key(entries[0]); g.Count++ {
			size := h.retained[entries[g.Count].rank] // without the array if that is shared already
			g.Wasted, kept = g.Wasted+size, max(kept, size)
		}
		if g.Wasted -= kept; g.Count > 1 {
			h.wasted += g.Wasted
			worst.offer(g)
		}
		entries = entries[g.Count:]
	}
	h.duplicates = []Duplicate{}
	for _, g := range worst.items {
		g.Text = h.text(h.object(g.rank))
		h.duplicates = append(h.duplicates, g.Duplicate)
	}
	return err
}

// largest keeps the largest few of the items that it is offered, in order.
type largest[T any] struct {
	limit int
	size  func(T) int64
	items []T
}

func (l *largest[T]) offer(item T) {
	at, size := len(l.items), l.size(item)
	for at > 0 && l.size(l.items[at-1]) < size {
		at--
	}
	if at < l.limit {
		l.items = slices.Insert(l.items[:min(len(l.items), l.limit-1)], at, item)
	}
}
