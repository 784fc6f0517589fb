package threads

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Deadlocks returns the cycles among stopped threads in which each waits for a monitor or an
// ownable synchronizer that the next one holds.
func Deadlocks(stopped []*vm.Thread) [][]*vm.Thread {
	owners, byObject := vm.MonitorOwners(stopped), make(map[heap.Ref]*vm.Thread, len(stopped))
	for _, t := range stopped {
		if t.Object != 0 {
			byObject[t.Object] = t
		}
	}
	return cycles(stopped, func(t *vm.Thread) *vm.Thread {
		if object, waiting := t.BlockedOn(); object != 0 && !waiting {
			return owners[object]
		}
		if blocker := parkedFor(t); t.IsA(blocker, library.OwnableSynchronizer) {
			return byObject[t.GetRef(blocker, library.SynchronizerOwner)]
		}
		return nil
	})
}

// parkedFor returns the blocker of a thread that is parked, or null.
func parkedFor(t *vm.Thread) heap.Ref {
	if status := t.Status(); status != vm.StatusParked && status != vm.StatusTimedParked {
		return 0
	}
	return t.GetRef(t.Object, library.ThreadParkBlocker)
}

// cycles finds the cycles of a graph in which each node leads to one other, or to nil.
func cycles[T any](nodes []*T, next func(*T) *T) (found [][]*T) {
	seen := make(map[*T]bool, len(nodes))
	for _, node := range nodes {
		var path []*T
		for ; node != nil && !seen[node]; node = next(node) {
			seen[node], path = true, append(path, node)
		}
		if i := slices.Index(path, node); i >= 0 {
			found = append(found, path[i:])
		}
	}
	return found
}
