package e2e

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/lungo-vm/lungo/internal/jdk"

	// With these linked in, a change to the VM voids go test's cached result.
	_ "github.com/lungo-vm/lungo/internal/boot"
	_ "github.com/lungo-vm/lungo/internal/launcher"
)

var (
	update   = flag.Bool("update", false, "record the output of the JDK's own java, instead of testing")
	thorough = flag.Bool("thorough", false, "run each case that names no modes in every tier, which takes much longer")
	vm       = flag.String("vm", "", "test this `program`, instead of building lungo")
)

const (
	recordedRelease = 17
	hangTimeout     = 3 * time.Minute
)

type mode struct {
	name  string
	flags []string
}

var modes = []mode{
	{"default", nil},
	{"interpreted", []string{"-Xint"}},
	{"compiled", []string{"-Xcomp", "-XX:+VerifyHeap"}},
	{"stress", []string{"-XX:GCALot=499", "-XX:Tier3InvocationThreshold=100",
		"-XX:Tier4InvocationThreshold=200", "-XX:Tier4BackEdgeThreshold=1000", "-XX:DeoptimizeALot=5"}},
	{"optimized", []string{"-XX:+OptimizeAll", "-XX:+VerifyOptimizer"}},
	{"serial", []string{"-XX:+UseSerialGC"}},
	{"parallel", []string{"-XX:+UseParallelGC"}},
	{"cms", []string{"-XX:+UseConcMarkSweepGC"}},
	{"g1", []string{"-XX:+UseG1GC"}},
}

// modesOf returns the modes of a case that names none. A group has those that say most for their time.
func modesOf(group string) []string {
	const tiers = "default interpreted compiled stress"
	switch {
	case *thorough, group == "jit":
		return strings.Fields(tiers + " optimized")
	case group == "launcher", group == "tools":
		return []string{"default"}
	case group == "agents", group == "library", group == "threads":
		return []string{"default", "stress"}
	}
	return strings.Fields(tiers)
}

