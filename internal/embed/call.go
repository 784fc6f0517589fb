package embed

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Target is what has members: an object or, if Static is set, the class of which it is the mirror.
type Target struct {
	Object *Object
	Static bool
}

var errNil = errors.New("lungo: the object or class is nil")

// use runs f with the target's class and, unless it is static, its object.
func (x Target) use(ctx context.Context, f func(g *guest, c *class.Class, object vm.Handle) error) error {
	if x.Object == nil || x.Object.scope == nil {
		return errNil
	}
	return x.Object.scope.do(ctx, func(g *guest) error {
		object, err := g.open(x.Object)
		switch {
		case err != nil:
			return err
		case x.Static:
			return f(g, object.Ref().Described(), 0)
		default:
			return f(g, object.Class(), object)
		}
	})
}

// Call calls the method that fits the arguments. It stores the result through a pointer, unless that is nil.
func (x Target) Call(ctx context.Context, name string, args []any, result any) error {
	return x.use(ctx, func(g *guest, c *class.Class, receiver vm.Handle) error {
		return g.callNamed(c, receiver, name, args, result)
	})
}

func (g *guest) callNamed(c *class.Class, receiver vm.Handle, name string, args []any, result any) error {
	overloads, err := g.overloadsOf(c, name)
	if err != nil {
		return err
	}
	o, err := g.choose(overloads, receiver != 0, args)
	if err != nil {
		return err
	}
	bits, err := g.invoke(o, receiver, args)
	if err != nil {
		return err
	}
	return g.deliver(o.result(), bits, result)
}

// invoke converts the arguments and runs a method, and returns its result as a slot.
func (g *guest) invoke(o *overload, receiver vm.Handle, args []any) (result uint64, err error) {
	m, last := o.method, len(o.parameters)-1
	spread := o.variadic && len(args) >= last && (len(args) != last+1 || !g.fits(reflect.ValueOf(args[last]), o.parameters[last], true))
	if !spread && len(args) != last+1 {
		return 0, fmt.Errorf("lungo: %d arguments for %s", len(args), m)
	}
	var buffer [8]uint64
	values, shares := buffer[:0], false // primitives, and handles until nothing can move
	for i, p := range o.parameters {
		var v reflect.Value
		if spread && i == last {
			v = reflect.ValueOf(args[last:])
		} else {
			v = reflect.ValueOf(args[i])
		}
		value, err := g.toJava(v, p)
		if err != nil {
			return 0, g.explain(err, "argument %d of %s", i+1, m)
		}
		values, shares = append(values, value), shares || v.Kind() == reflect.Pointer
	}
	if o.creates {
		if m.Class.Access.Is(classfile.Abstract) {
			return 0, g.Throw(library.InstantiationException, m.Class.ExternalName())
		}
		if receiver, err = g.Keep(g.NewInstance(m.Class)); err != nil {
			return 0, err
		}
	}
	slots := g.Args[:0]
	if !m.IsStatic() {
		if m, err = g.Dispatch(o.entry, receiver.Class()); err != nil {
			return 0, err
		}
		slots = append(slots, uint64(receiver.Ref()))
	}
	for i, p := range o.parameters {
		switch value := values[i]; {
		case !p.IsPrimitive():
			slots = append(slots, uint64(vm.Handle(value).Ref()))
		case p.Kind == classfile.Long || p.Kind == classfile.Double:
			slots = append(slots, value, 0)
		default:
			slots = append(slots, value)
		}
	}
	result, err = g.Invoker.Invoke(g.Thread, m, slots)
	for i := 0; shares && i <= last && (i < last || !spread); i++ {
		if shared, ok := sharedBytes(reflect.ValueOf(args[i])); ok {
			copy(shared, bytesIn(vm.Handle(values[i]).Ref()))
		}
	}
	if o.creates {
		result = uint64(receiver.Ref())
	}
	return result, err
}

// explain says where a conversion has failed. It leaves a Java exception as it is.
func (g *guest) explain(err error, where string, args ...any) error {
	if err == nil || g.Exception != 0 {
		return err
	}
	return fmt.Errorf("lungo: %s: %w", fmt.Sprintf(where, args...), err)
}

func (g *guest) deliver(kind classfile.Kind, bits uint64, result any) error {
	if result == nil {
		return nil
	}
	return g.explain(g.toGo(kind, bits, reflect.ValueOf(result).Elem()), "the result")
}

// Method is a method that has been looked up once.
type Method struct {
	*overload
	scope *Scope
	class *class.Class
	// Direct says that Call's slot is the result as Go has it, so that no pointer is needed.
	Direct bool
	// plain is set for a Direct method that is static and has a few primitive parameters, of these kinds.
	plain bool
	kinds []classfile.Kind
}

// Resolve finds the one method of a class that has a name. Its results will be of the given type.
func Resolve(ctx context.Context, mirror *Object, name string, result reflect.Type) (m *Method, err error) {
	err = Target{mirror, true}.use(ctx, func(g *guest, c *class.Class, _ vm.Handle) error {
		overloads, err := g.overloadsOf(c, name)
		if err != nil {
			return err
		}
		if len(overloads) > 1 {
			return fmt.Errorf("lungo: %s is ambiguous; name the parameter types of one of:%s", name, listOf(overloads))
		}
		kind, wanted := overloads[0].result(), kindFor(result.Kind())
		if kind != classfile.Reference {
			if err := g.deliver(kind, 0, reflect.New(result).Interface()); err != nil {
				return err
			}
		}
		direct := kind == classfile.Void || kind == wanted && kind != classfile.Reference || kind == classfile.Int && wanted == classfile.Long
		m = &Method{overload: overloads[0], scope: g.scope, class: c, Direct: direct, kinds: argumentKinds(overloads[0].method, false)}
		m.plain = direct && m.method.IsStatic() && m.method.ArgSlots <= plainSlots && !slices.Contains(m.kinds, classfile.Reference)
		return nil
	})
	return m, err
}

