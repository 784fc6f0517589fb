package flow

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/classfile"
)

// passage says that a ret can be reached which uses the return address now in a slot, and which
// locals can be untouched until then. Those are live now if they are live at that address.
// Keeping this apart from plain liveness is what lets a local be a reference for one caller of
// a subroutine and an int for another.
type passage struct {
	address   int
	untouched Slots
}

// liveness is a backward dataflow over single instructions.
type liveness struct {
	*Method
	analysis *Analysis
	loaded   Slots             // every local that an aload reads
	before   []Slots           // live locals, by bci
	passages map[int][]passage // by bci; nil without subroutines
	work     worklist

	// The instructions that each bci follows, as linked lists. Edge 0 ends a list.
	firstEdge []int32
	edges     []edge
	handlers  map[int][]classfile.Handler // by target
}

type edge struct{ from, next int32 }

func liveLocals(m *Method, a *Analysis) *liveness {
	n := len(m.Code.Bytes)
	l := &liveness{
		Method: m, analysis: a, before: make([]Slots, n), work: newWorklist(n),
		firstEdge: make([]int32, n), edges: make([]edge, 1, n/2+2), handlers: map[int][]classfile.Handler{},
	}
	if a.HasSubroutines {
		l.passages = map[int][]passage{}
	}
	l.link()
	for bci := range l.work.drain {
		l.propagate(bci)
	}
	return l
}

// link records the edges, and starts the dataflow at each aload and ret.
func (l *liveness) link() {
	code := l.Code.Bytes
	var rets []int
	for bci, mark := range l.analysis.Marks {
		if !mark.Is(Reachable) {
			continue
		}
		addEdge := func(to int) {
			l.edges = append(l.edges, edge{int32(bci), l.firstEdge[to]})
			l.firstEdge[to] = int32(len(l.edges) - 1)
		}
		in := bytecode.Decode(code, bci)
		switch next := bci + in.Length; {
		case in.Op == bytecode.Ret:
			rets = append(rets, bci)
			continue
		case in.Op == bytecode.Aload:
			l.loaded = l.loaded.with(int(in.Index), true)
			l.addLive(bci, Slots("").with(int(in.Index), true))
		case in.Op == bytecode.Jsr && next < len(code):
			addEdge(next)
		}
		l.analysis.successors(code, bci, in, addEdge)
	}
	for _, bci := range rets {
		l.addPassage(bci, int(bytecode.Decode(code, bci).Index), l.loaded)
	}
	for i := range l.Code.Handlers.Len() {
		h := l.Code.Handlers.At(i)
		l.handlers[int(h.Target)] = append(l.handlers[int(h.Target)], h)
	}
}

// propagate carries what is live before bci back to the instructions that lead to it.
func (l *liveness) propagate(bci int) {
	for e := l.firstEdge[bci]; e != 0; e = l.edges[e].next {
		from := int(l.edges[e].from)
		if in := bytecode.Decode(l.Code.Bytes, from); in.Op == bytecode.Jsr {
			l.overCall(from, in)
		} else {
			l.over(from, in, bci)
		}
	}
	if !l.analysis.Marks[bci].Is(HandlerEntry) {
		return
	}
	// Any instruction can be interrupted before it has had its effect.
	for _, h := range l.handlers[bci] {
		for from := int(h.Start); from < int(h.End); from++ {
			if l.analysis.Marks[from].Is(Reachable) {
				l.over(from, bytecode.Instruction{Op: bytecode.Nop}, bci)
			}
		}
	}
}

// over carries what is live before next back over the instruction at bci.
func (l *liveness) over(bci int, in bytecode.Instruction, next int) {
	l.addLive(bci, withoutStored(l.before[next], in))
	for _, p := range l.passages[next] {
		address := p.address
		moves(in, l.top(bci), func(from, to int) {
			if to == p.address {
				address = from
			}
		})
		l.addPassage(bci, address, withoutStored(p.untouched, in))
	}
}

func withoutStored(locals Slots, in bytecode.Instruction) Slots {
	if in.Op.Is(bytecode.WritesLocal) {
		for i := range len(in.Op.Info().Pops) {
			locals = locals.with(int(in.Index)+i, false)
		}
	}
	return locals
}

// overCall makes live before a jsr what its subroutine needs, and what is live at the return
// point and can pass through the subroutine untouched.
func (l *liveness) overCall(bci int, jsr bytecode.Instruction) {
	entry, next := jsr.Target(), bci+jsr.Length
	l.addLive(bci, l.before[entry])
	for _, p := range l.passages[entry] {
		if p.address != l.top(bci) {
			l.addPassage(bci, p.address, p.untouched)
			continue
		}
		l.addLive(bci, p.untouched.intersection(l.before[next]))
		for _, outer := range l.passages[next] {
			l.addPassage(bci, outer.address, p.untouched.intersection(outer.untouched))
		}
	}
}

// top returns the first free slot of the stack before bci.
func (l *liveness) top(bci int) int { return int(l.Code.MaxLocals) + int(l.analysis.Depth[bci]) }

func (l *liveness) addLive(bci int, locals Slots) { l.grow(bci, &l.before[bci], locals) }

func (l *liveness) addPassage(bci, address int, untouched Slots) {
	if untouched == "" || l.passages == nil {
		return
	}
	i := slices.IndexFunc(l.passages[bci], func(p passage) bool { return p.address == address })
	if i < 0 {
		i = len(l.passages[bci])
		l.passages[bci] = append(l.passages[bci], passage{address: address})
	}
	l.grow(bci, &l.passages[bci][i].untouched, untouched)
}

func (l *liveness) grow(bci int, set *Slots, more Slots) {
	if grown := set.union(more); grown != *set {
		*set = grown
		l.work.add(bci)
	}
}
