package loader

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lungo-vm/lungo/internal/cache"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Definition describes a class to define.
type Definition struct {
	// Data is the class file. It is copied before any safepoint, so it may lie in the Java heap.
	Data   []byte
	Loader *class.Loader
	// Name is the name that the class must have, or "" if any will do. A hidden class is given
	// this name, whatever its file says.
	Name             string
	Source           string // for -verbose:class
	ProtectionDomain vm.Handle
	ClassData        vm.Handle

	Hidden bool
	// Weak lets a hidden class be unloaded before its loader.
	Weak bool
	// NestHost is the host of the nest that a hidden class joins, or nil.
	NestHost *class.Class
	// Privileged makes the VM's annotations count, whatever the loader.
	Privileged bool

	module  string            // of a class from the image
	outline classfile.Outline // of Data, if it is known
	content cache.Key         // of Data, if it may be saved
}

// origin says where a class file came from, and so how far it is trusted.
type origin uint8

const (
	fromImage origin = iota
	fromPath         // the boot loader's appended path, or a patch
	fromProgram
)

// Define derives a class and records it in its loader (JVMS §5.3.5).
func (l *Linker) Define(t *vm.Thread, d Definition) (*class.Class, error) {
	ns, from := l.namespaceOf(d.Loader), fromProgram
	if ns.builtIn() && !d.Hidden {
		// The library reads the image itself for the platform and application loaders.
		if module := l.moduleFor(ns, classfile.PackageOf(d.Name)); module.IsNamed() {
			if data, ok := l.image.Find(module.Name, d.Name+".class"); ok && bytes.Equal(data, d.Data) {
				d.module, from = module.Name, fromImage
				if d.outline, d.Data = l.Saved.imageClass(module.Name, d.Name); d.outline == nil {
					d.Data = data
				}
			}
		}
	}
	return l.define(t, ns, &d, from)
}

func (l *Linker) define(t *vm.Thread, ns *namespace, d *Definition, from origin) (*class.Class, error) {
	var original []byte
	if agents := t.Agents(); agents != nil && !d.Hidden {
		f := l.transform(t, agents, d)
		if original = f.Original; f.Changed && from == fromImage {
			from, d.outline = fromProgram, nil
		}
	}
	if from == fromProgram && !d.Hidden && t.Cache != nil {
		d.content = cache.Sum(d.Data)
		if outline, equal := l.Saved.class(d.content, d.Data, l.rulesFor(ns, d, from)); outline != nil {
			d.outline, d.Data = outline, equal
		}
	}
	home, err := l.homeFor(t, ns, d)
	if err != nil {
		return nil, err
	}
	if home != ns {
		defer func() { home.Pinned = false }()
	}
	if !l.isMapped(d.Data) {
		if err := inMetaspace(t, func() { d.Data = mem.Clone(home.Arena, d.Data) }); err != nil {
			return nil, err
		}
	}
	parser, _ := l.parsers.Get().(*classfile.Parser)
	defer l.parsers.Put(parser)
	file, err := l.parse(parser, ns, d, from)
	if err != nil {
		return nil, throwFault(t, err)
	}
	b := builder{Linker: l, ns: ns, home: home, file: file, name: file.Name(), privileged: ns.privileged() || d.Privileged}
	if d.Hidden {
		b.name, b.flags = cmp.Or(d.Name, b.name), class.Hidden
	}
	if !l.needsVerification(ns, from) {
		b.flags |= class.Trusted
	}
	if l.save(parser, ns, d, from) {
		b.flags |= class.Saved
	}
	if strings.HasPrefix(b.name, "java/") && !ns.privileged() {
		return nil, t.Throwf(library.SecurityException, "Class loader (instance of): %s tried to load prohibited package name: %s",
			l.describeLoader(ns.Loader), classfile.ExternalName(classfile.PackageOf(b.name)))
	}
	var c *class.Class
	err = ns.exclusively(t, func() (err error) {
		if c, err = b.derive(t, from); err == nil {
			if original != nil {
				l.setOriginal(c, original)
			}
			c, err = l.publish(t, ns, c, d)
		}
		return err
	})
	return c, err
}

func (l *Linker) needsVerification(ns *namespace, from origin) bool {
	if from == fromImage || ns == l.boot && from == fromProgram { // the latter is code that the library generates
		return l.vm.Options.BytecodeVerificationLocal
	}
	return l.vm.Options.BytecodeVerificationRemote
}

// parse checks the format of anything but the image, even with verification off: the rest of the
// VM reads class files without further checks.
func (l *Linker) parse(parser *classfile.Parser, ns *namespace, d *Definition, from origin) (*classfile.File, error) {
	checked := from != fromImage || l.vm.Options.BytecodeVerificationLocal
	if d.outline != nil && checked == (from != fromImage) {
		if file := parser.Restore(d.Data, d.outline); d.Name == "" || file.Name() == d.Name {
			return file, nil
		}
	}
	if !checked {
		parser.Name = d.Name
		return parser.Parse(d.Data)
	}
	return parser.ParseChecked(d.Data, l.rulesFor(ns, d, from))
}

