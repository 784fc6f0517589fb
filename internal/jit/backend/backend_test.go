package backend

import (
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/irtest"
	"github.com/lungo-vm/lungo/internal/jit/masm"
	"github.com/lungo-vm/lungo/internal/jit/points"
	"github.com/lungo-vm/lungo/internal/jit/regalloc"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

var (
	programs = flag.Uint64("programs", 1500, "how many random programs to run")
	first    = flag.Uint64("first", 0, "the seed of the first random program")
	heapSize = flag.Uint64("heap", 1, "the GiB to reserve; 40 gives another alignment")
)

var kinds = []classfile.Kind{classfile.Byte, classfile.Char, classfile.Short, classfile.Int, classfile.Float, classfile.Long, classfile.Double, classfile.Reference}

const (
	elements  = 16
	instances = 4
	spaceSize = 256 * mem.KiB
	stackSize = 64 * mem.KiB
)

func fieldOffset(kind classfile.Kind) int64 { return 8 + 8*int64(slices.Index(kinds, kind)) }

// world is as much of a VM as compiled code needs. Its collector moves every object at each safepoint.
type world struct {
	compiler  *Compiler
	cache     *code.Cache
	local     *vm.Local
	body      *class.Body
	callee    *class.Method
	selectors []*class.Selector
	classes   []*class.Class
	intArray  *class.Class
	constants []*ir.Object // an array of each kind, and then the instances
	lockBase  mem.Addr

	space   mem.Addr
	polling bool
	events  []event
}

type event struct {
	what string
	bits int64
}

func must[T any](x T, err error) T {
	if err != nil {
		panic(err)
	}
	return x
}

var theWorld = sync.OnceValue(func() *world {
	must(heap.Reserve(mem.Size(*heapSize) * mem.GiB))
	arena := mem.NewPool(must(mem.Map(mem.MetaspaceStart, 4*mem.MiB, mem.ReadWrite)), 4*mem.MiB).NewArena()
	w := &world{cache: must(code.NewCache(code.MaxSize)), local: mem.New[vm.Local](arena), body: mem.New[class.Body](arena), callee: mem.New[class.Method](arena)}
	w.body.Method, w.lockBase = mem.New[class.Method](arena), arena.Allocate(mem.Page, mem.Word)
	w.local.StackBase = arena.Allocate(stackSize, 16).Plus(stackSize)
	w.callee.Entry.Store(uintptr(machine.Stubs.InterpreterEntry))
	for range 4 {
		w.selectors = append(w.selectors, mem.New[class.Selector](arena))
		w.selectors[len(w.selectors)-1].Method = w.callee
	}
	var super *class.Class
	for range class.DisplaySize + 3 {
		c := class.Allocate(arena, 1)
		c.InstanceSize, c.VTable()[0] = 80, mem.LowOf(w.callee)
		c.SetSupertypes(arena, super, nil)
		for _, s := range w.selectors[1:] {
			c.Remember(arena, s, w.callee)
		}
		super, w.classes = c, append(w.classes, c)
	}
	w.intArray = class.Allocate(arena, 0)
	w.intArray.Shape, w.intArray.ElementShift = class.PrimitiveArray, 2
	for range len(kinds) + instances {
		w.constants = append(w.constants, &ir.Object{Root: class.Root(arena.Allocate(4, 4)), Class: w.classes[0]})
	}
	var m masm.Emitter
	m.AddStubs(w.cache)
	w.compiler = NewCompiler(AddStubs(&m, w.cache))
	machine.CatchFaults()
	return w
})

func (w *world) root(i int) *heap.Ref { return heap.Root(w.constants[i].Root) }

func (w *world) reset() {
	w.space, w.events = mem.HeapStart, nil
	clear(mem.Bytes(w.space, 2*spaceSize))
	w.local.Buffer = heap.Buffer{Top: w.space}
	w.local.LockTop, w.local.LockEnd = w.lockBase, w.lockBase.Plus(mem.Page/2)
	for i := range kinds {
		*w.root(i) = w.allocate(w.intArray, 2*elements)
	}
	for i := range instances {
		r := w.allocate(w.classes[len(w.classes)-1-3*i], 0)
		*w.root(len(kinds) + i) = r
		r.SetField(mem.Size(fieldOffset(classfile.Reference)), r)
	}
	for i := range int32(2 * elements) {
		w.root(len(kinds)-1).SetElement(i, *w.root(len(kinds) + int(i%instances)))
	}
}

func (w *world) allocate(c *class.Class, length int32) (r heap.Ref) {
	b := &w.local.Buffer
	if c == w.intArray {
		r = heap.FormatArray(b.Top, c, length)
	} else {
		r = heap.Format(b.Top, c)
	}
	b.Top = b.Top.Plus(r.Size())
	b.End = b.Top + 200
	return r
}

// visitObjects visits each object, and each reference in one.
func (w *world) visitObjects(object func(heap.Ref), slot func(*heap.Ref)) {
	for a := w.space; a < w.local.Buffer.Top; a = a.Plus(heap.RefAt(a).Size()) {
		r := heap.RefAt(a)
		if object(r); r.Class() != w.intArray {
			slot(mem.At[heap.Ref](a + mem.Addr(fieldOffset(classfile.Reference))))
		} else if r == *w.root(len(kinds) - 1) {
			heap.VisitSlots(heap.Elements[heap.Ref](r), slot)
		}
	}
}

func (w *world) locks() []vm.LockEntry {
	return mem.Slice[vm.LockEntry](w.lockBase.Plus(mem.Word), int(w.local.LockTop.Since(w.lockBase)/mem.Word))
}

func (w *world) collect(p points.Point) {
	to, b := w.space^mem.Addr(spaceSize), &w.local.Buffer
	move := func(r *heap.Ref) {
		if *r != 0 {
			*r = heap.RefAt(r.Addr() - w.space + to)
		}
	}
	w.visitObjects(func(heap.Ref) {}, move)
	for i := range w.constants {
		move(w.root(i))
	}
	for i := range w.locks() {
		move(&w.locks()[i].Object)
	}
	for offset := range p.References() {
		move(mem.At[heap.Ref](w.local.SP().Plus(offset)))
	}
	old := mem.Bytes(w.space, b.Top.Since(w.space))
	copy(mem.Bytes(to, spaceSize), old)
	clear(old)
	b.Top, b.End, w.space = b.Top-w.space+to, b.End-w.space+to, to
}

func (w *world) note(what string, t ir.Type, bits int64) {
	switch {
	case t == ir.Ref && uint32(bits) != 0:
		bits = int64(heap.Ref(bits).Addr()-w.space) + bits>>32
	case t.IsFloat() && math.IsNaN(irtest.ToFloat(t, bits)):
		bits = -1
	default:
		bits = irtest.Normal(t, bits)
	}
	w.events = append(w.events, event{what, bits})
}

// result makes up an argument or the result of a call.
func (w *world) result(t ir.Type) int64 {
	r := rand.New(rand.NewPCG(uint64(len(w.events)), 2))
	if t == ir.Ref {
		return int64(*w.root(len(kinds) + r.IntN(instances)))
	} else if t.Slots() == 1 {
		return int64(uint32(randomBits(r, t))) | 0x5a5a<<32
	}
	return randomBits(r, t)
}

func (w *world) arguments(types []ir.Type) map[int64]int64 {
	arguments, slot := map[int64]int64{}, 0
	for _, t := range types {
		arguments[int64(slot)] = w.result(t)
		w.note("parameter", t, arguments[int64(slot)])
		slot += t.Slots()
	}
	return arguments
}

func (w *world) argument(slot int) *uint64 {
	if slot < len(machine.ArgRegisters) {
		return &w.local.GPR[machine.ArgRegisters[slot]]
	}
	return &w.local.Args[slot]
}

// finish notes what the heap holds, and returns the events.
func (w *world) finish() []event {
	w.visitObjects(func(r heap.Ref) { r.Header().And(heap.ClassMask) }, func(r *heap.Ref) { *r -= heap.RefAt(w.space) })
	w.note("heap", ir.Int, int64(crc32.ChecksumIEEE(mem.Bytes(w.space, w.local.Buffer.Top.Since(w.space)))))
	return w.events
}

func (w *world) notePoint(p points.Point) {
	bits := func(l points.Location) int64 { return int64(l.Bits(w.local.SP(), &w.local.Registers)) }
	for s := range p.Scopes() {
		w.note("bci", ir.Int, int64(s.BCI))
		var locks int64
		for l, elided := range s.Locks() {
			locks += irtest.TruthOf(elided && l.Place == points.Virtual)
		}
		w.note("locks", ir.Int, locks)
		for _, l := range s.Slots() {
			if l.Place != points.Virtual && l.Place != points.Dead {
				w.note("slot", l.Type, bits(l))
			}
			for o := range p.Objects() {
				for _, field := range o.Fields() {
					if l.Place == points.Virtual && o.Identity == l.Value && field.Place != points.Virtual {
						w.note("field", ir.Long, bits(field))
					}
				}
			}
		}
	}
}

// run serves the code's requests until it returns or exits.
func (w *world) run(t *testing.T, f *ir.Func, result Result, start mem.Addr) {
	l, values := w.local, map[int]*ir.Value{}
	var returned ir.Type
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if values[int(v.ID)] = v; v.Op == ir.Return {
				returned = v.Args[0].Type
			}
		}
	}
	var entry class.Method
	entry.Entry.Store(uintptr(start))
	l.GPR[machine.RBX], l.GPR[machine.R15] = uint64(mem.AddrOf(&entry)), uint64(mem.AddrOf(l))
	l.Continue(machine.Stubs.CallFromHost, l.StackBase)
	defer runtime.KeepAlive(&entry)
	for {
		request, answer := l.Resume(), int64(0)
		if request == machine.RequestReturn {
			if w.note("return", returned, int64(l.GPR[machine.RAX])); len(w.locks()) > 0 {
				t.Fatal("a lock is left")
			}
			return
		}
		p, found := result.Points.At(uint32(l.PC-start) + uint32(irtest.TruthOf(request == machine.RequestFault)))
		if !found || l.SP().Plus(result.FrameSize+mem.Word) != l.StackBase {
			t.Fatalf("request %d at offset %#x: found a point: %v; frame of %d", request, l.PC-start, found, l.StackBase.Since(l.SP()))
		}
		switch request {
		case machine.RequestFault, machine.RequestDeoptimize:
			w.note("exit", ir.Int, int64(p.Trap().BCI))
			w.notePoint(p)
			return
		case machine.RequestInvoke, machine.RequestSelect:
			call, slot := values[p.Innermost().BCI], 0
			for _, arg := range call.Args {
				w.note("argument", arg.Type, int64(*w.argument(slot)))
				slot += arg.Type.Slots()
			}
			w.collect(p)
			w.notePoint(p)
			answer = w.result(call.Type)
		case machine.RequestAllocate:
			w.collect(p)
			answer = int64(w.allocate(mem.Low[class.Class](l.GPR[machine.RAX]).Get(), int32(l.GPR[machine.RSI])))
		case machine.RequestPoll:
			w.collect(p)
			w.notePoint(p)
		default:
			t.Fatalf("request %d without contention", request)
		}
		for r := range machine.R15 {
			if r != machine.RSP {
				l.GPR[r], l.XMM[r%8] = 0xdead_dead_dead, 0xdead_dead_dead
			}
		}
		l.GPR[machine.RAX] = uint64(answer)
	}
}

