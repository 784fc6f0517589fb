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
	"strings"
	"syscall"
	"time"

	"github.com/lungo-vm/lungo/internal/jdk"
)

const runTimeout = 5 * time.Minute

type bench struct {
	jdk      *jdk.JDK
	commands [2][]string // the peer's, then that of the VM to measure
	sources  string      // the benchmarks directory
	scratch  string
	runs     int
}

// cost is the wall time and the peak resident memory of a process.
type cost struct{ ms, mib float64 }

// measure runs a workload on both VMs in turn. The first round, which fills the
// system's file cache, is checked but not counted.
func (b *bench) measure(w workload) (peer, vm cost, err error) {
	args, err := b.prepare(w)
	if err != nil {
		return peer, vm, err
	}
	var times, sizes [2][]float64
	var want []string
	for range 1 + cmp.Or(b.runs, w.runs, 5) {
		for side, command := range b.commands {
			c, got, err := b.execute(w, slices.Concat(command, args))
			if err == nil && want != nil {
				err = compare(got, want)
			}
			if err != nil {
				return peer, vm, fmt.Errorf("%s: %w", command[0], err)
			}
			want = got
			times[side], sizes[side] = append(times[side], c.ms), append(sizes[side], c.mib)
		}
	}
	return cost{median(times[0][1:]), median(sizes[0][1:])}, cost{median(times[1][1:]), median(sizes[1][1:])}, nil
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
	dir := b.scratch + "/run"
	if err := emptyDir(dir); err != nil {
		return c, nil, err
	}
	ctx, cancel := context.WithTimeout(context.Background(), runTimeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, command[0], command[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, b.jdk.CleanEnv(), &stdout, &stderr, time.Second
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return c, nil, fmt.Errorf("%w\n%.1500s", cmp.Or(ctx.Err(), err), stderr.String())
	}
	// Linux counts the parent's peak in the child's, so this program has to stay smaller than a VM.
	c = cost{time.Since(start).Seconds() * 1000, float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024}

	out := stdout.String()
	if !regexp.MustCompile(w.expect).MatchString(out) {
		return c, nil, fmt.Errorf("wrong result: nothing matches %q", w.expect)
	}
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
