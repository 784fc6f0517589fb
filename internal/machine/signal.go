package machine

import (
	"syscall"
	"unsafe"

	// Gives Go's threads glibc's thread set-up, and so lets cgocall work, in a build without cgo.
	_ "github.com/ebitengine/purego"

	"github.com/lungo-vm/lungo/internal/mem"
)

// For the assembly.
//
//nolint:unused // The linter reads no assembly.
const (
	codeStart = mem.CodeStart
	codeEnd   = mem.MetaspaceStart
)

// goFaultHandler is where the faults go that are not in the code cache.
var goFaultHandler mem.Addr

// sigaction is the kernel's struct of that name.
type sigaction struct {
	handler  mem.Addr
	flags    uint64
	restorer uintptr
	mask     uint64
}

// swapAction sets a signal's action unless next is nil, and returns the one before.
func swapAction(signal syscall.Signal, next *sigaction) (previous sigaction) {
	//nolint:errcheck // It fails only for a signal that cannot be caught, which then has no handler.
	syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(next)), uintptr(unsafe.Pointer(&previous)), 8, 0, 0)
	return previous
}

// CatchFaults makes a bad access in the code cache yield with RequestFault.
func CatchFaults() {
	for _, signal := range []syscall.Signal{syscall.SIGSEGV, syscall.SIGBUS} {
		if action := swapAction(signal, nil); action.handler != Stubs.faultHandler {
			goFaultHandler, action.handler = action.handler, Stubs.faultHandler
			swapAction(signal, &action)
		}
	}
}
