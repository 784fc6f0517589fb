// Package management has the natives behind the basic beans of java.lang.management: the run-time,
// class loading, memory and the numbers of threads. That is enough for the platform MBean server.
//
// The optional features, such as CPU times and thresholds, report that they are not supported.
// A native that is not listed here, such as those for ThreadInfo and for VM options, goes to the
// JDK's C code, and there throws UnsatisfiedLinkError if it needs the VM.
package management

import (
	"os"
	"time"

	"github.com/lungo-vm/lungo/internal/gc/host"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/natives/threads"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Natives lists the package's native methods.
func Natives() []native.Class {
	return []native.Class{
		{Name: "sun/management/VMManagementImpl", Methods: vmNatives},
		{Name: "sun/management/ThreadImpl", Methods: threadNatives},
		{Name: "sun/management/MemoryImpl", Methods: memoryNatives},
		{Name: "sun/management/MemoryPoolImpl", Methods: poolNatives},
		{Name: "sun/management/MemoryManagerImpl", Methods: managerNatives},
		{Name: "sun/management/GarbageCollectorImpl", Methods: collectorNatives},
	}
}

// figure is a method without arguments that returns an int or a long.
func figure(name, descriptor string, value func(*vm.Thread) int64) native.Method {
	return native.Raw(name, descriptor, func(t *vm.Thread, _ []uint64) (uint64, error) { return uint64(value(t)), nil })
}

func vmNatives() []native.Method {
	return []native.Method{
		native.Nothing("initOptionalSupportFields", "()V"), // leaves them false
		native.Constant("isThreadContentionMonitoringEnabled", "()Z", 0),
		native.Constant("isThreadCpuTimeEnabled", "()Z", 0),
		native.Constant("isThreadAllocatedMemoryEnabled", "()Z", 0),
		native.Func1("getVmArguments0", "()[Ljava/lang/String;", func(t *vm.Thread, _ heap.Ref) (heap.Ref, error) {
			args := t.Options.Args
			return t.MakeArray(library.String, len(args), func(i int) (heap.Ref, error) { return t.NewString(args[i]) })
		}),
		figure("getProcessId", "()I", func(*vm.Thread) int64 { return int64(os.Getpid()) }),
		figure("getStartupTime", "()J", func(t *vm.Thread) int64 { return t.Started.UnixMilli() }),
		figure("getUptime0", "()J", func(t *vm.Thread) int64 { return time.Since(t.Started).Milliseconds() }),
		figure("getAvailableProcessors", "()I", func(t *vm.Thread) int64 { return int64(host.Processors(t.Options.ActiveProcessorCount)) }),

		figure("getTotalClassCount", "()J", countClasses),
		native.Constant("getUnloadedClassCount", "()J", 0), // no class is ever unloaded
		native.Func1("getVerboseClass", "()Z", func(t *vm.Thread, _ heap.Ref) (bool, error) { return t.Options.VerboseClass, nil }),
		native.Func1("getVerboseGC", "()Z", func(t *vm.Thread, _ heap.Ref) (bool, error) { return t.Collector.Verbose(), nil }),

		figure("getTotalThreadCount", "()J", func(t *vm.Thread) int64 { return threads.Count(t).Started }),
		figure("getLiveThreadCount", "()I", func(t *vm.Thread) int64 { return threads.Count(t).Live }),
		figure("getPeakThreadCount", "()I", func(t *vm.Thread) int64 { return threads.Count(t).Peak }),
		figure("getDaemonThreadCount", "()I", func(t *vm.Thread) int64 { return threads.Count(t).Daemons }),
	}
}

func countClasses(t *vm.Thread) (n int64) {
	for c := range loader.Of(t).Classes() {
		if !c.IsArray() && !c.IsPrimitive() {
			n++
		}
	}
	return n
}

func threadNatives() []native.Method {
	return []native.Method{
		native.Proc0("resetPeakThreadCount0", "()V", threads.ResetPeak),
		native.Func0("getThreads", "()[Ljava/lang/Thread;", func(t *vm.Thread) (heap.Ref, error) {
			live := threads.Live(t)
			return t.MakeArray(library.Thread, len(live), func(i int) (heap.Ref, error) { return live[i].Ref(), nil })
		}),
	}
}
