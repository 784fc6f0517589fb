package jvmti

import (
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

func getLoadedClasses(c *call) status {
	var list []vm.Handle
	for k := range loader.Of(c.Thread).Classes() {
		if !k.IsPrimitive() {
			list = append(list, c.mirror(k))
		}
	}
	return giveList(c, 1, list)
}

func getClassLoaderClasses(c *call) status {
	linker := loader.Of(c.Thread)
	var list []vm.Handle
	addWithArrays := func(k *class.Class) {
		for ; k != nil; k = k.ArrayClass.Load() {
			list = append(list, c.mirror(k))
		}
	}
	for _, k := range linker.Initiated(linker.LoaderOf(c.ref(1))) {
		addWithArrays(k)
	}
	for _, primitive := range c.Primitives {
		addWithArrays(primitive.ArrayClass.Load())
	}
	return giveList(c, 2, list)
}

// generic returns the Signature attribute of a class or one of its members, or "".
func generic(k *class.Class, a classfile.Attributes) (signature string) {
	if k.Pool != nil {
		signature, _ = a.Signature(&k.Pool.Pool)
	}
	return signature
}

func getClassSignature(c *call) status {
	k := c.class(1)
	descriptor := k.Descriptor()
	if k.Element().Flags&class.Hidden != 0 { // as from Class.descriptorString
		at := strings.LastIndex(descriptor, "+")
		descriptor = descriptor[:at] + "." + descriptor[at+1:]
	}
	return c.giveTexts(2, descriptor, generic(k, k.Attributes))
}

func getClassStatus(c *call) status {
	const linked, initialized, erroneous, array, primitive = 1 | 2, 4, 8, 16, 32
	switch k := c.class(1); {
	case k.IsPrimitive():
		return give(c, 2, int32(primitive))
	case k.IsArray():
		return give(c, 2, int32(array))
	default:
		return give(c, 2, [...]int32{
			class.Linked: linked, class.Initializing: linked, class.Erroneous: linked | erroneous, class.Initialized: linked | initialized,
		}[k.State.Load()])
	}
}

func getSourceFileName(c *call) status {
	if k := c.class(1); k.Pool != nil {
		if name, known := k.Attributes.SourceFile(&k.Pool.Pool); known {
			return c.giveMemory(2, c.s.cString(name))
		}
	}
	return errAbsentInformation
}

// giveParts lists parts of the class in argument 1. Arrays and primitive types have none.
func giveParts[T any](c *call, parts func(*class.Class) []T) status {
	switch k := c.class(1); {
	case k.Pool == nil:
		return giveList[T](c, 2, nil)
	case k.State.Load() == class.Loaded:
		return errClassNotPrepared
	default:
		return giveList(c, 2, parts(k))
	}
}

func getClassMethods(c *call) status {
	return giveParts(c, func(k *class.Class) (list []mem.Addr) {
		for n := range k.Methods {
			if k.Methods[n].Flags&class.Injected == 0 {
				list = append(list, mem.AddrOf(&k.Methods[n]))
			}
		}
		return list
	})
}

func getClassFields(c *call) status {
	return giveParts(c, func(k *class.Class) (list []mem.Addr) {
		for n := range k.Fields {
			if !k.Fields[n].Injected {
				list = append(list, mem.AddrOf(&k.Fields[n]))
			}
		}
		return list
	})
}

func getImplementedInterfaces(c *call) status {
	return giveParts(c, func(k *class.Class) (list []vm.Handle) {
		for _, i := range k.Interfaces {
			list = append(list, c.mirror(i))
		}
		return list
	})
}

func isInterface(c *call) status  { return give(c, 2, c.class(1).IsInterface()) }
func isArrayClass(c *call) status { return give(c, 2, c.class(1).IsArray()) }
func getClassLoader(c *call) status {
	return give(c, 2, c.Handle(*heap.Root(c.class(1).Loader.Object)))
}

func getObjectHashCode(c *call) status { return give(c, 2, c.IdentityHash(c.ref(1))) }
func getObjectSize(c *call) status     { return give(c, 2, int64(c.ref(1).Size())) }

func getFieldName(c *call) status {
	f := c.field(2)
	return c.giveTexts(3, f.Name, f.Descriptor, generic(f.Class, f.Attributes))
}

func getFieldDeclaringClass(c *call) status { return give(c, 3, c.mirror(c.field(2).Class)) }
func getFieldModifiers(c *call) status      { return give(c, 3, int32(c.field(2).Access)) }

func isFieldSynthetic(c *call) status {
	return give(c, 3, isSynthetic(c.field(2).Class, c.field(2).Member))
}

func isSynthetic(k *class.Class, m classfile.Member) bool {
	_, marked := m.Attributes.Find(&k.Pool.Pool, "Synthetic")
	return marked || m.Access.Is(classfile.Synthetic)
}

func getClassModifiers(c *call) status {
	const super = 0x20
	k := c.class(1)
	return give(c, 2, int32(loader.Modifiers(k))|int32(k.Access)&super)
}

func getSourceDebugExtension(c *call) status {
	if k := c.class(1); k.Pool != nil {
		if text, present := k.Attributes.Find(&k.Pool.Pool, "SourceDebugExtension"); present {
			return c.giveMemory(2, c.s.cString(string(text)))
		}
	}
	return errAbsentInformation
}

func getClassVersionNumbers(c *call) status {
	k := c.class(1)
	if k.Pool == nil {
		return errAbsentInformation
	}
	give(c, 2, int32(k.Minor))
	return give(c, 3, int32(k.Major))
}

func getConstantPool(c *call) status {
	k := c.class(1)
	if k.Pool == nil {
		return errAbsentInformation
	}
	give(c, 2, int32(k.Pool.Len()))
	return giveList(c, 3, k.Pool.Bytes())
}
