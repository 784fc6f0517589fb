package gc

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/mem"
)

// journal writes the collector's log, in the formats of HotSpot's -Xlog.
type journal struct {
	epoch   time.Time
	on      atomic.Bool
	mu      sync.Mutex // guards outputs
	outputs []*output
	verbose bool

	// These belong to whoever runs a pause.
	id, ids    int // the current collection's number, and the next one's
	phaseStart time.Time
}

type output struct {
	flags.Log
	file     *os.File
	written  mem.Size
	rotated  int
	tagWidth int // the widest tags so far, to which later ones are padded
}

func (j *journal) open(logs []flags.Log) error {
	j.epoch = time.Now()
	for _, l := range logs {
		o := &output{Log: l, file: os.Stdout}
		if name, isFile := strings.CutPrefix(l.Output, "file="); isFile {
			name = strings.NewReplacer("%p", strconv.Itoa(os.Getpid()), "%t", j.epoch.Format("2006-01-02_15-04-05")).Replace(name)
			if err := o.create(name); err != nil {
				return flags.ConflictError("Error opening log file: " + err.Error())
			}
		} else if l.Output == "stderr" {
			o.file = os.Stderr
		}
		j.verbose = j.verbose || o.file == os.Stdout && l.Selects("gc")
		j.outputs = append(j.outputs, o)
	}
	j.on.Store(len(logs) > 0)
	return nil
}

// create starts a file. What a regular file of that name holds becomes one of the older files.
func (o *output) create(name string) (err error) {
	if info, err := os.Lstat(name); err != nil || info.Mode().IsRegular() {
		if err == nil && o.FileCount > 0 {
			os.Rename(name, name+"."+strconv.Itoa(o.rotated%o.FileCount)) //nolint:errcheck,gosec // Then it is overwritten.
			o.rotated++
		}
	} else {
		o.FileCount = 0
	}
	o.written = 0
	o.file, err = os.Create(name) //nolint:gosec // The user names the file.
	return err
}

// SetVerbose implements heap.Monitor.
func (c *core) SetVerbose(on bool) {
	j := &c.log
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.verbose == on {
		return
	}
	if j.verbose = on; on && !slices.ContainsFunc(j.outputs, func(o *output) bool { return o.file == os.Stdout && o.Selects("gc") }) {
		j.outputs = append(j.outputs, &output{Log: flags.GCLog(), file: os.Stdout})
		j.on.Store(true)
	}
}

// Verbose implements heap.Monitor.
func (c *core) Verbose() bool {
	c.log.mu.Lock()
	defer c.log.mu.Unlock()
	return c.log.verbose
}

// print writes a line under tags such as "gc,heap".
func (j *journal) print(tags, format string, args ...any) {
	if !j.on.Load() {
		return
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, o := range j.outputs {
		if !o.Selects(strings.Split(tags, ",")...) || tags == "gc" && o.file == os.Stdout && !j.verbose {
			continue
		}
		var line []byte
		for _, name := range o.Decorators {
			line = append(line, "["+j.decoration(o, name, tags)+"]"...)
		}
		if len(line) > 0 {
			line = append(line, ' ')
		}
		n, _ := o.file.Write(append(fmt.Appendf(line, format, args...), '\n')) // a log must not stop the program
		if o.written += mem.Size(n); strings.HasPrefix(o.Output, "file=") && o.FileCount > 0 && o.FileSize > 0 && o.written >= o.FileSize {
			full := o.file
			if o.create(full.Name()) != nil {
				o.file = full
			} else {
				full.Close() //nolint:errcheck,gosec // As above.
			}
		}
	}
}

func (j *journal) decoration(o *output, name, tags string) string {
	const stamp = "2006-01-02T15:04:05.000-0700"
	switch now := time.Now(); name {
	case "time":
		return now.Format(stamp)
	case "utctime":
		return now.UTC().Format(stamp)
	case "uptime":
		return fmt.Sprintf("%.3fs", now.Sub(j.epoch).Seconds())
	case "timemillis":
		return fmt.Sprint(now.UnixMilli(), "ms")
	case "uptimemillis":
		return fmt.Sprint(now.Sub(j.epoch).Milliseconds(), "ms")
	case "timenanos":
		return fmt.Sprint(now.UnixNano(), "ns")
	case "uptimenanos":
		return fmt.Sprint(now.Sub(j.epoch).Nanoseconds(), "ns")
	case "hostname":
		host, _ := os.Hostname()
		return host
	case "pid":
		return strconv.Itoa(os.Getpid())
	case "tid":
		return strconv.Itoa(syscall.Gettid())
	case "level":
		return "info"
	default:
		o.tagWidth = max(o.tagWidth, len(tags))
		return fmt.Sprintf("%-*s", o.tagWidth, tags)
	}
}

func (j *journal) nextID() int {
	j.ids++
	return j.ids - 1
}

// detail writes a line about the current pause.
func (j *journal) detail(tags, format string, args ...any) {
	if j.on.Load() {
		j.print(tags, "GC(%d) %s", j.id, fmt.Sprintf(format, args...))
	}
}

// phase logs the part of a pause that has just ended.
func (j *journal) phase(name string) {
	j.detail("gc,phases", "%s %.3fms", name, millis(time.Since(j.phaseStart)))
	j.phaseStart = time.Now()
}

func millis(d time.Duration) float64 { return d.Seconds() * 1000 }

// cpuTimes returns the time that the process has run, in its own code and in the kernel. It counts
// whole ticks, so that the log's two decimals add up to the truth even when every pause is short.
func cpuTimes() (user, system time.Duration) {
	var usage syscall.Rusage
	syscall.Getrusage(syscall.RUSAGE_SELF, &usage) //nolint:errcheck,gosec // It fails only for bad arguments.
	const tick = 10 * time.Millisecond
	return time.Duration(usage.Utime.Nano()).Truncate(tick), time.Duration(usage.Stime.Nano()).Truncate(tick)
}

func (c *core) logStart() {
	if !c.log.on.Load() {
		return
	}
	c.log.print("gc", "Using %s", c.names.collector)
	c.log.print("gc,init", "Heap Initial Capacity: %dM", c.Usage().Committed/mem.MiB)
	c.log.print("gc,init", "Heap Max Capacity: %dM", c.limits.maxHeap/mem.MiB)
	c.log.print("gc,init", "Parallel Workers: %d", c.gang.size)
	c.mutators.AtExit(func() {
		for _, line := range c.Describe() {
			c.log.print("gc,heap,exit", "%s", line)
		}
	})
}
