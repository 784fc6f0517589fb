package jni

import (
	"testing"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/vm"
)

func TestEntriesOfUnloadedClassesAreUsedAgain(t *testing.T) {
	var e entries
	dead, live := new(class.Loader), new(class.Loader)
	freed, kept := e.take(300, dead), e.take(300, live)
	e.unload([]*vm.LoaderData{{Loader: dead}})
	if got := e.take(290, nil); got != freed {
		t.Errorf("got %#x, want %#x", got, freed)
	}
	if got := e.take(300, live); got == freed || got == kept || got == 0 {
		t.Errorf("got %#x, beside %#x and %#x", got, freed, kept)
	}
}
