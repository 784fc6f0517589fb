package jvmti

import (
	"runtime"
	"slices"
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/natives/threads"
	"github.com/lungo-vm/lungo/internal/vm"
)

// isHidden reports whether agents are not to see the frames of m. No class declares a downcall. And
// without the methods that switch, a virtual thread's stack is the same when it is mounted again.
func isHidden(m *class.Method) bool {
	switch c := m.Class; {
	case c.Loader.ID != 0:
		return false
	case c.Name == library.VirtualThread.Name:
		return m.Name == "yieldContinuation" || strings.HasPrefix(m.Name, "notifyJvmti")
	case c.Name == library.Continuation.Name:
		return m.Name == "yield" || m.Name == "yield0" || m.Name == "doYield"
	default:
		return c.Name == library.NativeEntryPoint.Name && m.Attributes == nil
	}
}

// inspect runs f on the stack of the thread in argument 1; see threads.Inspect.
func (c *call) inspect(f func(*vm.Stack) status) status {
	return c.inspectThread(c.Handle(c.thread(1)), f)
}

func (c *call) inspectThread(thread vm.Handle, f func(*vm.Stack) status) status {
	result := errThreadNotAlive
	threads.Inspect(c.Thread, thread, func(s *vm.Stack) {
		s.Frames = slices.DeleteFunc(s.Frames, func(a vm.Activation) bool { return isHidden(a.Method()) })
		result = f(s)
		runtime.KeepAlive(s) // it holds the slots of frozen frames
	})
	return result
}

// inspectFrame is inspect for one frame.
func (c *call) inspectFrame(depth int32, f func(*vm.Stack, *vm.Activation) status) status {
	if depth < 0 {
		return errIllegalArgument
	}
	return c.inspect(func(s *vm.Stack) status {
		if int(depth) >= len(s.Frames) {
			return errNoMoreFrames
		}
		return f(s, &s.Frames[depth])
	})
}

// changeFrame is inspectFrame for a frame with bytecode, of a thread that cannot leave it meanwhile.
func (c *call) changeFrame(depth int32, f func(*vm.Stack, *vm.Activation) status) status {
	if thread := c.thread(1); thread != c.Object && c.isAlive(thread) && !c.s.isSuspended(c.Thread, thread) {
		return errThreadNotSuspended
	}
	return c.inspectFrame(depth, func(s *vm.Stack, a *vm.Activation) status {
		if a.Method().IsNative() {
			return errOpaqueFrame
		}
		return f(s, a)
	})
}

// frameInfo is a jvmtiFrameInfo.
type frameInfo struct {
	method   mem.Addr
	location int64
}

func (s *Service) locate(t *vm.Thread, f *vm.Frame) frameInfo {
	info := frameInfo{mem.AddrOf(s.identityOf(t, f.Body)), int64(f.BCI)}
	if f.Method().Modifiers().Is(classfile.Native) {
		info.location = -1
	}
	return info
}

func (c *call) locateAll(frames []vm.Activation, most int) []frameInfo {
	list := make([]frameInfo, min(len(frames), most))
	for i := range list {
		list[i] = c.s.locate(c.Thread, &frames[i].Frame)
	}
	return list
}

func getFrameCount(c *call) status {
	return c.inspect(func(s *vm.Stack) status { return give(c, 2, int32(len(s.Frames))) })
}

func getFrameLocation(c *call) status {
	return c.inspectFrame(c.int(2), func(_ *vm.Stack, a *vm.Activation) status {
		info := c.s.locate(c.Thread, &a.Frame)
		give(c, 3, info.method)
		return give(c, 4, info.location)
	})
}

func getStackTrace(c *call) status {
	return c.inspect(func(s *vm.Stack) status {
		first, most := int(c.int(2)), int(c.int(3))
		switch {
		case most < 0 || first > 0 && first >= len(s.Frames) || first < -len(s.Frames):
			return errIllegalArgument
		case first < 0: // it counts from the oldest
			first += len(s.Frames)
		}
		return give(c, 5, int32(copy(mem.Slice[frameInfo](c.addr(4), most), c.locateAll(s.Frames[first:], most))))
	})
}

func getAllStackTraces(c *call) status {
	list := threads.Live(c.Thread)
	give(c, 3, int32(len(list)))
	return c.giveStackTraces(2, list, c.int(1))
}

func getThreadListStackTraces(c *call) status {
	if c.int(1) < 0 {
		return errIllegalArgument
	}
	return c.giveStackTraces(4, mem.Slice[vm.Handle](c.addr(2), int(c.int(1))), c.int(3))
}

