package build

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// scope is the abstract frame of one method: the root, or one inlined call.
type scope struct {
	*outline
	parent *scope
	caller *ir.State
	depth  int

	slots []*ir.Value // as in ir.State, but dead locals may linger
	locks []ir.Lock   // never changed in place, because states share it

	code      *codeBlock
	bci, next int
	// before is the frame as the current instruction found it, of which snapshot is the ir.State.
	before    []*ir.Value
	beforeBCI int
	snapshot  *ir.State

	arrivals [][]path // by index in the order: the paths that wait for a block
	headers  []*loopHead
	returns  []path
}

// path is control on its way to somewhere: a block without a terminator, and what is known there.
type path struct {
	block  *ir.Block
	memory *knownField
	slots  []*ir.Value
	locks  []ir.Lock
}

// loopHead is a loop whose header has been translated.
type loopHead struct {
	block *ir.Block
	slots []int // where each phi is in the frame
	locks []ir.Lock
}

func newScope(o *outline, parent *scope, caller *ir.State) *scope {
	locals := int(o.body.MaxLocals)
	s := &scope{
		outline: o, parent: parent, caller: caller,
		slots:    make([]*ir.Value, locals, locals+int(o.body.MaxStack)+1),
		arrivals: make([][]path, len(o.order)), headers: make([]*loopHead, len(o.order)),
	}
	if parent != nil {
		s.depth = parent.depth + 1
	}
	return s
}

func (s *scope) push(v *ir.Value) {
	if v == nil {
		return
	}
	if s.slots = append(s.slots, v); v.Type.Slots() == 2 {
		s.slots = append(s.slots, nil)
	}
}

// pop removes the top value, of one slot or two.
func (s *scope) pop() *ir.Value {
	n := len(s.slots) - 1
	if s.slots[n] == nil {
		n--
	}
	v := s.slots[n]
	s.slots = s.slots[:n]
	return v
}

// popSlots removes so many slots and returns their values.
func (s *scope) popSlots(n int) []*ir.Value {
	values := make([]*ir.Value, 0, n+1)
	for _, v := range s.slots[len(s.slots)-n:] {
		if v != nil {
			values = append(values, v)
		}
	}
	s.slots = s.slots[:len(s.slots)-n]
	return values
}

// stateAt describes a frame with the given slots that is about to run bci.
func (s *scope) stateAt(bci int, slots ...[]*ir.Value) *ir.State {
	state := &ir.State{Body: s.body, BCI: bci, Slots: slices.Concat(slots...), Locks: slices.Clone(s.locks), Caller: s.caller}
	s.dropDead(bci, state.Slots)
	return state
}

func (s *scope) dropDead(bci int, slots []*ir.Value) {
	for i := range int(s.body.MaxLocals) {
		if !s.isLive(bci, i) {
			slots[i] = nil
		}
	}
}

// begin notes the frame from which the interpreter could run the instruction at bci. It keeps only
// the stack, because an instruction that writes a local needs no state.
func (s *scope) begin() {
	s.before, s.beforeBCI, s.snapshot = append(s.before[:0], s.slots[s.body.MaxLocals:]...), s.bci, nil
}

// state returns the state from before the current instruction.
func (s *scope) state() *ir.State {
	if s.snapshot == nil {
		s.snapshot = s.stateAt(s.beforeBCI, s.slots[:s.body.MaxLocals], s.before)
	}
	return s.snapshot
}

// translate runs the current scope from its entry until every path has returned or ended.
func (b *builder) translate() {
	b.jump(b.order[0])
	for i, c := range b.order {
		if len(b.arrivals[i]) == 0 || b.err != nil {
			continue
		}
		b.code, b.bci = c, c.bcis[0]
		b.arrive(b.arrivals[i])
		if b.arrivals[i] = nil; c.loop != nil {
			b.beginLoop()
		}
		b.translateBlock()
		if b.f.ValueCount() > maxValues {
			b.fail("it is too large")
		}
		if b.t.NeedsAttention(b.t.Free) {
			b.t.Poll() //nolint:errcheck // Nothing sends exceptions to a compiler.
		}
	}
}

func (b *builder) translateBlock() {
	for b.next = b.bci; !b.dead && b.next <= b.code.last(); {
		b.bci = b.next
		in := bytecode.Decode(b.body.Bytes, b.bci)
		b.next += in.Length
		b.begin()
		b.instruction(in)
	}
	if !b.dead {
		b.jump(b.code.succs[0])
	}
}

// here ends the current path, so that it can go on later.
func (b *builder) here(slots ...*ir.Value) path {
	b.dead = true
	return path{block: b.block, memory: b.memory, slots: slots, locks: b.locks}
}

