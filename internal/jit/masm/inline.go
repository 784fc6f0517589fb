package masm

import (
	"math/bits"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// This file has the common cases of the stubs, for code that is worth the space.

// NewInstance makes an instance of c, and leaves a reference to it in dst.
func (m *Emitter) NewInstance(dst Reg, c *class.Class, full Label) {
	m.Mov(Q, R11, threadBufferTop)
	m.Lea(Q, R10, At(R11, int32(c.InstanceSize)))
	m.allocateUpTo(R10, full)
	m.finishObject(dst, c)
}

// NewArray makes an array of class c, and leaves a reference to it in dst. The length is an
// immediate or a register whose high half is zero. No buffer has room for a negative one.
func (m *Emitter) NewArray(dst Reg, c *class.Class, length Operand, full Label) {
	unit := int32(heap.Alignment())
	if length.IsImm() {
		m.MovImm(R10, int64(mem.AlignUp(heap.ElementsOffset+mem.Size(uint32(length.Value()))<<c.ElementShift, heap.Alignment())))
	} else {
		m.Lea(Q, R10, Scaled(length, 1<<c.ElementShift, int32(heap.ElementsOffset)+unit-1))
		m.And(Q, R10, Imm(-unit))
	}
	m.Allocate(R11, R10, full)
	m.Mov(L, At(R11, int32(heap.LengthOffset)), length)
	m.finishObject(dst, c)
}

func (m *Emitter) finishObject(dst Reg, c *class.Class) {
	m.Mov(L, At(R11, 0), m.Class(c))
	m.Mov(Q, dst, R11)
	m.Compress(dst)
}

// Lock locks an object for the current frame, by the protocol of vm.LockEntry. It goes to held if
// the object is locked already, and returns the label that LockAgain needs. It changes RAX.
func (m *Emitter) Lock(object Reg, held, failed Label) (push Label) {
	m.Mov(Q, R10, ThreadLockTop)
	m.Cmp(Q, R10, threadLockEnd)
	m.Jump(Equal, failed)
	header := m.Field(object, 0)
	m.Mov(L, RAX, header)
	m.Test(B, RAX, Imm(heap.LockedBit))
	m.Jump(NotZero, held)
	m.Lea(L, R10, At(RAX, heap.LockedBit))
	m.LockCmpxchg(L, header, R10)
	m.Jump(NotEqual, failed)
	m.Mov(L, R11, threadStackBase)
	push = m.Here()
	m.Sub(L, R11, RSP)
	m.Mov(Q, R10, ThreadLockTop)
	m.Add(Q, R10, Imm(lockSize))
	m.Mov(L, At(R10, lockObject), object)
	m.Mov(L, At(R10, lockFrame), R11)
	m.Mov(Q, ThreadLockTop, R10)
	return push
}

// LockAgain is the part of Lock for an object that is locked, perhaps by this thread.
func (m *Emitter) LockAgain(object Reg, push, failed Label) {
	m.JumpUnlessHeld(object, failed)
	m.Mov(L, R11, threadStackBase)
	m.Or(L, R11, Imm(vm.Recursive))
	m.Jump(Always, push)
}

// LoadNewestLock loads the object of the lock stack's newest entry.
func (m *Emitter) LoadNewestLock(dst Reg) {
	m.Mov(Q, dst, ThreadLockTop)
	m.Mov(L, dst, At(dst, lockObject))
}

// Unlock gives up the newest entry of the lock stack. It changes RAX.
func (m *Emitter) Unlock(contended Label) {
	m.Mov(Q, R10, ThreadLockTop)
	m.Test(B, At(R10, lockFrame), Imm(vm.Recursive))
	pop := m.Skip(NotZero)
	m.Mov(L, R11, At(R10, lockObject))
	header := m.Field(R11, 0)
	m.Mov(L, RAX, header)
	m.And(L, RAX, Imm(^heap.ContendedBit))
	m.Lea(L, R10, At(RAX, -heap.LockedBit))
	m.LockCmpxchg(L, header, R10)
	m.Jump(NotEqual, contended)
	m.Bind(pop)
	m.Sub(Q, ThreadLockTop, Imm(lockSize))
}

// TestSubtypeInline sets Equal if the class in c, which is no scratch register, is a subtype of super.
func (m *Emitter) TestSubtypeInline(c Reg, super *class.Class) {
	if m.testShallowSubtype(c, super) {
		return
	}
	bit := int32(bits.TrailingZeros64(super.BloomBit))
	m.Movzx(B, R10, At(c, classBloom+bit/8))
	m.Unary(NOT, L, R10)
	m.Test(B, R10, Imm(1<<(bit%8)))
	done := m.Skip(NotZero)
	m.Mov(L, R10, At(c, classSecondary+int32(mem.Word))) // the slice's length
	m.Mov(L, R11, At(c, classSecondary))
	next := m.Here()
	m.Sub(L, R10, Imm(1))
	m.JumpShort(Below, done)
	m.Cmp(L, Indexed(R11, R10, 4, 0), m.Class(super))
	m.Jump(NotEqual, next)
	m.Bind(done)
}

// ProbeOf returns the hash of a selector as code has it. The high bits, which no mask has, make it look
// like an address in Metaspace, so that it is relocated like one.
func ProbeOf(s *class.Selector) int32 {
	return int32(class.DispatchHash(s)) | Low(mem.HeapStart.Minus(16*mem.MiB))
}

// ProbeSelector is class.Class.Guess: it leaves in RBX the method that s selects for a receiver with
// the given header, or goes to missed.
func (m *Emitter) ProbeSelector(s *class.Selector, header Operand, missed Label) {
	m.LoadClass(RBX, header)
	// The mask is read before the table's address. Tables only grow, so the two never lead outside one.
	m.Mov(L, R11, At(RBX, classDispatch+4))
	m.Mov(L, RBX, At(RBX, classDispatch))
	m.And(L, R11, Imm(ProbeOf(s)))
	m.Cmp(L, Indexed(RBX, R11, 1, 0), m.Selector(s))
	m.Jump(NotEqual, missed)
	m.Mov(L, RBX, Indexed(RBX, R11, 1, 4))
}
