package management

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/natives/lang"
	"github.com/lungo-vm/lungo/internal/natives/threads"
	"github.com/lungo-vm/lungo/internal/vm"
)

// The bits that ThreadInfo takes beside a vm.Status.
const (
	suspendedFlag = 0x10_0000
	inNativeFlag  = 0x40_0000
)

// request says what to find out about threads.
type request struct {
	depth                   int32 // the most frames, or -1 for all
	monitors, synchronizers bool
}

// snapshot is a thread at one moment. Its handles are those of the thread that took it.
type snapshot struct {
	thread, awaited, owner vm.Handle
	state                  int32
	blocks, waits          tally
	sites                  []vm.Site
	monitors               []vm.Handle
	depths                 []int32 // of the frame that locked each monitor, or -1 for JNI
	synchronizers          []vm.Handle
}

type tally struct{ count, millis int64 }

func tallyOf(v *vm.VM, y *vm.Tally) tally {
	if !v.TimeContention.Load() {
		return tally{y.Count, unknown}
	}
	return tally{y.Count, y.Time().Milliseconds()}
}

func getThreadInfo(t *vm.Thread, ids heap.Ref, depth int32, results vm.Handle) error {
	infos, err := describe(t, find(t, slices.Clone(heap.Elements[int64](ids))), request{depth: depth})
	if err == nil {
		heap.CopyElements(results.Ref(), 0, infos, 0, min(infos.Len(), results.Len()))
	}
	return err
}

// dumpThreads takes null for all threads.
func dumpThreads(t *vm.Thread, ids heap.Ref, monitors, synchronizers bool, depth int32) (heap.Ref, error) {
	r := request{depth, monitors, synchronizers}
	if ids == 0 {
		return describe(t, threads.Live(t), r)
	}
	return describe(t, find(t, slices.Clone(heap.Elements[int64](ids))), r)
}

// describe returns a ThreadInfo[] with null for each thread that is null or no longer alive.
func describe(t *vm.Thread, wanted []vm.Handle, r request) (heap.Ref, error) {
	var snapshots []*snapshot
	var err error
	t.StopTheWorld(t, func(all []*vm.Thread) { snapshots, err = r.take(t, wanted, all) })
	if err != nil {
		return 0, t.Throw(library.OutOfMemoryError, err.Error())
	}
	return t.MakeArray(library.NewThreadInfo.Class, len(snapshots), func(i int) (heap.Ref, error) {
		if snapshots[i] == nil {
			return 0, nil
		}
		return snapshots[i].newInfo(t)
	})
}

func (r request) take(t *vm.Thread, wanted []vm.Handle, all []*vm.Thread) (snapshots []*snapshot, err error) {
	var held map[heap.Ref][]heap.Ref
	if r.synchronizers {
		if held, err = threads.Synchronizers(t.VM); err != nil {
			return nil, err
		}
	}
	owners, byObject := vm.MonitorOwners(all), make(map[heap.Ref]*vm.Thread, len(all))
	for _, other := range all {
		byObject[other.Carrier] = other
	}
	snapshots = make([]*snapshot, len(wanted))
	for i, thread := range wanted {
		if thread.IsNull() || !threads.IsAlive(t, thread.Ref()) {
			continue
		}
		none := tallyOf(t.VM, new(vm.Tally))
		s := &snapshot{thread: thread, state: int32(t.StatusOf(thread.Ref())), blocks: none, waits: none}
		if other := byObject[thread.Ref()]; other != nil { // or else it has yet to attach
			s.readState(t, other, owners)
			s.readStack(t, other, r)
		}
		for _, synchronizer := range held[thread.Ref()] {
			s.synchronizers = append(s.synchronizers, t.Handle(synchronizer))
		}
		snapshots[i] = s
	}
	return snapshots, nil
}

func (s *snapshot) readState(t, stopped *vm.Thread, owners map[heap.Ref]*vm.Thread) {
	s.blocks, s.waits = tallyOf(t.VM, &stopped.Blocks), tallyOf(t.VM, &stopped.Waits)
	if stopped.Status() != vm.StatusRunnable {
		awaited, owner := threads.Awaited(stopped, owners)
		s.awaited, s.owner = t.Handle(awaited), t.Handle(owner)
	}
	if stopped.Peer.IsSuspended() {
		s.state |= suspendedFlag
	}
	if stopped.State.Load() == vm.InNative {
		s.state |= inNativeFlag
	}
}

// readStack keeps the classes of the frames loaded for as long as t's handles last.
func (s *snapshot) readStack(t, stopped *vm.Thread, r request) {
	var locks []vm.LockEntry
	if r.monitors {
		locks = stopped.Locks()
	}
	released, _ := stopped.BlockedOn()
	lockedAt := func(entry vm.LockEntry, depth int32) {
		if entry.Object != released {
			s.monitors, s.depths = append(s.monitors, t.Handle(entry.Object)), append(s.depths, depth)
		}
	}
	for f := range stopped.Frames() {
		depth := int32(len(s.sites))
		if depth == r.depth {
			break
		}
		t.Handle(heap.MirrorOf(f.Method().Class))
		s.sites = append(s.sites, vm.SiteOf(&f))
		if len(locks) == 0 {
			continue
		}
		var own []vm.LockEntry
		locks, own = stopped.SplitLocks(&f, locks)
		for _, entry := range slices.Backward(own) {
			lockedAt(entry, depth)
		}
	}
	for _, entry := range locks {
		if entry.Frame == 0 {
			lockedAt(entry, -1)
		}
	}
}

func (s *snapshot) newInfo(t *vm.Thread) (heap.Ref, error) {
	trace, err := t.Keep(lang.StackTraceElements(t, s.sites))
	if err != nil {
		return 0, err
	}
	monitors, err := t.Keep(newArray(t, library.Object, s.monitors))
	if err != nil {
		return 0, err
	}
	depths, err := t.Keep(t.NewPrimitiveArray(classfile.Int, int32(len(s.depths))))
	if err != nil {
		return 0, err
	}
	copy(heap.Elements[int32](depths.Ref()), s.depths)
	synchronizers, err := t.Keep(newArray(t, library.Object, s.synchronizers))
	if err != nil {
		return 0, err
	}
	info, err := t.New(library.NewThreadInfo, s.thread, s.state, s.awaited, s.owner,
		s.blocks.count, s.blocks.millis, s.waits.count, s.waits.millis, trace, monitors, depths, synchronizers)
	return info.Ref(), err
}
