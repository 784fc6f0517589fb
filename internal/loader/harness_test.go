package loader

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/classfile/classtest"
	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/gc"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jdk"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/vm"
)

// The tests share one VM that has a heap and the JDK's image, but no interpreter: script stands in
// for the few Java methods that the linker calls.
var (
	linker  *Linker
	thread  *vm.Thread
	scripts = script{}
)

func TestMain(m *testing.M) {
	if err := start(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(m.Run())
}

func start() error {
	j, err := jdk.Find()
	if err != nil {
		return err
	}
	image, err := j.OpenImage()
	if err != nil {
		return err
	}
	v, err := vm.New(j, flags.Default())
	if err != nil {
		return err
	}
	if v.Collector, err = gc.New(v.Options, v); err != nil {
		return err
	}
	linker = New(v, image)
	v.Resolver, v.Invoker = linker, scripts
	if thread, err = v.Attach(0, 0); err != nil {
		return err
	}
	if err := linker.Bootstrap(thread); err != nil {
		return err
	}
	return thread.PrepareErrors()
}

// script implements vm.Invoker.
type script map[*class.Loader]*testLoader

func (script) Adopt(*vm.Thread, *vm.Reentry) (uint64, error) { panic("no machine code runs") }

func (s script) Invoke(t *vm.Thread, m *class.Method, args []uint64) (uint64, error) {
	switch {
	case m.IsConstructor() && m.Descriptor == "(Ljava/lang/String;)V":
		t.SetRef(heap.Ref(args[0]), library.ThrowableMessage, heap.Ref(args[1]))
	case m.Name == "loadClass":
		return s[linker.LoaderOf(heap.Ref(args[0]))].loadClass(strings.ReplaceAll(t.GoString(heap.Ref(args[1])), ".", "/"))
	case m.Name == "<clinit>" && s[m.Class.Loader] != nil:
		s[m.Class.Loader].initialized = append(s[m.Class.Loader].initialized, m.Class.Name)
		if m.Class.Name == "Broken" {
			return 0, t.Throw(library.ArithmeticException, "on purpose")
		}
	}
	return 0, nil
}

// testLoader is a class loader that prefers its own files to those of its parent.
type testLoader struct {
	*class.Loader
	parent      *class.Loader
	files       map[string]*classtest.Builder
	initialized []string
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err.Error())
	}
	return value
}

func newLoader(files ...*classtest.Builder) *testLoader {
	t := thread
	defer t.Release(t.Mark())
	object := must(t.Keep(t.Allocate(library.ClassLoader)))
	module := must(t.Allocate(library.Module))
	t.SetRef(object.Ref(), library.ClassLoaderUnnamedModule, module)
	name := must(t.NewString("'test'"))
	t.SetRef(object.Ref(), library.ClassLoaderNameAndID, name)
	l := &testLoader{Loader: linker.LoaderOf(object.Ref()), parent: t.Boot.Loader, files: map[string]*classtest.Builder{}}
	for _, f := range files {
		l.files[f.Name] = f
	}
	scripts[l.Loader] = l
	for _, name := range []string{"java/lang", "java/io"} { // as the library would
		must(linker.PackageIn(t, linker.javaBase, name)).Exported.Store(true)
	}
	return l
}

func (l *testLoader) loadClass(name string) (uint64, error) {
	var (
		c   *class.Class
		err error
	)
	if f := l.files[name]; f != nil {
		c, err = linker.Define(thread, Definition{Data: f.Bytes(), Loader: l.Loader, Name: name})
	} else {
		c, err = linker.ForName(thread, l.parent, name)
	}
	if err != nil {
		return 0, err
	}
	return uint64(heap.MirrorOf(c)), nil
}

func (l *testLoader) load(name string) (*class.Class, error) {
	return linker.Load(thread, l.Loader, name)
}

func bootClass(name string) *class.Class { return must(linker.Load(thread, thread.Boot.Loader, name)) }

// outcome takes the pending exception and describes it, or returns "" if there is none.
func outcome(err error) string {
	if err == nil {
		return ""
	}
	defer thread.Catch()
	return strings.TrimPrefix(err.Error(), "java.lang.")
}

func expect(t *testing.T, err error, prefix string) {
	t.Helper()
	if got := outcome(err); !strings.HasPrefix(got, prefix) || prefix == "" && got != "" {
		t.Errorf("got %q, want %q", got, prefix)
	}
}

const object = "java/lang/Object"

func classFile(name, super string, interfaces ...string) *classtest.Builder {
	b := classtest.New(name)
	b.Super, b.Interfaces = super, interfaces
	return b
}

func interfaceFile(name string, supers ...string) *classtest.Builder {
	return withAccess(classFile(name, object, supers...), classfile.Public|classfile.Interface|classfile.Abstract)
}

func withAccess(b *classtest.Builder, access classfile.Access) *classtest.Builder {
	b.Access = access
	return b
}

// withMethod adds a method without parameters or result.
func withMethod(b *classtest.Builder, access classfile.Access, name string) *classtest.Builder {
	if access.Is(classfile.Abstract) {
		b.Method(access, name, "()V")
	} else {
		b.Method(access, name, "()V", b.Code(0, 1, bytecode.Return))
	}
	return b
}
