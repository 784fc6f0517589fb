package classfile

import (
	"encoding/binary"
	"strings"
)

// checkPool checks the constant pool in three passes, each of which may rely on the one before.
func (c *checker) checkPool() {
	p := &c.Pool
	c.fieldTypes = make([]bool, p.Len())
	for i := range uint16(p.Len()) {
		switch tag := p.Tag(i); {
		case tag == TagUtf8:
			start := int(p.Offsets[i]) + 3
			if text := p.Data[start : start+int(p.first(i))]; !isModifiedUTF8(text, c.Major < Java4) {
				c.fail("Illegal UTF8 string in constant pool")
			}
		case tag >= TagModule:
			// This is no class, but a module descriptor has its own error, which waits for the flags.
			if c.moduleConstant = tag; c.Major < Java9 {
				c.fail("Unknown constant tag %d", tag)
			}
		case c.Major < uint16(tags[tag].since):
			c.fail("Class file version does not support constant tag %d", tag)
		}
	}
	if c.moduleConstant != 0 {
		return
	}
	for i := range uint16(p.Len()) {
		c.checkLinks(i)
	}
	for i := range uint16(p.Len()) {
		c.checkMeaning(i)
	}
}

// isModifiedUTF8 checks text against JVMS §4.4.7. Old compilers wrote needlessly long forms.
func isModifiedUTF8(text []byte, allowOverlong bool) bool {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	for len(text) >= 8 {
		// Subtracting 1 from each byte sets the high bit of a zero.
		if word := binary.LittleEndian.Uint64(text); (word|(word-ones))&highBits != 0 {
			break
		}
		text = text[8:]
	}
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case b-1 < 0x7F:
		case b>>5 == 0b110 && i+1 < len(text) && text[i+1]>>6 == 0b10:
			isNUL := b == 0xC0 && text[i+1] == 0x80
			if i++; b < 0xC2 && !isNUL && !allowOverlong {
				return false
			}
		case b>>4 == 0b1110 && i+2 < len(text) && text[i+1]>>6 == 0b10 && text[i+2]>>6 == 0b10:
			if b == 0xE0 && text[i+1] < 0xA0 && !allowOverlong {
				return false
			}
			i += 2
		default:
			return false
		}
	}
	return true
}

const badIndex = "Invalid constant pool index %d"

// checkLinks checks that entry i refers to entries of the right kinds.
func (c *checker) checkLinks(i uint16) {
	switch p := &c.Pool; p.Tag(i) {
	case TagClass, TagString, TagMethodType:
		c.expect(p.first(i), TagUtf8, badIndex)
	case TagFieldref, TagMethodref, TagInterfaceMethodref:
		c.expect(p.first(i), TagClass, badIndex)
		c.expect(p.second(i), TagNameAndType, badIndex)
	case TagNameAndType:
		c.expect(p.first(i), TagUtf8, badIndex)
		c.expect(p.second(i), TagUtf8, badIndex)
	case TagDynamic, TagInvokeDynamic:
		c.expect(p.second(i), TagNameAndType, badIndex)
		c.bootstraps = max(c.bootstraps, int(p.first(i))+1)
	case TagMethodHandle:
		c.checkHandleLink(i)
	}
}

func (c *checker) checkHandleLink(i uint16) {
	kind, ref := c.Pool.MethodHandle(i)
	if ref == 0 || int(ref) >= c.Pool.Len() {
		c.fail(badIndex, ref)
	}
	tag, what := TagMethodref, "a method"
	switch kind {
	case RefGetField, RefGetStatic, RefPutField, RefPutStatic:
		tag, what = TagFieldref, "a field"
	case RefInvokeVirtual, RefNewInvokeSpecial:
	case RefInvokeStatic, RefInvokeSpecial:
		if c.Major >= Java8 && c.Pool.Tag(ref) == TagInterfaceMethodref {
			return
		}
	case RefInvokeInterface:
		tag, what = TagInterfaceMethodref, "an interface method"
	default:
		c.fail("Bad method handle kind at constant pool index %d", i)
	}
	if c.Pool.Tag(ref) != tag {
		panic(formatError(badIndex+" in class file %s (not %s)", ref, c.name, what))
	}
}

