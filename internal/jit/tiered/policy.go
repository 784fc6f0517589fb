package tiered

import (
	"math"
	"time"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/bytecode/flow"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/profile"
	"github.com/lungo-vm/lungo/internal/loader"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

const (
	// maxLength bounds the bytecode of a method that is optimized, and so the time and memory it takes.
	maxLength = 16000
	// After so many of its compilations have been retired, a method is compiled without speculation;
	// and then not at all.
	maxSpeculations, maxRetirements = 16, 40
	// crowdedQueue is the length of the queue at which no more methods start to be profiled, for they
	// would wait long in that slower code.
	crowdedQueue = 48
	// mostLaps is how many times higher the threshold for profiling is in a young program.
	mostLaps = 32
)

// limits are the thresholds, in the units of class.Body.Budget or, for loops, in turns.
type limits struct {
	warm, hot, hotLoop int64
	sample             int64 // how long a method profiles while it owes
	// Profiling code reports after a period of calls or turns, the first time sooner.
	firstPeriod, callPeriod, loopPeriod int32
	eager                               bool // every method is profiled from its first call
	byAge                               bool // warm is still scaled by lapsToWarm; Compiler.mu guards it
	wait                                bool // for each compilation
}

func limitsOf(o *flags.Options) limits {
	if o.OptimizeAll {
		return limits{firstPeriod: 2 * vm.CallCost, callPeriod: 2 * vm.CallCost, loopPeriod: 8, hot: 2 * vm.CallCost, hotLoop: 8, eager: true, wait: true}
	}
	l := limits{
		warm: int64(o.Tier3InvocationThreshold) * vm.CallCost, hot: int64(o.Tier4InvocationThreshold) * vm.CallCost,
		hotLoop: int64(o.Tier4BackEdgeThreshold), byAge: !o.Given("Tier3InvocationThreshold"), wait: !o.BackgroundCompilation,
	}
	l.firstPeriod, l.callPeriod = int32(min(l.hot, 64*vm.CallCost)), int32(min(l.hot, 512*vm.CallCost))
	l.sample = l.hot / 4
	l.loopPeriod = int32(min(l.hotLoop, 2048))
	return l
}

// method is the state of a body that is warm, or has been asked to be.
type method struct {
	body    *class.Body
	profile *profile.Profile
	// heat is what profiling code has spent since it was last started.
	heat int64
	// owed, unless it is 0, says that the body is only taking a sample, for a caller's sake or after a
	// surprise. It is the Budget with which the body then goes back to counting.
	owed        int32
	period      int32 // what the body's Budget was last set to
	retirements int
	// retargeted counts, by identity hash, the times that each call site has cost the method its code.
	retargeted map[uint32]int
	spread     bool // its callees have been asked to profile
	restored   bool // it has got what an earlier run knew
	// givenUp says that the body is not to be optimized, and noLoops that its loops are not.
	givenUp, noLoops bool

	code           *compilation // what calls run, or nil
	task, loopTask *task        // waiting or in progress
}

// backoff scales the thresholds, so that the time spent on compiling a method again and again stays
// in proportion to the time that it runs.
func (m *method) backoff() int64 { return 1 << min(m.retirements/2, 12) }

// Budget implements vm.Compiler.
func (c *Compiler) Budget(body *class.Body) int32 {
	if c.limits.eager {
		return 0
	}
	return c.Compiler.Budget(body)
}

// Compile implements vm.Compiler.
func (c *Compiler) Compile(t *vm.Thread, body *class.Body) { c.await(t, c.advance(t, body)) }

// advance moves a body on to its next code. It returns the task that it has queued, if any.
func (c *Compiler) advance(t *vm.Thread, body *class.Body) *task {
	c.mu.Lock()
	defer c.mu.Unlock()
	old := code.Of(body)
	switch {
	case old == nil && !c.isWorthOptimizing(body):
		c.setLevel(body, code.Plain)
	case old == nil && !c.limits.eager:
		body.Budget = int32(c.limits.warm)
		c.setLevel(body, code.Counting)
	case old == nil:
		c.startProfiling(body)
	case old.Budget < 0 || old.Level == code.Plain:
		c.setLevel(body, old.Level)
	case body.Budget > 0: // another thread has seen to it
	case old.Level == code.Profiling:
		return c.called(t, c.methods[body])
	case c.owes(body):
		c.startProfiling(body)
	case int(body.Laps)+1 < c.lapsToWarm() || len(c.queue) >= crowdedQueue:
		body.Budget, body.Laps = int32(c.limits.warm), min(body.Laps+1, mostLaps)
	default:
		c.startProfiling(body)
	}
	if len(c.recalled.plans) > 0 && body.Laps > 0 {
		c.needWorker()
	}
	return nil
}

// lapsToWarm returns how many times over a method must now reach the threshold. Optimizing pays only
// in what is left of the run, and a program that has done much work is likely to do more.
func (c *Compiler) lapsToWarm() int {
	const young = 0.75 // seconds
	if !c.limits.byAge {
		return 1
	}
	age := max((machine.ProcessCPUTime()-time.Duration(c.spent.Load())).Seconds()/young, 1)
	laps := int(mostLaps / (age * age))
	c.limits.byAge = laps > 1
	return laps
}

func (c *Compiler) owes(body *class.Body) bool {
	m := c.methods[body]
	return m != nil && m.owed > 0
}

// isWorthOptimizing leaves out the few instructions in a row that baseline code does as well. Such a
// method is still inlined.
func (c *Compiler) isWorthOptimizing(body *class.Body) bool {
	const few = 24
	text := body.Bytes
	if len(text) == 0 || len(text) > maxLength || mem.Size(body.FrameSize) > maxFramesSize || body.Method.Name == "<clinit>" {
		return false
	}
	if len(text) > few || c.limits.eager || body.Method.IsSynchronized() {
		return true
	}
	for bci := 0; bci < len(text); bci += bytecode.Length(text, bci) {
		if bytecode.Op(text[bci]).Is(bytecode.Branches | bytecode.Invokes) {
			return true
		}
	}
	return false
}

// setLevel gives a body baseline code of a level, and reports whether it has that now.
func (c *Compiler) setLevel(body *class.Body, level code.Level) bool {
	c.CompileAt(body, level)
	if m := c.methods[body]; m != nil && m.code != nil {
		m.code.TakeCalls()
	}
	now := code.Of(body)
	done := now != nil && now.Level == level
	if !done || level == code.Plain {
		body.Budget = math.MaxInt32
	}
	return done
}

func (c *Compiler) methodOf(body *class.Body) *method {
	m := c.methods[body]
	if m == nil {
		m = &method{body: body}
		c.methods[body] = m
	}
	return m
}

func (c *Compiler) startProfiling(body *class.Body) {
	m := c.methodOf(body)
	if !c.giveProfile(m) {
		c.setLevel(body, code.Plain)
		return
	}
	m.period, body.Budget = c.limits.firstPeriod, c.limits.firstPeriod
	c.setLevel(body, code.Profiling)
}

// giveProfile reports false if a method has none, and Metaspace is so full that classes need it more.
func (c *Compiler) giveProfile(m *method) bool {
	if body := m.body; m.profile == nil && c.vm.HasSpareMetaspace() {
		text := vm.FlowMethod(body)
		m.profile = profile.New(c.vm.DataOf(body.Method.Class.Home()).Arena, body.Bytes, flow.Analyze(&text).Marks)
		for loop := range m.profile.Loops {
			loop.Budget = c.limits.loopPeriod
		}
		body.Profile.Store(uint32(mem.LowOf(m.profile)))
	}
	return m.profile != nil
}

// called notes a period of calls.
func (c *Compiler) called(t *vm.Thread, m *method) *task {
	c.addHeat(t, m, m.period)
	m.period, m.body.Budget = c.limits.callPeriod, c.limits.callPeriod
	if c.endSample(m) {
		return nil
	}
	return c.requestIfHot(m)
}

// endSample sends a method that has profiled enough for now back to code that only counts, and
// reports whether it did.
func (c *Compiler) endSample(m *method) bool {
	if m.owed == 0 || m.heat < c.limits.sample || m.code != nil {
		return false
	}
	m.body.Budget, m.owed, m.heat = m.owed, 0, 0
	c.setLevel(m.body, code.Counting)
	return true
}

func (c *Compiler) addHeat(t *vm.Thread, m *method, heat int32) {
	m.heat += int64(heat)
	m.task.warm(heat)
	if !m.spread && !c.limits.eager {
		m.spread = true
		c.spreadToCallees(t, m)
	}
}

func (c *Compiler) requestIfHot(m *method) *task {
	if m.heat < c.limits.hot*m.backoff() || m.owed > 0 || m.code != nil || m.task != nil || m.givenUp || !m.body.Method.Class.IsInitialized() {
		return nil
	}
	m.task = c.enqueue(m, ir.NormalEntry)
	return m.task
}

// looped notes that a loop has spent its budget, or that a frame is about to enter its code.
func (c *Compiler) looped(t *vm.Thread, body *class.Body, bci int) *task {
	c.mu.Lock()
	defer c.mu.Unlock()
	m, period := c.methods[body], c.limits.loopPeriod
	loop, calls := m.profile.Loop(bci), m.profile.Calls
	heat := period * vm.CompiledLoopCost
	c.addHeat(t, m, heat)
	m.loopTask.warm(heat)
	if loop.Calls != calls {
		loop.Calls, loop.Turns = calls, 0
	}
	if loop.Code.Load() == 0 {
		loop.Budget, loop.Turns = period, loop.Turns+uint32(period)
		if int64(loop.Turns) > c.limits.hotLoop*m.backoff() && m.loopTask == nil && !m.givenUp && body.Method.Class.IsInitialized() {
			return c.requestLoop(m, bci)
		}
	}
	if calls < 2 || m.loopTask != nil { // it may never be called again
		return nil
	}
	if loop.Code.Load() != 0 {
		m.owed = 0
	} else if loop.Turns <= uint32(period) && c.endSample(m) {
		return nil
	}
	return c.requestIfHot(m)
}

func (c *Compiler) requestLoop(m *method, bci int) *task {
	if !m.noLoops {
		m.owed = 0
		m.loopTask = c.enqueue(m, bci)
		return m.loopTask
	}
	c.setLevel(m.body, code.Plain)
	m.heat, m.owed = math.MaxInt64/2, 0 // plain code gathers no more
	return c.requestIfHot(m)
}

// spreadToCallees has the methods that m calls profile soon, for they may be inlined into it.
func (c *Compiler) spreadToCallees(t *vm.Thread, m *method) {
	for bci, text := 0, m.body.Bytes; bci < len(text); bci += bytecode.Length(text, bci) {
		op := bytecode.Op(text[bci])
		if !op.Is(bytecode.Invokes) || op == bytecode.Invokedynamic {
			continue
		}
		e := m.body.Pool.Entry(bytecode.Decode(text, bci).Index)
		switch classes := m.profile.Classes(bci); {
		case uint32(e) == 0 || e.Mode() == class.BySite:
		case classes == nil || e.Mode() == class.Direct:
			c.hasten(e.Method())
		default:
			for _, row := range classes.Rows[:2] {
				if row.Class != 0 {
					c.hasten(loader.Of(t).Predict(row.Class.Get(), e))
				}
			}
		}
	}
}

// hasten has a method that has no profile take a sample after a few more calls. It turns hot no
// sooner for that.
func (c *Compiler) hasten(callee *class.Method) {
	const soon = 4 * vm.CallCost
	if callee == nil {
		return
	}
	body := callee.Body.Load()
	if body != nil && body.Budget > soon && body.Profile.Load() == 0 && code.Of(body) != nil && code.Of(body).Level == code.Counting {
		c.methodOf(body).owed, body.Budget = body.Budget, soon
	}
}

// giveUp leaves a method, or only its loops, to baseline code.
func (c *Compiler) giveUp(m *method, entryBCI int) {
	if entryBCI != ir.NormalEntry {
		m.noLoops = true
		return
	}
	m.givenUp = true
	c.setLevel(m.body, code.Plain)
}

// restart has a method whose code has been retired through no fault of its own earn its place
// again. Unlike reprofile it compiles nothing, and so is safe within a collection.
func (c *Compiler) restart(m *method) {
	m.heat, m.owed, m.period, m.body.Budget = 0, 0, c.limits.firstPeriod, c.limits.firstPeriod
}

// reprofile has a method whose code has been retired take a sample now, and earn its place again.
func (c *Compiler) reprofile(m *method) {
	m.heat, m.owed, m.body.Laps = 0, int32(c.limits.warm), mostLaps/2
	if m.retirements++; m.retirements >= maxRetirements {
		c.giveUp(m, ir.NormalEntry)
	}
	if !m.givenUp {
		c.startProfiling(m.body)
	}
}
