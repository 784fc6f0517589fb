package boot

import (
	"fmt"
	"runtime"

	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/gc/host"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// sizeMachine settles what the collector should take the machine to be, before it sizes the heap.
func sizeMachine(o *flags.Options) {
	if !o.UseContainerSupport && o.ActiveProcessorCount <= 0 {
		o.ActiveProcessorCount = runtime.NumCPU()
	}
	if o.MaxRAM == 0 && !o.UseContainerSupport {
		o.MaxRAM = host.MachineMemory()
	}
	if o.InitialHeapSize == 0 && o.InitialRAMPercentage > 0 {
		memory, _ := memoryOf(o)
		size := mem.Size(float64(memory) * min(o.InitialRAMPercentage, 100) / 100)
		if o.MaxHeapSize != 0 {
			size = min(size, o.MaxHeapSize)
		}
		o.InitialHeapSize = mem.AlignDown(size, mem.Page)
	}
}

// memoryOf returns the memory that the process may use, and whether it is killed for using more.
func memoryOf(o *flags.Options) (memory mem.Size, limited bool) {
	if o.MaxRAM != 0 {
		return o.MaxRAM, o.Given("MaxRAM")
	}
	return host.Memory(), host.Memory() < host.MachineMemory()
}

// shares are the limits of the areas outside the heap.
type shares struct{ direct, metaspace, code mem.Size }

// divide shares out what a heap leaves of the memory, so that the process fits with every area full.
func divide(memory, maxHeap mem.Size) shares {
	// fixed is for the VM's own code and data, the JDK's libraries and the stacks of some dozens of
	// threads. Side tables, and the copies that a collection makes, add up to a third to the heap.
	const fixed, least = 16 * mem.MiB, 4 * mem.MiB
	rest := memory - min(memory, fixed+maxHeap+maxHeap/3)
	s := shares{direct: min(maxHeap, rest*2/5), code: min(code.MaxSize, rest/8)}
	// A class takes about a quarter as much again in the tables of the Go heap.
	s.metaspace = (rest - s.direct - s.code) * 4 / 5
	tidy := func(size mem.Size) mem.Size { return max(least, mem.AlignDown(size, mem.MiB)) }
	return shares{tidy(s.direct), max(tidy(s.metaspace), 2*least), tidy(s.code)}
}

// sizeAreas gives the other areas their default limits, once the heap has its own. A user who sizes
// the heap has taken over the budget, and gets HotSpot's defaults.
func sizeAreas(v *vm.VM) {
	o, maxHeap := v.Options, v.Collector.Usage().Max
	o.Chosen("MaxHeapSize", maxHeap)
	o.Chosen("ObjectAlignmentInBytes", heap.Alignment())
	if o.MaxHeapSize != 0 || o.Given("MaxRAMPercentage") {
		return
	}
	memory, limited := memoryOf(o)
	if !limited {
		return
	}
	s := divide(memory, maxHeap)
	choose := func(name string, limit *mem.Size, share mem.Size) {
		if !o.Given(name) {
			*limit = share
			o.Chosen(name, share)
		}
	}
	choose("MaxMetaspaceSize", &o.MaxMetaspaceSize, s.metaspace)
	if !o.Given("MaxMetaspaceSize") {
		v.Cedable = mem.AlignDown(maxHeap*2/3, mem.MiB) // no fixed split suits both many classes and much data
	}
	choose("ReservedCodeCacheSize", &o.ReservedCodeCacheSize, s.code)
	choose("MaxDirectMemorySize", &o.MaxDirectMemorySize, s.direct)
	o.SetProperty("sun.nio.MaxDirectMemorySize", fmt.Sprint(o.MaxDirectMemorySize))
}
