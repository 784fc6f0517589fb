package passes

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// expandBoxes turns each Box that is left into a choice between the cache and a new object.
func expandBoxes(u *unit) {
	count := len(u.Blocks)
	for _, b := range u.Blocks {
		for i, v := range slices.Backward(b.Values) {
			if v.Op == ir.Box {
				x := v.Args[0].Op // the range of some decides the choice
				u.untidy = u.untidy || x == ir.Const || x == ir.And || x == ir.Rem || x == ir.Narrow
				expandBox(u.Func, b, i)
			}
		}
	}
	if len(u.Blocks) > count {
		u.Analyze()
		u.Clean()
	}
}

func expandBox(f *ir.Func, b *ir.Block, at int) {
	box := b.Values[at]
	x, cache, field := box.Args[0].Resolved(), box.Args[1], ir.AuxOf[*class.Field](box)
	rest, cached, fresh := splitBlock(f, b, at+1), f.NewBlock(), f.NewBlock()
	b.Values = b.Values[:at]
	branch := b.Append(f.NewValue(ir.If, ir.Void))
	for _, side := range [...]*ir.Block{cached, fresh} {
		side.Frequency = b.Frequency / 2
		side.Append(f.NewValue(ir.Goto, ir.Void))
		b.AddSucc(side)
		side.AddSucc(rest)
	}

	index := insertFolded(f, b, f.NewValue(ir.Sub, x.Type, x, f.Const(x.Type, box.Imm)))
	become(branch, ir.If, compare(f, b, index, ir.Less|ir.Unsigned, f.Const(x.Type, int64(ir.AuxOf[*ir.Object](cache).Length))))
	if x.Type == ir.Long {
		index = insertFolded(f, cached, f.NewValue(ir.Convert, ir.Int, index))
	}
	element := cached.Insert(f.NewValue(ir.LoadElement, ir.Ref, cache, index))
	element.Kind = classfile.Reference

	object := fresh.Insert(f.NewValue(ir.New, ir.Ref))
	object.Aux, object.State = field.Class, box.State
	store := fresh.Insert(f.NewValue(ir.Store, ir.Void, object, x))
	store.Kind, store.Imm, store.Aux = field.Kind, int64(field.Offset), field

	either := rest.Append(f.NewValue(ir.Phi, ir.Ref, element, object))
	for _, v := range [...]*ir.Value{element, object, either} {
		v.Class, v.Flags = field.Class, ir.NonNull|ir.Exact
	}
	box.Replace(either)
}
