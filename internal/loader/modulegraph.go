package loader

import "github.com/lungo-vm/lungo/internal/class"

// ModuleGraph is what the linker has been told of the named modules. In an edge, a nil To stands
// for every unnamed module.
type ModuleGraph struct {
	Packages map[*class.Module][]*class.Package
	Reads    []ReadEdge
	Exports  []ExportEdge
}

// ReadEdge says that one module reads another.
type ReadEdge struct{ From, To *class.Module }

// ExportEdge says that a package is exported to a module.
type ExportEdge struct {
	From *class.Package
	To   *class.Module
}

// ModuleGraph returns the named modules of all loaders, in no particular order.
func (l *Linker) ModuleGraph() ModuleGraph {
	g := ModuleGraph{Packages: map[*class.Module][]*class.Package{}}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, data := range l.vm.Loaders() {
		ns, ok := data.Namespace.(*namespace)
		if !ok {
			continue
		}
		for _, m := range ns.modules {
			g.Packages[m] = nil
		}
		for _, p := range ns.packages {
			if p.Module.IsNamed() {
				g.Packages[p.Module] = append(g.Packages[p.Module], p)
			}
		}
		for e := range ns.reads {
			g.Reads = append(g.Reads, ReadEdge{e.from, e.to})
		}
		for e := range ns.exports {
			g.Exports = append(g.Exports, ExportEdge{e.from, e.to})
		}
	}
	return g
}
