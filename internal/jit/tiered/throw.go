package tiered

import (
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/backend"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/points"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/vm"
)

// throws counts the exceptions that the VM has had to handle at one place. Once they are common, its
// trap counts as failed, so that optimized code handles them.
type throws struct {
	count int64
	// outdates is the number of the last compilation that began before they were common, or 0.
	outdates int
}

// commonThrows returns how many exceptions make them common. A check needs more, because the
// exceptions that optimized code makes for it have no stack trace.
func (c *Compiler) commonThrows(reason ir.Reason) int64 {
	calls := int64(c.vm.Options.Tier4InvocationThreshold)
	switch {
	case reason == ir.Throws:
		return calls/4 + 1
	case c.limits.eager:
		return 1
	}
	return calls/128 + 1
}

// count needs c.mu.
func (c *Compiler) count(trap ir.Trap) *throws {
	n := c.thrown[trap]
	if n == nil {
		n = &throws{}
		c.thrown[trap] = n
	}
	n.count++
	if n.count == c.commonThrows(trap.Reason) {
		c.failed[trap], n.outdates = struct{}{}, c.numbered
	}
	return n
}

// countIn counts an exception that optimized code has left to the VM, and retires the code if a new
// compilation would not.
func (c *Compiler) countIn(o *code.Optimized, trap ir.Trap) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if p := c.compilations[o]; p.number <= c.count(trap).outdates {
		c.retireFor(p, trap)
	}
}

// NoteThrow implements vm.Optimizer.
func (c *Compiler) NoteThrow(body *class.Body, bci, handler int) {
	if len(body.Bytes) == 0 {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if op := bytecode.Op(body.Bytes[bci]); op.Is(bytecode.Invokes) {
		c.count(ir.Trap{Body: body, BCI: bci, Reason: ir.Unwinds})
	} else if op != bytecode.Athrow {
		c.count(ir.Trap{Body: body, BCI: bci, Reason: ir.Throws})
	}
	if handler != vm.NoHandler {
		c.count(ir.Trap{Body: body, BCI: handler, Reason: ir.Unwinds})
	}
}

// Unwind implements vm.Optimizer.
func (c *Compiler) Unwind(t *vm.Thread) bool {
	at := t.Top
	if backend.Catches(at.PC) {
		t.InFlight, t.Exception, t.GPR[machine.ResultRegister] = t.Exception, 0, 0
		t.Continue(at.PC, at.SP)
		return true
	}
	o := code.OptimizedAt(at.PC)
	p := o.PointAt(at.PC)
	if s := p.Innermost(); p.Kind == points.Call {
		c.countIn(o, ir.Trap{Body: s.Body, BCI: s.BCI, Reason: ir.Unwinds})
	}
	for s := range p.Scopes() {
		if handler := likelyHandler(s.Body, s.BCI, t.Exception); handler != vm.NoHandler {
			c.countIn(o, ir.Trap{Body: s.Body, BCI: handler, Reason: ir.Unwinds})
			deoptimizeFrom(t, o, p, s, true)
			return false
		}
	}
	t.UnlockFrame(at.SP)
	t.SetTop(vm.Above(at.SP, o.FrameSize))
	return false
}

// likelyHandler takes a catch type that is not yet resolved to match.
func likelyHandler(body *class.Body, bci int, exception heap.Ref) int {
	for i := range body.Handlers.Len() {
		h := body.Handlers.At(i)
		if !h.Covers(bci) {
			continue
		}
		if caught := body.Pool.Entry(h.CatchType).Class(); caught == nil || exception.IsInstanceOf(caught) {
			return int(h.Target)
		}
	}
	return vm.NoHandler
}
