package ir

import "slices"

// Clean removes phis that choose between nothing, makes every use skip copies, and deletes the
// values that have neither a use nor an effect.
func (f *Func) Clean() {
	f.removeTrivialPhis()
	live := make([]bool, f.valueCount)
	f.epoch++
	var work []*Value
	use := func(place **Value) {
		v := (*place).Resolved()
		if *place = v; !live[v.ID] {
			live[v.ID], work = true, append(work, v)
		}
	}
	useState := func(s *State) {
		for ; s != nil && s.epoch != f.epoch; s = s.Caller {
			s.epoch = f.epoch
			s.visitOwn(use)
		}
	}
	for _, b := range f.Blocks {
		useState(b.State)
		for i, v := range b.Values {
			if v.Op != Copy && v.Op != Removed && v.Has(Effect) {
				use(&b.Values[i])
			}
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		for i := range v.Args {
			use(&v.Args[i])
		}
		useState(v.State)
		useState(v.During())
	}
	dead := func(v *Value) bool { return !live[v.ID] }
	for _, b := range f.Blocks {
		b.Phis, b.Values = slices.DeleteFunc(b.Phis, dead), slices.DeleteFunc(b.Values, dead)
	}
}

func (f *Func) removeTrivialPhis() {
	for changed := true; changed; {
		changed = false
		for _, b := range f.Blocks {
			for _, phi := range b.Phis {
				if only := onlyInput(phi); only != nil {
					phi.Replace(only)
					changed = true
				}
			}
		}
	}
}

// onlyInput returns the one value other than itself that a phi can take, or nil.
func onlyInput(phi *Value) (only *Value) {
	if phi.Op != Phi {
		return nil
	}
	for _, arg := range phi.Args {
		if arg = arg.Resolved(); arg != phi && arg != only {
			if only != nil {
				return nil
			}
			only = arg
		}
	}
	return only
}
