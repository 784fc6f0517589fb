package verify_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	bc "github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/bytecode/flow"
	"github.com/lungo-vm/lungo/internal/classfile"
	ct "github.com/lungo-vm/lungo/internal/classfile/classtest"
	"github.com/lungo-vm/lungo/internal/jdk"
)

// What a slot holds during a walk. A return address is its bci.
const (
	primitive = -1 - iota
	liveReference
)

// walk runs a verified method down a random path, as if a moving collection came before every
// instruction: references outside the map are destroyed. It is the simple checker for both the
// verifier and package flow, and fails if they let the method misuse a slot.
func walk(t *testing.T, m *flow.Method, random *rand.Rand) {
	analysis, references := flow.Analyze(m), flow.References(m)
	code, locals := m.Code.Bytes, int(m.Code.MaxLocals)
	var slots []int
	if !m.Static {
		slots = append(slots, liveReference)
	}
	for parameter := range classfile.Parameters(m.Descriptor) {
		if kind := classfile.KindOf(parameter); kind == classfile.Reference {
			slots = append(slots, liveReference)
		} else {
			slots = append(slots, slices.Repeat([]int{primitive}, kind.Slots())...)
		}
	}
	slots = append(slots, slices.Repeat([]int{primitive}, locals-len(slots))...)
	for bci, steps := 0, 0; bci >= 0 && steps < 200; steps++ {
		if depth := len(slots) - locals; analysis.Marks[bci] == 0 || depth != int(analysis.Depth[bci]) || depth > int(m.Code.MaxStack) {
			t.Fatalf("at %d of % x: depth %d, but analysis says %d with marks %b", bci, code, depth, analysis.Depth[bci], analysis.Marks[bci])
		}
		live := references.At(bci, func(slot int) int { return slots[slot] })
		for slot := range live.All {
			if slots[slot] != liveReference {
				t.Fatalf("at %d of % x: slot %d is in the map but holds no reference", bci, code, slot)
			}
		}
		for slot := range slots {
			if slots[slot] == liveReference && !live.Has(slot) {
				slots[slot] = primitive
			}
		}
		if steps%16 == 0 {
			flow.NullPointerMessage(m, bci)
		}
		if n := m.Code.Handlers.Len(); n > 0 && random.IntN(8) == 0 {
			if h := m.Code.Handlers.At(random.IntN(n)); h.Covers(bci) {
				bci, slots = int(h.Target), append(slots[:locals], liveReference)
				continue
			}
		}
		in := bc.Decode(code, bci)
		slots = step(t, m, bci, in, slots)
		bci = successor(code, bci, in, slots, random)
	}
}

func step(t *testing.T, m *flow.Method, bci int, in bc.Instruction, slots []int) []int {
	pops, pushes := in.StackEffect(m.Pool)
	base := len(slots) - pops
	switch {
	case in.Op.Is(bc.Shuffles):
		return bc.Shuffle(in.Op, slots)
	case in.Op.Is(bc.WritesLocal):
		copy(slots[in.Index:], slots[base:])
	case in.Op == bc.Jsr:
		return append(slots, bci+in.Length)
	case in.Op == bc.Aload && slots[in.Index] != liveReference,
		strings.HasPrefix(in.Op.Info().Pops, "A") && slots[base] != liveReference:
		t.Fatalf("at %d of % x: %v finds no reference", bci, m.Code.Bytes, in.Op)
	}
	if pushes == "A" {
		return append(slots[:base], liveReference)
	}
	return append(slots[:base], slices.Repeat([]int{primitive}, len(pushes))...)
}

// successor picks where to go next, or returns -1 at the end of the method.
func successor(code []byte, bci int, in bc.Instruction, slots []int, random *rand.Rand) int {
	switch {
	case in.Op == bc.Ret:
		return slots[in.Index]
	case in.Op.Is(bc.Switches):
		targets := slices.Collect(bc.SwitchAt(code, bci).Targets)
		return targets[random.IntN(len(targets))]
	case in.Op.Is(bc.Branches) && (in.Op.Is(bc.Stops) || random.IntN(2) == 0):
		return in.Target()
	case in.Op.Is(bc.Stops):
		return -1
	}
	return bci + in.Length
}

// verifyAndWalk verifies a class and, if it passes, walks each of its methods.
func verifyAndWalk(t *testing.T, w *world, data []byte, walks int) error {
	if err := w.verify(data); err != nil {
		return err
	}
	f, random := w.current.File, rand.New(rand.NewPCG(1, 2))
	for _, m := range f.Methods {
		code, ok := classfile.CodeOf(&f.Pool, m.Attributes)
		for i := 0; ok && i < walks; i++ {
			walk(t, &flow.Method{Pool: &f.Pool, Descriptor: m.Descriptor, Static: m.Access.Is(classfile.Static), Code: code}, random)
		}
	}
	return nil
}

