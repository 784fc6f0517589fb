// Package rawmem serves jdk.internal.misc.Unsafe and the natives around it: Java's access to memory
// by address.
//
// An address is a base object and an offset. With a null base the offset is absolute, and the
// memory may be a mapped file that has shrunk: such a fault becomes an InternalError. Any other
// bad address is a fatal error, as in HotSpot. Parking is in package threads.
package rawmem

import (
	"slices"
	"syscall"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/natives/reflection"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Natives returns the package's native methods.
func Natives() []native.Class {
	return []native.Class{
		{Name: "jdk/internal/misc/Unsafe", Methods: func() []native.Method {
			return slices.Concat(accessNatives(), blockNatives(), classNatives())
		}},
		{Name: "jdk/internal/misc/ScopedMemoryAccess", Methods: scopeNatives},
		{Name: "java/util/concurrent/atomic/AtomicLong", Methods: func() []native.Method {
			return []native.Method{native.Constant("VMSupportsCS8", "()Z", 1)}
		}},
	}
}

// SetConstants initializes UnsafeConstants and fills it in. It must come before any use of Unsafe.
// BIG_ENDIAN stays false, and a DATA_CACHE_LINE_FLUSH_SIZE of 0 says that there is no write-back.
func SetConstants(t *vm.Thread) error {
	c, err := t.InitializedClass(library.UnsafeConstants)
	if err != nil {
		return err
	}
	statics := heap.MirrorOf(c)
	t.SetInt(statics, library.UnsafeAddressSize, int32(mem.Word))
	t.SetInt(statics, library.UnsafePageSize, int32(mem.Page))
	t.SetBool(statics, library.UnsafeUnalignedAccess, true)
	return nil
}

func classNatives() []native.Method {
	return []native.Method{
		native.Nothing("registerNatives", "()V"),
		native.Func2("objectFieldOffset0", "(Ljava/lang/reflect/Field;)J", func(t *vm.Thread, _, field heap.Ref) (int64, error) {
			return offsetOf(t, field, false)
		}),
		native.Func2("staticFieldOffset0", "(Ljava/lang/reflect/Field;)J", func(t *vm.Thread, _, field heap.Ref) (int64, error) {
			return offsetOf(t, field, true)
		}),
		native.Func2("staticFieldBase0", "(Ljava/lang/reflect/Field;)Ljava/lang/Object;", func(t *vm.Thread, _, field heap.Ref) (*class.Class, error) {
			declarer := reflection.FieldOf(t.VM, field).Class
			_, err := offsetOf(t, field, true)
			return declarer, err
		}),
		native.Func3("objectFieldOffset1", "(Ljava/lang/Class;Ljava/lang/String;)J", offsetByName),
		native.Func2("arrayBaseOffset0", "(Ljava/lang/Class;)I", func(t *vm.Thread, _ heap.Ref, c *class.Class) (int32, error) {
			return int32(heap.ElementsOffset), requireArray(t, c)
		}),
		native.Func2("arrayIndexScale0", "(Ljava/lang/Class;)I", func(t *vm.Thread, _ heap.Ref, c *class.Class) (int32, error) {
			return 1 << c.ElementShift, requireArray(t, c)
		}),
		native.Func2("shouldBeInitialized0", "(Ljava/lang/Class;)Z", func(_ *vm.Thread, _ heap.Ref, c *class.Class) (bool, error) {
			return !c.IsInitialized(), nil
		}),
		native.Proc2("ensureClassInitialized0", "(Ljava/lang/Class;)V", func(t *vm.Thread, _ heap.Ref, c *class.Class) error {
			return t.Initialize(c)
		}),
		native.Func2("allocateInstance", "(Ljava/lang/Class;)Ljava/lang/Object;", allocateInstance),
		native.Func7("defineClass0", "(Ljava/lang/String;[BIILjava/lang/ClassLoader;Ljava/security/ProtectionDomain;)Ljava/lang/Class;", defineClass),
		native.Proc2("throwException", "(Ljava/lang/Throwable;)V", func(t *vm.Thread, _, exception heap.Ref) error {
			if exception == 0 {
				return t.Throw(library.NullPointerException, "")
			}
			return t.ThrowObject(exception)
		}),
		native.Func3("getLoadAverage0", "([DI)I", loadAverage),
	}
}

func offsetOf(t *vm.Thread, field heap.Ref, static bool) (int64, error) {
	f := reflection.FieldOf(t.VM, field)
	if f.IsStatic() != static {
		return 0, t.Throw(library.IllegalArgumentException, "")
	}
	return int64(f.Offset), nil
}

func offsetByName(t *vm.Thread, _ heap.Ref, c *class.Class, name heap.Ref) (int64, error) {
	text := t.ModifiedUTF8(name)
	f := c.DeclaredField(text, "")
	if f == nil || f.Injected {
		return 0, t.Throw(library.InternalError, text)
	}
	return int64(f.Offset), nil
}

func requireArray(t *vm.Thread, c *class.Class) error {
	if c.IsArray() {
		return nil
	}
	return t.Throw(library.IllegalArgumentException, "not an array class: "+c.ExternalName())
}

func allocateInstance(t *vm.Thread, _ heap.Ref, c *class.Class) (heap.Ref, error) {
	switch {
	case c.IsPrimitive():
		return 0, t.Throw(library.InstantiationException, "")
	case c.IsArray() || c.Access&(classfile.Abstract|classfile.Interface) != 0:
		return 0, t.Throw(library.InstantiationException, c.ExternalName())
	case c.Shape == class.MirrorObject:
		return 0, t.Throw(library.IllegalAccessException, c.ExternalName())
	}
	if err := t.Initialize(c); err != nil {
		return 0, err
	}
	return t.NewInstance(c)
}

func defineClass(t *vm.Thread, _ heap.Ref, name, data vm.Handle, offset, length int32, loader, domain vm.Handle) (vm.Handle, error) {
	return t.CallObject(library.ClassLoaderDefine, loader, name, data, offset, length, domain, nil)
}

func loadAverage(_ *vm.Thread, _, averages heap.Ref, n int32) (int32, error) {
	var info syscall.Sysinfo_t
	if syscall.Sysinfo(&info) != nil {
		return -1, nil //nolint:nilerr // That is how the method reports it.
	}
	const one = 1 << 16 // SI_LOAD_SHIFT
	for i, load := range info.Loads[:n] {
		heap.Elements[float64](averages)[i] = float64(load) / one
	}
	return n, nil
}
