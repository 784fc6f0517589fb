package verify

import (
	"fmt"
	"slices"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/classfile"
)

func (v *verifier) ownerOf(ref uint16) vtype { return v.classAt(v.pool.MemberClass(ref)) }

func (v *verifier) accessField(in bytecode.Instruction) {
	const wrongValue = "Bad type in putfield/putstatic"
	switch t := v.fieldTypeAt(in.Index); in.Op {
	case bytecode.Getstatic:
		v.push(t)
	case bytecode.Putstatic:
		v.pop(t, wrongValue)
	case bytecode.Getfield:
		v.popFieldHolder(in)
		v.push(t)
	default:
		v.pop(t, wrongValue)
		v.popFieldHolder(in)
	}
}

func (v *verifier) popFieldHolder(in bytecode.Instruction) {
	const wrongClass = "Incompatible type for getting or setting field"
	owner := v.ownerOf(in.Index)
	if v.isArray(owner) {
		v.reject(fmt.Sprintf("Expecting reference to class in class %s at constant pool index %d", v.externalName(), in.Index), wrongClass)
	}
	if in.Op == bytecode.Getfield {
		v.checkProtected(in, owner, v.pop(owner, wrongClass))
		return
	}
	holder := v.popSlot()
	// A constructor may set its own class's fields before it calls another.
	if holder == uninitializedThis && owner == v.this && v.declaresField(in.Index) {
		return
	}
	if !v.assignable(holder, owner) {
		inferring := wrongClass
		if !holder.isObject() {
			inferring = expectingObject
		}
		v.mismatch(badOperand+" in putfield", inferring, holder, v.describe(owner))
	}
	v.checkProtected(in, owner, holder)
}

func (v *verifier) declaresField(ref uint16) bool {
	_, name, descriptor := v.pool.MemberRef(ref)
	v.spend(len(v.file.Fields))
	return slices.ContainsFunc(v.file.Fields, func(f classfile.Member) bool { return f.Name == name && f.Descriptor == descriptor })
}

func (v *verifier) invoke(in bytecode.Instruction) {
	parameters, result := v.signatureAt(in.Index)
	isConstructor := in.Op == bytecode.Invokespecial && v.pool.MemberName(in.Index) == "<init>"
	if in.Op == bytecode.Invokespecial && !isConstructor {
		v.checkSpecialOwner(in.Index)
	}
	for _, t := range slices.Backward(parameters) {
		v.popSlotOf(t, "Incompatible argument to function")
	}
	const wrongReceiver = "Incompatible object argument for function call"
	switch {
	case isConstructor:
		v.construct(in)
	case in.Op == bytecode.Invokespecial:
		v.pop(v.this, "Incompatible object argument for invokespecial")
	case in.Op == bytecode.Invokevirtual:
		owner := v.ownerOf(in.Index)
		v.checkProtected(in, owner, v.pop(owner, wrongReceiver))
	case in.Op == bytecode.Invokeinterface:
		v.pop(v.ownerOf(in.Index), wrongReceiver)
	}
	if result != top {
		v.push(result)
	}
}

// checkSpecialOwner checks that invokespecial names this class, a superclass or a direct superinterface.
func (v *verifier) checkSpecialOwner(ref uint16) {
	owner := v.ownerOf(ref)
	isOwner := func(class uint16) bool { return class != 0 && v.classAt(class) == owner }
	switch {
	case owner == v.this || isOwner(v.file.Super):
	case v.inferring:
		if v.superclassNamed(owner) == nil {
			v.fail("Illegal use of nonvirtual function call")
		}
	case slices.ContainsFunc(v.file.Interfaces, isOwner):
	case !v.assignable(v.this, owner):
		v.fail("Bad invokespecial instruction: current class isn't assignable to reference class.")
	case v.pool.Tag(ref) == classfile.TagInterfaceMethodref:
		v.fail("Bad invokespecial instruction: interface method reference is in an indirect superinterface.")
	}
}

func (v *verifier) construct(in bytecode.Instruction) {
	const wrongConstructor = "Call to wrong initialization method"
	owner := v.ownerOf(in.Index)
	switch t := v.popSlot(); {
	case t == uninitializedThis:
		if owner != v.this && (v.file.Super == 0 || owner != v.classAt(v.file.Super)) {
			v.reject("Bad <init> method call", wrongConstructor)
		}
		v.replace(t, v.this)
		v.frame.thisUninitialized, v.changed = false, true
	case t.sort() == uninitialized:
		// The new may come later in the code, with its operand still unchecked.
		class := bytecode.Decode(v.code.Bytes, t.number()).Index
		if v.expectTag(class, classTag); owner != v.classAt(class) {
			v.reject("Call to wrong <init> method", wrongConstructor)
		}
		if owner != v.this && v.isProtectedElsewhere(owner, in.Index) {
			v.reject("Bad access to protected <init> method", badProtected)
		}
		v.replace(t, owner)
	default:
		checking := badOperand
		if t.isObject() {
			checking = "Bad operand type when invoking <init>"
		}
		v.mismatch(checking, "Expecting to find unitialized object on stack", t, "an uninitialized object") // sic
	}
}

const badProtected = "Bad access to protected data"

// checkProtected checks that a protected member of a superclass in another package is used only on
// objects of the current class (JVMS §4.10.1.8).
func (v *verifier) checkProtected(in bytecode.Instruction, owner, receiver vtype) {
	if receiver == v.this || owner == v.this || !v.isProtectedElsewhere(owner, in.Index) {
		return
	}
	if owner == object && v.isArray(receiver) && v.pool.MemberName(in.Index) == "clone" {
		return // an array's clone is public
	}
	if receiver == object || !v.assignable(receiver, v.this) {
		v.mismatch(badProtected+" in "+in.Op.String(), badProtected, receiver, v.describe(v.this))
	}
}

func (v *verifier) isProtectedElsewhere(owner vtype, ref uint16) bool {
	for class := v.superclassNamed(owner); class != nil; class = class.Superclass() {
		_, name, descriptor := v.pool.MemberRef(ref)
		if access, ok := class.Declares(name, descriptor); ok {
			return access.Is(classfile.Protected) && !v.load(v.this).InSamePackage(class)
		}
	}
	return false
}

// superclassNamed returns the proper superclass of the current class that has t's name, or nil.
func (v *verifier) superclassNamed(t vtype) Class {
	name := v.named(t).name
	for _, super := range v.supers {
		if super.name == name {
			return super.class
		}
	}
	return nil
}
