package jvmti

import (
	"strings"
	"testing"

	"github.com/lungo-vm/lungo/internal/jni"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

func TestRowsAreWellFormed(t *testing.T) {
	for n, f := range functionTable() {
		if len(f.arguments) >= len(jni.Arguments{}.Integers) || strings.Trim(f.arguments, ".*COMFTLDG") != "" {
			t.Errorf("function %d has the arguments %q", n, f.arguments)
		}
		if f.needs&^(atAnyTime|forDebugging|canFollowVirtual) != 0 {
			t.Errorf("function %d needs a capability that no agent can get", n)
		}
	}
}

func TestWhatIsMissingSaysSo(t *testing.T) {
	const iterateOverHeap, addCapabilities, redefineClasses, getLoadedClasses = 111, 142, 87, 78
	region, err := mem.Map(0, mem.Page, mem.ReadWrite)
	if err != nil {
		t.Fatal(err)
	}
	defer region.Unmap()
	s, e := &Service{vm: new(vm.VM)}, &environment{address: region.Start}
	s.environments.Store(&[]*environment{e})
	s.phase.Store(live)
	expect := func(want status, number int, args ...uint64) {
		t.Helper()
		all := jni.Arguments{Integers: [6]uint64{uint64(e.address)}}
		copy(all.Integers[1:], args)
		if got := s.serve(nil, &functionTable()[number], &all); got != want {
			t.Errorf("function %d: got %s, want %s", number, statusNames[got], statusNames[want])
		}
	}
	expect(errNotAvailable, iterateOverHeap)
	*mem.At[capabilities](region.Start) = canRedefine | canBreak // too late for that
	expect(errNotAvailable, addCapabilities, uint64(region.Start))
	expect(errMustPossessCapability, redefineClasses)
	*mem.At[capabilities](region.Start) = canRedefine
	expect(ok, addCapabilities, uint64(region.Start))
	expect(errNullPointer, redefineClasses)
	s.phase.Store(dead)
	expect(errWrongPhase, getLoadedClasses)
	e.disposed.Store(true)
	expect(errInvalidEnvironment, getLoadedClasses)
}
