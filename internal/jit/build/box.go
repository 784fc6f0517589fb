package build

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/mem"
)

// boxCacheOf returns the name of the class whose field cache holds the boxes that a class shares, or "".
func boxCacheOf(c *class.Class) string {
	switch c.Name {
	case "java/lang/Integer":
		return "java/lang/Integer$IntegerCache"
	case "java/lang/Long":
		return "java/lang/Long$LongCache"
	case "java/lang/Short":
		return "java/lang/Short$ShortCache"
	case "java/lang/Character":
		return "java/lang/Character$CharacterCache"
	}
	return ""
}

// box translates a call of Integer.valueOf or the like, or returns nil. Kept whole, a box can be
// removed even if it would sometimes have come from the cache.
func (b *builder) box(m *class.Method, args []*ir.Value) *ir.Value {
	if m.Name != "valueOf" || len(args) != 1 || args[0].Type == ir.Ref || boxCacheOf(m.Class) == "" {
		return nil
	}
	holder, value := b.t.Resolver.FindLoaded(m.Class.Loader, boxCacheOf(m.Class)), m.Class.DeclaredField("value", "")
	if holder == nil || !holder.IsInitialized() || value == nil || holder.DeclaredField("cache", "") == nil {
		return nil
	}
	cache := b.constantField(b.mirrorOf(holder), holder.DeclaredField("cache", ""))
	if cache == nil || refOf(cache) == 0 {
		return nil
	}
	boxes, x := heap.Elements[heap.Ref](refOf(cache)), b.narrow(value.Kind, args[0])
	lowest := b.constant(value.Kind, boxes[0].Load(mem.Size(value.Offset), value.Kind)).Imm
	v := b.opWith(ir.Box, ir.Ref, lowest, x, cache)
	v.Aux, v.Class, v.Flags = value, m.Class, ir.NonNull|ir.Exact
	b.remember(fieldOf{v, value}, x, false)
	return v
}
