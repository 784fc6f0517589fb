package gc

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

// gang is the workers of a collector. Worker 0 is whoever calls run. The others start at the first
// job and wait on a futex between jobs. One that wakes too late misses the job and delays nobody.
type gang struct {
	size    int
	started bool
	job     func(worker int)
	jobs    atomic.Uint32 // counts the jobs
	inside  atomic.Uint32 // the helpers in the job, plus gangOpen while more may join
}

const gangOpen = 1 << 31

// run calls job on worker 0 and, if it is shared, on as many others as come in time.
func (g *gang) run(shared bool, job func(worker int)) {
	if !shared {
		job(0)
		return
	}
	if !g.started {
		g.started = true
		for i := 1; i < g.size; i++ {
			go g.help(i)
		}
	}
	g.job = job
	g.inside.Store(gangOpen)
	g.jobs.Add(1)
	machine.WakeAll(&g.jobs)
	job(0)
	g.inside.And(^uint32(gangOpen))
	for spins := 0; ; spins++ {
		n := g.inside.Load()
		if n == 0 {
			return
		}
		if spins > spinLimit {
			machine.Wait(&g.inside, n, machine.Forever)
		}
	}
}

func (g *gang) help(worker int) {
	for {
		seen := g.jobs.Load()
		for n := g.inside.Load(); n&gangOpen != 0; n = g.inside.Load() {
			if g.inside.CompareAndSwap(n, n+1) {
				g.job(worker)
				if g.inside.Add(^uint32(0)) == 0 {
					machine.Wake(&g.inside)
				}
				break
			}
		}
		machine.Wait(&g.jobs, seen, machine.Forever)
	}
}

// A task is an object to scan. For a long array, its high half is the index to go on from.
type task uint64

const (
	// sliceLength is how many elements of an array make one task.
	sliceLength = 512
	shelfSize   = 128
	spinLimit   = 20000
)

// queue is one worker's tasks. The stack is private, so that pushing and popping need no atomic
// operation. When others are idle, the owner moves the oldest tasks to the shelf for them to steal.
type queue struct {
	bottom, top mem.Addr
	floor       mem.Addr // the tasks below it have been set aside
	stack       mem.Region
	team        *team
	_           [64]byte // keeps thieves off the owner's cache line

	shelved atomic.Int32
	mu      sync.Mutex // guards shelf
	shelf   [shelfSize]task
}

func (q *queue) push(t task) {
	*mem.At[task](q.top) = t
	q.top += 8
}

func (q *queue) pop() task {
	q.top -= 8
	return *mem.At[task](q.top)
}

func (q *queue) empty() bool { return q.top == q.bottom }

// setAside keeps a task from all workers until takeOver.
func (q *queue) setAside(t task) {
	if q.floor == q.bottom {
		q.push(*mem.At[task](q.bottom))
		q.bottom += 8
	}
	*mem.At[task](q.floor) = t
	q.floor += 8
}

// takeOver queues the tasks that an empty queue has set aside. It does so for q itself first.
func (q *queue) takeOver(from *queue) {
	start := from.stack.Start
	size := from.floor.Since(start)
	from.floor, from.bottom, from.top = start, start, start
	if from != q {
		mem.Copy(q.top, start, size)
	}
	q.top = q.top.Plus(size)
}

// wanted reports whether another worker could use some of the tasks.
func (q *queue) wanted() bool { return q.team.idle.Load() != 0 && q.top-q.bottom > 8 }

func (q *queue) share() {
	if q.shelved.Load() != 0 {
		return
	}
	n := min(int(q.top-q.bottom)/16, shelfSize)
	q.mu.Lock()
	copy(q.shelf[:], mem.Slice[task](q.bottom, n))
	q.shelved.Store(int32(n))
	q.mu.Unlock()
	q.bottom += mem.Addr(8 * n)
}

func (q *queue) stealFrom(victim *queue) {
	q.bottom, q.top = q.floor, q.floor
	victim.mu.Lock()
	defer victim.mu.Unlock()
	for _, t := range victim.shelf[:victim.shelved.Swap(0)] {
		q.push(t)
	}
}

// team is the queues of the workers that trace one graph together.
type team struct {
	queues []*queue
	_      [64]byte
	idle   atomic.Int32 // workers that are looking for tasks
	_      [64]byte
	busy   atomic.Int32 // workers that may yet make tasks
}

// enrol gives q a stack that cannot overflow: addresses for a task per slot of the heap.
func (t *team) enrol(q *queue, c *core) {
	stack, err := mem.Map(0, mem.AlignUp(c.reserved.Size()/heap.RefSize*8, mem.Page), mem.ReadWrite)
	if err != nil {
		panic("no addresses for the collector's work: " + err.Error())
	}
	c.mappings = append(c.mappings, stack)
	q.stack, q.floor, q.bottom, q.top, q.team = stack, stack.Start, stack.Start, stack.Start, t
	t.queues = append(t.queues, q)
}

// work runs first, and then drain until no worker has tasks left.
func (t *team) work(q *queue, first, drain func()) {
	t.busy.Add(1)
	first()
	for drain(); t.steal(q); {
		drain()
	}
	q.bottom, q.top = q.floor, q.floor
}

func (t *team) steal(q *queue) bool {
	t.busy.Add(-1)
	t.idle.Add(1)
	defer t.idle.Add(-1)
	for spins := 0; ; spins++ {
		over := t.busy.Load() == 0
		for _, victim := range t.queues {
			if victim.shelved.Load() != 0 {
				t.busy.Add(1)
				q.stealFrom(victim)
				return true
			}
		}
		if over {
			return false
		}
		if spins > spinLimit { // the busy worker may need this processor
			var never atomic.Uint32
			machine.Wait(&never, 0, 20*time.Microsecond)
		}
	}
}

// trim gives back the pages of stacks that have grown deep.
func (t *team) trim() {
	const kept = 64 * mem.KiB
	for _, q := range t.queues {
		if deep := q.stack.Start.Plus(kept); *mem.At[task](deep) != 0 {
			mem.Region{Start: deep, End: q.stack.End}.Release()
		}
	}
}

// claims hands out the indexes of a list to workers.
type claims struct{ taken atomic.Int64 }

func (c *claims) reset() { c.taken.Store(0) }

func (c *claims) next() int { return int(c.taken.Add(1) - 1) }
