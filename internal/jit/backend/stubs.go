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

	deoptimize, allocate, lock, unlock, throw mem.Addr
}

// AddStubs makes the stubs, with an emitter that has those of package masm. It returns nil if the
// cache has no room.
func AddStubs(m *masm.Emitter, cache *code.Cache) *Stubs {
	stubs, set := &Stubs{shared: m.Stubs}, m.NewStubSet()
	request := func(stub *mem.Addr, r machine.Request, glue mem.Addr) {
		set.Begin("Request", stub)
		m.Mov(L, R10, Imm(int32(r)))
		m.MovImm(R11, int64(glue))
		m.Jmp(R11)
	}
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
