package vm

import (
	"math"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

// LoaderData is what lives and dies with one class loader.
type LoaderData struct {
	*class.Loader
	Arena *mem.Arena
	// Roots holds the loader itself, and its classes' mirrors and resolved constants.
	Roots *heap.Roots
	// Namespace belongs to the Resolver.
	Namespace any
}

// NewLoaderData registers the class loader with the given java.lang.ClassLoader.
func (v *VM) NewLoaderData(object heap.Ref) *LoaderData {
	arena := v.Metaspace.NewArena()
	d := &LoaderData{Loader: mem.New[class.Loader](arena), Arena: arena, Roots: heap.NewRoots(arena)}
	d.Object = d.Roots.Add(object)
	v.loadersLock.Lock()
	defer v.loadersLock.Unlock()
	all := append(v.Loaders(), d)
	d.ID = uint32(len(all) - 1)
	v.loaders.Store(&all)
	return d
}

// Loaders returns every class loader, by ID.
func (v *VM) Loaders() []*LoaderData { return *v.loaders.Load() }

// DataOf returns the rest of a class loader.
func (v *VM) DataOf(l *class.Loader) *LoaderData { return v.Loaders()[l.ID] }

// BodyOf returns the body of m, which it makes on first use.
func (v *VM) BodyOf(m *class.Method) *class.Body {
	if body := m.Body.Load(); body != nil {
		return body
	}
	pool := m.Class.Pool
	body := mem.New[class.Body](v.DataOf(m.Class.Loader).Arena)
	body.Method, body.Pool, body.Entries = m, pool, mem.StartOf(pool.Entries)
	if m.IsNative() || m.IsAbstract() {
		body.MaxLocals = uint16(m.ArgSlots)
	} else {
		body.Code, _ = classfile.CodeOf(&pool.Pool, m.Attributes)
	}
	body.FrameSize = uint32(frameSize(body))
	body.PutReady = class.PutReady
	if m.IsConstructor() {
		body.PutReady = class.InitReady
	}
	body.Budget = math.MaxInt32
	if v.Compiler != nil {
		body.Budget = v.Compiler.Budget(body)
	}
	m.Body.CompareAndSwap(nil, body)
	return m.Body.Load()
}
