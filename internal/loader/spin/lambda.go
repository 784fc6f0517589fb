package spin

import (
	"slices"
	"strconv"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/library"
)

// The flags of LambdaMetafactory.altMetafactory.
const (
	wantsSerialization = 1 << iota
	hasMarkers
	hasBridges
)

// factoryName is the name of a lambda's target, which reflection does not list.
const factoryName = "new$"

// lambda is a request to LambdaMetafactory. The site's parameters are the captured values.
type lambda struct {
	*emitter
	interfaces   []*class.Class
	methods      []Type // to implement: that of the interface, and then the bridges
	body         Handle
	dynamic      Type // what the methods enforce
	serializable bool

	// The type of body, with its receiver, and with a result even for a constructor.
	takes []*class.Class
	gives *class.Class
}

func readLambda(s *Site, a *arguments) *lambda {
	ending := "$$Lambda"
	if s.Release < library.UnnumberedLambdas {
		ending += "$" + strconv.Itoa(int(s.Serial))
	}
	l := &lambda{emitter: newEmitter(s, ending), interfaces: []*class.Class{s.Type.Result}}
	l.methods = []Type{next[Type](a)}
	l.body = next[Handle](a)
	l.dynamic = next[Type](a)
	return l
}

func plainLambda(s *Site) *Class {
	a := arguments{s.Arguments, true}
	return readLambda(s, &a).generate(&a)
}

func altLambda(s *Site) *Class {
	a := arguments{s.Arguments, true}
	l := readLambda(s, &a)
	flags := next[int32](&a)
	if flags&hasMarkers != 0 {
		for _, marker := range several[*class.Class](&a, int(next[int32](&a))) {
			if !slices.Contains(l.interfaces, marker) {
				l.interfaces = append(l.interfaces, marker)
			}
		}
	}
	if flags&hasBridges != 0 {
		l.methods = append(l.methods, several[Type](&a, int(next[int32](&a)))...)
	}
	l.serializable = flags&wantsSerialization != 0
	return l.generate(&a)
}

func (l *lambda) generate(a *arguments) *Class {
	if !a.finished() || !l.takeBody() || !l.isWellFormed() || !l.bodyFits() {
		return nil
	}
	serializable := l.site.Boot(library.Serializable)
	marked := slices.ContainsFunc(l.interfaces, func(i *class.Class) bool { return i.IsSubtypeOf(serializable) })
	if l.serializable && !marked {
		l.interfaces = append(l.interfaces, serializable)
	}
	for _, i := range l.interfaces {
		l.file.Interfaces = append(l.file.Interfaces, i.Name)
	}
	l.writeConstructor()
	for i, m := range l.methods {
		access := classfile.Public
		if i > 0 && l.site.Release >= library.FlaggedLambdaBridges {
			access |= classfile.Bridge
		}
		l.writeForwarder(access, m)
	}
	if l.serializable {
		l.writeReplacement()
	} else if marked {
		l.writeRefusal("writeObject", "(Ljava/io/ObjectOutputStream;)V")
		l.writeRefusal("readObject", "(Ljava/io/ObjectInputStream;)V")
	}
	l.out.Lambda = true
	l.writeFactory()
	return l.finish()
}

// takeBody reports whether the lambda's class can call the body as it is, and notes its type.
func (l *lambda) takeBody() bool {
	h, caller := l.body, l.site.Caller
	m := h.Method
	if m == nil || h.Named.IsArray() || m.Flags&class.CallerSensitive != 0 || m.Access.Is(classfile.Protected) && m.Class.Package != caller.Package {
		return false
	}
	l.takes, l.gives = h.Type.Parameters, h.Type.Result
	switch h.Kind {
	case classfile.RefNewInvokeSpecial:
		l.gives = m.Class
	case classfile.RefInvokeSpecial: // as compilers before Java 15 refer to a private method
		if h.Named != caller || m.Class != caller || !m.Access.Is(classfile.Private) {
			return false
		}
		fallthrough
	case classfile.RefInvokeVirtual, classfile.RefInvokeInterface:
		l.takes = append([]*class.Class{h.Named}, l.takes...)
	default:
	}
	return m.IsConstructor() == (h.Kind == classfile.RefNewInvokeSpecial) && (m.Class == h.Named || !m.Access.Is(classfile.Private))
}

// isWellFormed reports whether a class can have the interfaces and methods, and whether each
// method can enforce the dynamic type.
func (l *lambda) isWellFormed() bool {
	name := l.site.Name
	if !classfile.IsMethodName(name) || name[0] == '<' || slices.Contains([]string{factoryName, "writeReplace", "writeObject", "readObject"}, name) ||
		len(l.interfaces) > maxSlots || len(l.methods) > maxSlots ||
		slices.ContainsFunc(l.interfaces, func(i *class.Class) bool { return !i.IsInterface() }) {
		return false
	}
	for i, m := range l.methods {
		repeated := slices.ContainsFunc(l.methods[:i], func(other Type) bool { return other.Descriptor == m.Descriptor })
		if repeated || m.slots() > maxSlots || !slices.EqualFunc(l.dynamic.Parameters, m.Parameters, assignable) {
			return false
		}
		if from, to := l.dynamic.Result, m.Result; from != to && (isVoid(from) || isVoid(to) || !l.site.adapts(from, to, false)) {
			return false
		}
	}
	return true
}

