// Package library lists what the VM knows of the class library: the classes it names, the fields
// it reads or adds, and the methods it calls. What differs between JDK releases is data here.
//
// Each row is a package variable that never changes. A VM resolves a row when it first uses it
// and keeps the result under the row's ID.
package library

// Class names a class of the boot loader.
type Class struct {
	ID   int
	Name string
}

// Field names a field. Its Name can depend on the release; see NameIn.
type Field struct {
	ID    int
	Class *Class
	name  string
	// Descriptor is set only for a field that the VM adds to the class.
	Descriptor string
	renamed    []change
}

// Method names a method. Its name and descriptor can depend on the release; see SignatureIn.
type Method struct {
	ID               int
	Class            *Class
	name, descriptor string
	changed          []change
}

type change struct {
	release          int
	name, descriptor string
}

var (
	classCount, fieldCount, methodCount int
	injectedFields                      []*Field
)

// Counts returns how many rows of each kind there are.
func Counts() (classes, fields, methods int) { return classCount, fieldCount, methodCount }

// Injected returns the fields that the VM adds to a class of the boot loader, in order.
func Injected(className string) (fields []*Field) {
	for _, f := range injectedFields {
		if f.Class.Name == className {
			fields = append(fields, f)
		}
	}
	return fields
}

func class(name string) *Class {
	classCount++
	return &Class{ID: classCount - 1, Name: name}
}

func (c *Class) field(name string) *Field {
	fieldCount++
	return &Field{ID: fieldCount - 1, Class: c, name: name}
}

// inject adds an instance field that Java code cannot see.
func (c *Class) inject(name, descriptor string) *Field {
	f := c.field(name)
	f.Descriptor = descriptor
	injectedFields = append(injectedFields, f)
	return f
}

func (c *Class) method(name, descriptor string) *Method {
	methodCount++
	return &Method{ID: methodCount - 1, Class: c, name: name, descriptor: descriptor}
}

// from gives the field's name from a release on. Calls go in ascending order of release.
func (f *Field) from(release int, name string) *Field {
	f.renamed = append(f.renamed, change{release: release, name: name})
	return f
}

// from gives the method's signature from a release on. Calls go in ascending order of release.
func (m *Method) from(release int, name, descriptor string) *Method {
	m.changed = append(m.changed, change{release, name, descriptor})
	return m
}

// NameIn returns the field's name in a release, or "" if that release has no such field.
func (f *Field) NameIn(release int) string {
	return latest(change{name: f.name}, f.renamed, release).name
}

// SignatureIn returns the method's name and descriptor in a release. The name is "" if that
// release has no such method.
func (m *Method) SignatureIn(release int) (name, descriptor string) {
	c := latest(change{name: m.name, descriptor: m.descriptor}, m.changed, release)
	return c.name, c.descriptor
}

func latest(current change, changes []change, release int) change {
	for _, c := range changes {
		if c.release <= release {
			current = c
		}
	}
	return current
}
