package classfile

import (
	"encoding/binary"
	"slices"
)

// place is a set of the kinds of thing that have attributes.
type place uint8

const (
	inClass place = 1 << iota
	inField
	inMethod
	inCode
	inComponent

	inDeclaration = inClass | inField | inMethod | inComponent
)

// attribute is a predefined attribute that the format check knows.
type attribute uint8

const (
	attrUnknown attribute = iota
	attrCode
	attrLineNumbers
	attrLocals
	attrStackMap
	attrLocalTypes
	attrSignature
	attrExceptions
	attrConstantValue
	attrSourceFile
	attrInnerClasses
	attrParameters
	attrSynthetic
	attrDeprecated
	attrEnclosingMethod
	attrBootstrapMethods
	attrNestHost
	attrNestMembers
	attrRecord
	attrPermitted
)

// predefined has the facts of JVMS tables 4.7-B and 4.7-C, commonest attribute first. Anywhere
// else, or in an older file, an attribute of the same name is ignored.
var predefined = [...]struct {
	name    string
	places  place
	since   uint16
	repeats bool
}{
	attrCode:             {"Code", inMethod, Java1, false},
	attrLineNumbers:      {"LineNumberTable", inCode, Java1, true},
	attrLocals:           {"LocalVariableTable", inCode, Java1, true},
	attrStackMap:         {"StackMapTable", inCode, Java6, false},
	attrLocalTypes:       {"LocalVariableTypeTable", inCode, Java5, true},
	attrSignature:        {"Signature", inDeclaration, Java5, false},
	attrExceptions:       {"Exceptions", inMethod, Java1, false},
	attrConstantValue:    {"ConstantValue", inField, Java1, false},
	attrSourceFile:       {"SourceFile", inClass, Java1, false},
	attrInnerClasses:     {"InnerClasses", inClass, Java1, false},
	attrParameters:       {"MethodParameters", inMethod, Java1, false},
	attrSynthetic:        {"Synthetic", inClass | inField | inMethod, Java1, true},
	attrDeprecated:       {"Deprecated", inClass | inField | inMethod, Java1, true},
	attrEnclosingMethod:  {"EnclosingMethod", inClass, Java5, false},
	attrBootstrapMethods: {"BootstrapMethods", inClass, Java7, false},
	attrNestHost:         {"NestHost", inClass, Java11, false},
	attrNestMembers:      {"NestMembers", inClass, Java11, false},
	attrRecord:           {"Record", inClass, Java16, false},
	attrPermitted:        {"PermittedSubclasses", inClass, Java17, false},
	// The bodies of the rest are not checked.
	{"RuntimeVisibleAnnotations", inDeclaration, Java5, false},
	{"RuntimeInvisibleAnnotations", inDeclaration, Java5, false},
	{"RuntimeVisibleTypeAnnotations", inDeclaration, Java5, false},
	{"RuntimeInvisibleTypeAnnotations", inDeclaration, Java5, false},
	{"RuntimeVisibleParameterAnnotations", inMethod, Java5, false},
	{"RuntimeInvisibleParameterAnnotations", inMethod, Java5, false},
	{"AnnotationDefault", inMethod, Java5, false},
	{"SourceDebugExtension", inClass, Java1, false},
}

// placeWords has the ways in which HotSpot's messages speak of each place.
var placeWords = [...]struct{ badName, owner, noun, badSignatureLength string }{
	inClass:     {"Attribute name has bad constant pool index %d", "", "classfile", "Wrong Signature attribute length %d"},
	inField:     {"Invalid field attribute index %d", " for field", "field", "Wrong size %d for field's Signature attribute"},
	inMethod:    {"Invalid method attribute name index %d", " for method", "method", "Invalid Signature attribute length %d"},
	inCode:      {badName: "Invalid code attribute name index %d"},
	inComponent: {"Invalid Record attribute name index %d", " for Record component", "", "Invalid Signature attribute length %d in Record component"},
}

type attributeSet uint32

func (s attributeSet) has(a attribute) bool { return s>>a&1 != 0 }

// recognize says which attribute the name at the front of a table entry stands for in a place.
func (c *checker) recognize(entry []byte, where place) attribute {
	c.expect(u16(entry, 0), TagUtf8, placeWords[where].badName)
	name := c.Pool.Utf8(u16(entry, 0))
	for a := range predefined {
		if row := &predefined[a]; row.places&where != 0 && row.name == name && c.Major >= row.since {
			return attribute(a)
		}
	}
	return attrUnknown
}

