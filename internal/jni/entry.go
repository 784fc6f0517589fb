package jni

import (
	"sync"

	x86 "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// A native method that compiled code calls gets an Entry that goes to C and back without Go. It does
// what the interpreter and cMethod.invoke do, and names its frame in Local.NativeFrame. At the first
// thing that needs Go, be it a JNI function, an exception or a safepoint, the interpreter gets the
// yield and hands the rest of the call to FinishCall.

// entries is the memory for those entries. That of an unloaded class is used again.
type entries struct {
	mu    sync.Mutex
	rest  mem.Region
	free  map[mem.Size][]mem.Addr
	owned map[*class.Loader][]mem.Region // by class.Class.Unit
}

// take returns memory for an entry that lasts as long as unit, or 0 if there is none.
func (e *entries) take(size mem.Size, unit *class.Loader) (at mem.Addr) {
	const alignment = 64
	size = mem.AlignUp(size, alignment)
	e.mu.Lock()
	defer e.mu.Unlock()
	if list := e.free[size]; len(list) > 0 {
		at, e.free[size] = list[len(list)-1], list[:len(list)-1]
	} else {
		at = e.extend(size)
	}
	if at != 0 && unit != nil {
		if e.owned == nil {
			e.owned, e.free = map[*class.Loader][]mem.Region{}, map[mem.Size][]mem.Addr{}
		}
		e.owned[unit] = append(e.owned[unit], mem.Region{Start: at, End: at.Plus(size)})
	}
	return at
}

// unload frees the entries of dead loaders.
func (e *entries) unload(dead []*vm.LoaderData) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, d := range dead {
		for _, r := range e.owned[d.Loader] {
			e.free[r.Size()] = append(e.free[r.Size()], r.Start)
		}
		delete(e.owned, d.Loader)
	}
}

func (e *entries) extend(size mem.Size) mem.Addr {
	const chunk = 64 * mem.KiB
	if e.rest.Size() < size {
		var err error
		if e.rest, err = mem.Map(0, max(chunk, size), mem.Executable); err != nil {
			return 0
		}
	}
	at := e.rest.Start
	e.rest.Start = at.Plus(size)
	return at
}

// place returns the address of a copy of the code that lasts as long as unit, or 0 if there is no memory.
func (g *generator) place(unit *class.Loader) mem.Addr {
	at := g.entries.take(mem.Size(g.Len()), unit)
	if at != 0 {
		g.Place(at)
	}
	return at
}

// MakeEntry implements vm.Attachment.
func (s *thread) MakeEntry(body *class.Body) {
	m, interpreted := body.Method, uintptr(machine.Stubs.InterpreterEntry)
	if m.Entry.Load() != interpreted {
		return
	}
	g := &generator{Interface: s.jni, local: findLocalOffsets()}
	g.nativeEntry(body)
	if at := g.place(m.Class.Unit); at != 0 {
		m.Entry.CompareAndSwap(interpreted, uintptr(at))
	}
}

// FinishCall implements vm.Attachment.
func (s *thread) FinishCall(t *vm.Thread, m *class.Method) (uint64, error) {
	c := s.jni.begin(t)
	_, floor := t.UnheardNative()
	c.target, c.frames[0].base = m, vm.Mark(floor)
	if c.respond() {
		c.serve()
	}
	return c.finish(m)
}

// What an entry keeps in the registers that C preserves.
const (
	entryLocal = x86.R15
	entryFrame = x86.RBP
	entryMark  = x86.R12
)

func (g *generator) nativeEntry(body *class.Body) {
	const function = x86.R14
	g.callFromJava(body, false, func(interpret x86.Label) {
		g.Mov(x86.Q, function, x86.Abs(x86.Low(mem.AddrOf(&body.Function))))
		g.Test(x86.Q, function, function)
		g.Jump(x86.Zero, interpret)
	}, func() { g.passArguments(g.newCMethod(body.Method, 0)) }, func() { g.Call(function) })
}

