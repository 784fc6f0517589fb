package verify_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	bc "github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/classfile"
	ct "github.com/lungo-vm/lungo/internal/classfile/classtest"
	"github.com/lungo-vm/lungo/internal/verify"
)

const object = "java/lang/Object"

var errAbsent = errors.New("no such class")

// world is a class loader over a function that finds class files.
type world struct {
	find    func(name string) []byte
	classes map[string]*class
	current *class
	loads   []string
}

type class struct {
	*classfile.File
	super verify.Class
}

func (c *class) IsInterface() bool        { return c.Access.Is(classfile.Interface) }
func (c *class) Superclass() verify.Class { return c.super }

func (c *class) InSamePackage(other verify.Class) bool {
	return classfile.PackageOf(c.Name()) == classfile.PackageOf(other.Name())
}

func (c *class) Declares(name, descriptor string) (classfile.Access, bool) {
	for _, m := range slices.Concat(c.Fields, c.Methods) {
		if m.Name == name && m.Descriptor == descriptor {
			return m.Access, true
		}
	}
	return 0, false
}

func (w *world) Current() verify.Class { return w.current }

func (w *world) Load(name string) (verify.Class, error) {
	w.loads = append(w.loads, name)
	return w.get(name)
}

func (w *world) get(name string) (verify.Class, error) {
	if w.classes[name] == nil {
		f, err := classfile.Parse(w.find(name))
		if err != nil {
			return nil, errAbsent
		}
		if w.classes[name], err = w.define(f); err != nil {
			return nil, err
		}
	}
	return w.classes[name], nil
}

func (w *world) define(f *classfile.File) (c *class, err error) {
	if c = (&class{File: f}); f.Super != 0 {
		c.super, err = w.get(f.SuperName())
	}
	return c, err
}

func (w *world) verify(data []byte) error {
	f, err := classfile.ParseChecked(data, classfile.Options{MaxMajor: 99, LenientNames: true})
	if err != nil {
		return err
	}
	if bytes.Equal(data, w.find(f.Name())) {
		_, err = w.get(f.Name()) // its subclasses must lead back to the same class
		w.current = w.classes[f.Name()]
	} else {
		w.current, err = w.define(f)
	}
	if err != nil {
		return err
	}
	w.loads = nil
	return verify.Verify(f, w)
}

// smallWorld has Object, Throwable, String, the interface I, and p/Base with subclasses A and B.
func smallWorld() *world {
	return &world{classes: map[string]*class{}, find: func(name string) []byte {
		b := ct.New(name)
		switch name {
		case object:
			b.Super = ""
			b.Method(classfile.Protected|classfile.Native, "clone", "()Ljava/lang/Object;")
		case "p/Base":
			b.Field(classfile.Protected, "guarded", "I")
			b.Method(classfile.Protected, "<init>", "()V")
		case "A", "B":
			b.Super = "p/Base"
		case "I":
			b.Access = classfile.Interface
		case "java/lang/Throwable", "java/lang/String":
		default:
			return nil
		}
		return b.Bytes()
	}}
}

// example is a method of T, which extends p/Base and has an int field f. It has 4 stack slots and
// 6 locals, and a return is added at its end.
type example struct {
	method              string // name and descriptor; static unless a constructor
	code                []any
	checking, inferring string // part of each verifier's error; "" if it accepts
}

const (
	plain       = "m(Ljava/lang/Object;J)V"
	constructor = "<init>()V"
	noJsr       = "Bad instruction: a8"
)

