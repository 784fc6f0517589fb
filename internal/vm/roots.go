package vm

import (
	"sync"

	"github.com/lungo-vm/lungo/internal/bytecode/flow"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

// VisitBuffers implements heap.Mutators.
func (v *VM) VisitBuffers(visit func(*heap.Buffer)) {
	for _, t := range v.threads {
		visit(&t.Buffer)
	}
}

// VisitRoots implements heap.Mutators.
func (v *VM) VisitRoots(visit func(*heap.Ref)) { v.VisitRootsAndLoaders(visit, nil) }

// VisitRootsAndLoaders implements heap.Loaders. Without inUse, it visits the roots of every loader.
func (v *VM) VisitRootsAndLoaders(visit func(*heap.Ref), inUse func(*class.Loader)) {
	for _, t := range v.threads {
		t.visitRoots(visit, inUse)
	}
	for _, d := range v.Loaders() {
		if inUse == nil || !d.Unloadable {
			d.Roots.Visit(visit)
		} else if d.Pinned {
			inUse(d.Loader)
		}
	}
	v.Globals.Visit(visit)
	v.standIns.visit(visit)
	visitEach(visit, &v.references.head)
}

// VisitWeakRoots implements heap.Mutators.
func (v *VM) VisitWeakRoots(visit func(*heap.Ref)) {
	v.WeakGlobals.Visit(visit)
	v.strings.Visit(visit)
}

// VisitRecentWeakRoots implements heap.Mutators.
func (v *VM) VisitRecentWeakRoots(visit func(*heap.Ref) (young bool)) {
	v.WeakGlobals.Visit(func(slot *heap.Ref) { visit(slot) })
	v.strings.VisitRecent(visit)
}

func visitEach(visit func(*heap.Ref), slots ...*heap.Ref) {
	for _, slot := range slots {
		if *slot != 0 {
			visit(slot)
		}
	}
}

func (t *Thread) visitRoots(visit func(*heap.Ref), inUse func(*class.Loader)) {
	visitEach(visit, &t.Object, &t.Carrier, &t.ScopedValueCache, &t.Exception, &t.async, &t.blockedOn)
	handles := t.LocalHandles()
	heap.VisitSlots(mem.Slice[heap.Ref](handles.Start, int(handles.Size()/heap.RefSize)), visit)
	locks := t.Locks()
	for i := range locks {
		visit(&locks[i].Object)
	}
	for f := range t.Frames() {
		if f.IsOptimized() {
			visitOptimized(&f, visit, inUse)
			continue
		}
		t.visitFrame(&f, visit)
		if unit := f.Method().Class.Unit; unit != nil && inUse != nil {
			inUse(unit)
		}
	}
}

// frameMaps holds the analyses of the bodies that have been met on a stack. Its lock is not needed
// while the threads are stopped.
type frameMaps struct {
	mu     sync.Mutex
	bodies map[*class.Body]*bodyMaps
	// held keeps the objects in variables that are dead, for a debugger.
	held bool
}

type bodyMaps struct {
	references *flow.ReferenceMaps
	depths     []uint16 // only if a baseline frame has been left to the interpreter
}

func (f *frameMaps) of(body *class.Body, withDepths bool) *bodyMaps {
	f.mu.Lock()
	defer f.mu.Unlock()
	maps := f.bodies[body]
	if maps == nil {
		m, analyze := FlowMethod(body), flow.References
		if f.held {
			analyze = flow.HeldReferences
		}
		maps = &bodyMaps{references: analyze(&m)}
		f.bodies[body] = maps
	}
	if withDepths && maps.depths == nil {
		m := FlowMethod(body)
		maps.depths = flow.Analyze(&m).Depth
	}
	return maps
}

// depth returns the slots on the operand stack before an instruction.
func (f *frameMaps) depth(body *class.Body, bci int) int { return int(f.of(body, true).depths[bci]) }

// FlowMethod returns a body in the form that package flow takes.
func FlowMethod(body *class.Body) flow.Method {
	return flow.Method{Pool: &body.Pool.Pool, Descriptor: body.Method.Descriptor, Static: body.Method.IsStatic(), Code: body.Code}
}

func (v *VM) visitFrame(f *Frame, visit func(*heap.Ref)) {
	slots := f.Slots()
	v.referenceSlots(f, func(i int) bool {
		if i < len(slots) && heap.Ref(slots[i]) != 0 {
			visit(mem.At[heap.Ref](mem.AddrOf(&slots[i])))
		}
		return i < len(slots)
	})
}

// referenceSlots visits the slots that hold live references, and perhaps some beyond the frame's Depth.
func (v *VM) referenceSlots(f *Frame, visitSlot func(int) bool) {
	if len(f.Body.Bytes) == 0 {
		referenceArguments(f.Method(), visitSlot)
		return
	}
	v.frameMaps.of(f.Body, false).references.At(f.BCI, func(slot int) int { return int(uint32(f.Slots()[slot])) }).All(visitSlot)
}

// referenceArguments visits the slots of m's arguments that are references.
func referenceArguments(m *class.Method, visit func(slot int) bool) {
	slot := 0
	if !m.IsStatic() {
		visit(slot)
		slot++
	}
	for p := range classfile.Parameters(m.Descriptor) {
		kind := classfile.KindOf(p)
		if kind == classfile.Reference {
			visit(slot)
		}
		slot += kind.Slots()
	}
}
