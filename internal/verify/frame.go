package verify

import "fmt"

// frame is the types of the locals and of the operand stack, a slot each.
type frame struct {
	locals []vtype // those beyond its length are top
	stack  []vtype
	// thisUninitialized says that a constructor has yet to call another.
	thisUninitialized bool
	// active is the subroutines that every path to here is inside.
	active []activation
}

func (f *frame) local(i int) vtype {
	if i >= len(f.locals) {
		return top
	}
	return f.locals[i]
}

// restore makes a copy of f the current frame.
func (v *verifier) restore(f *frame) {
	v.frame = frame{append(v.frame.locals[:0], f.locals...), append(v.frame.stack[:0], f.stack...), f.thisUninitialized, f.active}
	v.changed = true
}

// keep copies types to storage that lasts until the next method.
func (v *verifier) keep(types []vtype) []vtype {
	v.slots = append(v.slots, types...)
	v.spend(len(types))
	return v.slots[len(v.slots)-len(types) : len(v.slots) : len(v.slots)]
}

func (v *verifier) save(bci int, f frame) {
	v.saved = append(v.saved, f)
	v.savedAt[bci] = int32(len(v.saved))
}

// frameAt returns the frame saved for a bci, or nil.
func (v *verifier) frameAt(bci int) *frame {
	if uint(bci) >= uint(len(v.savedAt)) || v.savedAt[bci] == 0 {
		return nil
	}
	return &v.saved[v.savedAt[bci]-1]
}

// push pushes a value, which may take two slots.
func (v *verifier) push(t vtype) {
	v.frame.stack = appendValue(v.frame.stack, t)
	if len(v.frame.stack) > int(v.code.MaxStack) {
		v.overflow()
	}
}

func (v *verifier) overflow() { v.reject("Operand stack overflow", "Stack size too large") }
func (v *verifier) underflow() {
	v.reject("Operand stack underflow", "Unable to pop operand off an empty stack")
}

func (v *verifier) popSlot() vtype {
	n := len(v.frame.stack) - 1
	if n < 0 {
		v.underflow()
	}
	t := v.frame.stack[n]
	v.frame.stack = v.frame.stack[:n]
	return t
}

const (
	badOperand      = "Bad type on operand stack"
	expectingObject = "Expecting to find object/array on stack"
)

// pop pops a value, which may take two slots. wrongClass is inference's message for an object of another class.
func (v *verifier) pop(wanted vtype, wrongClass string) vtype {
	if wanted.isWide() {
		if len(v.frame.stack) < 2 && !v.inferring {
			v.underflow()
		}
		v.popSlotOf(wanted+1, "")
	}
	return v.popSlotOf(wanted, wrongClass)
}

func (v *verifier) popSlotOf(wanted vtype, wrongClass string) vtype {
	t := v.popSlot()
	if t != wanted && !v.referenceAssignable(t, wanted) {
		v.badOperand(t, wanted, wrongClass)
	}
	return t
}

func (v *verifier) badOperand(found, wanted vtype, inferring string) {
	if wanted.isSecondHalf() {
		inferring = "Expecting to find " + v.describe(wanted-1) + " on stack"
	} else if wanted.sort() != reference {
		inferring = "Expecting to find " + v.describe(wanted) + " on stack"
	} else if !found.isObject() {
		inferring = expectingObject
	}
	v.mismatch(badOperand, inferring, found, v.describe(wanted))
}

// popReference pops a reference, whether initialized or not.
func (v *verifier) popReference() vtype {
	t := v.popSlot()
	if !t.isObject() && !t.isUninitialized() {
		v.mismatch(badOperand, expectingObject, t, "reference type")
	}
	return t
}

// loadLocal returns the type of a local, which must be wanted, or any reference if that is top.
// A store leaves the other half of a long that it splits, so both halves are checked here.
func (v *verifier) loadLocal(i int, wanted vtype) vtype {
	t := v.frame.local(i)
	if wanted == top && (t.isObject() || t.isUninitialized()) {
		return t
	}
	if wanted == top || t != wanted || t.isWide() && v.frame.local(i+1) != t+1 {
		v.badLocal(i, wanted)
	}
	return t
}

func (v *verifier) badLocal(i int, wanted vtype) {
	t, description := v.frame.local(i), v.describe(wanted)
	if wanted == top {
		description = "reference type"
	}
	register := fmt.Sprint("egister ", i)
	if wanted.isWide() {
		if register = fmt.Sprintf("egister pair %d/%d", i, i+1); i+1 >= len(v.frame.locals) && !v.inferring {
			v.fail("get long/double overflows locals")
		}
	}
	inferring := "R" + register + " contains wrong type"
	switch {
	case i >= int(v.code.MaxLocals):
		v.fail("Local variable table overflow")
	case i >= len(v.frame.locals) || wanted.isWide() && i+1 >= len(v.frame.locals):
		inferring = "Accessing value from uninitialized r" + register
	case t.isAddress() && wanted == top:
		inferring = "Cannot load return address from r" + register
	}
	v.mismatch("Bad local variable type", inferring, t, description)
}

// storeLocal stores a value, which may take two slots.
func (v *verifier) storeLocal(i int, t vtype) {
	if t.isWide() {
		v.setLocal(i+1, t+1)
	}
	v.setLocal(i, t)
}

func (v *verifier) setLocal(i int, t vtype) {
	f := &v.frame
	if i >= len(f.locals) {
		if i >= int(v.code.MaxLocals) {
			v.fail("Local variable table overflow")
		}
		v.spend(i - len(f.locals))
		f.locals = append(f.locals, make([]vtype, i+1-len(f.locals))...)
	}
	v.changed = v.changed || f.locals[i] != t
	f.locals[i] = t
	if len(f.active) > 0 {
		v.noteStore(i)
	}
}

// replace changes every occurrence of a type in the current frame.
func (v *verifier) replace(old, with vtype) {
	f := &v.frame
	v.spend(len(f.locals) + len(f.stack))
	for i, t := range f.locals {
		if t == old {
			v.setLocal(i, with)
		}
	}
	for i, t := range f.stack {
		if t == old {
			f.stack[i] = with
		}
	}
}
