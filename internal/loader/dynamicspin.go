package loader

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader/spin"
	"github.com/lungo-vm/lungo/internal/vm"
)

// spinAdapter links a call site without running its bootstrap method, if package spin can. It
// returns no method and no error for a site that the library must link. It resolves constants in
// the order that bootstrap does, so a failure is the same one.
func (l *Linker) spinAdapter(t *vm.Thread, p *class.Pool, index uint16) (adapter, error) {
	row, name, descriptor := p.Dynamic(index)
	bootstrap := AttributesOf(p).BootstrapMethods(&p.Pool).At(row)
	kind, member := p.MethodHandle(bootstrap.Handle)
	owner := p.MemberClass(member)
	generate := spin.For(t.JDK.Release, p.ClassName(owner), p.MemberName(member), p.Descriptor(member))
	if generate == nil || kind != classfile.RefInvokeStatic || p.Tag(member) != classfile.TagMethodref ||
		p.Class.Flags&class.Hidden != 0 || !l.maySpin(t) {
		return adapter{}, nil
	}
	if c, err := l.ResolveClass(t, p, owner); err != nil || c.Loader.ID != 0 {
		return adapter{}, err
	}
	var failure error
	s := spin.Site{
		Release: t.JDK.Release, Caller: p.Class, Name: name, Serial: l.spunSites.Add(1),
		Boot: func(row *library.Class) (c *class.Class) {
			if c = t.Loaded(row); c == nil && failure == nil {
				c, failure = t.Class(row)
			}
			return c
		},
		SimpleName: func() (string, bool) {
			var text vm.Value
			if text, failure = t.Call(library.MirrorSimpleName, p.Class); failure != nil {
				return "", false
			}
			return t.ModifiedUTF8(text.Ref()), true
		},
	}
	if s.Type, failure = l.resolveType(t, p.Class, descriptor); failure != nil {
		return adapter{}, failure
	}
	for i := range bootstrap.Arguments.All() {
		argument, err := l.spinArgument(t, p, i)
		if argument == nil || err != nil {
			return adapter{}, err
		}
		s.Arguments = append(s.Arguments, argument)
	}
	if plan := generate(&s); plan != nil {
		return l.defineSpun(t, p.Class, plan)
	}
	return adapter{}, failure
}

// The values of dynamicState.spinning.
const (
	undecided = iota
	allowed
	barred
)

// maySpin reports whether nothing asks for the library's own way. Like the library, it reads the
// properties once, when they are first needed.
func (l *Linker) maySpin(t *vm.Thread) bool {
	if t.Options.LinkCallSites && l.spinning.CompareAndSwap(undecided, allowed) && hasBootstrapProperty(t) {
		l.spinning.Store(barred)
	}
	return l.spinning.Load() == allowed
}

func hasBootstrapProperty(t *vm.Thread) bool {
	properties := t.Handle(t.GetRef(heap.MirrorOf(t.Loaded(library.System)), library.SystemProperties))
	for _, name := range library.BootstrapProperties {
		var value vm.Value
		key, err := t.Keep(t.NewString(name))
		if err == nil && !properties.IsNull() {
			value, err = t.Call(library.PropertiesGet, properties, key)
		}
		if t.Exception = 0; err != nil || value.Ref() != 0 {
			return true
		}
	}
	return false
}

// spinArgument resolves a static argument for a spin.Site. It returns nil for one that is unusual.
func (l *Linker) spinArgument(t *vm.Thread, p *class.Pool, index uint16) (argument any, err error) {
	switch p.Tag(index) {
	case classfile.TagInteger:
		return int32(p.Bits32(index)), nil
	case classfile.TagString:
		return p.StringValue(index), nil
	case classfile.TagClass:
		return l.ResolveClass(t, p, index)
	case classfile.TagMethodType, classfile.TagMethodHandle:
	default:
		return nil, nil
	}
	r := Reference{Pool: p, Index: index}
	if err := l.PastFailure(t, r); err != nil {
		return nil, err
	}
	if p.Tag(index) == classfile.TagMethodType {
		argument, err = l.resolveType(t, p.Class, p.MethodType(index))
	} else {
		argument, err = l.spinHandle(t, p, index)
	}
	if err != nil {
		return nil, l.Fail(t, r)
	}
	return argument, nil
}

func (l *Linker) spinHandle(t *vm.Thread, p *class.Pool, index uint16) (any, error) {
	h, err := l.handleMember(t, p, index)
	switch m := h.Method; {
	case err != nil || m == nil && h.Field == nil:
		return nil, err
	case m == nil:
		_, err = l.accessibleType(t, p.Class, h.Field.Descriptor)
		return h, err
	}
	if h.Type, err = l.resolveType(t, p.Class, h.Method.Descriptor); err != nil || !l.passesLibraryChecks(t, p.Class, h.Method) {
		return nil, err
	}
	return h, nil
}

// passesLibraryChecks reports whether the checks that the library adds to those of resolution are
// sure to pass: of access to the declaring class, of its view of the types, and by a security manager.
func (l *Linker) passesLibraryChecks(t *vm.Thread, caller *class.Class, m *class.Method) bool {
	if l.classAccess(caller, m.Class) != accessible {
		return false
	}
	if m.Class.Loader == caller.Loader {
		return true
	}
	for name := range constrainedNames(m.Descriptor) {
		if l.FindLoaded(m.Class.Loader, name) == nil {
			return false
		}
	}
	return !t.HasField(library.SystemSecurityManager) || t.GetRef(heap.MirrorOf(t.Loaded(library.System)), library.SystemSecurityManager) == 0
}

// defineSpun defines and initializes the class for a call site.
func (l *Linker) defineSpun(t *vm.Thread, caller *class.Class, plan *spin.Class) (a adapter, err error) {
	d := Definition{
		Data: plan.Data, Loader: caller.Loader, Name: plan.Name, Hidden: true,
		ProtectionDomain: t.Handle(t.GetRef(heap.MirrorOf(caller), library.MirrorProtectionDomain)),
	}
	if t.Options.VerboseClass {
		d.Source = caller.ExternalName()
	}
	if plan.Lambda {
		if d.NestHost, err = l.NestHost(t, caller); err != nil {
			return a, err
		}
	}
	c, err := l.Define(t, d)
	if err == nil {
		a.method, err = l.prepareSpun(t, c, plan)
	}
	switch {
	case err != nil && !t.IsA(t.Exception, library.VirtualMachineError): // as the library reports it
		cause := t.Catch()
		err = t.ThrowWithCause(library.InternalError, t.Describe(cause.Ref()), cause)
	case err == nil && plan.Constant:
		a.appendix, err = t.Keep(t.NewInstance(c)) // whose constructor has nothing to do
	}
	return a, err
}

// prepareSpun makes a class for a call site ready to run, and returns the site's target.
func (l *Linker) prepareSpun(t *vm.Thread, c *class.Class, plan *spin.Class) (*class.Method, error) {
	if c.Flags |= class.Trusted; !plan.Lambda {
		c.Flags |= class.Unrestricted
	}
	target := &c.Methods[len(c.Methods)-1]
	if target.Flags |= class.Injected; !plan.Branches {
		target.Flags |= class.LambdaForm
	}
	for index, known := range plan.Classes {
		c.Pool.Publish(index, class.EntryOf(known))
	}
	for index, text := range plan.Strings {
		s, err := t.NewString(text)
		if err == nil {
			err = inMetaspace(t, func() { publishConstant(t.DataOf(c.Home()), c.Pool, index, uint64(s)) })
		}
		if err != nil {
			return nil, err
		}
	}
	return target, l.Initialize(t, c)
}
