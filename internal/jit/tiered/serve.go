package tiered

import (
	"fmt"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/points"
	"github.com/lungo-vm/lungo/internal/jit/profile"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// TakeOver implements vm.Optimizer. The code for a loop takes the frame's local variables as the
// arguments of a call, which returns where the frame would have.
func (c *Compiler) TakeOver(t *vm.Thread, body *class.Body, bci int) bool {
	p := profile.Of(body)
	loop := p.Loop(bci)
	if loop == nil || loop.Budget > 0 && loop.Code.Load() == 0 {
		return false
	}
	f := vm.Frame{Position: t.Top, Body: body}
	if _, _, depth := t.StateAt(t.Top); depth != 0 || int(body.MaxLocals) > len(t.Args) {
		c.refuseLoop(body)
	}
	if loop.Code.Load() == 0 || loop.Calls != p.Calls {
		c.await(t, c.looped(t, body, bci))
	}
	o := mem.Low[code.Optimized](loop.Code.Load()).Get()
	if o == nil {
		return false
	}
	top := f.SP.Plus(mem.Size(body.FrameSize))
	sp := top.Minus(o.FrameSize)
	if loop.Budget = 0; sp <= t.StackLimit() {
		loop.Budget = c.limits.loopPeriod
		return false
	}
	locks := t.LocksFrom(f.SP)
	for i := range locks {
		t.PassLock(&locks[i], sp)
	}
	copy(t.Args[:], f.Slots())
	for i, r := range machine.ArgRegisters {
		t.GPR[r] = t.Args[i]
	}
	t.Continue(o.Start(), top)
	return true
}

func (c *Compiler) refuseLoop(body *class.Body) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.methods[body].noLoops = true
}

// Serve implements vm.Optimizer.
func (c *Compiler) Serve(t *vm.Thread, request machine.Request) vm.Outcome {
	at := t.Top
	o := code.OptimizedAt(at.PC)
	var result heap.Ref
	var err error
	switch request {
	case machine.RequestFault:
		if o.Erased() {
			return deoptimize(t, o, o.PointAt(at.PC))
		}
		return c.trap(t, o, o.PointAt(at.PC+1))
	case machine.RequestDeoptimize:
		return c.trap(t, o, o.PointAt(at.PC))
	case machine.RequestThrow:
		t.Exception = heap.Ref(t.GPR[machine.RAX])
		return vm.Throwing
	case machine.RequestUnlock:
		if !t.Unlock(heap.Ref(t.GPR[machine.RBX]), at.SP) {
			panic(fmt.Sprintf("the optimized code of %s releases a monitor that it does not hold", o.Body.Get().Method))
		}
		return vm.Resume
	case machine.RequestPoll:
		err = t.Poll()
	case machine.RequestAllocate:
		result, err = allocate(t, mem.Low[class.Class](t.GPR[machine.RAX]).Get(), int32(t.GPR[machine.RSI]))
	case machine.RequestLock:
		if t.MayUnmountForMonitor() { // only the interpreter can unmount for a monitor
			return deoptimize(t, o, o.PointAt(at.PC))
		}
		err = t.Lock(heap.Ref(t.GPR[machine.RBX]), at.SP)
	default:
		panic(fmt.Sprintf("optimized code at %#x made request %d", at.PC, request))
	}
	if err != nil {
		return vm.Throwing
	}
	if o.Erased() || t.LeaveOptimized {
		if t.LeaveOptimized = false; request == machine.RequestLock {
			unlockNewest(t)
		}
		return deoptimize(t, o, o.PointAt(at.PC))
	}
	t.GPR[machine.ResultRegister] = uint64(result)
	t.Continue(at.PC, at.SP)
	return vm.Resume
}

// unlockNewest releases the monitor that the top frame has taken last.
func unlockNewest(t *vm.Thread) { t.Unlock(mem.At[vm.LockEntry](t.LockTop).Object, t.Top.SP) }

func allocate(t *vm.Thread, c *class.Class, length int32) (heap.Ref, error) {
	if c.IsArray() {
		return t.NewArray(c, length)
	}
	return t.NewInstance(c)
}

// trap leaves optimized code at a check that has failed.
func (c *Compiler) trap(t *vm.Thread, o *code.Optimized, p points.Point) vm.Outcome {
	switch {
	case p.Kind == points.RawAccess:
	case p.Trap().Reason == ir.Throws:
		c.countIn(o, p.Trap())
	default:
		c.fail(o, p.Trap())
	}
	return deoptimize(t, o, p)
}
