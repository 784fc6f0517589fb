package rawmem

import (
	"math/bits"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Native memory is the C library's, because C code may free what Java allocates.
var (
	malloc  = machine.LibC{Name: "malloc"}
	realloc = machine.LibC{Name: "realloc"}
	free    = machine.LibC{Name: "free"}
)

// The library has checked the arguments of all of these.
func blockNatives() []native.Method {
	return []native.Method{
		native.Func2("allocateMemory0", "(J)J", func(_ *vm.Thread, _ heap.Ref, size int64) (int64, error) {
			return int64(malloc.Call(uintptr(size))), nil
		}),
		native.Func3("reallocateMemory0", "(JJ)J", func(_ *vm.Thread, _ heap.Ref, block, size int64) (int64, error) {
			return int64(realloc.Call(uintptr(block), uintptr(size))), nil
		}),
		native.Proc2("freeMemory0", "(J)V", func(_ *vm.Thread, _ heap.Ref, block int64) error {
			free.Call(uintptr(block))
			return nil
		}),
		native.Proc5("setMemory0", "(Ljava/lang/Object;JJB)V", setMemory),
		native.Proc6("copyMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJ)V", copyMemory),
		native.Proc7("copySwapMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJJ)V", copySwapMemory),
		native.Raw("writeback0", "(J)V", refuseWriteback),
		native.Raw("writebackPreSync0", "()V", refuseWriteback),
		native.Raw("writebackPostSync0", "()V", refuseWriteback),
	}
}

func refuseWriteback(t *vm.Thread, _ []uint64) (uint64, error) {
	return 0, t.Throw(library.UnsupportedOperationException, "writebackMemory not enabled!")
}

func block(base heap.Ref, offset, size int64) []byte {
	return mem.Bytes(base.Addr().Plus(mem.Size(offset)), mem.Size(size))
}

func setMemory(t *vm.Thread, _, base heap.Ref, offset, size int64, value int8) (err error) {
	defer catchFault(t, &err)
	fill(block(base, offset, size), byte(value))
	return nil
}

// fill, like Go's copy and clear, tears no element that the start and the length are aligned for.
func fill(to []byte, value byte) {
	if value == 0 {
		clear(to)
		return
	}
	var words [32]uint64
	for i := range words {
		words[i] = uint64(value) * 0x0101_0101_0101_0101
	}
	const cached = 16 << 10
	for done := copy(to, mem.BytesOf(words[:])); done < len(to); {
		done += copy(to[done:], to[:min(done, cached)])
	}
}

func copyMemory(t *vm.Thread, _, from heap.Ref, fromOffset int64, to heap.Ref, toOffset, size int64) (err error) {
	defer catchFault(t, &err)
	copy(block(to, toOffset, size), block(from, fromOffset, size))
	return nil
}

func copySwapMemory(t *vm.Thread, _, from heap.Ref, fromOffset int64, to heap.Ref, toOffset, size, elementSize int64) (err error) {
	defer catchFault(t, &err)
	source, target := from.Addr().Plus(mem.Size(fromOffset)), to.Addr().Plus(mem.Size(toOffset))
	switch n := int(size / elementSize); elementSize {
	case 2:
		copySwapped(target, source, n, bits.ReverseBytes16)
	case 4:
		copySwapped(target, source, n, bits.ReverseBytes32)
	default:
		copySwapped(target, source, n, bits.ReverseBytes64)
	}
	return nil
}

// copySwapped copies n elements between ranges that may overlap.
func copySwapped[T any](target, source mem.Addr, n int, swap func(T) T) {
	to, from := mem.Slice[T](target, n), mem.Slice[T](source, n)
	if target <= source {
		for i, x := range from {
			to[i] = swap(x)
		}
		return
	}
	for i := n - 1; i >= 0; i-- {
		to[i] = swap(from[i])
	}
}
