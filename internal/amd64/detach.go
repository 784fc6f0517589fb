package amd64

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/mem"
)

// Relocation is a field of 32 bits, in code that has no place yet, that depends on an address.
type Relocation struct {
	End    int32 // the offset after the field
	Target int32
	Kind   RelocationKind
}

// RelocationKind says how.
type RelocationKind int32

// The kinds.
const (
	Absolute RelocationKind = iota // the field is Target, which lies in Assembler.Watched
	Relative                       // it belongs to a CallTo or JumpTo of Target
	Internal                       // it is an address within the code itself
)

// note follows an immediate or a displacement of 32 bits.
func (a *Assembler) note(v Operand) {
	if a.Watched.Contains(mem.Addr(uint32(v.Value()))) {
		a.fix(watched, v.Value())
	}
}

// Detach returns the code in a form that can be stored.
func (a *Assembler) Detach() (code []byte, relocations []Relocation) {
	code = make([]byte, a.n)
	a.Link(code, 0)
	for _, f := range a.fixups {
		switch f.kind {
		case watched:
			relocations = append(relocations, Relocation{f.end, f.target, Absolute})
		case toAddress:
			relocations = append(relocations, Relocation{f.end, f.target, Relative})
		case addressOfLabel:
			relocations = append(relocations, Relocation{f.end, 0, Internal})
		default:
		}
	}
	return code, relocations
}

// Attach replaces the assembler's code with what Detach returned. The targets may have changed since.
func (a *Assembler) Attach(code []byte, relocations []Relocation) {
	a.Reset()
	start := a.Here()
	a.buf = slices.Grow(a.buf[:0], len(code))
	a.buf = a.buf[:cap(a.buf)]
	a.n = copy(a.buf, code)
	for _, r := range relocations {
		switch r.Kind {
		case Absolute:
			a.Patch32(int(r.End), r.Target)
		case Relative:
			a.fixups = append(a.fixups, fixup{r.End, r.Target, toAddress})
		case Internal:
			a.fixups = append(a.fixups, fixup{r.End, int32(start), addressOfLabel})
		}
	}
}
