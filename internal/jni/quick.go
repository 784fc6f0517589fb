package jni

import (
	x86 "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/vm"
)

// This file holds machine code for the usual case of the JNI functions that files, sockets and zip
// call all the time. Code that meets another case leaves the arguments as they were and falls off
// its end, to the function in Go. Until then it changes only RAX, R10 and R11.

// The arguments of a JNI function.
const env, arg1, arg2, arg3, arg4 = x86.RDI, x86.RSI, x86.RDX, x86.RCX, x86.R8

// own returns a field of the thread's vm.Local.
func (g *generator) own(field int32) x86.Operand { return x86.At(env, field-g.local.env) }

// running writes a function whose body may touch objects. Its result is in RAX or X0. It is
// Thread.LeaveSafe and EnterSafe around the body, but leaves all waiting to Go.
func (g *generator) running(body func(slow x86.Label)) {
	slow := g.NewLabel()
	g.leaveSafe(slow)
	body(slow)
	g.enterSafe()
	g.Ret()
	g.Bind(slow)
}

func (g *generator) leaveSafe(held x86.Label) {
	g.MovImm(x86.RAX, int64(vm.Running))
	g.Xchg(x86.L, g.own(g.local.state), x86.RAX)
	g.Cmp(x86.L, g.own(g.local.held), x86.Imm(0))
	g.Jump(x86.NotEqual, held)
}

func (g *generator) enterSafe() {
	g.Cmp(x86.L, g.own(g.local.critical), x86.Imm(0))
	critical := g.Skip(x86.NotEqual)
	g.Mov(x86.L, g.own(g.local.state), x86.Imm(int32(vm.InNative)))
	g.Bind(critical)
}

// loadObject puts in RAX the address of the object in the first argument.
func (g *generator) loadObject() {
	g.Mov(x86.L, x86.RAX, x86.At(arg1, 0))
	g.Shift(x86.SHL, x86.Q, x86.RAX, x86.Imm(int32(heap.AlignmentShift())))
}

// fieldAccess returns the instance field that a Get or Set function names.
func (g *generator) fieldAccess() x86.Operand {
	var f class.Field
	g.loadObject()
	g.Mov(x86.L, x86.R10, x86.At(arg2, offset(&f, &f.Offset)))
	return x86.Indexed(x86.RAX, x86.R10, 1, 0)
}

func (k typed) size() x86.Size { return x86.Size(classfile.Kind(k).Size()) }

func (k typed) quickGetField(g *generator) {
	g.running(func(slow x86.Label) {
		switch kind, field := classfile.Kind(k), g.fieldAccess(); kind {
		case classfile.Reference:
			g.Mov(x86.L, x86.RAX, field)
			g.newLocal(slow)
		case classfile.Float, classfile.Double:
			g.Mov(k.size(), x86.X0, field)
		case classfile.Boolean, classfile.Char:
			g.Movzx(k.size(), x86.RAX, field)
		case classfile.Byte, classfile.Short:
			g.Movsx(x86.L, k.size(), x86.RAX, field)
		default:
			g.Mov(k.size(), x86.RAX, field)
		}
	})
}

func (k typed) quickSetField(g *generator) {
	g.running(func(x86.Label) {
		value := arg3
		if isFloating(classfile.Kind(k)) {
			value = x86.X0
		} else if classfile.Kind(k) == classfile.Boolean {
			g.And(x86.L, value, x86.Imm(1))
		}
		g.Mov(k.size(), g.fieldAccess(), value)
	})
}

// needHandle puts in R10 the place for a new local reference.
func (g *generator) needHandle(slow x86.Label) {
	g.Mov(x86.Q, x86.R10, g.own(g.local.handleTop))
	g.Cmp(x86.Q, x86.R10, g.own(g.local.handleFloor))
	g.Jump(x86.Below, slow)
	g.Cmp(x86.Q, x86.R10, g.own(g.local.handleEnd))
	g.Jump(x86.Equal, slow)
}

