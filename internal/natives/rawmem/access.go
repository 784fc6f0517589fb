package rawmem

import (
	"sync/atomic"
	"syscall"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

// The accessors are hot in the interpreter, so they read their own slots.
const (
	baseSlot   = 1
	offsetSlot = 2
	valueSlot  = 4
)

func address(args []uint64) mem.Addr {
	return heap.Ref(args[baseSlot]).Addr().Plus(mem.Size(args[offsetSlot]))
}

func accessNatives() []native.Method {
	const at, object = "(Ljava/lang/Object;J", "Ljava/lang/Object;"
	methods := make([]native.Method, 0, 48)
	// The processor keeps loads in order, and Go cannot move one out of its function, so a volatile
	// load is a plain one.
	for _, kind := range [...]struct {
		name, descriptor      string
		get, put, putVolatile vm.NativeFunc
	}{
		{"Reference", object, get[uint32], putReference, fenced(putReference)},
		{"Int", "I", get[uint32], put[uint32], fenced(put[uint32])},
		{"Long", "J", get[uint64], put[uint64], fenced(put[uint64])},
		{"Byte", "B", get[int8], put[int8], fenced(put[int8])},
		{"Char", "C", get[uint16], put[uint16], fenced(put[uint16])},
		{"Short", "S", get[int16], put[uint16], fenced(put[uint16])},
		{"Boolean", "Z", getBoolean, put[int8], fenced(put[int8])},
		{"Float", "F", get[uint32], put[uint32], fenced(put[uint32])},
		{"Double", "D", get[uint64], put[uint64], fenced(put[uint64])},
	} {
		getter, putter := at+")"+kind.descriptor, at+kind.descriptor+")V"
		methods = append(methods,
			native.Raw("get"+kind.name, getter, kind.get), native.Raw("get"+kind.name+"Volatile", getter, kind.get),
			native.Raw("put"+kind.name, putter, kind.put), native.Raw("put"+kind.name+"Volatile", putter, kind.putVolatile))
	}
	return append(methods,
		native.Raw("compareAndExchangeInt", at+"II)I", exchangeInt),
		native.Raw("compareAndExchangeLong", at+"JJ)J", exchangeLong),
		native.Raw("compareAndExchangeReference", at+object+object+")"+object, exchangeReference),
		native.Raw("compareAndSetInt", at+"II)Z", succeeds[uint32](exchangeInt)),
		native.Raw("compareAndSetLong", at+"JJ)Z", succeeds[uint64](exchangeLong)),
		native.Raw("compareAndSetReference", at+object+object+")Z", succeeds[uint32](exchangeReference)),
		native.Nothing("loadFence", "()V"),
		native.Nothing("storeFence", "()V"),
		native.Raw("fullFence", "()V", func(_ *vm.Thread, args []uint64) (uint64, error) {
			fence(args)
			return 0, nil
		}),
		native.Func2("getUncompressedObject", "(J)"+object, func(_ *vm.Thread, _ heap.Ref, slot int64) (heap.Ref, error) {
			return vm.Handle(slot).Ref(), nil
		}),
	)
}

// scalar is a type whose conversion to uint64 is the form that it has in a slot.
type scalar interface {
	int8 | int16 | uint16 | uint32 | uint64
}

func get[T scalar](t *vm.Thread, args []uint64) (_ uint64, err error) {
	if heap.Ref(args[baseSlot]) == 0 {
		defer catchFault(t, &err)
	}
	return uint64(*mem.At[T](address(args))), nil
}

func getBoolean(t *vm.Thread, args []uint64) (uint64, error) {
	value, err := get[int8](t, args)
	return min(value, 1), err
}

func put[T scalar](t *vm.Thread, args []uint64) (_ uint64, err error) {
	if heap.Ref(args[baseSlot]) == 0 {
		defer catchFault(t, &err)
	}
	*mem.At[T](address(args)) = T(args[valueSlot])
	return 0, nil
}

func putReference(_ *vm.Thread, args []uint64) (uint64, error) {
	heap.Ref(args[baseSlot]).SetRef(mem.Size(args[offsetSlot]), heap.Ref(args[valueSlot]))
	return 0, nil
}

// fence keeps later loads behind earlier stores, by an atomic operation on the thread's own stack.
func fence(args []uint64) { atomic.AddUint64(&args[0], 0) }

func fenced(store vm.NativeFunc) vm.NativeFunc {
	return func(t *vm.Thread, args []uint64) (uint64, error) {
		_, err := store(t, args)
		fence(args)
		return 0, err
	}
}

func exchangeInt(t *vm.Thread, args []uint64) (_ uint64, err error) {
	if heap.Ref(args[baseSlot]) == 0 {
		defer catchFault(t, &err)
	}
	word, expected := mem.Atomic32(address(args)), uint32(args[valueSlot])
	for !word.CompareAndSwap(expected, uint32(args[valueSlot+1])) {
		if found := word.Load(); found != expected {
			return uint64(found), nil
		}
	}
	return uint64(expected), nil
}

func exchangeLong(t *vm.Thread, args []uint64) (_ uint64, err error) {
	if heap.Ref(args[baseSlot]) == 0 {
		defer catchFault(t, &err)
	}
	word, expected := mem.Atomic64(address(args)), args[valueSlot]
	for !word.CompareAndSwap(expected, args[valueSlot+2]) {
		if found := word.Load(); found != expected {
			return found, nil
		}
	}
	return expected, nil
}

func exchangeReference(_ *vm.Thread, args []uint64) (uint64, error) {
	return uint64(heap.Ref(args[baseSlot]).ExchangeRef(mem.Size(args[offsetSlot]), heap.Ref(args[valueSlot]), heap.Ref(args[valueSlot+1]))), nil
}

// succeeds turns an exchange into a method that says whether it found what was expected.
func succeeds[T scalar](exchange vm.NativeFunc) vm.NativeFunc {
	return func(t *vm.Thread, args []uint64) (uint64, error) {
		found, err := exchange(t, args)
		if T(found) == T(args[valueSlot]) {
			return 1, err
		}
		return 0, err
	}
}

// catchFault, when deferred, turns a fault in memory that is mapped into an InternalError.
func catchFault(t *vm.Thread, err *error) {
	cause := recover()
	if cause == nil {
		return
	}
	fault, ok := cause.(interface{ Addr() uintptr })
	if !ok || !isMapped(mem.Addr(fault.Addr())) {
		panic(cause)
	}
	*err = t.ThrowFault()
}

func isMapped(a mem.Addr) bool {
	_, _, errno := syscall.Syscall(syscall.SYS_MSYNC, uintptr(mem.AlignDown(a, mem.Page)), uintptr(mem.Page), syscall.MS_ASYNC)
	return errno == 0
}
