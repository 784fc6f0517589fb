package machine

import (
	"syscall"
	"testing"
)

func TestRelayedSignalsArrive(t *testing.T) {
	CatchFaults()
	if d := DispositionOf(syscall.SIGUSR1); d != SignalDefault {
		t.Fatalf("Go's handler shows as %#x", d)
	}
	SetDisposition(syscall.SIGUSR1, SignalRelayed)
	if d := DispositionOf(syscall.SIGUSR1); d != SignalRelayed {
		t.Fatalf("the relay shows as %#x", d)
	}
	for _, crowded := range []bool{true, false} {
		Crowded.Store(crowded)
		go syscall.Kill(syscall.Getpid(), syscall.SIGUSR1) //nolint:errcheck // NextSignal would not return.
		if signal := NextSignal(); signal != syscall.SIGUSR1 {
			t.Errorf("got signal %d", signal)
		}
	}
}
