package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/lungo-vm/lungo/internal/jdk"
)

const (
	runTimeout  = 10 * time.Minute
	defaultRuns = 5
)

type bench struct {
	cold, trained bool
	jdk           *jdk.JDK
	commands      [2][]string // the peer's, then that of the VM to measure
	sources       string      // the benchmarks directory
	scratch       string
	runs          int
}

func (b *bench) runDir() string { return b.scratch + "/run" }

// cost holds the figures of a run by name.
type cost map[string]float64

// Every run has these figures. The time is the process's, unless the program reports another.
const (
	elapsed    = "time_ms"
	peakMemory = "MiB"
)

// A program reports a figure in a line of this form, which is no part of its result.
var metricLine = regexp.MustCompile(`(?m)^metric (\w+) (\S+)\n`)

func medians(runs []cost) cost {
	middle := cost{}
	for name := range runs[0] {
		var values []float64
		for _, c := range runs {
			values = append(values, c[name])
		}
		middle[name] = median(values)
	}
	return middle
}

// measure runs a workload on both VMs in turn. Unless the program times itself, two first rounds, which
// fill the system's file cache and Lungo's, are checked but not counted.
func (b *bench) measure(w workload) (peer, vm cost, err error) {
	args, err := b.prepare(w)
	if err != nil {
		return nil, nil, err
	}
	commands := b.commands
	if err := os.RemoveAll(b.cacheDir()); err != nil {
		return nil, nil, err
	}
	if b.trained {
		if commands[0], err = b.train(w, args); err != nil {
			return nil, nil, err
		}
	}
	uncounted := 2
	if w.expect == timesItself {
		uncounted = 0
	}
	var runs [2][]cost
	var results agreement
	for range uncounted + cmp.Or(b.runs, w.runs, defaultRuns) {
		for side, command := range commands {
			c, result, err := b.execute(w, slices.Concat(command, args))
			if err == nil {
				err = results.check(result)
			}
			if err != nil {
				return nil, nil, fmt.Errorf("%s: %w", command[0], err)
			}
			runs[side] = append(runs[side], c)
		}
	}
	return medians(runs[0][uncounted:]), medians(runs[1][uncounted:]), nil
}

// agreement holds every result to the first.
type agreement struct{ first []string }

func (a *agreement) check(result []string) error {
	if a.first == nil {
		a.first = result
	}
	return compare(result, a.first)
}

func compare(got, want []string) error {
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] {
			return fmt.Errorf("wrong result: %.200q, not %.200q", got[i], want[i])
		}
	}
	if len(got) != len(want) {
		return fmt.Errorf("wrong result: %d lines and files, not %d", len(got), len(want))
	}
	return nil
}

// execute runs a command in an empty directory. The result is its lines of output, then its files' digests.
func (b *bench) execute(w workload, command []string) (c cost, result []string, err error) {
	dir := b.runDir()
	if err := emptyDir(dir); err != nil {
		return c, nil, err
	}
	if b.cold {
		if err := os.RemoveAll(b.cacheDir()); err != nil {
			return c, nil, err
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), runTimeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, append(b.jdk.CleanEnv(), "LUNGO_CACHE="+b.cacheDir()), &stdout, &stderr, time.Second
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return c, nil, fmt.Errorf("%w\n%.1500s", cmp.Or(ctx.Err(), err), stderr.String())
	}
	// Linux counts the parent's peak in the child's, so this program has to stay smaller than a VM.
	c = cost{elapsed: time.Since(start).Seconds() * 1000, peakMemory: float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024}

	out := stdout.String()
	if !regexp.MustCompile(w.expect).MatchString(out) {
		return c, nil, fmt.Errorf("wrong result: nothing matches %q", w.expect)
	}
	for _, m := range metricLine.FindAllStringSubmatch(out, -1) {
		if c[m[1]], err = strconv.ParseFloat(m[2], 64); err != nil {
			return c, nil, fmt.Errorf("metric %s: %w", m[1], err)
		}
	}
	out = metricLine.ReplaceAllString(out, "")
	if w.ignore != "" {
		out = regexp.MustCompile(w.ignore).ReplaceAllString(out, "")
	}
	result = strings.Split(out, "\n")
	if w.outputs != "" {
		files := os.DirFS(dir)
		err = fs.WalkDir(files, w.outputs, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			content, err := fs.ReadFile(files, name)
			result = append(result, fmt.Sprintf("%s %x", name, sha256.Sum256(content)))
			return err
		})
	}
	return c, result, err
}

func emptyDir(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.Mkdir(dir, 0o755)
}

func (b *bench) cacheDir() string { return b.scratch + "/cache" }

// train runs the peer once, and returns the command that uses what it has saved.
func (b *bench) train(w workload, args []string) ([]string, error) {
	archive := b.scratch + "/peer-archive"
	write, read := "-XX:ArchiveClassesAtExit=", []string{"-XX:SharedArchiveFile=" + archive, "-Xshare:on", "-Xlog:disable"}
	if b.jdk.Release >= 25 {
		write, read = "-XX:AOTCacheOutput=", []string{"-XX:AOTCache=" + archive, "-XX:AOTMode=on", "-Xlog:disable"}
	}
	if err := os.RemoveAll(archive); err != nil {
		return nil, err
	}
	_, _, err := b.execute(w, slices.Concat(b.commands[0], []string{write + archive}, args))
	return slices.Concat(b.commands[0], read), err
}
