package build

import (
	"strings"

	"golang.org/x/sys/cpu"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/vm"
)

// intrinsic translates a call of a library method into ops of the graph, if it knows how. The result
// is nil for a method of type void. It emits nothing unless it succeeds.
func (b *builder) intrinsic(m *class.Method, args []*ir.Value) (result *ir.Value, ok bool) {
	if m.Class.Loader.ID != 0 || !b.mayAssume(ir.Throws) { // the method itself knows what to throw
		return nil, false
	}
	if box := b.box(m, args); box != nil {
		return box, true
	}
	switch name := strings.TrimPrefix(m.Class.Name, "java/lang/"); name {
	case "Math", "StrictMath":
		result = b.mathIntrinsic(m, args)
	case "Integer", "Long", "Float", "Double":
		result = b.bitIntrinsic(m, args)
	case "Class":
		result = b.classIntrinsic(m, args)
	case "jdk/internal/misc/Unsafe":
		return b.unsafeIntrinsic(m, args[min(1, len(args)):])
	default:
		return b.otherIntrinsic(name+"."+m.Name, m, args)
	}
	return result, result != nil
}

func (b *builder) mathIntrinsic(m *class.Method, args []*ir.Value) *ir.Value {
	t := ir.TypeOf(m.Result)
	switch name := m.Name; {
	case name == "min" && !t.IsFloat():
		return b.op(ir.Min, t, args...)
	case name == "max" && !t.IsFloat():
		return b.op(ir.Max, t, args...)
	case name == "abs":
		return b.op(ir.Abs, t, args...)
	case name == "sqrt":
		return b.op(ir.Sqrt, t, args...)
	case name == "pow" && args[1].Op == ir.Const && args[1].Number() == 2: // as in every tier
		return b.op(ir.Mul, t, args[0], args[0])
	case name == "multiplyHigh":
		return b.op(ir.MulHigh, t, args...)
	case name == "unsignedMultiplyHigh":
		return b.op(ir.UnsignedMulHigh, t, args...)
	case name == "fma" && cpu.X86.HasFMA:
		return b.op(ir.Fma, t, args...)
	case name == "floor" && cpu.X86.HasSSE41:
		return b.opWith(ir.Round, t, ir.RoundDown, args...)
	case name == "ceil" && cpu.X86.HasSSE41:
		return b.opWith(ir.Round, t, ir.RoundUp, args...)
	case name == "rint" && cpu.X86.HasSSE41:
		return b.opWith(ir.Round, t, ir.RoundNearest, args...)
	}
	return nil
}

func (b *builder) bitIntrinsic(m *class.Method, args []*ir.Value) *ir.Value {
	t := ir.TypeOf(m.Result)
	switch m.Name {
	case "floatToRawIntBits", "intBitsToFloat", "doubleToRawLongBits", "longBitsToDouble":
		return b.op(ir.Bitcast, t, args...)
	case "bitCount":
		return b.op(ir.OnesCount, t, args...)
	case "numberOfLeadingZeros":
		return b.op(ir.LeadingZeros, t, args...)
	case "numberOfTrailingZeros":
		return b.op(ir.TrailingZeros, t, args...)
	case "reverseBytes":
		return b.op(ir.ReverseBytes, t, args...)
	case "rotateLeft":
		return b.op(ir.Rol, t, args...)
	case "rotateRight":
		return b.op(ir.Rol, t, args[0], b.op(ir.Neg, ir.Int, args[1]))
	}
	return nil
}

// described returns the class that a java.lang.Class, which is not null, stands for.
func (b *builder) described(mirror *ir.Value) *ir.Value {
	if c := b.classBehind(mirror); c != nil {
		return c
	}
	v := b.access(ir.Load, classfile.Int, int64(heap.DescribedOffset), ir.Immutable, mirror)
	v.Aux = b.t.Loaded(library.Mirror).DeclaredField(library.MirrorDescribed.NameIn(b.t.JDK.Release), "")
	return v
}

