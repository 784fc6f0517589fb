package mem

import (
	"fmt"
	"syscall"
)

// The fixed parts of the address space. The card table, code and Metaspace lie below 2 GiB, so that
// machine code names them with 32-bit immediates and an object header holds its class's address.
// They begin above the 1 GiB within which Linux places a program's break. The Java heap
// follows, so that a reference needs no base added.
const (
	CardsStart     Addr = 0x4400_0000
	CodeStart      Addr = 0x4800_0000
	MetaspaceStart Addr = 0x5700_0000
	HeapStart      Addr = 0x8000_0000
)

const (
	mapFixedNoReplace    = 0x100000
	madvisePopulateWrite = 23
	anonymous            = syscall.MAP_PRIVATE | syscall.MAP_ANON | syscall.MAP_NORESERVE
)

// Protection says how a mapping may be used.
type Protection uintptr

// The protections in use.
const (
	NoAccess   Protection = syscall.PROT_NONE
	ReadWrite  Protection = syscall.PROT_READ | syscall.PROT_WRITE
	Executable Protection = ReadWrite | syscall.PROT_EXEC
)

// Region is a range of addresses, from Start up to but excluding End.
type Region struct{ Start, End Addr }

// Size returns the length of the region.
func (r Region) Size() Size { return r.End.Since(r.Start) }

// Contains reports whether a lies in the region.
func (r Region) Contains(a Addr) bool { return a-r.Start < r.End-r.Start }

// Map reserves zeroed memory, at the given address unless that is 0. Pages cost nothing until touched.
func Map(at Addr, size Size, p Protection) (Region, error) {
	flags := uintptr(anonymous)
	if at != 0 {
		flags |= mapFixedNoReplace
	}
	start, _, errno := syscall.RawSyscall6(syscall.SYS_MMAP, uintptr(at), uintptr(size), uintptr(p), flags, ^uintptr(0), 0)
	if errno != 0 {
		return Region{}, fmt.Errorf("reserve %d bytes at %#x: %w", size, at, errno)
	}
	return Region{Addr(start), Addr(start).Plus(size)}, nil
}

// Unmap gives the region back, addresses and all.
func (r Region) Unmap() { r.must("unmap", syscall.SYS_MUNMAP, 0) }

// Release gives the region's pages back to the system; they read as zero afterwards.
func (r Region) Release() { r.must("release", syscall.SYS_MADVISE, syscall.MADV_DONTNEED) }

// Populate maps the region's pages ahead of their first use, if the kernel can (Linux 5.14).
func (r Region) Populate() {
	syscall.RawSyscall(syscall.SYS_MADVISE, uintptr(r.Start), uintptr(r.Size()), madvisePopulateWrite) //nolint:errcheck // Faults do the same, later.
}

// Protect changes how the region may be used.
func (r Region) Protect(p Protection) error {
	return syscall.Mprotect(Bytes(r.Start, r.Size()), int(p))
}

func (r Region) must(what string, call, arg uintptr) {
	if r.Size() == 0 {
		return
	}
	if _, _, errno := syscall.RawSyscall(call, uintptr(r.Start), uintptr(r.Size()), arg); errno != 0 {
		panic(fmt.Sprintf("%s %#x-%#x: %v", what, r.Start, r.End, errno))
	}
}

// goHeapDefault is where Go's heap begins when its place is not random. The fixed parts end below it.
const goHeapDefault Addr = 0xc0 << 32

// goHeapSample is a variable so that what it points to is allocated on the heap.
var goHeapSample *[64]byte

// GoHeapIsInTheWay reports whether the Go runtime, which places its heap at random, has put it where
// the Java heap may need to be. That is so in about one start in a hundred.
func GoHeapIsInTheWay() bool {
	goHeapSample = new([64]byte)
	return AddrOf(goHeapSample) < goHeapDefault
}
