package loader

import (
	"fmt"
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/vm"
)

// This file words the parts of error messages, as HotSpot does.

// DescribeCast implements vm.Resolver.
func (l *Linker) DescribeCast(_ *vm.Thread, from, to *class.Class) string {
	return fmt.Sprintf("class %s cannot be cast to class %s (%s)", from.ExternalName(), to.ExternalName(), l.describeBoth(from, to))
}

// modifierWords names the flags that explain an access error, each followed by a space.
func modifierWords(access classfile.Access) (words string) {
	if access.Is(classfile.Abstract) {
		words = "abstract "
	}
	if access.Is(classfile.Protected) {
		words += "protected "
	}
	if access.Is(classfile.Private) {
		words += "private "
	}
	return words
}

// methodThrough names a method by the class through which it is referred to.
func methodThrough(c *class.Class, name, descriptor string) string {
	return "'" + class.MethodText(c.ExternalName()+"."+name, descriptor) + "'"
}

func (l *Linker) describeLoader(loader *class.Loader) string {
	object := loaderObject(loader)
	if object == 0 {
		return "'bootstrap'"
	}
	if name := l.vm.GetRef(object, library.ClassLoaderNameAndID); name != 0 {
		return l.vm.GoString(name)
	}
	return object.Class().ExternalName()
}

// describeHome says which module and loader a class belongs to.
func (l *Linker) describeHome(c *class.Class) string {
	m, text := c.Package.Module, "unnamed module"
	if m.IsNamed() {
		text = "module " + m.Name
		partOfJDK := strings.HasPrefix(m.Location, "jrt:/java.") || strings.HasPrefix(m.Location, "jrt:/jdk.")
		if m.Version != "" && !partOfJDK {
			text += "@" + m.Version
		}
	}
	return text + " of loader " + l.describeLoader(c.Loader)
}

func (l *Linker) describe(c *class.Class) string {
	return c.ExternalName() + " is in " + l.describeHome(c)
}

func (l *Linker) describeWithParent(c *class.Class) string {
	if l.namespaceOf(c.Loader).builtIn() {
		return l.describe(c)
	}
	return l.describe(c) + ", parent loader " + l.describeLoader(l.parentOf(c.Loader))
}

func (l *Linker) describeBoth(a, b *class.Class) string {
	if a.Package.Module == b.Package.Module {
		return a.ExternalName() + " and " + b.ExternalName() + " are in " + l.describeHome(b)
	}
	return l.describe(a) + "; " + l.describe(b)
}

// describeModuleAccess says why the module of one class keeps it from a public class.
func (l *Linker) describeModuleAccess(t *vm.Thread, from, to *class.Class, why verdict) string {
	reader, owner := describeModule(t, from.Package.Module), describeModule(t, to.Package.Module)
	reason := reader + " does not read " + owner
	if why == notExported {
		reason = owner + " does not export " + classfile.ExternalName(to.Package.Name) + " to " + reader
	}
	return fmt.Sprintf("class %s (in %s) cannot access class %s (in %s) because %s", from.ExternalName(), reader, to.ExternalName(), owner, reason)
}

func describeModule(t *vm.Thread, m *class.Module) string {
	if m.IsNamed() {
		return "module " + m.Name
	}
	return fmt.Sprintf("unnamed module @%#x", t.IdentityHash(*heap.Root(m.Object)))
}
