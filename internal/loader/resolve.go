package loader

import (
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/vm"
)

// ResolveClass implements vm.Resolver (JVMS §5.4.3.1).
func (l *Linker) ResolveClass(t *vm.Thread, p *class.Pool, index uint16) (*class.Class, error) {
	if e := p.Entry(index); e != 0 {
		return e.Class(), nil
	}
	r := Reference{Pool: p, Index: index}
	if err := l.PastFailure(t, r); err != nil {
		return nil, err
	}
	c, err := l.Load(t, p.Class.Loader, p.ClassName(index))
	if err == nil {
		err = l.CheckClassAccess(t, p.Class, c)
	}
	// Another thread may have reached an outcome meanwhile, and the first one holds.
	if e := p.Entry(index); e != 0 {
		if err != nil {
			t.Exception = 0
		}
		return e.Class(), nil
	}
	if err != nil {
		return nil, l.Fail(t, r)
	}
	if err := l.PastFailure(t, r); err != nil {
		return nil, err
	}
	p.Publish(index, class.EntryOf(c))
	return c, nil
}

// ResolveConstant implements vm.Resolver.
func (l *Linker) ResolveConstant(t *vm.Thread, p *class.Pool, index uint16) (uint64, error) {
	switch p.Tag(index) {
	case classfile.TagClass:
		c, err := l.ResolveClass(t, p, index)
		if err != nil {
			return 0, err
		}
		return uint64(heap.MirrorOf(c)), nil
	case classfile.TagString:
		return l.resolveString(t, p, index)
	case classfile.TagMethodType, classfile.TagMethodHandle, classfile.TagDynamic:
		return l.resolveDynamicConstant(t, p, index)
	default:
		return literal(t, p, index)
	}
}

// literal returns the value of a number or a string, as a slot holds it.
func literal(t *vm.Thread, p *class.Pool, index uint16) (uint64, error) {
	switch p.Tag(index) {
	case classfile.TagString:
		s, err := t.Intern(p.StringValue(index))
		return uint64(s), err
	case classfile.TagLong, classfile.TagDouble:
		return p.Bits64(index), nil
	default:
		return uint64(p.Bits32(index)), nil
	}
}

func (l *Linker) resolveString(t *vm.Thread, p *class.Pool, index uint16) (uint64, error) {
	if e := p.Entry(index); e != 0 {
		return uint64(*heap.Root(e.Root())), nil
	}
	if err := t.CheckMetaspace(); err != nil {
		return 0, err
	}
	s, err := literal(t, p, index)
	if err != nil {
		return 0, err
	}
	roots := t.DataOf(p.Class.Home()).Roots
	return s, inMetaspace(t, func() {
		if root := roots.Add(heap.Ref(s)); !p.Entries[index].CompareAndSwap(0, uint64(root)) {
			roots.Remove(root)
		}
	})
}

// ResolveField implements vm.Resolver.
func (l *Linker) ResolveField(t *vm.Thread, body *class.Body, op bytecode.Op, index uint16) (class.Entry, error) {
	p := body.Pool
	f := p.Entry(index).Field()
	if f == nil {
		classIndex, name, descriptor := p.MemberRef(index)
		c, err := l.ResolveClass(t, p, classIndex)
		if err != nil {
			return 0, err
		}
		if f, err = l.FindField(t, p.Class, c, name, descriptor); err != nil {
			return 0, err
		}
	}
	if err := checkFieldUse(t, body, op, index, f); err != nil {
		return 0, err
	}
	e := class.FieldEntry(f)
	final, own := f.Access.Is(classfile.Final), f.Class == p.Class
	// Before Java 9, any method of a class could write its final fields.
	writable := !final || own && p.Class.Major < classfile.Java9
	switch {
	case f.IsStatic():
		if p.Entry(index) == 0 {
			p.Publish(index, e) // an initializer comes back here for every access
		}
		if err := t.Initialize(f.Class); err != nil || !f.Class.IsInitialized() {
			return e, err
		}
		if e |= class.GetStaticReady; writable {
			e |= class.PutStaticReady
		}
	case writable:
		e |= class.GetReady | class.InitReady | class.PutReady
	case own:
		e |= class.GetReady | class.InitReady
	default:
		e |= class.GetReady
	}
	p.Publish(index, e)
	return e, nil
}

