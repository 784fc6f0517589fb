package e2e

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lungo-vm/lungo/internal/jit/randprog"
)

var (
	firstSeed    = flag.Uint64("seed", 1, "the seed of the first random program")
	programCount = flag.Int("programs", 250, "how many random programs to run")
	shrinkCount  = flag.Int("shrink", 1, "how many of the failing random programs to shrink")
	extraFlags   = flag.String("flags", "", "more `options` for the VM when it compiles random programs")
)

// eager makes the optimizer take a method up while a random program is still warming up.
const eager = "-XX:+VerifyOptimizer -XX:-BackgroundCompilation -XX:Tier3InvocationThreshold=5 -XX:Tier4InvocationThreshold=30"

// Each batch runs on the baseline compiler, on the optimizer, and under the next of the stresses.
var (
	everyBatch = []string{"-XX:TieredStopAtLevel=1", eager + " -XX:Tier4BackEdgeThreshold=200"}
	stresses   = []string{
		eager + " -XX:Tier4InvocationThreshold=70 -XX:Tier4BackEdgeThreshold=10",
		eager + " -XX:DeoptimizeALot=1 -XX:GCALot=199",
		eager + " -XX:Tier4InvocationThreshold=2 -Xmx40g",
	}
)

// TestRandomPrograms holds the compilers to the interpreter's results. For a long run:
//
//	go test ./e2e -run Random -v -timeout 0 -programs 20000 -seed 1000
func TestRandomPrograms(t *testing.T) {
	const batchSize = 500
	s, failed := newSuite(t), 0
	for done := 0; done < *programCount; done += batchSize {
		programs := make([]*randprog.Program, min(batchSize, *programCount-done))
		for i := range programs {
			programs[i] = randprog.Generate(*firstSeed + uint64(done+i))
		}
		b := s.newBatch(t, programs)
		for _, options := range append(slices.Clip(everyBatch), stresses[done/batchSize%len(stresses)]) {
			options += " " + *extraFlags
			for i, got := range b.run(options) {
				if got == b.want[i] {
					continue
				}
				t.Errorf("seed %d with %s:\ngot %.2000s\nwant %s", programs[i].Seed, options, got, b.want[i])
				if failed++; failed <= *shrinkCount {
					t.Log(s.shrink(t, programs[i], options))
				}
			}
		}
		must(t, os.RemoveAll(b.dir))
		t.Logf("%d programs, %d failures", done+len(programs), failed)
	}
}

// batch is some programs, compiled, with what the interpreter makes of them.
type batch struct {
	*suite
	t     *testing.T
	dir   string
	names []string
	want  []string
}

func (s *suite) newBatch(t *testing.T, programs []*randprog.Program) *batch {
	b := &batch{suite: s, t: t, dir: t.TempDir()}
	args := []string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-nowarn", "-proc:none", "-d", b.dir}
	write := func(name, source string) {
		args = append(args, b.dir+"/"+name+".java")
		must(t, os.WriteFile(args[len(args)-1], []byte(source), 0o644))
	}
	write("Support", randprog.Support)
	for i, p := range programs {
		b.names = append(b.names, fmt.Sprint("Program", i))
		write(b.names[i], p.Source(b.names[i]))
	}
	must(t, s.tool(s.jdk.Tool("javac"), args...))
	b.want = b.run("-Xint")
	return b
}

// run returns each program's checksum, or how the VM died in it. The rest then get a new VM.
func (b *batch) run(options string) (results []string) {
	for len(results) < len(b.names) {
		left := b.names[len(results):]
		ctx, cancel := context.WithTimeout(b.t.Context(), 20*time.Second+time.Duration(len(left))*time.Second/4)
		cmd := exec.CommandContext(ctx, b.lungo, slices.Concat(strings.Fields(options), []string{"-cp", ".", "Support"}, left)...)
		var stderr strings.Builder
		cmd.Dir, cmd.Env, cmd.Stderr = b.dir, b.jdk.CleanEnv(), &stderr
		out, err := cmd.Output()
		cancel()
		for line := range strings.Lines(string(out)) {
			if strings.Trim(line, "-0123456789") == "\n" {
				results = append(results, strings.TrimSpace(line))
			}
		}
		if err != nil && options == "-Xint" {
			b.t.Fatalf("the interpreter failed after %d programs: %v\n%.2000s", len(results), err, stderr.String())
		}
		if len(results) < len(b.names) {
			results = append(results, fmt.Sprintf("%v\n%s", err, stderr.String()))
		}
	}
	return results
}

// shrink returns the source of a small program that fails as p does, by a wrong checksum or by dying.
func (s *suite) shrink(t *testing.T, p *randprog.Program, options string) string {
	outcomes := func(programs []*randprog.Program) (wrong, died []bool) {
		if len(programs) == 0 {
			return nil, nil
		}
		b := s.newBatch(t, programs)
		for i, got := range b.run(options) {
			dead := strings.Contains(got, "\n")
			wrong, died = append(wrong, got != b.want[i] && !dead), append(died, dead)
		}
		return wrong, died
	}
	wrong, died := outcomes([]*randprog.Program{p})
	if !wrong[0] && !died[0] {
		return "it does not fail alone:\n" + p.Source("Program")
	}
	return "shrunk to:\n" + p.Shrink(func(programs []*randprog.Program) []bool {
		stillWrong, stillDead := outcomes(programs)
		if died[0] {
			return stillDead
		}
		return stillWrong
	}).Source("Program")
}
