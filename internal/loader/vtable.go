package loader

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/mem"
)

// isVirtual reports whether m can override or be overridden (JVMS §5.4.5), were it not final.
func isVirtual(m *class.Method) bool {
	return !m.Access.Is(classfile.Static|classfile.Private) && !m.IsConstructor()
}

// isOpen reports whether m can be overridden from any package.
func isOpen(m *class.Method) bool { return m.Access.Is(classfile.Public | classfile.Protected) }

// signature identifies a member within its class.
type signature struct{ name, descriptor string }

// overriders finds the virtual methods of one class by signature. Most searches fail, and a
// filter on the lengths of the names ends those without a comparison.
type overriders struct {
	methods []class.Method
	filter  [4]uint64
	index   map[signature]*class.Method // only for a class with many methods
}

const manyMethods = 256

func filterBit(m *class.Method) uint8 { return uint8(len(m.Name)*37 + len(m.Descriptor)) }

func overridersAmong(methods []class.Method) (o overriders) {
	o.methods = methods
	for i := range methods {
		if m := &methods[i]; isVirtual(m) {
			bit := filterBit(m)
			o.filter[bit/64] |= 1 << (bit % 64)
			if len(methods) > manyMethods {
				put(&o.index, signature{m.Name, m.Descriptor}, m)
			}
		}
	}
	return o
}

// matching returns the virtual method with the signature of an inherited one, or nil.
func (o *overriders) matching(inherited *class.Method) *class.Method {
	if bit := filterBit(inherited); o.filter[bit/64]&(1<<(bit%64)) == 0 {
		return nil
	}
	if o.index != nil {
		return o.index[signature{inherited.Name, inherited.Descriptor}]
	}
	for i := range o.methods {
		if m := &o.methods[i]; m.Name == inherited.Name && m.Descriptor == inherited.Descriptor && isVirtual(m) {
			return m
		}
	}
	return nil
}

// appendVTable builds the virtual method table of the new class, and gives its methods their indexes.
func (b *builder) appendVTable(vtable []mem.Low[class.Method], methods []class.Method) []mem.Low[class.Method] {
	if b.file.Access.Is(classfile.Interface) {
		return vtable
	}
	if b.super != nil {
		vtable = append(vtable, b.super.VTable()...)
	}
	own := overridersAmong(methods)
	for i, slot := range vtable {
		m := own.matching(slot.Get())
		if m == nil {
			continue
		}
		open := isOpenSlot(b.super, uint32(i))
		if !open && slot.Get().Class.Package != b.pkg {
			continue
		}
		slot.Get().Overridden, vtable[i] = true, mem.LowOf(m)
		// A method can share the index only if the same methods override both it and the slot.
		if m.VIndex == class.NoVIndex && (isOpen(m) || !open) {
			m.VIndex = uint16(i)
		}
	}
	for i := range methods {
		m := &methods[i]
		final := (m.Access | b.file.Access).Is(classfile.Final)
		if m.VIndex == class.NoVIndex && !final && isVirtual(m) && len(vtable) < class.NoVIndex {
			m.VIndex = uint16(len(vtable))
			vtable = append(vtable, mem.LowOf(m))
		}
	}
	return vtable
}

// isOpenSlot reports whether a slot has held a public or protected method, in c or a superclass.
// If so any package may override it, because overriding is transitive (JVMS §5.4.5).
func isOpenSlot(c *class.Class, index uint32) bool {
	for c != nil && index < c.VTableLength {
		m := c.Virtual(index)
		if isOpen(m) {
			return true
		}
		c = m.Class.Super
	}
	return false
}

// overriddenFinal returns a final method that one of c's methods would override, or nil.
func overriddenFinal(c *class.Class) *class.Method {
	own := overridersAmong(c.Methods)
	for super := c.Super; super != nil; super = super.Super {
		for i := range super.Methods {
			m := &super.Methods[i]
			if m.Access.Is(classfile.Final) && isVirtual(m) && (isOpen(m) || super.Package == c.Package) && own.matching(m) != nil {
				return m
			}
		}
	}
	return nil
}
