// Package perfdata keeps performance counters in HotSpot's format (version 2.0), and publishes them
// in /tmp/hsperfdata_USER/PID, where jps, jstat, jcmd and VisualVM look. It knows nothing of a VM.
//
// The counters live in private memory, and File.Write copies them out. HotSpot maps the file
// instead, so that a busy disk can stall any thread that counts, even in a pause, and a full one
// can crash it.
package perfdata

import (
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/lungo-vm/lungo/internal/mem"
)

// Size is the size of the counters' memory, and of the file.
const Size = 32 * mem.KiB

// Units says what a counter measures. The numbers are the format's.
type Units uint8

// The units.
const (
	None Units = 1 + iota
	Bytes
	Ticks
	Events
	String
	Hertz
)

// Variability says how a counter changes. The numbers are the format's.
type Variability uint8

// The variabilities.
const (
	Constant Variability = 1 + iota
	Monotonic
	Variable
)

// The prologue: magic number, byte order (little), version and "ready", then the fields at these offsets.
const (
	signature    = "\xca\xfe\xc0\xc0\x01\x02\x00\x01"
	usedAt       = 8
	overflowAt   = 12
	firstEntryAt = 24
	entriesAt    = 28
	prologueSize = 32

	entryHeaderSize = 20
)

// The reasons for which Add fails.
var (
	ErrExists = errors.New("the name is taken")
	ErrFull   = errors.New("there is no room")
)

// Counter is a number of 8 bytes or, if its units are String, text that ends at a zero byte.
type Counter struct {
	Name        string
	Units       Units
	Variability Variability
	// Data is outside the Go heap, and never moves.
	Data []byte
}

// Set changes a number.
func (c Counter) Set(n int64) { mem.Atomic64(mem.StartOf(c.Data)).Store(uint64(n)) }

// SetText changes a text, cutting it to fit.
func (c Counter) SetText(s string) { clear(c.Data[copy(c.Data[:len(c.Data)-1], s):]) }

// Table is a set of counters. The zero value is empty. It is safe for concurrent use.
type Table struct {
	mu       sync.Mutex
	memory   []byte // its length is what is in use
	counters []Counter
}

// Add makes a counter that is 0, or one with room for size bytes of text.
func (t *Table) Add(name string, u Units, v Variability, size int) (Counter, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.reserve(); err != nil {
		return Counter{}, err
	}
	if slices.ContainsFunc(t.counters, func(c Counter) bool { return c.Name == name }) {
		return Counter{}, ErrExists
	}
	kind, length := byte('B'), size
	if u != String {
		kind, length, size = 'J', 0, int(mem.Word)
	}
	start, dataAt := len(t.memory), aligned(entryHeaderSize+len(name)+1)
	end := start + dataAt + aligned(size)
	if end > cap(t.memory) {
		t.increase(overflowAt, end-start)
		return Counter{}, ErrFull
	}
	for _, field := range [...]int{end - start, entryHeaderSize, length} {
		t.memory = binary.LittleEndian.AppendUint32(t.memory, uint32(field))
	}
	t.memory = append(t.memory, kind, stability(name), byte(u), byte(v))
	t.memory = append(binary.LittleEndian.AppendUint32(t.memory, uint32(dataAt)), name...)[:end]
	t.increase(usedAt, end-start)
	t.increase(entriesAt, 1)
	c := Counter{Name: name, Units: u, Variability: v, Data: t.memory[start+dataAt:][:size:size]}
	t.counters = append(t.counters, c)
	return c, nil
}

func aligned(n int) int { return int(mem.AlignUp(uintptr(n), mem.Word)) }

// stability returns an entry's flags, which say whether its name is a supported interface.
func stability(name string) byte {
	if strings.HasPrefix(name, "java.") {
		return 1
	}
	return 0
}

func (t *Table) increase(at, by int) {
	binary.LittleEndian.PutUint32(t.memory[at:], binary.LittleEndian.Uint32(t.memory[at:])+uint32(by))
}

func (t *Table) reserve() error {
	if t.memory != nil {
		return nil
	}
	region, err := mem.Map(0, Size, mem.ReadWrite)
	if err != nil {
		return err
	}
	t.memory = append(mem.Bytes(region.Start, Size)[:0], signature...)[:prologueSize]
	t.increase(usedAt, prologueSize)
	t.increase(firstEntryAt, prologueSize)
	return nil
}

// Memory returns the counters as the file has them, but live. It is nil while there are none.
func (t *Table) Memory() []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.memory[:cap(t.memory)]
}

// AppendTo appends a copy of the part of Memory that is in use.
func (t *Table) AppendTo(image []byte) []byte {
	t.mu.Lock()
	defer t.mu.Unlock()
	return append(image, t.memory...)
}
