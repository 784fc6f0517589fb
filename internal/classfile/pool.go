package classfile

import (
	"encoding/binary"

	"github.com/lungo-vm/lungo/internal/mem"
)

// Tag says what a constant-pool entry is.
type Tag uint8

// The tags of JVMS §4.4. TagInvalid stands for index 0, the slot after a long or a double,
// and any index beyond the pool.
const (
	TagInvalid            Tag = 0
	TagUtf8               Tag = 1
	TagInteger            Tag = 3
	TagFloat              Tag = 4
	TagLong               Tag = 5
	TagDouble             Tag = 6
	TagClass              Tag = 7
	TagString             Tag = 8
	TagFieldref           Tag = 9
	TagMethodref          Tag = 10
	TagInterfaceMethodref Tag = 11
	TagNameAndType        Tag = 12
	TagMethodHandle       Tag = 15
	TagMethodType         Tag = 16
	TagDynamic            Tag = 17
	TagInvokeDynamic      Tag = 18
	TagModule             Tag = 19
	TagPackage            Tag = 20
)

// tags has a row for each tag: its name, the bytes that an entry takes (for Utf8, without the
// text) and the major version that introduced it.
var tags = [...]struct {
	name        string
	size, since uint8
}{
	TagUtf8:               {"Utf8", 3, Java1},
	TagInteger:            {"Integer", 5, Java1},
	TagFloat:              {"Float", 5, Java1},
	TagLong:               {"Long", 9, Java1},
	TagDouble:             {"Double", 9, Java1},
	TagClass:              {"Class", 3, Java1},
	TagString:             {"String", 3, Java1},
	TagFieldref:           {"Fieldref", 5, Java1},
	TagMethodref:          {"Methodref", 5, Java1},
	TagInterfaceMethodref: {"InterfaceMethodref", 5, Java1},
	TagNameAndType:        {"NameAndType", 5, Java1},
	TagMethodHandle:       {"MethodHandle", 4, Java7},
	TagMethodType:         {"MethodType", 3, Java7},
	TagDynamic:            {"Dynamic", 5, Java11},
	TagInvokeDynamic:      {"InvokeDynamic", 5, Java7},
	TagModule:             {"Module", 3, Java9},
	TagPackage:            {"Package", 3, Java9},
}

func (t Tag) String() string {
	if int(t) >= len(tags) || tags[t].size == 0 {
		return "Invalid"
	}
	return tags[t].name
}

// RefKind is the behaviour of a method handle.
type RefKind uint8

// The reference kinds of JVMS §5.4.3.5.
const (
	RefGetField RefKind = iota + 1
	RefGetStatic
	RefPutField
	RefPutStatic
	RefInvokeVirtual
	RefInvokeStatic
	RefInvokeSpecial
	RefNewInvokeSpecial
	RefInvokeInterface
)

// Pool is a constant pool. Apart from Tag, each accessor requires an entry of the right kind.
type Pool struct {
	Data    []byte   // the whole class file
	Offsets []uint32 // where in Data each entry's tag is; 0 for an unusable index
}

// Len returns the constant_pool_count: one more than the highest index.
func (p *Pool) Len() int { return len(p.Offsets) }

// Tag returns the tag of entry i. Any index is allowed.
func (p *Pool) Tag(i uint16) Tag {
	if int(i) >= len(p.Offsets) || p.Offsets[i] == 0 {
		return TagInvalid
	}
	return Tag(p.Data[p.Offsets[i]])
}

// Bytes returns the entries as the class file has them.
func (p *Pool) Bytes() []byte {
	const start = 10 // after the magic number, the version and the count
	last := uint16(p.Len() - 1)
	if p.Offsets[last] == 0 {
		last--
	}
	size := 4
	switch p.Tag(last) {
	case TagUtf8:
		size = 2 + int(p.first(last))
	case TagLong, TagDouble:
		size = 8
	case TagClass, TagString, TagMethodType, TagModule, TagPackage:
		size = 2
	case TagMethodHandle:
		size = 3
	default:
	}
	return p.Data[start : int(p.Offsets[last])+1+size]
}

