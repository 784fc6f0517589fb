// Package classfile reads the class-file format of JVMS chapter 4, without copying.
//
// [Parse] finds the structure of a file and nothing more, which is enough for the JDK's own
// classes. [Check] adds the format checks that any other class must pass; after it, no accessor
// or attribute reader can fail. Strings are views of the class bytes and stay in modified UTF-8,
// so the bytes must outlive them and never change. Attributes are read when asked for.
//
// The types hold only slices, strings and numbers, so they may be copied outside the Go heap.
package classfile

import (
	"encoding/binary"
	"fmt"
)

// Magic opens every class file.
const Magic = 0xCAFEBABE

// The major versions at which the format's rules changed.
const (
	Java1  = 45
	Java4  = 48
	Java5  = 49
	Java6  = 50
	Java7  = 51
	Java8  = 52
	Java9  = 53
	Java11 = 55
	Java12 = 56
	Java16 = 60
	Java17 = 61
)

// PreviewMinor is the minor version of a class that uses preview features.
const PreviewMinor = 0xFFFF

// File is a parsed class file. This, Super and Interfaces are constant-pool indexes.
type File struct {
	Minor, Major    uint16
	Pool            Pool
	Access          Access
	This, Super     uint16
	Interfaces      []uint16
	Fields, Methods []Member
	Attributes      Attributes
}

// Name returns the internal name of the class.
func (f *File) Name() string { return f.Pool.ClassName(f.This) }

// SuperName returns the internal name of the superclass, or "" if there is none.
func (f *File) SuperName() string { return f.Pool.optionalClassName(f.Super) }

// Member is a field or a method.
type Member struct {
	Access           Access
	Name, Descriptor string
	Attributes       Attributes
}

// Access is a set of access flags. Some bits mean different things on classes, fields and methods.
type Access uint16

// The access flags of JVMS §4.1, §4.5 and §4.6.
const (
	Public       Access = 0x0001
	Private      Access = 0x0002
	Protected    Access = 0x0004
	Static       Access = 0x0008
	Final        Access = 0x0010
	Synchronized Access = 0x0020
	Super        Access = 0x0020
	Volatile     Access = 0x0040
	Bridge       Access = 0x0040
	Transient    Access = 0x0080
	Varargs      Access = 0x0080
	Native       Access = 0x0100
	Interface    Access = 0x0200
	Abstract     Access = 0x0400
	Strict       Access = 0x0800
	Synthetic    Access = 0x1000
	Annotation   Access = 0x2000
	Enum         Access = 0x4000
	Module       Access = 0x8000
)

// Is reports whether any of the given flags is set.
func (a Access) Is(anyOf Access) bool { return a&anyOf != 0 }

// The exceptions that an [Error] can name.
const (
	ClassFormatError             = "java/lang/ClassFormatError"
	UnsupportedClassVersionError = "java/lang/UnsupportedClassVersionError"
	NoClassDefFoundError         = "java/lang/NoClassDefFoundError"
	VerifyError                  = "java/lang/VerifyError"
)

// Error is a fault in a class file, as the Java exception that reports it.
type Error struct {
	Exception string // internal class name
	Message   string
}

func (e *Error) Error() string { return ExternalName(e.Exception) + ": " + e.Message }

func formatError(format string, args ...any) *Error {
	return &Error{ClassFormatError, fmt.Sprintf(format, args...)}
}

func u16(b []byte, at int) uint16 { return binary.BigEndian.Uint16(b[at:]) }
func u32(b []byte, at int) uint32 { return binary.BigEndian.Uint32(b[at:]) }