func examples(b *ct.Builder) map[string]example {
	code := func(parts ...any) []any { return parts }
	initialize := func(class string) []any { return code(bc.Invokespecial, b.Methodref(class, "<init>", "()V")) }
	take := func(descriptor string) []any {
		return code(bc.Invokestatic, b.Methodref("T", "take", "("+descriptor+")V"))
	}
	clone, guarded := code(bc.Invokevirtual, b.Methodref(object, "clone", "()Ljava/lang/Object;")), b.Fieldref("p/Base", "guarded", "I")
	ints := code(bc.Iconst1, bc.Newarray, 10)
	either := func(stack string) []any {
		return code(bc.Aload0, bc.Dup, bc.Ifnull, ct.To("l"), bc.Pop, bc.Aload1, ct.Label("l"), ct.Frame{Stack: stack})
	}
	jsr, l := code(bc.Jsr, ct.To("s")), ct.Label("l")
	return map[string]example{
		"sound":            {plain, code(bc.Lload1, bc.Aload0, bc.DupX2, bc.Astore, 5, bc.L2d, bc.Dstore3), "", ""},
		"underflow":        {plain, code(bc.Pop), "Operand stack underflow", "Unable to pop operand off an empty stack"},
		"overflow":         {plain, code(bc.Lconst0, bc.Dup2, bc.Iconst0), "Operand stack overflow", "Stack size too large"},
		"int as float":     {plain, code(bc.Iconst0, bc.Fneg), "Bad type on operand stack", "Expecting to find float"},
		"split long":       {plain, code(bc.Lconst0, bc.Iconst0, bc.DupX1), "Bad type on operand stack", "Attempt to split long"},
		"clobbered long":   {plain, code(bc.Iconst0, bc.Istore2, bc.Lload1), "Bad local variable type", "Register pair 1/2"},
		"unset local":      {plain, code(bc.Aload3), "Bad local variable type", "uninitialized register 3"},
		"beyond locals":    {plain, code(bc.Lconst0, bc.Lstore, 5), "Local variable table overflow", "Illegal local variable number"},
		"throw an Object":  {plain, code(bc.Aload0, bc.Athrow), "Bad type on operand stack", "Can only throw Throwable"},
		"wrong array":      {plain, code(ints, bc.Iconst0, bc.Laload), "stack in laload", "array of longs"},
		"wrong constant":   {plain, code(bc.LdcW, b.Long(1)), "Illegal type at constant pool entry", "Illegal type in constant pool"},
		"unknown opcode":   {plain, code(0xF0), "Bad instruction", "Illegal instruction found at offset 0"},
		"mid-instruction":  {plain, code(bc.Goto, int16(1)), "Expecting a stackmap frame at branch target 1", "Illegal target"},
		"missing frame":    {plain, code(bc.Goto, ct.To("l"), l), "Expecting a stackmap frame at branch target 3", ""},
		"lying frame":      {plain, code(bc.Goto, ct.To("l"), l, ct.Frame{Locals: "A"}), "Inconsistent stackmap frames at branch target 3", ""},
		"uneven merge":     {plain, code(bc.Aload0, bc.Ifnull, ct.To("l"), bc.Iconst0, l, ct.Frame{}), "does not match stack map", "stack height 1 != 0"},
		"wrong result":     {"m()J", code(bc.Iconst0, bc.Ireturn), "Bad return type", "Wrong return type"},
		"unsorted switch":  {plain, code(bc.Iconst0, bc.Lookupswitch, ct.Padding{}, ct.FarTo("l"), int32(2), int32(1), ct.FarTo("l"), int32(1), ct.FarTo("l"), l), "Bad lookupswitch", "Unsorted"},
		"any is interface": {plain, code(bc.Aload0, bc.Invokeinterface, b.InterfaceMethodref("I", "run", "()V"), 1, 0), "", ""},
		"array is not":     {plain, code(ints, take("LI;")), "Bad type on operand stack", "Incompatible argument"},
		"merged classes":   {"m(LA;LB;)V", code(either("p/Base"), take("Lp/Base;")), "", ""},
		"merged arrays":    {"m([[LA;[[LB;)V", code(either("[[Lp/Base;"), take("[[Lp/Base;")), "", ""},
		"merged too far":   {"m(LA;LB;)V", code(either("p/Base"), take("LA;")), "Bad type on operand stack", "Incompatible argument"},

		"protected clone":       {plain, code(bc.Aload0, clone), "protected data in invokevirtual", "Bad access to protected data"},
		"array clone":           {plain, code(ints, clone), "", ""},
		"sibling's protected":   {"m(LA;)V", code(bc.Aload0, bc.Getfield, guarded), "protected data in getfield", "Bad access to protected data"},
		"own protected":         {"m(LT;)V", code(bc.Aload0, bc.Getfield, guarded), "", ""},
		"protected constructor": {plain, code(bc.New, b.Class("p/Base"), initialize("p/Base")), "protected <init>", "Bad access to protected data"},
		"foreign invokespecial": {"m(LT;)V", code(bc.Aload0, bc.Invokespecial, b.Methodref("A", "m", "()V")), "Bad invokespecial", "nonvirtual"},

		"uninitialized use":  {plain, code(bc.New, b.Class("A"), take("LA;")), "Bad type on operand stack", "object/array"},
		"wrong constructor":  {plain, code(bc.New, b.Class("A"), initialize("B")), "Call to wrong <init>", "wrong initialization method"},
		"constructed twice":  {plain, code(bc.New, b.Class("A"), bc.Dup, initialize("A"), initialize("A")), "Bad operand type", "Expecting to find"},
		"no super call":      {constructor, nil, "Constructor must call super()", "Constructor must call super()"},
		"field before super": {constructor, code(bc.Aload0, bc.Dup, bc.Iconst0, bc.Putfield, b.Fieldref("T", "f", "I"), initialize("p/Base")), "", ""},
		"retried super call": {constructor, code(l, ct.Frame{Locals: "this"}, bc.Aload0, initialize("p/Base"), bc.Return,
			ct.Label("h"), ct.Frame{Locals: "this", Stack: object}, bc.Pop, bc.Goto, ct.To("l"), ct.Frame{},
			ct.Catch{Start: "l", End: "h", Target: "h"}), "Stack map does not match", "Register 0 contains wrong type"},

		"catch a String": {plain, code(l, bc.Return, ct.Label("h"), ct.Catch{Start: "l", End: "h", Target: "h", Class: "java/lang/String"}),
			"Catch type is not a subclass of Throwable", "catch_type not a subclass"},
		"store inside try": {plain, code(l, bc.Iconst0, bc.Istore0, bc.Return, ct.Label("h"), ct.Frame{Locals: object, Stack: object}, bc.Aload0,
			ct.Catch{Start: "l", End: "h", Target: "h"}), "Stack map does not match the one at exception handler 3", "Register 0 contains wrong type"},

		"local differs by caller": {plain, code(l, bc.Iconst0, bc.Istore3, jsr, bc.Iload3, bc.Pop, bc.Aload0, bc.Astore3, jsr, bc.Aload3, bc.Ifnull, ct.To("l"), bc.Return,
			ct.Label("s"), bc.Astore, 4, bc.Jsr, ct.To("t"), bc.Aload0, bc.Ifnull, ct.To("l"), bc.Ret, 4,
			ct.Label("t"), bc.Dup, bc.Astore, 5, bc.Pop, bc.AconstNull, bc.Astore0, bc.Ret, 5,
			ct.Label("h"), bc.Aload0, bc.Pop, bc.Athrow, ct.Catch{Start: "s", End: "h", Target: "h"}), noJsr, ""},
		"return from two at once": {plain, code(jsr, bc.Aload0, bc.Return, ct.Label("s"), bc.Astore1, bc.Jsr, ct.To("t"), ct.Label("t"), bc.Pop, bc.Ret, 1), noJsr, ""},
		"subroutine overwrites":   {plain, code(jsr, bc.Aload0, bc.Return, ct.Label("s"), bc.Astore0, bc.Ret, 0), noJsr, "Cannot load return address"},
		"recursive jsr":           {plain, code(ct.Label("s"), bc.Nop, bc.Jsr, ct.To("t"), ct.Label("t"), bc.Pop, bc.Jsr, ct.To("t")), noJsr, "Recursive call to jsr"},
		"ret used twice":          {plain, code(jsr, bc.Ret, 0, ct.Label("s"), bc.Astore0, bc.Ret, 0), noJsr, "Illegal return from subroutine"},
		"ret on a reference":      {plain, code(bc.Ret, 0), "Bad instruction: a9", "Register 0 contains wrong type"},
	}
}

