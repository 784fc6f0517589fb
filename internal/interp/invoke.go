package interp

import (
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// invoke executes an invoke instruction. The callee will return to resume.
func (x *execution) invoke(in *instruction, resume mem.Addr) state {
	t := x.t
	e, err := in.linkCall()
	if err != nil {
		return unwinding
	}
	n := stack(e.ArgSlots())
	if x.callee, err = in.choose(e); err != nil {
		return unwinding
	}
	for i := range n {
		t.Args[i] = *in.sp.at(n - i)
	}
	if e.Mode() == class.BySite && e.Site().Appendix != 0 {
		t.Args[n] = uint64(*heap.Root(e.Site().Appendix))
	}
	fp := x.top()
	h := fp.header()
	h.Depth, h.Length, h.ResultSlots = h.Depth-uint32(n), uint8(in.Length), slotsOf[x.callee.Result]
	t.Top.PC = resume
	return calling
}

func (in *instruction) linkCall() (class.Entry, error) {
	if e, ready := in.body.CallEntry(in.Instruction, in.bci); ready {
		return e, nil
	}
	return in.t.Resolver.ResolveCall(in.t, in.body, in.bci)
}

// choose returns the method that a linked instruction runs for the receiver on the stack.
func (in *instruction) choose(e class.Entry) (*class.Method, error) {
	hasReceiver := in.Op != bytecode.Invokestatic && in.Op != bytecode.Invokedynamic
	var receiver heap.Ref
	if hasReceiver {
		if receiver = in.sp.ref(stack(e.ArgSlots())); receiver == 0 {
			return nil, throwNull(in.t)
		}
	}
	switch current := in.body.Pool.Class; {
	case e.Mode() == class.BySite:
		return e.Site().Target, nil
	case !hasReceiver:
		return e.Method(), nil
	case in.Op != bytecode.Invokespecial:
		return in.t.Dispatch(e, receiver.Class())
	case current.IsInterface() && !e.Method().IsConstructor() && !receiver.IsInstanceOf(current):
		// The verifier lets any object pass for an interface.
		return nil, in.t.Throwf(library.IllegalAccessError, "Receiver class %s must be the current class or a subtype of interface %s",
			receiver.Class().ExternalName(), current.ExternalName())
	default:
		return e.Method(), nil
	}
}

// follow returns the method to which a linker passes the arguments in Local.Args.
func follow(t *vm.Thread, linker *class.Method) (*class.Method, error) {
	receiver, member := heap.Ref(t.Args[0]), heap.Ref(t.Args[linker.ArgSlots-1])
	if linker.Linker == class.LinkToNative {
		return class.Entry(t.GetLong(member, library.DowncallEntry)).Method(), nil
	}
	if linker.Linker == class.InvokeBasic && receiver != 0 {
		member = t.GetRef(t.GetRef(receiver, library.MethodHandleForm), library.LambdaFormEntry)
	} else if linker.Linker == class.InvokeBasic {
		return nil, throwNull(t)
	}
	e := class.Entry(t.GetLong(member, library.MemberNameEntry))
	switch m := e.Method(); {
	case receiver == 0 && !m.IsStatic():
		return nil, throwNull(t)
	case linker.Linker == class.LinkToDispatch:
		return t.Dispatch(e, receiver.Class())
	default:
		return m, nil
	}
}
