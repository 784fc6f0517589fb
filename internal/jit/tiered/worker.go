package tiered

import (
	"runtime/debug"
	"slices"
	"time"

	"github.com/lungo-vm/lungo/internal/gc/host"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/backend"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

const (
	// staleAfter is how long a method may wait in the queue without running.
	staleAfter = 300 * time.Millisecond
	// idleAfter is how long the background thread keeps its memory with nothing to do.
	idleAfter = time.Second
	// maxCredit is the longest that the background thread works without a rest.
	maxCredit = 100 * time.Millisecond
	// leastProcessors lets Go run the background thread and its own collector, and still have a
	// processor for a Java thread that crosses.
	leastProcessors = 4
)

// task is a request for a compilation.
type task struct {
	method   *method
	entryBCI int
	planned  bool
	// heat is what the method has spent between the two times.
	heat         int64
	queued, seen int64
	done         chan struct{}
}

// warm notes that the method of a task, which may be nil, is still running.
func (k *task) warm(heat int32) {
	if k != nil {
		k.heat, k.seen = k.heat+int64(heat), machine.MonotonicNanos()
	}
}

// rate is how fast the method has been spending, which is what optimizing it gains.
func (k *task) rate(now int64) float64 { return float64(k.heat+1) / float64(now-k.queued+1) }

// finish lets the method be queued again. The caller holds Compiler.mu.
func (k *task) finish() {
	if k.entryBCI == ir.NormalEntry {
		k.method.task = nil
	} else {
		k.method.loopTask = nil
	}
	close(k.done)
}

func (c *Compiler) enqueue(m *method, entryBCI int) *task {
	now := machine.MonotonicNanos()
	k := &task{method: m, entryBCI: entryBCI, queued: now, seen: now, done: make(chan struct{})}
	c.queue = append(c.queue, k)
	c.needWorker()
	select {
	case c.wake <- struct{}{}:
	default:
	}
	return k
}

// await waits for a task, which may be nil, if the options say so.
func (c *Compiler) await(t *vm.Thread, k *task) {
	if k != nil && c.limits.wait {
		t.Blocking(func() { <-k.done })
	}
}

// next takes the hottest task from the queue, or returns nil. Its class stays loaded while t's handles last.
func (c *Compiler) next(t *vm.Thread) (hottest *task) {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := machine.MonotonicNanos()
	c.dropTasks(func(k *task) bool { return !c.limits.wait && time.Duration(now-k.seen) > staleAfter })
	for _, k := range c.queue {
		if hottest == nil || k.rate(now) > hottest.rate(now) {
			hottest = k
		}
	}
	if hottest == nil {
		hottest = c.planTask()
	}
	if hottest != nil {
		c.queue = slices.DeleteFunc(c.queue, func(k *task) bool { return k == hottest })
		t.Handle(heap.MirrorOf(hottest.method.body.Method.Class))
	}
	return hottest
}

func (c *Compiler) dropTasks(unwanted func(*task) bool) {
	c.queue = slices.DeleteFunc(c.queue, func(k *task) bool {
		drop := unwanted(k)
		if drop {
			k.method.heat /= 2
			k.finish()
		}
		return drop
	})
}

// worker is the background thread. Java code never runs on it, and cannot see it.
type worker struct {
	*Compiler
	t       *vm.Thread
	backend *backend.Compiler // nil while idle

	credit   time.Duration // the processor time that it may use before it rests
	credited time.Time
}

// needWorker starts the background thread, unless it has been. The caller holds c.mu.
func (c *Compiler) needWorker() {
	const javaStack = 16 * mem.KiB
	if c.wake != nil {
		return
	}
	c.wake = make(chan struct{}, 1)
	c.vm.Go(javaStack, func(t *vm.Thread) {
		t.Blocking(func() { machine.RaiseProcessors(leastProcessors) })
		w := worker{Compiler: c, t: t, credit: maxCredit, credited: time.Now()}
		w.run()
	}, func(error) {
		for range c.wake { // without a thread, every request is refused
			c.mu.Lock()
			c.dropTasks(func(*task) bool { return true })
			c.mu.Unlock()
		}
	})
	if c.vm.Options.DeoptimizeALot > 0 {
		go c.deoptimizeAtRandom()
	}
}

func (w *worker) run() {
	for mark := w.t.Mark(); ; w.t.Release(mark) {
		k := w.next(w.t)
		if k == nil {
			w.idle()
			continue
		}
		w.compile(k)
		w.t.Release(mark)
		w.tidy(w.t, false)
		w.t.Blocking(w.rest)
	}
}

// idle waits for work, and meanwhile first tidies the code and then gives its memory back.
func (w *worker) idle() {
	if wait := w.untilPlans(); wait > 0 {
		if !w.wokenWithin(wait) && wait > idleAfter/16 {
			w.tidy(w.t, true)
		}
		return
	}
	if w.backend != nil {
		if w.wokenWithin(idleAfter / 8) {
			return
		}
		if w.tidy(w.t, true); w.wokenWithin(idleAfter) {
			return
		}
		w.backend = nil
		w.t.Blocking(debug.FreeOSMemory)
	}
	w.t.Blocking(func() { <-w.wake })
}

func (w *worker) wokenWithin(limit time.Duration) (woken bool) {
	w.t.Blocking(func() {
		select {
		case <-w.wake:
			woken = true
		case <-time.After(limit):
		}
	})
	return woken
}

// rest keeps the thread to a share of the time that depends on how many processors the program has.
func (w *worker) rest() {
	share := min(0.35*float64(host.Processors(w.vm.Options.ActiveProcessorCount)), 1)
	total, now := machine.ThreadCPUTime(w.t.ID), time.Now()
	used := total - time.Duration(w.spent.Swap(int64(total)))
	w.credit = min(w.credit+time.Duration(share*float64(now.Sub(w.credited)))-used, maxCredit)
	if w.credited = now; w.credit < 0 && !w.limits.wait {
		time.Sleep(time.Duration(float64(-w.credit) / share))
	}
}
