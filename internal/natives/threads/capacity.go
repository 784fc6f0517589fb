package threads

import (
	"math"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

const (
	// bootThreads is how many threads every program has. All but one sleep nearly all the time,
	// so they do not justify the pause and the memory that more processors cost.
	bootThreads = 5
	// goWorkers is how many processors are left for the goroutines of the VM and of Go itself.
	goWorkers = 2
	// goThreads is how many OS threads Go and the VM may want, beyond one for each processor.
	goThreads = 16
	// unprobed is how many threads are assumed to be possible.
	unprobed = 32
	// manyWaiters is how many threads the smallest table of futexes serves well.
	manyWaiters = 256
)

// capacity keeps Go's runtime able to run the threads. The registry's lock guards it.
type capacity struct {
	processors int // GOMAXPROCS
	proven     int // threads that the system is known to allow
}

// fitProcessors gives each thread a processor of Go's, up to a limit. A thread that wakes and finds
// none has to wait until Go takes one from a thread in a system call or in compiled code.
func (c *capacity) fitProcessors(threads int) {
	if c.processors == 0 {
		c.processors = runtime.GOMAXPROCS(0)
	}
	if machine.Hosted() {
		return
	}
	if limit := max(64, 4*runtime.NumCPU()); threads > bootThreads && threads+goWorkers > c.processors && c.processors < limit {
		c.processors = min(limit, max(2*c.processors, 16))
		machine.RaiseProcessors(c.processors)
	}
	machine.Crowded.Store(threads+goWorkers > c.processors)
}

// allowsAnother reports whether the system would make one more thread. Go ends the process when it
// cannot make one, so each time the number grows by half, C's threads try first.
func (c *capacity) allowsAnother(threads int) bool {
	if threads < max(unprobed, c.proven) {
		return true
	}
	limit := debug.SetMaxThreads(math.MaxInt32)
	existing, reserve := countOSThreads(threads), c.processors+goThreads
	c.proven = existing + probeThreads(max(threads-existing, 0)+threads/2+reserve, 0) - reserve
	if machine.Hosted() { // the limit is the host's, which needs threads too
		debug.SetMaxThreads(limit)
		c.proven = min(c.proven, limit-limit/10-reserve)
	}
	if threads > manyWaiters {
		go machine.ExpectWaiters(c.proven) // it waits for the kernel to change tables
	}
	return threads < c.proven
}

// countOSThreads returns the number of the process's threads, which those that have only just been
// started are not among; or the estimate, if the system does not say.
func countOSThreads(estimate int) int {
	var tasks syscall.Stat_t
	if syscall.Stat("/proc/self/task", &tasks) != nil || tasks.Nlink <= 2 {
		return estimate
	}
	return int(tasks.Nlink) - 2 // a directory has a link from each subdirectory
}

var (
	pthreadAttrInit         = machine.LibC{Name: "pthread_attr_init"}
	pthreadAttrSetStackSize = machine.LibC{Name: "pthread_attr_setstacksize"}
	pthreadCreate           = machine.LibC{Name: "pthread_create"}
	pthreadJoin             = machine.LibC{Name: "pthread_join"}
	semInit                 = machine.LibC{Name: "sem_init"}
	semPost                 = machine.LibC{Name: "sem_post"}
	semWait                 = machine.LibC{Name: "sem_wait"}
)

// probeThreads returns how many of n threads can exist at once. A stack size of 0 is the default.
func probeThreads(n int, stackSize mem.Size) (made int) {
	const structSize = 128 // enough for a pthread_attr_t or a sem_t
	scratch, err := mem.Map(0, 2*structSize+mem.Size(n)*mem.Word, mem.ReadWrite)
	if err != nil {
		return 0
	}
	defer scratch.Unmap()
	attributes, gate := uintptr(scratch.Start), uintptr(scratch.Start.Plus(structSize))
	ids := mem.Slice[uintptr](scratch.Start.Plus(2*structSize), n)
	semInit.Call(gate, 0, 0)
	pthreadAttrInit.Call(attributes)
	if stackSize != 0 {
		pthreadAttrSetStackSize.Call(attributes, uintptr(stackSize))
	}
	for made < n && int32(pthreadCreate.Call(uintptr(mem.AddrOf(&ids[made])), attributes, semWait.Address(), gate)) == 0 {
		made++
	}
	for range made {
		semPost.Call(gate)
	}
	for _, id := range ids[:made] {
		pthreadJoin.Call(id, 0)
	}
	return made
}
