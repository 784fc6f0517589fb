package diag_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/lungo-vm/lungo/internal/boot"
	"github.com/lungo-vm/lungo/internal/diag/attach"
	"github.com/lungo-vm/lungo/internal/diag/perfdata"
	"github.com/lungo-vm/lungo/internal/diag/wire"
	"github.com/lungo-vm/lungo/internal/jdk"
	"github.com/lungo-vm/lungo/internal/launcher"
)

const beVM = "LUNGO_TEST_BE_VM"

func TestMain(m *testing.M) {
	if os.Getenv(beVM) != "" {
		os.Exit(launcher.Main(os.Args[1:], boot.Run))
	}
	m.Run()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// startWorker returns the socket of a VM that runs until the test ends. A limit on the size of its
// files stands in for a disk that is nearly full.
func startWorker(t *testing.T) string {
	t.Helper()
	j, err := jdk.Find()
	must(t, err)
	classes := t.TempDir()
	must(t, exec.Command(j.Tool("javac"), "-J-XX:TieredStopAtLevel=1", "-g", "-d", classes, "testdata/Worker.java").Run())
	cmd := exec.Command("prlimit", "--fsize=1000000", os.Args[0], "-XX:+StartAttachListener", "-Xmx48m", "-cp", classes, "Worker")
	cmd.Env, cmd.Stderr = append(j.CleanEnv(), beVM+"=1"), os.Stderr
	in, err := cmd.StdinPipe()
	must(t, err)
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	socket := attach.SocketPath(perfdata.Temp, cmd.Process.Pid)
	t.Cleanup(func() {
		must(t, in.Close())
		must(t, cmd.Wait())
		if _, err := os.Lstat(socket); err == nil {
			t.Error("the socket has outlived the VM")
		}
	})
	_, err = bufio.NewReader(out).ReadString('\n')
	must(t, err)
	return socket
}

func jcmd(t *testing.T, socket, line string) string {
	t.Helper()
	c, err := net.Dial("unix", socket)
	must(t, err)
	defer c.Close()
	fmt.Fprintf(c, "1\x00jcmd\x00%s\x00\x00\x00", line)
	reply, err := io.ReadAll(c)
	must(t, err)
	return string(reply)
}

func ask[T any](t *testing.T, socket, line string) (answer T) {
	t.Helper()
	reply := jcmd(t, socket, line)
	if err := json.Unmarshal([]byte(strings.TrimPrefix(reply, "0\n")), &answer); err != nil {
		t.Fatalf("%s: %v: %.200s", line, err, reply)
	}
	return answer
}

func TestOwnCommands(t *testing.T) {
	socket := startWorker(t)
	for name, test := range map[string]func(*testing.T, string){
		"status": testStatus, "frames": testFrames, "profile": testProfile, "mistakes": testMistakes, "full disk": testFullDisk,
	} {
		t.Run(name, func(t *testing.T) { test(t, socket) })
	}
}

func testStatus(t *testing.T, socket string) {
	jcmd(t, socket, "GC.run")
	s := ask[wire.Status](t, socket, wire.StatusCommand)
	if direct := s.Areas[len(s.Areas)-1]; direct.Kind != wire.Direct || direct.Used < 1<<20 || direct.Max != 48<<20 {
		t.Errorf("direct memory: %+v", direct)
	}
	if !slices.Contains(s.Settings, wire.Setting{Name: "MaxHeapSize", Value: "50331648", Origin: "command line"}) {
		t.Errorf("settings: %+v", s.Settings)
	}
	if len(s.Pauses) == 0 || s.Pauses[len(s.Pauses)-1].Serial != s.Pauses[0].Serial+int64(len(s.Pauses)-1) || s.Collectors[1].Count < 2 {
		t.Errorf("collectors %+v, pauses %+v", s.Collectors, s.Pauses)
	}
	if s.Strings.Entries < 100 || s.Strings.Slots < s.Strings.Entries || s.Strings.Bytes < 32*s.Strings.Entries {
		t.Errorf("strings: %+v", s.Strings)
	}
}

func testFrames(t *testing.T, socket string) {
	stack := ask[wire.Frames](t, socket, wire.FramesCommand+" resting")
	i := slices.IndexFunc(stack.Frames, func(f wire.Frame) bool { return f.Method == "rest" })
	if i < 0 || stack.State != "WAITING (parking)" || stack.Frames[0].Tier != wire.Native {
		t.Fatalf("%+v", stack)
	}
	f := stack.Frames[i]
	var locals []string
	for _, v := range f.Locals {
		text, _, _ := strings.Cut(v.Text, " 0x")
		locals = append(locals, fmt.Sprint(v.Slot, " ", v.Name, "=", text))
	}
	if want := []string{"0 big=1099511627776", "2 half=0.5", `4 label="a \"label\""`, "5 numbers=int[12]"}; !slices.Equal(locals, want) {
		t.Errorf("locals %q, want %q", locals, want)
	}
	if len(f.Stack) != 1 || f.Stack[0].Text != "0x29" {
		t.Errorf("operands: %+v", f.Stack)
	}
	if !slices.Contains(f.Code, wire.Instruction{BCI: f.BCI, Text: "invokestatic Worker.block:()I"}) {
		t.Errorf("at %d of %+v", f.BCI, f.Code)
	}
	top := ask[wire.Frames](t, socket, fmt.Sprint(wire.FramesCommand, " depth=1 ", stack.ID))
	if len(top.Frames) != 1 || top.Omitted != len(stack.Frames)-1 {
		t.Errorf("by ID, to depth 1: %+v", top)
	}
}

func testProfile(t *testing.T, socket string) {
	p := ask[wire.Profile](t, socket, wire.ProfileCommand+" duration=1s interval=2ms")
	methods := map[string]string{}
	for _, s := range slices.Backward(p.CPU) {
		if len(s.Stack) > 0 {
			methods[s.Thread] = p.Locations[s.Stack[0]].Method
		}
	}
	if methods["computing"] != "compute" || methods["resting"] != "" || methods["main"] != "" {
		t.Errorf("the heaviest method of each thread: %v", methods)
	}
	if len(p.Allocations) == 0 || p.Allocations[0].Class != "[J" || p.Locations[p.Allocations[0].Stack[0]].Method != "allocate" {
		t.Errorf("allocations %+v at %+v", p.Allocations, p.Locations)
	}
}

func testMistakes(t *testing.T, socket string) {
	for line, want := range map[string]string{
		wire.FramesCommand + " nobody":       "No thread has the ID or the name 'nobody'.",
		wire.ProfileCommand + " duration=0s": "The duration must be more than 0 and at most 1h0m0s.",
		wire.ProfileCommand + " duration=5":  "Duration parsing error in command argument 'duration'. Could not parse: 5.",
	} {
		if got := jcmd(t, socket, line); got != "-1\njava.lang.IllegalArgumentException: "+want+"\n" {
			t.Errorf("%s: %q", line, got)
		}
	}
}

func testFullDisk(t *testing.T, socket string) {
	path := t.TempDir() + "/heap.hprof"
	if got := jcmd(t, socket, "GC.heap_dump "+path); !strings.HasSuffix(got, "Unable to create "+path+": File too large\n") {
		t.Errorf("got %q", got)
	}
	if _, err := os.Lstat(path); err == nil {
		t.Error("half a dump is left")
	}
}
