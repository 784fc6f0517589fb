package process

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	// attachPatience is how long a VM may take to open its socket.
	attachPatience = 15 * time.Second
	// replyPatience bounds a command whose cost does not depend on the heap.
	replyPatience = time.Minute
)

// ErrNotLungo is the error of asking another VM for what only Lungo knows.
var ErrNotLungo = errors.New("only Lungo can answer this, and the process runs another VM")

// dial connects to the attach socket, if it is there and really is the VM's.
func (v *VM) dial() (net.Conn, error) {
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: v.temp(".java_pid" + v.inner)})
	if err != nil {
		return nil, err
	}
	var peer *syscall.Ucred
	if raw, err := conn.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { peer, _ = syscall.GetsockoptUcred(int(fd), syscall.SOL_SOCKET, syscall.SO_PEERCRED) })
	}
	if peer == nil || int(peer.Pid) != v.PID {
		return nil, errors.Join(errors.New("another process listens on its socket"), conn.Close())
	}
	return conn, nil
}

// checkSignal says why SIGQUIT must not be sent, if it must not.
func (v *VM) checkSignal() error {
	if _, err := Find(v.PID); err != nil {
		return err
	}
	if c, _ := v.Counters(); strings.HasPrefix(c.Texts["sun.rt.jvmCapabilities"], "0") {
		return fmt.Errorf("process %d was started with -XX:+DisableAttachMechanism", v.PID)
	}
	status, err := v.procStatus()
	if err != nil {
		return err
	}
	if caught, _ := strconv.ParseUint(status["SigCgt"], 16, 64); caught>>(syscall.SIGQUIT-1)&1 == 0 {
		return fmt.Errorf("process %d is not ready for tools: it is still starting, or does not handle SIGQUIT", v.PID)
	}
	return nil
}

// connect asks the VM to listen, unless it does already, and connects.
func (v *VM) connect(ctx context.Context) (net.Conn, error) {
	if status, _ := v.procStatus(); strings.HasPrefix(status["State"], "T") {
		return nil, fmt.Errorf("process %d is stopped, and cannot answer", v.PID)
	}
	if conn, err := v.dial(); err == nil {
		return conn, nil
	}
	// The handle is taken before the checks, so that the signal cannot go to an heir of the ID.
	handle, err := os.FindProcess(v.PID)
	if err != nil {
		return nil, err
	}
	defer handle.Release() //nolint:errcheck // It fails only when called twice.
	if err := v.checkSignal(); err != nil {
		return nil, err
	}
	request := v.temp(".attach_pid" + v.inner)
	if file, err := os.OpenFile(request, os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		defer os.Remove(request) //nolint:errcheck // If it stays, SIGQUIT opens the socket early.
		defer file.Close()
	} else if !errors.Is(err, os.ErrExist) {
		return nil, fmt.Errorf("cannot ask process %d to listen: %w", v.PID, err)
	}
	if err := handle.Signal(syscall.SIGQUIT); err != nil {
		return nil, fmt.Errorf("cannot ask process %d to listen: %w", v.PID, err)
	}
	for start := time.Now(); ; time.Sleep(10 * time.Millisecond) {
		conn, err := v.dial()
		switch {
		case err == nil:
			return conn, nil
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case time.Since(start) > attachPatience:
			return nil, fmt.Errorf("process %d did not open its attach socket in %v: %w", v.PID, attachPatience, err)
		}
	}
}

// request performs one operation of version 1 of the protocol, which every VM speaks.
func (v *VM) request(ctx context.Context, operation, first, second string) (string, error) {
	conn, err := v.connect(ctx)
	if err != nil {
		return "", err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	var reply []byte
	if _, err = fmt.Fprintf(conn, "1\x00%s\x00%s\x00%s\x00\x00", operation, first, second); err == nil {
		reply, err = io.ReadAll(conn)
	}
	status, text, _ := strings.Cut(string(reply), "\n")
	switch {
	case err != nil:
		return "", fmt.Errorf("process %d did not answer: %w", v.PID, cmp.Or(ctx.Err(), err))
	case status == "":
		return "", fmt.Errorf("process %d closed the connection: it has ended, or refuses this user", v.PID)
	case status != "0":
		return "", fmt.Errorf("process %d: %s", v.PID, cmp.Or(strings.TrimSpace(text), "status "+status))
	}
	return text, nil
}

// Command runs a quick diagnostic command, as jcmd does, and returns what it prints.
func (v *VM) Command(ctx context.Context, line string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, replyPatience)
	defer cancel()
	return v.request(ctx, "jcmd", line, "")
}

// Collect runs a full collection.
func (v *VM) Collect(ctx context.Context) error {
	_, err := v.request(ctx, "jcmd", "GC.run", "")
	return err
}

// query runs one of Lungo's own commands and decodes its answer.
func (v *VM) query(ctx context.Context, line string, takes time.Duration, answer any) error {
	ctx, cancel := context.WithTimeout(ctx, takes+replyPatience)
	defer cancel()
	text, err := v.request(ctx, "jcmd", line, "")
	if err == nil && !strings.HasPrefix(text, "{") {
		err = fmt.Errorf("process %d: %s", v.PID, strings.TrimSpace(text))
	}
	switch {
	case err == nil:
		return json.Unmarshal([]byte(text), answer)
	case strings.Contains(err.Error(), "Unknown diagnostic command"):
		return ErrNotLungo
	}
	return err
}

// DumpHeap has the VM write its live objects to its own temporary directory, and returns the file,
// which no longer has a name.
func (v *VM) DumpHeap(ctx context.Context) (*os.File, error) {
	// The VM makes the file, as it may be another user's, and refuses to if the name is taken.
	name := fmt.Sprintf("lungoctl-%s-%d.hprof", v.inner, time.Now().UnixNano())
	defer os.Remove(v.temp(name)) //nolint:errcheck // A failed dump leaves none.
	text, err := v.request(ctx, "dumpheap", filepath.Join("/tmp", name), "-live")
	if err != nil {
		return nil, err
	}
	if !strings.Contains(text, "Heap dump file created") {
		return nil, fmt.Errorf("process %d could not dump its heap: %s", v.PID, strings.Join(strings.Fields(text), " "))
	}
	return os.OpenFile(v.temp(name), os.O_RDONLY|syscall.O_NOFOLLOW, 0)
}
