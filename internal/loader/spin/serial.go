package spin

import (
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/library"
)

// These methods seldom run, so they find their classes and strings as any code does.

func (e *emitter) literals(values ...string) {
	for _, s := range values {
		e.with(bytecode.LdcW, e.file.String(s))
	}
}

// construct makes an object with the arguments that push loads.
func (e *emitter) construct(constructor *library.Method, push func()) {
	owner := e.file.Class(constructor.Class.Name)
	e.with(bytecode.New, owner)
	e.op(bytecode.Dup)
	push()
	name, descriptor := constructor.SignatureIn(e.site.Release)
	e.invoke(bytecode.Invokespecial, owner, name, descriptor)
}

// writeReplacement adds the method that describes a serializable lambda.
func (l *lambda) writeReplacement() {
	s, m := l.site, l.body.Method
	// For an inherited method, or one of Object's, the library may report another class and kind.
	l.require(m.Class == l.body.Named && (!m.Class.IsInterface() || s.Boot(library.Object).DeclaredMethod(m.Name, m.Descriptor) == nil))
	l.construct(library.NewSerializedLambda, func() {
		l.with(bytecode.LdcW, l.known(s.Caller))
		l.literals(s.Type.Result.Name, s.Name, l.methods[0].Descriptor)
		l.integer(int(l.body.Kind))
		l.literals(m.Class.Name, m.Name, m.Descriptor, l.dynamic.Descriptor)
		l.integer(len(s.Type.Parameters))
		l.with(bytecode.Anewarray, l.boot(library.Object))
		for i, c := range s.Type.Parameters {
			l.op(bytecode.Dup)
			l.integer(i)
			l.op(bytecode.Aload0)
			l.field(bytecode.Getfield, i)
			l.box(kindOf(c))
			l.op(bytecode.Aastore)
		}
	})
	l.op(bytecode.Areturn)
	const stack = 2 + 10 + 4 // the object twice, its arguments, and an element on its way
	l.method(classfile.Private|classfile.Final, "writeReplace", "()Ljava/lang/Object;", stack, 1)
}

// writeRefusal adds a method that keeps a lambda from being serialized only because an interface
// of its own extends Serializable.
func (l *lambda) writeRefusal(name, descriptor string) {
	l.construct(library.NewNotSerializable, func() { l.literals("Non-serializable lambda") })
	l.op(bytecode.Athrow)
	thrown := l.file.Class(library.NewNotSerializable.Class.Name)
	l.method(classfile.Private|classfile.Final, name, descriptor, 3, 2, l.file.NewAttribute("Exceptions", []byte{0, 1, byte(thrown >> 8), byte(thrown)}))
}
