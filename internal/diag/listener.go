package diag

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/lungo-vm/lungo/internal/diag/attach"
	"github.com/lungo-vm/lungo/internal/diag/perfdata"
	"github.com/lungo-vm/lungo/internal/diag/wire"
	"github.com/lungo-vm/lungo/internal/flags"
	"github.com/lungo-vm/lungo/internal/library"
	"github.com/lungo-vm/lungo/internal/natives/threads"
	"github.com/lungo-vm/lungo/internal/vm"
)

const listenerPriority = 9

func socketPath() string { return attach.SocketPath(perfdata.Temp, os.Getpid()) }

// listen makes sure that there is a socket, and a thread to serve it.
func (s *Service) listen(t *vm.Thread) {
	s.listening.Lock(t)
	defer s.listening.Unlock()
	if s.requests == nil {
		requests := make(chan *attach.Request)
		if err := threads.StartDaemon(t, "Attach Listener", listenerPriority, func(t *vm.Thread) error { return serve(t, requests) }); err != nil {
			s.warn("tools cannot attach: %s", explain(t, err))
			return
		}
		s.requests = requests
	}
	t.Blocking(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.exiting || s.listener != nil && s.listener.IsReachable() {
			return
		}
		if s.listener != nil {
			s.listener.Close()
		}
		var err error
		if s.listener, err = attach.Listen(socketPath(), s.requests); err != nil {
			s.warn("tools cannot attach: %v", err)
		}
	})
}

// removeStaleSocket removes what a killed process of the same number has left, for a tool that finds
// a socket sends no signal. The caller holds mu.
func (s *Service) removeStaleSocket() {
	if s.listener == nil && !s.vm.Options.DisableAttachMechanism {
		_ = syscall.Unlink(socketPath()) // there is hardly ever one
	}
}

// serve answers requests in turn, but lets others pass one that is sure to take long.
func serve(t *vm.Thread, requests <-chan *attach.Request) error {
	for mark := t.Mark(); ; t.Release(mark) {
		var r *attach.Request
		t.Blocking(func() { r = <-requests })
		if !strings.HasPrefix(strings.TrimSpace(r.Arg(0)), wire.ProfileCommand) {
			answer(t, r)
		} else if err := threads.StartDaemon(t, "Profiler", listenerPriority, func(t *vm.Thread) error {
			answer(t, r)
			return nil
		}); err != nil {
			r.Reply(attach.Failed, fmt.Appendln(nil, explain(t, err)))
		}
	}
}

func answer(t *vm.Thread, r *attach.Request) {
	c, status := &call{t: t, request: r}, attach.OK
	if err := c.operate(r); err != nil {
		status = attach.Failed
		c.printf("%s\n", explain(t, err))
	}
	r.Reply(status, c.out.Bytes())
}

// explain returns the text of an error, and takes an exception off the thread.
func explain(t *vm.Thread, err error) string {
	text := err.Error()
	t.Catch()
	return text
}

// operate runs an operation of the attach protocol. Those other than jcmd are older than it.
func (c *call) operate(r *attach.Request) error {
	switch r.Name {
	case "jcmd":
		return c.execute(r.Arg(0))
	case "properties":
		return c.printResult(library.SerializeProperties)
	case "agentProperties":
		return c.printResult(library.SerializeAgentProperties)
	case "datadump":
		printDump(c.t)
		return nil
	case "threaddump":
		c.out.Write(threads.Dump(c.t, strings.Contains(r.Arg(0), "l")))
		return nil
	case "inspectheap":
		return c.inspectHeap(r.Arg(0), r.Arg(1))
	case "dumpheap":
		level, err := strconv.ParseInt(cmp.Or(r.Arg(2), "0"), 10, 32)
		if err != nil {
			return fmt.Errorf("Invalid compress level: [%s]", r.Arg(2)) //nolint:staticcheck // HotSpot's words.
		}
		c.reportDump(r.Arg(0), r.Arg(1) != "-all", level)
		return nil
	case "printflag":
		if s, ok := c.t.Options.Setting(r.Arg(0)); ok {
			c.printf("%s\n", flagText(s))
		} else {
			c.printf("no such flag '%s'\n", r.Arg(0))
		}
		return nil
	case "setflag":
		if s, ok := c.t.Options.Setting(r.Arg(0)); ok && !s.Writeable {
			return fmt.Errorf("flag '%s' cannot be changed", s.Name)
		}
		return c.setFlag(r.Arg(0), r.Arg(1))
	case "load":
		return c.loadAgent(flags.Agent{Library: r.Arg(0), IsPath: r.Arg(1) == "true", Options: r.Arg(2)})
	default:
		return fmt.Errorf("Operation %s not recognized!", r.Name) //nolint:staticcheck // HotSpot's words.
	}
}

// inspectHeap prints the histogram, or puts it in a new file.
func (c *call) inspectHeap(which, path string) error {
	if err := c.histogram(which != "-all"); err != nil || path == "" {
		return err
	}
	text := bytes.Clone(c.out.Bytes())
	c.out.Reset()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	c.printf("Heap inspection file created: %s\n", path)
	return nil
}
