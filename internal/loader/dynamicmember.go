package loader

import (
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/vm"
)

// HandleRef is the symbolic reference of a method handle (JVMS §5.4.3.5).
type HandleRef struct {
	Caller           *class.Class // nil for trusted code, whose access is not checked
	Kind             classfile.RefKind
	Class            *class.Class
	Name, Descriptor string
	// Unconstrained says that Caller does not use the types in Descriptor itself.
	Unconstrained bool
	// Speculative says that a missing method is expected, and not worth an exception.
	Speculative bool
}

// ResolveHandleRef returns the field or the method that r names, with the checks of the
// instruction that its kind stands for. Both are nil if a speculative look-up finds nothing.
// Whether a field is static is left for the library to check.
func (l *Linker) ResolveHandleRef(t *vm.Thread, r *HandleRef) (*class.Field, *class.Method, error) {
	if r.Class.Pool != nil {
		if err := l.Link(t, r.Class); err != nil {
			return nil, nil, err
		}
	}
	if r.Kind > classfile.RefPutStatic {
		m, err := l.resolveHandleMethod(t, r)
		if err != nil {
			return nil, nil, err
		}
		return nil, m, nil
	}
	// As in HotSpot, access to a field is for the library to check, but the constraints are ours.
	f, err := l.FindField(t, nil, r.Class, r.Name, r.Descriptor)
	if err == nil && r.Caller != nil && !r.Unconstrained {
		err = l.constrainField(t, r.Caller, f)
	}
	if err != nil {
		return nil, nil, err
	}
	return f, nil, nil
}

func (l *Linker) resolveHandleMethod(t *vm.Thread, r *HandleRef) (*class.Method, error) {
	c, op, tag := r.Class, bytecode.Invokespecial, classfile.TagMethodref
	if c.IsInterface() {
		tag = classfile.TagInterfaceMethodref
	}
	switch r.Kind {
	case classfile.RefInvokeStatic:
		op = bytecode.Invokestatic
	case classfile.RefInvokeVirtual:
		op, tag = bytecode.Invokevirtual, classfile.TagMethodref
	case classfile.RefInvokeInterface:
		op, tag = bytecode.Invokeinterface, classfile.TagInterfaceMethodref
	default:
	}
	if r.Speculative && l.LookupMethod(c, r.Name, r.Descriptor) == nil {
		return nil, nil
	}
	if err := checkReferenceKind(t, op, tag, c, signature{r.Name, r.Descriptor}); err != nil {
		return nil, err
	}
	m, err := l.FindMethod(t, nil, c, r.Name, r.Descriptor)
	if err != nil {
		return nil, err
	}
	if m.Name == "<clinit>" || IsSignaturePolymorphic(m) && !isPrimitive(m) {
		return nil, t.Throw(library.NoSuchMethodError, "method resolution failed")
	}
	if err := l.checkHandleMethod(t, r, op, m); err != nil {
		return nil, err
	}
	switch {
	case IsSignaturePolymorphic(m):
		return l.primitive(t, m, r.Descriptor)
	case op == bytecode.Invokespecial:
		return l.SelectSpecial(t, r.Caller, c, m)
	}
	return m, nil
}

func (l *Linker) checkHandleMethod(t *vm.Thread, r *HandleRef, op bytecode.Op, m *class.Method) error {
	if r.Caller != nil {
		if err := l.CheckMethodAccess(t, r.Caller, r.Class, m); err != nil {
			return err
		}
		if !r.Unconstrained {
			if err := l.constrainMethod(t, r.Caller, r.Class, m); err != nil {
				return err
			}
		}
	}
	return checkStatic(t, op, r.Class, m)
}
