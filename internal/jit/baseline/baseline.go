// Package baseline compiles bytecode to machine code in one pass, quickly enough to do it on the
// thread that found the method hot.
//
// # Frames
//
// A compiled frame is the interpreter's (see vm.Position), and every store to a local variable
// goes to the frame at once. Registers only cache locals, and hold the top of the operand stack
// between the points at which the frame can be seen. So the interpreter can take over a frame, or
// hand one over at a loop or a handler, without translating anything.
//
// # Slow paths
//
// The compiler has no run-time services of its own. For anything unusual, code writes its operand
// stack to the frame and has the interpreter execute that one instruction (machine.RequestStep).
//
// # Late instructions
//
// An instruction whose constant is not yet resolved becomes a call of a stub that reads the
// constant pool as it runs (late.go). Once such calls have cost about as much as compiling does,
// the method is compiled again.
//
// Start reading at method.compile, then stack.go. Small callees are inlined; see inline.go.
package baseline

import (
	"fmt"
	"math"
	"os"
	"sync"
	"time"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/jit/intrinsic"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Compiler implements vm.Compiler.
type Compiler struct {
	vm      *vm.VM
	started time.Time

	mu       sync.Mutex // guards the rest; no safepoint is reached under it
	cache    *code.Cache
	method   method // reused, with its buffers, for each compilation
	compiled int
	spent    time.Duration
}

// NewCompiler returns a compiler for a VM whose heap has been reserved.
func NewCompiler(v *vm.VM) (*Compiler, error) {
	limit := v.Options.ReservedCodeCacheSize
	if limit == 0 {
		limit = code.MaxSize
	}
	cache, err := code.NewCache(limit)
	if err != nil {
		return nil, err
	}
	if v.Options.PerfMap {
		if cache.PerfMap, err = os.Create(fmt.Sprintf("/tmp/perf-%d.map", os.Getpid())); err != nil {
			return nil, fmt.Errorf("-XX:+PerfMap: %w", err)
		}
	}
	c := &Compiler{vm: v, cache: cache, started: v.Started}
	c.method.vm = v
	if !c.method.AddStubs(cache) || !c.method.late.add(&c.method.Emitter, cache) || !c.method.addStubs(&c.method.Emitter, cache) {
		return nil, fmt.Errorf("-XX:ReservedCodeCacheSize=%d leaves no room for the VM's own code", limit)
	}
	return c, nil
}

// Shared returns the cache and the stubs, for another compiler to use too.
func (c *Compiler) Shared() (*code.Cache, masm.Stubs) { return c.cache, c.method.Stubs }

// Baseline implements vm.Compiler.
func (c *Compiler) Baseline() vm.Compiler { return c }

// Budget implements vm.Compiler. Compiling costs in proportion to a method's length, but one call
// runs only a part of a long method, so a long one waits for more calls.
func (c *Compiler) Budget(body *class.Body) int32 {
	if intrinsic.IsKernel(body.Method) {
		return vm.CompileFirst
	}
	if c.vm.Options.Mode == flags.Compiled || len(body.Bytes) == 0 {
		return 0
	}
	return 8*vm.CallCost + int32(len(body.Bytes))
}

// lateBudget returns how many late instructions a compilation may execute before it is replaced.
// Doubling it each time bounds the code that one method can leave behind.
func lateBudget(m *code.Method) int32 {
	return int32(min(int64(500+16*len(m.Body.Get().Bytes))<<min(m.Version, 32), math.MaxInt32))
}

// Compile implements vm.Compiler.
func (c *Compiler) Compile(_ *vm.Thread, body *class.Body) {
	body.Budget = math.MaxInt32
	c.CompileAt(body, code.Plain)
}

// CompileAt makes code of a level the newest of a body and has calls run it, unless such code is
// there and up to date. A method with an intrinsic always gets code.Plain.
func (c *Compiler) CompileAt(body *class.Body, level code.Level) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if body.Compiled.Load() == 0 {
		for _, user := range intrinsic.Outdated(c.vm, body.Method) {
			if old := code.Of(user); old != nil {
				old.Budget = -1
				c.compile(user, code.Plain)
			}
		}
	}
	c.compile(body, level)
}

func (c *Compiler) compile(body *class.Body, level code.Level) {
	old := code.Of(body)
	if body.Trapped || old != nil && old.Budget >= 0 && old.Level == level {
		return
	}
	defer func(start time.Time) { c.spent += time.Since(start) }(time.Now())
	var m *code.Method
	if c.method.compile(body, level) {
		m = c.cache.Add(&c.method.Assembler, &c.method.Description)
	}
	if m == nil {
		if old != nil {
			old.Budget = math.MaxInt32
		}
		return
	}
	if old != nil {
		if m.Version = old.Version; old.Budget < 0 {
			m.Version++
		}
	}
	m.Budget = lateBudget(m)
	m.Publish()
	c.vm.Compilations.Made.Note(body, false)
	if c.compiled++; c.vm.Options.PrintCompilation {
		c.print(body, m)
	}
}

// print writes a line in the columns that HotSpot uses: time, number, tier and method.
func (c *Compiler) print(body *class.Body, m *code.Method) {
	remark := ""
	if len(body.Bytes) == 0 {
		remark = "   (native)"
	} else if m.Version > 0 {
		remark = "   (again)"
	}
	fmt.Printf("%7d %4d       %d       %s::%s (%d bytes)%s\n", time.Since(c.started).Milliseconds(), c.compiled, m.Level,
		body.Method.Class.ExternalName(), body.Method.Name, len(body.Bytes), remark)
}

// Costs implements vm.Compiler.
func (c *Compiler) Costs() (heap.Usage, time.Duration) {
	c.mu.Lock()
	defer c.mu.Unlock()
	used, limit := c.cache.Usage()
	return heap.Usage{Used: used, Committed: mem.AlignUp(used, mem.Page), Max: limit}, c.spent
}

// ResumeAt implements vm.Compiler.
func (*Compiler) ResumeAt(body *class.Body, bci int) mem.Addr {
	if m := code.Of(body); m != nil { // it may have been discarded at a safepoint
		return m.EntranceAt(bci)
	}
	return 0
}

// FrameAt implements vm.Compiler.
func (*Compiler) FrameAt(pc mem.Addr) (body *class.Body, bci, depth int) {
	m := code.MethodAt(pc - 1)
	if m == nil {
		panic(fmt.Sprintf("%#x is in no compiled method", pc))
	}
	bci, depth, ok := m.SiteAt(pc)
	if !ok {
		depth = vm.NoFrame
	}
	return m.Body.Get(), bci, depth
}
