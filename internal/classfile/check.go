package classfile

import (
	"cmp"
	"fmt"
	"slices"
)

// Options says what [Check] accepts.
type Options struct {
	// MaxMajor is the highest major version that the class library supports.
	MaxMajor uint16
	// Preview allows classes that use the preview features of that version.
	Preview bool
	// Name is the internal name that the class must have, or "" if any will do.
	Name string
	// LenientNames allows class, field and method names that JVMS §4.2 forbids.
	// HotSpot does so for the boot and platform loaders, and with verification off.
	LenientNames bool
}

// ParseChecked is [Parse] and then [Check], except that an unsupported version is reported
// even if the rest of the file is in a format that Parse does not know.
func ParseChecked(data []byte, options Options) (*File, error) {
	return new(Parser).ParseChecked(data, options)
}

// ParseChecked is like the function [ParseChecked], with a result that lasts as that of [Parser.Parse].
func (p *Parser) ParseChecked(data []byte, options Options) (*File, error) {
	if len(data) >= 8 && u32(data, 0) == Magic {
		if err := checkVersion(u16(data, 6), u16(data, 4), options); err != nil {
			return nil, err
		}
	}
	p.Name = options.Name
	f, err := p.Parse(data)
	if err != nil {
		return nil, err
	}
	return f, Check(f, options)
}

// Check makes the format checks of JVMS §4.1 to §4.8, and reports a fault as HotSpot does.
// It also brings the access flags in f to what they mean: it clears undefined bits, makes an old
// interface abstract, and makes an old <clinit> static.
//
// Afterwards every pool entry may be read as what its tag says, and every attribute reader may be
// used on the kind of table in which its attribute belongs.
func Check(f *File, options Options) (err error) {
	if err := checkVersion(f.Major, f.Minor, options); err != nil {
		return err
	}
	defer Catch(&err)
	c := checker{File: f, options: options, name: cmp.Or(options.Name, unknownName)}
	c.checkPool()
	c.checkHeader()
	for i := range f.Fields {
		c.checkField(&f.Fields[i])
	}
	c.checkDistinct(f.Fields, "field")
	for i := range f.Methods {
		c.checkMethod(&f.Methods[i])
	}
	c.checkDistinct(f.Methods, "method")
	c.checkClassAttributes()
	return nil
}

// Catch must be deferred. It turns a panic with an *[Error] into a result, so that the format
// checker and the verifier, which are hundreds of nested conditions, can give up from any depth.
func Catch(result *error) {
	switch thrown := recover().(type) {
	case nil:
	case *Error:
		*result = thrown
	default:
		panic(thrown)
	}
}

func checkVersion(major, minor uint16, options Options) error {
	name := cmp.Or(options.Name, unknownName)
	unsupported := func(format string, args ...any) error {
		version := fmt.Sprintf("(class file version %d.%d)", major, minor)
		return &Error{UnsupportedClassVersionError, fmt.Sprintf(format, append([]any{name, version}, args...)...)}
	}
	switch {
	case major < Java1:
		return unsupported("%s %s was compiled with an invalid major version")
	case major > options.MaxMajor:
		return unsupported("%s has been compiled by a more recent version of the Java Runtime %s, "+
			"this version of the Java Runtime only recognizes class file versions up to %d.0", options.MaxMajor)
	case major < Java12 || minor == 0:
		return nil
	case minor != PreviewMinor:
		return unsupported("%s %s was compiled with an invalid non-zero minor version")
	case major != options.MaxMajor:
		return unsupported("%s %s was compiled with preview features that are unsupported. "+
			"This version of the Java Runtime only recognizes preview features for class file version %d.%d", options.MaxMajor, PreviewMinor)
	case !options.Preview:
		return unsupported("Preview features are not enabled for %s %s. Try running with '--enable-preview'")
	}
	return nil
}

type checker struct {
	*File
	options        Options
	name           string   // of the class, for messages
	bootstraps     int      // how many bootstrap methods the pool needs
	moduleConstant Tag      // the tag of a Module or Package entry, if there is one
	fieldTypes     []bool   // by pool index: known to be a field descriptor
	keys, moreKeys []uint64 // scratch, for finding duplicates
}

