package code_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lungo-vm/lungo/internal/amd64"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jit/code"
	"github.com/lungo-vm/lungo/internal/jit/jittest"
	"github.com/lungo-vm/lungo/internal/mem"
)

func setUp(t *testing.T, limit mem.Size) (*code.Cache, *class.Body) {
	t.Helper()
	cache, err := code.NewCache(limit)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(cache.Close)
	m := jittest.Get(t)
	body := mem.New[class.Body](m.Arena)
	body.Method = m.Method("p/C", "m", "()I")
	return cache, body
}

// returning is code of at least the given size that returns v.
func returning(v int32, size int) *amd64.Assembler {
	a := new(amd64.Assembler)
	a.Mov(amd64.L, amd64.RAX, amd64.Imm(v))
	for a.Len() < size-1 {
		a.Op(amd64.NOP)
	}
	a.Ret()
	return a
}

func TestSitesAndEntrancesAreFound(t *testing.T) {
	cache, body := setUp(t, mem.MiB)
	for _, sites := range [][]code.Site{
		{{Offset: 1}, {Offset: 5, BCI: 3, Depth: 2}, {Offset: 64, BCI: 1, Depth: 7}},
		{{Offset: 9, BCI: 65535}, {Offset: 70000, BCI: 40000, Depth: 65535}}, // too much for 32 bits
	} {
		size := int(sites[len(sites)-1].Offset)
		m := cache.Add(returning(0, size), &code.Description{Body: body, Sites: sites, Entrances: []code.Entrance{{BCI: 0, Offset: 4}, {BCI: 7, Offset: 2}}})
		for _, s := range sites {
			pc := m.Start() + mem.Addr(s.Offset)
			bci, depth, ok := code.MethodAt(pc - 1).SiteAt(pc)
			if !ok || bci != int(s.BCI) || depth != int(s.Depth) {
				t.Errorf("%+v came back as bci %d, depth %d, %v", s, bci, depth, ok)
			}
		}
		if _, _, ok := m.SiteAt(m.Start() + 3); ok {
			t.Error("found a site where there is none")
		}
		if m.EntranceAt(7) != m.Start()+2 || m.EntranceAt(6) != 0 {
			t.Errorf("entrances at %#x and %#x in code at %#x", m.EntranceAt(7), m.EntranceAt(6), m.Start())
		}
	}
}

func TestFullCacheKeepsWhatItHas(t *testing.T) {
	cache, body := setUp(t, mem.Page)
	var added []*code.Method
	for {
		m := cache.Add(returning(int32(len(added)), 100), &code.Description{Body: body})
		if m == nil {
			break
		}
		added = append(added, m)
	}
	if len(added) == 0 || len(added) > int(mem.Page)/100 {
		t.Fatalf("a page took %d methods", len(added))
	}
	for i, m := range added {
		if got, _ := jittest.Get(t).Call(m.Start()); got != uint64(i) || code.MethodAt(m.Start()+99) != m {
			t.Errorf("method %d returned %d, or does not own its code", i, got)
		}
	}
}

func TestRedirectedCodeRunsItsSuccessor(t *testing.T) {
	cache, body := setUp(t, mem.Page)
	old, next := cache.Add(returning(1, 0), &code.Description{Body: body}), cache.Add(returning(2, 0), &code.Description{Body: body})
	old.Redirect(next)
	if got, _ := jittest.Get(t).Call(old.Start()); got != 2 {
		t.Errorf("got %d", got)
	}
}

func TestPerfMapNamesCode(t *testing.T) {
	cache, body := setUp(t, mem.Page)
	var text strings.Builder
	cache.PerfMap = &text
	m := cache.Add(returning(0, 16), &code.Description{Body: body})
	if want := fmt.Sprintf("%x 10 p.C::m", uintptr(m.Start())); !strings.HasPrefix(text.String(), want) {
		t.Errorf("got %q, want %q", text.String(), want)
	}
}
