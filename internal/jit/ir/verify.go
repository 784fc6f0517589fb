package ir

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lungo-vm/lungo/internal/classfile"
)

// Verify checks that an analyzed and clean function is well formed: its edges, the places and types
// of its values, and that each value is defined on every path to its uses, those in states included.
func (f *Func) Verify() error {
	c := checker{f: f, place: make([]int32, f.valueCount), identities: map[int32]*Value{}}
	for i, b := range f.Blocks {
		if err := c.shape(i, b); err != nil {
			return fmt.Errorf("%s: %v: %w", f.Name, b, err)
		}
	}
	for _, b := range f.Blocks {
		if err := c.state(b.State, b, phiPlace+1); err != nil {
			return fmt.Errorf("%s: the state of %v: %w", f.Name, b, err)
		}
		for _, v := range slices.Concat(b.Phis, b.Values) {
			if err := errors.Join(c.uses(v), checkTypes(v)); err != nil {
				return fmt.Errorf("%s: %v: %s: %w", f.Name, b, v.Definition(), err)
			}
		}
	}
	return nil
}

const phiPlace = 1

type checker struct {
	f          *Func
	place      []int32 // by ID: the order within the block, or 0 for a value that is in none
	identities map[int32]*Value
}

func (c *checker) has(b *Block) bool {
	return b.Index >= 0 && int(b.Index) < len(c.f.Blocks) && c.f.Blocks[b.Index] == b
}

func countOf(blocks []*Block, b *Block) (n int) {
	for _, other := range blocks {
		if other == b {
			n++
		}
	}
	return n
}

func (c *checker) shape(index int, b *Block) error {
	switch {
	case int(b.Index) != index:
		return errors.New("it has not been analyzed")
	case len(b.Values) == 0:
		return errors.New("it is empty")
	case (index == 0) != (len(b.Preds) == 0):
		return errors.New("the entry, and no other block, has no predecessor")
	}
	for _, p := range b.Preds {
		if !c.has(p) || countOf(p.Succs, b) != countOf(b.Preds, p) {
			return fmt.Errorf("the edge from %v is one-sided", p)
		} else if p.Index >= b.Index && !b.Dominates(p) {
			return fmt.Errorf("the edge from %v makes the graph irreducible", p)
		}
	}
	for _, s := range b.Succs {
		if !c.has(s) || !slices.Contains(s.Preds, b) {
			return fmt.Errorf("the edge to %v is one-sided", s)
		}
	}
	for i, v := range slices.Concat(b.Phis, b.Values) {
		at := i - len(b.Phis)
		switch {
		case v.Block != b || c.place[v.ID] != 0:
			return fmt.Errorf("%v belongs to another block, or is listed twice", v)
		case (v.Op == Phi) != (at < 0), v.Op.Has(Terminates) != (at == len(b.Values)-1), v.Op < Param, v.Op == Virtual,
			v.Op == Param && (index != 0 || at > 0 && b.Values[at-1].Op != Param), (v.Op == Catch) != (at > 0 && b.Values[at-1].Flags&Catches != 0):
			return fmt.Errorf("%s is out of place", v.Definition())
		}
		c.place[v.ID] = phiPlace + int32(max(at+1, 0))
	}
	return checkSuccessors(b)
}

func checkSuccessors(b *Block) error {
	last, want := b.Terminator(), 0
	switch last.Op {
	case Goto:
		want = 1
	case If:
		want = 2
	case Switch:
		cases := AuxOf[*Cases](last)
		if cases == nil || len(cases.Keys) != len(cases.Targets) || !slices.IsSorted(cases.Keys) {
			return errors.New("its cases are malformed")
		}
		want = max(len(b.Succs), slices.Max(append([]int{0}, cases.Targets...))+1)
	default:
	}
	if len(b.Succs) != want {
		return fmt.Errorf("%v has %d successors", last.Op, len(b.Succs))
	}
	return nil
}

// available checks that v has been computed before a place in a block.
func (c *checker) available(v *Value, b *Block, place int32) error {
	switch {
	case v == nil:
		return errors.New("an argument is missing")
	case v.IsConstant():
		return nil
	case c.place[v.ID] == 0 || v.Type == Void:
		return fmt.Errorf("it uses %v (%v), which is in no block or has no result", v, v.Op)
	case !v.Block.Dominates(b) || v.Block == b && c.place[v.ID] >= place:
		return fmt.Errorf("%v does not dominate this use", v)
	}
	return nil
}

