package ir

import "slices"

// Clone returns a value like v that is in no block yet. It shares v's states.
func (f *Func) Clone(v *Value) *Value {
	w := f.NewValue(v.Op, v.Type, v.Args...)
	w.Kind, w.Flags, w.Imm, w.Aux, w.Class, w.State = v.Kind, v.Flags, v.Imm, v.Aux, v.Class, v.State
	if v.Op == Call {
		info := *AuxOf[*CallInfo](v)
		w.Aux = &info
	}
	return w
}

// Insert adds v just before the block's terminator, and returns it.
func (b *Block) Insert(v *Value) *Value {
	last := len(b.Values) - 1
	b.Values = append(b.Values, b.Values[last])
	b.Values[last], v.Block = v, b
	return v
}

// SplitEdge puts an empty block, which it returns, on the edge to b.Succs[i].
func (f *Func) SplitEdge(b *Block, i int) *Block {
	s, edge := b.Succs[i], f.NewBlock()
	s.Preds[b.PredIndex(i)], b.Succs[i] = edge, edge
	edge.Preds, edge.Succs, edge.Frequency = []*Block{b}, []*Block{s}, min(b.Frequency, s.Frequency)
	edge.Append(f.NewValue(Goto, Void))
	return edge
}

// Target returns the index of the successor that a key leads to.
func (c *Cases) Target(key int32) int {
	if i, ok := slices.BinarySearch(c.Keys, key); ok {
		return c.Targets[i]
	}
	return 0
}

// Rewriter substitutes values in states. It copies what it changes, and keeps shared what was shared.
type Rewriter struct {
	f          *Func
	substitute func(*Value) *Value
	epoch      uint32
	virtuals   map[*Value]*Value
}

// NewRewriter returns a rewriter that asks substitute about each value that is neither a Copy nor a
// Virtual, perhaps several times. The answers must stay the same until Forget.
func (f *Func) NewRewriter(substitute func(*Value) *Value) *Rewriter {
	r := &Rewriter{f: f, substitute: substitute}
	r.Forget()
	return r
}

// Forget drops the results that the rewriter remembers.
func (r *Rewriter) Forget() {
	r.f.epoch++
	r.epoch = r.f.epoch
	clear(r.virtuals)
}

// Uses rewrites, in place, the arguments and states of a value.
func (r *Rewriter) Uses(v *Value) {
	for i, arg := range v.Args {
		v.Args[i] = r.substitute(arg.Resolved())
	}
	if v.State = r.State(v.State); v.Op == Call {
		info := AuxOf[*CallInfo](v)
		info.During = r.State(info.During)
	}
}

// State returns s, which may be nil, with the substitutions made. A lock on what becomes a Virtual is elided.
func (r *Rewriter) State(s *State) *State {
	if s == nil {
		return nil
	} else if s.epoch == r.epoch {
		return s.image
	}
	image := s
	changed := func() *State {
		if image == s {
			image = &State{Body: s.Body, BCI: s.BCI, Slots: slices.Clone(s.Slots), Locks: slices.Clone(s.Locks), Caller: s.Caller}
		}
		return image
	}
	if caller := r.State(s.Caller); caller != s.Caller {
		changed().Caller = caller
	}
	for i, v := range s.Slots {
		if w := r.value(v); w != v {
			changed().Slots[i] = w
		}
	}
	for i, l := range s.Locks {
		if w := r.value(l.Object); w != l.Object {
			changed().Locks[i] = Lock{Object: w, Elided: l.Elided || w.Op == Virtual}
		}
	}
	s.epoch, s.image = r.epoch, image
	return image
}

func (r *Rewriter) value(v *Value) *Value {
	if v = v.Resolved(); v == nil {
		return nil
	} else if v.Op != Virtual {
		return r.substitute(v)
	}
	if r.virtuals[v] == nil {
		r.rewriteVirtuals(v)
	}
	return r.virtuals[v]
}

// rewriteVirtuals copies all of the new Virtuals that root leads to, or none: they may form a cycle.
func (r *Rewriter) rewriteVirtuals(root *Value) {
	if r.virtuals == nil {
		r.virtuals = map[*Value]*Value{}
	}
	r.virtuals[root] = root
	group, changed := []*Value{root}, false
	for i := 0; i < len(group); i++ {
		for _, arg := range group[i].Args {
			if arg.Op == Virtual && r.virtuals[arg] == nil {
				r.virtuals[arg], group = arg, append(group, arg)
			} else if r.value(arg) != arg {
				changed = true
			}
		}
	}
	if !changed {
		return
	}
	for _, v := range group {
		r.virtuals[v] = r.f.Clone(v)
	}
	for _, v := range group {
		for i, arg := range v.Args {
			r.virtuals[v].Args[i] = r.value(arg)
		}
	}
}
