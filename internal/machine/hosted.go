package machine

import (
	"sync/atomic"
	"syscall"
)

var hosted atomic.Bool

// BeHosted says that the process belongs to a Go program that embeds the VM. From then on, this
// package leaves GOMAXPROCS and the program's signal handling alone.
func BeHosted() {
	hosted.Store(true)
	Crowded.Store(true) // the host needs its processors
}

// Hosted reports whether BeHosted has been called.
func Hosted() bool { return hosted.Load() }

// KeepChildSignal returns a function that gives a host its handler of SIGCHLD back. The JDK resets
// that before it first starts a process.
func KeepChildSignal() (restore func()) {
	if !Hosted() {
		return func() {}
	}
	action := swapAction(syscall.SIGCHLD, nil)
	return func() { swapAction(syscall.SIGCHLD, &action) }
}
