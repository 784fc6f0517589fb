// Package jvmti is the JVM Tool Interface. The JDK's own libinstrument builds java.lang.instrument
// on it, and its libjdwp the protocol of debuggers.
//
// C sees what it does in package jni, and a jvmtiEnv is a word that leads to the table of functions.
// A function without a row returns JVMTI_ERROR_NOT_AVAILABLE, and no environment can get the
// capability that it would need. Nothing is built, and the VM tells of nothing, until C first asks
// for an environment.
//
// Service.mu is never held across a safepoint. Start reading at table.go, then events.go.
// For debugging, read vm.Debugger, then traps.go, suspend.go and execution.go.
package jvmti

import (
	"errors"
	"fmt"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/jni"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/machine"
	"github.com/lungo-vm/lungo/internal/mem"
	"github.com/lungo-vm/lungo/internal/vm"
)

// phase is a set of the stages in the life of a VM.
type phase = uint32

const (
	onLoad phase = 1 << iota
	primordial
	start
	live
	dead

	started = start | live
)

// Service implements vm.Agents.
type Service struct {
	vm    *vm.VM
	jni   *jni.Interface
	phase atomic.Uint32
	dying atomic.Bool
	// environments is in the order of creation. Elements below the length never change.
	environments atomic.Pointer[[]*environment]
	// wanted has a bit for each event that some environment may have enabled for some thread.
	wanted atomic.Uint64

	mu       sync.Mutex // guards the rest, and the environments' maps
	table    mem.Addr
	unloads  []mem.Addr // the agents' Agent_OnUnload
	monitors map[uint64]*rawMonitor
	made     uint64 // monitors so far

	suspended suspensions
	resumed   sync.Cond
	bodies    map[*class.Body]*bodyState // all that have bytecode, while debugging
	obsolete  map[*class.Body]*class.Method
	collected chan struct{} // nil until the first tag
}

// Install gives a VM its tool interface.
func Install(v *vm.VM, c *jni.Interface) {
	s := &Service{vm: v, jni: c}
	s.resumed.L = &s.mu
	v.OnUnload(s.unload)
	s.phase.Store(onLoad)
	v.Tools, c.ToolEnvironment, c.Unprefixed = s, s.newEnvironment, s.unprefixed
}

// Of returns the tool interface of a thread's VM.
func Of(t *vm.Thread) *Service { return t.Tools.(*Service) }

// LoadAgents is the first step of start-up. It loads the agents that the options name.
func LoadAgents(t *vm.Thread) error {
	s := Of(t)
	for _, a := range t.Options.Agents {
		if status, err := s.load(t, a, "Agent_OnLoad"); err != nil {
			return err
		} else if status != 0 {
			return fmt.Errorf("agent library failed to init: %s", a.Library)
		}
	}
	s.phase.Store(primordial)
	return nil
}

// Start is the step of start-up that follows the module system's.
func Start(t *vm.Thread) error {
	s := Of(t)
	s.phase.Store(start)
	s.post(t, vmStart)
	return nil
}

// GoLive is the step of start-up at which the library is ready. Java agents run their premain in it.
func GoLive(t *vm.Thread) error {
	s := Of(t)
	s.phase.Store(live)
	s.post(t, vmInit, uint64(t.Handle(t.Object)))
	s.ThreadStarted(t)
	return nil
}

// Attach loads an agent into the running VM, and returns what its Agent_OnAttach does.
func (s *Service) Attach(t *vm.Thread, a flags.Agent) (int32, error) {
	switch {
	case !t.Options.EnableDynamicAgentLoading:
		//nolint:staticcheck // HotSpot's words.
		return 0, errors.New("Dynamic agent loading is not enabled. Use -XX:+EnableDynamicAgentLoading to launch target VM.")
	case a.IsJava():
		name, err := t.Keep(t.NewString(library.InstrumentModule))
		if err == nil {
			_, err = t.Call(library.LoadModule, name)
		}
		if err != nil {
			return 0, err
		}
	}
	defer t.Catch()
	return s.load(t, a, "Agent_OnAttach")
}

func (s *Service) load(t *vm.Thread, a flags.Agent, entry string) (int32, error) {
	paths := []string{a.Library}
	if file := "lib" + a.Library + ".so"; !a.IsPath {
		paths = []string{filepath.Join(t.JDK.LibDir(), file), file}
	}
	find, err := s.jni.Open(t, paths[0])
	if err != nil && len(paths) > 1 {
		find, err = s.jni.Open(t, paths[1])
	}
	if err != nil {
		return 0, fmt.Errorf("Could not find agent library %s, with error: %w", a.Library, err) //nolint:staticcheck // HotSpot's words.
	}
	function := find(t, entry)
	if function == 0 {
		return 0, fmt.Errorf("Could not find %s function in the agent library: %s", entry, a.Library) //nolint:staticcheck // HotSpot's words.
	}
	var options mem.Addr // never freed, since agents keep it
	if a.Options != "" {
		options = s.cString(a.Options)
	}
	status := int32(s.jni.Run(t, function, s.jni.JavaVM(), uint64(options), 0))
	machine.MoveHandlersToSignalStack()
	if unload := find(t, "Agent_OnUnload"); unload != 0 && status == 0 {
		t.SetAgents(s)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.unloads = append(s.unloads, unload)
	}
	return status, nil
}

// cString returns a copy that C may free, or 0 if there is no memory.
func (s *Service) cString(text string) mem.Addr { return cArray(s, append([]byte(text), 0)) }

// cArray is cString for any elements.
func cArray[T any](s *Service, elements []T) mem.Addr {
	a := s.jni.Allocate(mem.Size(max(len(elements), 1)) * mem.SizeOf[T]())
	if a != 0 {
		copy(mem.Slice[T](a, len(elements)), elements)
	}
	return a
}
