// Package mem gives types to memory that Go does not manage: addresses, sizes,
// mappings and arenas. It is the door through which other packages reach raw
// memory without importing unsafe.
//
// Memory reached through this package is invisible to Go's collector, so it must
// never hold the only pointer to a Go object.
package mem

import (
	"sync/atomic"
	"unsafe"
)

// Addr is an address outside the Go heap.
type Addr uintptr

// Size is a number of bytes.
type Size uintptr

// Common sizes.
const (
	Word Size = 8
	KiB  Size = 1 << 10
	MiB  Size = 1 << 20
	GiB  Size = 1 << 30
	Page Size = 4 * KiB
)

// Plus returns the address n bytes above a.
func (a Addr) Plus(n Size) Addr { return a + Addr(n) }

// Minus returns the address n bytes below a.
func (a Addr) Minus(n Size) Addr { return a - Addr(n) }

// Since returns the distance from base up to a.
func (a Addr) Since(base Addr) Size { return Size(a - base) }

// AlignUp rounds n up to a multiple of unit, which is a power of two.
func AlignUp[T ~uintptr](n T, unit Size) T { return (n + T(unit) - 1) &^ (T(unit) - 1) }

// AlignDown rounds n down to a multiple of unit, which is a power of two.
func AlignDown[T ~uintptr](n T, unit Size) T { return n &^ (T(unit) - 1) }

// At views the memory at a as a T. The address must not be 0: go vet objects to a plain conversion,
// so this is arithmetic on nil, whose result the compiler takes to be a pointer that is not nil.
func At[T any](a Addr) *T { return (*T)(unsafe.Add(nil, a)) }

// As views the low bytes of a word as a T.
func As[T any](word *uint64) *T { return (*T)(unsafe.Pointer(word)) }

func (a Addr) pointer() unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&a)) }

// Slice views the memory at a as n values of type T.
func Slice[T any](a Addr, n int) []T { return unsafe.Slice((*T)(a.pointer()), n) }

// AddrOf returns the address of a value that lives outside the Go heap.
func AddrOf[T any](p *T) Addr { return Addr(unsafe.Pointer(p)) }

// StartOf returns the address of the elements of a slice that lives outside the Go heap.
func StartOf[T any](s []T) Addr { return Addr(unsafe.Pointer(unsafe.SliceData(s))) }

// SizeOf returns the size of a T.
func SizeOf[T any]() Size {
	var p *T
	return Size(unsafe.Sizeof(*p))
}

// OffsetOf returns where a field lies within its struct, for machine code that reads it:
//
//	mem.OffsetOf(func(m *class.Method) *mem.Addr { return &m.Entry })
func OffsetOf[S, F any](field func(*S) *F) Size {
	s := new(S)
	return Size(uintptr(unsafe.Pointer(field(s))) - uintptr(unsafe.Pointer(s)))
}

// Atomic32 views the word at a as an atomic.
func Atomic32(a Addr) *atomic.Uint32 { return (*atomic.Uint32)(a.pointer()) }

// Atomic64 views the double word at a as an atomic.
func Atomic64(a Addr) *atomic.Uint64 { return (*atomic.Uint64)(a.pointer()) }

// Bytes views n bytes at a.
func Bytes(a Addr, n Size) []byte { return unsafe.Slice((*byte)(a.pointer()), n) }

// Copy moves n bytes; the ranges may overlap.
func Copy(to, from Addr, n Size) { copy(Bytes(to, n), Bytes(from, n)) }

// Zero clears n bytes at a.
func Zero(a Addr, n Size) { clear(Bytes(a, n)) }

// String views b as a string. The bytes must not change while the string is in use.
func String(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// CString copies the NUL-terminated string at a.
func CString(a Addr) string {
	n := Size(0)
	for *At[byte](a.Plus(n)) != 0 {
		n++
	}
	return string(Bytes(a, n))
}

// Low is a 32-bit pointer to a T in the low 2 GiB, where Metaspace and code live.
type Low[T any] uint32

// LowOf narrows a pointer into Metaspace.
func LowOf[T any](p *T) Low[T] { return Low[T](uintptr(unsafe.Pointer(p))) }

// Get widens the pointer, which may be nil.
func (p Low[T]) Get() *T {
	a := uintptr(p)
	return *(**T)(unsafe.Pointer(&a))
}

// FromBits reads the low bytes of bits as a T, which has at most 8 bytes.
func FromBits[T any](bits uint64) T { return *(*T)(unsafe.Pointer(&bits)) }

// ToBits returns the bytes of v, which has at most 8, zero-extended.
func ToBits[T any](v T) (bits uint64) {
	*(*T)(unsafe.Pointer(&bits)) = v
	return bits
}

// BytesOf views the elements of s, which hold no pointers, as bytes.
func BytesOf[T any](s []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), Size(len(s))*SizeOf[T]())
}

// BytesFrom views n bytes of Go's memory, from where reflect.Value.UnsafePointer points.
func BytesFrom(p unsafe.Pointer, n int) []byte { return unsafe.Slice((*byte)(p), n) }
