package loader

import (
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/verify"
	"github.com/lungo-vm/lungo/internal/vm"
)

// verify parses the class file again, which costs less than keeping what the verifier needs.
func (l *Linker) verify(t *vm.Thread, c *class.Class) error {
	parser, _ := l.parsers.Get().(*classfile.Parser)
	defer l.parsers.Put(parser)
	file, err := parser.Parse(c.Pool.Data)
	if err != nil {
		return throwFault(t, err)
	}
	// The format checks corrected some access flags.
	file.Access = c.Access
	for i := range file.Methods {
		file.Methods[i].Access = c.Methods[i].Access
	}
	return throwFault(t, verify.Verify(file, &hierarchy{t, c, file.Name()}))
}

// hierarchy implements verify.Hierarchy.
type hierarchy struct {
	thread  *vm.Thread
	current *class.Class
	name    string // in the class file, which differs from that of a hidden class
}

func (h *hierarchy) Current() verify.Class { return verifiedClass{h.current} }

func (h *hierarchy) Load(name string) (verify.Class, error) {
	if name == h.name {
		return h.Current(), nil
	}
	c, err := h.thread.Resolver.Load(h.thread, h.current.Loader, name)
	if err != nil {
		return nil, err
	}
	return verifiedClass{c}, nil
}

// verifiedClass implements verify.Class.
type verifiedClass struct{ c *class.Class }

func (v verifiedClass) Name() string      { return v.c.Name }
func (v verifiedClass) IsInterface() bool { return v.c.IsInterface() }

func (v verifiedClass) Superclass() verify.Class {
	if v.c.Super == nil {
		return nil
	}
	return verifiedClass{v.c.Super}
}

func (v verifiedClass) Declares(name, descriptor string) (classfile.Access, bool) {
	if strings.HasPrefix(descriptor, "(") {
		if m := v.c.DeclaredMethod(name, descriptor); m != nil {
			return m.Access, true
		}
	} else if f := v.c.DeclaredField(name, descriptor); f != nil && !f.Injected {
		return f.Access, true
	}
	return 0, false
}

func (v verifiedClass) InSamePackage(other verify.Class) bool {
	o, ok := other.(verifiedClass)
	return ok && o.c.Package == v.c.Package
}
