package jni

import (
	"sync/atomic"

	x86 "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Call<Type>Method and CallStatic<Type>Method go from C to compiled Java code and back without Go,
// once Go has served a call of the method and left a plan in its Body. They leave a vm.Reentry on
// the stack. If the Java code then yields, Go first takes over each call that it has missed, from
// the oldest on, so that its own frames nest as if it had made them.

// A plan has planBits for each parameter, from the lowest, and then zeros. The rest is as below.
const (
	planBits, planParameters            = 3, 10
	planVIndex, planStatic, planVirtual = 32, 62, 63 // the numbers of bits

	takesInt, takesBoolean, takesReference, takesLong = 1, 2, 3, 4
)

// plan lets machine code make the calls of m to come, once the method that one has selected is compiled.
func (c *call) plan(m, selected *class.Method) {
	if selected.Entry.Load() == uintptr(machine.Stubs.InterpreterEntry) || m.Class.IsInterface() || c.Debugging {
		return
	}
	body := c.BodyOf(m)
	if body.Plan.Load() != 0 {
		return
	}
	plan, n := uint64(1)<<planStatic, 0
	if !m.IsStatic() {
		plan = 1<<planVirtual | uint64(m.VIndex)<<planVIndex
	}
	if m.Access.Is(classfile.Private) {
		plan |= class.NoVIndex << planVIndex
	}
	for p := range classfile.Parameters(m.Descriptor) {
		takes := [classfile.Reference + 1]uint64{
			classfile.Int: takesInt, classfile.Boolean: takesBoolean, classfile.Reference: takesReference, classfile.Long: takesLong,
		}[classfile.KindOf(p)]
		if takes == 0 || n == planParameters {
			plan = 1 // which no function accepts
			break
		}
		plan, n = plan|takes<<(planBits*n), n+1
	}
	body.Plan.Store(plan)
}

// reentryFrame is what the machine code keeps under C's frame.
type reentryFrame struct {
	vm.Reentry
	mode uint64
	// integers has the arguments that a variadic function has got in registers.
	integers [3]uint64
	// C's registers, the address to which the shared code returns, and that to which the function does.
	_ [len(preservedByC) + 2]uint64
}

var preservedByC = [...]x86.Reg{x86.RBX, x86.RBP, x86.R12, x86.R13, x86.R14, x86.R15}

// A mode is a form, and these bits.
const modeStatic, modeObject = 4, 8

// quickCall returns the start of a function, which calls the shared code.
func (f form) quickCall(mode int32, result traits) func(*generator) {
	if result&object != 0 {
		mode |= modeObject
	}
	return func(g *generator) {
		g.Mov(x86.L, x86.R10, x86.Imm(mode|int32(f)))
		g.CallLabel(g.reenter)
		declined := g.Skip(x86.NotZero)
		g.Ret()
		g.Bind(declined)
	}
}

// reentry writes the shared code, which gets a mode in R10. It sets Zero if it has made the call.
func (g *generator) reentry() {
	const plan, mode = x86.R11, x86.R10
	f := new(reentryFrame)
	field := func(at int32) x86.Operand { return x86.At(x86.RSP, at) }
	own := func(at int32) x86.Operand { return x86.At(entryLocal, at) }
	size := offset(f, &f.integers) + int32(len(f.integers))*8
	saved := [...][2]int32{
		{offset(f, &f.Older), g.local.reentry}, {offset(f, &f.NativeFrame), g.local.nativeFrame},
		{offset(f, &f.HandleFloor), g.local.handleFloor}, {offset(f, &f.HandleTop), g.local.handleTop},
	}
	decline, returned := g.NewLabel(), g.NewLabel()
	g.reenter = g.Here()
	g.checkReentry(plan, mode, decline)
	for _, r := range preservedByC {
		g.Push(r)
	}
	g.Sub(x86.Q, x86.RSP, x86.Imm(size))
	g.Lea(x86.Q, entryLocal, x86.At(env, -g.local.env))
	g.Mov(x86.Q, x86.RBX, x86.RAX)
	g.Mov(x86.Q, field(offset(f, &f.mode)), mode)
	for _, s := range saved {
		g.Mov(x86.Q, x86.RAX, own(s[1]))
		g.Mov(x86.Q, field(s[0]), x86.RAX)
	}
	g.Mov(x86.Q, x86.RAX, own(g.local.nativeFrame))
	g.MovImm(x86.RBP, int64(machine.Stubs.ReturnToInterpreter))
	g.Test(x86.Q, x86.RAX, x86.RAX)
	g.Cmov(x86.Zero, x86.Q, x86.RAX, own(g.local.callerSP))
	g.Cmov(x86.Zero, x86.Q, x86.RBP, own(g.local.callerPC))
	g.Sub(x86.Q, x86.RAX, x86.RSP)
	g.Mov(x86.Q, field(offset(f, &f.Above)), x86.RAX)
	g.Mov(x86.Q, field(offset(f, &f.PC)), x86.RBP)
	g.LeaLabel(x86.RAX, returned)
	g.Mov(x86.Q, field(offset(f, &f.Return)), x86.RAX)
	g.Mov(x86.Q, own(g.local.reentry), x86.RSP)
	g.Mov(x86.Q, own(g.local.nativeFrame), x86.Imm(0))
	g.Mov(x86.B, own(g.local.inC), x86.Imm(0))
	g.takeArguments(plan, mode)
	g.jumpFar(cFunction(machine.Stubs.CallFromHost))

	g.Bind(returned)
	for _, s := range saved {
		g.Mov(x86.Q, x86.RCX, field(s[0]))
		g.Mov(x86.Q, own(s[1]), x86.RCX)
	}
	g.Lea(x86.Q, env, own(g.local.env))
	g.Test(x86.B, field(offset(f, &f.mode)), x86.Imm(modeObject))
	primitive := g.Skip(x86.Zero)
	g.newLocal(g.Here()) // checkReentry has seen that there is room
	g.Bind(primitive)
	g.Mov(x86.Q, x86.X0, x86.RAX)
	g.Mov(x86.B, own(g.local.inC), x86.Imm(1))
	g.Mov(x86.L, own(g.local.state), x86.Imm(int32(vm.InNative)))
	g.entry(&g.leaveReentry)
	g.Add(x86.Q, x86.RSP, x86.Imm(size))
	for n := range preservedByC {
		g.Pop(preservedByC[len(preservedByC)-1-n])
	}
	g.Cmp(x86.Q, x86.RAX, x86.RAX)
	g.Ret()

	g.Bind(decline)
	g.Test(x86.Q, x86.RSP, x86.RSP)
	g.Ret()
}

// checkReentry makes the thread Running, and finds the plan and, in RAX, the method to run.
func (g *generator) checkReentry(plan, mode x86.Reg, decline x86.Label) {
	in := func(r x86.Reg, at mem.Size) x86.Operand { return x86.At(r, int32(at)) }
	declineIfZero := func(s x86.Size, r x86.Reg) {
		g.Test(s, r, r)
		g.Jump(x86.Zero, decline)
	}
	g.Mov(x86.L, x86.RAX, x86.Imm(int32(vm.Running)))
	g.Xchg(x86.L, g.own(g.local.state), x86.RAX)
	g.Mov(x86.L, x86.RAX, g.own(g.local.held))
	g.Or(x86.L, x86.RAX, g.own(g.local.exception))
	g.Or(x86.L, x86.RAX, g.own(g.local.critical))
	g.Jump(x86.NotZero, decline)
	g.Mov(x86.Q, plan, in(arg2, mem.OffsetOf(func(m *class.Method) *atomic.Pointer[class.Body] { return &m.Body })))
	declineIfZero(x86.Q, plan)
	g.Mov(x86.Q, plan, in(plan, mem.OffsetOf(func(b *class.Body) *atomic.Uint64 { return &b.Plan })))
	g.Test(x86.B, mode, x86.Imm(modeObject))
	primitive := g.Skip(x86.Zero)
	g.Mov(x86.Q, x86.RAX, g.own(g.local.handleTop))
	g.Cmp(x86.Q, x86.RAX, g.own(g.local.handleFloor))
	g.Jump(x86.Below, decline)
	g.Cmp(x86.Q, x86.RAX, g.own(g.local.handleEnd))
	g.Jump(x86.Equal, decline)
	g.Bind(primitive)

	bound, chosen := g.NewLabel(), g.NewLabel()
	g.Test(x86.B, mode, x86.Imm(modeStatic))
	virtual := g.Skip(x86.Zero)
	g.BitTest(x86.BT, x86.Q, plan, x86.Imm(planStatic))
	g.Jump(x86.AboveEqual, decline)
	g.Jump(x86.Always, bound)
	g.Bind(virtual)
	g.BitTest(x86.BT, x86.Q, plan, x86.Imm(planVirtual))
	g.Jump(x86.AboveEqual, decline)
	declineIfZero(x86.Q, arg1)
	g.loadObject()
	declineIfZero(x86.Q, x86.RAX)
	g.Mov(x86.L, x86.RAX, x86.At(x86.RAX, 0))
	g.And(x86.L, x86.RAX, x86.Imm(heap.ClassMask))
	g.Push(plan)
	g.Shift(x86.SHR, x86.Q, plan, x86.Imm(planVIndex))
	g.Movzx(x86.W, plan, plan)
	g.Cmp(x86.L, plan, x86.Imm(class.NoVIndex))
	g.Lea(x86.Q, x86.RAX, x86.Indexed(x86.RAX, plan, 4, int32(class.VTableOffset())))
	g.Pop(plan)
	g.Jump(x86.Equal, bound)
	g.Mov(x86.L, x86.RAX, x86.At(x86.RAX, 0))
	g.Jump(x86.Always, chosen)
	g.Bind(bound)
	g.Mov(x86.Q, x86.RAX, arg2)
	g.Bind(chosen)
}

// takeArguments is form.invoke, as far as a plan goes.
func (g *generator) takeArguments(plan, mode x86.Reg) {
	// The arguments are from next to end, and then from rest on.
	const next, end, rest, slot, takes = x86.R12, x86.R13, x86.R14, x86.RBP, x86.RDX
	f, list := new(reentryFrame), new(cVaList)
	for n, r := range integerArguments[len(integerArguments)-len(f.integers):] {
		g.Mov(x86.Q, x86.At(x86.RSP, offset(f, &f.integers[n])), x86.Reg(r))
	}
	g.Lea(x86.Q, slot, x86.At(entryLocal, g.local.args))
	g.Test(x86.B, mode, x86.Imm(modeStatic))
	static := g.Skip(x86.NotZero)
	g.Mov(x86.L, x86.RAX, x86.At(arg1, 0))
	g.Mov(x86.Q, x86.At(slot, 0), x86.RAX)
	g.Add(x86.Q, slot, x86.Imm(8))
	g.Bind(static)

	again, done := g.NewLabel(), g.NewLabel()
	g.Lea(x86.Q, next, x86.At(x86.RSP, offset(f, &f.integers)))
	g.Lea(x86.Q, end, x86.At(next, int32(len(f.integers))*8))
	g.Lea(x86.Q, rest, x86.At(x86.RSP, int32(mem.SizeOf[reentryFrame]())))
	g.And(x86.L, mode, x86.Imm(modeStatic-1))
	g.Cmp(x86.L, mode, x86.Imm(int32(vaList)))
	g.Jump(x86.Below, again)
	g.Mov(x86.Q, next, end)
	g.Mov(x86.Q, rest, arg3)
	g.Jump(x86.Above, again)
	g.Mov(x86.Q, end, x86.At(arg3, offset(list, &list.registers)))
	g.Mov(x86.L, next, x86.At(arg3, offset(list, &list.integerOffset)))
	g.Add(x86.Q, next, end)
	g.Add(x86.Q, end, x86.Imm(int32(savedFloats)))
	g.Mov(x86.Q, rest, x86.At(arg3, offset(list, &list.rest)))

	g.Bind(again)
	g.Mov(x86.L, takes, plan)
	g.And(x86.L, takes, x86.Imm(1<<planBits-1))
	g.Jump(x86.Zero, done)
	g.Shift(x86.SHR, x86.L, plan, x86.Imm(planBits))
	g.Cmp(x86.Q, next, end)
	g.Cmov(x86.Equal, x86.Q, next, rest)
	g.Cmov(x86.Equal, x86.Q, end, x86.RSP) // which next never reaches
	g.Mov(x86.Q, x86.RAX, x86.At(next, 0))
	g.Add(x86.Q, next, x86.Imm(8))
	for _, conversion := range [...]struct {
		takes int32
		kind  classfile.Kind
	}{{takesBoolean, classfile.Boolean}, {takesReference, classfile.Reference}} {
		g.Cmp(x86.L, takes, x86.Imm(conversion.takes))
		other := g.Skip(x86.NotEqual)
		g.resultToSlot(conversion.kind)
		g.Bind(other)
	}
	g.Mov(x86.Q, x86.At(slot, 0), x86.RAX)
	g.Shift(x86.SHR, x86.L, takes, x86.Imm(2)) // 1 for a long
	g.Lea(x86.Q, slot, x86.Indexed(slot, takes, 8, 8))
	g.Jump(x86.Always, again)
	g.Bind(done)
	for n, r := range machine.ArgRegisters {
		g.Mov(x86.Q, x86.Reg(r), x86.At(entryLocal, g.local.args+8*int32(n)))
	}
}

// adopt takes over the oldest call that machine code has made, and sets up its return to C.
func (c *call) adopt() {
	r, top, free := c.TakeReentry(), c.Top, c.Free
	result, err := c.Invoker.Adopt(c.Thread, r)
	c.Top, c.Free = top, free
	if at := mem.AddrOf(r); err == nil && mem.At[reentryFrame](at).mode&modeObject != 0 {
		result = uint64(c.newLocal(heap.Ref(result)))
	}
	c.GPR[machine.RAX], c.XMM[0] = result, result
	c.Continue(c.jni.leaveReentry, mem.AddrOf(r))
}
