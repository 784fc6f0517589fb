// Package diag is the VM's side of the JDK's diagnostic tools, and of lungoctl.
//
//	counters.go    what jps and jstat read, in the format of package perfdata
//	listener.go    the operations of the attach socket (package attach), behind jstack, jmap and jinfo
//	commands.go    the one table of commands, which serves jcmd and the DiagnosticCommand MBean
//	natives.go     the library's ways in: Perf, that MBean and HotSpotDiagnosticMXBean
//	status.go, frames.go, profile.go    Lungo's own commands, in the formats of package wire
//
// A run that no tool looks at pays for one timer at its start. Start reading at commands.go.
package diag

import (
	"fmt"
	"os"
	"sync"
	"syscall"

	"github.com/lungo-vm/lungo/internal/diag/attach"
	"github.com/lungo-vm/lungo/internal/diag/perfdata"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/natives/threads"
	"github.com/lungo-vm/lungo/internal/vm"
)

// Service implements vm.Diagnostics.
type Service struct {
	vm *vm.VM
	// started is closed when the library is ready to run commands.
	started chan struct{}
	sampler sampler
	// listening guards requests, which is nil until the Attach Listener has started.
	listening vm.Mutex
	requests  chan *attach.Request

	// mu guards what the process has in /tmp, and the counters of other processes that it has mapped.
	mu       sync.Mutex
	exiting  bool
	file     *perfdata.File
	listener *attach.Listener
	mapped   [][]byte
}

// New returns the diagnostics of a VM that has a collector.
func New(v *vm.VM) *Service {
	s := &Service{vm: v, started: make(chan struct{})}
	v.AtExit(s.cleanUp)
	return s
}

func serviceOf(t *vm.Thread) *Service { return t.Diagnostics.(*Service) }

// Start is the last step of start-up.
func Start(t *vm.Thread) error {
	s, o := serviceOf(t), t.Options
	s.startSampling()
	close(s.started)
	if s.listensFromStart() {
		s.listen(t)
	}
	if o.ManagementAgent {
		_, err := callAgent(t, library.AgentStart)
		return err
	}
	return nil
}

// listensFromStart is true under -Xrs too, where a tool's SIGQUIT would end the process.
func (s *Service) listensFromStart() bool {
	o := s.vm.Options
	return !o.DisableAttachMechanism && (o.StartAttachListener || o.ReduceSignalUsage)
}

func (s *Service) cleanUp() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.exiting = true; s.file != nil {
		_ = s.file.Remove() // a later VM removes what stays
	}
	if s.listener != nil {
		s.listener.Close()
	}
}

// Quit implements vm.Diagnostics.
func (s *Service) Quit(t *vm.Thread) {
	if !t.Options.DisableAttachMechanism && attach.IsRequested(perfdata.Temp) {
		t.Blocking(func() { <-s.started })
		s.listen(t)
	} else {
		printDump(t)
	}
}

func printDump(t *vm.Thread) {
	text := fmt.Appendf(threads.Dump(t, false), "Heap\n%s\n", heapSummary(t))
	t.Blocking(func() {
		for len(text) > 0 {
			n, err := syscall.Write(syscall.Stdout, text) // os.Stdout would end the process at a broken pipe
			if err != nil {
				return
			}
			text = text[n:]
		}
	})
}

func (s *Service) warn(format string, args ...any) {
	if s.vm.Options.PrintWarnings {
		fmt.Fprintf(os.Stderr, "Lungo warning: "+format+"\n", args...)
	}
}
