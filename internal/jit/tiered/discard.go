package tiered

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Discard implements vm.Compiler. A new body starts with no profile.
func (c *Compiler) Discard(redefined map[*class.Class]bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	stale := c.Stale(redefined)
	for _, p := range c.compilations {
		if !p.Erased() && (stale[p.method.body] || slices.ContainsFunc(p.bodies, func(b mem.Low[class.Body]) bool { return redefined[b.Get().Method.Class] })) {
			c.erase(p, "a class is redefined", c.restart)
		}
	}
	c.epoch++
	c.dropTasks(func(k *task) bool { return stale[k.method.body] })
	for body := range stale {
		code.Abandon(body)
		body.Budget = c.Budget(body)
		if m := c.methods[body]; m != nil {
			m.heat, m.owed, m.givenUp = 0, 0, false
		}
	}
}
