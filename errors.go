package lungo

import "github.com/lungo-vm/lungo/internal/embed"

var (
	// ErrStarted is the error of a second [Start].
	ErrStarted = embed.ErrStarted
	// ErrClosed is the error of a call after the VM or the scope has been closed.
	ErrClosed = embed.ErrClosed
	// ErrReleased is the error of using an [Object] after its release.
	ErrReleased = embed.ErrReleased
)

// Exception is a Java throwable as an error. It has these fields and methods:
//
//	Class   string  // such as "java.io.IOException"
//	Message string
//	Cause   error   // nil, an *Exception, or the error of a Go function; Unwrap returns it
//	Trace   []Frame // newest first
//
//	InstanceOf(class string) bool // true for superclasses too
//	StackTrace() string           // in the form of printStackTrace
type Exception = embed.Exception

// Frame is a line of a stack trace: the strings Class, Method and File, and a Line that is negative if
// it is unknown.
type Frame = embed.Frame

// Throwable returns the Java object of the first [Exception] in an error's tree, or nil.
func Throwable(err error) *Object { return (*Object)(embed.Throwable(err)) }

// ExitError says that Java code called System.exit or Runtime.halt, with the int Status. That throws an
// Error, so finally blocks run and shutdown hooks do not. Catching it does not change the call's error.
type ExitError = embed.ExitError

// PanicError is the panic of a Go function that Java called: its Value, and Go's Stack as bytes. It
// passes through Java as an Error.
type PanicError = embed.PanicError