func (b *builder) classIntrinsic(m *class.Method, args []*ir.Value) *ir.Value {
	if m.IsStatic() {
		return nil
	}
	c := describedBy(args[0])
	shapeIs := func(cond ir.Cond, shape class.Shape) *ir.Value {
		if c != nil {
			return b.compare(cond, b.f.Int(int32(c.Shape)), b.f.Int(int32(shape)))
		}
		return b.compare(cond, b.access(ir.LoadMeta, classfile.Byte, int64(masm.ClassShape), 0, b.described(args[0])), b.f.Int(int32(shape)))
	}
	switch name := m.Name; {
	case name == "isArray":
		return shapeIs(ir.GreaterEqual, class.ReferenceArray)
	case name == "isPrimitive":
		return shapeIs(ir.Equal, class.Primitive)
	case name == "isAssignableFrom":
		return b.op(ir.IsSubtype, ir.Int, b.described(b.requireNonNull(args[1], ir.Throws)), b.described(args[0]))
	case name == "isInterface" && c != nil:
		return b.f.Bool(c.IsInterface())
	case name == "cast" && c != nil && !c.IsPrimitive():
		b.cast(args[1], c, nil)
		return args[1]
	case name == "isInstance":
		return b.instanceOf(args[1], func() *ir.Value {
			if c != nil && !c.IsPrimitive() {
				return b.instanceTest(args[1], c)
			}
			return b.op(ir.IsSubtype, ir.Int, b.classOfObject(args[1]), b.described(args[0]))
		})
	}
	return nil
}

func (b *builder) otherIntrinsic(name string, m *class.Method, args []*ir.Value) (result *ir.Value, ok bool) {
	switch name {
	case "Object.<init>":
	case "Object.getClass":
		c := b.classOfObject(args[0])
		if c.Op == ir.ConstClass {
			return b.mirrorOf(ir.AuxOf[*class.Class](c)), true
		}
		result = declare(b.op(ir.MirrorOf, ir.Ref, c), b.t.Loaded(library.Mirror))
		result.Flags |= ir.NonNull
	case "Thread.currentThread":
		result = declare(b.access(ir.LoadThread, classfile.Reference, int64(masm.ThreadObject.Value()), ir.NonNull), m.Class)
	case "Thread.currentCarrierThread":
		result = declare(b.access(ir.LoadThread, classfile.Reference, int64(masm.ThreadCarrier.Value()), ir.NonNull), m.Class)
	case "jdk/internal/reflect/Reflection.getCallerClass":
		result = b.callerClass()
		return result, result != nil
	case "Thread.onSpinWait":
		b.op(ir.Pause, ir.Void)
	case "ref/Reference.reachabilityFence":
		b.op(ir.KeepAlive, ir.Void, args[0])
	case "ref/Reference.refersTo0", "ref/PhantomReference.refersTo0":
		referent := b.t.Loaded(library.Reference).DeclaredField(library.ReferenceReferent.NameIn(b.t.JDK.Release), "")
		result = b.compare(ir.Equal, b.load(args[0], referent, ir.Ordered), args[1])
	case "invoke/MethodHandleImpl.isCompileConstant":
		result = b.f.Bool(args[0].IsConstant())
	case "invoke/MethodHandleImpl.profileBoolean":
		result = args[0]
	case "StringUTF16.isBigEndian":
		result = b.f.Bool(false)
	case "StringUTF16.getChar": // its callers check the index
		result = b.access(ir.LoadRaw, classfile.Char, 0, 0, b.requireNonNull(args[0], ir.Throws), b.charOffset(args[1]))
	case "StringUTF16.putChar":
		b.access(ir.StoreRaw, classfile.Char, 0, 0, b.requireNonNull(args[0], ir.Throws), b.charOffset(args[1]), args[2])
	case "jdk/internal/util/Preconditions.checkIndex", "String.checkIndex":
		if args[0].Type != ir.Int {
			return nil, false
		}
		if args[1].Op != ir.Length {
			b.guard(b.compare(ir.GreaterEqual, args[1], b.f.Int(0)), ir.Throws)
		}
		if b.checkIndex(args[0], args[1], nil); m.Result != classfile.Void {
			result = args[0]
		}
	case "reflect/Array.newArray":
		c := describedBy(args[0])
		if c == nil || c.ArrayClass.Load() == nil {
			return nil, false
		}
		b.guard(b.compare(ir.GreaterEqual, args[1], b.f.Int(0)), ir.Throws)
		result = b.newObject(ir.NewArray, c.ArrayClass.Load(), args[1])
	default:
		return nil, false
	}
	return result, true
}

// callerClass returns the class that has called the current method, if the caller is being compiled too.
func (b *builder) callerClass() *ir.Value {
	if b.body.Method.Flags&class.CallerSensitive == 0 {
		return nil
	}
	for s := b.parent; s != nil; s = s.parent {
		if m := s.body.Method; !vm.OnlyForwards(m) {
			return b.mirrorOf(m.Class)
		}
	}
	return nil
}

// charOffset returns where a character lies in the byte array of a UTF-16 string.
func (b *builder) charOffset(index *ir.Value) *ir.Value {
	twice := b.op(ir.Shl, ir.Long, b.op(ir.Convert, ir.Long, index), b.f.Int(1))
	return b.op(ir.Add, ir.Long, twice, b.f.Const(ir.Long, int64(heap.ElementsOffset)))
}
