package ctl

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lungo-vm/lungo/internal/ctl/process"
	"github.com/lungo-vm/lungo/internal/ctl/retain"
	"github.com/lungo-vm/lungo/internal/ctl/stacks"
	"github.com/lungo-vm/lungo/internal/diag/wire"
	"github.com/lungo-vm/lungo/internal/jdk"

	// With this linked in, a change to the VM voids go test's cached result.
	_ "github.com/lungo-vm/lungo/internal/launcher"
)

const (
	examples    = "../../examples/diagnostics/"
	hangTimeout = 3 * time.Minute
)

// machine starts programs on one kind of VM.
type machine struct {
	command, classes string
	env              []string
	isLungo          bool
}

// start runs a program until the test ends. It returns the process ID once the program has printed a line.
func (m machine) start(t *testing.T, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), hangTimeout)
	cmd := exec.CommandContext(ctx, m.command, append([]string{"-Xmx256m", "-cp", m.classes}, args...)...)
	cmd.Env, cmd.Stderr, cmd.WaitDelay = m.env, os.Stderr, 10*time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) } // so that it removes its files
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() {
		cancel()
		_ = cmd.Wait() // it reports the signal
	})
	_, err = bufio.NewReader(out).ReadString('\n')
	must(t, err)
	pid := strconv.Itoa(cmd.Process.Pid)
	for ask[[]process.Summary](t, "ps", pid)[0].VM == "" { // Lungo publishes its counters after a moment
		time.Sleep(20 * time.Millisecond)
	}
	return pid
}

// faults returns the places that an example marks, as a stack trace has them.
func faults(t *testing.T, file string) (places []string) {
	t.Helper()
	source, err := os.ReadFile(examples + file)
	must(t, err)
	for i, line := range strings.Split(string(source), "\n") {
		if strings.HasSuffix(line, "// At fault.") {
			places = append(places, fmt.Sprintf("(%s:%d)", file, i+1))
		}
	}
	return places
}

func TestOnRunningVMs(t *testing.T) {
	home, err := jdk.Find()
	must(t, err)
	scratch := t.TempDir()
	sources, err := filepath.Glob(examples + "*.java")
	must(t, err)
	for _, line := range [][]string{
		{"go", "build", "-o", scratch, "../../cmd/lungo"},
		append([]string{home.Tool("javac"), "-g", "-d", scratch, "testdata/Showcase.java"}, sources...),
	} {
		if out, err := exec.Command(line[0], line[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
	}
	for name, m := range map[string]machine{
		"Lungo":   {scratch + "/lungo", scratch, home.CleanEnv(), true},
		"HotSpot": {home.Tool("java"), scratch, home.CleanEnv(), false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Run("Spin", m.testSpin)
			t.Run("Deadlock", m.testDeadlock)
			t.Run("Leak", m.testLeak)
			t.Run("NoAttach", m.testNoAttach)
			t.Run("Console", m.testConsole)
			if m.isLungo {
				t.Run("Image", m.testImage)
			}
		})
	}
}

func (m machine) testSpin(t *testing.T) {
	pid, want := m.start(t, "Spin"), "Spin.poll"+faults(t, "Spin.java")[0]
	expect(t, 0, []string{"ps", pid}, pid, "Spin")
	expect(t, 0, []string{"stack", pid}, "No deadlock.", `"worker-3"`, want)
	if first := ask[[]stacks.Load](t, "top", pid)[0]; first.Name != "worker-3" || first.At != want || first.Percent == 0 {
		t.Errorf("the busiest thread is %+v, want worker-3 at %s", first, want)
	}

	dir := t.TempDir()
	line := []string{"profile", pid, "--duration", "1s", "--output", dir + "/p"}
	if !m.isLungo {
		expect(t, failed, line, "only Lungo")
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("a failed profile left %v", left)
		}
		return
	}
	cpu := ask[map[string]profileSummary](t, line...)["cpu"]
	expect(t, failed, line, "file exists")
	if graph, _ := os.ReadFile(cpu.Files[1]); cpu.Lines[0].At != want || !strings.Contains(string(graph), "Spin.poll") {
		t.Errorf("the profile is %+v, and its graph %s", cpu, graph)
	}
}

