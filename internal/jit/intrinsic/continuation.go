package intrinsic

import (
	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// These switch between a carrier and a continuation as vm.Thread.EnterContinuation and
// YieldContinuation do, and so are the only intrinsics that leave another stack than they found. They
// decline for monitors, for one continuation within another, and if an agent wants to know.

func mount[F any](field func(*vm.Mount) *F) Operand {
	return At(R15, masm.OffsetOf(func(l *vm.Local) *F { return field(&l.Mount) }))
}

// The fields of the current thread's vm.Mount.
var (
	mountEntry   = mount(func(m *vm.Mount) *mem.Addr { return &m.Entry })
	mountLocks   = mount(func(m *vm.Mount) *mem.Addr { return &m.Locks })
	mountPins    = mount(func(m *vm.Mount) *int32 { return &m.Pins })
	mountVirtual = mount(func(m *vm.Mount) *bool { return &m.Virtual })
	mountNested  = mount(func(m *vm.Mount) *bool { return &m.Nested })
)

// The registers of both. The first three hold the addresses of objects.
const chunk, chunkWords, chunkObjects, stackBytes, objectCount = R8, R9, RDI, R12, R13

var hostFrameSize = int32(mem.SizeOf[vm.HostFrame]())

func (g *generator) inChunk(f *library.Field) Operand { return At(chunk, int32(g.vm.Offset(f))) }

func chunkObject(index Reg) Operand {
	return Indexed(chunkObjects, index, 4, int32(heap.ElementsOffset))
}

// loadChunk declines if a continuation has none.
func (g *generator) loadChunk(continuation Reg) {
	g.getField(chunk, continuation, library.ContinuationChunk)
	g.Test(L, chunk, chunk)
	g.Jump(Zero, g.decline)
	g.Address(chunk, chunk)
	g.Mov(L, chunkWords, g.inChunk(library.ChunkWords))
	g.Address(chunkWords, chunkWords)
	g.Mov(L, chunkObjects, g.inChunk(library.ChunkReferences))
	g.Address(chunkObjects, chunkObjects)
}

// forEach runs body with an index from one step below its value down to 0.
func (g *generator) forEach(index Reg, step int32, body func()) {
	test := g.NewLabel()
	g.Jump(Always, test)
	again := g.Here()
	body()
	g.Bind(test)
	g.Sub(L, index, Imm(step))
	g.Jump(AboveEqual, again)
}

// copyStack copies stackBytes between the stack at RSP and the chunk.
func (g *generator) copyStack(freeze bool) {
	to, from := Indexed(RSP, RBX, 1, 0), Indexed(chunkWords, RBX, 1, int32(heap.ElementsOffset))
	if freeze {
		to, from = from, to
	}
	g.Mov(L, RBX, stackBytes)
	g.forEach(RBX, int32(mem.Word), func() {
		g.Mov(Q, RAX, from)
		g.Mov(Q, to, RAX)
	})
}

func (g *generator) enterContinuation() {
	if g.vm.FollowsVirtual {
		return
	}
	const entry, lowest = RBP, R14
	continuation, resuming, start := masm.Arg(0), masm.Arg(1), g.NewLabel()
	g.Cmp(Q, mountEntry, Imm(0))
	g.Jump(NotEqual, g.decline)
	g.Lea(Q, entry, At(RSP, -int32(g.vm.BodyOf(g.method).FrameSize)))
	g.Lea(Q, lowest, At(entry, -hostFrameSize))
	g.Test(B, resuming, resuming)
	g.Jump(Zero, start)

	g.loadChunk(continuation)
	g.Cmp(L, g.inChunk(library.ChunkLocks), Imm(0))
	g.Jump(NotEqual, g.decline)
	g.Mov(L, stackBytes, g.inChunk(library.ChunkUsed))
	g.Shift(SHL, L, stackBytes, Imm(3))
	g.Jump(Zero, g.decline)
	g.Sub(Q, lowest, stackBytes)
	g.pushMount(entry, lowest)
	g.copyStack(false)
	g.Add(Q, chunkWords, stackBytes)
	g.Mov(L, objectCount, g.inChunk(library.ChunkOffsets))
	g.forEach(objectCount, 1, func() {
		g.Movsx(Q, L, RBX, Indexed(chunkWords, objectCount, 4, int32(heap.ElementsOffset)))
		g.Mov(L, RAX, chunkObject(objectCount))
		g.Mov(L, chunkObject(objectCount), Imm(0))
		g.Mov(L, Indexed(RSP, RBX, 1, 0), RAX)
	})
	g.Xor(L, RAX, RAX)
	g.Mov(L, g.inChunk(library.ChunkUsed), RAX)
	g.Ret()

	g.Bind(start)
	g.pushMount(entry, lowest)
	g.Mov(L, RBX, g.Method(g.method.Class.DeclaredMethod(library.ContinuationEnter.SignatureIn(g.vm.JDK.Release))))
	g.MovImm(RAX, int64(machine.Stubs.CallFromHost))
	g.Jmp(RAX)
}

// pushMount makes the native method's frame at entry and the HostFrame under it, and moves RSP to lowest.
func (g *generator) pushMount(entry, lowest Reg) {
	g.Poll(lowest, g.decline)
	g.Mov(Q, RSP, lowest)
	g.Mov(Q, At(entry, 0), Imm(Low(mem.AddrOf(g.vm.BodyOf(g.method)))))
	g.Mov(Q, At(entry, int32(mem.Word)), Imm(0))
	g.Mov(Q, At(entry, int32(vm.SlotsOffset)), masm.Arg(0))
	g.MovImm(RAX, int64(machine.Stubs.ReturnToInterpreter))
	g.Mov(Q, At(entry, masm.OffsetOf(func(h *vm.HostFrame) *mem.Addr { return &h.PC })-hostFrameSize), RAX)
	g.Mov(Q, At(entry, masm.OffsetOf(func(h *vm.HostFrame) *mem.Size { return &h.Above })-hostFrameSize), Imm(hostFrameSize))
	g.Mov(Q, mountEntry, entry)
	g.Mov(Q, RAX, masm.ThreadLockTop)
	g.Mov(Q, mountLocks, RAX)
	g.Mov(B, mountVirtual, masm.Arg(2))
}

func (g *generator) yieldContinuation() {
	if g.vm.FollowsVirtual {
		return
	}
	const frame, offsets = RBP, RSI
	g.Mov(Q, frame, mountEntry)
	g.Test(Q, frame, frame)
	g.Jump(Zero, g.decline)
	g.Movzx(B, RAX, mountNested)
	g.Or(L, RAX, mountPins)
	g.Jump(NotZero, g.decline)
	g.Mov(Q, RAX, masm.ThreadLockTop)
	g.Cmp(Q, RAX, mountLocks)
	g.Jump(NotEqual, g.decline)
	g.Mov(L, RAX, At(frame, int32(vm.SlotsOffset)))
	g.loadChunk(RAX)
	g.Lea(Q, stackBytes, At(frame, -hostFrameSize))
	g.Sub(Q, stackBytes, RSP)
	g.Mov(L, RAX, At(chunkObjects, int32(heap.LengthOffset)))
	g.Lea(Q, RAX, Indexed(stackBytes, RAX, 4, 0))
	g.Mov(L, RBX, At(chunkWords, int32(heap.LengthOffset)))
	g.Shift(SHL, Q, RBX, Imm(3))
	g.Cmp(Q, RAX, RBX)
	g.Jump(Above, g.decline)
	g.Lea(Q, offsets, Indexed(chunkWords, stackBytes, 1, int32(heap.ElementsOffset)))

	undo := g.NewLabel()
	g.saveObjects(frame, offsets, undo)
	g.Sub(Q, frame, RSP)
	g.Cmp(Q, frame, stackBytes)
	g.Jump(NotEqual, undo) // Go or C has frames among the continuation's

	g.copyStack(true)
	g.Shift(SHR, L, stackBytes, Imm(3))
	g.Mov(L, g.inChunk(library.ChunkUsed), stackBytes)
	g.Mov(L, g.inChunk(library.ChunkOffsets), objectCount)
	g.Lea(Q, RAX, At(chunkObjects, int32(heap.LengthOffset)))
	g.Lea(Q, RBX, Indexed(chunkObjects, objectCount, 4, int32(heap.ElementsOffset-heap.RefSize)))
	g.MarkRange(RAX, RBX)
	g.Mov(Q, RSP, mountEntry)
	g.Mov(Q, mountEntry, Imm(0))
	g.Mov(L, RAX, At(RSP, 0))
	g.Mov(L, RAX, At(RAX, masm.OffsetOf(func(b *class.Body) *uint32 { return &b.FrameSize })))
	g.Add(Q, RSP, RAX)
	g.Ret()

	g.Bind(undo) // no card says that these have been stored
	g.forEach(objectCount, 1, func() { g.Mov(L, chunkObject(objectCount), Imm(0)) })
}

// saveObjects walks the frames up to a HostFrame, whose address it leaves in frame.
func (g *generator) saveObjects(frame, offsets Reg, undo Label) {
	const shape, index = RBX, R14
	inShape := func(field func(*vm.FrameShape) *uint32) Operand { return At(shape, masm.OffsetOf(field)) }
	count := inShape(func(s *vm.FrameShape) *uint32 { return &s.Count })
	done := g.NewLabel()
	g.Xor(L, objectCount, objectCount)
	g.Mov(Q, frame, RSP)
	next := g.Here()
	g.Mov(Q, RAX, At(frame, 0))
	g.Add(Q, frame, Imm(int32(mem.Word)))
	g.MovImm(RDX, int64(machine.Stubs.ReturnToHost))
	g.Cmp(Q, RAX, RDX)
	g.Jump(Equal, done)
	g.MovImm(RDX, int64(machine.Stubs.ReturnToInterpreter))
	g.Cmp(Q, RAX, RDX)
	g.Cmov(Equal, Q, RAX, At(frame, 0))
	g.findShape(shape, RAX, undo)
	g.Mov(L, index, count)
	g.Lea(L, RAX, Indexed(objectCount, index, 1, 0))
	g.Cmp(L, RAX, At(chunkObjects, int32(heap.LengthOffset)))
	g.Jump(Above, undo)
	g.forEach(index, 1, func() {
		g.Mov(L, RAX, Indexed(shape, index, 4, int32(mem.SizeOf[vm.FrameShape]())))
		g.Mov(L, RDX, Imm(vm.Nowhere))
		g.Cmp(L, index, inShape(func(s *vm.FrameShape) *uint32 { return &s.References }))
		isRoot := g.Skip(AboveEqual)
		g.Add(Q, RAX, frame)
		g.Mov(Q, RDX, RAX)
		g.Sub(Q, RDX, RSP)
		g.Bind(isRoot)
		g.Mov(L, RAX, At(RAX, 0))
		g.Mov(L, chunkObject(objectCount), RAX)
		g.Mov(L, Indexed(offsets, objectCount, 4, 0), RDX)
		g.Unary(INC, L, objectCount)
	})
	g.Mov(L, RAX, inShape(func(s *vm.FrameShape) *uint32 { return &s.Size }))
	g.Add(Q, frame, RAX)
	g.Jump(Always, next)
	g.Bind(done)
}

// findShape looks a key up in the vm.ShapeTable. It changes RDX.
func (g *generator) findShape(shape, key Reg, missed Label) {
	found := g.NewLabel()
	g.Mov(Q, RDX, key)
	g.Shift(SHR, Q, RDX, Imm(32))
	g.Add(L, RDX, key)
	g.ImulImm(L, RDX, RDX, vm.ShapeMultiplier)
	g.Shift(SHR, L, RDX, Imm(32-vm.ShapeBits))
	for place := range int32(2) {
		g.Mov(L, shape, Scaled(RDX, 4, Low(mem.AddrOf(g.vm.Shapes()))+4*place))
		g.Test(L, shape, shape)
		g.Jump(Zero, missed)
		g.Cmp(Q, key, At(shape, masm.OffsetOf(func(s *vm.FrameShape) *uint64 { return &s.Key })))
		g.Jump(Equal, found)
	}
	g.Jump(Always, missed)
	g.Bind(found)
}

// pin adds to the count of a continuation, if there is one, unless that would be negative.
func (g *generator) pin(count int32) {
	g.Cmp(Q, mountEntry, Imm(0))
	none := g.Skip(Equal)
	g.Mov(L, RAX, mountPins)
	g.Add(L, RAX, Imm(count))
	g.Jump(Less, g.decline)
	g.Mov(L, mountPins, RAX)
	g.Bind(none)
	g.Ret()
}

// tellAgents is a method that does nothing else.
func (g *generator) tellAgents() {
	if !g.vm.FollowsVirtual {
		g.Ret()
	}
}

// setInThread stores an argument in a field of the vm.Local.
func (g *generator) setInThread(field Operand, slot int) {
	g.Mov(L, field, masm.Arg(slot))
	g.Ret()
}
