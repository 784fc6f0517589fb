package loader

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/vm"
)

// constraint is a set of loaders that must give one class for a name (JVMS §5.3.4).
type constraint struct {
	loaders []*class.Loader
	class   *class.Class // nil until one of them has given it
}

// constrainedNames yields the classes in a descriptor on which two loaders could disagree. That
// leaves out java.*: only the boot and platform loaders define those, each in its own packages.
func constrainedNames(descriptor string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := descriptor; ; {
			start := strings.IndexByte(rest, 'L')
			if start < 0 {
				return
			}
			var name string
			name, rest, _ = strings.Cut(rest[start+1:], ";")
			if !strings.HasPrefix(name, "java/") && !yield(name) {
				return
			}
		}
	}
}

// Constrain requires two loaders to agree on each class in a field or method descriptor.
// It returns the name of one on which they cannot, or "". It reaches no safepoint.
func (l *Linker) Constrain(descriptor string, a, b *class.Loader) (violated string) {
	if a == b {
		return ""
	}
	for name := range constrainedNames(descriptor) {
		if !l.constrain(name, a, b) {
			return name
		}
	}
	return ""
}

func (l *Linker) constrain(name string, a, b *class.Loader) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	classA, classB := l.namespaceOf(a).classes[name].Get(), l.namespaceOf(b).classes[name].Get()
	if classA != nil && classB != nil {
		return classA == classB
	}
	setA, setB := l.constraintOn(name, a), l.constraintOn(name, b)
	if setA != nil && setA == setB {
		return true
	}
	setA = cmp.Or(setA, &constraint{[]*class.Loader{a}, classA})
	setB = cmp.Or(setB, &constraint{[]*class.Loader{b}, classB})
	if setA.class != nil && setB.class != nil && setA.class != setB.class {
		return false
	}
	setA.loaders, setA.class = append(setA.loaders, setB.loaders...), cmp.Or(setA.class, setB.class)
	others := slices.DeleteFunc(l.constraints[name], func(k *constraint) bool { return k == setA || k == setB })
	put(&l.constraints, strings.Clone(name), append(others, setA))
	return true
}

// constraintOn returns the constraint that binds a loader, or nil. The caller holds Linker.mu.
func (l *Linker) constraintOn(name string, loader *class.Loader) *constraint {
	for _, k := range l.constraints[name] {
		if slices.Contains(k.loaders, loader) {
			return k
		}
	}
	return nil
}

// constrainField imposes the constraints of a reference to f from a class (JVMS §5.4.3.2).
func (l *Linker) constrainField(t *vm.Thread, from *class.Class, f *class.Field) error {
	name := l.Constrain(f.Descriptor, from.Loader, f.Class.Loader)
	if name == "" {
		return nil
	}
	name = classfile.ExternalName(name)
	return t.Throwf(library.LinkageError, "loader constraint violation: when resolving field \"%s\" of type %s, "+
		"the class loader %s of the current class, %s, and the class loader %s for the field's defining %s, %s, "+
		"have different Class objects for type %s (%s; %s)",
		f.Name, name, l.describeLoader(from.Loader), from.ExternalName(), l.describeLoader(f.Class.Loader), f.Class.Category(),
		f.Class.ExternalName(), name, l.describeWithParent(from), l.describeWithParent(f.Class))
}

// constrainMethod imposes the constraints of a reference to m from a class (JVMS §5.4.3.3).
func (l *Linker) constrainMethod(t *vm.Thread, from, through *class.Class, m *class.Method) error {
	name := l.Constrain(m.Descriptor, from.Loader, m.Class.Loader)
	if name == "" {
		return nil
	}
	what := "method"
	if through.IsInterface() {
		what = "interface method"
	}
	return t.Throwf(library.LinkageError, "loader constraint violation: when resolving %s %s "+
		"the class loader %s of the current class, %s, and the class loader %s for the method's defining class, %s, "+
		"have different Class objects for the type %s used in the signature (%s; %s)",
		what, methodThrough(through, m.Name, m.Descriptor), l.describeLoader(from.Loader), from.Name,
		l.describeLoader(m.Class.Loader), m.Class.Name, name, l.describeWithParent(from), l.describeWithParent(m.Class))
}

// constrainOverride imposes the constraints that follow from c selecting one method for another
// (JVMS §5.4.2).
func (l *Linker) constrainOverride(t *vm.Thread, c *class.Class, selected, overridden *class.Method) error {
	own, super := selected.Class, overridden.Class
	name := l.Constrain(selected.Descriptor, own.Loader, super.Loader)
	if name == "" {
		return nil
	}
	const ending = " have different Class objects for the type %s used in the signature (%s; %s)"
	if super.IsInterface() {
		return t.Throwf(library.LinkageError, "loader constraint violation in interface itable initialization for class %s: "+
			"when selecting method '%s' the class loader %s for super interface %s, and the class loader %s of the selected method's %s, %s"+ending,
			c.ExternalName(), overridden, l.describeLoader(super.Loader), super.ExternalName(), l.describeLoader(own.Loader), own.Category(),
			own.ExternalName(), classfile.ExternalName(name), l.describeWithParent(super), l.describeWithParent(own))
	}
	return t.Throwf(library.LinkageError, "loader constraint violation for class %s: when selecting overriding method '%s' "+
		"the class loader %s of the selected method's type %s, and the class loader %s for its super type %s"+ending,
		c.ExternalName(), selected, l.describeLoader(own.Loader), own.ExternalName(), l.describeLoader(super.Loader),
		super.ExternalName(), classfile.ExternalName(name), l.describeWithParent(own), l.describeWithParent(super))
}

// constrainOverrides imposes the constraints between c and its supertypes of other loaders.
// Select adds those for a method that c inherits from one loader to implement an interface of c's own.
func (l *Linker) constrainOverrides(t *vm.Thread, c *class.Class) error {
	if c.Loader.ID == 0 || c.IsInterface() || c.Super == nil {
		return nil
	}
	for i, overridden := range c.Super.VTable() {
		if m := c.Virtual(uint32(i)); m != overridden.Get() {
			if err := l.constrainOverride(t, c, m, overridden.Get()); err != nil {
				return err
			}
		}
	}
	for _, s := range c.Secondary {
		if super := s.Get(); super.IsInterface() && super.Loader != c.Loader {
			if err := l.constrainImplementations(t, c, super); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *Linker) constrainImplementations(t *vm.Thread, c, super *class.Class) error {
	for i := range super.Methods {
		m := &super.Methods[i]
		if !isVirtual(m) || !isConstrained(m.Descriptor) {
			continue
		}
		if selected := l.overrider(c, m); selected != nil {
			if err := l.constrainOverride(t, c, selected, m); err != nil {
				return err
			}
		}
	}
	return nil
}

func isConstrained(descriptor string) bool {
	for range constrainedNames(descriptor) {
		return true
	}
	return false
}