// eachAttribute calls visit for the predefined attributes in a table, and returns which it saw.
func (c *checker) eachAttribute(table Attributes, where place, visit func(attribute, []byte)) (seen attributeSet) {
	for rest := table[2:]; len(rest) > 0; {
		a, end := c.recognize(rest, where), 6+int(u32(rest, 2))
		if a != attrUnknown {
			if row := &predefined[a]; seen.has(a) && !row.repeats {
				c.repeated(a, where)
			}
			seen |= 1 << a
			visit(a, rest[6:end])
		}
		rest = rest[end:]
	}
	return seen
}

func (c *checker) repeated(a attribute, where place) {
	switch a {
	case attrConstantValue:
		// It is an error only for a static field, and checkAttributes knows which that is.
	case attrCode, attrExceptions, attrParameters:
		c.fail("Multiple %s attributes", predefined[a].name)
	default:
		c.fail("Multiple %s attributes%s", predefined[a].name, placeWords[where].owner)
	}
}

// checkAttributes checks the attributes of a field, a method or a record component.
func (c *checker) checkAttributes(table Attributes, where place, m *Member) attributeSet {
	hasValue := false
	return c.eachAttribute(table, where, func(a attribute, body []byte) {
		switch a {
		case attrCode:
			c.checkCode(m, body)
		case attrExceptions:
			c.checkClassList(body, "Exception name has bad type at constant pool %d", "Exceptions attribute has wrong length")
		case attrConstantValue:
			if !m.Access.Is(Static) {
				return
			}
			if hasValue {
				c.fail("Duplicate ConstantValue attribute")
			}
			hasValue = true
			c.checkConstantValue(m, body)
		case attrParameters:
			if len(body) == 0 || len(body) != 1+4*int(body[0]) {
				panic(formatError("Invalid MethodParameters method attribute length %d in class file", len(body)))
			}
		default:
			c.checkCommon(a, body, where)
		}
	})
}

// checkCommon checks the attributes that several kinds of declaration can have.
func (c *checker) checkCommon(a attribute, body []byte, where place) {
	switch {
	case a == attrSignature && len(body) != 2:
		c.fail(placeWords[where].badSignatureLength, len(body))
	case a == attrSignature && where == inClass:
		c.expect(u16(body, 0), TagUtf8, "Invalid constant pool index %d in Signature attribute")
	case a == attrSignature:
		c.expect(u16(body, 0), TagUtf8, "Invalid Signature attribute at constant pool index %d")
	case (a == attrSynthetic || a == attrDeprecated) && len(body) != 0:
		c.fail("Invalid %s %s attribute length %d", predefined[a].name, placeWords[where].noun, len(body))
	}
}

// isTable reports whether body is exactly a count and that many rows of the given size.
func isTable(body []byte, rowSize int) bool {
	return len(body) >= 2 && len(body) == 2+rowSize*int(u16(body, 0))
}

func (c *checker) checkClassList(body []byte, badClass, badLength string) {
	if !isTable(body, 2) {
		c.fail("%s", badLength)
	}
	for class := range Indexes(body[2:]).All() {
		c.expect(class, TagClass, badClass)
	}
}

func (c *checker) checkConstantValue(field *Member, body []byte) {
	if len(body) != 2 {
		c.fail("Invalid ConstantValue field attribute length %d", len(body))
	}
	i := u16(body, 0)
	if i == 0 || int(i) >= c.Pool.Len() {
		c.fail("Bad initial value index %d in ConstantValue attribute", i)
	}
	wanted := [...]Tag{
		Boolean: TagInteger, Byte: TagInteger, Char: TagInteger, Short: TagInteger, Int: TagInteger,
		Float: TagFloat, Long: TagLong, Double: TagDouble, Reference: TagString,
	}[KindOf(field.Descriptor)]
	switch {
	case field.Descriptor[0] == '[':
		c.fail("Unable to set initial value %d", i)
	case wanted == TagString && (c.Pool.Tag(i) != wanted || field.Descriptor != "Ljava/lang/String;"):
		c.fail("Bad string initial value")
	case c.Pool.Tag(i) != wanted:
		c.fail("Inconsistent constant value type")
	}
}

const maxCodeLength = 65535

