package gc

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

// The layout of the fake VM's references.
var fakeLayout = heap.ReferenceLayout{Referent: 8, Next: 12, Discovered: 16, Timestamp: 24, LoaderData: 8}

var metaspace = sync.OnceValue(func() *mem.Pool {
	r, err := mem.Map(mem.MetaspaceStart, 64*mem.MiB, mem.ReadWrite)
	if err != nil {
		panic(err)
	}
	return mem.NewPool(r, r.Size())
})

// fakeVM is the least that a collector needs: classes, threads with roots, and safepoints.
type fakeVM struct {
	heap.Collector
	world    sync.RWMutex // a running thread holds it for reading
	threads  []*fakeThread
	weak     []heap.Ref
	interned heap.WeakTable
	pending  heap.Ref
	arena    *mem.Arena
	loaders  map[*class.Loader]*heap.Roots
	clock    *int64
	atExit   func()

	text, node, wide, mirror, described, objects, bytes *class.Class
	references                                          map[class.Shape]*class.Class
}

type fakeThread struct {
	*fakeVM
	buffer heap.Buffer
	roots  []heap.Ref
	random *rand.Rand
}

func newFakeVM(t testing.TB, args string) *fakeVM {
	t.Helper()
	o, err := flags.Parse(strings.Fields(args))
	if err != nil {
		t.Fatal(err)
	}
	arena := metaspace().NewArena()
	loader := mem.New[class.Loader](arena)
	v := &fakeVM{arena: arena, clock: mem.New[int64](arena), references: map[class.Shape]*class.Class{}}
	if v.Collector, err = New(o, v); err != nil {
		t.Fatal(err)
	}
	define := func(name string, shape class.Shape, size mem.Size, blocks ...class.RefBlock) *class.Class {
		c := class.Allocate(arena, 0)
		c.Name, c.Shape, c.Loader, c.RefBlocks = name, shape, loader, mem.Clone(arena, blocks)
		c.InstanceSize = uint32(mem.AlignUp(size, heap.Alignment()))
		return c
	}
	v.node = define("Node", class.PlainObject, 24, class.RefBlock{Offset: 16, Count: 2})
	v.text = define("String", class.PlainObject, 16, class.RefBlock{Offset: 8, Count: 1})
	v.wide = define("Wide", class.PlainObject, 1400, class.RefBlock{Offset: 16, Count: 1}, class.RefBlock{Offset: 1380, Count: 3})
	v.mirror = define("Class", class.MirrorObject, 32, class.RefBlock{Offset: 16, Count: 1})
	v.described = define("Described", class.PlainObject, 8)
	v.described.MirrorSize, v.described.StaticRefs = 256, class.RefBlock{Offset: class.StaticsOffset, Count: 3}
	v.objects, v.bytes = define("[Object", class.ReferenceArray, 0), define("[B", class.PrimitiveArray, 0)
	v.objects.ElementShift, v.objects.Kind = 2, classfile.Reference
	for shape := class.SoftReference; shape <= class.PhantomReference; shape++ {
		v.references[shape] = define("Reference", shape, 32, class.RefBlock{Offset: 12, Count: 2})
	}
	t.Cleanup(func() {
		v.Collector.(interface{ unmap() }).unmap()
		arena.Free()
	})
	return v
}

// unmap lets the next test reserve a heap.
func (c *core) unmap() {
	c.mutators.Pause(func() {
		c.suspend()
		c.abandonCycle()
		c.idle.stop()
		c.resume()
	})
	c.reserved.Unmap()
	mem.Region{Start: mem.CardsStart, End: mem.CardsStart + allCards}.Unmap()
	for _, r := range c.mappings {
		r.Unmap()
	}
}

// run runs body on n threads, and waits for them.
func (v *fakeVM) run(n, roots int, body func(*fakeThread)) {
	var group sync.WaitGroup
	for range n {
		v.world.Lock()
		t := &fakeThread{fakeVM: v, roots: make([]heap.Ref, roots), random: rand.New(rand.NewPCG(1, uint64(len(v.threads))))}
		v.threads = append(v.threads, t)
		v.world.Unlock()
		group.Go(func() {
			v.world.RLock()
			defer v.world.RUnlock()
			body(t)
		})
	}
	group.Wait()
}

