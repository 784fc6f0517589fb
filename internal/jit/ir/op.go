package ir

import "github.com/lungo-vm/lungo/internal/class"

// Op is what a value does. Arithmetic has Java's meaning for the value's Type.
type Op uint8

// The ops. A comment gives the arguments, and then what else the op uses.
const (
	Removed Op = iota
	Copy       // x
	Const      // Imm
	ConstObject
	ConstClass
	Param // Imm: the argument slot. Parameters open the entry block.
	Phi
	// Virtual stands, in a State and in no block, for an object whose allocation has been removed.
	// Its arguments are the fields or elements, which may be Virtual too, even in a cycle.
	Virtual // Aux: *Shape

	Add // x, y
	Sub
	Mul
	Div // an integer divisor has been checked not to be 0
	Rem
	And
	Or
	Xor
	Shl // x, Int count, of which the low 5 or 6 bits count
	Shr
	Ushr
	Rol
	MulHigh // Int or Long: the high half of the signed product
	UnsignedMulHigh
	Min // Int or Long
	Max
	Neg // x
	Abs
	Sqrt
	Round // x; Imm: RoundNearest, RoundDown or RoundUp
	Fma   // x, y, z
	OnesCount
	LeadingZeros // like OnesCount and TrailingZeros, an Int for an Int or Long argument
	TrailingZeros
	ReverseBytes
	Convert // x: between Int, Long, Float and Double, as i2l, d2i and the like
	Bitcast // x: between Int and Float, or Long and Double
	Narrow  // x; Kind: as i2b, i2c or i2s, or the low bit for Boolean

	Compare  // x, y; Imm: a Cond. The result is 0 or 1.
	Compare3 // x, y: as lcmp or fcmp; Imm: the result if they are unordered
	Select   // condition, x, y: x unless the condition is 0

	Length     // array, not null
	ClassOf    // object, not null
	IsSubtype  // class, superclass
	MirrorOf   // class: its java.lang.Class
	LoadMeta   // address in Metaspace; Imm: offset; Kind. What it reads never changes.
	LoadThread // Imm: the offset of a field of vm.Local; Kind

	Load         // object; Imm: offset; Kind; Aux: *class.Field. The object of a static field is its class's mirror.
	Store        // object, x; as Load. It narrows x as putfield does.
	LoadElement  // array, index; Kind. Byte and Boolean arrays are both read as Byte.
	StoreElement // array, index, x; Kind. It keeps the low bits of x.
	// The raw accesses serve Unsafe. The object may be null, and the offset is a Long.
	LoadRaw        // object, offset; Kind
	StoreRaw       // object, offset, x; Kind
	CompareAndSwap // object, offset, expected, x; Kind: Int, Long or Reference. The result is 1 if it stored.
	CompareAndExchange
	Exchange // object, offset, x; Kind
	FetchAdd
	Fence // keeps accesses on their side of it; with Volatile, it also orders stores before loads
	Pause // Thread.onSpinWait
	// KeepAlive uses its argument, as Reference.reachabilityFence does.
	KeepAlive

	// The vector ops have Lanes as their Aux. They stay where they are put, because no Vector may be
	// live at a safepoint, a check or an EndVectors.
	VectorLoad  // array, index; Imm: added to the index; Kind. Narrow elements widen to Int lanes.
	VectorStore // array, index, x; as VectorLoad
	Broadcast   // x, which goes in every lane
	LaneNumbers // 0, 1, 2 and so on, in Int lanes
	Lanewise    // x, and y or a constant count
	UpperLanes  // x, moved down by Imm bytes: 4, 8 or 16. Only that many bytes are defined.
	FirstLane   // x
	EndVectors  // follows the last of a run of vector ops

	// The checks deoptimize when they fail. Their Aux is a Trap.
	Guard       // condition, which must not be 0
	NullCheck   // object
	BoundsCheck // index, length

	// What follows can reach a safepoint. If the code has been invalidated meanwhile, a call goes on
	// in CallInfo.During; the others are undone and start again from their State.
	Poll
	New      // Aux: *class.Class, which is initialized, concrete and without a finalizer
	NewArray // length, which may be negative; Aux: the array's *class.Class
	// Box is Integer.valueOf or the like: x, and the constant array of cached boxes, of which the first
	// holds Imm; Aux: the *class.Field for x. A pass expands it, so the back end never meets one.
	Box
	MonitorEnter // object, not null
	MonitorExit  // object: that of the newest MonitorEnter. It reaches no safepoint, and has no State.
	Call         // the arguments, of which a receiver is not null; Aux: *CallInfo
	// Catch is the exception that the Call before it has thrown, or null. The result of a call that
	// has thrown is zero. Catch itself reaches no safepoint.
	Catch

	// The terminators.
	Goto
	If         // condition: to Succs[0] unless it is 0, and else to Succs[1]
	Switch     // key; Aux: *Cases
	Return     // the result, if any
	Unwind     // exception, not null: thrown at the caller. The frame holds no monitor.
	Throw      // exception, not null: the VM unwinds from State, in which the operand stack is empty
	Deoptimize // Aux: Trap

	opCount
)

