package classfile_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/classfile/classtest"
	"github.com/lungo-vm/lungo/internal/mem"
)

var options = classfile.Options{MaxMajor: classfile.Java17}

type u2 = uint16

// sample is a class with every kind of constant and every attribute that has a reader.
func sample() *classtest.Builder {
	b := classtest.New("p/T")
	b.Interfaces = []string{"java/lang/Runnable"}
	b.Field(classfile.Static, "n", "J", b.Attribute("ConstantValue", b.Long(-2)))
	b.Field(classfile.Static, "s", "Ljava/lang/String;", b.Attribute("ConstantValue", b.String("é")),
		b.Attribute("RuntimeVisibleAnnotations", u2(2),
			b.Utf8("LA;"), u2(1), b.Utf8("v"), "[", u2(2), "e", b.Utf8("LE;"), b.Utf8("X"), "@", b.Utf8("LInner;"), u2(0),
			b.Utf8("LB;"), u2(0)))
	b.Method(0, "m", "(D)V",
		b.Code(1, 3, classtest.Label("a"), bytecode.Nop, bytecode.Nop, classtest.Label("b"), bytecode.Return,
			classtest.Catch{Start: "a", End: "b", Target: "b", Class: "E"},
			b.Attribute("LineNumberTable", u2(1), u2(2), u2(20)), b.Attribute("LineNumberTable", u2(1), u2(0), u2(10)),
			b.Attribute("LocalVariableTable", u2(1), u2(0), u2(1), b.Utf8("x"), b.Utf8("D"), u2(1)),
			b.Attribute("LocalVariableTypeTable", u2(1), u2(0), u2(1), b.Utf8("x"), b.Utf8("TT;"), u2(1))),
		b.Attribute("Exceptions", u2(1), b.Class("E")), b.Attribute("MethodParameters", 1, b.Utf8("x"), classfile.Final))
	handle := b.Constant(classfile.TagMethodHandle, classfile.RefInvokeStatic, b.InterfaceMethodref("I", "boot", "()V"))
	b.Constant(classfile.TagInvokeDynamic, u2(1), b.NameAndType("site", "()I"))
	b.Fieldref("p/T", "n", "J")
	b.Add("BootstrapMethods", u2(2), handle, u2(2), b.Integer(1), b.Float(2), handle, u2(3), b.Double(3),
		b.Constant(classfile.TagMethodType, b.Utf8("()V")), b.Constant(classfile.TagDynamic, u2(0), b.NameAndType("c", "I")))
	b.Add("SourceFile", b.Utf8("T.java"))
	b.Add("Signature", b.Utf8("<X>"))
	b.Add("NestMembers", u2(1), b.Class("p/T$A"))
	b.Add("PermittedSubclasses", u2(1), b.Class("p/T$A"))
	b.Add("InnerClasses", u2(1), b.Class("p/T$A"), b.Class("p/T"), b.Utf8("A"), classfile.Static)
	b.Add("EnclosingMethod", b.Class("O"), b.NameAndType("o", "()V"))
	b.Add("Record", u2(1), b.Utf8("r"), b.Utf8("I"), classtest.Table(b.Attribute("Signature", b.Utf8("TX;"))))
	return b
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

func first[T, U any](value T, _ U) T { return value }

func TestReaders(t *testing.T) {
	f, err := classfile.ParseChecked(sample().Bytes(), options)
	if err != nil {
		t.Fatal(err)
	}
	p, a, m := &f.Pool, f.Attributes, f.Methods[0].Attributes
	equal(t, "names", f.Name()+" "+f.SuperName()+" "+p.ClassName(f.Interfaces[0]), "p/T java/lang/Object java/lang/Runnable")
	equal(t, "long", int64(p.Bits64(f.Fields[0].Attributes.ConstantValue(p))), -2)
	equal(t, "string", p.StringValue(f.Fields[1].Attributes.ConstantValue(p)), "é")
	equal(t, "annotations", strings.Join(slices.Collect(f.Fields[1].Attributes.Annotations(p)), ""), "LA;LB;")
	equal(t, "source", first(a.SourceFile(p)), "T.java")
	equal(t, "signature", first(a.Signature(p)), "<X>")
	equal(t, "nest host", a.NestHost(p), 0)
	equal(t, "nest member", p.ClassName(a.NestMembers(p).At(0)), "p/T$A")
	equal(t, "permitted", first(a.PermittedSubclasses(p)).Len(), 1)
	equal(t, "inner", p.Utf8(slices.Collect(a.InnerClasses(p))[0].Name), "A")
	equal(t, "enclosing", p.ClassName(first(a.EnclosingMethod(p))), "O")
	equal(t, "component", first(first(a.Record(p))[0].Attributes.Signature(p)), "TX;")
	equal(t, "bootstrap argument", p.MethodType(a.BootstrapMethods(p).At(1).Arguments.At(1)), "()V")
	equal(t, "throws", p.ClassName(m.Exceptions(p).At(0)), "E")
	equal(t, "parameter", first(m.MethodParameters(p))[0].Access, classfile.Final)
	code, _ := classfile.CodeOf(p, m)
	equal(t, "handler", code.Handlers.At(0), classfile.Handler{End: 2, Target: 2, CatchType: m.Exceptions(p).At(0)})
	equal(t, "lines", [3]int{code.LineNumber(p, 0), code.LineNumber(p, 1), code.LineNumber(p, 2)}, [3]int{10, 10, 20})
	equal(t, "local", first(code.LocalName(p, 0, 1)), "x")
	equal(t, "local out of range", first(code.LocalName(p, 2, 1)), "")
}

func TestAttributeNewerThanFileIsIgnored(t *testing.T) {
	b := classtest.New("T")
	b.Major = classfile.Java8
	b.Add("NestHost", "junk!")
	f, err := classfile.ParseChecked(b.Bytes(), options)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "nest host", f.Attributes.NestHost(&f.Pool), 0)
}

