package embed

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/natives/reflection"
	"github.com/lungo-vm/lungo/internal/vm"
)

// deepest bounds the nesting of slices and arrays, which may hold themselves.
const deepest = 255

// kindFor returns the primitive type that has the same bits as a Go type, or else Reference.
func kindFor(k reflect.Kind) classfile.Kind {
	switch k {
	case reflect.Bool:
		return classfile.Boolean
	case reflect.Int8, reflect.Uint8:
		return classfile.Byte
	case reflect.Uint16:
		return classfile.Char
	case reflect.Int16:
		return classfile.Short
	case reflect.Int32:
		return classfile.Int
	case reflect.Int, reflect.Int64:
		return classfile.Long
	case reflect.Float32:
		return classfile.Float
	case reflect.Float64:
		return classfile.Double
	default:
		return classfile.Reference
	}
}

// primitiveOf returns a boolean or number as a slot, or the kind Reference. An integer whose type
// Java lacks is like a literal: an int if it fits, and otherwise a long.
func primitiveOf(v reflect.Value) (classfile.Kind, uint64) {
	literal := func(n uint64) (classfile.Kind, uint64) {
		if uint64(int32(n)) == n {
			return classfile.Int, n
		}
		return classfile.Long, n
	}
	switch k := v.Kind(); k {
	case reflect.Int:
		return literal(uint64(v.Int()))
	case reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		return kindFor(k), uint64(v.Int())
	case reflect.Uint8, reflect.Uint16:
		return kindFor(k), v.Uint()
	case reflect.Uint, reflect.Uint32, reflect.Uint64:
		if v.Uint() <= math.MaxInt64 {
			return literal(v.Uint())
		}
	case reflect.Float32:
		return classfile.Float, uint64(math.Float32bits(float32(v.Float())))
	case reflect.Float64:
		return classfile.Double, math.Float64bits(v.Float())
	case reflect.Bool:
		return classfile.Boolean, mem.ToBits(v.Bool())
	}
	return classfile.Reference, 0
}

// convertPrimitive widens a value. If loose is set, it also narrows an integer that fits and a double.
func convertPrimitive(bits uint64, from, to classfile.Kind, loose bool) (uint64, bool) {
	if from == to && to == classfile.Byte {
		return uint64(int8(bits)), true // Go's may be unsigned
	}
	if wide, ok := reflection.Widen(bits, from, to); ok || !loose {
		return wide, ok
	}
	isInteger := from >= classfile.Byte && from <= classfile.Int || from == classfile.Long
	switch to {
	case classfile.Byte:
		return bits, isInteger && uint64(int8(bits)) == bits
	case classfile.Char:
		return bits, isInteger && uint64(uint16(bits)) == bits
	case classfile.Short:
		return bits, isInteger && uint64(int16(bits)) == bits
	case classfile.Int:
		return bits, isInteger && uint64(int32(bits)) == bits
	case classfile.Float:
		return uint64(math.Float32bits(float32(math.Float64frombits(bits)))), from == classfile.Double
	default:
		return 0, false
	}
}

// boxFor returns the wrapper in which a primitive goes where a c is wanted, or Void if there is none.
func (g *guest) boxFor(kind classfile.Kind, c *class.Class) classfile.Kind {
	if c.Loader.ID != 0 {
		return classfile.Void
	}
	for k := classfile.Boolean; k < classfile.Reference; k++ {
		if library.BoxValues[k].Class.Name == c.Name {
			return k
		}
	}
	if box, err := g.Class(library.BoxValues[kind].Class); err == nil && box.IsSubtypeOf(c) {
		return kind
	}
	g.Catch()
	return classfile.Void
}

// asObject returns the handle that v is, which may be nil.
func (g *guest) asObject(v reflect.Value) (o *Object, ok bool) {
	if v.Kind() != reflect.Pointer || !g.e.isHandle(v.Type()) {
		return nil, false
	}
	return (*Object)(v.UnsafePointer()), true
}

func (e *VM) isHandle(t reflect.Type) bool {
	return t == e.config.ObjectType || t == e.config.ClassType || t == reflect.TypeFor[*Object]()
}

// sharedBytes returns the memory of the slice that v points to, if its elements are primitives.
func sharedBytes(v reflect.Value) ([]byte, bool) {
	if v.Kind() != reflect.Pointer || v.Elem().Kind() != reflect.Slice || kindFor(v.Elem().Type().Elem().Kind()) == classfile.Reference {
		return nil, false
	}
	return bytesOf(v.Elem()), true
}

func bytesOf(slice reflect.Value) []byte {
	return mem.BytesFrom(slice.UnsafePointer(), slice.Len()*int(slice.Type().Elem().Size()))
}

// bytesIn views the elements of an array, until the next safepoint.
func bytesIn(array heap.Ref) []byte {
	return mem.Bytes(array.Addr().Plus(heap.ElementsOffset), mem.Size(array.Len())<<array.Class().ElementShift)
}

// classFor returns the Java type that a Go type becomes where nothing else is asked for, or nil.
func (g *guest) classFor(t reflect.Type, depth int) *class.Class {
	switch kind := kindFor(t.Kind()); {
	case kind != classfile.Reference:
		return g.Primitives[kind]
	case t.Kind() == reflect.String:
		return g.Loaded(library.String)
	case t.Kind() == reflect.Interface || g.e.isHandle(t):
		return g.Loaded(library.Object)
	case t.Kind() != reflect.Slice || depth == deepest:
		return nil
	}
	component := g.classFor(t.Elem(), depth+1)
	if component == nil {
		return nil
	}
	array, err := g.Resolver.ArrayOf(g.Thread, component)
	if err != nil {
		g.Catch()
	}
	return array
}

