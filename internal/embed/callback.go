package embed

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/classfile/classwriter"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

// function is a Go function that Java calls: func([context.Context], parameters...) ([result], [error]).
type function struct {
	value                             reflect.Value
	parameters                        []reflect.Type
	takesContext, returns, givesError bool
}

func functionOf(name string, f any) (*function, error) {
	fn := &function{value: reflect.ValueOf(f)}
	if fn.value.Kind() != reflect.Func || fn.value.IsNil() || fn.value.Type().IsVariadic() {
		return nil, fmt.Errorf("lungo: %s needs a function that is not nil and not variadic, not a %T", name, f)
	}
	t := fn.value.Type()
	fn.parameters = slices.Collect(t.Ins())
	if fn.takesContext = t.NumIn() > 0 && t.In(0) == reflect.TypeFor[context.Context](); fn.takesContext {
		fn.parameters = fn.parameters[1:]
	}
	results := t.NumOut()
	if fn.givesError = results > 0 && t.Out(results-1) == reflect.TypeFor[error](); fn.givesError {
		results--
	}
	if fn.returns = results == 1; results > 1 {
		return nil, fmt.Errorf("lungo: the function for %s may return a value and an error, and no more", name)
	}
	return fn, nil
}

// argumentKinds lists a method's arguments, from the receiver if that is wanted.
func argumentKinds(m *class.Method, withReceiver bool) (kinds []classfile.Kind) {
	if withReceiver && !m.IsStatic() {
		kinds = append(kinds, classfile.Reference)
	}
	for p := range classfile.Parameters(m.Descriptor) {
		kinds = append(kinds, classfile.KindOf(p))
	}
	return kinds
}

// adapt returns the code of each method of a name that eligible accepts and that f fits. Within this
// package, f may also be a vm.NativeFunc.
func (g *guest) adapt(c *class.Class, name string, f any, withReceiver bool, eligible func(*class.Method) bool) (map[*class.Method]vm.NativeFunc, error) {
	fn, err := functionOf(name, f)
	if err != nil {
		return nil, err
	}
	code, s, others := map[*class.Method]vm.NativeFunc{}, g.scope, ""
	for _, m := range slices.DeleteFunc(methodsNamed(c, name), func(m *class.Method) bool { return !eligible(m) }) {
		kinds := argumentKinds(m, withReceiver)
		if raw, ok := f.(vm.NativeFunc); ok {
			code[m] = raw
		} else if len(kinds) == len(fn.parameters) && fn.returns == (m.Result != classfile.Void) {
			result, err := loader.Of(g.Thread).LoadType(g.Thread, m.Class.Loader, classfile.ReturnType(m.Descriptor))
			if err != nil {
				return nil, err
			}
			skipped := 0
			if !withReceiver {
				skipped = 1
			}
			code[m] = func(t *vm.Thread, slots []uint64) (uint64, error) {
				return s.serve(t, func(g *guest) (uint64, error) { return g.callBack(fn, m, kinds, slots[skipped:], result) })
			}
		} else {
			others += "\n\t" + m.String()
		}
	}
	switch {
	case len(code) > 0:
		return code, nil
	case others == "":
		return nil, fmt.Errorf("lungo: %s has no method %s that Go can implement", c.ExternalName(), name)
	default:
		return nil, fmt.Errorf("lungo: %T fits none of:%s", f, others)
	}
}

// callBack calls a function with the arguments in a native method's frame.
func (g *guest) callBack(fn *function, m *class.Method, kinds []classfile.Kind, slots []uint64, result *class.Class) (uint64, error) {
	in := make([]reflect.Value, 0, len(kinds)+1)
	if fn.takesContext {
		in = append(in, reflect.ValueOf(cmp.Or(g.ctx, context.Background())))
	}
	var shared []func()
	for i, kind := range kinds {
		v, slot := reflect.New(fn.parameters[i]).Elem(), &slots[0]
		if err := g.toGo(kind, *slot, v); err != nil {
			return 0, g.explain(err, "argument %d of %s", i+1, m)
		}
		if data, ok := sharedBytes(v); ok {
			if heap.Ref(*slot).Class().Kind != kindFor(v.Type().Elem().Elem().Kind()) {
				return 0, fmt.Errorf("lungo: argument %d of %s cannot be shared as a %s", i+1, m, v.Type())
			}
			shared = append(shared, func() { copy(bytesIn(heap.Ref(*slot)), data) })
		}
		in, slots = append(in, v), slots[kind.Slots():]
	}
	var out []reflect.Value
	err := g.inGo(func() (err error) {
		if out = fn.value.Call(in); fn.givesError {
			err, _ = out[len(out)-1].Interface().(error)
		}
		return err
	})
	for _, copyBack := range shared {
		copyBack()
	}
	if err != nil || !fn.returns {
		return 0, err
	}
	slot, err := g.toSlot(out[0], result)
	return slot, g.explain(err, "the result for %s", m)
}

func (g *guest) bind(m *class.Method, code vm.NativeFunc) {
	body := g.BodyOf(m)
	body.Function.Store(0)
	g.Natives.(*native.Registry).Rebind(body, code)
}

