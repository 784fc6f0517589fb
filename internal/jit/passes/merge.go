package passes

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// merger finds the objects at a join, or at the entry to a loop, from those on the edges. An object
// stays virtual if it is so on every edge. A phi of different virtual objects becomes a virtual one
// if nothing else still refers to any of them, since no one can then tell which it was.
type merger struct {
	*attempt
	block *ir.Block
	edges []*path
	// varying is what a loop may store, or nil at a plain join.
	varying *writes
	kept    []*ir.Value // the tokens that are live after the join
}

func (a *attempt) join(p *path) {
	m := merger{attempt: a, block: p.block}
	for _, from := range p.block.Preds {
		m.edges = append(m.edges, &a.paths[from.ID])
	}
	if slices.ContainsFunc(m.edges, func(edge *path) bool { return len(edge.objects) > 0 }) {
		m.merge(p)
	}
}

func (m *merger) merge(p *path) {
	for _, o := range m.edges[0].objects {
		if o.lastUse >= m.block.Index && len(m.onEdges(func(int) *ir.Value { return o.token })) > 0 {
			m.kept = append(m.kept, o.token)
		}
	}
	for made, kept := -1, -1; made != m.made || kept != len(m.kept); {
		made, kept = m.made, len(m.kept)
		for _, token := range m.kept {
			m.reconcileObject(token)
		}
		for _, phi := range m.block.Phis {
			m.reconcilePhi(phi)
		}
	}
	for _, token := range m.kept {
		p.objects = append(p.objects, m.mergeObject(m.onEdges(func(int) *ir.Value { return token })))
	}
	for _, phi := range m.block.Phis {
		if token := m.sameToken(inputsOf(phi)); token != nil && m.varying == nil {
			m.equate(p, phi, token)
		} else if inputs := m.mergeable(phi); inputs != nil {
			o := m.newObject(phi, inputs[0].layout)
			m.mergeFields(o, inputs, true)
			p.objects = append(p.objects, o)
		} else {
			for i, edge := range m.edges {
				m.editArg(edge, &phi.Args[i])
			}
		}
	}
}

func inputsOf(phi *ir.Value) func(int) *ir.Value {
	return func(edge int) *ir.Value { return phi.Args[edge] }
}

func fieldOf(inputs objects, i int) func(int) *ir.Value {
	return func(edge int) *ir.Value { return inputs[edge].values[i] }
}

// onEdges returns the object that each edge brings, or nil unless all bring one.
func (m *merger) onEdges(value func(edge int) *ir.Value) (all objects) {
	for i, edge := range m.edges {
		o := m.find(edge.objects, value(i))
		if o == nil {
			return nil
		}
		all = append(all, o)
	}
	return all
}

// sameToken returns the token of the one object that all edges bring, or nil.
func (m *merger) sameToken(value func(edge int) *ir.Value) *ir.Value {
	all := m.onEdges(value)
	if all == nil || slices.ContainsFunc(all, func(o *object) bool { return o.token != all[0].token }) {
		return nil
	}
	return all[0].token
}

func isReal(o *object) bool { return o.real != nil }

func (m *merger) makeReal(value func(edge int) *ir.Value) {
	for i, edge := range m.edges {
		m.real(edge, value(i))
	}
}

// reconcile prepares a reference to pass the join: as the same object on each edge, or else as real ones.
func (m *merger) reconcile(value func(edge int) *ir.Value, mayStay bool) {
	if token := m.sameToken(value); token == nil || !mayStay {
		m.makeReal(value)
	} else if !slices.Contains(m.kept, token) {
		m.kept = append(m.kept, token)
	}
}

func (m *merger) reconcileObject(token *ir.Value) {
	itself := func(int) *ir.Value { return token }
	inputs := m.onEdges(itself)
	if slices.ContainsFunc(inputs, isReal) || m.varying != nil && (!m.optimistic || m.decided[decision{token, m.block, realBefore}]) {
		m.makeReal(itself)
		return
	}
	for i := range inputs[0].values {
		if inputs[0].values[i].Type == ir.Ref {
			m.reconcile(fieldOf(inputs, i), !m.varies(inputs[0], i))
		}
	}
}

// varies reports whether a field of an object from before a loop gets a phi at the header.
func (m *merger) varies(o *object, i int) bool {
	return m.varying != nil && m.varying.names(o.place(i, o.token)) &&
		(m.findVirtual(m.edges[0], o.values[i]) == nil || m.decided[decision{o.token, m.block, fieldsVary}])
}

func (m *merger) reconcilePhi(phi *ir.Value) {
	if phi.Type != ir.Ref {
		return
	}
	inputs := m.mergeable(phi)
	if inputs == nil {
		m.reconcile(inputsOf(phi), m.varying == nil)
		return
	}
	for i, value := range inputs[0].values {
		if value.Type == ir.Ref {
			m.reconcile(fieldOf(inputs, i), m.varying == nil)
		}
	}
}

