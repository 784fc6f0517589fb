package loader

import (
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

const javaBaseName = "java.base"

// In an edge, a nil target stands for every unnamed module.
type (
	readEdge   struct{ from, to *class.Module }
	exportEdge struct {
		from *class.Package
		to   *class.Module
	}
)

func (ns *namespace) newModule(name string, object heap.Ref) *class.Module {
	m := mem.New[class.Module](ns.Arena)
	m.Name, m.Loader, m.Object = mem.CloneString(ns.Arena, name), ns.Loader, ns.Roots.Add(object)
	return m
}

// ModuleOf returns the module for a java.lang.Module, or nil if that is named and has not been
// defined. The module of a class c is c.Package.Module.
func (l *Linker) ModuleOf(object heap.Ref) *class.Module {
	if l.vm.GetRef(object, library.ModuleName) == 0 {
		return l.namespaceOf(l.LoaderOf(l.vm.GetRef(object, library.ModuleLoader))).unnamed
	}
	return heap.Get[mem.Low[class.Module]](object, l.vm.Offset(library.ModuleData)).Get()
}

// ModuleDefinition describes a named module.
type ModuleDefinition struct {
	Object            vm.Handle // the java.lang.Module, which gives the name and the loader
	Open              bool
	Version, Location string
	Packages          []string // with slashes
}

// DefineModule makes a named module known to its loader.
func (l *Linker) DefineModule(t *vm.Thread, d ModuleDefinition) error {
	if err := t.CheckMetaspace(); err != nil {
		return err
	}
	nameString := t.GetRef(d.Object.Ref(), library.ModuleName)
	if nameString == 0 {
		return t.Throw(library.IllegalArgumentException, "Module name cannot be null")
	}
	name := t.ModifiedUTF8(nameString)
	ns := l.namespaceOf(l.LoaderOf(t.GetRef(d.Object.Ref(), library.ModuleLoader)))
	if name == javaBaseName && ns != l.boot {
		return t.Throw(library.IllegalArgumentException, "Class loader must be the boot class loader")
	}
	for _, p := range d.Packages {
		if !ns.privileged() && (p == "java" || strings.HasPrefix(p, "java/")) {
			return t.Throwf(library.IllegalArgumentException, "Class loader (instance of): %s tried to define prohibited package name: %s",
				loaderObject(ns.Loader).Class().ExternalName(), classfile.ExternalName(p))
		}
	}
	var (
		m        *class.Module
		conflict string
	)
	err := l.update(t, func() {
		if conflict = l.moduleConflict(ns, name, d.Packages); conflict == "" {
			m = l.addModule(ns, name, &d)
		}
	})
	if err != nil {
		return err
	}
	if m == nil {
		return t.Throw(library.IllegalStateException, conflict)
	}
	heap.Set(d.Object.Ref(), t.Offset(library.ModuleData), mem.LowOf(m))
	if m == l.javaBase {
		l.adoptEarlyClasses(m)
	}
	return nil
}

// moduleConflict says why a module cannot be defined, or returns "".
func (l *Linker) moduleConflict(ns *namespace, name string, packages []string) string {
	if ns.modules[name] != nil {
		return "Module " + name + " is already defined"
	}
	for _, packageName := range packages {
		p := ns.packages[packageName]
		if p == nil || name == javaBaseName {
			continue
		}
		owner := "the unnamed module"
		if p.Module.IsNamed() {
			owner = "another module, " + p.Module.Name + ","
		}
		return "Package " + packageName + " for module " + name + " is already in " + owner + " defined to the class loader"
	}
	return ""
}

func (l *Linker) addModule(ns *namespace, name string, d *ModuleDefinition) *class.Module {
	m := l.javaBase
	if name != javaBaseName {
		m = ns.newModule(name, 0)
	}
	*heap.Root(m.Object) = d.Object.Ref()
	m.Open, m.Version, m.Location = d.Open, mem.CloneString(ns.Arena, d.Version), mem.CloneString(ns.Arena, d.Location)
	put(&ns.modules, m.Name, m)
	for _, p := range d.Packages {
		ns.packageNamed(p, m)
	}
	return m
}

// SetBootUnnamedModule gives the boot loader's unnamed module its java.lang.Module.
func (l *Linker) SetBootUnnamedModule(object heap.Ref) {
	*heap.Root(l.boot.unnamed.Object) = object
	l.adoptEarlyClasses(l.boot.unnamed)
}

// adoptEarlyClasses completes the mirrors that were made before their module had an object.
func (l *Linker) adoptEarlyClasses(m *class.Module) {
	for c := range l.Classes() {
		if c.Package.Module == m {
			l.vm.SetRef(heap.MirrorOf(c), library.MirrorModule, *heap.Root(m.Object))
		}
	}
}

// AddReads makes a module read another, or every unnamed module if that is nil.
func (l *Linker) AddReads(from, to *class.Module) {
	if from.IsNamed() && from != to && to != l.javaBase {
		l.mu.Lock()
		defer l.mu.Unlock()
		put(&l.namespaceOf(from.Loader).reads, readEdge{from, to}, true)
	}
}

// PackageIn returns a package of a named module, or throws IllegalArgumentException.
func (l *Linker) PackageIn(t *vm.Thread, m *class.Module, name string) (*class.Package, error) {
	l.mu.Lock()
	p := l.namespaceOf(m.Loader).packages[name]
	l.mu.Unlock()
	if p == nil || p.Module != m {
		return nil, t.Throwf(library.IllegalArgumentException, "Package %s not found in from_module %s", name, m.Name)
	}
	return p, nil
}

// AddExport exports a package to a module, or to every unnamed module if that is nil.
// To export it to all, set its Exported.
func (l *Linker) AddExport(p *class.Package, to *class.Module) {
	l.mu.Lock()
	defer l.mu.Unlock()
	put(&l.namespaceOf(p.Module.Loader).exports, exportEdge{p, to}, true)
}

func (l *Linker) reads(from, to *class.Module) bool {
	if !from.IsNamed() || to == l.javaBase {
		return true
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	edges := l.namespaceOf(from.Loader).reads
	return edges[readEdge{from, to}] || !to.IsNamed() && edges[readEdge{from, nil}]
}

func (l *Linker) exports(p *class.Package, to *class.Module) bool {
	if p.Exported.Load() {
		return true
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	edges := l.namespaceOf(p.Module.Loader).exports
	return edges[exportEdge{p, to}] || !to.IsNamed() && edges[exportEdge{p, nil}]
}
