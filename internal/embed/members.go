package embed

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/natives/reflection"
)

// overload is a public method or constructor that is ready to be called.
type overload struct {
	method     *class.Method
	entry      class.Entry
	parameters []*class.Class
	// creates is set for a constructor, and variadic for a method of variable arity.
	creates, variadic bool
}

// result returns the kind of what a call gives.
func (o *overload) result() classfile.Kind {
	if o.creates {
		return classfile.Reference
	}
	return o.method.Result
}

// parameter returns the type of argument i. With spread, the last parameter stands for its elements.
func (o *overload) parameter(i int, spread bool) *class.Class {
	if last := len(o.parameters) - 1; spread && i >= last {
		return o.parameters[last].Component
	}
	return o.parameters[i]
}

type memberKey struct {
	class *class.Class
	name  string
}

func modifiedUTF8(s string) string {
	return string(classfile.AppendModifiedUTF8(nil, utf16.Encode([]rune(s))))
}

// supertypesOf returns c and its superclasses, and then its interfaces.
func supertypesOf(c *class.Class) (all []*class.Class) {
	for super := c; super != nil; super = super.Super {
		all = append(all, super)
	}
	for _, super := range c.Secondary {
		all = append(all, super.Get())
	}
	return all
}

// fieldNamed returns the field that c declares or inherits, or nil.
func fieldNamed(c *class.Class, name string) *class.Field {
	for _, owner := range supertypesOf(c) {
		if f := owner.DeclaredField(modifiedUTF8(name), ""); f != nil {
			return f
		}
	}
	return nil
}

// methodsNamed returns the methods that c declares or inherits under a name, such as "max", "new" or
// "max(int, int)". Those that others override are left out.
func methodsNamed(c *class.Class, spec string) (methods []*class.Method) {
	name, list, hasList := strings.Cut(modifiedUTF8(spec), "(")
	var owners []*class.Class
	switch name {
	case "<init>", "<clinit>":
	case "new":
		name, owners = "<init>", append(owners, c)
	default:
		owners = supertypesOf(c)
	}
	for _, owner := range owners {
		for i := range owner.Methods {
			m := &owner.Methods[i]
			inherited := owner == c || !owner.IsInterface() || !m.Access.Is(classfile.Static|classfile.Private)
			if m.Name == name && inherited && (!hasList || hasParameters(m, list)) &&
				!slices.ContainsFunc(methods, func(other *class.Method) bool { return other.Descriptor == m.Descriptor }) {
				methods = append(methods, m)
			}
		}
	}
	return methods
}

// hasParameters compares with a list such as "int, String[], java.util.Map.Entry)".
func hasParameters(m *class.Method, list string) bool {
	list, closed := strings.CutSuffix(strings.NewReplacer("...", "[]", "$", ".", " ", "").Replace(list), ")")
	given := strings.FieldsFunc(list, func(r rune) bool { return r == ',' })
	return closed && slices.EqualFunc(slices.Collect(classfile.Parameters(m.Descriptor)), given, func(descriptor, name string) bool {
		return strings.HasSuffix("."+strings.ReplaceAll(classfile.TypeName(descriptor), "$", "."), "."+name)
	})
}

// overloadsOf returns the public methods of a name. It leaves out one whose parameters name a class
// that cannot be loaded, unless there is no other.
func (g *guest) overloadsOf(c *class.Class, name string) (overloads []*overload, _ error) {
	key := memberKey{c, name}
	if known, ok := g.e.overloads.Load(key); ok {
		return known.([]*overload), nil
	}
	var failure error
	for _, m := range methodsNamed(c, name) {
		if !m.Access.Is(classfile.Public) || loader.IsSignaturePolymorphic(m) {
			continue
		}
		o, err := g.link(c, m)
		if err != nil {
			failure = g.catch()
		} else if !slices.ContainsFunc(overloads, func(other *overload) bool { return slices.Equal(other.parameters, o.parameters) }) {
			overloads = append(overloads, o) // and not its bridges for other result types, which lead to it
		}
	}
	switch {
	case len(overloads) == 0 && failure != nil:
		return nil, failure
	case len(overloads) == 0:
		return nil, fmt.Errorf("lungo: %s has no public method %s", c.ExternalName(), name)
	case failure == nil:
		g.e.overloads.Store(key, overloads)
	}
	return overloads, nil
}

func (g *guest) link(c *class.Class, m *class.Method) (o *overload, err error) {
	l := loader.Of(g.Thread)
	o = &overload{method: m, creates: m.IsConstructor()}
	for descriptor := range classfile.Parameters(m.Descriptor) {
		p, err := l.LoadType(g.Thread, m.Class.Loader, descriptor)
		if err != nil {
			return nil, err
		}
		o.parameters, o.variadic = append(o.parameters, p), m.Access.Is(classfile.Varargs) && p.IsArray()
	}
	o.entry, err = l.CallEntry(g.Thread, c, m)
	return o, err
}

// choose picks among overloads in the three phases of JLS §15.12.2: without boxing, with it, and with
// variable arity. Without a receiver, only static methods and constructors count.
func (g *guest) choose(overloads []*overload, hasReceiver bool, args []any) (*overload, error) {
	for _, phase := range [...]struct{ loose, spread bool }{{}, {loose: true}, {loose: true, spread: true}} {
		var buffer [8]*overload
		applicable := buffer[:0]
		for _, o := range overloads {
			if (o.method.IsStatic() || o.creates != hasReceiver) && g.applies(o, args, phase.loose, phase.spread) {
				applicable = append(applicable, o)
			}
		}
		for _, o := range applicable {
			if !slices.ContainsFunc(applicable, func(other *overload) bool { return !asSpecific(o, other, len(args), phase.spread) }) {
				return o, nil
			}
		}
		if len(applicable) > 0 {
			return nil, fmt.Errorf("lungo: (%s) is ambiguous; name the parameter types of one of:%s", typesOf(args), listOf(applicable))
		}
	}
	return nil, fmt.Errorf("lungo: (%s) fits none of:%s", typesOf(args), listOf(overloads))
}

func (g *guest) applies(o *overload, args []any, loose, spread bool) bool {
	if spread && (!o.variadic || len(args) < len(o.parameters)-1) || !spread && len(args) != len(o.parameters) {
		return false
	}
	for i, arg := range args {
		if !g.fits(reflect.ValueOf(arg), o.parameter(i, spread), loose) {
			return false
		}
	}
	return true
}

// asSpecific reports whether b accepts all that a does (JLS §15.12.2.5).
func asSpecific(a, b *overload, arguments int, spread bool) bool {
	if spread {
		arguments = max(arguments, len(a.parameters), len(b.parameters))
	}
	for i := range arguments {
		p, q := a.parameter(i, spread), b.parameter(i, spread)
		if _, widens := reflection.Widen(0, p.Kind, q.Kind); p.IsPrimitive() != q.IsPrimitive() || p.IsPrimitive() && !widens || !p.IsPrimitive() && !p.IsSubtypeOf(q) {
			return false
		}
	}
	return true
}

func typesOf(args []any) string {
	names := make([]string, len(args))
	for i, arg := range args {
		names[i] = fmt.Sprint(reflect.TypeOf(arg))
	}
	return strings.Join(names, ", ")
}

func listOf(overloads []*overload) string {
	var list strings.Builder
	for _, o := range overloads {
		if list.WriteString("\n\t"); o.method.IsStatic() {
			list.WriteString("static ")
		}
		list.WriteString(o.method.String())
	}
	return list.String()
}