func TestCheckNormalizesOldFlags(t *testing.T) {
	b := classtest.New("T")
	b.Major, b.Access = classfile.Java4, classfile.Interface|classfile.Module
	b.Method(classfile.Native, "<clinit>", "()V", b.Code(0, 0, bytecode.Return))
	f, err := classfile.ParseChecked(b.Bytes(), options)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, "class", f.Access, classfile.Interface|classfile.Abstract)
	equal(t, "<clinit>", f.Methods[0].Access, classfile.Static)
}

func TestDescriptors(t *testing.T) {
	const method = "(J[[DLa)b;Z)[I"
	equal(t, "parameters", strings.Join(slices.Collect(classfile.Parameters(method)), " "), "J [[D La)b; Z")
	equal(t, "slots", classfile.ParameterSlots(method), 5)
	equal(t, "result", classfile.ReturnType(method), "[I")
	equal(t, "type name", classfile.TypeName("[[Ljava/lang/String;")+" "+classfile.TypeName("V"), "java.lang.String[][] void")
	for _, s := range []string{"", "V", "L;", "La", "La.b;", "La//b;", "La/;", "L/a;", "II", "[", "[V", strings.Repeat("[", 256) + "I"} {
		equal(t, "IsFieldDescriptor("+s+")", classfile.IsFieldDescriptor(s), false)
	}
	for s, want := range map[string]bool{method: true, "()V": true, "": false, "(": false, "()": false, "(V)V": false, "()VV": false, "I": false} {
		equal(t, "IsMethodDescriptor("+s+")", classfile.IsMethodDescriptor(s), want)
	}
}

func TestModifiedUTF8(t *testing.T) {
	chars := append(utf16.Encode([]rune("a\x00é€😀")), 0xD800)
	encoded := string(classfile.AppendModifiedUTF8(nil, chars))
	equal(t, "encoded", encoded, "a\xC0\x80é€\xED\xA0\xBD\xED\xB8\x80\xED\xA0\x80")
	for text, want := range map[string][]uint16{encoded: chars, "😀": {0xD83D, 0xDE00}, "\xE2\x82": {0xE2, 0x82}} {
		if got := classfile.AppendUTF16(nil, text); !slices.Equal(got, want) {
			t.Errorf("AppendUTF16(%q) = %x, want %x", text, got, want)
		}
	}
}

func TestEveryTruncation(t *testing.T) {
	data := sample().Bytes()
	for n := range data {
		if _, err := classfile.Parse(data[:n]); err == nil || err.Error() != "java.lang.ClassFormatError: Truncated class file" {
			t.Errorf("%d bytes: %v", n, err)
		}
	}
}

