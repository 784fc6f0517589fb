package masm

import (
	"slices"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Stubs holds the addresses of the shared code.
type Stubs struct {
	// These make the machine.Request of their name.
	Step, Poll, Interpret mem.Addr

	// These execute the current instruction, and go on to Step if that is not simple. So they are
	// called as Step is, and keep no register.
	NewInstance               mem.Addr    // the class in RAX
	NewArray                  [4]mem.Addr // by ElementShift: the array class in RAX, the length in RSI
	MonitorEnter, MonitorExit mem.Addr    // the object in RBX

	// LockMethod locks the object in RBX for a method that is starting, and sets Equal if it could.
	// It keeps the arguments.
	LockMethod mem.Addr
	// UnlockMethod and CheckUnlocked come before a return instruction: of a synchronized method, and
	// of another that uses monitors. They go on to Step, which returns for them, if that is not simple.
	UnlockMethod, CheckUnlocked mem.Addr

	// Subtype sets Equal if the class in R11 is a subtype of that in R10, and keeps other registers.
	Subtype mem.Addr
	// Dispatch is jumped to with a call's arguments in place, a receiver that is not null, and in
	// RAX a class.Entry that is not BySite. It goes to the method that the entry selects.
	Dispatch mem.Addr

	invoke, secondary, storeCheck, lookup mem.Addr
}

// StubSet is a piece of code with several entry points, whose addresses are known once it is placed.
type StubSet struct {
	m       *Emitter
	entries []stubEntry
}

type stubEntry struct {
	name    string
	label   Label
	address *mem.Addr
}

// NewStubSet empties the emitter for a set of stubs.
func (m *Emitter) NewStubSet() *StubSet {
	m.Reset()
	return &StubSet{m: m}
}

// Begin starts a stub, whose address will be stored in the given place.
func (s *StubSet) Begin(name string, address *mem.Addr) Label {
	s.m.Align(16)
	l := s.m.Here()
	s.entries = append(s.entries, stubEntry{name, l, address})
	return l
}

// Place adds the stubs to the cache, and reports whether there was room.
func (s *StubSet) Place(cache *code.Cache) bool {
	start, end := cache.AddStubs(&s.m.Assembler), s.m.Len()
	for _, e := range slices.Backward(s.entries) {
		offset := s.m.Offset(e.label)
		*e.address = start + mem.Addr(offset)
		cache.Announce(*e.address, end-offset, e.name)
		end = offset
	}
	return start != 0
}

// AddStubs makes the shared stubs, and reports whether the cache had room. The heap must be reserved.
func (m *Emitter) AddStubs(cache *code.Cache) bool {
	s := m.NewStubSet()
	s.Begin("Invoke", &m.Stubs.invoke)
	m.request(machine.RequestInvoke)
	s.Begin("Poll", &m.Stubs.Poll)
	m.request(machine.RequestPoll)
	s.Begin("Interpret", &m.Stubs.Interpret)
	m.request(machine.RequestInterpret)
	step := s.Begin("Step", &m.Stubs.Step)
	m.request(machine.RequestStep)
	m.allocationStubs(s, step)
	m.lockStubs(s, step)
	m.subtypeStubs(s)
	m.dispatchStubs(s)
	return s.Place(cache)
}

func (m *Emitter) request(r machine.Request) {
	m.Mov(L, R10, Imm(int32(r)))
	m.MovImm(R11, int64(machine.Stubs.YieldFromJava))
	m.Jmp(R11)
}

func (m *Emitter) allocationStubs(s *StubSet, step Label) {
	s.Begin("NewInstance", &m.Stubs.NewInstance)
	m.Mov(L, RCX, At(RAX, ClassQuickSize))
	m.Test(L, RCX, RCX)
	notQuick := m.Skip(Zero)
	sized := m.Here()
	m.Allocate(RDX, RCX, step)
	m.Mov(L, At(RDX, 0), RAX)
	m.ReturnObject(RDX)
	m.Bind(notQuick)
	m.JumpUnlessInitializing(RAX, step)
	m.Test(W, At(RAX, ClassAccess), Imm(int32(classfile.Abstract|classfile.Interface)))
	m.Jump(NotZero, step)
	m.Test(W, At(RAX, ClassFlags), Imm(int32(class.HasFinalizer)))
	m.Jump(NotZero, step)
	m.Mov(L, RCX, At(RAX, ClassInstanceSize))
	m.Jump(Always, sized)

	for shift := range m.Stubs.NewArray {
		s.Begin("NewArray", &m.Stubs.NewArray[shift])
		m.Mov(L, R10, RSI)
		m.Shift(SHL, Q, R10, Imm(int32(shift)))
		m.AllocateArray(RAX, RSI, step)
		m.ReturnObject(R11)
	}
}

// lockStubs follows the protocol of vm.LockEntry.
func (m *Emitter) lockStubs(s *StubSet, step Label) {
	s.Begin("MonitorEnter", &m.Stubs.MonitorEnter)
	m.Test(L, RBX, RBX)
	m.Jump(Zero, step)
	m.lock(step)

	s.Begin("LockMethod", &m.Stubs.LockMethod)
	failed := m.NewLabel()
	m.lock(failed)
	m.Bind(failed)
	m.Test(Q, RSP, RSP)
	m.Ret()

	s.Begin("MonitorExit", &m.Stubs.MonitorExit)
	m.loadLockState()
	m.Cmp(L, RBX, At(R10, lockObject))
	m.Jump(NotEqual, step)
	m.unlock(step)

	s.Begin("UnlockMethod", &m.Stubs.UnlockMethod)
	m.loadLockState()
	m.Cmp(L, At(R10, lockFrame-lockSize), R11)
	m.Jump(AboveEqual, step)
	m.Mov(L, RBX, At(R10, lockObject))
	m.unlock(step)

	s.Begin("CheckUnlocked", &m.Stubs.CheckUnlocked)
	m.loadLockState()
	m.Cmp(L, At(R10, lockFrame), R11)
	m.Jump(AboveEqual, step)
	m.Ret()
}

// loadLockState puts the newest LockEntry's address in R10, and the Frame of the stub's caller in R11.
func (m *Emitter) loadLockState() {
	m.Mov(Q, R10, ThreadLockTop)
	m.Mov(L, R11, threadStackBase)
	m.Sub(L, R11, RSP)
	m.Sub(L, R11, Imm(int32(mem.Word)))
}

// JumpUnlessHeld goes to l unless the thread's lock stack has an entry for the object. It changes RAX.
func (m *Emitter) JumpUnlessHeld(object Reg, l Label) {
	m.Mov(Q, RAX, ThreadLockTop)
	next := m.Here()
	m.Cmp(L, At(RAX, lockObject), Imm(0))
	m.Jump(Equal, l)
	m.Sub(Q, RAX, Imm(lockSize))
	m.Cmp(L, At(RAX, lockObject+lockSize), object)
	m.Jump(NotEqual, next)
}

func (m *Emitter) lock(failed Label) {
	m.loadLockState()
	m.Cmp(Q, R10, threadLockEnd)
	m.Jump(Equal, failed)
	m.Address(RBP, RBX)
	m.Mov(L, RAX, At(RBP, 0))
	m.Test(B, RAX, Imm(heap.LockedBit))
	held := m.Skip(NotZero)
	m.Lea(L, R14, At(RAX, heap.LockedBit))
	m.LockCmpxchg(L, At(RBP, 0), R14)
	m.Jump(NotEqual, failed)
	push := m.Here()
	m.Add(Q, R10, Imm(lockSize))
	m.Mov(L, At(R10, lockObject), RBX)
	m.Mov(L, At(R10, lockFrame), R11)
	m.Mov(Q, ThreadLockTop, R10)
	m.Xor(L, RAX, RAX)
	m.Ret()
	m.Bind(held)
	m.JumpUnlessHeld(RBX, failed)
	m.Or(L, R11, Imm(vm.Recursive))
	m.Jump(Always, push)
}

// unlock pops the newest entry, whose object is in RBX, if the caller's frame made it.
func (m *Emitter) unlock(failed Label) {
	m.Xor(L, R11, At(R10, lockFrame))
	m.Cmp(L, R11, Imm(vm.Recursive))
	m.Jump(Above, failed)
	pop := m.Skip(Equal)
	m.Address(RBP, RBX)
	m.Mov(L, RAX, At(RBP, 0))
	m.And(L, RAX, Imm(^heap.ContendedBit))
	m.Lea(L, R14, At(RAX, -heap.LockedBit))
	m.LockCmpxchg(L, At(RBP, 0), R14)
	m.Jump(NotEqual, failed)
	m.Bind(pop)
	m.Sub(Q, R10, Imm(lockSize))
	m.Mov(Q, ThreadLockTop, R10)
	m.Ret()
}

// subtypeStubs follows class.Class.IsSubtypeOf.
func (m *Emitter) subtypeStubs(s *StubSet) {
	s.Begin("StoreCheck", &m.Stubs.storeCheck)
	m.Test(L, R11, R11)
	null := m.Skip(Zero)
	m.Address(R10, R10)
	m.LoadClass(R10, At(R10, 0))
	m.Mov(L, R10, At(R10, ClassComponent))
	m.LoadClass(R11, m.Field(R11, 0))

	s.Begin("Subtype", &m.Stubs.Subtype)
	m.Cmp(B, At(R10, classDepth), Imm(class.DisplaySize))
	deep := m.Skip(AboveEqual)
	m.Push(RAX)
	m.Movzx(B, RAX, At(R10, classDepth))
	m.Cmp(L, R10, Indexed(R11, RAX, 4, classDisplay))
	m.Pop(RAX)
	m.Bind(null)
	m.Ret()

	s.Begin("Secondary", &m.Stubs.secondary)
	m.Bind(deep)
	m.Push(RAX)
	m.Mov(Q, RAX, At(R11, classBloom))
	m.Test(Q, At(R10, classBloomBit), RAX)
	no := m.Skip(Zero)
	m.Mov(L, RAX, At(R11, classSecondary+int32(mem.Word))) // the slice's length
	m.Mov(L, R11, At(R11, classSecondary))
	next := m.Here()
	m.Cmp(L, R10, At(R11, 0))
	done := m.Skip(Equal)
	m.Add(L, R11, Imm(4))
	m.Unary(DEC, L, RAX)
	m.Jump(NotZero, next)
	m.Bind(no)
	m.Test(L, R10, R10)
	m.Bind(done)
	m.Pop(RAX)
	m.Ret()
}

func (m *Emitter) dispatchStubs(s *StubSet) {
	// A miss gives the caller what passes for a method, with an Entry that asks the VM to select.
	miss := m.Here()
	m.request(machine.RequestSelect)
	m.Align(8)
	selecting := m.Here()
	m.Data(L, 0)
	m.AddAddress(miss)
	m.Data(L, 0)

	// This is class.Class.Lookup, from a header in RBX and a selector in RAX to a method in RBX.
	lookup := s.Begin("Lookup", &m.Stubs.lookup)
	m.And(L, RBX, Imm(heap.ClassMask))
	m.Mov(Q, R11, At(RBX, classDispatch))
	m.ImulImm(L, R10, RAX, class.DispatchMultiplier-1<<32)
	m.Shift(SHR, L, R10, Imm(class.DispatchShift))
	m.Mov(L, RBP, R11)
	m.Shift(SHR, Q, R11, Imm(32))
	probe := m.Here()
	m.And(L, R10, R11)
	m.Mov(Q, RBX, Indexed(RBP, R10, 1, 0))
	m.Cmp(L, RBX, RAX)
	other := m.Skip(NotEqual)
	m.Shift(SHR, Q, RBX, Imm(32))
	m.Ret()
	m.Bind(other)
	m.Add(L, R10, Imm(8))
	m.Test(L, RBX, RBX)
	m.Jump(NotZero, probe)
	m.Mov(L, RBX, Imm(-Callee.Value()))
	m.AddAddress(selecting)
	m.Ret()

	s.Begin("Dispatch", &m.Stubs.Dispatch)
	m.Mov(L, RBX, RAX)
	m.EntryBits(R10, class.ModeShift, 2)
	m.Cmp(L, R10, Imm(int32(class.ByVTable)))
	chosen := m.Skip(Below)
	m.Mov(L, RBX, m.Field(Arg(0), 0))
	bySelector := m.Skip(Above)
	m.And(L, RBX, Imm(heap.ClassMask))
	m.Shift(SHR, Q, RAX, Imm(class.VIndexShift))
	m.Mov(L, RBX, Indexed(RBX, RAX, 4, int32(class.VTableOffset())))
	m.Bind(chosen)
	m.Jmp(Callee)
	m.Bind(bySelector)
	m.CallLabel(lookup)
	m.Jmp(Callee)
}

// EntryBits extracts a field of the class.Entry in RAX.
func (m *Emitter) EntryBits(dst Reg, shift, width int32) {
	m.Mov(Q, dst, RAX)
	m.Shift(SHR, Q, dst, Imm(shift))
	m.And(L, dst, Imm(1<<width-1))
}

// LoadEntryMethod puts in RBX the Method of the class.Entry in RAX, which is not BySite.
func (m *Emitter) LoadEntryMethod() {
	m.Mov(L, RBX, RAX)
	m.EntryBits(R10, class.ModeShift, 2)
	m.Cmp(L, R10, Imm(int32(class.BySelector)))
	done := m.Skip(NotEqual)
	m.Mov(L, RBX, At(RBX, selectorMethod))
	m.Bind(done)
}
