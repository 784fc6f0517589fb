// Package host finds out how much memory and how many processors the process may use: the machine's,
// or less if a control group of version 1 or 2 says so.
package host

import (
	"os"
	"path"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"github.com/lungo-vm/lungo/internal/mem"
)

// Memory returns the memory that the process may use.
func Memory() mem.Size { return memory() }

var memory = sync.OnceValue(func() mem.Size { return memoryLimit(readOwn, MachineMemory()) })

// MachineMemory returns the memory of the whole machine.
func MachineMemory() mem.Size {
	var info syscall.Sysinfo_t
	syscall.Sysinfo(&info) //nolint:errcheck // It fails only for a bad address.
	return mem.Size(info.Totalram) * mem.Size(info.Unit)
}

// IsLimited reports whether a control group holds the process to less than the machine has.
func IsLimited() bool { return Memory() < MachineMemory() || processors() < runtime.NumCPU() }

// Processors returns the processors that the process may use, unless a number is given.
func Processors(given int) int {
	if given > 0 {
		return given
	}
	return processors()
}

var processors = sync.OnceValue(func() int { return processorLimit(readOwn, runtime.NumCPU()) })

const ownGroups = "/proc/self/cgroup"

var groups = sync.OnceValue(func() string { return readSmall(ownGroups) })

func readOwn(name string) string {
	if name == ownGroups {
		return groups()
	}
	return readSmall(name)
}

type reader func(name string) string

func memoryLimit(read reader, limit mem.Size) mem.Size {
	eachGroup(read, "memory", func(group string, version int) {
		file := "/memory.max"
		if version == 1 {
			file = "/memory.limit_in_bytes"
		}
		if n := number(read(group + file)); n > 0 {
			limit = min(limit, mem.Size(n))
		}
	})
	return limit
}

func processorLimit(read reader, limit int) int {
	eachGroup(read, "cpu", func(group string, version int) {
		var quota, period string
		if version == 1 {
			quota, period = read(group+"/cpu.cfs_quota_us"), read(group+"/cpu.cfs_period_us")
		} else {
			quota, period, _ = strings.Cut(read(group+"/cpu.max"), " ")
		}
		if q, p := number(quota), number(period); q > 0 && p > 0 {
			limit = min(limit, (q+p-1)/p)
		}
	})
	return limit
}

// number returns 0 for "max" and for a file that is not there.
func number(text string) int {
	n, _ := strconv.Atoi(strings.TrimSpace(text))
	return n
}

// eachGroup visits the directory of the process's control group, and of each group above it.
// A container sees its own group at the top of the tree, which the walk upward reaches too.
func eachGroup(read reader, controller string, visit func(group string, version int)) {
	for line := range strings.Lines(read(ownGroups)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) < 3 {
			continue
		}
		tree, version := "/sys/fs/cgroup", 2
		if slices.Contains(strings.Split(fields[1], ","), controller) {
			tree, version = path.Join(tree, controller), 1
		} else if fields[1] != "" {
			continue
		}
		for group := path.Join("/", fields[2]); ; group = path.Dir(group) {
			if visit(path.Join(tree, group), version); group == "/" {
				break
			}
		}
	}
}

// readSmall returns the start of a file, or "". Package os would start Go's poller for it.
func readSmall(name string) string {
	fd, err := syscall.Open(name, os.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer syscall.Close(fd)
	var buffer [4096]byte
	n, _ := syscall.Read(fd, buffer[:])
	return string(buffer[:max(n, 0)])
}
