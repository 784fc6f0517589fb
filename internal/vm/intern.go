package vm

import (
	"hash/maphash"
	"sync"

	"github.com/lungo-vm/lungo/internal/heap"
)

// stringTable holds the interned strings, weakly, by open addressing.
type stringTable struct {
	mu    sync.Mutex
	seed  maphash.Seed
	slots []stringSlot
	used  int // slots that have a hash
}

// A stringSlot without a hash is empty. One with a hash and no string has been collected.
type stringSlot struct {
	hash   uint32
	string heap.Ref
}

// Intern returns the interned String with the given UTF-8 content.
func (t *Thread) Intern(s string) (heap.Ref, error) {
	x := textOf(s)
	if found := t.internText(x, 0); found != 0 {
		return found, nil
	}
	made, err := t.newString(x)
	if err != nil {
		return 0, err
	}
	return t.internText(x, made), nil
}

// InternString is String.intern.
func (v *VM) InternString(s heap.Ref) heap.Ref { return v.internText(v.textIn(s), s) }

// internText returns the string with content x. If there is none it returns candidate, which
// becomes that string unless it is null.
func (v *VM) internText(x text, candidate heap.Ref) heap.Ref {
	table := &v.strings
	table.mu.Lock()
	defer table.mu.Unlock()
	if 4*table.used >= 3*len(table.slots) {
		table.rebuild()
	}
	hash := uint32(maphash.String(table.seed, x.bytes)) | 1<<31
	for i := hash; ; i++ {
		switch slot := &table.slots[int(i)&(len(table.slots)-1)]; {
		case slot.hash == 0:
			if candidate != 0 {
				*slot = stringSlot{hash, candidate}
				table.used++
			}
			return candidate
		case slot.hash == hash && slot.string != 0 && v.textIn(slot.string) == x:
			return slot.string
		}
	}
}

// rebuild drops the collected strings and makes room for as many again as remain.
func (table *stringTable) rebuild() {
	if table.slots == nil {
		table.seed = maphash.MakeSeed()
	}
	old, size := table.slots, 4096
	table.used = 0
	table.visit(func(*heap.Ref) { table.used++ })
	for size < 2*table.used {
		size *= 2
	}
	table.slots = make([]stringSlot, size)
	for _, slot := range old {
		if slot.string != 0 {
			i := int(slot.hash)
			for table.slots[i&(size-1)].hash != 0 {
				i++
			}
			table.slots[i&(size-1)] = slot
		}
	}
}

func (table *stringTable) visit(visit func(*heap.Ref)) {
	for i := range table.slots {
		if slot := &table.slots[i]; slot.string != 0 {
			visit(&slot.string)
		}
	}
}
