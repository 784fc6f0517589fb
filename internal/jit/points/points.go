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
	"sort"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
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
	entry := func(i int) uint32 {
		if wide != 0 {
			return binary.LittleEndian.Uint32(t[headerSize+4*i:])
		}
		return uint32(binary.LittleEndian.Uint16(t[headerSize+2*i:]))
	}
	i := sort.Search(count, func(i int) bool { return entry(2*i) >= offset })
	if i == count || entry(2*i) != offset {
		return Point{}, false
	}
	r := reader{records: t[headerSize+count*4<<wide:], at: entry(2*i + 1)}
	tag := r.byte()
	p := Point{Kind: Kind(tag & kindMask), scope: r.position(), hasObjects: tag&withObjects != 0}
	if p.Kind.IsSafepoint() {
		p.references = r.position()
	} else if p.Kind.hasTrap() {
		place := &r
		if tag&trapAtScope != 0 {
			place = &reader{r.records, p.scope}
		}
		p.Trap = ir.Trap{Body: readLow[class.Body](place), BCI: int(place.signed()), Reason: ir.Reason(tag >> reasonShift)}
	}
	p.objects = r
	return p, true
}

// Point describes a frame.
type Point struct {
	Kind Kind
	Trap ir.Trap

	scope, references uint32
	hasObjects        bool
	objects           reader
}

// References yields the offsets from SP of the 32-bit references in the frame at a safepoint.
// Each comes once, and may be null.
func (p Point) References() iter.Seq[mem.Size] {
	return func(yield func(mem.Size) bool) {
		r := p.objects.moved(p.references)
		for i := range mem.Size(r.unsigned()) {
			for set := r.byte(); set != 0; set &= set - 1 {
				if !yield((8*i + mem.Size(bits.TrailingZeros8(set))) * mem.Word) {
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

	caller uint32
	rest   reader
}

func readScope(r reader) Scope {
	s := Scope{Body: readLow[class.Body](&r), BCI: int(r.signed()), caller: r.position()}
	s.rest = r
	return s
}

// Innermost returns the scope of the method that is running.
func (p Point) Innermost() Scope { return readScope(p.objects.moved(p.scope)) }

// Caller returns the scope into which s is inlined, if there is one.
func (s Scope) Caller() (Scope, bool) {
	if s.caller == none {
		return Scope{}, false
	}
	return readScope(s.rest.moved(s.caller)), true
}

// Scopes yields the scopes, innermost first. It decodes no location.
func (p Point) Scopes() iter.Seq[Scope] {
	return func(yield func(Scope) bool) {
		for s, ok := p.Innermost(), true; ok && yield(s); {
			s, ok = s.Caller()
		}
	}
}

// SlotCount returns the number of local variables and operand stack slots.
func (s Scope) SlotCount() int { return int(s.rest.unsigned() >> 1) }

// counts reads the numbers of a scope's slots and locks. The low bit of the first says that there is a second.
func (r *reader) counts() (slots, locks uint64) {
	if slots = r.unsigned(); slots&1 != 0 {
		locks = r.unsigned()
	}
	return slots >> 1, locks
}

// Slots yields the local variables and then the operand stack, as in ir.State.
func (s Scope) Slots() iter.Seq2[int, Location] {
	return func(yield func(int, Location) bool) {
		r := s.rest
		slots, locks := r.counts()
		for range locks {
			r.location()
			r.byte()
		}
		for i := range int(slots) {
			if !yield(i, r.location()) {
				return
			}
		}
	}
}

// Locks yields the scope's monitors, oldest first, and whether each is elided. The location is Dead
// for one that was taken before the code was entered at a loop.
func (s Scope) Locks() iter.Seq2[Location, bool] {
	return func(yield func(Location, bool) bool) {
		r := s.rest
		_, locks := r.counts()
		for range locks {
			if !yield(r.location(), r.byte() != 0) {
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

	rest reader
}

// Objects yields, once each, the objects that the point's scopes can reach.
func (p Point) Objects() iter.Seq[Object] {
	return func(yield func(Object) bool) {
		if !p.hasObjects {
			return
		}
		list := p.objects
		for range list.unsigned() {
			r := list.moved(list.position())
			o := Object{Identity: r.signed(), Class: readLow[class.Class](&r), Length: int32(r.unsigned())}
			if o.rest = r; !yield(o) {
				return
			}
		}
	}
}

// Fields yields the fields or elements. The rest of the object is zero.
func (o Object) Fields() iter.Seq2[ir.Field, Location] {
	return func(yield func(ir.Field, Location) bool) {
		r := o.rest
		for range r.unsigned() {
			if !yield(ir.Field{Offset: uint32(r.unsigned()), Kind: classfile.Kind(r.byte())}, r.location()) {
				return
			}
		}
	}
}

// none is the position of an empty reference map, and so of no scope.
const none = 0

type reader struct {
	records []byte
	at      uint32
}

func (r reader) moved(at uint32) reader { return reader{r.records, at} }

func (r *reader) byte() byte {
	r.at++
	return r.records[r.at-1]
}

func (r *reader) unsigned() uint64 {
	n, size := binary.Uvarint(r.records[r.at:])
	r.at += uint32(size)
	return n
}

func (r *reader) signed() int64 {
	n, size := binary.Varint(r.records[r.at:])
	r.at += uint32(size)
	return n
}

func (r *reader) position() uint32 { return uint32(r.unsigned()) }

func readLow[T any](r *reader) *T {
	r.at += 4
	return mem.Low[T](binary.LittleEndian.Uint32(r.records[r.at-4:])).Get()
}
