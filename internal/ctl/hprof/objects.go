package hprof

import (
	"encoding/binary"
	"fmt"
	"unicode/utf16"
)

// Object is an instance, an array or a class.
type Object struct {
	ID   uint64
	Kind Kind
	// Offset is its place in the file, for Dump.At.
	Offset int
	// Class is its class: for a ClassObject, java.lang.Class. Mirrors is then the class that it stands for.
	Class, Mirrors *Class
	Length         int // of an array

	element Type
	start   int // the offset of data
	data    []byte
}

// Scan visits all objects in the order of the file. The Object is valid until visit returns.
func (d *Dump) Scan(step string, visit func(*Object)) error {
	var o Object
	return d.walk(step, func(c *cursor) error {
		if kind := Kind(c.data[c.at]); kind < ClassObject || kind > PrimitiveArray {
			_, err := parseRoot(c)
			return err
		}
		err := d.read(c, &o)
		if err == nil {
			visit(&o)
		}
		return err
	})
}

// At reads into o the object at an offset that Scan gave, and returns o.
func (d *Dump) At(offset int, o *Object) *Object {
	d.pages.touch(offset)
	c := d.cursor(span{offset, len(d.data)})
	_ = d.read(&c, o) // Scan has checked it
	return o
}

func (d *Dump) read(c *cursor, o *Object) error {
	if start := c.at; Kind(c.data[start]) == ClassObject {
		c.at++
		class := d.classes[c.id()]
		*o = Object{ID: class.ID, Kind: ClassObject, Offset: start, Class: d.layout.mirror, Mirrors: class}
		c.at = class.item.end
		return nil
	}
	class, err := d.parseObject(c, o)
	if o.Mirrors = nil; err != nil {
		return err
	}
	if o.Kind == PrimitiveArray {
		o.Class = d.primitiveArrays[o.element]
		return nil
	}
	if o.Class == nil || o.Class.ID != class || class == 0 {
		o.Class = d.classes[class]
	}
	switch {
	case o.Class == nil:
		return damage(o.Offset, "the class %#x of this object is not in the dump", class)
	case o.Kind == Instance && len(o.data) != o.Class.dataSize:
		return damage(o.Offset, "this %s has %d bytes of fields, and its class declares %d", o.Class.Name, len(o.data), o.Class.dataSize)
	}
	return nil
}

// Size returns the bytes that an object took in the heap, going by the sizes of its fields.
func (d *Dump) Size(o *Object) int64 {
	size := o.Class.heapSize
	if o.Kind == ObjectArray || o.Kind == PrimitiveArray {
		size = d.layout.arrayHeader + o.Length*d.heapSizeOf(o.element)
	}
	const alignment = 8
	return int64(size+alignment-1) &^ (alignment - 1)
}

// Slot is the place of a reference in an object.
type Slot struct {
	// Owner declares the field. It is nil for an array's element, and for an object's class.
	Owner *Class
	Field string
	Index int
}

// String gives "Leak.server", "[12]" or "<class>".
func (s Slot) String() string {
	switch {
	case s.Owner != nil:
		return s.Owner.Name + "." + s.Field
	case s.Field != "":
		return s.Field
	}
	return fmt.Sprint("[", s.Index, "]")
}

// References visits the IDs that an object keeps alive, of which some may be null. The referent of a
// weak, soft or phantom reference is not among them.
func (d *Dump) References(o *Object, visit func(id uint64, slot Slot)) {
	switch o.Kind {
	case ClassObject:
		for _, f := range o.Mirrors.Statics {
			if f.Type == Reference {
				visit(f.value, Slot{Owner: o.Mirrors, Field: f.Name})
			}
		}
		for i, id := range o.Mirrors.links {
			visit(id, Slot{Field: linkNames[i]})
		}
		return
	case PrimitiveArray:
		return
	case ObjectArray:
		for i := range o.Length {
			d.pages.touch(o.start + i*d.idSize)
			visit(number(o.data[i*d.idSize:], d.idSize), Slot{Index: i})
		}
	case Instance:
		for c, data := o.Class, o.data; c != nil; c, data = c.inherited, data[c.ownSize:] {
			for i := range c.strong {
				f := &c.strong[i]
				visit(number(data[f.offset:], d.idSize), Slot{Owner: c, Field: f.Name})
			}
		}
	}
	visit(o.Class.ID, Slot{Field: "<class>"})
}

// Field returns the bits of an instance's field, or 0 if it has none of that name.
func (d *Dump) Field(o *Object, name string) uint64 {
	for c, data := o.Class, o.data; c != nil && o.Kind == Instance; c, data = c.inherited, data[c.ownSize:] {
		for _, f := range c.Fields {
			if f.Name == name {
				return number(data[f.offset:], d.sizeOf(f.Type))
			}
		}
	}
	return 0
}

// Elements visits the bytes of a primitive array, in pieces.
func (d *Dump) Elements(o *Object, visit func([]byte)) {
	for at := 0; at < len(o.data); at += chunkSize {
		d.pages.touch(o.start + at)
		visit(o.data[at:min(at+chunkSize, len(o.data))])
	}
}

// Text returns at most limit characters of a String, given the array that is its value.
func (d *Dump) Text(s, value *Object, limit int) string {
	var order binary.ByteOrder = binary.BigEndian
	width := 2
	if value.element == Byte {
		// The bytes are in the order of the machine, which a dump does not record.
		if order = binary.LittleEndian; d.Field(s, "coder") == 0 {
			width = 1
		}
	}
	chars := make([]uint16, min(len(value.data)/width, limit))
	for i := range chars {
		if chars[i] = uint16(value.data[i]); width == 2 {
			chars[i] = order.Uint16(value.data[2*i:])
		}
	}
	text := string(utf16.Decode(chars))
	if len(value.data)/width > limit {
		text += "…"
	}
	return text
}
