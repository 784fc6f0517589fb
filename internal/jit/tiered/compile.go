package tiered

import (
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/lungo-vm/lungo/internal/cache"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jit/backend"
	"github.com/lungo-vm/lungo/internal/jit/build"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/passes"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

var (
	errFiltered  = errors.New("excluded by a flag")
	errTooDeep   = errors.New("its interpreted frames would be too large")
	errCacheFull = errors.New("the code cache is full")
	errOutdated  = errors.New("an assumption failed during the compilation")
)

// compilation is one piece of optimized code, from when it is begun until it is freed.
type compilation struct {
	*code.Optimized // nil until it is installed
	method          *method
	entryBCI        int
	number          int
	installed       time.Time
	isRetired       bool
	planned         bool                  // by an earlier run
	epoch           int                   // the Compiler's when the compilation began
	bodies          []mem.Low[class.Body] // its own, and those inlined
	draft           *draft

	assumptions []assumption
	roots       []keptRoot
	calls       []boundCall
}

// keptRoot is a constant of the code, among the roots of one of its units or of a loader that stays.
type keptRoot struct {
	root  class.Root
	owner *vm.LoaderData
}

func (p *compilation) dropRoots() {
	for _, r := range p.roots {
		if !r.owner.Unloaded {
			r.owner.Roots.Remove(r.root)
		}
	}
	p.roots = nil
}

func (w *worker) compile(k *task) {
	started := time.Now()
	x := w.begin(k)
	err := errFiltered
	if w.filter.accepts(x.method.body.Method, x.number) {
		err = w.translate(x)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	defer k.finish()
	if err == nil {
		err = w.install(x)
	}
	switch {
	case err == nil:
		if k.planned {
			w.vm.Cache.Count(cache.Plan)
		}
		w.vm.Compilations.Made.Note(x.method.body, x.entryBCI != ir.NormalEntry)
		w.logInstalled(x, time.Since(started))
		return
	case errors.Is(err, errOutdated) || errors.Is(err, build.ErrTooEarly):
		w.reprofile(k.method)
	default:
		w.giveUp(k.method, k.entryBCI)
	}
	x.dropRoots()
	w.vm.Compilations.Failed.Note(x.method.body, x.entryBCI != ir.NormalEntry)
	w.logf(x.compilation, "COMPILE SKIPPED: %v", err)
}

func (w *worker) begin(k *task) *context {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.numbered++
	x := &context{
		c: w.Compiler, t: w.t, compilation: &compilation{method: k.method, entryBCI: k.entryBCI, number: w.numbered, epoch: w.epoch, planned: k.planned},
		cautious: k.method.retirements >= maxSpeculations, owner: w.vm.DataOf(k.method.body.Method.Class.Home()),
	}
	x.Inlined(k.method.body)
	return x
}

// translate leaves the code in the back end's emitter. A fault of the compiler costs only this method.
func (w *worker) translate(x *context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			w.backend, err = nil, fmt.Errorf("internal error: %v", cause)
			if w.vm.Options.VerifyOptimizer {
				w.t.Fatal(fmt.Sprintf("compilation %d of %s: %v\n%s", x.number, x.method.body.Method, cause, debug.Stack()))
			}
		}
	}()
	f, err := build.Graph(w.t, x, x.method.body, x.entryBCI)
	if err != nil {
		return err
	}
	if err := x.survey(f); err != nil {
		return err
	}
	if w.backend == nil {
		w.backend = backend.NewCompiler(w.stubs)
		w.backend.Verify = w.vm.Options.VerifyOptimizer
	}
	w.draftPlan(x.compilation)
	key := w.keyFor(x, f) // before the passes, and before an agent can redefine a class
	w.t.EnterSafe(vm.Blocked)
	defer w.t.LeaveSafe()
	if w.loadCode(x, key) {
		return nil
	}
	options := w.passes
	options.HasFailed, options.Vectors = x.HasFailed, w.backend.Features.AVX2
	if err := passes.Run(f, options); err != nil {
		panic(err)
	}
	if x.result, err = w.backend.Compile(f); err == nil {
		w.storeCode(x, f, key)
	}
	return err
}

// survey checks that a new graph can be deoptimized, and notes the classes that it names.
func (x *context) survey(f *ir.Func) error {
	for _, b := range f.Blocks {
		for _, v := range b.Phis {
			x.useNamed(v)
		}
		for _, v := range b.Values {
			if x.useNamed(v); !fitsStack(v.State) || !fitsStack(v.During()) {
				return errTooDeep
			}
		}
	}
	return nil
}

func (x *context) useNamed(v *ir.Value) {
	x.use(ir.AuxOf[*class.Class](v))
	for _, arg := range v.Args {
		if arg = arg.Resolved(); arg != nil && arg.Op == ir.ConstClass {
			x.use(ir.AuxOf[*class.Class](arg))
		}
	}
	if call := ir.AuxOf[*ir.CallInfo](v); call != nil {
		if x.use(call.Entry.Method().Class); call.Entry.Mode() == class.BySelector {
			x.use(call.Entry.Selector().Interface)
		}
	}
}

// maxFramesSize bounds the interpreted frames of one optimized frame, which may have to go in the
// reserve at the end of a stack.
const maxFramesSize = vm.StackReserve / 16

func fitsStack(s *ir.State) bool {
	size, scopes := mem.Size(0), 0
	for ; s != nil; s = s.Caller {
		size, scopes = size+mem.Size(s.Body.FrameSize)+mem.Word, scopes+1
	}
	return size <= maxFramesSize && scopes <= vm.MaxScopes
}

// install puts the translated code in the cache and in use.
func (w *worker) install(x *context) error {
	p, m := x.compilation, x.method
	if p.epoch != w.epoch {
		return errOutdated
	}
	for i := range p.assumptions {
		if !p.assumptions[i].holds(w.t) {
			return errOutdated
		}
	}
	if p.Optimized = w.cache.AddOptimized(&w.backend.Assembler, m.body, x.result.FrameSize, x.result.Points, x.units); p.Optimized == nil {
		return errCacheFull
	}
	w.compilations[p.Optimized], p.installed = p, time.Now()
	p.calls = boundCalls(&w.backend.Assembler)
	w.watch(p)
	if p.entryBCI == ir.NormalEntry {
		m.code = p
		w.unbound++
		p.TakeCalls()
	} else {
		loop := m.profile.Loop(p.entryBCI)
		loop.Code.Store(uint32(mem.LowOf(p.Optimized)))
		loop.Budget = 0
	}
	return nil
}
