package jvmti

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/heap"
	"github.com/lungo-vm/lungo/internal/jni"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/natives/threads"
	"github.com/lungo-vm/lungo/internal/vm"
)

func getCurrentThread(c *call) status { return give(c, 1, c.Handle(c.Object)) }
func getAllThreads(c *call) status    { return giveList(c, 1, threads.Live(c.Thread)) }

func (c *call) isVirtual(thread heap.Ref) bool { return c.IsA(thread, library.VirtualThread) }
func (c *call) isAlive(thread heap.Ref) bool   { return threads.StatusOf(c.Thread, thread).IsAlive() }

func (c *call) textOf(s heap.Ref) mem.Addr {
	if s == 0 {
		return 0
	}
	return c.s.cString(c.ModifiedUTF8(s))
}

func getThreadState(c *call) status { return give(c, 2, c.stateOf(c.thread(1))) }

func (c *call) stateOf(thread heap.Ref) vm.Status {
	const suspended, interrupted = 0x100000, 0x200000
	state := threads.StatusOf(c.Thread, thread)
	if state.IsAlive() && c.s.isSuspended(c.Thread, thread) {
		state |= suspended
	}
	if state.IsAlive() && c.GetBool(thread, library.ThreadInterrupted) {
		state |= interrupted
	}
	return state
}

func getThreadInfo(c *call) status {
	type threadInfo struct {
		name          mem.Addr
		priority      int32
		daemon        bool
		group, loader vm.Handle
	}
	thread := c.thread(1)
	info := threadInfo{name: c.textOf(c.GetRef(thread, library.ThreadName)), loader: c.Handle(c.GetRef(thread, library.ThreadContextLoader))}
	if c.isVirtual(thread) {
		info.priority, info.daemon = threads.NormalPriority, true
		if constants := c.Loaded(library.ThreadConstants); constants != nil {
			info.group = c.Handle(c.GetRef(heap.MirrorOf(constants), library.VirtualThreadGroup))
		}
	} else if holder, _ := c.PlatformField(thread, library.ThreadPriority); holder != 0 {
		info.priority, info.daemon = c.GetInt(c.PlatformField(thread, library.ThreadPriority)), c.GetBool(c.PlatformField(thread, library.ThreadDaemon))
		info.group = c.Handle(c.GetRef(c.PlatformField(thread, library.ThreadGroupOf)))
	}
	if threads.StatusOf(c.Thread, thread) == vm.StatusTerminated {
		info.group = 0
	}
	return give(c, 2, info)
}

func stopThread(c *call) status {
	thread := c.Handle(c.thread(1))
	switch virtual := c.isVirtual(thread.Ref()); {
	case !c.isAlive(thread.Ref()):
		return errThreadNotAlive
	case !c.IsA(c.ref(2), library.Throwable):
		return errInvalidObject
	case virtual && thread.Ref() != c.Object && !c.s.isSuspended(c.Thread, thread.Ref()):
		return errThreadNotSuspended
	}
	return c.inspect(func(s *vm.Stack) status {
		if s.Runner == nil {
			return errOpaqueFrame
		}
		threads.Stop(s.Runner, c.ref(2))
		return ok
	})
}

func interruptThread(c *call) status {
	switch thread := c.thread(1); {
	case !c.isAlive(thread):
		return errThreadNotAlive
	case c.isVirtual(thread):
		_, err := c.Call(library.ThreadInterrupt, c.Handle(thread))
		return c.outcome(err, errInternal)
	default:
		threads.Interrupt(c.Thread, thread)
		return ok
	}
}

func runAgentThread(c *call) status {
	const lowest, highest = 1, 10
	s, e, f, argument, priority := c.s, c.env, c.addr(2), c.args.Integers[3], c.int(4)
	switch {
	case c.isVirtual(c.thread(1)):
		return errUnsupportedOperation
	case threads.StatusOf(c.Thread, c.thread(1)) != vm.StatusNew:
		return errInvalidThread
	case priority < lowest || priority > highest:
		return errInvalidPriority
	}
	return c.outcome(threads.StartAgent(c.Thread, c.handle(1), priority, func(t *vm.Thread) error {
		s.jni.Run(t, f, uint64(e.address), jni.EnvOf(t), argument)
		return nil
	}), errInternal)
}

func getTopThreadGroups(c *call) status {
	return giveList(c, 1, []vm.Handle{c.Handle(threads.SystemGroup(c.Thread))})
}

func getThreadGroupInfo(c *call) status {
	type groupInfo struct {
		parent      vm.Handle
		name        mem.Addr
		maxPriority int32
		daemon      bool
	}
	g := c.ref(1)
	return give(c, 2, groupInfo{
		c.Handle(c.GetRef(g, library.GroupParent)), c.textOf(c.GetRef(g, library.GroupName)),
		c.GetInt(g, library.GroupMaxPriority), c.GetBool(g, library.GroupDaemon),
	})
}

func getThreadGroupChildren(c *call) status {
	members := slices.DeleteFunc(threads.Live(c.Thread), func(thread vm.Handle) bool {
		return c.GetRef(c.PlatformField(thread.Ref(), library.ThreadGroupOf)) != c.ref(1)
	})
	array := c.GetRef(c.ref(1), library.GroupSubgroups)
	if c.HasMethod(library.GroupListSubgroups) {
		result, err := c.Call(library.GroupListSubgroups, c.handle(1))
		if err != nil {
			return c.outcome(err, errInternal)
		}
		array = result.Ref()
	}
	var groups []vm.Handle
	if array != 0 {
		groups = c.handles(slices.DeleteFunc(slices.Clone(heap.Elements[heap.Ref](array)), func(g heap.Ref) bool { return g == 0 }))
	}
	if problem := giveList(c, 2, members); problem != ok {
		return problem
	}
	return giveList(c, 4, groups)
}

func getCurrentThreadCPUTime(c *call) status {
	if c.isVirtual(c.Object) {
		return errUnsupportedOperation
	}
	return give(c, 1, machine.ThreadCPUTime(c.ID))
}

func getThreadCPUTime(c *call) status {
	if c.isVirtual(c.thread(1)) {
		return errUnsupportedOperation
	}
	return c.inspect(func(s *vm.Stack) status { return give(c, 2, machine.ThreadCPUTime(s.Runner.ID)) })
}
