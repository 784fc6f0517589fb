package loader

import (
	"math/bits"
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

const (
	maxDimensions = 255 // JVMS §4.3.2
	// builtInAccess is what array classes and primitive types have, besides their visibility.
	builtInAccess = classfile.Final | classfile.Abstract
)

func (l *Linker) newPrimitive(kind classfile.Kind) *class.Class {
	c := l.newBuiltIn(l.boot, kind.String(), 0)
	c.Shape, c.Kind, c.Access, c.Package = class.Primitive, kind, builtInAccess|classfile.Public, l.object.Package
	c.SetSupertypes(l.boot.Arena, nil, nil)
	l.boot.defined = append(l.boot.defined, mem.LowOf(c))
	return c
}

// newBuiltIn starts a class that has no class file.
func (l *Linker) newBuiltIn(ns *namespace, name string, vtableLength uint32) *class.Class {
	c := class.Allocate(ns.Arena, int(vtableLength))
	c.Name, c.Loader, c.Flags = mem.CloneString(ns.Arena, name), ns.Loader, class.Trusted
	c.Mirror, c.MirrorSize = ns.Roots.Add(0), l.mirror.InstanceSize
	c.State.Store(class.Initialized)
	c.NestHost.Store(c)
	return c
}

// ArrayOf implements vm.Resolver.
func (l *Linker) ArrayOf(t *vm.Thread, component *class.Class) (*class.Class, error) {
	if c := component.ArrayClass.Load(); c != nil {
		return c, nil
	}
	if component.Kind == classfile.Void || len(component.Name)-len(strings.TrimLeft(component.Name, "[")) >= maxDimensions {
		return nil, t.Throw(library.IllegalArgumentException, "")
	}
	primary, others, err := l.arraySupertypes(t, component)
	if err != nil {
		return nil, err
	}
	ns := l.namespaceOf(component.Home())
	if err := t.NeedMetaspace(0, l.demandOf(ns), func() {}); err != nil {
		return nil, err
	}
	var c *class.Class
	err = inMetaspace(t, func() {
		c = l.newBuiltIn(ns, "["+component.Descriptor(), l.object.VTableLength)
		copy(c.VTable(), l.object.VTable())
		c.Shape, c.Kind = class.ReferenceArray, classfile.Reference
		if component.IsPrimitive() {
			c.Shape, c.Kind = class.PrimitiveArray, component.Kind
		}
		c.ElementShift = uint8(bits.TrailingZeros(uint(c.Kind.Size())))
		c.Access, c.Flags = builtInAccess|component.Access&classfile.Public, c.Flags|class.Cloneable
		c.Loader, c.Unit = component.Loader, component.Unit
		c.Component, c.Package, c.Super, c.Interfaces = component, component.Package, l.object, l.arrayInterfaces
		c.SetSupertypes(ns.Arena, primary, others)
	})
	if err == nil {
		err = l.giveMirror(t, c, 0, 0)
	}
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if component.ArrayClass.CompareAndSwap(nil, c) {
		ns.defined = append(ns.defined, mem.LowOf(c))
	}
	return component.ArrayClass.Load(), nil
}

// arraySupertypes returns the direct supertypes of the arrays of component (JLS §4.10.3).
func (l *Linker) arraySupertypes(t *vm.Thread, component *class.Class) (primary *class.Class, others []*class.Class, err error) {
	super, interfaces := component.Super, component.Interfaces
	if super == nil {
		return l.object, l.arrayInterfaces, nil
	}
	if component.IsArray() {
		if super, interfaces, err = l.arraySupertypes(t, component.Component); err != nil {
			return nil, nil, err
		}
	}
	others = make([]*class.Class, len(interfaces))
	for i := range interfaces {
		if others[i], err = l.ArrayOf(t, interfaces[i]); err != nil {
			return nil, nil, err
		}
	}
	primary, err = l.ArrayOf(t, super)
	return primary, others, err
}
