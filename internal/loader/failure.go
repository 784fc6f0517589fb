package loader

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/vm"
)

// JVMS §5.4.3: a reference that has failed to link fails the same way on every later try. Errors
// are kept for the references whose outcome could change because it depends on Java code. Once
// its class is resolved, a reference to a field or method gives the same answer every time.

// Reference names a symbolic reference: a constant, or one invokedynamic instruction.
type Reference struct {
	Pool  *class.Pool
	Index uint16
	Body  *class.Body // invokedynamic only, like BCI
	BCI   int
}

// PastFailure throws the error with which a reference has failed, if it has.
func (l *Linker) PastFailure(t *vm.Thread, r Reference) error {
	ns := l.namespaceOf(r.Pool.Class.Home())
	if !ns.hasFailures.Load() {
		return nil
	}
	l.mu.Lock()
	first := vm.RootHandle(ns.failures[r])
	l.mu.Unlock()
	if first.IsNull() {
		return nil
	}
	// A new error has the trace of this attempt.
	message := ""
	if text := t.GetRef(first.Ref(), library.ThrowableMessage); text != 0 {
		message = t.ModifiedUTF8(text)
	}
	err := t.ThrowNew(first.Class(), message)
	if t.Exception.Class() != first.Class() {
		return t.ThrowObject(first.Ref())
	}
	if cause := t.GetRef(first.Ref(), library.ThrowableCause); cause != first.Ref() {
		t.SetRef(t.Exception, library.ThrowableCause, cause)
	}
	return err
}

// Fail makes the pending exception, if it is a LinkageError, the lasting outcome of a reference.
// It returns the error to pass on.
func (l *Linker) Fail(t *vm.Thread, r Reference) error {
	if t.IsA(t.Exception, library.LinkageError) {
		ns := l.namespaceOf(r.Pool.Class.Home())
		err := l.update(t, func() {
			if ns.failures[r] == 0 {
				put(&ns.failures, r, ns.Roots.Add(t.Exception))
				ns.hasFailures.Store(true)
			}
		})
		if err != nil {
			return err
		}
	}
	return t.PendingError()
}
