package tiered

import (
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// longLife is how long code must have served for the earlier failures of its method to count less.
// A program that runs for days changes its ways now and then, and must not end in baseline code for that.
const longLife = 10 * time.Second

// fail remembers a speculation that has failed in some code, and retires that.
func (c *Compiler) fail(o *code.Optimized, trap ir.Trap) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.failed[trap] = struct{}{}
	c.retireFor(c.compilations[o], trap)
}

func (c *Compiler) retireFor(p *compilation, trap ir.Trap) {
	if !p.isRetired {
		c.logTrap(p, trap)
		c.retire(p)
		c.reprofile(p.method)
		c.hasten(trap.Body.Method)
	}
}

// retire keeps new frames out of code.
func (c *Compiler) retire(p *compilation) {
	c.vm.Compilations.Discarded.Add(1)
	m := p.method
	p.isRetired = true
	c.retired, c.retiredSize = append(c.retired, p), c.retiredSize+mem.Size(len(p.Bytes()))
	if p.entryBCI == ir.NormalEntry {
		m.code = nil
		code.Of(m.body).TakeCalls()
		p.Redirect(code.Of(m.body))
	} else {
		loop := m.profile.Loop(p.entryBCI)
		loop.Code.Store(0)
		loop.Budget, loop.Turns = c.limits.loopPeriod, 0
	}
	if time.Since(p.installed) > longLife {
		m.retirements /= 2
	}
}

// erase makes the frames of code deoptimize too. The threads are stopped. If the code was in use,
// next says what becomes of its method.
func (c *Compiler) erase(p *compilation, why string, next func(*method)) {
	if !p.isRetired {
		c.logf(p, "made not entrant: %s", why)
		c.retire(p)
		next(p.method)
	}
	c.unwatch(p)
	p.Erase()
}

// tidy stops the threads to free retired code and bind calls again, if there is much to do. With
// nothing to compile, any of it is enough.
func (c *Compiler) tidy(t *vm.Thread, idle bool) {
	_, limit := c.cache.Usage()
	c.mu.Lock()
	worthwhile := c.retiredSize > min(256*mem.KiB, limit/16) || c.unbound > 64+len(c.compilations)/8 || idle && c.unbound+int(c.retiredSize) > 0
	c.mu.Unlock()
	if worthwhile {
		t.StopTheWorld(t, func(all []*vm.Thread) {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.sweep(all)
			c.rebind()
		})
	}
}

// running returns the optimized code in which stopped threads have frames.
func running(threads []*vm.Thread) map[*code.Optimized]bool {
	set := map[*code.Optimized]bool{}
	for _, t := range threads {
		for f := range t.Frames() {
			if f.IsOptimized() && f.Inner == 0 {
				set[code.OptimizedAt(f.PC)] = true
			}
		}
	}
	return set
}

// sweep frees the retired code in which none of the threads, which are all stopped, has a frame.
func (c *Compiler) sweep(all []*vm.Thread) {
	inUse := running(all)
	c.freeRetired(func(p *compilation) bool { return !inUse[p.Optimized] && !p.Frozen })
	c.retiredSize = 0
}

func (c *Compiler) freeRetired(unused func(*compilation) bool) {
	c.retired = slices.DeleteFunc(c.retired, func(p *compilation) bool {
		if !unused(p) {
			return false
		}
		c.unwatch(p)
		p.dropRoots()
		delete(c.compilations, p.Optimized)
		c.cache.Free(&p.Method, p.entryBCI == ir.NormalEntry && !c.vm.IsDead(p.method.body.Method.Class))
		return true
	})
}

// unload drops all that leads to dead loaders. Code that names one has no frames, or it would be alive.
func (c *Compiler) unload([]*vm.LoaderData) {
	c.mu.Lock()
	defer c.mu.Unlock()
	dead := func(body *class.Body) bool { return c.vm.IsDead(body.Method.Class) }
	namesDead := func(p *compilation) bool {
		return slices.ContainsFunc(p.Units(), func(unit mem.Low[class.Loader]) bool { return c.vm.DataOf(unit.Get()).Unloaded })
	}
	for _, p := range c.compilations {
		if namesDead(p) {
			c.erase(p, "a class is unloaded", c.restart)
		}
	}
	c.freeRetired(namesDead)
	c.recalled.forget(c.vm.IsDead)
	c.unloads++
	c.dropTasks(func(k *task) bool { return dead(k.method.body) })
	maps.DeleteFunc(c.failed, func(trap ir.Trap, _ struct{}) bool { return dead(trap.Body) })
	maps.DeleteFunc(c.thrown, func(trap ir.Trap, _ *throws) bool { return dead(trap.Body) })
	for body, m := range c.methods {
		if dead(body) {
			delete(c.methods, body)
		} else if m.profile != nil {
			m.profile.Forget(c.vm.IsDead)
		}
	}
	for m := range c.cache.Methods {
		if dead(m.Body.Get()) {
			c.cache.Free(m, false)
		}
	}
}

// deoptimizeAtRandom serves -XX:DeoptimizeALot.
func (c *Compiler) deoptimizeAtRandom() {
	mean := time.Duration(c.vm.Options.DeoptimizeALot) * time.Millisecond
	for {
		time.Sleep(rand.N(2 * mean)) //nolint:gosec // Only a test's schedule.
		c.vm.StopTheWorld(nil, func(all []*vm.Thread) {
			c.mu.Lock()
			defer c.mu.Unlock()
			for _, t := range all {
				t.LeaveOptimized = true
			}
			for o := range running(all) { // in random order
				if p := c.compilations[o]; !p.Erased() {
					c.erase(p, "at random", c.restart)
					break
				}
			}
			c.sweep(all)
		})
	}
}
