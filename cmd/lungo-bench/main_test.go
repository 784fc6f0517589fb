package main

import (
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lungo-vm/lungo/internal/jdk"
)

func TestStatistics(t *testing.T) {
	if odd, even := median([]float64{9, 1, 2}), median([]float64{9, 1, 2, 4}); odd != 2 || even != 3 {
		t.Errorf("medians %v and %v, want 2 and 3", odd, even)
	}
	if got := geometricMean([]float64{0.5, 8}); math.Abs(got-2) > 1e-9 {
		t.Errorf("geometric mean %v, want 2", got)
	}
}

func TestInputs(t *testing.T) {
	for input, want := range map[string]int{"java-project": 100, "maven-project": 41, "orders": 1, "sequence-diagram": 1} {
		dir, files := t.TempDir(), 0
		if err := generate("../../benchmarks/inputs/"+input+".tmpl", dir); err != nil {
			t.Fatal(err)
		}
		err := filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				files++
			}
			return err
		})
		if err != nil || files != want {
			t.Errorf("%s: %d files, want %d (%v)", input, files, want, err)
		}
	}
}

func TestWrongResultsAreNotTimed(t *testing.T) {
	const right = "mkdir out; echo a >out/file; echo sum 1 in $$ ms"
	for script, want := range map[string]string{
		right:                        "",
		right + "; echo b >out/file": "wrong result",
		right + "; echo more":        "wrong result",
		right + "; exit 3":           "exit status 3",
		"echo sum 1 in 1 ms":         "no such file",
		"true":                       "nothing matches",
	} {
		b := bench{jdk: &jdk.JDK{Home: os.DevNull}, commands: [2][]string{{"sh", "-c", right}, {"sh", "-c", script}}, scratch: t.TempDir(), runs: 1}
		_, _, err := b.measure(workload{expect: "sum", ignore: `\d+ ms`, outputs: "out"})
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", script, err, want)
		}
	}
}
