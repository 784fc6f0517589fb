package passes

import (
	"slices"
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// place is a field of an object, or an element of an array.
type place struct {
	object, index *ir.Value // the index is nil for a field
	field         *class.Field
	kind          classfile.Kind
}

// placeOf returns what a Load, Store, LoadElement or StoreElement touches.
func placeOf(v *ir.Value) place {
	if v.Op == ir.Load || v.Op == ir.Store {
		return place{object: v.Args[0], field: ir.AuxOf[*class.Field](v), kind: v.Kind}
	}
	return place{object: v.Args[0], index: v.Args[1], kind: v.Kind}
}

func (p place) resolved() place {
	p.object, p.index = p.object.Resolved(), p.index.Resolved()
	return p
}

func isStore(v *ir.Value) bool { return v.Op == ir.Store || v.Op == ir.StoreElement }

func isLoad(v *ir.Value) bool { return v.Op == ir.Load || v.Op == ir.LoadElement }

func isAllocation(v *ir.Value) bool { return v.Op == ir.New || v.Op == ir.NewArray }

func isPlain(v *ir.Value) bool { return v.Flags&(ir.Volatile|ir.Ordered) == 0 }

// isImmutable doubts the flag for an object that has turned out to be made here, and so starts as zeros.
func isImmutable(load *ir.Value) bool {
	return load.Flags&ir.Immutable != 0 && !isAllocation(load.Args[0].Resolved())
}

func storedBy(store *ir.Value) *ir.Value { return store.Args[len(store.Args)-1] }

func (p place) mayAlias(q place) bool {
	if p.field != q.field || p.kind != q.kind {
		return false
	} else if p.object != q.object && (isNewer(p.object, q.object) || isNewer(q.object, p.object)) {
		return false
	} else if p.index == nil || p.index == q.index {
		return true
	}
	x, _ := ir.SplitOffset(p.index)
	y, _ := ir.SplitOffset(q.index)
	sameOffset := x == y && offsetOf(p.index) == offsetOf(q.index)
	return sameOffset || x != y && (x.Op != ir.Const || y.Op != ir.Const)
}

func offsetOf(v *ir.Value) int64 {
	_, n := ir.SplitOffset(v)
	return n
}

// isNewer reports whether x is an allocation that the other value y cannot refer to.
func isNewer(x, y *ir.Value) bool {
	return isAllocation(x) && (isAllocation(y) || y.Op == ir.Param || y.IsConstant())
}

// writes is a set of locations.
type writes struct {
	all      bool
	elements uint16 // a bit for each kind
	fields   []*class.Field
}

const allElements = ^uint16(0)

// add adds what v may write, or let this thread see of other threads' writes.
func (w *writes) add(v *ir.Value) {
	switch {
	case !v.Has(ir.Writes):
	case v.Op == ir.Store:
		if field := ir.AuxOf[*class.Field](v); !slices.Contains(w.fields, field) {
			w.fields = append(w.fields, field)
		}
		w.all = w.all || !isPlain(v)
	case v.Op == ir.StoreElement:
		w.elements |= 1 << v.Kind
	case v.Op == ir.MonitorExit: // a later read may move into the locked region (JLS §17.4.5)
	case v.Op == ir.StoreRaw && isPlain(v) && (v.Args[0].Is(0) || v.Args[0].Class != nil && v.Args[0].Class.IsArray()):
		w.elements = allElements
	case v.Op == ir.Call:
		w.addCall(ir.AuxOf[*ir.CallInfo](v).Entry)
	default:
		w.all = true
	}
}

// addCall knows some of the library's methods that, unless they throw, write no older object's fields.
func (w *writes) addCall(e class.Entry) {
	m := e.Method()
	if e.Mode() != class.Direct || m.Class.Loader.ID != 0 {
		w.all = true
		return
	}
	switch [...]string{m.Class.Name, m.Name} {
	case [...]string{"java/lang/System", "identityHashCode"}, [...]string{"java/lang/Object", "hashCode"},
		[...]string{"jdk/internal/util/ArraysSupport", "vectorizedMismatch"}:
	case [...]string{"java/lang/System", "arraycopy"}:
		w.elements = allElements
	default:
		w.addHelper(m)
	}
}

// addHelper handles the static methods that work on numbers and on the bytes of strings.
func (w *writes) addHelper(m *class.Method) {
	parameters, _, _ := strings.Cut(m.Descriptor, ")")
	switch name := strings.TrimPrefix(m.Class.Name, "java/lang/"); {
	case !m.IsStatic() || strings.Contains(parameters, "L") || m.Name == "random":
		w.all = true
	case name == "Math" || name == "StrictMath":
	case name != "StringLatin1" && name != "StringUTF16":
		w.all = true
	case m.Name != "equals" && m.Name != "hashCode" && !strings.HasPrefix(m.Name, "compareTo") && !strings.HasPrefix(m.Name, "indexOf"):
		w.elements = allElements
	}
}

// names reports whether p's location has been added as such, rather than with all the others.
func (w *writes) names(p place) bool {
	if p.index != nil {
		return w.elements>>p.kind&1 != 0
	}
	return slices.Contains(w.fields, p.field)
}

func (w *writes) has(p place) bool { return w.all || w.names(p) }

func writesOf(l *ir.Loop) (w writes) {
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			w.add(v)
		}
	}
	return w
}

