package tiered

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/vm"
)

type assumptionKind uint8

const (
	onlySubtype assumptionKind = iota // Subtype is the only concrete one of Class
	onlyTarget                        // a call through Entry runs Method on each concrete subtype of Class
	sameTarget                        // the call site in Site has the target in Target
)

// assumption is a fact that code relies on and does not test. It is plain data.
type assumption struct {
	Kind           assumptionKind
	Class, Subtype *class.Class
	Entry          class.Entry
	Method         *class.Method
	Site, Target   class.Root
	hash           uint32 // of the call site
}

// holds tests an assumption against the whole VM.
func (a *assumption) holds(t *vm.Thread) bool {
	if a.Kind == sameTarget {
		return t.GetRef(*heap.Root(a.Site), library.CallSiteTarget) == *heap.Root(a.Target)
	}
	return everyConcrete(t, a.Class, func(sub *class.Class) bool { return a.allows(t, sub) })
}

// allows tests an assumption about a class against one of its concrete subtypes.
func (a *assumption) allows(t *vm.Thread, sub *class.Class) bool {
	if a.Kind == onlySubtype {
		return sub == a.Subtype
	}
	return loader.Of(t).Predict(sub, a.Entry) == a.Method
}

func isConcrete(c *class.Class) bool { return !c.Access.Is(classfile.Abstract | classfile.Interface) }

// everyConcrete reports whether each concrete class among c and its subtypes passes a test. It
// gives up, with false, on a type that has arrays or very many classes under it.
func everyConcrete(t *vm.Thread, c *class.Class, test func(*class.Class) bool) bool {
	if c.IsArray() || c.IsPrimitive() || t.Primitives[classfile.Int].ArrayClass.Load().IsSubtypeOf(c) {
		return false
	}
	steps := 512
	var walk func(*class.Class) bool
	walk = func(c *class.Class) bool {
		if steps--; steps < 0 || isConcrete(c) && !test(c) {
			return false
		}
		for sub := range c.Subtypes.All {
			if !walk(sub) {
				return false
			}
		}
		return true
	}
	return walk(c)
}

// watch lists p under what it assumes something of.
func (c *Compiler) watch(p *compilation) {
	for _, a := range p.assumptions {
		if a.Kind == sameTarget {
			list(c.bySite, a.hash, p)
		} else {
			list(c.byClass, a.Class, p)
		}
	}
}

func (c *Compiler) unwatch(p *compilation) {
	for _, a := range p.assumptions {
		if a.Kind == sameTarget {
			unlist(c.bySite, a.hash, p)
		} else {
			unlist(c.byClass, a.Class, p)
		}
	}
	p.assumptions = nil
}

func list[K comparable](lists map[K][]*compilation, key K, p *compilation) {
	if all := lists[key]; len(all) == 0 || all[len(all)-1] != p {
		lists[key] = append(all, p)
	}
}

func unlist[K comparable](lists map[K][]*compilation, key K, p *compilation) {
	if lists[key] = slices.DeleteFunc(lists[key], func(other *compilation) bool { return other == p }); len(lists[key]) == 0 {
		delete(lists, key)
	}
}

// change makes a change to the VM once the code that cannot bear it has been erased. The functions
// run under c.mu, so that no such code is installed in between.
func (c *Compiler) change(t *vm.Thread, broken func() []*compilation, discard func(*compilation), apply func()) {
	c.mu.Lock()
	harmless := len(broken()) == 0
	if harmless {
		apply()
	}
	c.mu.Unlock()
	if harmless {
		return
	}
	t.StopTheWorld(t, func(all []*vm.Thread) {
		c.mu.Lock()
		defer c.mu.Unlock()
		for _, p := range broken() {
			discard(p)
		}
		apply()
		c.sweep(all)
	})
}

// Admit implements vm.Optimizer.
func (c *Compiler) Admit(t *vm.Thread, sub *class.Class) {
	if c.recognize(sub); !isConcrete(sub) {
		return
	}
	c.change(t, func() (broken []*compilation) {
		check := func(super *class.Class) {
			for _, p := range c.byClass[super] {
				if slices.ContainsFunc(p.assumptions, func(a assumption) bool { return a.Class == super && !a.allows(t, sub) }) {
					broken = append(broken, p)
				}
			}
		}
		if len(c.byClass) == 0 {
			return nil
		}
		for super := sub; super != nil; super = super.Super {
			check(super)
		}
		for _, super := range sub.Secondary {
			check(super.Get())
		}
		return broken
	}, func(p *compilation) { c.erase(p, "a new class", c.reprofile) }, func() {})
}

// SetTarget implements vm.Optimizer.
func (c *Compiler) SetTarget(t *vm.Thread, callSite, target vm.Handle) {
	differs := func(a assumption) bool {
		return a.Kind == sameTarget && *heap.Root(a.Site) == callSite.Ref() && *heap.Root(a.Target) != target.Ref()
	}
	c.change(t, func() (broken []*compilation) {
		for _, p := range c.bySite[callSite.Ref().HashWord().Load()] {
			if slices.ContainsFunc(p.assumptions, differs) {
				broken = append(broken, p)
			}
		}
		return broken
	}, func(p *compilation) {
		if p.method.retargeted == nil {
			p.method.retargeted = map[uint32]int{}
		}
		p.method.retargeted[callSite.Ref().HashWord().Load()]++
		c.erase(p, "a new call site target", c.reprofile)
	}, func() { callSite.Ref().SetVolatileRef(t.Offset(library.CallSiteTarget), target.Ref()) })
}