func (c *checker) checkCode(m *Member, body []byte) {
	if m.Access.Is(Native | Abstract) {
		c.fail("Code attribute in native or abstract methods")
	}
	if len(body) < 8 {
		c.fail("Code segment has wrong length")
	}
	if int(u16(body, 2)) < m.argumentSlots() {
		c.fail("Arguments can't fit into locals")
	}
	length := int(u32(body, 4))
	if length == 0 || length > maxCodeLength {
		c.fail("Invalid method Code length %d", length)
	}
	if end := 8 + length; end+2 > len(body) || skipAttributes(body, end+2+8*int(u16(body, end))) != len(body) {
		c.fail("Code segment has wrong length")
	}
	code := readCode(body)
	for i := range code.Handlers.Len() {
		switch h := code.Handlers.At(i); {
		case h.Start >= h.End || int(h.End) > length:
			c.fail("Illegal exception table range")
		case int(h.Target) >= length:
			c.fail("Illegal exception table handler")
		case h.CatchType != 0 && c.Pool.Tag(h.CatchType) != TagClass:
			c.fail("Catch type in exception table has bad constant type")
		}
	}
	c.keys, c.moreKeys = c.keys[:0], c.moreKeys[:0]
	c.eachAttribute(code.Attributes, inCode, func(a attribute, body []byte) {
		switch a {
		case attrLineNumbers:
			c.checkLineNumbers(&code, body)
		case attrLocals:
			c.keys = c.checkLocals(&code, a, body, c.keys)
		case attrLocalTypes:
			c.moreKeys = c.checkLocals(&code, a, body, c.moreKeys)
		}
	})
	if len(c.keys) > 0 && c.Major >= Java5 {
		c.matchLocals(c.keys, c.moreKeys)
	}
}

func (c *checker) checkLineNumbers(code *Code, body []byte) {
	if !isTable(body, 4) {
		c.fail("LineNumberTable attribute has wrong length")
	}
	for at := 2; at < len(body); at += 4 {
		if int(u16(body, at)) >= len(code.Bytes) {
			c.fail("Invalid pc in LineNumberTable")
		}
	}
}

// checkLocals checks a table of local variables, and appends to keys what identifies each:
// its range, its slot and, in the low 16 bits, its name.
func (c *checker) checkLocals(code *Code, a attribute, body []byte, keys []uint64) []uint64 {
	table := predefined[a].name
	if !isTable(body, 10) {
		c.fail("%s has wrong length", table)
	}
	for at := 2; at < len(body); at += 10 {
		v := readLocalVariable(body[at:])
		switch {
		case int(v.Start) >= len(code.Bytes):
			c.fail("Invalid start_pc %d in %s", v.Start, table)
		case int(v.Start)+int(v.Length) > len(code.Bytes):
			c.fail("Invalid length %d in %s", v.Length, table)
		case c.Pool.Tag(v.Name) != TagUtf8:
			c.fail("Name index %d in %s has bad constant type", v.Name, table)
		case c.Pool.Tag(v.Descriptor) != TagUtf8:
			c.fail("Signature index %d in %s has bad constant type", v.Descriptor, table)
		}
		slots := 1
		if a == attrLocals {
			c.checkVariable(v.Name, v.Descriptor)
			slots = KindOf(c.Pool.Utf8(v.Descriptor)).Slots()
		} else {
			c.checkFieldName(c.Pool.Utf8(v.Name))
		}
		if int(v.Slot)+slots > int(code.MaxLocals) {
			c.fail("Invalid index %d in %s", v.Slot, table)
		}
		keys = append(keys, uint64(v.Start)<<48|uint64(v.Length)<<32|uint64(v.Slot)<<16|uint64(v.Name))
	}
	return keys
}

// repeatedKey sorts keys and returns one that occurs twice.
func repeatedKey(keys []uint64) (key uint64, ok bool) {
	slices.Sort(keys)
	for i := 1; i < len(keys); i++ {
		if keys[i-1] == keys[i] {
			return keys[i], true
		}
	}
	return 0, false
}

func (c *checker) matchLocals(locals, generic []uint64) {
	if key, ok := repeatedKey(locals); ok {
		c.fail("Duplicated LocalVariableTable attribute entry for '%s'", c.Pool.Utf8(uint16(key)))
	}
	for _, key := range generic {
		if _, ok := slices.BinarySearch(locals, key); !ok {
			panic(formatError("LVTT entry for '%s' in class file %s does not match any LVT entry", c.Pool.Utf8(uint16(key)), c.name))
		}
	}
	if key, ok := repeatedKey(generic); ok {
		c.fail("Duplicated LocalVariableTypeTable attribute entry for '%s'", c.Pool.Utf8(uint16(key)))
	}
}

func (c *checker) checkClassAttributes() {
	var nest attribute
	seen := c.eachAttribute(c.Attributes, inClass, func(a attribute, body []byte) {
		if a == attrNestHost || a == attrNestMembers {
			if nest != attrUnknown {
				c.fail("Conflicting %s and %s attributes", predefined[nest].name, predefined[a].name)
			}
			nest = a
		}
		c.checkClassAttribute(a, body)
	})
	if c.bootstraps > 0 && !seen.has(attrBootstrapMethods) {
		c.fail("Missing BootstrapMethods attribute")
	}
}