// The modes of Round.
const (
	RoundNearest = iota
	RoundDown
	RoundUp
)

// Traits say what an op does besides giving a result.
type Traits uint8

// The traits. An op with none depends on its arguments alone.
const (
	Commutative Traits = 1 << iota
	// Unsafe may fault unless the tests that dominate it have passed.
	Unsafe
	Reads
	// Effect must run even if its result is unused, and in order with other effects.
	Effect
	// Writes may change any Location but, for Store and StoreElement, only their own.
	Writes
	NeedsState
	Safepoint
	Terminates
)

const (
	check  = Effect | NeedsState
	atomic = Effect | Reads | Writes
	end    = Effect | Terminates
)

var ops = [opCount]struct {
	name   string
	traits Traits
}{
	Removed: {"Removed", 0}, Copy: {"Copy", 0}, Const: {"Const", 0}, ConstObject: {"ConstObject", 0},
	ConstClass: {"ConstClass", 0}, Param: {"Param", 0}, Phi: {"Phi", 0}, Virtual: {"Virtual", 0},

	Add: {"Add", Commutative}, Sub: {"Sub", 0}, Mul: {"Mul", Commutative}, Div: {"Div", Unsafe}, Rem: {"Rem", Unsafe},
	And: {"And", Commutative}, Or: {"Or", Commutative}, Xor: {"Xor", Commutative},
	Shl: {"Shl", 0}, Shr: {"Shr", 0}, Ushr: {"Ushr", 0}, Rol: {"Rol", 0},
	MulHigh: {"MulHigh", Commutative}, UnsignedMulHigh: {"UnsignedMulHigh", Commutative},
	Min: {"Min", Commutative}, Max: {"Max", Commutative},
	Neg: {"Neg", 0}, Abs: {"Abs", 0}, Sqrt: {"Sqrt", 0}, Round: {"Round", 0}, Fma: {"Fma", 0},
	OnesCount: {"OnesCount", 0}, LeadingZeros: {"LeadingZeros", 0}, TrailingZeros: {"TrailingZeros", 0},
	ReverseBytes: {"ReverseBytes", 0}, Convert: {"Convert", 0}, Bitcast: {"Bitcast", 0}, Narrow: {"Narrow", 0},
	Compare: {"Compare", 0}, Compare3: {"Compare3", 0}, Select: {"Select", 0},

	Length: {"Length", Unsafe}, ClassOf: {"ClassOf", Unsafe}, IsSubtype: {"IsSubtype", Unsafe},
	MirrorOf: {"MirrorOf", Unsafe}, LoadMeta: {"LoadMeta", Unsafe}, LoadThread: {"LoadThread", Reads},

	Load: {"Load", Unsafe | Reads}, Store: {"Store", Effect | Writes},
	LoadElement: {"LoadElement", Unsafe | Reads}, StoreElement: {"StoreElement", Effect | Writes},
	LoadRaw: {"LoadRaw", Effect | Reads | NeedsState}, StoreRaw: {"StoreRaw", Effect | Writes | NeedsState},
	CompareAndSwap: {"CompareAndSwap", atomic | NeedsState}, CompareAndExchange: {"CompareAndExchange", atomic | NeedsState},
	Exchange: {"Exchange", atomic | NeedsState}, FetchAdd: {"FetchAdd", atomic | NeedsState},
	Fence: {"Fence", atomic}, Pause: {"Pause", atomic}, KeepAlive: {"KeepAlive", Effect},

	VectorLoad: {"VectorLoad", Effect | Reads}, VectorStore: {"VectorStore", Effect | Writes}, Broadcast: {"Broadcast", Effect},
	Lanewise: {"Lanewise", Effect}, UpperLanes: {"UpperLanes", Effect}, FirstLane: {"FirstLane", Effect},
	LaneNumbers: {"LaneNumbers", Effect}, EndVectors: {"EndVectors", Effect},

	Guard: {"Guard", check}, NullCheck: {"NullCheck", check}, BoundsCheck: {"BoundsCheck", check},

	Poll: {"Poll", check | Safepoint}, New: {"New", NeedsState | Safepoint}, NewArray: {"NewArray", check | Safepoint},
	Box: {"Box", NeedsState | Safepoint}, MonitorEnter: {"MonitorEnter", atomic | NeedsState | Safepoint}, MonitorExit: {"MonitorExit", atomic},
	Call: {"Call", atomic | Safepoint}, Catch: {"Catch", Effect},

	Goto: {"Goto", end}, If: {"If", end}, Switch: {"Switch", end}, Return: {"Return", end}, Unwind: {"Unwind", end},
	Throw: {"Throw", end | NeedsState | Safepoint}, Deoptimize: {"Deoptimize", end | NeedsState},
}

