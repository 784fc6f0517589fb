package reflection

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

func poolNatives() []native.Method {
	var (
		methods = []classfile.Tag{classfile.TagMethodref, classfile.TagInterfaceMethodref}
		members = []classfile.Tag{classfile.TagMethodref, classfile.TagInterfaceMethodref, classfile.TagFieldref}
		named   = []classfile.Tag{classfile.TagMethodref, classfile.TagInterfaceMethodref, classfile.TagFieldref, classfile.TagInvokeDynamic}
	)
	return []native.Method{
		native.Func2("getSize0", "(Ljava/lang/Object;)I", func(_ *vm.Thread, _ heap.Ref, c *class.Class) (int32, error) {
			return int32(c.Pool.Len()), nil
		}),
		poolReader("getTagAt0", "B", tagAt),
		poolReader("getIntAt0", "I", numberAt[int32], classfile.TagInteger),
		poolReader("getLongAt0", "J", numberAt[int64], classfile.TagLong),
		poolReader("getFloatAt0", "F", numberAt[float32], classfile.TagFloat),
		poolReader("getDoubleAt0", "D", numberAt[float64], classfile.TagDouble),
		poolReader("getStringAt0", "Ljava/lang/String;", stringAt, classfile.TagString),
		poolReader("getUTF8At0", "Ljava/lang/String;", utf8At, classfile.TagUtf8),
		poolReader("getClassAt0", "Ljava/lang/Class;", resolvedClass, classfile.TagClass),
		poolReader("getClassAtIfLoaded0", "Ljava/lang/Class;", loadedClass, classfile.TagClass),
		poolReader("getMethodAt0", "Ljava/lang/reflect/Member;", memberAt(resolvedClass), methods...),
		poolReader("getMethodAtIfLoaded0", "Ljava/lang/reflect/Member;", memberAt(loadedClass), methods...),
		poolReader("getFieldAt0", "Ljava/lang/reflect/Field;", memberAt(resolvedClass), classfile.TagFieldref),
		poolReader("getFieldAtIfLoaded0", "Ljava/lang/reflect/Field;", memberAt(loadedClass), classfile.TagFieldref),
		poolReader("getMemberRefInfoAt0", "[Ljava/lang/String;", memberInfoAt, members...),
		poolReader("getNameAndTypeRefInfoAt0", "[Ljava/lang/String;", nameAndTypeAt, classfile.TagNameAndType),
		poolReader("getClassRefIndexAt0", "I", operandAt(0), members...),
		poolReader("getNameAndTypeRefIndexAt0", "I", operandAt(1), named...),
	}
}

// reader reads a constant whose index and tag have been checked.
type reader[R any] = func(t *vm.Thread, p *class.Pool, index uint16) (R, error)

// poolReader is a native that reads a constant with one of the tags, or with any if none is given.
func poolReader[R any](name, result string, read reader[R], tags ...classfile.Tag) native.Method {
	return native.Func3(name, "(Ljava/lang/Object;I)"+result, func(t *vm.Thread, _ heap.Ref, c *class.Class, index int32) (none R, _ error) {
		if err := checkConstant(t, c.Pool, index, tags...); err != nil {
			return none, err
		}
		return read(t, c.Pool, uint16(index))
	})
}

func checkConstant(t *vm.Thread, p *class.Pool, index int32, tags ...classfile.Tag) error {
	if index < 0 || int(index) >= p.Len() {
		return t.Throw(library.IllegalArgumentException, "Constant pool index out of bounds")
	}
	if len(tags) > 0 && !slices.Contains(tags, p.Tag(uint16(index))) {
		return t.Throw(library.IllegalArgumentException, "Wrong type at constant pool index")
	}
	return nil
}

func tagAt(_ *vm.Thread, p *class.Pool, index uint16) (int8, error) { return int8(p.Tag(index)), nil }

func numberAt[R any](t *vm.Thread, p *class.Pool, index uint16) (R, error) {
	bits, err := t.Resolver.ResolveConstant(t, p, index)
	return mem.FromBits[R](bits), err
}

func stringAt(t *vm.Thread, p *class.Pool, index uint16) (heap.Ref, error) {
	return t.Intern(p.StringValue(index))
}

func utf8At(t *vm.Thread, p *class.Pool, index uint16) (heap.Ref, error) {
	return t.NewString(p.Utf8(index))
}

func resolvedClass(t *vm.Thread, p *class.Pool, index uint16) (*class.Class, error) {
	return t.Resolver.ResolveClass(t, p, index)
}

func loadedClass(t *vm.Thread, p *class.Pool, index uint16) (*class.Class, error) {
	if c := p.Entry(index).Class(); c != nil {
		return c, nil
	}
	return t.Resolver.FindLoaded(p.Class.Loader, p.ClassName(index)), nil
}

// memberAt reads a member reference as the Field, Method or Constructor that its class declares.
func memberAt(findClass reader[*class.Class]) reader[heap.Ref] {
	return func(t *vm.Thread, p *class.Pool, index uint16) (heap.Ref, error) {
		classIndex, name, descriptor := p.MemberRef(index)
		c, err := findClass(t, p, classIndex)
		if c == nil {
			return 0, err
		}
		if p.Tag(index) == classfile.TagFieldref {
			if f := loader.Of(t).LookupField(c, name, descriptor); f != nil {
				return NewField(t, f)
			}
			return 0, t.Throw(library.RuntimeException, "Unable to look up field in target class")
		}
		if m := c.DeclaredMethod(name, descriptor); m != nil {
			return NewExecutable(t, m)
		}
		return 0, t.Throw(library.RuntimeException, "Unable to look up method in target class")
	}
}

func memberInfoAt(t *vm.Thread, p *class.Pool, index uint16) (heap.Ref, error) {
	classIndex, name, descriptor := p.MemberRef(index)
	return newStrings(t, p.ClassName(classIndex), name, descriptor)
}

func nameAndTypeAt(t *vm.Thread, p *class.Pool, index uint16) (heap.Ref, error) {
	name, descriptor := p.NameAndType(index)
	return newStrings(t, name, descriptor)
}

// operandAt reads the n-th of the indexes that follow a constant's tag.
func operandAt(n int) reader[int32] {
	return func(_ *vm.Thread, p *class.Pool, index uint16) (int32, error) {
		return int32(classfile.Indexes(p.Data[p.Offsets[index]+1:]).At(n)), nil
	}
}
