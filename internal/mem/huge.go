package mem

import "syscall"

// HugePage is the size of a transparent huge page.
const HugePage = 2 * MiB

// PreferHugePages asks the system to back the region with huge pages, which take far fewer faults
// to fill. A system that has none ignores the request.
func (r Region) PreferHugePages() {
	syscall.RawSyscall(syscall.SYS_MADVISE, uintptr(r.Start), uintptr(r.Size()), syscall.MADV_HUGEPAGE) //nolint:errcheck // It is only advice.
}
