// Package bytecode describes the JVM's instruction set (JVMS chapter 6) in one table, and
// decodes instructions with it.
//
// [Length] takes any bytes. Everything else requires an instruction whose length is not 0.
package bytecode

import (
	"encoding/binary"
	"strconv"

	"github.com/lungo-vm/lungo/internal/classfile"
)

// Op is an opcode.
type Op uint8

// Info is an opcode's row in the table.
type Info struct {
	Name string
	// Pops and Pushes give the stack effect, deepest slot first, a letter for each slot: I, F,
	// A (reference), R (return address), and J or D followed by '-'. An instruction that
	// Shuffles names its slots a, b, c, d instead. Both are empty for one that is Variable.
	Pops, Pushes string
	Flags        Flags
	Format       Format
	// Base is the general form of the instruction: Iload for Iload2, Goto for GotoW.
	Base Op
	// Implied is the local index or the constant that is part of the opcode.
	Implied int8
}

// Flags is a set of properties of an opcode.
type Flags uint16

// The properties of opcodes.
const (
	CanThrow    Flags = 1 << iota // may throw, linkage errors included
	Branches                      // has one Target
	Switches                      // has a Switch
	Stops                         // never goes straight on to the next instruction
	Returns                       // returns from the method
	Invokes                       // calls a method
	Variable                      // its stack effect depends on its operands
	Shuffles                      // drops, copies or swaps slots of any type
	ReadsLocal                    // reads the local at Index
	WritesLocal                   // writes the local at Index

	// EndsBlock is the flags of which any one ends a basic block.
	EndsBlock = Branches | Switches | Stops
)

// Format is the layout of an instruction's operands.
type Format uint8

// The operand formats.
const (
	Undefined      Format = iota // not an opcode
	NoOperands                   //
	SignedByte                   // s1 Value
	SignedShort                  // s2 Value
	ArrayType                    // u1 Value, for ArrayKind
	LocalIndex                   // u1 Index
	LocalDelta                   // u1 Index, s1 Value
	PoolByte                     // u1 Index
	PoolIndex                    // u2 Index
	PoolCount                    // u2 Index, u1 Value, a zero byte
	PoolDimensions               // u2 Index, u1 Value
	Offset                       // s2 distance to Target
	WideOffset                   // s4 distance to Target
	SwitchTable                  // padding, default, low, high, distances
	SwitchPairs                  // padding, default, count, pairs of key and distance
	Widened                      // an opcode, and its operands at twice the size
)

var formatLengths = [16]uint8{
	NoOperands: 1, SignedByte: 2, SignedShort: 3, ArrayType: 2, LocalIndex: 2, LocalDelta: 3,
	PoolByte: 2, PoolIndex: 3, PoolCount: 5, PoolDimensions: 4, Offset: 3, WideOffset: 5,
}

// Info returns the opcode's row, which must not be changed.
func (op Op) Info() *Info { return &table[op] }

// Is reports whether the opcode has any of the given flags.
func (op Op) Is(anyOf Flags) bool { return table[op].Flags&anyOf != 0 }

// Length returns the length of the opcode's instructions, or 0 if that varies or it is undefined.
func (op Op) Length() int { return int(formatLengths[table[op].Format&15]) }

func (op Op) String() string {
	if table[op].Format == Undefined {
		return "opcode " + strconv.Itoa(int(op))
	}
	return table[op].Name
}

// Length returns the length of the instruction at bci, or 0 if it is malformed or overruns the code.
func Length(code []byte, bci int) int {
	n := Op(code[bci]).Length()
	if n == 0 {
		n = variableLength(code, bci)
	}
	if n > len(code)-bci {
		return 0
	}
	return n
}

func variableLength(code []byte, bci int) int {
	switch op, at := Op(code[bci]), switchStart(bci); {
	case op == Wide && bci+1 < len(code):
		if f := table[code[bci+1]].Format; f == LocalIndex || f == LocalDelta {
			return 2 * int(formatLengths[f])
		}
	case op == Tableswitch && at+12 <= len(code):
		if n := s32(code, at+8) - s32(code, at+4) + 1; n > 0 {
			return at + 12 + 4*n - bci
		}
	case op == Lookupswitch && at+8 <= len(code):
		if n := s32(code, at+4); n >= 0 {
			return at + 8 + 8*n - bci
		}
	}
	return 0
}

