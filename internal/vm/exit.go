package vm

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"
)

// ErrHeapTooSmall is the reason for a fatal error when the heap cannot hold even the start-up.
var ErrHeapTooSmall = errors.New("too small maximum heap")

// AtExit adds to what Exit does before the process ends. Later additions run first.
func (v *VM) AtExit(f func()) {
	v.exitLock.Lock()
	defer v.exitLock.Unlock()
	v.exitHooks = append(v.exitHooks, f)
}

// RunExitHooks does what Exit does before the process ends, for a host that goes on.
func (v *VM) RunExitHooks() {
	v.exitLock.Lock()
	defer v.exitLock.Unlock()
	v.runExitHooks()
}

func (v *VM) runExitHooks() {
	for _, f := range slices.Backward(v.exitHooks) {
		f()
	}
	v.exitHooks = nil
}

// Exit ends the process. It runs no Java shutdown hooks.
func (v *VM) Exit(status int) {
	v.exitLock.Lock() // for good: a second caller waits for the end
	v.runExitHooks()
	os.Exit(status)
}

// fatalStatus is the exit status of a fatal error: that of a process which aborts, as HotSpot does.
const fatalStatus = 134

// ReportPanic turns a panic into a fatal error. It must be deferred.
func (t *Thread) ReportPanic() {
	if cause := recover(); cause != nil {
		t.Fatal(fmt.Sprint(cause))
	}
}

// Fatal prints a report on the thread and ends the process.
func (t *Thread) Fatal(cause string) {
	defer os.Exit(fatalStatus) // even if the Java stack is too broken to walk
	fmt.Fprintf(os.Stderr, "#\n# A fatal error has been detected by Lungo:\n#\n#  %s\n#\n# Build: %s (%s)\n# Flags: %s\n\nGo stack:\n%s\nJava stack of thread %d:\n",
		cause, t.Build(), t.JDK.Home, strings.Join(t.Options.Args, " "), debug.Stack(), t.ID)
	const most = 64
	shown := 0
	for f := range t.Frames() {
		if shown++; shown > most {
			fmt.Fprintln(os.Stderr, "\t...")
			break
		}
		fmt.Fprintf(os.Stderr, "\tat %s, bci %d\n", f.Method(), f.BCI)
	}
}
