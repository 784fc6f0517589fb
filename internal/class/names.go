package class

import (
	"strings"

	"github.com/lungo-vm/lungo/internal/classfile"
)

// ExternalName returns the name as Class.getName gives it. The Name of a hidden class ends in
// "+0x" and its address; the plus sign shows as a slash.
func (c *Class) ExternalName() string {
	name := classfile.ExternalName(c.Name)
	if c.Element().Flags&Hidden != 0 {
		plus := strings.LastIndexByte(name, '+')
		return name[:plus] + "/" + name[plus+1:]
	}
	return name
}

// PackageName returns the name of the class's package, with slashes. An array class is in the
// package of its elements.
func (c *Class) PackageName() string {
	name := c.Element().Name
	return name[:max(strings.LastIndexByte(name, '/'), 0)]
}

// Descriptor returns the field descriptor of the type.
func (c *Class) Descriptor() string {
	switch {
	case c.IsPrimitive():
		return string(rune(c.Kind.Descriptor()))
	case c.IsArray():
		return c.Name
	}
	return "L" + c.Name + ";"
}

// String returns the method as error messages show it: "void java.lang.Object.wait(long, int)".
func (m *Method) String() string {
	return MethodText(m.Class.ExternalName()+"."+m.Name, m.Descriptor)
}

// MethodText writes a name and a method descriptor in the manner of Java source.
func MethodText(name, descriptor string) string {
	var parameters []string
	for p := range classfile.Parameters(descriptor) {
		parameters = append(parameters, classfile.TypeName(p))
	}
	return classfile.TypeName(classfile.ReturnType(descriptor)) + " " + name + "(" + strings.Join(parameters, ", ") + ")"
}

// Category returns the words by which error messages introduce c.
func (c *Class) Category() string {
	switch {
	case c.IsInterface():
		return "interface"
	case c.Access.Is(classfile.Abstract):
		return "abstract class"
	}
	return "class"
}
