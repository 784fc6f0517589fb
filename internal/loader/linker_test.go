package loader

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/classfile/classtest"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
)

type files = []*classtest.Builder

const (
	public   = classfile.Public
	abstract = classfile.Public | classfile.Abstract
)

func TestDerivingChecksSupertypes(t *testing.T) {
	sealed := classFile("B", object)
	sealed.Add("PermittedSubclasses", uint16(1), sealed.Class("Other"))
	for want, fs := range map[string]files{
		"NoClassDefFoundError: B":  {classFile("A", "B")},
		"ClassCircularityError: A": {classFile("A", "B"), classFile("B", "A")},
		"IncompatibleClassChangeError: class A cannot inherit from final class java.lang.String":     {classFile("A", "java/lang/String")},
		"IncompatibleClassChangeError: class A cannot inherit from sealed class B":                   {classFile("A", "B"), sealed},
		"IncompatibleClassChangeError: class A has interface I as super class":                       {classFile("A", "I"), interfaceFile("I")},
		"IncompatibleClassChangeError: class A can not implement B, because it is not an interface":  {classFile("A", object, "B"), classFile("B", object)},
		"IncompatibleClassChangeError: class A overrides final method java.lang.Object.notify()V":    {withMethod(classFile("A", object), public, "notify")},
		"IllegalAccessError: class A cannot access its superclass p.B (A and p.B are in unnamed mod": {classFile("A", "p/B"), withAccess(classFile("p/B", object), 0)},
		"IllegalAccessError: superclass access check failed: class A (in unnamed module @0x":         {classFile("A", "jdk/internal/misc/VM")},
		"SecurityException: Class loader (instance of): 'test' tried to load prohibited package":     {classFile("A", "java/x/B"), classFile("java/x/B", object)},
	} {
		_, err := newLoader(fs...).load("A")
		expect(t, err, want)
	}
}

func TestDefiningTwiceFailsUnlessHidden(t *testing.T) {
	l := newLoader()
	d := Definition{Data: classFile("p/A", object).Bytes(), Loader: l.Loader}
	first := must(linker.Define(thread, d))
	_, err := linker.Define(thread, d)
	expect(t, err, "LinkageError: loader 'test' attempted duplicate class definition for p.A.")
	d.Hidden = true
	hidden := must(linker.Define(thread, d))
	if !strings.HasPrefix(hidden.ExternalName(), "p.A/0x") || hidden.Package != first.Package || linker.FindLoaded(l.Loader, hidden.Name) != nil {
		t.Errorf("the hidden class is %s, in package %s", hidden.ExternalName(), hidden.Package.Name)
	}
}

func TestMaxMetaspaceSize(t *testing.T) {
	l := newLoader()
	thread.Options.MaxMetaspaceSize = mem.KiB
	_, err := linker.Define(thread, Definition{Data: classFile("A", object).Bytes(), Loader: l.Loader})
	thread.Options.MaxMetaspaceSize = 0
	expect(t, err, "OutOfMemoryError: Metaspace")
	expect(t, inMetaspace(thread, func() { panic(mem.ErrPoolFull) }), "OutOfMemoryError: Metaspace")
}

func TestArraySubtyping(t *testing.T) {
	for _, row := range []struct {
		sub, super string
		want       bool
	}{
		{"[I", "java/lang/Cloneable", true},
		{"[I", "[Ljava/lang/Object;", false},
		{"[[I", "[Ljava/io/Serializable;", true},
		{"[[Ljava/lang/String;", "[[Ljava/lang/Object;", true},
		{"[[Ljava/lang/String;", "[[Ljava/lang/Comparable;", true},
		{"[[Ljava/lang/String;", "[Ljava/lang/Cloneable;", true},
		{"[[Ljava/lang/String;", "[Ljava/lang/Comparable;", false},
		{"[Ljava/util/List;", "[Ljava/lang/Iterable;", true},
		{"[[Ljava/util/List;", "[[Ljava/lang/Object;", true},
		{"[Ljava/lang/Object;", "[Ljava/util/List;", false},
	} {
		if got := bootClass(row.sub).IsSubtypeOf(bootClass(row.super)); got != row.want {
			t.Errorf("%s is a subtype of %s: %t", row.sub, row.super, got)
		}
	}
	_, err := linker.ArrayOf(thread, bootClass(strings.Repeat("[", maxDimensions)+"I"))
	expect(t, err, "IllegalArgumentException")
}

