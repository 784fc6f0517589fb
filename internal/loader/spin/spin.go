// Package spin does the work of the bootstrap methods that javac emits: those for lambdas, string
// concatenation, records and pattern switches. For one call site it writes a small class, whose
// last method is the site's target. That spares a program the start of java.lang.invoke.
//
// A program must not be able to tell the result from the library's. So a Generator serves only a
// site that it fully understands and that the library would accept. It declines any other, and
// the library then links it, or reports what is wrong with it.
//
// The classes are not verified: a generator writes a call only once it has checked the types.
// Nothing here runs Java code or knows of threads. Start reading at For, then lambda.
package spin

import (
	"slices"
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/library"
)

// Type is a resolved method type.
type Type struct {
	Descriptor string
	Parameters []*class.Class
	Result     *class.Class
}

// Handle is a resolved method handle, of a field or of a method that is not signature polymorphic.
// The caller has access to the class that declares the member.
type Handle struct {
	Kind   classfile.RefKind
	Named  *class.Class // the class through which the constant names the member
	Field  *class.Field
	Method *class.Method
	Type   Type // of a method, without its receiver
}

// Site is an invokedynamic instruction with its constants resolved.
type Site struct {
	Release int
	Caller  *class.Class // not a hidden class
	Name    string
	Type    Type
	// Arguments are the static arguments: Type, Handle, *class.Class, string or int32.
	Arguments []any
	// Serial numbers the site within the VM, from 1.
	Serial uint32
	// Boot returns a class of the boot loader, or nil if it cannot be loaded.
	Boot func(*library.Class) *class.Class
	// SimpleName returns that of the caller, and whether it has one.
	SimpleName func() (string, bool)
}

// Class is a hidden class to define beside the caller.
type Class struct {
	Name string
	Data []byte
	// Classes and Strings give values for constants, by index. So the class asks its loader for
	// nothing that the caller has not, and interns no string that the library would not.
	Classes map[uint16]*class.Class
	Strings map[uint16]string
	// Lambda says that the program sees the class, which joins the caller's nest. Any other class is
	// exempt from access control.
	Lambda bool
	// Constant says that the target takes one more argument: an instance of the class, made once.
	Constant bool
	// Branches says that the target chooses by the program's data, and is worth a profile.
	Branches bool
}

// Generator returns the class for a site, or nil to leave the site to the library.
type Generator func(*Site) *Class

var generators = [...]struct {
	bootstrap *library.Method
	generate  Generator
}{
	{library.Metafactory, plainLambda},
	{library.AltMetafactory, altLambda},
	{library.MakeConcatWithConstants, recipeConcat},
	{library.MakeConcat, plainConcat},
	{library.ObjectMethods, recordMethod},
	{library.TypeSwitch, typeSwitch},
	{library.EnumSwitch, enumSwitch},
}

// For returns the Generator for a static method of the boot loader, or nil.
func For(release int, className, name, descriptor string) Generator {
	for _, row := range generators {
		if n, d := row.bootstrap.SignatureIn(release); n == name && d == descriptor && row.bootstrap.Class.Name == className {
			return row.generate
		}
	}
	return nil
}

// maxSlots bounds the parameters of a site and of a lambda. Method handles fail a little above it.
const maxSlots = 200

// maxText is what a Utf8 constant holds, less room for the endings that names are given.
const maxText = 65000

// arguments reads static arguments in turn. After one that is missing or of another type, ok is false.
type arguments struct {
	rest []any
	ok   bool
}

func next[T any](a *arguments) (value T) {
	if a.ok = a.ok && len(a.rest) > 0; a.ok {
		value, a.ok = a.rest[0].(T)
		a.rest = a.rest[1:]
	}
	return value
}

// several reads n arguments of one type.
func several[T any](a *arguments, n int) (values []T) {
	for a.ok = a.ok && n >= 0; a.ok && len(values) < n; {
		values = append(values, next[T](a))
	}
	return values
}

// finished reports whether all the arguments were read, and were as expected.
func (a *arguments) finished() bool { return a.ok && len(a.rest) == 0 }

// is reports whether c is a class of the boot loader.
func is(c *class.Class, row *library.Class) bool { return c.Loader.ID == 0 && c.Name == row.Name }

// kindOf returns the kind of a value of type c.
func kindOf(c *class.Class) classfile.Kind {
	if c.IsPrimitive() {
		return c.Kind
	}
	return classfile.Reference
}

// assignable is Class.isAssignableFrom, with its operands exchanged.
func assignable(from, to *class.Class) bool {
	return from == to || !from.IsPrimitive() && !to.IsPrimitive() && from.IsSubtypeOf(to)
}

// has reports whether a type has exactly these parameters, and a result of this kind.
func (t Type) has(result classfile.Kind, parameters ...*class.Class) bool {
	return kindOf(t.Result) == result && slices.Equal(t.Parameters, parameters)
}

func (t Type) slots() int { return classfile.ParameterSlots(t.Descriptor) }

// returning returns the descriptor with another result.
func (t Type) returning(result string) string {
	return strings.TrimSuffix(t.Descriptor, classfile.ReturnType(t.Descriptor)) + result
}
