package retain

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/lungo-vm/lungo/internal/ctl/hprof"
	"github.com/lungo-vm/lungo/internal/ctl/names"
)

// Object is a reachable object.
type Object struct {
	// ID is hexadecimal text, as not every reader of JSON keeps 64 bits.
	ID    string `json:"id"`
	Class string `json:"class"`
	// Label tells it from others: "byte[1000]", "class Leak", or a string with its text.
	Label    string `json:"label"`
	Shallow  int64  `json:"shallow"`
	Retained int64  `json:"retained"`
}

func (h *Heap) describe(v uint32) Object {
	o := h.object(v)
	label := o.Class.Name
	switch {
	case o.Kind == hprof.ClassObject:
		label = "class " + o.Mirrors.Name
	case o.Kind != hprof.Instance:
		if at := slices.Index([]byte(label), '['); at >= 0 {
			label = fmt.Sprint(label[:at+1], o.Length, label[at+1:])
		}
	case label == stringClass:
		label += " " + strconv.Quote(h.text(o))
	}
	return Object{fmt.Sprintf("%#x", o.ID), o.Class.Name, label, h.dump.Size(o), h.retained[v]}
}

// Step is a reference on the way from a root to an object.
type Step struct {
	// Via is the field or element that holds it. In the first step it is the root.
	Via string `json:"via"`
	// Skipped counts the steps before this one that are left out of a long path.
	Skipped int    `json:"skipped,omitempty"`
	Object  Object `json:"object"`

	slot hprof.Slot
}

// pathEnds is how many steps are kept at each end of a long path.
const pathEnds = 12

// path returns a shortest chain of references from a root to an object.
func (h *Heap) path(v uint32) []Step {
	length := 0
	for w := v; w != 0; w = h.before[w] {
		length++
	}
	var steps []Step
	for i := 0; v != 0; i, v = i+1, h.before[v] {
		if i < pathEnds || i >= length-pathEnds {
			steps = append(steps, h.step(h.before[v], v))
		} else {
			steps[pathEnds-1].Skipped++
		}
	}
	slices.Reverse(steps)
	return steps
}

func (h *Heap) step(from, to uint32) Step {
	step, id := Step{Object: h.describe(to)}, h.object(to).ID
	if from == 0 {
		step.Via = h.describeRoot(id)
		return step
	}
	h.dump.References(h.object(from), func(target uint64, slot hprof.Slot) {
		if target == id && step.Via == "" {
			step.Via, step.slot = slot.String(), slot
		}
	})
	return step
}

func (h *Heap) describeRoot(id uint64) string {
	root := h.dump.Roots[slices.IndexFunc(h.dump.Roots, func(r hprof.Root) bool { return r.ID == id })]
	text := h.dump.Describe(root)
	if thread := h.rankOf(h.dump.ThreadOf(root)); thread != 0 {
		if name := h.rankOf(h.dump.Field(h.object(thread), "name")); name != 0 {
			text += fmt.Sprintf(", thread %q", h.text(h.object(name)))
		}
	}
	return text
}

// culprit returns the last field on a path that the program itself declares. Failing that, it is the
// last static field, or else the root.
func culprit(path []Step) string {
	for _, step := range slices.Backward(path) {
		if owner := step.slot.Owner; owner != nil && !names.InLibrary(owner.Name) {
			return step.Via
		}
	}
	for i := len(path) - 1; i > 0; i-- {
		if path[i].slot.Owner != nil && path[i-1].Object.Class == "java.lang.Class" {
			return path[i].Via
		}
	}
	return path[0].Via
}

// Node is a place in the dominator tree.
type Node struct {
	// Path leads from a root to the object. It is empty at the top of the tree.
	Path []Step `json:"path"`
	// Children has the largest of the objects that it dominates directly, of which there are Count.
	// Their Via is empty unless it also refers to them directly.
	Children []Step `json:"children"`
	Count    int    `json:"count"`
}

// Browse returns the node of an object, or the top of the tree if the ID is empty.
func (h *Heap) Browse(id string, limit int) (*Node, error) {
	var v uint32
	if id != "" {
		number, _ := strconv.ParseUint(id, 0, 64)
		if v = h.rankOf(number); v == 0 {
			return nil, fmt.Errorf("no reachable object has the ID %s", id)
		}
	}
	children, count := h.children(v, limit)
	node := &Node{Path: append([]Step{}, h.path(v)...), Children: make([]Step, len(children)), Count: count}
	unnamed := map[uint32]*Step{}
	for i, child := range children {
		node.Children[i].Object, unnamed[child] = h.describe(child), &node.Children[i]
	}
	if v != 0 {
		h.dump.References(h.object(v), func(id uint64, slot hprof.Slot) {
			if step := unnamed[h.rankOf(id)]; step != nil && step.Via == "" {
				step.Via = slot.String()
			}
		})
	}
	return node, nil
}

// children searches for the objects that v dominates directly, which is quick enough to need no lists.
func (h *Heap) children(v uint32, limit int) (biggest []uint32, count int) {
	best := largest[uint32]{limit: limit, size: func(w uint32) int64 { return h.retained[w] }}
	for w := int(v) + 1; w < len(h.idom); w++ {
		if h.idom[w] == v {
			best.offer(uint32(w))
			count++
		}
	}
	return best.items, count
}
