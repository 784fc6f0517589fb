package machine

import (
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"github.com/ebitengine/purego"
)

// LibC is a function of the C library that takes and returns integers. It is looked up on first use.
type LibC struct {
	Name    string
	address atomic.Uintptr
}

// Address returns the address of the function.
func (f *LibC) Address() uintptr {
	address := f.address.Load()
	if address == 0 {
		var err error
		if address, err = purego.Dlsym(purego.RTLD_DEFAULT, f.Name); err != nil {
			panic("the C library has no " + f.Name)
		}
		f.address.Store(address)
	}
	return address
}

// Call calls the function. No argument may point into Go's memory.
func (f *LibC) Call(args ...uintptr) uintptr {
	result, _, _ := purego.SyscallN(f.Address(), args...)
	return result
}

// NameThread names the calling OS thread. The system keeps the first 15 bytes.
func NameThread(name string) {
	var text [16]byte
	copy(text[:len(text)-1], name)
	syscall.RawSyscall(syscall.SYS_PRCTL, syscall.PR_SET_NAME, uintptr(unsafe.Pointer(&text)), 0) //nolint:errcheck // It cannot fail.
}

// ThreadCPUTime returns the processor time that an OS thread of this process has used, or 0 if
// there is no such thread.
func ThreadCPUTime(id int) time.Duration { return cpuClock(id, perThread|scheduledClock) }

// ThreadUserTime returns the part of ThreadCPUTime that was spent outside the kernel, to the tick.
func ThreadUserTime(id int) time.Duration {
	return min(cpuClock(id, perThread|userClock), ThreadCPUTime(id))
}

// ProcessCPUTime returns the processor time that all threads have used.
func ProcessCPUTime() time.Duration { return cpuClock(0, scheduledClock) }

// The low bits of the kernel's clock ids.
const userClock, scheduledClock, perThread = 1, 2, 4

func cpuClock(id, kind int) time.Duration {
	var used syscall.Timespec
	syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, uintptr(^id<<3|kind), uintptr(unsafe.Pointer(&used)), 0) //nolint:errcheck // It leaves 0.
	return time.Duration(used.Nano())
}
