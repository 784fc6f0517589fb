package jni

import (
	"fmt"
	"sync"

	x86 "github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// A downcall is a native method that no class declares, and that MethodHandle.linkToNative goes on
// to. So it has the frame, the entry and the way back to Go of any other (entry.go).

// downcalls holds the method for each shape of call.
type downcalls struct {
	mu      sync.Mutex
	byShape map[string]*class.Method
}

// downcall is a shape of call. The C function is one of its arguments.
type downcall struct {
	parameters         []classfile.Kind
	result             classfile.Kind
	arguments, results []storage
	// critical says that the thread stays Running, so that C may be given addresses in the heap.
	critical bool
}

func makeDowncall(t *vm.Thread, methodType, _, arguments, results heap.Ref, _ bool, _ int32, needsTransition bool) (int64, error) {
	d := &downcall{arguments: storagesOf(t, arguments), results: storagesOf(t, results), critical: !needsTransition}
	d.parameters, d.result = kindsOf(t, methodType)
	m := current.Load().downcallMethod(t, d)
	if m == nil {
		return 0, nil // the library throws OutOfMemoryError
	}
	return int64(class.DirectEntry(m)), t.CheckMetaspace()
}

func (i *Interface) downcallMethod(t *vm.Thread, d *downcall) *class.Method {
	shape, all := fmt.Sprint(*d), &i.downcalls
	all.mu.Lock()
	defer all.mu.Unlock()
	if m := all.byShape[shape]; m != nil {
		return m
	}
	m := d.newMethod(t)
	body, g := t.BodyOf(m), &generator{Interface: i, local: findLocalOffsets()}
	errno := i.libc.errnoOffset()
	g.callFromJava(body, d.critical, func(x86.Label) {}, func() {}, func() { d.emit(g, errno) })
	fromGo := g.Here()
	d.emit(g, errno)
	g.yieldReturn()
	entry := g.place(nil)
	if entry == 0 {
		return nil
	}
	m.Entry.Store(uintptr(entry))
	start, critical := entry.Plus(mem.Size(g.Offset(fromGo))), uint32(boolean(d.critical))
	i.registry.Rebind(body, func(t *vm.Thread, _ []uint64) (uint64, error) {
		c := i.begin(t)
		t.GPR[entryFrame], t.GPR[machine.ThreadRegister] = uint64(t.Top.SP), uint64(mem.AddrOf(t.Local))
		t.Continue(start, t.Free)
		t.Critical += critical
		c.serve()
		t.Critical -= critical
		return c.finish(m)
	})
	if all.byShape == nil {
		all.byShape = map[string]*class.Method{}
	}
	all.byShape[shape] = m
	return m
}

func (d *downcall) newMethod(t *vm.Thread) *class.Method {
	m, descriptor := mem.New[class.Method](t.Boot.Arena), "("
	for _, kind := range d.parameters {
		if m.ArgSlots += uint8(kind.Slots()); kind == classfile.Reference {
			descriptor += "Ljava/lang/Object;"
		} else {
			descriptor += string(kind.Descriptor())
		}
	}
	m.Class, m.Name = t.Loaded(library.NativeEntryPoint), mem.CloneString(t.Boot.Arena, "downcall")
	m.Descriptor = mem.CloneString(t.Boot.Arena, descriptor+")"+string(d.result.Descriptor()))
	m.Access = classfile.Static | classfile.Native | classfile.Synthetic
	m.Result, m.VIndex, m.Flags = d.result, class.NoVIndex, class.HiddenFrame
	return m
}

// emit writes the call itself. It takes the arguments from the frame at entryFrame, and leaves the
// result where C has put it.
func (d *downcall) emit(g *generator, errno int32) {
	const scratch, function, buffer, state = x86.R10, x86.R11, x86.RBX, x86.R13
	stackSize, captures := int32(0), false
	for _, s := range d.arguments {
		if s.in == stackStorage {
			stackSize = max(stackSize, s.index+int32(mem.Word))
		}
	}
	g.Sub(x86.Q, x86.RSP, x86.Imm(stackSize))
	g.And(x86.Q, x86.RSP, x86.Imm(-stackAlignment))
	slot := uint8(0)
	for n, s := range d.arguments {
		from, to := frameSlot(slot), scratch
		slot += uint8(d.parameters[n].Slots())
		switch s.in {
		case noStorage:
			continue
		case stubStorage:
			to = [...]x86.Reg{targetAddress: function, returnBuffer: buffer, capturedState: state}[s.index]
			captures = captures || to == state
		case integerStorage, vectorStorage:
			to = s.register()
		}
		if d.parameters[n] == classfile.Reference { // a segment's array or null, and then its offset
			g.Mov(x86.L, to, from)
			g.Shift(x86.SHL, x86.Q, to, x86.Imm(int32(heap.AlignmentShift())))
			g.Add(x86.Q, to, frameSlot(slot))
		} else {
			g.Mov(x86.Q, to, from)
		}
		if s.in == stackStorage {
			g.Mov(x86.Q, x86.At(x86.RSP, s.index), to)
		}
	}
	g.Call(function)
	if captures {
		const inThreadSegment = 0x64
		g.Data(x86.B, inThreadSegment)
		g.Mov(x86.L, scratch, x86.Abs(errno))
		g.Mov(x86.L, x86.At(state, 0), scratch)
	}
	if len(d.results) > 1 {
		at := int32(0)
		for _, s := range d.results {
			g.Mov(x86.Q, x86.At(buffer, at), s.register())
			at += s.bufferSize()
		}
	}
}

func (s storage) register() x86.Reg {
	if s.in == vectorStorage {
		return x86.X0 + x86.Reg(s.index)
	}
	return x86.Reg(s.index)
}

// errnoOffset returns where errno lies in every thread's segment, whose base glibc gives as the
// thread's identity. The goroutine must be locked to its thread.
func (l *libc) errnoOffset() int32 { return int32(l.errnoLocation.call() - l.self.call()) }