func TestParserDoesNotAllocate(t *testing.T) {
	var parser classfile.Parser
	data := sample().Bytes()
	equal(t, "allocations", testing.AllocsPerRun(10, func() { _, _ = parser.Parse(data) }), 0)
}

// readAll uses every accessor that a checked file allows.
func readAll(f *classfile.File) {
	p, a := &f.Pool, f.Attributes
	for i := range uint16(p.Len()) {
		bytecode.Disassemble(p, classtest.Encode(bytecode.LdcW, i), 0)
		if tag := p.Tag(i); tag == classfile.TagDynamic || tag == classfile.TagInvokeDynamic {
			bootstrap, _, _ := p.Dynamic(i)
			for argument := range a.BootstrapMethods(p).At(bootstrap).Arguments.All() {
				p.ConstantKind(argument)
			}
		}
	}
	a.SourceFile(p)
	a.NestHost(p)
	a.EnclosingMethod(p)
	classes := slices.Concat(a.NestMembers(p), first(a.PermittedSubclasses(p)))
	for inner := range a.InnerClasses(p) {
		p.ClassName(inner.Inner)
	}
	variables := slices.Concat(f.Fields, first(a.Record(p)))
	for _, v := range variables {
		classfile.TypeName(v.Descriptor)
		v.Attributes.ConstantValue(p)
	}
	for _, m := range f.Methods {
		classfile.TypeName(classfile.ReturnType(m.Descriptor))
		classes = append(classes, m.Attributes.Exceptions(p)...)
		m.Attributes.MethodParameters(p)
		if code, ok := classfile.CodeOf(p, m.Attributes); ok {
			code.LineNumber(p, 1)
			code.LocalName(p, 0, 1)
		}
	}
	for class := range classes.All() {
		p.ClassName(class)
	}
	for _, m := range slices.Concat(variables, f.Methods, []classfile.Member{{Attributes: a}}) {
		m.Attributes.Signature(p)
		m.Attributes.HasAnnotation(p, "LNone;")
	}
}

func checkAndRead(t *testing.T, data []byte, lenient bool) (ok bool) {
	f, err := classfile.ParseChecked(data, classfile.Options{MaxMajor: classfile.Java17, LenientNames: lenient})
	if err == nil {
		readAll(f)
	} else if !strings.HasPrefix(err.Error(), "java.lang.") || strings.Contains(err.Error(), "%!") && !bytes.Contains(data, []byte("%!")) {
		t.Errorf("badly made error: %v", err)
	}
	return err == nil
}

func TestEveryMutationIsRejectedOrReadable(t *testing.T) {
	good, rejected := sample().Bytes(), 0
	for at := range good {
		for _, value := range []byte{0, 1, 7, '[', 0x7F, 0xFF, good[at] + 1, good[at] - 1} {
			data := slices.Clone(good)
			if data[at] = value; !checkAndRead(t, data, value&1 == 0) {
				rejected++
			}
		}
	}
	if rejected < len(good) {
		t.Errorf("only %d mutations of %d bytes were rejected", rejected, len(good))
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample().Bytes(), false)
	f.Add(sample().Bytes(), true)
	for _, fault := range faults {
		b := classtest.New("T")
		fault.build(b)
		f.Add(b.Bytes(), false)
	}
	f.Fuzz(func(t *testing.T, data []byte, lenient bool) { checkAndRead(t, data, lenient) })
}

func BenchmarkParseChecked(b *testing.B) {
	var parser classfile.Parser
	data := sample().Bytes()
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if _, err := parser.ParseChecked(data, options); err != nil {
			b.Fatal(err)
		}
	}
}

func TestAnOutlineRestoresTheFile(t *testing.T) {
	noMethods := classtest.New("p/F")
	noMethods.Field(classfile.Static|classfile.Native, "n", "J") // the checks clear the second flag
	for _, b := range []*classtest.Builder{sample(), noMethods, classtest.New("p/E")} {
		var first, second classfile.Parser
		data := b.Bytes()
		want, err := first.ParseChecked(data, options)
		if err != nil {
			t.Fatal(err)
		}
		outline, rest := classfile.SplitOutline(append(mem.BytesOf(first.Outline(nil)), data...))
		if got := second.Restore(rest, outline); fmt.Sprint(*got) != fmt.Sprint(*want) {
			t.Errorf("got %v\nwant %v", *got, *want)
		}
	}
}
