// Package build turns bytecode into the optimizing compiler's graph.
//
// It interprets the bytecode abstractly, block by block in reverse postorder, with a value of the
// graph in each slot of the frame. As it goes it folds constants, tracks what the checks so far
// have proved, speculates where the profiles allow, and inlines calls by doing the same to the
// callee. Doing all four at once is what sees through lambdas and method handles: each constant
// that is folded names the next method to inline.
//
// Whatever is rare, as most handlers are (see throw.go), is left to the interpreter by deoptimizing
// there. Start reading at Graph, then scope.go.
package build

import (
	"errors"
	"fmt"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/vm"
)

// ErrTooEarly says that the method uses a class which is still being initialized.
var ErrTooEarly = errors.New("a class that it uses is being initialized")

// maxValues bounds the time and memory of one compilation.
const maxValues = 60_000

// builder is the state of one translation.
type builder struct {
	*scope // the method being translated, innermost of those inlined
	t      *vm.Thread
	ctx    Context
	f      *ir.Func
	err    error

	block *ir.Block
	// dead says that control cannot reach this point. The rest of the instruction then goes into a
	// block that nothing leads to.
	dead   bool
	memory *knownField

	outlines map[*class.Body]*outline
	tree     []treeNode // by block ID
	facts    map[*ir.Value]*fact
	finals   map[fieldOf]*ir.Value // the stores to trusted final fields of new objects
	objects  []*ir.Value
	stable   map[*ir.Value]int // how many dimensions of a constant array are @Stable
}

// Graph translates a body, entered by a call (ir.NormalEntry) or at the loop that starts at
// entryBCI. The thread is Running, and polls on the way. The result has been analyzed and cleaned.
func Graph(t *vm.Thread, c Context, body *class.Body, entryBCI int) (*ir.Func, error) {
	f := ir.NewFunc(body.Method.Class.ExternalName() + "::" + body.Method.Name)
	f.Body, f.EntryBCI = body, entryBCI
	b := &builder{
		t: t, ctx: c, f: f, block: f.Blocks[0], tree: []treeNode{{}},
		outlines: map[*class.Body]*outline{}, facts: map[*ir.Value]*fact{},
		finals: map[fieldOf]*ir.Value{}, stable: map[*ir.Value]int{},
	}
	o := b.newOutline(body, max(entryBCI, 0))
	if o.err != nil {
		return nil, o.err
	}
	b.scope = newScope(o, nil, nil)
	if entryBCI == ir.NormalEntry {
		b.enterByCall()
	} else {
		b.enterAtLoop()
	}
	if b.translate(); b.err != nil {
		return nil, b.err
	}
	f.Analyze()
	f.Clean()
	return f, nil
}

func (b *builder) fail(format string, args ...any) {
	if b.dead = true; b.err == nil {
		b.err = fmt.Errorf(format, args...)
	}
}

func (b *builder) parameter(slot int, t ir.Type) *ir.Value {
	v := b.block.Append(b.f.NewValue(ir.Param, t))
	v.Imm, b.slots[slot] = int64(slot), v
	return v
}

func (b *builder) enterByCall() {
	m, slot := b.body.Method, 0
	if !m.IsStatic() {
		declare(b.parameter(0, ir.Ref), m.Class).Flags |= ir.NonNull
		slot++
	}
	for p := range classfile.Parameters(m.Descriptor) {
		v := b.parameter(slot, ir.TypeOf(classfile.KindOf(p)))
		declare(v, b.classOf(m.Class, p))
		slot += v.Type.Slots()
	}
	b.lockMethod()
}

func (b *builder) enterAtLoop() {
	b.bci = b.f.EntryBCI
	entry := b.blockAt[b.bci]
	for slot := range int(b.body.MaxLocals) {
		if b.isLive(b.bci, slot) {
			b.parameter(slot, b.typeOfLocal(entry, slot))
		}
	}
	if m := b.body.Method; !m.IsStatic() && len(b.slots) > 0 && b.slots[0] != nil && !b.writesReceiver {
		declare(b.slots[0], m.Class).Flags |= ir.NonNull
	}
	b.locks = make([]ir.Lock, entry.locks)
}

