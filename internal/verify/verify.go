// Package verify proves that a class's bytecode is safe to run (JVMS §4.9 and §4.10).
//
// Both verifiers share one account of what each instruction does to the types in a frame
// (execute.go, members.go). Type checking (typecheck.go) makes one pass and compares with the
// StackMapTable where paths meet. Type inference (infer.go), for old class files, merges frames
// there until nothing changes.
//
// Classes are loaded only when HotSpot would load them, because programs mention classes that are
// not installed. A fault unwinds as a panic with a *classfile.Error, which [Verify] returns.
package verify

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/classfile"
)

// Hierarchy is the verifier's view of the class loader.
type Hierarchy interface {
	// Current returns the class being verified.
	Current() Class
	// Load loads a class or interface, never an array, through the defining loader of the current
	// class. It neither links nor initializes it. [Verify] returns its error unchanged.
	Load(name string) (Class, error)
}

// Class is a loaded class or interface. Two values must be == exactly if they are the same class.
type Class interface {
	// Name returns the internal name.
	Name() string
	IsInterface() bool
	// Superclass returns the direct superclass; for java.lang.Object, a nil interface value.
	Superclass() Class
	// Declares looks for a member in this class alone: a method if the descriptor begins
	// with '(', else a field.
	Declares(name, descriptor string) (access classfile.Access, ok bool)
	// InSamePackage reports whether two classes are in the same run-time package (JVMS §5.3).
	InSamePackage(other Class) bool
}

// Verify verifies every method of a class that has passed [classfile.Check]. The error is a
// *[classfile.Error] or comes from h. Calls may be concurrent, and may nest through h.
func Verify(f *classfile.File, h Hierarchy) error {
	v := verifiers.Get().(*verifier)
	defer v.release()
	v.startClass(f, h)
	if f.Major >= classfile.Java6 {
		// JVMS §4.10: version 50 alone may fall back on inference.
		if err := v.verifyMethods(false); err == nil || v.loadError != nil || f.Major > classfile.Java6 {
			return err
		}
	}
	return v.verifyMethods(true)
}

var verifiers = sync.Pool{New: func() any { return new(verifier) }}

// verifier keeps its buffers from one class to the next.
type verifier struct {
	// The class.
	file      *classfile.File
	pool      *classfile.Pool
	hierarchy Hierarchy
	loadError error
	inferring bool
	this      vtype
	supers    []named
	names     []named
	ids       map[string]vtype
	byIndex   []uint32 // for each pool entry, its vtype or where its signature is; 0 until needed
	typeLists []vtype  // signatures: the number of parameter slots, the result, then those slots

	// The method.
	method  *classfile.Member
	code    classfile.Code
	result  vtype // top for void
	bci     int
	marks   []mark
	catches []catch
	frame   frame   // before the instruction at bci
	changed bool    // whether the handlers have yet to see the frame's locals
	saved   []frame // where paths meet
	savedAt []int32 // by bci: one more than the index in saved
	slots   []vtype // storage for saved
	effort  int

	subroutines map[int]*subroutine // by entry
}

// mark is a set of facts about a bci.
type mark uint8

const (
	startsInstruction mark = 1 << iota
	startsTry
	startsBlock // inference keeps a frame here
	pending     // and has not run from it since it changed
)

// catch is an exception handler and the type that it catches.
type catch struct {
	classfile.Handler
	caught vtype
}

// maxKept is the size above which a buffer is not worth keeping for the next class.
const maxKept = 1 << 12

func (v *verifier) release() {
	if len(v.names) > maxKept/8 || cap(v.slots) > 4*maxKept || cap(v.marks) > maxKept {
		return
	}
	clear(v.supers)
	clear(v.names)
	clear(v.ids)
	v.file, v.pool, v.hierarchy, v.loadError, v.method, v.code = nil, nil, nil, nil, nil, classfile.Code{}
	verifiers.Put(v)
}

