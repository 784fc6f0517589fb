package lungo_test

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/lungo-vm/lungo"
)

func TestException(t *testing.T) {
	ctx := t.Context()
	err := lungo.Do(ctx, fixture, "fail")
	e, ok := errors.AsType[*lungo.Exception](err)
	if !ok {
		t.Fatal(err)
	}
	equal(t, []string{e.Class, e.Message, e.Cause.Error(), e.Trace[0].Method, e.Trace[0].File},
		[]string{"java.lang.IllegalStateException", "outer", "java.io.IOException: inner", "fail", "Fixture.java"})
	equal(t, []bool{e.InstanceOf("java.lang.RuntimeException"), e.InstanceOf("java.lang.Error")}, []bool{true, false})
	writer := need(class(t, "java.io.StringWriter").New(ctx))
	must(lungo.Do(ctx, lungo.Throwable(err), "printStackTrace", need(class(t, "java.io.PrintWriter").New(ctx, writer))))
	want, _, _ := strings.Cut(need(lungo.Call[string](ctx, writer, "toString")), "\t... ")
	if got := e.StackTrace(); !strings.HasPrefix(got, want) {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	wantError(t, lungo.Do(ctx, fixture, "length", nil), `NullPointerException: Cannot invoke "String.length()"`)
}

func TestExhaustionAndExit(t *testing.T) {
	ctx := t.Context()
	wantError(t, lungo.Do(ctx, fixture, "fill"), "java.lang.OutOfMemoryError")
	wantError(t, lungo.Do(ctx, fixture, "last", make([]byte, 2*maxHeap)), "java.lang.OutOfMemoryError")
	wantError(t, lungo.Do(ctx, fixture, "recurse", 0), "java.lang.StackOverflowError")
	machine := need(lungo.Call[*lungo.Object](ctx, class(t, "java.lang.Runtime"), "getRuntime"))
	for status := range 50 { // past the point of compilation
		equal[error](t, lungo.Do(ctx, machine, "exit", status), &lungo.ExitError{Status: status})
		equal[error](t, lungo.Do(ctx, machine, "halt", status), &lungo.ExitError{Status: status})
		equal[error](t, lungo.Do(ctx, fixture, "exitAndCarryOn", status), &lungo.ExitError{Status: status})
	}
}

func TestCancellation(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	for method, want := range map[string]string{"sleep": "InterruptedException", "read": "ClosedByInterruptException", "spin": "canceled"} {
		ctx, cancel := context.WithCancel(t.Context())
		err := lungo.Do(ctx, fixture, method, runnable(t, func() { cancel() }))
		if wantError(t, err, want); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", method, err)
		}
		equal(t, lungo.Do(ctx, fixture, "fail"), context.Canceled)
	}
	// An interrupt that comes too late for its call must not hit the next.
	threads := class(t, "java.lang.Thread")
	for range 300 {
		ctx, cancel := context.WithCancel(t.Context())
		must(lungo.Do(ctx, runnable(t, func() { cancel() }), "run"))
		must(lungo.Do(t.Context(), threads, "sleep", 0, 1000))
	}
}

func TestMainMethod(t *testing.T) {
	ctx := t.Context()
	output.take()
	must(vm.Main(ctx, "Fixture", "echo", "€"))
	must(vm.Main(ctx, "Fixture", "exit", "0"))
	equal[error](t, vm.Main(ctx, "Fixture", "exit", "3"), &lungo.ExitError{Status: 3})
	equal[error](t, vm.Main(ctx, "Fixture", "exitElsewhere"), &lungo.ExitError{Status: 9})
	wantError(t, vm.Main(ctx, "Fixture", "fail"), "IllegalStateException: outer")
	wantError(t, vm.Main(ctx, "java.lang.Object"), "NoSuchMethodError: main")
	wantError(t, vm.Main(ctx, "Missing"), "ClassNotFoundException: Missing")
	equal(t, output.take(), "grüß\nlate €\n")
}

func TestHostKeepsItsSettings(t *testing.T) {
	ctx := t.Context()
	equal(t, need(lungo.Call[int](ctx, fixture, "startThreadsAndProcess")), 7)
	wantError(t, lungo.Do(ctx, fixture, "writeToClosedPipe"), "Broken pipe")
	signals := class(t, "sun.misc.Signal")
	wantError(t, lungo.Do(ctx, signals, "handle", need(signals.New(ctx, "USR1")), need(lungo.Get[*lungo.Object](ctx, class(t, "sun.misc.SignalHandler"), "SIG_IGN"))), "already used")
	equal(t, handlers(), handlersAtStart)
	equal(t, runtime.GOMAXPROCS(0), processors)
	equal(t, need(lungo.Call[string](ctx, class(t, "java.lang.System"), "getProperty", "greeting")), "hello")
}

