package jni

import (
	"errors"

	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// This file is what the tool interface needs of C.

// Arguments are the first six of a C function that are not floating-point, and the first that is.
type Arguments struct {
	Integers [len(integerArguments)]uint64
	Float    uint64
}

// Export returns a C function that runs f, or 0 if there is no memory. The local handles that f
// makes become C's local references. A thread that is not attached gets ifDetached, which is not 0.
func (i *Interface) Export(ifDetached int32, f func(*vm.Thread, *Arguments) int32) mem.Addr {
	i.callbacks.mu.Lock()
	defer i.callbacks.mu.Unlock()
	b := i.newCallback(ifDetached)
	if b == nil {
		return 0
	}
	b.run = func(c *call, a *activation) {
		args := Arguments{Float: a.xmm[0]}
		for n, r := range integerArguments {
			args.Integers[n] = a.gpr[r]
		}
		a.gpr[machine.RAX] = uint64(f(c.Thread, &args))
		c.mark = c.Mark()
	}
	return b.address
}

// Run calls a C function that takes and returns integers, and may use JNI or block. Any exception
// that it leaves stays pending.
func (i *Interface) Run(t *vm.Thread, f mem.Addr, args ...uint64) uint64 {
	c := i.begin(t)
	defer c.end()
	defer func(r machine.Registers) { t.Registers = r }(t.Registers) // optimized code may be waiting with them
	return c.runWith(cFunction(f), args...)
}

// EnvOf returns a thread's JNIEnv, which is good during Run.
func EnvOf(t *vm.Thread) uint64 { return uint64(mem.AddrOf(&t.Env)) }

// JavaVM returns C's JavaVM.
func (i *Interface) JavaVM() uint64 { return uint64(mem.AddrOf(&i.data.javaVM)) }

// Open loads a library for good, and returns a function that finds its symbols.
func (i *Interface) Open(t *vm.Thread, path string) (func(t *vm.Thread, name string) mem.Addr, error) {
	c := i.begin(t)
	defer c.end()
	handle, problem := c.open(path)
	if handle == 0 {
		return nil, errors.New(problem)
	}
	return func(t *vm.Thread, name string) mem.Addr { return mem.Addr(lookUp(t, handle, name)) }, nil
}

// Allocate returns zeroed memory from C's heap, or 0.
func (i *Interface) Allocate(size mem.Size) mem.Addr {
	return mem.Addr(i.libc.calloc.call(1, uintptr(size)))
}

// Free gives back what Allocate has returned.
func (i *Interface) Free(a mem.Addr) { i.libc.free.call(uintptr(a)) }
