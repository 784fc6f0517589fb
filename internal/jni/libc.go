package jni

import (
	"fmt"

	"github.com/ebitengine/purego"

	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
)

// cFunction is the address of a C function.
type cFunction mem.Addr

// call runs the function on Go's system stack, where it must not use JNI. It is no safepoint.
func (f cFunction) call(args ...uintptr) uintptr {
	result, _, _ := purego.SyscallN(uintptr(f), args...)
	return result
}

// libc holds the functions of the C library that this package and its stubs call.
type libc struct {
	malloc, calloc, free, memmove            cFunction
	dlopen, dlsym, dlerror, dlclose          cFunction
	keyCreate, getSpecific, setSpecific      cFunction
	mutexLock, mutexUnlock                   cFunction
	vsnprintf, vfprintf, fprintf, printf     cFunction
	clockGettime, finalize, fcloseall        cFunction
	dladdr, self, getAttr, getStack, endAttr cFunction
	errnoLocation, abort, atThreadExit       cFunction
}

func (l *libc) find() error {
	for _, row := range [...]struct {
		to   *cFunction
		name string
	}{
		{&l.malloc, "malloc"}, {&l.calloc, "calloc"}, {&l.free, "free"}, {&l.memmove, "memmove"},
		{&l.dlopen, "dlopen"}, {&l.dlsym, "dlsym"}, {&l.dlerror, "dlerror"}, {&l.dlclose, "dlclose"}, {&l.dladdr, "dladdr"},
		{&l.keyCreate, "pthread_key_create"}, {&l.getSpecific, "pthread_getspecific"}, {&l.setSpecific, "pthread_setspecific"},
		{&l.mutexLock, "pthread_mutex_lock"}, {&l.mutexUnlock, "pthread_mutex_unlock"},
		{&l.self, "pthread_self"}, {&l.getAttr, "pthread_getattr_np"}, {&l.getStack, "pthread_attr_getstack"}, {&l.endAttr, "pthread_attr_destroy"},
		{&l.vsnprintf, "vsnprintf"}, {&l.vfprintf, "vfprintf"}, {&l.fprintf, "fprintf"}, {&l.printf, "printf"},
		{&l.clockGettime, "clock_gettime"}, {&l.finalize, "__cxa_finalize"}, {&l.fcloseall, "fcloseall"},
		{&l.errnoLocation, "__errno_location"}, {&l.abort, "abort"}, {&l.atThreadExit, "__cxa_thread_atexit_impl"},
	} {
		if *row.to = symbol(purego.RTLD_DEFAULT, row.name); *row.to == 0 {
			return fmt.Errorf("the C library has no %s; Lungo needs glibc", row.name)
		}
	}
	return nil
}

// symbol returns the address of a symbol of a loaded library, or 0.
func symbol(handle uintptr, name string) cFunction {
	address, _ := purego.Dlsym(handle, name)
	return cFunction(address)
}

// copyOut returns a copy of data, with two zero bytes after it, that C releases with free.
func (c *call) copyOut(data []byte) (mem.Addr, error) {
	size := mem.Size(len(data))
	out := mem.Addr(c.jni.libc.malloc.call(uintptr(size + 2)))
	if out == 0 {
		return 0, c.Throw(library.OutOfMemoryError, "")
	}
	copy(mem.Bytes(out, size), data)
	mem.Zero(out.Plus(size), 2)
	return out, nil
}
