// Package process talks to a running Java VM as the JDK's tools do: it reads the VM's perf-data
// file, and sends commands to its attach socket. The VM may be Lungo or HotSpot, and may run in a
// container.
//
// Reading counters never disturbs a VM. The first command may need a SIGQUIT, which would end most
// other programs, so it is sent only to a process that has loaded a VM and handles the signal.
package process

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// VM is a process that runs a Java VM.
type VM struct {
	PID int
	// inner is its ID in its own namespace, after which its files are named.
	inner string
}

// Find returns the VM that a process runs.
func Find(pid int) (*VM, error) {
	v := &VM{PID: pid}
	status, err := v.procStatus()
	if err != nil {
		return nil, err
	}
	if group := status["Tgid"]; group != strconv.Itoa(pid) {
		return nil, fmt.Errorf("%d is a thread of process %s", pid, group)
	}
	v.inner = strconv.Itoa(pid)
	if ids := strings.Fields(status["NSpid"]); len(ids) > 0 {
		v.inner = ids[len(ids)-1]
	}
	// A perf-data file proves nothing: it may be left from a killed VM that had the same ID.
	maps, err := os.ReadFile(v.proc("maps"))
	switch {
	case errors.Is(err, fs.ErrPermission):
		return nil, fmt.Errorf("process %d belongs to another user; run lungoctl as that user", pid)
	case err != nil:
		return nil, err
	case !bytes.Contains(maps, []byte("libjvm.so")):
		return nil, fmt.Errorf("process %d (%s) is not a Java VM", pid, status["Name"])
	}
	return v, nil
}

// All returns the VMs that this user may inspect, in the order of their IDs.
func All() []*VM {
	entries, _ := os.ReadDir("/proc") // without it, none can be inspected
	var vms []*VM
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			if v, err := Find(pid); err == nil {
				vms = append(vms, v)
			}
		}
	}
	slices.SortFunc(vms, func(a, b *VM) int { return a.PID - b.PID })
	return vms
}

func (v *VM) proc(name string) string { return fmt.Sprint("/proc/", v.PID, "/", name) }

// temp returns a path in the VM's own /tmp.
func (v *VM) temp(name string) string { return v.proc("root/tmp/" + name) }

func (v *VM) procStatus() (map[string]string, error) {
	text, err := os.ReadFile(v.proc("status"))
	if err != nil {
		return nil, fmt.Errorf("there is no process %d", v.PID)
	}
	status := map[string]string{}
	for line := range strings.Lines(string(text)) {
		key, value, _ := strings.Cut(line, ":")
		status[key] = strings.TrimSpace(value)
	}
	return status, nil
}

// Summary is what can be learned about a VM without attaching to it. Without perf data, it has
// only the ID, the resident memory, and the whole command line.
type Summary struct {
	PID       int           `json:"pid"`
	VM        string        `json:"vm"`
	Java      string        `json:"java"`
	Uptime    time.Duration `json:"uptime"`
	Resident  int64         `json:"resident"`
	HeapUsed  int64         `json:"heapUsed"`
	Threads   int64         `json:"threads"`
	Command   string        `json:"command"`
	Arguments string        `json:"vmArguments"`
}

// Summary describes the VM.
func (v *VM) Summary() Summary {
	c, err := v.Counters()
	s := Summary{
		PID: v.PID, VM: c.Texts["java.property.java.vm.name"], Java: c.Texts["java.property.java.version"],
		Uptime: time.Duration(c.nanoseconds("sun.os.hrt.ticks")), HeapUsed: c.status().Heap.Used,
		Threads: c.Numbers["java.threads.live"], Command: c.Texts["sun.rt.javaCommand"], Arguments: c.Texts["java.rt.vmArgs"],
	}
	if err != nil {
		line, _ := os.ReadFile(v.proc("cmdline"))
		s.Command = strings.TrimSpace(strings.ReplaceAll(string(line), "\x00", " "))
	}
	status, _ := v.procStatus()
	s.Resident = leadingNumber(status["VmRSS"]) << 10
	return s
}

// Summaries describes several VMs.
func Summaries(vms []*VM) []Summary {
	summaries := make([]Summary, len(vms))
	for i, v := range vms {
		summaries[i] = v.Summary()
	}
	return summaries
}

// leadingNumber returns the number that is the first word of s, or else 0.
func leadingNumber(s string) int64 {
	word, _, _ := strings.Cut(strings.TrimSpace(s), " ")
	n, _ := strconv.ParseInt(word, 10, 64)
	return n
}

// Task is a thread as the kernel sees it.
type Task struct {
	Name string
	CPU  time.Duration
}

// Tasks returns all threads by their IDs in the VM's namespace, which thread dumps call nid.
func (v *VM) Tasks() (map[int64]Task, error) {
	entries, err := os.ReadDir(v.proc("task"))
	if err != nil {
		return nil, fmt.Errorf("process %d has ended", v.PID)
	}
	tasks := map[int64]Task{}
	for _, entry := range entries {
		id := entry.Name()
		stat, _ := os.ReadFile(v.proc("task/" + id + "/stat"))
		open, end := bytes.IndexByte(stat, '('), bytes.LastIndexByte(stat, ')')
		fields := strings.Fields(string(stat[end+1:]))
		const userTime, systemTime, tick = 11, 12, 10 * time.Millisecond // see proc_pid_stat(5)
		if open < 0 || len(fields) <= systemTime {
			continue // it has just ended
		}
		if v.inner != strconv.Itoa(v.PID) {
			status, _ := (&VM{PID: int(leadingNumber(id))}).procStatus()
			id = status["NSpid"][strings.LastIndexByte(status["NSpid"], '\t')+1:]
		}
		ticks := leadingNumber(fields[userTime]) + leadingNumber(fields[systemTime])
		tasks[leadingNumber(id)] = Task{Name: string(stat[open+1 : end]), CPU: time.Duration(ticks) * tick}
	}
	return tasks, nil
}
