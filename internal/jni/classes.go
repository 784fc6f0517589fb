package jni

import (
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/natives/reflection"
)

func mirror(k *class.Class, err error) (uint64, error) {
	if err != nil || k == nil {
		return 0, err
	}
	return uint64(heap.MirrorOf(k)), nil
}

func defineClass(c *call) (uint64, error) {
	linker, data := loader.Of(c.Thread), mem.Slice[byte](c.addr(3), int(max(c.int(4), 0)))
	return mirror(linker.Define(c.Thread, loader.Definition{Data: data, Loader: linker.LoaderOf(c.ref(2)), Name: c.text(1)}))
}

func findClass(c *call) (uint64, error) {
	name := c.text(1)
	if c.addr(1) == 0 {
		return 0, c.Throw(library.NoClassDefFoundError, "No class name given")
	}
	if strings.HasPrefix(name, "L") && strings.HasSuffix(name, ";") { // a common mistake that HotSpot accepts
		name = classfile.ClassNameOf(name)
	}
	from, err := c.contextLoader()
	if err != nil {
		return 0, err
	}
	k, err := c.Resolver.Load(c.Thread, from, name)
	if err != nil {
		return 0, err
	}
	return mirror(k, c.Initialize(k))
}

// contextLoader returns the loader in which FindClass looks: that of the native method, or in
// JNI_OnLoad that of the class which loads the library, or with no Java frame the system's.
func (c *call) contextLoader() (*class.Loader, error) {
	for f := range c.Frames() {
		k := f.Method().Class
		if k.Loader.ID != 0 || k.Name != library.NativeLibraries.Name {
			return k.Loader, nil
		}
		from, err := c.Call(library.NativeLibrariesFromClass)
		if err != nil {
			return nil, err
		}
		if from.Ref() != 0 {
			return from.Ref().Described().Loader, nil
		}
		break
	}
	system := c.GetRef(heap.MirrorOf(c.Loaded(library.ClassLoader)), library.SystemClassLoader)
	return loader.Of(c.Thread).LoaderOf(system), nil
}

func getSuperclass(c *call) (uint64, error) {
	if c.class(1).IsInterface() {
		return 0, nil
	}
	return mirror(c.class(1).Super, nil)
}

func isAssignableFrom(c *call) (uint64, error) {
	return boolean(c.class(1) == c.class(2) || c.class(1).IsSubtypeOf(c.class(2))), nil
}

func getModule(c *call) (uint64, error) {
	switch r := c.ref(1); {
	case r == 0:
		return 0, c.Throw(library.NullPointerException, "class is null")
	case !c.IsA(r, library.Mirror):
		return 0, c.Throw(library.IllegalArgumentException, "Invalid class")
	default:
		return uint64(c.GetRef(r, library.MirrorModule)), nil
	}
}

// member tells Get…ID from GetStatic…ID.
type member bool

const (
	instanceMember member = false
	staticMember   member = true
)

func (static member) prefix() string {
	if static {
		return "static "
	}
	return ""
}

func (static member) getMethodID(c *call) (uint64, error) {
	k, name, descriptor := c.class(1), c.text(2), c.text(3)
	if c.addr(2) == 0 {
		name = "<init>"
	}
	if err := c.Initialize(k); err != nil {
		return 0, err
	}
	var m *class.Method
	if strings.HasPrefix(name, "<") {
		m = k.DeclaredMethod(name, descriptor)
	} else if !k.IsPrimitive() && classfile.IsMethodDescriptor(descriptor) {
		m = loader.Of(c.Thread).LookupMethod(k, name, descriptor)
	}
	if m == nil {
		return 0, c.Throw(library.NoSuchMethodError, name)
	}
	if m.IsStatic() != bool(static) {
		return 0, c.Throw(library.NoSuchMethodError, static.prefix()+k.Descriptor()+"."+name+descriptor)
	}
	return uint64(mem.AddrOf(m)), nil
}

func (static member) getFieldID(c *call) (uint64, error) {
	k, name, descriptor := c.class(1), c.text(2), c.text(3)
	if err := c.Initialize(k); err != nil {
		return 0, err
	}
	// A field of the other sort hides nothing.
	for from := k; from != nil && descriptor != ""; from = from.Super {
		if f := loader.Of(c.Thread).LookupField(from, name, descriptor); f != nil && f.IsStatic() == bool(static) {
			return uint64(mem.AddrOf(f)), nil
		}
	}
	if static {
		return 0, c.Throw(library.NoSuchFieldError, name)
	}
	return 0, c.Throw(library.NoSuchFieldError, k.ExternalName()+"."+name+" "+descriptor)
}

func fromReflectedMethod(c *call) (uint64, error) {
	m := reflection.MethodOf(c.VM, c.ref(1))
	return uint64(mem.AddrOf(m)), c.Initialize(m.Class)
}

func fromReflectedField(c *call) (uint64, error) {
	f := reflection.FieldOf(c.VM, c.ref(1))
	return uint64(mem.AddrOf(f)), c.Initialize(f.Class)
}

func toReflectedMethod(c *call) (uint64, error) {
	executable, err := reflection.NewExecutable(c.Thread, c.method(2))
	return uint64(executable), err
}

func toReflectedField(c *call) (uint64, error) {
	field, err := reflection.NewField(c.Thread, c.field(2))
	return uint64(field), err
}
