package embed

import (
	"runtime"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Object is Go's reference to a Java object.
type Object struct {
	scope *Scope
	root  atomic.Uint32 // a class.Root of VM.Globals, or 0 once released
}

// handles lists the references between the two heaps. Neither collector sees into the other heap, so
// each side holds the other's object strongly and its own weakly, and sweep drops the pairs of which
// one has gone.
type handles struct {
	mu      sync.RWMutex
	objects map[*Scope]map[class.Root]weak.Pointer[Object] // of the scopes that are open
	// dropped holds roots until a thread of the VM frees them, which is not safe during a collection.
	dropped    []class.Root
	anyDropped atomic.Bool

	peers    map[int64]peer
	lastPeer int64
}

// peer is the Go value that a Java object stands for. The object has its key in peerField.
type peer struct {
	value  any
	scope  *Scope
	object class.Root // of VM.WeakGlobals
}

const peerField = "peer"

// ref returns 0 once the object has been released.
func (o *Object) ref() heap.Ref {
	root := o.root.Load()
	if root == 0 {
		return 0
	}
	r := *heap.Root(class.Root(root))
	if o.root.Load() == 0 { // so the slot may have been another's by then
		return 0
	}
	return r
}

// open returns a local handle for an object that has not been released.
func (g *guest) open(o *Object) (vm.Handle, error) {
	h := g.Handle(o.ref())
	if h == 0 {
		return 0, ErrReleased
	}
	return h, nil
}

// keep returns a handle for r, or nil for null. In a closed scope the handle is already released.
func (s *Scope) keep(r heap.Ref) *Object {
	if r == 0 {
		return nil
	}
	o, h := &Object{scope: s}, &s.e.handles
	pointer := weak.Make(o)
	h.mu.Lock()
	defer h.mu.Unlock()
	if objects := h.objects[s]; objects != nil {
		root := s.e.vm.Globals.Add(r)
		objects[root] = pointer
		o.root.Store(uint32(root))
	}
	return o
}

// Release lets the Java object go.
func (o *Object) Release() {
	if o == nil || o.scope == nil {
		return
	}
	h := &o.scope.e.handles
	h.mu.Lock()
	defer h.mu.Unlock()
	if root := o.root.Swap(0); root != 0 {
		h.drop(o.scope, class.Root(root))
	}
}

// drop needs h.mu.
func (h *handles) drop(s *Scope, root class.Root) {
	delete(h.objects[s], root)
	h.dropped = append(h.dropped, root)
	h.anyDropped.Store(true)
}

// free frees the dropped roots.
func (h *handles) free(t *vm.Thread) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, root := range h.dropped {
		t.Globals.Remove(root)
	}
	h.dropped = h.dropped[:0]
	h.anyDropped.Store(false)
}

// sweep drops what either side no longer uses, and all of a scope that is closing, if there is one.
func (h *handles) sweep(v *vm.VM, closing *Scope) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for s, objects := range h.objects {
		for root, pointer := range objects {
			if o := pointer.Value(); o == nil {
				h.drop(s, root)
			} else if s == closing {
				o.root.Store(0)
				h.drop(s, root)
			}
		}
	}
	delete(h.objects, closing)
	for key, p := range h.peers {
		if p.scope == closing && closing != nil {
			p.value = nil
			h.peers[key] = p
		}
		if *heap.Root(p.object) == 0 { // a slot that no collector will touch again
			v.WeakGlobals.Remove(p.object)
			delete(h.peers, key)
		}
	}
}

func (e *VM) sweepAfterEachGoCollection() {
	runtime.AddCleanup(new(*int), func(e *VM) {
		e.handles.sweep(e.vm, nil)
		e.sweepAfterEachGoCollection()
	}, e)
}

// DropReferences implements vm.Host. Go's collector has no reason of its own to run when only Java's
// heap is full.
func (e *VM) DropReferences(t *vm.Thread) {
	t.Blocking(func() {
		e.handles.sweep(t.VM, nil)
		runtime.GC()
		e.handles.sweep(t.VM, nil)
	})
	e.handles.free(t)
}

// newPeer allocates an instance of a generated class that stands for a value.
func (g *guest) newPeer(c *class.Class, value any) (vm.Handle, error) {
	object, err := g.Keep(g.NewInstance(c))
	if err != nil {
		return 0, err
	}
	h := &g.e.handles
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lastPeer++
	h.peers[h.lastPeer] = peer{value, g.scope, g.WeakGlobals.Add(object.Ref())}
	heap.Set(object.Ref(), peerOffset(c), h.lastPeer)
	return object, nil
}

// peerOf returns the value that an instance of a generated class stands for, or nil if its scope is closed.
func (h *handles) peerOf(object heap.Ref) any {
	h.mu.RLock()
	defer h.mu.RUnlock()
	return h.peers[heap.Get[int64](object, peerOffset(object.Class()))].value
}