// Instruction is a decoded instruction. It is kept to four fields, so that it lives in registers.
type Instruction struct {
	// Op is in its general form: never Wide, GotoW, JsrW or one of the likes of Iload0.
	Op     Op
	Length int
	// Index is the local or the constant-pool entry that the instruction names.
	Index uint16
	// Value is the constant of Iconst2, Dconst1, Bipush and the like, the increment of Iinc, the
	// type code of Newarray, the dimensions of Multianewarray, or the count of Invokeinterface.
	// For a branch it is the bci of the target.
	Value int32
}

// Target returns the bci that a branch goes to.
func (in Instruction) Target() int { return int(in.Value) }

// Decode returns the instruction at bci.
func Decode(code []byte, bci int) Instruction {
	row := &table[code[bci]]
	in := Instruction{Op: row.Base, Length: int(formatLengths[row.Format&15])}
	switch row.Format {
	case NoOperands:
		if row.Flags&(ReadsLocal|WritesLocal) != 0 {
			in.Index = uint16(row.Implied)
		} else {
			in.Value = int32(row.Implied)
		}
	case SignedByte:
		in.Value = int32(int8(code[bci+1]))
	case SignedShort:
		in.Value = int32(int16(u16(code, bci+1)))
	case ArrayType:
		in.Value = int32(code[bci+1])
	case LocalIndex, PoolByte:
		in.Index = uint16(code[bci+1])
	case LocalDelta:
		in.Index, in.Value = uint16(code[bci+1]), int32(int8(code[bci+2]))
	case PoolIndex:
		in.Index = u16(code, bci+1)
	case PoolCount, PoolDimensions:
		in.Index, in.Value = u16(code, bci+1), int32(code[bci+3])
	case Offset:
		in.Value = int32(bci) + int32(int16(u16(code, bci+1)))
	case WideOffset:
		in.Value = int32(bci + s32(code, bci+1))
	case Widened:
		in.Op, in.Length, in.Index = Op(code[bci+1]), 4, u16(code, bci+2)
		if in.Op == Iinc {
			in.Length, in.Value = 6, int32(int16(u16(code, bci+4)))
		}
	default:
		in.Length = variableLength(code, bci)
	}
	return in
}

// ArrayKind returns the element kind for the type code of Newarray, or Void if there is no such code.
func ArrayKind(typeCode int32) classfile.Kind {
	kinds := [...]classfile.Kind{
		4: classfile.Boolean, classfile.Char, classfile.Float, classfile.Double,
		classfile.Byte, classfile.Short, classfile.Int, classfile.Long,
	}
	if uint32(typeCode) >= uint32(len(kinds)) {
		return classfile.Void
	}
	return kinds[typeCode]
}

// Switch is the operands of a Tableswitch or a Lookupswitch.
type Switch struct {
	operands []byte
	bci      int
	isTable  bool
}

// SwitchAt returns the operands of the switch at bci.
func SwitchAt(code []byte, bci int) Switch {
	return Switch{code[switchStart(bci):], bci, Op(code[bci]) == Tableswitch}
}

func switchStart(bci int) int { return (bci + 4) &^ 3 }

// Default returns the bci to go to when no case matches.
func (s Switch) Default() int { return s.bci + s32(s.operands, 0) }

// Len returns the number of cases, without the default.
func (s Switch) Len() int {
	if s.isTable {
		return s32(s.operands, 8) - s32(s.operands, 4) + 1
	}
	return s32(s.operands, 4)
}

// Case returns the i-th key, in rising order, and the bci that it goes to.
func (s Switch) Case(i int) (key int32, target int) {
	if s.isTable {
		return int32(s32(s.operands, 4) + i), s.bci + s32(s.operands, 12+4*i)
	}
	return int32(s32(s.operands, 8+8*i)), s.bci + s32(s.operands, 12+8*i)
}

// Targets yields the default target and then that of each case; use it as `range s.Targets`.
func (s Switch) Targets(yield func(int) bool) {
	if !yield(s.Default()) {
		return
	}
	for i := range s.Len() {
		if _, target := s.Case(i); !yield(target) {
			return
		}
	}
}

// Lookup returns the bci that the switch goes to for a key.
func (s Switch) Lookup(key int32) int {
	low, high := 0, s.Len()
	if s.isTable {
		if i := int(key) - s32(s.operands, 4); low <= i && i < high {
			return s.bci + s32(s.operands, 12+4*i)
		}
		return s.Default()
	}
	for low < high {
		middle := (low + high) / 2
		switch found, target := s.Case(middle); {
		case found == key:
			return target
		case found < key:
			low = middle + 1
		default:
			high = middle
		}
	}
	return s.Default()
}

func u16(code []byte, at int) uint16 { return binary.BigEndian.Uint16(code[at:]) }
func s32(code []byte, at int) int    { return int(int32(binary.BigEndian.Uint32(code[at:]))) }
