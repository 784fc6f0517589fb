package jni

import (
	"sync"
	"sync/atomic"

	x86 "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

// A callback is a C function that is made while the VM runs, for an upcall or for the tool
// interface. Its code only loads its number. Shared code then saves the arguments, finds the thread
// and yields as a JNI function does.
type callback struct {
	address mem.Addr
	run     func(*call, *activation)
	// target is the method handle of an upcall.
	target class.Root
}

// activation is the frame of the shared code.
type activation struct {
	number uint64
	// These hold the arguments, and then the results.
	gpr [machine.R9 + 1]uint64
	xmm [8]uint64
	// buffer takes a result that needs two registers.
	buffer [4]uint64
	env    mem.Addr

	returnAddress mem.Addr // the arguments on the stack follow
}

// at returns the place of an argument or a result.
func (a *activation) at(s storage) *uint64 {
	switch s.in {
	case integerStorage:
		return &a.gpr[s.index]
	case vectorStorage:
		return &a.xmm[s.index]
	}
	return mem.At[uint64](mem.AddrOf(a).Plus(mem.SizeOf[activation]() + mem.Size(s.index)))
}

type callbacks struct {
	mu  sync.Mutex
	all atomic.Pointer[[]*callback] // by number; elements below the length never change
	// shared has the shared code, by the result for a thread that is not attached.
	shared map[int32]mem.Addr
	// upcalls has those in use by address, and spare those that have been freed.
	upcalls map[mem.Addr]*callback
	spare   []*callback
}

// attachCaller is the result for a thread that is not attached which has it attached instead.
const attachCaller = 0

// newCallback returns nil if there is no memory. The caller holds callbacks.mu.
func (i *Interface) newCallback(ifDetached int32) *callback {
	s := &i.callbacks
	if s.shared == nil {
		s.shared, s.upcalls = map[int32]mem.Addr{}, map[mem.Addr]*callback{}
		s.all.Store(new([]*callback))
	}
	g := &generator{Interface: i, local: findLocalOffsets()}
	if s.shared[ifDetached] == 0 {
		g.enterCallback(ifDetached)
		if s.shared[ifDetached] = g.place(nil); s.shared[ifDetached] == 0 {
			return nil
		}
		g.Reset()
	}
	all := *s.all.Load()
	g.MovImm(x86.R10, int64(len(all)))
	g.jumpFar(cFunction(s.shared[ifDetached]))
	b := &callback{address: g.place(nil)}
	if b.address == 0 {
		return nil
	}
	all = append(all, b)
	s.all.Store(&all)
	return b
}

// enterCallback writes the shared code, which gets the callback's number in R10.
func (g *generator) enterCallback(ifDetached int32) {
	a := new(activation)
	field := func(f *uint64) x86.Operand { return x86.At(x86.RSP, offset(a, f)) }
	size, env := x86.Imm(offset(a, &a.returnAddress)), x86.At(x86.RSP, offset(a, &a.env))
	// The frame has an even number of words, so one more aligns the stack.
	aligned := func(code func()) { g.preserving(code, x86.RBX) }
	g.Sub(x86.Q, x86.RSP, size)
	g.Mov(x86.Q, field(&a.number), x86.R10)
	for _, r := range integerArguments {
		g.Mov(x86.Q, field(&a.gpr[r]), x86.Reg(r))
	}
	for n := range a.xmm {
		g.Mov(x86.Q, field(&a.xmm[n]), x86.X0+x86.Reg(n))
	}
	g.callFar(cFunction(g.localFinder)) // which expects the stack as it is on entry to a function
	g.Lea(x86.Q, x86.RDI, x86.At(x86.RAX, g.local.env))
	attached := g.NewLabel()
	g.Jump(x86.NotZero, attached)
	if ifDetached == attachCaller {
		g.Lea(x86.Q, x86.RSI, env)
		aligned(g.attachUntilExit)
		g.Mov(x86.Q, x86.RDI, env)
	} else {
		g.Add(x86.Q, x86.RSP, size)
		g.returnConstant(int64(ifDetached))
	}
	g.Bind(attached)
	g.Mov(x86.Q, x86.RSI, x86.RSP)
	aligned(func() { g.callFar(cFunction(g.callGo)) })
	g.Mov(x86.Q, x86.RAX, field(&a.gpr[machine.RAX]))
	g.Mov(x86.Q, x86.RDX, field(&a.gpr[machine.RDX]))
	g.Mov(x86.Q, x86.X0, field(&a.xmm[0]))
	g.Mov(x86.Q, x86.X0+1, field(&a.xmm[1]))
	g.Add(x86.Q, x86.RSP, size)
	g.Ret()
}

// attachUntilExit makes the thread a daemon of the VM, and stores its JNIEnv at RSI. An upcall has
// no way to fail, so the process aborts if that does.
func (g *generator) attachUntilExit() {
	const detach, attachAsDaemon = 5, 7
	javaVM := int64(mem.AddrOf(&g.data.javaVM))
	g.MovImm(x86.RDI, javaVM)
	g.MovImm(x86.RDX, 0)
	g.callFar(cFunction(g.data.invocation[attachAsDaemon]))
	g.Test(x86.L, x86.RAX, x86.RAX)
	ok := g.Skip(x86.Zero)
	g.callFar(g.libc.abort)
	g.Bind(ok)
	g.MovImm(x86.RDI, int64(g.data.invocation[detach]))
	g.MovImm(x86.RSI, javaVM)
	g.MovImm(x86.RDX, int64(g.libc.abort)) // any address in a library that stays loaded
	g.callFar(g.libc.atThreadExit)
}

func runCallback(c *call) (uint64, error) {
	a := mem.At[activation](c.addr(1))
	(*c.jni.callbacks.all.Load())[a.number].run(c, a)
	return 0, nil
}
