// Package intrinsic has machine code for the methods of the class library that are too hot to
// cross to Go for, or that vector instructions do much faster than their bytecode.
//
// An intrinsic is only the common case of its method. It makes no frame and reaches no safepoint.
// On anything unusual it declines: it goes on to the code that follows it, which is the method's
// compiled bytecode or a call of its Go native. A fault declines too, so most null checks are
// left out. Until it is past declining, an intrinsic keeps the stack pointer and the arguments as
// they came, and does nothing that may not be done twice. RAX, RBX, RBP and R14 are free.
package intrinsic

import (
	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/vm"
)

// generator emits one intrinsic.
type generator struct {
	*masm.Emitter
	vm      *vm.VM
	method  *class.Method
	decline Label
}

type intrinsic func(*generator)

// Emit emits the intrinsic of a method, and reports whether it has one.
func Emit(m *masm.Emitter, v *vm.VM, method *class.Method) bool {
	emit := find(method)
	if emit == nil {
		return false
	}
	g := &generator{Emitter: m, vm: v, method: method, decline: m.NewLabel()}
	m.Data(5, 0x0000441f0f) // a no-operation that code.Method.Redirect can overwrite
	emit(g)
	m.Bind(g.decline)
	return true
}

// Has reports whether a method has an intrinsic.
func Has(m *class.Method) bool { return find(m) != nil }

func find(m *class.Method) intrinsic {
	switch {
	case m.Linker != class.NoLinker:
		return (*generator).linker
	case m.Class.Loader.ID != 0:
		return nil
	case m.Flags&class.Substituted != 0:
		return (*generator).mathFunction
	}
	switch m.Class.Name {
	case "jdk/internal/misc/Unsafe":
		return findUnsafe(m)
	case "java/lang/StringLatin1", "java/lang/StringUTF16", "java/lang/StringCoding", "jdk/internal/util/ArraysSupport",
		"java/util/Arrays", "sun/nio/cs/ISO_8859_1$Encoder":
		return findLoop(m)
	}
	if kernel := findKernel(m); kernel != nil {
		return kernel
	}
	if m.IsNative() {
		return findNative(m)
	}
	return nil
}

// returnIf returns whether the flags meet a condition.
func (g *generator) returnIf(c Cond) {
	g.Set(c, RAX)
	g.Movzx(B, RAX, RAX)
	g.Ret()
}

// getField loads a library field of 4 bytes.
func (g *generator) getField(dst, object Reg, f *library.Field) {
	g.Mov(L, dst, g.Field(object, g.vm.Offset(f)))
}

// linker goes on to the method that a call through a method handle is for; see class.Linker.
func (g *generator) linker() {
	if g.method.Linker == class.InvokeBasic {
		g.getField(RAX, masm.Arg(0), library.MethodHandleForm)
		g.getField(RAX, RAX, library.LambdaFormEntry)
	} else {
		g.Mov(L, RAX, masm.Arg(int(g.method.ArgSlots)-1))
	}
	if g.method.Linker == class.LinkToNative {
		g.Mov(L, RBX, g.Field(RAX, g.vm.Offset(library.DowncallEntry)))
		g.Jmp(masm.Callee)
		return
	}
	g.Mov(Q, RAX, g.Field(RAX, g.vm.Offset(library.MemberNameEntry)))
	if g.method.Linker != class.InvokeBasic && g.method.Name != "linkToStatic" {
		g.Test(L, masm.Arg(0), masm.Arg(0))
		g.Jump(Zero, g.decline)
	}
	if g.method.Linker == class.LinkToDispatch {
		g.JumpTo(Always, g.Stubs.Dispatch)
		return
	}
	g.LoadEntryMethod()
	g.Jmp(masm.Callee)
}
