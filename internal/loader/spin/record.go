package spin

import (
	"slices"
	"strings"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/library"
)

// record is a request to ObjectMethods from a record class, about its own fields.
type record struct {
	*emitter
	fields []*class.Field
}

func recordMethod(s *Site) *Class {
	a, c := arguments{s.Arguments, true}, s.Caller
	described, names := next[*class.Class](&a), next[string](&a)
	getters := several[Handle](&a, len(a.rest))
	if !a.finished() || described != c || c.Super == nil || !is(c.Super, library.Record) || len(getters) > maxSlots/2 {
		return nil
	}
	r := record{emitter: newEmitter(s, "$$Record")}
	for _, h := range getters {
		if h.Kind != classfile.RefGetField || h.Named != c || h.Field.Class != c || h.Field.IsStatic() {
			return nil
		}
		r.fields = append(r.fields, h.Field)
	}
	switch {
	case s.Name == "equals" && s.Type.has(classfile.Boolean, c, s.Boot(library.Object)):
		return r.equals()
	case s.Name == "hashCode" && s.Type.has(classfile.Int, c):
		return r.hashCode()
	case s.Name == "toString" && s.Type.has(classfile.Reference, c) && is(s.Type.Result, library.String):
		return r.toString(names)
	}
	return nil
}

func (r record) get(slot int, f *class.Field) {
	r.load(classfile.Reference, slot)
	r.with(bytecode.Getfield, r.file.Member(classfile.TagFieldref, r.known(f.Class), f.Name, f.Descriptor))
}

// equals compares the last field first, as the library does.
func (r record) equals() *Class {
	self := r.known(r.site.Caller)
	r.op(bytecode.Aload0, bytecode.Aload1)
	same := r.branch(bytecode.IfAcmpeq)
	r.op(bytecode.Aload1)
	r.with(bytecode.Instanceof, self)
	differ := []int{r.branch(bytecode.Ifeq)}
	r.op(bytecode.Aload1)
	r.with(bytecode.Checkcast, self)
	r.op(bytecode.Astore1)
	for _, f := range slices.Backward(r.fields) {
		r.get(0, f)
		r.get(1, f)
		test := bytecode.Ifne
		switch f.Kind {
		case classfile.Reference:
			r.call(bytecode.Invokestatic, library.ObjectsEquals)
			test = bytecode.Ifeq
		case classfile.Float, classfile.Double:
			r.invoke(bytecode.Invokestatic, r.boot(wrapperOf(f.Kind)), "compare", "("+f.Descriptor+f.Descriptor+")I")
		case classfile.Long:
			r.op(bytecode.Lcmp)
		default:
			test = bytecode.IfIcmpne
		}
		differ = append(differ, r.branch(test))
	}
	r.land(same)
	r.op(bytecode.Iconst1, bytecode.Ireturn)
	r.land(differ...)
	r.op(bytecode.Iconst0, bytecode.Ireturn)
	return r.target("equals", 4, 2)
}

func (r record) hashCode() *Class {
	r.op(bytecode.Iconst0)
	for _, f := range r.fields {
		r.integer(31)
		r.op(bytecode.Imul)
		r.get(0, f)
		if f.Kind == classfile.Reference {
			r.call(bytecode.Invokestatic, library.ObjectsHashCode)
		} else {
			r.invoke(bytecode.Invokestatic, r.boot(wrapperOf(f.Kind)), "hashCode", "("+f.Descriptor+")I")
		}
		r.op(bytecode.Iadd)
	}
	r.op(bytecode.Ireturn)
	return r.target("hashCode", 3, 1)
}

func (r record) toString(joinedNames string) *Class {
	var names []string
	if joinedNames != "" {
		names = strings.Split(joinedNames, ";")
	}
	simpleName, ok := r.site.SimpleName()
	// The library puts the names in a format or a recipe, where these characters mean something.
	if !ok || len(names) != len(r.fields) || slices.Contains(names, "") || strings.ContainsAny(simpleName+joinedNames, "%\x01\x02") {
		return nil
	}
	var texts []string
	var operands []operand
	text, free := simpleName+"[", 1
	for i, f := range r.fields {
		if i > 0 {
			text = ", "
		}
		texts, operands = append(texts, text+names[i]+"="), append(operands, operand{f.Kind, free})
		r.get(0, f)
		if f.Kind == classfile.Reference && r.site.Release < library.RecordsConcatenate {
			r.call(bytecode.Invokestatic, library.ObjectsToString)
		}
		r.store(f.Kind, free)
		text, free = "", free+f.Kind.Slots()
	}
	locals := r.join(append(texts, text+"]"), operands, free)
	r.op(bytecode.Areturn)
	return r.target("toString", joinStack, locals)
}
