package verify

import (
	"fmt"

	"github.com/lungo-vm/lungo/internal/classfile"
)

// vtype is a verification type (JVMS §4.10.1.2): a sort in the top byte and a number below it.
// Names are interned, so equal types are equal numbers.
type vtype uint32

const (
	top vtype = iota
	integer
	float
	long
	longHigh // each second half is one more than the first
	double
	doubleHigh
	null
	uninitializedThis
	spentAddress // a return address that may be moved or dropped, but not returned to
)

const (
	sortMask      vtype = 0xFF << 24
	reference     vtype = 1 << 24 // with an index into names
	uninitialized vtype = 2 << 24 // with the bci of the new
	address       vtype = 3 << 24 // with the bci of the subroutine
)

// The types that are interned first.
const (
	object = reference + iota
	throwable
	stringType
)

var wellKnown = [...]string{"java/lang/Object", "java/lang/Throwable", "java/lang/String"}

func (t vtype) sort() vtype { return t & sortMask }
func (t vtype) number() int { return int(t &^ sortMask) }

func (t vtype) isWide() bool       { return t == long || t == double }
func (t vtype) isSecondHalf() bool { return t == longHigh || t == doubleHigh }

// isObject reports whether t is null or an initialized reference.
func (t vtype) isObject() bool { return t.sort() == reference || t == null }

func (t vtype) isUninitialized() bool { return t.sort() == uninitialized || t == uninitializedThis }
func (t vtype) isAddress() bool       { return t.sort() == address || t == spentAddress }

// primitives has the type for each primitive descriptor letter.
var primitives = [256]vtype{'Z': integer, 'B': integer, 'C': integer, 'S': integer, 'I': integer, 'F': float, 'J': long, 'D': double}

// named is a class, interface or array type.
type named struct {
	name      string
	class     Class // nil until loaded
	component vtype // of an array of references; 0 until needed
	array     vtype // of this type; 0 until needed
}

func (v *verifier) named(t vtype) *named { return &v.names[t.number()] }

func (v *verifier) intern(name string) vtype {
	t, ok := v.ids[name]
	if !ok {
		t = reference | vtype(len(v.names))
		v.ids[name], v.names = t, append(v.names, named{name: name})
	}
	return t
}

// typeOf returns the type for a field descriptor, or top for "V".
func (v *verifier) typeOf(descriptor string) vtype {
	if len(descriptor) == 1 {
		return primitives[descriptor[0]]
	}
	return v.intern(classfile.ClassNameOf(descriptor))
}

// classAt returns the type that a Class entry names.
func (v *verifier) classAt(i uint16) vtype {
	if v.byIndex[i] == 0 {
		v.byIndex[i] = uint32(v.intern(v.pool.ClassName(i)))
	}
	return vtype(v.byIndex[i])
}

// fieldTypeAt returns the type of a Fieldref or Dynamic entry.
func (v *verifier) fieldTypeAt(ref uint16) vtype {
	i := v.pool.DescriptorIndex(ref)
	if v.byIndex[i] == 0 {
		v.byIndex[i] = uint32(v.typeOf(v.pool.Utf8(i)))
	}
	return vtype(v.byIndex[i])
}

// signatureAt returns the parameter slots and the result of a method or call-site entry.
func (v *verifier) signatureAt(ref uint16) (parameters []vtype, result vtype) {
	i := v.pool.DescriptorIndex(ref)
	if v.byIndex[i] == 0 {
		at := len(v.typeLists)
		v.typeLists, result = v.appendParameters(append(v.typeLists, 0, 0), v.pool.Utf8(i))
		v.byIndex[i], v.typeLists[at], v.typeLists[at+1] = uint32(at), vtype(len(v.typeLists)-at-2), result
	}
	list := v.typeLists[v.byIndex[i]:]
	return list[2 : 2+list[0]], list[1]
}

func (v *verifier) appendParameters(slots []vtype, methodDescriptor string) (_ []vtype, result vtype) {
	rest := methodDescriptor[1:]
	for rest[0] != ')' {
		var first string
		first, rest = classfile.NextType(rest)
		slots = appendValue(slots, v.typeOf(first))
	}
	return slots, v.typeOf(rest[1:])
}

