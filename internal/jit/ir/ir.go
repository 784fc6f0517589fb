// Package ir is the optimizing compiler's form of a method: static single assignment over a
// control-flow graph whose blocks list their values in the order of execution.
//
// # Exceptions
//
// There are no special edges. Where exceptions are common, a Call returns with one as it would with
// a result, a Catch takes it, and ordinary branches lead to a handler or to an Unwind. All others are
// left to the VM. A check that fails deoptimizes: the frame is rebuilt, as interpreter frames, from
// the check's State, and the interpreter executes the instruction again and throws. An exception
// from any other call passes through the frame, or deoptimizes it if a scope has a handler there.
//
// # Effects
//
// There are no memory edges. Order within the graph is the order of effects, and the table in
// op.go says which ops read, write or end a safepoint. Two accesses may alias only if they have
// the same Location, or one is raw.
//
// # Safety
//
// Checks yield no value, and an access does not name the checks that make it safe. Those are
// always checks or branches that dominate it and test its operands: directly, or through ClassOf
// or Length. So a load may move up, past anything but a write to its Location or such a test.
// The exception is that a pass may prove an index or a divisor good from tests of other values.
//
// # Editing
//
// Values have no lists of uses. A pass turns a value into a Copy of another with Replace, and
// Func.Clean later removes the copies.
package ir

import (
	"math"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
)

// Type is the type of a value.
type Type uint8

// The types. Int also serves for booleans (0 or 1) and for addresses in Metaspace.
const (
	Void Type = iota
	Int
	Long
	Float
	Double
	Ref
	Vector // several numbers; see Lanes
)

// TypeOf returns the type that holds values of a kind.
func TypeOf(k classfile.Kind) Type {
	return [...]Type{Void, Int, Int, Int, Int, Int, Float, Long, Double, Ref}[k]
}

// Slots returns how many slots a value of the type takes in a frame or among arguments.
func (t Type) Slots() int { return [...]int{0, 1, 2, 1, 2, 1, 0}[t] }

// IsFloat reports whether the type is Float or Double.
func (t Type) IsFloat() bool { return t == Float || t == Double }

// Flags qualify a value.
type Flags uint8

// The flags.
const (
	NonNull   Flags = 1 << iota // a Ref that is never null
	Exact                       // a Ref whose class, unless it is null, is Value.Class itself
	Volatile                    // an access that has the memory order of a volatile one
	Ordered                     // an access with acquire or release order, which needs no fence on x86
	Immutable                   // a load that gives the same whenever it runs
	NoBarrier                   // a store of a reference that needs no card mark
	Catches                     // a Call that a Catch follows at once
)

// Value is an instruction, and its result.
type Value struct {
	ID    int32 // dense within the Func, for side tables
	Op    Op
	Type  Type
	Kind  classfile.Kind // of an access: what is in memory. Of Narrow: what to cut down to.
	Flags Flags
	Args  []*Value
	// Imm and Aux depend on the op. A floating-point constant holds its bits, and an Int constant
	// is sign-extended.
	Imm int64
	Aux any
	// Class is what a Ref is known to be an instance of wherever it is not null, or nil.
	Class *class.Class
	// State is where the interpreter goes on instead of executing this value. Each op with the
	// trait NeedsState has one. Stores and calls have one too until Func.DropHints, so that a pass
	// can put an allocation or a guard before them.
	State *State
	Block *Block

	inline [2]*Value // backs Args, if they are few
}

// Block is a basic block.
type Block struct {
	ID int32
	// Phis have an argument for each predecessor. The last of Values is the terminator.
	Phis, Values []*Value
	Preds, Succs []*Block
	// Frequency estimates how often the block runs for each entry to the function.
	Frequency float64
	// State, if not nil, describes the start of a block with several predecessors, in terms of its
	// phis. A loop header has one. It is a hint, like that of a store.
	State *State

	// Func.Analyze sets these.
	Index     int32  // in Func.Blocks
	Dominator *Block // the immediate one
	Loop      *Loop  // the innermost that contains the block
	pre, post int32  // in the dominator tree
}

// Loop is a natural loop. The graph is always reducible.
type Loop struct {
	Header *Block
	Outer  *Loop
	Depth  int
	Blocks []*Block // in order, the header first, those of inner loops included
}

// Func is the unit of compilation: a method, with whatever is inlined into it.
type Func struct {
	Name string
	Body *class.Body
	// EntryBCI is the loop at which the code takes over from a running frame, or else NormalEntry.
	// In the first case the parameters are that frame's local variables, and the locks that the
	// frame holds have been passed to this one.
	EntryBCI int
	Blocks   []*Block // the entry first; after Analyze in reverse postorder

	// HoldsData says that some constant is a value that the program has computed.
	HoldsData bool

	// Loops lists the loops after Analyze, inner ones first.
	Loops []*Loop

	valueCount, blockCount int32
	epoch                  uint32
	slab                   []Value
	constants              map[constantKey]*Value
}

// NormalEntry is the EntryBCI of code that is entered by a call.
const NormalEntry = -1

// NewFunc returns a function with an empty entry block.
func NewFunc(name string) *Func {
	f := &Func{Name: name, EntryBCI: NormalEntry, constants: map[constantKey]*Value{}}
	f.NewBlock().Frequency = 1
	return f
}

