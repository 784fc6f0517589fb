// Package vm is the core that the rest of the virtual machine shares: threads and their stacks,
// safepoints, handles, allocation, exceptions, monitors and strings. It calls up to the class
// loader, the interpreter and the compiler through the interfaces in services.go.
//
// # Safepoints
//
// A thread that is Running may hold heap.Refs, and the collector waits for it. It reaches a
// safepoint, where objects move, in any function that takes a *Thread and can allocate, call Java
// or wait. A Ref that is needed afterwards goes in a Handle first.
//
// A sync.Mutex must not be held across a safepoint, because a thread that waits for it would
// count as running. Mutex is the lock that may be.
//
// # Exceptions
//
// A function that throws leaves the exception pending on the thread and returns a *Thrown as its
// error. The caller passes it on, or takes the exception with Thread.Catch.
//
// Start reading at Thread, then Frame.
package vm

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lungo-vm/lungo/internal/cache"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jdk"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/version"
)

// Name is the value of the property java.vm.name.
const Name = "Lungo 64-Bit Server VM"

// Build returns the value of java.vm.version. It starts with the JDK's, because programs parse it as that.
func (v *VM) Build() string { return v.JDK.Build + "-lungo-" + version.String() }

// VM is the state that all threads share. Package boot sets the exported fields before the first
// thread starts.
type VM struct {
	JDK     *jdk.JDK
	Options *flags.Options
	Started time.Time
	Cache   *cache.Store // nil if there is none

	Collector heap.Collector
	Resolver  Resolver
	Invoker   Invoker
	Natives   Binder
	Compiler  Compiler  // nil with -Xint
	Optimizer Optimizer // nil unless there is an optimizing compiler

	// Host is nil unless the VM is embedded in a Go program.
	Host Host

	Metaspace *mem.Pool
	// Cedable is how much of the heap's limit Metaspace may yet take over, where both share a container.
	// It changes only while all threads are stopped.
	Cedable mem.Size
	Boot    *LoaderData
	// Primitives holds int.class and its kin by kind. Each but void has its ArrayClass.
	Primitives [classfile.Reference]*class.Class
	// Globals and WeakGlobals hold references for JNI and for natives.
	Globals, WeakGlobals *heap.Roots

	// Threads belongs to package natives/threads.
	Threads any
	// Tools belongs to package jvmti.
	Tools  any
	agents atomic.Pointer[Agents]
	// Debugging is set by StartDebugging, and FollowsVirtual if agents are to be told of each
	// Transition. Neither changes once Java code has run.
	Debugging, FollowsVirtual bool
	// Diagnostics is nil in a VM that has no class library.
	Diagnostics  Diagnostics
	Compilations Compilations
	// Sampler is nil unless allocations are being profiled.
	Sampler atomic.Pointer[AllocationSampler]

	// TimeContention makes each Tally measure time.
	TimeContention atomic.Bool

	// world is held while threads are stopped, and guards threads.
	world       Mutex
	threads     []*Thread
	attached    uint32 // threads so far
	exits       machine.Exits
	collections uint64 // changes only while all threads are stopped

	restUntil        atomic.Int64 // the time from Started before which no pause is welcome
	safepoints       Safepoints
	allocatedByEnded mem.Size

	loadersLock sync.Mutex
	loaders     atomic.Pointer[[]*LoaderData] // by ID; the element of a live loader never changes
	loaderList  []*LoaderData                 // its elements never change
	unloading   unloading

	known      known
	strings    stringTable
	errors     spareErrors
	frameMaps  frameMaps
	shapes     shapes
	references pendingReferences
	monitors   [monitorBuckets]bucket
	standIns   standIns

	exitLock  sync.Mutex
	exitHooks []func()
}

// New reserves Metaspace and returns a VM with no classes and no threads. A process can do so once.
func New(j *jdk.JDK, o *flags.Options) (*VM, error) {
	region, err := mem.Map(mem.MetaspaceStart, mem.HeapStart.Since(mem.MetaspaceStart), mem.ReadWrite)
	if err != nil {
		return nil, fmt.Errorf("metaspace: %w", err)
	}
	// The classes of the smallest program fill the first huge page.
	mem.Region{Start: region.Start, End: region.Start.Plus(mem.HugePage)}.PreferHugePages()
	v := &VM{JDK: j, Options: o, Started: time.Now(), Metaspace: mem.NewPool(region, region.Size()), known: newKnown(), frameMaps: frameMaps{bodies: map[*class.Body]*bodyMaps{}}}
	v.loaders.Store(new([]*LoaderData))
	v.Boot = v.NewLoaderData(0)
	v.Globals, v.WeakGlobals = heap.NewRoots(v.Boot.Arena), heap.NewRoots(v.Boot.Arena)
	if v.strings.Least = o.StringTableSize; o.PrintStringTableStatistics {
		v.AtExit(v.printStringStatistics)
	}
	machine.CatchFaults()
	return v, nil
}
