// Package stacks reads thread dumps in HotSpot's format, finds their deadlocks, and ranks threads by
// their use of the processors.
package stacks

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lungo-vm/lungo/internal/ctl/names"
	"github.com/lungo-vm/lungo/internal/ctl/process"
)

// Dump is the state of all threads at one moment.
type Dump struct {
	Deadlocks []Deadlock `json:"deadlocks"`
	Threads   []*Thread  `json:"threads"`
	// Deadlocked says that the VM itself has found one, which it can without listing the owners.
	Deadlocked bool `json:"-"`
}

// Thread is one entry of a dump.
type Thread struct {
	Name   string `json:"name"`
	ID     int64  `json:"id"`  // 0 for the VM's own threads
	Nid    int64  `json:"nid"` // the kernel's ID
	Daemon bool   `json:"daemon"`
	State  string `json:"state"`
	// At is the newest frame of the program's own code, or else the newest of all.
	At     string  `json:"at"`
	Frames []Frame `json:"frames"`
	// Holds has the locks that it owns, and Wants the one that it is trying to get.
	Holds []Lock `json:"holds"`
	Wants *Lock  `json:"wants,omitempty"`
}

// Frame is a call in progress.
type Frame struct {
	Text string `json:"text"` // "Leak.main(Leak.java:22)"
	// Notes has the dump's remarks on locks: "locked <0x1f50> (a Account)".
	Notes []string `json:"notes,omitempty"`
}

// Lock is a monitor, or a synchronizer of java.util.concurrent.
type Lock struct {
	Address string `json:"address"`
	Class   string `json:"class"`
}

// Deadlock is a cycle: each link's lock is held by the next link's thread, and the last by the first.
type Deadlock []Link

// Link is a thread that waits for a lock.
type Link struct {
	Thread string `json:"thread"`
	ID     int64  `json:"id"`
	At     string `json:"at"`
	Lock   Lock   `json:"lock"`
	Owner  string `json:"owner"`
}

// Take asks a VM for a dump. Finding the owners of synchronizers can make HotSpot walk its whole
// heap, so it is optional. Without them, only deadlocks among monitors are found.
func Take(ctx context.Context, vm *process.VM, synchronizers bool) (*Dump, error) {
	text, err := vm.Command(ctx, "Thread.print -l="+strconv.FormatBool(synchronizers))
	if err != nil {
		return nil, err
	}
	return Parse(text), nil
}

var (
	// A name may hold quotes and line breaks, so only what follows it shows its end.
	header   = regexp.MustCompile(`(?m)^"((?s:.*?))" (?:#(\d+) )?(?:\[\d+\] )?(daemon )?(?:prio=\d+ )?os_prio=.*? nid=(\w+).*$`)
	lockNote = regexp.MustCompile(`^(.*?) *<(0x[0-9a-f]+)> \(a (.*)\)$`)
	module   = regexp.MustCompile(`\([^()]*/`)
)

// Parse reads the text of a dump, and passes over what it does not know.
func Parse(text string) *Dump {
	text = names.Decode(text)
	d := &Dump{Deadlocks: []Deadlock{}, Threads: []*Thread{}}
	headers := header.FindAllStringSubmatchIndex(text, -1)
	for i, at := range headers {
		group := func(n int) string { return text[max(at[2*n], 0):max(at[2*n+1], 0)] }
		t := &Thread{Name: group(1), Daemon: group(3) != "", Frames: []Frame{}, Holds: []Lock{}}
		t.ID, _ = strconv.ParseInt(group(2), 10, 64)
		t.Nid, _ = strconv.ParseInt(group(4), 0, 64) // decimal since JDK 19
		body := text[at[1]:]
		if i+1 < len(headers) {
			body = text[at[1]:headers[i+1][0]]
		}
		t.parse(body)
		d.Threads = append(d.Threads, t)
	}
	d.Deadlocked = strings.Contains(text, "\nFound one Java-level deadlock")
	d.findDeadlocks()
	return d
}

func (t *Thread) parse(body string) {
	var released Lock
	for line := range strings.Lines(body) {
		if line[0] > ' ' {
			break // the summary after the last thread
		}
		switch kind, rest, _ := strings.Cut(strings.TrimSpace(line), " "); kind {
		case "java.lang.Thread.State:":
			t.State = rest
		case "at":
			t.Frames = append(t.Frames, Frame{Text: module.ReplaceAllString(rest, "(")})
		case "-":
			m := lockNote.FindStringSubmatch(rest)
			if m == nil {
				continue
			}
			verb, lock := m[1], Lock{m[2], m[3]}
			if last := len(t.Frames) - 1; verb != "" && last >= 0 {
				t.Frames[last].Notes = append(t.Frames[last].Notes, rest)
			}
			switch verb {
			case "waiting on": // older frames still list it as locked
				released = lock
			case "waiting to re-lock in wait()", "waiting to lock", "parking to wait for":
				released, t.Wants = lock, &lock
			case "locked", "":
				if (lock != released || verb == "") && !slices.Contains(t.Holds, lock) {
					t.Holds = append(t.Holds, lock)
				}
			}
		}
	}
	if len(t.Frames) > 0 {
		own := slices.IndexFunc(t.Frames, func(f Frame) bool { return !names.InLibrary(f.Text) })
		t.At = t.Frames[max(own, 0)].Text
	}
}

// findDeadlocks follows each thread to the owner of the lock it wants. A walk that meets itself has
// found a cycle.
func (d *Dump) findDeadlocks() {
	owners := map[string]*Thread{}
	for _, t := range d.Threads {
		for _, lock := range t.Holds {
			owners[lock.Address] = t
		}
	}
	seen := map[*Thread]bool{}
	for _, t := range d.Threads {
		var walk []*Thread
		for t != nil && t.Wants != nil && !seen[t] {
			seen[t], walk = true, append(walk, t)
			t = owners[t.Wants.Address]
		}
		if start := slices.Index(walk, t); start >= 0 {
			var cycle Deadlock
			for _, t := range walk[start:] {
				cycle = append(cycle, Link{t.Name, t.ID, t.At, *t.Wants, owners[t.Wants.Address].Name})
			}
			d.Deadlocks = append(d.Deadlocks, cycle)
		}
	}
}