func zeroed[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

func (v *verifier) startClass(f *classfile.File, h Hierarchy) {
	v.file, v.pool, v.hierarchy = f, &f.Pool, h
	v.names, v.typeLists, v.byIndex = v.names[:0], append(v.typeLists[:0], top), zeroed(v.byIndex, f.Pool.Len())
	if v.ids == nil {
		v.ids = map[string]vtype{}
	}
	for _, name := range wellKnown {
		v.intern(name)
	}
	// A hidden class has another name than that in its file, which only this_class stands for.
	v.this = v.intern(h.Current().Name())
	v.byIndex[f.This] = uint32(v.this)
	v.named(v.this).class, v.supers = h.Current(), v.supers[:0]
	for class := h.Current().Superclass(); class != nil; class = class.Superclass() {
		v.supers = append(v.supers, named{name: class.Name(), class: class})
	}
}

func (v *verifier) verifyMethods(inferring bool) (err error) {
	defer func() {
		if v.loadError != nil {
			err = v.loadError
		}
	}()
	defer classfile.Catch(&err)
	v.inferring = inferring
	for i := range v.file.Methods {
		var ok bool
		v.method = &v.file.Methods[i]
		if v.code, ok = classfile.CodeOf(v.pool, v.method.Attributes); !ok {
			continue
		}
		v.startMethod()
		if inferring {
			v.infer()
		} else {
			v.typeCheck()
		}
	}
	return nil
}

// startMethod finds the instructions, and sets up the frame on entry.
func (v *verifier) startMethod() {
	code := v.code.Bytes
	v.marks, v.savedAt = zeroed(v.marks, len(code)+1), zeroed(v.savedAt, len(code))
	v.saved, v.slots, v.effort = v.saved[:0], v.slots[:0], 0
	for bci := 0; bci < len(code); {
		v.marks[bci] = startsInstruction
		n := bytecode.Length(code, bci)
		if n == 0 {
			v.bci = bci
			v.badInstruction()
		}
		bci += n
	}
	v.bci, v.changed = 0, true

	v.frame = frame{locals: v.frame.locals[:0], stack: v.frame.stack[:0]}
	switch {
	case v.method.Access.Is(classfile.Static):
	case v.method.Name == "<init>" && v.this != object:
		v.frame.locals, v.frame.thisUninitialized = append(v.frame.locals, uninitializedThis), true
	default:
		v.frame.locals = append(v.frame.locals, v.this)
	}
	v.frame.locals, v.result = v.appendParameters(v.frame.locals, v.method.Descriptor)
}

func (v *verifier) badInstruction() {
	switch op := bytecode.Op(v.code.Bytes[v.bci]); {
	case !v.inferring:
		v.fail("Bad instruction")
	case op.Info().Format == bytecode.Undefined || op == bytecode.Wide:
		v.fail("Illegal instruction found at offset %d", v.bci)
	default:
		v.fail("Code stops in the middle of instruction  starting at offset %d", v.bci)
	}
}

func (v *verifier) isInstruction(bci int) bool {
	return uint(bci) < uint(len(v.marks)) && v.marks[bci]&startsInstruction != 0
}

func (v *verifier) endsInstruction(bci int) bool {
	return bci == len(v.code.Bytes) || v.isInstruction(bci)
}

func (v *verifier) readHandlers() {
	v.catches = v.catches[:0]
	for i := range v.code.Handlers.Len() {
		h := catch{v.code.Handlers.At(i), throwable}
		const badRange = "Illegal exception table range"
		switch {
		case !v.isInstruction(int(h.Start)):
			v.malformed(v.either(fmt.Sprint("Illegal exception table start_pc ", h.Start), badRange))
		case !v.endsInstruction(int(h.End)):
			v.malformed(v.either(fmt.Sprint("Illegal exception table end_pc ", h.End), badRange))
		case !v.isInstruction(int(h.Target)) || v.inferring && h.Target == 0:
			v.malformed(v.either(fmt.Sprint("Illegal exception table handler_pc ", h.Target), "Illegal exception table handler"))
		}
		if h.CatchType != 0 {
			if h.caught = v.classAt(h.CatchType); !v.assignable(h.caught, throwable) {
				v.reject(fmt.Sprint("Catch type is not a subclass of Throwable in exception handler ", h.Target),
					"catch_type not a subclass of Throwable")
			}
		}
		v.marks[h.Start] |= startsTry
		v.catches = append(v.catches, h)
	}
}

// run applies the instruction at v.bci to the frame, and leads the frame into the handlers
// that cover it. They need to see it only when its locals are new to them.
func (v *verifier) run(in bytecode.Instruction) {
	if len(v.catches) == 0 {
		v.execute(in)
		return
	}
	if v.changed || v.marks[v.bci]&startsTry != 0 {
		v.enterHandlers(v.frame.thisUninitialized)
	}
	thisUninitialized := v.frame.thisUninitialized
	v.execute(in)
	if v.changed && in.Op == bytecode.Invokespecial {
		// A constructor that throws leaves its object neither initialized nor fit to try again.
		v.enterHandlers(thisUninitialized)
		v.changed = true
	}
}

func (v *verifier) enterHandlers(thisUninitialized bool) {
	v.spend(len(v.catches))
	for i := range v.catches {
		h := &v.catches[i]
		if !h.Covers(v.bci) {
			continue
		}
		stack := [1]vtype{h.caught}
		thrown := frame{v.frame.locals, stack[:], thisUninitialized, v.frame.active}
		if v.inferring {
			v.mergeInto(int(h.Target), &thrown)
		} else {
			v.matchHandler(int(h.Target), &thrown)
		}
	}
	v.changed = false
}

// Limits for one method, hundreds of times what the largest real ones need.
// They keep a contrived class from taking minutes or gigabytes.
const (
	maxEffort     = 1 << 28
	maxSavedSlots = 1 << 25
)

func (v *verifier) spend(effort int) {
	if v.effort += effort; v.effort > maxEffort || len(v.slots) > maxSavedSlots {
		v.fail("Method is too complex to verify")
	}
}

// either picks a message, because HotSpot's two verifiers word the same fault differently.
func (v *verifier) either(checking, inferring string) string {
	if v.inferring {
		return inferring
	}
	return checking
}

func (v *verifier) reject(checking, inferring string) { v.fail("%s", v.either(checking, inferring)) }

func (v *verifier) fail(format string, args ...any) {
	panic(v.newError(classfile.VerifyError, fmt.Sprintf(format, args...)))
}

func (v *verifier) malformed(message string) { panic(v.newError(classfile.ClassFormatError, message)) }

// mismatch is reject for a value of the wrong type.
func (v *verifier) mismatch(checking, inferring string, found vtype, wanted string) {
	err := v.newError(classfile.VerifyError, v.either(checking, inferring))
	if !v.inferring {
		err.Message += fmt.Sprintf("  Reason:\n    Type %s is not assignable to %s\n", v.describe(found), wanted)
	}
	panic(err)
}

func (v *verifier) newError(exception, message string) *classfile.Error {
	class, m := v.file.Name(), v.method
	switch {
	case v.inferring:
		message = fmt.Sprintf("(class: %s, method: %s signature: %s) %s", class, m.Name, m.Descriptor, message)
	case exception == classfile.VerifyError:
		message += fmt.Sprintf("\nException Details:\n  Location:\n    %s.%s%s @%d: %v\n",
			class, m.Name, m.Descriptor, v.bci, bytecode.Op(v.code.Bytes[v.bci]))
	default:
		var parameters []string
		for descriptor := range classfile.Parameters(m.Descriptor) {
			parameters = append(parameters, classfile.TypeName(descriptor))
		}
		message += fmt.Sprintf(" in method '%s %s.%s(%s)'", classfile.TypeName(classfile.ReturnType(m.Descriptor)),
			classfile.ExternalName(class), m.Name, strings.Join(parameters, ", "))
	}
	return &classfile.Error{Exception: exception, Message: message}
}
