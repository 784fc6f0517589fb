package cache

import (
	"fmt"
	"io"
)

// Use is a sort of work that the cache can spare a run.
type Use uint8

// The uses.
const (
	ImageClass Use = iota
	ArchiveClass
	Inflation
	Proof
	Plan
	Code
	useCount
)

var useNames = [useCount]string{"classes of the JDK", "classes from archives", "inflations", "proofs", "methods optimized without profiling", "pieces of optimized code"}

// Count notes that the store has been of use.
func (s *Store) Count(u Use) { s.uses[u].Add(1) }

// PrintUse prints the counts.
func (s *Store) PrintUse(to io.Writer) {
	fmt.Fprintf(to, "Taken from the cache in %s:\n", s.dir)
	for u, name := range useNames {
		fmt.Fprintf(to, "%8d %s\n", s.uses[u].Load(), name)
	}
}
