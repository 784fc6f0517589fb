package code

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/mem"
)

// A Site is a place in machine code at which the frame can be seen from outside.
type Site struct {
	// Offset is that of a return address, or one more than that of an instruction that may fault.
	Offset uint32
	// BCI is the current instruction, and Depth the slots of the operand stack that are in the frame.
	BCI, Depth uint16
}

// An Entrance is a place at which machine code can take over a frame from the interpreter.
type Entrance struct{ BCI, Offset uint32 }

// Level is a sort of machine code. The numbers are those of HotSpot's tiers.
type Level uint8

// The levels.
const (
	Plain      Level = iota + 1 // baseline code that is there to stay
	Counting                    // baseline code that spends its body's Budget
	Profiling                   // baseline code that also fills its body's profile
	Optimizing                  // an Optimized
)

// Description is what a compiler says about its code.
type Description struct {
	Body      *class.Body
	Level     Level
	Sites     []Site     // by rising offset
	Entrances []Entrance // by rising bci
}

// Method is the record of one compilation. Its entrances and sites follow it in memory. A site is
// one number made of offset, bci and depth, in 32 bits if the largest of each allow that.
type Method struct {
	Body mem.Low[class.Body]
	// Budget and Version belong to the compiler: how much longer this code is good enough, and how
	// many compilations of the body came before.
	Budget  int32
	Version uint8
	Level   Level

	bciBits, depthBits uint8
	wide, abandoned    bool
	opening            [RedirectSize]byte // the first bytes of the code, as they were compiled
	older              mem.Low[Method]    // the baseline code that this replaced
	start, size        uint32
	entrances, sites   uint32
}

func (d *Description) header(codeSize int) Method {
	var bcis, depths uint16
	for _, s := range d.Sites {
		bcis, depths = bcis|s.BCI, depths|s.Depth
	}
	return Method{
		Body: mem.LowOf(d.Body), Level: d.Level,
		bciBits: uint8(bits.Len16(bcis)), depthBits: uint8(bits.Len16(depths)),
		wide:      bits.Len(uint(codeSize))+bits.Len16(bcis)+bits.Len16(depths) > 32,
		entrances: uint32(len(d.Entrances)), sites: uint32(len(d.Sites)),
	}
}

func (m *Method) sitesOffset() mem.Size {
	return mem.SizeOf[Method]() + mem.Size(m.entrances)*mem.SizeOf[Entrance]()
}

func (m *Method) recordSize() mem.Size {
	if m.Level == Optimizing {
		return m.optimized().recordSize()
	}
	if m.wide {
		return m.sitesOffset() + mem.Size(m.sites)*8
	}
	return m.sitesOffset() + mem.Size(m.sites)*4
}

func (m *Method) entranceTable() []Entrance {
	return mem.Slice[Entrance](mem.AddrOf(m).Plus(mem.SizeOf[Method]()), int(m.entrances))
}

type siteWord interface{ uint32 | uint64 }

func siteTable[T siteWord](m *Method) []T {
	return mem.Slice[T](mem.AddrOf(m).Plus(m.sitesOffset()), int(m.sites))
}

func (m *Method) fill(d *Description) {
	copy(m.entranceTable(), d.Entrances)
	if m.wide {
		packSites[uint64](m, d.Sites)
	} else {
		packSites[uint32](m, d.Sites)
	}
}

func packSites[T siteWord](m *Method, sites []Site) {
	table := siteTable[T](m)
	for i, s := range sites {
		table[i] = (T(s.Offset)<<m.bciBits|T(s.BCI))<<m.depthBits | T(s.Depth)
	}
}

func findSite[T siteWord](m *Method, offset T) (bci, depth int, ok bool) {
	table, shift := siteTable[T](m), m.bciBits+m.depthBits
	i, _ := slices.BinarySearch(table, offset<<shift)
	if i == len(table) || table[i]>>shift != offset {
		return 0, 0, false
	}
	return int(table[i] >> m.depthBits & (1<<m.bciBits - 1)), int(table[i] & (1<<m.depthBits - 1)), true
}

// Of returns the newest baseline compilation of a body, or nil.
func Of(body *class.Body) *Method { return mem.Low[Method](body.Compiled.Load()).Get() }

// Start returns the address of the code, which is where calls enter it.
func (m *Method) Start() mem.Addr { return mem.Addr(m.start) }

// Bytes returns the code.
func (m *Method) Bytes() []byte { return mem.Bytes(m.Start(), mem.Size(m.size)) }

func (m *Method) granules() mem.Region {
	return mem.Region{Start: m.Start(), End: m.Start().Plus(mem.AlignUp(mem.Size(m.size), granule))}
}

// SiteAt describes the frame at pc, if that is a Site.
func (m *Method) SiteAt(pc mem.Addr) (bci, depth int, ok bool) {
	if m.wide {
		return findSite(m, uint64(pc-m.Start()))
	}
	return findSite(m, uint32(pc-m.Start()))
}

// EntranceAt returns the address of the Entrance for a bci, or 0.
func (m *Method) EntranceAt(bci int) mem.Addr {
	table := m.entranceTable()
	i, found := slices.BinarySearchFunc(table, uint32(bci), func(e Entrance, bci uint32) int { return cmp.Compare(e.BCI, bci) })
	if !found {
		return 0
	}
	return m.Start() + mem.Addr(table[i].Offset)
}

// RedirectSize is the least length of the first instruction of code that may be replaced.
const RedirectSize = 5

// Redirect sends calls of this code on to other code, by turning its first instruction into a
// jump. One aligned store does it, so a thread that is passing sees one instruction or the other.
// Redirecting baseline code to itself undoes that.
func (m *Method) Redirect(to *Method) {
	const jump, kept = 0xe9, 1<<64 - 1<<(8*RedirectSize)
	instruction := uint64(to.start-m.start-RedirectSize)<<8 | jump
	if to == m {
		var word [8]byte
		copy(word[:], m.opening[:])
		instruction = binary.LittleEndian.Uint64(word[:])
	}
	first := mem.Atomic64(m.Start())
	first.Store(first.Load()&kept | instruction)
}

// Publish makes baseline code the newest of its body, and what calls run.
func (m *Method) Publish() {
	m.older = mem.Low[Method](m.Body.Get().Compiled.Swap(uint32(mem.LowOf(m))))
	m.TakeCalls()
}

// TakeCalls makes this the code that calls of its method run, those too that are bound to any
// of its baseline code. Callers exclude each other.
func (m *Method) TakeCalls() {
	body := m.Body.Get()
	if body.Obsolete {
		return
	}
	for other := Of(body); other != nil; other = other.older.Get() { // the newest first, so that no jumps form a cycle
		other.Redirect(m)
	}
	body.Method.Entry.Store(uintptr(m.Start()))
}
