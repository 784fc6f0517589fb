package invoke

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/natives/reflection"
	"github.com/lungo-vm/lungo/internal/vm"
)

// The bits of MemberName.flags above the member's access flags.
const (
	isMethod = 1 << (16 + iota)
	isConstructor
	isField
	_
	callerSensitive
	trustedFinal
	hiddenMember

	refKindShift = 24
)

// unconditionalLookup is the mode of the public lookup, whose class stands for no real caller.
const unconditionalLookup = 0x20

func entryOf(t *vm.Thread, member heap.Ref) class.Entry {
	return class.Entry(t.GetLong(member, library.MemberNameEntry))
}

func store(t *vm.Thread, member heap.Ref, c *class.Class, e class.Entry, kind classfile.RefKind, flags int32) {
	t.SetRef(member, library.MemberNameClass, heap.MirrorOf(c))
	t.SetLong(member, library.MemberNameEntry, int64(e))
	t.SetInt(member, library.MemberNameFlags, flags|int32(kind)<<refKindShift)
}

func storeField(t *vm.Thread, member heap.Ref, f *class.Field, setter bool) {
	kind, flags := classfile.RefGetField, isField|int32(f.Access)
	if f.IsStatic() {
		kind = classfile.RefGetStatic
	}
	if setter {
		kind += classfile.RefPutField - classfile.RefGetField
	}
	if reflection.IsTrustedFinal(f) {
		flags |= trustedFinal
	}
	store(t, member, f.Class, class.FieldEntry(f), kind, flags)
}

// storeMethod makes a MemberName stand for m, found in the class named. It chooses the cheapest
// kind of call that means the same, as the library expects: a virtual call of a final method
// becomes a special one, and an interface call of a method of Object a virtual one.
func storeMethod(t *vm.Thread, member heap.Ref, named *class.Class, m *class.Method, dispatch bool) error {
	c, e, kind, flags := m.Class, class.DirectEntry(m), classfile.RefInvokeSpecial, int32(isMethod)
	called := m
	switch {
	case m.IsStatic():
		kind = classfile.RefInvokeStatic
	case m.IsConstructor():
		flags = isConstructor
	case !dispatch || m.Access.Is(classfile.Private|classfile.Final) || c.Access.Is(classfile.Final):
	case !c.IsInterface():
		kind = classfile.RefInvokeVirtual
	case named.IsInterface() && redeclared(m) != nil:
		kind, c, called = classfile.RefInvokeVirtual, c.Super, redeclared(m)
	case named.IsInterface():
		kind = classfile.RefInvokeInterface
	default: // a class that inherits the method from an interface
		kind, c = classfile.RefInvokeVirtual, named
	}
	if dispatches(kind) {
		var err error
		if e, err = loader.Of(t).CallEntry(t, called.Class, called); err != nil {
			return err
		}
	}
	store(t, member, c, e, kind, flags|MethodFlags(m))
	return nil
}

// SetMethod makes a MemberName stand for a call of m itself.
func SetMethod(t *vm.Thread, member heap.Ref, m *class.Method) error {
	return storeMethod(t, member, m.Class, m, false)
}

// MethodFlagsMask covers the bits that MethodFlags can set.
const MethodFlagsMask = 1<<refKindShift - 1

// MethodFlags returns the access flags of m and what else the library marks a method with.
func MethodFlags(m *class.Method) int32 {
	flags := int32(m.Modifiers())
	if m.Flags&class.CallerSensitive != 0 {
		flags |= callerSensitive
	}
	if m.Flags&class.HiddenFrame != 0 || m.Class.Flags&class.Hidden != 0 {
		flags |= hiddenMember
	}
	return flags
}

// redeclared returns the public method of Object that an interface's method repeats, as
// List.equals does, or nil.
func redeclared(m *class.Method) *class.Method {
	if original := m.Class.Super.DeclaredMethod(m.Name, m.Descriptor); original != nil && original.Access.Is(classfile.Public) {
		return original
	}
	return nil
}

func dispatches(kind classfile.RefKind) bool {
	return kind == classfile.RefInvokeVirtual || kind == classfile.RefInvokeInterface
}

// initFromReflection makes a MemberName stand for a Field, Method or Constructor. It leaves alone
// one for a signature-polymorphic method, which the library then sets up by itself.
func initFromReflection(t *vm.Thread, member, reflected heap.Ref) error {
	if reflected.Class().Name == library.ReflectedField.Class.Name {
		storeField(t, member, reflection.FieldOf(t.VM, reflected), false)
	} else if m := reflection.MethodOf(t.VM, reflected); !loader.IsSignaturePolymorphic(m) {
		return storeMethod(t, member, m.Class, m, true)
	}
	return nil
}

// resolve finds the member that a MemberName describes by class, name, type and kind of reference.
// A null caller is trusted. A speculative look-up answers null instead of throwing.
func resolve(t *vm.Thread, member vm.Handle, callerMirror heap.Ref, mode int32, speculative bool) (heap.Ref, error) {
	r := member.Ref()
	if entryOf(t, r) != 0 {
		return r, nil
	}
	named, name, memberType := t.GetRef(r, library.MemberNameClass), t.GetRef(r, library.MemberNameName), t.GetRef(r, library.MemberNameType)
	if named == 0 || name == 0 || memberType == 0 {
		return 0, t.Throw(library.IllegalArgumentException, "nothing to resolve")
	}
	ref := loader.HandleRef{
		Kind:  classfile.RefKind(t.GetInt(r, library.MemberNameFlags) >> refKindShift & 15),
		Class: named.Described(), Name: t.ModifiedUTF8(name), Descriptor: descriptorOf(t, memberType),
		Unconstrained: mode&unconditionalLookup != 0, Speculative: speculative,
	}
	if callerMirror != 0 {
		ref.Caller = callerMirror.Described()
	}
	f, m, err := loader.Of(t).ResolveHandleRef(t, &ref)
	switch {
	case f != nil:
		storeField(t, member.Ref(), f, ref.Kind >= classfile.RefPutField)
	case m != nil:
		err = storeMethod(t, member.Ref(), ref.Class, m, dispatches(ref.Kind))
	case err != nil && speculative && t.IsA(t.Exception, library.LinkageError):
		t.Catch()
		return 0, nil
	default:
		return 0, err
	}
	return member.Ref(), err
}

