package loader

import (
	"slices"
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/vm"
)

// manyMembers is how many fields or methods make an index cheaper than searching.
const manyMembers = 512

// memberIndex finds the members of a very large class. It never changes.
type memberIndex struct {
	fields  map[signature]*class.Field
	methods map[signature]*class.Method
}

func (l *Linker) indexOf(c *class.Class) *memberIndex {
	l.mu.Lock()
	defer l.mu.Unlock()
	ns := l.namespaceOf(c.Home())
	index := ns.indexes[c]
	if index == nil {
		index = new(memberIndex)
		for i := range c.Fields {
			put(&index.fields, signature{c.Fields[i].Name, c.Fields[i].Descriptor}, &c.Fields[i])
		}
		for i := range c.Methods {
			put(&index.methods, signature{c.Methods[i].Name, c.Methods[i].Descriptor}, &c.Methods[i])
		}
		put(&ns.indexes, c, index)
	}
	return index
}

func (l *Linker) declaredMethod(c *class.Class, name, descriptor string) *class.Method {
	if len(c.Methods) > manyMembers {
		return l.indexOf(c).methods[signature{name, descriptor}]
	}
	return c.DeclaredMethod(name, descriptor)
}

func (l *Linker) declaredField(c *class.Class, name, descriptor string) *class.Field {
	if len(c.Fields) > manyMembers {
		return l.indexOf(c).fields[signature{name, descriptor}]
	}
	if f := c.DeclaredField(name, descriptor); f != nil && !f.Injected && descriptor != "" {
		return f
	}
	return nil
}

// LookupField returns the field that c declares or inherits (JVMS §5.4.3.2), or nil.
func (l *Linker) LookupField(c *class.Class, name, descriptor string) *class.Field {
	var buffer [16]*class.Class
	seen := buffer[:0]
	for ; c != nil; c = c.Super {
		var f *class.Field
		if f, seen = l.lookupFieldAbove(c, signature{name, descriptor}, seen); f != nil {
			return f
		}
	}
	return nil
}

// lookupFieldAbove searches c and then, depth first, those of its superinterfaces not yet seen.
func (l *Linker) lookupFieldAbove(c *class.Class, s signature, seen []*class.Class) (*class.Field, []*class.Class) {
	f := l.declaredField(c, s.name, s.descriptor)
	for _, i := range c.Interfaces {
		if f == nil && !slices.Contains(seen, i) {
			f, seen = l.lookupFieldAbove(i, s, append(seen, i))
		}
	}
	return f, seen
}

// LookupMethod returns the method that a class or an interface declares or inherits (JVMS §5.4.3.3
// and §5.4.3.4), or nil. A signature-polymorphic method is found with any descriptor.
func (l *Linker) LookupMethod(c *class.Class, name, descriptor string) *class.Method {
	for k := c; k != nil; k = k.Super {
		if m := polymorphicMethod(k, name); m != nil {
			return m
		}
		m := l.declaredMethod(k, name, descriptor)
		if m != nil && (k == c || !c.IsInterface() || m.Access.Is(classfile.Public) && isVirtual(m)) {
			return m
		}
	}
	var buffer [4]*class.Method
	candidates := l.appendMostSpecific(buffer[:0], c, signature{name, descriptor})
	if i := slices.IndexFunc(candidates, isConcrete); i >= 0 {
		return candidates[i]
	}
	if len(candidates) > 0 {
		return candidates[0]
	}
	return nil
}

func isConcrete(m *class.Method) bool { return !m.IsAbstract() }

// appendMostSpecific gathers the maximally-specific superinterface methods of c (JVMS §5.4.3.3).
func (l *Linker) appendMostSpecific(found []*class.Method, c *class.Class, s signature) []*class.Method {
	for _, supertype := range c.Secondary {
		i := supertype.Get()
		if !i.IsInterface() || i == c {
			continue
		}
		m := l.declaredMethod(i, s.name, s.descriptor)
		if m == nil || !isVirtual(m) || slices.ContainsFunc(found, func(o *class.Method) bool { return o.Class.IsSubtypeOf(i) }) {
			continue
		}
		found = append(slices.DeleteFunc(found, func(o *class.Method) bool { return i.IsSubtypeOf(o.Class) }), m)
	}
	return found
}

// IsSignaturePolymorphic reports whether m takes its descriptor from each call (JVMS §2.9.3).
func IsSignaturePolymorphic(m *class.Method) bool {
	const flags = classfile.Native | classfile.Varargs
	return m.Access&flags == flags && hasPolymorphicMethods(m.Class) && strings.HasPrefix(m.Descriptor, "([Ljava/lang/Object;)")
}

func hasPolymorphicMethods(c *class.Class) bool {
	return c.Loader.ID == 0 && (c.Name == "java/lang/invoke/MethodHandle" || c.Name == "java/lang/invoke/VarHandle")
}

func polymorphicMethod(c *class.Class, name string) *class.Method {
	if hasPolymorphicMethods(c) {
		for i := range c.Methods {
			if m := &c.Methods[i]; m.Name == name && IsSignaturePolymorphic(m) {
				return m
			}
		}
	}
	return nil
}

// FindField resolves a reference to a field through class c (JVMS §5.4.3.2). Unless from is nil,
// it checks that class's access and imposes its loader constraints.
func (l *Linker) FindField(t *vm.Thread, from, c *class.Class, name, descriptor string) (*class.Field, error) {
	f := l.LookupField(c, name, descriptor)
	switch {
	case f == nil && t.JDK.Release < 21:
		return nil, t.Throw(library.NoSuchFieldError, name)
	case f == nil:
		return nil, t.Throwf(library.NoSuchFieldError, "Class %s does not have member field '%s %s'", c.ExternalName(), classfile.TypeName(descriptor), name)
	case from == nil:
		return f, nil
	}
	if err := l.CheckFieldAccess(t, from, c, f); err != nil {
		return nil, err
	}
	return f, l.constrainField(t, from, f)
}

// FindMethod is FindField for a method of a class or an interface (JVMS §5.4.3.3 and §5.4.3.4).
func (l *Linker) FindMethod(t *vm.Thread, from, c *class.Class, name, descriptor string) (*class.Method, error) {
	m := l.LookupMethod(c, name, descriptor)
	switch {
	case m == nil:
		return nil, t.Throw(library.NoSuchMethodError, methodThrough(c, name, descriptor))
	case m.IsConstructor() && m.Class != c:
		return nil, t.Throwf(library.NoSuchMethodError, "%s: method '%s' not found", c.ExternalName(), class.MethodText(name, descriptor))
	case from == nil:
		return m, nil
	}
	if err := l.CheckMethodAccess(t, from, c, m); err != nil {
		return nil, err
	}
	return m, l.constrainMethod(t, from, c, m)
}
