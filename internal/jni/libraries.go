package jni

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/ebitengine/purego"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Natives returns the native methods through which the class library loads C libraries.
// They work once New has returned.
func Natives() []native.Class {
	const (
		impl    = "Ljdk/internal/loader/NativeLibraries$NativeLibraryImpl;"
		rawImpl = "Ljdk/internal/loader/RawNativeLibraries$RawNativeLibraryImpl;"
		text    = "Ljava/lang/String;"
	)
	return append(foreignNatives(), []native.Class{
		{Name: library.NativeLibraries.Name, Methods: func() []native.Method {
			return []native.Method{
				native.Func1("findBuiltinLib", "("+text+")"+text, findBuiltinLib),
				// JDK 17
				native.Func5("load", "("+impl+text+"ZZZ)Z", loadLibrary),
				native.Proc4("unload", "("+text+"ZZJ)V", unloadLibrary),
				native.Func2("findEntry0", "("+impl+text+")J", func(t *vm.Thread, lib, name heap.Ref) (int64, error) {
					return findEntry(t, t.GetLong(lib, library.NativeLibraryHandle), name)
				}),
				// JDK 21 and later
				native.Func4("load", "("+impl+text+"ZZ)Z", func(t *vm.Thread, lib, name vm.Handle, builtin, mustLoad bool) (bool, error) {
					return loadLibrary(t, lib, name, builtin, true, mustLoad)
				}),
				native.Proc3("unload", "("+text+"ZJ)V", func(t *vm.Thread, name vm.Handle, builtin bool, handle int64) error {
					return unloadLibrary(t, name, builtin, true, handle)
				}),
			}
		}},
		{Name: "jdk/internal/loader/NativeLibrary", Methods: func() []native.Method {
			return []native.Method{native.Func2("findEntry0", "(J"+text+")J", findEntry)}
		}},
		{Name: "jdk/internal/loader/RawNativeLibraries", Methods: func() []native.Method {
			return []native.Method{
				native.Func2("load0", "("+rawImpl+text+")Z", loadRawLibrary),
				native.Proc2("unload0", "("+text+"J)V", func(t *vm.Thread, name vm.Handle, handle int64) error {
					return unloadLibrary(t, name, false, false, handle)
				}),
			}
		}},
		{Name: "jdk/internal/jimage/NativeImageBuffer", Methods: func() []native.Method {
			return []native.Method{native.Func1("getNativeMap", "("+text+")Ljava/nio/ByteBuffer;", getNativeMap)}
		}},
	}...)
}

// lookUp is symbol at a safepoint, since dlsym waits while another thread runs the constructors of
// a library.
func lookUp(t *vm.Thread, handle uintptr, name string) (f cFunction) {
	t.Blocking(func() { f = symbol(handle, name) })
	return f
}

func findEntry(t *vm.Thread, handle int64, name heap.Ref) (int64, error) {
	return int64(lookUp(t, uintptr(handle), t.ModifiedUTF8(name))), nil
}

// findBuiltinLib returns the name of a library that is linked into the program, given its file name.
func findBuiltinLib(t *vm.Thread, file heap.Ref) (heap.Ref, error) {
	if file == 0 {
		return 0, t.Throw(library.InternalError, "NULL filename for native library")
	}
	name := strings.TrimSuffix(strings.TrimPrefix(t.GoString(file), "lib"), ".so")
	if lookUp(t, purego.RTLD_DEFAULT, "JNI_OnLoad_"+name) == 0 {
		return 0, nil
	}
	return t.NewString(name)
}

// dlopen returns the handle of a library, or else what is wrong with it. It runs as C code of the
// thread, because the library's constructors may use JNI.
func (c *call) dlopen(path string) (handle uintptr, problem string) {
	sp := mem.AlignDown(c.Free.Minus(mem.Size(len(path)+1)), stackAlignment)
	copy(mem.Bytes(sp, mem.Size(len(path)+1)), path+"\x00")
	c.GPR[integerArguments[0]], c.GPR[integerArguments[1]] = uint64(sp), purego.RTLD_LAZY
	c.run(c.jni.libc.dlopen, sp)
	if handle = uintptr(c.GPR[machine.RAX]); handle == 0 {
		problem = textAt(mem.Addr(c.jni.libc.dlerror.call()))
	}
	return handle, problem
}

