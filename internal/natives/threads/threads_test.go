package threads

import (
	"math"
	"syscall"
	"testing"
	"time"

	"github.com/lungo-vm/lungo/internal/mem"
)

func TestSignalNumbers(t *testing.T) {
	for name, want := range map[string]syscall.Signal{
		"HUP": syscall.SIGHUP, "IOT": syscall.SIGABRT, "TERM": syscall.SIGTERM, "CLD": syscall.SIGCHLD,
		"WINCH": syscall.SIGWINCH, "SYS": syscall.SIGSYS, "": -1, "SIGHUP": -1, "IO/POLL": -1,
	} {
		if got := signalNumber(name); got != int32(want) {
			t.Errorf("signal %q is %d, want %d", name, got, want)
		}
	}
}

func TestMillisecondsSaturate(t *testing.T) {
	if long, negative := milliseconds(math.MaxInt64), milliseconds(math.MinInt64); long < 200*365*24*time.Hour || negative >= 0 {
		t.Errorf("the extremes are %v and %v", long, negative)
	}
}

func TestProbeCountsTheThreadsThatCanExist(t *testing.T) {
	if n := probeThreads(5, 0); n != 5 {
		t.Errorf("made %d of 5 ordinary threads", n)
	}
	if n := probeThreads(1, 1<<20*mem.GiB); n != 0 {
		t.Errorf("made %d threads with a stack larger than the address space", n)
	}
}
