package flow_test

import (
	"fmt"
	"slices"
	"testing"

	bc "github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/bytecode/flow"
	"github.com/lungo-vm/lungo/internal/classfile"
	ct "github.com/lungo-vm/lungo/internal/classfile/classtest"
)

// method assembles a static method with four locals, so that slot 4 is the bottom of the stack.
func method(b *ct.Builder, descriptor string, parts ...any) *flow.Method {
	b.Method(classfile.Static, "m", descriptor, b.Code(8, 4, parts...))
	f := b.File()
	code, _ := classfile.CodeOf(&f.Pool, f.Methods[len(f.Methods)-1].Attributes)
	return &flow.Method{Pool: &f.Pool, Descriptor: descriptor, Static: true, Code: code}
}

func TestAnalyze(t *testing.T) {
	b := ct.New("T")
	m := method(b, "()V",
		bc.Lconst0,
		ct.Label("loop"), bc.Dup2, bc.Invokestatic, b.Methodref("T", "f", "(J)I"), // 1, 2
		bc.Ifne, ct.To("loop"), // 5
		ct.Label("try"), bc.Return, // 8
		ct.Label("dead"), bc.Nop, ct.Label("handler"), bc.Athrow, ct.Label("deadHandler"), bc.Pop2, // 9, 10, 11
		ct.Catch{Start: "try", End: "dead", Target: "handler"}, ct.Catch{Start: "dead", End: "handler", Target: "deadHandler"})
	a := flow.Analyze(method(b, "()V", bc.Jsr, ct.To("s"), bc.Return, ct.Label("s"), bc.Astore0, bc.Ret, 0))
	a.Analyze(m)
	got := map[int]string{}
	for bci, mark := range a.Marks {
		if mark != 0 {
			got[bci] = fmt.Sprint(a.Depth[bci], mark)
		}
	}
	const block = flow.Reachable | flow.BlockStart
	want := map[int]string{
		0: fmt.Sprint(0, block), 1: fmt.Sprint(2, block|flow.BranchTarget|flow.LoopHeader), 2: fmt.Sprint(4, flow.Reachable),
		5: fmt.Sprint(3, flow.Reachable), 8: fmt.Sprint(2, block), 10: fmt.Sprint(1, block|flow.HandlerEntry),
	}
	if fmt.Sprint(got) != fmt.Sprint(want) || !a.HasLoops || a.HasSubroutines {
		t.Errorf("got %v, loops %v, subroutines %v; want %v", got, a.HasLoops, a.HasSubroutines, want)
	}
	if n := testing.AllocsPerRun(10, func() { a.Analyze(m) }); n != 0 {
		t.Errorf("a reused analysis allocates %v times", n)
	}
}

func TestSubroutineThatChangesTheStack(t *testing.T) {
	a := flow.Analyze(method(ct.New("T"), "()J",
		bc.Jsr, ct.To("s"), bc.Lreturn, ct.Label("s"), bc.Iconst0, bc.Swap, bc.Astore0, bc.I2l, bc.Ret, 0))
	if !a.Marks[3].Is(flow.ReturnPoint) || a.Depth[3] != 2 || !slices.Equal(a.ReturnPoints(8), []int{3}) {
		t.Errorf("return point: marks %b, depth %d, from ret %v", a.Marks[3], a.Depth[3], a.ReturnPoints(8))
	}
}

func expectSlots(t *testing.T, maps *flow.ReferenceMaps, bci int, addresses map[int]int, want ...int) {
	t.Helper()
	got := slices.Collect(maps.At(bci, func(slot int) int { return addresses[slot] }).All)
	if !slices.Equal(got, want) {
		t.Errorf("at %d with return addresses %v: got %v, want %v", bci, addresses, got, want)
	}
}

