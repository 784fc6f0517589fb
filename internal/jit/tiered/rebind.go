package tiered

import (
	"github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/mem"
)

// boundCall is a direct call in optimized code. When its callee gets new code, the call reaches that
// through a jump in the old, which costs a line of the instruction cache, until it is bound again.
type boundCall struct {
	returnOffset uint32
	callee       mem.Low[class.Body]
}

// boundCalls lists the calls of methods in code that is about to be placed.
func boundCalls(a *amd64.Assembler) (calls []boundCall) {
	for offset, target := range a.Calls {
		if target < mem.CodeStart || target >= mem.CodeStart.Plus(code.MaxSize) {
			continue
		}
		if m := code.MethodAt(target); m != nil && m.Start() == target {
			calls = append(calls, boundCall{uint32(offset), m.Body})
		}
	}
	return calls
}

// rebind has optimized code call the newest code of its callees. The threads are stopped.
func (c *Compiler) rebind() {
	c.unbound = 0
	for _, p := range c.compilations {
		if p.isRetired {
			continue
		}
		for _, call := range p.calls {
			if entry := mem.Addr(call.callee.Get().Method.Entry.Load()); entry >= mem.CodeStart && entry < mem.MetaspaceStart {
				amd64.Rebind(p.Start()+mem.Addr(call.returnOffset), entry)
			}
		}
	}
}
