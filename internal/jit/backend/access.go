package backend

import (
	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/jit/points"
	"github.com/lungo-vm/lungo/internal/jit/regalloc"
	"github.com/lungo-vm/lungo/internal/mem"
)

func (c *Compiler) selectAccess(v *ir.Value) {
	n := c.n
	switch v.Op {
	case ir.IsSubtype:
		n.form, n.test = truth, c.subtypeTest(v)
	case ir.MirrorOf:
		n.x = c.inRegister(v.Args[0])
	case ir.Fence, ir.Pause:
	case ir.KeepAlive:
		c.useVariable(c.variableOf(v.Args[0]), regalloc.Alive)
	case ir.Store, ir.StoreElement, ir.StoreRaw:
		c.selectStore(v)
	case ir.CompareAndSwap, ir.CompareAndExchange:
		c.in.Clobbers, n.y, n.z = setOf(RAX), c.anywhere(v.Args[2]), c.inRegister(v.Args[3])
		n.x = c.memoryOf(v)
	case ir.Exchange, ir.FetchAdd:
		n.x, n.y = c.memoryOf(v), c.anywhere(v.Args[2])
	default:
		n.x = c.memoryOf(v)
	}
}

func (c *Compiler) selectStore(v *ir.Value) {
	n, x := c.n, v.Args[len(v.Args)-1]
	n.size, n.x = masm.SizeOf(v.Kind), c.memoryOf(v)
	if x.Op == ir.Narrow && x.Kind != classfile.Boolean && v.Kind != classfile.Boolean && masm.SizeOf(x.Kind) >= n.size && c.absorbs(x) {
		x = x.Args[0]
	}
	if y := c.change(v, x); y != nil {
		n.form, n.op, n.y = inPlace, x.Op, c.registerOrImmediate(y)
	} else if x.Op == ir.Const && x.Imm == int64(int32(x.Imm)) {
		n.y = operand{immediate, int32(x.Imm)}
	} else {
		n.y = c.inRegister(x)
	}
}

// change returns y if the x that is stored is the old value combined with y, by an instruction
// that can work on memory.
func (c *Compiler) change(store, x *ir.Value) (y *ir.Value) {
	if x.Op != ir.Add && x.Op != ir.Sub && (x.Op < ir.And || x.Op > ir.Xor) || x.Type.IsFloat() || !c.absorbs(x) ||
		store.Kind == classfile.Boolean || store.Flags&ir.Volatile != 0 {
		return nil
	}
	reloads := func(load *ir.Value) bool {
		return c.canDelay(load) && load.Kind == store.Kind && load.Args[0] == store.Args[0] &&
			(load.Op == ir.Load && store.Op == ir.Store && load.Imm == store.Imm ||
				load.Op == ir.LoadElement && store.Op == ir.StoreElement && load.Args[1] == store.Args[1])
	}
	switch {
	case reloads(x.Args[0]):
		return x.Args[1]
	case x.Op != ir.Sub && reloads(x.Args[1]):
		return x.Args[0]
	}
	return nil
}

// memoryOf makes what an access touches the memory operand of the current node.
func (c *Compiler) memoryOf(v *ir.Value) operand {
	at := &c.n.at
	switch v.Op {
	case ir.LoadThread:
		at.thread, at.offset = true, int32(v.Imm)
	case ir.LoadMeta:
		if at.offset = int32(v.Imm); v.Args[0].IsConstant() {
			at.offset += c.asImmediate(v.Args[0]).n
		} else {
			at.base = c.inRegister(v.Args[0])
		}
	case ir.Length:
		at.object, at.offset = c.inRegister(v.Args[0]), int32(heap.LengthOffset)
	case ir.ClassOf, ir.Load, ir.Store:
		at.object, at.offset = c.inRegister(v.Args[0]), int32(v.Imm)
	case ir.LoadElement, ir.StoreElement, ir.VectorLoad, ir.VectorStore:
		c.selectElement(v)
	default:
		c.selectRaw(v.Args[0], v.Args[1])
	}
	return operand{kind: memory}
}

// isSmall reports whether v is a constant that may be scaled and added to a displacement.
func isSmall(v *ir.Value) bool { return v.Op == ir.Const && max(v.Imm, ^v.Imm) < 1<<26 }

func (c *Compiler) selectElement(v *ir.Value) {
	at, array, index := &c.n.at, v.Args[0], v.Args[1]
	at.scale = uint8(v.Kind.Size())
	at.offset = int32(heap.ElementsOffset) + int32(v.Imm)*int32(at.scale)
	if isSmall(index) {
		at.object, at.offset = c.inRegister(array), at.offset+int32(index.Imm)*int32(at.scale)
		return
	}
	if f := &c.facts[index.ID]; c.facts[v.ID].offsetIndex && f.uses == f.indexUses {
		index, at.offset = index.Args[0], at.offset+int32(index.Args[1].Imm)*int32(at.scale)
	}
	at.index = c.inRegister(index)
	if loop := c.block.Loop; loop == nil || loop.Contains(array.Block) || at.scale == 1 && heap.Alignment() == 8 {
		at.object = c.inRegister(array)
		return
	}
	// An address cannot scale both the reference and the index, so the loop keeps the array's address.
	reference, f := c.variableOf(array), &c.facts[array.ID]
	if f.address == 0 {
		f.address = c.newVariable(array, regalloc.Variable{Remade: true, Base: reference})
	}
	at.base = c.useVariable(f.address, regalloc.InRegister)
	c.useVariable(reference, regalloc.Alive)
}

