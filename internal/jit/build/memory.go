package build

import (
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/library"
)

type fieldOf struct {
	object *ir.Value
	field  *class.Field
}

// knownField is an entry in the list of the recent accesses to fields on a path, newest first. A
// pass removes redundant loads thoroughly; this list is here so that what is known of a value is
// still known after a trip through a field, in time for inlining.
type knownField struct {
	fieldOf
	value  *ir.Value
	stored bool
	next   *knownField
	length int
}

// memorySearched is how many accesses back the list is read.
const memorySearched = 48

func (b *builder) remember(place fieldOf, v *ir.Value, stored bool) {
	b.memory = &knownField{fieldOf: place, value: v, stored: stored, next: b.memory, length: b.memory.size() + 1}
}

func (k *knownField) size() int {
	if k == nil {
		return 0
	}
	return k.length
}

func (b *builder) recall(place fieldOf) *ir.Value {
	for k, n := b.memory, 0; k != nil && n < memorySearched; k, n = k.next, n+1 {
		if k.fieldOf == place {
			return k.value
		}
		if k.stored && k.field == place.field && (k.object.Op != ir.New || place.object.Op != ir.New) {
			break
		}
	}
	if store := b.finals[place]; store != nil && b.dominates(store.Block, b.block) {
		return store.Args[1]
	}
	return nil
}

// commonMemory returns what two paths both know, if they have only read since they parted.
func commonMemory(x, y *knownField) *knownField {
	for n := 0; x != y; n++ {
		if x.size() < y.size() {
			x, y = y, x
		}
		if x.stored || n > memorySearched {
			return nil
		}
		x = x.next
	}
	return x
}

func (b *builder) accessField(in bytecode.Instruction) {
	e := b.body.Pool.Entry(in.Index)
	if e&class.ReadyBit(in.Op, b.body.PutReady) == 0 {
		b.unresolved(e)
		return
	}
	var value, object *ir.Value
	if in.Op == bytecode.Putstatic || in.Op == bytecode.Putfield {
		value = b.pop()
	}
	f := e.Field()
	if f.IsStatic() {
		object = b.mirrorOf(f.Class)
	} else {
		object = b.requireNonNull(b.pop(), ir.Throws)
	}
	var order ir.Flags
	if e&class.Volatile != 0 {
		order = ir.Volatile
	}
	if value == nil {
		b.push(b.load(object, f, order))
	} else {
		b.store(object, f, order, value)
	}
}

func (b *builder) load(object *ir.Value, f *class.Field, flags ir.Flags) *ir.Value {
	if v := b.constantField(object, f); v != nil {
		return v
	}
	place := fieldOf{object, f}
	if f.Class.Name == library.Reference.Name {
		flags |= ir.Ordered // the collector writes it
	}
	if v := b.recall(place); v != nil && flags == 0 {
		return v
	}
	underConstruction := object.Op == ir.New || b.f.Body.Method.IsConstructor() || b.f.Body.Method.Name == "<clinit>"
	if flags == 0 && !underConstruction && isTrustedFinal(f) {
		flags = ir.Immutable
	}
	v := b.access(ir.Load, f.Kind, int64(f.Offset), flags, object)
	v.Aux = f
	b.remember(place, declare(v, b.classOf(f.Class, f.Descriptor)), false)
	return v
}

func (b *builder) store(object *ir.Value, f *class.Field, flags ir.Flags, value *ir.Value) {
	value = b.narrow(f.Kind, value)
	store, place := b.access(ir.Store, f.Kind, int64(f.Offset), flags, object, value), fieldOf{object, f}
	store.Aux = f
	b.remember(place, value, true)
	if _, again := b.finals[place]; again {
		b.finals[place] = nil
	} else if object.Op == ir.New && isTrustedFinal(f) {
		b.finals[place] = store
	}
}

func (b *builder) requireNonNull(v *ir.Value, reason ir.Reason) *ir.Value {
	switch {
	case b.isNonNull(v):
	case reason == ir.Throws && b.throwsOften(library.NullPointerException):
		b.require(b.compare(ir.NotEqual, v, b.f.Null()), library.NullPointerException)
	case v.Is(0):
		b.deoptimize(reason)
	default:
		b.check(ir.NullCheck, reason, v)
		b.note(v, knowledge{flags: ir.NonNull})
	}
	return v
}

