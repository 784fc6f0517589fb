package jni

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// localFrame is a run of the thread's local handles, which ends where the next begins.
type localFrame struct {
	base vm.Mark
	free []vm.Handle // deleted, and ready to be used again
}

// floor returns the thread's HandleFloor. Machine code knows nothing of free, so it is kept out
// while there are holes to fill.
func (f *localFrame) floor() mem.Addr {
	if len(f.free) > 0 {
		return ^mem.Addr(0)
	}
	return mem.Addr(f.base)
}

func (c *call) frame() *localFrame { return &c.frames[len(c.frames)-1] }

func slotOf(h vm.Handle) *heap.Ref { return mem.At[heap.Ref](mem.Addr(h)) }

func (c *call) newLocal(r heap.Ref) vm.Handle {
	f := c.frame()
	last := len(f.free) - 1
	if r == 0 || last < 0 {
		return c.Handle(r)
	}
	h := f.free[last]
	f.free, *slotOf(h) = f.free[:last], r
	return h
}

// isArgument reports whether h is a slot of a native method's frame.
func (c *call) isArgument(h vm.Handle) bool {
	return mem.Region{Start: c.Free, End: c.StackBase}.Contains(mem.Addr(h))
}

func newLocalRef(c *call) (uint64, error) { return uint64(c.ref(1)), nil }

func deleteLocalRef(c *call) (uint64, error) {
	h := c.handle(1)
	if h.IsNull() || !c.LocalHandles().Contains(mem.Addr(h)) && !c.isArgument(h) {
		return 0, nil
	}
	*slotOf(h) = 0
	if f := c.frame(); vm.Mark(h) >= f.base && vm.Mark(h) < c.mark {
		f.free = append(f.free, h)
	}
	return 0, nil
}

// maxLocalCapacity is the most that C may ask for at once, as on HotSpot.
const maxLocalCapacity = 1 << 16

func ensureLocalCapacity(c *call) (uint64, error) {
	if uint32(c.int(1)) > maxLocalCapacity {
		return code(errGeneral), nil
	}
	return 0, nil
}

func pushLocalFrame(c *call) (uint64, error) {
	result, err := ensureLocalCapacity(c)
	if result == 0 {
		c.frames = append(c.frames, localFrame{base: c.mark})
	}
	return result, err
}

func popLocalFrame(c *call) (uint64, error) {
	if len(c.frames) > 1 {
		c.mark, c.frames = c.frame().base, c.frames[:len(c.frames)-1]
	}
	return uint64(c.ref(1)), nil
}

func addRoot(c *call, roots *heap.Roots, r heap.Ref) (uint64, error) {
	if r == 0 {
		return 0, nil
	}
	root := roots.Add(r)
	if err := c.CheckMetaspace(); err != nil {
		roots.Remove(root)
		return 0, err
	}
	return uint64(root), nil
}

func newGlobalRef(c *call) (uint64, error)     { return addRoot(c, c.Globals, c.ref(1)) }
func newWeakGlobalRef(c *call) (uint64, error) { return addRoot(c, c.WeakGlobals, c.ref(1)) }

// deleteGlobalRef puts up with a local reference and with deleting twice, as libraries do both.
func deleteGlobalRef(c *call) (uint64, error) {
	if h := c.handle(1); isRoot(h) && !h.IsNull() {
		c.Globals.Remove(class.Root(h))
	}
	return 0, nil
}

func deleteWeakGlobalRef(c *call) (uint64, error) {
	if h := c.handle(1); isRoot(h) {
		c.WeakGlobals.Remove(class.Root(h))
	}
	return 0, nil
}

func isRoot(h vm.Handle) bool {
	return mem.Region{Start: mem.MetaspaceStart, End: mem.HeapStart}.Contains(mem.Addr(h))
}

func isSameObject(c *call) (uint64, error) { return boolean(c.ref(1) == c.ref(2)), nil }

// The values of jobjectRefType.
const (
	invalidRef = iota
	localRef
	globalRef
	weakGlobalRef
)

func getObjectRefType(c *call) (uint64, error) {
	switch at := c.addr(1); {
	case c.LocalHandles().Contains(at), c.isArgument(vm.Handle(at)):
		return localRef, nil
	case c.Globals.Contains(at):
		return globalRef, nil
	case c.WeakGlobals.Contains(at):
		return weakGlobalRef, nil
	}
	return invalidRef, nil
}
