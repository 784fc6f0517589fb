package passes

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/irtest"
)

var (
	update   = flag.Bool("update", false, "rewrite the second half of the files in testdata")
	programs = flag.Uint64("programs", 1000, "how many random programs to run")
	first    = flag.Uint64("first", 0, "the seed of the first random program")
)

func TestOrder(t *testing.T) {
	for i, p := range passes {
		if p.after != "" && !slices.ContainsFunc(passes[:i], func(earlier pass) bool { return earlier.name == p.after }) {
			t.Errorf("%s comes before %s", p.name, p.after)
		}
	}
}

var name = regexp.MustCompile(`\b(v|b|object)\d+\b`)

// renumbered names values and blocks in the order in which a text mentions them.
func renumbered(text string) string {
	names, counts := map[string]string{}, map[string]int{}
	return name.ReplaceAllStringFunc(text, func(old string) string {
		if sort := strings.TrimRight(old, "0123456789"); names[old] == "" {
			names[old] = fmt.Sprint(sort, counts[sort])
			counts[sort]++
		}
		return names[old]
	})
}

// TestGolden runs the passes that a file's name lists before its dash. A file whose name has
// "failed" in it is optimized as if each speculation had failed before.
func TestGolden(t *testing.T) {
	const divider = "# becomes\n"
	files, _ := filepath.Glob("testdata/*.ir")
	if len(files) == 0 {
		t.Fatal("no files in testdata")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			before, want, _ := strings.Cut(string(text), divider)
			f, err := irtest.Sample().Parse(before)
			if err != nil {
				t.Fatal(err)
			}
			list, _, _ := strings.Cut(filepath.Base(file), "-")
			others := slices.DeleteFunc(Names(), func(name string) bool { return slices.Contains(strings.Split(list, "+"), name) })
			if err := Run(f, Options{Disabled: others, Verify: true, HasFailed: func(ir.Trap) bool { return strings.Contains(file, "failed") }}); err != nil {
				t.Fatal(err)
			}
			if got := renumbered(f.String()); *update {
				if err := os.WriteFile(file, []byte(before+divider+got), 0o600); err != nil {
					t.Fatal(err)
				}
			} else if got != want {
				t.Errorf("got:\n%s", got)
			}
		})
	}
}

func optimized(t *testing.T, seed uint64, o Options) *ir.Func {
	t.Helper()
	f := generate(seed).f
	f.Analyze()
	f.Clean()
	if o.Verify = true; testing.Verbose() && *programs == 1 {
		o.DumpAfter, o.Dump = []string{"all"}, os.Stdout
	}
	o.Disabled = append(slices.Clip(o.Disabled), "vectorize") // the evaluator has no vectors
	if err := Run(f, o); err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	return f
}

func TestPrintedGraphsParse(t *testing.T) {
	for seed := range uint64(50) {
		text := optimized(t, seed, Options{}).String()
		f, err := irtest.Sample().Parse(text)
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if renumbered(text) != renumbered(f.String()) {
			t.Fatalf("seed %d:\n%s\nis read as\n%v", seed, text, f)
		}
	}
}

// TestRandomPrograms compares what a program does before and after the passes, or a random choice
// of them, with deoptimization at random safepoints. To see one: -v -programs 1 -first SEED.
func TestRandomPrograms(t *testing.T) {
	var seed uint64
	defer func() {
		if problem := recover(); problem != nil {
			panic(fmt.Sprint("seed ", seed, ": ", problem))
		}
	}()
	for seed = *first; seed < *first+*programs; seed++ {
		r, original, failed := rand.New(rand.NewPCG(seed, 4)), generate(seed), map[ir.Trap]bool{}
		o := Options{HasFailed: func(trap ir.Trap) bool { return failed[trap] }}
		if seed%4 == 3 {
			o.Disabled = slices.DeleteFunc(Names(), func(string) bool { return r.IntN(3) > 0 })
		}
		f := optimized(t, seed, o)
		for input := range uint64(10) {
			want := run(original, original.f, seed+input, -1).log
			if want[0] == outOfFuel {
				continue
			}
			got := run(original, f, seed+input, pick(r, -1, 1+r.IntN(8)))
			if got.log[0] != outOfFuel && !slices.Equal(got.log, want) {
				t.Fatalf("seed %d, input %d:\ngot  %q\nwant %q", seed, input, got.log, want)
			}
			for _, trap := range got.failed {
				if trap.Reason == ir.Hoisted || trap.Reason == ir.Widened {
					if failed[trap] {
						t.Fatalf("seed %d: %v fails again", seed, trap)
					}
					failed[trap] = true
					f = optimized(t, seed, o)
				}
			}
		}
	}
}
