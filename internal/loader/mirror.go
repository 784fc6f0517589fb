package loader

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// giveMirror makes the java.lang.Class object of c, with its static fields zero.
func (l *Linker) giveMirror(t *vm.Thread, c *class.Class, protectionDomain, classData vm.Handle) error {
	a, err := t.Reserve(mem.Size(c.MirrorSize))
	if err != nil {
		return err
	}
	mirror := heap.Format(a, l.mirror)
	heap.Set(mirror, heap.DescribedOffset, mem.LowOf(c))
	*heap.Root(c.Mirror) = mirror
	t.SetRef(mirror, library.MirrorClassLoader, loaderObject(c.Loader))
	t.SetRef(mirror, library.MirrorModule, *heap.Root(c.Package.Module.Object))
	t.SetRef(mirror, library.MirrorProtectionDomain, protectionDomain.Ref())
	t.SetRef(mirror, library.MirrorClassData, classData.Ref())
	if c.IsArray() {
		t.SetRef(mirror, library.MirrorComponentType, heap.MirrorOf(c.Component))
	}
	if t.HasField(library.MirrorModifiers) {
		heap.Set(mirror, t.Offset(library.MirrorModifiers), Modifiers(c))
		t.SetBool(mirror, library.MirrorPrimitive, c.IsPrimitive())
	}
	return nil
}

// Names reports whether a Class constant, whose index may be 0 for none, names c. It loads nothing.
// A hidden class is named only by its own this_class, which is resolved from the start.
func Names(p *class.Pool, index uint16, c *class.Class) bool {
	return index != 0 && (p.Entry(index).Class() == c || p.ClassName(index) == c.Name)
}

// Modifiers returns what Class.getModifiers does: for a nested class, the flags of its declaration.
func Modifiers(c *class.Class) classfile.Access {
	switch {
	case c.IsPrimitive():
		return c.Access
	case c.IsArray():
		return Modifiers(c.Element())&(classfile.Public|classfile.Protected|classfile.Private) | builtInAccess
	}
	access := c.Access
	for row := range c.Attributes.InnerClasses(&c.Pool.Pool) {
		if Names(c.Pool, row.Inner, c) {
			access = row.Access
			break
		}
	}
	return access &^ (classfile.Super | classfile.Module)
}