func TestDroppedHandlesAreReleased(t *testing.T) {
	const size = 4 << 20
	for range 4 * maxHeap / size {
		need(lungo.Call[*lungo.Object](t.Context(), fixture, "allocate", size))
	}
}

func jarOf(files map[string][]byte) []byte {
	var data bytes.Buffer
	w := zip.NewWriter(&data)
	for name, content := range files {
		need(need(w.Create(name)).Write(content))
	}
	must(w.Close())
	return data.Bytes()
}

func TestScopes(t *testing.T) {
	ctx, loading := t.Context(), need(lungo.Call[*lungo.Object](t.Context(), class(t, "java.lang.management.ManagementFactory"), "getClassLoadingMXBean"))
	jar := jarOf(map[string][]byte{"Fixture.class": need(os.ReadFile(classes + "/Fixture.class"))})
	unloaded := func() int {
		must(lungo.Do(ctx, class(t, "java.lang.System"), "gc"))
		return need(lungo.Call[int](ctx, loading, "getUnloadedClassCount"))
	}
	const rounds = 50
	before, files := unloaded(), len(need(os.ReadDir("/proc/self/fd")))
	var kept []*lungo.Object
	for i := range rounds {
		text := []string{"even", "odd"}[i%2]
		s := need(vm.OpenScope(ctx, lungo.ScopeConfig{FS: fstest.MapFS{"lib/a b.jar": {Data: jar}, "note.txt": {Data: []byte(text)}}}))
		c := need(s.Class(ctx, "Fixture"))
		equal(t, need(lungo.Call[int](ctx, c, "next")), 1)
		equal(t, need(lungo.Call[string](ctx, c, "resource", "/note.txt")), text)
		equal(t, need(lungo.Call[bool](ctx, c, "ownsContext")), true)
		must(lungo.Do(ctx, c, "remember"))
		must(c.Bind(ctx, "scale", func(n, by any) float64 { return 0 }))
		kept = append(kept, need(c.New(ctx)), need(need(s.Class(ctx, "java.lang.Runnable")).Implement(ctx, lungo.Methods{"run": func() {}})))
		must(s.Close())
		must(s.Close())
		equal(t, lungo.Do(ctx, c, "next"), lungo.ErrClosed)
	}
	if n := unloaded() - before; n < 2*rounds {
		t.Errorf("%d classes were unloaded, want at least %d", n, 2*rounds)
	}
	if n := len(need(os.ReadDir("/proc/self/fd"))) - files; n > 6 {
		t.Errorf("%d more files are open", n)
	}
	equal(t, lungo.Do(ctx, kept[0], "toString"), lungo.ErrClosed)

	for _, shared := range []bool{true, false} {
		s := need(vm.OpenScope(ctx, lungo.ScopeConfig{Shared: shared}))
		equal(t, errorOf(s.Class(ctx, "Fixture")) == nil, shared)
		must(s.Close())
	}
}

func TestBadConfiguration(t *testing.T) {
	for want, c := range map[string]lungo.Config{
		"already started":                {},
		"/no/such.jar":                   {ClassPath: []string{"/no/such.jar"}},
		"bad.jar: zip: not a valid":      {FS: fstest.MapFS{"bad.jar": {Data: []byte("x")}}},
		"/no/jdk":                        {JavaHome: "/no/jdk"},
		"Unrecognized VM option 'Bogus'": {Options: []string{"-XX:+Bogus"}},
		"would end the host":             {Options: []string{"-XX:+ExitOnOutOfMemoryError"}},
		"-Xmx-1":                         {MaxHeap: -1},
	} {
		wantError(t, errorOf(lungo.Start(c)), want)
	}
}

func TestCrowdedStartAndClose(t *testing.T) {
	child := exec.CommandContext(t.Context(), need(os.Executable()))
	child.Env = append(os.Environ(), crowdedChild+"="+classes)
	out, err := child.CombinedOutput()
	if want := "java.lang.OutOfMemoryError: Java heap space\nhook\n" + lungo.ErrClosed.Error() + "\n"; err != nil || string(out) != want {
		t.Errorf("%v\n%s", err, out)
	}
}
