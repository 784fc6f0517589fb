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

func nestingNatives() []native.Method {
	return []native.Method{
		native.Func1("getDeclaringClass0", "()Ljava/lang/Class;", declaringClass),
		native.Func1("getDeclaredClasses0", "()[Ljava/lang/Class;", declaredClasses),
		native.Func1("getSimpleBinaryName0", "()Ljava/lang/String;", simpleBinaryName),
		native.Func1("getEnclosingMethod0", "()[Ljava/lang/Object;", enclosingMethod),
		native.Func1("getNestHost0", "()Ljava/lang/Class;", nestHost),
		native.Func1("getNestMembers0", "()[Ljava/lang/Class;", nestMembers),
		native.Func1("getPermittedSubclasses0", "()[Ljava/lang/Class;", permittedSubclasses),
	}
}

// rowFor returns what the InnerClasses attribute of c says about inner.
func rowFor(c, inner *class.Class) (classfile.InnerClass, bool) {
	if c.Pool != nil {
		for row := range c.Attributes.InnerClasses(&c.Pool.Pool) {
			if loader.Names(c.Pool, row.Inner, inner) {
				return row, true
			}
		}
	}
	return classfile.InnerClass{}, false
}

// declaringClass returns the class that c is a member of. The enclosing class of a local class
// is not the answer, but it too must agree on the relation.
func declaringClass(t *vm.Thread, c *class.Class) (*class.Class, error) {
	row, ok := rowFor(c, c)
	if !ok {
		return nil, nil
	}
	index, isMember := row.Outer, row.Outer != 0
	if !isMember {
		if index, _ = c.Attributes.EnclosingMethod(&c.Pool.Pool); index == 0 {
			return nil, nil
		}
	}
	outer, err := t.Resolver.ResolveClass(t, c.Pool, index)
	if err != nil {
		return nil, err
	}
	theirs, ok := rowFor(outer, c)
	if !ok || isMember != (theirs.Outer != 0) || isMember && !loader.Names(outer.Pool, theirs.Outer, outer) {
		return nil, t.Throwf(library.IncompatibleClassChangeError, "%s and %s disagree on InnerClasses attribute",
			outer.ExternalName(), c.ExternalName())
	}
	if !isMember {
		return nil, nil
	}
	return outer, nil
}

func declaredClasses(t *vm.Thread, c *class.Class) (heap.Ref, error) {
	var members []*class.Class
	if c.Pool == nil {
		return t.NewMirrorArray(nil)
	}
	for row := range c.Attributes.InnerClasses(&c.Pool.Pool) {
		if row.Inner != 0 && loader.Names(c.Pool, row.Outer, c) {
			inner, err := t.Resolver.ResolveClass(t, c.Pool, row.Inner)
			if err != nil {
				return 0, err
			}
			members = append(members, inner)
		}
	}
	return t.NewMirrorArray(members)
}

func simpleBinaryName(t *vm.Thread, c *class.Class) (heap.Ref, error) {
	if row, _ := rowFor(c, c); row.Name != 0 {
		return t.Intern(c.Pool.Utf8(row.Name))
	}
	return 0, nil
}

// enclosingMethod returns the class, name and descriptor of what encloses a local class.
func enclosingMethod(t *vm.Thread, c *class.Class) (heap.Ref, error) {
	if c.Pool == nil {
		return 0, nil
	}
	outer, method := c.Attributes.EnclosingMethod(&c.Pool.Pool)
	if outer == 0 {
		return 0, nil
	}
	return t.MakeArray(library.Object, 3, func(i int) (heap.Ref, error) {
		if i == 0 {
			return mirrorOf(t.Resolver.ResolveClass(t, c.Pool, outer))
		}
		if method == 0 {
			return 0, nil
		}
		name, descriptor := c.Pool.NameAndType(method)
		return t.NewString([]string{1: name, 2: descriptor}[i])
	})
}

func nestHost(t *vm.Thread, c *class.Class) (*class.Class, error) {
	if c.Pool == nil {
		return c, nil
	}
	return loader.Of(t).NestHost(t, c)
}

func areNestMates(t *vm.Thread, a, b *class.Class) (bool, error) {
	if a.Pool == nil || b.Pool == nil {
		return a == b, nil
	}
	return loader.Of(t).AreNestmates(t, a, b)
}

// nestMembers returns the host, and the classes that it lists and that accept it.
func nestMembers(t *vm.Thread, c *class.Class) (heap.Ref, error) {
	host, err := nestHost(t, c)
	if err != nil {
		return 0, err
	}
	listed, err := loadable(t, host, host.Attributes.NestMembers(&host.Pool.Pool))
	if err != nil {
		return 0, err
	}
	members := []*class.Class{host}
	for _, member := range listed {
		theirs, err := nestHost(t, member)
		if err != nil {
			return 0, err
		}
		if theirs == host {
			members = append(members, member)
		}
	}
	return t.NewMirrorArray(members)
}

func permittedSubclasses(t *vm.Thread, c *class.Class) (heap.Ref, error) {
	if c.Pool == nil {
		return 0, nil
	}
	indexes, sealed := c.Attributes.PermittedSubclasses(&c.Pool.Pool)
	if !sealed {
		return 0, nil
	}
	classes, err := loadable(t, c, indexes)
	if err != nil {
		return 0, err
	}
	return t.NewMirrorArray(classes)
}

// loadable resolves Class constants of c. It leaves out array classes and those that fail to
// resolve, unless the VM itself has failed.
func loadable(t *vm.Thread, c *class.Class, indexes classfile.Indexes) (classes []*class.Class, _ error) {
	for index := range indexes.All() {
		switch found, err := t.Resolver.ResolveClass(t, c.Pool, index); {
		case err != nil && t.IsA(t.Exception, library.VirtualMachineError):
			return nil, err
		case err != nil:
			t.Catch()
		case !found.IsArray():
			classes = append(classes, found)
		}
	}
	return classes, nil
}
