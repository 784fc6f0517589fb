// Package passes improves the optimizing compiler's graph, between the front end and the back end.
//
// Each pass takes a function that is analyzed and clean, and leaves it so. As in the front end's
// graphs, a block that follows a branch has no other predecessor, and a loop has one edge into it,
// the header's first.
//
// Passes run in the background and never touch the Java heap. Their time counts as much as their
// result, so each is about linear in the size of the graph, and gives up where a search would be long.
//
// Start reading at the table in this file.
package passes

import (
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// Options control one run of the passes. The zero value runs them all, quietly.
type Options struct {
	// Disabled names the passes to leave out, or is "all".
	Disabled []string
	// DumpAfter names the passes after which the function is written to Dump. It may also hold
	// "build", for the function as it arrives, "final" and "all".
	DumpAfter []string
	Dump      io.Writer
	// Verify checks the function as it arrives, and after each pass.
	Verify bool
	// Vectors says that the back end has the vector ops.
	Vectors bool
	// HasFailed reports whether a speculation has been tried, and has failed. Nil means that none has.
	HasFailed func(ir.Trap) bool
}

type pass struct {
	name string
	run  func(*unit)
	// after names a pass that must have run earlier for this one to do its best.
	after    string
	required bool
}

var passes = []pass{
	{name: "locks", run: dropNestedLocks},
	{name: "values", run: numberValues},
	{name: "thread", run: threadJumps},
	{name: "values", run: numberValues},
	{name: "flatten", run: flattenLoops, after: "values"}, // it needs constant limits
	{name: "values", run: numberValues},
	{name: "escape", run: removeAllocations, after: "flatten"}, // it needs constant indexes
	{name: "values", run: numberValues},
	{name: "escape", run: removeAllocations}, // fields that have become values decide more branches
	{name: "values", run: numberValues},
	{name: "hoist", run: hoistInvariants, after: "escape"},
	{name: "unswitch", run: unswitchLoops, after: "hoist"},
	{name: "peel", run: peelLoops, after: "hoist"},
	{name: "values", run: numberValues},
	{name: "predicate", run: predicateChecks, after: "hoist"}, // lengths must be computed before the loop
	{name: "select", run: selectInDiamonds, after: "hoist"},   // a Select hides the tests that make a load safe
	{name: "values", run: numberValues},
	{name: "polls", run: dropPolls},
	{name: "vectorize", run: vectorizeLoops, after: "predicate"}, // it takes no loop with a check
	{name: "unroll", run: unrollLoops, after: "predicate"},       // bodies are smallest without their checks
	{name: "boxes", run: expandBoxes, after: "escape", required: true},
	{name: "values", run: numberValues},
	{name: "widen", run: widenBoundsChecks, after: "unroll"},
	{name: "hints", run: dropHints, required: true},
	{name: "stores", run: simplifyStores, after: "hints"}, // a hint's state relies on the stores before it
	{name: "sink", run: sinkValues, after: "hints"},       // a hint is no use
}

func dropHints(u *unit) {
	u.DropHints()
	u.Clean()
}

// leastGrowth is the budget for copies in the smallest function.
const leastGrowth = 800

// unit is a function on its way through the passes.
type unit struct {
	*ir.Func
	options *Options
	scratch *scratch
	// untidy says that the function has changed since its values were numbered.
	untidy bool
	// reshaped says that escape analysis may find something new, mostly because branches have gone.
	reshaped bool
	// growth is how many more values the passes may copy.
	growth int
}

// scratch is memory that one walk, and one compilation, leaves to the next.
type scratch struct {
	facts     facts
	numbering numbering
}

var spareScratch = sync.Pool{New: func() any { return new(scratch) }}

// mayGrow takes from the budget for copies, if it has enough.
func (u *unit) mayGrow(values int) bool {
	if values > u.growth {
		return false
	}
	u.growth -= values
	return true
}

func (u *unit) hasFailed(trap ir.Trap) bool {
	return u.options.HasFailed != nil && u.options.HasFailed(trap)
}

// Names lists the passes in the order in which they first run.
func Names() (names []string) {
	for _, p := range passes {
		if !slices.Contains(names, p.name) {
			names = append(names, p.name)
		}
	}
	return names
}

// Run optimizes a function that is analyzed and clean, and leaves it so, without hints. It fails
// only if verification does.
func Run(f *ir.Func, o Options) error {
	u := &unit{Func: f, options: &o, scratch: spareScratch.Get().(*scratch), untidy: true, reshaped: true, growth: leastGrowth + f.ValueCount()/2}
	defer spareScratch.Put(u.scratch)
	if err := u.report("build"); err != nil {
		return err
	}
	for _, p := range passes {
		if !p.required && names(o.Disabled, p.name) {
			continue
		}
		p.run(u)
		if err := u.report(p.name); err != nil {
			return err
		}
	}
	return u.report("final")
}

func names(list []string, name string) bool {
	return slices.Contains(list, name) || slices.Contains(list, "all")
}

// report dumps and verifies the function, as far as that is asked for.
func (u *unit) report(after string) error {
	if o := u.options; o.Dump != nil && names(o.DumpAfter, after) {
		fmt.Fprintf(o.Dump, "# after %s\n%v\n", after, u.Func)
	}
	if u.options.Verify {
		if err := u.Verify(); err != nil {
			return fmt.Errorf("after %s: %w", after, err)
		}
	}
	return nil
}
