package profile

import (
	"testing"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/bytecode/flow"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/mem"
)

func newProfile(t *testing.T) (*Profile, *mem.Arena) {
	t.Helper()
	region, err := mem.Map(mem.MetaspaceStart, 4*mem.MiB, mem.ReadWrite)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(region.Unmap)
	text := []byte{
		byte(bytecode.Ifeq), 0, 0,
		byte(bytecode.Tableswitch), 0, 0, 0, 0, 0, 0, 0, 5, 0, 0, 0, 6, 0, 0, 0, 0, 0, 0, 0, 0,
		byte(bytecode.Checkcast), 0, 1,
		byte(bytecode.Ifnull), 0, 0, // unreachable
	}
	marks := make([]flow.Mark, len(text))
	marks[0], marks[3], marks[24] = flow.Reachable|flow.LoopHeader, flow.Reachable, flow.Reachable
	arena := mem.NewPool(region, region.Size()).NewArena()
	return New(arena, text, marks), arena
}

func TestEachSiteHasItsOwnCounts(t *testing.T) {
	p, _ := newProfile(t)
	counts := []*uint32{
		&p.Calls, &p.Loop(0).Turns, &p.Branch(0).Taken, &p.Branch(0).NotTaken,
		p.Case(3, -1), p.Case(3, 0), p.Case(3, 1), &p.Classes(24).Rows[0].Count, &p.Classes(24).Nulls,
	}
	for _, count := range counts {
		*count++
	}
	for i, count := range counts {
		if *count != 1 || p.Classes(24).Rows[0].Class != 0 {
			t.Errorf("count %d shares its memory", i)
		}
	}
	if p.Branch(27) != nil || p.Loop(3) != nil || p.Case(0, 0) != nil || p.Classes(0) != nil {
		t.Error("there are counts for what is not there")
	}
}

func TestForgetKeepsRowsInOrder(t *testing.T) {
	p, arena := newProfile(t)
	dead, live := class.Allocate(arena, 0), class.Allocate(arena, 0)
	rows := &p.Classes(24).Rows
	rows[0], rows[1] = Row{mem.LowOf(dead), 5}, Row{mem.LowOf(live), 7}
	p.Forget(func(c *class.Class) bool { return c == dead })
	if want := [4]Row{{mem.LowOf(live), 7}}; *rows != want {
		t.Errorf("got %v, want %v", *rows, want)
	}
}
