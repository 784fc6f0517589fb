package jvmti

import (
	"encoding/binary"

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
	return c.giveTexts(2, k.Descriptor(), generic(k, k.Attributes))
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

func getMethodName(c *call) status {
	m := c.method(1)
	if m.Attributes == nil { // the VM has made it
		return c.giveTexts(2, m.Name, m.Descriptor, "")
	}
	return c.giveTexts(2, m.Name, m.Descriptor, generic(m.Class, m.Attributes))
}

func getMethodDeclaringClass(c *call) status { return give(c, 2, c.mirror(c.method(1).Class)) }
func getMethodModifiers(c *call) status      { return give(c, 2, int32(c.method(1).Modifiers())) }
func isMethodNative(c *call) status {
	return give(c, 2, c.method(1).Modifiers().Is(classfile.Native))
}

func (c *call) code() (code classfile.Code, _ status) {
	m := c.method(1)
	if m.Modifiers().Is(classfile.Native) {
		return code, errNativeMethod
	}
	code, _ = classfile.CodeOf(&m.Class.Pool.Pool, m.Attributes)
	return code, ok
}

func getBytecodes(c *call) status {
	code, problem := c.code()
	if problem != ok {
		return problem
	}
	return giveList(c, 2, code.Bytes)
}

func getLineNumberTable(c *call) status {
	type entry struct {
		start int64
		line  int32
	}
	code, problem := c.code()
	if problem != ok {
		return problem
	}
	if len(code.Bytes) == 0 {
		return errAbsentInformation
	}
	var list []entry
	for name, table := range code.Attributes.All(&c.method(1).Class.Pool.Pool) {
		for at := 2; name == "LineNumberTable" && at < len(table); at += 4 {
			list = append(list, entry{int64(binary.BigEndian.Uint16(table[at:])), int32(binary.BigEndian.Uint16(table[at+2:]))})
		}
	}
	if list == nil {
		return errAbsentInformation
	}
	return giveList(c, 2, list)
}
