package reflection

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

func classNatives() []native.Method {
	return []native.Method{
		native.Nothing("registerNatives", "()V"),
		native.Func2("isInstance", "(Ljava/lang/Object;)Z", isInstance),
		native.Func2("isAssignableFrom", "(Ljava/lang/Class;)Z", isAssignableFrom),
		property("isInterface", "()Z", (*class.Class).IsInterface),
		property("isArray", "()Z", (*class.Class).IsArray),
		property("isPrimitive", "()Z", (*class.Class).IsPrimitive),
		property("isHidden", "()Z", func(c *class.Class) bool { return c.Flags&class.Hidden != 0 }),
		property("isRecord0", "()Z", isRecord),
		property("getSuperclass", "()Ljava/lang/Class;", superclass),
		property("getModifiers", "()I", func(c *class.Class) int32 {
			c.Modifiers.Store(^int32(loader.Modifiers(c))) // for the intrinsic
			return ^c.Modifiers.Load()
		}),
		property("getClassAccessFlagsRaw0", "()I", accessFlags),
		native.Func1("getClassFileVersion0", "()I", classFileVersion),
		native.Func1("initClassName", "()Ljava/lang/String;", initClassName),
		native.Func1("getInterfaces0", "()[Ljava/lang/Class;", interfaces),
		native.Func1("getPrimitiveClass", "(Ljava/lang/String;)Ljava/lang/Class;", primitiveClass),
		native.Func1("getSigners", "()[Ljava/lang/Object;", signers),
		native.Proc2("setSigners", "([Ljava/lang/Object;)V", setSigners),
		native.Func1("getProtectionDomain0", "()Ljava/security/ProtectionDomain;", protectionDomain),
		native.Func1("desiredAssertionStatus0", "(Ljava/lang/Class;)Z", desiredAssertionStatus),
		native.Func1("getConstantPool", "()Ljdk/internal/reflect/ConstantPool;", constantPool),
		native.Func1("getGenericSignature0", "()Ljava/lang/String;", func(t *vm.Thread, c *class.Class) (heap.Ref, error) {
			return genericSignature(t, c, c.Attributes)
		}),
		native.Func1("getRawAnnotations", "()[B", func(t *vm.Thread, c *class.Class) (heap.Ref, error) {
			return annotationBytes(t, c, c.Attributes, annotations)
		}),
		native.Func1("getRawTypeAnnotations", "()[B", func(t *vm.Thread, c *class.Class) (heap.Ref, error) {
			return annotationBytes(t, c, c.Attributes, typeAnnotations)
		}),
	}
}

func streamClassNatives() []native.Method {
	return []native.Method{
		native.Nothing("initNative", "()V"),
		native.Func1("hasStaticInitializer", "(Ljava/lang/Class;)Z", hasStaticInitializer),
	}
}

func isInstance(_ *vm.Thread, c *class.Class, object heap.Ref) (bool, error) {
	return !c.IsPrimitive() && object.IsInstanceOf(c), nil
}

func isAssignableFrom(_ *vm.Thread, c, from *class.Class) (bool, error) {
	if c.IsPrimitive() || from.IsPrimitive() {
		return c == from, nil
	}
	return from.IsSubtypeOf(c), nil
}

func isRecord(c *class.Class) bool {
	if c.Pool == nil || c.Super == nil || c.Super.Name != "java/lang/Record" || !c.Access.Is(classfile.Final) {
		return false
	}
	_, ok := c.Attributes.Record(&c.Pool.Pool)
	return ok
}

func superclass(c *class.Class) *class.Class {
	if c.IsInterface() {
		return nil
	}
	return c.Super
}

// accessFlags returns the flags of the class file, which InnerClasses does not affect.
func accessFlags(c *class.Class) int32 {
	if c.IsPrimitive() {
		return int32(classfile.Public | classfile.Final | classfile.Abstract)
	}
	return int32(c.Access)
}

func classFileVersion(t *vm.Thread, c *class.Class) (int32, error) {
	if c = c.Element(); c.IsPrimitive() {
		c = t.Loaded(library.Object)
	}
	return int32(c.Minor)<<16 | int32(c.Major), nil
}

func initClassName(t *vm.Thread, c *class.Class) (heap.Ref, error) {
	name, err := t.Intern(c.ExternalName())
	if err == nil {
		t.SetRef(heap.MirrorOf(c), library.MirrorName, name)
	}
	return name, err
}

func interfaces(t *vm.Thread, c *class.Class) (heap.Ref, error) {
	if c.IsArray() {
		return t.NewMirrorArray([]*class.Class{t.Loaded(library.Cloneable), t.Loaded(library.Serializable)})
	}
	return t.NewMirrorArray(c.Interfaces)
}

func primitiveClass(t *vm.Thread, name heap.Ref) (*class.Class, error) {
	if name == 0 {
		return nil, t.Throw(library.NullPointerException, "")
	}
	wanted := t.GoString(name)
	for _, c := range t.Primitives {
		if c.Name == wanted {
			return c, nil
		}
	}
	return nil, t.Throw(library.ClassNotFoundException, wanted)
}

// signers returns a copy, so that callers cannot change who signed a class.
func signers(t *vm.Thread, c *class.Class) (heap.Ref, error) {
	kept := t.Handle(t.GetRef(heap.MirrorOf(c), library.MirrorSigners))
	if kept.IsNull() {
		return 0, nil
	}
	array, err := t.NewArray(kept.Class(), kept.Len())
	if err == nil {
		heap.CopyElements(array, 0, kept.Ref(), 0, kept.Len())
	}
	return array, err
}

func setSigners(t *vm.Thread, c *class.Class, array heap.Ref) error {
	if c.Pool != nil {
		t.SetRef(heap.MirrorOf(c), library.MirrorSigners, array)
	}
	return nil
}

func protectionDomain(t *vm.Thread, c *class.Class) (heap.Ref, error) { return domainOf(t, c), nil }

func domainOf(t *vm.Thread, c *class.Class) heap.Ref {
	return t.GetRef(heap.MirrorOf(c), library.MirrorProtectionDomain)
}

func desiredAssertionStatus(t *vm.Thread, c *class.Class) (bool, error) {
	return c.Pool != nil && t.Options.Assertions.Enabled(c.Name, c.Loader.ID == 0), nil
}

func constantPool(t *vm.Thread, c *class.Class) (heap.Ref, error) {
	if c.Pool == nil {
		return 0, nil
	}
	b := build(t, library.ConstantPool)
	b.setClass(library.ConstantPoolOwner, c)
	return b.result()
}

// hasStaticInitializer initializes c, as the JDK's own code does by looking the method up through JNI.
func hasStaticInitializer(t *vm.Thread, c *class.Class) (bool, error) {
	if c.Pool == nil {
		return false, nil
	}
	return c.DeclaredMethod("<clinit>", "()V") != nil, t.Initialize(c)
}
