package build

import (
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// unsafeIntrinsic gets the arguments after the receiver.
func (b *builder) unsafeIntrinsic(m *class.Method, args []*ir.Value) (result *ir.Value, ok bool) {
	switch m.Name {
	case "loadFence", "storeFence", "storeStoreFence":
		b.op(ir.Fence, ir.Void)
		return nil, true
	case "fullFence":
		b.op(ir.Fence, ir.Void).Flags = ir.Volatile
		return nil, true
	case "allocateInstance":
		if c := describedBy(args[0]); c != nil && c.QuickSize.Load() != 0 && c.Shape != class.MirrorObject {
			return b.newObject(ir.New, c), true
		}
	}
	values, isAccess := strings.CutPrefix(m.Descriptor, "(Ljava/lang/Object;J")
	if !isAccess || m.IsStatic() || strings.Contains(m.Name, "Memory") || strings.HasSuffix(m.Name, "Parts") {
		return nil, false
	}
	named := func(prefix string) bool { return strings.HasPrefix(m.Name, prefix) }
	if named("get") && len(args) == 2 {
		return b.unsafeGet(m.Result, orderOf(m.Name), args), true
	}
	if len(args) == 2 {
		return nil, false
	}
	kind := classfile.KindOf(values)
	switch {
	case named("put") && len(args) == 3:
		b.unsafePut(kind, orderOf(m.Name), args)
		return nil, true
	case kind != classfile.Int && kind != classfile.Long && kind != classfile.Reference:
		return nil, false
	case named("compareAndSet") || named("weakCompareAndSet"):
		return b.access(ir.CompareAndSwap, kind, 0, 0, args...), true
	case named("compareAndExchange"):
		return b.access(ir.CompareAndExchange, kind, 0, 0, args...), true
	case named("getAndSet"):
		return b.access(ir.Exchange, kind, 0, 0, args...), true
	case named("getAndAdd"):
		return b.access(ir.FetchAdd, kind, 0, 0, args...), true
	}
	return nil, false
}

func orderOf(name string) ir.Flags {
	switch {
	case strings.HasSuffix(name, "Volatile"):
		return ir.Volatile
	case strings.HasSuffix(name, "Acquire") || strings.HasSuffix(name, "Release") || strings.HasSuffix(name, "Opaque"):
		return ir.Ordered
	}
	return 0
}

// fieldAt returns the field of a kind that an object which is not null has at a constant offset, or nil.
func (b *builder) fieldAt(object, offset *ir.Value, kind classfile.Kind) *class.Field {
	k := b.known(object)
	if offset.Op != ir.Const || k.flags&ir.NonNull == 0 {
		return nil
	}
	c, static := k.class, false
	if described := describedBy(object); described != nil && offset.Imm >= class.StaticsOffset {
		c, static = described, true
	}
	for ; c != nil; c = c.Super {
		for i := range c.Fields {
			if f := &c.Fields[i]; int64(f.Offset) == offset.Imm && f.Kind == kind && f.IsStatic() == static {
				return f
			}
		}
		if static {
			break
		}
	}
	return nil
}

func (b *builder) unsafeGet(kind classfile.Kind, order ir.Flags, args []*ir.Value) *ir.Value {
	if f := b.fieldAt(args[0], args[1], kind); f != nil && (!f.IsStatic() || f.Class.IsInitialized()) {
		return b.load(args[0], f, order)
	}
	if kind == classfile.Boolean {
		return b.compare(ir.NotEqual, b.access(ir.LoadRaw, classfile.Byte, 0, order, args...), b.f.Int(0))
	}
	return b.access(ir.LoadRaw, kind, 0, order, args...)
}

func (b *builder) unsafePut(kind classfile.Kind, order ir.Flags, args []*ir.Value) {
	if f := b.fieldAt(args[0], args[1], kind); f != nil {
		b.store(args[0], f, order, args[2])
	} else {
		b.access(ir.StoreRaw, kind, 0, order, args...)
	}
}
