package loader

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader/spin"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// maxNesting bounds how deep dynamic constants may depend on each other. A cycle ends there.
const maxNesting = 1000

// resolveDynamicConstant resolves a MethodType, MethodHandle or Dynamic constant
// (JVMS §5.4.3.5, §5.4.3.6). If threads race, all get the result of the first to finish.
func (l *Linker) resolveDynamicConstant(t *vm.Thread, p *class.Pool, index uint16) (uint64, error) {
	return l.resolveNested(t, p, index, 0)
}

func (l *Linker) resolveNested(t *vm.Thread, p *class.Pool, index uint16, depth int) (uint64, error) {
	if p.Entry(index) == 0 {
		defer t.Release(t.Mark())
		r := Reference{Pool: p, Index: index}
		if err := l.PastFailure(t, r); err != nil {
			return 0, err
		}
		value, err := l.computeConstant(t, p, index, depth)
		err = l.settle(t, r, err, func() bool { return p.Entry(index) != 0 }, func() {
			publishConstant(t.DataOf(p.Class.Home()), p, index, value)
		})
		if err != nil {
			return 0, err
		}
	}
	if p.ConstantKind(index) == classfile.Reference {
		return uint64(*heap.Root(p.Entry(index).Root())), nil
	}
	return *mem.Low[uint64](p.Entry(index)).Get(), nil
}

// settle ends an attempt to resolve r. Another thread may have reached an outcome meanwhile, and
// the first one holds (JVMS §5.4.3). It reaches a safepoint only when it throws.
func (l *Linker) settle(t *vm.Thread, r Reference, outcome error, resolved func() bool, publish func()) error {
	if resolved() && (outcome == nil || t.IsA(t.Exception, library.LinkageError)) {
		t.Exception = 0
		return nil
	}
	if outcome != nil {
		return l.Fail(t, r)
	}
	if err := l.PastFailure(t, r); err != nil {
		return err
	}
	return l.update(t, func() {
		if !resolved() {
			publish()
		}
	})
}

func publishConstant(d *vm.LoaderData, p *class.Pool, index uint16, value uint64) {
	if p.ConstantKind(index) == classfile.Reference {
		p.Publish(index, class.Entry(d.Roots.Add(heap.Ref(value))))
		return
	}
	cell := mem.New[uint64](d.Arena)
	*cell = value
	p.Publish(index, class.EntryOf(cell))
}

func (l *Linker) computeConstant(t *vm.Thread, p *class.Pool, index uint16, depth int) (uint64, error) {
	var object vm.Handle
	var err error
	switch p.Tag(index) {
	case classfile.TagMethodType:
		object, err = l.methodType(t, p.Class, p.MethodType(index))
	case classfile.TagMethodHandle:
		object, err = l.methodHandle(t, p, index)
	default:
		object, err = l.bootstrap(t, library.LinkDynamicConstant, p, index, depth)
	}
	if err != nil || p.ConstantKind(index) == classfile.Reference {
		return uint64(object.Ref()), err
	}
	_, value := t.Unbox(object.Ref()) // the library has converted it to the constant's type
	return value, nil
}

// accessibleType resolves a type in a descriptor as if a Class constant of the caller named it.
func (l *Linker) accessibleType(t *vm.Thread, caller *class.Class, descriptor string) (*class.Class, error) {
	c, err := l.LoadType(t, caller.Loader, descriptor)
	if err != nil || c.Element().IsPrimitive() {
		return c, err
	}
	return c, l.CheckClassAccess(t, caller, c)
}

// resolveType resolves the classes in a method descriptor.
func (l *Linker) resolveType(t *vm.Thread, caller *class.Class, descriptor string) (spin.Type, error) {
	resolved := spin.Type{Descriptor: descriptor}
	for p := range classfile.Parameters(descriptor) {
		c, err := l.accessibleType(t, caller, p)
		if err != nil {
			return resolved, err
		}
		resolved.Parameters = append(resolved.Parameters, c)
	}
	var err error
	resolved.Result, err = l.accessibleType(t, caller, classfile.ReturnType(descriptor))
	return resolved, err
}

func (l *Linker) methodType(t *vm.Thread, caller *class.Class, descriptor string) (vm.Handle, error) {
	resolved, err := l.resolveType(t, caller, descriptor)
	if err != nil {
		return 0, err
	}
	parameters, err := t.Keep(t.NewMirrorArray(resolved.Parameters))
	if err != nil {
		return 0, err
	}
	return t.CallObject(library.FindMethodType, resolved.Result, parameters)
}

// nameAndType returns a name as a String, and a descriptor as a MethodType or a Class.
func (l *Linker) nameAndType(t *vm.Thread, caller *class.Class, name, descriptor string) (nameObject, typeObject vm.Handle, err error) {
	if nameObject, err = t.Keep(t.Intern(name)); err != nil {
		return 0, 0, err
	}
	if descriptor[0] == '(' {
		typeObject, err = l.methodType(t, caller, descriptor)
		return nameObject, typeObject, err
	}
	c, err := l.accessibleType(t, caller, descriptor)
	if err != nil {
		return 0, 0, err
	}
	return nameObject, vm.RootHandle(c.Mirror), nil
}

