package jni

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Why C code yields.
const (
	requestReturn = machine.RequestForeign + iota
	requestCrash
	firstService
)

// The System V calling convention.
const (
	stackAlignment = 16
	redZone        = 128
)

var integerArguments = [...]machine.Register{machine.RDI, machine.RSI, machine.RDX, machine.RCX, machine.R8, machine.R9}

// thread is what this package keeps in vm.Thread.JNI.
type thread struct {
	jni *Interface
	// calls[:depth] are in progress. The rest are kept so that a call allocates nothing.
	calls []*call
	depth int
}

// Detach implements vm.Attachment.
func (s *thread) Detach() { s.jni.setThread(0) }

// setThread tells the stubs which vm.Local belongs to the OS thread.
func (i *Interface) setThread(local mem.Addr) {
	i.libc.setSpecific.call(uintptr(i.data.key), uintptr(local))
}

// call is one activation of C code, from which Java may be called in turn.
type call struct {
	*vm.Thread
	jni   *Interface
	state *thread
	// target is the native method that the call is of, if any.
	target *class.Method
	// saved is the C code's state during a JNI function, since running Java overwrites the thread's.
	saved machine.Registers
	// frames holds the frames of local references, of which there is at least one.
	frames []localFrame
	// mark is where the handles begin that the JNI function in progress makes for its own use.
	mark vm.Mark
	// mayDetach is set for the outermost C code of a thread that C made, and detaching once it asks to.
	mayDetach, detaching bool
}

// begin starts a call, with no local references. End it with end.
func (i *Interface) begin(t *vm.Thread) *call {
	s, ok := t.JNI.(*thread)
	if !ok {
		s = &thread{jni: i}
		t.JNI, t.Env = s, mem.AddrOf(&i.data.functions)
		i.setThread(mem.AddrOf(t.Local))
	}
	if s.depth == len(s.calls) {
		s.calls = append(s.calls, &call{Thread: t, jni: i, state: s, frames: make([]localFrame, 1)})
	}
	c := s.calls[s.depth]
	s.depth++
	c.target, c.frames = nil, c.frames[:1]
	c.frames[0].base, c.frames[0].free = t.Mark(), c.frames[0].free[:0]
	return c
}

func (c *call) end() {
	c.Release(c.frames[0].base)
	c.state.depth--
}

func (c *call) env() uint64 { return uint64(mem.AddrOf(&c.Env)) }

// run calls f, whose arguments are in the thread's registers and on the stack at sp.
func (c *call) run(f cFunction, sp mem.Addr) {
	c.GPR[machine.RBX], c.GPR[machine.ThreadRegister] = uint64(f), uint64(mem.AddrOf(c.Local))
	c.Continue(c.jni.callC, sp)
	c.serve()
}

// runWith calls a C function that takes and returns integers, and may use JNI or block.
func (c *call) runWith(f cFunction, args ...uint64) uint64 {
	inRegisters := min(len(args), len(integerArguments))
	for n, arg := range args[:inRegisters] {
		c.GPR[integerArguments[n]] = arg
	}
	rest := args[inRegisters:]
	sp := mem.AlignDown(c.Free.Minus(mem.Size(len(rest))*mem.Word), stackAlignment)
	copy(mem.Slice[uint64](sp, len(rest)), rest)
	c.run(f, sp)
	return c.GPR[machine.RAX]
}

// serve resumes C code and answers its requests, until it returns or detaches its thread.
func (c *call) serve() {
	for more := true; more; more = c.respond() {
		c.HandleFloor, c.CallerOfC, c.InC = c.frame().floor(), c.Top, true
		c.EnterSafe(vm.InNative)
		c.Resume()
	}
}

// respond deals with a yield of C code, and reports whether that is to be resumed.
func (c *call) respond() bool {
	t, request := c.Thread, c.Request
	if t.Reentry != 0 {
		c.adopt()
		return true
	}
	t.InC = false
	if request == requestCrash {
		c.abandonOrCrash()
		return false
	}
	t.LeaveSafe()
	t.NativeFrame = 0
	if request == requestReturn {
		return false
	}
	free := t.Free
	c.saved = t.Registers
	t.Free = mem.AlignDown(c.saved.SP().Minus(redZone), stackAlignment)
	result := c.answer(&c.jni.services[request-firstService])
	t.Registers, t.Free = c.saved, free
	t.GPR[machine.RAX], t.XMM[0] = result, result
	return !c.detaching
}

// answer runs one function for C. As on HotSpot, an exception that is already pending is set
// aside meanwhile, and is pending again afterwards unless the function has thrown another.
func (c *call) answer(f *function) uint64 {
	c.mark = c.Mark()
	var earlier vm.Handle
	if c.Exception != 0 && f.traits&seesPending == 0 {
		earlier = c.Catch()
	}
	result, err := f.run(c)
	if earlier != 0 && c.Exception == 0 {
		c.Exception = earlier.Ref()
	}
	c.Release(c.mark)
	switch {
	case err != nil && f.traits&status != 0:
		return code(errGeneral)
	case err != nil:
		return 0
	case f.traits&object != 0:
		return uint64(c.newLocal(heap.Ref(result)))
	}
	return result
}

