package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
)

// collectors pairs each of Lungo's collectors with the one of HotSpot's that it is held to.
var collectors = []struct{ own, peer string }{
	{"ConcMarkSweep", "G1"}, {"G1", "G1"}, {"Parallel", "Parallel"}, {"Serial", "Serial"},
}

// The figures of a run's pauses. The times are in milliseconds.
var pauseFigures = []string{"pauses", "total", "p99", "longest", "cpu", peakMemory}

var (
	pauseLine = regexp.MustCompile(`(?m)GC\(\d+\) Pause .* (\d+\.\d+)ms$`)
	cpuLine   = regexp.MustCompile(`User=(\d+\.\d+)s Sys=(\d+\.\d+)s`)
)

// readPauses sums up a log in the format of -Xlog:gc*.
func readPauses(log string) (cost, error) {
	number := func(digits string) float64 {
		n, _ := strconv.ParseFloat(digits, 64) // the patterns match only numbers
		return n
	}
	c := cost{}
	var pauses []float64
	for _, m := range pauseLine.FindAllStringSubmatch(log, -1) {
		pauses = append(pauses, number(m[1]))
		c["total"] += number(m[1])
	}
	if len(pauses) == 0 {
		return nil, errors.New("the log has no pause")
	}
	for _, m := range cpuLine.FindAllStringSubmatch(log, -1) {
		c["cpu"] += 1000 * (number(m[1]) + number(m[2]))
	}
	slices.Sort(pauses)
	n := len(pauses)
	c["pauses"], c["p99"], c["longest"] = float64(n), pauses[(99*n+99)/100-1], pauses[n-1]
	return c, nil
}

// comparePauses prints, for each workload and collector, what the logs of both VMs say.
func (b *bench) comparePauses(chosen []workload) error {
	fmt.Printf("%-16s %-14s", "workload", "collector")
	for _, figure := range pauseFigures {
		fmt.Printf(" %17s", figure)
	}
	fmt.Println()
	var failures []error
	for _, w := range chosen {
		if err := b.pausesOf(w); errors.As(err, new(skipped)) {
			fmt.Printf("%-16s %v\n", w.name, err)
		} else if err != nil {
			fmt.Printf("%-16s FAILED\n", w.name)
			failures = append(failures, fmt.Errorf("%s: %w", w.name, err))
		}
	}
	return errors.Join(failures...)
}

func (b *bench) pausesOf(w workload) error {
	args, err := b.prepare(w)
	if err != nil {
		return err
	}
	var results agreement
	var runs [2]map[string][]cost // by side and collector
	runs[0], runs[1] = map[string][]cost{}, map[string][]cost{}
	for round := range cmp.Or(b.runs, w.runs, defaultRuns) {
		for _, pair := range collectors {
			for side, name := range [...]string{pair.peer, pair.own} {
				if len(runs[side][name]) > round {
					continue
				}
				c, err := b.logged(w, slices.Concat(b.commands[side], []string{"-XX:+Use" + name + "GC", "-Xlog:gc*:file=gc.log::filecount=0"}, args), &results)
				if err != nil {
					return fmt.Errorf("%s, %s: %w", b.commands[side][0], name, err)
				}
				runs[side][name] = append(runs[side][name], c)
			}
		}
	}
	for _, pair := range collectors {
		fmt.Printf("%-16s %-14s", w.name, pair.own)
		peer, vm := medians(runs[0][pair.peer]), medians(runs[1][pair.own])
		for _, figure := range pauseFigures {
			fmt.Printf(" %17s", fmt.Sprintf("%s / %s", rounded(vm[figure]), rounded(peer[figure])))
		}
		fmt.Println()
	}
	return nil
}

// logged runs a command that writes gc.log.
func (b *bench) logged(w workload, command []string, results *agreement) (cost, error) {
	process, result, err := b.execute(w, command)
	if err != nil {
		return nil, err
	}
	if err := results.check(result); err != nil {
		return nil, err
	}
	log, err := os.ReadFile(b.runDir() + "/gc.log")
	if err != nil {
		return nil, err
	}
	c, err := readPauses(string(log))
	if err == nil {
		c[peakMemory] = process[peakMemory]
	}
	return c, err
}

func rounded(v float64) string {
	if v < 10 {
		return strconv.FormatFloat(v, 'g', 2, 64)
	}
	return strconv.FormatFloat(v, 'f', 0, 64)
}
