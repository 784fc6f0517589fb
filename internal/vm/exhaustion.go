package vm

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
)

const (
	heapFull = "Java heap space"

	spareErrorCount   = 4
	spareErrorFrames  = 256
	spareErrorLoaders = 15
)

// spareErrors are OutOfMemoryErrors made in advance, for when there is no room to make one.
// Each is thrown once, with a stack trace. After them, bare is thrown again and again.
type spareErrors struct {
	ready    bool
	used     atomic.Int32
	spare    [spareErrorCount]class.Root
	bare     class.Root
	reported atomic.Bool
}

// PrepareErrors readies the VM to throw. Strings and mirrors must work by then.
func (t *Thread) PrepareErrors() error {
	defer t.Release(t.Mark())
	if _, err := t.InitializedClass(library.StackOverflowError); err != nil {
		return err
	}
	for i := range spareErrorCount + 1 {
		e, err := t.newHeapError(heapFull)
		if err != nil {
			return err
		}
		if i == spareErrorCount {
			t.errors.bare = t.Globals.Add(e.Ref())
			break
		}
		t.errors.spare[i] = t.Globals.Add(e.Ref())
		if err := t.giveBacktrace(e, spareErrorFrames, spareErrorLoaders); err != nil {
			return err
		}
	}
	t.errors.ready = true
	return nil
}

// newHeapError runs no constructor, for which there may be no room.
func (t *Thread) newHeapError(text string) (Handle, error) {
	message, err := t.Keep(t.Intern(text))
	if err != nil {
		return 0, err
	}
	e, err := t.Keep(t.Allocate(library.OutOfMemoryError))
	if err == nil {
		t.SetRef(e.Ref(), library.ThrowableMessage, message.Ref())
	}
	return e, err
}

func (t *Thread) throwHeapFull() error {
	switch {
	case !t.errors.ready:
		panic(ErrHeapTooSmall)
	case t.failing:
		return t.ThrowObject(*heap.Root(t.errors.bare))
	}
	text := heapFull
	if t.Collector.Thrashing() {
		text = "GC overhead limit exceeded"
	}
	t.ReportOutOfMemory(text)
	defer t.Release(t.Mark())
	t.failing = true
	defer func() { t.failing = false }()
	if e, err := t.newHeapError(text); err == nil && t.FillInStackTrace(e) == nil {
		return t.ThrowObject(e.Ref())
	}
	if t.errors.used.Load() < spareErrorCount {
		if i := t.errors.used.Add(1) - 1; i < spareErrorCount {
			e := *heap.Root(t.errors.spare[i])
			t.Globals.Remove(t.errors.spare[i])
			t.storeBacktrace(e, t.traceFor(e.Class()))
			return t.ThrowObject(e)
		}
	}
	return t.ThrowObject(*heap.Root(t.errors.bare))
}

// ReportOutOfMemory does what the flags ask for when the VM first runs out of heap or Metaspace.
func (t *Thread) ReportOutOfMemory(text string) {
	o := t.Options
	if t.errors.reported.Swap(true) {
		return
	}
	if t.Diagnostics != nil {
		t.Diagnostics.OutOfMemory(t, text)
	}
	if o.OnOutOfMemoryError != "" {
		fmt.Printf("#\n# java.lang.OutOfMemoryError: %s\n# -XX:OnOutOfMemoryError=\"%s\"\n", text, o.OnOutOfMemoryError)
		for command := range strings.SplitSeq(strings.ReplaceAll(o.OnOutOfMemoryError, "%p", strconv.Itoa(os.Getpid())), ";") {
			fmt.Printf("#   Executing /bin/sh -c \"%s\"...\n", strings.TrimSpace(command))
			p, err := os.StartProcess("/bin/sh", []string{"sh", "-c", command}, &os.ProcAttr{Files: []*os.File{os.Stdin, os.Stdout, os.Stderr}})
			if err == nil {
				_, err = p.Wait()
			}
			if err != nil {
				fmt.Println("#  ", err)
			}
		}
	}
	if o.CrashOnOutOfMemoryError {
		fmt.Println("Aborting due to java.lang.OutOfMemoryError:", text)
		t.Fatal("OutOfMemory encountered: " + text)
	}
	if o.ExitOnOutOfMemoryError {
		fmt.Println("Terminating due to java.lang.OutOfMemoryError:", text)
		t.Exit(3)
	}
}

// ThrowStackOverflow throws a StackOverflowError without running Java code.
func (t *Thread) ThrowStackOverflow() error {
	defer t.Release(t.Mark())
	e, err := t.Keep(t.Allocate(library.StackOverflowError))
	if err != nil {
		return err
	}
	if err := t.FillInStackTrace(e); err != nil {
		return err
	}
	return t.ThrowObject(e.Ref())
}