// handleMember resolves the member of a MethodHandle constant. The result has neither a field nor a
// method if that is signature polymorphic.
func (l *Linker) handleMember(t *vm.Thread, p *class.Pool, index uint16) (h spin.Handle, err error) {
	kind, member := p.MethodHandle(index)
	classIndex, name, descriptor := p.MemberRef(member)
	named, err := l.ResolveClass(t, p, classIndex)
	if err != nil {
		return h, err
	}
	if tag := p.Tag(member); tag != classfile.TagFieldref && named.IsInterface() != (tag == classfile.TagInterfaceMethodref) {
		is, should := "MethodRef", "InterfaceMethodRef"
		if !named.IsInterface() {
			is, should = should, is
		}
		return h, t.Throwf(library.IncompatibleClassChangeError,
			"Inconsistent constant pool data in classfile for class %s. Method '%s' at index %d is CONSTANT_%s and should be CONSTANT_%s",
			named.Name, class.MethodText(name, descriptor), index, is, should)
	}
	// The library would report every failure but a missing member as an IllegalAccessError.
	if h.Kind, h.Named = kind, named; polymorphicMethod(named, name) == nil {
		h.Field, h.Method, err = l.ResolveHandleRef(t, &HandleRef{Caller: p.Class, Kind: kind, Class: named, Name: name, Descriptor: descriptor})
	}
	return h, err
}

func (l *Linker) methodHandle(t *vm.Thread, p *class.Pool, index uint16) (vm.Handle, error) {
	h, err := l.handleMember(t, p, index)
	if err != nil {
		return 0, err
	}
	_, member := p.MethodHandle(index)
	nameObject, typeObject, err := l.nameAndType(t, p.Class, p.MemberName(member), p.Descriptor(member))
	if err != nil {
		return 0, err
	}
	return t.CallObject(library.LinkMethodHandle, p.Class, int32(h.Kind), h.Named, nameObject, typeObject)
}

// bootstrap resolves the parts of a Dynamic or InvokeDynamic constant, and has the library's
// method link run the bootstrap method. The extra arguments go last.
func (l *Linker) bootstrap(t *vm.Thread, link *library.Method, p *class.Pool, index uint16, depth int, extra ...any) (vm.Handle, error) {
	if depth > maxNesting {
		return 0, t.Throw(library.StackOverflowError, "")
	}
	row, name, descriptor := p.Dynamic(index)
	method := AttributesOf(p).BootstrapMethods(&p.Pool).At(row)
	handle, err := t.Keep(l.staticArgument(t, p, method.Handle, depth))
	if err != nil {
		return 0, err
	}
	nameObject, typeObject, err := l.nameAndType(t, p.Class, name, descriptor)
	if err != nil {
		return 0, err
	}
	arguments, err := t.Keep(l.staticArguments(t, p, method.Arguments, depth))
	if err != nil {
		return 0, err
	}
	args := []any{p.Class}
	if t.JDK.Release < library.BootstrapIndexDropped {
		args = append(args, int32(index))
	}
	result, err := t.CallObject(link, append(append(args, handle, nameObject, typeObject, arguments), extra...)...)
	if err != nil && !t.IsA(t.Exception, library.Error) {
		err = t.ThrowWithCause(library.BootstrapMethodError, "bootstrap method initialization exception", t.Catch())
	}
	return result, err
}

// staticArguments packs arguments as the library wants them: null for none, a lone one by itself
// unless it could be mistaken for the package, and otherwise an Object[].
func (l *Linker) staticArguments(t *vm.Thread, p *class.Pool, indexes classfile.Indexes, depth int) (heap.Ref, error) {
	if indexes.Len() == 0 {
		return 0, nil
	}
	array, err := t.MakeArray(library.Object, indexes.Len(), func(i int) (heap.Ref, error) {
		return l.staticArgument(t, p, indexes.At(i), depth)
	})
	if err != nil {
		return 0, err
	}
	if lone := array.Element(0); array.Len() == 1 && lone != 0 && !lone.Class().IsArray() {
		return lone, nil
	}
	return array, nil
}

func (l *Linker) staticArgument(t *vm.Thread, p *class.Pool, index uint16, depth int) (_ heap.Ref, err error) {
	var value uint64
	if p.Tag(index) == classfile.TagDynamic {
		value, err = l.resolveNested(t, p, index, depth+1)
	} else {
		value, err = l.ResolveConstant(t, p, index)
	}
	if err != nil {
		return 0, err
	}
	kind := p.ConstantKind(index)
	if p.Tag(index) == classfile.TagDynamic {
		kind = classfile.KindOf(p.Descriptor(index)) // a boolean is not to arrive as an Integer
	}
	return t.Box(kind, value)
}
