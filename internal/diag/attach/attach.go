// Package attach is the VM's end of HotSpot's attach protocol, versions 1 and 2. It knows nothing of
// a VM, and uses system calls, because package net would slow every start.
//
// A tool creates the file .attach_pidPID and sends SIGQUIT. The VM then listens on the socket
// /tmp/.java_pidPID. Each connection carries one request, a series of strings that end in zero bytes:
//
//	"1" NAME ARGUMENT ARGUMENT ARGUMENT
//	"2" SIZE NAME ARGUMENT...            SIZE counts the bytes after its own
//
// The reply is a line with a status, then any text, up to the end of the connection.
package attach

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// The statuses of a reply.
const (
	OK         = 0
	Failed     = -1
	BadVersion = 101
)

const (
	largestRequest = 256 << 10
	// patience is how long a client may take over its request.
	patience = 10 * time.Second
	backlog  = 16
)

// SocketPath returns the name of a process's socket.
func SocketPath(temp string, pid int) string { return fmt.Sprint(temp, "/.java_pid", pid) }

// IsRequested reports whether a tool that is allowed to has asked this process to listen.
func IsRequested(temp string) bool {
	name := fmt.Sprint("/.attach_pid", os.Getpid())
	for _, directory := range [...]string{".", temp} {
		var info syscall.Stat_t
		if syscall.Lstat(directory+name, &info) == nil && (info.Uid == 0 || int(info.Uid) == os.Geteuid()) {
			return true
		}
	}
	return false
}

// Request is an operation that a client has asked for.
type Request struct {
	Name       string
	args       []string
	connection *os.File
}

// Arg returns an argument, or "" if there are too few.
func (r *Request) Arg(i int) string {
	if i >= len(r.args) {
		return ""
	}
	return r.args[i]
}

// Reply ends the request. It returns at once, however slowly the client reads.
func (r *Request) Reply(status int, text []byte) {
	go func() {
		defer r.connection.Close()
		if _, err := fmt.Fprintln(r.connection, status); err == nil {
			_, _ = r.connection.Write(text) // it fails only if the client has gone
		}
	}()
}

// IsAbandoned reports whether the client has gone.
func (r *Request) IsAbandoned() bool {
	return control(r.connection, func(fd int) error { return syscall.Sendto(fd, nil, syscall.MSG_NOSIGNAL, nil) }) != nil
}

// control avoids File.Fd, which may take a descriptor from Go's poller.
func control(f *os.File, use func(fd int) error) error {
	raw, err := f.SyscallConn()
	if err != nil {
		return err
	}
	closed := raw.Control(func(fd uintptr) { err = use(int(fd)) })
	return errors.Join(closed, err)
}

// Listener accepts connections.
type Listener struct {
	path   string
	socket *os.File
}

// Listen makes a socket for this user alone, and sends the requests of its clients on a channel.
func Listen(path string, requests chan<- *Request) (*Listener, error) {
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC|syscall.SOCK_NONBLOCK, 0)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	// Tools connect as soon as the name exists, so it appears last.
	draft := path + ".tmp"
	_ = syscall.Unlink(draft) // if it stays, Bind says so
	for _, step := range []func() error{
		func() error { return syscall.Bind(fd, &syscall.SockaddrUnix{Name: draft}) },
		func() error { return os.Chmod(draft, 0o600) },
		func() error { return os.Lchown(draft, os.Geteuid(), os.Getegid()) }, // a directory may impose its group
		func() error { return syscall.Listen(fd, backlog) },
		func() error { return os.Rename(draft, path) },
	} {
		if err := step(); err != nil {
			_ = syscall.Unlink(draft)
			return nil, errors.Join(fmt.Errorf("%s: %w", path, err), syscall.Close(fd))
		}
	}
	l := &Listener{path: path, socket: os.NewFile(uintptr(fd), path)}
	go l.accept(requests)
	return l, nil
}

// IsReachable reports whether the socket still has its name, which a cleaner of /tmp may take.
func (l *Listener) IsReachable() bool {
	_, err := os.Lstat(l.path)
	return err == nil
}

// Close stops listening and removes the socket.
func (l *Listener) Close() {
	_ = syscall.Unlink(l.path) // it may be gone
	_ = l.socket.Close()
}

func (l *Listener) accept(requests chan<- *Request) {
	raw, err := l.socket.SyscallConn()
	for err == nil {
		var fd int
		var failure error
		err = raw.Read(func(socket uintptr) bool {
			fd, _, failure = syscall.Accept4(int(socket), syscall.SOCK_CLOEXEC|syscall.SOCK_NONBLOCK)
			return !errors.Is(failure, syscall.EAGAIN)
		})
		if err == nil && failure == nil {
			go receive(fd, requests)
		} else if err == nil {
			time.Sleep(100 * time.Millisecond) // the process is out of descriptors
		}
	}
}

func isAllowed(peer *syscall.Ucred) bool {
	return peer.Uid == 0 || int(peer.Uid) == os.Geteuid() && int(peer.Gid) == os.Getegid()
}

func receive(fd int, requests chan<- *Request) {
	peer, err := syscall.GetsockoptUcred(fd, syscall.SOL_SOCKET, syscall.SO_PEERCRED)
	r := &Request{connection: os.NewFile(uintptr(fd), "attach connection")}
	if err != nil || !isAllowed(peer) || r.connection.SetReadDeadline(time.Now().Add(patience)) != nil {
		_ = r.connection.Close()
		return
	}
	switch err := r.read(r.connection); {
	case errors.Is(err, errVersion):
		r.Reply(BadVersion, nil)
	case err != nil:
		r.Reply(Failed, fmt.Appendln(nil, "Malformed attach request:", err))
	case r.Name == "getversion":
		r.Reply(OK, []byte("2")) // with none of the options that would follow
	default:
		requests <- r
	}
}

var errVersion = errors.New("unknown version")

func (r *Request) read(from io.Reader) (err error) {
	in := bufio.NewReader(io.LimitReader(from, largestRequest))
	next := func() (s string) {
		if err == nil {
			s, err = in.ReadString(0)
		}
		return strings.TrimSuffix(s, "\x00")
	}
	switch version := next(); {
	case err != nil:
	case version == "1":
		r.Name, r.args = next(), []string{next(), next(), next()}
	case version == "2":
		size, bad := strconv.ParseUint(next(), 10, 18)
		if bad != nil {
			return errors.New("bad size")
		}
		data := make([]byte, size)
		_, err = io.ReadFull(in, data)
		fields := strings.Split(strings.TrimSuffix(string(data), "\x00"), "\x00")
		r.Name, _, _ = strings.Cut(fields[0], " ") // options follow
		r.args = fields[1:]
	default:
		return errVersion
	}
	return err
}
