package vm

import (
	"fmt"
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

// IsInterned reports whether a String is the interned one with its content.
func (v *VM) IsInterned(s heap.Ref) bool { return v.internText(v.textIn(s), 0) == s }

// internText returns the string with content x. If there is none it returns candidate, which
// becomes that string unless it is null.
func (v *VM) internText(x text, candidate heap.Ref) heap.Ref {
	v.strings.mu.Lock()
	defer v.strings.mu.Unlock()
	return v.strings.Intern(x.bytes, candidate, func(s heap.Ref) bool { return v.textIn(s) == x })
}

// printStringStatistics prints the lines of -XX:+PrintStringTableStatistics. A bucket is a slot.
func (v *VM) printStringStatistics() {
	v.strings.mu.Lock()
	defer v.strings.mu.Unlock()
	entries := 0
	v.strings.Visit(func(*heap.Ref) { entries++ })
	slots, longest := v.strings.Shape()
	fmt.Printf("SymbolTable statistics:\nThere is no table: names are read in place from class files.\n"+
		"StringTable statistics:\nNumber of buckets       : %9d = %9d bytes, each 8\nNumber of entries       : %9d\n"+
		"Number of literals      : %9d\nAverage bucket size     : %9.3f\nMaximum bucket size     : %9d\n",
		slots, 8*slots, entries, entries, float64(entries)/float64(slots), longest)
}
