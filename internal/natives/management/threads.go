package management

import (
	"slices"
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/natives/threads"
	"github.com/lungo-vm/lungo/internal/vm"
)

func (s *switches) threadNatives() []native.Method {
	const returnsThreads, infos = "()[Ljava/lang/Thread;", "[Ljava/lang/management/ThreadInfo;"
	enabler := func(name string, off *atomic.Bool) native.Method {
		return native.Proc1(name, "(Z)V", func(_ *vm.Thread, on bool) error {
			off.Store(!on)
			return nil
		})
	}
	return slices.Concat(
		gauge("getThreadTotalCpuTime", func(t *vm.Thread) int64 { return int64(machine.ThreadCPUTime(t.ID)) }),
		gauge("getThreadUserCpuTime", func(t *vm.Thread) int64 { return int64(machine.ThreadUserTime(t.ID)) }),
		gauge("getThreadAllocatedMemory", func(t *vm.Thread) int64 { return int64(t.Allocated()) }),
		[]native.Method{
			native.Func0("getTotalThreadAllocatedMemory", "()J", func(t *vm.Thread) (int64, error) { return int64(t.AllocatedByAll()), nil }),
			native.Func0("getThreads", returnsThreads, func(t *vm.Thread) (heap.Ref, error) { return newArray(t, library.Thread, threads.Live(t)) }),
			native.Proc3("getThreadInfo1", "([JI"+infos+")V", getThreadInfo),
			native.Func4("dumpThreads0", "([JZZI)"+infos, dumpThreads),
			native.Func0("findDeadlockedThreads0", returnsThreads, func(t *vm.Thread) (heap.Ref, error) { return findDeadlocked(t, false) }),
			native.Func0("findMonitorDeadlockedThreads0", returnsThreads, func(t *vm.Thread) (heap.Ref, error) { return findDeadlocked(t, true) }),
			enabler("setThreadCpuTimeEnabled0", &s.noCPUTime),
			enabler("setThreadAllocatedMemoryEnabled0", &s.noAllocation),
			native.Proc1("setThreadContentionMonitoringEnabled0", "(Z)V", func(t *vm.Thread, on bool) error {
				t.TimeContention.Store(on)
				return nil
			}),
			native.Proc1("resetContentionTimes0", "(J)V", resetContentionTimes),
			native.Proc0("resetPeakThreadCount0", "()V", threads.ResetPeak),
		})
}

// gauge returns the two natives that read a number off threads: off one, where ID 0 is the current
// thread, and off many.
func gauge(name string, read func(*vm.Thread) int64) []native.Method {
	return []native.Method{
		native.Func1(name+"0", "(J)J", func(t *vm.Thread, id int64) (int64, error) {
			if id == 0 {
				return read(t), nil
			}
			return measure(t, []int64{id}, read)[0], nil
		}),
		native.Proc2(name+"1", "([J[J)V", func(t *vm.Thread, ids heap.Ref, results vm.Handle) error {
			values := measure(t, slices.Clone(heap.Elements[int64](ids)), read)
			copy(heap.Elements[int64](results.Ref()), values)
			return nil
		}),
	}
}

// idOf returns the ID of a thread's Thread, or 0. The thread need not be stopped.
func idOf(t *vm.Thread) int64 {
	if thread := t.Carrier; thread != 0 {
		return t.GetLong(thread, library.ThreadID)
	}
	return 0
}

// find returns the live Threads with the given IDs, with null for the other IDs.
func find(t *vm.Thread, ids []int64) []vm.Handle {
	byID := map[int64]vm.Handle{}
	for _, thread := range threads.Live(t) {
		byID[t.GetLong(thread.Ref(), library.ThreadID)] = thread
	}
	found := make([]vm.Handle, len(ids))
	for i, id := range ids {
		found[i] = byID[id]
	}
	return found
}

func measure(t *vm.Thread, ids []int64, read func(*vm.Thread) int64) []int64 {
	byID := make(map[int64]int64, len(ids))
	for i, thread := range find(t, ids) {
		if !thread.IsNull() {
			byID[ids[i]] = 0 // what it has used if it has yet to attach
		}
	}
	t.Handshake(t, func(other *vm.Thread) bool { _, wanted := byID[idOf(other)]; return wanted }, func(stopped []*vm.Thread) {
		for _, other := range stopped {
			if id := idOf(other); id != 0 {
				byID[id] = read(other)
			}
		}
	})
	values := make([]int64, len(ids))
	for i, id := range ids {
		var alive bool
		if values[i], alive = byID[id]; !alive {
			values[i] = unknown
		}
	}
	return values
}

// resetContentionTimes takes 0 for all threads.
func resetContentionTimes(t *vm.Thread, id int64) error {
	t.StopTheWorld(t, func(all []*vm.Thread) {
		for _, other := range all {
			if id == 0 || id == idOf(other) {
				other.Blocks.ResetTime()
				other.Waits.ResetTime()
			}
		}
	})
	return nil
}

// findDeadlocked returns null if there is no deadlock.
func findDeadlocked(t *vm.Thread, monitorsOnly bool) (heap.Ref, error) {
	parked := func(other *vm.Thread) bool { object, _ := other.BlockedOn(); return object == 0 }
	var found []vm.Handle
	t.StopTheWorld(t, func(all []*vm.Thread) {
		for _, cycle := range threads.Deadlocks(all) {
			if monitorsOnly && slices.ContainsFunc(cycle, parked) {
				continue
			}
			for _, other := range cycle {
				found = append(found, t.Handle(other.Carrier))
			}
		}
	})
	if found == nil {
		return 0, nil
	}
	return newArray(t, library.Thread, found)
}
