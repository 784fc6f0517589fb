// Package native turns ordinary typed Go functions into native methods, and binds them by name.
//
//	func arrayNatives() []native.Method {
//		return []native.Method{
//			native.Func1("getLength", "(Ljava/lang/Object;)I", arrayLength),
//		}
//	}
//
//	func arrayLength(t *vm.Thread, array vm.Handle) (int32, error)
//
// FuncN is for a function of N arguments with a result, and ProcN for one without. The receiver of
// an instance method is the first argument. The Go types for Java's are
//
//	boolean bool    char  uint16    int  int32    float  float32
//	byte    int8    short int16     long int64    double float64
//
// A reference argument is a vm.Handle; or a heap.Ref, in a function that is done with it before any
// safepoint; or, if it is a Class, a *class.Class, for which null throws NullPointerException.
// A reference result is any of the three, and there a nil *class.Class is null.
package native

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/vm"
)

//go:generate go run generate.go

// Method is a native method written in Go. A class may list methods that only some releases have.
type Method struct {
	Name, Descriptor string
	// adapt makes the function for a method, and panics if the Go types do not fit it.
	adapt func(m *class.Method) vm.NativeFunc
}

// Class lists native methods of one library class. Methods is called when the first is needed,
// so that start-up pays only for the classes in use. Several lists may name one class.
type Class struct {
	Name    string
	Methods func() []Method
}

// Raw is a method that reads its own argument slots.
func Raw(name, descriptor string, f vm.NativeFunc) Method {
	return Method{name, descriptor, func(*class.Method) vm.NativeFunc { return f }}
}

// Around is a method of the library's C code, with a function that decides when to call that.
func Around(name, descriptor string, f func(t *vm.Thread, args []uint64, inC vm.NativeFunc) (uint64, error)) Method {
	return Method{name, descriptor, func(m *class.Method) vm.NativeFunc {
		var found atomic.Pointer[vm.NativeFunc]
		inC := func(t *vm.Thread, args []uint64) (uint64, error) {
			if found.Load() == nil {
				r, _ := t.Natives.(*Registry)
				c, err := r.Foreign(t, m)
				if err != nil {
					return 0, err
				} else if c == nil {
					return 0, unsatisfied(t, m)
				}
				t.BodyOf(m).Function.Store(0) // or compiled code would call it directly
				found.Store(&c)
			}
			return (*found.Load())(t, args)
		}
		return func(t *vm.Thread, args []uint64) (uint64, error) { return f(t, args, inC) }
	}}
}

// Nothing is a method of type void that has nothing to do in this VM, such as registerNatives.
func Nothing(name, descriptor string) Method { return Constant(name, descriptor, 0) }

// Constant is a method whose answer in this VM is always the same: an integer, false (0), true (1)
// or null (0).
func Constant(name, descriptor string, result int64) Method {
	return Raw(name, descriptor, func(*vm.Thread, []uint64) (uint64, error) { return uint64(result), nil })
}

// Registry implements vm.Binder. It looks among the Go natives first.
type Registry struct {
	// Foreign finds the natives that are not written in Go. It returns nil if there is none.
	Foreign func(t *vm.Thread, m *class.Method) (vm.NativeFunc, error)

	mu      sync.Mutex
	classes []Class
	listed  map[string][]Method
	bound   atomic.Pointer[[]vm.NativeFunc] // by Body.Native; elements below the length never change
}

// NewRegistry returns a registry of the given Go natives.
func NewRegistry(classes []Class) *Registry {
	r := &Registry{classes: classes, listed: map[string][]Method{}}
	r.bound.Store(&[]vm.NativeFunc{nil})
	return r
}

// Bind implements vm.Binder.
func (r *Registry) Bind(t *vm.Thread, body *class.Body) (vm.NativeFunc, error) {
	if n := body.Native.Load(); n != 0 {
		return (*r.bound.Load())[n], nil
	}
	f := r.InGo(body.Method)
	if f == nil && r.Foreign != nil {
		var err error
		if f, err = r.Foreign(t, body.Method); err != nil {
			return nil, err
		}
	}
	if f == nil {
		return nil, unsatisfied(t, body.Method)
	}
	r.Rebind(body, f)
	return f, nil
}

func unsatisfied(t *vm.Thread, m *class.Method) error {
	return t.Throw(library.UnsatisfiedLinkError, fmt.Sprintf("'%s'", m))
}

// Rebind makes f the code of a native method, or unbinds the method if f is nil.
func (r *Registry) Rebind(body *class.Body, f vm.NativeFunc) {
	if f == nil {
		body.Native.Store(0)
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	bound := append(*r.bound.Load(), f)
	r.bound.Store(&bound)
	body.Native.Store(uint32(len(bound) - 1))
}

// InGo returns the Go code of a native method, or nil. Only the boot loader's classes have any.
func (r *Registry) InGo(m *class.Method) vm.NativeFunc {
	if m.Class.Loader.ID != 0 {
		return nil
	}
	for _, row := range r.Listed(m.Class.Name) {
		if row.Name == m.Name && row.Descriptor == m.Descriptor {
			return row.adapt(m)
		}
	}
	return nil
}

// Listed returns the Go natives of a class.
func (r *Registry) Listed(className string) []Method {
	r.mu.Lock()
	defer r.mu.Unlock()
	methods, ok := r.listed[className]
	if !ok {
		for _, c := range r.classes {
			if c.Name == className {
				methods = append(methods, c.Methods()...)
			}
		}
		r.listed[className] = methods
	}
	return methods
}
