package vm

import (
	"cmp"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Much that takes Metaspace can neither collect nor throw: a root, a dispatch table, a body whose
// arguments are still in registers. So the limit is not the pool's. It is checked nearby, where both
// are possible, and the pool has slack beyond it for what is allocated between two checks.
const (
	metaspaceSlack   = 16 * mem.MiB
	largestMetaspace = mem.Size(mem.HeapStart-mem.MetaspaceStart) - metaspaceSlack
	// An eighth of the limit, up to this, is refused to new classes, so that a program which catches
	// the error can still make first calls.
	largestReserve = 16 * mem.MiB
)

// Demand says what Metaspace is wanted for.
type Demand int

// The demands.
const (
	ForRunning    Demand = iota // code that is loaded, or classes of the boot loader: it may use the reserve
	ForClass                    // a class that will stay
	ForUnloadable               // a class or a loader that a collection may free
)

func (v *VM) metaspaceLimit() mem.Size {
	return min(cmp.Or(v.Options.MaxMetaspaceSize, largestMetaspace), largestMetaspace)
}

func (v *VM) metaspaceHolds(size mem.Size, demand Demand) bool {
	limit := v.metaspaceLimit()
	if demand != ForRunning {
		limit -= min(limit/8, largestReserve)
	}
	return v.Metaspace.Lent()+size <= limit
}

// MetaspaceUsage reports on Metaspace. Its Max is 0 unless MaxMetaspaceSize is set.
func (v *VM) MetaspaceUsage() heap.Usage {
	used, lent := v.Metaspace.Usage()
	return heap.Usage{Used: used, Committed: lent, Max: min(v.Options.MaxMetaspaceSize, largestMetaspace)}
}

// HasSpareMetaspace reports whether there is room for metadata that the VM can do without.
func (v *VM) HasSpareMetaspace() bool { return v.Metaspace.Lent() < v.metaspaceLimit()/4*3 }

// CheckMetaspace throws OutOfMemoryError if Metaspace is over its limit even after a collection.
func (t *Thread) CheckMetaspace() error { return t.NeedMetaspace(0, ForRunning, func() {}) }

// NeedMetaspace throws OutOfMemoryError unless there is room for size bytes. It collects when there
// is none, and when unloadable metadata has grown by MetaspaceSize or doubled. Before any
// collection it calls beforehand.
func (t *Thread) NeedMetaspace(size mem.Size, demand Demand, beforehand func()) error {
	u := &t.unloading
	switch {
	case !t.errors.ready: // so early there is neither garbage nor a way to throw
	case !t.metaspaceHolds(size, demand):
		beforehand()
		for t.Collect(heap.MetadataFullCause); !t.metaspaceHolds(size, demand); {
			if !t.takeFromHeap() && !t.metaspaceHolds(size, demand) { // another thread may have taken the last
				return t.ThrowMetaspaceFull()
			}
		}
	case demand == ForUnloadable && mem.Size(u.defined.Add(uint64(size+mem.Page))) > max(t.Options.MetaspaceSize, u.survived):
		u.defined.Store(0)
		beforehand()
		t.Collect(heap.MetadataCause)
	}
	return nil
}

// takeFromHeap moves a part of the heap's limit to Metaspace, and reports whether it could.
func (t *Thread) takeFromHeap() (taken bool) {
	if t.Cedable == 0 {
		return false
	}
	t.StopTheWorld(t, func([]*Thread) {
		o := t.Options
		step := min(t.Cedable, mem.AlignUp(o.MaxMetaspaceSize/4, mem.MiB))
		if taken = step > 0 && t.Collector.Cede(step); taken {
			t.Cedable, o.MaxMetaspaceSize = t.Cedable-step, o.MaxMetaspaceSize+step
			o.Chosen("MaxMetaspaceSize", o.MaxMetaspaceSize)
			o.Chosen("MaxHeapSize", t.Collector.Usage().Max)
		}
	})
	return taken
}

// ThrowMetaspaceFull throws OutOfMemoryError without running Java code, which would take Metaspace.
func (t *Thread) ThrowMetaspaceFull() error {
	const text = "Metaspace"
	t.ReportOutOfMemory(text)
	defer t.Release(t.Mark())
	e, err := t.newHeapError(text)
	if err == nil {
		err = t.FillInStackTrace(e)
	}
	if err != nil {
		return err
	}
	return t.ThrowObject(e.Ref())
}
