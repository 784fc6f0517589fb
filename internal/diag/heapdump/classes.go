package heapdump

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

// layout is how a class and its instances are written.
type layout struct {
	class  *class.Class
	mirror heap.Ref
	serial int
	// fields has the class's own instance fields, of which there are declared, and then its superclass's fields.
	fields   []field
	declared int
	size     int // of the values of fields
	statics  []field
	domain   heap.Ref
}

type field struct {
	name   uint64
	offset uint32
	kind   classfile.Kind
}

// declare writes the names of a class and of its fields, and its LOAD CLASS record.
func (d *dumper) declare(c *class.Class) *layout {
	if l := d.layouts[c]; l != nil {
		return l
	}
	l := &layout{class: c, mirror: heap.MirrorOf(c)}
	for i := range c.Fields {
		if f := &c.Fields[i]; f.IsStatic() {
			l.statics = append(l.statics, field{d.name(f.Name), f.Offset, f.Kind})
		} else if !f.Injected {
			l.fields = append(l.fields, field{d.name(f.Name), f.Offset, f.Kind})
			l.size += sizeOf(f.Kind)
		}
	}
	if l.declared = len(l.fields); c.Super != nil {
		super := d.declare(c.Super)
		l.fields, l.size = append(l.fields, super.fields...), l.size+super.size
	}
	d.addMirrorFields(l)
	d.classes, d.layouts[c] = append(d.classes, c), l
	l.serial = len(d.classes)

	name := d.name(c.Name)
	d.record(classRecord, 4+idSize+4+idSize)
	d.u4(l.serial)
	d.id(l.mirror)
	d.u4(noTrace)
	d.u8(name)
	return l
}

// addMirrorFields shows what the Class object holds as static fields such as <classValueMap>. The
// format has no other place for them, and a leak through one would have no path to a root.
func (d *dumper) addMirrorFields(l *layout) {
	const mostFields = 1<<16 - 1
	fields := l.mirror.Class().Fields
	for i := range fields {
		f := &fields[i]
		if f.IsStatic() || f.Kind != classfile.Reference || f.Name == "classLoader" || len(l.statics) == mostFields {
			continue
		}
		if value := l.mirror.GetRef(mem.Size(f.Offset)); f.Name == "protectionDomain" {
			l.domain = value
		} else if value != 0 {
			l.statics = append(l.statics, field{d.name("<" + f.Name + ">"), f.Offset, f.Kind})
		}
	}
}

// class writes a CLASS DUMP.
func (d *dumper) class(c *class.Class) {
	l := d.layouts[c]
	size := 1 + 7*idSize + 4 + 4 + 3*2 + (len(l.statics)+l.declared)*(idSize+1)
	for _, f := range l.statics {
		size += sizeOf(f.kind)
	}
	d.item(classItem, size)
	d.id(l.mirror)
	d.u4(noTrace)
	d.classID(c.Super)
	const signers, reserved = 0, 0
	for _, r := range [...]heap.Ref{*heap.Root(c.Loader.Object), signers, l.domain, reserved, reserved} {
		d.id(r)
	}
	d.u4(l.size)
	d.u2(0) // constants
	d.u2(len(l.statics))
	for _, f := range l.statics {
		d.u8(f.name)
		d.u1(typeCodes[f.kind])
		d.value(l.mirror, mem.Size(f.offset), f.kind)
	}
	d.u2(l.declared)
	for _, f := range l.fields[:l.declared] {
		d.u8(f.name)
		d.u1(typeCodes[f.kind])
	}
}