func TestCompiledCodeDoesWhatTheGraphSays(t *testing.T) {
	w := theWorld()
	all := w.compiler.Features
	w.compiler.Verify = true
	for seed := *first; seed < *first+*programs; seed++ {
		if w.compiler.Features = all; seed%3 == 0 {
			w.compiler.Features = Features{}
		}
		g := generate(w, seed)
		if w.local.Limit.Store(0); seed%2 == 0 {
			g.f.EntryBCI = 0
			w.local.Limit.Store(math.MaxUint64)
		}
		w.polling = seed%2 == 0
		w.reset()
		w.evaluate(g.f, w.arguments(g.params))
		want := w.finish()

		ok := t.Run(fmt.Sprint(seed), func(t *testing.T) {
			result, err := w.compiler.Compile(g.f)
			if err != nil {
				t.Fatal(err)
			}
			w.reset()
			for slot, bits := range w.arguments(g.params) {
				*w.argument(int(slot)) = uint64(bits)
			}
			w.run(t, g.f, result, w.cache.AddStubs(&w.compiler.Assembler))
			got := w.finish()
			for i := range min(len(got), len(want)) {
				if got[i] != want[i] {
					t.Fatalf("event %d is %v, want %v", i, got[i], want[i])
				}
			}
		})
		if !ok {
			t.Fatalf("seed %d has %d values", seed, g.f.ValueCount())
		}
	}
	w.compiler.Features = all
}

