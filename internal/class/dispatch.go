package class

import (
	"github.com/lungo-vm/lungo/internal/mem"
)

// A Selector stands for one kind of call that the virtual method table cannot serve: that of
// Method on a receiver that must implement Interface. There is one Selector for each such pair.
type Selector struct {
	Interface *Class
	Method    *Method
}

// Each class remembers what the selectors used on it have selected, in an open-addressed table
// that fills as calls are made. Class.Dispatch holds the table's address in its low half and a
// byte mask in its high half. A slot holds a Selector's address in its low half and the selected
// Method's in its high half; an empty slot is 0, and there always is one. Probing starts at
// DispatchHash(selector) & mask and goes up by 8, wrapping around.

// The constants of DispatchHash, which machine code computes too.
const (
	DispatchMultiplier = 0x9e3779b1
	DispatchShift      = 12
)

// DispatchHash returns where probing for s starts, before masking.
func DispatchHash(s *Selector) uint32 {
	return uint32(mem.LowOf(s)) * DispatchMultiplier >> DispatchShift &^ 7
}

// emptyDispatch is a table of one empty slot: the word between a class and its method table.
func emptyDispatch(c *Class) uint64 { return uint64(mem.AddrOf(c).Plus(mem.SizeOf[Class]())) }

// Lookup returns the method that s has selected for receivers of class c, or nil if none yet.
func (c *Class) Lookup(s *Selector) *Method {
	return mem.Low[Method](*probe(c.Dispatch.Load(), s) >> 32).Get()
}

// Guess is the first probe of Lookup, which is mostly enough and is small enough to be inlined.
func (c *Class) Guess(s *Selector) *Method {
	table := c.Dispatch.Load()
	slot := *mem.At[uint64](mem.Addr(uint32(table) + DispatchHash(s)&uint32(table>>32)))
	if uint32(slot) != uint32(mem.AddrOf(s)) {
		return nil
	}
	return mem.At[Method](mem.Addr(slot >> 32))
}

func probe(table uint64, s *Selector) *uint64 {
	for at := DispatchHash(s); ; at += 8 {
		slot := mem.At[uint64](mem.Addr(uint32(table) + at&uint32(table>>32)))
		if key := uint32(*slot); key == 0 || key == uint32(mem.LowOf(s)) {
			return slot
		}
	}
}

// Remember records that s selects m. Callers exclude each other; readers need no lock.
func (c *Class) Remember(a *mem.Arena, s *Selector, m *Method) {
	table := c.Dispatch.Load()
	slots := mem.Slice[uint64](mem.Addr(uint32(table)), int(table>>35)+1)
	used := 1
	for _, slot := range slots {
		if slot != 0 {
			used++
		}
	}
	if 2*used > len(slots) {
		grown := mem.Make[uint64](a, max(4, 2*len(slots)))
		table = uint64(mem.StartOf(grown)) | uint64(len(grown)-1)<<35
		for _, slot := range slots {
			if slot != 0 {
				*probe(table, mem.Low[Selector](slot).Get()) = slot
			}
		}
	}
	mem.Atomic64(mem.AddrOf(probe(table, s))).Store(uint64(mem.LowOf(s)) | uint64(mem.LowOf(m))<<32)
	c.Dispatch.Store(table)
}
