package embed

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/natives/lang"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Exception is a Java throwable as a Go error.
type Exception struct {
	Class, Message string
	// Cause is nil, another Exception, or the error of a Go function that Java called.
	Cause error
	// Trace lists the frames where the throwable was made, newest first.
	Trace []Frame

	supers []string
	object *Object
}

// Frame is a line of a stack trace. Line is negative if it is not known.
type Frame struct {
	Class, Method, File string
	Line                int
}

// String returns the frame in Java's form.
func (f Frame) String() string {
	where := "Unknown Source"
	if f.File != "" && f.Line >= 0 {
		where = fmt.Sprintf("%s:%d", f.File, f.Line)
	} else if f.File != "" {
		where = f.File
	}
	return f.Class + "." + f.Method + "(" + where + ")"
}

// Error returns the class and the message.
func (e *Exception) Error() string {
	if e.Message == "" {
		return e.Class
	}
	return e.Class + ": " + e.Message
}

// Unwrap returns the cause.
func (e *Exception) Unwrap() error { return e.Cause }

// InstanceOf reports whether the throwable is of the named class, or of a subclass.
func (e *Exception) InstanceOf(className string) bool {
	return e.Class == className || slices.Contains(e.supers, className)
}

// StackTrace returns the trace and the causes, in the form of printStackTrace.
func (e *Exception) StackTrace() string {
	var text strings.Builder
	text.WriteString(e.Error() + "\n")
	for _, f := range e.Trace {
		text.WriteString("\tat " + f.String() + "\n")
	}
	if cause, ok := e.Cause.(*Exception); ok { //nolint:errorlint // Only the direct cause.
		text.WriteString("Caused by: " + cause.StackTrace())
	} else if e.Cause != nil {
		text.WriteString("Caused by: " + e.Cause.Error() + "\n")
	}
	return text.String()
}

// Throwable returns the Java object of the first Exception in an error's tree, or nil.
func Throwable(err error) *Object {
	if e, ok := errors.AsType[*Exception](err); ok {
		return e.object
	}
	return nil
}

// ExitError says that Java code called System.exit or Runtime.halt.
type ExitError struct{ Status int }

func (e *ExitError) Error() string {
	return fmt.Sprint("lungo: Java code exited with status ", e.Status)
}

// PanicError is the panic of a Go function that Java called.
type PanicError struct {
	Value any
	Stack []byte // Go's
}

func (e *PanicError) Error() string { return fmt.Sprint("lungo: panic in a callback: ", e.Value) }

// Unwrap returns the value, if it is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

// describe reads a throwable without running Java code or allocating, which may be impossible.
func describe(t *vm.Thread, throwable heap.Ref) *Exception {
	e := &Exception{Class: throwable.Class().ExternalName()}
	for c := throwable.Class().Super; c != nil; c = c.Super {
		e.supers = append(e.supers, c.ExternalName())
	}
	if message := t.GetRef(throwable, library.ThrowableMessage); message != 0 {
		e.Message = t.GoString(message)
	}
	if backtrace := t.GetRef(throwable, library.ThrowableBacktrace); backtrace != 0 {
		for _, site := range vm.Sites(backtrace) {
			m := site.Body().Method
			file, _ := m.Class.Attributes.SourceFile(&m.Class.Pool.Pool)
			// The names are copied because Metaspace may be freed.
			e.Trace = append(e.Trace, Frame{strings.Clone(m.Class.ExternalName()), strings.Clone(m.Name), strings.Clone(file), lang.LineNumber(site)})
		}
	}
	e.Class = strings.Clone(e.Class)
	for i, name := range e.supers {
		e.supers[i] = strings.Clone(name)
	}
	return e
}

// catch takes the pending exception, as a Go error.
func (g *guest) catch() error { return g.errorFor(g.Catch(), nil) }

// errorFor converts a throwable that is the cause of the last of some others.
func (g *guest) errorFor(throwable vm.Handle, effects []vm.Handle) error {
	const mostCauses = 100
	if len(effects) == mostCauses || slices.ContainsFunc(effects, func(h vm.Handle) bool { return h.Ref() == throwable.Ref() }) {
		return nil
	}
	if c := throwable.Class(); c == g.e.goException || c == g.e.goError {
		if err, ok := g.e.handles.peerOf(throwable.Ref()).(error); ok {
			return err
		}
	}
	if g.passed != nil && g.passed.object.ref() == throwable.Ref() {
		return g.passed
	}
	e := describe(g.Thread, throwable.Ref())
	e.object = g.scope.keep(throwable.Ref())
	if message, err := g.CallObject(library.ThrowableGetText, throwable); err == nil && message != 0 {
		e.Message = g.GoString(message.Ref())
	}
	g.Catch()
	if cause, err := g.CallObject(library.ThrowableGetCause, throwable); err == nil && cause != 0 {
		e.Cause = g.errorFor(cause, append(effects, throwable))
	}
	g.Catch()
	return e
}

// throw throws a Go error. An Exception is thrown as what it names, and any other in a carrier.
func (g *guest) throw(err error) error {
	carrier := g.e.goException
	switch e := err.(type) { //nolint:errorlint // What wraps one of these must come back whole.
	case *Exception:
		return g.throwException(e)
	case *ExitError, *PanicError:
		carrier = g.e.goError
	}
	throwable, failure := g.carry(carrier, err)
	if failure != nil {
		return failure
	}
	return g.ThrowObject(throwable.Ref())
}

func (g *guest) throwException(e *Exception) error {
	if e.object != nil {
		if r := e.object.ref(); r != 0 {
			if g.ctx != nil { // else no call's end would let it go
				g.passed = e
			}
			return g.ThrowObject(r)
		}
	}
	c, err := g.load(e.Class)
	switch {
	case g.Exception != 0:
		return err
	case err != nil:
		return g.throw(err)
	case !c.IsSubtypeOf(g.Loaded(library.Throwable)):
		return g.Throw(library.IllegalArgumentException, e.Class+" is not a Throwable")
	}
	g.ThrowNew(c, e.Message) //nolint:errcheck // It is pending.
	thrown := g.Catch()
	if e.Cause != nil && thrown.Class() == c {
		g.throw(e.Cause) //nolint:errcheck // Likewise.
		g.SetRef(thrown.Ref(), library.ThrowableCause, g.Catch().Ref())
	}
	return g.ThrowObject(thrown.Ref())
}

// carry makes a throwable that stands for a Go error.
func (g *guest) carry(carrier *class.Class, cause error) (vm.Handle, error) {
	var text string
	if err := g.inGo(func() error { text = cause.Error(); return nil }); err != nil {
		text = err.Error()
	}
	message, err := g.Keep(g.newString(text))
	if err != nil {
		return 0, err
	}
	throwable, err := g.newPeer(carrier, cause)
	if err == nil {
		_, err = g.Invoke(carrier.Super.DeclaredMethod("<init>", "(Ljava/lang/String;)V"), throwable, message)
	}
	return throwable, err
}

func (g *guest) defineCarrier(name string, super *library.Class) (*class.Class, error) {
	c, err := g.Class(super)
	if err != nil {
		return nil, err
	}
	return g.define(name, c, nil)
}
