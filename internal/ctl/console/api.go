package console

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/lungo-vm/lungo/internal/ctl/flame"
	"github.com/lungo-vm/lungo/internal/ctl/hprof"
	"github.com/lungo-vm/lungo/internal/ctl/process"
	"github.com/lungo-vm/lungo/internal/ctl/retain"
	"github.com/lungo-vm/lungo/internal/ctl/stacks"
)

// rows is the most entries of a list that the page gets.
const rows = 50

var errNoDump = errors.New("no heap has been dumped yet")

// addAPI adds what page/api.js calls. All that changes or slows a VM is a POST.
func (s *Server) addAPI(mux *http.ServeMux) {
	handle := func(pattern string, answer func(*http.Request) (any, error)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			value, err := answer(r)
			if err != nil {
				http.Error(w, err.Error(), http.StatusUnprocessableEntity)
				return
			}
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(value) // it fails only if the page has gone
		})
	}
	handleVM := func(method, path string, answer func(*http.Request, *process.VM) (any, error)) {
		handle(method+" /api/vm/{pid}/"+path, func(r *http.Request) (any, error) {
			pid, _ := strconv.Atoi(r.PathValue("pid"))
			if s.file != "" || s.vm != nil && s.vm.PID != pid {
				return nil, fmt.Errorf("this console was not opened on process %d", pid)
			}
			vm, err := process.Find(pid)
			if err != nil {
				return nil, err
			}
			return answer(r, vm)
		})
	}
	handle("GET /api/sources", s.sources)
	handle("GET /api/progress", func(*http.Request) (any, error) { return s.progress.Load(), nil })
	handle("GET /api/heap", s.report)
	handle("GET /api/heap/node", s.node)
	mux.HandleFunc("GET /api/heap/heap.hprof", s.download)
	handleVM("GET", "status", func(r *http.Request, vm *process.VM) (any, error) { return vm.Status(r.Context()) })
	handleVM("GET", "strings", func(r *http.Request, vm *process.VM) (any, error) { return vm.Strings(r.Context()) })
	handleVM("GET", "threads", s.threads)
	handleVM("GET", "frames/{thread}", frames)
	handleVM("POST", "collect", func(r *http.Request, vm *process.VM) (any, error) { return nil, vm.Collect(r.Context()) })
	handleVM("POST", "dump", s.dump)
	handleVM("POST", "profile", profile)
}

func (s *Server) sources(*http.Request) (any, error) {
	var vms []*process.VM
	if s.vm != nil {
		vms = append(vms, s.vm)
	} else if s.file == "" {
		vms = process.All()
	}
	return map[string]any{"vms": process.Summaries(vms), "file": s.file, "fixed": s.vm != nil}, nil
}

func (s *Server) threads(r *http.Request, vm *process.VM) (any, error) {
	// The page asks often, so the owners of synchronizers are found only when they explain a deadlock.
	dump, err := stacks.Take(r.Context(), vm, false)
	if err == nil && dump.Deadlocked {
		dump, err = stacks.Take(r.Context(), vm, true)
	}
	if err != nil {
		return nil, err
	}
	s.metersMu.Lock()
	defer s.metersMu.Unlock()
	if s.meters[vm.PID] == nil {
		s.meters[vm.PID] = &stacks.Meter{VM: vm}
	}
	loads, err := s.meters[vm.PID].Read(dump)
	return map[string]any{"deadlocks": dump.Deadlocks, "threads": dump.Threads, "loads": loads}, err
}

func frames(r *http.Request, vm *process.VM) (any, error) {
	thread, err := strconv.ParseInt(r.PathValue("thread"), 10, 64)
	if err != nil {
		return nil, err
	}
	return vm.Frames(r.Context(), thread)
}

func profile(r *http.Request, vm *process.VM) (any, error) {
	seconds, _ := strconv.Atoi(r.FormValue("seconds"))
	if seconds < 1 || seconds > 600 {
		return nil, errors.New("a profile takes from 1 to 600 seconds")
	}
	p, err := vm.Profile(r.Context(), time.Duration(seconds)*time.Second, 10*time.Millisecond)
	if err != nil {
		return nil, err
	}
	return map[string][]flame.Box{"cpu": flame.Boxes(p, flame.CPU), "alloc": flame.Boxes(p, flame.Allocations)}, nil
}

func (s *Server) dump(r *http.Request, vm *process.VM) (any, error) {
	s.heapMu.Lock()
	defer s.heapMu.Unlock()
	defer s.progress.Store(nil)
	s.dropHeap()
	source := strconv.Itoa(vm.PID)
	heap, err := retain.Load(r.Context(), source, func(step string, fraction float64) {
		step = hprof.FormatProgress(step, fraction)
		s.progress.Store(&step)
	})
	if err == nil {
		s.heap, s.heapOf = heap, source
	}
	return nil, err
}

// report gives null unless the latest dump is of the source that the page shows.
func (s *Server) report(r *http.Request) (any, error) {
	s.heapMu.Lock()
	defer s.heapMu.Unlock()
	if s.heap == nil || r.FormValue("of") != s.heapOf {
		return nil, nil
	}
	report := s.heap.Report()
	report.Cut(rows)
	return report, nil
}

func (s *Server) node(r *http.Request) (any, error) {
	s.heapMu.Lock()
	defer s.heapMu.Unlock()
	if s.heap == nil {
		return nil, errNoDump
	}
	return s.heap.Browse(r.FormValue("id"), rows)
}

func (s *Server) download(w http.ResponseWriter, r *http.Request) {
	s.heapMu.Lock()
	defer s.heapMu.Unlock()
	if s.heap == nil {
		http.Error(w, errNoDump.Error(), http.StatusNotFound)
		return
	}
	w.Header().Set("Content-Type", "application/octet-stream")
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(s.heap.Bytes()))
}
