package build

import (
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/library"
)

// nullOdds is assumed of a reference that has been seen to be null.
const nullOdds = 0.2

// classOfObject returns the class of an object that is not null.
func (b *builder) classOfObject(v *ir.Value) *ir.Value {
	if k := b.known(v); k.flags&ir.Exact != 0 {
		return b.f.ClassConstant(k.class)
	}
	return b.op(ir.ClassOf, ir.Int, v)
}

func (b *builder) hasClass(v *ir.Value, c *class.Class) *ir.Value {
	return b.compare(ir.Equal, b.classOfObject(v), b.f.ClassConstant(c))
}

// instanceTest returns whether an object that is not null is an instance of c.
func (b *builder) instanceTest(v *ir.Value, c *class.Class) *ir.Value {
	switch {
	case b.isInstance(v, c):
		return b.f.Bool(true)
	case hasNoSubtypes(c):
		return b.hasClass(v, c)
	}
	return b.op(ir.IsSubtype, ir.Int, b.classOfObject(v), b.f.ClassConstant(c))
}

func (b *builder) isNull(v *ir.Value) *ir.Value { return b.compareReferences(ir.Equal, v, b.f.Null()) }

func (b *builder) compareReferences(cond ir.Cond, x, y *ir.Value) *ir.Value {
	if y.Is(0) && b.isNonNull(x) {
		return b.f.Bool(cond == ir.NotEqual)
	}
	if x.Op == ir.MirrorOf || y.Op == ir.MirrorOf {
		if cx, cy := b.classBehind(x), b.classBehind(y); cx != nil && cy != nil {
			x, y = cx, cy
		}
	}
	return b.compare(cond, x, y)
}

// classBehind returns the class that a java.lang.Class stands for, if that takes no load.
func (b *builder) classBehind(mirror *ir.Value) *ir.Value {
	if c := describedBy(mirror); c != nil {
		return b.f.ClassConstant(c)
	} else if mirror.Op == ir.MirrorOf {
		return mirror.Args[0]
	}
	return nil
}

// profile returns the classes that the current instruction has met, or nothing if that says little.
func (b *builder) profile() (p ClassProfile, ok bool) {
	p = b.ctx.Classes(b.body, b.bci)
	return p, p.Counts[0]+p.Counts[1]+p.Others >= enoughSamples && b.body.Method.Flags&class.LambdaForm == 0
}

// assumeFromProfile checks that v is as it has always been at this instruction: not null and, where
// that spares a slower test, of one class.
func (b *builder) assumeFromProfile(v *ir.Value, tested *class.Class) {
	p, ok := b.profile()
	if !ok || p.SawNull || v.Is(0) || !b.mayAssume(ir.WasNull) {
		return
	}
	b.requireNonNull(v, ir.WasNull)
	k, only := b.known(v), p.Classes[0]
	if p.Counts[1]+p.Others == 0 && only != nil && k.flags&ir.Exact == 0 && tested.IsInterface() &&
		(k.class == nil || only.IsSubtypeOf(k.class)) && b.mayAssume(ir.OtherClass) {
		b.guard(b.hasClass(v, only), ir.OtherClass)
	}
}

// cast throws unless v is null or an instance of c.
func (b *builder) cast(v *ir.Value, c *class.Class, thrown *library.Class) {
	if b.isInstance(v, c) {
		return
	}
	b.unlessNull(v, func() { b.require(b.instanceTest(v, c), thrown) })
	if hasNoSubtypes(c) {
		b.note(v, knowledge{class: c, flags: ir.Exact})
	} else {
		b.note(v, knowledge{class: c})
	}
}

// unlessNull emits checks that apply only if v is not null.
func (b *builder) unlessNull(v *ir.Value, checks func()) {
	nothing := func() *ir.Value { return nil }
	if b.choose(b.isNull(v), nullOdds, nothing, func() *ir.Value { checks(); return nil }); len(b.block.Preds) > 1 && len(b.block.Values) == 0 {
		b.block.State = b.state()
	}
}

// instanceOf is instanceof as a value.
func (b *builder) instanceOf(v *ir.Value, test func() *ir.Value) *ir.Value {
	return b.choose(b.isNull(v), nullOdds, func() *ir.Value { return b.f.Bool(false) }, test)
}

func (b *builder) testType(in bytecode.Instruction) {
	v, c := b.pop(), b.body.Pool.Entry(in.Index).Class()
	if c == nil && b.mayAssume(ir.Unreached) { // it has met only null so far
		b.guard(b.isNull(v), ir.Unreached)
		b.push(map[bool]*ir.Value{true: b.f.Null(), false: b.f.Bool(false)}[in.Op == bytecode.Checkcast])
		return
	} else if c == nil {
		b.deoptimize(ir.Throws)
		return
	}
	if !b.isInstance(v, c) {
		b.assumeFromProfile(v, c)
	}
	if in.Op == bytecode.Checkcast {
		b.cast(v, c, library.ClassCastException)
		b.push(v)
		return
	}
	if next := bytecode.Op(b.body.Bytes[b.next]); next == bytecode.Ifeq || next == bytecode.Ifne {
		if _, ok := b.fuseBranch(); ok {
			b.branchOnType(v, c, next == bytecode.Ifne)
			return
		}
	}
	b.push(b.instanceOf(v, func() *ir.Value { return b.instanceTest(v, c) }))
}

// branchOnType ends the block of bytecode, with its branch taken if v's being a c is as wanted.
func (b *builder) branchOnType(v *ir.Value, c *class.Class, wanted bool) {
	no := 0
	if wanted {
		no = 1
	}
	test := func() { b.branchIf(b.compare(ir.Equal, b.instanceTest(v, c), b.f.Bool(wanted))) }
	if wanted {
		test = func() { b.branchIf(b.instanceTest(v, c)) }
	}
	if b.code.odds[no] == 0 && !v.Is(0) {
		b.requireNonNull(v, ir.Unreached)
	}
	b.fork(b.isNull(v), nullOdds*b.code.odds[no], func() { b.jump(b.code.succs[no]) }, test)
}

// checkStore throws unless value may be stored in an array of references.
func (b *builder) checkStore(array, value *ir.Value) {
	if value.Is(0) || value.Op == ir.LoadElement && value.Args[0] == array {
		return
	}
	// Nearly always an array is of the class that it is declared with.
	k := b.known(array)
	declared := k.class
	if declared == nil || !declared.IsArray() {
		declared = b.t.Loaded(library.Object).ArrayClass.Load()
	}
	if k.flags&ir.Exact == 0 && declared != nil && b.mayAssume(ir.OtherClass) {
		b.guard(b.hasClass(array, declared), ir.OtherClass)
		k = b.known(array)
	}
	if k.flags&ir.Exact != 0 && k.class.IsArray() {
		b.cast(value, k.class.Component, library.ArrayStoreException)
		return
	}
	b.unlessNull(value, func() {
		component := b.access(ir.LoadMeta, classfile.Int, int64(masm.ClassComponent), 0, b.classOfObject(array))
		b.require(b.op(ir.IsSubtype, ir.Int, b.classOfObject(value), component), library.ArrayStoreException)
	})
}
