package spin

import (
	"encoding/binary"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/library"
)

// maxLabels keeps the branches of a switch within 16 bits.
const maxLabels = 1000

// typeSwitch serves a switch whose labels are all classes.
func typeSwitch(s *Site) *Class {
	return patternSwitch(s, func(e *emitter, selector *class.Class, label any) {
		c, ok := label.(*class.Class)
		e.require(ok && (s.Release >= library.SwitchOnAnyType || is(selector, library.Object)))
		e.op(bytecode.Aload0)
		e.with(bytecode.Instanceof, e.known(c))
	})
}

// enumSwitch serves a switch whose labels are the enum class and names of its constants.
func enumSwitch(s *Site) *Class {
	return patternSwitch(s, func(e *emitter, selector *class.Class, label any) {
		e.require(selector.Access.Is(classfile.Enum) && selector.Super != nil && is(selector.Super, library.EnumName.Class))
		name, ok := label.(string)
		if !ok {
			e.require(label == selector)
			e.op(bytecode.Iconst1)
			return
		}
		e.require(classfile.IsFieldName(name))
		e.literals(name)
		e.op(bytecode.Aload0)
		e.call(bytecode.Invokevirtual, library.EnumName)
		e.call(bytecode.Invokevirtual, library.StringEquals)
	})
}

// patternSwitch writes a target that takes a value and the label to start from. It returns the
// index of the first label for which test pushes true, the count of labels for none, and -1 for null.
func patternSwitch(s *Site, test func(e *emitter, selector *class.Class, label any)) *Class {
	types, labels := s.Type.Parameters, s.Arguments
	if len(types) != 2 || types[0].IsPrimitive() || kindOf(types[1]) != classfile.Int || kindOf(s.Type.Result) != classfile.Int ||
		len(labels) == 0 || len(labels) > maxLabels {
		return nil
	}
	e := newEmitter(s, "$$TypeSwitch")
	e.op(bytecode.Iload1)
	e.integer(len(labels) + 1)
	e.call(bytecode.Invokestatic, library.ObjectsCheckIndex)
	e.op(bytecode.Pop, bytecode.Aload0)
	present := e.branch(bytecode.Ifnonnull)
	e.op(bytecode.IconstM1, bytecode.Ireturn)
	e.land(present)

	e.op(bytecode.Iload1, bytecode.Tableswitch)
	start := len(e.code) - 1
	table := (len(e.code) + 3) &^ 3 // the default, the lowest and highest values, and the cases
	e.code = append(e.code, make([]byte, table+4*(3+len(labels))-len(e.code))...)
	set := func(word, value int) { binary.BigEndian.PutUint32(e.code[table+4*word:], uint32(value)) }
	set(2, len(labels)-1)
	for i, label := range labels {
		set(3+i, len(e.code)-start)
		test(e, types[0], label)
		other := e.branch(bytecode.Ifeq)
		e.integer(i)
		e.op(bytecode.Ireturn)
		e.land(other)
	}
	set(0, len(e.code)-start)
	e.integer(len(labels))
	e.op(bytecode.Ireturn)
	e.out.Branches = true
	return e.target("typeSwitch", 2, 2)
}
