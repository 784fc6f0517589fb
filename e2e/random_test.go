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

	"github.com/lungo-vm/lungo/internal/jit/randprog"
)

var (
	firstSeed    = flag.Uint64("seed", 1, "the seed of the first random program")
	programCount = flag.Int("programs", 300, "how many random programs to run")
	shrinkCount  = flag.Int("shrink", 1, "how many of the failing random programs to shrink")
	extraFlags   = flag.String("flags", "", "more `options` for the VM when it compiles random programs")
)

// eager makes the optimizer take a method up while a random program is still warming up.
const eager = "-XX:+VerifyOptimizer -XX:-BackgroundCompilation -XX:Tier3InvocationThreshold=5 -XX:Tier4InvocationThreshold=30"

const baselineOnly = "-XX:TieredStopAtLevel=1"

// Each program runs on the baseline compiler, and on the optimizer in the one of these ways that its seed picks.
var optimized = []string{
	eager + " -XX:Tier4BackEdgeThreshold=200",
	eager + " -XX:Tier4InvocationThreshold=70 -XX:Tier4BackEdgeThreshold=10",
	eager + " -XX:Tier4InvocationThreshold=50 -XX:+UseSerialGC -Xmn1m",
	eager + " -XX:DeoptimizeALot=1 -XX:GCALot=199",
	eager + " -XX:Tier4InvocationThreshold=8 -Xmx40g",
}

// TestRandomPrograms holds the compilers to the interpreter's results. For a long run:
//
//	go test ./e2e -run Random -v -timeout 0 -programs 20000 -seed 1000
func TestRandomPrograms(t *testing.T) {
	const batchSize = 1000
	s, failed := newSuite(t), 0
	for done := 0; done < *programCount; done += batchSize {
		programs := make([]*randprog.Program, min(batchSize, *programCount-done))
		for i := range programs {
			programs[i] = randprog.Generate(*firstSeed + uint64(done+i))
		}
		b := s.newBatch(t, programs)
		for way, options := range append(slices.Clip(optimized), baselineOnly) {
			chosen := slices.DeleteFunc(slices.Clone(programs), func(p *randprog.Program) bool {
				return options != baselineOnly && p.Seed%uint64(len(optimized)) != uint64(way)
			})
			options += " " + *extraFlags
			for i, got := range b.run(chosen, options) {
				if p := chosen[i]; got != b.want[p] {
					t.Errorf("seed %d with %s:\ngot %.2000s\nwant %s", p.Seed, options, got, b.want[p])
					if failed++; failed <= *shrinkCount {
						t.Log(s.shrink(t, p, options))
					}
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
	t           *testing.T
	dir         string
	names, want map[*randprog.Program]string
}

func (s *suite) newBatch(t *testing.T, programs []*randprog.Program) *batch {
	b := &batch{suite: s, t: t, dir: t.TempDir(), names: map[*randprog.Program]string{}, want: map[*randprog.Program]string{}}
	args := []string{"-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-nowarn", "-proc:none", "-d", b.dir}
	write := func(name, source string) {
		args = append(args, b.dir+"/"+name+".java")
		must(t, os.WriteFile(args[len(args)-1], []byte(source), 0o644))
	}
	write("Support", randprog.Support)
	for i, p := range programs {
		b.names[p] = fmt.Sprint("Program", i)
		write(b.names[p], p.Source(b.names[p]))
	}
	must(t, s.tool(s.jdk.Tool("javac"), args...))
	for i, checksum := range b.run(programs, "-Xint") {
		b.want[programs[i]] = checksum
	}
	return b
}

// run returns each program's checksum, or how the VM died in it. The rest then get a new VM.
func (b *batch) run(programs []*randprog.Program, options string) (results []string) {
	for len(results) < len(programs) {
		var left []string
		for _, p := range programs[len(results):] {
			left = append(left, b.names[p])
		}
		ctx, cancel := context.WithTimeout(b.t.Context(), hangTimeout)
		cmd := exec.CommandContext(ctx, b.lungo, slices.Concat(strings.Fields(options), []string{"-cp", ".", "Support"}, left)...)
		var stderr strings.Builder
		cmd.Dir, cmd.Env, cmd.Stderr = b.dir, append(b.jdk.CleanEnv(), "GOGC=800"), &stderr // the compiler makes much garbage
		out, err := cmd.Output()
		timedOut, before := ctx.Err() != nil, len(results)
		cancel()
		for line := range strings.Lines(string(out)) {
			if strings.Trim(line, "-0123456789") == "\n" {
				results = append(results, strings.TrimSpace(line))
			}
		}
		if timedOut && len(results) > before { // only a program that takes all the time alone has hung
			continue
		}
		if err != nil && options == "-Xint" {
			b.t.Fatalf("the interpreter failed after %d programs: %v\n%.2000s", len(results), err, stderr.String())
		}
		if len(results) < len(programs) {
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
		for i, got := range b.run(programs, options) {
			dead := strings.Contains(got, "\n")
			wrong, died = append(wrong, got != b.want[programs[i]] && !dead), append(died, dead)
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
