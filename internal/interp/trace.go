package interp

import (
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/vm"
)

// trace executes the current instruction of the top frame under a debugger's eyes: the thread is
// traced, or the instruction has a trap. See vm.Debugger.
func (x *execution) trace() state {
	t, debugger := x.t, x.t.Agents()
	if t.NeedsAttention(t.Top.SP) && t.Poll() != nil {
		return unwinding
	}
	debugger.Executing(t)
	switch in := x.current(); {
	case t.IsDeparting() || !t.Debugging:
	case in.Op >= bytecode.Getstatic && in.Op <= bytecode.Putfield:
		e, err := in.linkField()
		if err != nil {
			return unwinding
		}
		debugger.Accessing(t, e.Field(), in.Op == bytecode.Putstatic || in.Op == bytecode.Putfield)
	case in.Op.Is(bytecode.Returns):
		debugger.Leaving(t, in.result())
	}
	if t.IsDeparting() {
		return x.depart()
	}
	return x.step(machine.Stubs.ReturnToInterpreter, false)
}

// depart ends the top frame as a debugger has ordered.
func (x *execution) depart() state {
	t, d, body := x.t, x.t.Departure, x.top().body()
	if t.Departure = nil; d.Again {
		t.UnlockFrame(t.Top.SP)
		t.RepeatCall()
		return interpreting
	}
	if x.result = narrow(d.Result, body.Method.Result); d.Object != 0 {
		x.result = uint64(*heap.Root(d.Object))
		t.Globals.Remove(d.Object)
	}
	if x.result = t.Agents().Leaving(t, x.result); t.IsDeparting() {
		return interpreting
	}
	t.UnlockFrame(t.Top.SP)
	x.setTop(vm.Caller(body, t.Top.SP))
	return x.deliver()
}

// catcher returns the function that vm.Debugger.Throwing takes.
func catcher(t *vm.Thread) func() vm.Frame {
	return func() vm.Frame {
		defer t.Release(t.Mark())
		exception := t.Handle(t.Exception)
		for f := range t.Frames() {
			var found bool
			f.BCI, found = findHandler(t, f.Body, f.BCI)
			if t.Exception = exception.Ref(); found {
				return f
			}
		}
		return vm.Frame{}
	}
}

// isTaken executes a conditional branch.
func (in *instruction) isTaken(fp frame) bool {
	const length, distance = 3, 4
	start := fp.scratch(byte(in.Op), 0, distance, byte(bytecode.Trap), byte(bytecode.Trap))
	var pc code
	_, pc, in.sp, _ = run(in.t.Local, fp, start, in.sp)
	return pc != start+length
}
