package points

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math"
	"slices"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/mem"
)

// A Locator says where a value that is neither constant nor virtual is: in the Frame or in a Register.
type Locator interface {
	Locate(v *ir.Value) Location
}

// Description is what the compiler says about a point.
type Description struct {
	Offset uint32 // in the code
	Kind   Kind
	Trap   ir.Trap
	State  *ir.State
	// References are the offsets from SP, multiples of 8, of the live references at a safepoint.
	References []mem.Size
}

// Encoder builds a Table, and keeps its buffers between uses. Reset makes it ready.
type Encoder struct {
	index     []uint32 // code offset and position, in turn
	records   []byte
	known     map[uint64]uint32 // from the hash of a record to its position
	seed      maphash.Seed
	addresses []Address // by their position

	locator   Locator
	objects   []*ir.Value // the Virtuals that the current point reaches
	reached   map[int32]struct{}
	positions []uint32
	table     Table
}

// Reset starts a new table.
func (e *Encoder) Reset() {
	if e.known == nil {
		e.known, e.reached, e.seed = map[uint64]uint32{}, map[int32]struct{}{}, maphash.MakeSeed()
	}
	clear(e.known)
	e.index, e.records, e.addresses = e.index[:0], e.records[:0], e.addresses[:0]
	e.references(nil)
}

// Add records a point whose offset is higher than that of any before.
func (e *Encoder) Add(d *Description, locator Locator) {
	e.locator, e.objects, e.positions = locator, e.objects[:0], e.positions[:0]
	scope, references := e.scope(d.State), e.references(d.References)
	for len(e.positions) < len(e.objects) { // the list grows
		e.positions = append(e.positions, e.object(e.objects[len(e.positions)]))
	}
	if len(e.objects) > 0 {
		clear(e.reached)
		clear(e.objects)
	}

	start := len(e.records)
	e.records = append(e.records, byte(d.Kind)|byte(d.Trap.Reason)<<reasonShift)
	e.unsigned(int(scope))
	if d.Kind.IsSafepoint() {
		e.unsigned(int(references))
	} else if d.Kind.hasTrap() && d.Trap.Body == d.State.Body && d.Trap.BCI == d.State.BCI {
		e.records[start] |= trapAtScope
	} else if d.Kind.hasTrap() {
		e.address(uint32(mem.LowOf(d.Trap.Body)))
		e.records = binary.AppendVarint(e.records, int64(d.Trap.BCI))
	}
	if len(e.positions) > 0 {
		e.records[start] |= withObjects
		e.unsigned(len(e.positions))
	}
	for _, at := range e.positions {
		e.unsigned(int(at))
	}
	e.index = append(e.index, d.Offset, e.share(start))
}

// Move changes the offsets of the points, in a way that keeps their order.
func (e *Encoder) Move(to func(offset int) int) {
	for i := 0; i < len(e.index); i += 2 {
		e.index[i] = uint32(to(int(e.index[i])))
	}
}

// Table returns the points so far. It is valid until the next call.
func (e *Encoder) Table() Table {
	var wide uint32
	if n := len(e.index); len(e.records) > math.MaxUint16 || n > 0 && e.index[n-2] > math.MaxUint16 {
		wide = 1
	}
	t := binary.LittleEndian.AppendUint32(e.table[:0], uint32(len(e.index))|wide)
	for _, n := range e.index {
		if wide != 0 {
			t = binary.LittleEndian.AppendUint32(t, n)
		} else {
			t = binary.LittleEndian.AppendUint16(t, uint16(n))
		}
	}
	t = append(t, e.records...)
	e.table = t
	return t
}

// Address is a place in a Table that holds an address in Metaspace.
type Address struct {
	Offset, Target uint32
	varint         bool // of five bytes, whatever the address
}

// Addresses lists those in the Table that was returned last.
func (e *Encoder) Addresses() []Address {
	list := slices.Clone(e.addresses)
	for i := range list {
		list[i].Offset += uint32(len(e.table) - len(e.records))
	}
	return list
}

// Set writes an address.
func (t Table) Set(a Address) {
	if a.varint {
		binary.PutVarint(t[a.Offset:], int64(a.Target))
	} else {
		binary.LittleEndian.PutUint32(t[a.Offset:], a.Target)
	}
}

