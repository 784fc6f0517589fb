package loader

import (
	"fmt"
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// builder turns one parsed class file into a class.
type builder struct {
	*Linker
	ns         *namespace
	home       *namespace // where the class is kept: ns, or one of its own
	file       *classfile.File
	name       string
	flags      class.Flags
	privileged bool // the VM's annotations count

	pkg   *class.Package
	super *class.Class
}

// derive loads the supertypes, builds the class and checks that they fit together.
func (b *builder) derive(t *vm.Thread, from origin) (c *class.Class, err error) {
	var buffer [8]*class.Class
	interfaces := buffer[:0]
	for _, index := range b.file.Interfaces { // before the superclass, as HotSpot does
		i, err := b.loadSupertype(t, index)
		if err != nil {
			return nil, err
		}
		if !i.IsInterface() {
			return nil, t.Throwf(library.IncompatibleClassChangeError, "class %s can not implement %s, because it is not an interface (%s)",
				classfile.ExternalName(b.name), i.ExternalName(), b.describe(i))
		}
		interfaces = append(interfaces, i)
	}
	if b.file.Super != 0 {
		if b.super, err = b.loadSupertype(t, b.file.Super); err != nil {
			return nil, err
		}
		if b.super.IsInterface() {
			return nil, t.Throwf(library.IncompatibleClassChangeError, "class %s has interface %s as super class",
				classfile.ExternalName(b.name), b.super.ExternalName())
		}
	}
	packageName := classfile.PackageOf(b.name)
	module := b.moduleFor(b.ns, packageName)
	if err := b.update(t, func() { b.pkg = b.ns.packageNamed(packageName, module) }); err != nil {
		return nil, err
	}
	if err := inMetaspace(t, func() { c = b.build(interfaces) }); err != nil {
		return nil, err
	}
	if c.InstanceSize > maxInstanceSize {
		return nil, t.Throwf(library.LinkageError, "the fields of class %s take more than %d bytes", c.ExternalName(), maxInstanceSize)
	}
	if from == fromImage {
		return c, nil
	}
	return c, b.checkSupertypes(t, c)
}

func (b *builder) build(interfaces []*class.Class) *class.Class {
	f, arena := b.file, b.home.Arena
	methods := mem.Make[class.Method](arena, len(f.Methods))
	for i := range methods {
		b.describeMethod(&methods[i], &f.Methods[i])
	}
	var buffer [128]mem.Low[class.Method]
	vtable := b.appendVTable(buffer[:0], methods)
	c := class.Allocate(arena, len(vtable))
	copy(c.VTable(), vtable)
	for i := range methods {
		methods[i].Class = c
	}
	c.Name, c.Loader, c.Package, c.Kind = b.name, b.ns.Loader, b.pkg, classfile.Reference
	c.Unit = b.home.unit()
	if b.flags&class.Hidden != 0 {
		c.Name = mem.CloneString(arena, fmt.Sprintf("%s+0x%016x", b.name, mem.AddrOf(c)))
	}
	c.Access, c.Major, c.Minor, c.Attributes = f.Access, f.Major, f.Minor, f.Attributes
	c.Super, c.Interfaces, c.Methods = b.super, mem.Clone(arena, interfaces), methods
	c.Mirror = b.home.Roots.Add(0)
	c.SetSupertypes(arena, c.Super, c.Interfaces)

	c.Pool = b.newPool(arena, c, f)

	b.classify(c)
	b.layOut(c)
	return c
}

func (l *Linker) newPool(arena *mem.Arena, c *class.Class, f *classfile.File) *class.Pool {
	p := mem.New[class.Pool](arena)
	if p.Pool = f.Pool; !l.isMapped(mem.BytesOf(p.Offsets)) {
		p.Offsets = mem.Clone(arena, p.Offsets)
	}
	p.Class, p.Entries = c, mem.Make[atomic.Uint64](arena, f.Pool.Len())
	p.Publish(f.This, class.EntryOf(c)) // the only way to a hidden class
	return p
}

func (b *builder) describeMethod(m *class.Method, member *classfile.Member) {
	m.Member, m.VIndex = *member, class.NoVIndex
	*mem.At[mem.Addr](mem.AddrOf(&m.Entry)) = machine.Stubs.InterpreterEntry // no other thread sees it yet
	slots, result := classfile.SplitMethod(m.Descriptor)
	if !m.IsStatic() {
		slots++
	}
	m.ArgSlots, m.Result = uint8(slots), classfile.KindOf(result)
	// Most methods have one attribute, which is their code.
	if !b.privileged || m.Attributes[0] == 0 && m.Attributes[1] == 1 && !m.IsNative() {
		return
	}
	if library.IsSubstituted(b.name, m.Name) {
		m.Access, m.Flags = m.Access|classfile.Native, class.Substituted
	}
	for annotation := range m.Attributes.Annotations(&b.file.Pool) {
		switch annotation {
		case "Ljdk/internal/reflect/CallerSensitive;":
			m.Flags |= class.CallerSensitive
		case "Ljdk/internal/vm/annotation/Hidden;":
			m.Flags |= class.HiddenFrame
		case "Ljava/lang/invoke/LambdaForm$Compiled;":
			m.Flags |= class.LambdaForm
		case "Ljdk/internal/vm/annotation/ReservedStackAccess;":
			m.Flags |= class.ReservedStack
		case "Ljdk/internal/misc/ScopedMemoryAccess$Scoped;":
			m.Flags |= class.ScopedAccess
		}
	}
}

// classify sets the Shape and Flags, most of which are inherited.
func (b *builder) classify(c *class.Class) {
	c.Flags = b.flags
	if c.Super != nil {
		c.Shape = c.Super.Shape
		c.Flags |= c.Super.Flags & (class.HasFinalizer | class.Cloneable | class.HasDefaults | class.Unrestricted)
	}
	for _, i := range c.Interfaces {
		c.Flags |= i.Flags & (class.Cloneable | class.HasDefaults)
	}
	if b.ns == b.boot {
		classifyLibraryClass(c)
	}
	if c.Flags&class.Unrestricted != 0 {
		c.Flags |= class.Trusted
	}
	if c.IsInterface() {
		if declaresDefaults(c) {
			c.Flags |= class.HasDefaults
		}
	} else if m := c.DeclaredMethod("finalize", "()V"); m != nil && isVirtual(m) {
		c.Flags |= class.HasFinalizer
		if code, ok := classfile.CodeOf(&c.Pool.Pool, m.Attributes); ok && bytecode.Op(code.Bytes[0]) == bytecode.Return {
			c.Flags &^= class.HasFinalizer
		}
	}
}

func classifyLibraryClass(c *class.Class) {
	switch c.Name {
	case "java/lang/Class":
		c.Shape = class.MirrorObject
	case "java/lang/ClassLoader":
		c.Shape = class.LoaderObject
	case "java/lang/ref/SoftReference":
		c.Shape = class.SoftReference
	case "java/lang/ref/WeakReference":
		c.Shape = class.WeakReference
	case "java/lang/ref/FinalReference":
		c.Shape = class.FinalReference
	case "java/lang/ref/PhantomReference":
		c.Shape = class.PhantomReference
	case "java/lang/Cloneable":
		c.Flags |= class.Cloneable
	case "jdk/internal/reflect/MagicAccessorImpl":
		c.Flags |= class.Unrestricted
	}
}

// declaresDefaults reports whether an interface itself has an instance method with a body.
func declaresDefaults(c *class.Class) bool {
	for i := range c.Methods {
		if !c.Methods[i].Access.Is(classfile.Abstract | classfile.Static) {
			return true
		}
	}
	return false
}

// checkSupertypes makes the checks of steps 3 and 4 of JVMS §5.3.5.
func (b *builder) checkSupertypes(t *vm.Thread, c *class.Class) error {
	const incompatible = "class %s cannot %s %s"
	super := c.Super
	switch {
	case super == nil:
		return nil
	case super.Access.Is(classfile.Final):
		return t.Throwf(library.IncompatibleClassChangeError, incompatible, c.ExternalName(), "inherit from final class", super.ExternalName())
	case !permits(super, c):
		return t.Throwf(library.IncompatibleClassChangeError, incompatible, c.ExternalName(), "inherit from sealed class", super.ExternalName())
	case super.Loader.ID == 0 && super.Package.Name == "jdk/internal/reflect" && b.ns != b.boot && b.ns.kind != reflectionLoader:
		return t.Throwf(library.IllegalAccessError, "class %s loaded by %s cannot access jdk/internal/reflect superclass %s",
			c.ExternalName(), b.describeLoader(c.Loader), super.ExternalName())
	}
	if err := b.checkSupertypeAccess(t, c, super); err != nil {
		return err
	}
	for _, i := range c.Interfaces {
		if !permits(i, c) {
			verb := "implement"
			if c.IsInterface() {
				verb = "extend"
			}
			return t.Throwf(library.IncompatibleClassChangeError, incompatible, c.ExternalName(), verb+" sealed interface", i.ExternalName())
		}
		if err := b.checkSupertypeAccess(t, c, i); err != nil {
			return err
		}
	}
	if m := overriddenFinal(c); m != nil {
		return t.Throwf(library.IncompatibleClassChangeError, "class %s overrides final method %s.%s%s",
			c.ExternalName(), m.Class.ExternalName(), m.Name, m.Descriptor)
	}
	return nil
}

func (l *Linker) checkSupertypeAccess(t *vm.Thread, c, super *class.Class) error {
	verdict := l.classAccess(c, super)
	if verdict == accessible {
		return nil
	}
	role, check := "superclass", "superclass access check"
	if super.IsInterface() {
		role, check = "superinterface", "superinterface check"
	} else if super.Access.Is(classfile.Abstract) {
		role = "abstract superclass"
	}
	if verdict != notPublic {
		return t.Throwf(library.IllegalAccessError, "%s failed: %s", check, l.describeModuleAccess(t, c, super, verdict))
	}
	return t.Throwf(library.IllegalAccessError, "class %s cannot access its %s %s (%s)",
		c.ExternalName(), role, super.ExternalName(), l.describeBoth(c, super))
}

// permits reports whether super is not sealed, or else lets c extend it.
func permits(super, c *class.Class) bool {
	permitted, sealed := super.Attributes.PermittedSubclasses(&super.Pool.Pool)
	if !sealed {
		return true
	}
	reachable := super.Package == c.Package || c.Access.Is(classfile.Public) && super.Package.Module == c.Package.Module
	return reachable && lists(super.Pool, permitted, c)
}

// lists reports whether one of the Class constants names c.
func lists(p *class.Pool, classes classfile.Indexes, c *class.Class) bool {
	for index := range classes.All() {
		if p.ClassName(index) == c.Name {
			return true
		}
	}
	return false
}
