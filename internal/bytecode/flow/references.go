package flow

import (
	"math/bits"

	"github.com/lungo-vm/lungo/internal/bytecode"
)

// ReferenceMaps says which slots of a method's frames hold live references.
// It never changes, so threads may share it.
//
// A local is live if an aload can be reached from here with no store to it on the way, by
// any path, exceptional ones included. The verifier has proved that such a local holds a
// reference, so locals need no types. Every reference on the operand stack counts as live.
// The receiver is no exception: a frame that needs it to unlock must keep it elsewhere.
type ReferenceMaps struct {
	index    []uint16 // into sets, by bci
	sets     []Slots  // without duplicates
	passages map[int][]passage
}

// References computes the reference maps of a method.
func References(m *Method) *ReferenceMaps {
	a := Analyze(m)
	return newReferenceMaps(m, a, liveLocals(m, a))
}

func newReferenceMaps(m *Method, a *Analysis, live *liveness) *ReferenceMaps {
	stacks := stackReferences(m, a)
	r := &ReferenceMaps{index: make([]uint16, len(a.Marks)), passages: live.passages}
	known := map[[2]Slots]uint16{}
	for bci, mark := range a.Marks {
		if !mark.Is(Reachable) {
			continue
		}
		key := [2]Slots{live.before[bci], stacks[bci]}
		i, ok := known[key]
		if !ok {
			i = uint16(len(r.sets))
			known[key] = i
			r.sets = append(r.sets, frameSlots(key[0], key[1], int(m.Code.MaxLocals)))
		}
		r.index[bci] = i
	}
	return r
}

func frameSlots(locals, stack Slots, maxLocals int) Slots {
	if stack == "" {
		return locals
	}
	b := make([]byte, maxLocals>>3+len(stack)+1)
	copy(b, locals)
	for i := range len(stack) {
		b[maxLocals>>3+i] |= stack[i] << (maxLocals & 7)
		b[maxLocals>>3+i+1] |= stack[i] >> (8 - maxLocals&7)
	}
	return trimmed(b)
}

// At returns the slots that hold live references before the instruction at a reachable bci runs.
// At a call that includes the arguments.
//
// Inside a subroutine the answer depends on the caller, so At may ask returnAddress for the
// bci that a jsr left in a slot of the frame. Anywhere else it does not, and allocates nothing.
func (r *ReferenceMaps) At(bci int, returnAddress func(slot int) int) Slots {
	if !r.NeedsFrame() {
		return r.sets[r.index[bci]]
	}
	return r.through(bci, returnAddress, map[int]Slots{})
}

// NeedsFrame reports whether At may call returnAddress.
func (r *ReferenceMaps) NeedsFrame() bool { return len(r.passages) > 0 }

// through adds to the map at bci what is live where the frame's subroutines will return.
// afterRet keeps those answers by the slot of the return address.
func (r *ReferenceMaps) through(bci int, returnAddress func(slot int) int, afterRet map[int]Slots) Slots {
	live := r.sets[r.index[bci]]
	for _, p := range r.passages[bci] {
		if _, ok := afterRet[p.address]; !ok {
			afterRet[p.address] = ""
			afterRet[p.address] = r.through(returnAddress(p.address), returnAddress, afterRet)
		}
		live = live.union(p.untouched.intersection(afterRet[p.address]))
	}
	return live
}

// stackReferences returns, by bci, the places on the operand stack that hold a reference on every path.
func stackReferences(m *Method, a *Analysis) []Slots {
	code := m.Code.Bytes
	flow := newIntersection(len(code))
	before := flow.before
	var stack Slots
	merge := func(bci int) { flow.merge(bci, stack) }
	merge(0)
	stack = stack.with(0, true)
	for bci, mark := range a.Marks {
		if mark.Is(HandlerEntry) {
			merge(bci)
		}
	}
	for bci := range flow.drain {
		in := bytecode.Decode(code, bci)
		pops, pushes := in.StackEffect(m.Pool)
		base := int(a.Depth[bci]) - pops
		stack = before[bci]
		for i := range max(pops, len(pushes)) {
			isReference := i < len(pushes) && pushes[i] == 'A'
			if i < len(pushes) && in.Op.Is(bytecode.Shuffles) {
				isReference = before[bci].Has(base + int(pushes[i]-'a'))
			}
			stack = stack.with(base+i, isReference)
		}
		a.successors(code, bci, in, merge)
	}
	return before
}

// intersection is a forward dataflow that finds the slots of which something is true on every path.
type intersection struct {
	before []Slots // by bci
	seen   []bool
	work   worklist // counted from the end, so that the lowest bci comes first
}

func newIntersection(length int) intersection {
	return intersection{make([]Slots, length), make([]bool, length), newWorklist(length)}
}

func (f *intersection) merge(bci int, slots Slots) {
	if f.seen[bci] {
		if slots = f.before[bci].intersection(slots); slots == f.before[bci] {
			return
		}
	}
	f.before[bci], f.seen[bci] = slots, true
	f.work.add(len(f.before) - 1 - bci)
}

func (f *intersection) drain(yield func(bci int) bool) {
	f.work.drain(func(fromEnd int) bool { return yield(len(f.before) - 1 - fromEnd) })
}

// worklist is a set of numbers that is emptied in falling sweeps, so that a dataflow visits
// most instructions after those they depend on.
type worklist []uint64

func newWorklist(n int) worklist { return make(worklist, n>>6+1) }

func (w worklist) add(i int) { w[i>>6] |= 1 << (i & 63) }

func (w worklist) drain(yield func(int) bool) {
	for again := true; again; {
		again = false
		for word := len(w) - 1; word >= 0; word-- {
			for w[word] != 0 {
				bit := bits.Len64(w[word]) - 1
				w[word] &^= 1 << bit
				if again = true; !yield(word<<6 + bit) {
					return
				}
			}
		}
	}
}
