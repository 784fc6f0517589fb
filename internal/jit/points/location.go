package points

import (
	"encoding/binary"

	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Place is a sort of Location.
type Place uint8

// The places, each with the meaning of Location.Value.
const (
	Dead     Place = iota
	Constant       // the bits
	Root           // the class.Root that holds a reference
	Frame          // the offset from SP
	Register       // 0 to 15 for a general register, and 16 to 31 for a vector register
	Virtual        // the Identity of an Object
)

// Location says where a value is.
type Location struct {
	Place Place
	Type  ir.Type
	Value int64
}

// Bits returns the value as a slot of an interpreted frame holds it, or 0 if it is Dead or Virtual.
// The registers are needed only at a point that is no safepoint.
func (l Location) Bits(sp mem.Addr, registers *machine.Registers) uint64 {
	var bits uint64
	const general, first = int64(len(registers.GPR)), int64(len(registers.XMM))
	switch {
	case l.Place == Constant:
		bits = uint64(l.Value)
	case l.Place == Root:
		bits = uint64(*mem.At[uint32](mem.Addr(l.Value)))
	case l.Place == Frame:
		bits = *mem.At[uint64](sp.Plus(mem.Size(l.Value)))
	case l.Place == Register && l.Value < general:
		bits = registers.GPR[l.Value]
	case l.Place == Register && l.Value < general+first:
		bits = registers.XMM[l.Value-general]
	case l.Place == Register:
		bits = registers.MoreXMM[l.Value-general-first]
	}
	if l.Type.Slots() == 1 {
		return uint64(uint32(bits))
	}
	return bits
}

// A location is a byte for its place and type, and unless it is dead a number. The bytes from
// firstBrief on stand for all three, for the first registers and slots.
const (
	typeShift  = 3
	placeMask  = 1<<typeShift - 1
	firstBrief = int64(ir.Ref+1) << typeShift
	types      = int64(ir.Ref)
	briefCount = (256 - firstBrief) / types / 2
)

func appendLocation(b []byte, l Location) []byte {
	if l.Place == Dead {
		return append(b, 0)
	}
	if l.Place == Frame {
		l.Value /= int64(mem.Word)
	}
	if (l.Place == Frame || l.Place == Register) && l.Value < briefCount {
		return append(b, byte(firstBrief+(l.Value*types+int64(l.Type-ir.Int))*2+int64(l.Place-Frame)))
	}
	return binary.AppendVarint(append(b, byte(l.Place)|byte(l.Type)<<typeShift), l.Value)
}

func (r *records) location(at uint32) (Location, uint32) {
	var l Location
	tag, next := r[at], at+1
	if brief := int64(tag) - firstBrief; brief >= 0 {
		l = Location{Frame + Place(brief%2), ir.Int + ir.Type(brief/2%types), brief / 2 / types}
	} else if tag != 0 {
		l.Place, l.Type = Place(tag&placeMask), ir.Type(tag>>typeShift)
		l.Value, next = r.signed(next)
	}
	if l.Place == Frame {
		l.Value *= int64(mem.Word)
	}
	return l, next
}
