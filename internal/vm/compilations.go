package vm

import (
	"sync/atomic"

	"github.com/lungo-vm/lungo/internal/class"
)

// Compilations is the compilers' account of their work, for tools.
type Compilations struct {
	Made, Failed Outcomes
	// Discarded counts the optimized code whose assumptions have failed.
	Discarded atomic.Int64
}

// Outcomes counts the compilations that have ended in one way.
type Outcomes struct {
	Count atomic.Int64
	// Last is the body of the latest, until classes are next unloaded.
	Last atomic.Pointer[class.Body]
	// AtLoop says that the latest was for on-stack replacement alone.
	AtLoop atomic.Bool
}

// Note counts a compilation.
func (o *Outcomes) Note(body *class.Body, atLoop bool) {
	o.Count.Add(1)
	o.Last.Store(body)
	o.AtLoop.Store(atLoop)
}
