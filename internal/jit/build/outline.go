package build

import (
	"errors"
	"slices"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/bytecode/flow"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/vm"
)

// maxOutlineWords bounds the table of live locals.
const maxOutlineWords = 1 << 17

// outline is the control flow of a body as seen from one entry. Each call that inlines it shares it.
type outline struct {
	body    *class.Body
	err     error        // why it cannot be translated
	all     []*codeBlock // by rising bci
	order   []*codeBlock // those that the entry reaches, rare handlers aside, in reverse postorder
	blockAt map[int]*codeBlock

	words          int      // in a set of locals
	live           []uint64 // a set for each bci
	writesReceiver bool
}

// codeBlock is a basic block of bytecode.
type codeBlock struct {
	bcis []int // of its instructions
	// succs are, for a conditional branch, the target and the next; for a switch, the default and
	// then each case. odds has the probability of each.
	succs []*codeBlock
	odds  []float64
	// handlers are those that are worth compiling, of the block's instructions that may throw.
	handlers []*codeBlock
	preds    []*codeBlock // those in the order
	index    int          // in the order, or -1
	locks    int          // monitors held at its start, or -1

	// For the header of a loop:
	loop   []*codeBlock // its blocks, in order
	writes []uint64     // the locals that it writes
	turns  float64      // for each entry
}

// startingAt returns the block among some that starts at a bci, or nil. A loop's may have copies.
func startingAt(among []*codeBlock, bci int) *codeBlock {
	if i := slices.IndexFunc(among, func(c *codeBlock) bool { return c.bcis[0] == bci }); i >= 0 {
		return among[i]
	}
	return nil
}

func (c *codeBlock) last() int { return c.bcis[len(c.bcis)-1] }

func (b *builder) outlineOf(body *class.Body) *outline {
	o := b.outlines[body]
	if o == nil {
		o = b.newOutline(body, 0)
		b.outlines[body] = o
	}
	return o
}

func (b *builder) newOutline(body *class.Body, entry int) *outline {
	common := b.commonHandlers(body)
	o := b.outlineWith(body, entry, common)
	if o.err != nil && len(common) > 0 { // handlers add ways into loops
		return b.outlineWith(body, entry, nil)
	}
	return o
}

func (b *builder) outlineWith(body *class.Body, entry int, handlers []classfile.Handler) *outline {
	o := &outline{body: body, blockAt: map[int]*codeBlock{}, words: int(body.MaxLocals)/64 + 1}
	m := vm.FlowMethod(body)
	analysis := flow.Analyze(&m)
	switch {
	case analysis.HasSubroutines:
		o.err = errors.New("it has subroutines")
	case o.words*len(body.Bytes) > maxOutlineWords:
		o.err = errors.New("it is too large")
	case analysis.Depth[entry] != 0:
		o.err = errors.New("the operand stack is not empty at the loop")
	}
	if o.err != nil {
		return o
	}
	o.split(analysis.Marks)
	o.addHandlers(handlers)
	o.countLocks()
	if o.sortUntangled(o.blockAt[entry]); o.err != nil {
		return o
	}
	o.findLiveLocals()
	for _, c := range o.order {
		c.odds = b.oddsOf(body, c)
	}
	for _, c := range slices.Backward(o.order) {
		o.findLoop(c)
	}
	return o
}

func (o *outline) decode(bci int) bytecode.Instruction { return bytecode.Decode(o.body.Bytes, bci) }

func (o *outline) split(marks []flow.Mark) {
	var bcis []int
	for bci, mark := range marks {
		if mark.Is(flow.Reachable) {
			bcis = append(bcis, bci)
		}
	}
	for start, i := 0, 1; i <= len(bcis); i++ {
		if i == len(bcis) || marks[bcis[i]].Is(flow.BlockStart) {
			c := &codeBlock{bcis: bcis[start:i], index: -1, locks: -1}
			o.all, o.blockAt[bcis[start]], start = append(o.all, c), c, i
		}
	}
	for _, c := range o.all {
		in := o.decode(c.last())
		if in.Op.Is(bytecode.Switches) {
			s := bytecode.SwitchAt(o.body.Bytes, c.last())
			c.succs = append(c.succs, o.blockAt[s.Default()])
			for i := range s.Len() {
				_, target := s.Case(i)
				c.succs = append(c.succs, o.blockAt[target])
			}
		}
		if in.Op.Is(bytecode.Branches) {
			c.succs = append(c.succs, o.blockAt[in.Target()])
		}
		if !in.Op.Is(bytecode.Stops | bytecode.Switches) {
			c.succs = append(c.succs, o.blockAt[c.last()+in.Length])
		}
	}
}

// countLocks finds how many monitors the frame holds at each block.
func (o *outline) countLocks() {
	var work []*codeBlock
	reach := func(c *codeBlock, locks int, thrown bool) {
		if c.locks < 0 {
			c.locks, work = max(locks, 0), append(work, c)
		} else if c.locks != locks && !thrown {
			o.err = errors.New("its monitors are not balanced")
		}
	}
	reach(o.all[0], ownLocks(o.body), false)
	for len(work) > 0 {
		c := work[0]
		work = work[1:]
		locks := c.locks
		for _, bci := range c.bcis {
			// Only the first handler of each kind counts: a later one that catches anything is not reached.
			for i := range o.body.Handlers.Len() {
				if h := o.body.Handlers.At(i); h.Covers(bci) && o.blockAt[int(h.Target)] != nil {
					if reach(o.blockAt[int(h.Target)], locks, true); h.CatchType == 0 {
						break
					}
				}
			}
			if op := bytecode.Op(o.body.Bytes[bci]); op == bytecode.Monitorenter {
				locks++
			} else if op == bytecode.Monitorexit {
				locks--
			}
		}
		for _, s := range c.succs {
			reach(s, locks, false)
		}
	}
}

// ownLocks returns how many monitors a method holds by being called.
func ownLocks(body *class.Body) int {
	if body.Method.IsSynchronized() {
		return 1
	}
	return 0
}

func (o *outline) sort(entry *codeBlock) {
	for _, c := range o.order {
		c.index, c.preds = -1, nil
	}
	o.order = o.order[:0]
	var visit func(c *codeBlock)
	visit = func(c *codeBlock) {
		c.index = 0
		for _, edges := range [...][]*codeBlock{c.handlers, c.succs} {
			for _, s := range edges {
				if s.preds = append(s.preds, c); s.index < 0 {
					visit(s)
				}
			}
		}
		o.order = append(o.order, c)
	}
	visit(entry)
	slices.Reverse(o.order)
	for i, c := range o.order {
		c.index = i
	}
}

// findLoop describes the loop that header begins, if any. Those nested in it are done.
func (o *outline) findLoop(header *codeBlock) {
	if header.loop = cycleAt(header); header.loop == nil {
		return
	}
	header.writes = make([]uint64, o.words)
	for _, c := range header.loop {
		for _, bci := range c.bcis {
			if in := o.decode(bci); in.Op.Is(bytecode.WritesLocal) {
				header.writes[in.Index/64] |= 1 << (in.Index % 64)
			}
		}
	}
	header.turns = estimateTurns(header)
}
