package amd64

import (
	"math"
	"sort"
)

// shift says how many bytes Shorten has taken out of the code before an offset.
type shift struct{ end, saved int32 }

// AlignLater is Align for code that will be shortened. Until then it takes the most room that it can need.
func (a *Assembler) AlignLater(unit int) {
	a.Nop(unit - 1)
	a.fix(padding, int32(unit))
}

// Moved returns where Shorten has put what was at an offset.
func (a *Assembler) Moved(offset int) int {
	i := sort.Search(len(a.shifts), func(i int) bool { return int(a.shifts[i].end) > offset })
	if i == 0 {
		return offset
	}
	return offset - int(a.shifts[i-1].saved)
}

// jumpLength returns the length of the near jump that ends at an offset.
func (a *Assembler) jumpLength(end int32) int32 {
	if a.buf[end-5] == 0xe9 {
		return 5
	}
	return 6
}

// Shorten gives the two-byte form to the jumps that can have it. All labels must be bound. Since
// nothing grows, a jump that is found to be short stays so, and two rounds find nearly all.
func (a *Assembler) Shorten() {
	a.shifts = a.shifts[:0]
	a.findShortJumps()
	saved := int32(0)
	for _, f := range a.fixups {
		if f.kind == shortened {
			saved += a.jumpLength(f.end) - 2
			a.shifts = append(a.shifts, shift{f.end, saved})
		}
	}
	a.findShortJumps()

	// Writing an instruction may touch the bytes after it, so the code is made again from a copy.
	a.spare = append(a.spare[:0], a.buf[:a.n]...)
	old, fixups, done := a.spare, a.fixups, int32(0)
	a.n, a.shifts, a.fixups = 0, a.shifts[:0], a.fixups[:0]
	keep := func(end int32) { a.n += copy(a.buf[a.n:], old[done:end]) }
	for _, f := range fixups {
		switch {
		case f.kind == padding:
			keep(f.end - f.target + 1)
			a.Align(int(f.target))
		case f.kind != shortened:
			keep(f.end)
			a.fix(f.kind, f.target)
		case old[f.end-5] == 0xe9:
			keep(f.end - 5)
			a.JumpShort(Always, Label(f.target))
		default:
			keep(f.end - 6)
			a.JumpShort(Cond(old[f.end-5]&15), Label(f.target))
		}
		if done = f.end; f.kind == padding || f.kind == shortened {
			a.shifts = append(a.shifts, shift{f.end, f.end - int32(a.n)})
		}
	}
	keep(int32(len(old)))
	for i, at := range a.labels {
		a.labels[i] = int32(a.Moved(int(at)))
	}
}

func (a *Assembler) findShortJumps() {
	const hopeless = 3 * math.MaxInt8
	for i, f := range a.fixups {
		if f.kind != nearJump {
			continue
		}
		if target := a.labels[f.target-1]; max(target-f.end, f.end-target) < hopeless && fitsByte(int32(a.Moved(int(target))-a.Moved(int(f.end)))) {
			a.fixups[i].kind = shortened
		}
	}
}
