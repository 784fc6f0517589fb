// Package host finds out how much memory the process may use: the machine's, or less if a control
// group of version 1 or 2 says so.
package host

import (
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/lungo-vm/lungo/internal/mem"
)

// Memory returns the memory that the process may use.
func Memory() mem.Size {
	var info syscall.Sysinfo_t
	syscall.Sysinfo(&info) //nolint:errcheck // It fails only for a bad address.
	return groupLimit(readSmall, mem.Size(info.Totalram)*mem.Size(info.Unit))
}

// groupLimit lowers limit to that of the process's control group and of each group above it.
// A container sees its own group at the top of the tree, which the walk upward reaches too.
func groupLimit(read func(name string) string, limit mem.Size) mem.Size {
	for line := range strings.Lines(read("/proc/self/cgroup")) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		if len(fields) < 3 {
			continue
		}
		tree, file := "/sys/fs/cgroup", "memory.max"
		if slices.Contains(strings.Split(fields[1], ","), "memory") {
			tree, file = "/sys/fs/cgroup/memory", "memory.limit_in_bytes"
		} else if fields[1] != "" {
			continue
		}
		for group := path.Join("/", fields[2]); ; group = path.Dir(group) {
			if n, err := strconv.ParseUint(strings.TrimSpace(read(path.Join(tree, group, file))), 10, 64); err == nil {
				limit = min(limit, mem.Size(n))
			}
			if group == "/" {
				break
			}
		}
	}
	return limit
}

// readSmall returns the start of a file, or "". Package os would start Go's poller for it.
func readSmall(name string) string {
	fd, err := syscall.Open(name, os.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer syscall.Close(fd) //nolint:errcheck // Nothing was written.
	var buffer [4096]byte
	n, _ := syscall.Read(fd, buffer[:])
	return string(buffer[:max(n, 0)])
}
