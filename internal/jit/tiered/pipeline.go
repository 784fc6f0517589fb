package tiered

import (
	"errors"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jit/build"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/vm"
)

func buildGraph(*vm.Thread, build.Context, *class.Body, int) (*ir.Func, error) {
	return nil, errors.New("there is no front end")
}
