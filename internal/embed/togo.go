package embed

import (
	"errors"
	"fmt"
	"math"
	"reflect"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
)

// goTypes holds the Go type of each primitive type.
var goTypes = [classfile.Reference]reflect.Type{
	classfile.Boolean: reflect.TypeFor[bool](), classfile.Byte: reflect.TypeFor[byte](), classfile.Char: reflect.TypeFor[uint16](),
	classfile.Short: reflect.TypeFor[int16](), classfile.Int: reflect.TypeFor[int32](), classfile.Long: reflect.TypeFor[int64](),
	classfile.Float: reflect.TypeFor[float32](), classfile.Double: reflect.TypeFor[float64](),
}

// toGo converts a slot to the type of a variable that is zero, and stores it there.
func (g *guest) toGo(kind classfile.Kind, bits uint64, to reflect.Value) error {
	return g.store(kind, bits, to, 0)
}

// store reaches a safepoint only to box a primitive.
func (g *guest) store(kind classfile.Kind, bits uint64, to reflect.Value, depth int) error {
	t, r := to.Type(), heap.Ref(bits)
	isPrimitive := to.CanInt() || to.CanUint() || to.CanFloat() || t.Kind() == reflect.Bool
	switch {
	case depth > deepest:
		return errors.New("arrays are nested too deeply")
	case kind == classfile.Void && (t.Kind() == reflect.Interface || t.Size() == 0), kind == classfile.Reference && r == 0 && !isPrimitive:
		return nil
	case g.e.isHandle(t) && t != g.e.config.ClassType:
		r, err := g.Box(kind, bits)
		to.Set(reflect.ValueOf(g.scope.keep(r)).Convert(t))
		return err
	case t.Kind() == reflect.Interface && t.NumMethod() == 0:
		value := reflect.New(g.typeFor(kind, r)).Elem()
		defer to.Set(value)
		return g.store(kind, bits, value, depth)
	case t.Kind() == reflect.Pointer && t != g.e.config.ClassType:
		to.Set(reflect.New(t.Elem()))
		return g.store(kind, bits, to.Elem(), depth+1)
	case kind != classfile.Reference:
		return storePrimitive(kind, bits, to)
	case r == 0:
		return fmt.Errorf("null is no %s", t)
	case t.Kind() == reflect.String && g.IsA(r, library.String):
		to.SetString(g.GoString(r))
		return nil
	case t.Kind() == reflect.Slice && r.Class().IsArray():
		return g.storeSlice(r, to, depth)
	}
	if kind, bits := g.Unbox(r); kind != classfile.Void {
		return storePrimitive(kind, bits, to)
	}
	return fmt.Errorf("this %s is no %s", classfile.TypeName(r.Class().Descriptor()), t)
}

// typeFor returns the type that a value gets in an interface.
func (g *guest) typeFor(kind classfile.Kind, r heap.Ref) reflect.Type {
	if kind != classfile.Reference {
		return goTypes[kind]
	}
	if kind, _ := g.Unbox(r); kind != classfile.Void {
		return goTypes[kind]
	}
	if t := g.plainType(r.Class()); t != nil {
		return t
	}
	return g.e.config.ObjectType
}

// plainType returns the Go type for a primitive type, String, or an array of those; or else nil.
func (g *guest) plainType(c *class.Class) reflect.Type {
	switch element := c.Element(); {
	case !element.IsPrimitive() && element != g.Loaded(library.String):
		return nil
	case c.IsArray():
		return reflect.SliceOf(g.plainType(c.Component))
	case c.IsPrimitive():
		return goTypes[c.Kind]
	default:
		return reflect.TypeFor[string]()
	}
}

func (g *guest) storeSlice(r heap.Ref, to reflect.Value, depth int) error {
	c, n := r.Class(), int(r.Len())
	to.Set(reflect.MakeSlice(to.Type(), n, n))
	if c.Kind != classfile.Reference && c.Kind == kindFor(to.Type().Elem().Kind()) {
		copy(bytesOf(to), bytesIn(r))
		return nil
	}
	defer g.Release(g.Mark())
	array := g.Handle(r)
	for i := range n {
		if err := g.store(c.Kind, array.Ref().Load(heap.ElementsOffset+mem.Size(i)<<c.ElementShift, c.Kind), to.Index(i), depth+1); err != nil {
			return err
		}
	}
	return nil
}

func storePrimitive(kind classfile.Kind, bits uint64, to reflect.Value) error {
	n := int64(bits)
	if kind != classfile.Long {
		n = int64(int32(bits))
	}
	switch isInteger := kind >= classfile.Byte && kind <= classfile.Int || kind == classfile.Long; {
	case kind == classfile.Boolean && to.Kind() == reflect.Bool:
		to.SetBool(n != 0)
	case kind == classfile.Float && to.CanFloat():
		to.SetFloat(float64(math.Float32frombits(uint32(bits))))
	case kind == classfile.Double && to.Kind() == reflect.Float64:
		to.SetFloat(math.Float64frombits(bits))
	case kind == classfile.Byte && to.Kind() == reflect.Uint8:
		to.SetUint(uint64(uint8(n)))
	case isInteger && to.CanInt() && !to.OverflowInt(n):
		to.SetInt(n)
	case isInteger && to.CanUint() && n >= 0 && !to.OverflowUint(uint64(n)):
		to.SetUint(uint64(n))
	case isInteger && (to.CanInt() || to.CanUint()):
		return fmt.Errorf("%d overflows %s", n, to.Type())
	default:
		return fmt.Errorf("%s is no %s", kind, to.Type())
	}
	return nil
}
