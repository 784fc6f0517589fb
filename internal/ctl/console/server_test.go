package console

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lungo-vm/lungo/internal/ctl/hprof/hproftest"
)

func TestWhoIsAnswered(t *testing.T) {
	file := filepath.Join(t.TempDir(), "sample.hprof")
	if err := os.WriteFile(file, hproftest.Sample(), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := Listen(t.Context(), file, 0, func(string, float64) {})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	if !strings.HasPrefix(s.URL, "http://127.0.0.1:") || len(s.token) < 26 {
		t.Errorf("the address is %s", s.URL)
	}
	host, root := s.listener.Addr().String(), "/"+s.token
	for _, c := range []struct {
		method, path, host, origin string
		status                     int
		body                       string
	}{
		{"GET", root + "/", host, "", http.StatusOK, "Lungo console"},
		{"GET", root, host, "", http.StatusFound, ""},
		{"GET", root + "/api/heap?of=" + file, "localhost:9000", "http://localhost:9000", http.StatusOK, `"culprit":"Leak.list"`},
		{"GET", root + "/api/heap/heap.hprof", host, "", http.StatusOK, "JAVA PROFILE"},
		{"GET", "/", host, "", http.StatusForbidden, "whole address"},
		{"GET", root + "X/api/sources", host, "", http.StatusForbidden, "whole address"},
		{"GET", root + "/", "127.0.0.1.example.invalid", "", http.StatusForbidden, "only to 127.0.0.1"},
		{"GET", root + "/", host, "http://localhost:9000", http.StatusForbidden, "its own page"},
		{"POST", root + "/api/vm/0/collect", host, "null", http.StatusForbidden, "its own page"},
		{"GET", root + "/api/vm/0/collect", host, "", http.StatusNotFound, ""},
		{"POST", root + "/api/vm/0/collect", host, "", http.StatusUnprocessableEntity, "not opened on process 0"},
	} {
		request, reply := httptest.NewRequest(c.method, c.path, nil), httptest.NewRecorder()
		request.Host, request.Header = c.host, http.Header{"Origin": {c.origin}}
		if s.ServeHTTP(reply, request); reply.Code != c.status || !strings.Contains(reply.Body.String(), c.body) {
			t.Errorf("%+v: got %d %.200s", c, reply.Code, reply.Body)
		}
	}
}
