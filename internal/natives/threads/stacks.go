package threads

import (
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Inspect runs f on the stack of a Thread, which is stopped meanwhile, unless it is not alive.
// The function must not reach a safepoint.
func Inspect(t *vm.Thread, thread vm.Handle, f func(*vm.Stack)) {
	switch r := thread.Ref(); {
	case r == t.Carrier:
		f(t.Stack(false))
	case !t.IsA(r, library.VirtualThread):
		whileStopped(t, thread, func(other *vm.Thread) { f(other.Stack(false)) })
	case t.Carries(r):
		f(t.Stack(true))
	default:
		t.StopTheWorld(t, func(all []*vm.Thread) {
			for _, other := range all {
				if other.Carries(thread.Ref()) {
					f(other.Stack(true))
					return
				}
			}
			if StatusOf(t, thread.Ref()).IsAlive() {
				f(t.FrozenStack(thread.Ref()))
			}
		})
	}
}

// StatusOf returns the status of a Thread, be it virtual or not.
func StatusOf(t *vm.Thread, thread heap.Ref) vm.Status {
	if !t.IsA(thread, library.VirtualThread) {
		return t.StatusOf(thread)
	}
	switch t.GetInt(thread, library.VirtualThreadState) &^ library.VirtualHeld {
	case library.VirtualNew:
		return vm.StatusNew
	case library.VirtualTerminated:
		return vm.StatusTerminated
	case library.VirtualParked, library.VirtualPinned:
		return vm.StatusParked
	case library.VirtualTimedParked, library.VirtualTimedPinned:
		return vm.StatusTimedParked
	case library.VirtualBlocking, library.VirtualBlocked:
		return vm.StatusBlocked
	case library.VirtualWait:
		return vm.StatusInWait
	case library.VirtualTimedWait:
		return vm.StatusInTimedWait
	}
	if carrier := t.GetRef(thread, library.VirtualThreadCarrier); carrier != 0 {
		return t.StatusOf(carrier)
	}
	return vm.StatusRunnable
}

// snapshot is what a jdk.internal.vm.ThreadSnapshot gets.
type snapshot struct {
	status           vm.Status
	sites            []vm.Site
	monitors         []vm.Handle
	depths           []int32 // of the frames that hold the monitors
	carrier, blocker vm.Handle
	blockerType      int32
}

func (s *snapshot) take(t *vm.Thread, thread heap.Ref, stack *vm.Stack) {
	s.status, s.sites = StatusOf(t, thread), []vm.Site{}
	for i := range stack.Frames {
		f := &stack.Frames[i]
		if t.IsHidden(f.Method()) {
			continue
		}
		for _, r := range f.Monitors {
			s.monitors, s.depths = append(s.monitors, t.Handle(r)), append(s.depths, int32(len(s.sites)))
		}
		t.Handle(*heap.Root(f.Method().Class.Loader.Object))
		s.sites = append(s.sites, vm.SiteOf(&f.Frame))
	}
	if stack.Runner != nil && stack.Runner.Carrier != thread {
		s.carrier = t.Handle(stack.Runner.Carrier)
	}
	switch s.blocker = t.Handle(stack.BlockedOn); {
	case stack.Waiting:
		s.blockerType = library.SnapshotWaitingOn
	case stack.BlockedOn != 0:
		s.blockerType = library.SnapshotWaitingToLock
	default:
		s.blocker, s.blockerType = t.Handle(t.GetRef(thread, library.ThreadParkBlocker)), library.SnapshotParked
	}
}

// createSnapshot returns null for a Thread that is not alive.
func createSnapshot(t *vm.Thread, thread vm.Handle) (heap.Ref, error) {
	var s snapshot
	if Inspect(t, thread, func(stack *vm.Stack) { s.take(t, thread.Ref(), stack) }); s.sites == nil {
		return 0, nil
	}
	trace, err := t.Keep(elements(t, s.sites))
	if err == nil {
		_, err = t.Call(library.FormatTrace, trace)
	}
	if err != nil {
		return 0, err
	}
	locks, err := t.Keep(t.MakeArray(library.SnapshotLock, len(s.monitors), func(i int) (heap.Ref, error) {
		lock, err := t.Allocate(library.SnapshotLock)
		if err == nil {
			t.SetInt(lock, library.SnapshotLockDepth, s.depths[i])
			t.SetRef(lock, library.SnapshotLockObject, s.monitors[i].Ref())
		}
		return lock, err
	}))
	if err != nil {
		return 0, err
	}
	r, err := t.Allocate(library.Snapshot)
	if err != nil {
		return 0, err
	}
	t.SetRef(r, library.SnapshotName, t.GetRef(thread.Ref(), library.ThreadName))
	t.SetInt(r, library.SnapshotStatus, int32(s.status))
	t.SetRef(r, library.SnapshotCarrier, s.carrier.Ref())
	t.SetRef(r, library.SnapshotTrace, trace.Ref())
	t.SetRef(r, library.SnapshotLocks, locks.Ref())
	t.SetInt(r, library.SnapshotBlockerType, s.blockerType)
	t.SetRef(r, library.SnapshotBlocker, s.blocker.Ref())
	return r, nil
}
