// Package passes improves the optimizing compiler's graph, between the front end and the back end.
//
// Each pass takes a function that is analyzed and clean, and leaves it so. Passes run in the
// background and never touch the Java heap. Their time counts as much as their result, so each is
// about linear in the size of the graph, and gives up where a search would be long.
//
// Start reading at the table in this file.
package passes

import (
	"fmt"
	"io"
	"slices"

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
	// HasFailed reports whether a speculation has been tried, and has failed. Nil means that none has.
	HasFailed func(ir.Trap) bool
}

type pass struct {
	name string
	run  func(*unit)
	// after names a pass that must have run earlier for this one to do its best.
	after string
}

var passes = []pass{}

// unit is a function on its way through the passes.
type unit struct {
	*ir.Func
	options *Options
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
	u := &unit{Func: f, options: &o}
	if err := u.report("build"); err != nil {
		return err
	}
	for _, p := range passes {
		if names(o.Disabled, p.name) {
			continue
		}
		p.run(u)
		if err := u.report(p.name); err != nil {
			return err
		}
	}
	f.DropHints()
	f.Clean()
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
