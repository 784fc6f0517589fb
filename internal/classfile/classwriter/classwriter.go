// Package classwriter assembles a class file from constants, members and attributes. It checks
// nothing: its caller keeps within the limits of the format.
package classwriter

import (
	"encoding/binary"
	"math"

	"github.com/lungo-vm/lungo/internal/classfile"
)

var (
	u16 = binary.BigEndian.AppendUint16
	u32 = binary.BigEndian.AppendUint32
	u64 = binary.BigEndian.AppendUint64
)

// Writer is a class file in the making.
type Writer struct {
	Minor, Major uint16
	Access       classfile.Access
	Name, Super  string // Super may be ""
	Interfaces   []string

	pool                        []byte
	indexes                     map[string]uint16
	nextIndex                   uint16
	fields, methods, attributes table
}

// table is a counted list of encoded items.
type table struct {
	count uint16
	items []byte
}

func (t table) appendTo(out []byte) []byte { return append(u16(out, t.count), t.items...) }

// New starts a public class of Java 17 that extends Object.
func New(name string) *Writer {
	return &Writer{
		Major: classfile.Java17, Access: classfile.Public | classfile.Super, Name: name, Super: "java/lang/Object",
		pool: make([]byte, 0, 512), indexes: make(map[string]uint16, 24), nextIndex: 1,
	}
}

// Entry returns the index of a pool entry with any contents, adding it if it is new.
func (w *Writer) Entry(tag classfile.Tag, contents []byte) uint16 {
	start := len(w.pool)
	w.pool = append(append(w.pool, byte(tag)), contents...)
	if index := w.indexes[string(w.pool[start:])]; index != 0 {
		w.pool = w.pool[:start]
		return index
	}
	index := w.nextIndex
	w.indexes[string(w.pool[start:])] = index
	if w.nextIndex++; tag == classfile.TagLong || tag == classfile.TagDouble {
		w.nextIndex++
	}
	return index
}

func (w *Writer) indirect(tag classfile.Tag, indexes ...uint16) uint16 {
	contents := make([]byte, 0, 4)
	for _, index := range indexes {
		contents = u16(contents, index)
	}
	return w.Entry(tag, contents)
}

// Utf8 returns the index of a Utf8 entry with the bytes of s.
func (w *Writer) Utf8(s string) uint16 {
	return w.Entry(classfile.TagUtf8, append(u16(make([]byte, 0, 128), uint16(len(s))), s...))
}

// Class returns the index of a Class entry.
func (w *Writer) Class(name string) uint16 { return w.indirect(classfile.TagClass, w.Utf8(name)) }

// OptionalClass is Class that returns 0 for "".
func (w *Writer) OptionalClass(name string) uint16 {
	if name == "" {
		return 0
	}
	return w.Class(name)
}

// String returns the index of a String entry.
func (w *Writer) String(s string) uint16 { return w.indirect(classfile.TagString, w.Utf8(s)) }

// Integer returns the index of an Integer entry.
func (w *Writer) Integer(n int32) uint16 { return w.Entry(classfile.TagInteger, u32(nil, uint32(n))) }

// Long returns the index of a Long entry.
func (w *Writer) Long(n int64) uint16 { return w.Entry(classfile.TagLong, u64(nil, uint64(n))) }

// Float returns the index of a Float entry.
func (w *Writer) Float(x float32) uint16 {
	return w.Entry(classfile.TagFloat, u32(nil, math.Float32bits(x)))
}

// Double returns the index of a Double entry.
func (w *Writer) Double(x float64) uint16 {
	return w.Entry(classfile.TagDouble, u64(nil, math.Float64bits(x)))
}

// NameAndType returns the index of a NameAndType entry.
func (w *Writer) NameAndType(name, descriptor string) uint16 {
	return w.indirect(classfile.TagNameAndType, w.Utf8(name), w.Utf8(descriptor))
}

// Member returns the index of a Fieldref, Methodref or InterfaceMethodref entry, given that of its class.
func (w *Writer) Member(tag classfile.Tag, class uint16, name, descriptor string) uint16 {
	return w.indirect(tag, class, w.NameAndType(name, descriptor))
}

// Fieldref returns the index of a Fieldref entry.
func (w *Writer) Fieldref(class, name, descriptor string) uint16 {
	return w.Member(classfile.TagFieldref, w.Class(class), name, descriptor)
}

// Methodref returns the index of a Methodref entry.
func (w *Writer) Methodref(class, name, descriptor string) uint16 {
	return w.Member(classfile.TagMethodref, w.Class(class), name, descriptor)
}

// InterfaceMethodref returns the index of an InterfaceMethodref entry.
func (w *Writer) InterfaceMethodref(class, name, descriptor string) uint16 {
	return w.Member(classfile.TagInterfaceMethodref, w.Class(class), name, descriptor)
}

// Attribute is an encoded attribute.
type Attribute []byte

// NewAttribute encodes an attribute, for a member, for Code or for [Writer.AddAttribute].
func (w *Writer) NewAttribute(name string, body []byte) Attribute {
	return append(u32(u16(make([]byte, 0, 6+len(body)), w.Utf8(name)), uint32(len(body))), body...)
}

// AppendTable encodes an attribute table onto out.
func AppendTable(out []byte, attributes ...Attribute) []byte {
	out = u16(out, uint16(len(attributes)))
	for _, a := range attributes {
		out = append(out, a...)
	}
	return out
}

// NewCode encodes a Code attribute. The handlers are rows of the exception table, eight bytes each.
func (w *Writer) NewCode(maxStack, maxLocals uint16, code, handlers []byte, attributes ...Attribute) Attribute {
	body := u16(u16(make([]byte, 0, 128), maxStack), maxLocals)
	body = append(u32(body, uint32(len(code))), code...)
	body = table{uint16(len(handlers) / 8), handlers}.appendTo(body)
	return w.NewAttribute("Code", AppendTable(body, attributes...))
}

// AddAttribute gives the class an attribute.
func (w *Writer) AddAttribute(a Attribute) {
	w.attributes = table{w.attributes.count + 1, append(w.attributes.items, a...)}
}

func (w *Writer) addMember(t *table, access classfile.Access, name, descriptor string, attributes []Attribute) {
	t.count++
	t.items = AppendTable(u16(u16(u16(t.items, uint16(access)), w.Utf8(name)), w.Utf8(descriptor)), attributes...)
}

// Field adds a field.
func (w *Writer) Field(access classfile.Access, name, descriptor string, attributes ...Attribute) {
	w.addMember(&w.fields, access, name, descriptor, attributes)
}

// Method adds a method.
func (w *Writer) Method(access classfile.Access, name, descriptor string, attributes ...Attribute) {
	w.addMember(&w.methods, access, name, descriptor, attributes)
}

// Bytes returns the class file.
func (w *Writer) Bytes() []byte {
	header := u16(u16(u16(make([]byte, 0, 32), uint16(w.Access)), w.Class(w.Name)), w.OptionalClass(w.Super))
	header = u16(header, uint16(len(w.Interfaces)))
	for _, name := range w.Interfaces {
		header = u16(header, w.Class(name))
	}
	out := make([]byte, 0, 64+len(w.pool)+len(w.fields.items)+len(w.methods.items))
	out = u16(u16(u32(out, classfile.Magic), w.Minor), w.Major)
	out = append(table{w.nextIndex, w.pool}.appendTo(out), header...)
	return w.attributes.appendTo(w.methods.appendTo(w.fields.appendTo(out)))
}
