package classfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/classfile/classtest"
)

type builder = *classtest.Builder

// faults has changes to an empty class T, each with part of the error that it causes.
var faults = []struct {
	want  string
	build func(b builder)
}{
	{"UnsupportedClassVersionError: T has been compiled by a more recent version of the Java Runtime (class file version 99.0), " +
		"this version of the Java Runtime only recognizes class file versions up to 61.0", func(b builder) { b.Major = 99; b.Constant(77) }},
	{"T (class file version 44.0) was compiled with an invalid major version", func(b builder) { b.Major = 44 }},
	{"invalid non-zero minor version", func(b builder) { b.Minor = 1 }},
	{"Preview features are not enabled for T (class file version 61.65535)", func(b builder) { b.Minor = classfile.PreviewMinor }},
	{"NoClassDefFoundError: T (wrong name: p/U)", func(b builder) { b.Name = "p/U" }},
	{"NoClassDefFoundError: T is not a class because access_flag ACC_MODULE is set",
		func(b builder) { b.Access = classfile.Module; b.Constant(classfile.TagModule, b.Utf8("m")) }},
	{"Unknown constant tag 19 in class file T", func(b builder) { b.Constant(classfile.TagModule, b.Utf8("m")) }},
	{"does not support constant tag 16", func(b builder) { b.Major = 50; b.Constant(classfile.TagMethodType, b.Utf8("()V")) }},
	{"Illegal UTF8 string", func(b builder) { b.Utf8("more than eight\x00") }},
	{"Illegal UTF8 string", func(b builder) { b.Utf8("\xC1\x81") }},
	{"Illegal UTF8 string", func(b builder) { b.Utf8("😀") }},
	{"Invalid constant pool index 2", func(b builder) { b.Constant(classfile.TagString, b.Long(0)+1) }},
	{`Illegal class name "a;b"`, func(b builder) { b.Class("a;b") }},
	{`Field "f" in class T has illegal signature "()V"`, func(b builder) { b.Fieldref("T", "f", "()V") }},
	{"Bad method name at constant pool index", func(b builder) { b.Methodref("T", "<clinit>", "()V") }},
	{"(not a field)", func(b builder) { b.Constant(classfile.TagMethodHandle, 1, b.Methodref("T", "m", "()V")) }},
	{"Bad constructor name", func(b builder) { b.Constant(classfile.TagMethodHandle, 8, b.Methodref("T", "m", "()V")) }},
	{"Missing BootstrapMethods", func(b builder) { b.Constant(classfile.TagDynamic, u2(0), b.NameAndType("c", "I")) }},
	{"Illegal class modifiers in class T: 0x410", func(b builder) { b.Access = classfile.Final | classfile.Abstract }},
	{"Invalid superclass index 0", func(b builder) { b.Super = "" }},
	{"Bad superclass name", func(b builder) { b.Super = "[I" }},
	{`Duplicate interface name "I"`, func(b builder) { b.Interfaces = []string{"I", "J", "I"} }},
	{`Duplicate field name "f" with signature "I"`, func(b builder) { b.Field(0, "f", "I"); b.Field(0, "f", "J"); b.Field(0, "f", "I") }},
	{"Illegal field modifiers in class T: 0x50", func(b builder) { b.Field(classfile.Final|classfile.Volatile, "f", "I") }},
	{"more than 255 dimensions", func(b builder) { b.Field(0, "f", strings.Repeat("[", 256)+"I") }},
	{"Inconsistent constant value type", func(b builder) { b.Field(classfile.Static, "f", "I", b.Attribute("ConstantValue", b.Long(1))) }},
	{`Illegal method name "<x>"`, func(b builder) { b.Method(classfile.Native, "<x>", "()V") }},
	{`Method "<init>" in class T has illegal signature "()I"`, func(b builder) { b.Method(0, "<init>", "()I") }},
	{"Method m in class T has illegal modifiers: 0x402", func(b builder) { b.Method(classfile.Abstract|classfile.Private, "m", "()V") }},
	{"Method <clinit> is not static", func(b builder) { b.Method(0, "<clinit>", "()V") }},
	{"Too many arguments", func(b builder) { b.Method(classfile.Native, "m", "("+strings.Repeat("J", 127)+"I)V") }},
	{"Absent Code attribute", func(b builder) { b.Method(0, "m", "()V") }},
	{"Code attribute in native", func(b builder) { b.Method(classfile.Native, "m", "()V", b.Code(0, 1, bytecode.Return)) }},
	{"Arguments can't fit into locals", func(b builder) { b.Method(0, "m", "(J)V", b.Code(0, 2, bytecode.Return)) }},
	{"Invalid method Code length 0", func(b builder) { b.Method(0, "m", "()V", b.Code(0, 1)) }},
	{"Invalid pc in LineNumberTable", func(b builder) {
		b.Method(0, "m", "()V", b.Code(0, 1, bytecode.Return, b.Attribute("LineNumberTable", u2(1), u2(1), u2(1))))
	}},
	{"Multiple SourceFile attributes", func(b builder) { b.Add("SourceFile", b.Utf8("a")); b.Add("SourceFile", b.Utf8("b")) }},
	{"Conflicting NestHost and NestMembers", func(b builder) { b.Add("NestHost", b.Class("H")); b.Add("NestMembers", u2(0)) }},
	{"Class is both outer and inner", func(b builder) { b.Add("InnerClasses", u2(1), b.Class("A"), b.Class("A"), u2(0), u2(0)) }},
}

func TestCheckRejects(t *testing.T) {
	for _, fault := range faults {
		b := classtest.New("T")
		fault.build(b)
		_, err := classfile.ParseChecked(b.Bytes(), classfile.Options{MaxMajor: classfile.Java17, Name: "T"})
		if !strings.Contains(fmt.Sprint(err), fault.want) {
			t.Errorf("got %v, want %s", err, fault.want)
		}
	}
}

func TestParseRejects(t *testing.T) {
	data := classtest.New("T").Bytes()
	_, err := classfile.Parse(append(data, 0))
	equal(t, "error", fmt.Sprint(err), "java.lang.ClassFormatError: Extra bytes at the end of class file T")
	_, err = classfile.Parse([]byte("<html><body>"))
	equal(t, "error", fmt.Sprint(err), "java.lang.ClassFormatError: Incompatible magic value 1013478509 in class file <Unknown>")
}

func TestLenientNames(t *testing.T) {
	b := classtest.New("T")
	b.Field(0, "a.b", "I")
	equal(t, "accepted when strict", checkAndRead(t, b.Bytes(), false), false)
	equal(t, "accepted when lenient", checkAndRead(t, b.Bytes(), true), true)
}
