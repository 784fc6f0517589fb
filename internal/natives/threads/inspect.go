package threads

import (
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/vm"
)

// IsAlive reports whether a Thread has been started and has not ended.
func IsAlive(t *vm.Thread, thread heap.Ref) bool { return recordOf(t, thread) != nil }

// Awaited returns the object that a stopped thread is blocked on, waits on or is parked for, and the
// Thread that owns it. Either may be null. The owners are those of vm.MonitorOwners.
func Awaited(t *vm.Thread, owners map[heap.Ref]*vm.Thread) (object, owner heap.Ref) {
	if object, _ = t.BlockedOn(); object != 0 {
		if other := owners[object]; other != nil {
			owner = other.Carrier
		}
	} else if object = parkedFor(t); t.IsA(object, library.OwnableSynchronizer) {
		owner = t.GetRef(object, library.SynchronizerOwner)
	}
	return object, owner
}

// Synchronizers maps each Thread to the ownable synchronizers that it holds. The world is stopped.
// Nothing but the synchronizer records its owner, so this searches the heap.
func Synchronizers(v *vm.VM) (map[heap.Ref][]heap.Ref, error) {
	held, synchronizer := map[heap.Ref][]heap.Ref{}, v.Loaded(library.OwnableSynchronizer)
	if synchronizer == nil {
		return held, nil
	}
	return held, heap.VisitReachable(v.VisitRoots, func(r heap.Ref) {
		if !r.IsInstanceOf(synchronizer) {
			return
		}
		if owner := v.GetRef(r, library.SynchronizerOwner); owner != 0 {
			held[owner] = append(held[owner], r)
		}
	})
}
