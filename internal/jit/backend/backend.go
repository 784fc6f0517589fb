// Package backend turns the optimizing compiler's graph into x86-64 machine code, in four steps:
//
//   - select.go chooses instructions. It goes backward, and gives a value an instruction of its own
//     only if some user has not taken it in as an operand, an address or a condition.
//   - Package regalloc places their operands and results.
//   - layout.go orders the blocks.
//   - emit.go writes the code, and after it the slow paths and the exits.
//
// # Frames and registers
//
// A frame is the allocator's slots, from RSP up, and the return address. R10, R11 and X15 are
// scratch registers. The high half of a general register that holds 32 bits is always zero.
//
// A slow path stores the live registers in their slots and loads them again, so a safepoint has
// nothing in registers. The address of an array may stay in a register for a whole loop, but is
// computed again after each safepoint.
package backend

import (
	"fmt"

	"golang.org/x/sys/cpu"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/jit/points"
	"github.com/lungo-vm/lungo/internal/jit/regalloc"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Result describes compiled code.
type Result struct {
	// FrameSize is the distance from the frame's SP to its return address.
	FrameSize mem.Size
	// Points is valid until the next compilation.
	Points points.Table
}

// Features are the optional instructions that code may use. Round needs SSE41, and Fma needs FMA.
type Features struct {
	SSE41, POPCNT, AVX, AVX2, FMA bool
	// BMI stands for BMI1, BMI2 and LZCNT.
	BMI bool
}

// Compiler compiles one function at a time, and keeps its buffers between them.
type Compiler struct {
	// Emitter holds the code after Compile. Calls enter it at its start.
	masm.Emitter
	Features Features
	// Verify checks register allocation and the reference maps of each compilation.
	Verify bool

	stubs     *Stubs
	f         *ir.Func
	err       error
	lir       regalloc.Func
	allocator regalloc.Allocator
	selection
	layout
	emission
}

const vectorScratch = X15

// NewCompiler returns a compiler for this processor.
func NewCompiler(stubs *Stubs) *Compiler {
	x86 := &cpu.X86
	c := &Compiler{Emitter: masm.Emitter{Stubs: stubs.shared}, stubs: stubs, Features: Features{
		SSE41: x86.HasSSE41, POPCNT: x86.HasPOPCNT, AVX: x86.HasAVX, AVX2: x86.HasAVX2, FMA: x86.HasFMA,
		BMI: x86.HasBMI1 && x86.HasBMI2, // every processor with BMI2 has LZCNT
	}}
	c.Watched = mem.Region{Start: mem.MetaspaceStart, End: mem.HeapStart}
	c.lir.Usable[regalloc.General] = 0xffff &^ setOf(RSP, R10, R11, R15)
	c.lir.Usable[regalloc.Vector] = 0xffff_0000 &^ setOf(vectorScratch)
	return c
}

func setOf(registers ...Reg) (s regalloc.Set) {
	for _, r := range registers {
		s |= regalloc.Only(regalloc.Reg(r))
	}
	return s
}

// Compile translates a function that is clean and has no hints. It changes the function, and does
// not touch the Java heap.
func (c *Compiler) Compile(f *ir.Func) (Result, error) {
	c.f, c.err = f, nil
	defer c.forget()
	c.orderBlocks()
	if c.err == nil {
		c.selectInstructions()
	}
	if c.err == nil {
		c.err = c.allocator.Allocate(&c.lir)
	}
	if c.err == nil && c.Verify {
		c.err = regalloc.Check(&c.lir)
	}
	if c.err != nil {
		return Result{}, c.err
	}
	c.layOut()
	c.emitCode()
	return Result{FrameSize: mem.Size(c.frameSize), Points: c.points.Table()}, nil
}

// PointAddresses returns the addresses in the latest Result's Points.
func (c *Compiler) PointAddresses() []points.Address { return c.points.Addresses() }

func (c *Compiler) fail(format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf(format, args...)
	}
}

// forget drops what would keep the function's graph from being collected.
func (c *Compiler) forget() {
	c.f, c.block, c.current = nil, nil, nil
	clear(c.lir.Blocks)
	clear(c.nodes)
	clear(c.values)
	clear(c.facts)
	clear(c.stateValues)
	clear(c.spare)
}

// orderBlocks splits the critical edges, and puts the blocks of each loop together.
func (c *Compiler) orderBlocks() {
	f := c.f
	if len(f.Blocks[0].Preds) > 0 {
		c.fail("the entry block has predecessors")
		return
	}
	for _, b := range f.Blocks {
		if len(b.Succs) > 1 || len(b.Succs) == 1 && b.Terminator().Op != ir.Goto {
			c.splitEdges(b)
		}
	}
	f.Analyze()
	c.spare = append(c.spare[:0], f.Blocks...)
	f.Blocks = f.Blocks[:0]
	c.gather(nil, c.spare)
	c.lir.Blocks = c.lir.Blocks[:0]
	for i, b := range f.Blocks {
		b.Index, c.lir.Blocks = int32(i), append(c.lir.Blocks, regalloc.Block{Block: b})
	}
}

func (c *Compiler) splitEdges(b *ir.Block) {
	joins := func(s *ir.Block) bool { return len(s.Preds) > 1 || len(s.Phis) > 0 }
	left, count := b.Frequency, 0
	for _, s := range b.Succs {
		if joins(s) {
			count++
		} else {
			left -= s.Frequency
		}
	}
	// The edges share what the others leave, each by how much its end seems to get from here.
	var total float64
	shares := c.shares[:0]
	for _, s := range b.Succs {
		share := s.Frequency
		if count > 1 && joins(s) && len(s.Preds) <= 8 {
			for _, p := range s.Preds {
				if len(p.Succs) == 1 {
					share -= p.Frequency
				}
			}
		}
		share = max(min(share, b.Frequency), b.Frequency/1e6, 1e-30)
		if shares = append(shares, share); joins(s) {
			total += share
		}
	}
	c.shares = shares
	for i, s := range b.Succs {
		if joins(s) {
			c.f.SplitEdge(b, i).Frequency = min(max(left, b.Frequency/1e3)*shares[i]/total, s.Frequency)
		}
	}
}

// gather appends the blocks of a loop, or of the function, which are in reverse postorder.
func (c *Compiler) gather(l *ir.Loop, blocks []*ir.Block) {
	for _, b := range blocks {
		if b.Loop == l {
			c.f.Blocks = append(c.f.Blocks, b)
		} else if b.IsHeader() && b.Loop.Outer == l {
			c.gather(b.Loop, b.Loop.Blocks)
		}
	}
}
