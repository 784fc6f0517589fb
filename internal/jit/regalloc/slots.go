package regalloc

import (
	"cmp"
	"slices"
)

// placeStores stores at its definition each variable for which that is no dearer than storing it
// wherever it loses its register. The stores that this makes needless get the zero Var.
func (a *Allocator) placeStores() {
	for v := range a.vars {
		x := &a.vars[v]
		a.Variables[v].StoredAtDef = x.storeCost > 0 && float64(x.storeCost) >= 0.9*a.frequencyAt(x.def)
	}
	for i := range a.Blocks {
		b := &a.Blocks[i]
		for p := b.Instrs.Start; p < b.Instrs.End; p++ {
			a.dropStores(Of(a.Moves, a.Instrs[p].Moves))
		}
		a.dropStores(Of(a.Moves, b.Edge))
	}
	for i, s := range a.Saves {
		a.Saves[i].Store = s.Store && !a.Variables[s.Var].StoredAtDef
	}
}

func (a *Allocator) dropStores(moves []Move) {
	for i, m := range moves {
		if m.To == Memory && m.Var == m.Dest && a.Variables[m.Var].StoredAtDef {
			moves[i] = Move{}
		}
	}
}

// assignSlots lets a phi that starts in its slot share it with its arguments where it can, and
// then hands out slots in one sweep over the groups' extents.
func (a *Allocator) assignSlots() {
	for v := range a.vars {
		a.vars[v].leader, a.Variables[v].Slot = Var(v), -1
	}
	for _, b := range slices.Backward(a.Blocks) {
		for _, m := range Of(a.Moves, b.Edge) {
			if m.To == Memory && m.Var != m.Dest && a.vars[m.Var].needsSlot && !a.Variables[m.Var].Wide && a.budget > 0 {
				a.join(a.vars[m.Var].leader, a.vars[m.Dest].leader)
			}
		}
	}
	order := a.slotOrder[:0]
	for v := range a.vars {
		if x := &a.vars[v]; x.needsSlot && x.leader == Var(v) {
			for w := x.nextInGroup; w != 0; w = a.vars[w].nextInGroup {
				x.def, x.end = min(x.def, a.vars[w].def), max(x.end, a.vars[w].end)
			}
			order = append(order, Var(v))
		}
	}
	slices.SortFunc(order, func(v, w Var) int { return cmp.Or(cmp.Compare(a.vars[v].def, a.vars[w].def), cmp.Compare(v, w)) })
	a.slotOrder, a.slotsInUse, a.Slots = order, a.slotsInUse[:0], 0
	for _, v := range order {
		slot := a.Slots
		switch {
		case a.Variables[v].Wide:
			a.Slots += 4
		case len(a.slotsInUse) > 0 && a.slotsInUse[0].end < a.vars[v].def:
			slot = a.slotsInUse[0].slot
			a.slotsInUse.replaceFirst(slotUse{slot, a.vars[v].end})
		default:
			a.Slots++
			a.slotsInUse.push(slotUse{slot, a.vars[v].end})
		}
		for ; v != 0; v = a.vars[v].nextInGroup {
			a.Variables[v].Slot = slot
		}
	}
	for _, b := range a.Blocks {
		edge := Of(a.Moves, b.Edge)
		for i, m := range edge {
			if from := &a.Variables[m.Var]; m.To == Memory && from.StoredAtDef && from.Slot == a.Variables[m.Dest].Slot {
				edge[i].From = Memory
			}
		}
	}
}

// join merges two groups unless two of their members are live at once.
func (a *Allocator) join(first, second Var) {
	const mostPairs = 256
	if first == second {
		return
	}
	pairs, last := 0, first
	for v := first; v != 0; v = a.vars[v].nextInGroup {
		for w := second; w != 0; w = a.vars[w].nextInGroup {
			x, y := a.vars[v].def, a.vars[w].def
			if pairs++; pairs > mostPairs || x == y || a.liveAfter(v, y) || a.liveAfter(w, x) {
				return
			}
		}
		last = v
	}
	a.vars[last].nextInGroup = second
	for w := second; w != 0; w = a.vars[w].nextInGroup {
		a.vars[w].leader = first
	}
}

// slotUse says until which position a slot is taken.
type slotUse struct{ slot, end int32 }

// slotHeap has the slot that is free soonest first. Package container/heap would allocate for each.
type slotHeap []slotUse

func (h *slotHeap) push(u slotUse) {
	*h = append(*h, u)
	for s, i := *h, len(*h)-1; i > 0 && s[(i-1)/2].end > u.end; i = (i - 1) / 2 {
		s[i], s[(i-1)/2] = s[(i-1)/2], u
	}
}

func (h slotHeap) replaceFirst(u slotUse) {
	i := 0
	for child := 1; child < len(h); child = 2*i + 1 {
		if child+1 < len(h) && h[child+1].end < h[child].end {
			child++
		}
		if h[child].end >= u.end {
			break
		}
		h[i], i = h[child], child
	}
	h[i] = u
}