// descriptorOf spells the type of a MemberName: a MethodType, a Class, or already a descriptor.
func descriptorOf(t *vm.Thread, memberType heap.Ref) string {
	switch memberType.Class() {
	case t.Loaded(library.Mirror):
		return memberType.Described().Descriptor()
	case t.Loaded(library.String):
		return t.ModifiedUTF8(memberType)
	}
	text := append(make([]byte, 0, 256), '(')
	for _, parameter := range heap.Elements[heap.Ref](t.GetRef(memberType, library.MethodTypeParameters)) {
		text = append(text, parameter.Described().Descriptor()...)
	}
	return string(append(append(text, ')'), t.GetRef(memberType, library.MethodTypeResult).Described().Descriptor()...))
}

// expand fills in the class, name and type that a resolved MemberName lacks.
func expand(t *vm.Thread, member vm.Handle) error {
	e := entryOf(t, member.Ref())
	if e == 0 {
		return t.Throw(library.InternalError, "nothing to expand")
	}
	var c *class.Class
	var declared *classfile.Member
	if t.GetInt(member.Ref(), library.MemberNameFlags)&isField != 0 {
		c, declared = e.Field().Class, &e.Field().Member
	} else {
		c, declared = e.Method().Class, &e.Method().Member
	}
	if t.GetRef(member.Ref(), library.MemberNameClass) == 0 {
		t.SetRef(member.Ref(), library.MemberNameClass, heap.MirrorOf(c))
	}
	if err := Supply(t, member, library.MemberNameName, declared.Name); err != nil {
		return err
	}
	return Supply(t, member, library.MemberNameType, declared.Descriptor)
}

// Supply stores a string in a field of an object, unless the field is set.
func Supply(t *vm.Thread, member vm.Handle, f *library.Field, text string) error {
	if t.GetRef(member.Ref(), f) != 0 {
		return nil
	}
	s, err := t.Intern(text)
	if err == nil {
		t.SetRef(member.Ref(), f, s)
	}
	return err
}

func fieldOf(t *vm.Thread, member heap.Ref) (*class.Field, error) {
	if member == 0 || entryOf(t, member) == 0 || t.GetInt(member, library.MemberNameFlags)&isField == 0 {
		return nil, t.Throw(library.InternalError, "mname not resolved")
	}
	return entryOf(t, member).Field(), nil
}

func fieldOffset(t *vm.Thread, member heap.Ref) (int64, error) {
	f, err := fieldOf(t, member)
	if err != nil {
		return 0, err
	}
	return int64(f.Offset), nil
}

func fieldBase(t *vm.Thread, member heap.Ref) (*class.Class, error) {
	f, err := fieldOf(t, member)
	if err != nil {
		return nil, err
	}
	return f.Class, nil
}

// memberInfo serves the library's assertions. It returns an index, which is negative for a call
// without dispatch, and the class of a field or else the MemberName itself.
func memberInfo(t *vm.Thread, member vm.Handle) (heap.Ref, error) {
	flags := t.GetInt(member.Ref(), library.MemberNameFlags)
	e, index, target := entryOf(t, member.Ref()), int64(-1), member
	switch kind := classfile.RefKind(flags >> refKindShift & 15); {
	case flags&isField != 0:
		index, target = int64(e.Offset()), vm.RootHandle(e.Field().Class.Mirror)
	case dispatches(kind):
		index = int64(e.VIndex())
	}
	return t.MakeArray(library.Object, 2, func(i int) (heap.Ref, error) {
		if i == 0 {
			return t.Box(classfile.Long, uint64(index))
		}
		return target.Ref(), nil
	})
}

// members fills results with the members of c that match, after skipping some, and returns how
// many there are from there on. Release 17 has it, and never asks it to search supertypes.
func members(t *vm.Thread, c *class.Class, name, descriptor heap.Ref, kinds int32, _ heap.Ref, skip int32, results heap.Ref) (int32, error) {
	found := -skip
	next := func(m *classfile.Member, kind int32) heap.Ref {
		if kinds&kind == 0 || name != 0 && t.ModifiedUTF8(name) != m.Name || descriptor != 0 && t.ModifiedUTF8(descriptor) != m.Descriptor {
			return 0
		}
		if found++; found <= 0 || found > results.Len() {
			return 0
		}
		return results.Element(found - 1)
	}
	for i := range c.Fields {
		if f := &c.Fields[i]; !f.Injected {
			if member := next(&f.Member, isField); member != 0 {
				storeField(t, member, f, false)
			}
		}
	}
	for i := range c.Methods {
		m, kind := &c.Methods[i], int32(isMethod)
		if m.IsConstructor() {
			kind = isConstructor
		} else if m.Name == "<clinit>" {
			continue
		}
		if member := next(&m.Member, kind); member != 0 {
			if err := storeMethod(t, member, c, m, true); err != nil {
				return 0, err
			}
		}
	}
	return max(found, 0), nil
}
