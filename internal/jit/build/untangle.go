package build

import (
	"errors"
	"slices"
)

// sortUntangled orders the blocks so that each loop is entered only at its header. Generators and
// coroutines resume in the middle of loops, and code that is entered at an inner loop may meet the outer
// ones so. Such a way in gets its own copy of the rest of the turn.
func (o *outline) sortUntangled(entry *codeBlock) {
	o.sort(entry)
	for budget, i := 64+3*len(o.order), len(o.order)-1; i >= 0; i-- {
		copies := copyForSideEntries(cycleAt(o.order[i]))
		if copies == 0 {
			continue
		}
		if budget -= copies; budget < 0 {
			o.err = errors.New("its loops have too many entries")
			return
		}
		o.sort(entry)
		i = len(o.order)
	}
}

// cycleAt returns, in order, the blocks that lie on a way from header back to it through later
// blocks, or nil if there is no such way.
func cycleAt(header *codeBlock) []*codeBlock {
	if !slices.ContainsFunc(header.preds, func(p *codeBlock) bool { return p.index >= header.index }) {
		return nil
	}
	leadsBack := map[*codeBlock]bool{}
	for work := slices.Clone(header.preds); len(work) > 0; {
		c := work[len(work)-1]
		if work = work[:len(work)-1]; c.index > header.index && !leadsBack[c] {
			leadsBack[c], work = true, append(work, c.preds...)
		}
	}
	cycle := []*codeBlock{header}
	for i := 0; i < len(cycle); i++ {
		for _, s := range slices.Concat(cycle[i].succs, cycle[i].handlers) {
			if leadsBack[s] {
				leadsBack[s], cycle = false, append(cycle, s)
			}
		}
	}
	slices.SortFunc(cycle, byIndex)
	return cycle
}

// copyForSideEntries sends the edges that enter a cycle past its header to copies of its blocks,
// which lead on to the header. It returns the number of copies.
func copyForSideEntries(cycle []*codeBlock) int {
	var outside []*codeBlock
	for _, c := range cycle[min(len(cycle), 1):] {
		for _, p := range c.preds {
			if _, inside := slices.BinarySearchFunc(cycle, p, byIndex); !inside {
				outside = append(outside, p)
			}
		}
	}
	if len(outside) == 0 {
		return 0
	}
	copies := map[*codeBlock]*codeBlock{}
	for _, c := range cycle[1:] {
		copies[c] = &codeBlock{bcis: c.bcis, succs: slices.Clone(c.succs), handlers: slices.Clone(c.handlers), index: -1, locks: c.locks}
		outside = append(outside, copies[c])
	}
	for _, p := range outside {
		for _, edges := range [...][]*codeBlock{p.succs, p.handlers} {
			for i, s := range edges {
				if copied := copies[s]; copied != nil {
					edges[i] = copied
				}
			}
		}
	}
	return len(copies)
}

func byIndex(a, b *codeBlock) int { return a.index - b.index }
