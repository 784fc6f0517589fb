package loader

import (
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/vm"
)

type dynamicState struct{}

func (l *Linker) resolveDynamicConstant(t *vm.Thread, _ *class.Pool, _ uint16) (uint64, error) {
	return 0, t.Throw(library.InternalError, "dynamic constants are not supported")
}

func (l *Linker) linkCallSite(t *vm.Thread, _ *class.Body, _ int) (class.Entry, error) {
	return 0, t.Throw(library.InternalError, "invokedynamic is not supported")
}

func (l *Linker) linkPolymorphic(t *vm.Thread, _ *class.Body, _ bytecode.Op, _ uint16, _ *class.Method) (class.Entry, error) {
	return 0, t.Throw(library.InternalError, "signature-polymorphic methods are not supported")
}
