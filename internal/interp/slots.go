package interp

import (
	"math"
	"math/bits"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// frame is the address of a frame; see vm.Position for its layout.
type frame mem.Addr

func (f frame) header() *vm.FrameHeader { return mem.At[vm.FrameHeader](mem.Addr(f)) }
func (f frame) body() *class.Body       { return f.header().Body.Get() }

func (f frame) local(i uintptr) *uint64 {
	return mem.At[uint64](mem.Addr(uintptr(f) + uintptr(vm.SlotsOffset) + 8*i))
}

func (f frame) stackAt(depth int) stack {
	return stack(f) + stack(vm.SlotsOffset) + stack(int(f.body().MaxLocals)+depth)*slot
}

func (f frame) depthOf(sp stack) int { return int((sp - f.stackAt(0)) / slot) }

// scratch puts a few bytes of code in the unused word under the top frame.
func (f frame) scratch(text ...byte) code {
	word := mem.Addr(f).Minus(mem.Word)
	copy(mem.Bytes(word, mem.Word), text)
	return code(word)
}

// stack is the address of the first free slot of an operand stack. Its methods count slots down
// from there: the top one is 1, and a long or double on top is at 2.
type stack mem.Addr

const slot stack = 8

func (s stack) at(n stack) *uint64 { return mem.At[uint64](mem.Addr(s - n*slot)) }

func (s stack) int(n stack) int32      { return int32(*s.at(n)) }
func (s stack) long(n stack) int64     { return int64(*s.at(n)) }
func (s stack) float(n stack) float32  { return math.Float32frombits(uint32(*s.at(n))) }
func (s stack) double(n stack) float64 { return math.Float64frombits(*s.at(n)) }
func (s stack) ref(n stack) heap.Ref   { return heap.Ref(*s.at(n)) }

// The put methods pop n slots, push a value and return the new stack. They write whole slots,
// because a wide load after a narrow store stalls the processor.

func (s stack) put(n stack, v uint64) stack        { *s.at(n) = v; return s - n*slot + slot }
func (s stack) putWide(n stack, v uint64) stack    { *s.at(n) = v; return s - n*slot + 2*slot }
func (s stack) putInt(n stack, v int32) stack      { return s.put(n, uint64(uint32(v))) }
func (s stack) putLong(n stack, v int64) stack     { return s.putWide(n, uint64(v)) }
func (s stack) putRef(n stack, v heap.Ref) stack   { return s.put(n, uint64(v)) }
func (s stack) putFloat(n stack, v float32) stack  { return s.put(n, uint64(math.Float32bits(v))) }
func (s stack) putDouble(n stack, v float64) stack { return s.putWide(n, math.Float64bits(v)) }

// hasElement reports whether slot n holds an array and the slot above it one of its indexes.
func (s stack) hasElement(n stack) bool {
	operands := mem.At[[3]uint32](mem.Addr(s - n*slot))
	return operands[0] != 0 && operands[2] < uint32(heap.Ref(operands[0]).Len())
}

// element returns the address of that element.
func (s stack) element(n stack, size mem.Addr) mem.Addr {
	return s.ref(n).Addr() + mem.Addr(heap.ElementsOffset) + mem.Addr(uint32(s.int(n-1)))*size
}

// code is an address in bytecode.
type code mem.Addr

func codeAt(body *class.Body, bci int) code { return code(body.Start) + code(bci) }
func (c code) bci(body *class.Body) int     { return int(c - codeAt(body, 0)) }

func (c code) op() bytecode.Op { return *mem.At[bytecode.Op](mem.Addr(c)) }
func (c code) u1() uintptr     { return uintptr(*mem.At[uint8](mem.Addr(c))) }
func (c code) u2() uint16      { return bits.ReverseBytes16(*mem.At[uint16](mem.Addr(c))) }
func (c code) s4() int32       { return int32(bits.ReverseBytes32(*mem.At[uint32](mem.Addr(c)))) }

func entryAt(body *class.Body, index uint16) class.Entry {
	return *mem.At[class.Entry](body.Entries + mem.Addr(index)*8)
}