// share returns the position of the record that has just been written from start on, or drops it
// for an older one with the same bytes.
func (e *Encoder) share(start int) uint32 {
	record := e.records[start:]
	hash := maphash.Bytes(e.seed, record)
	if at, ok := e.known[hash]; ok && bytes.HasPrefix(e.records[at:start], record) {
		e.records = e.records[:start]
		for len(e.addresses) > 0 && int(e.addresses[len(e.addresses)-1].Offset) >= start {
			e.addresses = e.addresses[:len(e.addresses)-1]
		}
		return at
	}
	e.known[hash] = uint32(start)
	return uint32(start)
}

func (e *Encoder) unsigned(n int) { e.records = binary.AppendUvarint(e.records, uint64(n)) }

func (e *Encoder) address(a uint32) {
	e.addresses = append(e.addresses, Address{Offset: uint32(len(e.records)), Target: a})
	e.records = binary.LittleEndian.AppendUint32(e.records, a)
}

func (e *Encoder) references(offsets []mem.Size) uint32 {
	if len(offsets) == 0 && len(e.records) > 0 {
		return none
	}
	start, size := len(e.records), 0
	for _, offset := range offsets {
		size = max(size, int(offset/mem.Word/8)+1)
	}
	e.unsigned(size)
	e.records = append(e.records, make([]byte, size)...)
	set := e.records[len(e.records)-size:]
	for _, offset := range offsets {
		set[offset/mem.Word/8] |= 1 << (offset / mem.Word % 8)
	}
	return e.share(start)
}

func (e *Encoder) scope(s *ir.State) uint32 {
	if s == nil {
		return none
	}
	caller := e.scope(s.Caller)
	start := len(e.records)
	e.address(uint32(mem.LowOf(s.Body)))
	e.records = binary.AppendVarint(e.records, int64(s.BCI))
	e.unsigned(int(caller))
	if e.unsigned(len(s.Slots)<<1 | min(len(s.Locks), 1)); len(s.Locks) > 0 {
		e.unsigned(len(s.Locks))
	}
	for _, l := range s.Locks {
		e.value(l.Object)
		if e.records = append(e.records, 0); l.Elided {
			e.records[len(e.records)-1] = 1
		}
	}
	for _, v := range s.Slots {
		e.value(v)
	}
	return e.share(start)
}

func (e *Encoder) object(v *ir.Value) uint32 {
	start, shape := len(e.records), ir.AuxOf[*ir.Shape](v)
	e.records = binary.AppendVarint(e.records, int64(shape.Identity))
	e.address(uint32(mem.LowOf(shape.Class)))
	e.unsigned(int(shape.Length))
	e.unsigned(len(shape.Fields))
	for i, field := range shape.Fields {
		e.unsigned(int(field.Offset))
		e.records = append(e.records, byte(field.Kind))
		e.value(v.Args[i])
	}
	return e.share(start)
}

func (e *Encoder) value(v *ir.Value) {
	var l Location
	switch {
	case v == nil:
	case v.Op == ir.Const:
		l = Location{Constant, v.Type, v.Imm}
	case v.Op == ir.ConstClass:
		l = Location{Constant, v.Type, int64(mem.LowOf(ir.AuxOf[*class.Class](v)))}
	case v.Op == ir.ConstObject:
		l = Location{Root, v.Type, int64(ir.AuxOf[*ir.Object](v).Root)}
	case v.Op == ir.Virtual:
		identity := ir.AuxOf[*ir.Shape](v).Identity
		if _, ok := e.reached[identity]; !ok {
			e.reached[identity], e.objects = struct{}{}, append(e.objects, v)
		}
		l = Location{Virtual, ir.Ref, int64(identity)}
	default:
		l = e.locator.Locate(v)
	}
	if v != nil && (v.Op == ir.ConstClass || v.Op == ir.ConstObject) {
		e.addresses = append(e.addresses, Address{Offset: uint32(len(e.records)) + 1, Target: uint32(l.Value), varint: true})
	}
	e.records = appendLocation(e.records, l)
}
