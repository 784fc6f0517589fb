package build

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/bytecode"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
)

func (o *outline) liveAt(bci int) []uint64 { return o.live[bci*o.words:][:o.words] }

// isLive reports whether a local may yet be read when the instruction at bci is about to run.
func (o *outline) isLive(bci, local int) bool { return o.live[bci*o.words+local/64]>>(local%64)&1 != 0 }

// findLiveLocals counts the handlers too, for the interpreter goes on in them.
func (o *outline) findLiveLocals() {
	o.live = make([]uint64, o.words*len(o.body.Bytes))
	set := make([]uint64, o.words)
	add := func(bci int) {
		for i, word := range o.liveAt(bci) {
			set[i] |= word
		}
	}
	for changed := true; changed; {
		changed = false
		for _, c := range slices.Backward(o.all) {
			clear(set)
			for _, s := range c.succs {
				add(s.bcis[0])
			}
			for _, bci := range slices.Backward(c.bcis) {
				if in := o.decode(bci); in.Op.Is(bytecode.ReadsLocal) {
					set[in.Index/64] |= 1 << (in.Index % 64)
				} else if in.Op.Is(bytecode.WritesLocal) {
					set[in.Index/64] &^= 1 << (in.Index % 64)
					o.writesReceiver = o.writesReceiver || in.Index == 0
				}
				for i := range o.body.Handlers.Len() {
					if h := o.body.Handlers.At(i); h.Covers(bci) {
						add(int(h.Target))
					}
				}
				if !slices.Equal(set, o.liveAt(bci)) {
					changed = true
					copy(o.liveAt(bci), set)
				}
			}
		}
	}
}

// typeOfLocal returns the type of a local that is live at the start of a block: that of any
// instruction which goes on to read it.
func (o *outline) typeOfLocal(start *codeBlock, local int) ir.Type {
	seen := map[*codeBlock]bool{}
	var work []*codeBlock
	reach := func(c *codeBlock) {
		if c != nil && !seen[c] && o.isLive(c.bcis[0], local) {
			seen[c], work = true, append(work, c)
		}
	}
search:
	for reach(start); len(work) > 0; {
		c := work[0]
		work = work[1:]
		for _, bci := range c.bcis {
			for i := range o.body.Handlers.Len() {
				if h := o.body.Handlers.At(i); h.Covers(bci) {
					reach(o.blockAt[int(h.Target)])
				}
			}
			switch in := o.decode(bci); {
			case int(in.Index) != local:
			case in.Op == bytecode.Iinc:
				return ir.Int
			case in.Op.Is(bytecode.ReadsLocal):
				return typeOfLetter(in.Op.Info().Pushes[0])
			case in.Op.Is(bytecode.WritesLocal):
				continue search
			}
		}
		for _, s := range c.succs {
			reach(s)
		}
	}
	panic("a live local is never read")
}

// typeOfLetter reads the notation of bytecode.Info.
func typeOfLetter(letter byte) ir.Type {
	if letter == 'A' {
		return ir.Ref
	}
	return ir.TypeOf(classfile.KindOf(string(rune(letter))))
}
