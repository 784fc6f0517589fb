package loader

import (
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/vm"
)

// FindLoaded implements vm.Resolver.
func (l *Linker) FindLoaded(loader *class.Loader, name string) *class.Class {
	if !strings.HasPrefix(name, "[") {
		ns := l.namespaceOf(loader)
		l.mu.Lock()
		defer l.mu.Unlock()
		return ns.classes[name].Get()
	}
	if !classfile.IsFieldDescriptor(name) {
		return nil
	}
	element := strings.TrimLeft(name, "[")
	var c *class.Class
	if kind := classfile.KindOf(element); kind == classfile.Reference {
		c = l.FindLoaded(loader, classfile.ClassNameOf(element))
	} else {
		c = l.vm.Primitives[kind]
	}
	for n := len(name) - len(element); n > 0 && c != nil; n-- {
		c = c.ArrayClass.Load()
	}
	return c
}

// Load implements vm.Resolver.
func (l *Linker) Load(t *vm.Thread, loader *class.Loader, name string) (*class.Class, error) {
	c, err := l.TryLoad(t, loader, name)
	switch {
	case err != nil && t.IsA(t.Exception, library.ClassNotFoundException):
		defer t.Release(t.Mark())
		return nil, t.ThrowWithCause(library.NoClassDefFoundError, name, t.Catch())
	case err == nil && c == nil:
		return nil, t.Throw(library.NoClassDefFoundError, name)
	}
	return c, err
}

// ForName is Load that throws ClassNotFoundException for a class that is not found.
func (l *Linker) ForName(t *vm.Thread, loader *class.Loader, name string) (*class.Class, error) {
	c, err := l.TryLoad(t, loader, name)
	if err == nil && c == nil {
		return nil, t.Throw(library.ClassNotFoundException, name)
	}
	return c, err
}

// LoadType returns the class or primitive type for a field descriptor or "V", as Load does.
func (l *Linker) LoadType(t *vm.Thread, loader *class.Loader, descriptor string) (*class.Class, error) {
	if kind := classfile.KindOf(descriptor); kind != classfile.Reference {
		return t.Primitives[kind], nil
	}
	return l.Load(t, loader, classfile.ClassNameOf(descriptor))
}

// TryLoad is Load that adds no exception of its own: it returns nil if the loader neither gives
// the class nor throws.
func (l *Linker) TryLoad(t *vm.Thread, loader *class.Loader, name string) (*class.Class, error) {
	if c := l.FindLoaded(loader, name); c != nil {
		return c, nil
	}
	switch ns := l.namespaceOf(loader); {
	case strings.HasPrefix(name, "["):
		return l.loadArray(t, loader, name)
	case ns.kind == bootLoader:
		return l.loadBoot(t, name)
	case ns.kind == reflectionLoader:
		return l.TryLoad(t, l.parentOf(loader), name)
	default:
		var c *class.Class
		err := ns.exclusively(t, func() (err error) {
			c, err = l.askLoader(t, ns, name)
			return err
		})
		return c, err
	}
}

// loadArray follows JVMS §5.3.3.
func (l *Linker) loadArray(t *vm.Thread, loader *class.Loader, name string) (c *class.Class, err error) {
	if !classfile.IsFieldDescriptor(name) {
		return nil, nil
	}
	if kind := classfile.KindOf(name[1:]); kind != classfile.Reference {
		c = t.Primitives[kind]
	} else if c, err = l.TryLoad(t, loader, classfile.ClassNameOf(name[1:])); c == nil {
		return nil, err
	}
	return l.ArrayOf(t, c)
}

// askLoader follows JVMS §5.3.2.
func (l *Linker) askLoader(t *vm.Thread, ns *namespace, name string) (*class.Class, error) {
	if c := l.FindLoaded(ns.Loader, name); c != nil { // another thread held the loader's monitor
		return c, nil
	}
	defer t.Release(t.Mark())
	text, err := t.Keep(t.NewString(classfile.ExternalName(name)))
	if err != nil {
		return nil, err
	}
	result, err := t.Call(library.ClassLoaderLoadClass, vm.RootHandle(ns.Object), text)
	if err != nil || result.Ref() == 0 {
		return nil, err
	}
	c := result.Ref().Described()
	if c.Name != name || c.IsPrimitive() || c.Flags&class.Hidden != 0 {
		return nil, nil
	}
	var other *class.Class
	if err := l.update(t, func() { other = l.record(ns, c) }); err != nil {
		return nil, err
	}
	if other != nil {
		return nil, l.throwConflict(t, ns, c, other)
	}
	return c, nil
}

// throwConflict reports that a loader cannot give c, because it has to give other.
func (l *Linker) throwConflict(t *vm.Thread, ns *namespace, c, other *class.Class) error {
	loader, where := l.describeLoader(ns.Loader), l.describeWithParent(other)
	if l.FindLoaded(ns.Loader, c.Name) != nil {
		return t.Throwf(library.LinkageError, "loader %s attempted duplicate %s definition for %s. (%s)",
			loader, c.Category(), c.ExternalName(), where)
	}
	return t.Throwf(library.LinkageError, "loader constraint violation: loader %s wants to load %s %s. "+
		"A different %s with the same name was previously loaded by %s. (%s)",
		loader, c.Category(), c.ExternalName(), other.Category(), l.describeLoader(other.Loader), where)
}