func (m machine) testDeadlock(t *testing.T) {
	pid, at := m.start(t, "Deadlock"), faults(t, "Deadlock.java")
	// The cashier may not have parked quite yet.
	for len(ask[stacks.Dump](t, "stack", pid).Deadlocks) == 0 {
		time.Sleep(100 * time.Millisecond)
	}
	first, _, _ := strings.Cut(expect(t, 0, []string{"stack", pid}), "\n\n")
	for _, want := range []string{
		`"cashier" at Deadlock.pay` + at[0] + "\n    waits for java.util.concurrent.locks.ReentrantLock", `which "auditor" holds`,
		`"auditor" at Deadlock.audit` + at[1] + "\n    waits for Deadlock$Account", `which "cashier" holds`,
	} {
		if !strings.Contains(first, want) {
			t.Errorf("the first paragraph lacks %q:\n%s", want, first)
		}
	}
}

func (m machine) testLeak(t *testing.T) {
	pid := m.start(t, "Leak")
	older := filepath.Join(t.TempDir(), "older.hprof.gz")
	number, _ := strconv.Atoi(pid)
	vm, err := process.Find(number)
	must(t, err)
	_, err = vm.Command(t.Context(), "GC.heap_dump -gz=1 "+older)
	must(t, err)

	expect(t, 0, []string{"leaks", pid}, "1. Leak$Server.history keeps", "the largest is a Leak$Request",
		"-> Leak.server", "-> Leak$Server.history", "-> java.util.ArrayList.elementData", "Duplicate strings", "Mozilla/5.0")
	if growth := ask[retain.Growth](t, "leaks", pid, "--since", older); len(growth.Fields) == 0 || growth.Fields[0].Culprit != "Leak$Server.history" {
		t.Errorf("what grew is %+v", growth.Fields)
	}
	if left, _ := filepath.Glob("/tmp/lungoctl-" + pid + "-*"); len(left) > 0 {
		t.Errorf("the dumps %v were left behind", left)
	}

	// A VM's own histogram has the true sizes.
	histogram, err := vm.Command(t.Context(), "GC.class_histogram")
	must(t, err)
	classes := ask[retain.Report](t, "leaks", older).Classes
	requests := classes[slices.IndexFunc(classes, func(c retain.ClassTotal) bool { return c.Name == "Leak$Request" })]
	var count, bytes int64
	for line := range strings.Lines(histogram) {
		if strings.HasSuffix(line, " Leak$Request\n") {
			_, err = fmt.Sscan(line, new(string), &count, &bytes)
		}
	}
	if err != nil || count == 0 || requests.Bytes/requests.Count != bytes/count {
		t.Errorf("the requests are %+v, and the VM has %d in %d bytes: %v", requests, count, bytes, err)
	}

	expect(t, 0, []string{"heap", pid}, "Heap", "256.0 MiB", "Eden", "Metaspace", "COLLECTOR", "MaxHeapSize")
	if status := ask[wire.Status](t, "heap", pid); status.Heap.Used < 30_000*1000 || status.Strings.Entries == 0 || len(status.Pauses) == 0 {
		t.Errorf("the status is %+v", status)
	}
}

func (m machine) testNoAttach(t *testing.T) {
	expect(t, failed, []string{"stack", m.start(t, "-XX:+DisableAttachMechanism", "Deadlock")}, "-XX:+DisableAttachMechanism")
}

// serve runs a console until the test ends, and returns its address.
func serve(t *testing.T, source string) string {
	t.Helper()
	read, write := io.Pipe()
	done := make(chan int)
	go func() {
		status := Run(t.Context(), []string{"console", source}, write, os.Stderr)
		_ = write.Close()
		done <- status
	}()
	t.Cleanup(func() {
		if status := <-done; status != 0 {
			t.Errorf("the console ended with status %d", status)
		}
	})
	var address string
	_, err := fmt.Fscanf(read, "Open %s", &address)
	must(t, err)
	go io.Copy(io.Discard, read) //nolint:errcheck // The rest is advice for people.
	return address
}
