package loader

import (
	"bytes"
	"fmt"
	"maps"
	"slices"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/verify"
	"github.com/lungo-vm/lungo/internal/vm"
)

// A redefined class keeps its Class, Fields and Methods, and so all that has been resolved to them.
// It gets a new Pool and new attributes, and its methods new Bodies. Frames keep their old ones.

// Change is a difference between two versions of a class that a redefinition must not make.
type Change string

// The changes, from JVMTI's RedefineClasses.
const (
	HierarchyChanged       Change = "the supertypes"
	ClassModifiersChanged  Change = "the modifiers of the class"
	AttributeChanged       Change = "the nest, the record components or the permitted subclasses"
	FieldsChanged          Change = "the fields"
	MethodModifiersChanged Change = "the modifiers of a method"
	MethodAdded            Change = "the methods, by adding one"
	MethodDeleted          Change = "the methods, by deleting one"
)

func (c Change) Error() string { return "a redefinition cannot change " + string(c) }

// Redefinition is a new version of a class, which is no array and is not hidden.
type Redefinition struct {
	Class *class.Class
	// Data is the class file, and Original is as in vm.ClassFile.
	Data, Original []byte

	file *classfile.File // nil if nothing changes
	pool *class.Pool
}

// transform lets the agents replace the class file of a definition.
func (l *Linker) transform(t *vm.Thread, agents vm.Agents, d *Definition) *vm.ClassFile {
	f := &vm.ClassFile{Loader: d.Loader, Name: d.Name, ProtectionDomain: d.ProtectionDomain, Data: d.Data}
	if !l.isMapped(f.Data) {
		f.Data = bytes.Clone(f.Data)
	}
	agents.Transform(t, f)
	d.Data = f.Data
	return f
}

// OriginalFile returns the class file from which a retransformation of c starts.
func (l *Linker) OriginalFile(c *class.Class) []byte {
	l.mu.Lock()
	defer l.mu.Unlock()
	if data, ok := l.originals[c]; ok {
		return data
	}
	return c.Pool.Data
}

func (l *Linker) setOriginal(c *class.Class, data []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if delete(l.originals, c); data != nil {
		put(&l.originals, c, data)
	}
}

func (l *Linker) forgetOriginals([]*vm.LoaderData) {
	l.mu.Lock()
	defer l.mu.Unlock()
	maps.DeleteFunc(l.originals, func(c *class.Class, _ []byte) bool { return l.vm.IsDead(c) })
}

// Redefine replaces all of the classes or none. The caller keeps them loaded. Its error is a Change,
// a *classfile.Error, or an exception from linking.
func (l *Linker) Redefine(t *vm.Thread, list []Redefinition) error {
	for _, step := range []func(*vm.Thread, *Redefinition) error{l.checkRedefinition, l.prepareRedefinition} {
		for i := range list {
			if err := step(t, &list[i]); err != nil {
				return err
			}
		}
	}
	t.StopTheWorld(t, func([]*vm.Thread) {
		redefined := map[*class.Class]bool{}
		for i := range list {
			r := &list[i]
			if l.setOriginal(r.Class, r.Original); r.file != nil {
				r.apply(t.VM)
				redefined[r.Class] = true
			}
		}
		if t.Compiler != nil && len(redefined) > 0 {
			t.Compiler.Discard(redefined)
		}
	})
	return nil
}

func (l *Linker) parseVersion(c *class.Class, data []byte) (*classfile.File, error) {
	return l.parse(new(classfile.Parser), l.namespaceOf(c.Loader), &Definition{Name: c.Name, Data: data}, fromProgram)
}

func (l *Linker) checkRedefinition(t *vm.Thread, r *Redefinition) error {
	c := r.Class
	if bytes.Equal(r.Data, c.Pool.Data) {
		return nil
	}
	f, err := l.parseVersion(c, r.Data)
	if err != nil {
		return err
	}
	// Linking reads the version that the class was built from.
	if err := l.Link(t, c); err != nil {
		return err
	}
	if err := compareVersions(c, f); err != nil {
		return err
	}
	if r.file = f; !l.vm.Options.BytecodeVerificationRemote || c.Flags&class.Unrestricted != 0 {
		return nil
	}
	return verify.Verify(f, &hierarchy{thread: t, current: c})
}

// prepareRedefinition moves a version that has passed its checks to Metaspace.
func (l *Linker) prepareRedefinition(t *vm.Thread, r *Redefinition) (err error) {
	if r.file == nil {
		return nil
	}
	if err := t.CheckMetaspace(); err != nil {
		return err
	}
	arena := t.DataOf(r.Class.Home()).Arena
	if full := inMetaspace(t, func() {
		if r.file, err = l.parseVersion(r.Class, mem.Clone(arena, r.Data)); err == nil {
			r.pool = l.newPool(arena, r.Class, r.file)
		}
	}); full != nil {
		return full
	}
	return err
}

