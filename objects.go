package lungo

import (
	"context"
	"reflect"

	"github.com/lungo-vm/lungo/internal/embed"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Object is a handle to a Java object; null is nil. It keeps the object alive until it is released,
// its scope is closed, or Go's collector finds it unreachable. Two handles to one object are not equal.
type Object embed.Object

// Release lets the object go at once. Later uses return [ErrReleased]. It may be called again, or on nil.
func (o *Object) Release() { (*embed.Object)(o).Release() }

// Class is a loaded and initialized class or interface.
type Class embed.Object

// Target is what has methods and fields: an [*Object], or a [*Class] for the static ones.
type Target interface{ target() embed.Target }

func (o *Object) target() embed.Target { return embed.Target{Object: (*embed.Object)(o)} }
func (c *Class) target() embed.Target  { return embed.Target{Object: (*embed.Object)(c), Static: true} }

// New makes an instance with the constructor that fits the arguments.
func (c *Class) New(ctx context.Context, args ...any) (*Object, error) {
	return Call[*Object](ctx, c, "new", args...)
}

// Call calls a method, and converts its result to T.
func Call[T any](ctx context.Context, target Target, method string, args ...any) (result T, err error) {
	err = target.target().Call(ctx, method, args, &result)
	return result, err
}

// Do calls a method, and ignores any result.
func Do(ctx context.Context, target Target, method string, args ...any) error {
	return target.target().Call(ctx, method, args, nil)
}

// Get reads a field.
func Get[T any](ctx context.Context, target Target, field string) (value T, err error) {
	err = target.target().Get(ctx, field, &value)
	return value, err
}

// Set writes a field that is not final.
func Set(ctx context.Context, target Target, field string, value any) error {
	return target.target().Set(ctx, field, value)
}

// As converts a string, wrapper or array that is held as an object.
func As[T any](ctx context.Context, o *Object) (value T, err error) {
	err = o.target().Convert(ctx, &value)
	return value, err
}

// Method is a method or constructor that has been looked up once. T is the type of its results, or
// any if it has none.
type Method[T any] struct{ method *embed.Method }

// Resolve looks a method up. If it has overloads, the name must list the parameter types.
func Resolve[T any](ctx context.Context, c *Class, name string) (*Method[T], error) {
	m, err := embed.Resolve(ctx, (*embed.Object)(c), name, reflect.TypeFor[T]())
	if err != nil {
		return nil, err
	}
	return &Method[T]{m}, nil
}

// Call calls the method. The first argument of an instance method is the receiver. It allocates
// nothing in Go's heap if the result is void or a primitive, and T is its type by the table or int.
func (m *Method[T]) Call(ctx context.Context, args ...any) (zero T, _ error) {
	if !m.method.Direct {
		var result T
		_, err := m.method.Call(ctx, args, &result)
		return result, err
	}
	bits, err := m.method.Call(ctx, args, nil)
	if err != nil || !m.method.Returns() {
		return zero, err
	}
	return mem.FromBits[T](bits), nil
}

// Methods holds Go functions by the names of the Java methods that they implement.
//
// A function has the method's parameters, in any types that they convert to, and returns the method's
// result unless that is void. It may take a [context.Context] first, which is that of the call from Go
// in progress on the thread, if any. It may return an error last, which is thrown: an [*Exception] as
// the class that it names, and any other as a RuntimeException that becomes the same error again when
// it reaches Go. It runs on the Java thread that calls it, and may call Java in turn.
type Methods map[string]any

// Implement returns an object that implements the interface c with Go functions. Other methods keep
// their default, or throw AbstractMethodError. c may also be a class that has a constructor without
// parameters, such as java.io.InputStream.
func (c *Class) Implement(ctx context.Context, methods Methods) (*Object, error) {
	o, err := embed.Implement(ctx, (*embed.Object)(c), methods)
	return (*Object)(o), err
}

// Bind makes a function, as described at [Methods], the code of a native method of c. That of an
// instance method gets the receiver before the parameters.
func (c *Class) Bind(ctx context.Context, method string, function any) error {
	return embed.Bind(ctx, (*embed.Object)(c), method, function)
}
