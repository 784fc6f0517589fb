package host

import (
	"testing"

	"github.com/lungo-vm/lungo/internal/mem"
)

func TestControlGroupsLowerTheLimits(t *testing.T) {
	const root = "/sys/fs/cgroup"
	for name, c := range map[string]struct {
		files      map[string]string
		memory     mem.Size
		processors int
	}{
		"none": {nil, 9000, 8},
		"version 2, limited from above": {map[string]string{
			"/proc/self/cgroup": "0::/a/b\n", root + "/a/b/memory.max": "max\n", root + "/a/memory.max": "500\n",
			root + "/a/b/cpu.max": "150000 100000\n", root + "/a/cpu.max": "max 100000\n",
		}, 500, 2},
		"version 1, in a container": {map[string]string{
			"/proc/self/cgroup": "5:cpu,cpuacct:/docker/x\n4:memory:/docker/x\n1:name=systemd:/\n", root + "/memory/memory.limit_in_bytes": "700\n",
			root + "/cpu/cpu.cfs_quota_us": "300000\n", root + "/cpu/cpu.cfs_period_us": "100000\n",
		}, 700, 3},
		"version 1, unlimited": {map[string]string{
			"/proc/self/cgroup": "4:memory,cpu:/\n", root + "/memory/memory.limit_in_bytes": "9223372036854771712\n",
			root + "/cpu/cpu.cfs_quota_us": "-1\n", root + "/cpu/cpu.cfs_period_us": "100000\n",
		}, 9000, 8},
	} {
		read := func(file string) string { return c.files[file] }
		if memory, processors := memoryLimit(read, 9000), processorLimit(read, 8); memory != c.memory || processors != c.processors {
			t.Errorf("%s: %d bytes and %d processors, want %d and %d", name, memory, processors, c.memory, c.processors)
		}
	}
}
