package retain

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lungo-vm/lungo/internal/ctl/hprof"
	"github.com/lungo-vm/lungo/internal/ctl/hprof/hproftest"
)

func analyze(data []byte) (*Heap, error) {
	dump, err := hprof.Parse(data)
	if err != nil {
		return nil, err
	}
	return Analyze(dump, func(string, float64) {})
}

func mustAnalyze(t *testing.T, data []byte) *Heap {
	t.Helper()
	h, err := analyze(data)
	if err != nil {
		t.Fatal(err)
	}
	return h
}

// distances searches from the roots as if one object were not there.
func distances(edges map[uint64][]uint64, without uint64) map[uint64]int {
	distance := map[uint64]int{0: 0}
	for queue := []uint64{0}; len(queue) > 0; queue = queue[1:] {
		for _, to := range edges[queue[0]] {
			if _, seen := distance[to]; !seen && to != without {
				distance[to], queue = distance[queue[0]]+1, append(queue, to)
			}
		}
	}
	return distance
}

func TestRetainedIsWhatRemovalFrees(t *testing.T) {
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 0))
		var b hproftest.Builder
		class, ids := b.Root(b.Class("[LNode;", 0, nil)), make([]uint64, 2+random.IntN(60))
		for i := range ids {
			ids[i] = b.ID()
		}
		edges := map[uint64][]uint64{0: {b.Root(ids[0]), b.Root(ids[random.IntN(2)])}}
		for _, i := range random.Perm(len(ids)) {
			if i+1 < len(ids) && seed%2 == 0 { // a spine makes the tree deep
				edges[ids[i]] = []uint64{ids[i+1]}
			}
			for range random.IntN(2 + int(seed%3)) {
				edges[ids[i]] = append(edges[ids[i]], ids[random.IntN(len(ids))])
			}
			b.Array(ids[i], class, edges[ids[i]]...)
		}
		h, all := mustAnalyze(t, b.Finish()), distances(edges, 0)
		for _, id := range ids {
			want, rest := int64(0), distances(edges, id)
			for other := range all {
				if _, stays := rest[other]; !stays {
					want += int64(16+4*len(edges[other])+7) &^ 7
				}
			}
			if got := h.Retained(id); got != want {
				t.Fatalf("seed %d: %#x retains %d, want %d", seed, id, got, want)
			}
			length := 0
			for _, step := range h.path(h.rankOf(id)) {
				length += 1 + step.Skipped
			}
			if length != all[id] {
				t.Fatalf("seed %d: the path to %#x has %d steps, want %d", seed, id, length, all[id])
			}
		}
	}
}

func TestSample(t *testing.T) {
	r := mustAnalyze(t, hproftest.Sample()).Report()
	if want := []Duplicate{{"twice", 2, 16 + 24}}; !slices.Equal(r.Duplicates, want) {
		t.Errorf("the duplicates are %v, want %v", r.Duplicates, want)
	}
	if want := (Total{1, 120}); r.Unreachable != want {
		t.Errorf("the weakly held array counts as %v, want %v", r.Unreachable, want)
	}
	if s := r.Suspects[0]; s.Culprit != "Leak.list" || s.Label != "java.lang.Object[5]" || s.Holds != 4 {
		t.Errorf("the first suspect is %+v", s)
	}
}

// twoLists has a linked list and a list in an array, both under one class.
func twoLists(linked, flat int) []byte {
	var b hproftest.Builder
	node, array := b.Class("Node", 0, nil, "next"), b.Class("[LNode;", 0, nil)
	head, elements := uint64(0), make([]uint64, flat)
	for range linked {
		head = b.Instance(b.ID(), node, head)
	}
	for i := range elements {
		elements[i] = b.Instance(b.ID(), node, 0)
	}
	b.Root(b.Class("App", 0, []hproftest.Static{{Name: "linked", Value: head}, {Name: "flat", Value: b.Array(b.ID(), array, elements...)}}))
	return b.Finish()
}

func TestEachLeakIsNamedOnce(t *testing.T) {
	r := mustAnalyze(t, twoLists(20_000, 10_000)).Report()
	if s := r.Suspects; len(s) != 2 || s[0].Culprit != "App.linked" || s[0].Own != 20_000*16 || s[1].Culprit != "App.flat" {
		t.Fatalf("the suspects are %+v", s)
	}
	g := mustAnalyze(t, twoLists(20_000, 12_000)).Report().Since(r, 10)
	if f := g.Fields; len(f) != 1 || f[0].Culprit != "App.flat" || f[0].After-f[0].Before != 2000*20 {
		t.Errorf("the fields that grew are %+v", f)
	}
	if want := (ClassTotal{"Node", Total{2000, 2000 * 16}}); g.Classes[0] != want {
		t.Errorf("the classes that grew are %v", g.Classes)
	}
}

func TestBrowse(t *testing.T) {
	h := mustAnalyze(t, twoLists(10, 100))
	var node *Node
	id := ""
	for _, want := range []string{"", "App.flat", "[0]"} {
		var err error
		if node, err = h.Browse(id, 3); err != nil || node.Children[0].Via != want {
			t.Fatalf("below %q: %+v, %v", id, node, err)
		}
		id = node.Children[0].Object.ID
	}
	if node.Count < 100 || len(node.Children) != 3 || len(node.Path) != 2 {
		t.Errorf("the array is %+v", node)
	}
	if _, err := h.Browse("0x7", 3); err == nil {
		t.Error("an object that is not there was found")
	}
}

// FuzzDump takes any bytes through the reader and all that is built on it.
func FuzzDump(f *testing.F) {
	f.Add(hproftest.Sample())
	f.Add(twoLists(70, 3))
	f.Fuzz(func(t *testing.T, data []byte) {
		h, err := analyze(data)
		if err != nil {
			if damage, ok := errors.AsType[*hprof.Error](err); !ok || damage.Offset < 0 || damage.Offset > len(data) {
				t.Fatalf("the error %q has no offset in the file", err)
			}
			return
		}
		r, sum := h.Report(), int64(0)
		for _, class := range r.Classes {
			sum += class.Bytes
		}
		if sum != r.Reachable.Bytes {
			t.Fatalf("the classes take %d bytes, and the roots retain %d", sum, r.Reachable.Bytes)
		}
		for v := 1; v < min(len(h.idom), 30); v++ {
			if _, err := h.Browse(h.describe(uint32(v)).ID, 5); err != nil {
				t.Fatal(err)
			}
		}
	})
}
