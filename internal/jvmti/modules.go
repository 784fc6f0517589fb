package jvmti

import (
	"archive/zip"
	"os"
	"strings"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/vm"
)

func getAllModules(c *call) status {
	linker := loader.Of(c.Thread)
	var list []vm.Handle
	add := func(object heap.Ref) {
		if object != 0 {
			list = append(list, c.Handle(object))
		}
	}
	for m := range linker.ModuleGraph().Packages {
		add(*heap.Root(m.Object))
	}
	for _, d := range c.Loaders() {
		if !d.Hidden && d.Namespace != nil {
			add(*heap.Root(linker.ModuleFor(d.Loader, "").Object))
		}
	}
	return giveList(c, 1, list)
}

func getNamedModule(c *call) status {
	linker := loader.Of(c.Thread)
	if m := linker.ModuleFor(linker.LoaderOf(c.ref(1)), c.text(2)); m.IsNamed() {
		return give(c, 3, c.Handle(*heap.Root(m.Object)))
	}
	return give(c, 3, vm.Handle(0))
}

func isModifiableModule(c *call) status { return give(c, 2, true) }

// editModule has the library change the module in argument 1.
func (c *call) editModule(edit *library.Method, args ...any) status {
	if c.GetRef(c.ref(1), library.ModuleName) == 0 { // it reads and opens everything already
		return ok
	}
	_, err := c.Call(edit, append([]any{c.handle(1)}, args...)...)
	return c.outcome(err, errIllegalArgument)
}

func (c *call) editPackage(edit *library.Method) status {
	defer c.Release(c.Mark())
	name, err := c.Keep(c.NewString(c.text(2)))
	if err != nil {
		return c.outcome(err, errInternal)
	}
	if m := loader.Of(c.Thread).ModuleOf(c.ref(1)); m != nil && m.IsNamed() {
		if _, err := loader.Of(c.Thread).PackageIn(c.Thread, m, strings.ReplaceAll(c.text(2), ".", "/")); err != nil {
			return c.outcome(err, errIllegalArgument)
		}
	}
	return c.editModule(edit, name, c.handle(3))
}

func addModuleReads(c *call) status   { return c.editModule(library.ModuleAddReads, c.handle(2)) }
func addModuleExports(c *call) status { return c.editPackage(library.ModuleAddExports) }
func addModuleOpens(c *call) status   { return c.editPackage(library.ModuleAddOpens) }
func addModuleUses(c *call) status    { return c.editModule(library.ModuleAddUses, c.handle(2)) }
func addModuleProvides(c *call) status {
	return c.editModule(library.ModuleAddProvides, c.handle(2), c.handle(3))
}

// extendPath adds to a search path in a system property, before the library has read it.
func (c *call) extendPath(key string) {
	path := c.text(1)
	if old, _ := c.Options.Property(key); old != "" {
		path = old + string(os.PathListSeparator) + path
	}
	c.Options.SetProperty(key, path)
}

func isJAR(path string) bool {
	jar, _ := zip.OpenReader(path)
	return jar != nil && jar.Close() == nil
}

func addToBootSearch(c *call) status {
	if c.s.phase.Load() == onLoad {
		c.extendPath("jdk.boot.class.path.append")
	} else if !isJAR(c.text(1)) {
		return errIllegalArgument
	}
	loader.Of(c.Thread).AppendBootPath(c.text(1))
	return ok
}

func addToSystemSearch(c *call) status {
	if c.s.phase.Load() == onLoad {
		c.extendPath("java.class.path")
		return ok
	}
	if !isJAR(c.text(1)) {
		return errIllegalArgument
	}
	defer c.Release(c.Mark())
	system := c.Handle(c.GetRef(heap.MirrorOf(c.Loaded(library.ClassLoader)), library.SystemClassLoader))
	m := loader.Of(c.Thread).LookupMethod(system.Class(), "appendToClassPathForInstrumentation", "(Ljava/lang/String;)V")
	if m == nil || m.IsStatic() {
		return errLoaderUnsupported
	}
	path, err := c.Keep(c.NewString(c.text(1)))
	if err == nil {
		_, err = c.Invoke(m, system, path)
	}
	return c.outcome(err, errInternal)
}