func (l *Linker) rulesFor(ns *namespace, d *Definition, from origin) classfile.Options {
	options := l.vm.Options
	rules := classfile.Options{
		MaxMajor:     uint16(classfile.Java17 + l.vm.JDK.Release - 17),
		Preview:      options.EnablePreview || from == fromImage,
		LenientNames: ns.privileged() && !options.BytecodeVerificationLocal || !options.BytecodeVerificationRemote,
	}
	if !d.Hidden {
		rules.Name = d.Name
	}
	return rules
}

// save offers the cache a file that has just been parsed, and reports whether the cache has it now.
func (l *Linker) save(parser *classfile.Parser, ns *namespace, d *Definition, from origin) bool {
	switch {
	case d.outline != nil:
		return true
	case from == fromImage:
		return add(l.Saved.adding.Load(), imageKey(d.module, d.Name), parser, d.Data)
	}
	return d.content != 0 && l.Saved.addClass(d.content, parser, d.Data, l.rulesFor(ns, d, from))
}

// throwFault turns a fault in a class file into its exception. Any other error is one already.
func throwFault(t *vm.Thread, err error) error {
	fault, ok := errors.AsType[*classfile.Error](err)
	if !ok {
		return err
	}
	for _, row := range []*library.Class{
		library.ClassFormatError, library.UnsupportedClassVersionError, library.NoClassDefFoundError, library.VerifyError,
	} {
		if row.Name == fault.Exception {
			return t.Throw(row, fault.Message)
		}
	}
	return t.Throw(library.LinkageError, fault.Error())
}

// publish makes a derived class known. It returns the class that its loader now gives.
func (l *Linker) publish(t *vm.Thread, ns *namespace, c *class.Class, d *Definition) (*class.Class, error) {
	if d.Hidden {
		c.NestHost.Store(cmp.Or(d.NestHost, c))
	}
	if l.mirror != nil {
		if err := l.giveMirror(t, c, d.ProtectionDomain, d.ClassData); err != nil {
			return nil, err
		}
	}
	if c.Home().Hidden {
		c.Unit.Mirror = c.Mirror
	}
	var other *class.Class
	err := l.update(t, func() {
		if !d.Hidden {
			other = l.record(ns, c)
		}
		if other == nil {
			home := l.namespaceOf(c.Home())
			home.defined = append(home.defined, mem.LowOf(c))
			home.listAsSubtype(c)
			l.everDefined++
			if d.NestHost != nil && d.NestHost.Home() != ns.Loader {
				home.Roots.Add(heap.MirrorOf(d.NestHost))
			}
		}
	})
	switch {
	case err != nil:
		return nil, err
	case other != nil && ns == l.boot && other.Loader == ns.Loader: // another thread was quicker
		return other, nil
	case other != nil:
		return nil, l.throwConflict(t, ns, c, other)
	}
	if c.Home() != ns.Loader {
		t.Handle(heap.MirrorOf(c)) // until the caller has it
	}
	if t.Options.VerboseClass {
		source := d.Source
		if source == "" && d.module != "" {
			source = "jrt:/" + c.Package.Module.Name
		}
		fmt.Printf("[info][class,load] %s source: %s\n", c.ExternalName(), cmp.Or(source, "__JVM_DefineClass__"))
	}
	if ns != l.boot && !d.Hidden {
		_, err = t.Call(library.ClassLoaderAddClass, vm.RootHandle(ns.Object), c)
	}
	if agents := t.Agents(); agents != nil && err == nil {
		agents.ClassLoaded(t, c)
	}
	return c, err
}

// derivation is a class for which a thread is loading a supertype.
type derivation struct {
	thread *vm.Thread
	ns     *namespace
	name   string
}

// loadSupertype loads a direct supertype of the class being derived, and detects circularity.
func (b *builder) loadSupertype(t *vm.Thread, index uint16) (*class.Class, error) {
	l, name := b.Linker, b.file.Pool.ClassName(index)
	if c := l.FindLoaded(b.ns.Loader, name); c != nil {
		return c, nil
	}
	if b.flags&class.Hidden != 0 { // nothing can name it as a supertype
		return l.Load(t, b.ns.Loader, name)
	}
	this := derivation{t, b.ns, b.name}
	l.mu.Lock()
	circular := slices.Contains(l.deriving, this)
	if !circular {
		l.deriving = append(l.deriving, this)
	}
	l.mu.Unlock()
	if circular {
		return nil, t.Throw(library.ClassCircularityError, b.name)
	}
	defer func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.deriving = slices.DeleteFunc(l.deriving, func(d derivation) bool { return d == this })
	}()
	return l.Load(t, b.ns.Loader, name)
}
