package jni

import (
	"fmt"
	"os"

	x86 "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/natives/threads"
	"github.com/lungo-vm/lungo/internal/vm"
)

// A thread that C has made has no goroutine to yield to. When it attaches, it moves to a spare
// stack and calls Go from there. That call lasts until the thread detaches: Go resumes the C code
// on its own stack, as if AttachCurrentThread had returned, and serves it like any other.

const invocationCount = 8

// invocationTable returns the functions of a JavaVM, as they are for a thread that is attached.
func invocationTable() [invocationCount]function {
	return [...]function{
		3: {run: destroyJavaVM},
		4: {run: provideEnv, traits: attaches, emit: (*generator).quickAttach},
		5: {run: detachCurrentThread, traits: seesPending | detaches},
		6: {run: getEnv, emit: (*generator).quickGetEnv},
		7: {run: provideEnv, traits: attaches | asDaemon, emit: (*generator).quickAttach},
	}
}

func getJavaVM(c *call) (uint64, error) {
	*mem.At[mem.Addr](c.addr(1)) = mem.AddrOf(&c.jni.data.javaVM)
	return 0, nil
}

// destroyJavaVM refuses, because the VM belongs to the Go program that started it.
func destroyJavaVM(*call) (uint64, error) { return code(errGeneral), nil }

func provideEnv(c *call) (uint64, error) {
	*mem.At[uint64](c.addr(1)) = c.env()
	return 0, nil
}

func getEnv(c *call) (uint64, error) {
	if !c.jni.supports(c.int(2)) {
		var tools mem.Addr
		if c.jni.ToolEnvironment != nil {
			tools = c.jni.ToolEnvironment(c.Thread, c.int(2))
		}
		if *mem.At[mem.Addr](c.addr(1)) = tools; tools != 0 {
			return 0, nil
		}
		return code(errVersion), nil
	}
	return provideEnv(c)
}

// giveEnv is provideEnv, for the vm.Local in RAX.
func (g *generator) giveEnv() {
	g.Add(x86.Q, x86.RAX, x86.Imm(g.local.env))
	g.Mov(x86.Q, x86.At(x86.RSI, 0), x86.RAX)
	g.returnConstant(0)
}

func (g *generator) quickAttach() {
	g.CallLabel(g.findLocal)
	detached := g.Skip(x86.Zero)
	g.giveEnv()
	g.Bind(detached)
}

func (g *generator) quickGetEnv() {
	g.CallLabel(g.findLocal)
	attached := g.Skip(x86.NotZero)
	g.Mov(x86.Q, x86.At(x86.RSI, 0), x86.RAX)
	g.returnConstant(errDetached)
	g.Bind(attached)
	supported := g.NewLabel()
	for _, v := range versions {
		if g.supports(v.number) {
			g.Cmp(x86.L, x86.RDX, x86.Imm(v.number))
			g.Jump(x86.Equal, supported)
		}
	}
	other := g.Skip(x86.Always)
	g.Bind(supported)
	g.giveEnv()
	g.Bind(other)
}

func detachCurrentThread(c *call) (uint64, error) {
	if !c.mayDetach { // there are Java frames
		return code(errGeneral), nil
	}
	c.detaching = true
	return 0, nil
}

// spareStackSize is the stack on which Go's scheduler, and the C functions that Go calls, run for
// a thread that C has made.
const spareStackSize = 256 * mem.KiB

// visitor lies at the top of a spare stack.
type visitor struct {
	machine.Registers
	request machine.Request
	// For pthread_getattr_np.
	attributes [8]uint64
	stackStart mem.Addr
	stackSize  mem.Size
}

