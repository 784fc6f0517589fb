// Package javap describes a class file as the VM's own parser sees it.
package javap

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/ctl/names"
	"github.com/lungo-vm/lungo/internal/jdk"
)

// Class is the content of a class file.
type Class struct {
	Name       string     `json:"name"`
	Major      uint16     `json:"major"`
	Minor      uint16     `json:"minor"`
	Flags      []string   `json:"flags"`
	Super      string     `json:"super,omitempty"`
	Interfaces []string   `json:"interfaces"`
	Source     string     `json:"source,omitempty"`
	Attributes []string   `json:"attributes"`
	Pool       []Constant `json:"pool"`
	Fields     []Member   `json:"fields"`
	Methods    []Member   `json:"methods"`
}

// Constant is an entry of the constant pool.
type Constant struct {
	Index int    `json:"index"`
	Kind  string `json:"kind"`
	Value string `json:"value"`
}

// Member is a field or a method.
type Member struct {
	Name       string   `json:"name"`
	Descriptor string   `json:"descriptor"`
	Flags      []string `json:"flags"`
	// Declaration is its type and name in the Java language.
	Declaration string `json:"declaration"`
	Code        *Code  `json:"code,omitempty"`
}

// Code is the body of a method.
type Code struct {
	MaxStack     uint16        `json:"maxStack"`
	MaxLocals    uint16        `json:"maxLocals"`
	Instructions []Instruction `json:"instructions"`
	Handlers     []Handler     `json:"handlers,omitempty"`
}

// Instruction is a disassembled instruction.
type Instruction struct {
	BCI  int    `json:"bci"`
	Line int    `json:"line,omitempty"`
	Text string `json:"text"`
}

// Handler is a row of an exception table.
type Handler struct {
	Start   uint16 `json:"start"`
	End     uint16 `json:"end"`
	Target  uint16 `json:"target"`
	Catches string `json:"catches"`
}

// Load returns the bytes of a class, which is named by its file, or else is looked for on a class
// path and then in the installed JDK.
func Load(class, classPath string) ([]byte, error) {
	if strings.HasSuffix(class, ".class") {
		return readAll(os.Open(class))
	}
	name := strings.ReplaceAll(class, ".", "/")
	for _, entry := range filepath.SplitList(classPath) {
		places := []string{entry}
		if filepath.Base(entry) == "*" {
			places, _ = filepath.Glob(entry + ".jar") // a bad pattern matches nothing
		}
		for _, place := range places {
			if data, err := loadFrom(place, name+".class"); !errors.Is(err, fs.ErrNotExist) {
				return data, err
			}
		}
	}
	home, err := jdk.Find()
	if err != nil {
		return nil, fmt.Errorf("%s is not on the class path %s, and: %w", class, classPath, err)
	}
	image, err := home.OpenImage()
	if err != nil {
		return nil, err
	}
	defer image.Close()
	if data, _, ok := image.FindClass(name); ok {
		return slices.Clone(data), nil
	}
	return nil, fmt.Errorf("%s is neither on the class path %s nor in %s", class, classPath, home.Home)
}

func loadFrom(place, name string) ([]byte, error) {
	if info, err := os.Stat(place); err != nil || info.IsDir() {
		return readAll(os.Open(filepath.Join(place, name)))
	}
	jar, err := zip.OpenReader(place)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", place, err)
	}
	defer jar.Close()
	return readAll(jar.Open(name))
}

func readAll(file io.ReadCloser, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	defer file.Close()
	const largest = 256 << 20 // the parser reports what is cut off
	return io.ReadAll(io.LimitReader(file, largest))
}

// The names of the access flags, from bit 0 up (JVMS §4.1, §4.5, §4.6).
const (
	classFlags  = "public - - - final - - - - interface abstract - synthetic annotation enum"
	fieldFlags  = "public private protected static final - volatile transient - - - - synthetic - enum"
	methodFlags = "public private protected static final synchronized bridge varargs native - abstract strictfp synthetic"
)

