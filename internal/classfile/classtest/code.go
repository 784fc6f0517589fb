package classtest

import (
	"slices"
	"strings"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/classfile"
)

// The things other than plain values that [Builder.Code] takes.
type (
	// Label names the place where it stands.
	Label string
	// To is the 16-bit distance from the last opcode to a label.
	To string
	// FarTo is the 32-bit distance from the last opcode to a label.
	FarTo string
	// Padding is the zeros that align a switch's operands.
	Padding struct{}
	// Catch is a row of the exception table. An empty Class catches everything.
	Catch struct {
		Start, End, Target Label
		Class              string
	}
	// Frame declares the stack map frame at the place where it stands. Each field lists types
	// with spaces between: I, F, J, D, top, null, this (uninitialized), @label (uninitialized,
	// made at that label), or the name of a class.
	Frame struct{ Locals, Stack string }
)

// Code assembles a Code attribute. Its parts are opcodes, operands as [Encode] takes them, the
// types above, and any further [Attribute] of the code.
func (b *Builder) Code(maxStack, maxLocals uint16, parts ...any) Attribute {
	a := assembly{Builder: b, labels: map[string]int{}}
	for _, part := range parts {
		a.add(part) // only to find the labels
	}
	a = assembly{Builder: b, labels: a.labels, lastFrame: -1, final: true}
	for _, part := range parts {
		a.add(part)
	}
	if len(a.frames) > 0 {
		a.attributes = append(a.attributes, b.Attribute("StackMapTable", counted(a.frames)))
	}
	return b.NewCode(maxStack, maxLocals, a.code, slices.Concat(a.handlers...), a.attributes...)
}

type assembly struct {
	*Builder
	labels            map[string]int
	final             bool
	code              []byte
	lastOp, lastFrame int
	handlers, frames  [][]byte
	attributes        []Attribute
}

func (a *assembly) at(label string) int {
	bci, ok := a.labels[label]
	if !ok && a.final {
		panic("classtest: no label " + label)
	}
	return bci
}

func (a *assembly) add(part any) {
	switch p := part.(type) {
	case bytecode.Op:
		a.lastOp, a.code = len(a.code), append(a.code, byte(p))
	case Label:
		a.labels[string(p)] = len(a.code)
	case To:
		a.add(int16(a.at(string(p)) - a.lastOp))
	case FarTo:
		a.add(int32(a.at(string(p)) - a.lastOp))
	case Padding:
		a.add(make([]byte, -len(a.code)&3))
	case Catch:
		bci := func(l Label) uint16 { return uint16(a.at(string(l))) }
		a.handlers = append(a.handlers, Encode(bci(p.Start), bci(p.End), bci(p.Target), a.OptionalClass(p.Class)))
	case Frame:
		const fullFrame = 255
		a.frames = append(a.frames, Encode(fullFrame, uint16(len(a.code)-a.lastFrame-1), a.types(p.Locals), a.types(p.Stack)))
		a.lastFrame = len(a.code)
	case Attribute:
		a.attributes = append(a.attributes, p)
	case []any:
		for _, inner := range p {
			a.add(inner)
		}
	default:
		a.code = append(a.code, Encode(p)...)
	}
}

func (a *assembly) types(list string) []byte {
	simple := []string{"top", "I", "F", "D", "J", "null", "this"} // in the order of their tags
	var items [][]byte
	for name := range strings.FieldsSeq(list) {
		if tag := slices.Index(simple, name); tag >= 0 {
			items = append(items, Encode(tag))
		} else if label, ok := strings.CutPrefix(name, "@"); ok {
			items = append(items, Encode(8, uint16(a.at(label))))
		} else {
			items = append(items, Encode(classfile.TagClass, a.Class(name)))
		}
	}
	return counted(items)
}