// selected says whose method m a call through one class runs for a receiver of another.
func selected(l *testLoader, through, receiver string) string {
	c := must(l.load(through))
	e := must(linker.CallEntry(thread, c, must(linker.FindMethod(thread, nil, c, "m", "()V"))))
	m, err := thread.Dispatch(e, must(l.load(receiver)))
	if err != nil {
		kind, _, _ := strings.Cut(outcome(err), ":")
		return kind
	}
	return m.Class.Name
}

func TestSelection(t *testing.T) {
	with := func(access classfile.Access, name, super string, interfaces ...string) *classtest.Builder {
		return withMethod(classFile(name, super, interfaces...), access, "m")
	}
	i, base := withMethod(interfaceFile("I"), public, "m"), with(0, "p/A", object)
	for _, row := range []struct {
		through, receiver, want string
		files                   files
	}{
		{"p/A", "q/B", "p/A", files{base, with(public, "q/B", "p/A")}},
		{"p/A", "p/C", "p/C", files{base, with(0, "q/B", "p/A"), with(0, "p/C", "q/B")}},
		{"q/B", "p/C", "q/B", files{base, with(0, "q/B", "p/A"), with(0, "p/C", "q/B")}},
		{"p/A", "q/C", "q/C", files{base, with(public, "p/B", "p/A"), with(public, "q/C", "p/B")}},
		{"q/B", "r/C", "q/B", files{with(public, "p/A", object), with(0, "q/B", "p/A"), with(0, "r/C", "q/B")}},
		{"p/A", "r/C", "r/C", files{with(public, "p/A", object), with(0, "q/B", "p/A"), with(0, "r/C", "q/B")}},
		{"p/A", "p/B", "p/A", files{base, with(classfile.Private, "p/B", "p/A")}},
		{"I", "A", "I", files{i, with(classfile.Private, "A", object, "I")}},
		{"I", "A", "J", files{i, withMethod(interfaceFile("J", "I"), public, "m"), classFile("A", object, "I", "J")}},
		{"A", "B", "B", files{i, classFile("A", object, "I"), with(0, "B", "A")}},
		{"I", "A", "IllegalAccessError", files{i, with(0, "A", object, "I")}},
		{"I", "A", "IncompatibleClassChangeError", files{i, with(public, "A", object)}},
		{"I", "A", "IncompatibleClassChangeError", files{i, withMethod(interfaceFile("J"), public, "m"), classFile("A", object, "I", "J")}},
		{"I", "A", "AbstractMethodError", files{i, withMethod(interfaceFile("J", "I"), abstract, "m"), classFile("A", object, "J")}},
		{"P", "A", "P", files{withMethod(interfaceFile("P"), classfile.Private, "m"), with(public, "A", object, "P")}},
	} {
		if got := selected(newLoader(row.files...), row.through, row.receiver); got != row.want {
			t.Errorf("%s.m on a %s gives %s, want %s", row.through, row.receiver, got, row.want)
		}
	}
}

func TestMoreMethodsThanATableHolds(t *testing.T) {
	a, b := classFile("A", object), classFile("B", "A")
	for i := range 40000 {
		a.Method(abstract, fmt.Sprint("a", i), "()V")
		b.Method(abstract, fmt.Sprint("b", i), "()V")
	}
	l := newLoader(a, withMethod(b, public, "m"), withMethod(classFile("C", "B"), public, "m"))
	if got := selected(l, "B", "C"); got != "C" {
		t.Errorf("selected the method of %s", got)
	}
}

