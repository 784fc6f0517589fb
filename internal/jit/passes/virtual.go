package passes

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// The most fields and elements of a virtual object.
const (
	maxFields   = 48
	maxElements = 16
)

// layout lists the fields of a class, or the elements of an array of one length.
type layout struct {
	class   *class.Class
	fields  []ir.Field
	members []*class.Field // beside fields, unless it is an array
	box     *ir.Value      // for boxes: one of the class, as a model
}

type layoutKey struct {
	class  *class.Class
	length int64 // -1 for a box
}

func (l *layout) length() int32 {
	if !l.class.IsArray() {
		return 0
	}
	return int32(len(l.fields))
}

func (l *layout) place(i int, object *ir.Value) place {
	if l.class.IsArray() {
		return place{object: object, index: object, kind: l.fields[i].Kind}
	}
	return place{object: object, field: l.members[i], kind: l.fields[i].Kind}
}

// layoutOf returns the layout of what an allocation with the given arguments makes, or nil if that must be real.
func (e *escapes) layoutOf(v *ir.Value, args []*ir.Value) *layout {
	key := layoutKey{class: ir.AuxOf[*class.Class](v)}
	if v.Op == ir.NewArray {
		if key.length = args[0].Imm; args[0].Op != ir.Const || key.length < 0 || key.length > maxElements {
			return nil
		}
	}
	if v.Op == ir.Box {
		key = layoutKey{v.Class, -1}
	}
	l, ok := e.layouts[key]
	if !ok {
		l = newLayout(key, v)
		e.layouts[key] = l
	}
	return l
}

func newLayout(key layoutKey, v *ir.Value) *layout {
	l := &layout{class: key.class}
	if f := ir.AuxOf[*class.Field](v); v.Op == ir.Box {
		l.box, l.fields, l.members = v, []ir.Field{ir.BoxCache, {Offset: f.Offset, Kind: f.Kind}}, []*class.Field{nil, f}
		return l
	}
	if kind := l.class.Kind; l.class.IsArray() {
		if kind == classfile.Boolean {
			kind = classfile.Byte
		}
		for i := range uint32(key.length) {
			l.fields = append(l.fields, ir.Field{Offset: uint32(heap.ElementsOffset) + i*uint32(kind.Size()), Kind: kind})
		}
		return l
	}
	for c := l.class; c != nil; c = c.Super {
		for i := range c.Fields {
			if f := &c.Fields[i]; !f.IsStatic() {
				l.fields, l.members = append(l.fields, ir.Field{Offset: f.Offset, Kind: f.Kind}), append(l.members, f)
			}
		}
	}
	if l.class.Shape != class.PlainObject || len(l.fields) > maxFields {
		return nil
	}
	return l
}

// identity is what is the same of an object on every path.
type identity struct {
	*layout
	token   *ir.Value
	lastUse int32 // of any of its aliases so far
}

// object is an object at one point. Paths share it, so a change makes a new one.
type object struct {
	*identity
	real   *ir.Value   // nil while it is virtual
	values []*ir.Value // beside the layout's fields, and resolved
	locks  int
}

// objects is never changed in place.
type objects []*object

func (all objects) find(token *ir.Value) *object {
	for _, o := range slices.Backward(all) {
		if o.token == token {
			return o
		}
	}
	return nil
}

func (all objects) same(other objects) bool {
	return len(all) == len(other) && (len(all) == 0 || &all[0] == &other[0])
}

// change returns a copy of an object that has taken its place on the path.
func (p *path) change(o *object) *object {
	changed := *o
	p.objects = slices.Clone(p.objects)
	p.objects[slices.Index(p.objects, o)] = &changed
	return &changed
}

// real returns the value that code on the path must use for v, making an object if need be.
func (a *attempt) real(p *path, v *ir.Value) *ir.Value {
	o := a.find(p.objects, v)
	if o == nil {
		return a.resolve(v)
	} else if o.real != nil {
		return o.real
	}
	if p.resume.state == nil && p.ended {
		p.resume = resumePoint{stateOnEdge(a.Func, p.block.Succs[0], p.block.PredIndex(0)), p.objects}
	}
	m := maker{attempt: a, path: p, state: a.describeState(p.resume.state, p.resume.objects)}
	m.make(o)
	p.values = append(p.values, m.late...)
	return p.objects.find(o.token).real
}

// maker makes an object real, with the virtual ones that it refers to. Those come first, so that each
// object is filled in straight after its allocation, when its stores need no barriers.
type maker struct {
	*attempt
	*path
	state *ir.State
	open  []*ir.Value // what is being made, and is not in the code yet
	late  []*ir.Value // the stores that close cycles
}

func (m *maker) make(o *object) {
	if m.made++; m.state == nil {
		m.decide(decision{token: o.token})
	} else if o.locks > 0 {
		m.decide(decision{token: o.token, kind: realIfLocked})
	}
	v := m.NewValue(ir.New, ir.Ref)
	if o.class.IsArray() {
		become(v, ir.NewArray, m.Int(o.length()))
	}
	v.Aux, v.Class, v.Flags, v.State = o.class, o.class, ir.NonNull|ir.Exact, m.state
	*m.change(o) = object{identity: o.identity, real: v}
	if o.box != nil {
		v.Aux, v.Imm = o.members[1], o.box.Imm
		m.values = append(m.values, become(v, ir.Box, o.values[1], o.box.Args[1]))
		return
	}
	m.open = append(m.open, v)
	for _, value := range o.values {
		if inner := m.findVirtual(m.path, value); inner != nil {
			m.make(inner)
		}
	}
	m.open, m.values = m.open[:len(m.open)-1], append(m.values, v)
	for i, value := range o.values {
		if value = m.real(m.path, value); isZero(value) {
			continue
		}
		if store := m.store(o.layout, i, v, value); slices.Contains(m.open, value) {
			m.late = append(m.late, store)
		} else {
			m.values = append(m.values, store)
		}
	}
}

func (m *maker) store(l *layout, i int, object, value *ir.Value) *ir.Value {
	store := m.NewValue(ir.Store, ir.Void, object, value)
	if store.Kind = l.fields[i].Kind; l.class.IsArray() {
		return become(store, ir.StoreElement, object, m.Int(int32(i)), value)
	}
	store.Imm, store.Aux = int64(l.fields[i].Offset), l.members[i]
	return store
}

// describer puts Virtuals into states. It shares them for as long as the objects stay the same.
type describer struct {
	rewriter  *ir.Rewriter
	described objects
	virtuals  []*ir.Value // beside described
}

func (a *attempt) describeState(s *ir.State, among objects) *ir.State {
	if s == nil || a.failed || len(among) == 0 {
		return s
	}
	if !among.same(a.described) {
		a.described, a.virtuals = among, append(a.virtuals[:0], make([]*ir.Value, len(among))...)
		a.rewriter.Forget()
	}
	return a.rewriter.State(s)
}

func (a *attempt) describe(v *ir.Value) *ir.Value {
	o := a.find(a.described, v)
	if o == nil {
		return a.resolve(v)
	} else if o.real != nil {
		return o.real
	}
	at := slices.Index(a.described, o)
	if a.virtuals[at] == nil {
		virtual, shape := a.NewValue(ir.Virtual, ir.Ref), &ir.Shape{Identity: o.token.ID, Class: o.class, Length: o.length()}
		a.virtuals[at], virtual.Aux = virtual, shape
		for i, value := range o.values {
			if !isZero(value) || o.box != nil {
				shape.Fields, virtual.Args = append(shape.Fields, o.fields[i]), append(virtual.Args, a.describe(value))
			}
		}
	}
	return a.virtuals[at]
}
