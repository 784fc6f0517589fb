package jvmti

import (
	"bytes"
	"errors"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Transform implements vm.Agents.
func (s *Service) Transform(t *vm.Thread, f *vm.ClassFile) { s.transform(t, f, 0, false) }

// transform sends a class file through the environments that cannot retransform, unless this is a
// retransformation, and then through those that can.
func (s *Service) transform(t *vm.Thread, f *vm.ClassFile, redefined vm.Handle, again bool) {
	for _, capable := range [...]bool{false, true} {
		for _, e := range s.all() {
			hook := s.callback(t, e, classFileLoadHook)
			if hook == 0 || e.can(canRetransform) != capable || again && !capable {
				continue
			}
			if data := s.offer(t, e, hook, f, redefined); data != nil {
				if capable && f.Original == nil {
					f.Original = f.Data
				}
				f.Data, f.Changed = data, true
			}
		}
	}
	if !f.Changed {
		return
	}
	defer t.Release(t.Mark())
	if m := loader.Of(t).ModuleFor(f.Loader, classfile.PackageOf(f.Name)); m.IsNamed() && !m.Transformed.Swap(true) {
		if _, err := t.Call(library.ModuleTransformed, vm.RootHandle(m.Object)); err != nil {
			t.Catch()
			m.Transformed.Store(false)
		}
	}
}

// offer returns the class file that one agent wants in place of f's, or nil.
func (s *Service) offer(t *vm.Thread, e *environment, hook mem.Addr, f *vm.ClassFile, redefined vm.Handle) []byte {
	type answer struct {
		data   mem.Addr
		length int32
	}
	// One block holds the answer, the name and the data.
	nameAt := mem.SizeOf[answer]()
	dataAt := nameAt + mem.Size(len(f.Name)+1)
	block := s.jni.Allocate(dataAt + mem.Size(len(f.Data)))
	if block == 0 {
		return nil
	}
	defer s.jni.Free(block)
	defer t.Release(t.Mark())
	a, name := mem.At[answer](block), mem.Addr(0)
	if f.Name != "" {
		name = block.Plus(nameAt)
		copy(mem.Slice[byte](name, len(f.Name)), f.Name)
	}
	copy(mem.Slice[byte](block.Plus(dataAt), len(f.Data)), f.Data)
	s.send(t, e, hook, uint64(redefined), uint64(t.Handle(*heap.Root(f.Loader.Object))), uint64(name), uint64(t.Handle(f.ProtectionDomain.Ref())),
		uint64(len(f.Data)), uint64(block.Plus(dataAt)), uint64(mem.AddrOf(&a.length)), uint64(mem.AddrOf(&a.data)))
	if a.data == 0 {
		return nil
	}
	defer s.jni.Free(a.data)
	return append([]byte{}, mem.Slice[byte](a.data, int(max(a.length, 0)))...)
}

// isModifiable also leaves out Continuation, whose frames the VM knows.
func isModifiable(k *class.Class) bool {
	return k.Pool != nil && k.Flags&class.Hidden == 0 && (k.Loader.ID != 0 || k.Name != "jdk/internal/vm/Continuation")
}

func isModifiableClass(c *call) status { return give(c, 2, isModifiable(c.class(1))) }

// definition is a jvmtiClassDefinition.
type definition struct {
	class  vm.Handle
	length int32
	data   mem.Addr
}

func redefineClasses(c *call) status {
	if c.int(1) < 0 {
		return errIllegalArgument
	}
	return c.replace(mem.Slice[definition](c.addr(2), int(c.int(1))), false)
}

func retransformClasses(c *call) status {
	if c.int(1) < 0 {
		return errIllegalArgument
	}
	var list []definition
	for _, h := range mem.Slice[vm.Handle](c.addr(2), int(c.int(1))) {
		list = append(list, definition{class: h})
	}
	return c.replace(list, true)
}

func (c *call) replace(definitions []definition, again bool) status {
	for _, d := range definitions {
		switch {
		case !c.IsA(d.class.Ref(), library.Mirror):
			return errInvalidClass
		case !isModifiable(d.class.Ref().Described()):
			return errUnmodifiableClass
		case !again && d.data == 0:
			return errNullPointer
		}
	}
	defer c.Release(c.Mark())
	linker := loader.Of(c.Thread)
	var list []loader.Redefinition
	for _, d := range definitions {
		k := d.class.Ref().Described()
		f := &vm.ClassFile{Loader: k.Loader, Name: k.Name, ProtectionDomain: c.Handle(c.GetRef(d.class.Ref(), library.MirrorProtectionDomain))}
		if f.Data = linker.OriginalFile(k); !again {
			f.Data = bytes.Clone(mem.Slice[byte](d.data, int(max(d.length, 0))))
		}
		c.s.transform(c.Thread, f, d.class, again)
		list = append(list, loader.Redefinition{Class: k, Data: f.Data, Original: f.Original})
	}
	result := c.explain(linker.Redefine(c.Thread, list))
	for _, r := range list {
		if result == ok && c.Debugging {
			c.s.dropBreakpoints(c.Thread, r.Class)
		}
	}
	return result
}

// explain returns the status for an error of Linker.Redefine.
func (c *call) explain(err error) status {
	if change, is := errors.AsType[loader.Change](err); is {
		return map[loader.Change]status{
			loader.HierarchyChanged: errHierarchyChanged, loader.ClassModifiersChanged: errClassModifiersChanged,
			loader.AttributeChanged: errAttributeChanged, loader.FieldsChanged: errSchemaChanged,
			loader.MethodModifiersChanged: errMethodModifiersChanged, loader.MethodAdded: errMethodAdded, loader.MethodDeleted: errMethodDeleted,
		}[change]
	}
	if fault, is := errors.AsType[*classfile.Error](err); is {
		switch fault.Exception {
		case classfile.ClassFormatError:
			return errInvalidClassFormat
		case classfile.UnsupportedClassVersionError:
			return errUnsupportedVersion
		case classfile.NoClassDefFoundError:
			return errNamesDontMatch
		}
	}
	return c.outcome(err, errFailsVerification)
}
