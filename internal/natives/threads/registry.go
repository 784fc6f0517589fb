package threads

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// record stands for a Thread from its start to its end.
type record struct {
	vm.Peer
	// key is the value of Thread.eetop: a serial number above the index in registry.slots. The Java
	// heap cannot hold a Go pointer, and a key that is read late finds nobody else.
	key     int64
	object  class.Root
	daemon  bool
	named   bool // the VM made the OS thread, and so may name it
	ofAgent bool // it runs an agent's C code, and the program does not see it
	started time.Time
}

func (r *record) runsOn(t *vm.Thread) bool { return t.Peer == &r.Peer && t.Carrier != 0 }

// registry lists the live threads.
type registry struct {
	systemGroup, mainGroup class.Root
	nextID                 *int64 // in Metaspace, where the library counts thread IDs from release 21 on

	// slots is read without the lock. It is replaced when it grows.
	slots atomic.Pointer[[]atomic.Pointer[record]]

	lock             vm.Mutex
	ended            vm.Cond // a thread that is not a daemon
	free             []uint32
	serial           int64
	live, nonDaemons int
	peak             int
	capacity         capacity
}

func registryOf(t *vm.Thread) *registry { return t.Threads.(*registry) }

// SystemGroup returns the thread group above all others.
func SystemGroup(t *vm.Thread) heap.Ref { return *heap.Root(registryOf(t).systemGroup) }

// recordOf returns the record of a Thread that is alive, or nil.
func recordOf(t *vm.Thread, thread heap.Ref) *record {
	key := t.GetLong(thread, library.ThreadPeer)
	if key == 0 {
		return nil
	}
	if slots := *registryOf(t).slots.Load(); int(uint32(key)) < len(slots) {
		if r := slots[uint32(key)].Load(); r != nil && r.key == key {
			return r
		}
	}
	return nil
}

// add makes a Thread alive.
func (g *registry) add(t *vm.Thread, thread vm.Handle, r *record) {
	g.lock.Lock(t)
	defer g.lock.Unlock()
	if len(g.free) == 0 {
		g.grow()
	}
	index := g.free[len(g.free)-1]
	g.free = g.free[:len(g.free)-1]
	g.serial++
	r.key, r.object, r.started = g.serial<<32|int64(index), t.Globals.Add(thread.Ref()), time.Now()
	(*g.slots.Load())[index].Store(r)
	setKey(t, thread.Ref(), r.key)
	if g.live++; !r.daemon {
		g.nonDaemons++
	}
	g.peak = max(g.peak, g.live)
	g.capacity.fitProcessors(g.live)
}

func (g *registry) grow() {
	old := *g.slots.Load()
	slots := make([]atomic.Pointer[record], max(8, 2*len(old)))
	for i := range slots {
		if i < len(old) {
			slots[i].Store(old[i].Load())
		} else {
			g.free = append(g.free, uint32(i))
		}
	}
	g.slots.Store(&slots)
}

func (g *registry) remove(t *vm.Thread, r *record) {
	g.lock.Lock(t)
	defer g.lock.Unlock()
	setKey(t, *heap.Root(r.object), 0)
	t.Globals.Remove(r.object)
	(*g.slots.Load())[uint32(r.key)].Store(nil)
	g.free = append(g.free, uint32(r.key))
	if g.live--; !r.daemon {
		if g.nonDaemons--; g.nonDaemons <= 1 {
			g.ended.Broadcast()
		}
	}
	g.capacity.fitProcessors(g.live)
}

func setKey(t *vm.Thread, thread heap.Ref, key int64) {
	mem.Atomic64(thread.Addr().Plus(t.Offset(library.ThreadPeer))).Store(uint64(key))
}

// awaitNonDaemons waits until at most n threads that are not daemons are alive.
func (g *registry) awaitNonDaemons(t *vm.Thread, n int) {
	g.lock.Lock(t)
	defer g.lock.Unlock()
	for g.nonDaemons > n {
		g.ended.Wait(t, &g.lock)
	}
}

// Census counts Threads.
type Census struct{ Started, Live, Daemons, Peak int64 }

// Count takes a census.
func Count(t *vm.Thread) Census { return registryOf(t).count(t) }

// CountFromOutside is Count for a caller that is not a thread of the VM.
func CountFromOutside(v *vm.VM) Census { return v.Threads.(*registry).count(nil) }

func (g *registry) count(t *vm.Thread) Census {
	g.lock.Lock(t)
	defer g.lock.Unlock()
	return Census{Started: g.serial, Live: int64(g.live), Daemons: int64(g.live - g.nonDaemons), Peak: int64(g.peak)}
}

// ResetPeak makes the number of live Threads the peak.
func ResetPeak(t *vm.Thread) error {
	g := registryOf(t)
	g.lock.Lock(t)
	defer g.lock.Unlock()
	g.peak = g.live
	return nil
}

// Live returns the Threads that are alive, oldest first.
func Live(t *vm.Thread) []vm.Handle {
	g := registryOf(t)
	g.lock.Lock(t)
	defer g.lock.Unlock()
	records, slots := make([]*record, 0, g.live), *g.slots.Load()
	for i := range slots {
		if r := slots[i].Load(); r != nil {
			records = append(records, r)
		}
	}
	slices.SortFunc(records, func(a, b *record) int { return cmp.Compare(a.key, b.key) })
	live := make([]vm.Handle, len(records))
	for i, r := range records {
		live[i] = t.Handle(*heap.Root(r.object))
	}
	return live
}
