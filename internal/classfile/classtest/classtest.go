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

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/classfile/classwriter"
)

// Builder is a class file in the making, whose parts are given as [Encode] takes them.
type Builder struct{ *classwriter.Writer }

// New starts a public class of Java 17 that extends Object.
func New(name string) *Builder { return &Builder{classwriter.New(name)} }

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
	return b.Entry(tag, Encode(parts...))
}

// Attribute is an encoded attribute.
type Attribute = classwriter.Attribute

// Attribute encodes an attribute, for a member, for Code or for [Builder.Add].
func (b *Builder) Attribute(name string, body ...any) Attribute {
	return b.NewAttribute(name, Encode(body...))
}

// Table encodes an attribute table.
func Table(attributes ...Attribute) []byte { return classwriter.AppendTable(nil, attributes...) }

// Add gives the class an attribute.
func (b *Builder) Add(name string, body ...any) { b.AddAttribute(b.Attribute(name, body...)) }

// Constructor adds a public constructor that only calls the superclass's.
func (b *Builder) Constructor() {
	b.Method(classfile.Public, "<init>", "()V",
		b.Code(1, 1, bytecode.Aload0, bytecode.Invokespecial, b.Methodref(b.Super, "<init>", "()V"), bytecode.Return))
}

// File returns the class file, parsed but not checked.
func (b *Builder) File() *classfile.File {
	f, err := classfile.Parse(b.Bytes())
	if err != nil {
		panic(err)
	}
	return f
}
