package spin

import (
	"slices"
	"strings"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/library"
)

// The characters of a recipe that stand for an argument and for a constant. In modified UTF-8 these
// bytes are never a part of another character.
const (
	argumentTag = '\x01'
	constantTag = '\x02'
)

// operand is a value in a local variable.
type operand struct {
	kind classfile.Kind
	slot int
}

func plainConcat(s *Site) *Class {
	if len(s.Arguments) != 0 {
		return nil
	}
	return concat(s, make([]string, len(s.Type.Parameters)+1))
}

func recipeConcat(s *Site) *Class {
	a := arguments{s.Arguments, true}
	recipe := next[string](&a)
	var texts []string
	var text strings.Builder
	for i := 0; i < len(recipe) && text.Len() <= maxText; i++ {
		switch c := recipe[i]; c {
		case argumentTag:
			texts = append(texts, text.String())
			text.Reset()
		case constantTag:
			text.WriteString(next[string](&a))
		default:
			text.WriteByte(c)
		}
	}
	if !a.finished() || text.Len() > maxText || len(texts) != len(s.Type.Parameters) {
		return nil
	}
	return concat(s, append(texts, text.String()))
}

// concat joins the site's arguments with the texts before, between and after them. It has the
// library's special cases, which show in stack traces and in the identity of a result.
func concat(s *Site, texts []string) *Class {
	e := newEmitter(s, "$$Concat")
	var operands []operand
	slots, references := 0, 0
	for _, c := range s.Type.Parameters {
		operands = append(operands, operand{kindOf(c), slots})
		if slots += kindOf(c).Slots(); !c.IsPrimitive() {
			references++
		}
	}
	pieces := len(operands)
	for _, text := range texts {
		pieces += min(len(text), 1)
	}
	switch {
	case len(operands) == 0 || !assignable(s.Boot(library.String), s.Type.Result):
		return nil
	case pieces == 1 && references == 0:
		e.load(operands[0].kind, 0)
		e.valueOf(operands[0].kind)
	case pieces == 1:
		e.op(bytecode.Aload0)
		e.call(bytecode.Invokestatic, library.ConcatCopyOf)
	case pieces == 2 && references == len(operands):
		for i, text := range texts {
			if text != "" {
				e.text(text)
			}
			if i < len(operands) {
				e.load(classfile.Reference, i)
			}
		}
		e.call(bytecode.Invokestatic, library.ConcatTwo)
	default:
		slots = e.join(texts, operands, slots)
	}
	e.op(bytecode.Areturn)
	return e.target("concat", joinStack, slots)
}

// promoted returns the kind as which a primitive is formatted.
func promoted(kind classfile.Kind) classfile.Kind {
	if kind == classfile.Byte || kind == classfile.Short {
		return classfile.Int
	}
	return kind
}

func (e *emitter) valueOf(kind classfile.Kind) {
	e.invoke(bytecode.Invokestatic, e.boot(library.String), "valueOf", "("+letter(promoted(kind))+")Ljava/lang/String;")
}

// joinStack is the most that join pushes: the array, and the arguments for prepending a long.
const joinStack = 7

// join leaves the joined string on the stack, and returns how many local variables it has used.
// It measures the pieces, allocates once, and fills the array from its end.
func (e *emitter) join(texts []string, operands []operand, free int) int {
	for i, o := range operands {
		switch o.kind {
		case classfile.Reference:
			e.load(o.kind, o.slot)
			e.call(bytecode.Invokestatic, library.ConcatStringOf)
		case classfile.Float, classfile.Double:
			e.load(o.kind, o.slot)
			e.valueOf(o.kind)
		default:
			operands[i].kind = promoted(o.kind)
			continue
		}
		e.store(classfile.Reference, o.slot)
		operands[i].kind = classfile.Reference
	}
	e.with(bytecode.Ldc2W, e.file.Long(measure(texts)))
	for _, o := range operands {
		e.load(o.kind, o.slot)
		e.call(bytecode.Invokestatic, library.ConcatMix[o.kind.Descriptor()])
	}
	position, array := free, free+2
	e.store(classfile.Long, position)
	allocate := library.ConcatNewArray
	if suffix := texts[len(operands)]; suffix != "" {
		e.text(suffix)
		allocate = library.ConcatNewArrayWithSuffix
	}
	e.load(classfile.Long, position)
	e.call(bytecode.Invokestatic, allocate)
	e.op(bytecode.Dup)
	e.store(classfile.Reference, array)
	e.load(classfile.Long, position)
	for i, o := range slices.Backward(operands) {
		e.load(classfile.Reference, array)
		e.load(o.kind, o.slot)
		if texts[i] == "" && e.site.Release < library.ConcatNeedsPrefix {
			e.op(bytecode.AconstNull)
		} else {
			e.text(texts[i])
		}
		e.call(bytecode.Invokestatic, library.ConcatPrepend[o.kind.Descriptor()])
	}
	e.call(bytecode.Invokestatic, library.ConcatNewString)
	return array + 1
}

// measure returns the length of all texts but the last, with a bit that says whether any has a
// character beyond Latin-1.
func measure(texts []string) (lengthAndCoder int64) {
	const wide = 1 << 32
	chars := make([]uint16, 0, 128)
	for i, text := range texts {
		chars = classfile.AppendUTF16(chars[:0], text)
		if slices.ContainsFunc(chars, func(c uint16) bool { return c > 0xff }) {
			lengthAndCoder |= wide
		}
		if i < len(texts)-1 {
			lengthAndCoder += int64(len(chars))
		}
	}
	return lengthAndCoder
}