func flagNames(access classfile.Access, all string) []string {
	set := []string{}
	for bit, name := range strings.Fields(all) {
		if access>>bit&1 != 0 && name != "-" {
			set = append(set, name)
		}
	}
	return set
}

// Describe parses a class file, with the VM's format checks. Any version is accepted.
func Describe(data []byte) (*Class, error) {
	f, err := classfile.Parse(data)
	if err == nil {
		err = classfile.Check(f, classfile.Options{MaxMajor: max(f.Major, classfile.Java17), Preview: true, LenientNames: true})
	}
	if err != nil {
		return nil, err
	}
	p := &f.Pool
	c := &Class{
		Name: external(f.Name()), Major: f.Major, Minor: f.Minor, Flags: flagNames(f.Access, classFlags), Super: external(f.SuperName()),
		Interfaces: []string{}, Attributes: []string{}, Fields: []Member{}, Methods: []Member{},
	}
	c.Source, _ = f.Attributes.SourceFile(p)
	for _, i := range f.Interfaces {
		c.Interfaces = append(c.Interfaces, external(p.ClassName(i)))
	}
	for name := range f.Attributes.All(p) {
		c.Attributes = append(c.Attributes, name)
	}
	for i := range uint16(p.Len()) {
		if tag := p.Tag(i); tag != classfile.TagInvalid {
			c.Pool = append(c.Pool, Constant{int(i), tag.String(), constant(p, i)})
		}
	}
	for _, m := range f.Fields {
		declaration := classfile.TypeName(m.Descriptor) + " " + m.Name
		if i := m.Attributes.ConstantValue(p); i != 0 && m.Access.Is(classfile.Static) {
			declaration += " = " + constant(p, i)
		}
		c.Fields = append(c.Fields, Member{names.Decode(m.Name), m.Descriptor, flagNames(m.Access, fieldFlags), names.Decode(declaration), nil})
	}
	for _, m := range f.Methods {
		c.Methods = append(c.Methods, method(p, m))
	}
	return c, nil
}

func external(class string) string { return names.Decode(names.Class(class)) }

func constant(p *classfile.Pool, i uint16) string {
	switch p.Tag(i) {
	case classfile.TagUtf8:
		return names.Decode(p.Utf8(i))
	case classfile.TagString:
		return strconv.Quote(names.Decode(p.StringValue(i)))
	case classfile.TagNameAndType:
		name, descriptor := p.NameAndType(i)
		return names.Decode(name + ":" + descriptor)
	default:
		return names.Decode(bytecode.Constant(p, i))
	}
}

func method(p *classfile.Pool, m classfile.Member) Member {
	var parameters []string
	for parameter := range classfile.Parameters(m.Descriptor) {
		parameters = append(parameters, classfile.TypeName(parameter))
	}
	declaration := fmt.Sprintf("%s %s(%s)", classfile.TypeName(classfile.ReturnType(m.Descriptor)), m.Name, strings.Join(parameters, ", "))
	separator := " throws "
	for i := range m.Attributes.Exceptions(p).All() {
		declaration, separator = declaration+separator+external(p.ClassName(i)), ", "
	}
	member := Member{names.Decode(m.Name), m.Descriptor, flagNames(m.Access, methodFlags), names.Decode(declaration), nil}
	code, ok := classfile.CodeOf(p, m.Attributes)
	if !ok {
		return member
	}
	body := &Code{MaxStack: code.MaxStack, MaxLocals: code.MaxLocals}
	for bci, length := 0, 1; bci < len(code.Bytes) && length > 0; bci += length {
		length = bytecode.Length(code.Bytes, bci)
		text := names.Decode(bytecode.Disassemble(p, code.Bytes, bci))
		body.Instructions = append(body.Instructions, Instruction{bci, max(code.LineNumber(p, bci), 0), text})
	}
	for i := range code.Handlers.Len() {
		h, catches := code.Handlers.At(i), "any"
		if h.CatchType != 0 {
			catches = external(bytecode.Constant(p, h.CatchType))
		}
		body.Handlers = append(body.Handlers, Handler{h.Start, h.End, h.Target, catches})
	}
	member.Code = body
	return member
}
