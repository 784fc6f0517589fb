package loader

import (
	"fmt"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/vm"
)

// verdict says whether one class may use another and, if not, why.
type verdict uint8

const (
	accessible verdict = iota
	notPublic
	notRead
	notExported
)

// classAccess follows JVMS §5.4.4.
func (l *Linker) classAccess(from, to *class.Class) verdict {
	module := from.Package.Module
	switch {
	case from.Package == to.Package || from.Flags&class.Unrestricted != 0:
		return accessible
	case !to.Access.Is(classfile.Public):
		return notPublic
	case module == to.Package.Module || to.IsPrimitive():
		return accessible
	case !l.reads(module, to.Package.Module):
		return notRead
	case !l.exports(to.Package, module):
		return notExported
	}
	return accessible
}

// CheckClassAccess throws IllegalAccessError unless code in one class may refer to another.
func (l *Linker) CheckClassAccess(t *vm.Thread, from, to *class.Class) error {
	to = to.Element()
	switch why := l.classAccess(from, to); {
	case why == accessible || why == notPublic && l.isExcused(from, to):
		return nil
	case why == notPublic:
		return t.Throwf(library.IllegalAccessError, "failed to access class %s from class %s (%s)",
			to.ExternalName(), from.ExternalName(), l.describeBoth(to, from))
	default:
		return t.Throw(library.IllegalAccessError, l.describeModuleAccess(t, from, to, why))
	}
}

// isExcused reports whether two classes of one application predate Java 5. HotSpot lets those use
// each other freely, because the compilers of the time made accesses that the JVMS forbids.
func (l *Linker) isExcused(from, to *class.Class) bool {
	v := l.vm
	if from.Major >= classfile.Java5 || to.Major >= classfile.Java5 || from.Loader != to.Loader || v.Options.BytecodeVerificationLocal {
		return false
	}
	domain := func(c *class.Class) heap.Ref { return v.GetRef(heap.MirrorOf(c), library.MirrorProtectionDomain) }
	return (l.namespaceOf(from.Loader).builtIn() || !v.Options.BytecodeVerificationRemote) && domain(from) == domain(to)
}

// CanAccessMember reports whether code in class from may use a member that owner declares with
// the given flags, when it names the member through another class (JVMS §5.4.4).
func (l *Linker) CanAccessMember(t *vm.Thread, from, through, owner *class.Class, access classfile.Access) (bool, error) {
	switch {
	case access.Is(classfile.Public) || from == owner || from.Flags&class.Unrestricted != 0:
		return true, nil
	case access.Is(classfile.Private):
		if mates, err := l.AreNestmates(t, from, owner); mates || err != nil {
			return mates, err
		}
	case from.Package == owner.Package:
		return true, nil
	case access.Is(classfile.Protected) && from.IsSubtypeOf(owner):
		if access.Is(classfile.Static) || from.IsSubtypeOf(through) || through.IsSubtypeOf(from) {
			return true, nil
		}
	}
	return l.isExcused(from, owner), nil
}

// CheckFieldAccess is CanAccessMember that throws IllegalAccessError.
func (l *Linker) CheckFieldAccess(t *vm.Thread, from, through *class.Class, f *class.Field) error {
	if ok, err := l.CanAccessMember(t, from, through, f.Class, f.Access); ok || err != nil {
		return err
	}
	return t.Throwf(library.IllegalAccessError, "class %s tried to access %sfield %s.%s %s",
		from.ExternalName(), modifierWords(f.Access), f.Class.ExternalName(), f.Name, l.describeRefusal(from, f.Class, f.Access))
}

// CheckMethodAccess is CanAccessMember that throws IllegalAccessError.
func (l *Linker) CheckMethodAccess(t *vm.Thread, from, through *class.Class, m *class.Method) error {
	if through.IsArray() && m.Name == "clone" { // JLS §10.7 makes it public
		return nil
	}
	if ok, err := l.CanAccessMember(t, from, through, m.Class, m.Access); ok || err != nil {
		return err
	}
	return t.Throwf(library.IllegalAccessError, "class %s tried to access %smethod '%s' %s",
		from.ExternalName(), modifierWords(m.Access), m, l.describeRefusal(from, m.Class, m.Access))
}

// AreNestmates reports whether two classes have the same nest host.
func (l *Linker) AreNestmates(t *vm.Thread, a, b *class.Class) (bool, error) {
	hostA, err := l.NestHost(t, a)
	if err != nil {
		return false, err
	}
	hostB, err := l.NestHost(t, b)
	return hostA == hostB, err
}

// NestHost returns the host of c's nest (JVMS §5.4.4). A class whose claim to a nest does not
// hold is its own host; only a VirtualMachineError is passed on.
func (l *Linker) NestHost(t *vm.Thread, c *class.Class) (*class.Class, error) {
	if host := c.NestHost.Load(); host != nil {
		return host, nil
	}
	host := c
	if index := c.Attributes.NestHost(&c.Pool.Pool); index != 0 {
		switch claimed, err := l.ResolveClass(t, c.Pool, index); {
		case err != nil && t.IsA(t.Exception, library.VirtualMachineError):
			return nil, err
		case err != nil:
			l.noteNestError(c, fmt.Sprintf("Nest host resolution of %s with host %s failed: %s",
				c.ExternalName(), classfile.ExternalName(c.Pool.ClassName(index)), err))
			t.Exception = 0
		case claimed.Package != c.Package:
			l.refuseMember(c, claimed, "types are in different packages")
		case claimed.IsArray() || !lists(claimed.Pool, claimed.Attributes.NestMembers(&claimed.Pool.Pool), c):
			l.refuseMember(c, claimed, "current type is not listed as a nest member")
		default:
			host = claimed
		}
	}
	c.NestHost.CompareAndSwap(nil, host)
	return c.NestHost.Load(), nil
}

func (l *Linker) refuseMember(c, host *class.Class, reason string) {
	l.noteNestError(c, fmt.Sprintf("Type %s (loader: %s) is not a nest member of %s (loader: %s): %s",
		c.ExternalName(), l.describeLoader(c.Loader), host.ExternalName(), l.describeLoader(host.Loader), reason))
}

func (l *Linker) noteNestError(c *class.Class, text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	put(&l.namespaceOf(c.Loader).nestErrors, c, text)
}

// describeRefusal ends the message about a member that one class may not use.
func (l *Linker) describeRefusal(from, owner *class.Class, access classfile.Access) string {
	text := "(" + l.describeBoth(from, owner) + ")"
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, c := range []*class.Class{from, owner} {
		if why := l.namespaceOf(c.Loader).nestErrors[c]; why != "" && access.Is(classfile.Private) {
			text += ", (" + why + ")"
		}
	}
	return text
}
