// Package wire defines what Lungo's own diagnostic commands print: one JSON value each, of the
// types here. They are sent like any other, with jcmd or with the attach socket's jcmd operation:
//
//	Lungo.status                                                   Status
//	Lungo.frames THREAD [depth=N]                                  Frames
//	Lungo.profile [duration=10s] [interval=10ms] [alloc=true]      Profile
//
// THREAD is a thread's ID, as in Thread.getId and in "#1" of a thread dump, or else its name.
// A command that fails prints an exception's class and message, as all commands do, and that
// does not begin with a brace. A VM of another kind reports an unknown command.
//
// Sizes are bytes. Times and durations are nanoseconds. Class names are as Class.getName gives
// them. Later versions may add fields, and change none. The package imports nothing.
package wire

// The names of the commands.
const (
	StatusCommand  = "Lungo.status"
	FramesCommand  = "Lungo.frames"
	ProfileCommand = "Lungo.profile"
)

// Status is the state of a VM's memory.
type Status struct {
	Uptime int64 `json:"uptime"`
	// Collectors has the young generation's collector and then the old one's.
	Collectors []Collector `json:"collectors"`
	Heap       Usage       `json:"heap"`
	// Areas has the kinds below, in their order. With -Xint there is no code cache.
	Areas []Area `json:"areas"`
	// Settings has the flags that shape the heap as a whole.
	Settings []Setting `json:"settings"`
	// Pauses has the latest pauses of the collector, oldest first.
	Pauses  []Pause     `json:"pauses"`
	Strings StringTable `json:"strings"`
	Threads int64       `json:"threads"`
	Classes int64       `json:"classes"`
}

// Usage is the size of some memory. A Max of 0 means that there is no limit.
type Usage struct {
	Used      int64 `json:"used"`
	Committed int64 `json:"committed"`
	Max       int64 `json:"max"`
}

// The kinds of Area. The first three make up the heap.
const (
	Eden      = "eden"
	Survivor  = "survivor"
	Old       = "old"
	Metaspace = "metaspace"
	CodeCache = "code"
	Direct    = "direct" // the memory of direct buffers
)

// Area is a part of the VM's memory.
type Area struct {
	Kind string `json:"kind"`
	Name string `json:"name"` // as its MemoryPoolMXBean has it
	Usage
	// Settings has the flags that shape it.
	Settings []Setting `json:"settings"`
}

// Setting is the value of a -XX flag.
type Setting struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	// Origin is "default", "command line", "ergonomic" or "management".
	Origin string `json:"origin"`
}

// Collector sums up one kind of collection.
type Collector struct {
	Name  string `json:"name"`
	Count int64  `json:"count"`
	Time  int64  `json:"time"`
}

// Pause is a time for which the collector stopped the program.
type Pause struct {
	// Serial counts pauses from 1, so that a client that asks again can tell which are new.
	Serial int64 `json:"serial"`
	// Kind is what the log calls it: "Young", "Full", "Remark" and so on.
	Kind     string `json:"kind"`
	Cause    string `json:"cause,omitempty"`
	Start    int64  `json:"start"` // the uptime at its start
	Duration int64  `json:"duration"`
	// Before and After are the use of the heap.
	Before int64 `json:"before"`
	After  int64 `json:"after"`
}

// StringTable describes the table of interned strings, which uses open addressing.
type StringTable struct {
	Slots   int64 `json:"slots"`
	Entries int64 `json:"entries"`
	// Bytes is the size of the strings with their contents.
	Bytes int64 `json:"bytes"`
	// LongestSearch is the most slots that finding an entry reads.
	LongestSearch int64 `json:"longestSearch"`
}

// Location is a place in a Java method.
type Location struct {
	Class      string `json:"class"`
	Method     string `json:"method"`
	Descriptor string `json:"descriptor"`
	File       string `json:"file,omitempty"`
	Line       int    `json:"line,omitempty"` // 0 if it is not known
	Native     bool   `json:"native,omitempty"`
}

// Frames is the stack of one thread.
type Frames struct {
	ID    int64  `json:"id"`
	Name  string `json:"name"`
	State string `json:"state"` // as a thread dump gives it: "WAITING (parking)"
	// Frames starts with the newest. Omitted counts the older ones that depth has cut off.
	Frames  []Frame `json:"frames"`
	Omitted int     `json:"omitted,omitempty"`
}

// The values of Frame.Tier.
const (
	Interpreted = "interpreted"
	Compiled    = "compiled"  // by the baseline compiler
	Optimized   = "optimized" // and perhaps inlined
	Native      = "native"
)

// Frame is the activation of a method.
type Frame struct {
	Location
	Tier string `json:"tier"`
	// BCI is the pc of the JVM specification: the index of the current instruction.
	BCI int `json:"bci"`
	// Code has the instructions around the current one, that one included. A native method has none.
	Code   []Instruction `json:"code"`
	Locals []Value       `json:"locals"`
	// Stack is the operand stack from the bottom, without the arguments of a call in progress.
	Stack []Value `json:"stack"`
}

// Instruction is a disassembled instruction.
type Instruction struct {
	BCI  int    `json:"bci"`
	Text string `json:"text"` // "invokevirtual java/lang/Object.wait:()V"
}

// The values of Value.Type that are not Java's types.
const (
	// Bits is a slot that holds no reference, and whose type the class file does not record.
	Bits = "bits"
	// Dead is a variable that the method will not read again. The VM has not kept its value.
	Dead = "dead"
)

// Value is a local variable or an operand.
type Value struct {
	// Slot is its index among the locals, or on the operand stack. A long or a double takes two.
	Slot int `json:"slot"`
	// Name is known only if the class was compiled with -g, and for "this".
	Name string `json:"name,omitempty"`
	// Type is a primitive type such as "int", the class of an object, "null", Bits or Dead.
	Type string `json:"type"`
	// Text shows the value: a number, a string in quotes (cut short if it is long), or an
	// object's class and address, as in "int[12] 0x80004c10".
	Text string `json:"text"`
}

// Profile is where threads spent processor time and allocated memory during a while.
type Profile struct {
	Start    int64 `json:"start"` // since 1970
	Duration int64 `json:"duration"`
	Interval int64 `json:"interval"`
	// Locations is what the samples' stacks index.
	Locations []Location `json:"locations"`
	// CPU has the processor time of threads by the stack at which each next reached a safepoint.
	CPU []Sample `json:"cpu"`
	// Allocations has the bytes that threads allocated, by the stacks of sampled allocations.
	Allocations []Sample `json:"allocations"`
}

// Sample sums up the samples that have one thread name, stack and class.
type Sample struct {
	Thread string `json:"thread"`
	// Stack has indexes of Profile.Locations, newest frame first.
	Stack []int `json:"stack"`
	// Class is what was allocated. It is empty in a CPU sample.
	Class string `json:"class,omitempty"`
	// Count is the number of samples, and Value the nanoseconds or the bytes that they stand for.
	Count int64 `json:"count"`
	Value int64 `json:"value"`
}
