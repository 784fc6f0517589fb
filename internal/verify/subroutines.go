package verify

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/bytecode"
)

// activation says that control is inside a subroutine (JVMS §4.10.2.5), and which locals may have
// been stored to since its jsr. The others keep their caller's types when it returns.
// Frames share activations and their lists, so neither is ever changed.
type activation struct {
	entry  int
	stored []uint16 // in order
}

// subroutine is the reached instructions that enter and leave a subroutine.
type subroutine struct {
	calls []int
	ret   int // -1 until reached
}

func findActivation(active []activation, entry int) *activation {
	for i := range active {
		if active[i].entry == entry {
			return &active[i]
		}
	}
	return nil
}

// withStores returns active with more locals stored to. It copies only if that is news.
func (v *verifier) withStores(active []activation, stored []uint16) []activation {
	copied := false
	for i, a := range active {
		if all := v.union(a.stored, stored); len(all) != len(a.stored) {
			if !copied {
				active, copied = slices.Clone(active), true
			}
			active[i].stored = all
		}
	}
	return active
}

// allocationEffort is the effort counted for each element of a new list, so that maxEffort bounds memory too.
const allocationEffort = 8

func (v *verifier) union(a, b []uint16) []uint16 {
	v.spend(allocationEffort * (1 + len(b)))
	if !slices.ContainsFunc(b, func(local uint16) bool { _, ok := slices.BinarySearch(a, local); return !ok }) {
		return a
	}
	v.spend(allocationEffort * len(a))
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}

func (v *verifier) noteStore(local int) {
	v.frame.active = v.withStores(v.frame.active, []uint16{uint16(local)})
	v.changed = true
}

// mergeActive keeps in a frame only the subroutines that another path is inside too.
func (v *verifier) mergeActive(to *frame, other []activation) (changed bool) {
	v.spend(len(to.active) * len(other))
	var common []activation
	for _, a := range to.active {
		if b := findActivation(other, a.entry); b != nil {
			stored := v.union(a.stored, b.stored)
			common, changed = append(common, activation{a.entry, stored}), changed || len(stored) != len(a.stored)
		}
	}
	if changed = changed || len(common) != len(to.active); changed {
		to.active = common
	}
	return changed
}

// forgetUninitialized keeps new objects from passing into or out of a subroutine, where one
// type could come to stand for two of them.
func forgetUninitialized(types []vtype) {
	for i, t := range types {
		if t.sort() == uninitialized {
			types[i] = top
		}
	}
}

func (v *verifier) isRecursiveCall(in bytecode.Instruction, f *frame) bool {
	if in.Op != bytecode.Jsr {
		return false
	}
	v.spend(len(f.active))
	return findActivation(f.active, in.Target()) != nil
}

func (v *verifier) enterSubroutine(jsr bytecode.Instruction) {
	f, entry := &v.frame, jsr.Target()
	if v.subroutines == nil {
		v.subroutines = map[int]*subroutine{}
	}
	sub := v.subroutines[entry]
	if sub == nil {
		sub = &subroutine{ret: -1}
		v.subroutines[entry] = sub
	}
	if v.spend(len(sub.calls) + 4*allocationEffort*len(f.active)); !slices.Contains(sub.calls, v.bci) {
		sub.calls = append(sub.calls, v.bci)
	}
	if sub.ret >= 0 {
		v.marks[sub.ret] |= pending
	}
	forgetUninitialized(f.locals)
	forgetUninitialized(f.stack)
	// An outer subroutine must have stored its return address by now. The collector's
	// reference maps rely on finding it in the same local until the inner one returns.
	for i, t := range f.stack {
		if t.isAddress() {
			f.stack[i] = spentAddress
		}
	}
	v.push(address | vtype(entry))
	f.active = append(slices.Clip(f.active), activation{entry: entry})
}

func (v *verifier) leaveSubroutine(ret bytecode.Instruction) {
	f := &v.frame
	t := f.local(int(ret.Index))
	if t.sort() != address {
		v.badLocal(int(ret.Index), spentAddress)
	}
	a, sub := findActivation(f.active, t.number()), v.subroutines[t.number()]
	if a == nil {
		v.fail("Illegal return from subroutine")
	}
	if sub.ret >= 0 && sub.ret != v.bci {
		v.fail("Multiple returns to single jsr")
	}
	sub.ret = v.bci
	forgetUninitialized(f.stack)
	var locals []vtype
	for _, jsr := range sub.calls {
		caller := v.frameAt(jsr)
		locals = append(locals[:0], caller.locals...)
		locals = append(locals, make([]vtype, max(0, len(f.locals)-len(locals)))...)
		for _, i := range a.stored {
			if int(i) < len(locals) {
				locals[i] = f.local(int(i))
			}
		}
		forgetUninitialized(locals)
		v.spend(len(locals) + len(a.stored))
		back := frame{locals, f.stack, f.thisUninitialized && caller.thisUninitialized, v.withStores(caller.active, a.stored)}
		v.mergeInto(jsr+bytecode.Length(v.code.Bytes, jsr), &back)
	}
}
