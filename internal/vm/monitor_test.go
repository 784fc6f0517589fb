package vm

import (
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

// monitorRig is as much of a VM as monitors need: threads without a Thread, and bare headers.
type monitorRig struct {
	*testing.T
	vm      *VM
	objects mem.Region
	used    mem.Size
	running sync.WaitGroup
}

const (
	rigStack mem.Addr = 1 << 40 // never touched
	outer             = rigStack - 64
	inner             = rigStack - 128
)

func newMonitorRig(t *testing.T) *monitorRig {
	t.Helper()
	objects, err := mem.Map(16<<30, mem.MiB, mem.ReadWrite)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(objects.Unmap)
	return &monitorRig{T: t, vm: new(VM), objects: objects}
}

// object returns an object whose hash puts it in the same bucket as all others.
func (r *monitorRig) object() heap.Ref {
	r.used += heap.Alignment()
	object := heap.RefAt(r.objects.Start.Plus(r.used))
	object.HashWord().Store(1)
	return object
}

func (r *monitorRig) thread() *Thread {
	t, err := r.vm.Attach(rigStack, mem.MiB)
	r.must(err)
	r.Cleanup(t.mapping.Unmap)
	return t
}

func (r *monitorRig) spawn(body func(*Thread)) *Thread {
	t := r.thread()
	r.running.Go(func() {
		body(t)
		t.EnterSafe(Blocked)
	})
	return t
}

func (r *monitorRig) must(err error) {
	if err != nil {
		panic(err)
	}
}

func (r *monitorRig) expectFree(objects ...heap.Ref) {
	r.Helper()
	for _, object := range objects {
		if header := object.Header().Load(); header != 0 {
			r.Errorf("header is %#x, want no bit left", header)
		}
	}
}

func TestUnlockTakesOnlyTheFramesOwnEntries(t *testing.T) {
	r := newMonitorRig(t)
	self, a, b := r.thread(), r.object(), r.object()
	r.must(self.Lock(a, outer))
	r.must(self.Lock(b, outer))
	if self.Unlock(a, inner) {
		t.Error("a callee released its caller's lock")
	}
	r.must(self.Lock(a, inner))
	r.must(self.Lock(b, inner))
	if n := self.UnlockFrame(inner); n != 2 || !self.HoldsLock(a) {
		t.Errorf("released %d entries and holds a: %v, want 2 and true", n, self.HoldsLock(a))
	}
	if !self.Unlock(a, outer) || self.HoldsLock(a) || !self.HoldsLock(b) || !self.Unlock(b, outer) {
		t.Error("unlocking out of order failed")
	}
	r.expectFree(a, b)
}

func TestMonitorEnterBelongsToNoFrame(t *testing.T) {
	r := newMonitorRig(t)
	self, a := r.thread(), r.object()
	r.must(self.Lock(a, outer))
	r.must(self.MonitorEnter(a))
	if self.UnlockFrame(outer) != 1 || !self.HoldsLock(a) {
		t.Error("the frame's end released the lock of MonitorEnter")
	}
	r.must(self.Lock(a, outer))
	r.must(self.MonitorExit(a))
	if !self.HoldsLock(a) || !self.Unlock(a, outer) {
		t.Error("MonitorExit released the frame's lock")
	}
	r.expectFree(a)
}

func TestContendedMonitorsExcludeAndDeflate(t *testing.T) {
	const threads, rounds = 8, 3000
	r := newMonitorRig(t)
	objects, counts := []heap.Ref{r.object(), r.object()}, [2]int{}
	for range threads {
		r.spawn(func(self *Thread) {
			for i := range rounds {
				object := objects[i%2]
				r.must(self.Lock(object, outer))
				if i%97 == 0 {
					r.must(self.Wait(object, time.Duration(i)*10))
				}
				before := counts[i%2]
				if i%89 == 0 {
					r.must(self.Notify(object))
					self.Park(time.Microsecond)
				}
				counts[i%2] = before + 1
				self.Unlock(object, outer)
				r.must(self.Poll())
			}
		})
	}
	for range 50 {
		r.vm.StopTheWorld(nil, func(all []*Thread) {
			for object, owner := range MonitorOwners(all) {
				if i := slices.IndexFunc(all, func(other *Thread) bool { return other != owner && other.HoldsLock(object) }); i >= 0 {
					t.Error("a monitor has two owners")
				}
			}
		})
	}
	r.running.Wait()
	if want := threads * rounds / 2; counts != [2]int{want, want} {
		t.Errorf("counted %v, want %d each", counts, want)
	}
	r.expectFree(objects...)
}

func TestNotifyWakesTheLongestWaiter(t *testing.T) {
	r := newMonitorRig(t)
	self, gate := r.thread(), r.object()
	var waiting int
	var woken []int
	await := func(done func() bool) {
		for r.must(self.Lock(gate, outer)); !done(); {
			self.Unlock(gate, outer)
			self.Park(50 * time.Microsecond)
			r.must(self.Lock(gate, outer))
		}
	}
	for i := range 5 {
		r.spawn(func(waiter *Thread) {
			r.must(waiter.Lock(gate, outer))
			r.must(waiter.Lock(gate, inner))
			waiting++
			r.must(waiter.Wait(gate, machine.Forever))
			woken = append(woken, i)
			waiter.UnlockFrame(outer)
		})
		await(func() bool { return waiting == i+1 })
		self.Unlock(gate, outer)
	}
	for i := range 5 {
		await(func() bool { return len(woken) == i })
		r.must(self.Notify(gate))
		self.Unlock(gate, outer)
	}
	r.running.Wait()
	if !slices.Equal(woken, []int{0, 1, 2, 3, 4}) {
		t.Errorf("woken in the order %v", woken)
	}
	r.expectFree(gate)
}

func TestThereIsOnePermit(t *testing.T) {
	self := newMonitorRig(t).thread()
	self.Peer.Unpark()
	self.Peer.Unpark()
	self.Park(machine.Forever)
	if self.Peer.take(eventPermit) {
		t.Error("a second permit was kept")
	}
}

func TestHandshakeLetsGoOfThreadsThatWereFilteredOut(t *testing.T) {
	r := newMonitorRig(t)
	other := r.thread()
	other.EnterSafe(Blocked)
	r.vm.StopTheWorld(nil, func(all []*Thread) { clear(all) })
	if other.Held.Load() != 0 {
		t.Error("the thread is still held")
	}
}
