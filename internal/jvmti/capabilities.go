package jvmti

import "github.com/lungo-vm/lungo/internal/mem"

// capabilities is the first word of a jvmtiCapabilities. No bit of its second word has a meaning.
type capabilities = uint64

// The capabilities that Lungo has.
const (
	canTag                 capabilities = 1 << 0
	canWatchModification   capabilities = 1 << 1
	canWatchAccess         capabilities = 1 << 2
	canGetBytecodes        capabilities = 1 << 3
	canGetSynthetic        capabilities = 1 << 4
	canGetOwnedMonitors    capabilities = 1 << 5
	canGetContendedMonitor capabilities = 1 << 6
	canGetMonitorUsage     capabilities = 1 << 7
	canPopFrame            capabilities = 1 << 8
	canRedefine            capabilities = 1 << 9
	canSignal              capabilities = 1 << 10
	canGetSourceFileName   capabilities = 1 << 11
	canGetLineNumbers      capabilities = 1 << 12
	canGetDebugExtension   capabilities = 1 << 13
	canAccessLocals        capabilities = 1 << 14
	canKeepMethodOrder     capabilities = 1 << 15
	canStep                capabilities = 1 << 16
	canFollowExceptions    capabilities = 1 << 17
	canAwaitFramePop       capabilities = 1 << 18
	canBreak               capabilities = 1 << 19
	canSuspend             capabilities = 1 << 20
	canRedefineAny         capabilities = 1 << 21
	canTimeCurrentThread   capabilities = 1 << 22
	canTimeThreads         capabilities = 1 << 23
	canFollowEntry         capabilities = 1 << 24
	canFollowExit          capabilities = 1 << 25
	canHookAllClasses      capabilities = 1 << 26
	canFollowMonitors      capabilities = 1 << 28
	canFollowCollections   capabilities = 1 << 31
	canFollowFreeing       capabilities = 1 << 32
	canReturnEarly         capabilities = 1 << 33
	canGetMonitorDepths    capabilities = 1 << 34
	canGetConstantPool     capabilities = 1 << 35
	canPrefixNatives       capabilities = 1 << 36
	canRetransform         capabilities = 1 << 37
	canRetransformAny      capabilities = 1 << 38
	canFollowVirtual       capabilities = 1 << 44

	// forDebugging are those that take vm.VM.StartDebugging.
	forDebugging = canWatchModification | canWatchAccess | canPopFrame | canAccessLocals | canStep | canFollowExceptions |
		canAwaitFramePop | canBreak | canFollowEntry | canFollowExit | canReturnEarly
	atAnyTime = canTag | canGetBytecodes | canGetSynthetic | canGetOwnedMonitors | canGetContendedMonitor | canGetMonitorUsage |
		canRedefine | canSignal | canGetSourceFileName | canGetLineNumbers | canGetDebugExtension | canKeepMethodOrder | canSuspend |
		canRedefineAny | canTimeCurrentThread | canTimeThreads | canHookAllClasses | canFollowMonitors | canFollowCollections |
		canFollowFreeing | canGetMonitorDepths | canGetConstantPool | canPrefixNatives | canRetransform | canRetransformAny
)

// virtualThreadsSince is the first supported release that has them.
const virtualThreadsSince = 21

// potential returns what an environment can get now. What changes how code runs can be had later
// only if an agent has asked for it at the start.
func (s *Service) potential() capabilities {
	can, loading := atAnyTime, s.phase.Load() == onLoad
	if loading || s.vm.Debugging {
		can |= forDebugging
	}
	if (loading || s.vm.FollowsVirtual) && s.vm.JDK.Release >= virtualThreadsSince {
		can |= canFollowVirtual
	}
	return can
}

func getPotentialCapabilities(c *call) status { return give(c, 1, [2]capabilities{c.s.potential()}) }

func getCapabilities(c *call) status { return give(c, 1, [2]capabilities{c.env.capabilities.Load()}) }

func addCapabilities(c *call) status {
	wanted := *mem.At[capabilities](c.addr(1))
	if wanted&^c.s.potential() != 0 {
		return errNotAvailable
	}
	if c.env.capabilities.Or(wanted); c.s.phase.Load() != onLoad {
		return ok
	}
	if wanted&forDebugging != 0 {
		c.StartDebugging()
	}
	c.FollowsVirtual = c.FollowsVirtual || wanted&(forDebugging|canFollowVirtual) != 0
	return ok
}

func relinquishCapabilities(c *call) status {
	c.env.capabilities.And(^*mem.At[capabilities](c.addr(1)))
	return ok
}