// callFromJava writes an Entry. Of its parts, check may leave the call to the interpreter, prepare
// runs while the thread is still Running, and call goes to C. A critical call stays Running.
func (g *generator) callFromJava(body *class.Body, critical bool, check func(interpret x86.Label), prepare, call func()) {
	own, synchronized := ownField, body.Method.IsSynchronized()
	interpret, inGo := g.NewLabel(), g.NewLabel()

	check(interpret)
	g.Cmp(x86.Q, own(g.local.env), x86.Imm(0))
	g.Jump(x86.Equal, interpret)
	g.Cmp(x86.L, own(g.local.critical), x86.Imm(0))
	g.Jump(x86.NotEqual, interpret)
	g.Mov(x86.Q, x86.RAX, own(g.local.handleTop))
	g.Cmp(x86.Q, x86.RAX, own(g.local.handleEnd))
	g.Jump(x86.Equal, interpret)
	g.Lea(x86.Q, entryFrame, x86.At(x86.RSP, -int32(body.FrameSize)))
	g.Cmp(x86.Q, entryFrame, own(g.local.limit))
	g.Jump(x86.BelowEqual, interpret)

	g.pushNativeFrame(body)
	if synchronized {
		g.lockMethod(body, interpret)
		g.Mov(x86.Q, x86.RAX, own(g.local.handleTop))
	}
	g.Mov(x86.Q, entryMark, x86.RAX)
	g.Mov(x86.Q, own(g.local.handleFloor), entryMark)
	g.Mov(x86.Q, own(g.local.nativeFrame), entryFrame)
	prepare()
	g.Mov(x86.B, own(g.local.inC), x86.Imm(1))
	if !critical {
		g.Mov(x86.L, own(g.local.state), x86.Imm(int32(vm.InNative)))
	}
	call()

	g.MovImm(x86.RCX, int64(vm.Running))
	if !critical {
		g.Xchg(x86.L, own(g.local.state), x86.RCX)
		g.Mov(x86.L, x86.RCX, own(g.local.held))
		g.Or(x86.L, x86.RCX, own(g.local.exception))
		g.Jump(x86.NotZero, inGo)
	}
	if g.vm.Debugging && !critical { // the thread may have been suspended
		g.Cmp(x86.Q, entryFrame, own(g.local.limit))
		g.Jump(x86.BelowEqual, inGo)
	}
	g.Cmp(x86.Q, own(g.local.nativeFrame), entryFrame) // Go has taken over
	g.Jump(x86.NotEqual, inGo)
	if synchronized {
		g.unlockMethod(inGo)
	}
	g.Mov(x86.Q, own(g.local.nativeFrame), x86.RCX)
	g.Mov(x86.B, own(g.local.inC), x86.RCX)
	g.Mov(x86.Q, own(g.local.handleTop), entryMark)
	g.resultToSlot(body.Method.Result)
	g.Lea(x86.Q, x86.RSP, x86.At(entryFrame, int32(body.FrameSize)))
	g.Ret()

	g.Bind(inGo)
	g.yieldReturn()
	g.Bind(interpret)
	g.jumpFar(cFunction(machine.Stubs.InterpreterEntry))
}

// lockMethod takes the monitor for the frame that has just been pushed, or else pops that again.
func (g *generator) lockMethod(body *class.Body, interpret x86.Label) {
	const object = x86.RBX
	held, failed, locked := g.NewLabel(), g.NewLabel(), g.NewLabel()
	if m := body.Method; m.IsStatic() {
		g.Mov(x86.L, object, g.Root(m.Class.Mirror))
	} else {
		g.Mov(x86.L, object, masm.Arg(0))
	}
	push := g.Lock(object, held, failed)
	g.Jump(x86.Always, locked)
	g.Bind(held)
	g.LockAgain(object, push, failed)
	g.Bind(failed)
	g.Add(x86.Q, x86.RSP, x86.Imm(int32(body.FrameSize)))
	g.Mov(x86.L, x86.RBX, g.Method(body.Method))
	g.Jump(x86.Always, interpret)
	g.Bind(locked)
}

