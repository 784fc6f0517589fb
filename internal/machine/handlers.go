package machine

import (
	"syscall"

	"github.com/lungo-vm/lungo/internal/mem"
)

const (
	saOnStack  = 0x08000000
	sigIgnore  = 1
	lastSignal = 64
)

// Intercept puts a handler ahead of the one that a signal has. It stores that one in next first.
func Intercept(signal syscall.Signal, handler mem.Addr, next *mem.Addr) {
	if action := swapAction(signal, nil); action.handler > sigIgnore {
		*next, action.handler = action.handler, handler
		swapAction(signal, &action)
	}
}

// IgnoreWriteSignals makes a write to a closed pipe, or beyond the limit on file size, fail with an
// error in C code too. It takes a function that does nothing, because child processes would
// inherit SIG_IGN. A host keeps Go's handlers, which do the same on every thread that Go has made.
func IgnoreWriteSignals(nothing mem.Addr) {
	if Hosted() {
		return
	}
	var unused mem.Addr
	Intercept(syscall.SIGPIPE, nothing, &unused)
	Intercept(syscall.SIGXFSZ, nothing, &unused)
}

// MoveHandlersToSignalStack adds SA_ONSTACK to the handlers that C code has installed. Without it
// they would run on a goroutine's stack, which may be too small even for the kernel's frame.
func MoveHandlersToSignalStack() {
	for signal := syscall.Signal(1); signal <= lastSignal; signal++ {
		if action := swapAction(signal, nil); action.handler > sigIgnore && action.flags&saOnStack == 0 {
			action.flags |= saOnStack
			swapAction(signal, &action)
		}
	}
}
