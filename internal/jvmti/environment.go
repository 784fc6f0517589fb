package jvmti

import (
	"slices"
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/jni"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// capabilities is the first word of a jvmtiCapabilities. No bit of its second word has a meaning.
type capabilities = uint64

// The capabilities that Lungo has.
const (
	canGetBytecodes      capabilities = 1 << 3
	canRedefine          capabilities = 1 << 9
	canGetSourceFileName capabilities = 1 << 11
	canGetLineNumbers    capabilities = 1 << 12
	canKeepMethodOrder   capabilities = 1 << 15
	canRedefineAny       capabilities = 1 << 21
	canHookAllClasses    capabilities = 1 << 26
	canRetransform       capabilities = 1 << 37
	canRetransformAny    capabilities = 1 << 38

	potential = canGetBytecodes | canRedefine | canGetSourceFileName | canGetLineNumbers | canKeepMethodOrder |
		canRedefineAny | canHookAllClasses | canRetransform | canRetransformAny
)

// environment is one agent's connection.
type environment struct {
	address      mem.Addr
	capabilities atomic.Uint64
	storage      atomic.Uint64
	disposed     atomic.Bool
	callbacks    [eventCount]atomic.Uintptr
	enabled      atomic.Uint64 // a bit for each event that is sent for all threads

	// These are by the ID of a java.lang.Thread.
	threadStorage map[int64]uint64
	threadEvents  map[int64]uint64
}

func (e *environment) can(c capabilities) bool { return e.capabilities.Load()&c == c }

func (s *Service) all() []*environment {
	if list := s.environments.Load(); list != nil {
		return *list
	}
	return nil
}

const interfaceJVMTI = 0x30000000

func versionOf(v *vm.VM) int32 { return interfaceJVMTI | int32(v.JDK.Release)<<16 }

// newEnvironment returns 0 if the version is not one of JVMTI that the JDK has.
func (s *Service) newEnvironment(t *vm.Thread, version int32) mem.Addr {
	if version < interfaceJVMTI|1<<16 || version&^0xffff > versionOf(t.VM) {
		return 0
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.table == 0 {
		var addresses []mem.Addr
		for _, f := range functionTable()[1:] {
			addresses = append(addresses, s.jni.Export(int32(errUnattachedThread), func(t *vm.Thread, args *jni.Arguments) int32 {
				return int32(s.serve(t, &f, args))
			}))
		}
		if slices.Contains(addresses, 0) {
			return 0
		}
		s.table = cArray(s, addresses)
	}
	e := &environment{address: cArray(s, []mem.Addr{s.table}), threadStorage: map[int64]uint64{}, threadEvents: map[int64]uint64{}}
	if s.table == 0 || e.address == 0 {
		return 0
	}
	list := append(s.all(), e)
	s.environments.Store(&list)
	t.SetAgents(s)
	return e.address
}

func disposeEnvironment(c *call) status {
	c.env.disposed.Store(true)
	return ok
}

func getPotentialCapabilities(c *call) status { return give(c, 1, [2]capabilities{potential}) }
func getCapabilities(c *call) status {
	return give(c, 1, [2]capabilities{c.env.capabilities.Load()})
}

func addCapabilities(c *call) status {
	wanted := *mem.At[capabilities](c.addr(1))
	if wanted&^potential != 0 {
		return errNotAvailable
	}
	c.env.capabilities.Or(wanted)
	return ok
}

func relinquishCapabilities(c *call) status {
	c.env.capabilities.And(^*mem.At[capabilities](c.addr(1)))
	return ok
}

func getEnvironmentStorage(c *call) status { return give(c, 1, c.env.storage.Load()) }

func setEnvironmentStorage(c *call) status {
	c.env.storage.Store(c.args[1])
	return ok
}

func getThreadStorage(c *call) status {
	c.s.mu.Lock()
	defer c.s.mu.Unlock()
	return give(c, 2, c.env.threadStorage[threadID(c.Thread, c.thread(1))])
}

func setThreadStorage(c *call) status {
	c.s.mu.Lock()
	defer c.s.mu.Unlock()
	store(c.env.threadStorage, threadID(c.Thread, c.thread(1)), c.args[2])
	return ok
}

// store keeps no entry for 0.
func store(m map[int64]uint64, key int64, value uint64) {
	if m[key] = value; value == 0 {
		delete(m, key)
	}
}
