package loading

import (
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

func classLoaderNatives() []native.Method {
	const (
		named  = "(Ljava/lang/ClassLoader;Ljava/lang/String;"
		placed = "IILjava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;"
	)
	return []native.Method{
		native.Nothing("registerNatives", "()V"),
		native.Func10("defineClass0", "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;[BII"+
			"Ljava/security/ProtectionDomain;ZILjava/lang/Object;)Ljava/lang/Class;", defineForLookup),
		native.Func7("defineClass1", named+"[B"+placed, defineFromArray),
		native.Func7("defineClass2", named+"Ljava/nio/ByteBuffer;"+placed, defineFromBuffer),
		native.Func1("findBootstrapClass", "(Ljava/lang/String;)Ljava/lang/Class;", findBootstrapClass),
		native.Func2("findLoadedClass0", "(Ljava/lang/String;)Ljava/lang/Class;", findLoadedClass),
		native.Func0("retrieveDirectives", "()Ljava/lang/AssertionStatusDirectives;", retrieveDirectives),
	}
}

func classNatives() []native.Method {
	return []native.Method{
		native.Func4("forName0", "(Ljava/lang/String;ZLjava/lang/ClassLoader;Ljava/lang/Class;)Ljava/lang/Class;", forName),
	}
}

// The flags of defineClass0, from java.lang.invoke.MethodHandleNatives.Constants.
const (
	nestmateClass       = 1
	hiddenClass         = 2
	strongLoaderLink    = 4
	accessVMAnnotations = 8
)

func defineForLookup(t *vm.Thread, _ heap.Ref, lookup *class.Class, name, array vm.Handle, start, length int32,
	domain vm.Handle, initialize bool, options int32, classData vm.Handle,
) (c *class.Class, err error) {
	l := loader.Of(t)
	d := loader.Definition{
		Loader: lookup.Loader, Name: internalName(t, name.Ref()), ProtectionDomain: domain, ClassData: classData,
		Hidden: options&hiddenClass != 0, Weak: options&strongLoaderLink == 0, Privileged: options&accessVMAnnotations != 0,
	}
	if t.Options.VerboseClass {
		d.Source = lookup.ExternalName()
	}
	if options&nestmateClass != 0 {
		if d.NestHost, err = l.NestHost(t, lookup); err != nil {
			return nil, err
		}
	}
	if d.Data, err = bytesIn(t, array.Ref(), start, length); err != nil {
		return nil, err
	}
	if c, err = l.Define(t, d); err != nil {
		return nil, err
	}
	if initialize {
		return c, l.Initialize(t, c)
	}
	return c, l.Link(t, c)
}

// bytesIn views part of a byte array, until the next safepoint.
func bytesIn(t *vm.Thread, array heap.Ref, start, length int32) ([]byte, error) {
	switch {
	case array == 0:
		return nil, t.Throw(library.NullPointerException, "")
	case length < 0:
		return nil, t.Throw(library.ArrayIndexOutOfBoundsException, "")
	case start < 0 || start > array.Len()-length:
		return nil, t.Throwf(library.ArrayIndexOutOfBoundsException, "Array region %d..%d out of bounds for length %d",
			start, int64(start)+int64(length), array.Len())
	}
	return heap.Elements[byte](array)[start : start+length], nil
}

func defineFromArray(t *vm.Thread, classLoader, name, array heap.Ref, start, length int32, domain vm.Handle, source heap.Ref) (*class.Class, error) {
	data, err := bytesIn(t, array, start, length)
	if err != nil {
		return nil, err
	}
	return define(t, classLoader, name, data, domain, source)
}

// defineFromBuffer gets a direct buffer, with bounds that the library has taken from it.
func defineFromBuffer(t *vm.Thread, classLoader, name, buffer heap.Ref, start, length int32, domain vm.Handle, source heap.Ref) (*class.Class, error) {
	address := mem.Addr(t.GetLong(buffer, library.BufferAddress))
	if address == 0 {
		return nil, t.Throw(library.NullPointerException, "")
	}
	return define(t, classLoader, name, mem.Bytes(address.Plus(mem.Size(start)), mem.Size(length)), domain, source)
}

func define(t *vm.Thread, classLoader, name heap.Ref, data []byte, domain vm.Handle, source heap.Ref) (*class.Class, error) {
	l := loader.Of(t)
	d := loader.Definition{Data: data, Loader: l.LoaderOf(classLoader), Name: internalName(t, name), ProtectionDomain: domain}
	if t.Options.VerboseClass {
		d.Source = optional(t, source)
	}
	return l.Define(t, d)
}

func findBootstrapClass(t *vm.Thread, name heap.Ref) (*class.Class, error) {
	return loader.Of(t).TryLoad(t, t.Boot.Loader, internalName(t, name))
}

func findLoadedClass(t *vm.Thread, classLoader, name heap.Ref) (*class.Class, error) {
	l := loader.Of(t)
	if !l.IsKnown(classLoader) {
		return nil, nil
	}
	return l.FindLoaded(l.LoaderOf(classLoader), internalName(t, name)), nil
}

func forName(t *vm.Thread, binaryName heap.Ref, initialize bool, classLoader vm.Handle, _ heap.Ref) (*class.Class, error) {
	if binaryName == 0 {
		return nil, t.Throw(library.NullPointerException, "")
	}
	given := t.ModifiedUTF8(binaryName)
	if given == "" || strings.Contains(given, "/") {
		return nil, throwNotFound(t, t.Handle(binaryName))
	}
	name := strings.ReplaceAll(given, ".", "/")
	if !classfile.IsClassName(name) && (!strings.HasPrefix(name, "[") || !classfile.IsFieldDescriptor(name)) {
		return nil, t.Throw(library.ClassNotFoundException, name)
	}
	l := loader.Of(t)
	initiating, err := l.Admit(t, classLoader)
	if err != nil {
		return nil, err
	}
	c, err := l.ForName(t, initiating, name)
	if err == nil && initialize {
		err = t.Initialize(c)
	}
	return c, err
}

// throwNotFound is for a message that may be empty, which Thread.Throw takes for none.
func throwNotFound(t *vm.Thread, name vm.Handle) error {
	err := t.Throw(library.ClassNotFoundException, "")
	if t.IsA(t.Exception, library.ClassNotFoundException) {
		t.SetRef(t.Exception, library.ThrowableMessage, name.Ref())
	}
	return err
}

func retrieveDirectives(t *vm.Thread) (vm.Handle, error) {
	result, err := t.Keep(t.Allocate(library.AssertionDirectives))
	if err != nil {
		return 0, err
	}
	assertions := &t.Options.Assertions
	t.SetBool(result.Ref(), library.AssertionDefault, assertions.User)
	if err := setDirectives(t, result, library.AssertionClasses, library.AssertionClassEnabled, assertions.Classes); err != nil {
		return 0, err
	}
	return result, setDirectives(t, result, library.AssertionPackages, library.AssertionPackageEnabled, assertions.Packages)
}

func setDirectives(t *vm.Thread, result vm.Handle, namesField, enabledField *library.Field, directives []flags.Directive) error {
	names, err := t.MakeArray(library.String, len(directives), func(i int) (heap.Ref, error) { return t.NewString(directives[i].Name) })
	if err != nil {
		return err
	}
	t.SetRef(result.Ref(), namesField, names)
	enabled, err := t.NewPrimitiveArray(classfile.Boolean, int32(len(directives)))
	if err != nil {
		return err
	}
	for i, d := range directives {
		heap.Elements[bool](enabled)[i] = d.Enabled
	}
	t.SetRef(result.Ref(), enabledField, enabled)
	return nil
}
