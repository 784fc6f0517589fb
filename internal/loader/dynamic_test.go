package loader

import (
	"testing"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/library"
)

func TestPrimitivesAreSharedByBasicDescriptor(t *testing.T) {
	handle := must(thread.Class(library.MethodHandle))
	primitive := func(name, descriptor string) *class.Method {
		return must(linker.primitive(thread, polymorphicMethod(handle, name), descriptor))
	}
	m := primitive("invokeBasic", "(Z[IJ)C")
	if m.Descriptor != "(ILjava/lang/Object;J)I" || m.ArgSlots != 5 || m.Result != classfile.Int || m.Linker != class.InvokeBasic {
		t.Errorf("invokeBasic is %s, with %d slots, result %s and linker %d", m.Descriptor, m.ArgSlots, m.Result, m.Linker)
	}
	if primitive("invokeBasic", "(SLjava/lang/String;J)Z") != m {
		t.Error("one basic descriptor has two methods")
	}
	if m := primitive("linkToInterface", "(Z[IJ)C"); m.ArgSlots != 4 || m.Linker != class.LinkToDispatch {
		t.Errorf("linkToInterface has %d slots and linker %d", m.ArgSlots, m.Linker)
	}
}