// appendValue appends the one or two slots of a value.
func appendValue(slots []vtype, t vtype) []vtype {
	if t.isWide() {
		return append(slots, t, t+1)
	}
	return append(slots, t)
}

// elementLetter returns the descriptor letter of an array's components, with 'L' for any
// reference, or 0 if t is not an array.
func (v *verifier) elementLetter(t vtype) byte {
	if t.sort() != reference || v.named(t).name[0] != '[' {
		return 0
	}
	return classfile.KindOf(v.named(t).name[1:]).Descriptor()
}

func (v *verifier) isArray(t vtype) bool { return v.elementLetter(t) != 0 }

// componentOf returns the component type of an array of references.
func (v *verifier) componentOf(array vtype) vtype {
	if v.named(array).component == 0 {
		component := v.typeOf(v.named(array).name[1:]) // may move v.names
		v.named(array).component = component
	}
	return v.named(array).component
}

func (v *verifier) arrayOf(component vtype) vtype {
	if n := v.named(component); n.array == 0 {
		name := "[" + n.name
		if n.name[0] != '[' {
			name = "[L" + n.name + ";"
		}
		array := v.intern(name) // may move v.names
		v.named(component).array = array
	}
	return v.named(component).array
}

func (v *verifier) load(t vtype) Class {
	n := v.named(t)
	if n.class == nil {
		if n.class, v.loadError = v.hierarchy.Load(n.name); v.loadError != nil {
			panic(&classfile.Error{}) // verifyMethods returns loadError in its place
		}
	}
	return n.class
}

// assignable reports whether a value of one type may be used as another (JVMS §4.10.1.2).
func (v *verifier) assignable(from, to vtype) bool {
	return from == to || to == top || v.referenceAssignable(from, to)
}

func (v *verifier) referenceAssignable(from, to vtype) bool {
	switch {
	case to.sort() != reference || !from.isObject():
		return false
	case from == null || to == object:
		return true
	case v.isArray(to):
		return v.elementLetter(to) == 'L' && v.elementLetter(from) == 'L' && v.assignable(v.componentOf(from), v.componentOf(to))
	case v.isArray(from) && v.inferring:
		return v.isArrayInterface(to)
	}
	target := v.load(to)
	if v.isArray(from) {
		return v.isArrayInterface(to)
	}
	// Interfaces are checked when their methods are called.
	return target.IsInterface() || from != object && extends(v.load(from), target)
}

func (v *verifier) isArrayInterface(t vtype) bool {
	name := v.named(t).name
	return name == "java/lang/Cloneable" || name == "java/io/Serializable"
}

func extends(class, ancestor Class) bool {
	for class != nil && class != ancestor {
		class = class.Superclass()
	}
	return class != nil
}

// merge returns the most specific type to which both are assignable (JVMS §4.10.2.2).
func (v *verifier) merge(a, b vtype) vtype {
	switch {
	case a == b:
		return a
	case !a.isObject() || !b.isObject():
		return top
	case a == null || b == object:
		return b
	case b == null || a == object:
		return a
	case v.isArray(a) || v.isArray(b):
		return v.mergeArrays(a, b)
	case v.load(a).IsInterface() || v.load(b).IsInterface():
		return object
	}
	for class := v.load(a); class != nil; class = class.Superclass() {
		if !extends(v.load(b), class) {
			continue
		}
		// The current class's loader may be unable to find this superclass by its name.
		t := v.intern(class.Name())
		if v.named(t).class == nil {
			v.named(t).class = class
		}
		return t
	}
	return object
}

func (v *verifier) mergeArrays(a, b vtype) vtype {
	switch {
	case v.elementLetter(a) == 'L' && v.elementLetter(b) == 'L':
		return v.arrayOf(v.merge(v.componentOf(a), v.componentOf(b)))
	case v.isArrayInterface(a):
		return a
	case v.isArrayInterface(b):
		return b
	}
	return object
}

func (v *verifier) describe(t vtype) string {
	switch t.sort() {
	case reference:
		return "'" + v.named(t).name + "'"
	case uninitialized:
		return fmt.Sprint("uninitialized ", t.number())
	case address:
		t = spentAddress
	}
	return [...]string{"top", "integer", "float", "long", "long_2nd", "double", "double_2nd", "null", "uninitializedThis", "returnAddress"}[t]
}
