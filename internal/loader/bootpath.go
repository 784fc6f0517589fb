package loader

import (
	"archive/zip"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"unicode/utf16"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jdk"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// loadBoot follows JVMS §5.3.1. A package of one of the boot loader's modules is looked for in
// that module alone, and any other on the appended path.
func (l *Linker) loadBoot(t *vm.Thread, name string) (*class.Class, error) {
	if !classfile.IsClassName(name) {
		return nil, nil
	}
	module := l.moduleFor(l.boot, classfile.PackageOf(name))
	d := Definition{Name: name, Loader: l.boot.Loader}
	path, from := *l.appended.Load(), fromPath
	if module.IsNamed() {
		path = l.patches[module.Name]
	}
	if d.Data, d.Source = path.find(name); d.Data == nil && module.IsNamed() {
		if d.outline, d.Data = l.Saved.imageClass(module.Name, name); d.outline == nil {
			d.Data, _ = l.image.Find(module.Name, name+".class")
		}
		d.module, from = module.Name, fromImage
	}
	if d.Data == nil {
		if err := l.image.Err(); err != nil {
			return nil, t.Throw(library.InternalError, err.Error())
		}
		return nil, nil
	}
	c, err := l.define(t, l.boot, &d, from)
	if err == nil && !module.IsNamed() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if _, known := l.packageSources[c.Package]; !known {
			put(&l.packageSources, c.Package, d.Source)
		}
	}
	return c, err
}

// moduleFor returns the module in which a loader's classes of a package belong.
func (l *Linker) moduleFor(ns *namespace, packageName string) *class.Module {
	l.mu.Lock()
	defer l.mu.Unlock()
	if p := ns.packages[packageName]; p != nil {
		return p.Module
	}
	if ns == l.boot && *heap.Root(l.javaBase.Object) == 0 { // its packages are not known yet
		return l.javaBase
	}
	return ns.unnamed
}

// isMapped reports whether data is part of the image or the cache, and so outlives every class.
func (l *Linker) isMapped(data []byte) bool {
	image := l.image.Bytes()
	return mem.StartOf(data).Since(mem.StartOf(image)) < mem.Size(len(image)) || l.Saved.holds(data)
}

// BootPackages returns the names of the boot loader's packages for which BootPackageLocation has an
// answer. A package of generated classes, such as proxies, has none.
func (l *Linker) BootPackages() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	var names []string
	for _, c := range l.boot.defined {
		if p := c.Get().Package; p.Name != "" && (p.Module.Location != "" || l.packageSources[p] != "") {
			names = append(names, p.Name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// BootPackageLocation returns where the boot loader found the classes of a package: a module's
// URI or a file's path. It returns "" if no class of the package has been loaded.
func (l *Linker) BootPackageLocation(name string) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch p := l.boot.packages[name]; {
	case p == nil:
		return ""
	case !p.Module.IsNamed():
		return l.packageSources[p]
	case slices.ContainsFunc(l.boot.defined, func(c mem.Low[class.Class]) bool { return c.Get().Package == p }):
		return p.Module.Location
	}
	return ""
}

// searchPath is a list of directories and JAR files.
type searchPath []pathEntry

type pathEntry struct {
	path string
	// files opens the entry on first use. It gives nil for anything but a readable JAR file.
	files func() map[string]*zip.File
}

func newSearchPath(paths []string) (s searchPath) {
	for _, path := range paths {
		s = append(s, pathEntry{path, sync.OnceValue(func() map[string]*zip.File { return listJAR(path) })})
	}
	return s
}

// listJAR leaves the file open, since the boot loader lasts as long as the process.
func listJAR(path string) map[string]*zip.File {
	jar, _ := zip.OpenReader(path) // like HotSpot, pass over an entry that is missing or damaged
	if jar == nil {
		return nil
	}
	files := make(map[string]*zip.File, len(jar.File))
	for _, f := range jar.File {
		files[f.Name] = f
	}
	return files
}

// find returns the first class file for a name, and the entry that has it.
func (s searchPath) find(name string) (data []byte, source string) {
	for _, entry := range s {
		file := string(utf16.Decode(classfile.AppendUTF16(nil, name))) + ".class"
		if data, err := entry.read(file); err == nil {
			return data, entry.path
		}
	}
	return nil, ""
}

func (e pathEntry) read(name string) ([]byte, error) {
	f := e.files()[name]
	if f == nil {
		return os.ReadFile(filepath.Join(e.path, name))
	}
	r, err := f.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(r)
}

// Image returns the JDK's run-time image.
func (l *Linker) Image() *jdk.Image { return l.image }
