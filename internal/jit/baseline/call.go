package baseline

import (
	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jit/masm"
)

func hasReceiver(op bytecode.Op) bool {
	return op != bytecode.Invokestatic && op != bytecode.Invokedynamic
}

// boundMethod returns the method that a ready call runs whatever its receiver is, or nil.
func boundMethod(op bytecode.Op, e class.Entry) *class.Method {
	switch {
	case e.Mode() == class.BySite:
		return e.Site().Target
	case op == bytecode.Invokestatic || op == bytecode.Invokespecial || e.Mode() == class.Direct:
		return e.Method()
	}
	return nil
}

func (c *method) invoke(in bytecode.Instruction) {
	e, ready := c.scope.body.CallEntry(in, c.bci)
	if current := c.scope.body.Pool.Class; in.Op == bytecode.Invokespecial && current.IsInterface() {
		// The verifier lets any object pass for an interface.
		if _, name, _ := c.scope.body.Pool.MemberRef(in.Index); name != "<init>" {
			pops, _ := in.StackEffect(&c.scope.body.Pool.Pool)
			c.cast(c.top(pops), current, false)
		}
	}
	if !ready {
		c.invokeLate(in)
		return
	}
	if operation := operationOf(boundMethod(in.Op, e)); operation != nil {
		if hasReceiver(in.Op) {
			c.requireNonNull(c.top(int(e.ArgSlots())))
		}
		operation(c)
	} else if !c.inline(in.Op, e) {
		c.call(in.Op, e)
	}
}

// call makes a call whose entry is ready.
func (c *method) call(op bytecode.Op, e class.Entry) {
	if c.inlined() {
		c.fail(unfit)
		return
	}
	slots := int(e.ArgSlots())
	first, callee := c.top(slots), boundMethod(op, e)
	if callee == nil {
		c.passArguments(first)
		header := c.Field(masm.Arg(0), 0)
		c.checksNull(first, masm.Arg(0))
		c.CallDispatched(e, header)
		c.afterCall(first)
		c.finishCall(slots, e.Method().Result.Slots())
		return
	}
	if hasReceiver(op) && !callee.IsConstructor() {
		c.requireNonNull(first)
	}
	c.passArguments(first)
	if e.Mode() == class.BySite && e.Site().Appendix != 0 {
		c.Mov(L, RAX, c.Root(e.Site().Appendix))
		c.Mov(Q, masm.Arg(slots), RAX)
	}
	if callee == c.Body.Method && !c.Body.Obsolete {
		c.CallLabel(c.entry)
	} else {
		c.CallMethod(callee)
	}
	c.afterCall(first)
	c.finishCall(slots, callee.Result.Slots())
}

func (c *method) requireNonNull(i int) {
	if !c.isNonNull(i) {
		r := c.load(i, general)
		header := c.Field(r, 0)
		if c.checksNull(i, r); !c.inlined() {
			c.Cmp(L, RAX, header)
		}
	}
}

// passArguments puts the stack from first on where a callee expects it, and the rest in the frame.
func (c *method) passArguments(first int) {
	c.flush(first)
	var from [X8]Reg // by destination
	var pending, loaded registers
	for i := first; i < len(c.stack); i++ {
		switch v, to := c.located(c.stack[i]), masm.Arg(i-first); {
		case v.place == filler:
		case to.IsMem():
			c.move(to, v, i)
		case v.place != register:
			loaded |= only(to)
		case Reg(v.n) != to:
			from[to], pending = Reg(v.n), pending|only(to)
		}
	}
	c.permute(&from, pending)
	c.locals.valid = 0
	for i := first; loaded != 0; i++ {
		if to := masm.Arg(i - first); loaded.has(to) {
			c.move(to, c.stack[i], i)
			loaded &^= only(to)
		}
	}
}

// permute sets each pending register to what from[r] holds now.
func (c *method) permute(from *[X8]Reg, pending registers) {
	for pending != 0 {
		var needed registers
		for r := range pending.all {
			needed |= only(from[r])
		}
		if pending&^needed == 0 { // only cycles are left
			saved := pending.first()
			c.Mov(Q, R11, saved)
			for r := range pending.all {
				if from[r] == saved {
					from[r] = R11
				}
			}
			needed &^= only(saved)
		}
		for r := range (pending &^ needed).all {
			c.Mov(Q, r, from[r])
		}
		pending &= needed
	}
}
