package build

import (
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/library"
)

// call is an invoke instruction being translated. Each of the ways in which it can go ends by adding
// its path, with its result, to done.
type call struct {
	args   []*ir.Value
	during *ir.State
	done   []path
}

func (b *builder) invoke(in bytecode.Instruction) {
	e, ready := b.body.CallEntry(in, b.bci)
	if !ready {
		b.unresolved(e)
		return
	}
	c := &call{args: b.popSlots(int(e.ArgSlots()))}
	hasReceiver := in.Op != bytecode.Invokestatic && in.Op != bytecode.Invokedynamic
	if hasReceiver {
		b.requireNonNull(c.args[0], ir.Throws)
	}
	switch current := b.body.Pool.Class; {
	case b.dead:
	case e.Mode() == class.BySite:
		if appendix := e.Site().Appendix; appendix != 0 {
			c.args = append(c.args, b.object(*heap.Root(appendix)))
		}
		b.callMethod(c, e.Site().Target)
	case in.Op == bytecode.Invokespecial && current.IsInterface() && !e.Method().IsConstructor():
		b.cast(c.args[0], current, nil)
		b.callMethod(c, e.Method())
	case in.Op == bytecode.Invokespecial || !hasReceiver:
		b.callMethod(c, e.Method())
	default:
		p, _ := b.profile()
		b.dispatch(c, e, p)
	}
	b.joinResults(c.done)
}

// finish ends one way through a call. The result is nil for a method of type void.
func (b *builder) finish(c *call, result *ir.Value) {
	if b.dead {
		return
	}
	if result == nil {
		c.done = append(c.done, b.here())
	} else {
		c.done = append(c.done, b.here(result))
	}
}

func (b *builder) during(c *call) *ir.State {
	if c.during == nil {
		c.during = b.stateAt(b.bci, b.slots)
	}
	return c.during
}

// emitCall makes a real call.
func (b *builder) emitCall(c *call, e class.Entry) {
	m := e.Method()
	v := b.op(ir.Call, ir.TypeOf(m.Result), c.args...)
	v.Aux = &ir.CallInfo{Entry: e, During: b.during(c)}
	if b.catchFrom(v); v.Type == ir.Void {
		b.finish(c, nil)
	} else {
		b.finish(c, declare(v, b.classOf(m.Class, classfile.ReturnType(m.Descriptor))))
	}
}

// callMethod calls m itself, in the cheapest way.
func (b *builder) callMethod(c *call, m *class.Method) {
	if b.dead {
		return
	}
	if m.Linker != class.NoLinker {
		b.callLinker(c, m)
	} else if result, ok := b.intrinsic(m, c.args); ok {
		b.finish(c, result)
	} else if b.shouldInline(m, c.args) {
		b.inline(c, m)
	} else {
		b.emitCall(c, class.DirectEntry(m))
	}
}

// callLinker goes through a method-handle primitive to its target, if that is constant.
func (b *builder) callLinker(c *call, linker *class.Method) {
	t, member := b.t, refOf(c.args[len(c.args)-1])
	if linker.Linker == class.InvokeBasic {
		if member = refOf(c.args[0]); t.IsA(member, library.MethodHandle) {
			member = t.GetRef(t.GetRef(member, library.MethodHandleForm), library.LambdaFormEntry)
		}
	}
	var e class.Entry
	if t.IsA(member, library.MemberName) {
		e = class.Entry(t.GetLong(member, library.MemberNameEntry))
	} else if linker.Linker == class.LinkToNative && member != 0 {
		e = class.Entry(t.GetLong(member, library.DowncallEntry))
	}
	if e == 0 {
		b.emitCall(c, class.DirectEntry(linker))
		return
	}
	if linker.Linker != class.InvokeBasic {
		c.args = c.args[:len(c.args)-1]
	}
	if !e.Method().IsStatic() {
		b.requireNonNull(c.args[0], ir.Throws)
	}
	if linker.Linker == class.LinkToDispatch && !b.dead {
		b.dispatch(c, e, ClassProfile{})
	} else {
		b.callMethod(c, e.Method())
	}
}

// dispatch translates a virtual or interface call on a receiver that is not null.
func (b *builder) dispatch(c *call, e class.Entry, p ClassProfile) {
	receiver, declaring := c.args[0], e.Method().Class
	if e.Mode() == class.Direct {
		b.callMethod(c, e.Method())
		return
	}
	if e.Mode() == class.BySelector {
		declaring = e.Selector().Interface
	}
	k := b.known(receiver)
	fits := k.class != nil && k.class.IsSubtypeOf(declaring)
	var target *class.Method
	switch {
	case k.flags&ir.Exact != 0:
		p = ClassProfile{}
		if fits {
			target = b.ctx.Target(k.class, e)
		}
	case fits && !k.class.IsInterface() && !k.class.IsArray():
		target = b.ctx.UniqueTarget(k.class, e)
	case !declaring.IsInterface():
		target = b.ctx.UniqueTarget(declaring, e)
	}
	if target != nil {
		b.callMethod(c, target)
		return
	}
	if p.Classes[0] == nil && k.flags&ir.Exact == 0 && declaring.IsInterface() && b.mayAssume(ir.OtherClass) {
		p = ClassProfile{Classes: [2]*class.Class{b.ctx.UniqueSubtype(declaring)}, Counts: [2]uint32{enoughSamples}}
	}
	b.dispatchByProfile(c, e, p, declaring)
}

// minShare is the part of a call's receivers that a class needs for a test of its own.
const minShare = 0.25

// dispatchByProfile tests for the profiled classes in turn.
func (b *builder) dispatchByProfile(c *call, e class.Entry, p ClassProfile, declaring *class.Class) {
	receiver, first := c.args[0], p.Classes[0]
	total := float64(p.Counts[0]) + float64(p.Counts[1]) + float64(p.Others)
	rest := ClassProfile{Classes: [2]*class.Class{p.Classes[1]}, Counts: [2]uint32{p.Counts[1]}, Others: p.Others}
	if first == nil || float64(p.Counts[0]) <= minShare*total || !first.IsSubtypeOf(declaring) {
		b.emitCall(c, e)
		return
	}
	if k := b.known(receiver); k.class != nil && !first.IsSubtypeOf(k.class) { // seen for another caller
		b.dispatchByProfile(c, e, rest, declaring)
		return
	}
	target := b.ctx.Target(first, e)
	onlyOne := p.Counts[1]+p.Others == 0 && b.mayAssume(ir.OtherClass)
	switch {
	case target == nil || !onlyOne && e.Mode() == class.ByVTable && !b.shouldInline(target, c.args):
		b.emitCall(c, e)
	case onlyOne:
		b.guard(b.hasClass(receiver, first), ir.OtherClass)
		b.callMethod(c, target)
	default:
		args := c.args
		b.fork(b.hasClass(receiver, first), float64(p.Counts[0])/(total+1), func() { b.callMethod(c, target) }, func() {
			c.args = args
			b.dispatchByProfile(c, e, rest, declaring)
		})
	}
}