func TestReferences(t *testing.T) {
	maps := flow.References(method(ct.New("T"), "(LA;LB;LC;)V",
		bc.Aload0, bc.Iconst0, bc.Swap, ct.Label("try"), bc.Astore1, ct.Label("end"), bc.Return,
		ct.Label("handler"), bc.Aload1, bc.Athrow, ct.Catch{Start: "try", End: "end", Target: "handler"}))
	expectSlots(t, maps, 0, nil, 0, 1) // 2 is never used
	expectSlots(t, maps, 2, nil, 1, 4)
	expectSlots(t, maps, 3, nil, 1, 5) // the handler may run before the store
	expectSlots(t, maps, 4, nil)
	expectSlots(t, maps, 5, nil, 1, 4)
}

func TestReferencesDependOnTheCaller(t *testing.T) {
	maps := flow.References(method(ct.New("T"), "()V",
		bc.Iconst0, bc.Istore2, bc.Jsr, ct.To("outer"), // back at 5
		bc.AconstNull, bc.Astore2, bc.Jsr, ct.To("outer"), // back at 10
		bc.Aload2, bc.Athrow,
		ct.Label("outer"), bc.Astore1, bc.Jsr, ct.To("inner"), bc.Ret, 1, // 12, back at 16
		ct.Label("inner"), bc.Astore3, bc.Nop, bc.Ret, 3)) // 18
	expectSlots(t, maps, 2, nil)
	expectSlots(t, maps, 7, nil, 2)
	expectSlots(t, maps, 12, map[int]int{4: 5})
	expectSlots(t, maps, 12, map[int]int{4: 10}, 2)
	expectSlots(t, maps, 19, map[int]int{1: 5, 3: 16})
	expectSlots(t, maps, 19, map[int]int{1: 10, 3: 16}, 2)
}

func TestNullPointerMessage(t *testing.T) {
	b := ct.New("T")
	next := []any{bc.Getfield, b.Fieldref("p/N", "next", "Lp/N;")}
	root := []any{bc.Getstatic, b.Fieldref("p/N", "root", "[Lp/N;")}
	get := b.Methodref("java/lang/String", "get", "(Ljava/lang/StringBuilder;[Ljava/util/List;)Lp/N;")
	const getName = `"String.get(StringBuilder, java.util.List[])"`
	// The instruction that fails is the last.
	for want, parts := range map[string][]any{
		`Cannot throw exception because "<parameter2>" is null`:               {bc.Aload2, bc.Checkcast, b.Class("E"), bc.Athrow},
		`Cannot enter synchronized block because "<local2>" is null`:          {bc.AconstNull, bc.Astore2, bc.Aload2, bc.Monitorenter},
		`Cannot store to long array because "null" is null`:                   {bc.AconstNull, bc.Iconst0, bc.Lconst0, bc.Lastore},
		`Cannot read field "next" because "p.N.root[-7].next" is null`:        {root, bc.Bipush, -7, bc.Aaload, next, next},
		`Cannot read the array length because "<array>[...]" is null`:         {bc.Iconst1, bc.Anewarray, b.Class("[I"), bc.Iconst0, bc.Ineg, bc.Aaload, bc.Arraylength},
		`Cannot read field "next" because "next.next.next.next.next" is null`: {bc.Aload2, next, next, next, next, next, next},
		`Cannot invoke ` + getName + ` because the return value of ` + getName + ` is null`: {
			bc.Aload2, bc.Dup, bc.Dup, bc.Invokevirtual, get, bc.Dup, bc.Dup, bc.Invokevirtual, get,
		},
		`Cannot exit synchronized block`: {bc.Aload2, bc.Dup, bc.Ifnull, ct.To("join"), bc.Pop, bc.AconstNull, ct.Label("join"), bc.Monitorexit},
		`Cannot throw exception because "name" is null`: {
			bc.Aload2, bc.Athrow, b.Attribute("LocalVariableTable", []uint16{1, 0, 1, b.Utf8("name"), b.Utf8("LE;"), 2}),
		},
		``: {bc.New, b.Class("E"), bc.Invokespecial, b.Methodref("E", "<init>", "()V")},
	} {
		m, last := method(b, "(JLp/N;)V", parts), 0
		for bci := 0; bci < len(m.Code.Bytes); bci += bc.Length(m.Code.Bytes, bci) {
			last = bci
		}
		if got := flow.NullPointerMessage(m, last); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}
