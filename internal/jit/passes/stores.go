package passes

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// simplifyStores removes stores that nothing can see, and card marks that no collector needs.
func simplifyStores(u *unit) {
	newestAtEnd := make([]*ir.Value, u.BlockCount())
	removed := false
	for _, b := range u.Blocks {
		var newest *ir.Value
		if len(b.Preds) > 0 {
			newest = newestAtEnd[b.Preds[0].ID]
		}
		if slices.ContainsFunc(b.Preds, func(p *ir.Block) bool { return newestAtEnd[p.ID] != newest }) {
			newest = nil
		}
		newestAtEnd[b.ID] = dropBarriers(b, newest)
		size := len(b.Values)
		dropOverwritten(b)
		dropZeros(b)
		removed = removed || len(b.Values) < size
	}
	if removed {
		u.Clean()
	}
}

// dropBarriers follows the object that has been allocated since the last safepoint, and returns it.
func dropBarriers(b *ir.Block, newest *ir.Value) *ir.Value {
	for _, v := range b.Values {
		switch {
		case v.Op == ir.New, v.Op == ir.NewArray && v.Args[0].Op == ir.Const && v.Args[0].Imm <= ir.LongestFreshArray:
			newest = v
		case v.Has(ir.Safepoint):
			newest = nil
		case isStore(v) && v.Kind == classfile.Reference && (v.Args[0] == newest || storedBy(v).Is(0)):
			v.Flags |= ir.NoBarrier
		}
	}
	return newest
}

func isRemoved(v *ir.Value) bool { return v.Op == ir.Removed }

// dropOverwritten removes a store if another follows before anything could read the place.
func dropOverwritten(b *ir.Block) {
	var buffer [maxCells]place
	doomed := buffer[:0]
	for _, v := range slices.Backward(b.Values) {
		switch {
		case isLoad(v) && isPlain(v):
			doomed = slices.DeleteFunc(doomed, placeOf(v).mayAlias)
		case isStore(v) && isPlain(v):
			if slices.Contains(doomed, placeOf(v)) {
				v.Remove()
			} else if len(doomed) < cap(doomed) {
				doomed = append(doomed, placeOf(v))
			}
		case !isPure(v):
			doomed = doomed[:0]
		}
	}
	b.Values = slices.DeleteFunc(b.Values, isRemoved)
}

// dropZeros removes the stores of zero into a new object that has it already.
func dropZeros(b *ir.Block) {
	var buffer [maxCells]place
	var newest *ir.Value
	written := buffer[:0]
	for _, v := range b.Values {
		switch {
		case isAllocation(v):
			newest, written = v, written[:0]
		case newest == nil || !v.Has(ir.Writes):
		case !isStore(v) || !isPlain(v) || len(written) == cap(written):
			newest = nil
		case v.Args[0] == newest && isZero(storedBy(v)) && !slices.ContainsFunc(written, placeOf(v).mayAlias):
			v.Remove()
		default:
			written = append(written, placeOf(v))
		}
	}
	b.Values = slices.DeleteFunc(b.Values, isRemoved)
}

// isZero reports whether all the bits of v are 0.
func isZero(v *ir.Value) bool { return v.Op == ir.Const && v.Imm == 0 }
