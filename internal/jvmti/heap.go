package jvmti

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// heapCallbacks is the start of a jvmtiHeapCallbacks.
type heapCallbacks struct {
	object, reference mem.Addr
	primitives        [3]mem.Addr
}

// What a callback returns.
const visitObjects, visitAbort = 0x100, 0x8000

// The values of jvmtiHeapReferenceKind that are reported.
const (
	toClass, byField, byElement, toLoader    = 1, 2, 3, 4
	toInterface, byStaticField, toSuperclass = 7, 8, 10
	rootClass, rootThread, rootOther         = 22, 26, 27
)

// walk is a visit of the heap, with the threads stopped.
type walk struct {
	*call
	callbacks heapCallbacks
	user      uint64
	shared    *walkData
	aborted   bool

	followed map[heap.Ref]bool
	pending  []heap.Ref
	fields   map[*class.Class][]numberedField
}

// walkData is what callbacks are given pointers to.
type walkData struct {
	tag, referrerTag int64
	index            [8]int64 // a jvmtiHeapReferenceInfo
}

// walk runs f for a function whose arguments are a filter, a class and, from the n-th, callbacks and their data.
func (c *call) walk(n int, f func(*walk) status) (result status) {
	w := &walk{call: c, callbacks: *mem.At[heapCallbacks](c.addr(n)), user: c.args.Integers[n+1]}
	switch {
	case c.addr(2) != 0 && !c.IsA(c.ref(2), library.Mirror):
		return errInvalidClass
	case w.callbacks.primitives != [3]mem.Addr{}:
		return errNotAvailable
	}
	block := c.s.jni.Allocate(mem.SizeOf[walkData]())
	if block == 0 {
		return errOutOfMemory
	}
	defer c.s.jni.Free(block)
	defer func(was bool) { c.Unsuspendable = was }(c.Unsuspendable)
	w.shared, c.Unsuspendable = mem.At[walkData](block), true
	c.StopTheWorld(c.Thread, func([]*vm.Thread) { result = f(w) })
	return result
}

func (w *walk) classTag(r heap.Ref) int64 { return w.tagOf(heap.MirrorOf(r.Class())) }

// report calls back for an object that passes the filters, and takes over the tag that it leaves.
func (w *walk) report(r heap.Ref, callback func(classTag, size, tag, length uint64) uint64) uint64 {
	const tagged, untagged, classTagged, classUntagged = 4, 8, 16, 32
	tag, classTag, traits := w.tagOf(r), w.classTag(r), int32(tagged|classTagged)
	if tag == 0 {
		traits ^= tagged | untagged
	}
	if classTag == 0 {
		traits ^= classTagged | classUntagged
	}
	if w.aborted || traits&w.int(1) != 0 || w.addr(2) != 0 && r.Class() != w.class(2) {
		return visitObjects
	}
	length := int32(-1)
	if r.Class().IsArray() {
		length = r.Len()
	}
	w.shared.tag = tag
	answer := callback(uint64(classTag), uint64(r.Size()), uint64(mem.AddrOf(&w.shared.tag)), uint64(length))
	if w.aborted = answer&visitAbort != 0; w.shared.tag != tag {
		w.putTag(r, w.shared.tag)
	}
	return answer
}

// iterateThroughHeap leaves out garbage, which no space can be walked for.
func iterateThroughHeap(c *call) status {
	return c.walk(3, func(w *walk) status {
		if w.callbacks.object == 0 {
			return ok
		}
		return c.outcome(heap.VisitReachableThrough(c.Offset(library.ReferenceReferent), c.VisitRoots, func(r heap.Ref) {
			w.report(r, func(classTag, size, tag, length uint64) uint64 {
				return c.s.jni.Run(c.Thread, w.callbacks.object, classTag, size, tag, length, w.user)
			})
		}), errOutOfMemory)
	})
}

