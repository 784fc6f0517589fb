package vm

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
)

// A Throwable's backtrace is an Object[]. Its first element is a long[] of Sites, of which
// Throwable.depth are in use. The others are the class loaders that those need kept alive.

// Site is an instruction of a method, as a stack trace records it.
type Site uint64

const belowHiddenFrame Site = 1 << 48

// SiteOf returns the place at which a frame stands.
func SiteOf(f *Frame) Site { return siteAt(f.Body, f.BCI) }

func siteAt(body *class.Body, bci int) Site { return Site(mem.LowOf(body)) | Site(bci)<<32 }

// Body returns the code that the site is in.
func (s Site) Body() *class.Body { return mem.Low[class.Body](s).Get() }

// BCI returns the index of the site's instruction.
func (s Site) BCI() int { return int(uint16(s >> 32)) }

// BelowHiddenFrame reports whether the site is first in its trace only because newer frames are hidden.
func (s Site) BelowHiddenFrame() bool { return s&belowHiddenFrame != 0 }

// Sites returns the sites of a backtrace. Like a Ref, the slice is good until the next safepoint.
func Sites(backtrace heap.Ref) []Site {
	sites := heap.Elements[Site](backtrace.Element(0))
	for len(sites) > 0 && sites[len(sites)-1] == 0 {
		sites = sites[:len(sites)-1]
	}
	return sites
}

// IsHidden reports whether stack traces leave out the frames of m.
func (v *VM) IsHidden(m *class.Method) bool {
	return (m.Flags&class.HiddenFrame != 0 || m.Class.Flags&class.Hidden != 0) && !v.Options.ShowHiddenFrames
}

// OnlyForwards reports whether m is part of the machinery of reflection or method handles, and so
// never counts as a caller.
func OnlyForwards(m *class.Method) bool {
	if m.Flags&class.LambdaForm != 0 {
		return true
	}
	if m.Name != "invoke" && m.Name != "invoke0" && m.Name != "invokeImpl" {
		return false
	}
	for c := m.Class; c != nil; c = c.Super {
		if c.Loader.ID == 0 && (c.Name == library.MethodAccessorImpl.Name || c.Name == library.ReflectedMethod.Class.Name) {
			return true
		}
	}
	return false
}

// FillInStackTrace records the thread's frames in a throwable.
func (t *Thread) FillInStackTrace(throwable Handle) error {
	trace := t.traceFor(throwable.Class())
	var buffer [8]*class.Loader
	loaders := buffer[:0]
	for _, s := range trace {
		if l := s.Body().Method.Class.Loader; l.ID != 0 && !slices.Contains(loaders, l) {
			loaders = append(loaders, l)
		}
	}
	t.trace = nil // running out of memory makes a trace too
	defer func() { t.trace = trace }()
	if err := t.giveBacktrace(throwable, len(trace), len(loaders)); err != nil {
		return err
	}
	t.storeBacktrace(throwable.Ref(), trace)
	return nil
}

// traceFor lists the frames below those that are making a throwable of class c.
func (t *Thread) traceFor(c *class.Class) []Site {
	sites, limit := t.trace[:0], t.Options.MaxJavaStackTraceDepth
	kept, mark, virtual := 0, Site(0), t.CarriesVirtualThread()
	filling, constructing := true, true
	for p := t.newest(); p.PC != 0; {
		sites, p = t.appendSites(sites[:kept], p)
		for _, s := range sites[kept:] {
			m := s.Body().Method
			if virtual && EndsVirtualThread(m) {
				return sites[:kept]
			}
			if filling = filling && m.Name == "fillInStackTrace" && c.IsSubtypeOf(m.Class); filling {
				continue
			}
			if constructing = constructing && m.IsConstructor() && c.IsSubtypeOf(m.Class); constructing {
				continue
			}
			if t.IsHidden(m) {
				if kept == 0 {
					mark = belowHiddenFrame
				}
				continue
			}
			if sites[kept], kept, mark = s|mark, kept+1, 0; kept == limit {
				return sites[:kept]
			}
		}
	}
	return sites[:kept]
}

// appendSites appends those of the frame at p, and returns the position above it. It is
// quicker than FramesFrom, which describes each activation in full.
func (v *VM) appendSites(sites []Site, p Position) ([]Site, Position) {
	if p.PC == machine.Stubs.ReturnToHost {
		return sites, Older(p.SP)
	}
	if o := code.OptimizedAt(p.PC); o != nil {
		for s := range o.PointAt(p.PC).Scopes() {
			sites = append(sites, siteAt(s.Body, s.BCI))
		}
		return sites, Above(p.SP, o.FrameSize)
	}
	body, bci, _ := v.StateAt(p)
	return append(sites, siteAt(body, bci)), Caller(body, p.SP)
}

func (t *Thread) giveBacktrace(throwable Handle, frames, loaders int) error {
	defer t.Release(t.Mark())
	sites, err := t.Keep(t.NewPrimitiveArray(classfile.Long, int32(frames)))
	if err != nil {
		return err
	}
	backtrace, err := t.NewArrayOf(t.Loaded(library.Object), int32(1+loaders))
	if err != nil {
		return err
	}
	backtrace.SetElement(0, sites.Ref())
	t.SetRef(throwable.Ref(), library.ThrowableBacktrace, backtrace)
	return nil
}

// storeBacktrace stores as much of a trace as the throwable's backtrace has room for.
func (t *Thread) storeBacktrace(throwable heap.Ref, trace []Site) {
	backtrace := t.GetRef(throwable, library.ThrowableBacktrace)
	sites, kept := heap.Elements[Site](backtrace.Element(0)), int32(1)
	depth, last := 0, t.Boot.Loader
	for _, s := range trace[:min(len(trace), len(sites))] {
		if l := s.Body().Method.Class.Loader; l != last {
			if loader := *heap.Root(l.Object); loader != 0 && !slices.Contains(heap.Elements[heap.Ref](backtrace)[:kept], loader) {
				if kept == backtrace.Len() {
					break
				}
				backtrace.SetElement(kept, loader)
				kept++
			}
			last = l
		}
		sites[depth] = s
		depth++
	}
	t.SetInt(throwable, library.ThrowableDepth, int32(depth))
}