// giveStackTraces stores one block at argument n: a jvmtiStackInfo for each thread, and then their
// frames. It stops one thread at a time.
func (c *call) giveStackTraces(n int, list []vm.Handle, most int32) status {
	type stackInfo struct {
		thread vm.Handle
		state  vm.Status
		frames mem.Addr
		count  int32
	}
	if most < 0 {
		return errIllegalArgument
	}
	infos := make([]stackInfo, len(list))
	var frames []frameInfo
	for i, thread := range list {
		if !c.IsA(thread.Ref(), library.Thread) {
			return errInvalidThread
		}
		infos[i] = stackInfo{thread: thread, state: c.stateOf(thread.Ref())}
		c.inspectThread(thread, func(s *vm.Stack) status {
			own := c.locateAll(s.Frames, int(most))
			infos[i].count, frames = int32(len(own)), append(frames, own...)
			return ok
		})
	}
	block := cArray(c.s, slices.Concat(mem.BytesOf(infos), mem.BytesOf(frames)))
	if block == 0 {
		return errOutOfMemory
	}
	at := block.Plus(mem.Size(len(infos)) * mem.SizeOf[stackInfo]())
	for i, info := range infos {
		mem.Slice[stackInfo](block, len(infos))[i].frames = at
		at = at.Plus(mem.Size(info.count) * mem.SizeOf[frameInfo]())
	}
	return give(c, n, block)
}

// ownedMonitor is a jvmtiMonitorStackDepthInfo.
type ownedMonitor struct {
	object vm.Handle
	depth  int32
}

// ownedMonitors lists each once, with the newest frame that has locked it.
func (c *call) ownedMonitors(s *vm.Stack) (list []ownedMonitor) {
	seen := map[heap.Ref]bool{s.BlockedOn: true}
	add := func(objects []heap.Ref, depth int) {
		for _, r := range objects {
			if !seen[r] {
				seen[r], list = true, append(list, ownedMonitor{c.Handle(r), int32(depth)})
			}
		}
	}
	for depth := range s.Frames {
		add(s.Frames[depth].Monitors, depth)
	}
	add(s.Unframed, -1)
	return list
}

func getOwnedMonitorDepths(c *call) status {
	return c.inspect(func(s *vm.Stack) status { return giveList(c, 2, c.ownedMonitors(s)) })
}

func getOwnedMonitors(c *call) status {
	return c.inspect(func(s *vm.Stack) status {
		var list []vm.Handle
		for _, m := range c.ownedMonitors(s) {
			list = append(list, m.object)
		}
		return giveList(c, 2, list)
	})
}

// contendingExcludesWait is the release from which a thread in Object.wait does not contend.
const contendingExcludesWait = 23

func getContendedMonitor(c *call) status {
	return c.inspect(func(s *vm.Stack) status {
		if s.Waiting && c.JDK.Release >= contendingExcludesWait {
			return give(c, 2, vm.Handle(0))
		}
		return give(c, 2, c.Handle(s.BlockedOn))
	})
}

// getMonitorUsage leaves out virtual threads, as JVMTI does.
func getMonitorUsage(c *call) status {
	var usage struct {
		owner             vm.Handle
		entries, entering int32
		enteringList      mem.Addr
		waiting           int32
		waitingList       mem.Addr
	}
	var entering, waiting []vm.Handle
	c.StopTheWorld(c.Thread, func(all []*vm.Thread) {
		for _, t := range all {
			switch object, inWait := t.BlockedOn(); {
			case t.CarriesVirtualThread():
			case object == c.ref(1) && inWait:
				waiting = append(waiting, c.Handle(t.Carrier))
			case object == c.ref(1):
				entering = append(entering, c.Handle(t.Carrier))
			case t.HoldsLock(c.ref(1)):
				usage.owner = c.Handle(t.Carrier)
				usage.entries = int32(len(slices.DeleteFunc(slices.Clone(t.Locks()), func(e vm.LockEntry) bool { return e.Object != c.ref(1) })))
			}
		}
	})
	if c.JDK.Release < contendingExcludesWait {
		entering = append(entering, waiting...)
	}
	usage.entering, usage.enteringList = int32(len(entering)), cArray(c.s, entering)
	usage.waiting, usage.waitingList = int32(len(waiting)), cArray(c.s, waiting)
	if usage.enteringList == 0 || usage.waitingList == 0 {
		return errOutOfMemory
	}
	return give(c, 2, usage)
}
