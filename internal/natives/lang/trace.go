package lang

import (
	"github.com/lungo-vm/lungo/internal/bytecode/flow"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

func throwableNatives() []native.Method {
	return []native.Method{
		native.Func2("fillInStackTrace", "(I)Ljava/lang/Throwable;", func(t *vm.Thread, throwable vm.Handle, _ int32) (vm.Handle, error) {
			return throwable, t.FillInStackTrace(throwable)
		}),
	}
}

func nullPointerNatives() []native.Method {
	return []native.Method{native.Func1("getExtendedNPEMessage", "()Ljava/lang/String;", nullPointerMessage)}
}

func nullPointerMessage(t *vm.Thread, exception heap.Ref) (heap.Ref, error) {
	backtrace := t.GetRef(exception, library.ThrowableBacktrace)
	if !t.Options.ShowCodeDetailsInExceptionMessages || backtrace == 0 || len(vm.Sites(backtrace)) == 0 {
		return 0, nil
	}
	site := vm.Sites(backtrace)[0]
	if site.BelowHiddenFrame() || site.Body().Method.IsNative() {
		return 0, nil
	}
	m := vm.FlowMethod(site.Body())
	if message := flow.NullPointerMessage(&m, site.BCI()); message != "" {
		return t.NewString(message)
	}
	return 0, nil
}

func elementNatives() []native.Method {
	return []native.Method{
		native.Proc2("initStackTraceElements", "([Ljava/lang/StackTraceElement;Ljava/lang/Throwable;)V",
			func(t *vm.Thread, elements vm.Handle, throwable heap.Ref) error {
				return describeAll(t, elements, t.Handle(t.GetRef(throwable, library.ThrowableBacktrace)))
			}),
		native.Proc3("initStackTraceElements", "([Ljava/lang/StackTraceElement;Ljava/lang/Object;I)V",
			func(t *vm.Thread, elements, backtrace vm.Handle, _ int32) error {
				return describeAll(t, elements, backtrace)
			}),
	}
}

func describeAll(t *vm.Thread, elements, backtrace vm.Handle) error {
	if backtrace.IsNull() {
		return nil
	}
	for i := range min(int(elements.Len()), len(vm.Sites(backtrace.Ref()))) {
		if err := Describe(t, elements.Ref().Element(int32(i)), vm.Sites(backtrace.Ref())[i]); err != nil {
			return err
		}
	}
	return nil
}

// StackTraceElements returns a StackTraceElement[] for the sites, which are not in the Java heap.
func StackTraceElements(t *vm.Thread, sites []vm.Site) (heap.Ref, error) {
	return t.MakeArray(library.StackTraceElement, len(sites), func(i int) (heap.Ref, error) {
		element, err := t.Keep(t.Allocate(library.StackTraceElement))
		if err == nil {
			err = Describe(t, element.Ref(), sites[i])
		}
		return element.Ref(), err
	})
}

// LineNumber returns a site's line as StackTraceElement has it: -1 if unknown, -2 in a native method.
func LineNumber(site vm.Site) int {
	body := site.Body()
	if body.Method.IsNative() {
		return -2
	}
	return body.LineNumber(&body.Pool.Pool, site.BCI())
}

// Describe fills in a StackTraceElement.
func Describe(t *vm.Thread, r heap.Ref, site vm.Site) error {
	defer t.Release(t.Mark())
	element, m := t.Handle(r), site.Body().Method
	c := m.Class
	t.SetRef(r, library.ElementClass, heap.MirrorOf(c))
	t.SetInt(r, library.ElementLineNumber, int32(LineNumber(site)))
	if owner := *heap.Root(c.Loader.Object); owner != 0 {
		t.SetRef(r, library.ElementLoaderName, t.GetRef(owner, library.ClassLoaderName))
	}
	file, _ := c.Attributes.SourceFile(&c.Pool.Pool)
	module := c.Package.Module
	for _, part := range [...]struct {
		field *library.Field
		text  string
	}{
		{library.ElementClassName, c.ExternalName()},
		{library.ElementMethodName, m.Name},
		{library.ElementFileName, file},
		{library.ElementModuleName, module.Name},
		{library.ElementModuleVersion, module.Version},
	} {
		if part.text != "" {
			s, err := t.Intern(part.text)
			if err != nil {
				return err
			}
			t.SetRef(element.Ref(), part.field, s)
		}
	}
	return nil
}