// fits reports whether a Go value converts to a Java type: as Java's strict invocation allows, or also
// with boxing, unboxing, narrowing, and slices converted element by element.
func (g *guest) fits(v reflect.Value, c *class.Class, loose bool) bool {
	_, err := g.convert(v, c, conversion{strict: !loose, trial: true})
	return err == nil
}

// toJava converts a value loosely. It returns a primitive as a slot, and a reference as a vm.Handle.
func (g *guest) toJava(v reflect.Value, c *class.Class) (uint64, error) {
	if kind, bits := primitiveOf(v); c.IsPrimitive() && kind == c.Kind && kind != classfile.Byte {
		return bits, nil
	}
	return g.convert(v, c, conversion{})
}

// toSlot is toJava for a value that is used before the next safepoint.
func (g *guest) toSlot(v reflect.Value, c *class.Class) (uint64, error) {
	value, err := g.toJava(v, c)
	return slotOf(value, c), err
}

func slotOf(value uint64, c *class.Class) uint64 {
	if c.IsPrimitive() {
		return value
	}
	return uint64(vm.Handle(value).Ref())
}

// conversion says how to convert. A trial makes no object, and its only error is errMisfit.
type conversion struct {
	strict, trial bool
	depth         int
}

var errMisfit = errors.New("the value does not fit")

func (how conversion) refuse(v reflect.Value, c *class.Class) error {
	switch {
	case how.trial:
		return errMisfit
	case !v.IsValid():
		return fmt.Errorf("nil is no %s", classfile.TypeName(c.Descriptor()))
	default:
		return fmt.Errorf("cannot convert this %s to Java's %s", v.Type(), classfile.TypeName(c.Descriptor()))
	}
}

func (g *guest) convert(v reflect.Value, c *class.Class, how conversion) (uint64, error) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	kind, bits := primitiveOf(v)
	o, isObject := g.asObject(v)
	if o != nil {
		switch r := o.ref(); {
		case r == 0 && how.trial: // so that the call goes on to a clearer error
			return 0, nil
		case r == 0:
			return 0, ErrReleased
		case !c.IsPrimitive() && r.IsInstanceOf(c):
			return uint64(g.Handle(r)), nil
		case c.IsPrimitive() && !how.strict:
			kind, bits = g.Unbox(r)
			if wide, ok := reflection.Widen(bits, kind, c.Kind); ok {
				return wide, nil
			}
		}
		return 0, how.refuse(v, c)
	}
	_, isShared := sharedBytes(v)
	switch {
	case c.IsPrimitive():
		if bits, ok := convertPrimitive(bits, kind, c.Kind, !how.strict); ok {
			return bits, nil
		}
	case isObject || !v.IsValid():
		return 0, nil
	case kind != classfile.Reference && !how.strict:
		box := g.boxFor(kind, c)
		if bits, ok := convertPrimitive(bits, kind, box, true); ok {
			return g.make(how, func() (heap.Ref, error) { return g.Box(box, bits) })
		}
	case v.Kind() == reflect.String && g.Loaded(library.String).IsSubtypeOf(c):
		return g.make(how, func() (heap.Ref, error) { return g.newString(v.String()) })
	case isShared:
		how.strict = true
		return g.convertSlice(v.Elem(), c, how)
	case v.Kind() == reflect.Slice && how.depth < deepest:
		return g.convertSlice(v, c, how)
	}
	return 0, how.refuse(v, c)
}

func (g *guest) make(how conversion, allocate func() (heap.Ref, error)) (uint64, error) {
	if how.trial {
		return 0, nil
	}
	h, err := g.Keep(allocate())
	return uint64(h), err
}

func (g *guest) convertSlice(v reflect.Value, c *class.Class, how conversion) (uint64, error) {
	array := g.classFor(v.Type(), 0)
	sameBits := array != nil && array.Component.IsPrimitive()
	if array == nil || !array.IsSubtypeOf(c) {
		if how.strict || !c.IsArray() {
			return 0, how.refuse(v, c)
		}
		array, sameBits = c, false
	}
	made, err := g.make(how, func() (heap.Ref, error) { return g.NewArray(array, int32(min(v.Len(), math.MaxInt32))) })
	if err != nil || sameBits && how.trial {
		return 0, err
	}
	if sameBits {
		copy(bytesIn(vm.Handle(made).Ref()), bytesOf(v))
		return made, nil
	}
	how.strict, how.depth = false, how.depth+1
	for i, mark := 0, g.Mark(); i < v.Len(); i++ {
		value, err := g.convert(v.Index(i), array.Component, how)
		if err != nil {
			return 0, err
		}
		if !how.trial {
			vm.Handle(made).Ref().Store(heap.ElementsOffset+mem.Size(i)<<array.ElementShift, array.Kind, slotOf(value, array.Component))
		}
		g.Release(mark)
	}
	return made, nil
}

// newString makes a String. Bytes that are not UTF-8 become U+FFFD, as in a range loop.
func (g *guest) newString(s string) (heap.Ref, error) {
	switch {
	case len(s) > heap.MaxArrayLength/2:
		return 0, g.Throw(library.OutOfMemoryError, "Requested string length exceeds VM limit")
	case utf8.ValidString(s):
		return g.NewString(s)
	default:
		return g.NewStringFromChars(utf16.Encode([]rune(s)))
	}
}
