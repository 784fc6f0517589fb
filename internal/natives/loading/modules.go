package loading

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

func moduleNatives() []native.Method {
	return []native.Method{
		native.Proc5("defineModule0", "(Ljava/lang/Module;ZLjava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V", defineModule),
		native.Proc2("addReads0", "(Ljava/lang/Module;Ljava/lang/Module;)V", addReads),
		native.Proc3("addExports0", "(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Module;)V", addExports),
		native.Proc2("addExportsToAll0", "(Ljava/lang/Module;Ljava/lang/String;)V", addExportsToAll),
		native.Proc2("addExportsToAllUnnamed0", "(Ljava/lang/Module;Ljava/lang/String;)V", addExportsToAllUnnamed),
	}
}

func bootLoaderNatives() []native.Method {
	return []native.Method{
		native.Func0("getSystemPackageNames", "()[Ljava/lang/String;", systemPackageNames),
		native.Func1("getSystemPackageLocation", "(Ljava/lang/String;)Ljava/lang/String;", systemPackageLocation),
		native.Proc1("setBootLoaderUnnamedModule0", "(Ljava/lang/Module;)V", setBootUnnamedModule),
	}
}

func defineModule(t *vm.Thread, module vm.Handle, open bool, version, location, packages heap.Ref) error {
	if module.IsNull() {
		return t.Throw(library.NullPointerException, "Null module object")
	}
	d := loader.ModuleDefinition{Object: module, Open: open, Version: optional(t, version), Location: optional(t, location)}
	if packages != 0 {
		d.Packages = make([]string, packages.Len())
		for i, name := range heap.Elements[heap.Ref](packages) {
			if !t.IsA(name, library.String) {
				return t.Throw(library.IllegalArgumentException, "Bad package name")
			}
			d.Packages[i] = internalName(t, name)
		}
	}
	return loader.Of(t).DefineModule(t, d)
}

// moduleArgument reaches a safepoint only when it throws.
func moduleArgument(t *vm.Thread, object heap.Ref, role string) (*class.Module, error) {
	if object == 0 {
		return nil, t.Throw(library.NullPointerException, role+" is null")
	}
	if m := loader.Of(t).ModuleOf(object); m != nil {
		return m, nil
	}
	return nil, t.Throw(library.IllegalArgumentException, role+" is invalid")
}

// addReads takes a null target for every unnamed module.
func addReads(t *vm.Thread, fromObject, toObject heap.Ref) error {
	from, err := moduleArgument(t, fromObject, "from_module")
	var to *class.Module
	if err == nil && toObject != 0 {
		to, err = moduleArgument(t, toObject, "to_module")
	}
	if err != nil {
		return err
	}
	loader.Of(t).AddReads(from, to)
	return t.CheckMetaspace() // naming an unnamed module may have registered its loader
}

// export applies grant to a package, unless its module is unnamed and so exports everything.
func export(t *vm.Thread, module, name heap.Ref, grant func(*class.Package)) error {
	m, err := moduleArgument(t, module, "from_module")
	if err != nil || !m.IsNamed() {
		return err
	}
	p, err := loader.Of(t).PackageIn(t, m, internalName(t, name))
	if err != nil {
		return err
	}
	grant(p)
	return t.CheckMetaspace()
}

func addExports(t *vm.Thread, module, name, toObject heap.Ref) error {
	to, err := moduleArgument(t, toObject, "to_module")
	if err != nil {
		return err
	}
	return export(t, module, name, func(p *class.Package) { loader.Of(t).AddExport(p, to) })
}

func addExportsToAll(t *vm.Thread, module, name heap.Ref) error {
	return export(t, module, name, func(p *class.Package) { p.Exported.Store(true) })
}

func addExportsToAllUnnamed(t *vm.Thread, module, name heap.Ref) error {
	return export(t, module, name, func(p *class.Package) { loader.Of(t).AddExport(p, nil) })
}

func systemPackageNames(t *vm.Thread) (heap.Ref, error) {
	names := loader.Of(t).BootPackages()
	return t.MakeArray(library.String, len(names), func(i int) (heap.Ref, error) { return t.NewString(names[i]) })
}

func systemPackageLocation(t *vm.Thread, name heap.Ref) (heap.Ref, error) {
	location := loader.Of(t).BootPackageLocation(optional(t, name))
	if location == "" {
		return 0, nil
	}
	return t.NewString(location)
}

func setBootUnnamedModule(t *vm.Thread, module heap.Ref) error {
	loader.Of(t).SetBootUnnamedModule(module)
	return nil
}
