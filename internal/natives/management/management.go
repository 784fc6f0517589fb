// Package management serves the natives behind java.lang.management and com.sun.management that are
// about the VM: memory pools, collectors, threads, classes, compilation and flags. The JDK's own
// libmanagement_ext.so serves the operating system's bean.
//
// Nothing here costs anything until a program asks for a bean, and the thread that sends
// notifications starts with the first listener or threshold. Start reading at memory.go.
package management

import (
	"os"
	"sync/atomic"
	"time"

	"github.com/lungo-vm/lungo/internal/gc/host"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/natives/threads"
	"github.com/lungo-vm/lungo/internal/vm"
)

// unknown is the value of what the VM does not measure.
const unknown = -1

// Natives returns the package's native methods, for one VM.
func Natives() []native.Class {
	const standard, extended = "sun/management/", "com/sun/management/internal/"
	m, s := new(memory), new(switches)
	return []native.Class{
		{Name: standard + "VMManagementImpl", Methods: s.vmNatives},
		{Name: standard + "ClassLoadingImpl", Methods: classLoadingNatives},
		{Name: standard + "ThreadImpl", Methods: s.threadNatives},
		{Name: standard + "HotspotThread", Methods: internalThreadNatives},
		{Name: standard + "MemoryImpl", Methods: m.memoryNatives},
		{Name: standard + "MemoryPoolImpl", Methods: m.poolNatives},
		{Name: standard + "MemoryManagerImpl", Methods: m.managerNatives},
		{Name: standard + "GarbageCollectorImpl", Methods: m.collectorNatives},
		{Name: extended + "GarbageCollectorExtImpl", Methods: m.notificationNatives},
		{Name: extended + "GcInfoBuilder", Methods: m.infoNatives},
		{Name: extended + "Flag", Methods: flagNatives},
	}
}

// switches are the measurements that a program has turned off. Both cost nothing to keep.
type switches struct{ noCPUTime, noAllocation atomic.Bool }

// getter is an instance method that has no use for its receiver.
func getter[R any](name, descriptor string, get func(*vm.Thread) R) native.Method {
	return native.Func1(name, descriptor, func(t *vm.Thread, _ heap.Ref) (R, error) { return get(t), nil })
}

func (s *switches) vmNatives() []native.Method {
	flag := func(name string, get func(*vm.Thread) bool) native.Method { return getter(name, "()Z", get) }
	number := func(name string, get func(*vm.Thread) int32) native.Method { return getter(name, "()I", get) }
	long := func(name string, get func(*vm.Thread) int64) native.Method { return getter(name, "()J", get) }
	return []native.Method{
		native.Proc0("initOptionalSupportFields", "()V", func(t *vm.Thread) error {
			for _, f := range library.SupportedMonitoring {
				t.SetBool(heap.MirrorOf(t.Loaded(library.VMManagement)), f, true)
			}
			return nil
		}),
		native.Func1("getVmArguments0", "()[Ljava/lang/String;", func(t *vm.Thread, _ heap.Ref) (heap.Ref, error) {
			return newStrings(t, t.Options.Args)
		}),
		flag("isThreadContentionMonitoringEnabled", func(t *vm.Thread) bool { return t.TimeContention.Load() }),
		flag("isThreadCpuTimeEnabled", func(*vm.Thread) bool { return !s.noCPUTime.Load() }),
		flag("isThreadAllocatedMemoryEnabled", func(*vm.Thread) bool { return !s.noAllocation.Load() }),
		flag("getVerboseClass", func(t *vm.Thread) bool { return t.Options.VerboseClass }),
		flag("getVerboseGC", func(t *vm.Thread) bool { return t.Collector.Verbose() }),

		number("getProcessId", func(*vm.Thread) int32 { return int32(os.Getpid()) }),
		number("getAvailableProcessors", func(t *vm.Thread) int32 { return int32(host.Processors(t.Options.ActiveProcessorCount)) }),
		long("getStartupTime", func(t *vm.Thread) int64 { return t.Started.UnixMilli() }),
		long("getUptime0", func(t *vm.Thread) int64 { return time.Since(t.Started).Milliseconds() }),
		long("getTotalCompileTime", compileTime),

		long("getTotalThreadCount", func(t *vm.Thread) int64 { return threads.Count(t).Started }),
		number("getLiveThreadCount", func(t *vm.Thread) int32 { return int32(threads.Count(t).Live) }),
		number("getPeakThreadCount", func(t *vm.Thread) int32 { return int32(threads.Count(t).Peak) }),
		number("getDaemonThreadCount", func(t *vm.Thread) int32 { return int32(threads.Count(t).Daemons) }),

		long("getSafepointCount", func(t *vm.Thread) int64 { return t.Safepoints().Count }),
		long("getTotalSafepointTime", func(t *vm.Thread) int64 { return t.Safepoints().Time.Milliseconds() }),
		long("getSafepointSyncTime", func(t *vm.Thread) int64 { return t.Safepoints().Stopping.Milliseconds() }),
		long("getTotalApplicationNonStoppedTime", func(t *vm.Thread) int64 {
			return (time.Since(t.Started) - t.Safepoints().Time).Milliseconds()
		}),

		long("getTotalClassCount", func(t *vm.Thread) int64 { return int64(loader.Of(t).DefinedCount()) }),
		long("getUnloadedClassCount", func(t *vm.Thread) int64 { return int64(loader.Of(t).UnloadedCount()) }),
		long("getLoadedClassSize", func(t *vm.Thread) int64 { return int64(t.MetaspaceUsage().Used) }),
		native.Constant("getInitializedClassCount", "()J", unknown),
		native.Constant("getUnloadedClassSize", "()J", unknown),
		native.Constant("getMethodDataSize", "()J", unknown),
		native.Constant("getClassLoadingTime", "()J", unknown),
		native.Constant("getClassInitializationTime", "()J", unknown),
		native.Constant("getClassVerificationTime", "()J", unknown),
	}
}

func compileTime(t *vm.Thread) int64 {
	if t.Compiler == nil {
		return 0
	}
	_, spent := t.Compiler.Costs()
	return spent.Milliseconds()
}

func classLoadingNatives() []native.Method {
	return []native.Method{native.Proc1("setVerboseClass", "(Z)V", func(t *vm.Thread, on bool) error {
		t.StopTheWorld(t, func([]*vm.Thread) { t.Options.VerboseClass = on })
		return nil
	})}
}

// The VM's own work is done by goroutines, which have no thread of their own to report on.
func internalThreadNatives() []native.Method {
	return []native.Method{
		native.Constant("getInternalThreadCount", "()I", 0),
		native.Constant("getInternalThreadTimes0", "([Ljava/lang/String;[J)I", 0),
	}
}

func newStrings(t *vm.Thread, texts []string) (heap.Ref, error) {
	return t.MakeArray(library.String, len(texts), func(i int) (heap.Ref, error) { return t.NewString(texts[i]) })
}

func newArray(t *vm.Thread, component *library.Class, elements []vm.Handle) (heap.Ref, error) {
	return t.MakeArray(component, len(elements), func(i int) (heap.Ref, error) { return elements[i].Ref(), nil })
}