func isVoid(c *class.Class) bool { return kindOf(c) == classfile.Void }

// bodyFits reports whether the body takes the captured values and those of the dynamic type, and
// gives what that returns.
func (l *lambda) bodyFits() bool {
	captured := l.site.Type.Parameters
	if len(l.takes) != len(captured)+len(l.dynamic.Parameters) || l.body.Type.slots() > maxSlots {
		return false
	}
	for i, from := range slices.Concat(captured, l.dynamic.Parameters) {
		fits := from == l.takes[i]
		if i == 0 && len(l.takes) > len(l.body.Type.Parameters) { // the receiver
			fits = assignable(from, l.takes[i])
		} else if i >= len(captured) {
			fits = l.site.adapts(from, l.takes[i], false)
		}
		if !fits {
			return false
		}
	}
	return isVoid(l.dynamic.Result) || !isVoid(l.gives) && l.site.adapts(l.gives, l.dynamic.Result, true)
}

func fieldName(i int) string { return "arg$" + strconv.Itoa(i+1) }

// field accesses the field for a captured value.
func (l *lambda) field(op bytecode.Op, i int) {
	l.with(op, l.file.Fieldref(l.file.Name, fieldName(i), l.site.Type.Parameters[i].Descriptor()))
}

func (l *lambda) writeConstructor() {
	l.op(bytecode.Aload0)
	l.invoke(bytecode.Invokespecial, l.boot(library.Object), "<init>", "()V")
	slot := 1
	for i, c := range l.site.Type.Parameters {
		l.file.Field(classfile.Private|classfile.Final, fieldName(i), c.Descriptor())
		l.op(bytecode.Aload0)
		l.load(kindOf(c), slot)
		l.field(bytecode.Putfield, i)
		slot += kindOf(c).Slots()
	}
	l.op(bytecode.Return)
	l.method(classfile.Private, "<init>", l.site.Type.returning("V"), min(slot, 3), slot)
}

func (l *lambda) writeForwarder(access classfile.Access, m Type) {
	// As in the library's class, a superclass that declares the body is loaded by name.
	owner, ownerIndex := l.body.Named, l.known(l.body.Named)
	if declarer := l.body.Method.Class; l.body.Kind == classfile.RefInvokeStatic && declarer != owner {
		owner, ownerIndex = declarer, l.file.Class(declarer.Name)
	}
	if l.body.Kind == classfile.RefNewInvokeSpecial {
		l.with(bytecode.New, ownerIndex)
		l.op(bytecode.Dup)
	}
	captured, slot := len(l.site.Type.Parameters), 1
	for i := range captured {
		l.op(bytecode.Aload0)
		l.field(bytecode.Getfield, i)
	}
	for i, c := range m.Parameters {
		l.load(kindOf(c), slot)
		l.convert(c, l.dynamic.Parameters[i])
		l.convert(l.dynamic.Parameters[i], l.takes[captured+i])
		slot += kindOf(c).Slots()
	}
	l.callBody(owner, ownerIndex)
	if !isVoid(m.Result) {
		l.convert(l.gives, m.Result)
	}
	l.exit(kindOf(m.Result))
	l.method(access, l.site.Name, m.Descriptor, int(l.body.Method.ArgSlots)+2, slot)
}

func (l *lambda) callBody(owner *class.Class, ownerIndex uint16) {
	m, tag := l.body.Method, classfile.TagMethodref
	if owner.IsInterface() {
		tag = classfile.TagInterfaceMethodref
	}
	switch index := l.file.Member(tag, ownerIndex, m.Name, m.Descriptor); {
	case m.IsStatic():
		l.with(bytecode.Invokestatic, index)
	case m.IsConstructor():
		l.with(bytecode.Invokespecial, index)
	case owner.IsInterface():
		l.with(bytecode.Invokeinterface, index)
		l.code = append(l.code, m.ArgSlots, 0)
	default:
		l.with(bytecode.Invokevirtual, index)
	}
}

func (l *lambda) writeFactory() {
	t, slots := l.site.Type, 0
	descriptor := t.Descriptor
	if l.out.Constant = len(t.Parameters) == 0; l.out.Constant {
		descriptor, slots = "(Ljava/lang/Object;"+descriptor[1:], 1
		l.op(bytecode.Aload0)
	} else {
		l.with(bytecode.New, l.file.Class(l.file.Name))
		l.op(bytecode.Dup)
		for _, c := range t.Parameters {
			l.load(kindOf(c), slots)
			slots += kindOf(c).Slots()
		}
		l.with(bytecode.Invokespecial, l.file.Methodref(l.file.Name, "<init>", t.returning("V")))
	}
	l.op(bytecode.Areturn)
	l.method(classfile.Private|classfile.Static, factoryName, descriptor, slots+2, slots)
}