// The arguments of the function being served, by their place among those that are not floating-point.

func (c *call) arg(n int) uint64           { return c.saved.GPR[integerArguments[n]] }
func (c *call) int(n int) int32            { return int32(c.arg(n)) }
func (c *call) addr(n int) mem.Addr        { return mem.Addr(c.arg(n)) }
func (c *call) handle(n int) vm.Handle     { return vm.Handle(c.arg(n)) }
func (c *call) ref(n int) heap.Ref         { return c.handle(n).Ref() }
func (c *call) class(n int) *class.Class   { return c.ref(n).Described() }
func (c *call) method(n int) *class.Method { return mem.At[class.Method](c.addr(n)) }
func (c *call) field(n int) *class.Field   { return mem.At[class.Field](c.addr(n)) }

// text returns a C string, with NULL as the empty one.
func (c *call) text(n int) string { return textAt(c.addr(n)) }

func textAt(a mem.Addr) string {
	if a == 0 {
		return ""
	}
	return mem.CString(a)
}

// toSlot turns the bits of a C value into what a frame's slot holds. C leaves the bits beyond a
// value's size undefined.
func toSlot(kind classfile.Kind, bits uint64) uint64 {
	switch kind {
	case classfile.Void:
		return 0
	case classfile.Boolean:
		return boolean(uint8(bits) != 0)
	case classfile.Byte:
		return uint64(int8(bits))
	case classfile.Char:
		return uint64(uint16(bits))
	case classfile.Short:
		return uint64(int16(bits))
	case classfile.Int, classfile.Float:
		return uint64(uint32(bits))
	case classfile.Reference:
		return uint64(vm.Handle(bits).Ref())
	default:
		return bits
	}
}

func isFloating(kind classfile.Kind) bool { return kind == classfile.Float || kind == classfile.Double }

func boolean(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// area is where C expects an argument.
type area uint8

const (
	inGPR area = iota
	inXMM
	onStack
)

// move takes one argument from its slot to its place.
type move struct {
	slot, index uint8
	to          area
	isReference bool
}

// cMethod is a native method that is bound to a C function.
type cMethod struct {
	jni       *Interface
	method    *class.Method
	function  cFunction
	moves     []move
	stackSize mem.Size
}

func (i *Interface) newCMethod(m *class.Method, f cFunction) *cMethod {
	n := &cMethod{jni: i, method: m, function: f, moves: make([]move, 0, m.ArgSlots)}
	slot, integers, floats := 0, 1, 0
	add := func(kind classfile.Kind) {
		next := move{slot: uint8(slot), isReference: kind == classfile.Reference}
		switch {
		case isFloating(kind) && floats < len(machine.Registers{}.XMM):
			next.to, next.index = inXMM, uint8(floats)
			floats++
		case !isFloating(kind) && integers < len(integerArguments):
			next.to, next.index = inGPR, uint8(integerArguments[integers])
			integers++
		default:
			next.to, next.index = onStack, uint8(n.stackSize/mem.Word)
			n.stackSize += mem.Word
		}
		n.moves = append(n.moves, next)
		slot += kind.Slots()
	}
	if m.IsStatic() {
		integers++ // the class
	} else {
		add(classfile.Reference)
	}
	for p := range classfile.Parameters(m.Descriptor) {
		add(classfile.KindOf(p))
	}
	return n
}

// invoke is the method's vm.NativeFunc.
func (n *cMethod) invoke(t *vm.Thread, args []uint64) (uint64, error) {
	c := n.jni.begin(t)
	c.target = n.method
	sp := mem.AlignDown(t.Free.Minus(n.stackSize), stackAlignment)
	t.GPR[integerArguments[0]] = c.env()
	if n.method.IsStatic() {
		t.GPR[integerArguments[1]] = uint64(t.Handle(heap.MirrorOf(n.method.Class)))
	}
	for _, m := range n.moves {
		bits := args[m.slot]
		if m.isReference {
			if bits = uint64(heap.Ref(bits)); bits != 0 {
				bits = uint64(vm.SlotHandle(&args[m.slot]))
			}
		}
		switch m.to {
		case inGPR:
			t.GPR[m.index] = bits
		case inXMM:
			t.XMM[m.index] = bits
		case onStack:
			*mem.At[uint64](sp.Plus(mem.Size(m.index) * mem.Word)) = bits
		}
	}
	c.run(n.function, sp)
	return c.finish(n.method)
}

// finish ends a call whose C function has returned, and gives the method's outcome.
func (c *call) finish(m *class.Method) (result uint64, _ error) {
	switch {
	case c.Exception != 0: // C may return anything
	case isFloating(m.Result):
		result = toSlot(m.Result, c.XMM[0])
	default:
		result = toSlot(m.Result, c.GPR[machine.RAX])
	}
	c.end()
	return result, c.PendingError()
}