// randomSubroutines returns an old class whose method is a tangle of subroutines, handlers and
// locals that change type.
func randomSubroutines(random *rand.Rand) []byte {
	const subroutines, statements = 3, 4
	label := func(block, statement int) string { return string([]byte{byte('a' + block), byte('0' + statement)}) }
	anywhere := func() string { return label(random.IntN(subroutines+1), 1+random.IntN(statements)) }
	var code []any
	for block := range subroutines + 1 {
		if code = append(code, ct.Label(label(block, 0))); block > 0 {
			code = append(code, bc.Astore, 2+block)
		}
		for statement := 1; statement <= statements; statement++ {
			local, call := random.IntN(3), []any{bc.Jsr, ct.To(label(min(subroutines, block+1+random.IntN(2)), 0))}
			if block == subroutines {
				call = []any{bc.Nop}
			}
			choices := [][]any{
				{bc.AconstNull, bc.Astore, local}, {bc.Iconst0, bc.Istore, local}, {bc.Aload, local, bc.Pop}, call, call,
				{bc.AconstNull, bc.Astore, local, call, bc.Aload, local, bc.Pop},
				{bc.Iconst0, bc.Ifeq, ct.To(label(block, 1+random.IntN(statements)))}, {bc.Iconst0, bc.Ifeq, ct.To(anywhere())},
			}
			code = append(code, ct.Label(label(block, statement)), choices[random.IntN(len(choices))])
		}
		if block == 0 {
			code = append(code, bc.Return)
		} else {
			code = append(code, bc.Ret, 2+max(1, block-random.IntN(8)/7))
		}
	}
	covered := random.IntN(subroutines + 1)
	code = append(code, ct.Label("handler"), bc.Pop, bc.Goto, ct.To(label(covered, statements)),
		ct.Catch{Start: ct.Label(label(covered, 1)), End: ct.Label(label(covered, 3)), Target: "handler"})
	return build(classfile.Java4, func(*ct.Builder) example { return example{method: "m(LA;LA;LA;)V", code: code} })
}

func TestRandomSubroutines(t *testing.T) {
	random, w, accepted := rand.New(rand.NewPCG(3, 4)), smallWorld(), 0
	const tries = 2000
	for range tries {
		if verifyAndWalk(t, w, randomSubroutines(random), 4) == nil {
			accepted++
		}
	}
	if accepted < tries/10 || accepted == tries {
		t.Errorf("%d of %d programs verified, so the test shows little", accepted, tries)
	}
}

// library returns a world of the installed JDK's classes, and those of java.util and below.
func library(tb testing.TB) (*world, [][]byte) {
	home, err := jdk.Find()
	if err != nil {
		tb.Skip(err)
	}
	image, err := home.OpenImage()
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = image.Close() })
	var classes [][]byte
	for r := range image.Resources() {
		if strings.HasPrefix(r.Path, "java/util/") && strings.HasSuffix(r.Path, ".class") {
			classes = append(classes, r.Data)
		}
	}
	return &world{classes: map[string]*class{}, find: func(name string) []byte {
		data, _, _ := image.FindClass(name)
		return data
	}}, classes
}

func TestLibraryVerifies(t *testing.T) {
	w, classes := library(t)
	if len(classes) < 1000 {
		t.Errorf("found only %d classes", len(classes))
	}
	for _, data := range classes {
		if err := verifyAndWalk(t, w, data, 1); err != nil {
			t.Error(err)
		}
	}
}

func BenchmarkLibrary(b *testing.B) {
	w, classes := library(b)
	b.SetBytes(int64(len(slices.Concat(classes...))))
	for b.Loop() {
		for _, data := range classes {
			if err := w.verify(data); err != nil {
				b.Fatal(err)
			}
		}
	}
}

func FuzzVerify(f *testing.F) {
	for _, name := range slices.Sorted(maps.Keys(examples(ct.New("T")))) {
		f.Add(build(classfile.Java6, named(name))) // which tries both verifiers
	}
	random, w := rand.New(rand.NewPCG(5, 6)), smallWorld()
	for range 16 {
		f.Add(randomSubroutines(random))
	}
	f.Fuzz(func(t *testing.T, data []byte) { _ = verifyAndWalk(t, w, data, 2) })
}