// fail reports a fault whose message ends in the usual way.
func (c *checker) fail(format string, args ...any) {
	panic(formatError("%s in class file %s", fmt.Sprintf(format, args...), c.name))
}

// expect fails unless entry i has the given tag. The format has one verb, for the index.
func (c *checker) expect(i uint16, tag Tag, format string) {
	if c.Pool.Tag(i) != tag {
		c.fail(format, i)
	}
}

// The access flags that are defined for each kind of thing.
const (
	classFlags      = Public | Final | Super | Interface | Abstract | Synthetic | Annotation | Enum
	innerClassFlags = classFlags | Private | Protected | Static
	fieldFlags      = Public | Private | Protected | Static | Final | Volatile | Transient | Synthetic | Enum
	methodFlags     = Public | Private | Protected | Static | Final | Synchronized | Bridge | Varargs | Native | Abstract | Strict | Synthetic
)

const objectName = "java/lang/Object"

func (c *checker) checkHeader() {
	c.Access = c.checkClassFlags(c.Access, classFlags)
	if c.moduleConstant != 0 {
		c.fail("Unknown constant tag %d", c.moduleConstant)
	}
	c.expect(c.This, TagClass, "Invalid this class index %d in constant pool")
	name := c.Name()
	if name[0] == '[' {
		c.fail("Bad class name")
	}
	if expected := c.options.Name; expected != "" && expected != name {
		panic(&Error{NoClassDefFoundError, expected + " (wrong name: " + name + ")"})
	}
	c.name = name
	if c.Super != 0 || name != objectName {
		c.expect(c.Super, TagClass, "Invalid superclass index %d")
		if c.SuperName()[0] == '[' {
			c.fail("Bad superclass name")
		}
	}
	if c.Access.Is(Interface) && c.SuperName() != objectName {
		c.fail("Interfaces must have java.lang.Object as superclass")
	}
	interfaces := make([]Member, 0, 8)
	for _, i := range c.Interfaces {
		c.expect(i, TagClass, "Interface name has bad constant pool index %d")
		if name == objectName {
			c.fail("java.lang.Object cannot implement an interface")
		}
		if c.Pool.ClassName(i)[0] == '[' {
			c.fail("Bad interface name")
		}
		interfaces = append(interfaces, Member{Name: c.Pool.ClassName(i)})
	}
	if i := c.findDuplicate(interfaces); i >= 0 {
		c.fail(`Duplicate interface name "%s"`, interfaces[i].Name)
	}
}

// since returns flags if the file has at least the given major version, and no flags if it is older.
func (c *checker) since(major uint16, flags Access) Access {
	if c.Major < major {
		return 0
	}
	return flags
}

func (c *checker) checkClassFlags(flags, defined Access) Access {
	if flags.Is(c.since(Java9, Module)) {
		panic(&Error{NoClassDefFoundError, c.name + " is not a class because access_flag ACC_MODULE is set"})
	}
	flags &= defined
	required, forbidden := Access(0), c.since(Java5, Annotation)
	if flags.Is(Interface) {
		required, forbidden = Abstract, c.since(Java5, Super|Enum)
		if c.Major < Java6 {
			flags |= Abstract
		}
	}
	if flags&required != required || flags.Is(forbidden) || flags.several(Abstract|Final) {
		panic(formatError("Illegal class modifiers in class %s: 0x%X", c.name, flags))
	}
	return flags
}

// several reports whether more than one of the given flags is set.
func (a Access) several(of Access) bool { return a&of&(a&of-1) != 0 }

func (c *checker) checkField(f *Member) {
	f.Access &= fieldFlags
	legal := !f.Access.several(Public|Private|Protected) && !f.Access.several(Final|Volatile)
	if c.Access.Is(Interface) {
		legal = f.Access&^(Synthetic|Enum) == Public|Static|Final && !f.Access.Is(c.since(Java5, Enum))
	}
	if !legal {
		panic(formatError("Illegal field modifiers in class %s: 0x%X", c.name, f.Access))
	}
	c.checkFieldName(f.Name)
	if !IsFieldDescriptor(f.Descriptor) {
		c.badDescriptor("Field", f.Name, f.Descriptor)
	}
	c.checkAttributes(f.Attributes, inField, f)
}