func TestInitializationOrder(t *testing.T) {
	fs := files{
		interfaceFile("Plain"), withMethod(interfaceFile("Default"), public, "m"), interfaceFile("Sub", "Default"),
		classFile("Parent", object), classFile("Child", "Parent", "Plain", "Sub"), classFile("Broken", object), classFile("Heir", "Broken"),
	}
	for _, f := range fs {
		withMethod(f, classfile.Static, "<clinit>")
	}
	l := newLoader(fs...)
	child := must(l.load("Child"))
	expect(t, linker.Initialize(thread, child), "")
	expect(t, linker.Initialize(thread, must(l.load("Heir"))), "ExceptionInInitializerError")
	err := linker.Initialize(thread, must(l.load("Broken")))
	if cause := thread.Describe(thread.GetRef(thread.Exception, library.ThrowableCause)); !strings.Contains(cause, "on purpose") {
		t.Errorf("the cause is %s", cause)
	}
	expect(t, err, "NoClassDefFoundError: Could not initialize class Broken")
	expect(t, linker.Initialize(thread, must(l.load("Heir"))), "NoClassDefFoundError: Could not initialize class Heir")
	if want := []string{"Parent", "Default", "Child", "Broken"}; !slices.Equal(l.initialized, want) || child.QuickSize.Load() == 0 {
		t.Errorf("initialized %v, want %v", l.initialized, want)
	}
}

func TestLinkingVerifies(t *testing.T) {
	b := classFile("A", object)
	b.Method(classfile.Static, "m", "()V", b.Code(1, 0, bytecode.Pop, bytecode.Return))
	c := must(newLoader(b).load("A"))
	for range 2 {
		expect(t, linker.Initialize(thread, c), "VerifyError")
	}
}

func TestFieldResolution(t *testing.T) {
	b := withMethod(classFile("A", object), public, "m")
	b.Constructor()
	b.Field(classfile.Final, "fixed", "I")
	b.Field(classfile.Static|classfile.Final, "constant", "J", b.Attribute("ConstantValue", b.Long(-7)))
	fixed, constant, private := b.Fieldref("A", "fixed", "I"), b.Fieldref("A", "constant", "J"), b.Fieldref("java/lang/String", "hash", "I")
	c := must(newLoader(b).load("A"))
	body := thread.BodyOf(c.DeclaredMethod("m", "()V"))
	resolve := func(op bytecode.Op, index uint16) error {
		_, err := linker.ResolveField(thread, body, op, index)
		return err
	}
	const ready = class.GetReady | class.PutReady | class.InitReady | class.GetStaticReady | class.PutStaticReady
	expect(t, resolve(bytecode.Getfield, fixed), "")
	expect(t, resolve(bytecode.Getstatic, constant), "")
	if c.Pool.Entry(fixed)&ready != class.GetReady|class.InitReady || c.Pool.Entry(constant)&ready != class.GetStaticReady {
		t.Errorf("the entries are %#x and %#x", c.Pool.Entry(fixed), c.Pool.Entry(constant))
	}
	if got := heap.Get[int64](heap.MirrorOf(c), c.Pool.Entry(constant).Offset()); got != -7 {
		t.Errorf("the constant is %d", got)
	}
	expect(t, resolve(bytecode.Putfield, fixed), "IllegalAccessError: Update to non-static final field A.fixed attempted from a different method (m)")
	expect(t, resolve(bytecode.Getstatic, fixed), "IncompatibleClassChangeError: Expected static field A.fixed")
	expect(t, resolve(bytecode.Getfield, private), "IllegalAccessError: class A tried to access private field java.lang.String.hash "+
		"(A is in unnamed module of loader 'test'; java.lang.String is in module java.base of loader 'bootstrap')")
}

func TestAFailedResolutionSticks(t *testing.T) {
	b := classFile("A", object)
	index, l := b.Class("Late"), newLoader(b)
	for range 2 {
		_, err := linker.ResolveClass(thread, must(l.load("A")).Pool, index)
		expect(t, err, "NoClassDefFoundError: Late")
		l.files["Late"] = classFile("Late", object)
	}
}

