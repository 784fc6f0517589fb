package loader

import (
	"slices"
	"strings"

	"github.com/lungo-vm/lungo/internal/cache"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/verify"
	"github.com/lungo-vm/lungo/internal/vm"
)

// verify parses the class file again, which costs less than keeping what the verifier needs.
func (l *Linker) verify(t *vm.Thread, c *class.Class) error {
	h := &hierarchy{thread: t, current: c}
	if c.Flags&class.Saved != 0 {
		if text := l.Saved.program.Find(proofKey(c)); text != nil {
			if ok, err := stillHolds(h, text); ok || err != nil {
				t.Cache.Count(cache.Proof)
				return err
			}
		} else if l.Saved.IsAdding() {
			h.proof = new(proof)
			h.proof.begin(c)
		}
	}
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
	if err = verify.Verify(file, h); err == nil && h.proof != nil {
		l.Saved.program.Add(proofKey(c), h.proof.text)
	}
	return throwFault(t, err)
}

// hierarchy implements verify.Hierarchy.
type hierarchy struct {
	thread  *vm.Thread
	current *class.Class

	proof *proof // nil unless one is being made
	asked []question
}

func (h *hierarchy) Current() verify.Class { return verifiedClass{h, h.current} }

func (h *hierarchy) load(name string) (*class.Class, error) {
	if name == h.current.Name {
		return h.current, nil
	}
	return h.thread.Resolver.Load(h.thread, h.current.Loader, name)
}

func (h *hierarchy) Load(name string) (verify.Class, error) {
	c, err := h.load(name)
	if err != nil {
		return nil, err
	}
	if h.proof != nil {
		h.proof.note(h, question{name: name})
	}
	return verifiedClass{h, c}, nil
}

// noteMember adds a question about a member of a superclass to the proof.
func (h *hierarchy) noteMember(super *class.Class, name, descriptor string) {
	const remembered = 32
	q := question{0, name, descriptor}
	for c := h.current; c != super; c = c.Super {
		q.depth++
	}
	if !slices.Contains(h.asked[max(len(h.asked)-remembered, 0):], q) {
		h.asked = append(h.asked, q)
		h.proof.note(h, q)
	}
}

// verifiedClass implements verify.Class.
type verifiedClass struct {
	h *hierarchy
	c *class.Class
}

func (v verifiedClass) Name() string      { return v.c.Name }
func (v verifiedClass) IsInterface() bool { return v.c.IsInterface() }

func (v verifiedClass) Superclass() verify.Class {
	if v.c.Super == nil {
		return nil
	}
	return verifiedClass{v.h, v.c.Super}
}

func (v verifiedClass) Declares(name, descriptor string) (classfile.Access, bool) {
	if v.h.proof != nil {
		v.h.noteMember(v.c, name, descriptor)
	}
	return declares(v.c, name, descriptor)
}

func declares(c *class.Class, name, descriptor string) (classfile.Access, bool) {
	if strings.HasPrefix(descriptor, "(") {
		if m := c.DeclaredMethod(name, descriptor); m != nil {
			return m.Access, true
		}
	} else if f := c.DeclaredField(name, descriptor); f != nil && !f.Injected {
		return f.Access, true
	}
	return 0, false
}

func (v verifiedClass) InSamePackage(other verify.Class) bool {
	o, ok := other.(verifiedClass)
	return ok && o.c.Package == v.c.Package
}