func (c *Compiler) selectRaw(object, offset *ir.Value) {
	at := &c.n.at
	if offset.Op == ir.Add && isSmall(offset.Args[1]) && c.absorbs(offset) {
		offset, at.offset = offset.Args[0], int32(offset.Args[1].Imm)
	}
	switch {
	case object.Is(0):
		at.base = c.inRegister(offset)
	case isSmall(offset):
		at.object, at.offset = c.inRegister(object), at.offset+int32(offset.Imm)
	default:
		at.object, at.index, at.scale = c.inRegister(object), c.inRegister(offset), 1
	}
}

// locate returns the memory at an address. It may change R11, but keeps the flags.
func (c *Compiler) locate(at *address) Operand {
	base, object, index := c.operand(at.base), c.operand(at.object), c.operand(at.index)
	indexed := at.index.kind != absent
	switch {
	case at.thread:
		base = R15
	case at.base.kind != absent:
	case at.object.kind == absent && indexed:
		return Scaled(index, int(at.scale), at.offset)
	case at.object.kind == absent:
		return Abs(at.offset)
	case !indexed:
		return c.Field(object, mem.Size(at.offset))
	case at.scale == 1 && heap.Alignment() == 8:
		return Indexed(index, object, 8, at.offset)
	default:
		c.Address(R11, object)
		base = R11
	}
	if indexed {
		return Indexed(base, index, int(at.scale), at.offset)
	}
	return At(base, at.offset)
}

// touch returns the current node's memory for the instruction that comes next, and records a point
// if that may fault.
func (c *Compiler) touch(n *node) Operand {
	m := c.locate(&n.at)
	if check := c.facts[n.v.ID].check; check != nil {
		c.addPoint(points.NullCheck, c.Len()+1, check)
	} else if n.v.Op.Has(ir.NeedsState) {
		c.addPoint(points.RawAccess, c.Len()+1, n.v)
	}
	return m
}

func (c *Compiler) emitAccess(n *node, dst Reg) {
	v := n.v
	switch n.op {
	case ir.Length:
		c.Mov(L, dst, c.touch(n))
	case ir.ClassOf:
		c.LoadClass(dst, c.touch(n))
	case ir.MirrorOf:
		c.LoadMirror(dst, c.operand(n.x))
	case ir.LoadMeta, ir.LoadThread, ir.Load, ir.LoadElement, ir.LoadRaw:
		c.Load(v.Kind, dst, c.touch(n))
	case ir.Store, ir.StoreElement, ir.StoreRaw:
		c.emitStore(n)
	case ir.Fence:
		if v.Flags&ir.Volatile != 0 {
			c.Fence()
		}
	case ir.Pause:
		c.Op(PAUSE)
	case ir.KeepAlive:
	default:
		c.emitAtomic(n, dst)
	}
}

func (c *Compiler) emitStore(n *node) {
	v, x := n.v, c.operand(n.y)
	stored := v.Args[len(v.Args)-1]
	if v.Op == ir.Store && v.Kind == classfile.Boolean && !ir.Fits(stored, v.Kind) {
		c.Mov(L, R10, x)
		c.And(L, R10, Imm(1))
		x = R10
	}
	m := c.touch(n)
	if c.Mov(n.size, m, x); !stored.Is(0) {
		c.barrier(n, m)
	}
	if v.Flags&ir.Volatile != 0 {
		c.Fence()
	}
}

// barrier follows an instruction that may have stored a reference in m.
func (c *Compiler) barrier(n *node, m Operand) {
	switch v := n.v; {
	case v.Kind != classfile.Reference || v.Flags&ir.NoBarrier != 0:
	case v.Op == ir.Store:
		c.MarkObject(c.operand(n.at.object))
	default:
		c.Lea(Q, R11, m)
		c.MarkSlot(R11)
	}
}

func (c *Compiler) emitAtomic(n *node, dst Reg) {
	s, result := masm.SizeOf(n.v.Kind), R10
	if n.op == ir.CompareAndSwap || n.op == ir.CompareAndExchange {
		result = RAX
	}
	c.Mov(s, result, c.operand(n.y))
	m := c.touch(n)
	switch n.op {
	case ir.Exchange:
		c.Xchg(s, m, R10)
	case ir.FetchAdd:
		c.LockXadd(s, m, R10)
	default:
		if c.LockCmpxchg(s, m, c.operand(n.z)); n.op == ir.CompareAndSwap {
			c.emitTruth(Equal, RAX)
		}
	}
	c.barrier(n, m)
	c.move(n.size, dst, result)
}
