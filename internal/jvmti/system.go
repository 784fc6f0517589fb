package jvmti

import (
	"math/bits"
	"slices"

	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/natives/lang"
	"github.com/lungo-vm/lungo/internal/natives/threads"
	"github.com/lungo-vm/lungo/internal/vm"
)

func allocate(c *call) status {
	switch size := int64(c.args[1]); {
	case size < 0:
		return errIllegalArgument
	case size == 0:
		return give(c, 2, mem.Addr(0))
	default:
		return c.giveMemory(2, c.s.jni.Allocate(mem.Size(size)))
	}
}

func deallocate(c *call) status {
	c.s.jni.Free(c.addr(1))
	return ok
}

func getVersionNumber(c *call) status { return give(c, 1, versionOf(c.VM)) }
func getTime(c *call) status          { return give(c, 1, machine.MonotonicNanos()) }
func getExtensions(c *call) status    { return giveList[mem.Addr](c, 1, nil) }

func getPhase(c *call) status {
	return give(c, 1, [...]int32{1, 2, 6, 4, 8}[bits.TrailingZeros32(c.s.phase.Load())])
}

func getSystemProperty(c *call) status {
	for list := lang.Properties(c.VM); len(list) > 0; list = list[:len(list)-2] {
		if list[len(list)-2] == c.text(1) {
			return c.giveMemory(2, c.s.cString(list[len(list)-1]))
		}
	}
	return errNotAvailable
}

func setSystemProperty(c *call) status {
	if c.addr(2) != 0 { // NULL only asks whether it can be set
		c.Options.SetProperty(c.text(1), c.text(2))
	}
	return ok
}

func forceGarbageCollection(c *call) status {
	c.Collect("JvmtiEnv ForceGarbageCollection")
	return ok
}

func getCurrentThread(c *call) status { return give(c, 1, c.Handle(c.Object)) }
func getAllThreads(c *call) status    { return giveList(c, 1, threads.Live(c.Thread)) }

// frameInfo is a jvmtiFrameInfo.
type frameInfo struct {
	method   mem.Addr
	location int64
}

// frames returns those of the thread in argument 1, newest first. A virtual thread has some only
// while it is mounted.
func (c *call) frames() (list []frameInfo, result status) {
	read := func(t *vm.Thread) {
		for f := range t.Frames() {
			info := frameInfo{mem.AddrOf(f.Method()), int64(f.BCI)}
			if f.Method().IsNative() {
				info.location = -1
			}
			list = append(list, info)
		}
	}
	if c.thread(1) == c.Object {
		read(c.Thread)
		return list, ok
	}
	result = errThreadNotAlive
	c.StopTheWorld(c.Thread, func(all []*vm.Thread) {
		if n := slices.IndexFunc(all, func(t *vm.Thread) bool { return t.Object == c.ref(1) || t.Carrier == c.ref(1) }); n >= 0 {
			read(all[n])
			result = ok
		}
	})
	return list, result
}

func getFrameCount(c *call) status {
	list, result := c.frames()
	give(c, 2, int32(len(list)))
	return result
}

func getStackTrace(c *call) status {
	list, result := c.frames()
	first, most := int(c.int(2)), int(c.int(3))
	switch {
	case result != ok:
		return result
	case most < 0 || first > 0 && first >= len(list) || first < -len(list):
		return errIllegalArgument
	case first < 0: // it counts from the oldest
		first += len(list)
	}
	return give(c, 5, int32(copy(mem.Slice[frameInfo](c.addr(4), most), list[first:])))
}
