package vm

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
)

// A Throwable's backtrace is an Object[]. Its first element is a long[] of Sites, of which
// Throwable.depth are in use. The others are the class loaders that those need kept alive.

// Site is an instruction of a method, as a stack trace records it.
type Site uint64

const belowHiddenFrame Site = 1 << 48

// SiteOf returns the place at which a frame stands.
func SiteOf(f *Frame) Site { return Site(mem.LowOf(f.Body)) | Site(f.BCI)<<32 }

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
	trace, mark := t.trace[:0], Site(0)
	filling, constructing := true, true
	for f := range t.Frames() {
		m := f.Method()
		if t.CarriesVirtualThread() && EndsVirtualThread(m) {
			break
		}
		if filling = filling && m.Name == "fillInStackTrace" && c.IsSubtypeOf(m.Class); filling {
			continue
		}
		if constructing = constructing && m.IsConstructor() && c.IsSubtypeOf(m.Class); constructing {
			continue
		}
		if t.IsHidden(m) {
			if len(trace) == 0 {
				mark = belowHiddenFrame
			}
			continue
		}
		if trace, mark = append(trace, SiteOf(&f)|mark), 0; len(trace) == t.Options.MaxJavaStackTraceDepth {
			break
		}
	}
	return trace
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
	depth := 0
	for _, s := range trace[:min(len(trace), len(sites))] {
		loader := *heap.Root(s.Body().Method.Class.Loader.Object)
		if loader != 0 && !slices.Contains(heap.Elements[heap.Ref](backtrace)[:kept], loader) {
			if kept == backtrace.Len() {
				break
			}
			backtrace.SetElement(kept, loader)
			kept++
		}
		sites[depth] = s
		depth++
	}
	t.SetInt(throwable, library.ThrowableDepth, int32(depth))
}
