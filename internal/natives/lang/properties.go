package lang

import (
	"os"
	"slices"
	"strconv"

	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

// systemLibraryPath is where JNI libraries are looked for after LD_LIBRARY_PATH: the places that
// OpenJDK's builds use, and those that Debian's add.
const systemLibraryPath = "/usr/java/packages/lib:/usr/lib/x86_64-linux-gnu/jni:/lib/x86_64-linux-gnu:/usr/lib/x86_64-linux-gnu:/usr/lib/jni:/usr/lib64:/lib64:/lib:/usr/lib"

// fixedProperties are those that -D cannot change.
var fixedProperties = []string{
	"java.vm.specification.name", "java.vm.specification.vendor", "java.vm.specification.version",
	"java.vm.name", "java.vm.vendor", "java.vm.version", "jdk.debug",
}

func propertyNatives() []native.Method {
	return []native.Method{native.Func0("vmProperties", "()[Ljava/lang/String;", vmProperties)}
}

func vmProperties(t *vm.Thread) (heap.Ref, error) { return stringArray(t, Properties(t.VM)) }

// Properties returns the system properties that the VM sets: keys and values in turn. Of two with one
// key, the later holds.
func Properties(v *vm.VM) []string {
	libraryPath := systemLibraryPath
	if path := os.Getenv("LD_LIBRARY_PATH"); path != "" {
		libraryPath = path + ":" + libraryPath
	}
	list := []string{
		"java.vm.specification.name", "Java Virtual Machine Specification",
		"java.vm.specification.vendor", "Oracle Corporation",
		"java.vm.specification.version", strconv.Itoa(v.JDK.Release),
		"java.vm.name", vm.Name,
		"java.vm.vendor", "Lungo",
		"java.vm.version", v.Build(),
		"java.vm.info", v.Options.Mode.String(),
		"jdk.debug", "release",
		"java.home", v.JDK.Home,
		"sun.boot.library.path", v.JDK.LibDir(),
		"java.library.path", libraryPath,
		"java.class.path", "",
	}
	if v.Options.Mode != flags.Interpreted {
		list = append(list, "sun.management.compiler", "Lungo Compilers")
	}
	for _, p := range v.Options.Properties {
		if !slices.Contains(fixedProperties, p.Key) {
			list = append(list, p.Key, p.Value)
		}
	}
	return list
}

func stringArray(t *vm.Thread, list []string) (heap.Ref, error) {
	return t.MakeArray(library.String, len(list), func(i int) (heap.Ref, error) { return t.NewString(list[i]) })
}
