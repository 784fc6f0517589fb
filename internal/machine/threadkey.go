package machine

import (
	"errors"
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/mem"
)

// mostThreads is Linux's highest limit on the number of threads.
const mostThreads = 1 << 22

// ThreadKey lets each OS thread hold a number, and tells when such a thread has ended. It is a key
// of pthreads whose value is the address of an element of ended, which the key's destructor sets.
// A goroutine must be locked to its thread to use Get or Set.
type ThreadKey struct {
	key, getSpecific uintptr
	ended            []atomic.Uint32
}

var (
	pthreadKeyCreate   = LibC{Name: "pthread_key_create"}
	pthreadGetSpecific = LibC{Name: "pthread_getspecific"}
	pthreadSetSpecific = LibC{Name: "pthread_setspecific"}
)

// NewThreadKey returns a key for which no thread has a number.
func NewThreadKey() (*ThreadKey, error) {
	r, err := mem.Map(0, mostThreads*mem.SizeOf[atomic.Uint32](), mem.ReadWrite)
	if err != nil {
		return nil, err
	}
	k := &ThreadKey{getSpecific: pthreadGetSpecific.Address(), ended: mem.Slice[atomic.Uint32](r.Start, mostThreads)}
	if int32(pthreadKeyCreate.Call(uintptr(r.Start), threadEndHandler())) != 0 {
		return nil, errors.New("the process has no thread-specific key left")
	}
	k.key = uintptr(k.ended[0].Swap(0))
	return k, nil
}

// Get returns the current thread's number. It takes a few nanoseconds.
func (k *ThreadKey) Get() (n int, ok bool) {
	value := mem.Addr(callLeaf(k.getSpecific, k.key))
	return int(value.Since(mem.StartOf(k.ended)) / mem.SizeOf[atomic.Uint32]()), value != 0
}

// Set gives the current thread a number that no live thread has.
func (k *ThreadKey) Set(n int) {
	k.ended[n].Store(0)
	pthreadSetSpecific.Call(k.key, uintptr(mem.AddrOf(&k.ended[n])))
}

// HasEnded reports whether the thread that was last given a number has ended.
func (k *ThreadKey) HasEnded(n int) bool { return k.ended[n].Load() != 0 }

// callLeaf calls a C function on the goroutine's stack. It must neither block nor call another.
func callLeaf(f, arg uintptr) uintptr

func threadEndHandler() uintptr
