package verify

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/classfile"
)

// tagSet is a set of constant-pool tags.
type tagSet uint32

const (
	classTag     tagSet = 1 << classfile.TagClass
	methodTag    tagSet = 1 << classfile.TagMethodref
	interfaceTag tagSet = 1 << classfile.TagInterfaceMethodref
	wideTags     tagSet = 1<<classfile.TagLong | 1<<classfile.TagDouble | 1<<classfile.TagDynamic
	narrowTags   tagSet = 1<<classfile.TagInteger | 1<<classfile.TagFloat | 1<<classfile.TagString | classTag |
		1<<classfile.TagMethodHandle | 1<<classfile.TagMethodType | 1<<classfile.TagDynamic
)

func (v *verifier) expectTag(i uint16, allowed tagSet) {
	if allowed>>v.pool.Tag(i)&1 != 0 {
		return
	}
	if i == 0 || int(i) >= v.pool.Len() {
		v.reject(fmt.Sprintf("Illegal constant pool index %d in class %s", i, v.externalName()), "Illegal constant pool index")
	}
	v.reject(fmt.Sprintf("Illegal type at constant pool entry %d in class %s", i, v.externalName()), "Illegal type in constant pool")
}

func (v *verifier) externalName() string { return classfile.ExternalName(v.file.Name()) }

// checkOperands checks the static constraints (JVMS §4.9.1) on the instruction at v.bci,
// other than those on locals and on branch targets.
func (v *verifier) checkOperands(in bytecode.Instruction) {
	switch in.Op {
	case bytecode.Ldc, bytecode.LdcW, bytecode.Ldc2W:
		v.checkConstant(in)
	case bytecode.Getstatic, bytecode.Putstatic, bytecode.Getfield, bytecode.Putfield:
		v.expectTag(in.Index, 1<<classfile.TagFieldref)
	case bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokestatic, bytecode.Invokeinterface, bytecode.Invokedynamic:
		v.checkCall(in)
	case bytecode.Checkcast, bytecode.Instanceof:
		v.expectTag(in.Index, classTag)
	case bytecode.New:
		if v.expectTag(in.Index, classTag); v.dimensions(in.Index) > 0 {
			v.reject("Illegal new instruction", "Illegal creation of multi-dimensional array")
		}
	case bytecode.Newarray:
		if bytecode.ArrayKind(in.Value) == classfile.Void {
			v.reject("Illegal newarray instruction", "Bad type passed to newarray")
		}
	case bytecode.Anewarray:
		if v.expectTag(in.Index, classTag); v.dimensions(in.Index) >= classfile.MaxDimensions {
			v.reject("Illegal anewarray instruction, array has more than 255 dimensions", "Array with too many dimensions")
		}
	case bytecode.Multianewarray:
		const inferring = "Illegal dimension argument"
		if v.expectTag(in.Index, classTag); v.dimensions(in.Index) == 0 {
			v.reject("Illegal constant pool index in multianewarray instruction", inferring)
		}
		if in.Value == 0 || int(in.Value) > v.dimensions(in.Index) {
			v.reject(fmt.Sprint("Illegal dimension in multianewarray instruction: ", in.Value), inferring)
		}
	case bytecode.Tableswitch, bytecode.Lookupswitch:
		v.checkSwitch()
	}
}

func (v *verifier) dimensions(class uint16) int {
	name := v.pool.ClassName(class)
	return len(name) - len(strings.TrimLeft(name, "["))
}

func (v *verifier) checkConstant(in bytecode.Instruction) {
	allowed, slots := narrowTags, 1
	if in.Op == bytecode.Ldc2W {
		allowed, slots = wideTags, 2
	} else if v.file.Major < classfile.Java5 {
		allowed &^= classTag
	}
	if v.expectTag(in.Index, allowed); v.pool.ConstantKind(in.Index).Slots() != slots {
		v.expectTag(in.Index, 0)
	}
}

func (v *verifier) checkCall(in bytecode.Instruction) {
	allowed, code := methodTag, v.code.Bytes[v.bci:]
	switch {
	case in.Op == bytecode.Invokeinterface:
		allowed = interfaceTag
	case in.Op == bytecode.Invokedynamic:
		if allowed = 1 << classfile.TagInvokeDynamic; v.inferring {
			v.fail("invokedynamic bytecode is not supported in this class file version")
		}
	case in.Op != bytecode.Invokevirtual && v.file.Major >= classfile.Java8:
		allowed |= interfaceTag
	}
	v.expectTag(in.Index, allowed)
	switch in.Op {
	case bytecode.Invokeinterface:
		if parameters, _ := v.signatureAt(in.Index); int(in.Value) != len(parameters)+1 {
			v.reject("Inconsistent args count operand in invokeinterface", "Inconsistent args_size for invokeinterface")
		}
		if code[4] != 0 {
			v.fail("Fourth operand byte of invokeinterface must be zero")
		}
	case bytecode.Invokedynamic:
		if code[3] != 0 || code[4] != 0 {
			v.fail("Third and fourth operand bytes of invokedynamic must be zero")
		}
	}
	const internal = "Illegal call to internal method"
	switch name := v.pool.MemberName(in.Index); {
	case name[0] != '<':
	case name != "<init>":
		v.fail(internal)
	case in.Op != bytecode.Invokespecial:
		v.reject(internal, "Must call initializers using invokespecial")
	}
}

func (v *verifier) checkSwitch() {
	padding := v.code.Bytes[v.bci+1 : (v.bci+4)&^3]
	if v.file.Major < classfile.Java7 && slices.ContainsFunc(padding, func(b byte) bool { return b != 0 }) {
		v.reject("Nonzero padding byte in lookupswitch or tableswitch", "Non zero padding bytes in switch")
	}
	s := bytecode.SwitchAt(v.code.Bytes, v.bci)
	for i := 1; i < s.Len(); i++ {
		previous, _ := s.Case(i - 1)
		if key, _ := s.Case(i); key <= previous {
			v.reject("Bad lookupswitch instruction", "Unsorted lookup switch")
		}
	}
}
