package jni

import (
	"math"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// form is how C passes the arguments for a Java method.
type form uint8

const (
	variadic   form = iota // Call<Type>Method
	vaList                 // Call<Type>MethodV
	valueArray             // Call<Type>MethodA
	formCount
)

// arguments reads those for a Java method, in any form.
type arguments struct {
	integers, floats       [8]uint64
	nextInteger, nextFloat int
	rest                   mem.Addr // those that are not in registers
}

// cVaList is System V's va_list. Its offsets lead into the saved registers.
type cVaList struct {
	integerOffset, floatOffset uint32
	rest, registers            mem.Addr
}

// The layout of the registers that a variadic function saves.
const (
	savedFloats    = 8 * len(integerArguments)
	savedFloatSize = 16
	savedSize      = savedFloats + 8*savedFloatSize
)

// start prepares to read the arguments that begin at the JNI function's argument first.
func (a *arguments) start(c *call, f form, first int) {
	switch f {
	case variadic:
		for n := first; n < len(integerArguments); n++ {
			a.integers[n] = c.arg(n)
		}
		a.floats, a.nextInteger, a.rest = c.saved.XMM, first, c.saved.SP()
	case vaList:
		list := mem.At[cVaList](c.addr(first))
		a.nextInteger, a.nextFloat, a.rest = int(list.integerOffset)/8, (int(list.floatOffset)-savedFloats)/savedFloatSize, list.rest
		for n := a.nextInteger; n < len(integerArguments); n++ {
			a.integers[n] = *mem.At[uint64](list.registers + mem.Addr(8*n))
		}
		for n := a.nextFloat; n < len(a.floats); n++ {
			a.floats[n] = *mem.At[uint64](list.registers + mem.Addr(savedFloats+savedFloatSize*n))
		}
	default:
		a.nextInteger, a.nextFloat, a.rest = len(integerArguments), len(a.floats), c.addr(first)
	}
}

func (a *arguments) next(kind classfile.Kind) (bits uint64) {
	switch {
	case isFloating(kind) && a.nextFloat < len(a.floats):
		bits = a.floats[a.nextFloat]
		a.nextFloat++
	case !isFloating(kind) && a.nextInteger < len(integerArguments):
		bits = a.integers[a.nextInteger]
		a.nextInteger++
	default:
		bits, a.rest = *mem.At[uint64](a.rest), a.rest.Plus(mem.Word)
	}
	return bits
}

// invoke runs m with the arguments that begin at the JNI function's argument first.
func (f form) invoke(c *call, m *class.Method, receiver vm.Handle, first int) (uint64, error) {
	slots := c.Args[:0]
	if !m.IsStatic() {
		if receiver.IsNull() {
			return 0, c.Throw(library.NullPointerException, "")
		}
		slots = append(slots, uint64(receiver.Ref()))
	}
	var a arguments
	a.start(c, f, first)
	for p := range classfile.Parameters(m.Descriptor) {
		kind := classfile.KindOf(p)
		bits := a.next(kind)
		if kind == classfile.Float && f != valueArray { // C has promoted it
			bits = uint64(math.Float32bits(float32(math.Float64frombits(bits))))
		}
		if slots = append(slots, toSlot(kind, bits)); kind.Slots() == 2 {
			slots = append(slots, 0)
		}
	}
	return c.Invoker.Invoke(c.Thread, m, slots)
}

func (f form) callStatic(c *call) (uint64, error) { return f.invoke(c, c.method(2), 0, 3) }

func (f form) callNonvirtual(c *call) (uint64, error) {
	return f.invoke(c, c.method(3), c.handle(1), 4)
}

func (f form) callVirtual(c *call) (uint64, error) {
	m, receiver := c.method(2), c.handle(1)
	if !receiver.IsNull() && !m.IsStatic() {
		entry, err := loader.Of(c.Thread).CallEntry(c.Thread, m.Class, m)
		if err != nil {
			return 0, err
		}
		if m, err = c.Dispatch(entry, receiver.Class()); err != nil {
			return 0, err
		}
	}
	return f.invoke(c, m, receiver, 3)
}

func (f form) newObject(c *call) (uint64, error) {
	instance, err := c.Keep(c.allocate(c.class(1)))
	if err != nil {
		return 0, err
	}
	_, err = f.invoke(c, c.method(2), instance, 3)
	return uint64(instance.Ref()), err
}
