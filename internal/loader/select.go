package loader

import (
	"slices"
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// CallEntry returns the entry, without Ready bits, for calling m through c with dispatch: as
// invokeinterface does if c is an interface, and otherwise as invokevirtual does.
// It reaches a safepoint only when it throws.
func (l *Linker) CallEntry(t *vm.Thread, c *class.Class, m *class.Method) (class.Entry, error) {
	switch {
	case m.IsStatic() || m.IsConstructor():
		return class.DirectEntry(m), nil
	case c.IsInterface() || m.Class.IsInterface():
		// The receiver must implement c, and the method may have no index.
	case m.Access.Is(classfile.Final|classfile.Private) || c.Access.Is(classfile.Final):
		return class.DirectEntry(m), nil
	case m.VIndex != class.NoVIndex:
		return class.VirtualEntry(m), nil
	}
	ns, key := l.namespaceOf(c.Home()), class.Selector{Interface: c, Method: m}
	var s *class.Selector
	err := l.update(t, func() {
		if s = ns.selectors[key]; s == nil {
			s = mem.New[class.Selector](ns.Arena)
			*s = key
			put(&ns.selectors, key, s)
		}
	})
	if err != nil {
		return 0, err
	}
	return class.SelectorEntry(s), nil
}

// Select implements vm.Resolver.
func (l *Linker) Select(t *vm.Thread, receiver *class.Class, s *class.Selector) (*class.Method, error) {
	if !receiver.IsSubtypeOf(s.Interface) {
		return nil, t.Throwf(library.IncompatibleClassChangeError, "Class %s does not implement the requested interface %s",
			receiver.ExternalName(), s.Interface.ExternalName())
	}
	m := s.Method
	if !m.Access.Is(classfile.Private) {
		var err error
		if m = l.overrider(receiver, s.Method); m == nil {
			m, err = l.selectDefault(t, receiver, s.Method)
		} else if s.Interface.IsInterface() && !m.Access.Is(classfile.Public) {
			err = t.Throw(library.IllegalAccessError, methodThrough(receiver, m.Name, m.Descriptor))
		} else if m.IsAbstract() {
			err = t.ThrowAbstract(receiver, s.Method, m)
		}
		if err == nil {
			err = l.constrainOverride(t, receiver, m, s.Method)
		}
		if err != nil {
			return nil, err
		}
	}
	arena := t.DataOf(receiver.Home()).Arena
	return m, l.update(t, func() { receiver.Remember(arena, s, m) })
}

// overrider returns the nearest method in c and its superclasses that can override resolved, or nil.
func (l *Linker) overrider(c *class.Class, resolved *class.Method) *class.Method {
	for ; c != nil; c = c.Super {
		if m := l.declaredMethod(c, resolved.Name, resolved.Descriptor); m != nil && isVirtual(m) &&
			(isOpen(resolved) || c.Package == resolved.Class.Package) {
			return m
		}
	}
	return nil
}

// selectDefault returns the one maximally-specific superinterface method of c that is not abstract.
func (l *Linker) selectDefault(t *vm.Thread, c *class.Class, resolved *class.Method) (*class.Method, error) {
	var buffer [4]*class.Method
	defaults := l.appendMostSpecific(buffer[:0], c, signature{resolved.Name, resolved.Descriptor})
	switch defaults = slices.DeleteFunc(defaults, (*class.Method).IsAbstract); len(defaults) {
	case 0:
		return nil, t.ThrowAbstract(c, resolved, nil)
	case 1:
		return defaults[0], nil
	}
	var names []string
	for _, m := range defaults {
		names = append(names, m.Class.Name+"."+m.Name)
	}
	return nil, t.Throw(library.IncompatibleClassChangeError, "Conflicting default methods: "+strings.Join(names, " "))
}

// SelectSpecial returns the method that invokespecial runs when code in class from, which may be
// nil, has resolved a reference through c to m (JVMS §6.5 invokespecial).
func (l *Linker) SelectSpecial(t *vm.Thread, from, c *class.Class, m *class.Method) (*class.Method, error) {
	if m.IsConstructor() {
		return m, nil
	}
	start := c
	if from != nil && from != c && from.Super != c && !c.IsInterface() && from.IsSubtypeOf(c) && from.Flags&class.Unrestricted == 0 {
		start = from.Super
		for k := start; k != m.Class && k != nil; k = k.Super {
			if nearer := l.declaredMethod(k, m.Name, m.Descriptor); nearer != nil && !nearer.IsStatic() {
				m = nearer
				break
			}
		}
	}
	switch inherited := m.Class.IsInterface() && m.Class != start; {
	case inherited && m.IsAbstract() && start == c: // resolution would have preferred a default method
		return nil, t.Throw(library.AbstractMethodError, "'"+m.String()+"'")
	case inherited:
		return l.selectDefault(t, start, m)
	case m.IsAbstract():
		return nil, t.Throw(library.AbstractMethodError, methodThrough(c, m.Name, m.Descriptor))
	}
	return m, nil
}
