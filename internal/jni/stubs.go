package jni

import (
	"errors"
	"fmt"

	"github.com/ebitengine/purego"

	x86 "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// stubs is the machine code between C and Go, with the data that it and C read.
type stubs struct {
	data *stubData
	// callC calls the function in RBX, and then yields with requestReturn on the Context in R15.
	callC mem.Addr
	// nothing is a function that returns at once.
	nothing mem.Addr
	// localFinder is generator.findLocal, and callGo a JNI function that serves an activation.
	localFinder, callGo mem.Addr
	// leaveReentry returns RAX to C from the reentry at the stack pointer.
	leaveReentry mem.Addr
}

// stubData lives outside the Go heap.
type stubData struct {
	functions  [functionCount]mem.Addr
	invocation [invocationCount]mem.Addr
	// javaVM leads to invocation; its address is C's JavaVM*.
	javaVM mem.Addr
	// management is what JVM_GetManagement returns.
	management        [48]mem.Addr
	managementVersion int32
	// nextHandler holds, by signal, where the crash handler passes on what is not a crash in C.
	nextHandler [32]mem.Addr
	// key is the pthread key under which an OS thread keeps its vm.Local.
	key uint32
	// warnOfAgents has the library warn when a Java agent is loaded into the running VM.
	warnOfAgents bool
	known
}

// localOffsets says where fields lie in a vm.Local.
type localOffsets struct {
	env, inC, args, faultAddress      int32
	state, held, critical, exception  int32
	handleTop, handleEnd, handleFloor int32
	limit, nativeFrame, traced        int32
	callerOfC, reentry                int32
}

func findLocalOffsets() localOffsets {
	l := new(vm.Local)
	return localOffsets{
		env: offset(l, &l.Env), inC: offset(l, &l.InC), args: offset(l, &l.Args), faultAddress: offset(l, &l.FaultAddress),
		state: offset(l, &l.State), held: offset(l, &l.Held), critical: offset(l, &l.Critical), exception: offset(l, &l.Exception),
		handleTop: offset(l, &l.HandleTop), handleEnd: offset(l, &l.HandleEnd), handleFloor: offset(l, &l.HandleFloor),
		limit: offset(l, &l.Limit), nativeFrame: offset(l, &l.NativeFrame), traced: offset(l, &l.Traced),
		callerOfC: offset(l, &l.CallerOfC), reentry: offset(l, &l.Reentry),
	}
}

func offset[S, F any](s *S, field *F) int32 { return int32(mem.AddrOf(field) - mem.AddrOf(s)) }

// generator writes the stubs.
type generator struct {
	masm.Emitter
	*Interface
	local localOffsets
	// byEnv and byThread go on to yield the request in R10. The first finds the thread through the
	// JNIEnv in RDI, and the second asks the OS thread.
	byEnv, byThread x86.Label
	// findLocal is a function that returns the vm.Local of a thread that is running C code for the
	// VM, or else 0. It sets the flags from that, and preserves RDI, RSI, RDX and R10.
	findLocal x86.Label
	// callJava has the code of reentry.go, which falls back to byEnv.
	callJava  [choiceCount]x86.Label
	addresses []wantedAddress
}

type wantedAddress struct {
	label x86.Label
	to    *mem.Addr
}

// generate makes the stubs, and returns what libjvm.so must export.
func (i *Interface) generate() ([]export, error) {
	region, err := mem.Map(0, mem.SizeOf[stubData](), mem.ReadWrite)
	if err != nil {
		return nil, fmt.Errorf("JNI tables: %w", err)
	}
	i.data = mem.At[stubData](region.Start)
	i.data.javaVM = mem.AddrOf(&i.data.invocation)
	i.services = make([]function, 0, 2*functionCount)

	g := &generator{Interface: i, local: findLocalOffsets()}
	var crashHandler, keepKey mem.Addr
	g.transitions()
	g.reentries()
	g.entry(&crashHandler)
	g.crashHandler()
	g.entry(&keepKey)
	g.keepKey()
	for n, f := range functionTable() {
		g.function(&i.data.functions[n], f, g.byEnv)
	}
	for n, f := range invocationTable() {
		g.function(&i.data.invocation[n], f, g.byThread)
	}
	g.function(&i.callGo, function{run: runCallback}, g.byEnv)
	exports := g.exports()

	code, err := mem.Map(0, mem.Size(g.Len()), mem.Executable)
	if err != nil {
		return nil, fmt.Errorf("JNI stubs: %w", err)
	}
	g.Place(code.Start)
	for _, a := range g.addresses {
		*a.to = code.Start.Plus(mem.Size(g.Offset(a.label)))
	}
	if int32(i.libc.keyCreate.call(uintptr(mem.AddrOf(&i.data.key)), uintptr(keepKey))) != 0 {
		return nil, errors.New("the process has no thread-specific key left")
	}
	for _, signal := range crashSignals {
		machine.Intercept(signal.number, crashHandler, &i.data.nextHandler[signal.number])
	}
	return exports, nil
}

// entry has the address of the next instruction stored, once it is known.
func (g *generator) entry(to *mem.Addr) {
	g.addresses = append(g.addresses, wantedAddress{g.Here(), to})
}

// function writes the code of a row, unless the row is empty.
func (g *generator) function(to *mem.Addr, f function, yield x86.Label) {
	if f.run == nil && f.emit == nil {
		return
	}
	g.entry(to)
	if f.emit != nil {
		f.emit(g)
	}
	if f.run != nil {
		g.MovImm(x86.R10, int64(firstService)+int64(len(g.services)))
		if f.calls != noCall {
			style := int64(f.form)
			if f.traits&object != 0 {
				style |= givesObject
			}
			g.MovImm(x86.R11, style)
			yield = g.callJava[f.calls]
		}
		g.Jump(x86.Always, yield)
		g.services = append(g.services, f)
	}
}

func (g *generator) callFar(f cFunction) {
	g.MovImm(x86.RAX, int64(f))
	g.Call(x86.RAX)
}

func (g *generator) jumpFar(f cFunction) {
	g.MovImm(x86.RAX, int64(f))
	g.Jmp(x86.RAX)
}

func (g *generator) returnConstant(value int64) {
	g.MovImm(x86.RAX, value)
	g.Ret()
}

// preserving keeps registers across code that may call C. The stack is aligned for a call before,
// if their number is even, or lacks 8 bytes, as on entry to a function, if it is odd.
func (g *generator) preserving(code func(), registers ...x86.Reg) {
	for _, r := range registers {
		g.Push(r)
	}
	code()
	for n := len(registers) - 1; n >= 0; n-- {
		g.Pop(registers[n])
	}
}

func (g *generator) loadKey() {
	g.MovImm(x86.RDI, int64(mem.AddrOf(&g.data.key)))
	g.Mov(x86.L, x86.RDI, x86.At(x86.RDI, 0))
}

// transitions writes the ways between C and Go.
func (g *generator) transitions() {
	// Its callers have just been entered, so that with its own return address the stack is aligned.
	g.findLocal = g.Here()
	g.entry(&g.localFinder)
	g.preserving(func() {
		g.loadKey()
		g.callFar(g.libc.getSpecific)
	}, x86.RDI, x86.RSI, x86.RDX, x86.R10)
	g.Test(x86.Q, x86.RAX, x86.RAX)
	none := g.Skip(x86.Zero)
	g.Cmp(x86.B, x86.At(x86.RAX, g.local.inC), x86.Imm(0))
	found := g.Skip(x86.NotEqual)
	g.MovImm(x86.RAX, 0)
	g.Bind(none)
	g.Bind(found)
	g.entry(&g.nothing)
	g.Ret()

	g.byEnv = g.Here()
	g.Lea(x86.Q, x86.R11, x86.At(x86.RDI, -g.local.env))
	yield := g.Here()
	g.jumpFar(cFunction(machine.Stubs.Yield))

	g.entry(&g.callC)
	g.Call(x86.RBX)
	g.yieldReturn()

	g.byThread = g.Here()
	g.CallLabel(g.findLocal)
	g.Mov(x86.Q, x86.R11, x86.RAX)
	g.Jump(x86.NotZero, yield)
	g.visit(cFunction(purego.NewCallback(g.receive)))
}

// yieldReturn tells Go that the C function has returned.
func (g *generator) yieldReturn() {
	g.Push(x86.RAX) // in place of a return address
	g.MovImm(x86.R10, int64(requestReturn))
	g.MovImm(x86.R11, int64(machine.Stubs.YieldFromJava))
	g.Jmp(x86.R11)
}

// keepKey is the destructor of the key. It puts the value back, so that the destructors of C
// libraries, which run later, can still detach the thread.
func (g *generator) keepKey() {
	g.Mov(x86.Q, x86.RSI, x86.RDI)
	g.loadKey()
	g.jumpFar(g.libc.setSpecific)
}

// freeCopy is a function whose third argument is a copy that C no longer needs.
func (g *generator) freeCopy() {
	g.Mov(x86.Q, x86.RDI, x86.RDX)
	g.jumpFar(g.libc.free)
}
