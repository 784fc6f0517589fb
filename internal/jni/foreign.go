package jni

import (
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

// java.lang.foreign.Linker does the arithmetic of the calling convention itself. It gives the VM a
// method type of primitives and a place for each: see downcall.go and upcall.go.

// foreignNatives returns the natives of the foreign linker of JDK 21 and later.
func foreignNatives() []native.Class {
	const (
		abi        = "jdk/internal/foreign/abi/"
		convention = "L" + abi + "ABIDescriptor;"
		places     = "[L" + abi + "VMStorage;"
	)
	return []native.Class{
		{Name: "jdk/internal/vm/ForeignLinkerSupport", Methods: func() []native.Method {
			return []native.Method{native.Constant("isSupported0", "()Z", 1)}
		}},
		{Name: library.NativeEntryPoint.Name, Methods: func() []native.Method {
			return []native.Method{
				native.Nothing("registerNatives", "()V"),
				native.Func7("makeDowncallStub", "(Ljava/lang/invoke/MethodType;"+convention+places+places+"ZIZ)J", makeDowncall),
				// Compiled code may be bound to a stub, so it stays for the next call of its shape.
				native.Constant("freeDowncallStub0", "(J)Z", 1),
			}
		}},
		{Name: abi + "UpcallLinker", Methods: func() []native.Method {
			return []native.Method{
				native.Nothing("registerNatives", "()V"),
				native.Func5("makeUpcallStub", "(Ljava/lang/invoke/MethodHandle;"+convention+"L"+abi+"UpcallLinker$CallRegs;ZJ)J", makeUpcall),
			}
		}},
		{Name: abi + "UpcallStubs", Methods: func() []native.Method {
			return []native.Method{native.Nothing("registerNatives", "()V"), native.Func1("freeUpcallStub0", "(J)Z", freeUpcall)}
		}},
	}
}

// storageType has the library's numbers for x86-64.
type storageType int8

const (
	noStorage      storageType = -1 // an offset, which goes with the heap object before it
	integerStorage storageType = 0
	vectorStorage  storageType = 1
	stackStorage   storageType = 3
	stubStorage    storageType = 4 // for the stub's own use; the index is one of those below
)

const (
	targetAddress = iota
	returnBuffer
	capturedState
)

// storage is a register, by the processor's number, or an offset into the arguments on the stack.
type storage struct {
	in    storageType
	index int32
}

// bufferSize returns what a register takes in the buffer for a result that needs several.
func (s storage) bufferSize() int32 {
	if s.in == vectorStorage {
		return 16
	}
	return 8
}

func storagesOf(t *vm.Thread, array heap.Ref) []storage {
	list := make([]storage, array.Len())
	for n, s := range heap.Elements[heap.Ref](array) {
		if list[n].in = noStorage; s != 0 {
			list[n] = storage{heap.Get[storageType](s, t.Offset(library.StorageType)), t.GetInt(s, library.StorageIndex)}
		}
	}
	return list
}

// kindsOf returns the kinds of a java.lang.invoke.MethodType.
func kindsOf(t *vm.Thread, methodType heap.Ref) (parameters []classfile.Kind, result classfile.Kind) {
	kindOf := func(mirror heap.Ref) classfile.Kind { return classfile.KindOf(mirror.Described().Descriptor()) }
	for _, p := range heap.Elements[heap.Ref](t.GetRef(methodType, library.MethodTypeParameters)) {
		parameters = append(parameters, kindOf(p))
	}
	return parameters, kindOf(t.GetRef(methodType, library.MethodTypeResult))
}
