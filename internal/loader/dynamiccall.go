package loader

import (
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// dynamicState is the Linker's part for method handles.
type dynamicState struct {
	primitives map[signature]*class.Method // by name and basic descriptor; Linker.mu guards it
	spinning   atomic.Uint32               // undecided, allowed or barred
	spunSites  atomic.Uint32
}

// linkCallSite links the invokedynamic instruction at bci (JVMS §5.4.3.6). Each instruction runs
// the bootstrap method for itself, even if others share its constant.
func (l *Linker) linkCallSite(t *vm.Thread, body *class.Body, bci int) (class.Entry, error) {
	p, index := body.Pool, classfile.Indexes(body.Bytes[bci+1:]).At(0)
	linked := func() *class.CallSite { return p.Entry(index).SiteAt(body, uint32(bci)) }
	if site := linked(); site != nil {
		return class.SiteEntry(site), nil
	}
	r := Reference{Pool: p, Index: index, Body: body, BCI: bci}
	if err := l.PastFailure(t, r); err != nil {
		return 0, err
	}
	defer t.Release(t.Mark())
	a, err := l.spinAdapter(t, p, index)
	if a.method == nil && err == nil {
		a, err = askForAdapter(t, func(appendix vm.Handle) (vm.Handle, error) {
			return l.bootstrap(t, library.LinkCallSite, p, index, 0, appendix)
		})
	}
	err = l.settle(t, r, err, func() bool { return linked() != nil }, func() {
		site := a.newSite(t.DataOf(p.Class.Home()))
		site.Body, site.BCI = body, uint32(bci)
		if first := p.Entry(index).Site(); first != nil {
			site.Next.Store(first.Next.Load())
			first.Next.Store(site)
		} else {
			p.Publish(index, class.SiteEntry(site))
		}
	})
	if err != nil {
		return 0, err
	}
	return class.SiteEntry(linked()), nil
}

// linkPolymorphic links a call of a signature-polymorphic method (JVMS §2.9.3): to a primitive of
// the VM, or to the adapter that the library makes for the call's descriptor.
func (l *Linker) linkPolymorphic(t *vm.Thread, body *class.Body, op bytecode.Op, index uint16, declared *class.Method) (class.Entry, error) {
	p, ready := body.Pool, class.VirtualReady
	if op == bytecode.Invokestatic {
		ready = class.StaticReady
	}
	if e := p.Entry(index); e != 0 {
		return e, nil
	}
	if isPrimitive(declared) {
		m, err := l.primitive(t, declared, p.Descriptor(index))
		if err != nil {
			return 0, err
		}
		p.Publish(index, class.DirectEntry(m)|ready)
		return p.Entry(index), nil
	}
	defer t.Release(t.Mark())
	name, methodType, err := l.nameAndType(t, p.Class, declared.Name, p.Descriptor(index))
	if err != nil {
		return 0, err
	}
	a, err := askForAdapter(t, func(appendix vm.Handle) (vm.Handle, error) {
		return t.CallObject(library.LinkPolymorphicCall, p.Class, int32(classfile.RefInvokeVirtual), declared.Class, name, methodType, appendix)
	})
	if err != nil {
		return 0, err
	}
	err = l.update(t, func() {
		if p.Entry(index) == 0 {
			p.Publish(index, class.SiteEntry(a.newSite(t.DataOf(p.Class.Home())))|ready)
		}
	})
	return p.Entry(index), err
}

// adapter is the answer to a request to link a call.
type adapter struct {
	method   *class.Method
	appendix vm.Handle
}

// askForAdapter runs link, which returns a MemberName and leaves any appendix in an array.
func askForAdapter(t *vm.Thread, link func(appendix vm.Handle) (vm.Handle, error)) (adapter, error) {
	array, err := t.Keep(t.NewArrayOf(t.Loaded(library.Object), 1))
	if err != nil {
		return adapter{}, err
	}
	member, err := link(array)
	if err != nil {
		return adapter{}, err
	}
	m := class.Entry(t.GetLong(member.Ref(), library.MemberNameEntry)).Method()
	return adapter{m, t.Handle(array.Ref().Element(0))}, t.Initialize(m.Class)
}

// newSite makes a call site that keeps the adapter alive for as long as the caller's loader.
func (a adapter) newSite(d *vm.LoaderData) *class.CallSite {
	site := mem.New[class.CallSite](d.Arena)
	site.Target = a.method
	if !a.appendix.IsNull() {
		site.Appendix = d.Roots.Add(a.appendix.Ref())
	}
	if c := a.method.Class; c.Flags&class.Hidden != 0 {
		d.Roots.Add(heap.MirrorOf(c))
	}
	return site
}

// isPrimitive reports whether the VM itself implements a signature-polymorphic method.
func isPrimitive(declared *class.Method) bool {
	return declared.IsStatic() || declared.Name == "invokeBasic"
}

// primitive returns the instance of invokeBasic or linkTo* for a descriptor.
func (l *Linker) primitive(t *vm.Thread, declared *class.Method, descriptor string) (m *class.Method, err error) {
	key := signature{declared.Name, basicDescriptor(descriptor)}
	err = l.update(t, func() {
		if m = l.primitives[key]; m == nil {
			m = newPrimitiveMethod(l.boot.Arena, declared, key.descriptor)
			put(&l.primitives, key, m)
		}
	})
	return m, err
}

func newPrimitiveMethod(arena *mem.Arena, declared *class.Method, descriptor string) *class.Method {
	m := mem.New[class.Method](arena)
	m.Class, m.Name, m.Descriptor = declared.Class, declared.Name, mem.CloneString(arena, descriptor)
	m.Access = declared.Access&classfile.Static | classfile.Native | classfile.Synthetic | classfile.Final
	slots, result := classfile.SplitMethod(descriptor)
	if !m.IsStatic() {
		slots++
	}
	m.ArgSlots, m.Result, m.VIndex, m.Flags = uint8(slots), classfile.KindOf(result), class.NoVIndex, class.HiddenFrame
	switch m.Name {
	case "invokeBasic":
		m.Linker = class.InvokeBasic
	case "linkToStatic", "linkToSpecial":
		m.Linker = class.LinkToDirect
	case "linkToVirtual", "linkToInterface":
		m.Linker = class.LinkToDispatch
	case "linkToNative":
		if declared.Class.Major > classfile.Java17 { // that of JDK 17 belongs to an incubating API
			m.Linker = class.LinkToNative
		}
	}
	m.Entry.Store(uintptr(machine.Stubs.InterpreterEntry))
	return m
}

// basicDescriptor erases references to Object, and widens the types narrower than int.
func basicDescriptor(descriptor string) string {
	basic := append(make([]byte, 0, 256), '(')
	for p := range classfile.Parameters(descriptor) {
		basic = append(basic, basicType(p)...)
	}
	return string(append(append(basic, ')'), basicType(classfile.ReturnType(descriptor))...))
}

func basicType(descriptor string) string {
	switch classfile.KindOf(descriptor) {
	case classfile.Reference:
		return "Ljava/lang/Object;"
	case classfile.Boolean, classfile.Byte, classfile.Char, classfile.Short:
		return "I"
	default:
		return descriptor
	}
}