// checkMeaning checks the names and descriptors that entry i refers to.
func (c *checker) checkMeaning(i uint16) {
	switch p := &c.Pool; p.Tag(i) {
	case TagClass:
		c.checkClassName(p.ClassName(i))
	case TagNameAndType:
		c.checkNameAndType(i)
	case TagFieldref:
		c.checkSort(i, "Field")
	case TagDynamic:
		c.checkSort(i, "CONSTANT_Dynamic")
	case TagInterfaceMethodref, TagInvokeDynamic:
		c.checkSort(i, "Method")
	case TagMethodref:
		c.checkSort(i, "Method")
		if _, name, _ := p.MemberRef(i); strings.HasPrefix(name, "<") && name != "<init>" {
			c.fail("Bad method name at constant pool index %d", p.first(p.second(i)))
		}
	case TagMethodType:
		c.checkMethodDescriptor("", p.MethodType(i))
	case TagMethodHandle:
		kind, ref := p.MethodHandle(i)
		_, name, _ := p.MemberRef(ref)
		if kind == RefNewInvokeSpecial && name != "<init>" {
			c.fail("Bad constructor name at constant pool index %d", p.first(p.second(ref)))
		}
		if kind >= RefInvokeVirtual && kind != RefNewInvokeSpecial && name == "<init>" {
			c.fail("Bad method name at constant pool index %d", p.first(p.second(ref)))
		}
	}
}

func (c *checker) checkNameAndType(i uint16) {
	p := &c.Pool
	for _, part := range [...]uint16{p.second(i), p.first(i)} {
		if p.first(part) == 0 {
			panic(formatError("Illegal zero length constant pool entry at %d in class %s", part, c.name))
		}
	}
	if name, descriptor := p.NameAndType(i); descriptor[0] == '(' {
		c.checkMethodName(name)
		c.checkMethodDescriptor(name, descriptor)
	} else {
		c.checkVariable(p.first(i), p.second(i))
	}
}

// checkSort checks that a reference has a method descriptor if and only if it is to a method.
func (c *checker) checkSort(i uint16, what string) {
	if descriptor := c.Pool.Descriptor(i); strings.HasPrefix(descriptor, "(") != (what == "Method") {
		_, name, _ := c.Pool.MemberRef(i)
		c.badDescriptor(what, name, descriptor)
	}
}

// checkVariable checks the Utf8 entries for the name and the descriptor of a field or a local.
func (c *checker) checkVariable(name, descriptor uint16) {
	c.checkFieldName(c.Pool.Utf8(name))
	if !c.fieldTypes[descriptor] && !IsFieldDescriptor(c.Pool.Utf8(descriptor)) {
		c.badDescriptor("Field", c.Pool.Utf8(name), c.Pool.Utf8(descriptor))
	}
	c.fieldTypes[descriptor] = true
}

func (c *checker) checkClassName(name string) {
	if strings.HasPrefix(name, "[") {
		if IsFieldDescriptor(name) {
			return
		}
		c.explainDescriptor(name)
	} else if c.lenient(name) || IsClassName(name) {
		return
	}
	c.fail(`Illegal class name "%s"`, name)
}

func (c *checker) lenient(name string) bool { return c.options.LenientNames && name != "" }

func (c *checker) checkFieldName(name string) {
	if !c.lenient(name) && !IsFieldName(name) {
		panic(formatError(`Illegal field name "%s" in class %s`, name, c.name))
	}
}

func (c *checker) checkMethodName(name string) {
	if !c.lenient(name) && !IsMethodName(name) {
		panic(formatError(`Illegal method name "%s" in class %s`, name, c.name))
	}
}

func (c *checker) checkMethodDescriptor(name, descriptor string) {
	legal := IsMethodDescriptor(descriptor)
	if legal && strings.HasPrefix(name, "<") {
		legal = ReturnType(descriptor) == "V" && (name != "<clinit>" || c.Major < Java7 || descriptor == "()V")
	}
	if !legal {
		c.badDescriptor("Method", name, descriptor)
	}
}

func (c *checker) badDescriptor(what, name, descriptor string) {
	if isMethod := strings.HasPrefix(descriptor, "("); isMethod == (what == "Method") {
		rest := strings.TrimPrefix(descriptor, "(")
		for n := fieldTypeLength(rest); isMethod && n > 0; n = fieldTypeLength(rest) {
			rest = rest[n:]
		}
		if isMethod {
			rest = strings.TrimPrefix(rest, ")")
		}
		c.explainDescriptor(rest)
	}
	panic(formatError(`%s "%s" in class %s has illegal signature "%s"`, what, name, c.name, descriptor))
}

// explainDescriptor reports the faults at the start of a descriptor that have messages of their own.
func (c *checker) explainDescriptor(s string) {
	element := strings.TrimLeft(s, "[")
	if len(s)-len(element) > MaxDimensions {
		c.fail("Array type descriptor has more than 255 dimensions")
	}
	if name, _, ok := strings.Cut(element, ";"); ok && strings.HasPrefix(name, "L") && !IsClassName(name[1:]) && c.Major >= Java5 {
		c.fail("Class name is empty or contains illegal character in descriptor")
	}
}
