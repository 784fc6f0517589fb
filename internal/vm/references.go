package vm

import (
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
)

// pendingReferences is the hand-over from the collector to the Reference Handler thread.
type pendingReferences struct {
	head    heap.Ref
	batches atomic.Uint32
}

func (p *pendingReferences) announce() {
	if p.head != 0 {
		p.batches.Add(1)
		machine.WakeAll(&p.batches)
	}
}

// PendingReferences implements heap.Mutators. Between collections, only the Reference Handler
// thread changes the slot.
func (v *VM) PendingReferences() *heap.Ref { return &v.references.head }

// AwaitPendingReferences returns when there are pending references.
func (t *Thread) AwaitPendingReferences() {
	for p := &t.references; p.head == 0; {
		seen := p.batches.Load()
		t.Blocking(func() { machine.Wait(&p.batches, seen, machine.Forever) })
	}
}

// LibraryRelease implements heap.Mutators.
func (v *VM) LibraryRelease() int { return v.JDK.Release }

// ReferenceLayout implements heap.Mutators.
func (v *VM) ReferenceLayout() (l heap.ReferenceLayout) {
	if v.Loaded(library.Reference) != nil {
		l.Referent, l.Next = v.Offset(library.ReferenceReferent), v.Offset(library.ReferenceNext)
		l.Discovered = v.Offset(library.ReferenceDiscovered)
	}
	if soft := v.Loaded(library.SoftReference); soft != nil && soft.Mirror != 0 && heap.MirrorOf(soft) != 0 {
		l.Timestamp = v.Offset(library.SoftReferenceTimestamp)
		l.Clock = heap.MirrorOf(soft).Addr().Plus(v.Offset(library.SoftReferenceClock))
	}
	if l.String = v.Loaded(library.String); l.String != nil {
		l.StringValue = v.Offset(library.StringValue)
	}
	if v.Loaded(library.ClassLoader) != nil {
		l.LoaderData = v.Offset(library.ClassLoaderData)
	}
	return l
}
