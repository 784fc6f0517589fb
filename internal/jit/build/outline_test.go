package build

import (
	"math"
	"testing"

	. "github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/classfile/classtest"
	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// The translation itself needs a running VM, and is tested by package e2e and on random programs.

// branches is a Context that knows only how often each branch was taken, and not taken.
type branches struct {
	Context
	counts map[int][2]uint32
	failed bool
}

func (p branches) Branch(_ *class.Body, bci int) (taken, notTaken uint32) {
	return p.counts[bci][0], p.counts[bci][1]
}

func (p branches) HasFailed(ir.Trap) bool { return p.failed }

func outlineFor(p branches, entry int, code ...any) *outline {
	c := classtest.New("T")
	c.Method(classfile.Static, "f", "(I)V", c.Code(4, 4, code...))
	file := c.File()
	body := &class.Body{Method: &class.Method{Member: file.Methods[0]}, Pool: &class.Pool{Pool: file.Pool}}
	body.Code, _ = classfile.CodeOf(&file.Pool, file.Methods[0].Attributes)
	return (&builder{ctx: p}).newOutline(body, entry)
}

// countdown is: double d = 0; int unused = 0; while (n > 0) n--; use(d).
var countdown = []any{
	Dconst0, Dstore1, Iconst0, Istore3,
	Iload0, Ifle, int16(9), Iinc, byte(0), byte(0xff), Goto, int16(-7), // from bci 4
	Dload1, Pop2, Return,
}

func TestLoop(t *testing.T) {
	o := outlineFor(branches{counts: map[int][2]uint32{5: {10, 90}}}, 0, countdown...)
	header := o.blockAt[4]
	if o.err != nil || len(header.loop) != 2 || header.writes[0] != 1 || math.Abs(header.turns-10) > 1e-9 {
		t.Errorf("error %v, %d blocks, writes %b, %g turns", o.err, len(header.loop), header.writes, header.turns)
	}
	if !o.isLive(4, 0) || !o.isLive(4, 1) || o.isLive(4, 3) || o.isLive(0, 1) {
		t.Errorf("live at the header: %b; at the entry: %b", o.liveAt(4), o.liveAt(0))
	}
	if n, d := o.typeOfLocal(header, 0), o.typeOfLocal(header, 1); n != ir.Int || d != ir.Double {
		t.Errorf("the locals are %v and %v", n, d)
	}
}

func TestOnlyAWellSampledBranchIsLeftOut(t *testing.T) {
	for _, c := range []struct {
		profile branches
		leftOut bool
	}{
		{branches{counts: map[int][2]uint32{5: {0, enoughSamples}}}, true},
		{branches{counts: map[int][2]uint32{5: {0, enoughSamples - 1}}}, false},
		{branches{counts: map[int][2]uint32{5: {0, 1000}}, failed: true}, false},
	} {
		if odds := outlineFor(c.profile, 4, countdown...).blockAt[4].odds; (odds[0] == 0) != c.leftOut {
			t.Errorf("%v gives odds of %v", c.profile, odds)
		}
	}
}

func TestASecondEntryToALoopGetsACopy(t *testing.T) {
	o := outlineFor(branches{}, 0, Iload0, Ifeq, int16(4), Nop, Iload0, Ifne, int16(-2), Return)
	if o.err != nil || len(o.order) != len(o.all)+1 {
		t.Fatalf("error %v, and %d blocks for %d", o.err, len(o.order), len(o.all))
	}
	for _, c := range o.order {
		if copies := copyForSideEntries(c.loop); copies != 0 {
			t.Errorf("the loop at %d still needs %d copies", c.bcis[0], copies)
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, code := range map[string][]any{
		"its monitors are not balanced": {Iload0, Ifeq, int16(5), AconstNull, Monitorenter, Return},
		"it has subroutines":            {Jsr, int16(4), Return, Astore1, Ret, byte(1)},
	} {
		if err := outlineFor(branches{}, 0, code...).err; err == nil || err.Error() != want {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
