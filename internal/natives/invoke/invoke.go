// Package invoke holds the natives of java.lang.invoke.
//
// The library builds method handles out of bytecode that it generates, and asks the VM only to
// name members. A resolved MemberName holds the class.Entry of its member, which the linkers of
// class.Linker call through; its declaring class keeps that entry alive. Call sites and constants
// are linked in package loader. Start reading at resolve.
package invoke

import (
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

const memberName = "Ljava/lang/invoke/MemberName;"

// Natives lists the package's native methods, for all supported releases.
func Natives() []native.Class {
	return []native.Class{
		{Name: "java/lang/invoke/MethodHandleNatives", Methods: linkingNatives},
		{Name: "java/lang/invoke/LambdaProxyClassArchive", Methods: archiveNatives},
		{Name: "java/lang/invoke/MethodHandle", Methods: methodHandleNatives},
		{Name: "java/lang/invoke/VarHandle", Methods: varHandleNatives},
	}
}

func linkingNatives() []native.Method {
	const setTarget = "(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V"
	return []native.Method{
		native.Nothing("registerNatives", "()V"),
		native.Proc2("init", "("+memberName+"Ljava/lang/Object;)V", initFromReflection),
		native.Proc1("expand", "("+memberName+")V", expand),
		native.Func4("resolve", "("+memberName+"Ljava/lang/Class;IZ)"+memberName, resolve),
		native.Func7("getMembers", "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;ILjava/lang/Class;I["+memberName+")I", members),
		native.Func1("objectFieldOffset", "("+memberName+")J", fieldOffset),
		native.Func1("staticFieldOffset", "("+memberName+")J", fieldOffset),
		native.Func1("staticFieldBase", "("+memberName+")Ljava/lang/Object;", fieldBase),
		native.Func1("getMemberVMInfo", "("+memberName+")Ljava/lang/Object;", memberInfo),
		native.Proc2("setCallSiteTargetNormal", setTarget, setCallSiteTarget),
		native.Proc2("setCallSiteTargetVolatile", setTarget, setCallSiteTarget),
		// Code that depends on a call site's target keeps the site alive, so there is nothing to clear.
		native.Nothing("clearCallSiteContext", "(Ljava/lang/invoke/MethodHandleNatives$CallSiteContext;)V"),
		// A VM may offer its constants for the library to check. Only debug builds of HotSpot do.
		native.Constant("getNamedCon", "(I[Ljava/lang/Object;)I", 0),
		// The library asks only if the VM gives it indexes in place of the arguments themselves.
		refuse("copyOutBootstrapArguments", "(Ljava/lang/Class;[III[Ljava/lang/Object;IZLjava/lang/Object;)V",
			library.InternalError, "bootstrap arguments are always passed by value"),
	}
}

// archiveNatives describes an archive that holds no lambda classes and takes none.
func archiveNatives() []native.Method {
	const methodType = "Ljava/lang/invoke/MethodType;"
	const key = "Ljava/lang/Class;Ljava/lang/String;" + methodType + methodType + memberName + methodType
	return []native.Method{
		native.Nothing("addToArchive", "("+key+"Ljava/lang/Class;)V"),
		native.Constant("findFromArchive", "("+key+")Ljava/lang/Class;", 0),
	}
}

// The declarations of signature-polymorphic methods run only if reflection or JNI calls them.

func methodHandleNatives() (methods []native.Method) {
	for _, name := range []string{"invoke", "invokeExact", "invokeBasic", "linkToVirtual", "linkToStatic", "linkToSpecial", "linkToInterface", "linkToNative"} {
		methods = append(methods, refuse(name, "([Ljava/lang/Object;)Ljava/lang/Object;",
			library.UnsupportedOperationException, "MethodHandle."+name+" cannot be invoked reflectively"))
	}
	return methods
}

func varHandleNatives() (methods []native.Method) {
	add := func(result, name string, orders ...string) {
		for _, order := range append(orders, "") {
			methods = append(methods, refuse(name+order, "([Ljava/lang/Object;)"+result,
				library.UnsupportedOperationException, "VarHandle access mode methods cannot be invoked reflectively"))
		}
	}
	add("Ljava/lang/Object;", "get", "Volatile", "Opaque", "Acquire")
	add("V", "set", "Volatile", "Opaque", "Release")
	add("Z", "compareAndSet")
	add("Z", "weakCompareAndSet", "Plain", "Acquire", "Release")
	for _, name := range []string{"compareAndExchange", "getAndSet", "getAndAdd", "getAndBitwiseOr", "getAndBitwiseAnd", "getAndBitwiseXor"} {
		add("Ljava/lang/Object;", name, "Acquire", "Release")
	}
	return methods
}

func refuse(name, descriptor string, exception *library.Class, message string) native.Method {
	return native.Raw(name, descriptor, func(t *vm.Thread, _ []uint64) (uint64, error) { return 0, t.Throw(exception, message) })
}

// setCallSiteTarget is a volatile write, which serves for a plain one too.
func setCallSiteTarget(t *vm.Thread, site, target vm.Handle) error {
	if t.Optimizer != nil {
		t.Optimizer.SetTarget(t, site, target)
	} else {
		site.Ref().SetVolatileRef(t.Offset(library.CallSiteTarget), target.Ref())
	}
	return nil
}
