package regalloc

import (
	"testing"

	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// rareCall defines a reference, calls on a rare path, and then uses the reference. Package backend
// tests the allocator on random graphs.
func rareCall(t *testing.T, often float64) *Func {
	t.Helper()
	g := ir.NewFunc("diamond")
	entry, calling, direct, join := g.Blocks[0], g.NewBlock(), g.NewBlock(), g.NewBlock()
	calling.Frequency, direct.Frequency, join.Frequency = often, 1-often, 1
	f := &Func{
		Variables: []Variable{{}, {Reference: true, Hint: Memory}}, Usable: [banks]Set{General: 0b11},
		Instrs: []Instr{{Def: 1}, {}, {Traits: Calls | Safepoint}, {}, {}, {Uses: Span{0, 1}}},
		Uses:   []Use{{Var: 1}},
		Blocks: []Block{{Block: entry, Instrs: Span{0, 2}}, {Block: calling, Instrs: Span{2, 4}}, {Block: direct, Instrs: Span{4, 5}}, {Block: join, Instrs: Span{5, 6}}},
	}
	for _, b := range []*ir.Block{calling, direct} {
		entry.AddSucc(b)
		b.AddSucc(join)
	}
	g.Analyze()
	if err := new(Allocator).Allocate(f); err != nil {
		t.Fatal(err)
	}
	if err := Check(f); err != nil {
		t.Fatal(err)
	}
	return f
}

func TestARareCallCostsTheCommonPathNothing(t *testing.T) {
	f := rareCall(t, 0.01)
	if f.Variables[1].StoredAtDef || len(Of(f.Moves, f.Blocks[2].Edge)) > 0 || len(Of(f.Moves, f.Instrs[5].Moves)) > 0 {
		t.Errorf("moves %v, variable %+v", f.Moves, f.Variables[1])
	}
}

func TestACommonCallHasItsStoreAtTheDefinition(t *testing.T) {
	if f := rareCall(t, 0.99); !f.Variables[1].StoredAtDef {
		t.Errorf("moves %v, variable %+v", f.Moves, f.Variables[1])
	}
}

func TestCheckFindsMistakes(t *testing.T) {
	for name, spoil := range map[string]func(*Func){
		"a reference missing from a map": func(f *Func) { f.Instrs[2].References = Span{} },
		"no store":                       func(f *Func) { f.Instrs[2].Moves = Span{} },
		"no load":                        func(f *Func) { f.Blocks[1].Edge = Span{} },
		"the wrong register":             func(f *Func) { f.Uses[0].Reg ^= 1 },
		"a clobbered register":           func(f *Func) { f.Instrs[4].Clobbers = 0b11 },
	} {
		f := rareCall(t, 0.01)
		if spoil(f); Check(f) == nil {
			t.Errorf("%s passes", name)
		}
	}
}
