package points

import (
	"slices"
	"testing"

	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/mem"
)

// locations places each value by its ID.
type locations []Location

func (l locations) Locate(v *ir.Value) Location { return l[v.ID] }

func TestEveryLocationComesBack(t *testing.T) {
	var want locations
	state := &ir.State{BCI: 65535}
	for typ := ir.Int; typ <= ir.Ref; typ++ {
		for n := range int64(32) {
			for _, l := range []Location{{Register, typ, n}, {Frame, typ, 8 * n}, {Frame, typ, 800 * n}} {
				state.Slots, want = append(state.Slots, &ir.Value{ID: int32(len(want)), Op: ir.Param}), append(want, l)
			}
		}
	}
	state.Slots = append(state.Slots, nil, &ir.Value{Op: ir.Const, Type: ir.Long, Imm: -1 << 63})
	want = append(want, Location{}, Location{Constant, ir.Long, -1 << 63})

	var e Encoder
	e.Reset()
	traps := []ir.Trap{{BCI: 65535, Reason: ir.ReasonCount - 1}, {BCI: 7, Reason: ir.Hoisted}}
	for i, trap := range traps {
		e.Add(&Description{Offset: uint32(i), Kind: Exit, Trap: trap, State: state}, want)
	}
	for i, trap := range traps {
		p, _ := e.Table().At(uint32(i))
		var got locations
		for _, l := range p.Innermost().Slots() {
			got = append(got, l)
		}
		if p.Trap() != trap || p.Innermost().SlotCount() != len(want) || !slices.Equal(got, want) {
			t.Errorf("trap %v and locations %v, want %v and %v", p.Trap(), got, trap, want)
		}
	}
}

func TestPointsShareTheirCallers(t *testing.T) {
	const count, spacing = 1000, 100 // offsets beyond 16 bits
	caller, references := &ir.State{BCI: 5, Slots: make([]*ir.Value, 200)}, []mem.Size{0, 56, 64, 4000}
	var e Encoder
	e.Reset()
	for i := range count {
		e.Add(&Description{Offset: uint32(i * spacing), State: &ir.State{BCI: i, Caller: caller}, References: references[:i%5]}, nil)
	}
	table := e.Table()
	if len(table) > 25*count {
		t.Errorf("%d points take %d bytes", count, len(table))
	}
	for i := range count {
		if _, found := table.At(uint32(i*spacing + 1)); found {
			t.Fatalf("there is a point after number %d", i)
		}
		p, _ := table.At(uint32(i * spacing))
		var bcis []int
		for s := range p.Scopes() {
			bcis = append(bcis, s.BCI)
		}
		if got := slices.Collect(p.References()); !slices.Equal(bcis, []int{i, 5}) || !slices.Equal(got, references[:i%5]) {
			t.Fatalf("point %d has bcis %v and references %v", i, bcis, got)
		}
	}
}
