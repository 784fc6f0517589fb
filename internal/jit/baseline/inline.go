package baseline

import (
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
)

// A trivial method is straight-line code that cannot throw, allocate, call or wait. Nothing can
// tell whether it has a frame, so it is compiled in place of a call. Its locals are the arguments
// on the caller's stack, and its own stack is on top of those.
const (
	maxTrivialLength = 48
	maxTrivialDepth  = 4 // of calls
	// maxTrivialStack keeps that stack within the registers, for the frame has no room for it.
	maxTrivialStack = 6
)

// scope is the method whose instructions are being compiled.
type scope struct {
	body      *class.Body
	inlined   bool
	arguments int // if inlined, where they start on the stack
}

func (c *method) loadLocal(n, slots int) {
	if c.scope.inlined {
		c.push(c.duplicate(c.scope.arguments+n), slots)
	} else {
		c.push(value{place: local, n: int64(n)}, slots)
	}
}

// staysInline reports whether an invoke instruction of the method being compiled will make no call.
func (c *method) staysInline(in bytecode.Instruction) bool {
	e, ready := c.Body.CallEntry(in, -1)
	if !ready || e.Mode() == class.BySite {
		return false
	}
	callee := boundMethod(in.Op, e)
	return callee != nil && (operationOf(callee) != nil || isTrivial(callee, 0, 0))
}

// inline compiles a call of callee in place, if it can. Any receiver is known not to be null.
func (c *method) inline(callee *class.Method) bool {
	if operation := operationOf(callee); operation != nil {
		operation(c)
		return true
	}
	if !c.scope.inlined && !isTrivial(callee, 0, 0) {
		return false
	}
	outer, body, first := c.scope, callee.Body.Load(), c.top(int(callee.ArgSlots))
	if !callee.IsStatic() {
		c.setNonNull(first)
	}
	c.scope = scope{body: body, inlined: true, arguments: first}
	for bci := 0; !bytecode.Op(body.Bytes[bci]).Is(bytecode.Returns); {
		in := bytecode.Decode(body.Bytes, bci)
		c.instruction(in)
		bci += in.Length
	}
	c.scope = outer
	slots := callee.Result.Slots()
	if slots == 0 {
		c.drop(len(c.stack) - first)
		return true
	}
	if !returnsField(body) {
		c.narrow(callee.Result)
	}
	result := c.stack[c.top(slots)]
	c.drop(len(c.stack) - first)
	c.push(result, slots)
	return true
}

// returnsField reports whether body is a getter, whose result needs no narrowing.
func returnsField(body *class.Body) bool {
	return len(body.Bytes) == 5 && bytecode.Op(body.Bytes[1]) == bytecode.Getfield &&
		body.Pool.Entry(bytecode.Decode(body.Bytes, 1).Index).Kind() == body.Method.Result
}

// isTrivial judges a method that would be inlined at a depth of calls, with so many slots of
// the stack taken by inlined callers.
func isTrivial(m *class.Method, depth, taken int) bool {
	body := m.Body.Load()
	if body == nil || len(body.Bytes) == 0 || len(body.Bytes) > maxTrivialLength || depth > maxTrivialDepth ||
		m.IsSynchronized() || taken+int(body.MaxStack) > maxTrivialStack {
		return false
	}
	var receivers uint // a bit for each slot of the stack that holds the receiver
	height := 0
	for bci := 0; ; {
		in := bytecode.Decode(body.Bytes, bci)
		if in.Op.Is(bytecode.Returns) {
			return true
		}
		pops, pushes := in.StackEffect(&body.Pool.Pool)
		onReceiver := pops > 0 && receivers>>(height-pops)&1 != 0
		if !isTrivialInstruction(body, in, onReceiver, depth, taken+height) {
			return false
		}
		height -= pops
		receivers &= 1<<height - 1
		if in.Op == bytecode.Aload && in.Index == 0 && !m.IsStatic() {
			receivers |= 1 << height
		}
		height, bci = height+len(pushes), bci+in.Length
	}
}

func isTrivialInstruction(body *class.Body, in bytecode.Instruction, onReceiver bool, depth, taken int) bool {
	switch in.Op {
	case bytecode.Getfield, bytecode.Putfield, bytecode.Getstatic, bytecode.Putstatic:
		_, ready := fieldEntry(body, in)
		return ready && (onReceiver || in.Op == bytecode.Getstatic || in.Op == bytecode.Putstatic)
	case bytecode.Invokestatic, bytecode.Invokespecial, bytecode.Invokevirtual:
		e, ready := body.CallEntry(in, -1)
		if !ready || e.Mode() == class.BySite || hasReceiver(in.Op) && (!onReceiver || body.Pool.Class.IsInterface()) {
			return false
		}
		callee := boundMethod(in.Op, e)
		return callee != nil && (operationOf(callee) != nil || isTrivial(callee, depth+1, taken))
	case bytecode.Ldc, bytecode.LdcW, bytecode.Ldc2W:
		return body.Pool.Entry(in.Index) != 0 || body.Pool.Tag(in.Index) <= classfile.TagDouble
	case bytecode.Lcmp, bytecode.Fcmpl, bytecode.Fcmpg, bytecode.Dcmpl, bytecode.Dcmpg, bytecode.Frem, bytecode.Drem:
		return false // these look ahead in the outer method, or use its frame
	default:
		return !in.Op.Is(bytecode.CanThrow | bytecode.EndsBlock | bytecode.WritesLocal)
	}
}
