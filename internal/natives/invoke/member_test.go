package invoke

import (
	"testing"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
)

func TestOnlyPublicMethodsOfObjectCountAsRedeclared(t *testing.T) {
	object := &class.Class{Methods: []class.Method{
		{Member: classfile.Member{Access: classfile.Public, Name: "hashCode", Descriptor: "()I"}},
		{Member: classfile.Member{Access: classfile.Protected, Name: "finalize", Descriptor: "()V"}},
	}}
	declarer := &class.Class{Super: object, Access: classfile.Interface}
	for _, c := range []struct {
		name, descriptor string
		want             *class.Method
	}{{"hashCode", "()I", &object.Methods[0]}, {"hashCode", "(I)I", nil}, {"finalize", "()V", nil}} {
		m := &class.Method{Class: declarer, Member: classfile.Member{Name: c.name, Descriptor: c.descriptor}}
		if got := redeclared(m); got != c.want {
			t.Errorf("%s%s: found is %t", c.name, c.descriptor, got != nil)
		}
	}
}
