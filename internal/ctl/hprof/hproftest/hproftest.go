// Package hproftest writes small heap dumps for tests.
package hproftest

import (
	"encoding/binary"
	"slices"
)

// Builder makes a dump whose IDs have 8 bytes, and whose fields are all references.
type Builder struct {
	records, heap []byte
	lastID        uint64
}

// Static is a static field.
type Static struct {
	Name  string
	Value uint64
}

// ID returns a new ID, so that an object can be referred to before it is written.
func (b *Builder) ID() uint64 {
	b.lastID += 24
	return b.lastID
}

func put(to []byte, values ...any) []byte {
	for _, value := range values {
		var err error
		if to, err = binary.Append(to, binary.BigEndian, value); err != nil {
			panic(err)
		}
	}
	return to
}

const none = uint32(0)

func record(to []byte, tag byte, values ...any) []byte {
	body := put(nil, values...)
	return append(put(to, tag, none, uint32(len(body))), body...)
}

func (b *Builder) name(s string) uint64 {
	id := b.ID()
	b.records = record(b.records, 1, id, []byte(s))
	return id
}

// Class writes a class, and returns its ID.
func (b *Builder) Class(name string, super uint64, statics []Static, fields ...string) uint64 {
	const reference = byte(2)
	id, nameID := b.ID(), b.name(name)
	b.records = record(b.records, 2, uint32(id), id, none, nameID)
	b.heap = put(b.heap, byte(0x20), id, none, super, [5]uint64{}, none, uint16(0), uint16(len(statics)))
	for _, s := range statics {
		b.heap = put(b.heap, b.name(s.Name), reference, s.Value)
	}
	b.heap = put(b.heap, uint16(len(fields)))
	for _, field := range fields {
		b.heap = put(b.heap, b.name(field), reference)
	}
	return id
}

// Instance writes an instance, and returns its ID.
func (b *Builder) Instance(id, class uint64, fields ...uint64) uint64 {
	b.heap = put(b.heap, byte(0x21), id, none, class, uint32(8*len(fields)), fields)
	return id
}

// Array writes an array of references, and returns its ID.
func (b *Builder) Array(id, class uint64, elements ...uint64) uint64 {
	b.heap = put(b.heap, byte(0x22), id, none, uint32(len(elements)), class, elements)
	return id
}

// Bytes writes a byte array, and returns its ID.
func (b *Builder) Bytes(content []byte) uint64 {
	id := b.ID()
	b.heap = put(b.heap, byte(0x23), id, none, uint32(len(content)), byte(8), content)
	return id
}

// Root makes an object a root, and returns its ID.
func (b *Builder) Root(id uint64) uint64 {
	b.heap = put(b.heap, byte(0xff), id)
	return id
}

// Finish returns the file.
func (b *Builder) Finish() []byte {
	header := put([]byte("JAVA PROFILE 1.0.2\x00"), uint32(8), uint64(0))
	return slices.Concat(header, b.records, record(nil, 0x1c, b.heap), record(nil, 0x2c))
}

// Sample returns a dump with one of everything. Leak.list holds most of it, and "twice" is there twice.
func Sample() []byte {
	var b Builder
	object := b.Root(b.Class("java/lang/Object", 0, nil))
	array := b.Root(b.Class("[Ljava/lang/Object;", object, nil))
	text := b.Root(b.Class("java/lang/String", object, nil, "value"))
	weak := b.Root(b.Class("java/lang/ref/WeakReference", b.Root(b.Class("java/lang/ref/Reference", object, nil, "referent")), nil))
	elements := []uint64{0, b.Instance(b.ID(), weak, b.Bytes(make([]byte, 100)))}
	for _, s := range []string{"twice", "once", "twice"} {
		elements = append(elements, b.Instance(b.ID(), text, b.Bytes([]byte(s))))
	}
	b.Root(b.Class("Leak", object, []Static{{"list", b.Array(b.ID(), array, elements...)}}))
	return b.Finish()
}
