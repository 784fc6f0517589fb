package jvmti

import (
	"slices"
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jni"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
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

	requests
	tags     tagTable
	prefixes []string // of native methods, in the order in which they are put on
}

// eventsOf returns the events that are enabled for a Thread. The caller holds Service.mu.
func (e *environment) eventsOf(id int64) uint64 { return e.enabled.Load() | e.threadEvents[id] }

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
	e := &environment{address: cArray(s, []mem.Addr{s.table}), tags: tagTable{}}
	if s.table == 0 || e.address == 0 {
		return 0
	}
	list := append(s.all(), e)
	s.environments.Store(&list)
	t.SetAgents(s)
	return e.address
}

func disposeEnvironment(c *call) status {
	s, e := c.s, c.env
	e.disposed.Store(true)
	s.mu.Lock()
	list := slices.DeleteFunc(slices.Clone(s.all()), func(other *environment) bool { return other == e })
	s.environments.Store(&list)
	for hash := range e.tags {
		e.tags.remove(c.VM, hash, func(tagged) bool { return true })
	}
	hadTraps := len(e.breakpoints)+len(e.watches)+len(e.framePops) > 0
	s.mu.Unlock()
	if hadTraps {
		s.updateTraps(c.Thread, func(body *class.Body) bool { return body.Trapped })
	}
	return ok
}

func getEnvironmentStorage(c *call) status { return give(c, 1, c.env.storage.Load()) }

func setEnvironmentStorage(c *call) status {
	c.env.storage.Store(c.args.Integers[1])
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
	store(&c.env.threadStorage, threadID(c.Thread, c.thread(1)), c.args.Integers[2])
	return ok
}

// store makes the map if need be, and keeps no entry for a zero value.
func store[K, V comparable](m *map[K]V, key K, value V) {
	switch {
	case value == *new(V):
		delete(*m, key)
	case *m == nil:
		*m = map[K]V{key: value}
	default:
		(*m)[key] = value
	}
}
