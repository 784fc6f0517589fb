package tiered

import (
	"errors"
	"slices"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/points"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// A deoptimization turns the top frame, which is optimized, into interpreted ones. It reads all that
// the frame holds, and writes the new frames over it with null for the virtual objects. Only then
// does it allocate those, so the collector meets no frame but an ordinary one. By then nothing leads
// to the code, which may be freed.
//
// A thread keeps one for its buffers: a check that throws may deoptimize again and again.
type deoptimization struct {
	t  *vm.Thread
	sp mem.Addr // of the optimized frame

	frames  []newFrame // the outermost first
	slots   []uint64
	uses    []use
	locks   []elidedLock
	objects []newObject
	fields  []newField
}

type newFrame struct {
	scope points.Scope
	sp    mem.Addr
	// start and end are those of its slots.
	start, end int
	// held counts its entries on the lock stack, and locks its monitors.
	held, locks int
}

// operand is a value in a form that outlasts a collection.
type operand struct {
	points.Location // a Virtual, or a Constant
	handle          vm.Handle
}

// use is a slot that gets a virtual object.
type use struct {
	frame, slot int
	identity    int64
}

type elidedLock struct {
	frame, index int // the index is among the frame's locks
	object       operand
}

type newObject struct {
	identity int64
	class    *class.Class
	length   int32
	fields   int // where its fields end
	handle   vm.Handle
	cached   bool // it is a box that was there already
}

type newField struct {
	ir.Field
	value operand
}

// deoptimize replaces the top frame, which stands at p. The interpreter is to execute its instruction
// again or, after a call, go on with the result.
func deoptimize(t *vm.Thread, o *code.Optimized, p points.Point) vm.Outcome {
	return deoptimizeFrom(t, o, p, p.Innermost(), false)
}

// deoptimizeFrom makes frames for one scope and its callers. If throwing, the pending exception has
// passed through the scopes within that one, and is to be thrown at it; or there is none, and its call
// has yet to return.
func deoptimizeFrom(t *vm.Thread, o *code.Optimized, p points.Point, inner points.Scope, throwing bool) vm.Outcome {
	d, _ := t.Deoptimization.(*deoptimization)
	if t.Deoptimization = nil; d == nil { // throwing may run Java code, which may deoptimize
		d = &deoptimization{t: t}
	}
	mark := t.Mark()
	result := t.GPR[machine.ResultRegister]
	d.read(p, inner)
	d.write(d.sp.Plus(o.FrameSize), p.Kind == points.Call)
	if p.Kind == points.Call && !throwing {
		t.ReturnToTop(result)
	}
	outcome := vm.Interpret
	if !d.complete(throwing) || throwing {
		outcome = vm.Throwing
	}
	t.Release(mark)
	t.Deoptimization = d
	return outcome
}

func (d *deoptimization) operand(l points.Location) operand {
	if l.Place == points.Virtual {
		return operand{Location: l}
	}
	bits := l.Bits(d.sp, &d.t.Registers)
	if l.Type == ir.Ref {
		return operand{handle: d.t.Handle(heap.Ref(bits))}
	}
	return operand{Location: points.Location{Place: points.Constant, Value: int64(bits)}}
}

func (d *deoptimization) bits(v operand) uint64 {
	switch v.Place {
	case points.Virtual:
		return uint64(d.object(v.Value))
	case points.Constant:
		return uint64(v.Value)
	default:
		return uint64(v.handle.Ref())
	}
}

func (d *deoptimization) object(identity int64) heap.Ref {
	i := slices.IndexFunc(d.objects, func(o newObject) bool { return o.identity == identity })
	return d.objects[i].handle.Ref()
}

func (d *deoptimization) read(p points.Point, inner points.Scope) {
	d.sp = d.t.Top.SP
	d.frames, d.slots, d.uses, d.locks, d.objects, d.fields = d.frames[:0], d.slots[:0], d.uses[:0], d.locks[:0], d.objects[:0], d.fields[:0]
	for s := range p.Scopes() {
		if len(d.frames) > 0 || s == inner {
			d.frames = append(d.frames, newFrame{})
			d.frames[len(d.frames)-1].scope = s
			continue
		}
		for _, elided := range s.Locks() {
			if !elided {
				unlockNewest(d.t)
			}
		}
	}
	slices.Reverse(d.frames)
	for i := range d.frames {
		d.readFrame(i)
	}
	if len(d.uses)+len(d.locks) == 0 {
		return
	}
	for o := range p.Objects() {
		for field, l := range o.Fields() {
			d.fields = append(d.fields, newField{field, d.operand(l)})
		}
		d.t.Handle(heap.MirrorOf(o.Class)) // it may be that only the code has kept the class loaded
		d.objects = append(d.objects, newObject{identity: o.Identity, class: o.Class, length: o.Length, fields: len(d.fields)})
	}
}

func (d *deoptimization) readFrame(i int) {
	var virtual bool
	f := &d.frames[i]
	f.start = len(d.slots)
	d.slots, virtual = f.scope.AppendBits(d.slots, d.sp, &d.t.Registers)
	if f.end = len(d.slots); virtual {
		for slot, l := range f.scope.Slots() {
			if l.Place == points.Virtual {
				d.uses = append(d.uses, use{i, slot, l.Value})
			}
		}
	}
	for l, elided := range f.scope.Locks() {
		if elided {
			d.locks = append(d.locks, elidedLock{i, f.locks, d.operand(l)})
		} else {
			f.held++
		}
		f.locks++
	}
}

// write lays the frames under the return address at top, and gives each its entries of the lock stack.
func (d *deoptimization) write(top mem.Addr, inCall bool) {
	locks := d.t.LocksFrom(d.sp)
	for i := range d.frames {
		f := &d.frames[i]
		body := f.scope.Body
		if i > 0 {
			*mem.At[mem.Addr](top) = machine.Stubs.ReturnToInterpreter
		}
		f.sp = top.Minus(mem.Size(body.FrameSize))
		top = f.sp.Minus(mem.Word)
		header := vm.FrameHeader{Body: mem.LowOf(body), BCI: uint16(f.scope.BCI), Depth: uint32(f.end - f.start - int(body.MaxLocals))}
		if inCall || i < len(d.frames)-1 {
			header.Length, header.ResultSlots = describeCall(body, f.scope.BCI)
		}
		*mem.At[vm.FrameHeader](f.sp) = header
		copy(f.slots(), d.slots[f.start:f.end])
	}
	for i := len(d.frames) - 1; i >= 0; i-- {
		own := locks
		if i > 0 {
			locks, own = locks[:len(locks)-d.frames[i].held], locks[len(locks)-d.frames[i].held:]
		}
		for k := range own {
			d.t.PassLock(&own[k], d.frames[i].sp)
		}
	}
	d.setTop(len(d.frames) - 1)
}

// describeCall returns the length of an invoke instruction, which has been linked, and the slots of its result.
func describeCall(body *class.Body, bci int) (length, resultSlots uint8) {
	in := bytecode.Decode(body.Bytes, bci)
	e, _ := body.CallEntry(in, bci)
	if e.Mode() == class.BySite {
		return uint8(in.Length), uint8(e.Site().Target.Result.Slots())
	}
	return uint8(in.Length), uint8(e.Method().Result.Slots())
}

func (f *newFrame) slots() []uint64 {
	return mem.Slice[uint64](f.sp.Plus(vm.SlotsOffset), f.end-f.start)
}

func (d *deoptimization) setTop(frame int) {
	d.t.SetTop(vm.Position{PC: machine.Stubs.ReturnToInterpreter, SP: d.frames[frame].sp})
}

// pop drops the frames from one on, which cannot be made whole, so that the pending exception is
// thrown at their caller.
func (d *deoptimization) pop(frame int) {
	f := &d.frames[frame]
	d.t.UnlockFrame(f.sp)
	d.t.SetTop(vm.Caller(f.scope.Body, f.sp))
}

// complete gives the frames their virtual objects and their missing locks. It reports false if
// that has thrown.
func (d *deoptimization) complete(throwing bool) bool {
	last := len(d.frames) - 1
	inner := &d.frames[last]
	m := inner.scope.Body.Method
	mustLock := m.IsSynchronized() && inner.locks == 0
	var receiver vm.Handle
	if mustLock && !m.IsStatic() {
		receiver = d.t.Handle(heap.Ref(inner.slots()[0])) // the collector need not find the slot live
	}
	if len(d.uses)+len(d.locks) > 0 && (!d.materialize() || !d.takeElidedLocks()) {
		first := last
		if len(d.uses) > 0 {
			first = d.uses[0].frame
		}
		if len(d.locks) > 0 {
			first = min(first, d.locks[0].frame)
		}
		d.pop(first)
		return false
	}
	if !mustLock {
		return true
	}
	object := receiver.Ref()
	if m.IsStatic() {
		object = heap.MirrorOf(m.Class)
	} else if object == 0 {
		object = heap.Ref(inner.slots()[0]) // it was virtual
	}
	if !throwing {
		switch err := d.t.LockOrUnmount(object, 0, 0); {
		case err == nil || errors.Is(err, vm.ErrRemounted):
			return true
		case errors.Is(err, vm.ErrUnmounted):
			return false // with no frames and no exception, unwinding ends the call from Go
		}
	}
	d.pop(last) // the method has not begun, so its handlers do not apply
	return false
}

// cachedBox returns the shared box that an object with the given fields is, or null. See ir.BoxCache.
func (d *deoptimization) cachedBox(fields []newField) heap.Ref {
	if len(fields) != 2 || fields[0].Field != ir.BoxCache {
		return 0
	}
	boxes, value := heap.Elements[heap.Ref](heap.Ref(d.bits(fields[0].value))), fields[1]
	index := d.bits(value.value) - boxes[0].Load(mem.Size(value.Offset), value.Kind)
	if value.Kind != classfile.Long {
		index = uint64(uint32(index))
	}
	if index >= uint64(len(boxes)) {
		return 0
	}
	return boxes[index]
}

func (d *deoptimization) materialize() bool {
	start := 0
	for i := range d.objects {
		o := &d.objects[i]
		var err error
		if box := d.cachedBox(d.fields[start:o.fields]); box != 0 {
			o.handle, o.cached = d.t.Handle(box), true
		} else if o.handle, err = d.t.Keep(allocate(d.t, o.class, o.length)); err != nil {
			return false
		}
		start = o.fields
	}
	start = 0
	for _, o := range d.objects {
		for _, f := range d.fields[start:o.fields] {
			if !o.cached && f.Field != ir.BoxCache {
				o.handle.Ref().Store(mem.Size(f.Offset), f.Kind, d.bits(f.value))
			}
		}
		start = o.fields
	}
	for _, u := range d.uses {
		d.frames[u.frame].slots()[u.slot] = uint64(d.object(u.identity))
	}
	return true
}

// takeElidedLocks goes from the oldest, so that all before each one are on the lock stack.
func (d *deoptimization) takeElidedLocks() bool {
	for _, l := range d.locks {
		sp := d.frames[l.frame].sp
		if index := len(d.t.Locks()) - len(d.t.LocksFrom(sp)) + l.index; !d.t.InsertLock(index, heap.Ref(d.bits(l.object)), sp) {
			return d.t.ThrowStackOverflow() == nil
		}
	}
	return true
}