// newLocal turns the heap.Ref in RAX into a local reference.
func (g *generator) newLocal(slow x86.Label) {
	g.Test(x86.L, x86.RAX, x86.RAX)
	null := g.Skip(x86.Zero)
	g.needHandle(slow)
	g.Mov(x86.L, x86.At(x86.R10, 0), x86.RAX)
	g.Add(x86.Q, g.own(g.local.handleTop), x86.Imm(int32(heap.RefSize)))
	g.Mov(x86.Q, x86.RAX, x86.R10)
	g.Bind(null)
}

// quickDeleteLocalRef drops the newest handle. That needs no change of state: a collector that has
// seen the handle already just keeps its object a little longer.
func (g *generator) quickDeleteLocalRef() {
	g.Lea(x86.Q, x86.RAX, x86.At(arg1, int32(heap.RefSize)))
	g.Cmp(x86.Q, x86.RAX, g.own(g.local.handleTop))
	older := g.Skip(x86.NotEqual)
	g.Cmp(x86.Q, arg1, g.own(g.local.handleFloor))
	outside := g.Skip(x86.Below)
	g.Mov(x86.Q, g.own(g.local.handleTop), arg1)
	g.Ret()
	g.Bind(older)
	g.Bind(outside)
}

// quickIfNoException returns 0 unless an exception is pending, which a collector cannot change.
func (g *generator) quickIfNoException() {
	g.Mov(x86.L, x86.RAX, g.own(g.local.exception))
	g.Test(x86.L, x86.RAX, x86.RAX)
	pending := g.Skip(x86.NotZero)
	g.Ret()
	g.Bind(pending)
}

func (g *generator) quickArrayLength() {
	g.running(func(x86.Label) {
		g.loadObject()
		g.Mov(x86.L, x86.RAX, x86.At(x86.RAX, int32(heap.LengthOffset)))
	})
}

func (g *generator) quickGetCritical() {
	g.running(func(x86.Label) {
		g.loadObject()
		g.Add(x86.Q, x86.RAX, x86.Imm(int32(heap.ElementsOffset)))
		g.Add(x86.L, g.own(g.local.critical), x86.Imm(1))
		g.reportCopy(false)
	})
}

func (g *generator) reportCopy(isCopy bool) {
	g.Test(x86.Q, arg2, arg2)
	notAsked := g.Skip(x86.Zero)
	g.Mov(x86.B, x86.At(arg2, 0), x86.Imm(int32(boolean(isCopy))))
	g.Bind(notAsked)
}

// releaseCritical is the whole of ReleasePrimitiveArrayCritical.
func (g *generator) releaseCritical() {
	g.Cmp(x86.L, g.own(g.local.critical), x86.Imm(0))
	unmatched := g.Skip(x86.Equal)
	g.Sub(x86.L, g.own(g.local.critical), x86.Imm(1))
	g.Bind(unmatched)
	g.enterSafe()
	g.Ret()
}

func (k typed) quickGetRegion(g *generator) { k.quickRegion(g, x86.RSI, x86.RDI) }
func (k typed) quickSetRegion(g *generator) { k.quickRegion(g, x86.RDI, x86.RSI) }

// quickRegion calls memmove with the array and C's buffer in the given registers.
func (k typed) quickRegion(g *generator, array, buffer x86.Reg) {
	const start, length = x86.R10, x86.R11
	scale := int(k.size())
	g.running(func(slow x86.Label) {
		g.loadObject()
		g.Mov(x86.L, start, arg2)
		g.Mov(x86.L, x86.R11, x86.At(x86.RAX, int32(heap.LengthOffset)))
		g.Sub(x86.L, x86.R11, start) // unsigned, so that what is negative is too large
		g.Jump(x86.Below, slow)
		g.Cmp(x86.L, x86.R11, arg3)
		g.Jump(x86.Below, slow)
		g.preserving(func() {
			g.Mov(x86.L, length, arg3)
			g.Lea(x86.Q, x86.RDX, x86.Scaled(length, scale, 0))
			g.Lea(x86.Q, array, x86.Indexed(x86.RAX, start, scale, int32(heap.ElementsOffset)))
			g.Mov(x86.Q, buffer, arg4)
			g.callFar(g.libc.memmove)
		}, env)
	})
}
