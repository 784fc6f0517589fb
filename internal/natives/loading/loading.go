// Package loading has the native methods through which the class library defines and finds
// classes and modules. The work itself is package loader's.
package loading

import (
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Natives returns the package's native methods.
func Natives() []native.Class {
	return []native.Class{
		{Name: "java/lang/ClassLoader", Methods: classLoaderNatives},
		{Name: "java/lang/Class", Methods: classNatives},
		{Name: "java/lang/Module", Methods: moduleNatives},
		{Name: "jdk/internal/loader/BootLoader", Methods: bootLoaderNatives},
	}
}

// optional returns a String in modified UTF-8, or "" for null.
func optional(t *vm.Thread, s heap.Ref) string {
	if s == 0 {
		return ""
	}
	return t.ModifiedUTF8(s)
}

// internalName returns the name of a class or package with slashes for its dots, or "" for null.
func internalName(t *vm.Thread, s heap.Ref) string {
	name := []byte(optional(t, s))
	for i, c := range name { // names are too short for strings.ReplaceAll to pay
		if c == '.' {
			name[i] = '/'
		}
	}
	return mem.String(name)
}
