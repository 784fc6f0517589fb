package spin

import (
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/library"
)

func letter(kind classfile.Kind) string { return string(rune(kind.Descriptor())) }

func wrapperOf(kind classfile.Kind) *library.Class { return library.BoxValues[kind].Class }

// wrapped returns the kind for which c is the wrapper class, or Void.
func wrapped(c *class.Class) classfile.Kind {
	for kind := classfile.Boolean; kind < classfile.Reference; kind++ {
		if is(c, wrapperOf(kind)) {
			return kind
		}
	}
	return classfile.Void
}

// widenings has the conversions of JLS §5.1.2 from int and wider kinds.
var widenings = [classfile.Reference][classfile.Reference]bytecode.Op{
	classfile.Int:   {classfile.Long: bytecode.I2l, classfile.Float: bytecode.I2f, classfile.Double: bytecode.I2d},
	classfile.Long:  {classfile.Float: bytecode.L2f, classfile.Double: bytecode.L2d},
	classfile.Float: {classfile.Double: bytecode.F2d},
}

// widening returns the instruction that widens a primitive, which is Nop if none is needed.
func widening(from, to classfile.Kind) (op bytecode.Op, ok bool) {
	switch {
	case from == to || from == classfile.Byte && to == classfile.Short:
		return bytecode.Nop, true
	case from == classfile.Byte || from == classfile.Short || from == classfile.Char:
		return widening(classfile.Int, to)
	}
	return widenings[from][to], widenings[from][to] != bytecode.Nop
}

// adapts reports whether a lambda may pass a value of one type as another. If it may cast, then
// a reference that is not a wrapper will do for anything. Neither type is void.
func (s *Site) adapts(from, to *class.Class, mayCast bool) bool {
	kind := wrapped(from)
	if from.IsPrimitive() {
		if kind = from.Kind; !to.IsPrimitive() {
			wrapper := s.Boot(wrapperOf(kind))
			return wrapper != nil && assignable(wrapper, to)
		}
	}
	if kind == classfile.Void || !to.IsPrimitive() {
		return mayCast || assignable(from, to)
	}
	_, ok := widening(kind, to.Kind)
	return ok
}

// convert changes the type of the top of the stack, if adapts allows that with a cast.
func (e *emitter) convert(from, to *class.Class) {
	e.require(e.site.adapts(from, to, true))
	switch kind := wrapped(from); {
	case from == to:
	case from.IsPrimitive() && to.IsPrimitive():
		e.widen(from.Kind, to.Kind)
	case from.IsPrimitive():
		e.box(from.Kind)
	case !to.IsPrimitive():
		if !is(to, library.Object) {
			e.with(bytecode.Checkcast, e.known(to))
		}
	case kind != classfile.Void:
		e.unbox(wrapperOf(kind), kind)
		e.widen(kind, to.Kind)
	default:
		holder := library.Number
		if to.Kind == classfile.Boolean || to.Kind == classfile.Char {
			holder = wrapperOf(to.Kind)
		}
		e.with(bytecode.Checkcast, e.boot(holder))
		e.unbox(holder, to.Kind)
	}
}

func (e *emitter) widen(from, to classfile.Kind) {
	if op, _ := widening(from, to); op != bytecode.Nop {
		e.op(op)
	}
}

func (e *emitter) box(kind classfile.Kind) {
	if kind != classfile.Reference {
		wrapper := wrapperOf(kind)
		e.invoke(bytecode.Invokestatic, e.boot(wrapper), "valueOf", "("+letter(kind)+")L"+wrapper.Name+";")
	}
}

func (e *emitter) unbox(holder *library.Class, kind classfile.Kind) {
	e.invoke(bytecode.Invokevirtual, e.boot(holder), kind.String()+"Value", "()"+letter(kind))
}