// first returns the 16 bits that follow the tag of entry i.
func (p *Pool) first(i uint16) uint16 { return u16(p.Data, int(p.Offsets[i])+1) }

// second returns the 16 bits after those that first returns.
func (p *Pool) second(i uint16) uint16 { return u16(p.Data, int(p.Offsets[i])+3) }

// Utf8 returns the text of a Utf8 entry, in modified UTF-8.
func (p *Pool) Utf8(i uint16) string {
	entry := p.Data[p.Offsets[i]:]
	return mem.String(entry[3 : 3+int(entry[1])<<8+int(entry[2])])
}

// ClassName returns the internal name in a Class entry, or the name in a Module or Package entry.
func (p *Pool) ClassName(i uint16) string { return p.Utf8(p.first(i)) }

// StringValue returns the text of a String entry, in modified UTF-8.
func (p *Pool) StringValue(i uint16) string { return p.Utf8(p.first(i)) }

// Bits32 returns the bits of an Integer or Float entry.
func (p *Pool) Bits32(i uint16) uint32 { return u32(p.Data, int(p.Offsets[i])+1) }

// Bits64 returns the bits of a Long or Double entry.
func (p *Pool) Bits64(i uint16) uint64 { return binary.BigEndian.Uint64(p.Data[p.Offsets[i]+1:]) }

// NameAndType returns the parts of a NameAndType entry.
func (p *Pool) NameAndType(i uint16) (name, descriptor string) {
	return p.Utf8(p.first(i)), p.Utf8(p.second(i))
}

// MemberRef returns the parts of a Fieldref, Methodref or InterfaceMethodref entry.
func (p *Pool) MemberRef(i uint16) (classIndex uint16, name, descriptor string) {
	name, descriptor = p.NameAndType(p.second(i))
	return p.first(i), name, descriptor
}

// MemberClass returns the index of the Class entry of a member reference.
func (p *Pool) MemberClass(i uint16) uint16 { return p.first(i) }

// MemberName returns the name in a member reference or in a Dynamic or InvokeDynamic entry.
func (p *Pool) MemberName(i uint16) string { return p.Utf8(p.first(p.second(i))) }

// DescriptorIndex returns the index of the Utf8 entry that holds the descriptor of a member
// reference or of a Dynamic or InvokeDynamic entry.
func (p *Pool) DescriptorIndex(i uint16) uint16 { return p.second(p.second(i)) }

// Descriptor returns the descriptor of a member reference or of a Dynamic or InvokeDynamic entry.
func (p *Pool) Descriptor(i uint16) string { return p.Utf8(p.DescriptorIndex(i)) }

// MethodHandle returns the kind of a MethodHandle entry and the index of its member reference.
func (p *Pool) MethodHandle(i uint16) (kind RefKind, ref uint16) {
	at := int(p.Offsets[i])
	return RefKind(p.Data[at+1]), u16(p.Data, at+2)
}

// MethodType returns the descriptor in a MethodType entry.
func (p *Pool) MethodType(i uint16) string { return p.Utf8(p.first(i)) }

// Dynamic returns the parts of a Dynamic or InvokeDynamic entry.
// bootstrap is an index into the BootstrapMethods attribute.
func (p *Pool) Dynamic(i uint16) (bootstrap uint16, name, descriptor string) { return p.MemberRef(i) }

// ConstantKind returns the kind of value that loading entry i gives, or Void if it is not loadable.
func (p *Pool) ConstantKind(i uint16) Kind {
	switch p.Tag(i) {
	case TagInteger:
		return Int
	case TagFloat:
		return Float
	case TagLong:
		return Long
	case TagDouble:
		return Double
	case TagClass, TagString, TagMethodHandle, TagMethodType:
		return Reference
	case TagDynamic:
		return KindOf(p.Descriptor(i))
	default:
		return Void
	}
}

func (p *Pool) optionalClassName(i uint16) string {
	if i == 0 {
		return ""
	}
	return p.ClassName(i)
}