func (b *builder) checkIndex(index, length *ir.Value, thrown *library.Class) {
	if index.Op == ir.Const && length.Op == ir.Const || b.throwsOften(thrown) {
		b.require(b.compare(ir.Less|ir.Unsigned, index, length), thrown)
	} else {
		b.check(ir.BoundsCheck, ir.Throws, index, length)
	}
}

func (b *builder) popElement() (array, index *ir.Value) {
	index = b.pop()
	array = b.requireNonNull(b.pop(), ir.Throws)
	b.checkIndex(index, b.op(ir.Length, ir.Int, array), library.ArrayIndexOutOfBoundsException)
	return array, index
}

func (b *builder) loadElement(kind classfile.Kind) {
	array, index := b.popElement()
	v := b.constantElement(array, index, kind)
	if v == nil {
		v = b.access(ir.LoadElement, kind, 0, 0, array, index)
		if c := b.known(array).class; c != nil && c.IsArray() {
			declare(v, c.Component)
		}
	}
	b.push(v)
}

func (b *builder) storeElement(kind classfile.Kind) {
	value := b.pop()
	array, index := b.popElement()
	if kind == classfile.Reference {
		b.checkStore(array, value)
	} else if kind == classfile.Byte && !ir.Fits(value, classfile.Boolean) {
		booleans := b.t.Primitives[classfile.Boolean].ArrayClass.Load()
		isBoolean := b.compare(ir.Equal, b.classOfObject(array), b.f.ClassConstant(booleans))
		value = b.op(ir.Select, ir.Int, isBoolean, b.narrow(classfile.Boolean, value), value)
	}
	b.access(ir.StoreElement, kind, 0, 0, array, index, value)
}

func (b *builder) allocate(in bytecode.Instruction) {
	var c *class.Class
	if in.Op == bytecode.Newarray {
		c = b.t.Primitives[bytecode.ArrayKind(in.Value)]
	} else {
		c = b.body.Pool.Entry(in.Index).Class()
	}
	if c != nil && (in.Op == bytecode.Newarray || in.Op == bytecode.Anewarray) {
		c = c.ArrayClass.Load()
	}
	switch {
	case c == nil:
		b.unresolved(0)
	case in.Op == bytecode.Multianewarray:
		lengths := b.popSlots(int(in.Value))
		for _, n := range lengths {
			b.guard(b.compare(ir.GreaterEqual, n, b.f.Int(0)), ir.Throws)
		}
		b.push(b.newArrays(c, lengths))
	case in.Op != bytecode.New:
		b.push(b.newObject(ir.NewArray, c, b.pop()))
	case !c.IsInitialized():
		b.unresolved(class.EntryOf(c))
	case c.QuickSize.Load() == 0:
		b.deoptimize(ir.Throws)
	default:
		b.push(b.newObject(ir.New, c))
	}
}

func (b *builder) newObject(op ir.Op, c *class.Class, length ...*ir.Value) *ir.Value {
	v := b.op(op, ir.Ref, length...)
	v.Aux, v.Class, v.Flags = c, c, ir.NonNull|ir.Exact
	return v
}

// newArrays fills each dimension with a loop. No one sees the arrays until all are made, so every
// step can start the instruction again.
func (b *builder) newArrays(c *class.Class, lengths []*ir.Value) *ir.Value {
	const assumedLength = 8
	array := b.newObject(ir.NewArray, c, lengths[0])
	if len(lengths) == 1 || b.dead {
		return array
	}
	header := b.newBlock(b.block, b.block.Frequency*assumedLength)
	b.link(b.block, header)
	b.block, header.State = header, b.state()
	i := header.Append(b.f.NewValue(ir.Phi, ir.Int, b.f.Int(0)))
	b.op(ir.Poll, ir.Void)
	b.fork(b.compare(ir.Less, i, lengths[0]), 1-1.0/assumedLength, func() {
		b.access(ir.StoreElement, classfile.Reference, 0, 0, array, i, b.newArrays(c.Component, lengths[1:]))
		i.Args = append(i.Args, b.op(ir.Add, ir.Int, i, b.f.Int(1)))
		b.link(b.block, header)
	}, func() {})
	return array
}
