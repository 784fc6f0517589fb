package tiered

import (
	"slices"
	"time"

	"github.com/lungo-vm/lungo/internal/cache"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

const (
	// plannedCalls is how often a method with a plan must be called in this run.
	plannedCalls = 256
	// Plans are looked at ever more rarely, after this share of the VM's age, until it is so old.
	planInterval, planLife = 128, time.Minute
)

// recalled is what an earlier run has left; see remember.go. With it the background thread optimizes a
// method as soon as all that the method needs is there, and the program never runs its profiling code.
// Compiler.mu guards it.
type recalled struct {
	pack    *cache.Pack
	plans   []plan
	classes map[uint32]*class.Class // those that the plans name; nil until one is linked
}

type plan struct {
	needs []need
	met   int // so many of them, for good
}

func (r *recalled) read(store *cache.Store) {
	r.pack = store.Read(store.NameFor("plans"))
	entry := r.pack.Find(plansKey)
	if entry == nil {
		r.drop()
		return
	}
	r.classes = map[uint32]*class.Class{}
	needs := mem.Slice[need](mem.StartOf(entry), len(entry)/int(mem.SizeOf[need]()))
	for i, end := len(needs)-1, len(needs); i >= 0; i-- {
		if r.classes[needs[i].class] = nil; needs[i].first {
			r.plans, end = append(r.plans, plan{needs: needs[i:end]}), i
		}
	}
}

func (r *recalled) drop() {
	r.pack.Close()
	*r = recalled{}
}

// recognize notes a class that has been linked.
func (c *Compiler) recognize(k *class.Class) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.recalled.classes == nil {
		return
	}
	name := nameFor(k)
	if _, wanted := c.recalled.classes[name]; wanted {
		c.recalled.classes[name] = k
	}
}

func (r *recalled) forget(dead func(*class.Class) bool) {
	for name, c := range r.classes {
		if c != nil && dead(c) {
			r.classes[name] = nil
		}
	}
}

// body returns the body that a need names, or nil.
func (r *recalled) body(n *need) *class.Body {
	if c := r.classes[n.class]; c != nil && n.body != 0 && int(n.method) < len(c.Methods) {
		return c.Methods[n.method].Body.Load()
	}
	return nil
}

func (r *recalled) isReady(p *plan) bool {
	for ; p.met < len(p.needs); p.met++ {
		n := &p.needs[p.met]
		if body := r.body(n); r.classes[n.class] == nil || n.body != 0 && (body == nil || readiness(body) < n.ready) {
			return false
		}
	}
	return true
}

// spentBy returns how much of its Budgets a body that only counts has spent.
func (c *Compiler) spentBy(body *class.Body) int64 {
	if body == nil || code.Of(body) == nil || code.Of(body).Level != code.Counting {
		return 0
	}
	return (int64(body.Laps)+1)*c.limits.warm - int64(body.Budget)
}

// planTask returns a task for the hottest method whose plan is ready, or nil.
func (c *Compiler) planTask() *task {
	r := &c.recalled
	for {
		best, most := -1, int64(plannedCalls*vm.CallCost)
		for i := range r.plans {
			p := &r.plans[i]
			if body := r.body(&p.needs[0]); c.spentBy(body) > most && body.Method.Class.IsInitialized() && r.isReady(p) {
				best, most = i, c.spentBy(body)
			}
		}
		if best < 0 {
			return nil
		}
		needs := r.plans[best].needs
		r.plans = slices.Delete(r.plans, best, best+1)
		body := r.body(&needs[0])
		if m := c.methodOf(body); m.code == nil && m.task == nil && m.retirements == 0 && !m.givenUp && keyFor(body) == needs[0].body {
			for i := range needs {
				c.restore(r.body(&needs[i]))
			}
			m.task = &task{method: m, entryBCI: ir.NormalEntry, planned: true, done: make(chan struct{})}
			return m.task
		}
	}
}

// restore gives a body, which may be nil, what the earlier run had learnt of it.
func (c *Compiler) restore(body *class.Body) {
	if body == nil {
		return
	}
	entry := c.recalled.pack.Find(keyFor(body))
	if entry == nil || c.methodOf(body).restored {
		return
	}
	m, words := c.methodOf(body), mem.Slice[uint32](mem.StartOf(entry), len(entry)/4)
	if m.restored = true; words[0] == 0 {
		words = words[1:]
	} else if c.giveProfile(m) {
		words = m.profile.Restore(words[1:], body.Bytes, func(name uint32) *class.Class { return c.recalled.classes[name] })
	} else {
		return
	}
	for pair := range slices.Chunk(words, 2) {
		c.failed[ir.Trap{Body: body, BCI: int(int32(pair[0])), Reason: ir.Reason(pair[1])}] = struct{}{}
	}
}

// untilPlans returns how long to wait before looking at the plans again, or 0 if there are none.
func (c *Compiler) untilPlans() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	age := time.Since(c.vm.Started)
	if len(c.recalled.plans) == 0 || age > planLife {
		c.recalled.drop()
		return 0
	}
	return max(age/planInterval, 2*time.Millisecond)
}
