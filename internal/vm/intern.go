package vm

import (
	"sync"

	"github.com/lungo-vm/lungo/internal/heap"
)

// stringTable holds the interned strings, weakly.
type stringTable struct {
	mu sync.Mutex
	heap.WeakTable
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
	v.strings.mu.Lock()
	defer v.strings.mu.Unlock()
	return v.strings.Intern(x.bytes, candidate, func(s heap.Ref) bool { return v.textIn(s) == x })
}
