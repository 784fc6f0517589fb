// Command lungo-bench runs real programs on Lungo and on the JDK's own HotSpot, checks
// that their results agree, and prints Lungo's time and peak memory as ratios to HotSpot's.
//
// Usage, from the root of the repository:
//
//	lungo-bench [-vm COMMAND] [-peer COMMAND] [-runs N] [-pauses] [SUITE | SUITE/NAME]...
//
// The suites are start, apps, peak, varied, gc, calls and scale. The two VMs take turns, so that a busy
// machine slows both. With -pauses it compares each collector with HotSpot's, by the logs of both.
package main

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lungo-vm/lungo/internal/jdk"
)

func main() {
	vm := flag.String("vm", "./lungo", "the `command` to measure, with any options")
	peer := flag.String("peer", "java", "the `command` to compare it with; java is the JDK's")
	var b bench
	flag.IntVar(&b.runs, "runs", 0, "counted runs of each (default: 3 to 20, by workload)")
	flag.BoolVar(&b.cold, "cold", false, "empty Lungo's cache before each run")
	flag.BoolVar(&b.trained, "peer-aot", false, "train an AOT cache for the peer, or before JDK 25 a class-data archive")
	sources := flag.String("dir", "benchmarks", "the `directory` of the workloads")
	pauses := flag.Bool("pauses", false, "compare the pauses of each collector (default suites: gc and scale)")
	flag.Parse()
	if err := b.run(*vm, *peer, *sources, *pauses, flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "lungo-bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(vm, peer, sources string, pauses bool, names []string) (err error) {
	if len(names) == 0 {
		if names = []string{"start", "apps", "peak", "varied", "gc"}; pauses {
			names = []string{"gc", "scale"}
		}
	}
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	if b.runs < 0 {
		return errors.New("-runs must be positive")
	}
	if b.jdk, err = jdk.Find(); err != nil {
		return err
	}
	for i, line := range [...]string{peer, vm} {
		if b.commands[i], err = resolve(line, b.jdk); err != nil {
			return err
		}
	}
	if b.sources, err = filepath.Abs(sources); err != nil {
		return err
	}
	if _, err := os.Stat(b.sources + "/data"); err != nil {
		return fmt.Errorf("run from the root of the repository, or give -dir: %w", err)
	}
	if b.scratch, err = os.MkdirTemp("", "lungo-bench-"); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.scratch)) }()
	if pauses {
		fmt.Printf("JDK %s. Medians, as %q / %q; times are in ms.\n\n", b.jdk.Version, vm, peer)
		return b.comparePauses(chosen)
	}
	fmt.Printf("JDK %s. Medians; a ratio is %q over %q, and lower is better.\n\n", b.jdk.Version, vm, peer)
	return b.report(chosen)
}

func choose(names []string) ([]workload, error) {
	var chosen []workload
	for _, name := range names {
		before := len(chosen)
		var known []string
		for _, w := range workloads {
			if known = append(known, w.name); name == w.name || name == path.Dir(w.name) {
				chosen = append(chosen, w)
			}
		}
		if len(chosen) == before {
			return nil, fmt.Errorf("no suite or workload %q; there are %s", name, strings.Join(known, ", "))
		}
	}
	return chosen, nil
}

// resolve splits a command, and makes it independent of the working directory.
func resolve(line string, j *jdk.JDK) (command []string, err error) {
	if command = strings.Fields(line); len(command) == 0 {
		return nil, errors.New("a command cannot be empty")
	}
	if command[0] == "java" {
		command[0] = j.Tool("java")
	}
	if command[0], err = exec.LookPath(command[0]); err != nil {
		return nil, err
	}
	command[0], err = filepath.Abs(command[0])
	return command, err
}

func (b *bench) report(chosen []workload) error {
	fmt.Printf("%-22s %9s %9s %6s %9s %9s %6s\n", "workload", "peer ms", "vm ms", "ratio", "peer MiB", "vm MiB", "ratio")
	var failures []error
	var times, sizes []float64
	for i, w := range chosen {
		switch peer, vm, err := b.measure(w); {
		case errors.As(err, new(skipped)):
			fmt.Printf("%-22s %v\n", w.name, err)
		case err != nil:
			fmt.Printf("%-22s FAILED\n", w.name)
			failures = append(failures, fmt.Errorf("%s: %w", w.name, err))
		default:
			time, size := vm[elapsed]/peer[elapsed], vm[peakMemory]/peer[peakMemory]
			times, sizes = append(times, time), append(sizes, size)
			fmt.Printf("%-22s %9.1f %9.1f %6.2f %9.0f %9.0f %6.2f\n", w.name, peer[elapsed], vm[elapsed], time, peer[peakMemory], vm[peakMemory], size)
			for _, name := range slices.Sorted(maps.Keys(vm)) {
				if name != elapsed && name != peakMemory {
					fmt.Printf("  %-20s %9.1f %9.1f %6.2f\n", name, peer[name], vm[name], vm[name]/peer[name])
				}
			}
		}
		suite := path.Dir(w.name)
		if len(times) > 0 && (i+1 == len(chosen) || path.Dir(chosen[i+1].name) != suite) {
			fmt.Printf("%-42s %6.2f %26.2f\n\n", fmt.Sprintf("%s: geometric mean of %d", suite, len(times)), geometricMean(times), geometricMean(sizes))
			times, sizes = nil, nil
		}
	}
	return errors.Join(failures...)
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func geometricMean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += math.Log(v)
	}
	return math.Exp(sum / float64(len(values)))
}
