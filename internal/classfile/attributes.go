package classfile

import "iter"

// Attributes is a raw attribute table, count first. The zero value is an empty table.
//
// Its readers take the constant pool of the same file. A reader gives a zero value when its
// attribute is absent, or is newer than the version of the file.
type Attributes []byte

// All yields the name and body of each attribute.
func (a Attributes) All(p *Pool) iter.Seq2[string, []byte] {
	return func(yield func(string, []byte) bool) {
		for at := 2; at < len(a); {
			end := at + 6 + int(u32(a, at+2))
			if !yield(p.Utf8(u16(a, at)), a[at+6:end]) {
				return
			}
			at = end
		}
	}
}

// Find returns the body of the first attribute with the given name.
func (a Attributes) Find(p *Pool, name string) (body []byte, ok bool) {
	for found, body := range a.All(p) {
		if found == name {
			return body, true
		}
	}
	return nil, false
}

// findSince is Find for an attribute that means nothing before a major version (JVMS §4.7).
func (a Attributes) findSince(p *Pool, name string, major uint16) (body []byte, ok bool) {
	if u16(p.Data, 6) < major {
		return nil, false
	}
	return a.Find(p, name)
}

// Indexes is a run of constant-pool indexes.
type Indexes []byte

// Len returns the number of indexes.
func (x Indexes) Len() int { return len(x) / 2 }

// At returns the i-th index.
func (x Indexes) At(i int) uint16 { return u16(x, 2*i) }

// All yields the indexes in order.
func (x Indexes) All() iter.Seq[uint16] {
	return func(yield func(uint16) bool) {
		for i := 0; i < x.Len() && yield(x.At(i)); i++ {
			continue
		}
	}
}

// index reads a body that is one constant-pool index.
func index(body []byte, ok bool) uint16 {
	if !ok {
		return 0
	}
	return u16(body, 0)
}

// counted drops the 16-bit count from the front of a table.
func counted(body []byte, ok bool) []byte {
	if !ok {
		return nil
	}
	return body[2:]
}

func (p *Pool) text(i uint16) (string, bool) {
	if i == 0 {
		return "", false
	}
	return p.Utf8(i), true
}

// ConstantValue returns the index of a field's initial value, or 0. Only a static field's counts.
func (a Attributes) ConstantValue(p *Pool) uint16 {
	body, _ := a.Find(p, "ConstantValue")
	return index(body, len(body) == 2)
}

// Exceptions returns the classes that a method declares it throws.
func (a Attributes) Exceptions(p *Pool) Indexes { return counted(a.Find(p, "Exceptions")) }

// Signature returns the generic signature of a class, member or record component.
func (a Attributes) Signature(p *Pool) (string, bool) {
	return p.text(index(a.findSince(p, "Signature", Java5)))
}

// SourceFile returns the name of a class's source file.
func (a Attributes) SourceFile(p *Pool) (string, bool) { return p.text(index(a.Find(p, "SourceFile"))) }

// NestHost returns the index of a class's nest host, or 0.
func (a Attributes) NestHost(p *Pool) uint16 { return index(a.findSince(p, "NestHost", Java11)) }

// NestMembers returns the classes that a nest host admits.
func (a Attributes) NestMembers(p *Pool) Indexes {
	return counted(a.findSince(p, "NestMembers", Java11))
}

// PermittedSubclasses returns the classes that may extend a sealed class; ok says that it is sealed.
func (a Attributes) PermittedSubclasses(p *Pool) (classes Indexes, ok bool) {
	body, ok := a.findSince(p, "PermittedSubclasses", Java17)
	return counted(body, ok), ok
}

// EnclosingMethod returns the indexes of the Class and the NameAndType that enclose a local class.
// class is 0 without the attribute; method is 0 when an initializer encloses the class.
func (a Attributes) EnclosingMethod(p *Pool) (class, method uint16) {
	body, ok := a.findSince(p, "EnclosingMethod", Java5)
	if !ok {
		return 0, 0
	}
	return u16(body, 0), u16(body, 2)
}

// InnerClass is a row of the InnerClasses attribute. Outer and Name (a Utf8 index) may be 0.
type InnerClass struct {
	Inner, Outer, Name uint16
	Access             Access
}

// InnerClasses yields the rows of a class's InnerClasses attribute.
func (a Attributes) InnerClasses(p *Pool) iter.Seq[InnerClass] {
	return func(yield func(InnerClass) bool) {
		body, ok := a.Find(p, "InnerClasses")
		// Before Java 5 the attribute may be longer than its rows.
		for i := range int(index(body, ok)) {
			if !yield(innerClassAt(body, i)) {
				return
			}
		}
	}
}

func innerClassAt(body []byte, i int) InnerClass {
	row := body[2+8*i:]
	return InnerClass{u16(row, 0), u16(row, 2), u16(row, 4), Access(u16(row, 6))}
}

// Record returns the components of a record class, with no access flags; ok says that the attribute is there.
func (a Attributes) Record(p *Pool) (components []Member, ok bool) {
	body, ok := a.findSince(p, "Record", Java16)
	at := 2
	for range index(body, ok) {
		end := skipAttributes(body, at+4)
		components = append(components, Member{0, p.Utf8(u16(body, at)), p.Utf8(u16(body, at+2)), body[at+4 : end]})
		at = end
	}
	return components, ok
}

// BootstrapMethod is the index of a method handle and of its static arguments.
type BootstrapMethod struct {
	Handle    uint16
	Arguments Indexes
}

// BootstrapMethods is the rows of the attribute of that name.
type BootstrapMethods []byte

// BootstrapMethods returns a class's table of bootstrap methods.
func (a Attributes) BootstrapMethods(p *Pool) BootstrapMethods {
	return counted(a.findSince(p, "BootstrapMethods", Java7))
}

// At returns row i. Rows vary in length, so it steps over those before, at a nanosecond or two each.
func (b BootstrapMethods) At(i uint16) BootstrapMethod {
	at := 0
	for range i {
		at += 4 + 2*int(u16(b, at+2))
	}
	return BootstrapMethod{u16(b, at), Indexes(b[at+4 : at+4+2*int(u16(b, at+2))])}
}

// MethodParameter is a row of the MethodParameters attribute. Name is 0 or should be the index
// of a Utf8 entry; it is reflection, not the format check, that rejects any other.
type MethodParameter struct {
	Name   uint16
	Access Access
}

// MethodParameters returns a method's parameter rows; ok says that the attribute is there.
func (a Attributes) MethodParameters(p *Pool) (parameters []MethodParameter, ok bool) {
	body, ok := a.Find(p, "MethodParameters")
	for at := 1; at < len(body); at += 4 {
		parameters = append(parameters, MethodParameter{u16(body, at), Access(u16(body, at+2))})
	}
	return parameters, ok
}
