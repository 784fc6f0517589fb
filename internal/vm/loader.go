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
	// Serial is higher for a loader that was made later.
	Serial uint64
	// Namespace belongs to the Resolver.
	Namespace any
	// Pinned keeps the loader alive while the class that will do so is being made.
	Pinned bool
	// Unloaded says that Loader, Arena and Roots are gone.
	Unloaded bool
}

// NewLoaderData registers the class loader with the given java.lang.ClassLoader.
// It reaches no safepoint.
func (v *VM) NewLoaderData(object heap.Ref) *LoaderData {
	arena := v.Metaspace.NewArena()
	d := &LoaderData{Loader: mem.New[class.Loader](arena), Arena: arena, Roots: heap.NewRoots(arena)}
	d.Object = d.Roots.Add(object)
	v.loadersLock.Lock()
	defer v.loadersLock.Unlock()
	if n := len(v.loaderList); n > 0 {
		d.Serial = v.loaderList[n-1].Serial + 1
	}
	byID := *v.loaders.Load()
	if n := len(v.unloading.freeIDs); n > 0 {
		d.ID, v.unloading.freeIDs = v.unloading.freeIDs[n-1], v.unloading.freeIDs[:n-1]
		byID[d.ID] = d
	} else {
		d.ID, byID = uint32(len(byID)), append(byID, d)
		v.loaders.Store(&byID)
	}
	v.loaderList = append(v.loaderList, d)
	return d
}

// Loaders returns every class loader, oldest first. After a safepoint, some may be Unloaded.
func (v *VM) Loaders() []*LoaderData {
	v.loadersLock.Lock()
	defer v.loadersLock.Unlock()
	return v.loaderList
}

// DataOf returns the rest of a class loader.
func (v *VM) DataOf(l *class.Loader) *LoaderData { return (*v.loaders.Load())[l.ID] }

// BodyOf returns the body of m, which it makes on first use.
func (v *VM) BodyOf(m *class.Method) *class.Body {
	if body := m.Body.Load(); body != nil {
		return body
	}
	pool := m.Class.Pool
	body := mem.New[class.Body](v.DataOf(m.Class.Home()).Arena)
	body.Method, body.Pool, body.Entries = m, pool, mem.StartOf(pool.Entries)
	if m.IsNative() || m.IsAbstract() {
		body.MaxLocals = uint16(m.ArgSlots)
	} else {
		body.Code, _ = classfile.CodeOf(&pool.Pool, m.Attributes)
	}
	body.Start, body.FrameSize = mem.StartOf(body.Bytes), uint32(frameSize(body))
	body.PutReady = class.PutReady
	if m.IsConstructor() {
		body.PutReady = class.InitReady
	}
	body.Budget = math.MaxInt32
	if v.Compiler != nil {
		body.Budget = v.Compiler.Budget(body)
	}
	if v.Debugging {
		v.Agents().BodyMade(body)
	}
	m.Body.CompareAndSwap(nil, body)
	return m.Body.Load()
}
