// Package tiered decides which code runs each method, and is the run time of optimized code.
//
// # The life of a method
//
// The interpreter hands a method to the baseline compiler, whose code only counts calls and loop
// turns. A warm method is compiled again with a profile. A hot one is queued for the one background
// thread, which builds its graph, runs the passes and the back end, and installs the code if the
// assumptions of the graph still hold. A frame that stays in one loop for long gets code of its own,
// which takes it over at that loop. See policy.go, worker.go and compile.go.
// A method that an earlier run has optimized needs no profiling; see recall.go.
//
// # The end of optimized code
//
// Code whose speculation fails is retired: calls go back to the profiling code, while its other
// frames go on. Code whose assumption fails is also erased, with the threads stopped, so that its
// frames deoptimize when they are next to run. Retired code is freed once it has no frames. See
// retire.go, assume.go and deoptimize.go.
//
// # Locks
//
// Compiler.mu is never held across a safepoint, and is taken with the threads stopped. The locks of
// the baseline compiler, the code cache and the class loaders are taken under it.
package tiered

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/backend"
	"github.com/lungo-vm/lungo/internal/jit/baseline"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/jit/passes"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Compiler implements vm.Compiler and vm.Optimizer.
type Compiler struct {
	*baseline.Compiler
	vm     *vm.VM
	cache  *code.Cache
	stubs  *backend.Stubs
	limits limits
	filter filter
	passes passes.Options

	spent atomic.Int64 // the processor time of the background thread

	mu       sync.Mutex // guards the rest
	methods  map[*class.Body]*method
	failed   map[ir.Trap]struct{}
	thrown   map[ir.Trap]*throws
	queue    []*task
	wake     chan struct{} // nil until the background thread is started
	epoch    int           // redefinitions so far
	recalled recalled
	planning bool // for the next run
	saved    savedCode
	unloads  int
	numbered int // compilations so far

	compilations map[*code.Optimized]*compilation // all that are in the cache
	retired      []*compilation
	retiredSize  mem.Size
	unbound      int // the methods that have got new code since calls were last bound
	// These lead from what code assumes something of to that code, until it is erased.
	byClass map[*class.Class][]*compilation
	bySite  map[uint32][]*compilation // by identity hash
}

// Install gives a VM, whose heap has been reserved, the compilers that its options ask for.
func Install(v *vm.VM) error {
	o := v.Options
	if o.Mode == flags.Interpreted {
		return nil
	}
	base, err := baseline.NewCompiler(v)
	if err != nil {
		return err
	}
	if v.Compiler = base; o.TieredStopAtLevel < int(code.Optimizing) {
		return nil
	}
	c := &Compiler{
		Compiler: base, vm: v, limits: limitsOf(o), methods: map[*class.Body]*method{}, failed: map[ir.Trap]struct{}{},
		thrown:       map[ir.Trap]*throws{},
		compilations: map[*code.Optimized]*compilation{}, byClass: map[*class.Class][]*compilation{}, bySite: map[uint32][]*compilation{},
	}
	if c.filter, err = filterOf(o); err != nil {
		return err
	}
	if c.passes, err = passOptions(o); err != nil {
		return err
	}
	var emitter masm.Emitter
	c.cache, emitter.Stubs = base.Shared()
	if c.stubs = backend.AddStubs(&emitter, c.cache); c.stubs == nil {
		return fmt.Errorf("-XX:ReservedCodeCacheSize=%d leaves no room for the VM's own code", o.ReservedCodeCacheSize)
	}
	v.Compiler, v.Optimizer = c, c
	if v.Cache != nil {
		v.Cache.OnSave(c.saveCode)
	}
	if v.Cache != nil && c.limits.byAge && !c.limits.wait { // with other thresholds, the user decides
		c.planning = true
		c.recalled.read(v.Cache)
		v.Cache.OnSave(c.remember)
	}
	if v.OnUnload(c.unload); o.CITime {
		v.AtExit(c.printTotals)
	}
	return nil
}

// Costs implements vm.Compiler.
func (c *Compiler) Costs() (heap.Usage, time.Duration) {
	usage, spent := c.Compiler.Costs()
	return usage, spent + time.Duration(c.spent.Load())
}
