package vm

import (
	"fmt"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
)

// Thrown is the error that stands for a thread's pending exception.
type Thrown struct{ thread *Thread }

// Error describes the exception without running Java code. Only its thread may call it.
func (e *Thrown) Error() string { return e.thread.Describe(e.thread.Exception) }

// Describe returns the class and detail message of a throwable, without running Java code.
func (v *VM) Describe(exception heap.Ref) string {
	if exception == 0 {
		return "no exception"
	}
	text := exception.Class().ExternalName()
	if message := v.GetRef(exception, library.ThrowableMessage); message != 0 {
		text += ": " + v.GoString(message)
	}
	return text
}

// ThrowObject throws an existing throwable.
func (t *Thread) ThrowObject(exception heap.Ref) error {
	t.Exception = exception
	return &t.thrown
}

// PendingError returns the error for the pending exception, or nil if there is none.
func (t *Thread) PendingError() error {
	if t.Exception == 0 {
		return nil
	}
	return &t.thrown
}

// Catch takes the pending exception off the thread.
func (t *Thread) Catch() Handle {
	exception := t.Handle(t.Exception)
	t.Exception = 0
	return exception
}

// Throw throws a new exception of a library class. An empty message stands for none.
// If making it throws, that exception is thrown instead.
func (t *Thread) Throw(row *library.Class, message string) error {
	t.Exception = 0
	if !t.errors.ready {
		panic("exception before the VM can make one: " + row.Name + ": " + message)
	}
	c, err := t.Class(row)
	if err != nil {
		return err
	}
	return t.ThrowNew(c, message)
}

// Throwf is Throw with a formatted message.
func (t *Thread) Throwf(row *library.Class, format string, args ...any) error {
	return t.Throw(row, fmt.Sprintf(format, args...))
}

// ThrowNew is Throw for any throwable class.
func (t *Thread) ThrowNew(c *class.Class, message string) error {
	defer t.Release(t.Mark())
	t.Exception = 0
	descriptor, args := "()V", []any(nil)
	if message != "" {
		text, err := t.Keep(t.NewString(message))
		if err != nil {
			return err
		}
		descriptor, args = "(Ljava/lang/String;)V", []any{text}
	}
	if err := t.Initialize(c); err != nil {
		return err
	}
	constructor := c.DeclaredMethod("<init>", descriptor)
	if constructor == nil {
		return t.Throw(library.NoSuchMethodError, c.ExternalName()+": method '"+class.MethodText("<init>", descriptor)+"' not found")
	}
	exception, err := t.Construct(constructor, args...)
	if err != nil {
		return err
	}
	return t.ThrowObject(exception.Ref())
}

// ThrowWithCause is Throw for an exception that has a cause.
func (t *Thread) ThrowWithCause(row *library.Class, message string, cause Handle) error {
	err := t.Throw(row, message)
	if t.Exception.Class() == t.Loaded(row) {
		t.SetRef(t.Exception, library.ThrowableCause, cause.Ref())
	}
	return err
}

// ThrowAbstract throws the AbstractMethodError for a call that selected an abstract method, or nil.
func (t *Thread) ThrowAbstract(receiver *class.Class, resolved, selected *class.Method) error {
	method, ending := class.MethodText(resolved.Name, resolved.Descriptor), ""
	if resolved.IsAbstract() {
		method = "abstract " + method
	}
	if selected != nil && selected != resolved {
		ending = " Selected method is 'abstract " + selected.String() + "'."
	}
	return t.Throwf(library.AbstractMethodError,
		"Receiver class %s does not define or inherit an implementation of the resolved method '%s' of %s %s.%s",
		receiver.ExternalName(), method, resolved.Class.Category(), resolved.Class.ExternalName(), ending)
}

// ThrowFault throws what an access to a mapped file that has shrunk gives.
func (t *Thread) ThrowFault() error {
	return t.Throw(library.InternalError, "a fault occurred in an unsafe memory access operation")
}
