package loader

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/vm"
)

// listAsSubtype adds c to its supertypes' lists. The caller holds Linker.mu.
func (ns *namespace) listAsSubtype(c *class.Class) {
	for super := range c.DirectSupertypes {
		super.Subtypes.Add(ns.Arena, c)
	}
}

// dropSubtypes takes the classes of dead loaders off the lists of those that stay.
func (l *Linker) dropSubtypes(dead []*vm.LoaderData) {
	done := map[*class.Class]bool{}
	for _, data := range dead {
		ns, ok := data.Namespace.(*namespace)
		if !ok {
			continue
		}
		for _, c := range ns.defined {
			for super := range c.Get().DirectSupertypes {
				if !done[super] && !l.vm.IsDead(super) {
					done[super] = true
					super.Subtypes.Drop(l.vm.IsDead)
				}
			}
		}
	}
}

// Predict returns the method that a call through e, which is not BySite, runs on an instance of
// exactly c. It returns nil if the call throws, or if making it for the first time has work to do.
// It reaches no safepoint.
func (l *Linker) Predict(c *class.Class, e class.Entry) *class.Method {
	m := e.Method()
	switch {
	case e.Mode() == class.Direct:
	case c.IsInterface() || !c.IsSubtypeOf(m.Class):
		return nil
	case e.Mode() == class.ByVTable:
		m = c.Virtual(e.VIndex())
	default:
		if m = c.Lookup(e.Selector()); m == nil {
			m = l.predictSelection(c, e.Selector())
		}
	}
	if m == nil || m.IsAbstract() {
		return nil
	}
	return m
}

// predictSelection is the part of Select that neither throws nor adds a loader constraint.
func (l *Linker) predictSelection(c *class.Class, s *class.Selector) *class.Method {
	if !c.IsSubtypeOf(s.Interface) {
		return nil
	}
	if s.Method.Access.Is(classfile.Private) {
		return s.Method
	}
	m := l.overrider(c, s.Method)
	if m == nil {
		defaults := l.appendMostSpecific(nil, c, signature{s.Method.Name, s.Method.Descriptor})
		if defaults = slices.DeleteFunc(defaults, (*class.Method).IsAbstract); len(defaults) != 1 {
			return nil
		}
		m = defaults[0]
	}
	if s.Interface.IsInterface() && !m.Access.Is(classfile.Public) || m.Class.Loader != s.Method.Class.Loader {
		return nil
	}
	return m
}