func TestNestmates(t *testing.T) {
	host, member, intruder := classFile("Host", object), classFile("Member", object), classFile("Intruder", object)
	host.Add("NestMembers", uint16(1), host.Class("Member"))
	member.Add("NestHost", member.Class("Host"))
	intruder.Add("NestHost", intruder.Class("Host"))
	l := newLoader(host, member, intruder)
	for name, want := range map[string]string{"Member": "Host", "Intruder": "Intruder"} {
		if got := must(linker.NestHost(thread, must(l.load(name)))).Name; got != want {
			t.Errorf("the host of %s is %s", name, got)
		}
	}
}

func TestLoaderConstraints(t *testing.T) {
	const descriptor = "(I[LShared;Ljava/lang/String;)V"
	a, b, c := newLoader(classFile("Shared", object)), newLoader(), newLoader(classFile("Shared", object))
	if linker.Constrain(descriptor, a.Loader, b.Loader)+linker.Constrain(descriptor, b.Loader, c.Loader) != "" {
		t.Fatal("a violation before any class is loaded")
	}
	must(a.load("Shared"))
	_, err := c.load("Shared")
	expect(t, err, "LinkageError: loader constraint violation: loader 'test' wants to load class Shared.")

	super, sub := classFile("Super", object), classFile("Sub", "Super")
	super.Method(abstract, "m", descriptor)
	sub.Method(abstract, "m", descriptor)
	d := newLoader(classFile("Shared", object), sub)
	a.files["Super"], d.parent = super, a.Loader
	must(d.load("Shared"))
	expect(t, linker.Link(thread, must(d.load("Sub"))), "LinkageError: loader constraint violation for class Sub")
}

func TestModulesControlAccess(t *testing.T) {
	l := newLoader(classFile("p/A", object), classFile("q/B", object))
	define := func(name, packageName string) error {
		object := must(thread.Keep(thread.Allocate(library.Module)))
		text := must(thread.NewString(name))
		thread.SetRef(object.Ref(), library.ModuleName, text)
		thread.SetRef(object.Ref(), library.ModuleLoader, loaderObject(l.Loader))
		return linker.DefineModule(thread, ModuleDefinition{Object: object, Packages: []string{packageName}})
	}
	expect(t, define("one", "p"), "")
	expect(t, define("two", "q"), "")
	expect(t, define("three", "q"), "IllegalStateException: Package q for module three is already in another module, two,")
	a, b := must(l.load("p/A")), must(l.load("q/B"))
	const refusal = "IllegalAccessError: class p.A (in module one) cannot access class q.B (in module two) because module "
	expect(t, linker.CheckClassAccess(thread, a, b), refusal+"one does not read module two")
	linker.AddReads(a.Package.Module, b.Package.Module)
	linker.AddExport(b.Package, nil)
	expect(t, linker.CheckClassAccess(thread, a, b), refusal+"two does not export q to module one")
	linker.AddExport(b.Package, a.Package.Module)
	expect(t, linker.CheckClassAccess(thread, a, b), "")
}

func TestSearchPath(t *testing.T) {
	dir := t.TempDir()
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	fmt.Fprint(must(w.Create("p/Ä.class")), "from the jar")
	expect(t, w.Close(), "")
	for name, data := range map[string][]byte{"a b.jar": archive.Bytes(), "broken.jar": []byte("PK"), "B.class": []byte("from the directory")} {
		expect(t, os.WriteFile(filepath.Join(dir, name), data, 0o600), "")
	}
	path := newSearchPath([]string{filepath.Join(dir, "missing"), filepath.Join(dir, "broken.jar"), filepath.Join(dir, "a b.jar"), dir})
	for name, want := range map[string]string{"p/Ä": "from the jar", "B": "from the directory", "C": ""} {
		if data, _ := path.find(name); string(data) != want {
			t.Errorf("%s is %q", name, data)
		}
	}
}
