// Package embed is the machinery of package lungo: it runs a VM inside another Go program.
//
//	guest.go      how a goroutine becomes a Java thread for the length of a call
//	cancel.go     how a context interrupts it
//	handles.go    Go's references to Java objects, and Java's to Go values
//	scope.go      class loaders; classpath.go gives them an fs.FS
//	members.go    finding methods and choosing among overloads; call.go runs them
//	tojava.go, togo.go, errors.go    conversions
//	callback.go   Go functions as Java methods
//	program.go    running a main method, and System.exit
//
// A method of guest runs while its thread is Running, under the rules of package vm. Its error is
// either a pending exception or a plain Go error; Scope.do turns the first into an Exception.
//
// Arguments for Java must not escape to Go's heap, or a call would allocate. So nothing stores
// them, and messages name only their types.
//
// Start reading at guest.go.
package embed

import (
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/lungo-vm/lungo/internal/boot"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jdk"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// The errors that package lungo documents.
var (
	ErrStarted  = errors.New("lungo: this process has already started a VM")
	ErrClosed   = errors.New("lungo: the VM or scope is closed")
	ErrReleased = errors.New("lungo: the object has been released")
)

// Config is what lungo.Config says, and two types.
type Config struct {
	JavaHome       string
	ClassPath      ClassPath
	Options        []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	StopAfter      time.Duration
	// ObjectType and ClassType are the public forms of *Object.
	ObjectType, ClassType reflect.Type
}

// VM is an embedded VM.
type VM struct {
	// Root is the scope of the system class loader.
	Root *Scope

	config Config
	vm     *vm.VM
	closed atomic.Bool

	key        *machine.ThreadKey
	guestsLock sync.Mutex
	guests     atomic.Pointer[[]*guest] // by the number in key; elements below the length never change
	// contextLoader and interrupted are offsets in a Thread.
	contextLoader, interrupted mem.Size

	handles   handles
	overloads sync.Map // memberKey to []*overload; emptied when classes are unloaded
	programs  sync.Map // the set of each *program that is running

	generated atomic.Int64 // counts classes
	// goException and goError are the throwables that carry a Go error through Java.
	goException, goError *class.Class
	// silence is an UncaughtExceptionHandler that does nothing.
	silence *Object
}

var started atomic.Bool

// Start boots the process's VM. It can be tried again only after an error in the configuration.
func Start(c Config) (*VM, error) {
	j, o, err := c.settle()
	if err != nil {
		return nil, fmt.Errorf("lungo: %w", err)
	}
	if started.Swap(true) {
		return nil, ErrStarted
	}
	e := &VM{config: c}
	e.guests.Store(new([]*guest))
	if e.key, err = machine.NewThreadKey(); err == nil {
		e.vm, err = boot.Start(j, o, e)
	}
	if errors.Is(err, syscall.EEXIST) {
		err = fmt.Errorf("%w: this program's own memory lies where the VM must; see docs/embedding.md", err)
	}
	if err == nil {
		err = e.prepare()
	}
	if err != nil {
		return nil, fmt.Errorf("lungo: start the VM: %w", err)
	}
	return e, nil
}

// settle finds the JDK and reads the options.
func (c *Config) settle() (j *jdk.JDK, o *flags.Options, err error) {
	if c.JavaHome != "" {
		j, err = jdk.At(c.JavaHome)
	} else {
		j, err = jdk.Find()
	}
	if err != nil {
		return nil, nil, err
	}
	files, err := c.ClassPath.files()
	if err != nil {
		return nil, nil, err
	}
	if len(files) == 0 { // which the library would take for the working directory
		files = []string{"/dev/null/none"}
	}
	// Tools need files in /tmp, which a host may never give the VM the chance to remove.
	defaults := []string{"-Xrs", "-XX:-UsePerfData", "-XX:+DisableAttachMechanism", "-Djava.class.path=" + strings.Join(files, ":")}
	if o, err = flags.Parse(slices.Concat(defaults, c.Options)); err != nil {
		return nil, nil, err
	}
	if o.ExitOnOutOfMemoryError || o.CrashOnOutOfMemoryError {
		return nil, nil, errors.New("-XX:+ExitOnOutOfMemoryError and -XX:+CrashOnOutOfMemoryError would end the host")
	}
	return j, o, nil
}

// prepare makes the root scope, and what calls rely on.
func (e *VM) prepare() error {
	e.contextLoader, e.interrupted = e.vm.Offset(library.ThreadContext), e.vm.Offset(library.ThreadInterrupted)
	e.Root = e.newScope()
	err := e.visit(func(g *guest) error {
		g.OnUnload(func([]*vm.LoaderData) { e.overloads.Clear() })
		e.Root.loader = e.Root.keep(g.GetRef(heap.MirrorOf(g.Loaded(library.ClassLoader)), library.SystemClassLoader))
		return nil
	})
	if err != nil {
		return err
	}
	e.sweepAfterEachGoCollection()
	return e.Root.do(context.Background(), func(g *guest) (err error) {
		if e.goException, err = g.defineCarrier("lungo/GoException", library.RuntimeException); err != nil {
			return err
		}
		if e.goError, err = g.defineCarrier("lungo/GoError", library.Error); err != nil {
			return err
		}
		ignore := vm.NativeFunc(func(*vm.Thread, []uint64) (uint64, error) { return 0, nil })
		if e.silence, err = g.implementNamed("java.lang.Thread$UncaughtExceptionHandler", map[string]any{"uncaughtException": ignore}); err != nil {
			return err
		}
		return g.redirectStreams()
	})
}

// Close runs the shutdown hooks, and refuses calls from then on.
func (e *VM) Close() error {
	err := e.Root.do(context.Background(), func(g *guest) error {
		_, err := g.Call(library.ShutdownRunHooks)
		return err
	})
	if e.closed.Swap(true) {
		return nil
	}
	e.vm.RunExitHooks()
	return err
}
