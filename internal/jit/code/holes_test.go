package code

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/lungo-vm/lungo/internal/mem"
)

func TestHolesNeitherOverlapNorLeak(t *testing.T) {
	const start, size = mem.Addr(4096), mem.Size(1000)
	random := rand.New(rand.NewPCG(1, 2))
	var h holes
	var taken []mem.Region
	h.give(start, size)
	giveOne := func() {
		i := random.IntN(len(taken))
		h.give(taken[i].Start, taken[i].Size())
		taken = slices.Delete(taken, i, i+1)
	}
	for range 5000 {
		n := mem.Size(1 + random.IntN(40))
		a := h.take(n)
		if a == 0 {
			giveOne()
			continue
		}
		piece := mem.Region{Start: a, End: a.Plus(n)}
		if slices.ContainsFunc(taken, func(r mem.Region) bool { return r.Start < piece.End && piece.Start < r.End }) {
			t.Fatalf("%v is given out twice", piece)
		}
		taken = append(taken, piece)
	}
	for len(taken) > 0 {
		giveOne()
	}
	if want := (holes{{Start: start, End: start.Plus(size)}}); !slices.Equal(h, want) {
		t.Errorf("after all is given back: %v, want %v", h, want)
	}
}