// checkFieldUse throws the linking exceptions of the field instructions (JVMS §6.5).
func checkFieldUse(t *vm.Thread, body *class.Body, op bytecode.Op, index uint16, f *class.Field) error {
	p := body.Pool
	static, kind, initializer := false, "non-static", "<init>"
	if op == bytecode.Getstatic || op == bytecode.Putstatic {
		static, kind, initializer = true, "static", "<clinit>"
	}
	name := func() string {
		classIndex, _, _ := p.MemberRef(index)
		return p.Entry(classIndex).Class().ExternalName() + "." + f.Name
	}
	switch {
	case f.IsStatic() != static:
		return t.Throwf(library.IncompatibleClassChangeError, "Expected %s field %s", kind, name())
	case op == bytecode.Getstatic || op == bytecode.Getfield || !f.Access.Is(classfile.Final):
		return nil
	case f.Class != p.Class:
		return t.Throwf(library.IllegalAccessError,
			"Update to %s final field %s attempted from a different class (%s) than the field's declaring class", kind, name(), p.Class.ExternalName())
	case p.Class.Major >= classfile.Java9 && body.Method.Name != initializer:
		return t.Throwf(library.IllegalAccessError,
			"Update to %s final field %s attempted from a different method (%s) than the initializer method %s ", kind, name(), body.Method.Name, initializer)
	}
	return nil
}

// ResolveCall implements vm.Resolver.
func (l *Linker) ResolveCall(t *vm.Thread, body *class.Body, bci int) (class.Entry, error) {
	if err := t.CheckMetaspace(); err != nil {
		return 0, err
	}
	op := bytecode.Op(body.Bytes[bci])
	if op == bytecode.Invokedynamic {
		return l.linkCallSite(t, body, bci)
	}
	p, index := body.Pool, uint16(body.Bytes[bci+1])<<8|uint16(body.Bytes[bci+2])
	classIndex, name, descriptor := p.MemberRef(index)
	c, err := l.ResolveClass(t, p, classIndex)
	if err != nil {
		return 0, err
	}
	e := p.Entry(index)
	if e == 0 || e.Mode() == class.BySite {
		if err := checkReferenceKind(t, op, p.Tag(index), c, signature{name, descriptor}); err != nil {
			return 0, err
		}
		m, err := l.FindMethod(t, p.Class, c, name, descriptor)
		if err != nil {
			return 0, err
		}
		if IsSignaturePolymorphic(m) {
			if err := checkStatic(t, op, c, m); err != nil {
				return 0, err
			}
			return l.linkPolymorphic(t, body, op, index, m)
		}
		if e, err = l.CallEntry(t, c, m); err != nil {
			return 0, err
		}
	}
	if err := checkStatic(t, op, c, e.Method()); err != nil {
		return 0, err
	}
	return l.readyCall(t, p, index, op, c, e)
}

// readyCall does what is particular to each invoke instruction, and publishes the entry.
func (l *Linker) readyCall(t *vm.Thread, p *class.Pool, index uint16, op bytecode.Op, c *class.Class, e class.Entry) (class.Entry, error) {
	switch m := e.Method(); op {
	case bytecode.Invokestatic:
		if !m.Class.IsInitialized() {
			p.Publish(index, e) // an initializer comes back here for every call
			if err := l.Initialize(t, m.Class); err != nil || !m.Class.IsInitialized() {
				return e, err
			}
		}
		e |= class.StaticReady
	case bytecode.Invokespecial:
		selected, err := l.SelectSpecial(t, p.Class, c, m)
		if err != nil {
			return 0, err
		}
		if selected != m {
			p.Publish(index, e)
			return class.DirectEntry(selected), nil
		}
		e |= class.SpecialReady
	case bytecode.Invokeinterface:
		e |= class.InterfaceReady
	default:
		e |= class.VirtualReady
	}
	p.Publish(index, e)
	return e, nil
}

// checkReferenceKind is step 1 of JVMS §5.4.3.3 and §5.4.3.4.
func checkReferenceKind(t *vm.Thread, op bytecode.Op, tag classfile.Tag, c *class.Class, s signature) error {
	switch {
	case c.IsInterface() == (tag == classfile.TagInterfaceMethodref):
		return nil
	case op == bytecode.Invokevirtual:
		return t.Throwf(library.IncompatibleClassChangeError, "Found interface %s, but class was expected", c.ExternalName())
	case op == bytecode.Invokeinterface:
		return t.Throwf(library.IncompatibleClassChangeError, "Found class %s, but interface was expected", c.ExternalName())
	}
	wanted := classfile.TagMethodref
	if c.IsInterface() {
		wanted = classfile.TagInterfaceMethodref
	}
	return t.Throwf(library.IncompatibleClassChangeError, "Method %s must be %s constant", methodThrough(c, s.name, s.descriptor), wanted)
}

func checkStatic(t *vm.Thread, op bytecode.Op, c *class.Class, m *class.Method) error {
	if m.IsStatic() == (op == bytecode.Invokestatic) {
		return nil
	}
	complaint := "Expecting non-static method "
	switch op {
	case bytecode.Invokestatic:
		complaint = "Expected static method "
	case bytecode.Invokeinterface:
		complaint = "Expected instance not static method "
	default:
	}
	return t.Throw(library.IncompatibleClassChangeError, complaint+methodThrough(c, m.Name, m.Descriptor))
}
