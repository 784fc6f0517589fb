// Package points records what the frames of optimized code hold at each place where they can be
// seen from outside: for the collector, for stack traces and for deoptimization.
//
// An [Encoder] makes a [Table], a string of bytes without pointers that may be copied anywhere.
// Reading it allocates nothing. It starts with an index by code offset, which is followed by
// records of four sorts: points, reference maps, scopes and objects. A record names another by its
// position, and equal records are stored once, so that points share the scopes of their callers.
//
// An optimized frame has a fixed size, with the return address at SP plus that size.
package points

import (
	"encoding/binary"
	"iter"
	"math/bits"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Kind says what the code is doing at a point.
type Kind uint8

// The kinds. Those up to Throw are safepoints: they have references, and no location is a register.
const (
	// Call is the return address of a Java call. Its scopes are those of ir.CallInfo.During.
	Call Kind = iota
	// Poll, Allocate, Lock and Throw are the return addresses of the machine.Request of that name.
	// Their scopes stand before the instruction.
	Poll
	Allocate
	Lock
	Throw
	// Exit is the return address of a machine.RequestDeoptimize. It has a trap.
	Exit
	// NullCheck is one byte into an instruction that faults in place of a failing ir.NullCheck. It
	// has a trap.
	NullCheck
	// RawAccess is one byte into an instruction that touches an address given to Unsafe.
	RawAccess
)

// IsSafepoint reports whether the collector may run while a frame stands at such a point.
func (k Kind) IsSafepoint() bool { return k <= Throw }

func (k Kind) hasTrap() bool { return k == Exit || k == NullCheck }

// Table holds the points of one compilation.
type Table []byte

// The table opens with the number of points, shifted left once; the low bit says that the
// index's pairs of code offset and position have 32 bits each, not 16.
const headerSize = 4

// A point's record opens with a byte that has its kind, these flags and the reason of its trap.
const (
	kindMask    = 7
	withObjects = 1 << 3
	trapAtScope = 1 << 4 // the trap's body and bci are those of the innermost scope
	reasonShift = 5

	_ = 1<<(8-reasonShift) - ir.ReasonCount // does not compile once the reasons no longer fit
)

// At returns the point at an offset in the code, if there is one.
func (t Table) At(offset uint32) (Point, bool) {
	header := binary.LittleEndian.Uint32(t)
	count, wide := int(header>>1), header&1
	index := mem.StartOf(t).Plus(headerSize)
	var at uint32
	var found bool
	if wide != 0 {
		at, found = search(mem.Slice[[2]uint32](index, count), offset)
	} else {
		at, found = search(mem.Slice[[2]uint16](index, count), offset)
	}
	if !found {
		return Point{}, false
	}
	r := mem.At[records](index.Plus(mem.Size(count) * 4 << wide))
	p := Point{Kind: Kind(r[at] & kindMask), tag: r[at], records: r}
	p.links.scope, p.links.rest = r.position(at + 1)
	return p, true
}

func search[T uint16 | uint32](index [][2]T, offset uint32) (position uint32, found bool) {
	if len(index) == 0 {
		return 0, false
	}
	low := 0
	for n := len(index); n > 1; n -= n / 2 {
		if middle := low + n/2; uint32(index[middle][0]) <= offset {
			low = middle
		}
	}
	return uint32(index[low][1]), uint32(index[low][0]) == offset
}

// Point describes a frame. Like Scope it is small enough for Go to keep in registers, which every
// stack trace and every exception gains by.
type Point struct {
	Kind Kind

	tag     byte
	records *records
	links   struct{ scope, rest uint32 }
}

// Trap returns the speculation that has failed at an Exit or a NullCheck.
func (p Point) Trap() ir.Trap {
	at := p.links.rest
	if p.tag&trapAtScope != 0 {
		at = p.links.scope
	}
	bci, _ := p.records.signed(at + 4)
	return ir.Trap{Body: lowAt[class.Body](p.records, at), BCI: int(bci), Reason: ir.Reason(p.tag >> reasonShift)}
}

// References yields the offsets from SP of the 32-bit references in the frame at a safepoint.
// Each comes once, and may be null.
func (p Point) References() iter.Seq[mem.Size] {
	return func(yield func(mem.Size) bool) {
		if !p.Kind.IsSafepoint() {
			return
		}
		at, _ := p.records.position(p.links.rest)
		size, at := p.records.position(at)
		for i, set := range p.records[at : at+size] {
			for ; set != 0; set &= set - 1 {
				if !yield(mem.Size(8*i+bits.TrailingZeros8(set)) * mem.Word) {
					return
				}
			}
		}
	}
}

// Scope is the frame of one method, inlined or not.
type Scope struct {
	Body *class.Body
	BCI  int

	records *records
	links   struct{ caller, rest uint32 }
}

func (r *records) scope(at uint32) Scope {
	s := Scope{Body: lowAt[class.Body](r, at), records: r}
	bci, at := r.signed(at + 4)
	s.BCI = int(bci)
	s.links.caller, s.links.rest = r.position(at)
	return s
}

// Innermost returns the scope of the method that is running.
func (p Point) Innermost() Scope { return p.records.scope(p.links.scope) }

// Caller returns the scope into which s is inlined, if there is one.
func (s Scope) Caller() (Scope, bool) {
	if s.links.caller == none {
		return Scope{}, false
	}
	return s.records.scope(s.links.caller), true
}

// Scopes yields the scopes, innermost first. It decodes no location.
func (p Point) Scopes() iter.Seq[Scope] {
	return func(yield func(Scope) bool) {
		for at := p.links.scope; at != none; {
			s := p.records.scope(at)
			if at = s.links.caller; !yield(s) {
				return
			}
		}
	}
}

// SlotCount returns the number of local variables and operand stack slots.
func (s Scope) SlotCount() int {
	count, _, _ := s.counts()
	return int(count)
}

// counts reads the numbers of the slots and the locks. The low bit of the first says that there is a second.
func (s Scope) counts() (slots, locks, next uint32) {
	if slots, next = s.records.position(s.links.rest); slots&1 != 0 {
		locks, next = s.records.position(next)
	}
	return slots >> 1, locks, next
}

// Slots yields the local variables and then the operand stack, as in ir.State.
func (s Scope) Slots() iter.Seq2[int, Location] {
	return func(yield func(int, Location) bool) {
		count, at := s.slots()
		for i := range count {
			var l Location
			if l, at = s.records.location(at); !yield(i, l) {
				return
			}
		}
	}
}

// AppendBits appends the Location.Bits of each slot, and reports whether any is Virtual.
func (s Scope) AppendBits(all []uint64, sp mem.Addr, registers *machine.Registers) (_ []uint64, virtual bool) {
	count, at := s.slots()
	for range count {
		if s.records[at] == 0 { // most are dead
			all, at = append(all, 0), at+1
			continue
		}
		l, next := s.records.location(at)
		all, at, virtual = append(all, l.Bits(sp, registers)), next, virtual || l.Place == Virtual
	}
	return all, virtual
}

func (s Scope) slots() (count int, first uint32) {
	slots, locks, at := s.counts()
	for range locks {
		_, at = s.records.location(at)
		at++
	}
	return int(slots), at
}

// Locks yields the scope's monitors, oldest first, and whether each is elided. The location is Dead
// for one that was taken before the code was entered at a loop.
func (s Scope) Locks() iter.Seq2[Location, bool] {
	return func(yield func(Location, bool) bool) {
		_, count, at := s.counts()
		for range count {
			l, end := s.records.location(at)
			if at = end + 1; !yield(l, s.records[end] != 0) {
				return
			}
		}
	}
}

// Object is an object that has not been allocated.
type Object struct {
	// Identity is the Value of the Virtual locations that stand for it.
	Identity int64
	Class    *class.Class
	Length   int32 // of an array

	records *records
	rest    uint32
}

// Objects yields, once each, the objects that the point's scopes can reach.
func (p Point) Objects() iter.Seq[Object] {
	return func(yield func(Object) bool) {
		if p.tag&withObjects == 0 {
			return
		}
		r, list := p.records, p.links.rest
		if p.Kind.IsSafepoint() {
			_, list = r.position(list)
		} else if p.Kind.hasTrap() && p.tag&trapAtScope == 0 {
			_, list = r.signed(list + 4)
		}
		count, list := r.position(list)
		for range count {
			var at uint32
			at, list = r.position(list)
			identity, at := r.signed(at)
			length, rest := r.position(at + 4)
			if !yield(Object{identity, lowAt[class.Class](r, at), int32(length), r, rest}) {
				return
			}
		}
	}
}

// Fields yields the fields or elements. The rest of the object is zero.
func (o Object) Fields() iter.Seq2[ir.Field, Location] {
	return func(yield func(ir.Field, Location) bool) {
		count, next := o.records.position(o.rest)
		for range count {
			offset, at := o.records.position(next)
			var l Location
			if l, next = o.records.location(at + 1); !yield(ir.Field{Offset: offset, Kind: classfile.Kind(o.records[at])}, l) {
				return
			}
		}
	}
}

// none is the position of an empty reference map, and so of no scope.
const none = 0

// records is the part of a table that follows the index. Its methods read what is at a position,
// in the encodings of package binary, and also return the position after it.
type records [1 << 32]byte

func (r *records) unsigned(at uint32) (n uint64, next uint32) {
	for shift := 0; ; shift += 7 {
		b := r[at]
		if n, at = n|uint64(b&0x7f)<<(shift&63), at+1; b < 0x80 {
			return n, at
		}
	}
}

func (r *records) signed(at uint32) (int64, uint32) {
	n, next := r.unsigned(at)
	return int64(n>>1) ^ -int64(n&1), next
}

func (r *records) position(at uint32) (n, next uint32) {
	wide, next := r.unsigned(at)
	return uint32(wide), next
}

func lowAt[T any](r *records, at uint32) *T { return mem.At[mem.Low[T]](mem.AddrOf(&r[at])).Get() }
