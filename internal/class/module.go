package class

import "sync/atomic"

// Package is a run-time package (JVMS §5.3): two classes are in the same one exactly if they have
// the same *Package.
type Package struct {
	Name     string // with slashes; "" for the unnamed package
	Module   *Module
	Exported atomic.Bool // to every module
}

// Module is a run-time module (JVMS §5.3.6). Each class loader has one without a name.
type Module struct {
	Name     string // "" for an unnamed module
	Version  string // "" if it has none
	Location string // a URI, or ""
	Loader   *Loader
	// Object is the java.lang.Module. That of java.base is null until the library defines it.
	Object Root
	Open   bool
	// Transformed is set once an agent has changed one of its classes.
	Transformed atomic.Bool
}

// IsNamed reports whether m is a named module.
func (m *Module) IsNamed() bool { return m.Name != "" }