// Bind makes a function the code of the native methods of a name.
func Bind(ctx context.Context, mirror *Object, name string, f any) error {
	return Target{mirror, true}.use(ctx, func(g *guest, c *class.Class, _ vm.Handle) error {
		code, err := g.adapt(c, name, f, true, func(m *class.Method) bool { return m.IsNative() && m.Class.Loader.ID != 0 })
		s := g.scope
		for m, run := range code {
			s.natives.Store(m, run) // and not in the registry, which never lets go
			g.bind(m, func(t *vm.Thread, slots []uint64) (uint64, error) {
				run, _ := s.natives.Load(m)
				code, _ := run.(vm.NativeFunc)
				return s.unlessClosed(code, t, slots)
			})
		}
		return err
	})
}

func (s *Scope) unlessClosed(code vm.NativeFunc, t *vm.Thread, slots []uint64) (uint64, error) {
	if code == nil {
		return s.e.Root.serve(t, func(*guest) (uint64, error) { return 0, ErrClosed })
	}
	return code(t, slots)
}

// implementation identifies a generated class: what it extends, and its methods in order.
type implementation struct {
	super   *class.Class
	methods string
}

// Implement returns an object whose methods are Go functions. Its class extends or implements another.
func Implement(ctx context.Context, mirror *Object, functions map[string]any) (o *Object, err error) {
	err = Target{mirror, true}.use(ctx, func(g *guest, c *class.Class, _ vm.Handle) (err error) {
		o, err = g.implement(c, functions)
		return err
	})
	return o, err
}

func (g *guest) implementNamed(className string, functions map[string]any) (*Object, error) {
	c, err := g.initialized(className)
	if err != nil {
		return nil, err
	}
	return g.implement(c, functions)
}

func (g *guest) implement(super *class.Class, functions map[string]any) (*Object, error) {
	const visible = classfile.Public | classfile.Protected
	var methods []*class.Method
	var code []vm.NativeFunc
	// Backward, a name with a parameter list comes before the same name without, and so wins.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(functions))) {
		found, err := g.adapt(super, name, functions[name], false, func(m *class.Method) bool {
			return m.Access.Is(visible) && !m.Access.Is(classfile.Static|classfile.Final) && !m.IsConstructor()
		})
		if err != nil {
			return nil, err
		}
		for _, m := range slices.SortedFunc(maps.Keys(found), func(a, b *class.Method) int { return strings.Compare(a.Descriptor, b.Descriptor) }) {
			if !slices.Contains(methods, m) {
				methods, code = append(methods, m), append(code, found[m])
			}
		}
	}
	c, err := g.classImplementing(super, methods)
	if err != nil {
		return nil, err
	}
	constructor := c.Super.DeclaredMethod("<init>", "()V")
	if constructor == nil || !constructor.Access.Is(visible) {
		return nil, fmt.Errorf("lungo: %s has no public or protected constructor without parameters", super.ExternalName())
	}
	object, err := g.newPeer(c, code)
	if err != nil {
		return nil, err
	}
	if _, err := g.Invoke(constructor, object); err != nil {
		return nil, err
	}
	return g.scope.keep(object.Ref()), nil
}

// classImplementing returns a class whose methods run the code that its instances stand for.
func (g *guest) classImplementing(super *class.Class, methods []*class.Method) (*class.Class, error) {
	s, key := g.scope, implementation{super: super}
	for _, m := range methods {
		key.methods += m.Name + m.Descriptor
	}
	s.classesLock.Lock(g.Thread)
	defer s.classesLock.Unlock()
	if c := s.classes[key]; c != nil {
		return c, nil
	}
	c, err := g.define(fmt.Sprint("lungo/Go$", g.e.generated.Add(1)), super, methods)
	if err != nil {
		return nil, err
	}
	for i, m := range methods {
		g.bind(c.DeclaredMethod(m.Name, m.Descriptor), func(t *vm.Thread, slots []uint64) (uint64, error) {
			if code, ok := s.e.handles.peerOf(heap.Ref(slots[0])).([]vm.NativeFunc); ok {
				return code[i](t, slots)
			}
			return s.unlessClosed(nil, t, slots)
		})
	}
	s.classes[key] = c
	return c, nil
}

// define makes a class for peers in the scope's loader. Its methods are native, and it has no constructor.
func (g *guest) define(name string, super *class.Class, methods []*class.Method) (*class.Class, error) {
	l, err := g.classLoader()
	if err != nil {
		return nil, err
	}
	b := classwriter.New(name)
	if b.Access |= classfile.Final; super.IsInterface() {
		b.Interfaces = []string{super.Name}
	} else {
		b.Super = super.Name
	}
	b.Field(classfile.Private|classfile.Transient, peerField, "J")
	for _, m := range methods {
		b.Method(classfile.Public|classfile.Native, m.Name, m.Descriptor)
	}
	c, err := loader.Of(g.Thread).Define(g.Thread, loader.Definition{Data: b.Bytes(), Loader: l, Name: name})
	if err != nil {
		return nil, err
	}
	return c, g.Initialize(c)
}

func peerOffset(c *class.Class) mem.Size { return mem.Size(c.DeclaredField(peerField, "J").Offset) }
