package vm

import (
	"maps"
	"runtime/debug"
	"slices"
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
)

// unloading is the VM's state for freeing class loaders.
type unloading struct {
	hooks   []func(dead []*LoaderData)
	freeIDs []uint32 // guarded by loadersLock
	// defined estimates the metadata that has been made for unloadable classes since the last
	// marking, and survived is what that left.
	defined  atomic.Uint64
	survived mem.Size

	freed mem.Size // in all
}

// OnUnload has f called with the loaders that a collection has found dead, which are Unloaded but
// can still be read. It runs while the threads are stopped, and must drop every pointer into them.
// Call OnUnload before a second thread starts.
func (v *VM) OnUnload(f func(dead []*LoaderData)) { v.unloading.hooks = append(v.unloading.hooks, f) }

// IsDead reports, to a function that was given to OnUnload, whether c is being unloaded.
func (v *VM) IsDead(c *class.Class) bool { return c.Unit != nil && v.DataOf(c.Unit).Unloaded }

// VisitUnloadable implements heap.Loaders.
func (v *VM) VisitUnloadable(visit func(*class.Loader)) {
	for _, d := range v.Loaders() {
		if d.Unloadable {
			visit(d.Loader)
		}
	}
}

// VisitLoaderRoots implements heap.Loaders.
func (v *VM) VisitLoaderRoots(l *class.Loader, visit func(*heap.Ref)) { v.DataOf(l).Roots.Visit(visit) }

// Unload implements heap.Loaders.
func (v *VM) Unload(marking uint32) {
	u := &v.unloading
	u.defined.Store(0)
	u.survived = 0
	var dead []*LoaderData
	for _, d := range v.Loaders() {
		if d.Unloaded = d.Unloadable && d.Reached.Load() != marking; d.Unloaded {
			dead = append(dead, d)
		} else if d.Unloadable {
			u.survived += d.Arena.Used()
		}
	}
	if len(dead) == 0 {
		return
	}
	v.Compilations.Made.Last.Store(nil)
	v.Compilations.Failed.Last.Store(nil)
	for _, f := range u.hooks {
		f(dead)
	}
	v.shapes.forget()
	maps.DeleteFunc(v.frameMaps.bodies, func(body *class.Body, _ *bodyMaps) bool {
		return v.DataOf(body.Method.Class.Home()).Unloaded
	})
	v.loadersLock.Lock()
	defer v.loadersLock.Unlock()
	v.loaderList = slices.DeleteFunc(slices.Clone(v.loaderList), func(d *LoaderData) bool { return d.Unloaded })
	for _, d := range dead {
		(*v.loaders.Load())[d.ID], u.freeIDs = nil, append(u.freeIDs, d.ID)
		u.freed += d.Arena.Used()
		d.Arena.Free()
	}
	if v.Metaspace.Trim() {
		go debug.FreeOSMemory() // the loaders had tables on Go's heap too
	}
}

// MetaspaceFreed returns how much Metaspace unloading has freed. The caller is Running, or is
// within BetweenPauses.
func (v *VM) MetaspaceFreed() mem.Size { return v.unloading.freed }
