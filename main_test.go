package lungo_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"github.com/lungo-vm/lungo"
	"github.com/lungo-vm/lungo/internal/jdk"
	"github.com/lungo-vm/lungo/internal/mem"
)

// A process holds one VM, so the tests and examples share it.
var (
	vm         *lungo.VM
	fixture    *lungo.Class
	classes    string // the directory of Fixture.class
	output     capture
	processors int // GOMAXPROCS before the start
)

const (
	maxHeap = 64 << 20
	// crowdedChild, in the environment, holds classes, and selects runCrowded instead of the tests.
	crowdedChild = "LUNGO_TEST_CLASSES"
)

type capture struct {
	sync.Mutex
	text bytes.Buffer
}

func (c *capture) Write(data []byte) (int, error) {
	c.Lock()
	defer c.Unlock()
	return c.text.Write(data)
}

func (c *capture) take() string {
	c.Lock()
	defer c.Unlock()
	return string(c.text.Next(c.text.Len()))
}

// need returns a value, and panics on an error.
func need[T any](value T, err error) T {
	must(err)
	return value
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func TestMain(m *testing.M) {
	if classes = os.Getenv(crowdedChild); classes != "" {
		runCrowded()
		return
	}
	classes = need(os.MkdirTemp("", "lungo test "))
	defer os.RemoveAll(classes) //nolint:errcheck // It is in the temporary directory.
	if out, err := exec.Command(need(jdk.Find()).Tool("javac"), "-d", classes, "testdata/Fixture.java").CombinedOutput(); err != nil {
		log.Panicf("%v\n%s", err, out)
	}
	processors = runtime.GOMAXPROCS(0)
	vm = need(lungo.Start(lungo.Config{
		ClassPath: []string{classes}, MaxHeap: maxHeap, StopAfter: 200 * time.Millisecond,
		Options: append(strings.Fields(os.Getenv("LUNGO_TEST_OPTIONS")), "-Dgreeting=hello"),
		Stdin:   strings.NewReader("grüß\n"), Stdout: &output, Stderr: &output,
	}))
	fixture = need(vm.Class(context.Background(), "Fixture"))
	m.Run()
}

// runCrowded starts and closes a VM in a process whose memory is where the heap and its cards would be.
func runCrowded() {
	for _, at := range []mem.Addr{mem.HeapStart, mem.CardsStart.Plus(6 * mem.MiB)} {
		mem.Map(at, mem.Page, mem.NoAccess) //nolint:errcheck // If the place is taken, so much the better.
	}
	ctx := context.Background()
	vm := need(lungo.Start(lungo.Config{FS: os.DirFS(classes), MaxHeap: maxHeap, Stdout: os.Stdout}))
	must(vm.Main(ctx, "Fixture", "hook"))
	fmt.Println(lungo.Do(ctx, need(vm.Class(ctx, "Fixture")), "fill"))
	must(vm.Close())
	must(vm.Close())
	_, err := vm.Class(ctx, "Fixture")
	fmt.Println(err)
}

// handlers lists the handler of each signal that a program might use.
func handlers() map[syscall.Signal]uintptr {
	all := map[syscall.Signal]uintptr{}
	for _, signal := range []syscall.Signal{
		syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGPIPE, syscall.SIGCHLD, syscall.SIGUSR1, syscall.SIGUSR2, syscall.SIGXFSZ,
	} {
		var action [4]uintptr
		syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(signal), 0, uintptr(unsafe.Pointer(&action)), 8, 0, 0) //nolint:errcheck // The signals exist.
		all[signal] = action[0]
	}
	return all
}

var handlersAtStart = handlers()

func class(t testing.TB, name string) *lungo.Class { return need(vm.Class(t.Context(), name)) }

func runnable(t testing.TB, run any) *lungo.Object {
	return need(class(t, "java.lang.Runnable").Implement(t.Context(), lungo.Methods{"run": run}))
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}
