package lang

import (
	"os"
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

func propertyNatives() []native.Method {
	return []native.Method{native.Func0("vmProperties", "()[Ljava/lang/String;", vmProperties)}
}

// vmProperties returns keys and values in turn. Of two with one key, the later holds.
func vmProperties(t *vm.Thread) (heap.Ref, error) {
	libraryPath := systemLibraryPath
	if path := os.Getenv("LD_LIBRARY_PATH"); path != "" {
		libraryPath = path + ":" + libraryPath
	}
	list := []string{
		"java.vm.specification.name", "Java Virtual Machine Specification",
		"java.vm.specification.vendor", "Oracle Corporation",
		"java.vm.specification.version", strconv.Itoa(t.JDK.Release),
		"java.vm.name", vm.Name,
		"java.vm.vendor", "Lungo",
		"java.vm.version", t.JDK.Build,
		"java.vm.info", t.Options.Mode.String(),
		"jdk.debug", "release",
		"java.home", t.JDK.Home,
		"sun.boot.library.path", t.JDK.LibDir(),
		"java.library.path", libraryPath,
		"java.class.path", "",
	}
	if t.Options.Mode != flags.Interpreted {
		list = append(list, "sun.management.compiler", "Lungo Compilers")
	}
	for _, p := range t.Options.Properties {
		list = append(list, p.Key, p.Value)
	}
	return stringArray(t, list)
}

func stringArray(t *vm.Thread, list []string) (heap.Ref, error) {
	return t.MakeArray(library.String, len(list), func(i int) (heap.Ref, error) { return t.NewString(list[i]) })
}