func compareVersions(c *class.Class, f *classfile.File) error {
	superName := ""
	if c.Super != nil {
		superName = c.Super.Name
	}
	sameInterface := func(i *class.Class, index uint16) bool { return i.Name == f.Pool.ClassName(index) }
	sameField := func(old *class.Field, m classfile.Member) bool {
		return old.Name == m.Name && old.Descriptor == m.Descriptor && old.Access == m.Access
	}
	switch {
	case superName != f.SuperName() || !slices.EqualFunc(c.Interfaces, f.Interfaces, sameInterface):
		return HierarchyChanged
	case c.Access != f.Access:
		return ClassModifiersChanged
	case fixedAttributes(&c.Pool.Pool, c.Attributes) != fixedAttributes(&f.Pool, f.Attributes):
		return AttributeChanged
	case !slices.EqualFunc(ownFields(c), f.Fields, sameField):
		return FieldsChanged
	}
	methods := methodsOf(c)
	for _, m := range f.Methods {
		switch old := methods[signature{m.Name, m.Descriptor}]; {
		case old == nil:
			return MethodAdded
		case old.Modifiers() != m.Access:
			return MethodModifiersChanged
		}
	}
	if len(f.Methods) < len(c.Methods) {
		return MethodDeleted
	}
	return nil
}

// ownFields returns the fields that c's class file declares.
func ownFields(c *class.Class) (fields []*class.Field) {
	for i := range c.Fields {
		if !c.Fields[i].Injected {
			fields = append(fields, &c.Fields[i])
		}
	}
	return fields
}

func methodsOf(c *class.Class) map[signature]*class.Method {
	methods := make(map[signature]*class.Method, len(c.Methods))
	for i := range c.Methods {
		methods[signature{c.Methods[i].Name, c.Methods[i].Descriptor}] = &c.Methods[i]
	}
	return methods
}

// fixedAttributes returns a text that is the same for two classes exactly if the attributes are that
// must not change.
func fixedAttributes(p *classfile.Pool, a classfile.Attributes) string {
	names := func(classes classfile.Indexes) (list []string) {
		for index := range classes.All() {
			list = append(list, p.ClassName(index))
		}
		slices.Sort(list)
		return list
	}
	host := ""
	if index := a.NestHost(p); index != 0 {
		host = p.ClassName(index)
	}
	permitted, sealed := a.PermittedSubclasses(p)
	components, isRecord := a.Record(p)
	text := fmt.Sprintf("%q %q %q %t %t", host, names(a.NestMembers(p)), names(permitted), sealed, isRecord)
	for _, m := range components {
		text += fmt.Sprintf(" %q %q", m.Name, m.Descriptor)
	}
	return text
}

// apply runs while the threads are stopped.
func (r *Redefinition) apply(v *vm.VM) {
	c, f := r.Class, r.file
	c.Pool, c.Attributes, c.Major, c.Minor = r.pool, f.Attributes, f.Major, f.Minor
	for i, field := range ownFields(c) {
		field.Attributes = f.Fields[i].Attributes
	}
	methods := methodsOf(c)
	for _, member := range f.Methods {
		m := methods[signature{member.Name, member.Descriptor}]
		if m.Attributes = member.Attributes; m.IsNative() { // its Body has no code, and holds its binding
			continue
		}
		if old := m.Body.Swap(nil); old != nil {
			old.Obsolete = true
		}
		m.Entry.Store(uintptr(machine.Stubs.InterpreterEntry))
	}
	outdateReflection(v, c)
}

// outdateReflection includes the subtypes, which cache what they inherit.
func outdateReflection(v *vm.VM, c *class.Class) {
	seen := map[*class.Class]bool{}
	var visit func(*class.Class) bool
	visit = func(c *class.Class) bool {
		if mirror := heap.MirrorOf(c); !seen[c] && mirror != 0 {
			seen[c] = true
			v.SetInt(mirror, library.MirrorRedefinitions, v.GetInt(mirror, library.MirrorRedefinitions)+1)
			c.Subtypes.All(visit)
		}
		return true
	}
	visit(c)
}

// AttributesOf returns the attributes of the version of a class that has the given pool.
func AttributesOf(p *class.Pool) classfile.Attributes {
	if p == p.Class.Pool {
		return p.Class.Attributes
	}
	f, _ := classfile.Parse(p.Data) // it has been parsed before
	return f.Attributes
}

// AppendBootPath adds a directory or a JAR file to what the boot loader searches.
func (l *Linker) AppendBootPath(path string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	longer := slices.Concat(*l.appended.Load(), newSearchPath([]string{path}))
	l.appended.Store(&longer)
}

// ModuleFor returns the module in which a loader's classes of a package belong.
func (l *Linker) ModuleFor(loader *class.Loader, packageName string) *class.Module {
	return l.moduleFor(l.namespaceOf(loader), packageName)
}

// Initiated returns the classes, other than arrays, that a loader has been recorded to give.
func (l *Linker) Initiated(loader *class.Loader) (classes []*class.Class) {
	ns := l.namespaceOf(loader)
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, c := range ns.classes {
		classes = append(classes, c.Get())
	}
	return classes
}
