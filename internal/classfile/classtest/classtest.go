// Package classtest builds class files, well-formed or not, for tests and for the classes that
// stand for Go values:
//
//	b := classtest.New("T")
//	b.Method(classfile.Static, "abs", "(I)I", b.Code(1, 1,
//		bytecode.Iload0, bytecode.Ifge, classtest.To("done"),
//		bytecode.Iload0, bytecode.Ineg, bytecode.Ireturn,
//		classtest.Label("done"), classtest.Frame{Locals: "I"}, bytecode.Iload0, bytecode.Ireturn))
//	data := b.Bytes()
//
// It checks nothing, and panics on misuse.
package classtest

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/classfile"
)

// Builder is a class file in the making.
type Builder struct {
	Minor, Major uint16
	Access       classfile.Access
	Name, Super  string // Super may be ""
	Interfaces   []string

	pool                        []byte
	indexes                     map[string]uint16
	nextIndex                   uint16
	fields, methods, attributes [][]byte
}

// New starts a public class of Java 17 that extends Object.
func New(name string) *Builder {
	return &Builder{
		Major: classfile.Java17, Access: classfile.Public | classfile.Super, Name: name, Super: "java/lang/Object",
		indexes: map[string]uint16{}, nextIndex: 1,
	}
}

// Encode joins values in big-endian form. An int is one byte, and a string is its bytes;
// anything else takes the size of its type.
func Encode(parts ...any) []byte {
	var out []byte
	for _, part := range parts {
		switch p := part.(type) {
		case int:
			out = append(out, byte(p))
		case string:
			out = append(out, p...)
		default:
			var err error
			if out, err = binary.Append(out, binary.BigEndian, p); err != nil {
				panic(fmt.Sprintf("classtest: cannot encode %T", p))
			}
		}
	}
	return out
}

func counted(items [][]byte) []byte {
	out := Encode(uint16(len(items)))
	for _, item := range items {
		out = append(out, item...)
	}
	return out
}

// Constant returns the index of a pool entry with any contents, adding it if it is new.
func (b *Builder) Constant(tag classfile.Tag, parts ...any) uint16 {
	entry := Encode(tag, Encode(parts...))
	if b.indexes[string(entry)] == 0 {
		b.indexes[string(entry)], b.pool = b.nextIndex, append(b.pool, entry...)
		if b.nextIndex++; tag == classfile.TagLong || tag == classfile.TagDouble {
			b.nextIndex++
		}
	}
	return b.indexes[string(entry)]
}

// Utf8 returns the index of a Utf8 entry with the bytes of s.
func (b *Builder) Utf8(s string) uint16 { return b.Constant(classfile.TagUtf8, uint16(len(s)), s) }

// Class returns the index of a Class entry.
func (b *Builder) Class(name string) uint16 { return b.Constant(classfile.TagClass, b.Utf8(name)) }

// String returns the index of a String entry.
func (b *Builder) String(s string) uint16 { return b.Constant(classfile.TagString, b.Utf8(s)) }

// Integer returns the index of an Integer entry.
func (b *Builder) Integer(n int32) uint16 { return b.Constant(classfile.TagInteger, n) }

// Long returns the index of a Long entry.
func (b *Builder) Long(n int64) uint16 { return b.Constant(classfile.TagLong, n) }

// Float returns the index of a Float entry.
func (b *Builder) Float(x float32) uint16 { return b.Constant(classfile.TagFloat, math.Float32bits(x)) }

// Double returns the index of a Double entry.
func (b *Builder) Double(x float64) uint16 {
	return b.Constant(classfile.TagDouble, math.Float64bits(x))
}

// NameAndType returns the index of a NameAndType entry.
func (b *Builder) NameAndType(name, descriptor string) uint16 {
	return b.Constant(classfile.TagNameAndType, b.Utf8(name), b.Utf8(descriptor))
}

// Fieldref returns the index of a Fieldref entry.
func (b *Builder) Fieldref(class, name, descriptor string) uint16 {
	return b.Constant(classfile.TagFieldref, b.Class(class), b.NameAndType(name, descriptor))
}

// Methodref returns the index of a Methodref entry.
func (b *Builder) Methodref(class, name, descriptor string) uint16 {
	return b.Constant(classfile.TagMethodref, b.Class(class), b.NameAndType(name, descriptor))
}

// InterfaceMethodref returns the index of an InterfaceMethodref entry.
func (b *Builder) InterfaceMethodref(class, name, descriptor string) uint16 {
	return b.Constant(classfile.TagInterfaceMethodref, b.Class(class), b.NameAndType(name, descriptor))
}

// Attribute is an encoded attribute.
type Attribute []byte

// Attribute encodes an attribute, for a member, for Code or for [Builder.Add].
func (b *Builder) Attribute(name string, body ...any) Attribute {
	encoded := Encode(body...)
	return Encode(b.Utf8(name), uint32(len(encoded)), encoded)
}

// Table encodes an attribute table.
func Table(attributes ...Attribute) []byte {
	out := Encode(uint16(len(attributes)))
	for _, a := range attributes {
		out = append(out, a...)
	}
	return out
}

// Add gives the class an attribute.
func (b *Builder) Add(name string, body ...any) {
	b.attributes = append(b.attributes, b.Attribute(name, body...))
}

// Field adds a field.
func (b *Builder) Field(access classfile.Access, name, descriptor string, attributes ...Attribute) {
	b.fields = append(b.fields, Encode(access, b.Utf8(name), b.Utf8(descriptor), Table(attributes...)))
}

// Method adds a method.
func (b *Builder) Method(access classfile.Access, name, descriptor string, attributes ...Attribute) {
	b.methods = append(b.methods, Encode(access, b.Utf8(name), b.Utf8(descriptor), Table(attributes...)))
}

// Constructor adds a public constructor that only calls the superclass's.
func (b *Builder) Constructor() {
	b.Method(classfile.Public, "<init>", "()V",
		b.Code(1, 1, bytecode.Aload0, bytecode.Invokespecial, b.Methodref(b.Super, "<init>", "()V"), bytecode.Return))
}

func (b *Builder) optionalClass(name string) uint16 {
	if name == "" {
		return 0
	}
	return b.Class(name)
}

// Bytes returns the class file.
func (b *Builder) Bytes() []byte {
	header := Encode(b.Access, b.Class(b.Name), b.optionalClass(b.Super), uint16(len(b.Interfaces)))
	for _, name := range b.Interfaces {
		header = binary.BigEndian.AppendUint16(header, b.Class(name))
	}
	return Encode(uint32(classfile.Magic), b.Minor, b.Major, b.nextIndex, b.pool, header,
		counted(b.fields), counted(b.methods), counted(b.attributes))
}

// File returns the class file, parsed but not checked.
func (b *Builder) File() *classfile.File {
	f, err := classfile.Parse(b.Bytes())
	if err != nil {
		panic(err)
	}
	return f
}
