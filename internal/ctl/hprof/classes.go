package hprof

import (
	"slices"
	"strings"

	"github.com/lungo-vm/lungo/internal/ctl/names"
)

// Class is a class of the dumped program.
type Class struct {
	ID   uint64
	Name string // as the Java language has it
	// Index is its place in Dump.Classes.
	Index   int
	Super   *Class
	Statics []Field
	// Fields has its own instance fields. An instance has their values, and then the superclass's.
	Fields []Field

	item  span
	links [4]uint64 // see linkNames
	// inherited is the nearest superclass with fields, so that a deep hierarchy costs nothing.
	inherited *Class
	// ownSize and dataSize are those in the file, of Fields and of all fields. heapSize is that in the VM.
	ownSize, dataSize, heapSize int
	strong                      []Field // those of Fields that keep an object alive
	linked                      bool
}

// linkNames names the references of a class that are not static fields.
var linkNames = [...]string{"<superclass>", "<loader>", "<signers>", "<protection domain>"}

// Field is a field of a class.
type Field struct {
	Name string
	Type Type

	name   uint64
	offset int    // among the class's own fields
	value  uint64 // if it is static
}

// parseClass reads a CLASS DUMP item.
func (d *Dump) parseClass(c *cursor) (*Class, error) {
	class := &Class{Index: len(d.Classes), item: span{start: c.at}}
	_, class.ID, _ = c.u1(), c.id(), c.u4()
	for i := range class.links {
		class.links[i] = c.id()
	}
	c.at += 2*d.idSize + 4 // reserved words, and the size of an instance
	var constants []Field
	for _, list := range []*[]Field{&constants, &class.Statics, &class.Fields} {
		for range c.u2() {
			var f Field
			if list == &constants {
				c.u2()
			} else {
				f.name = c.id()
			}
			f.Type = Type(c.u1())
			size := d.sizeOf(f.Type)
			if size == 0 {
				return nil, damage(c.at-1, "there is no type with the code %d", f.Type)
			}
			if list == &class.Fields {
				f.offset, class.ownSize = class.ownSize, class.ownSize+size
			} else if c.at += size; !c.overran() {
				f.value = number(c.data[c.at-size:], size)
			}
			*list = append(*list, f)
		}
	}
	class.item.end = c.at
	d.Classes, d.classes[class.ID] = append(d.Classes, class), class
	return class, nil
}

// layout is how the dumped VM laid out objects. A dump does not say so, but its classes know.
type layout struct {
	header, arrayHeader, reference int
	mirror                         *Class // java.lang.Class
}

func (d *Dump) linkClasses() error {
	byName := map[string]*Class{}
	for _, class := range d.Classes {
		name, ok := d.classNames[class.ID]
		if class.Super = d.classes[class.links[0]]; class.Super == nil && class.links[0] != 0 {
			return damage(class.item.start, "the superclass %#x of this class is not in the dump", class.links[0])
		} else if !ok {
			return damage(class.item.start, "no record names the class %#x", class.ID)
		}
		class.Name = names.Class(d.text(name))
		for _, fields := range [...][]Field{class.Statics, class.Fields} {
			for i := range fields {
				fields[i].Name = d.text(fields[i].name)
			}
		}
		if class.links[1] == 0 {
			byName[class.Name] = class
			if strings.HasSuffix(class.Name, "[]") { // HotSpot gives no root for it, though no array keeps it alive
				d.Roots = append(d.Roots, Root{ID: class.ID, tag: classRoot, depth: noFrame})
			}
		}
	}
	need := func(name string) *Class {
		if byName[name] == nil {
			byName[name] = &Class{Name: name, Index: len(d.Classes)}
			d.Classes = append(d.Classes, byName[name])
		}
		return byName[name]
	}
	for t := Boolean; t <= Long; t++ {
		d.primitiveArrays[t] = need(types[t].name + "[]")
	}
	const unsafe = "jdk.internal.misc.Unsafe"
	d.layout = layout{
		header:      byName["java.util.concurrent.atomic.AtomicInteger"].smallStatic("VALUE", d.idSize+4), // its only field's offset
		arrayHeader: byName[unsafe].smallStatic("ARRAY_BYTE_BASE_OFFSET", d.idSize+8),
		reference:   byName[unsafe].smallStatic("ARRAY_OBJECT_INDEX_SCALE", 4),
		mirror:      need("java.lang.Class"),
	}
	for _, class := range d.Classes {
		var chain []*Class
		for c := class; c != nil && !c.linked; c = c.Super {
			if chain = append(chain, c); len(chain) > len(d.Classes) {
				return damage(c.item.start, "the class %s is its own superclass", c.Name)
			}
		}
		for _, c := range slices.Backward(chain) {
			d.link(c)
		}
	}
	return nil
}

// smallStatic returns a static field that should be an offset in an object, or else a default.
func (c *Class) smallStatic(name string, otherwise int) int {
	if c != nil {
		for _, f := range c.Statics {
			if f.Name == name && f.value >= 4 && f.value <= 32 {
				return int(f.value)
			}
		}
	}
	return otherwise
}

// link completes a class whose superclass is complete.
func (d *Dump) link(c *Class) {
	c.linked, c.dataSize, c.heapSize = true, c.ownSize, d.layout.header
	if super := c.Super; super != nil {
		c.dataSize, c.heapSize, c.inherited = c.ownSize+super.dataSize, super.heapSize, super
		if len(super.Fields) == 0 {
			c.inherited = super.inherited
		}
	}
	for _, f := range c.Fields {
		c.heapSize += d.heapSizeOf(f.Type)
		if f.Type == Reference && (f.Name != "referent" || c.Name != "java.lang.ref.Reference") {
			c.strong = append(c.strong, f)
		}
	}
}

func (d *Dump) heapSizeOf(t Type) int {
	if t == Reference {
		return d.layout.reference
	}
	return types[t].size
}