// jump ends the current path by going to a block of bytecode.
func (b *builder) jump(target *codeBlock) {
	if b.dead {
		return
	}
	head := b.headers[target.index]
	if head == nil {
		p := b.here(slices.Clone(b.slots)...)
		b.dropDead(target.bcis[0], p.slots)
		b.arrivals[target.index] = append(b.arrivals[target.index], p)
		return
	}
	if !slices.Equal(b.locks, head.locks) {
		b.fail("a loop changes which monitors are held")
	}
	b.link(b.block, head.block)
	for i, phi := range head.block.Phis {
		phi.Args = append(phi.Args, b.slots[head.slots[i]])
	}
	b.dead = true
}

func (b *builder) link(from, to *ir.Block) {
	from.Append(b.f.NewValue(ir.Goto, ir.Void))
	from.AddSucc(to)
}

// arrive goes on from the paths that lead to the current block of bytecode.
func (b *builder) arrive(paths []path) {
	b.slots, b.locks = append(b.slots[:0], b.join(paths)...), paths[0].locks
	if len(paths) > 1 {
		b.block.State = b.stateAt(b.bci, b.slots)
	}
	if slices.ContainsFunc(paths, func(p path) bool { return !slices.Equal(p.locks, b.locks) }) {
		b.fail("paths that meet hold different monitors")
	}
}

// join goes on from where several paths meet, and returns the values of their slots there.
func (b *builder) join(paths []path) []*ir.Value {
	first := paths[0]
	if b.block, b.memory, b.dead = first.block, first.memory, false; len(paths) == 1 {
		return first.slots
	}
	dominator, frequency := first.block, 0.0
	for _, p := range paths {
		dominator, frequency = b.commonDominator(dominator, p.block), frequency+p.block.Frequency
		b.memory = commonMemory(b.memory, p.memory)
	}
	b.block = b.newBlock(dominator, frequency)
	for _, p := range paths {
		b.link(p.block, b.block)
	}
	for i, v := range first.slots {
		if slices.ContainsFunc(paths, func(p path) bool { return p.slots[i] != v }) {
			first.slots[i] = b.phi(paths, i)
		}
	}
	return first.slots
}

func (b *builder) phi(paths []path, slot int) *ir.Value {
	phi := b.f.NewValue(ir.Phi, paths[0].slots[slot].Type)
	var all knowledge
	for i, p := range paths {
		phi.Args = append(phi.Args, p.slots[slot])
		if k := b.knownAt(p.slots[slot], p.block); i == 0 {
			all = k
		} else {
			all = all.either(k)
		}
	}
	phi.Class, phi.Flags = all.class, all.flags
	if phi.Type == ir.Int && !slices.ContainsFunc(phi.Args, func(v *ir.Value) bool { return !ir.Fits(v, classfile.Boolean) }) {
		phi.Kind = classfile.Boolean
	}
	return b.block.Append(phi)
}

// joinResults goes on from the ways in which the current instruction has finished, each with its
// result if there is one, and pushes that.
func (b *builder) joinResults(paths []path) {
	if b.dead = true; len(paths) == 0 {
		return
	}
	for _, result := range b.join(paths) {
		b.push(result)
	}
	if len(paths) > 1 {
		b.block.State = b.stateAt(b.next, b.slots)
	}
}

// beginLoop makes the header of a loop, with a phi for each slot that the loop may change.
func (b *builder) beginLoop() {
	head := &loopHead{block: b.newBlock(b.block, b.block.Frequency*b.code.turns), locks: b.locks}
	b.link(b.block, head.block)
	b.block, b.memory, b.headers[b.code.index] = head.block, nil, head
	for i, v := range b.slots {
		if v != nil && (i >= int(b.body.MaxLocals) || b.code.writes[i/64]>>(i%64)&1 != 0) {
			b.slots[i], head.slots = b.block.Append(b.f.NewValue(ir.Phi, v.Type, v)), append(head.slots, i)
		}
	}
	b.begin()
	b.block.State = b.state()
	b.op(ir.Poll, ir.Void)
}

// fork ends the current block with a branch, and calls each function on its side. They end their paths.
func (b *builder) fork(condition *ir.Value, odds float64, yes, no func()) {
	if b.dead {
		return
	}
	if condition.Op == ir.Const {
		map[bool]func(){true: yes, false: no}[condition.Imm != 0]()
		return
	}
	b.op(ir.If, ir.Void, condition)
	from, memory, height := b.block, b.memory, len(b.slots)
	for i, side := range [...]func(){yes, no} {
		b.block, b.memory, b.dead, b.slots = b.newBlock(from, from.Frequency*odds), memory, false, b.slots[:height]
		from.AddSucc(b.block)
		b.learn(condition, i == 0)
		side()
		odds = 1 - odds
	}
}

// choose computes a value, or nothing, in one of two ways, within the current instruction.
func (b *builder) choose(condition *ir.Value, odds float64, yes, no func() *ir.Value) *ir.Value {
	var paths []path
	side := func(compute func() *ir.Value) func() {
		return func() {
			if v := compute(); !b.dead {
				paths = append(paths, b.here(v))
			}
		}
	}
	if b.fork(condition, odds, side(yes), side(no)); len(paths) == 0 {
		b.die()
		return b.f.Int(0)
	}
	return b.join(paths)[0]
}
