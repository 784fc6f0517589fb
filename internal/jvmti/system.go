package jvmti

import (
	"math/bits"

	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/natives/lang"
)

func allocate(c *call) status {
	switch size := int64(c.args.Integers[1]); {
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

func getLocationFormat(c *call) status {
	const bytecodeIndex int32 = 1
	return give(c, 1, bytecodeIndex)
}

func getSystemProperties(c *call) status {
	var names []mem.Addr
	for list, seen := lang.Properties(c.VM), map[string]bool{}; len(list) > 0; list = list[2:] {
		if !seen[list[0]] {
			seen[list[0]], names = true, append(names, c.s.cString(list[0]))
		}
	}
	return giveList(c, 1, names)
}
