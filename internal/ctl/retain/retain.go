// Package retain finds what keeps the objects of a heap dump alive.
//
// An object dominates another if every path from the roots to the other passes through it, and
// retains the sizes of all that it dominates: that much would be freed with it. Weak, soft and
// phantom references keep nothing alive.
//
// The analysis needs less memory than the dump's size. Each fact about objects is one flat array,
// and the edges are read from the file twice, not kept while the dominators are found. Nothing
// recurses. Start with Analyze.
package retain

import (
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"strconv"

	"github.com/lungo-vm/lungo/internal/ctl/hprof"
	"github.com/lungo-vm/lungo/internal/ctl/process"
)

// Heap is an analysed dump. It is not safe for concurrent use.
type Heap struct {
	dump *hprof.Dump
	// rank has each object's place in a depth-first order, by its number in the dump, or 0 if it is
	// not reachable. The other arrays go by rank. Rank 0 stands for all the roots, and an object's
	// dominator has a lower rank than the object.
	rank     []uint32
	idom     []uint32
	before   []uint32 // on a shortest path from a root
	retained []int64
	// An offset in the file is in two parts. The second is nil for a file of up to 4 GiB.
	offsetLow  []uint32
	offsetHigh []uint16

	classes     []Total // by the class's index
	unreachable Total
	duplicates  []Duplicate
	wasted      int64
}

// Load analyses the file of that name, or a new dump of the VM with that process ID.
func Load(ctx context.Context, source string, progress hprof.Progress) (*Heap, error) {
	file, err := open(ctx, source, progress)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	dump, err := hprof.Open(ctx, file, progress)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	h, err := Analyze(dump, progress)
	if err != nil {
		_ = dump.Close()
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	return h, nil
}

func open(ctx context.Context, source string, progress hprof.Progress) (*os.File, error) {
	pid, err := strconv.Atoi(source)
	if err != nil {
		return os.Open(source)
	}
	vm, err := process.Find(pid)
	if err != nil {
		return nil, err
	}
	progress("Dumping the heap", -1)
	return vm.DumpHeap(ctx)
}

// Bytes returns the dump, which is valid until Close.
func (h *Heap) Bytes() []byte { return h.dump.Bytes() }

// Close closes the dump.
func (h *Heap) Close() error { return h.dump.Close() }

// Analyze finds the dominators, retained sizes and shortest paths of all objects.
func Analyze(dump *hprof.Dump, progress hprof.Progress) (*Heap, error) {
	h := &Heap{dump: dump}
	g, err := h.readGraph("Following references", dump.MostReferences+len(dump.Roots))
	if err != nil {
		return nil, err
	}
	progress("Finding dominators", -1)
	edges := len(g.edges)
	h.rank, h.idom = g.depthFirst()
	h.release()
	predecessors := g.invert(h.rank, h.idom)
	h.release()
	dominators(h.idom, predecessors)
	h.release()

	if g, err = h.readGraph("Finding paths from the roots", edges); err != nil {
		return nil, err
	}
	h.before = g.shortestPaths(h.rank, len(h.idom))
	h.release()

	if err := h.measure(); err != nil {
		return nil, err
	}
	return h, h.findDuplicates()
}

// release gives the arrays of the last step back to the system before the next makes its own.
func (h *Heap) release() {
	if h.dump.Len() > 100_000 {
		debug.FreeOSMemory()
	}
}

func (h *Heap) readGraph(step string, mostEdges int) (*graph, error) {
	d := h.dump
	g := newGraph(d.Len()+1, mostEdges)
	isRoot := make([]uint64, d.Len()/64+1)
	for _, root := range d.Roots {
		n := d.Number(root.ID)
		g.add(0, n)
		isRoot[n/64] |= 1 << (n % 64)
	}
	var from uint32
	add := func(id uint64, _ hprof.Slot) {
		// Another way to a root changes nothing, and most objects' classes are roots.
		if id != 0 {
			if to := d.Number(id); isRoot[to/64]>>(to%64)&1 == 0 {
				g.add(from, to)
			}
		}
	}
	return g, d.Scan(step, func(o *hprof.Object) {
		if o.Kind != hprof.PrimitiveArray {
			from = d.Number(o.ID)
			d.References(o, add)
		}
	})
}

// measure notes where each object is, and sums up sizes.
func (h *Heap) measure() error {
	d, count := h.dump, len(h.idom)
	h.retained, h.offsetLow = make([]int64, count), make([]uint32, count)
	h.classes = make([]Total, len(d.Classes))
	err := d.Scan("Adding up sizes", func(o *hprof.Object) {
		size, total := d.Size(o), &h.unreachable
		if v := h.rankOf(o.ID); v != 0 {
			h.retained[v], h.offsetLow[v], total = size, uint32(o.Offset), &h.classes[o.Class.Index]
			if high := uint16(o.Offset >> 32); high != 0 {
				if h.offsetHigh == nil {
					h.offsetHigh = make([]uint16, count)
				}
				h.offsetHigh[v] = high
			}
		}
		total.Count++
		total.Bytes += size
	})
	for v := count - 1; v > 0; v-- {
		h.retained[h.idom[v]] += h.retained[v]
	}
	return err
}

func (h *Heap) rankOf(id uint64) uint32 { return h.rank[h.dump.Number(id)] }

// object reads the object of a rank other than 0.
func (h *Heap) object(v uint32) *hprof.Object { return h.dump.At(h.offset(v), new(hprof.Object)) }

func (h *Heap) offset(v uint32) int {
	offset := int(h.offsetLow[v])
	if h.offsetHigh != nil {
		offset |= int(h.offsetHigh[v]) << 32
	}
	return offset
}

// Retained returns the bytes that an object retains, which is 0 if it is not reachable.
func (h *Heap) Retained(id uint64) int64 {
	if v := h.rankOf(id); v != 0 {
		return h.retained[v]
	}
	return 0
}