func (v *fakeVM) Pause(f func()) {
	v.world.Lock()
	defer v.world.Unlock()
	f()
}

func (v *fakeVM) LibraryRelease() int { return 21 }

func (v *fakeVM) AtExit(f func()) { v.atExit = f }

func (v *fakeVM) VisitBuffers(visit func(*heap.Buffer)) {
	for _, t := range v.threads {
		visit(&t.buffer)
	}
}

func (v *fakeVM) VisitRoots(visit func(*heap.Ref)) {
	v.VisitRootsAndLoaders(visit, nil)
	for _, roots := range v.loaders {
		roots.Visit(visit)
	}
}

func (v *fakeVM) VisitUnloadable(visit func(*class.Loader)) {
	for l := range v.loaders {
		visit(l)
	}
}

func (v *fakeVM) VisitLoaderRoots(l *class.Loader, visit func(*heap.Ref)) { v.loaders[l].Visit(visit) }

func (v *fakeVM) Unload(marking uint32) {
	maps.DeleteFunc(v.loaders, func(l *class.Loader, _ *heap.Roots) bool { return l.Reached.Load() != marking })
}

func (v *fakeVM) VisitRootsAndLoaders(visit func(*heap.Ref), _ func(*class.Loader)) {
	for _, t := range v.threads {
		heap.VisitSlots(t.roots, visit)
	}
	if v.pending != 0 {
		visit(&v.pending)
	}
}

func (v *fakeVM) VisitWeakRoots(visit func(*heap.Ref)) {
	heap.VisitSlots(v.weak, visit)
	v.interned.Visit(visit)
}

func (v *fakeVM) VisitRecentWeakRoots(visit func(*heap.Ref) bool) {
	heap.VisitSlots(v.weak, func(slot *heap.Ref) { visit(slot) })
	v.interned.VisitRecent(visit)
}

func (v *fakeVM) PendingReferences() *heap.Ref { return &v.pending }

func (v *fakeVM) ReferenceLayout() heap.ReferenceLayout {
	l := fakeLayout
	l.Clock, l.String, l.StringValue = mem.AddrOf(v.clock), v.text, 8
	return l
}

// stopped runs f with every thread stopped. Other collections may come before and after it.
func (t *fakeThread) stopped(f func()) {
	t.world.RUnlock()
	t.world.Lock()
	f()
	t.world.Unlock()
	t.world.RLock()
}

func (t *fakeThread) collect() {
	t.stopped(func() { t.Collect("System.gc()") })
	t.world.RUnlock()
	t.AwaitCycle()
	t.world.RLock()
}

// make allocates an instance, or an array of a length, in root 0. It returns 0 if the heap is full.
func (t *fakeThread) make(c *class.Class, length int) heap.Ref {
	size := mem.Size(c.InstanceSize)
	if c.IsArray() {
		size = heap.ArraySize(c, int32(length))
	} else if c == t.mirror {
		size = mem.Size(t.described.MirrorSize)
	}
	format := func(a mem.Addr) {
		switch {
		case a == 0:
			t.roots[0] = 0
		case c.IsArray():
			t.roots[0] = heap.FormatArray(a, c, int32(length))
		default:
			if t.roots[0] = heap.Format(a, c); c == t.mirror {
				heap.Set(t.roots[0], heap.DescribedOffset, mem.LowOf(t.described))
			}
		}
	}
	a := t.buffer.Take(size)
	if a == 0 {
		t.world.RUnlock() // a safepoint
		t.world.RLock()
		a = t.Allocate(&t.buffer, size)
	}
	if format(a); a == 0 {
		t.stopped(func() { format(t.CollectFor(&t.buffer, size)) })
	}
	return t.roots[0]
}

// model is what an object should hold. Its identity hash is its id.
type model struct {
	id       uint32
	class    *class.Class
	offsets  []mem.Size
	children []*model
	length   int
}