// visit serves the request in R10 for a thread that is not attached. It passes a visitor to
// receive, and goes on with the registers that it then holds.
func (g *generator) visit(receive cFunction) {
	v := new(visitor)
	top := int32(mem.AlignDown(spareStackSize-mem.SizeOf[visitor](), stackAlignment))
	slot := func(base, r x86.Reg) x86.Operand { return x86.At(base, top+offset(v, &v.GPR[r])) }
	kept := []x86.Reg{x86.RBX, x86.RBP, x86.RSP, x86.R12, x86.R13, x86.R14, x86.R15}

	g.preserving(func() {
		g.MovImm(x86.RDI, int64(spareStackSize))
		g.callFar(g.libc.malloc)
	}, x86.RDI, x86.RSI, x86.RDX, x86.RCX, x86.R10)
	g.Test(x86.Q, x86.RAX, x86.RAX)
	allocated := g.Skip(x86.NotZero)
	g.returnConstant(errMemory)
	g.Bind(allocated)
	g.Pop(x86.At(x86.RAX, top+offset(v, &v.PC)))
	for _, r := range append(kept, x86.RDI, x86.RSI, x86.RDX) {
		g.Mov(x86.Q, slot(x86.RAX, r), r)
	}
	g.Mov(x86.Q, x86.At(x86.RAX, top+offset(v, &v.request)), x86.R10)
	g.Lea(x86.Q, x86.RSP, x86.At(x86.RAX, top))
	g.Mov(x86.Q, x86.RDI, x86.RSP)
	g.callFar(receive)

	g.Lea(x86.Q, x86.RDI, x86.At(x86.RSP, -top))
	for _, r := range kept {
		g.Mov(x86.Q, r, slot(x86.RDI, r))
	}
	g.Push(x86.At(x86.RDI, top+offset(v, &v.PC)))
	g.preserving(func() { g.callFar(g.libc.free) }, x86.RAX)
	g.Ret()
}

// receive serves a thread that is not attached, and returns the result for C.
func (i *Interface) receive(at uintptr) uint64 {
	v := mem.At[visitor](mem.Addr(at))
	switch f := &i.services[v.request-firstService]; {
	case f.traits&attaches != 0:
		return i.attach(v, f.traits&asDaemon != 0)
	case f.traits&detaches != 0:
		return 0
	case f.unimplemented != "":
		fmt.Fprintln(os.Stderr, "Error:", notImplemented(f.unimplemented))
		i.vm.Exit(1)
	}
	return code(errGeneral)
}

// attachArguments is C's JavaVMAttachArgs.
type attachArguments struct {
	version int32
	name    mem.Addr
	group   vm.Handle
}

// attach makes the visitor a Java thread, and returns when it is one no more.
func (i *Interface) attach(v *visitor, daemon bool) uint64 {
	stack := i.stackOf(v)
	reserve := min(vm.StackReserve, stack.Size()/2)
	t, err := i.vm.Attach(stack.End, min(stack.Size()-reserve, stack.End.Since(v.SP())+i.vm.Options.ThreadStackSize))
	if err != nil {
		return code(errMemory)
	}
	defer t.Detach()
	defer t.ReportPanic()
	t.Free = mem.AlignDown(v.SP().Minus(redZone), stackAlignment)
	var args attachArguments
	if at := mem.Addr(v.GPR[machine.RDX]); at != 0 && i.supports(mem.At[attachArguments](at).version) {
		args = *mem.At[attachArguments](at)
	}
	if err := threads.Adopt(t, textAt(args.name), args.group, daemon); err != nil {
		return code(errGeneral)
	}

	if agents := t.Agents(); agents != nil {
		agents.ThreadStarted(t)
	}
	c := i.begin(t)
	c.mayDetach = true
	*mem.At[uint64](mem.Addr(v.GPR[machine.RSI])) = c.env()
	t.Registers = v.Registers
	t.GPR[machine.RAX] = 0
	c.serve()
	c.end()

	v.Registers, t.Critical = c.saved, 0
	t.Free = mem.AlignDown(v.SP().Minus(redZone), stackAlignment)
	threads.Leave(t)
	return 0
}

// stackOf returns the stack on which the visitor has called.
func (i *Interface) stackOf(v *visitor) mem.Region {
	attributes := uintptr(mem.AddrOf(&v.attributes))
	if int32(i.libc.getAttr.call(i.libc.self.call(), attributes)) == 0 {
		i.libc.getStack.call(attributes, uintptr(mem.AddrOf(&v.stackStart)), uintptr(mem.AddrOf(&v.stackSize)))
		i.libc.endAttr.call(attributes)
		if stack := (mem.Region{Start: v.stackStart, End: v.stackStart.Plus(v.stackSize)}); stack.Contains(v.SP()) {
			return stack
		}
	}
	// A coroutine's stack has bounds that nobody records, so trust it to be of the usual size.
	return mem.Region{Start: v.SP().Minus(i.vm.Options.ThreadStackSize), End: v.SP().Plus(vm.StackReserve)}
}
