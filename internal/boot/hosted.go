package boot

import (
	"fmt"

	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/jdk"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/natives/threads"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Start boots a VM inside another Go program, and returns when the thread that did so has ended.
// A process can call it, or Run, once.
func Start(j *jdk.JDK, o *flags.Options, host vm.Host) (*vm.VM, error) {
	machine.BeHosted()
	v, err := assemble(j, o)
	if err != nil {
		return nil, err
	}
	v.Host = host
	done := make(chan error)
	v.Go(o.ThreadStackSize, func(t *vm.Thread) {
		err := startLibrary(t)
		if err == nil {
			threads.Leave(t)
		}
		done <- err
	}, func(err error) { done <- fmt.Errorf("cannot create the main thread: %w", err) })
	return v, <-done
}
