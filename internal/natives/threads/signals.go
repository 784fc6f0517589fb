package threads

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

// signalNames lists Linux's signals from number 1, with the other names that some have.
const signalNames = "HUP INT QUIT ILL TRAP ABRT/IOT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT " +
	"CHLD/CLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO/POLL PWR SYS"

// StartServices starts the Signal Dispatcher, unless -Xrs leaves signals to the system, or a host has them.
func StartServices(t *vm.Thread) error {
	if t.Host != nil {
		return nil
	}
	if t.Options.ReduceSignalUsage {
		machine.SetDisposition(syscall.SIGQUIT, machine.SignalDefault)
		return nil
	}
	machine.SetDisposition(syscall.SIGQUIT, machine.SignalRelayed)
	const priority = 9
	return StartDaemon(t, "Signal Dispatcher", priority, dispatchSignals)
}

func dispatchSignals(t *vm.Thread) error {
	for mark := t.Mark(); ; t.Release(mark) {
		var signal syscall.Signal
		t.Blocking(func() { signal = machine.NextSignal() })
		if signal == syscall.SIGQUIT {
			t.Diagnostics.Quit(t)
		} else if _, err := t.Call(library.SignalDispatch, int(signal)); err != nil {
			warnUndispatched(t, signal)
		}
	}
}

func warnUndispatched(t *vm.Thread, signal syscall.Signal) {
	fmt.Fprintf(os.Stderr, "Lungo warning: Exception %s occurred dispatching signal SIG%s to handler- the VM may need to be forcibly terminated\n",
		t.Catch().Class().ExternalName(), strings.Fields(signalNames)[signal-1])
}

func signalNatives() []native.Method {
	return []native.Method{
		native.Func1("findSignal0", "(Ljava/lang/String;)I", func(t *vm.Thread, name heap.Ref) (int32, error) {
			return signalNumber(t.GoString(name)), nil
		}),
		native.Func2("handle0", "(IJ)J", handleSignal),
		native.Proc1("raise0", "(I)V", raiseSignal),
	}
}

// signalNumber returns -1 for an unknown name.
func signalNumber(name string) int32 {
	number := int32(1)
	for names := range strings.FieldsSeq(signalNames) {
		if first, second, two := strings.Cut(names, "/"); name == first || two && name == second {
			return number
		}
		number++
	}
	return -1
}

func isShutdownSignal(signal syscall.Signal) bool {
	return signal == syscall.SIGHUP || signal == syscall.SIGINT || signal == syscall.SIGTERM
}

// isReserved reports whether the system, the VM or Go's runtime needs a signal for itself.
func isReserved(signal syscall.Signal) bool {
	return slices.Contains([]syscall.Signal{
		syscall.SIGKILL, syscall.SIGSTOP, syscall.SIGQUIT, syscall.SIGFPE, syscall.SIGILL, syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGURG,
	}, signal)
}

// handleSignal sets a disposition and returns the one before, or -1 if the signal is not to be had.
func handleSignal(t *vm.Thread, number int32, handler int64) (int64, error) {
	signal, next := syscall.Signal(number), machine.Disposition(handler)
	if t.Host != nil || isReserved(signal) || isShutdownSignal(signal) && t.Options.ReduceSignalUsage {
		return -1, nil
	}
	previous := machine.DispositionOf(signal)
	if previous == machine.SignalIgnored && isShutdownSignal(signal) {
		return int64(previous), nil // as under nohup
	}
	machine.SetDisposition(signal, next)
	return int64(previous), nil
}

func raiseSignal(t *vm.Thread, number int32) error {
	signal := syscall.Signal(number)
	if t.Host != nil || isShutdownSignal(signal) && machine.DispositionOf(signal) == machine.SignalIgnored {
		return t.Throw(library.IllegalArgumentException, "Unhandled signal")
	}
	syscall.Tgkill(syscall.Getpid(), t.ID, signal) //nolint:errcheck // The thread exists, and the signal has a name.
	return nil
}
