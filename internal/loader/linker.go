// Package loader loads, links and initializes classes, and resolves their constants (JVMS
// chapter 5). Its Linker is the VM's vm.Resolver.
//
// A class is built whole when it is defined: fields laid out, virtual method table filled, mirror
// made. Linking only verifies it and imposes loader constraints. Calls through interfaces select
// their method on first use, so nothing is built for them in advance.
//
// Threads never wait for each other to load a class. If two derive the same class of the boot
// loader, the first to record it wins; other loaders do their own locking, in Java.
//
// Linker.mu guards all tables. It is never held across a safepoint, and only the locks of arenas
// and root sets are taken under it. Every error that a method returns is a Java exception.
//
// Start reading at Linker.Load, then Linker.Define and Linker.ResolveCall.
package loader

import (
	"errors"
	"iter"
	"sync"
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jdk"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Linker implements vm.Resolver.
type Linker struct {
	dynamicState
	Saved *Saved

	vm       *vm.VM
	image    *jdk.Image
	boot     *namespace
	javaBase *class.Module
	patches  map[string]searchPath      // --patch-module, by module
	appended atomic.Pointer[searchPath] // -Xbootclasspath/a
	parsers  sync.Pool

	// Bootstrap sets these.
	object, mirror  *class.Class
	arrayInterfaces []*class.Class

	mu          sync.Mutex
	constraints map[string][]*constraint // by class name
	deriving    []derivation
	everDefined int
	unloaded    int // classes
	// packageSources has the entry of the appended path from which each package first came.
	packageSources map[*class.Package]string
	// originals has the class files that agents able to retransform have replaced.
	originals map[*class.Class][]byte

	// initLock is the initialization lock of every class (JVMS §5.5). It is not held while an
	// initializer runs.
	initLock vm.Mutex
	initDone vm.Cond
}

// The boot loader's tables start with room for a small program.
const (
	bootClassesHint  = 800
	bootPackagesHint = 440
)

// New returns a linker with no classes. Call Bootstrap next.
func New(v *vm.VM, image *jdk.Image) *Linker {
	l := &Linker{Saved: newSaved(v.Cache), vm: v, image: image}
	appended := newSearchPath(v.Options.BootClassPathAppend)
	l.appended.Store(&appended)
	v.OnUnload(l.forgetOriginals)
	l.parsers.New = func() any { return new(classfile.Parser) }
	v.OnUnload(l.forget)
	l.boot = newNamespace(v.Boot, bootLoader, 0)
	l.boot.classes = make(map[string]mem.Low[class.Class], bootClassesHint)
	l.boot.packages = make(map[string]*class.Package, bootPackagesHint)
	l.javaBase = l.boot.newModule(javaBaseName, 0)
	for _, patch := range v.Options.PatchModules {
		put(&l.patches, patch.Module, newSearchPath(patch.Paths))
	}
	return l
}

// Of returns the linker of a thread's VM.
func Of(t *vm.Thread) *Linker {
	l, _ := t.Resolver.(*Linker)
	return l
}

// Bootstrap loads the classes that every other needs and makes the primitive types.
// It runs no Java code.
func (l *Linker) Bootstrap(t *vm.Thread) error {
	var roots [5]*class.Class
	for i, row := range []*library.Class{library.Object, library.Cloneable, library.Serializable, library.Mirror, library.String} {
		var err error
		if roots[i], err = t.Class(row); err != nil {
			return err
		}
	}
	l.object, l.arrayInterfaces, l.mirror = roots[0], mem.Clone(l.boot.Arena, roots[1:3]), roots[3]
	if l.mirror.InstanceSize > class.StaticsOffset {
		panic("the fields of java.lang.Class overlap the static fields in a mirror")
	}
	for kind := classfile.Void; kind < classfile.Reference; kind++ {
		t.Primitives[kind] = l.newPrimitive(kind)
	}
	for c := range l.Classes() {
		if err := l.giveMirror(t, c, 0, 0); err != nil {
			return err
		}
	}
	for _, primitive := range t.Primitives[classfile.Void+1:] {
		if _, err := l.ArrayOf(t, primitive); err != nil {
			return err
		}
	}
	return nil
}

// Classes yields every class, array class and primitive type, by loader and then in the order of
// definition. The loop may reach safepoints.
func (l *Linker) Classes() iter.Seq[*class.Class] {
	return func(yield func(*class.Class) bool) {
		for _, data := range l.vm.Loaders() {
			l.mu.Lock()
			var defined []mem.Low[class.Class]
			if ns, ok := data.Namespace.(*namespace); ok {
				defined = ns.defined
			}
			l.mu.Unlock()
			for _, c := range defined {
				if data.Unloaded {
					break
				}
				if !yield(c.Get()) {
					return
				}
			}
		}
	}
}

// inMetaspace runs f, which must not call Java, and throws if it uses up Metaspace.
func inMetaspace(t *vm.Thread, f func()) (err error) {
	defer func() {
		cause := recover()
		if failure, ok := cause.(error); ok && errors.Is(failure, mem.ErrPoolFull) {
			err = t.ThrowMetaspaceFull()
		} else if cause != nil {
			panic(cause)
		}
	}()
	f()
	return nil
}

// update is inMetaspace for a function that needs Linker.mu.
func (l *Linker) update(t *vm.Thread, f func()) error {
	return inMetaspace(t, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		f()
	})
}

// put stores in a map that is made on first use: most loaders never need most of their tables.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = make(map[K]V)
	}
	(*m)[key] = value
}

// loaderObject returns the java.lang.ClassLoader, which is null for the boot loader.
func loaderObject(loader *class.Loader) heap.Ref { return *heap.Root(loader.Object) }
