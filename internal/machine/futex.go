package machine

import (
	"math"
	"math/bits"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"
)

const (
	futexWait = 128 // FUTEX_WAIT_PRIVATE
	futexWake = 129 // FUTEX_WAKE_PRIVATE
)

// Forever is the timeout of a Wait that has none.
const Forever time.Duration = -1

// Wait sleeps while the word holds the value, for at most the timeout. It may return early.
func Wait(word *atomic.Uint32, value uint32, timeout time.Duration) {
	var limit *syscall.Timespec
	if timeout >= 0 {
		spec := syscall.NsecToTimespec(int64(timeout))
		limit = &spec
	}
	if Crowded.Load() {
		waitWithoutProcessor(word, value, limit)
		return
	}
	//nolint:errcheck // Every outcome means the same: look again.
	syscall.Syscall6(syscall.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWait, uintptr(value), uintptr(unsafe.Pointer(limit)), 0, 0)
}

// Crowded says that there are more threads than Go has processors. A thread in a system call keeps
// its processor until Go's monitor thread takes it, which can be milliseconds later, so Wait then
// gives it up at once.
var Crowded atomic.Bool

// Between entersyscallblock and exitsyscall the stack must not grow.
//
//go:nosplit
//go:norace
func waitWithoutProcessor(word *atomic.Uint32, value uint32, limit *syscall.Timespec) {
	entersyscallblock()
	//nolint:errcheck // As in Wait.
	syscall.RawSyscall6(syscall.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWait, uintptr(value), uintptr(unsafe.Pointer(limit)), 0, 0)
	exitsyscall()
}

//go:linkname entersyscallblock runtime.entersyscallblock
func entersyscallblock()

//go:linkname exitsyscall runtime.exitsyscall
func exitsyscall()

// Wake wakes one thread that waits on the word.
func Wake(word *atomic.Uint32) { wake(word, 1) }

// WakeAll wakes every thread that waits on the word.
func WakeAll(word *atomic.Uint32) { wake(word, math.MaxInt32) }

func wake(word *atomic.Uint32, n uintptr) {
	syscall.RawSyscall(syscall.SYS_FUTEX, uintptr(unsafe.Pointer(word)), futexWake, n) //nolint:errcheck // It cannot fail.
}

// ExpectWaiters sizes the kernel's table of this process's futexes. Linux 6.17 and later size it by
// the processors, so that with thousands of threads each wake-up walks a long chain.
func ExpectWaiters(threads int) {
	const futexHash, setSlots = 78, 1 // PR_FUTEX_HASH and PR_FUTEX_HASH_SET_SLOTS
	slots := uintptr(1) << bits.Len(uint(max(threads, 4*runtime.NumCPU())))
	syscall.Syscall6(syscall.SYS_PRCTL, futexHash, setSlots, slots, 0, 0, 0) //nolint:errcheck // Older kernels have one large table.
}

// Pause spends n turns of a spin loop, each of some tens of nanoseconds. n is not 0.
//
//go:linkname Pause runtime.procyield
func Pause(n uint32)
