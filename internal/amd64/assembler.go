// Package amd64 assembles x86-64 machine code.
//
// An [Assembler] appends instructions to a buffer that it keeps between uses, so that in the
// steady state it allocates nothing. Operands come in Intel order, destination first. The code
// has no address until [Assembler.Place] copies it out and fixes its jumps and calls.
//
// The assembler trusts its caller to ask for instructions that exist. It never changes an
// instruction's effect on the flags to save bytes.
package amd64

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/lungo-vm/lungo/internal/mem"
)

// Assembler collects instructions. The zero value is ready to use.
type Assembler struct {
	// Watched holds the immediates and displacements that Detach is to list.
	Watched mem.Region

	buf    []byte  // all of it is writable; the code is buf[:n]
	n      int     // bytes emitted
	labels []int32 // offset of each label, or unbound
	fixups []fixup
	shifts []shift // Shorten's, like spare
	spare  []byte
}

// Label names a position in the code. The zero value is no label.
type Label int32

const unbound = -1

// A fixup completes the field that ends at offset end, once all addresses are known.
type fixup struct {
	end    int32
	target int32 // a Label, or an address for toAddress
	kind   fixupKind
}

type fixupKind uint8

const (
	shortToLabel fixupKind = iota
	nearToLabel
	addressOfLabel
	toAddress
	watched  // needs no fixing
	nearJump // a nearToLabel that Shorten may change
	// These two last until Shorten is done. The target of padding is the unit.
	shortened
	padding
)

// room is the space kept free for one instruction, which is written with whole-word stores.
const room = 32

// Reset empties the assembler and keeps its buffers.
func (a *Assembler) Reset() { a.Rewind(Mark{}) }

// Mark is a point to which the assembler can go back.
type Mark struct{ n, labels, fixups int }

// Len returns the size of the code at the mark.
func (m Mark) Len() int { return m.n }

// Mark returns the present point.
func (a *Assembler) Mark() Mark { return Mark{a.n, len(a.labels), len(a.fixups)} }

// Rewind takes back all that came after a mark. No label from before it may have been bound since.
func (a *Assembler) Rewind(m Mark) {
	a.n, a.labels, a.fixups = m.n, a.labels[:m.labels], a.fixups[:m.fixups]
}

// Len returns the size of the code so far, which is the offset of the next instruction.
func (a *Assembler) Len() int { return a.n }

func (a *Assembler) next() *[room]byte {
	if len(a.buf)-a.n < room {
		a.grow()
	}
	return (*[room]byte)(a.buf[a.n:])
}

//go:noinline
func (a *Assembler) grow() {
	a.buf = slices.Grow(a.buf, max(len(a.buf), 1024))
	a.buf = a.buf[:cap(a.buf)]
}

// Data appends the low size bytes of v, for a size up to Q.
func (a *Assembler) Data(size Size, v uint64) {
	binary.LittleEndian.PutUint64(a.next()[:], v)
	a.n += int(size)
}

// Patch32 overwrites the four bytes that end at the given offset, such as a frame size that was not yet known.
func (a *Assembler) Patch32(end int, v int32) {
	binary.LittleEndian.PutUint32(a.buf[end-4:], uint32(v))
}

// The recommended no-operation of each length.
var nops = [...]uint64{1: 0x90, 0x9066, 0x001f0f, 0x00401f0f, 0x0000441f0f, 0x0000441f0f66, 0x801f0f, 0x841f0f}

// Align pads with no-operations to a multiple of unit, a power of two that also divides the code's address.
func (a *Assembler) Align(unit int) { a.Nop(-a.n & (unit - 1)) }

// Nop fills size bytes with as few no-operations as it can.
func (a *Assembler) Nop(size int) {
	for ; size > 0; size -= 8 {
		a.Data(Size(min(size, 8)), nops[min(size, 8)])
	}
}

// NewLabel returns a label that is not yet bound.
func (a *Assembler) NewLabel() Label {
	a.labels = append(a.labels, unbound)
	return Label(len(a.labels))
}

// Bind puts l at the next instruction.
func (a *Assembler) Bind(l Label) { a.labels[l-1] = int32(a.n) }

// Here returns a new label bound to the next instruction.
func (a *Assembler) Here() Label {
	a.labels = append(a.labels, int32(a.n))
	return Label(len(a.labels))
}

// Offset returns where l is bound, or -1.
func (a *Assembler) Offset(l Label) int { return int(a.labels[l-1]) }

func (a *Assembler) fix(kind fixupKind, target int32) {
	a.fixups = append(a.fixups, fixup{int32(a.n), target, kind})
}

