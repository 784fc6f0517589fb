// Package jni is the Java Native Interface: it calls native methods that are written in C, the
// JDK's own included, and serves the calls that C code makes in return.
//
// C code runs on the thread's machine stack, below the native method's frame, with the thread in
// a safe state. It never calls Go. Each JNI function is a stub that yields to the goroutine that
// resumed the C code, which serves the request and resumes it again. The commonest functions are
// machine code that does not yield at all, compiled code calls C directly (entry.go), and C calls
// compiled code directly (reentry.go).
//
// C's view of the VM's data is direct:
//
//	JNIEnv*    the address of vm.Local.Env
//	jobject    a vm.Handle: a slot of the native frame, a local handle or a global root
//	jmethodID  the address of a class.Method
//	jfieldID   the address of a class.Field
//
// The JDK's libraries are linked against libjvm.so. A stand-in for it, made in memory, is loaded
// ahead of them.
//
// The calls of java.lang.foreign take the same ways (foreign.go).
//
// Start reading at call.go, then table.go.
package jni

import (
	"fmt"
	"path/filepath"
	"sync/atomic"

	"github.com/ebitengine/purego"

	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Interface is a VM's link to C. A process has one.
type Interface struct {
	// ToolEnvironment serves GetEnv for a version that is not JNI's. It returns 0 if it does not know it either.
	ToolEnvironment func(t *vm.Thread, version int32) mem.Addr
	// Unprefixed returns the name of a native method without the prefixes that agents have given it.
	Unprefixed func(name string) string

	vm       *vm.VM
	registry *native.Registry
	libc     libc
	// services holds what Go does for C, by request number less firstService.
	services []function
	stubs
	entries         entries
	downcalls       downcalls
	callbacks       callbacks
	libjvm, libjava uintptr // handles from dlopen
	// hasUserLibrary is set once a library from outside the JDK has been loaded.
	hasUserLibrary atomic.Bool
}

// current is how Go natives, which are listed before there is an Interface, find it.
var current atomic.Pointer[Interface]

// New loads the JDK's libjava.so, and has r bind the native methods that are not written in Go.
// It needs no thread of the VM, but the heap must have been reserved.
func New(v *vm.VM, r *native.Registry) (*Interface, error) {
	i := &Interface{vm: v, registry: r}
	if err := i.libc.find(); err != nil {
		return nil, err
	}
	exports, err := i.generate()
	if err != nil {
		return nil, err
	}
	if i.libjvm, err = openStandIn(exports); err != nil {
		return nil, fmt.Errorf("load the stand-in for libjvm.so: %w", err)
	}
	if i.libjava, err = purego.Dlopen(filepath.Join(v.JDK.LibDir(), "libjava.so"), purego.RTLD_LAZY); err != nil {
		return nil, fmt.Errorf("load the JDK's C library: %w", err)
	}
	i.data.warnOfAgents = !v.Options.Given("EnableDynamicAgentLoading")
	machine.IgnoreWriteSignals(i.nothing)
	if !machine.Hosted() {
		v.AtExit(i.exit)
	}
	v.OnUnload(i.entries.unload)
	r.Foreign = i.find
	current.Store(i)
	return i, nil
}

// exit does what C's exit would, since Go ends the process without it.
func (i *Interface) exit() {
	if i.hasUserLibrary.Load() {
		i.libc.finalize.call(0)
	}
	// Unlike fflush, this does not wait for a thread that is blocked reading a stream.
	i.libc.fcloseall.call()
}

// versions lists the versions of JNI, each with the first supported JDK release that has it.
var versions = [...]struct {
	number  int32
	release int
}{
	{version1_1, 0}, {0x10002, 0}, {0x10004, 0}, {0x10006, 0}, {version1_8, 0}, {9 << 16, 0}, {10 << 16, 0},
	{19 << 16, 19}, {20 << 16, 20}, {21 << 16, 21}, {24 << 16, 24},
}

const (
	version1_1 = 0x10001
	version1_8 = 0x10008
)

func (i *Interface) supports(version int32) bool {
	for _, v := range versions {
		if v.number == version {
			return v.release <= i.vm.JDK.Release
		}
	}
	return false
}

func getVersion(c *call) (newest uint64, _ error) {
	for _, v := range versions {
		if v.release <= c.JDK.Release {
			newest = uint64(v.number)
		}
	}
	return newest, nil
}