func (c *checker) uses(v *Value) error {
	b, place := v.Block, c.place[v.ID]
	if v.Op == Phi && len(v.Args) != len(b.Preds) {
		return fmt.Errorf("the block has %d predecessors", len(b.Preds))
	}
	for i, arg := range v.Args {
		if v.Op == Phi {
			b, place = v.Block.Preds[i], int32(len(v.Block.Preds[i].Values))+phiPlace
		}
		if err := c.available(arg, b, place); err != nil {
			return err
		}
	}
	if v.Op.Has(NeedsState) && v.State == nil || v.Op == Call && v.During() == nil {
		return errors.New("it has no state")
	}
	return errors.Join(c.state(v.State, b, place), c.state(v.During(), b, place))
}

func (c *checker) state(s *State, b *Block, place int32) (err error) {
	clear(c.identities)
	var visit func(**Value)
	visit = func(at **Value) {
		v := *at
		if err != nil {
			return
		} else if v == nil || v.Op != Virtual {
			err = c.available(v, b, place)
			return
		}
		switch shape := AuxOf[*Shape](v); {
		case shape == nil || len(shape.Fields) != len(v.Args):
			err = fmt.Errorf("%v does not match its shape", v)
		case c.identities[shape.Identity] == nil:
			c.identities[shape.Identity] = v
			for i := range v.Args {
				if visit(&v.Args[i]); err == nil && v.Args[i].Type != TypeOf(shape.Fields[i].Kind) {
					err = fmt.Errorf("field %d of %v is of the wrong type", i, v)
				}
			}
		case c.identities[shape.Identity] != v:
			err = fmt.Errorf("%v is a second description of one object", v)
		}
	}
	s.VisitValues(visit)
	return err
}

// signature returns the types that v's arguments and result must have. It has no opinion on the others.
func signature(v *Value) (args []Type, result Type, known bool) {
	t, stored, first := v.Type, TypeOf(v.Kind), Void
	if len(v.Args) > 0 {
		first = v.Args[0].Type
	}
	is := func(result Type, args ...Type) ([]Type, Type, bool) { return args, result, true }
	switch v.Op {
	case Phi:
		return slices.Repeat([]Type{t}, len(v.Args)), t, true
	case Add, Sub, Mul, Div, Rem, And, Or, Xor, MulHigh, UnsignedMulHigh, Min, Max:
		return is(t, t, t)
	case Shl, Shr, Ushr, Rol:
		return is(t, t, Int)
	case Neg, Abs, Sqrt, Round, ReverseBytes:
		return is(t, t)
	case Fma:
		return is(t, t, t, t)
	case OnesCount, LeadingZeros, TrailingZeros:
		return is(Int, first)
	case Convert, Bitcast:
		return is(t, first)
	case Narrow, LoadMeta:
		return is(stored, Int)
	case Compare, Compare3:
		return is(Int, first, first)
	case Select:
		return is(t, Int, t, t)
	case Length, ClassOf:
		return is(Int, Ref)
	case IsSubtype:
		return is(Int, Int, Int)
	case MirrorOf, NewArray:
		return is(Ref, Int)
	case Load:
		return is(stored, Ref)
	case Store:
		return is(Void, Ref, stored)
	case LoadElement:
		return is(stored, Ref, Int)
	case StoreElement:
		return is(Void, Ref, Int, stored)
	case LoadRaw:
		return is(stored, Ref, Long)
	case StoreRaw:
		return is(Void, Ref, Long, stored)
	case CompareAndSwap:
		return is(Int, Ref, Long, stored, stored)
	case CompareAndExchange:
		return is(stored, Ref, Long, stored, stored)
	case Exchange, FetchAdd:
		return is(stored, Ref, Long, stored)
	case Guard, If, Switch:
		return is(Void, Int)
	case BoundsCheck:
		return is(Void, Int, Int)
	case NullCheck, KeepAlive, MonitorEnter, MonitorExit, Unwind, Throw:
		return is(Void, Ref)
	case Fence, Pause, Poll, Goto, Deoptimize:
		return is(Void)
	case Box:
		return is(Ref, first, Ref)
	case New, Catch:
		return is(Ref)
	default:
		return nil, t, false
	}
}

func checkTypes(v *Value) error {
	if slices.Contains(v.Args, nil) {
		return nil // reported as a missing argument
	}
	args, result, known := signature(v)
	if known && (result != v.Type || !slices.EqualFunc(v.Args, args, func(arg *Value, t Type) bool { return arg.Type == t })) {
		return fmt.Errorf("it must make %v from %v", result, args)
	}
	if _, isTrap := v.Aux.(Trap); isTrap != (v.Op == Deoptimize || v.Op.IsCheck()) {
		return errors.New("checks, and no other values, name a trap")
	}
	if v.Flags&NoBarrier != 0 && v.Kind != classfile.Reference {
		return errors.New("only references have barriers")
	}
	return nil
}

// IsCheck reports whether the op is Guard, NullCheck or BoundsCheck.
func (op Op) IsCheck() bool { return op >= Guard && op <= BoundsCheck }