// graph mutates a thread's objects at random, and their models alike.
type graph struct {
	*fakeThread
	models []*model // of the roots
	ids    uint32
}

func (g *graph) create() *model {
	g.ids++
	m := &model{id: g.ids, class: g.node, offsets: []mem.Size{16, 20}}
	switch n := g.random.IntN(1000); {
	case n < 20:
		m.class, m.offsets = g.wide, []mem.Size{16, 1380, 1388}
	case n < 40:
		m.class, m.offsets = g.mirror, []mem.Size{16, 128, 136}
	case n < 200:
		m.class, m.offsets, m.length = g.bytes, nil, g.random.IntN(200)
	case n < 300:
		m.class, m.offsets, m.length = g.objects, nil, 1+g.random.IntN(20)
		if n == 200 {
			m.length = 1 + g.random.IntN(1<<g.random.IntN(19))
		}
		for i := 0; i < m.length; i += 1 + m.length/6 {
			m.offsets = append(m.offsets, heap.ElementsOffset+mem.Size(m.length-1-i)*heap.RefSize)
		}
	}
	m.children = make([]*model, len(m.offsets))
	r := g.make(m.class, m.length)
	if r == 0 {
		panic("the heap is full")
	}
	r.HashWord().Store(m.id)
	r.Header().Or(m.id & (heap.LockedBit | heap.ContendedBit))
	if m.class == g.bytes {
		for i := range m.length {
			heap.Elements[byte](r)[i] += byte(m.id)
		}
	}
	return m
}

// pick walks a few steps from a root.
func (g *graph) pick() (heap.Ref, *model) {
	i := 1 + g.random.IntN(len(g.roots)-1)
	r, m := g.roots[i], g.models[i]
	for range g.random.IntN(4) {
		if m == nil || len(m.offsets) == 0 {
			break
		}
		if j := g.random.IntN(len(m.offsets)); m.children[j] != nil {
			r, m = r.GetRef(m.offsets[j]), m.children[j]
		}
	}
	return r, m
}

func (g *graph) step() {
	var value heap.Ref
	var model *model
	switch n := g.random.IntN(10); {
	case n < 7:
		model = g.create()
		value = g.roots[0]
	case n < 9:
		value, model = g.pick()
	}
	r, m := g.pick()
	if m == nil || len(m.offsets) == 0 || g.random.IntN(16) == 0 {
		i := 1 + g.random.IntN(len(g.roots)-1)
		g.roots[i], g.models[i] = value, model
		return
	}
	j := g.random.IntN(len(m.offsets))
	if m.children[j] = model; m.class.IsArray() || g.random.IntN(2) == 0 {
		r.SetRef(m.offsets[j], value)
	} else {
		r.SetField(m.offsets[j], value)
	}
}

// compare returns how the heap differs from the models.
func (g *graph) compare() error {
	seen := map[*model]heap.Ref{}
	var walk func(r heap.Ref, m *model) error
	walk = func(r heap.Ref, m *model) error {
		if was, ok := seen[m]; ok || m == nil {
			if r != was {
				return fmt.Errorf("found %#x, want %#x", r, was)
			}
			return nil
		}
		seen[m] = r
		const locks = heap.LockedBit | heap.ContendedBit
		if r == 0 || r.Class() != m.class || r.HashWord().Load() != m.id || r.Header().Load()&locks != m.id&locks {
			return fmt.Errorf("object %d, a %s, is not at %#x", m.id, m.class.Name, r)
		}
		if m.class == g.bytes && string(heap.Elements[byte](r)) != strings.Repeat(string([]byte{byte(m.id)}), m.length) {
			return fmt.Errorf("array %d holds %v", m.id, heap.Elements[byte](r))
		}
		for j, child := range m.children {
			if err := walk(r.GetRef(m.offsets[j]), child); err != nil {
				return err
			}
		}
		return nil
	}
	for i := 1; i < len(g.roots); i++ {
		if err := walk(g.roots[i], g.models[i]); err != nil {
			return err
		}
	}
	return nil
}
