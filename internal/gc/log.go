package gc

import (
	"fmt"
	"time"

	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

// journal writes the lines of -verbose:gc.
type journal struct {
	on    bool
	epoch time.Time
	count int
}

func (j *journal) open(o *flags.Options, collector string) {
	j.on, j.epoch = o.VerboseGC, time.Now()
	j.print("Using %s", collector)
}

func (j *journal) print(format string, args ...any) {
	if j.on {
		fmt.Printf("[%.3fs][info][gc] %s\n", time.Since(j.epoch).Seconds(), fmt.Sprintf(format, args...))
	}
}

func (j *journal) pause(kind, cause string, before, after heap.Usage, took time.Duration) {
	j.print("GC(%d) Pause %s (%s) %dM->%dM(%dM) %.3fms", j.count, kind, cause,
		before.Used/mem.MiB, after.Used/mem.MiB, after.Committed/mem.MiB, took.Seconds()*1000)
	j.count++
}
