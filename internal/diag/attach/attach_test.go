package attach

import (
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"syscall"
	"testing"
)

func listen(t *testing.T) (*Listener, chan *Request) {
	t.Helper()
	requests := make(chan *Request)
	l, err := Listen(t.TempDir()+"/s", requests)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(l.Close)
	return l, requests
}

func send(t *testing.T, l *Listener, request string) *net.UnixConn {
	t.Helper()
	c, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: l.path})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := io.WriteString(c, strings.ReplaceAll(request, "|", "\x00")); err != nil {
		t.Fatal(err)
	}
	return c
}

func TestProtocol(t *testing.T) {
	l, requests := listen(t)
	go func() {
		for r := range requests {
			r.Reply(OK, fmt.Appendf(nil, "%s(%s,%s,%s)", r.Name, r.Arg(0), r.Arg(1), r.Arg(3)))
		}
	}()
	defer close(requests)
	silent := send(t, l, "") // it must hold up nobody
	defer silent.Close()
	for request, want := range map[string]string{
		"1|jcmd|VM.version|||":          "0\njcmd(VM.version,,)",
		"1|getversion|options|||":       "0\n2",
		"2|24|jcmd streaming=1|a||c|d|": "0\njcmd(a,,d)",
		"3|jcmd||||":                    "101\n",
		"1|jcmd|cut short":              "-1\nMalformed attach request: EOF\n",
		"2|9|jcmd|":                     "-1\nMalformed attach request: unexpected EOF\n",
		"2|99999999|":                   "-1\nMalformed attach request: bad size\n",
	} {
		c := send(t, l, request)
		if err := c.CloseWrite(); err != nil {
			t.Fatal(err)
		}
		if got, _ := io.ReadAll(c); string(got) != want {
			t.Errorf("%q: got %q, want %q", request, got, want)
		}
		_ = c.Close()
	}
}

func TestSocketIsPrivateAndGoesAtClose(t *testing.T) {
	l, _ := listen(t)
	if info, err := os.Stat(l.path); err != nil || info.Mode() != os.ModeSocket|0o600 {
		t.Errorf("the socket is %v (%v)", info, err)
	}
	if l.Close(); l.IsReachable() {
		t.Error("the socket is still there")
	}
}

func TestOnlyRootAndTheSameUserAreAllowed(t *testing.T) {
	uid, gid := uint32(os.Geteuid()), uint32(os.Getegid())
	for peer, want := range map[syscall.Ucred]bool{{Uid: uid, Gid: gid}: true, {Gid: gid + 1}: true, {Uid: uid + 1, Gid: gid}: false} {
		if isAllowed(&peer) != want {
			t.Errorf("%+v: allowed is %v", peer, !want)
		}
	}
}

func TestAbandonedRequestIsNoticed(t *testing.T) {
	l, requests := listen(t)
	c := send(t, l, "1|jcmd||||")
	r := <-requests
	defer r.Reply(OK, nil)
	if err := c.CloseWrite(); err != nil || r.IsAbandoned() {
		t.Fatalf("a client that waits counts as gone (%v)", err)
	}
	if err := c.Close(); err != nil || !r.IsAbandoned() {
		t.Errorf("a client that has gone counts as waiting (%v)", err)
	}
}