// emit adds a value to the current block, unless it folds to another.
func (b *builder) emit(v *ir.Value) *ir.Value {
	if folded := b.f.Fold(v); folded != v {
		return folded
	}
	if v.Op.Has(ir.NeedsState|ir.Writes) && v.Op != ir.MonitorExit {
		v.State = b.state()
	}
	if v.Has(ir.Writes) && v.Op != ir.StoreElement && (v.Op != ir.Store || v.Flags&(ir.Volatile|ir.Ordered) != 0) {
		b.memory = nil
	}
	return b.block.Append(v)
}

func (b *builder) op(op ir.Op, t ir.Type, args ...*ir.Value) *ir.Value {
	return b.emit(b.f.NewValue(op, t, args...))
}

func (b *builder) opWith(op ir.Op, t ir.Type, imm int64, args ...*ir.Value) *ir.Value {
	v := b.f.NewValue(op, t, args...)
	v.Imm = imm
	return b.emit(v)
}

// access emits an op that has a Kind. Its result is of that kind, unless it is a store.
func (b *builder) access(op ir.Op, kind classfile.Kind, imm int64, flags ir.Flags, args ...*ir.Value) *ir.Value {
	t := ir.TypeOf(kind)
	switch op {
	case ir.Store, ir.StoreElement, ir.StoreRaw:
		t = ir.Void
	case ir.CompareAndSwap:
		t = ir.Int
	default:
	}
	v := b.f.NewValue(op, t, args...)
	v.Kind, v.Imm, v.Flags = kind, imm, flags
	return b.emit(v)
}

func (b *builder) compare(cond ir.Cond, x, y *ir.Value) *ir.Value {
	return b.opWith(ir.Compare, ir.Int, int64(cond), x, y)
}

func (b *builder) not(x *ir.Value) *ir.Value { return b.compare(ir.Equal, x, b.f.Int(0)) }

func (b *builder) narrow(kind classfile.Kind, x *ir.Value) *ir.Value {
	if x.Type != ir.Int {
		return x
	}
	return b.access(ir.Narrow, kind, 0, 0, x)
}

func (b *builder) trap(reason ir.Reason) ir.Trap {
	return ir.Trap{Body: b.body, BCI: b.bci, Reason: reason}
}

// mayAssume reports whether a speculation at this instruction has yet to fail.
func (b *builder) mayAssume(reason ir.Reason) bool { return !b.ctx.HasFailed(b.trap(reason)) }

func (b *builder) check(op ir.Op, reason ir.Reason, args ...*ir.Value) {
	b.op(op, ir.Void, args...).Aux = b.trap(reason)
}

// guard goes on only if the condition is not 0.
func (b *builder) guard(condition *ir.Value, reason ir.Reason) {
	if condition.Is(0) {
		b.deoptimize(reason)
	} else if condition.Op != ir.Const {
		b.check(ir.Guard, reason, condition)
		b.learn(condition, true)
	}
}

// deoptimize leaves the current instruction, and the rest of the frame's life, to the interpreter.
func (b *builder) deoptimize(reason ir.Reason) {
	b.check(ir.Deoptimize, reason)
	b.block.Frequency = min(b.block.Frequency, neverFrequency)
	b.die()
}

// die follows a terminator that has no successor.
func (b *builder) die() { b.block, b.dead = b.newBlock(b.block, 0), true }

// unresolved handles an instruction whose constant is not ready for use.
func (b *builder) unresolved(e class.Entry) {
	switch {
	case b.mayAssume(ir.Unreached):
		b.deoptimize(ir.Unreached)
	case e != 0 && !b.dead:
		b.fail("%w", ErrTooEarly)
	default: // it fails to link
		b.deoptimize(ir.Throws)
	}
}
