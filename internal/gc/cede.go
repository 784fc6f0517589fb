package gc

import "github.com/lungo-vm/lungo/internal/mem"

// Cede implements heap.Collector.
func (c *core) Cede(size mem.Size) bool {
	c.suspend()
	defer c.resume()
	p := &c.policy
	old := c.plan.oldSize()
	if left := p.maxHeap - min(size, p.maxHeap); left < max(p.minHeap, p.minYoung+old, old+old/2, smallestHeap) {
		return false
	}
	p.maxHeap -= size
	p.maxYoung = max(min(p.maxYoung, p.maxHeap/mem.Size(c.options.NewRatio+1)), p.minYoung, smallestYoung)
	c.limits.maxHeap = p.maxHeap
	p.wantEden(p.wantedEden)
	p.oldLimit = min(p.oldLimit, p.oldLimitFor(old, p.maxHeap))
	return true
}
