package vm

import (
	"iter"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Position is a place on a thread's stack: a frame, and the address at which its code goes on.
// The PC says what kind of frame it is:
//
//	0                                  none: the stack ends here
//	machine.Stubs.ReturnToInterpreter  interpreted or native; its FrameHeader describes it
//	machine.Stubs.ReturnToHost         a HostFrame
//	any other                          compiled; Compiler.FrameAt or code.OptimizedAt describes it
//
// The stack grows downward. Interpreted and baseline frames have one layout, and a size that is
// fixed for their body:
//
//	SP + FrameSize     the return address; the caller's SP is just above it
//	                   one spare slot, for a call's appendix or unused result
//	                   the operand stack, growing upward: slots MaxLocals and on
//	SP + SlotsOffset   the local variables: slots 0 and on, of 8 bytes each
//	SP                 the FrameHeader, which compiled code neither writes nor reads
//
// A slot holds what a register does in the calling convention of package machine. A frame holds
// no stack address, so that it can be moved.
type Position struct{ PC, SP mem.Addr }

// FrameHeader is the start of an interpreted frame.
type FrameHeader struct {
	// Body is no Go pointer, because Go's write barrier would look at what the stack held before.
	Body mem.Low[class.Body]
	BCI  uint16
	// During a call: the length of the invoke instruction, and the slots that its result takes.
	Length, ResultSlots uint8
	// Depth counts the slots in use on the operand stack, without the arguments of a call in progress.
	Depth uint32
}

// SlotsOffset is the distance from a frame's SP to its first slot.
const SlotsOffset mem.Size = 16

func frameSize(body *class.Body) mem.Size {
	return SlotsOffset + (mem.Size(body.MaxLocals)+mem.Size(body.MaxStack)+1)*mem.Word
}

// HostFrame marks where Go called Java. It leads past any C frames to the older Java frames.
type HostFrame struct {
	PC    mem.Addr
	Above mem.Size // from this frame up to the older one
}

// Frame describes the activation of a method.
type Frame struct {
	Position
	Body       *class.Body
	BCI, Depth int
	// Inner counts the newer activations that are inlined into the same optimized frame.
	Inner int

	optimized *code.Optimized
}

// Method returns the method that the frame runs.
func (f *Frame) Method() *class.Method { return f.Body.Method }

// Slots returns the local variables and the part of the operand stack that is in use.
func (f *Frame) Slots() []uint64 {
	return mem.Slice[uint64](f.SP.Plus(SlotsOffset), int(f.Body.MaxLocals)+f.Depth)
}

// Caller returns the position of what called the frame of body at sp.
func Caller(body *class.Body, sp mem.Addr) Position { return Above(sp, mem.Size(body.FrameSize)) }

// Above returns the position of what called the frame of the given size at sp.
func Above(sp mem.Addr, frameSize mem.Size) Position {
	at := sp.Plus(frameSize)
	return Position{PC: *mem.At[mem.Addr](at), SP: at.Plus(mem.Word)}
}

// Older returns the position to which the HostFrame at sp leads.
func Older(sp mem.Addr) Position {
	host := mem.At[HostFrame](sp)
	return Position{PC: host.PC, SP: sp.Plus(host.Above)}
}

// SetTop makes the frame at p the newest.
func (t *Thread) SetTop(p Position) { t.Top, t.Free = p, p.SP }

// ReturnToTop gives the result of its call to the top frame, which is interpreted.
func (t *Thread) ReturnToTop(result uint64) {
	h := mem.At[FrameHeader](t.Top.SP)
	*mem.At[uint64](t.Top.SP.Plus(SlotsOffset + (mem.Size(h.Body.Get().MaxLocals)+mem.Size(h.Depth))*mem.Word)) = result
	h.BCI += uint16(h.Length)
	h.Depth += uint32(h.ResultSlots)
}

// FrameAt describes the interpreted or baseline frame at p.
func (v *VM) FrameAt(p Position) Frame {
	body, bci, depth := v.StateAt(p)
	return Frame{Position: p, Body: body, BCI: bci, Depth: depth}
}

// StateAt is FrameAt in a form that Go keeps in registers.
func (v *VM) StateAt(p Position) (body *class.Body, bci, depth int) {
	if p.PC == machine.Stubs.ReturnToInterpreter {
		header := mem.At[FrameHeader](p.SP)
		return header.Body.Get(), int(header.BCI), int(header.Depth)
	}
	return v.Compiler.FrameAt(p.PC)
}

// Frames yields the Java frames of the current thread, or of one that is stopped, newest first.
// Inside a native method the first frame is that method's own. The loop may reach safepoints.
func (t *Thread) Frames() iter.Seq[Frame] { return t.FramesFrom(t.newest()) }

func (t *Thread) newest() Position {
	if t.NativeFrame != 0 {
		return Position{PC: machine.Stubs.ReturnToInterpreter, SP: t.NativeFrame}
	}
	return t.Top
}

// callerOf returns the position above a frame of any tier.
func (v *VM) callerOf(p Position) Position {
	if o := code.OptimizedAt(p.PC); o != nil {
		return Above(p.SP, o.FrameSize)
	}
	return Caller(v.FrameAt(p).Body, p.SP)
}

// inCall returns the header that a baseline frame, which waits in a call, would have if interpreted.
func (v *VM) inCall(f *Frame) FrameHeader {
	in := bytecode.Decode(f.Body.Bytes, f.BCI)
	pops, pushes := in.StackEffect(&f.Body.Pool.Pool)
	return FrameHeader{
		Body: mem.LowOf(f.Body), BCI: uint16(f.BCI), Length: uint8(in.Length), ResultSlots: uint8(len(pushes)),
		Depth: uint32(v.frameMaps.depth(f.Body, f.BCI) - pops),
	}
}

// FramesFrom yields the Java frames from a position on.
func (v *VM) FramesFrom(start Position) iter.Seq[Frame] {
	return func(yield func(Frame) bool) {
		for p := start; p.PC != 0; {
			if p.PC == machine.Stubs.ReturnToHost {
				p = Older(p.SP)
				continue
			}
			if o := code.OptimizedAt(p.PC); o != nil {
				if !yieldScopes(o, p, yield) {
					return
				}
				p = Above(p.SP, o.FrameSize)
				continue
			}
			body, bci, depth := v.StateAt(p)
			if !yield(Frame{Position: p, Body: body, BCI: bci, Depth: depth}) {
				return
			}
			p = Caller(body, p.SP)
		}
	}
}