// Jump goes to l if c holds. A jump backwards takes the short form when it can.
func (a *Assembler) Jump(c Cond, l Label) {
	if at := a.Offset(l); at != unbound && at-(a.n+2) >= math.MinInt8 {
		a.JumpShort(c, l)
		return
	}
	a.nearJump(c)
	a.fix(nearJump, int32(l))
}

// JumpShort is a two-byte Jump to a label that the caller knows to be within 127 bytes.
func (a *Assembler) JumpShort(c Cond, l Label) {
	opcode := 0x70 | uint64(c)
	if c == Always {
		opcode = 0xeb
	}
	a.Data(2, opcode)
	a.fix(shortToLabel, int32(l))
}

// Skip is a JumpShort to a new label, which the caller binds a few instructions later.
func (a *Assembler) Skip(c Cond) Label {
	l := a.NewLabel()
	a.JumpShort(c, l)
	return l
}

func (a *Assembler) nearJump(c Cond) {
	if c == Always {
		a.Data(5, 0xe9)
	} else {
		a.Data(6, 0x800f|uint64(c)<<8)
	}
}

// JumpTo goes to an address below 2 GiB if c holds. The code too must be placed below 2 GiB.
func (a *Assembler) JumpTo(c Cond, target mem.Addr) {
	a.nearJump(c)
	a.fix(toAddress, Low(target))
}

// CallTo calls an address below 2 GiB. The code too must be placed below 2 GiB.
func (a *Assembler) CallTo(target mem.Addr) {
	a.Data(5, 0xe8)
	a.fix(toAddress, Low(target))
}

// Calls yields the return offset and the target of each CallTo.
func (a *Assembler) Calls(yield func(int, mem.Addr) bool) {
	for _, f := range a.fixups {
		if f.kind == toAddress && a.buf[f.end-5] == 0xe8 && !yield(int(f.end), mem.Addr(f.target)) {
			return
		}
	}
}

// Rebind gives a placed CallTo, which returns to pc, another target. No thread may be executing it.
func Rebind(pc, target mem.Addr) {
	if field, distance := mem.At[int32](pc-4), Low(target)-Low(pc); *field != distance {
		*field = distance
	}
}

// CallLabel calls l.
func (a *Assembler) CallLabel(l Label) {
	a.Data(5, 0xe8)
	a.fix(nearToLabel, int32(l))
}

// LeaLabel loads the address of l, wherever the code is placed.
func (a *Assembler) LeaLabel(dst Reg, l Label) {
	a.Data(7, 0x058d48|uint64(dst&8)>>1|uint64(dst&7)<<19)
	a.fix(nearToLabel, int32(l))
}

// AddAddress adds the address of l to the last four bytes emitted: an entry of a jump table,
// or the displacement of an [Abs] or [Scaled] operand. The code must be placed below 2 GiB.
func (a *Assembler) AddAddress(l Label) { a.fix(addressOfLabel, int32(l)) }

// Low narrows an address below 2 GiB for use as an immediate or a displacement.
func Low(addr mem.Addr) int32 {
	if addr > math.MaxInt32 {
		panic("amd64: address is not below 2 GiB")
	}
	return int32(addr)
}

// Place copies the code to the Len bytes at the given address and completes it for running there.
func (a *Assembler) Place(at mem.Addr) { a.Link(mem.Bytes(at, mem.Size(a.n)), at) }

// Link writes to out the code as it must be to run at the given address.
func (a *Assembler) Link(out []byte, at mem.Addr) {
	copy(out[:a.n], a.buf)
	for _, f := range a.fixups {
		if f.kind == watched {
			continue
		}
		if f.kind == toAddress {
			binary.LittleEndian.PutUint32(out[f.end-4:], uint32(f.target-Low(at)-f.end))
			continue
		}
		target := a.labels[f.target-1]
		distance := target - f.end
		switch {
		case target == unbound || f.kind == shortToLabel && distance != int32(int8(distance)):
			panic(fmt.Sprintf("amd64: label at %d is out of reach of offset %d", target, f.end))
		case f.kind == shortToLabel:
			out[f.end-1] = byte(distance)
		case f.kind == nearToLabel || f.kind == nearJump:
			binary.LittleEndian.PutUint32(out[f.end-4:], uint32(distance))
		default:
			field := out[f.end-4:]
			binary.LittleEndian.PutUint32(field, binary.LittleEndian.Uint32(field)+uint32(Low(at)+target))
		}
	}
}
