package loader

import (
	"cmp"
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// loaderKind tells the library's own class loaders apart.
type loaderKind uint8

const (
	bootLoader loaderKind = iota
	platformLoader
	appLoader
	reflectionLoader // defines one generated accessor of JDK 17 or 21
	userLoader
)

func kindOf(loaderClass *class.Class) loaderKind {
	if loaderClass.Loader.ID == 0 {
		switch loaderClass.Name {
		case "jdk/internal/loader/ClassLoaders$PlatformClassLoader":
			return platformLoader
		case "jdk/internal/loader/ClassLoaders$AppClassLoader":
			return appLoader
		case "jdk/internal/reflect/DelegatingClassLoader":
			return reflectionLoader
		}
	}
	return userLoader
}

// namespace is all that the linker keeps for one class loader. Linker.mu guards its tables.
type namespace struct {
	*vm.LoaderData
	kind    loaderKind
	serial  bool // not parallel capable: the VM locks the loader while it loads and defines
	unnamed *class.Module

	classes  map[string]mem.Low[class.Class] // those that the loader defined or initiated
	defined  []mem.Low[class.Class]          // hidden and array classes too; only ever appended to
	packages map[string]*class.Package
	modules  map[string]*class.Module
	reads    map[readEdge]bool
	exports  map[exportEdge]bool
	retained map[*class.Loader]bool // the loaders whose classes this one has initiated

	selectors map[class.Selector]*class.Selector // by the loader of their Interface
	indexes   map[*class.Class]*memberIndex

	failures    map[Reference]class.Root // the errors of resolution
	hasFailures atomic.Bool
	initErrors  map[*class.Class]class.Root
	nestErrors  map[*class.Class]string // why a class is not in the nest that it claims
}

func newNamespace(data *vm.LoaderData, kind loaderKind, unnamedModule heap.Ref) *namespace {
	ns := &namespace{LoaderData: data, kind: kind}
	ns.unnamed = ns.newModule("", unnamedModule)
	data.Namespace = ns
	return ns
}

// privileged reports whether the loader may define java.* classes and use the VM's annotations.
func (ns *namespace) privileged() bool { return ns.kind <= platformLoader }

// builtIn reports whether the loader is one of the three that load the JDK's modules.
func (ns *namespace) builtIn() bool { return ns.kind <= appLoader }

func (l *Linker) namespaceOf(loader *class.Loader) *namespace {
	ns, _ := l.vm.DataOf(loader).Namespace.(*namespace)
	return ns
}

// IsKnown reports whether LoaderOf would make nothing for a java.lang.ClassLoader or null.
func (l *Linker) IsKnown(object heap.Ref) bool {
	return object == 0 || mem.Atomic32(object.Addr().Plus(l.vm.Offset(library.ClassLoaderData))).Load() != 0
}

// Admit is LoaderOf for a caller that can collect and throw. A new loader counts against Metaspace,
// whether or not it ever defines a class.
func (l *Linker) Admit(t *vm.Thread, object vm.Handle) (*class.Loader, error) {
	if !l.IsKnown(object.Ref()) {
		if err := t.NeedMetaspace(0, vm.ForUnloadable, func() {}); err != nil {
			return nil, err
		}
	}
	return l.LoaderOf(object.Ref()), nil
}

// LoaderOf returns the loader for a java.lang.ClassLoader, or the boot loader for null.
// It reaches no safepoint.
func (l *Linker) LoaderOf(object heap.Ref) *class.Loader {
	if object == 0 {
		return l.boot.Loader
	}
	v := l.vm
	slot := mem.Atomic32(object.Addr().Plus(v.Offset(library.ClassLoaderData)))
	if slot.Load() == 0 {
		kind := kindOf(object.Class())
		module := v.GetRef(object, library.ClassLoaderUnnamedModule)
		serial := v.GetRef(object, library.ClassLoaderParallelLockMap) == 0
		l.mu.Lock()
		defer l.mu.Unlock()
		if slot.Load() == 0 {
			ns := newNamespace(v.NewLoaderData(object), kind, module)
			ns.serial, ns.Unloadable = serial, !ns.builtIn() && v.Options.ClassUnloading
			slot.Store(uint32(mem.LowOf(ns.Loader)))
		}
	}
	return mem.Low[class.Loader](slot.Load()).Get()
}

// parentOf returns the loader to which a loader other than the boot loader delegates.
func (l *Linker) parentOf(loader *class.Loader) *class.Loader {
	return l.LoaderOf(l.vm.GetRef(loaderObject(loader), library.ClassLoaderParent))
}

// packageNamed returns a package of the loader. If it is new, it goes in the given module.
// The caller holds Linker.mu.
func (ns *namespace) packageNamed(name string, module *class.Module) *class.Package {
	p := ns.packages[name]
	if p == nil {
		p = mem.New[class.Package](ns.Arena)
		p.Name, p.Module = mem.CloneString(ns.Arena, name), module
		p.Exported.Store(!module.IsNamed() || module.Open)
		put(&ns.packages, p.Name, p)
	}
	return p
}

// record notes that the loader gives c for its name, and returns nil. If that would contradict an
// earlier answer or a loader constraint, it returns the class that the loader has to give instead.
// The caller holds Linker.mu.
func (l *Linker) record(ns *namespace, c *class.Class) (other *class.Class) {
	if other = ns.classes[c.Name].Get(); other != nil {
		if other == c {
			return nil
		}
		return other
	}
	if k := l.constraintOn(c.Name, ns.Loader); k != nil {
		if k.class != nil && k.class != c {
			return k.class
		}
		k.class = c
	}
	if definer := c.Loader; definer != ns.Loader && definer.ID != 0 && !ns.retained[definer] {
		ns.Roots.Add(loaderObject(definer))
		put(&ns.retained, definer, true)
	}
	put(&ns.classes, c.Name, mem.LowOf(c))
	return nil
}

// exclusively runs f with the loader's monitor held, unless the loader is parallel capable.
func (ns *namespace) exclusively(t *vm.Thread, f func() error) error {
	if !ns.serial {
		return f()
	}
	if err := t.MonitorEnter(loaderObject(ns.Loader)); err != nil {
		return err
	}
	err := f()
	return cmp.Or(t.MonitorExit(loaderObject(ns.Loader)), err)
}
