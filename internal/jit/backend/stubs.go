package backend

import (
	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Stubs holds the addresses of the code that optimized methods share.
type Stubs struct {
	shared masm.Stubs

	deoptimize, allocate, lock, unlock, throw, unwind mem.Addr
}

// catchMark is the instruction that follows a call which ir.Catches: a no-operation that nothing else uses.
const catchMark = 0x45_40_1f_0f

// Catches reports whether the code at a return address takes an exception in vm.Local.InFlight.
// Code that has been erased does not.
func Catches(pc mem.Addr) bool { return *mem.At[uint32](pc) == catchMark }

// AddStubs makes the stubs, with an emitter that has those of package masm. It returns nil if the
// cache has no room.
func AddStubs(m *masm.Emitter, cache *code.Cache) *Stubs {
	stubs, set := &Stubs{shared: m.Stubs}, m.NewStubSet()
	yield := func(r machine.Request, glue mem.Addr) {
		m.Mov(L, R10, Imm(int32(r)))
		m.MovImm(R11, int64(glue))
		m.Jmp(R11)
	}
	request := func(stub *mem.Addr, r machine.Request, glue mem.Addr) {
		set.Begin("Request", stub)
		yield(r, glue)
	}

	// This returns with the exception in EAX if it can, which keeps the return predictor in step.
	set.Begin("Unwind", &stubs.unwind)
	m.Mov(Q, R10, At(RSP, 0))
	m.Cmp(L, At(R10, 0), Imm(catchMark))
	unprepared := m.Skip(NotEqual)
	m.Mov(L, masm.ThreadInFlight, RAX)
	m.Xor(L, RAX, RAX)
	m.Ret()
	m.Bind(unprepared)
	yield(machine.RequestUnwind, machine.Stubs.YieldFromJava)

	request(&stubs.deoptimize, machine.RequestDeoptimize, machine.Stubs.YieldWithVectors)
	request(&stubs.allocate, machine.RequestAllocate, machine.Stubs.YieldFromJava)
	request(&stubs.lock, machine.RequestLock, machine.Stubs.YieldFromJava)
	request(&stubs.unlock, machine.RequestUnlock, machine.Stubs.YieldFromJava)
	request(&stubs.throw, machine.RequestThrow, machine.Stubs.YieldFromJava)
	if !set.Place(cache) {
		return nil
	}
	return stubs
}

// Last returns the highest address of a stub. They are placed before any method's code.
func (s *Stubs) Last() mem.Addr {
	return max(s.deoptimize, s.allocate, s.lock, s.unlock, s.throw, s.unwind)
}