// cell is a place with known content. A narrow one holds the low bits of the value.
type cell struct {
	place
	value *ir.Value
}

// maxCells is how many of the latest accesses are remembered.
const maxCells = 48

// memory follows the contents of the heap through a walk in the order of the blocks.
type memory struct {
	cells  []cell
	shared bool     // cells belongs to another block too
	atEnd  [][]cell // by block ID
	slab   []cell   // what the lists are cut from
}

// recall works out what is known at the start of a block.
func (m *memory) recall(f *ir.Func, b *ir.Block) {
	if m.cells, m.shared = nil, false; len(b.Preds) == 0 {
		return
	}
	first := m.atEnd[b.Preds[0].ID]
	switch {
	case len(b.Preds) == 1 || len(first) == 0:
		m.cells, m.shared = first, true
	case b.IsHeader():
		m.cells, m.shared = first, true
		w := writesOf(b.Loop)
		m.forget(w.has)
	default:
		values := make([]*ir.Value, 0, len(b.Preds))
		for _, c := range first {
			if c.value = m.merge(f, b, c.place, values); c.value != nil {
				m.own()
				m.cells = append(m.cells, c)
			}
		}
	}
}

// merge returns the content of a place after a join, if it is known on every edge.
func (m *memory) merge(f *ir.Func, b *ir.Block, p place, values []*ir.Value) *ir.Value {
	same := true
	for _, from := range b.Preds {
		v := contentIn(m.atEnd[from.ID], p)
		if v == nil {
			return nil
		}
		values = append(values, v)
		same = same && v == values[0]
	}
	if same {
		return values[0]
	}
	return b.Append(f.NewValue(ir.Phi, values[0].Type, values...))
}

func contentIn(cells []cell, p place) *ir.Value {
	for i := range cells {
		if cells[i].object == p.object && cells[i].place == p {
			return cells[i].value
		}
	}
	return nil
}

func (m *memory) content(access *ir.Value) *ir.Value { return contentIn(m.cells, placeOf(access)) }

// own makes the list this block's alone, with room for one more.
func (m *memory) own() {
	if !m.shared && len(m.cells) < cap(m.cells) {
		return
	}
	size := len(m.cells) + 6
	if cap(m.slab)-len(m.slab) < size {
		m.slab = make([]cell, 0, 2*cap(m.slab)+size)
	}
	start := len(m.slab)
	m.slab = m.slab[:start+size]
	m.cells, m.shared = append(m.slab[start:start:start+size], m.cells...), false
}

func (m *memory) forget(changed func(place) bool) {
	if stale := func(c cell) bool { return changed(c.place) }; slices.ContainsFunc(m.cells, stale) {
		m.own()
		m.cells = slices.DeleteFunc(m.cells, stale)
	}
}

func (m *memory) remember(access, v *ir.Value) {
	if m.own(); len(m.cells) >= maxCells {
		m.cells = slices.Delete(m.cells, 0, maxCells/4)
	}
	m.cells = append(m.cells, cell{placeOf(access), v})
}

// write notes the effect of v, and reports whether it has any.
func (m *memory) write(v *ir.Value) bool {
	if !isStore(v) || !isPlain(v) {
		var w writes
		if w.add(v); w.all {
			m.cells, m.shared = nil, false
		} else {
			m.forget(w.has)
		}
		return true
	}
	if m.content(v) == storedBy(v) {
		return false
	}
	m.forget(placeOf(v).mayAlias)
	m.remember(v, storedBy(v))
	return true
}