// open is dlopen for a library that may need the JDK's own, such as libjawt.so. The java command
// has their directory in its search path; a Go program does not.
func (c *call) open(path string) (handle uintptr, problem string) {
	directory := c.JDK.LibDir()
	switch {
	case path == filepath.Join(directory, "libjimage.so"):
		// Its one native method is getNativeMap, and loading it may bring in the whole C++ library.
		return c.jni.libjvm, ""
	case filepath.Dir(path) != directory:
		c.jni.hasUserLibrary.Store(true)
	}
	for previous := ""; ; previous = problem {
		if handle, problem = c.dlopen(path); handle != 0 || problem == previous {
			return handle, problem
		}
		// The message begins with the name of the file that is missing.
		needed, _, _ := strings.Cut(problem, ": ")
		if _, err := os.Stat(filepath.Join(directory, needed)); err != nil {
			return 0, problem
		}
		c.dlopen(filepath.Join(directory, needed))
	}
}

// hook returns a library's JNI_OnLoad or JNI_OnUnload, or 0.
func hook(t *vm.Thread, handle uintptr, name, libraryName string, builtin bool) cFunction {
	if builtin {
		return lookUp(t, purego.RTLD_DEFAULT, name+"_"+libraryName)
	}
	return lookUp(t, handle, name)
}

func (c *call) runHook(f cFunction) int32 {
	return int32(c.runWith(f, uint64(mem.AddrOf(&c.jni.data.javaVM)), 0))
}

func loadLibrary(t *vm.Thread, lib, name vm.Handle, builtin, isJNI, mustLoad bool) (bool, error) {
	c, path := current.Load().begin(t), t.GoString(name.Ref())
	defer c.end()
	handle := uintptr(purego.RTLD_DEFAULT)
	if !builtin {
		var problem string
		if handle, problem = c.open(path); handle == 0 && mustLoad {
			return false, t.Throw(library.UnsatisfiedLinkError, path+": "+problem)
		} else if handle == 0 {
			return false, nil
		}
	}
	defer machine.MoveHandlersToSignalStack()
	version := int32(version1_1)
	if onLoad := hook(t, handle, "JNI_OnLoad", path, builtin); onLoad != 0 && isJNI {
		version = c.runHook(onLoad)
	}
	err := t.PendingError()
	if err == nil && (!c.jni.supports(version) || builtin && version < version1_8) {
		err = t.Throwf(library.UnsatisfiedLinkError, "unsupported JNI version 0x%08X required by %s", uint32(version), path)
	}
	if err != nil {
		if !builtin {
			c.runWith(c.jni.libc.dlclose, uint64(handle))
		}
		return false, err
	}
	t.SetInt(lib.Ref(), library.NativeLibraryVersion, version)
	t.SetLong(lib.Ref(), library.NativeLibraryHandle, int64(handle))
	return true, nil
}

func loadRawLibrary(t *vm.Thread, lib, name vm.Handle) (bool, error) {
	c := current.Load().begin(t)
	defer c.end()
	handle, _ := c.open(t.GoString(name.Ref()))
	machine.MoveHandlersToSignalStack()
	t.SetLong(lib.Ref(), library.RawNativeLibraryHandle, int64(handle))
	return handle != 0, nil
}

func unloadLibrary(t *vm.Thread, name vm.Handle, builtin, isJNI bool, handle int64) error {
	c := current.Load().begin(t)
	defer c.end()
	if onUnload := hook(t, uintptr(handle), "JNI_OnUnload", t.GoString(name.Ref()), builtin); onUnload != 0 && isJNI {
		c.runHook(onUnload)
	}
	if !builtin && uintptr(handle) != c.jni.libjvm {
		c.runWith(c.jni.libc.dlclose, uint64(handle))
	}
	return t.PendingError()
}

// getNativeMap shares the VM's mapping of the run-time image with the class library.
func getNativeMap(t *vm.Thread, path heap.Ref) (vm.Handle, error) {
	if t.GoString(path) != t.JDK.ImagePath() {
		return 0, nil
	}
	image := loader.Of(t).Image().Bytes()
	return t.NewDirectBuffer(mem.StartOf(image), int64(len(image)))
}
