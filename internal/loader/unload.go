package loader

import (
	"bytes"
	"maps"
	"slices"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// homeFor makes room for a class and returns where it is to be kept. A hidden class that may go
// before its loader gets a namespace of its own, which holds no names and is Pinned.
func (l *Linker) homeFor(t *vm.Thread, ns *namespace, d *Definition) (home *namespace, err error) {
	// A stack trace keeps only the loaders of its frames, so a class that may show in one stays.
	apart := d.Hidden && d.Weak && t.Options.ClassUnloading && !t.Options.ShowHiddenFrames
	leaveHeap := func() {
		if !l.isMapped(d.Data) {
			d.Data = bytes.Clone(d.Data)
		}
	}
	demand := l.demandOf(ns)
	if apart {
		demand = vm.ForUnloadable
	}
	if err := t.NeedMetaspace(2*mem.Size(len(d.Data)), demand, leaveHeap); err != nil { // a class takes about twice its file
		return nil, err
	}
	if !apart {
		return ns, nil
	}
	err = l.update(t, func() {
		home = &namespace{LoaderData: t.NewLoaderData(loaderObject(ns.Loader)), kind: ns.kind}
		home.Namespace, home.Pinned, home.Unloadable, home.Hidden = home, true, true, true
	})
	return home, err
}

func (l *Linker) demandOf(ns *namespace) vm.Demand {
	switch {
	case ns == l.boot:
		return vm.ForRunning
	case ns.Unloadable:
		return vm.ForUnloadable
	}
	return vm.ForClass
}

// unit returns the Unit of the classes that are kept in ns.
func (ns *namespace) unit() *class.Loader {
	if ns.Unloadable {
		return ns.Loader
	}
	return nil
}

// UnloadedCount returns how many classes, other than arrays, have been unloaded.
func (l *Linker) UnloadedCount() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.unloaded
}

// forget drops what the tables of other loaders say about dead ones.
func (l *Linker) forget(dead []*vm.LoaderData) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, data := range dead {
		if ns, ok := data.Namespace.(*namespace); ok {
			for _, c := range ns.defined {
				if !c.Get().IsArray() {
					l.unloaded++
				}
			}
		}
	}
	l.dropSubtypes(dead)
	gone := func(loader *class.Loader) bool { return l.vm.DataOf(loader).Unloaded }
	for name, sets := range l.constraints {
		l.constraints[name] = slices.DeleteFunc(sets, func(k *constraint) bool {
			if k.class != nil && gone(k.class.Loader) {
				k.class = nil
			}
			k.loaders = slices.DeleteFunc(k.loaders, gone)
			return len(k.loaders) < 2
		})
	}
	maps.DeleteFunc(l.constraints, func(_ string, sets []*constraint) bool { return len(sets) == 0 })
	for _, data := range l.vm.Loaders() {
		if ns, ok := data.Namespace.(*namespace); ok && !data.Unloaded {
			maps.DeleteFunc(ns.reads, func(e readEdge, _ bool) bool { return e.to != nil && gone(e.to.Loader) })
			maps.DeleteFunc(ns.exports, func(e exportEdge, _ bool) bool { return e.to != nil && gone(e.to.Loader) })
		}
	}
}