func (op Op) String() string { return ops[op].name }

// Has reports whether the op has any of the traits.
func (op Op) Has(anyOf Traits) bool { return ops[op].traits&anyOf != 0 }

// Has reports whether the value has any of the traits. A volatile or ordered access has those of a Fence.
func (v *Value) Has(anyOf Traits) bool {
	return v.Op.Has(anyOf) || v.Flags&(Volatile|Ordered) != 0 && anyOf&atomic != 0
}

// Location returns a comparable name for the memory that a Load, Store, LoadElement or
// StoreElement touches: a *class.Field, or the classfile.Kind of the elements.
func (v *Value) Location() any {
	if v.Op == Load || v.Op == Store {
		return v.Aux
	}
	return v.Kind
}

// Cond is a relation between two values: the set of outcomes for which it holds.
type Cond uint8

// The outcomes of a comparison, and the relations made of them.
const (
	Less Cond = 1 << iota
	Equal
	Greater
	Unordered // one is NaN; only for Float and Double
	Unsigned  // no outcome: it says how Int and Long compare

	LessEqual    = Less | Equal
	GreaterEqual = Greater | Equal
	NotEqual     = Less | Greater
)

// Not returns the relation that holds between two values of type t exactly when c does not.
func (c Cond) Not(t Type) Cond {
	if t.IsFloat() {
		c ^= Unordered
	}
	return c ^ (Less | Equal | Greater)
}

// Swapped returns the relation with its operands exchanged.
func (c Cond) Swapped() Cond { return c&^(Less|Greater) | c&Less<<2 | c&Greater>>2 }

// Cond returns the relation of a Compare.
func (v *Value) Cond() Cond { return Cond(v.Imm) }

// Cases says where a Switch goes: for Keys[i], which rise, to Succs[Targets[i]], and otherwise to Succs[0].
type Cases struct {
	Keys    []int32
	Targets []int
}

// CallInfo describes a Call.
type CallInfo struct {
	// Entry says what to call: the Method if it is Direct, and otherwise what it selects for the
	// receiver. It is never BySite.
	Entry class.Entry
	// During is the state while the callee runs: at the invoke instruction, its arguments popped.
	During *State
}