// build returns the class for an example, which is made from the builder whose pool it uses.
func build(major uint16, pick func(*ct.Builder) example) []byte {
	b := ct.New("T")
	b.Major, b.Super = major, "p/Base"
	b.Field(0, "f", "I")
	e, access := pick(b), classfile.Static
	if e.method == constructor {
		access = 0
	}
	i := strings.IndexByte(e.method, '(')
	b.Method(access, e.method[:i], e.method[i:], b.Code(4, 6, e.code, bc.Return))
	return b.Bytes()
}

func named(name string) func(*ct.Builder) example {
	return func(b *ct.Builder) example { return examples(b)[name] }
}

func TestExamples(t *testing.T) {
	for name, e := range examples(ct.New("T")) {
		failOver := e.inferring
		if e.checking == "" {
			failOver = ""
		}
		for major, want := range map[uint16]string{classfile.Java5: e.inferring, classfile.Java6: failOver, classfile.Java17: e.checking} {
			err := smallWorld().verify(build(major, named(name)))
			if (err == nil) != (want == "") || !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("%s, version %d: got %v, want %q", name, major, err, want)
			}
		}
	}
}

func TestMessage(t *testing.T) {
	const want = `java.lang.VerifyError: Bad type on operand stack
Exception Details:
  Location:
    T.m(Ljava/lang/Object;J)V @1: fneg
  Reason:
    Type integer is not assignable to float
`
	if err := smallWorld().verify(build(classfile.Java17, named("int as float"))); fmt.Sprint(err) != want {
		t.Errorf("got %v", err)
	}
}

