package machine

import (
	"cmp"
	"slices"
	"sync"
	"time"
)

const (
	// exitCrowd is the number of threads from which the order of their exits matters.
	exitCrowd = 1000
	exitLull  = time.Second
)

// Exits orders the ends of OS threads. Go looks for an ending thread in a list of all, from the
// newest on, so ending thousands oldest first takes quadratic time. In a crowd they therefore wait
// for a lull, or for a new thread that may need their place, and then end newest first.
type Exits struct {
	mu      sync.Mutex
	begun   uint64
	running int
	waiting []exit
	lull    *time.Timer
}

type exit struct {
	serial uint64
	turn   chan []exit // brings those that end later
}

// Begin precedes the start of a thread, and returns what that thread passes to End.
func (e *Exits) Begin() (serial uint64) {
	e.release()
	e.mu.Lock()
	defer e.mu.Unlock()
	e.running++
	e.begun++
	return e.begun
}

// End returns when it is the calling thread's turn to end.
func (e *Exits) End(serial uint64) {
	e.mu.Lock()
	if e.running--; e.running+len(e.waiting) < exitCrowd {
		e.mu.Unlock()
		return
	}
	turn := make(chan []exit, 1)
	e.waiting = append(e.waiting, exit{serial, turn})
	if e.lull == nil {
		e.lull = time.AfterFunc(exitLull, e.release)
	}
	e.lull.Reset(exitLull)
	e.mu.Unlock()
	passTurn(<-turn)
}

func (e *Exits) release() {
	e.mu.Lock()
	all := e.waiting
	e.waiting = nil
	e.mu.Unlock()
	slices.SortFunc(all, func(a, b exit) int { return cmp.Compare(b.serial, a.serial) })
	passTurn(all)
}

func passTurn(rest []exit) {
	if len(rest) > 0 {
		rest[0].turn <- rest[1:]
	}
}