// chain returns a function in which some values are live through some blocks.
func chain(values, blocks int) *ir.Func {
	g := &generator{f: ir.NewFunc("chain")}
	g.f.Body, g.b = theWorld().body, g.f.Blocks[0]
	sum := g.op(ir.Param, ir.Int)
	for i := range values {
		g.locals = append(g.locals, g.op(ir.Mul, ir.Int, sum, g.f.Int(int32(i))))
	}
	for range blocks {
		g.op(ir.Goto, ir.Void)
		g.b = g.successor(g.b, 1)
	}
	for _, v := range g.locals {
		sum = g.op(ir.Add, ir.Int, sum, v)
	}
	g.op(ir.Return, ir.Void, sum)
	return g.f
}

func TestOnlyGraphsThatWouldTakeQuadraticTimeAreRefused(t *testing.T) {
	c := theWorld().compiler
	c.Verify = false
	for _, size := range []struct {
		values, blocks int
		want           error
	}{{20000, 10, nil}, {5000, 5000, regalloc.ErrTooLarge}, {10, 20000, nil}} {
		if _, err := c.Compile(chain(size.values, size.blocks)); !errors.Is(err, size.want) {
			t.Errorf("%+v: %v", size, err)
		}
	}
}

func BenchmarkCompile(b *testing.B) {
	w, values := theWorld(), 0
	w.compiler.Verify = false
	for seed := uint64(0); b.Loop(); seed++ {
		b.StopTimer()
		f := generate(w, seed%200).f
		for _, block := range f.Blocks {
			values += len(block.Phis) + len(block.Values)
		}
		b.StartTimer()
		must(w.compiler.Compile(f))
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(values), "ns/value")
}