func TestLoadsOnlyWhatItMust(t *testing.T) {
	for _, test := range []struct {
		from, to, loads string
		err             error
	}{
		{"LAbsent;", "LAbsent;", "", nil},
		{"LAbsent;", "Ljava/lang/Object;", "", nil},
		{"[[LAbsent;", "[Ljava/lang/Object;", "", nil},
		{"LAbsent;", "LI;", "I", nil},
		{"LA;", "Lp/Base;", "p/Base A", nil},
		{"LAbsent;", "LA;", "A Absent", errAbsent},
	} {
		for _, major := range []uint16{classfile.Java5, classfile.Java6, classfile.Java17} {
			w := smallWorld()
			err := w.verify(build(major, func(b *ct.Builder) example {
				return example{method: "m(" + test.from + ")V", code: []any{bc.Aload0, bc.Putstatic, b.Fieldref("Other", "f", test.to)}}
			}))
			if loads := strings.Join(w.loads, " "); !errors.Is(err, test.err) || loads != test.loads {
				t.Errorf("%s to %s, version %d: loaded %q with error %v", test.from, test.to, major, loads, err)
			}
		}
	}
}

func TestContrivedMethodIsRefused(t *testing.T) {
	b := ct.New("T")
	b.Major = classfile.Java5
	hops := slices.Repeat([]any{bc.Goto, int16(3)}, 1000)
	b.Method(classfile.Static, "m", "()V", b.Code(1, 65535, bc.Iconst0, bc.Wide, bc.Istore, uint16(65534), hops, bc.Return))
	if err := smallWorld().verify(b.Bytes()); !strings.Contains(fmt.Sprint(err), "too complex") {
		t.Errorf("got %v", err)
	}
}
