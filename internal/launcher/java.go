package launcher

import (
	"strings"
	"unicode/utf8"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/vm"
)

// helperToStderr is the first argument of LauncherHelper's methods.
const helperToStderr = true

// run is the Java main thread's work. If it fails, the exception stays pending for the
// thread's uncaught-exception handler.
func (c *command) run(t *vm.Thread) (status int) {
	if c.announce(t) != nil {
		return 1
	}
	var err error
	switch {
	case c.action == printVersion:
		_, err = t.Call(library.VersionPropsPrint, c.output == toStderr)
	case c.action == listModules:
		_, err = t.Call(library.LauncherListModules)
	case c.action == describeModule:
		err = describe(t, c.describe)
	case c.action == validateModules: // done by now, as part of booting
	case c.operand == "" && c.mode != launchClass:
		toStderr.print(helpText(false))
		return 1
	default:
		err = c.launch(t)
	}
	if err != nil {
		return 1
	}
	return 0
}

// announce prints what the options ask to see before anything else.
func (c *command) announce(t *vm.Thread) error {
	o := t.Options
	if o.PrintFlagsFinal {
		toStdout.print(o.Listing())
	}
	if c.settings != "" {
		option, err := t.Keep(platformString(t, c.settings))
		if err != nil {
			return err
		}
		given := func(name string, size int64) int64 {
			if o.Given(name) {
				return size
			}
			return 0 // the library then asks the VM, or leaves the line out
		}
		if _, err := t.Call(library.LauncherShowSettings, helperToStderr, option, given("InitialHeapSize", int64(o.InitialHeapSize)),
			given("MaxHeapSize", int64(o.MaxHeapSize)), int64(o.ThreadStackSize)); err != nil {
			return err
		}
	}
	if c.version != nowhere && c.action != printVersion {
		_, err := t.Call(library.VersionPropsPrint, c.version == toStderr)
		return err
	}
	return nil
}

func describe(t *vm.Thread, module string) error {
	name, err := t.Keep(platformString(t, module))
	if err == nil {
		_, err = t.Call(library.LauncherDescribeModule, name)
	}
	return err
}

// launch loads the main class and calls it. LauncherHelper explains any problem with the class, and exits.
func (c *command) launch(t *vm.Thread) error {
	operand, err := t.Keep(platformString(t, c.operand))
	if err != nil {
		return err
	}
	mirror, err := t.Call(library.LauncherCheckAndLoadMain, helperToStderr, int32(c.mode), operand)
	if err != nil || c.action == dryRun {
		return err
	}
	mainClass := mirror.Ref().Described()
	args, err := t.Keep(t.MakeArray(library.String, len(c.args), func(i int) (heap.Ref, error) { return platformString(t, c.args[i]) }))
	if err != nil {
		return err
	}
	if err := t.Initialize(mainClass); err != nil {
		return err
	}
	return CallMain(t, mainClass, args)
}

// CallMain calls the main method (JLS §12.1.4). Before JDK 25, LauncherHelper has
// insisted on the classic form unless previews are on.
func CallMain(t *vm.Thread, mainClass *class.Class, args vm.Handle) error {
	arguments := []any{args}
	main := findMain(mainClass, "([Ljava/lang/String;)V")
	if main == nil {
		arguments, main = nil, findMain(mainClass, "()V")
	}
	if main == nil {
		return t.Throw(library.NoSuchMethodError, "main")
	}
	if !main.IsStatic() {
		constructor := mainClass.DeclaredMethod("<init>", "()V")
		if constructor == nil {
			return t.Throw(library.NoSuchMethodError, "<init>")
		}
		instance, err := t.Construct(constructor)
		if err != nil {
			return err
		}
		arguments = append([]any{instance}, arguments...)
	}
	_, err := t.Invoke(main, arguments...)
	return err
}

// findMain returns the main method of one descriptor that a class declares or inherits.
func findMain(c *class.Class, descriptor string) (main *class.Method) {
	for owner := c; owner != nil; owner = owner.Super {
		if m := owner.DeclaredMethod("main", descriptor); m != nil && m.Access&classfile.Private == 0 {
			return m
		}
	}
	for _, super := range c.Secondary { // the most specific default method
		m := super.Get().DeclaredMethod("main", descriptor)
		if m != nil && m.Access&(classfile.Private|classfile.Static|classfile.Abstract) == 0 && (main == nil || m.Class.IsSubtypeOf(main.Class)) {
			main = m
		}
	}
	return main
}

// platformString decodes an argument in the locale's encoding. All of those agree on ASCII.
func platformString(t *vm.Thread, s string) (heap.Ref, error) {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return t.NewString(s)
	}
	bytes, err := t.Keep(t.NewBytes([]byte(s)))
	if err != nil {
		return 0, err
	}
	decoded, err := t.Call(library.LauncherMakePlatformString, helperToStderr, bytes)
	return decoded.Ref(), err
}
