// Package console serves lungoctl's web page, and the JSON that the page draws.
//
// A heap holds secrets, so the server listens on loopback only and all its paths begin with a random
// token. It answers only to a loopback name, which defeats DNS rebinding, and only to its own origin.
// The page loads nothing from elsewhere, and its policy forbids turning any string into markup.
package console

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lungo-vm/lungo/internal/ctl/hprof"
	"github.com/lungo-vm/lungo/internal/ctl/process"
	"github.com/lungo-vm/lungo/internal/ctl/retain"
	"github.com/lungo-vm/lungo/internal/ctl/stacks"
)

//go:embed page/*.html page/*.css page/*.js page/*.svg
var page embed.FS

const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"

// Server is a console.
type Server struct {
	// URL is the page's address, token included.
	URL string

	listener net.Listener
	token    string
	routes   http.Handler
	// A console shows one VM, or one file, or else any VM.
	vm   *process.VM
	file string

	metersMu sync.Mutex
	meters   map[int]*stacks.Meter

	progress atomic.Pointer[string]
	heapMu   sync.Mutex
	heap     *retain.Heap // the latest dump, or nil
	heapOf   string       // the process ID or the file that it came from
}

// Listen opens a console on a process ID, on a heap dump, or, if source is empty, on all VMs.
func Listen(ctx context.Context, source string, port uint16, progress hprof.Progress) (*Server, error) {
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", port))
	if err != nil {
		return nil, err
	}
	s := &Server{listener: listener, token: rand.Text(), meters: map[int]*stacks.Meter{}}
	s.URL = fmt.Sprintf("http://%v/%s/", listener.Addr(), s.token)
	if pid, notNumber := strconv.Atoi(source); notNumber == nil {
		s.vm, err = process.Find(pid)
	} else if source != "" {
		s.file, s.heapOf = source, source
		s.heap, err = retain.Load(ctx, source, progress)
	}
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	files, _ := fs.Sub(page, "page") // the name is valid
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(files))
	s.addAPI(mux)
	s.routes = http.StripPrefix("/"+s.token, mux)
	return s, nil
}

// Serve answers requests until the context ends.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{Handler: s, ReadHeaderTimeout: 10 * time.Second, BaseContext: func(net.Listener) context.Context { return ctx }}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// Close stops listening, waits for any dump in progress to remove its file, and frees the last one.
func (s *Server) Close() {
	_ = s.listener.Close() // Serve may have
	s.heapMu.Lock()
	defer s.heapMu.Unlock()
	s.dropHeap()
}

func (s *Server) dropHeap() {
	if s.heap != nil {
		_ = s.heap.Close() // it was only read
	}
	s.heap, s.heapOf = nil, ""
}

// ServeHTTP checks who is asking before anything else.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Security-Policy", policy)
	header.Set("Cache-Control", "no-store")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Referrer-Policy", "same-origin")
	header.Set("X-Content-Type-Options", "nosniff")
	// The port is not checked, so that a tunnel may use another.
	host, origin := (&url.URL{Host: r.Host}).Hostname(), r.Header.Get("Origin")
	token, _, hasSlash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	switch {
	case host != "127.0.0.1" && host != "localhost" && host != "::1":
		http.Error(w, "The console answers only to 127.0.0.1 and localhost.", http.StatusForbidden)
	case origin != "" && origin != "http://"+r.Host:
		http.Error(w, "The console answers only its own page.", http.StatusForbidden)
	case subtle.ConstantTimeCompare([]byte(token), []byte(s.token)) != 1:
		http.Error(w, "Open the whole address that lungoctl printed.", http.StatusForbidden)
	case !hasSlash:
		http.Redirect(w, r, "/"+s.token+"/", http.StatusFound)
	default:
		s.routes.ServeHTTP(w, r)
	}
}
