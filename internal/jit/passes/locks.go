package passes

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// dropNestedLocks elides the lock on an object that the code already holds. It needs the graph as
// the front end made it, in which a lock's object is one value from start to end.
func dropNestedLocks(u *unit) {
	if !slices.ContainsFunc(u.Blocks, func(b *ir.Block) bool { return slices.ContainsFunc(b.Values, isNestedLock) }) {
		return
	}
	heldAtEnd := make([][]*ir.Value, u.BlockCount())
	for _, b := range u.Blocks {
		var held []*ir.Value
		if len(b.Preds) > 0 {
			held = heldAtEnd[b.Preds[0].ID]
		}
		elideNested(b.State)
		for _, v := range b.Values {
			elideNested(v.State)
			elideNested(v.During())
			nested := false
			switch v.Op {
			case ir.MonitorEnter:
				nested, held = slices.Contains(held, v.Args[0]), append(slices.Clip(held), v.Args[0])
			case ir.MonitorExit:
				held = held[:len(held)-1]
				nested = slices.Contains(held, v.Args[0])
			default:
			}
			if nested {
				v.Remove()
			}
		}
		heldAtEnd[b.ID] = held
	}
	u.Clean()
}

func isNestedLock(v *ir.Value) bool {
	return v.Op == ir.MonitorEnter && holds(v.State.Locks, v.State.Caller, v.Args[0])
}

// holds reports whether an object is among some locks, or among those of a state.
func holds(locks []ir.Lock, s *ir.State, object *ir.Value) bool {
	return slices.ContainsFunc(locks, func(l ir.Lock) bool { return l.Object == object }) || s != nil && holds(s.Locks, s.Caller, object)
}

// elideNested may change a shared state, because the change depends on nothing but that.
func elideNested(s *ir.State) {
	for ; s != nil; s = s.Caller {
		for i, l := range s.Locks {
			if l.Object != nil && holds(s.Locks[:i], s.Caller, l.Object) {
				s.Locks[i].Elided = true
			}
		}
	}
}
