package build

import (
	"slices"
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
)

// refOf returns the object that a value is known to be, or null.
func refOf(v *ir.Value) heap.Ref {
	if v.Op != ir.ConstObject {
		return 0
	}
	return *heap.Root(ir.AuxOf[*ir.Object](v).Root)
}

// describedBy returns the class whose java.lang.Class a value is known to be, or nil.
func describedBy(v *ir.Value) *class.Class {
	if v.Op != ir.ConstObject {
		return nil
	}
	return ir.AuxOf[*ir.Object](v).Described
}

// object returns the constant for a reference.
func (b *builder) object(r heap.Ref) *ir.Value {
	if r == 0 {
		return b.f.Null()
	}
	if i := slices.IndexFunc(b.objects, func(v *ir.Value) bool { return refOf(v) == r }); i >= 0 {
		return b.objects[i]
	}
	o := &ir.Object{Class: r.Class()}
	if o.Class.IsArray() {
		o.Length = r.Len()
	} else if o.Class.Shape == class.MirrorObject {
		o.Described = r.Described()
	}
	o.Root = b.ctx.Keep(r)
	b.objects = append(b.objects, b.f.ObjectConstant(o))
	return b.objects[len(b.objects)-1]
}

func (b *builder) mirrorOf(c *class.Class) *ir.Value { return b.object(heap.MirrorOf(c)) }

// constant returns the constant for the bits that a slot would hold.
func (b *builder) constant(kind classfile.Kind, bits uint64) *ir.Value {
	if kind == classfile.Reference {
		return b.object(heap.Ref(bits))
	}
	return b.f.Const(ir.TypeOf(kind), int64(bits))
}

func (b *builder) loadConstant(index uint16) {
	pool := b.body.Pool
	e, kind := pool.Entry(index), pool.ConstantKind(index)
	switch tag := pool.Tag(index); {
	case tag == classfile.TagInteger || tag == classfile.TagFloat:
		b.push(b.constant(kind, uint64(pool.Bits32(index))))
	case tag == classfile.TagLong || tag == classfile.TagDouble:
		b.push(b.constant(kind, pool.Bits64(index)))
	case e == 0:
		b.unresolved(e)
	case tag == classfile.TagClass:
		b.push(b.mirrorOf(e.Class()))
	case kind == classfile.Reference:
		b.push(b.object(*heap.Root(e.Root())))
	default:
		b.f.HoldsData = true
		b.push(b.constant(kind, *mem.Low[uint64](e).Get()))
	}
}

// trustedPackages are those of the library whose final fields nothing changes.
var trustedPackages = []string{
	"java/lang", "java/lang/invoke", "sun/invoke/util", "jdk/internal/reflect", "jdk/internal/foreign", "jdk/internal/foreign/layout",
}

// isTrustedFinal reports whether a field keeps the value that it was constructed with. Reflection
// and deserialization may change other final instance fields.
func isTrustedFinal(f *class.Field) bool {
	c := f.Class
	switch {
	case !f.Access.Is(classfile.Final):
		return false
	case f.IsStatic():
		return c.Name != library.System.Name // whose streams the VM sets
	case c.Flags&class.Hidden != 0 || c.Super != nil && c.Super.Name == "java/lang/Record":
		return true
	}
	return c.Loader.ID == 0 && c.Shape != class.MirrorObject && c.Name != "java/lang/invoke/CallSite" &&
		(slices.Contains(trustedPackages, c.Package.Name) || strings.Contains(c.Name, "FieldUpdater$"))
}

// constantField returns the value of a field of a constant object, if that will not change.
func (b *builder) constantField(object *ir.Value, f *class.Field) *ir.Value {
	r := refOf(object)
	if r == 0 || !f.IsStatic() && !r.IsInstanceOf(f.Class) {
		return nil
	}
	bits, stable := r.Load(mem.Size(f.Offset), f.Kind), f.IsStable()
	switch {
	case f.Class.Loader.ID == 0 && f.Class.Name == library.CallSiteTarget.Class.Name && f.Name == "target" && bits != 0:
		target := b.object(heap.Ref(bits))
		if !b.ctx.AssumeTarget(ir.AuxOf[*ir.Object](object).Root, ir.AuxOf[*ir.Object](target).Root) {
			return nil
		}
		return target
	case f.Class.Shape == class.MirrorObject && !f.IsStatic() && f.Name == "componentType":
	case stable && bits != 0, isTrustedFinal(f) && !stable:
	default:
		return nil
	}
	v := b.constant(f.Kind, bits)
	b.f.HoldsData = b.f.HoldsData || mayBeData(f)
	if dimensions := len(f.Descriptor) - len(strings.TrimLeft(f.Descriptor, "[")); stable && dimensions > 0 {
		b.stable[v] = dimensions
	}
	return v
}

// mayBeData reports whether a field may hold a number of the program's, as against one that the
// library keeps about itself or about the layout of objects.
func mayBeData(f *class.Field) bool {
	switch c := f.Class; {
	case f.Kind == classfile.Reference || f.Kind == classfile.Boolean:
		return false
	case c.Loader.ID != 0 || c.Flags&class.Hidden != 0:
		return true
	case f.IsStatic():
		return false
	}
	return !slices.Contains(library.LayoutFields, f.Name)
}

// constantElement returns an element of a stable array, if it has been set.
func (b *builder) constantElement(array, index *ir.Value, kind classfile.Kind) *ir.Value {
	r, dimensions := refOf(array), b.stable[array]
	if dimensions == 0 || r == 0 || index.Op != ir.Const || uint32(index.Imm) >= uint32(r.Len()) || r.Class().Kind.Size() != kind.Size() {
		return nil
	}
	bits := r.Load(heap.ElementsOffset+mem.Size(index.Imm)*mem.Size(kind.Size()), kind)
	if bits == 0 {
		return nil
	}
	v := b.constant(kind, bits)
	b.f.HoldsData = b.f.HoldsData || kind != classfile.Reference
	if dimensions > 1 {
		b.stable[v] = dimensions - 1
	}
	return v
}
