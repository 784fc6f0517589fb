package vm

import (
	"fmt"
	"sync"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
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

// StringStatistics describes the table of interned strings.
type StringStatistics struct {
	Slots, Entries, LongestSearch int
	// Bytes is the size of the strings with their contents.
	Bytes mem.Size
}

// StringStatistics reports on the table of interned strings. It reads the strings, for their Bytes,
// only if the caller is Running.
func (v *VM) StringStatistics(running bool) (s StringStatistics) {
	v.strings.mu.Lock()
	defer v.strings.mu.Unlock()
	v.strings.Visit(func(slot *heap.Ref) {
		if s.Entries++; running {
			s.Bytes += slot.Size() + v.GetRef(*slot, library.StringValue).Size()
		}
	})
	s.Slots, s.LongestSearch = v.strings.Shape()
	return s
}

// String returns the report in HotSpot's words, in which a bucket is a slot.
func (s StringStatistics) String() string {
	literals := ""
	if s.Bytes != 0 {
		literals = fmt.Sprintf(" = %9d bytes, avg %7.3f", s.Bytes, float64(s.Bytes)/float64(s.Entries))
	}
	return fmt.Sprintf("StringTable statistics:\nNumber of buckets       : %9d = %9d bytes, each 8\nNumber of entries       : %9d\n"+
		"Number of literals      : %9d%s\nAverage bucket size     : %9.3f\nMaximum bucket size     : %9d\n",
		s.Slots, 8*s.Slots, s.Entries, s.Entries, literals, float64(s.Entries)/float64(s.Slots), s.LongestSearch)
}

// printStringStatistics prints the lines of -XX:+PrintStringTableStatistics.
func (v *VM) printStringStatistics() {
	fmt.Print("SymbolTable statistics:\nThere is no table: names are read in place from class files.\n", v.StringStatistics(false))
}
