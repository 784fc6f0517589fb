// Package profile holds the counts that baseline code gathers for the optimizing compiler.
//
// A body gets its Profile when it turns warm, and keeps it through all later compilations. It lives
// in the arena of the body's class, and machine code adds to it without synchronization: a race
// loses counts, but never makes one of something that has not happened.
package profile

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/bytecode/flow"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Profile is what has been seen of one body.
type Profile struct {
	// Calls counts the entries to the body's profiling code.
	Calls uint32

	branches, switches, classes, loops []site
}

// site leads from an instruction to its counts.
type site struct{ bci, cell uint32 }

// Branch counts the ways that a conditional branch has gone.
type Branch struct{ Taken, NotTaken uint32 }

// Row counts the instances of one class.
type Row struct {
	Class mem.Low[class.Class]
	Count uint32
}

// Classes counts the objects that an instruction has met. Its rows fill in order. They do not keep
// their classes loaded; see Forget.
type Classes struct {
	Rows          [4]Row
	Others, Nulls uint32
}

// Loop is the state of a loop header.
type Loop struct {
	// Budget counts down with the loop's turns. At 0 the code asks the VM how to go on.
	Budget int32
	// Code is the address of the code.Optimized that takes over frames here, or 0.
	Code atomic.Uint32
	// Calls is the profile's when the budget was last spent, and Turns is how many have gone by
	// since it changed: in one call, most likely.
	Calls, Turns uint32
}

// Of returns the profile of a body, or nil.
func Of(body *class.Body) *Profile { return mem.Low[Profile](body.Profile.Load()).Get() }

// SeesClasses reports whether an instruction has Classes.
func SeesClasses(op bytecode.Op) bool {
	return op == bytecode.Invokevirtual || op == bytecode.Invokeinterface || op == bytecode.Checkcast || op == bytecode.Instanceof
}

// New returns an empty profile for bytecode with the given marks.
func New(a *mem.Arena, text []byte, marks []flow.Mark) *Profile {
	var branches, switches, classes, loops []site
	var size mem.Size
	add := func(sites *[]site, bci int, cell mem.Size) {
		*sites, size = append(*sites, site{uint32(bci), uint32(size)}), size+cell
	}
	for bci, mark := range marks[:len(text)] {
		if !mark.Is(flow.Reachable) {
			continue
		}
		if mark.Is(flow.LoopHeader) {
			add(&loops, bci, mem.SizeOf[Loop]())
		}
		switch op := bytecode.Op(text[bci]); {
		case op.Is(bytecode.Switches):
			add(&switches, bci, 4*mem.Size(1+bytecode.SwitchAt(text, bci).Len()))
		case op >= bytecode.Ifeq && op <= bytecode.IfAcmpne || op == bytecode.Ifnull || op == bytecode.Ifnonnull:
			add(&branches, bci, mem.SizeOf[Branch]())
		case SeesClasses(op):
			add(&classes, bci, mem.SizeOf[Classes]())
		}
	}
	start := a.Allocate(mem.SizeOf[Profile]()+size, mem.Word)
	keep := func(sites []site) []site {
		for i := range sites {
			sites[i].cell += uint32(start.Plus(mem.SizeOf[Profile]()))
		}
		return mem.Clone(a, sites)
	}
	p := mem.At[Profile](start)
	p.branches, p.switches, p.classes, p.loops = keep(branches), keep(switches), keep(classes), keep(loops)
	return p
}

func find[T any](sites []site, bci int) *T {
	i, found := slices.BinarySearchFunc(sites, uint32(bci), func(s site, bci uint32) int { return cmp.Compare(s.bci, bci) })
	if !found {
		return nil
	}
	return mem.Low[T](sites[i].cell).Get()
}

// Branch returns the counts of the conditional branch at bci, or nil if there is none.
func (p *Profile) Branch(bci int) *Branch { return find[Branch](p.branches, bci) }

// Classes returns the counts of the instruction at bci, or nil unless it SeesClasses.
func (p *Profile) Classes(bci int) *Classes { return find[Classes](p.classes, bci) }

// Loop returns the state of the loop whose header is at bci, or nil if there is none.
func (p *Profile) Loop(bci int) *Loop { return find[Loop](p.loops, bci) }

// Case returns the count of the i-th case of the switch at bci, or for -1 of its default. It
// returns nil if there is no switch.
func (p *Profile) Case(bci, i int) *uint32 {
	first := find[uint32](p.switches, bci)
	if first == nil {
		return nil
	}
	return &mem.Slice[uint32](mem.AddrOf(first), i+2)[i+1]
}

// Loops yields each loop.
func (p *Profile) Loops(yield func(*Loop) bool) {
	for _, s := range p.loops {
		if !yield(mem.Low[Loop](s.cell).Get()) {
			return
		}
	}
}

// Forget drops the classes that are being unloaded. The threads are stopped.
func (p *Profile) Forget(dead func(*class.Class) bool) {
	for _, s := range p.classes {
		rows := mem.Low[Classes](s.cell).Get().Rows[:]
		kept := slices.DeleteFunc(rows, func(r Row) bool { return r.Class == 0 || dead(r.Class.Get()) })
		clear(rows[len(kept):])
	}
}
