// Package reflection holds the natives of core reflection: java.lang.Class, java.lang.reflect,
// the reflective calls of jdk.internal.reflect, and the look at callers that access checks rest on.
//
// A Field, Method or Constructor object names its member by declaring class and slot. The slot is
// the member's index in class.Class.Fields or Methods. Start reading at members.go.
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

// Natives lists the package's native methods, for all supported releases.
func Natives() []native.Class {
	return []native.Class{
		{Name: "java/lang/Class", Methods: classNatives},
		{Name: "java/lang/Class", Methods: nestingNatives},
		{Name: "java/lang/Class", Methods: memberNatives},
		{Name: "java/lang/reflect/Array", Methods: arrayNatives},
		{Name: "java/lang/reflect/Executable", Methods: executableNatives},
		{Name: "java/lang/reflect/Field", Methods: fieldNatives},
		{Name: "jdk/internal/reflect/Reflection", Methods: callerNatives},
		{Name: "jdk/internal/reflect/ConstantPool", Methods: poolNatives},
		{Name: "jdk/internal/reflect/NativeMethodAccessorImpl", Methods: methodAccessorNatives},
		{Name: "jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor", Methods: methodAccessorNatives},
		{Name: "jdk/internal/reflect/NativeConstructorAccessorImpl", Methods: constructorAccessorNatives},
		{Name: "jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor", Methods: constructorAccessorNatives},
		{Name: "java/security/AccessController", Methods: accessControllerNatives},
		{Name: "java/lang/SecurityManager", Methods: securityManagerNatives},
		{Name: "java/io/ObjectStreamClass", Methods: streamClassNatives},
	}
}

// property is a method whose only argument is a Class, and whose answer is read off it.
func property[R any](name, descriptor string, of func(*class.Class) R) native.Method {
	return native.Func1(name, descriptor, func(_ *vm.Thread, c *class.Class) (R, error) { return of(c), nil })
}

// builder fills in a new library object. After the first failure it does nothing more.
type builder struct {
	t      *vm.Thread
	object vm.Handle
	err    error
}

func build(t *vm.Thread, row *library.Class) builder {
	object, err := t.Keep(t.Allocate(row))
	return builder{t, object, err}
}

// set stores what value makes, which may reach safepoints.
func (b *builder) set(f *library.Field, value func() (heap.Ref, error)) {
	if b.err != nil {
		return
	}
	var r heap.Ref
	if r, b.err = value(); b.err == nil {
		b.t.SetRef(b.object.Ref(), f, r)
	}
}

func (b *builder) setClass(f *library.Field, c *class.Class) {
	b.set(f, func() (heap.Ref, error) { return heap.MirrorOf(c), nil })
}

func (b *builder) setName(f *library.Field, name string) {
	b.set(f, func() (heap.Ref, error) { return b.t.Intern(name) })
}

func (b *builder) setType(f *library.Field, c *class.Class, descriptor string) {
	b.set(f, func() (heap.Ref, error) { return mirrorOf(loader.Of(b.t).LoadType(b.t, c.Loader, descriptor)) })
}

func (b *builder) setSignature(f *library.Field, c *class.Class, a classfile.Attributes) {
	b.set(f, func() (heap.Ref, error) { return genericSignature(b.t, c, a) })
}

func (b *builder) setAnnotations(f *library.Field, c *class.Class, a classfile.Attributes, name string) {
	b.set(f, func() (heap.Ref, error) { return annotationBytes(b.t, c, a, name) })
}

func (b *builder) result() (heap.Ref, error) { return b.object.Ref(), b.err }

func mirrorOf(c *class.Class, err error) (heap.Ref, error) {
	if c == nil || err != nil {
		return 0, err
	}
	return heap.MirrorOf(c), nil
}

// The attributes that hold annotations.
const (
	annotations          = "RuntimeVisibleAnnotations"
	typeAnnotations      = "RuntimeVisibleTypeAnnotations"
	parameterAnnotations = "RuntimeVisibleParameterAnnotations"
	annotationDefault    = "AnnotationDefault"
)

// annotationBytes returns the body of an attribute of c or of one of its members, or null.
func annotationBytes(t *vm.Thread, c *class.Class, a classfile.Attributes, name string) (heap.Ref, error) {
	if c.Pool == nil || c.Major < classfile.Java5 {
		return 0, nil
	}
	body, ok := a.Find(&c.Pool.Pool, name)
	if !ok {
		return 0, nil
	}
	return t.NewBytes(body)
}

func genericSignature(t *vm.Thread, c *class.Class, a classfile.Attributes) (heap.Ref, error) {
	if c.Pool == nil {
		return 0, nil
	}
	signature, ok := a.Signature(&c.Pool.Pool)
	if !ok {
		return 0, nil
	}
	return t.Intern(signature)
}

func newStrings(t *vm.Thread, texts ...string) (heap.Ref, error) {
	return t.MakeArray(library.String, len(texts), func(i int) (heap.Ref, error) { return t.NewString(texts[i]) })
}
