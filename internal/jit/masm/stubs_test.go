package masm

import (
	"math/rand/v2"
	"testing"

	. "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/jit/jittest"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

type fixture struct {
	*jittest.Machine
	cache *code.Cache
	m     Emitter
}

func setUp(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{Machine: jittest.Get(t)}
	var err error
	if f.cache, err = code.NewCache(mem.MiB); err != nil || !f.m.AddStubs(f.cache) {
		t.Fatal("no stubs: ", err)
	}
	t.Cleanup(f.cache.Close)
	return f
}

// function places code that returns after what emit emits.
func (f *fixture) function(emit func(m *Emitter)) mem.Addr {
	f.m.Reset()
	emit(&f.m)
	f.m.Ret()
	return f.cache.AddStubs(&f.m.Assembler)
}

func (f *fixture) object(c *class.Class) heap.Ref { return heap.Format(f.Buffer.Take(16), c) }

func TestSubtypeChecksAgreeWithGo(t *testing.T) {
	f, random := setUp(t), rand.New(rand.NewPCG(1, 2))
	classes := []*class.Class{f.Class("Object", 0, nil)}
	interfaces := []*class.Class{f.Class("I", classfile.Interface, classes[0])}
	for range 80 { // deeper than the display, and more interfaces than the filter has bits
		some := interfaces[random.IntN(len(interfaces))]
		interfaces = append(interfaces, f.Class("I", classfile.Interface, classes[0], some))
		classes = append(classes, f.Class("C", 0, classes[max(0, len(classes)-1-random.IntN(4))], some))
	}
	for _, super := range append(interfaces, classes...) {
		for _, test := range []func(m *Emitter){
			func(m *Emitter) { m.TestSubtype(super) },
			func(m *Emitter) { m.Mov(L, R10, m.Class(super)); m.CallTo(m.Stubs.Subtype) },
		} {
			entry := f.function(func(m *Emitter) { m.LoadClass(R11, m.Field(Arg(0), 0)); test(m); m.Set(Equal, RAX) })
			for _, c := range classes {
				if got, _ := f.Call(entry, uint64(f.object(c))); (uint8(got) == 1) != c.IsSubtypeOf(super) {
					t.Fatalf("got %d for a class of depth %d against one of depth %d", uint8(got), c.Depth, super.Depth)
				}
			}
		}
	}
}

func TestSelectorsFindTheirMethodsOrAsk(t *testing.T) {
	f := setUp(t)
	c := f.Class("C", 0, nil)
	var callers []mem.Addr
	for i := range int32(40) {
		selector, method := mem.New[class.Selector](f.Arena), f.Method("C", "m", "()I")
		selector.Method = method
		method.Entry.Store(uintptr(f.function(func(m *Emitter) { m.Mov(L, RAX, Imm(i)) })))
		callers = append(callers, f.function(func(m *Emitter) { m.CallDispatched(class.SelectorEntry(selector), m.Field(Arg(0), 0)) }))
		if got, request := f.Call(callers[i], uint64(f.object(c))); request != machine.RequestSelect || uint32(got) != uint32(mem.LowOf(selector)) {
			t.Fatalf("a new selector made request %d about %#x", request, got)
		}
		c.Remember(f.Arena, selector, method)
	}
	for i, caller := range callers {
		if got, _ := f.Call(caller, uint64(f.object(c))); got != uint64(i) {
			t.Errorf("selector %d ran method %d", i, got)
		}
	}
}

func TestLocksNestAndLeaveContentionToTheVM(t *testing.T) {
	f := setUp(t)
	object, bottom := f.object(f.Class("C", 0, nil)), f.LockTop
	on := func(stub mem.Addr) mem.Addr {
		return f.function(func(m *Emitter) { m.Mov(L, RBX, Arg(0)); m.CallTo(stub) })
	}
	enter, exit := on(f.m.Stubs.MonitorEnter), on(f.m.Stubs.MonitorExit)
	for i, step := range []struct {
		code          mem.Addr
		set           uint32
		request       machine.Request
		locked, depth uint32
	}{
		{exit, 0, machine.RequestStep, 0, 0},
		{enter, 0, machine.RequestReturn, 1, 1},
		{enter, 0, machine.RequestReturn, 1, 2},
		{exit, 0, machine.RequestReturn, 1, 1},
		{exit, heap.ContendedBit, machine.RequestStep, 1, 1},
		{exit, 0, machine.RequestReturn, 0, 0},
		{enter, heap.LockedBit, machine.RequestStep, 0, 0},
	} {
		object.Header().Or(step.set)
		_, request := f.Call(step.code, uint64(object))
		object.Header().And(^step.set)
		locked, depth := object.Header().Load()&heap.LockedBit, uint32(f.LockTop.Since(bottom)/mem.Word)
		if request != step.request || locked != step.locked || depth != step.depth {
			t.Fatalf("step %d: request %d, locked %d, depth %d", i, request, locked, depth)
		}
	}
}