// maxParameterSlots counts the receiver too (JVMS §4.3.3).
const maxParameterSlots = 255

func (c *checker) checkMethod(m *Member) {
	c.checkMethodName(m.Name)
	switch {
	case m.Name != "<clinit>":
		if !c.legalMethodFlags(m.Access, m.Name == "<init>") {
			panic(formatError("Method %s in class %s has illegal modifiers: 0x%X", m.Name, c.name, m.Access))
		}
		m.Access &= methodFlags
	case c.Major < Java7:
		m.Access = Static
	case m.Access.Is(Static):
		m.Access &= Static | Strict&^c.since(Java17, Strict)
	default:
		c.fail("Method <clinit> is not static")
	}
	if m.Name == "<init>" && c.Access.Is(Interface) {
		panic(formatError("Interface cannot have a method named <init>, class file %s", c.name))
	}
	c.checkMethodDescriptor(m.Name, m.Descriptor)
	// Every slot but the receiver's takes at least half a byte of the descriptor.
	if len(m.Descriptor) > maxParameterSlots/2 && m.argumentSlots() > maxParameterSlots {
		c.fail("Too many arguments in method signature")
	}
	if seen := c.checkAttributes(m.Attributes, inMethod, m); !seen.has(attrCode) && !m.Access.Is(Native|Abstract) {
		c.fail("Absent Code attribute in method that is not native or abstract")
	}
}

func (m *Member) argumentSlots() int {
	if m.Access.Is(Static) {
		return ParameterSlots(m.Descriptor)
	}
	return ParameterSlots(m.Descriptor) + 1
}

func (c *checker) legalMethodFlags(flags Access, isConstructor bool) bool {
	strict := Strict &^ c.since(Java17, Strict) // the flag has had no meaning since
	if !c.Access.Is(Interface) {
		var forbidden Access
		if isConstructor {
			forbidden = Static | Final | Synchronized | Native | Abstract | c.since(Java5, Bridge)
		} else if flags.Is(Abstract) {
			forbidden = Final | Native | Private | Static | c.since(Java5, Synchronized|strict)
		}
		return !flags.several(Public|Private|Protected) && !flags.Is(forbidden)
	}
	if c.Major < Java8 {
		forbidden := Static | Final | Native | c.since(Java5, Private|Protected|Synchronized|Strict)
		return flags&(Public|Abstract) == Public|Abstract && !flags.Is(forbidden)
	}
	if flags.Is(Abstract) && flags.Is(Private|Static|strict) {
		return false
	}
	return flags.Is(Public) != flags.Is(Private) && !flags.Is(Native|Protected|Final|Synchronized)
}

func (c *checker) checkDistinct(members []Member, what string) {
	if i := c.findDuplicate(members); i >= 0 {
		c.fail(`Duplicate %s name "%s" with signature "%s"`, what, members[i].Name, ExternalName(members[i].Descriptor))
	}
}

// findDuplicate returns the index of a member with the name and descriptor of another, or -1.
func (c *checker) findDuplicate(members []Member) int {
	if len(members) < 2 {
		return -1
	}
	// A key is the two lengths, which settle most comparisons, above the index.
	c.keys = slices.Grow(c.keys[:0], len(members))
	for i := range members {
		c.keys = append(c.keys, uint64(len(members[i].Name))<<32|uint64(len(members[i].Descriptor))<<16|uint64(i))
	}
	compare := func(a, b uint64) int {
		if a>>16 != b>>16 {
			return cmp.Compare(a, b)
		}
		x, y := &members[uint16(a)], &members[uint16(b)]
		return cmp.Or(cmp.Compare(x.Name, y.Name), cmp.Compare(x.Descriptor, y.Descriptor))
	}
	slices.SortFunc(c.keys, compare)
	for i := 1; i < len(c.keys); i++ {
		if compare(c.keys[i-1], c.keys[i]) == 0 {
			return int(uint16(c.keys[i]))
		}
	}
	return -1
}
