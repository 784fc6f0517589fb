package retain

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lungo-vm/lungo/internal/ctl/hprof"
)

// Total is a number of objects and their own sizes.
type Total struct {
	Count int64 `json:"count"`
	Bytes int64 `json:"bytes"`
}

// ClassTotal sums up the reachable objects of the classes with one name.
type ClassTotal struct {
	Name string `json:"name"`
	Total
}

// Suspect is an object under which memory piles up.
type Suspect struct {
	Object
	// Own is what it retains apart from other suspects.
	Own int64 `json:"own"`
	// Culprit is the field that is the likeliest to be at fault.
	Culprit string `json:"culprit"`
	Path    []Step `json:"path"`
	// Holds is the number of objects that it dominates directly, and Largest the class of the largest.
	Holds   int    `json:"holds"`
	Largest string `json:"largest,omitempty"`
}

// Report says what fills a heap. Its lists start with the largest.
type Report struct {
	Reachable Total `json:"reachable"`
	// Unreachable is garbage, and what only weak, soft or phantom references hold.
	Unreachable Total        `json:"unreachable"`
	Suspects    []Suspect    `json:"suspects"`
	Classes     []ClassTotal `json:"classes"`
	Duplicates  []Duplicate  `json:"duplicates"`
	// Wasted is the sum over all duplicate strings, listed or not.
	Wasted int64 `json:"wasted"`
}

// Report sums up the heap.
func (h *Heap) Report() *Report {
	r := &Report{
		Reachable: Total{int64(len(h.idom) - 1), h.retained[0]}, Unreachable: h.unreachable,
		Suspects: h.suspects(), Duplicates: h.duplicates, Wasted: h.wasted,
	}
	totals := tally{}
	for i, total := range h.classes {
		totals.add(h.dump.Classes[i].Name, total, 1)
	}
	r.Classes = totals.sorted()
	return r
}

// Cut keeps at most limit entries of each list.
func (r *Report) Cut(limit int) {
	r.Suspects, r.Classes, r.Duplicates = first(r.Suspects, limit), first(r.Classes, limit), first(r.Duplicates, limit)
}

func first[T any](list []T, limit int) []T { return list[:min(len(list), limit)] }

type tally map[string]Total

func (t tally) add(name string, more Total, sign int64) {
	t[name] = Total{t[name].Count + sign*more.Count, t[name].Bytes + sign*more.Bytes}
}

func (t tally) sorted() []ClassTotal {
	list := []ClassTotal{}
	for name, total := range t {
		if total != (Total{}) {
			list = append(list, ClassTotal{name, total})
		}
	}
	slices.SortFunc(list, func(a, b ClassTotal) int { return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Name, b.Name)) })
	return list
}

// candidate is an object that retains at least a hundredth of the heap.
type candidate struct {
	parent *candidate
	class  *hprof.Class // nil for a class object, whose like says nothing about it
	depth  int
	// whole says that what it dominates is one structure, whose parts are not suspects of their own.
	whole    bool
	children map[*hprof.Class]int
	own      int64
}

const (
	// deepest is the depth in the dominator tree from which a path is taken to be a linked list.
	deepest = 64
	// alike is the number of large children of one class that makes their parent a collection of them.
	alike = 3
)

// candidates returns the top of the dominator tree. It has at most 100 nodes at each depth.
func (h *Heap) candidates(threshold int64) map[uint32]*candidate {
	all := map[uint32]*candidate{0: {}}
	for v := uint32(1); int(v) < len(h.idom); v++ {
		if h.retained[v] < threshold {
			continue
		}
		parent := all[h.idom[v]]
		if parent == nil || parent.depth == deepest {
			continue
		}
		c := &candidate{parent: parent, depth: parent.depth + 1, children: map[*hprof.Class]int{}, own: h.retained[v]}
		if o := h.object(v); o.Kind != hprof.ClassObject {
			c.class = o.Class
		}
		if all[v] = c; c.class != nil && parent.depth > 0 {
			parent.children[c.class]++
			parent.whole = parent.whole || parent.children[c.class] == alike
		}
		if c.depth == deepest {
			head := c
			for above := parent; above.depth > 0; above = above.parent {
				if above.class == c.class {
					head = above
				}
			}
			head.whole = true
		}
	}
	return all
}

// suspects picks the objects that are large for a reason of their own. The largest by retained size
// would be one leak many times over: a loader, its class, a list, and the list's array.
func (h *Heap) suspects() []Suspect {
	threshold := max(h.retained[0]/100, 1)
	all := h.candidates(threshold)
	ranks := slices.Sorted(maps.Keys(all))[1:]
	for _, v := range ranks { // parents come first
		if c := all[v]; c.parent.whole {
			c.whole, c.own = true, 0
		} else {
			c.parent.own -= c.own
		}
	}
	suspects := []Suspect{}
	for _, v := range ranks {
		if own := all[v].own; own >= threshold {
			path := h.path(v)
			s := Suspect{Object: h.describe(v), Own: own, Culprit: culprit(path), Path: path}
			var biggest []uint32
			if biggest, s.Holds = h.children(v, 1); s.Holds > 0 {
				s.Largest = h.object(biggest[0]).Class.Name
			}
			suspects = append(suspects, s)
		}
	}
	slices.SortStableFunc(suspects, func(a, b Suspect) int { return cmp.Compare(b.Own, a.Own) })
	return suspects
}

// Growth is the difference between two dumps. Its lists start with what grew the most.
type Growth struct {
	Reachable Total         `json:"reachable"`
	Fields    []FieldGrowth `json:"fields"`
	Classes   []ClassTotal  `json:"classes"`
}

// FieldGrowth compares the suspects that have one culprit. Objects move, so only that can match them.
type FieldGrowth struct {
	Culprit string `json:"culprit"`
	// Before is 0 if it held less than a hundredth of the older heap.
	Before int64  `json:"before"`
	After  int64  `json:"after"`
	Path   []Step `json:"path"`
}

// Since compares two whole reports, and keeps at most limit entries of each list.
func (r *Report) Since(older *Report, limit int) *Growth {
	classes, fields := tally{}, []FieldGrowth{}
	for _, c := range r.Classes {
		classes.add(c.Name, c.Total, 1)
	}
	for _, c := range older.Classes {
		classes.add(c.Name, c.Total, -1)
	}
	for _, s := range r.Suspects {
		i := slices.IndexFunc(fields, func(f FieldGrowth) bool { return f.Culprit == s.Culprit })
		if i < 0 {
			i, fields = len(fields), append(fields, FieldGrowth{Culprit: s.Culprit, Path: s.Path})
		}
		fields[i].After += s.Own
	}
	for _, s := range older.Suspects {
		if i := slices.IndexFunc(fields, func(f FieldGrowth) bool { return f.Culprit == s.Culprit }); i >= 0 {
			fields[i].Before += s.Own
		}
	}
	fields = slices.DeleteFunc(fields, func(f FieldGrowth) bool { return f.After <= f.Before })
	slices.SortStableFunc(fields, func(a, b FieldGrowth) int { return cmp.Compare(b.After-b.Before, a.After-a.Before) })
	return &Growth{
		Reachable: Total{r.Reachable.Count - older.Reachable.Count, r.Reachable.Bytes - older.Reachable.Bytes},
		Fields:    first(fields, limit), Classes: first(classes.sorted(), limit),
	}
}
