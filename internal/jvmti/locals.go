package jvmti

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// typed is the kind of value that a function takes or gives. Int stands for the narrower ones too.
type typed classfile.Kind

func widened(kind classfile.Kind) typed {
	switch kind {
	case classfile.Boolean, classfile.Byte, classfile.Char, classfile.Short:
		return typed(classfile.Int)
	}
	return typed(kind)
}

// variable checks a slot of a frame, and returns the descriptor that the class file gives it, if any.
func (k typed) variable(c *call, a *vm.Activation, slot int) (descriptor string, _ status) {
	body, described := a.Body, false
	if a.Method().IsNative() {
		return "", errOpaqueFrame
	}
	for v := range body.LocalVariables(&body.Pool.Pool) {
		if described = true; int(v.Slot) == slot && int(v.Start) <= a.BCI && a.BCI <= int(v.Start)+int(v.Length) {
			descriptor = body.Pool.Utf8(v.Descriptor)
		}
	}
	isReference := k == typed(classfile.Reference)
	switch {
	case slot < 0 || slot+classfile.Kind(k).Slots() > int(body.MaxLocals) || described && descriptor == "":
		return "", errInvalidSlot
	case described && widened(classfile.KindOf(descriptor)) != k:
		return "", errTypeMismatch
	case c.HoldsReference(&a.Frame, slot) != isReference, classfile.Kind(k).Slots() == 2 && c.HoldsReference(&a.Frame, slot+1):
		if described && isReference { // the method has subroutines, and no more use for the object
			return "", errInvalidSlot
		}
		return "", errTypeMismatch
	}
	return descriptor, ok
}

func (k typed) getLocal(c *call) status {
	return c.inspectFrame(c.int(2), func(_ *vm.Stack, a *vm.Activation) status {
		if _, problem := k.variable(c, a, int(c.int(3))); problem != ok {
			return problem
		}
		switch bits := a.Slots()[c.int(3)]; {
		case k == typed(classfile.Reference):
			return give(c, 4, c.Handle(heap.Ref(bits)))
		case classfile.Kind(k).Slots() == 2:
			return give(c, 4, bits)
		default:
			return give(c, 4, uint32(bits))
		}
	})
}

func getLocalInstance(c *call) status {
	return c.inspectFrame(c.int(2), func(_ *vm.Stack, a *vm.Activation) status {
		if a.Method().IsStatic() || !c.HoldsReference(&a.Frame, 0) {
			return errInvalidSlot
		}
		return give(c, 3, c.Handle(heap.Ref(a.Slots()[0])))
	})
}

// argument returns the value that is a function's last argument, the n-th unless it is floating-point, as a slot holds it.
func (k typed) argument(c *call, n int) uint64 {
	switch classfile.Kind(k) {
	case classfile.Reference:
		return uint64(c.ref(n))
	case classfile.Float, classfile.Double:
		return c.args.Float
	default:
		return c.args.Integers[n]
	}
}

// fits reports whether an object may be where a method has declared a type. Compiled code trusts that.
func (c *call) fits(object vm.Handle, user *class.Class, descriptor string) bool {
	if object.IsNull() || descriptor == "" {
		return true
	}
	declared, err := c.Resolver.Load(c.Thread, user.Loader, classfile.ClassNameOf(descriptor))
	return c.outcome(err, errTypeMismatch) == ok && object.Ref().IsInstanceOf(declared)
}

func (k typed) setLocal(c *call) status {
	slot := int(c.int(3))
	var body *class.Body
	var descriptor string
	change := func(f func(*vm.Activation)) status {
		return c.changeFrame(c.int(2), func(s *vm.Stack, a *vm.Activation) (problem status) {
			if s.Runner == nil {
				return errOpaqueFrame
			}
			if descriptor, problem = k.variable(c, a, slot); problem == ok {
				f(a)
			}
			return problem
		})
	}
	if k == typed(classfile.Reference) {
		if problem := change(func(a *vm.Activation) { body = a.Body }); problem != ok {
			return problem
		}
		if !c.fits(c.handle(4), body.Pool.Class, descriptor) {
			return errTypeMismatch
		}
		if c.ref(4) == 0 { // baseline code remembers which variables it has found not to be null
			c.StopTheWorld(c.Thread, func([]*vm.Thread) { c.DropCode(body) })
		}
	}
	return change(func(a *vm.Activation) { a.Slots()[slot] = k.argument(c, 4) })
}

func getLocalVariableTable(c *call) status {
	type entry struct {
		start                     int64
		length                    int32
		name, descriptor, generic mem.Addr
		slot                      int32
	}
	code, pool, problem := c.code()
	if problem != ok {
		return problem
	}
	generics := map[[2]uint16]uint16{}
	for v := range code.LocalVariableTypes(pool) {
		generics[[2]uint16{v.Start, v.Slot}] = v.Descriptor
	}
	var list []entry
	for v := range code.LocalVariables(pool) {
		e := entry{int64(v.Start), int32(v.Length), c.s.cString(pool.Utf8(v.Name)), c.s.cString(pool.Utf8(v.Descriptor)), 0, int32(v.Slot)}
		if signature := generics[[2]uint16{v.Start, v.Slot}]; signature != 0 {
			e.generic = c.s.cString(pool.Utf8(signature))
		}
		list = append(list, e)
	}
	if list == nil && !describesVariables(c.method(1).Class) {
		return errAbsentInformation
	}
	return giveList(c, 2, list)
}

// describesVariables reports whether a class was compiled with their names. Its methods without
// variables then have no table all the same.
func describesVariables(k *class.Class) bool {
	for i := range k.Methods {
		code, _ := classfile.CodeOf(&k.Pool.Pool, k.Methods[i].Attributes)
		if _, present := code.Attributes.Find(&k.Pool.Pool, "LocalVariableTable"); present {
			return true
		}
	}
	return false
}
