// Package boot wires a VM together and takes the class library through its start-up.
package boot

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lungo-vm/lungo/internal/archive"
	"github.com/lungo-vm/lungo/internal/diag"
	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/gc"
	"github.com/lungo-vm/lungo/internal/interp"
	"github.com/lungo-vm/lungo/internal/jdk"
	"github.com/lungo-vm/lungo/internal/jit/tiered"
	"github.com/lungo-vm/lungo/internal/jni"
	"github.com/lungo-vm/lungo/internal/jvmti"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/natives/invoke"
	"github.com/lungo-vm/lungo/internal/natives/lang"
	"github.com/lungo-vm/lungo/internal/natives/loading"
	"github.com/lungo-vm/lungo/internal/natives/management"
	"github.com/lungo-vm/lungo/internal/natives/rawmem"
	"github.com/lungo-vm/lungo/internal/natives/reflection"
	"github.com/lungo-vm/lungo/internal/natives/stackwalk"
	"github.com/lungo-vm/lungo/internal/natives/threads"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Natives lists every native method that is written in Go.
func Natives() []native.Class {
	return slices.Concat(lang.Natives(), loading.Natives(), reflection.Natives(), invoke.Natives(),
		stackwalk.Natives(), threads.Natives(), rawmem.Natives(), management.Natives(), jni.Natives(), diag.Natives(), archive.Natives())
}

// Run boots a VM and calls main on its main thread. It then waits for the other threads that are
// not daemons, runs the shutdown hooks, and ends the process with main's status. It returns only
// if the VM cannot start. A process can call it once.
func Run(j *jdk.JDK, o *flags.Options, main func(t *vm.Thread) int) (status int, err error) {
	v, err := assemble(j, o)
	if err != nil {
		return 1, err
	}
	failure := make(chan error)
	v.Go(o.ThreadStackSize, func(t *vm.Thread) {
		if err := startLibrary(t); err != nil {
			if errors.Is(err, errReported) {
				v.Exit(1)
			}
			failure <- err
			return
		}
		status := main(t)
		threads.Finish(t)
		t.Halt(status)
	}, func(err error) { failure <- fmt.Errorf("cannot create the main thread: %w", err) })
	return 1, <-failure
}

// assemble makes the parts of a VM and connects them.
func assemble(j *jdk.JDK, o *flags.Options) (*vm.VM, error) {
	image, err := j.OpenImage()
	if err != nil {
		return nil, err
	}
	sizeMachine(o)
	v, err := vm.New(j, o)
	if err != nil {
		return nil, err
	}
	v.Cache = openCache(j, o)
	if v.Collector, err = gc.New(o, v); err != nil {
		return nil, err
	}
	sizeAreas(v)
	if err := tiered.Install(v); err != nil {
		return nil, err
	}
	v.Diagnostics = diag.New(v)
	natives := native.NewRegistry(Natives())
	v.Resolver, v.Invoker, v.Natives = loader.New(v, image), interp.Interpreter{}, natives
	c, err := jni.New(v, natives)
	if err != nil {
		return nil, err
	}
	jvmti.Install(v, c)
	return v, nil
}
