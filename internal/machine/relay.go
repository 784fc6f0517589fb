package machine

import (
	"sync/atomic"
	"syscall"

	"github.com/lungo-vm/lungo/internal/mem"
)

// Signals for Java are counted by a handler of our own. Package os/signal would start two more
// threads in every run, and could neither restore a C library's handler nor report one.

// Disposition is what a signal does: one of the constants, or the address of a handler in C.
// The numbers are those of jdk.internal.misc.Signal.
type Disposition uintptr

// The dispositions.
const (
	SignalDefault Disposition = iota
	SignalIgnored
	SignalRelayed // to NextSignal
)

// relayed counts the signals that NextSignal has yet to return, by number. Element 0 is a futex
// that changes with each.
var relayed [65]atomic.Uint32

func relayHandler() mem.Addr

// DispositionOf returns what a signal does. Go's own handler counts as the default.
func DispositionOf(signal syscall.Signal) Disposition {
	switch handler := swapAction(signal, nil).handler; handler {
	case relayHandler():
		return SignalRelayed
	case goFaultHandler:
		return SignalDefault
	default:
		return Disposition(handler)
	}
}

// SetDisposition changes what a signal does.
func SetDisposition(signal syscall.Signal, d Disposition) {
	action := swapAction(syscall.SIGSEGV, nil) // for Go's flags: on the signal stack, and restarting
	if action.handler = mem.Addr(d); d == SignalRelayed {
		action.handler = relayHandler()
	}
	swapAction(signal, &action)
}

// NextSignal waits for a relayed signal. Only one goroutine may use it.
func NextSignal() syscall.Signal {
	for {
		seen := relayed[0].Load()
		for signal := 1; signal < len(relayed); signal++ {
			if relayed[signal].Load() != 0 {
				relayed[signal].Add(^uint32(0))
				return syscall.Signal(signal)
			}
		}
		Wait(&relayed[0], seen, Forever)
	}
}
