package flow

import (
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/classfile"
)

// HeldReferences is References for a frame that a debugger may look at. A local that holds a
// reference on every path counts as live, although the code may never read it again. A method with
// subroutines gets the plain maps.
func HeldReferences(m *Method) *ReferenceMaps {
	a := Analyze(m)
	live := liveLocals(m, a)
	if !a.HasSubroutines {
		live.before = heldLocals(m, a)
	}
	return newReferenceMaps(m, a, live)
}

// heldLocals returns, by bci, the locals that hold a reference on every path.
func heldLocals(m *Method, a *Analysis) []Slots {
	code := m.Code.Bytes
	flow := newIntersection(len(code))
	locals, slot := Slots("").with(0, !m.Static), 0
	if !m.Static {
		slot++
	}
	for p := range classfile.Parameters(m.Descriptor) {
		kind := classfile.KindOf(p)
		locals, slot = locals.with(slot, kind == classfile.Reference), slot+kind.Slots()
	}
	merge := func(bci int) { flow.merge(bci, locals) }
	merge(0)
	for bci := range flow.drain {
		locals = flow.before[bci]
		for i := range m.Code.Handlers.Len() {
			if h := m.Code.Handlers.At(i); h.Covers(bci) {
				merge(int(h.Target))
			}
		}
		in := bytecode.Decode(code, bci)
		if locals = withoutStored(locals, in); in.Op == bytecode.Astore {
			locals = locals.with(int(in.Index), true)
		}
		a.successors(code, bci, in, merge)
	}
	return flow.before
}
