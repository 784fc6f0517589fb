// Package backend turns the optimizing compiler's graph into x86-64 machine code.
package backend

import (
	"errors"

	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/jit/points"
	"github.com/lungo-vm/lungo/internal/mem"
)

// Result describes compiled code.
type Result struct {
	// FrameSize is the distance from the frame's SP to its return address.
	FrameSize mem.Size
	// Points is valid until the next compilation.
	Points points.Table
}

// Compiler compiles one function at a time, and keeps its buffers between them.
type Compiler struct {
	// Emitter holds the code after Compile. Calls enter it at its start.
	Emitter masm.Emitter
	// Verify checks register allocation and the reference maps of each compilation.
	Verify bool

	stubs *Stubs
}

// NewCompiler returns a compiler for this processor.
func NewCompiler(stubs *Stubs) *Compiler {
	return &Compiler{Emitter: masm.Emitter{Stubs: stubs.shared}, stubs: stubs}
}

// Compile translates a function that is clean and has no hints. It changes the function, and does
// not touch the Java heap.
func (c *Compiler) Compile(f *ir.Func) (Result, error) {
	return Result{}, errors.New("no instructions are selected for " + f.Name)
}