func followReferences(c *call) status {
	return c.walk(4, func(w *walk) status {
		if w.callbacks.reference == 0 {
			return ok
		}
		w.followed, w.fields = map[heap.Ref]bool{}, map[*class.Class][]numberedField{}
		if initial := c.ref(3); initial != 0 {
			w.followed[initial], w.pending = true, []heap.Ref{initial}
		} else if c.addr(3) == 0 {
			c.VisitRoots(func(slot *heap.Ref) { w.root(*slot) })
		}
		for len(w.pending) > 0 && !w.aborted {
			r := w.pending[len(w.pending)-1]
			w.pending = w.pending[:len(w.pending)-1]
			w.follow(r)
		}
		return ok
	})
}

func (w *walk) root(r heap.Ref) {
	switch {
	case w.IsA(r, library.Mirror):
		w.reference(rootClass, 0, r, -1)
	case w.IsA(r, library.Thread):
		w.reference(rootThread, 0, r, -1)
	default:
		w.reference(rootOther, 0, r, -1)
	}
}

// reference reports one from an object, or from a root if that is null. An index of -1 stands for none.
func (w *walk) reference(kind uint64, from, to heap.Ref, index int) {
	if to == 0 {
		return
	}
	answer := w.report(to, func(classTag, size, tag, length uint64) uint64 {
		var info, referrerTag mem.Addr
		var before, referrerClassTag int64
		if w.shared.index[0] = int64(index); index >= 0 {
			info = mem.AddrOf(&w.shared.index)
		}
		if from != 0 {
			before, referrerClassTag, referrerTag = w.tagOf(from), w.classTag(from), mem.AddrOf(&w.shared.referrerTag)
		}
		if w.shared.referrerTag = before; from == to {
			referrerTag = mem.Addr(tag)
		}
		answer := w.s.jni.Run(w.Thread, w.callbacks.reference, kind, uint64(info), classTag, uint64(referrerClassTag), size, tag, uint64(referrerTag), length, w.user)
		if w.shared.referrerTag != before {
			w.putTag(from, w.shared.referrerTag)
		}
		return answer
	})
	if answer&visitObjects != 0 && !w.followed[to] {
		w.followed[to], w.pending = true, append(w.pending, to)
	}
}

func (w *walk) follow(r heap.Ref) {
	k := r.Class()
	w.reference(toClass, r, heap.MirrorOf(k), -1)
	if k.Shape == class.ReferenceArray {
		for i, element := range heap.Elements[heap.Ref](r) {
			w.reference(byElement, r, element, i)
		}
	}
	for _, f := range w.fieldsOf(k) {
		if !f.IsStatic() {
			w.reference(byField, r, r.GetRef(mem.Size(f.Offset)), f.number)
		}
	}
	if k.Shape != class.MirrorObject || r.Described().Pool == nil {
		return
	}
	k = r.Described()
	if k.Super != nil {
		w.reference(toSuperclass, r, heap.MirrorOf(k.Super), -1)
	}
	w.reference(toLoader, r, *heap.Root(k.Loader.Object), -1)
	for _, i := range k.Interfaces {
		w.reference(toInterface, r, heap.MirrorOf(i), -1)
	}
	for _, f := range w.fieldsOf(k) {
		if f.IsStatic() && f.Class == k {
			w.reference(byStaticField, r, r.GetRef(mem.Size(f.Offset)), f.number)
		}
	}
}

type numberedField struct {
	*class.Field
	number int
}

// fieldsOf returns the reference fields of a class and its superclasses. JVMTI numbers the fields of
// all their interfaces first, and then theirs from Object down.
func (w *walk) fieldsOf(k *class.Class) []numberedField {
	list, known := w.fields[k]
	if known {
		return list
	}
	number, lineage := 0, []*class.Class(nil)
	for _, super := range k.Secondary {
		if i := super.Get(); i.IsInterface() && i != k {
			number += len(i.Fields)
		}
	}
	for c := k; c != nil; c = c.Super {
		lineage = append(lineage, c)
	}
	for _, c := range slices.Backward(lineage) {
		for i := range c.Fields {
			f := &c.Fields[i]
			if f.Kind == classfile.Reference {
				list = append(list, numberedField{f, number})
			}
			if !f.Injected {
				number++
			}
		}
	}
	w.fields[k] = list
	return list
}
