package baseline

import (
	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/jit/profile"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// instruments is what a compilation adds for the sake of the optimizing compiler.
//
// Code that is Counting spends its body's Budget as the interpreter does. Code that is Profiling
// spends it on calls alone, for each of its loops has a budget of its own. A call or a loop turn
// that finds the budget spent goes the way of one that finds the poll word armed.
type instruments struct {
	profile    *profile.Profile // nil unless the code is Profiling
	cases      []countedCase
	classCount mem.Addr // a stub that adds the reference in R11 to the profile.Classes at R10
}

// A countedCase is the out-of-line code through which a switch goes to one of its targets.
type countedCase struct {
	label, target Label
	count         *uint32
}

func cell[T any](p *T) Operand { return Abs(Low(mem.AddrOf(p))) }

func (c *method) tally(p *uint32) { c.Add(L, cell(p), Imm(1)) }

func (c *method) spend(budget *int32, cost int32, spent Label) {
	c.Sub(L, cell(budget), Imm(cost))
	c.Jump(LessEqual, spent)
}

// instrument sets the level of the compilation.
func (c *method) instrument(level code.Level) {
	if c.Level, c.profile = level, nil; level == code.Profiling {
		c.profile = profile.Of(c.Body)
	}
}

func (c *method) spendOnCall(spent Label) {
	if c.Level != code.Plain {
		c.spend(&c.Body.Budget, vm.CallCost, spent)
	}
}

func (c *method) spendOnTurn(t *target) {
	if c.profile != nil {
		c.spend(&c.profile.Loop(t.bci).Budget, 1, t.poll)
	} else if c.Level == code.Counting {
		c.spend(&c.Body.Budget, vm.CompiledLoopCost, t.poll)
	}
}

func (c *method) countCall() {
	if c.profile != nil {
		c.tally(&c.profile.Calls)
	}
}

// branchCounts returns those of the branch that the current instruction is, or has consumed.
func (c *method) branchCounts() *profile.Branch {
	return c.profile.Branch(c.next - bytecode.Ifeq.Length())
}

// countFolded counts a conditional branch that always goes the same way.
func (c *method) countFolded(taken bool) {
	switch {
	case c.profile == nil || c.inlined():
	case taken:
		c.tally(&c.branchCounts().Taken)
	default:
		c.tally(&c.branchCounts().NotTaken)
	}
}

// jump is the last step of a branch.
func (c *method) jump(cond Cond, l Label) {
	if c.profile == nil || cond == Always {
		c.Jump(cond, l)
		return
	}
	counts, notTaken := c.branchCounts(), c.Skip(cond.Not())
	c.tally(&counts.Taken)
	c.Jump(Always, l)
	c.Bind(notTaken)
	c.tally(&counts.NotTaken)
}

// caseLabel returns where the current switch jumps for its i-th case, or for -1 its default.
func (c *method) caseLabel(i, bci int) Label {
	l := c.labelFor(bci)
	if c.profile == nil {
		return l
	}
	c.cases = append(c.cases, countedCase{c.NewLabel(), l, c.profile.Case(c.bci, i)})
	return c.cases[len(c.cases)-1].label
}

func (c *method) emitCountedCases() {
	for _, k := range c.cases {
		c.Bind(k.label)
		c.tally(k.count)
		c.Jump(Always, k.target)
	}
	c.cases = c.cases[:0]
}

// countClass counts the class of the object that an instruction is about to test or dispatch on.
func (c *method) countClass(in bytecode.Instruction) {
	if !profile.SeesClasses(in.Op) {
		return
	}
	if e := c.Body.Pool.Entry(in.Index); in.Op == bytecode.Invokevirtual && e&class.VirtualReady != 0 &&
		(e.Mode() == class.Direct || e.Mode() == class.BySite) {
		return
	}
	pops, _ := in.StackEffect(&c.Body.Pool.Pool)
	c.move(R11, c.stack[c.top(pops)], c.top(pops))
	c.Mov(L, R10, Imm(Low(mem.AddrOf(c.profile.Classes(c.bci)))))
	c.CallTo(c.classCount)
}

func (s *instruments) addStubs(m *masm.Emitter, cache *code.Cache) bool {
	var layout profile.Classes
	field := func(p *uint32) Operand { return At(R10, int32(mem.AddrOf(p).Since(mem.AddrOf(&layout)))) }
	count := func(p Operand) {
		m.Add(L, p, Imm(1))
		m.Ret()
	}
	set, null := m.NewStubSet(), m.NewLabel()
	set.Begin("CountClass", &s.classCount)
	m.Test(L, R11, R11)
	m.Jump(Zero, null)
	m.LoadClass(R11, m.Field(R11, 0))
	for i := range layout.Rows {
		row := &layout.Rows[i]
		m.Cmp(L, R11, field((*uint32)(&row.Class)))
		other := m.Skip(NotEqual)
		found := m.Here()
		count(field(&row.Count))
		m.Bind(other)
		m.Cmp(L, field((*uint32)(&row.Class)), Imm(0))
		taken := m.Skip(NotEqual)
		m.Mov(L, field((*uint32)(&row.Class)), R11)
		m.Jump(Always, found)
		m.Bind(taken)
	}
	count(field(&layout.Others))
	m.Bind(null)
	count(field(&layout.Nulls))
	return set.Place(cache)
}
