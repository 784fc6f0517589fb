package tiered

import (
	"time"

	"github.com/lungo-vm/lungo/internal/cache"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/backend"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/jit/reuse"
	"github.com/lungo-vm/lungo/internal/mem"
)

// savedCode is the optimized code of earlier runs. The background thread owns it, but for shelf.
type savedCode struct {
	shelf    *cache.Shelf // Compiler.mu guards it; nil until the first compilation
	digester reuse.Digester
	unloads  int // Compiler.unloads when the digester last forgot
}

// keyFor returns what the code for a graph is saved under, or 0 if the cache is to be left out of it.
func (w *worker) keyFor(x *context, f *ir.Func) cache.Key {
	o, s := w.vm.Options, &w.saved
	if w.vm.Cache == nil || o.VerifyOptimizer || len(w.passes.Disabled)+len(w.passes.DumpAfter) > 0 || x.cautious || x.epoch > 0 {
		return 0
	}
	w.mu.Lock()
	if s.shelf == nil {
		s.shelf = w.vm.Cache.Shelf(w.vm.Cache.NameFor("code"))
	}
	if !s.shelf.IsOpen() && time.Since(w.vm.Started) > planLife {
		w.mu.Unlock()
		return 0
	}
	var failed []ir.Trap
	for trap := range w.failed {
		if trap.Reason == ir.Hoisted || trap.Reason == ir.Widened {
			failed = append(failed, trap)
		}
	}
	if s.unloads != w.unloads {
		s.unloads = w.unloads
		s.digester.Forget()
	}
	w.mu.Unlock()
	if key, ok := s.digester.Digest(f, failed); ok {
		machine := cache.KeyOf(mem.String(mem.BytesOf([]backend.Stubs{*w.stubs})), mem.String(mem.BytesOf([]backend.Features{w.backend.Features})))
		return key.With(uint64(machine)).With(uint64(heap.Alignment()))
	}
	return 0
}

// loadCode reports whether it has left an earlier run's code in the back end's emitter.
func (w *worker) loadCode(x *context, key cache.Key) bool {
	if key == 0 {
		return false
	}
	entry := w.saved.shelf.Find(key)
	if entry == nil {
		return false
	}
	loaded, ok := w.saved.digester.Load(entry, &w.backend.Assembler)
	if ok {
		w.vm.Cache.Count(cache.Code)
		x.result = backend.Result{FrameSize: loaded.FrameSize, Points: loaded.Points}
	}
	return ok
}

// storeCode offers the cache what the back end has just made.
func (w *worker) storeCode(x *context, f *ir.Func, key cache.Key) {
	if key == 0 || !w.saved.shelf.IsOpen() {
		return
	}
	made := reuse.Code{Assembler: &w.backend.Assembler, FrameSize: x.result.FrameSize, Points: x.result.Points}
	in := reuse.Bounds{LastStub: w.stubs.Last(), Metaspace: w.vm.Metaspace.Touched()}
	if parts := w.saved.digester.Save(f, made, w.backend.PointAddresses(), in); parts != nil {
		w.saved.shelf.Add(key, parts...)
	}
}

func (c *Compiler) saveCode() {
	c.mu.Lock()
	shelf := c.saved.shelf
	c.mu.Unlock()
	if shelf != nil {
		shelf.Save()
	}
}
