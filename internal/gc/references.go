package gc

import (
	"sync/atomic"
	"time"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

// A tracer is an evacuator or a marker that has traced all that is strongly reachable.
type tracer interface {
	// survivor returns where r is now, or 0 if it has not been reached.
	survivor(r heap.Ref) heap.Ref
	// keep makes the object in a slot reachable, and drain all that it leads to.
	keep(slot *heap.Ref)
	drain()
}

// references decides the fate of the java.lang.ref.References that tracing has discovered: those
// that it reached without following their referents.
type references struct {
	heap.ReferenceLayout
	epoch      time.Time
	discovered []heap.Ref
	// A soft reference is strong if it was used within softLife of the clock's last tick.
	clock, softLife int64
	softKept        atomic.Bool // whether the last marking treated any as strong
}

// begin readies a tracing, and moves the clock that soft references stamp themselves with.
func (p *references) begin(m heap.Mutators) {
	if p.ReferenceLayout = m.ReferenceLayout(); p.Clock != 0 {
		clock := mem.At[int64](p.Clock)
		p.clock, *clock = *clock, time.Since(p.epoch).Milliseconds()
	}
}

// beginMarking numbers a new marking, which keeps soft references by the free heap or not at all.
func (c *core) beginMarking(favour bool) {
	c.marking.number++
	p := &c.references
	p.softLife = -1
	p.softKept.Store(false)
	if favour {
		p.softLife = int64(c.policy.free(c.policy.live)/mem.MiB) * int64(c.options.SoftRefLRUPolicyMSPerMB)
	}
}

// visitWeakRoots visits the VM's weak roots and the collector's own.
func (c *core) visitWeakRoots(visit func(*heap.Ref)) {
	c.mutators.VisitWeakRoots(visit)
	c.contents.Visit(visit)
}

// isActive reports whether a reference has yet to be cleared or found finalizable.
func (p *references) isActive(r heap.Ref, c *class.Class) bool {
	return r.GetRef(p.Referent) != 0 && (c.Shape != class.FinalReference || r.GetRef(p.Next) == 0)
}

// isFavoured reports whether r is a soft reference that keeps its referent this time.
func (p *references) isFavoured(r heap.Ref, c *class.Class) bool {
	if c.Shape != class.SoftReference || p.softLife < 0 || p.clock-heap.Get[int64](r, p.Timestamp) > p.softLife {
		return false
	}
	p.softKept.Store(true)
	return true
}

func (p *references) adopt(list *[]heap.Ref) {
	p.discovered, *list = append(p.discovered, *list...), (*list)[:0]
}

// process goes from the strongest kind of reachability to the weakest, as package java.lang.ref
// specifies. Its stores go through the barrier, so the cards are right afterwards.
func (p *references) process(t tracer, m heap.Mutators) {
	pending := m.PendingReferences()
	// each passes on the references of some shapes whose referents have not been reached.
	each := func(first, last class.Shape, unreached func(r heap.Ref)) {
		for _, r := range p.discovered {
			if c := r.Class(); c.Shape < first || c.Shape > last || !p.isActive(r, c) {
				continue
			}
			referent := r.GetRef(p.Referent)
			if now := t.survivor(referent); now == 0 {
				unreached(r)
				r.SetField(p.Discovered, *pending)
				*pending = r
			} else if now != referent { // the card also tells a collector that watches the new place
				r.SetField(p.Referent, now)
			}
		}
	}
	drop := func(r heap.Ref) { heap.Set[heap.Ref](r, p.Referent, 0) }
	each(class.SoftReference, class.WeakReference, drop)

	// All the finalizable objects are found before any is revived, since one may lead to another.
	older := *pending
	each(class.FinalReference, class.FinalReference, func(r heap.Ref) { r.SetField(p.Next, r) })
	for r := *pending; r != older; r = r.GetRef(p.Discovered) {
		t.keep(mem.At[heap.Ref](r.Addr().Plus(p.Referent)))
	}
	t.drain()

	each(class.PhantomReference, class.PhantomReference, drop)
	p.discovered = p.discovered[:0]
}
