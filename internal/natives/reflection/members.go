package reflection

import (
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

func memberNatives() []native.Method {
	return []native.Method{
		native.Func2("getDeclaredFields0", "(Z)[Ljava/lang/reflect/Field;", declaredFields),
		declaredExecutables("getDeclaredMethods0", library.ReflectedMethod),
		declaredExecutables("getDeclaredConstructors0", library.ReflectedConstructor),
		native.Func1("getRecordComponents0", "()[Ljava/lang/reflect/RecordComponent;", recordComponents),
	}
}

func executableNatives() []native.Method {
	return []native.Method{
		native.Func1("getParameters0", "()[Ljava/lang/reflect/Parameter;", parameters),
		native.Func1("getTypeAnnotationBytes0", "()[B", func(t *vm.Thread, executable heap.Ref) (heap.Ref, error) {
			m := MethodOf(t.VM, executable)
			return annotationBytes(t, m.Class, m.Attributes, typeAnnotations)
		}),
	}
}

func fieldNatives() []native.Method {
	return []native.Method{
		native.Func1("getTypeAnnotationBytes0", "()[B", func(t *vm.Thread, field heap.Ref) (heap.Ref, error) {
			f := FieldOf(t.VM, field)
			return annotationBytes(t, f.Class, f.Attributes, typeAnnotations)
		}),
	}
}

// FieldOf returns the field that a java.lang.reflect.Field stands for.
func FieldOf(v *vm.VM, field heap.Ref) *class.Field {
	rows := library.ReflectedField
	return &v.GetRef(field, rows.Declarer).Described().Fields[v.GetInt(field, rows.Slot)]
}

// MethodOf returns the method that a java.lang.reflect.Method or Constructor stands for.
func MethodOf(v *vm.VM, executable heap.Ref) *class.Method {
	rows := library.ReflectedConstructor
	if executable.Class().Name == library.ReflectedMethod.Class.Name {
		rows = library.ReflectedMethod
	}
	return &v.GetRef(executable, rows.Declarer).Described().Methods[v.GetInt(executable, rows.Slot)]
}

// IsTrustedFinal reports whether not even reflection may change a field.
func IsTrustedFinal(f *class.Field) bool {
	return f.Access.Is(classfile.Final) && (f.IsStatic() || f.Class.Flags&class.Hidden != 0 || isRecord(f.Class))
}

// NewField makes the java.lang.reflect.Field for a field.
func NewField(t *vm.Thread, f *class.Field) (heap.Ref, error) {
	defer t.Release(t.Mark())
	b := buildMember(t, library.ReflectedField, f.Class, &f.Member, slotOf(f.Class.Fields, f))
	b.setType(library.ReflectedFieldType, f.Class, f.Descriptor)
	if b.err == nil {
		t.SetBool(b.object.Ref(), library.ReflectedFieldTrustedFinal, IsTrustedFinal(f))
	}
	return b.result()
}

// NewExecutable makes the java.lang.reflect.Method or Constructor for a method.
func NewExecutable(t *vm.Thread, m *class.Method) (heap.Ref, error) {
	defer t.Release(t.Mark())
	c, rows := m.Class, rowsFor(m)
	declared := m.Member
	declared.Access = m.Modifiers()
	b := buildMember(t, rows, c, &declared, slotOf(c.Methods, m))
	b.set(rows.Parameters, func() (heap.Ref, error) { return parameterTypes(t, m) })
	if rows == library.ReflectedMethod {
		b.setType(library.ReflectedMethodResult, c, classfile.ReturnType(m.Descriptor))
		b.setAnnotations(library.ReflectedMethodDefault, c, m.Attributes, annotationDefault)
	}
	b.set(rows.Exceptions, func() (heap.Ref, error) { return exceptionTypes(t, m) })
	b.setAnnotations(rows.ParameterAnnotations, c, m.Attributes, parameterAnnotations)
	if t.HasField(rows.NativeAccessorTarget) && isReflectedOnce(m) {
		b.set(rows.Accessor, func() (heap.Ref, error) {
			accessor := build(t, rows.NativeAccessorTarget.Class)
			accessor.set(rows.NativeAccessorTarget, b.result)
			return accessor.result()
		})
	}
	return b.result()
}

// isReflectedOnce reports whether the library itself calls m once by reflection, and nothing can see
// how: it is an enum's values method, a constructor of the JDK's locale data, or the way to its image.
// A native accessor for those keeps an EnumSet or String.format from starting method handles and a bytecode generator.
func isReflectedOnce(m *class.Method) bool {
	c := m.Class
	switch {
	case m.IsConstructor():
		return m.Descriptor == "()V" && c.Package.Module.IsNamed() && (strings.HasPrefix(c.Name, "sun/util/") || strings.HasPrefix(c.Name, "sun/text/"))
	case m.Name == "theFileSystem":
		return c.Loader.ID == 0
	}
	// The accessor would show in the stack trace of an initializer that fails.
	return m.Name == "values" && c.Access.Is(classfile.Enum) && m.IsStatic() && strings.HasPrefix(m.Descriptor, "()") && (c.IsInitialized() || c.Loader.ID == 0)
}

func rowsFor(m *class.Method) *library.ReflectedMember {
	if m.IsConstructor() {
		return library.ReflectedConstructor
	}
	return library.ReflectedMethod
}

func slotOf[T any](members []T, member *T) int32 {
	return int32(mem.AddrOf(member).Since(mem.StartOf(members)) / mem.SizeOf[T]())
}

func buildMember(t *vm.Thread, rows *library.ReflectedMember, c *class.Class, m *classfile.Member, slot int32) builder {
	b := build(t, rows.Class)
	if b.err == nil {
		t.SetInt(b.object.Ref(), rows.Slot, slot)
		t.SetInt(b.object.Ref(), rows.Modifiers, int32(m.Access))
	}
	b.setClass(rows.Declarer, c)
	if rows.Name != nil {
		b.setName(rows.Name, m.Name)
	}
	b.setSignature(rows.Signature, c, m.Attributes)
	b.setAnnotations(rows.Annotations, c, m.Attributes, annotations)
	return b
}

func parameterTypes(t *vm.Thread, m *class.Method) (heap.Ref, error) {
	var buffer [16]*class.Class
	types := buffer[:0]
	for p := range classfile.Parameters(m.Descriptor) {
		c, err := loader.Of(t).LoadType(t, m.Class.Loader, p)
		if err != nil {
			return 0, err
		}
		types = append(types, c)
	}
	return t.NewMirrorArray(types)
}

// exceptionTypes loads the declared exceptions without the access check of resolution: a caller
// needs no access to them either.
func exceptionTypes(t *vm.Thread, m *class.Method) (heap.Ref, error) {
	pool := m.Class.Pool
	indexes := m.Attributes.Exceptions(&pool.Pool)
	return t.MakeArray(library.Mirror, indexes.Len(), func(i int) (heap.Ref, error) {
		return mirrorOf(t.Resolver.Load(t, m.Class.Loader, pool.ClassName(indexes.At(i))))
	})
}

// link links a class before its members are handed out, since they can then be used.
func link(t *vm.Thread, c *class.Class) error {
	if c.Pool == nil {
		return nil
	}
	return loader.Of(t).Link(t, c)
}

func declaredFields(t *vm.Thread, c *class.Class, publicOnly bool) (heap.Ref, error) {
	if err := link(t, c); err != nil {
		return 0, err
	}
	fields := make([]*class.Field, 0, len(c.Fields))
	for i := range c.Fields {
		if f := &c.Fields[i]; !f.Injected && (!publicOnly || f.Access.Is(classfile.Public)) {
			fields = append(fields, f)
		}
	}
	return t.MakeArray(library.ReflectedField.Class, len(fields), func(i int) (heap.Ref, error) { return NewField(t, fields[i]) })
}

// declaredExecutables is the native that lists either methods or constructors, in the order of
// the class file. HotSpot's order follows the addresses of their names, and so varies.
func declaredExecutables(name string, rows *library.ReflectedMember) native.Method {
	return native.Func2(name, "(Z)[L"+rows.Class.Name+";", func(t *vm.Thread, c *class.Class, publicOnly bool) (heap.Ref, error) {
		if err := link(t, c); err != nil {
			return 0, err
		}
		methods := make([]*class.Method, 0, len(c.Methods))
		for i := range c.Methods {
			if m := &c.Methods[i]; m.Name != "<clinit>" && m.Flags&class.Injected == 0 && rowsFor(m) == rows && (!publicOnly || m.Access.Is(classfile.Public)) {
				methods = append(methods, m)
			}
		}
		return t.MakeArray(rows.Class, len(methods), func(i int) (heap.Ref, error) { return NewExecutable(t, methods[i]) })
	})
}

func recordComponents(t *vm.Thread, c *class.Class) (heap.Ref, error) {
	if c.Pool == nil {
		return 0, nil
	}
	components, ok := c.Attributes.Record(&c.Pool.Pool)
	if !ok {
		return 0, nil
	}
	if err := link(t, c); err != nil {
		return 0, err
	}
	return t.MakeArray(library.RecordComponent, len(components), func(i int) (heap.Ref, error) {
		component := &components[i]
		b := build(t, library.RecordComponent)
		b.setClass(library.RecordComponentDeclarer, c)
		b.setName(library.RecordComponentName, component.Name)
		b.setType(library.RecordComponentType, c, component.Descriptor)
		if accessor := c.DeclaredMethod(component.Name, "()"+component.Descriptor); accessor != nil {
			b.set(library.RecordComponentAccessor, func() (heap.Ref, error) { return NewExecutable(t, accessor) })
		}
		b.setSignature(library.RecordComponentSignature, c, component.Attributes)
		b.setAnnotations(library.RecordComponentAnnotations, c, component.Attributes, annotations)
		b.setAnnotations(library.RecordComponentTypeAnnotations, c, component.Attributes, typeAnnotations)
		return b.result()
	})
}

func parameters(t *vm.Thread, executable vm.Handle) (heap.Ref, error) {
	m := MethodOf(t.VM, executable.Ref())
	pool := m.Class.Pool
	rows, ok := m.Attributes.MethodParameters(&pool.Pool)
	if !ok {
		return 0, nil
	}
	return t.MakeArray(library.Parameter, len(rows), func(i int) (_ heap.Ref, err error) {
		var name vm.Handle
		if index := rows[i].Name; index != 0 {
			if err = checkConstant(t, pool, int32(index), classfile.TagUtf8); err != nil {
				return 0, err
			}
			if name, err = t.Keep(t.NewString(pool.Utf8(index))); err != nil {
				return 0, err
			}
		}
		parameter, err := t.New(library.NewParameter, name, int32(rows[i].Access), executable, i)
		return parameter.Ref(), err
	})
}
