package jni

import (
	x86 "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// This file goes on from quick.go, with the functions that allocate or that deal in references.

// known is what the machine code needs of classes that are loaded after it is written. Go fills each
// part in when it first serves a function that has a use for it; until then the part is 0.
type known struct {
	arrayClasses             [classfile.Reference]uint32
	stringClass              uint32
	stringValue, stringCoder uint32 // offsets, which are set before stringClass
	bufferConstructor        uint32
}

func (k *known) noteArray(array heap.Ref) {
	if array != 0 {
		k.arrayClasses[array.Class().Kind] = uint32(mem.AddrOf(array.Class()))
	}
}

func (k *known) noteString(t *vm.Thread, s heap.Ref) {
	if s != 0 && k.stringClass == 0 {
		k.noteArray(t.GetRef(s, library.StringValue))
		k.stringValue, k.stringCoder = uint32(t.Offset(library.StringValue)), uint32(t.Offset(library.StringCoder))
		k.stringClass = uint32(mem.AddrOf(s.Class()))
	}
}

func (g *generator) loadKnown(to x86.Reg, part *uint32, unknown x86.Label) {
	g.MovImm(to, int64(mem.AddrOf(part)))
	g.Mov(x86.L, to, x86.At(to, 0))
	g.Test(x86.L, to, to)
	g.Jump(x86.Zero, unknown)
}

// loadRef is Handle.Ref, and sets Zero for null.
func (g *generator) loadRef(to, handle x86.Reg) {
	g.Mov(x86.Q, to, handle)
	g.Test(x86.Q, to, to)
	null := g.Skip(x86.Zero)
	g.Mov(x86.L, to, x86.At(to, 0))
	g.Test(x86.L, to, to)
	g.Bind(null)
}

// roomy is running for a body that needs the thread in R15, as the macro assembler does, and RBX,
// RBP, R12 and R13 for itself. The stack is aligned for a call.
func (g *generator) roomy(body func(slow x86.Label)) {
	g.running(func(slow x86.Label) {
		giveUp := g.NewLabel()
		g.preserving(func() {
			g.Lea(x86.Q, entryLocal, x86.At(env, -g.local.env))
			body(giveUp)
			g.Cmp(x86.Q, x86.RSP, x86.RSP)
			served := g.Skip(x86.Always)
			g.Bind(giveUp)
			g.Test(x86.Q, x86.RSP, x86.RSP)
			g.Bind(served)
		}, entryLocal, x86.RBX, x86.RBP, x86.R12, x86.R13)
		g.Jump(x86.NotEqual, slow)
	})
}

// newInstance makes an object of the class in c, if that needs only memory.
func (g *generator) newInstance(to, c x86.Reg, slow x86.Label) {
	g.Mov(x86.L, x86.R10, x86.At(c, masm.ClassQuickSize))
	g.Test(x86.L, x86.R10, x86.R10)
	g.Jump(x86.Zero, slow)
	g.Emitter.Allocate(to, x86.R10, slow)
	g.Mov(x86.L, x86.At(to, 0), c)
	g.Compress(to)
}

// newArray leaves in R11 the address of a new array.
func (g *generator) newArray(kind classfile.Kind, length x86.Reg, slow x86.Label) {
	g.loadKnown(x86.RAX, &g.data.arrayClasses[kind], slow)
	g.Mov(x86.L, x86.R10, length)
	g.Lea(x86.Q, x86.R10, x86.Scaled(x86.R10, kind.Size(), 0))
	g.AllocateArray(x86.RAX, length, slow)
}

func (k typed) quickNewArray(g *generator) {
	g.roomy(func(slow x86.Label) {
		g.newArray(classfile.Kind(k), arg1, slow)
		g.Mov(x86.Q, x86.RAX, x86.R11)
		g.Compress(x86.RAX)
		g.newLocal(slow)
	})
}

// copyASCII copies bytes, and goes to other at one that modified UTF-8 does not write as itself.
// It changes R10 and R11.
func (g *generator) copyASCII(to, from func(index x86.Reg) x86.Operand, length x86.Reg, other x86.Label) {
	const index, char = x86.R10, x86.R11
	g.Mov(x86.L, index, length)
	next := g.Here()
	g.Sub(x86.L, index, x86.Imm(1))
	done := g.Skip(x86.Below)
	g.Movzx(x86.B, char, from(index))
	g.Mov(x86.B, to(index), char)
	g.Test(x86.B, char, char)
	g.Jump(x86.Greater, next)
	g.Jump(x86.Always, other)
	g.Bind(done)
}

func bytesAt(base x86.Reg, offset mem.Size) func(x86.Reg) x86.Operand {
	return func(index x86.Reg) x86.Operand { return x86.Indexed(base, index, 1, int32(offset)) }
}

// maxQuickText is the length beyond which Go, which copies in blocks, is no slower.
const maxQuickText = 256

// stringField returns a field of the String at the address in RAX.
func (g *generator) stringField(offset *uint32, slow x86.Label) x86.Operand {
	g.loadKnown(x86.R10, offset, slow)
	return x86.Indexed(x86.RAX, x86.R10, 1, 0)
}

func (g *generator) quickNewStringUTF() {
	const length, c, value = x86.RBX, x86.RBP, x86.R12
	g.roomy(func(slow x86.Label) {
		g.loadKnown(c, &g.data.stringClass, slow)
		g.Test(x86.Q, arg1, arg1)
		g.Jump(x86.Zero, slow)
		g.MovImm(length, -1)
		next := g.Here()
		g.Add(x86.Q, length, x86.Imm(1))
		g.Cmp(x86.L, length, x86.Imm(maxQuickText))
		g.Jump(x86.Above, slow)
		g.Cmp(x86.B, x86.Indexed(arg1, length, 1, 0), x86.Imm(0))
		g.Jump(x86.Greater, next)
		g.Jump(x86.Less, slow)
		g.newArray(classfile.Byte, length, slow)
		g.Mov(x86.Q, value, x86.R11)
		g.copyASCII(bytesAt(value, heap.ElementsOffset), bytesAt(arg1, 0), length, slow)
		g.Compress(value)
		g.newInstance(x86.R13, c, slow)
		g.Address(x86.RAX, x86.R13)
		g.Mov(x86.L, g.stringField(&g.data.stringValue, slow), value)
		g.MarkObject(x86.R13)
		g.Mov(x86.L, x86.RAX, x86.R13)
		g.newLocal(slow)
	})
}

// loadString puts in value the address of the bytes of the String in the first argument, and in R11 its coder.
func (g *generator) loadString(value x86.Reg, slow x86.Label) {
	g.loadKnown(x86.R10, &g.data.stringClass, slow)
	g.loadRef(x86.RAX, arg1)
	g.Jump(x86.Zero, slow)
	g.Address(x86.RAX, x86.RAX)
	g.Movzx(x86.B, x86.R11, g.stringField(&g.data.stringCoder, slow))
	g.Mov(x86.L, value, g.stringField(&g.data.stringValue, slow))
	g.Address(value, value)
}

func (g *generator) quickStringLength() {
	g.running(func(slow x86.Label) {
		g.loadString(x86.RAX, slow)
		g.Mov(x86.L, x86.RAX, x86.At(x86.RAX, int32(heap.LengthOffset)))
		g.Test(x86.L, x86.R11, x86.R11)
		narrow := g.Skip(x86.Zero)
		g.Shift(x86.SHR, x86.L, x86.RAX, x86.Imm(1))
		g.Bind(narrow)
	})
}

func (g *generator) quickStringUTFChars() {
	const length, value = x86.RBX, x86.RBP
	callC := func(f cFunction, argument x86.Operand) {
		g.preserving(func() {
			g.Lea(x86.Q, x86.RDI, argument)
			g.callFar(f)
		}, env, arg1, arg2, arg3)
	}
	g.roomy(func(slow x86.Label) {
		other := g.NewLabel()
		g.loadString(value, slow)
		g.Test(x86.L, x86.R11, x86.R11)
		g.Jump(x86.NotZero, slow)
		g.Mov(x86.L, length, x86.At(value, int32(heap.LengthOffset)))
		g.Cmp(x86.L, length, x86.Imm(maxQuickText))
		g.Jump(x86.Above, slow)
		callC(g.libc.malloc, x86.At(length, 1))
		g.Test(x86.Q, x86.RAX, x86.RAX)
		g.Jump(x86.Zero, slow)
		g.copyASCII(bytesAt(x86.RAX, 0), bytesAt(value, heap.ElementsOffset), length, other)
		g.Mov(x86.B, x86.Indexed(x86.RAX, length, 1, 0), x86.Imm(0))
		g.reportCopy(true)
		done := g.Skip(x86.Always)
		g.Bind(other)
		callC(g.libc.free, x86.At(x86.RAX, 0))
		g.Jump(x86.Always, slow)
		g.Bind(done)
	})
}

func (g *generator) quickIsSameObject() {
	g.running(func(x86.Label) {
		g.loadRef(x86.R10, arg1)
		g.loadRef(x86.R11, arg2)
		g.MovImm(x86.RAX, 0)
		g.Cmp(x86.L, x86.R10, x86.R11)
		g.Set(x86.Equal, x86.RAX)
	})
}

func (g *generator) quickNewLocalRef() {
	g.running(func(slow x86.Label) {
		g.loadRef(x86.RAX, arg1)
		g.newLocal(slow)
	})
}

func (g *generator) quickEnsureLocalCapacity() {
	g.Cmp(x86.L, arg1, x86.Imm(maxLocalCapacity))
	refused := g.Skip(x86.Above)
	g.returnConstant(0)
	g.Bind(refused)
}

func (g *generator) quickObjectClass() {
	g.running(func(slow x86.Label) {
		g.loadObject()
		g.LoadClass(x86.RAX, x86.At(x86.RAX, 0))
		g.LoadMirror(x86.RAX, x86.RAX)
		g.newLocal(slow)
	})
}

func (g *generator) quickSetObjectField() {
	g.running(func(x86.Label) {
		g.loadRef(x86.R11, arg3)
		g.Mov(x86.L, g.fieldAccess(), x86.R11)
		g.Compress(x86.RAX)
		g.MarkObject(x86.RAX)
	})
}

// element returns the element of an array of references that a function names, by way of RAX.
func (g *generator) element(slow x86.Label) x86.Operand {
	g.loadObject()
	g.Mov(x86.L, x86.R10, arg2)
	g.Cmp(x86.L, x86.R10, x86.At(x86.RAX, int32(heap.LengthOffset)))
	g.Jump(x86.AboveEqual, slow)
	return x86.Indexed(x86.RAX, x86.R10, int(heap.RefSize), int32(heap.ElementsOffset))
}

func (g *generator) quickGetElement() {
	g.running(func(slow x86.Label) {
		g.Mov(x86.L, x86.RAX, g.element(slow))
		g.newLocal(slow)
	})
}

// quickSetElement stores what is of exactly the array's component type, or anything in an Object[].
func (g *generator) quickSetElement() {
	var c class.Class
	const slot, value, component = x86.RBX, x86.RBP, x86.R12
	g.roomy(func(slow x86.Label) {
		g.Lea(x86.Q, slot, g.element(slow))
		g.LoadClass(component, x86.At(x86.RAX, 0))
		g.Mov(x86.Q, component, x86.At(component, masm.ClassComponent))
		g.loadRef(value, arg3)
		null := g.Skip(x86.Zero)
		g.Cmp(x86.B, x86.At(component, offset(&c, &c.Depth)), x86.Imm(0))
		anything := g.Skip(x86.Equal)
		g.LoadClass(x86.RAX, g.Field(value, 0))
		g.Cmp(x86.L, x86.RAX, component)
		g.Jump(x86.NotEqual, slow)
		g.Bind(null)
		g.Bind(anything)
		g.Mov(x86.L, x86.At(slot, 0), value)
		g.MarkSlot(slot)
	})
}
