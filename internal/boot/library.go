package boot

import (
	"errors"
	"fmt"
	"strings"

	"github.com/lungo-vm/lungo/internal/archive"
	"github.com/lungo-vm/lungo/internal/diag"
	"github.com/lungo-vm/lungo/internal/jvmti"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/natives/lang"
	"github.com/lungo-vm/lungo/internal/natives/rawmem"
	"github.com/lungo-vm/lungo/internal/natives/threads"
	"github.com/lungo-vm/lungo/internal/vm"
)

// errReported is a failure that the library has already explained to the user.
var errReported = errors.New("the boot layer could not be initialized")

// startLibrary takes the class library from nothing to where it can load an application.
func startLibrary(t *vm.Thread) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			if err, _ = cause.(error); !errors.Is(err, vm.ErrHeapTooSmall) {
				t.Fatal(fmt.Sprint(cause))
			}
		}
	}()
	defer t.Release(t.Mark())
	for _, step := range []func(*vm.Thread) error{
		jvmti.LoadAgents,
		loader.Of(t).Bootstrap,
		initialize(library.String, library.System, library.Mirror),
		threads.StartMain,
		rawmem.SetConstants,
		(*vm.Thread).PrepareErrors,
		initialize(library.InitializedEarly...),
		call(library.SystemInitPhase1),
		threads.StartServices,
		initialize(library.InitializedLater...),
		archive.Around(startModules),
		jvmti.Start,
		call(library.SystemInitPhase3),
		jvmti.GoLive,
		diag.Start,
		saveLater,
	} {
		if err := step(t); err != nil {
			return explain(t, err)
		}
	}
	return nil
}

func initialize(classes ...*library.Class) func(*vm.Thread) error {
	return func(t *vm.Thread) error {
		for _, c := range classes {
			if _, err := t.InitializedClass(c); err != nil {
				return err
			}
		}
		return nil
	}
}

func call(m *library.Method) func(*vm.Thread) error {
	return func(t *vm.Thread) error {
		_, err := t.Call(m)
		return err
	}
}

func startModules(t *vm.Thread) error {
	const toStderr, withStackTrace = false, false
	status, err := t.Call(library.SystemInitPhase2, toStderr, withStackTrace)
	if err == nil && status.Int() != 0 {
		return errReported
	}
	return err
}

// explain turns a pending exception into an error that outlives the thread. It runs no Java code,
// because the library may not be up to it.
func explain(t *vm.Thread, err error) error {
	if t.Exception == 0 {
		return err
	}
	const mostCauses = 8
	var text strings.Builder
	for e, n := t.Exception, 0; e != 0 && n < mostCauses; n++ {
		if n > 0 {
			text.WriteString("\nCaused by: ")
		}
		text.WriteString(t.Describe(e))
		if backtrace := t.GetRef(e, library.ThrowableBacktrace); backtrace != 0 {
			for _, site := range vm.Sites(backtrace) {
				m := site.Body().Method
				fmt.Fprintf(&text, "\n\tat %s.%s(line %d)", m.Class.ExternalName(), m.Name, lang.LineNumber(site))
			}
		}
		cause := t.GetRef(e, library.ThrowableCause)
		if cause == e {
			break
		}
		e = cause
	}
	return errors.New(text.String())
}
