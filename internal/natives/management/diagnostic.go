package management

import (
	"fmt"
	"math"
	"os"

	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/native"
	"github.com/lungo-vm/lungo/internal/vm"
)

func flagNatives() []native.Method {
	return []native.Method{
		native.Nothing("initialize", "()V"),
		native.Func0("getInternalFlagCount", "()I", func(t *vm.Thread) (int32, error) { return int32(len(t.Options.Settings())), nil }),
		native.Func0("getAllFlagNames", "()[Ljava/lang/String;", func(t *vm.Thread) (heap.Ref, error) {
			all := t.Options.Settings()
			return t.MakeArray(library.String, len(all), func(i int) (heap.Ref, error) { return t.NewString(all[i].Name) })
		}),
		native.Func3("getFlags", "([Ljava/lang/String;[Lcom/sun/management/internal/Flag;I)I", getFlags),
		native.Proc2("setLongValue", "(Ljava/lang/String;J)V", setFlag[int64]),
		native.Proc2("setDoubleValue", "(Ljava/lang/String;D)V", setFlag[float64]),
		native.Proc2("setBooleanValue", "(Ljava/lang/String;Z)V", setFlag[bool]),
		native.Proc2("setStringValue", "(Ljava/lang/String;Ljava/lang/String;)V", func(t *vm.Thread, name, value heap.Ref) error {
			return setFlag(t, name, t.GoString(value))
		}),
	}
}

// getFlags describes the named flags that exist, or all flags if names is null.
func getFlags(t *vm.Thread, names heap.Ref, results vm.Handle, room int32) (int32, error) {
	var settings []flags.Setting
	if names == 0 {
		settings = t.Options.Settings()
	} else {
		for _, name := range heap.Elements[heap.Ref](names) {
			if s, ok := t.Options.Setting(t.GoString(name)); ok {
				settings = append(settings, s)
			}
		}
	}
	count := min(int32(len(settings)), room, results.Len())
	for i := range count {
		flag, err := newFlag(t, settings[i])
		if err != nil {
			return 0, err
		}
		results.Ref().SetElement(i, flag.Ref())
	}
	return count, nil
}

func newFlag(t *vm.Thread, s flags.Setting) (vm.Handle, error) {
	origins, err := t.InitializedClass(library.OptionOrigin)
	if err != nil {
		return 0, err
	}
	name, err := t.Keep(t.NewString(s.Name))
	if err != nil {
		return 0, err
	}
	value, err := t.Keep(boxed(t, s.Value))
	if err != nil {
		return 0, err
	}
	const external = true
	origin := t.Handle(t.GetRef(heap.MirrorOf(origins), library.OptionOrigins[s.Origin]))
	return t.New(library.NewFlag, name, value, s.Writeable, external, origin)
}

func boxed(t *vm.Thread, value any) (heap.Ref, error) {
	switch x := value.(type) {
	case bool:
		if x {
			return t.Box(classfile.Boolean, 1)
		}
		return t.Box(classfile.Boolean, 0)
	case int64:
		return t.Box(classfile.Long, uint64(x))
	case float64:
		return t.Box(classfile.Double, math.Float64bits(x))
	default:
		return t.NewString(fmt.Sprint(x))
	}
}

func setFlag[T any](t *vm.Thread, nameString heap.Ref, value T) error {
	name := t.GoString(nameString)
	effective, err := t.Options.Set(name, fmt.Sprint(value))
	if err != nil {
		return t.Throw(library.IllegalArgumentException, err.Error())
	}
	if !effective && t.Options.PrintWarnings {
		fmt.Fprintf(os.Stderr, "Lungo warning: setting %s to %v has no effect\n", name, value)
	}
	return nil
}
