// Package lang has the natives at the root of the library: Object, System, Runtime, strings and
// numbers, stack traces, and what the library asks the VM about itself.
package lang

import (
	"math"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Natives lists the package's native methods.
func Natives() []native.Class {
	one := func(name string, methods func() []native.Method) native.Class {
		return native.Class{Name: name, Methods: methods}
	}
	return []native.Class{
		one("java/lang/Object", objectNatives),
		one("java/lang/String", stringNatives),
		one("java/lang/StringUTF16", utf16Natives),
		one("java/lang/Float", floatNatives),
		one("java/lang/Double", doubleNatives),
		one("java/lang/Math", substitutedMath),
		one("java/lang/StrictMath", mathNatives),
		one("java/lang/System", systemNatives),
		one("java/lang/Runtime", runtimeNatives),
		one("java/lang/Throwable", throwableNatives),
		one("java/lang/NullPointerException", nullPointerNatives),
		one("java/lang/StackTraceElement", elementNatives),
		one("jdk/internal/util/SystemProps$Raw", propertyNatives),
		one("jdk/internal/misc/VM", vmNatives),
		one("jdk/internal/misc/CDS", archiveNatives),
		one("jdk/internal/misc/PreviewFeatures", previewNatives),
		one("jdk/internal/platform/CgroupMetrics", containerNatives),
		one("jdk/internal/vm/VMSupport", supportNatives),
		one("sun/rmi/transport/GC", remoteCollectorNatives),
		one("jdk/internal/vm/vector/VectorSupport", vectorNatives),
	}
}

func objectNatives() []native.Method {
	return []native.Method{
		native.Func1("getClass", "()Ljava/lang/Class;", func(_ *vm.Thread, r heap.Ref) (*class.Class, error) { return r.Class(), nil }),
		native.Func1("hashCode", "()I", identityHash),
		native.Func1("clone", "()Ljava/lang/Object;", clone),
	}
}

func identityHash(t *vm.Thread, r heap.Ref) (int32, error) {
	if r == 0 {
		return 0, nil
	}
	return t.IdentityHash(r), nil
}

func clone(t *vm.Thread, original vm.Handle) (heap.Ref, error) {
	c := original.Class()
	if c.IsArray() {
		array, err := t.NewArray(c, original.Len())
		if err == nil {
			heap.CopyElements(array, 0, original.Ref(), 0, array.Len())
		}
		return array, err
	}
	if c.Flags&class.Cloneable == 0 || c.Shape.IsReference() {
		return 0, t.Throw(library.CloneNotSupportedException, c.ExternalName())
	}
	object, err := t.NewInstance(c)
	if err == nil {
		heap.CopyFields(object, original.Ref())
	}
	return object, err
}

func stringNatives() []native.Method {
	return []native.Method{
		native.Func1("intern", "()Ljava/lang/String;", func(t *vm.Thread, s heap.Ref) (heap.Ref, error) { return t.InternString(s), nil }),
	}
}

func utf16Natives() []native.Method {
	return []native.Method{native.Constant("isBigEndian", "()Z", 0)}
}

// sameBits converts between a number and its bits, which a slot holds alike.
func sameBits(_ *vm.Thread, args []uint64) (uint64, error) { return args[0], nil }

func floatNatives() []native.Method {
	return []native.Method{native.Raw("floatToRawIntBits", "(F)I", sameBits), native.Raw("intBitsToFloat", "(I)F", sameBits)}
}

func doubleNatives() []native.Method {
	return []native.Method{native.Raw("doubleToRawLongBits", "(D)J", sameBits), native.Raw("longBitsToDouble", "(J)D", sameBits)}
}

// mathNatives has only the function whose result IEEE 754 fixes. The others must match fdlibm bit
// for bit, so they are the JDK's.
func mathNatives() []native.Method {
	return []native.Method{
		native.Func1("sqrt", "(D)D", func(_ *vm.Thread, x float64) (float64, error) { return math.Sqrt(x), nil }),
	}
}