// unlockMethod keeps C's result. The newest lock is the method's, since C takes others only through Go.
func (g *generator) unlockMethod(inGo x86.Label) {
	contended := g.NewLabel()
	g.Mov(x86.Q, x86.RBX, x86.RAX)
	g.Unlock(contended)
	g.Mov(x86.Q, x86.RAX, x86.RBX)
	unlocked := g.Skip(x86.Always)
	g.Bind(contended)
	g.Mov(x86.Q, x86.RAX, x86.RBX)
	g.Jump(x86.Always, inGo)
	g.Bind(unlocked)
}

func frameSlot(n uint8) x86.Operand { return x86.At(entryFrame, int32(vm.SlotsOffset)+8*int32(n)) }

// pushNativeFrame fills in the frame at entryFrame, as the interpreter would.
func (g *generator) pushNativeFrame(body *class.Body) {
	var header vm.FrameHeader
	g.Mov(x86.Q, x86.RSP, entryFrame)
	for at := mem.Size(0); at < vm.SlotsOffset; at += mem.Word {
		g.Mov(x86.Q, x86.At(entryFrame, int32(at)), x86.Imm(0))
	}
	g.Mov(x86.L, x86.At(entryFrame, offset(&header, &header.Body)), x86.Imm(x86.Low(mem.AddrOf(body))))
	for n := range body.Method.ArgSlots {
		from := x86.R10
		if int(n) < len(machine.ArgRegisters) {
			from = x86.Reg(machine.ArgRegisters[n])
		} else {
			g.Mov(x86.Q, from, x86.At(entryLocal, g.local.args+8*int32(n)))
		}
		g.Mov(x86.Q, frameSlot(n), from)
	}
}

func (g *generator) passArguments(n *cMethod) {
	g.Sub(x86.Q, x86.RSP, x86.Imm(int32(n.stackSize)))
	g.And(x86.Q, x86.RSP, x86.Imm(-stackAlignment))
	g.Lea(x86.Q, env, x86.At(entryLocal, g.local.env))
	if n.method.IsStatic() {
		g.Mov(x86.L, x86.RAX, x86.Abs(int32(n.method.Class.Mirror)))
		g.Mov(x86.L, x86.At(entryMark, 0), x86.RAX)
		g.Add(x86.Q, x86.At(entryLocal, g.local.handleTop), x86.Imm(int32(heap.RefSize)))
		g.Mov(x86.Q, arg1, entryMark)
	}
	for _, m := range n.moves {
		to := x86.RAX
		switch m.to {
		case inGPR:
			to = x86.Reg(m.index)
		case inXMM:
			to = x86.X0 + x86.Reg(m.index)
		}
		if m.isReference {
			g.Lea(x86.Q, x86.R10, frameSlot(m.slot))
			g.Mov(x86.L, to, frameSlot(m.slot))
			g.Test(x86.L, to, to)
			g.Cmov(x86.NotZero, x86.Q, to, x86.R10)
		} else {
			g.Mov(x86.Q, to, frameSlot(m.slot))
		}
		if m.to == onStack {
			g.Mov(x86.Q, x86.At(x86.RSP, 8*int32(m.index)), to)
		}
	}
}

// resultToSlot is toSlot, from C's result register to Java's.
func (g *generator) resultToSlot(kind classfile.Kind) {
	switch size := typed(kind).size(); kind {
	case classfile.Boolean:
		g.Test(x86.B, x86.RAX, x86.RAX)
		g.Set(x86.NotZero, x86.RAX)
		g.Movzx(x86.B, x86.RAX, x86.RAX)
	case classfile.Char:
		g.Movzx(size, x86.RAX, x86.RAX)
	case classfile.Byte, classfile.Short:
		g.Movsx(x86.L, size, x86.RAX, x86.RAX)
	case classfile.Float, classfile.Double:
		g.Mov(size, x86.RAX, x86.X0)
	case classfile.Reference:
		g.Test(x86.Q, x86.RAX, x86.RAX)
		null := g.Skip(x86.Zero)
		g.Mov(x86.L, x86.RAX, x86.At(x86.RAX, 0))
		g.Bind(null)
	}
}