func (c *checker) checkClassAttribute(a attribute, body []byte) {
	if (a == attrSourceFile || a == attrNestHost) && len(body) != 2 {
		c.fail("Wrong %s attribute length", predefined[a].name)
	}
	switch a {
	case attrSourceFile:
		c.expect(u16(body, 0), TagUtf8, "Invalid SourceFile attribute at constant pool index %d")
	case attrNestHost:
		c.expect(u16(body, 0), TagClass, "Nest-host class_info_index %d has bad constant type")
	case attrNestMembers:
		c.checkClassList(body, "Nest member class_info_index %d has bad constant type", "Wrong NestMembers attribute length")
	case attrPermitted:
		if c.Access.Is(Final) {
			panic(formatError("PermittedSubclasses attribute in final class file %s", c.name))
		}
		c.checkClassList(body, "Permitted subclass class_info_index %d has bad constant type", "Wrong PermittedSubclasses attribute length")
	case attrInnerClasses:
		c.checkInnerClasses(body)
	case attrEnclosingMethod:
		c.checkEnclosingMethod(body)
	case attrBootstrapMethods:
		c.checkBootstrapMethods(body)
	case attrRecord:
		c.checkRecord(body)
	default:
		c.checkCommon(a, body, inClass)
	}
}

func (c *checker) checkInnerClasses(body []byte) {
	if !isTable(body, 8) && (c.Major >= Java5 || len(body) < 2 || len(body) < 2+8*int(u16(body, 0))) {
		c.fail("Wrong InnerClasses attribute length")
	}
	c.keys = c.keys[:0]
	for i := range int(u16(body, 0)) {
		row := innerClassAt(body, i)
		c.expect(row.Inner, TagClass, "inner_class_info_index %d has bad constant type")
		if row.Outer != 0 {
			c.expect(row.Outer, TagClass, "outer_class_info_index %d has bad constant type")
			if c.Pool.ClassName(row.Outer)[0] == '[' {
				c.fail("Outer class is an array class")
			}
		}
		if row.Name != 0 {
			c.expect(row.Name, TagUtf8, "inner_name_index %d has bad constant type")
		}
		if row.Inner == row.Outer {
			c.fail("Class is both outer and inner class")
		}
		c.checkClassFlags(row.Access, innerClassFlags)
		c.keys = append(c.keys, binary.BigEndian.Uint64(body[2+8*i:]))
	}
	if _, ok := repeatedKey(c.keys); ok && c.Major >= Java5 {
		c.fail("Duplicate entry in InnerClasses attribute")
	}
}

func (c *checker) checkEnclosingMethod(body []byte) {
	switch {
	case len(body) != 4:
		c.fail("Wrong EnclosingMethod attribute length %d", len(body))
	case u16(body, 0) == 0:
		c.fail("Invalid class index in EnclosingMethod attribute")
	case c.Pool.Tag(u16(body, 0)) != TagClass:
		c.fail("Invalid or out-of-bounds class index in EnclosingMethod attribute")
	case u16(body, 2) != 0 && c.Pool.Tag(u16(body, 2)) != TagNameAndType:
		c.fail("Invalid or out-of-bounds method index in EnclosingMethod attribute")
	}
}

func (c *checker) checkBootstrapMethods(body []byte) {
	if len(body) < 2 {
		c.fail("Invalid BootstrapMethods attribute length %d", len(body))
	}
	if int(u16(body, 0)) < c.bootstraps {
		c.fail("Short length on BootstrapMethods")
	}
	rest := body[2:]
	for range u16(body, 0) {
		if len(rest) < 4 || len(rest) < 4+2*int(u16(rest, 2)) {
			c.fail("Invalid BootstrapMethods num_bootstrap_methods or num_bootstrap_arguments value")
		}
		row := BootstrapMethods(rest).At(0)
		c.expect(row.Handle, TagMethodHandle, "bootstrap_method_index %d has bad constant type")
		for argument := range row.Arguments.All() {
			if c.Pool.ConstantKind(argument) == Void {
				c.fail("argument_index %d has bad constant type", argument)
			}
		}
		rest = rest[4+len(row.Arguments):]
	}
	if len(rest) != 0 {
		c.fail("Bad length on BootstrapMethods")
	}
}

func (c *checker) checkRecord(body []byte) {
	at := 2
	for range index(body, len(body) >= 2) {
		end := skipAttributes(body, at+4)
		if end < 0 {
			c.fail("Record attribute has wrong length")
		}
		c.expect(u16(body, at), TagUtf8, "Invalid constant pool index %d for name in Record attribute")
		c.expect(u16(body, at+2), TagUtf8, "Invalid constant pool index %d for descriptor in Record attribute")
		c.checkVariable(u16(body, at), u16(body, at+2))
		c.checkAttributes(body[at+4:end], inComponent, nil)
		at = end
	}
	if at != len(body) {
		c.fail("Record attribute has wrong length")
	}
}
