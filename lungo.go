// Package lungo runs Java inside a Go program, with no cgo and no other process.
//
// [Start] boots the process's one VM on the class library of an installed JDK 17, 21 or 25.
// [VM.Class] loads a class. [Call], [Get] and [Set] use its members, or those of an [Object], from
// any goroutine. [Resolve] looks a method up once, for calls that must be fast. [Class.Implement]
// and [Class.Bind] let Java call Go.
//
//	vm, err := lungo.Start(lungo.Config{ClassPath: []string{"lib/*"}})
//	...
//	math, err := vm.Class(ctx, "java.lang.Math")
//	...
//	n, err := lungo.Call[int](ctx, math, "floorMod", -7, 3)
//
// This is no sandbox. Java code can do all that the process can, and can corrupt or end it through
// native code or sun.misc.Unsafe. Run only code that you trust.
//
// # Names
//
// Classes have their binary names, such as "java.util.Map$Entry". Only public members are found. The
// name of a constructor is "new". A method's name may list the parameter types, with or without
// packages, as in "append(char)". If it does not, the arguments choose among overloads as in Java.
//
// # Conversions
//
//	Go                         Java
//	bool                       boolean
//	byte, int8                 byte
//	uint16                     char
//	int16, int32, int64        short, int, long
//	int, uint, uint32, uint64  int if the value fits, and otherwise long
//	float32, float64           float, double
//	string                     String
//	[]T                        an array, copied; that of []int is long[], and that of []any Object[]
//	*[]T                       an array of primitives, which is copied back after the call
//	*Object, *Class, nil       the object, the java.lang.Class, null
//
// Where the Java type is another, numbers are widened, boxed, or narrowed if they fit, and slices are
// converted element by element.
//
// A value from Java is converted to the Go type that is asked for, or is an error if it does not fit.
// Null is the zero value of any type but a number or a bool; ask for a pointer, such as *string, to
// tell the two apart. In an any, primitives, their wrappers, strings and arrays of primitives or
// strings are converted by the table, and all else is an *Object.
//
// # Errors and contexts
//
// A Java exception comes back as an [*Exception], System.exit as an [*ExitError], and a panic in a
// callback as a [*PanicError]. The VM goes on after each. When a call's context ends, its Java thread
// is interrupted; if the call then fails, the error wraps both the context's and Java's.
//
// # Threads
//
// A call runs on the goroutine's own OS thread, which Java sees as a daemon Thread. Use
// [runtime.LockOSThread] around calls that must see the same ThreadLocal values or own the same lock.
package lungo

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"reflect"
	"time"

	"github.com/lungo-vm/lungo/internal/embed"
)

// Config says how to start the VM. Its zero value is usable.
type Config struct {
	// JavaHome is the JDK. By default it is found as the lungo command finds it, first by JAVA_HOME.
	JavaHome string
	// ClassPath lists directories and JAR files, all of which must exist. An entry "dir/*" stands for
	// the JAR files in dir.
	ClassPath []string
	// FS, such as an embed.FS, comes after ClassPath. Each JAR file in it, at any depth, is on the
	// class path, and so is its root.
	FS fs.FS

	// MaxHeap, MaxMetaspace and MaxDirectMemory are limits in bytes, and ThreadStack is the size of each
	// Java stack. Zero is the command's default.
	MaxHeap, MaxMetaspace, MaxDirectMemory, ThreadStack int64
	// Options are further options of the VM, each in one word: "-Dkey=value", "--add-opens=m/p=ALL-UNNAMED".
	Options []string

	// Stdin is System.in, which by default is empty.
	Stdin io.Reader
	// Stdout and Stderr are System.out and System.err, in UTF-8. By default the output is discarded.
	// They are never written at the same time.
	Stdout, Stderr io.Writer

	// StopAfter, if it is positive, is how long a call may ignore the end of its context before an
	// Error is thrown into it. As with Thread.stop, that can leave Java objects half changed.
	StopAfter time.Duration
}

// VM is the Java virtual machine of the process. All of this package is safe for concurrent use.
type VM struct{ vm *embed.VM }

// Start boots the VM. A process can have only one, because the JDK's C libraries keep process-wide
// state: a second start is [ErrStarted], even after Close. Use a [Scope] for code that comes and goes.
func Start(c Config) (*VM, error) {
	var options []string
	for option, size := range map[string]int64{
		"-Xmx": c.MaxHeap, "-XX:MaxMetaspaceSize=": c.MaxMetaspace, "-XX:MaxDirectMemorySize=": c.MaxDirectMemory, "-Xss": c.ThreadStack,
	} {
		if size != 0 {
			options = append(options, fmt.Sprint(option, size))
		}
	}
	vm, err := embed.Start(embed.Config{
		JavaHome: c.JavaHome, ClassPath: embed.ClassPath{Paths: c.ClassPath, FS: c.FS}, Options: append(options, c.Options...),
		Stdin: c.Stdin, Stdout: c.Stdout, Stderr: c.Stderr, StopAfter: c.StopAfter,
		ObjectType: reflect.TypeFor[*Object](), ClassType: reflect.TypeFor[*Class](),
	})
	if err != nil {
		return nil, err
	}
	return &VM{vm}, nil
}

// Class loads and initializes a class of the JDK or of the class path.
func (vm *VM) Class(ctx context.Context, name string) (*Class, error) {
	return (*Scope)(vm.vm.Root).Class(ctx, name)
}

// Main runs the main method of a class on a new thread. Like the java command, it returns when that
// thread and all that it has started have ended, daemons aside, or when one of them calls System.exit.
// Exit status 0 is no error. After an exit, or the end of the context, the threads left are interrupted.
func (vm *VM) Main(ctx context.Context, class string, args ...string) error {
	return vm.vm.Root.Main(ctx, class, args)
}

// Close runs Java's shutdown hooks. Later calls return [ErrClosed]. It neither stops the threads that
// Java code has started nor frees the heap.
func (vm *VM) Close() error { return vm.vm.Close() }

// ScopeConfig says what a [Scope] loads.
type ScopeConfig struct {
	// ClassPath and FS are as in [Config].
	ClassPath []string
	FS        fs.FS
	// Shared lets the scope see the VM's class path, which then comes first. Otherwise it sees only
	// the JDK and its own classes.
	Shared bool
}

// Scope is a class loader of its own: its classes and their static fields are separate from those of
// any other. During a call into the scope, it is the thread's context class loader.
type Scope embed.Scope

// OpenScope returns a new scope, which must be closed.
func (vm *VM) OpenScope(ctx context.Context, c ScopeConfig) (*Scope, error) {
	s, err := vm.vm.OpenScope(ctx, embed.ClassPath{Paths: c.ClassPath, FS: c.FS}, c.Shared)
	return (*Scope)(s), err
}

// Class loads and initializes a class in the scope.
func (s *Scope) Class(ctx context.Context, name string) (*Class, error) {
	mirror, err := (*embed.Scope)(s).Class(ctx, name)
	return (*Class)(mirror), err
}

// Main is [VM.Main] for a class of the scope.
func (s *Scope) Main(ctx context.Context, class string, args ...string) error {
	return (*embed.Scope)(s).Main(ctx, class, args)
}

// Close releases every handle that came from the scope, and closes its files. Its classes are unloaded
// unless Java code still holds them, as a running thread or a registered JDBC driver does.
func (s *Scope) Close() error { return (*embed.Scope)(s).Close() }