// Returns reports whether the method has a result.
func (m *Method) Returns() bool { return m.creates || m.method.Result != classfile.Void }

// Call is Target.Call. The first argument of an instance method is the receiver.
func (m *Method) Call(ctx context.Context, args []any, result any) (bits uint64, err error) {
	var slots [plainSlots]uint64
	if m.plain && m.fill(&slots, args) {
		err = m.scope.do(ctx, func(g *guest) (err error) {
			for i := range m.method.ArgSlots {
				g.Args[i] = slots[i%plainSlots]
			}
			bits, err = g.Invoker.Invoke(g.Thread, m.method, g.Args[:m.method.ArgSlots])
			return err
		})
	} else {
		err = m.scope.do(ctx, func(g *guest) (err error) {
			bits, err = m.call(g, args, result)
			return err
		})
	}
	if m.method.Result == classfile.Int {
		bits = uint64(int32(bits))
	}
	return bits, err
}

const plainSlots = 8

// fill is a short cut past toJava, which saves a fifth of a call. It reports false unless every
// argument is a common number of just the right type.
func (m *Method) fill(slots *[plainSlots]uint64, args []any) bool {
	if len(args) != len(m.kinds) {
		return false
	}
	n := 0
	for i, kind := range m.kinds {
		fits := false
		switch x := args[i].(type) {
		case int:
			slots[n], fits = uint64(x), kind == classfile.Long || kind == classfile.Int && x == int(int32(x))
		case int32:
			slots[n], fits = uint64(x), kind == classfile.Int
		case int64:
			slots[n], fits = uint64(x), kind == classfile.Long
		case float64:
			slots[n], fits = math.Float64bits(x), kind == classfile.Double
		}
		if !fits {
			return false
		}
		n += kind.Slots()
	}
	return true
}

func (m *Method) call(g *guest, args []any, result any) (bits uint64, err error) {
	var receiver vm.Handle
	if !m.method.IsStatic() && !m.creates {
		if receiver, err = g.receiver(args, m.class); err != nil {
			return 0, g.explain(err, "the receiver of %s", m.method)
		}
		args = args[1:]
	}
	if bits, err = g.invoke(m.overload, receiver, args); err != nil {
		return 0, err
	}
	return bits, g.deliver(m.result(), bits, result)
}

func (g *guest) receiver(args []any, c *class.Class) (vm.Handle, error) {
	if len(args) == 0 {
		return 0, errors.New("it must be the first argument")
	}
	receiver, err := g.toJava(reflect.ValueOf(args[0]), c)
	if err == nil && receiver == 0 {
		err = errors.New("it is nil")
	}
	return vm.Handle(receiver), err
}

// Convert stores the object's own value through a pointer.
func (x Target) Convert(ctx context.Context, result any) error {
	return Target{Object: x.Object}.use(ctx, func(g *guest, _ *class.Class, object vm.Handle) error {
		return g.deliver(classfile.Reference, uint64(object.Ref()), result)
	})
}

// Get reads a public field.
func (x Target) Get(ctx context.Context, name string, result any) error {
	return x.field(ctx, name, func(g *guest, f *class.Field, holder vm.Handle) error {
		return g.deliver(f.Kind, holder.Ref().Load(mem.Size(f.Offset), f.Kind), result)
	})
}

// Set writes a public field.
func (x Target) Set(ctx context.Context, name string, value any) error {
	return x.field(ctx, name, func(g *guest, f *class.Field, holder vm.Handle) error {
		if f.Access.Is(classfile.Final) {
			return fmt.Errorf("lungo: %s.%s is final", f.Class.ExternalName(), name)
		}
		c, err := loader.Of(g.Thread).LoadType(g.Thread, f.Class.Loader, f.Descriptor)
		if err != nil {
			return err
		}
		bits, err := g.toSlot(reflect.ValueOf(value), c)
		if err == nil { // leaving the VM is the fence that a volatile field needs
			holder.Ref().Store(mem.Size(f.Offset), f.Kind, bits)
		}
		return g.explain(err, "field %s", name)
	})
}

func (x Target) field(ctx context.Context, name string, use func(g *guest, f *class.Field, holder vm.Handle) error) error {
	return x.use(ctx, func(g *guest, c *class.Class, object vm.Handle) error {
		f := fieldNamed(c, name)
		switch {
		case f == nil || !f.Access.Is(classfile.Public):
			return fmt.Errorf("lungo: %s has no public field %s", c.ExternalName(), name)
		case f.IsStatic():
			if err := g.Initialize(f.Class); err != nil {
				return err
			}
			object = g.Handle(heap.MirrorOf(f.Class))
		case object == 0:
			return fmt.Errorf("lungo: %s.%s is not static", c.ExternalName(), name)
		}
		return use(g, f, object)
	})
}