// mergeable returns the inputs of a phi that can be a virtual object itself, or nil.
func (m *merger) mergeable(phi *ir.Value) objects {
	inputs := m.onEdges(inputsOf(phi))
	if inputs == nil || m.decided[decision{token: phi}] || m.varying == nil && m.sameToken(inputsOf(phi)) != nil || m.varying != nil && !m.optimistic {
		return nil
	}
	for edge, o := range inputs {
		if !m.passesAlone(o, inputs[0].layout, phi, edge) || slices.Contains(m.kept, o.token) {
			return nil
		}
	}
	return inputs
}

// passesAlone reports whether o suits a virtual phi, and goes into no other phi on that edge.
func (a *attempt) passesAlone(o *object, l *layout, phi *ir.Value, edge int) bool {
	return o != nil && o.real == nil && o.layout == l && o.locks == 0 &&
		!slices.ContainsFunc(phi.Block.Phis, func(other *ir.Value) bool { return other != phi && a.resolve(other.Args[edge]) == o.token })
}

func (m *merger) mergeObject(inputs objects) *object {
	first := inputs[0]
	if m.varying == nil && !slices.ContainsFunc(inputs, func(o *object) bool { return o != first }) || m.varying != nil && first.real != nil {
		return first
	}
	o := &object{identity: first.identity, locks: first.locks}
	if first.real == nil {
		o.values = make([]*ir.Value, len(first.values))
		m.mergeFields(o, inputs, false)
		return o
	}
	o.real = m.phi(func(int) *ir.Value { return first.token })
	o.real.Class, o.real.Flags = o.class, ir.NonNull|ir.Exact
	return o
}

func (m *merger) mergeFields(o *object, inputs objects, isPhi bool) {
	for i, value := range inputs[0].values {
		differs := slices.ContainsFunc(inputs, func(other *object) bool { return other.values[i] != value })
		if o.values[i] = value; differs || m.varying != nil && (isPhi || m.varies(inputs[0], i)) {
			o.values[i] = m.phi(fieldOf(inputs, i))
		}
	}
}

func (m *merger) phi(value func(edge int) *ir.Value) *ir.Value {
	phi := m.NewValue(ir.Phi, value(0).Type)
	for i, edge := range m.edges {
		phi.Args = append(phi.Args, m.real(edge, value(i)))
	}
	if phi.Block = m.block; m.varying != nil { // closeLoop fills in the rest
		phi.Args = append(phi.Args, slices.Repeat([]*ir.Value{phi}, len(m.block.Preds)-1)...)
	}
	m.phis = append(m.phis, phi)
	return phi
}

// loopEntry is what has been assumed at the header of a loop.
type loopEntry struct {
	objects objects
	// firstPhi is the lowest ID that a phi made for a field can have.
	firstPhi int32
}

func (a *attempt) enterLoop(p *path) {
	entry := &loopEntry{firstPhi: int32(a.ValueCount())}
	if edge := &a.paths[p.block.Preds[0].ID]; len(edge.objects) > 0 {
		stored := writesOf(p.block.Loop)
		m := merger{attempt: a, block: p.block, edges: []*path{edge}, varying: &stored}
		m.merge(p)
	}
	entry.objects, a.loops[p.block] = p.objects, entry
}

// closeLoop gives the header's phis what a back edge brings, and checks the assumptions.
func (a *attempt) closeLoop(p *path, edge int) {
	header := p.block.Succs[0]
	entry := a.loops[header]
	for _, phi := range header.Phis {
		if a.alias.get(phi) != phi {
			a.editArg(p, &phi.Args[edge])
		}
	}
	arriving := func(assumed *object) *object {
		if assumed.token.Block == header && assumed.token.Op == ir.Phi {
			return a.find(p.objects, assumed.token.Args[edge])
		}
		return p.objects.find(assumed.token)
	}
	for _, assumed := range entry.objects {
		o := arriving(assumed)
		if assumed.real != nil || o == nil || o.real != nil || o.layout != assumed.layout {
			continue
		}
		for i, value := range assumed.values {
			if value.Op == ir.Phi && value.Block == header && value.ID >= entry.firstPhi {
				value.Args[edge] = a.real(p, o.values[i])
			} else if value != o.values[i] {
				a.decide(decision{assumed.token, header, fieldsVary})
			}
		}
	}
	for _, assumed := range entry.objects {
		switch o, token := arriving(assumed), assumed.token; {
		case token.Block == header && token.Op == ir.Phi:
			if !a.passesAlone(o, assumed.layout, token, edge) || entry.objects.find(o.token) != nil && (o.token.Block != header || o.token.Op != ir.Phi) {
				a.decide(decision{token: token})
			}
		case assumed.real == nil && o != nil && o.real != nil:
			a.decide(decision{token, header, realBefore})
		}
	}
}