// ValueCount returns one more than the highest ID of a value.
func (f *Func) ValueCount() int { return int(f.valueCount) }

// BlockCount returns one more than the highest ID of a block.
func (f *Func) BlockCount() int { return int(f.blockCount) }

// NewBlock adds an empty block.
func (f *Func) NewBlock() *Block {
	b := &Block{ID: f.blockCount}
	f.blockCount++
	f.Blocks = append(f.Blocks, b)
	return b
}

// NewValue returns a value that is in no block yet.
func (f *Func) NewValue(op Op, t Type, args ...*Value) *Value {
	if len(f.slab) == 0 {
		f.slab = make([]Value, min(32+f.valueCount/2, 256))
	}
	v := &f.slab[0]
	f.slab = f.slab[1:]
	v.ID, v.Op, v.Type = f.valueCount, op, t
	v.Args = append(v.inline[:0], args...)
	f.valueCount++
	return v
}

// Append adds v at the end of the block, and returns it.
func (b *Block) Append(v *Value) *Value {
	v.Block = b
	if v.Op == Phi {
		b.Phis = append(b.Phis, v)
	} else {
		b.Values = append(b.Values, v)
	}
	return v
}

// Terminator returns the value that ends the block.
func (b *Block) Terminator() *Value { return b.Values[len(b.Values)-1] }

// AddSucc adds an edge. The caller gives the successor's phis their arguments.
func (b *Block) AddSucc(s *Block) {
	b.Succs = append(b.Succs, s)
	s.Preds = append(s.Preds, b)
}

// Replace makes v stand for w from now on.
func (v *Value) Replace(w *Value) {
	v.Op, v.Aux, v.State = Copy, nil, nil
	v.Args = append(v.Args[:0], w)
}

// Remove deletes a value that nothing uses.
func (v *Value) Remove() { v.Op, v.Args, v.Aux, v.State = Removed, nil, nil, nil }

// Resolved returns what v, which may be nil, has been replaced with, or else v.
func (v *Value) Resolved() *Value {
	for v != nil && v.Op == Copy {
		v = v.Args[0]
	}
	return v
}

// Constants belong to no block, and are available everywhere. A function has one value for each.

type constantKey struct {
	op   Op
	t    Type
	bits int64
	aux  any
}

func (f *Func) constant(key constantKey) *Value {
	v := f.constants[key]
	if v == nil {
		v = f.NewValue(key.op, key.t)
		v.Imm, v.Aux = key.bits, key.aux
		f.constants[key] = v
	}
	return v
}

// Const returns the constant with the given bits. The only such Ref is null.
func (f *Func) Const(t Type, bits int64) *Value {
	if t == Int || t == Float {
		bits = int64(int32(bits))
	}
	return f.constant(constantKey{op: Const, t: t, bits: bits})
}

// Numbers yields the bits of each constant that Const has returned.
func (f *Func) Numbers(yield func(int64) bool) {
	for key := range f.constants {
		if key.op == Const && !yield(key.bits) {
			return
		}
	}
}

// Int returns an Int constant.
func (f *Func) Int(n int32) *Value { return f.Const(Int, int64(n)) }

// Bool returns the Int constant 0 or 1.
func (f *Func) Bool(b bool) *Value {
	if b {
		return f.Int(1)
	}
	return f.Int(0)
}

// Null returns the null constant.
func (f *Func) Null() *Value { return f.Const(Ref, 0) }

// Number returns a floating-point constant.
func (f *Func) Number(t Type, x float64) *Value {
	if t == Float {
		return f.Const(t, int64(math.Float32bits(float32(x))))
	}
	return f.Const(t, int64(math.Float64bits(x)))
}

// ClassConstant returns the address of a class.
func (f *Func) ClassConstant(c *class.Class) *Value {
	return f.constant(constantKey{op: ConstClass, t: Int, aux: c})
}

// Object is a constant object. A compilation has one Object for each, so two are never the same.
type Object struct {
	Root  class.Root // holds it for as long as the code lives
	Class *class.Class
	// Length is that of an array. Described is the class that a java.lang.Class stands for.
	Length    int32
	Described *class.Class
}

// ObjectConstant returns a reference to o.
func (f *Func) ObjectConstant(o *Object) *Value {
	v := f.constant(constantKey{op: ConstObject, t: Ref, aux: o})
	v.Class, v.Flags = o.Class, NonNull|Exact
	return v
}

// IsConstant reports whether v is a constant of any sort.
func (v *Value) IsConstant() bool { return v.Op == Const || v.Op == ConstObject || v.Op == ConstClass }

// Is reports whether v is the integer constant n, or null for 0.
func (v *Value) Is(n int64) bool { return v.Op == Const && v.Imm == n && !v.Type.IsFloat() }

// Number returns the value of a floating-point constant.
func (v *Value) Number() float64 {
	if v.Type == Float {
		return float64(math.Float32frombits(uint32(v.Imm)))
	}
	return math.Float64frombits(uint64(v.Imm))
}

// AuxOf returns a value's Aux, or the zero T if it is of another type.
func AuxOf[T any](v *Value) T {
	aux, _ := v.Aux.(T)
	return aux
}

// LongestFreshArray is the length of the longest array that can be filled without barriers. Until
// the next safepoint, a new instance or such an array is young or else has dirty cards.
const LongestFreshArray = 64
