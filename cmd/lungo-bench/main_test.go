package main

import (
	"io/fs"
	"maps"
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

func TestPausesAreReadFromALog(t *testing.T) {
	got, err := readPauses(`[0.1s][info][gc,start] GC(0) Pause Young (Normal) (G1 Evacuation Pause)
[0.1s][info][gc,phases] GC(0)   Evacuate Collection Set: 1.4ms
[0.1s][info][gc] GC(0) Pause Young (Normal) (G1 Evacuation Pause) 19M->17M(380M) 1.500ms
[0.1s][info][gc,cpu] GC(0) User=0.25s Sys=0.50s Real=0.00s
[0.2s][info][gc] GC(1) Pause Remark 20M->20M(380M) 0.250ms
[0.3s][info][gc] GC(1) Concurrent Mark Cycle 90.000ms
` + strings.Repeat("GC(2) Pause Full (System.gc()) 9M->1M(10M) 0.125ms\n", 98))
	if want := (cost{"pauses": 100, "total": 14, "p99": 0.25, "longest": 1.5, "cpu": 750}); err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	if _, err := readPauses("Using G1\n"); err == nil {
		t.Error("a log without pauses was accepted")
	}
}

func TestMetricsAreMeasuredAndNotCompared(t *testing.T) {
	says := func(ms string) []string { return []string{"sh", "-c", "echo sum; echo metric time_ms " + ms} }
	b := bench{jdk: &jdk.JDK{Home: os.DevNull}, commands: [2][]string{says("8"), says("2.5")}, scratch: t.TempDir(), runs: 1}
	if peer, vm, err := b.measure(workload{expect: timesItself}); err != nil || peer[elapsed] != 8 || vm[elapsed] != 2.5 {
		t.Errorf("got %v, %v and %v", peer, vm, err)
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
