package jni

import (
	"strings"
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Symbols returns the names under which a C library may export a native method: the short one,
// then the one with the parameter types. It returns none if the JNI specification ("Resolving
// Native Method Names") rules the method out because its name would pass for an escape.
func Symbols(className, name, descriptor string) []string {
	long, classOK := mangle(append(make([]byte, 0, 128), "Java_"...), className)
	long, nameOK := mangle(append(long, '_'), name)
	short := string(long)
	long, typesOK := mangle(append(long, "__"...), descriptor[1:strings.LastIndexByte(descriptor, ')')])
	switch {
	case !classOK || !nameOK:
		return nil
	case !typesOK:
		return []string{short}
	}
	return []string{short, string(long)}
}

func mangle(out []byte, name string) (_ []byte, ok bool) {
	const digits = "0123456789abcdef"
	var buffer [64]uint16
	ok, afterSeparator := true, true
	for _, c := range classfile.AppendUTF16(buffer[:0], name) {
		switch escape := strings.IndexRune("_;[", rune(c)); {
		case c >= '0' && c <= '9', c >= 'a' && c <= 'z', c >= 'A' && c <= 'Z':
			ok = ok && (!afterSeparator || c > '3')
			out = append(out, byte(c))
		case c == '/':
			out = append(out, '_')
		case escape >= 0:
			out = append(out, '_', digits[1+escape])
		default:
			out = append(out, '_', '0', digits[c>>12], digits[c>>8&15], digits[c>>4&15], digits[c&15])
		}
		afterSeparator = c == '/'
	}
	return out, ok
}

// find is the registry's Foreign function.
func (i *Interface) find(t *vm.Thread, m *class.Method) (vm.NativeFunc, error) {
	names := Symbols(m.Class.Name, m.Name, m.Descriptor)
	if wrapper := i.wrapperOf(m); wrapper != nil {
		names = append(names, Symbols(m.Class.Name, wrapper.Name, m.Descriptor)...)
	}
	if m.Class.Loader.ID == 0 {
		for _, name := range names {
			if f := lookUp(t, i.libjava, name); f != 0 {
				return i.bind(m, f), nil
			}
		}
	}
	for _, name := range names {
		f, err := findInLoader(t, m, name)
		if err != nil {
			return nil, err
		}
		if f != 0 {
			return i.bind(m, f), nil
		}
	}
	return nil, nil
}

// wrapperOf returns the method that has the name which a native one had before an agent gave it a
// prefix, or nil.
func (i *Interface) wrapperOf(m *class.Method) *class.Method {
	if !m.IsNative() || i.Unprefixed == nil {
		return nil
	}
	if name := i.Unprefixed(m.Name); name != m.Name {
		return m.Class.DeclaredMethod(name, m.Descriptor)
	}
	return nil
}

// wrapped returns the native method of which m is the wrapper, or else m.
func (i *Interface) wrapped(m *class.Method) *class.Method {
	for n := 0; m != nil && !m.IsNative() && n < len(m.Class.Methods); n++ {
		if other := &m.Class.Methods[n]; i.wrapperOf(other) == m {
			return other
		}
	}
	return m
}

// findInLoader looks among the libraries that the loader of m's class has loaded.
func findInLoader(t *vm.Thread, m *class.Method, name string) (cFunction, error) {
	defer t.Release(t.Mark())
	entry, err := t.Keep(t.NewString(name))
	if err != nil {
		return 0, err
	}
	loader := t.Handle(*heap.Root(m.Class.Loader.Object))
	if t.HasMethod(library.FindNative) {
		address, err := t.Call(library.FindNative, loader, entry)
		return cFunction(address), err
	}
	javaName, err := t.Keep(t.NewString(m.Name))
	if err != nil {
		return 0, err
	}
	address, err := t.Call(library.FindNativeChecked, loader, m.Class, entry, javaName)
	return cFunction(address), err
}

// bind returns the code of a native method that calls f.
func (i *Interface) bind(m *class.Method, f cFunction) vm.NativeFunc {
	n := i.newCMethod(m, f)
	i.vm.BodyOf(m).Function.Store(uintptr(f))
	// Looking at every signal takes some microseconds, so of the JDK's natives only those are
	// watched that are known to install handlers.
	if m.Class.Loader.ID == 0 && m.Name != "init" {
		return n.invoke
	}
	var called atomic.Bool
	return func(t *vm.Thread, args []uint64) (uint64, error) {
		if !called.Load() {
			called.Store(true)
			defer machine.MoveHandlersToSignalStack()
			if m.Class.Name == "java/lang/ProcessImpl" {
				defer machine.KeepChildSignal()()
			}
		}
		return n.invoke(t, args)
	}
}

func (i *Interface) unbind(body *class.Body) {
	body.Function.Store(0)
	i.registry.Rebind(body, nil)
}

// nativeMethod is C's JNINativeMethod.
type nativeMethod struct {
	name, descriptor mem.Addr
	function         cFunction
}

func registerNatives(c *call) (uint64, error) {
	owner := c.class(1)
	for _, row := range mem.Slice[nativeMethod](c.addr(2), int(max(c.int(3), 0))) {
		name, descriptor := textAt(row.name), textAt(row.descriptor)
		var m *class.Method
		for k := owner; k != nil && m == nil; k = k.Super {
			m = c.jni.wrapped(k.DeclaredMethod(name, descriptor))
		}
		switch {
		case m == nil && !classfile.IsMethodDescriptor(descriptor):
			return 0, c.Throwf(library.NoSuchMethodError, "Method %s.%s%s not found", owner.ExternalName(), name, descriptor)
		case m == nil:
			return 0, c.Throwf(library.NoSuchMethodError, "Method '%s' name or signature does not match",
				class.MethodText(owner.ExternalName()+"."+name, descriptor))
		case !m.IsNative():
			return 0, c.Throwf(library.NoSuchMethodError, "Method '%s' is not declared as native", m)
		case row.function == 0:
			c.jni.unbind(c.BodyOf(m))
		case c.jni.registry.InGo(m) == nil: // the JDK's C code for such a method needs HotSpot
			c.jni.registry.Rebind(c.BodyOf(m), c.jni.bind(m, row.function))
		}
	}
	return 0, nil
}

func unregisterNatives(c *call) (uint64, error) {
	methods := c.class(1).Methods
	for n := range methods {
		if body := methods[n].Body.Load(); body != nil && methods[n].IsNative() {
			c.jni.unbind(body)
		}
	}
	return 0, nil
}