type suite struct {
	jdk      *jdk.JDK
	lungo    string
	testdata string
	scratch  string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newSuite(t *testing.T) *suite {
	t.Helper()
	s := &suite{lungo: *vm, scratch: t.TempDir()}
	t.Setenv("LUNGO_CACHE", s.scratch+"/cache")
	var err error
	s.jdk, err = jdk.Find()
	must(t, err)
	s.testdata, err = filepath.Abs("testdata")
	must(t, err)
	if *update && s.jdk.Release != recordedRelease {
		t.Fatalf("-update needs JDK %d, not %s", recordedRelease, s.jdk.Home)
	}
	if s.lungo == "" {
		s.lungo = s.scratch + "/lungo"
		must(t, s.tool("go", "build", "-o", s.lungo, "../cmd/lungo"))
	}
	return s
}

func TestCases(t *testing.T) {
	s := newSuite(t)
	dirs, err := os.ReadDir(s.testdata)
	must(t, err)
	for _, dir := range dirs {
		if dir.Name() == "lib" {
			continue
		}
		t.Run(dir.Name(), func(t *testing.T) {
			t.Parallel()
			g := s.readGroup(t, filepath.Join(s.testdata, dir.Name()))
			for _, c := range g.cases {
				for _, run := range c.runs() {
					t.Run(run.name+run.variant, func(t *testing.T) {
						t.Parallel()
						s.test(t, g, run)
					})
				}
			}
		})
	}
}

func (s *suite) test(t *testing.T, g *group, c *testCase) {
	if missing := c.lacks(); missing != "" {
		if os.Getenv("CI") != "" {
			t.Fatalf("needs %s", missing)
		}
		t.Skipf("needs %s", missing)
	}
	must(t, g.build())
	if *update {
		reference := s.jdk.Tool("java")
		if c.lungoOnly {
			reference = s.lungo
		}
		got := s.run(t, g, c, reference)
		must(t, os.WriteFile(c.recorded(".out"), []byte(got.stdout), 0o644))
		if c.stderr {
			must(t, os.WriteFile(c.recorded(".err"), []byte(got.stderr), 0o644))
		}
		return
	}
	want, err := c.recordedOutput()
	mayAsk := s.jdk.Release != recordedRelease && !c.lungoOnly
	if err != nil && !mayAsk {
		t.Fatalf("%v; record it with -update", err)
	}
	wanted := c.modes
	if wanted == nil {
		wanted = modesOf(filepath.Base(g.dir))
	}
	for _, m := range modes {
		if !slices.Contains(wanted, m.name) || testing.Short() && m.flags != nil {
			continue
		}
		t.Run(m.name, func(t *testing.T) {
			got := s.run(t, g, c, s.lungo, m.flags...)
			if mayAsk && (got.stdout != want.stdout || c.stderr && got.stderr != want.stderr) {
				want, mayAsk = s.run(t, g, c, s.jdk.Tool("java")), false
			}
			if problem := difference(got.stdout, want.stdout); problem != "" {
				t.Errorf("standard output, %s\nstandard error:\n%.4000s", problem, got.stderr)
			}
			if problem := difference(got.stderr, want.stderr); c.stderr && problem != "" {
				t.Errorf("standard error, %s", problem)
			}
		})
	}
}

type output struct{ stdout, stderr string }

func (c *testCase) recordedOutput() (output, error) {
	stdout, err := os.ReadFile(c.recorded(".out"))
	var stderr []byte
	if err == nil && c.stderr {
		stderr, err = os.ReadFile(c.recorded(".err"))
	}
	return output{string(stdout), string(stderr)}, err
}

// run runs a case on a VM, in a process group that does not outlive it, and holds it to its own directives.
func (s *suite) run(t *testing.T, g *group, c *testCase, vm string, flags ...string) output {
	t.Helper()
	dir := t.TempDir()
	java := slices.Concat([]string{vm}, flags, c.flags)
	command := []string{"bash", c.path}
	if !c.isScript() {
		command = slices.Concat(java, []string{"-cp", strings.Join(append([]string{g.classes}, c.classPath...), ":"), c.name})
		if c.native != nil {
			command = slices.Insert(command, 1, "-Djava.library.path="+g.classes)
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), hangTimeout)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := exec.CommandContext(ctx, command[0], slices.Concat(command[1:], c.args)...)
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = t.TempDir(), &stdout, &stderr, 5*time.Second
	cmd.Env = append(s.jdk.CleanEnv(), "JAVA="+dir+"/java", "CLASSES="+g.classes, "LIB="+s.testdata+"/lib")
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}

	syscall.ForkLock.RLock() // a fork would inherit the script while it is open for writing, and then it could not run
	err := os.WriteFile(dir+"/java", []byte("#!/bin/sh\nexec "+shellWords(java)+` "$@"`+"\n"), 0o755)
	syscall.ForkLock.RUnlock()
	must(t, err)
	must(t, cmd.Start())
	err = cmd.Wait()
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // fails when, as usual, nothing is left

	got := output{stdout.String(), stderr.String()}
	var problem string
	switch {
	case ctx.Err() != nil:
		problem = "still running after " + hangTimeout.String()
	case cmd.ProcessState.ExitCode() != c.exit:
		problem = fmt.Sprintf("%v, want exit status %d (%v)", cmd.ProcessState, c.exit, err)
	case got.stdout == "" || strings.Contains(got.stdout, ": FAILED\n"):
		problem = "printed nothing, or a failure"
	default:
		return got
	}
	t.Fatalf("%s: %s\nstandard output:\n%s\nstandard error:\n%.4000s", shellWords(cmd.Args), problem, got.stdout[max(0, len(got.stdout)-4000):], got.stderr)
	return got
}

func shellWords(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}

// difference describes the first line at which two texts part, if they do.
func difference(got, want string) string {
	gotLines, wantLines := append(strings.SplitAfter(got, "\n"), "(the end)"), append(strings.SplitAfter(want, "\n"), "(the end)")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			return fmt.Sprintf("line %d:\n got %.500q\nwant %.500q", i+1, gotLines[i], wantLines[i])
		}
	}
	return ""
}
