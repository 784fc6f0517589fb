package passes

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// Partial escape analysis. A walk in the order of the blocks keeps each new object virtual: its
// fields are just values, and its locks just a count. Where something else could come to see the
// object, on that path alone, it is made real: allocated and filled in.
//
// The walk is optimistic, above all about loops, and changes nothing. If it finds that it has
// assumed too much, it notes what must be done otherwise and is tried again. The edits of the first
// walk that finds no such thing are then applied.

const (
	maxAttempts = 8
	// After so many attempts, no object stays virtual across the header of a loop.
	optimisticAttempts = 5
	maxTracked         = 100 // objects on one path
)

// decision is a piece of optimism that has proved wrong, for the object that a value stands for.
type decision struct {
	token  *ir.Value
	header *ir.Block // for the decisions about a loop
	kind   decisionKind
}

type decisionKind uint8

const (
	staysReal    decisionKind = iota // it is not made virtual at all
	realIfLocked                     // it escapes while locked
	realBefore                       // it escapes within a loop that it was made before
	fieldsVary                       // a loop changes which virtual objects its fields refer to
)

// escapes is what the attempts share.
type escapes struct {
	*unit
	lastUse table[int32] // of a reference: the index of the last block in which it may be live
	layouts map[layoutKey]*layout
	decided map[decision]bool
}

// attempt is one walk.
type attempt struct {
	*escapes
	optimistic bool
	failed     bool
	removed    int // allocations
	made       int // objects made real
	// forwarded says that a value has been replaced.
	forwarded bool
	// metIndex says that an array has been made real for an index, which may yet become a constant.
	metIndex bool

	// alias is what a value has turned out to be: a token, a field's value or a constant. A token is
	// the allocation or phi that stands for an object, and its own alias.
	alias table[*ir.Value]
	paths []path // by block ID
	loops map[*ir.Block]*loopEntry
	phis  []*ir.Value // new ones, with Block set
	args  []edit[ir.Value]
	hints []edit[ir.State]

	describer
}

type edit[T any] struct {
	at **T
	to *T
}

// path is the walk's position: a block as far as it has been rewritten, and the objects there.
type path struct {
	block   *ir.Block
	values  []*ir.Value
	objects objects
	resume  resumePoint
	ended   bool // the walk is on the edge that leaves the block
}

// resumePoint is a state since which nothing has happened that must not happen twice. An allocation
// needs one, since it may have to start again.
type resumePoint struct {
	state   *ir.State
	objects objects
}

func removeAllocations(u *unit) {
	if !u.reshaped {
		return
	}
	u.reshaped = false
	e := &escapes{unit: u, layouts: map[layoutKey]*layout{}, decided: map[decision]bool{}}
	if !e.findCandidates() {
		return
	}
	e.findLastUses()
	for i := range maxAttempts {
		a := &attempt{
			escapes: e, optimistic: i < optimisticAttempts,
			alias: newTable[*ir.Value](u.Func), paths: make([]path, u.BlockCount()), loops: map[*ir.Block]*loopEntry{},
		}
		a.rewriter = u.NewRewriter(a.describe)
		for _, b := range u.Blocks {
			a.walk(b)
		}
		if !a.failed {
			a.apply()
			return
		}
	}
}

// findCandidates rules out the objects that escape before anything could be gained, and reports
// whether any others are left.
func (e *escapes) findCandidates() bool {
	candidates := 0
	for _, b := range e.Blocks {
		var newest *ir.Value
		for _, v := range b.Values {
			if newest != nil && publishes(v, newest) {
				e.decided[decision{token: newest}] = true
				newest, candidates = nil, candidates-1
			}
			if v.Has(ir.Safepoint) {
				newest = nil
			}
			if makesObject(v) && e.layoutOf(v, v.Args) != nil {
				newest, candidates = v, candidates+1
			}
		}
	}
	return candidates > 0
}

func makesObject(v *ir.Value) bool { return isAllocation(v) || v.Op == ir.Box }

func publishes(v, object *ir.Value) bool {
	if isStore(v) {
		return storedBy(v) == object && (v.Args[0].Op == ir.Param || v.Args[0].IsConstant())
	}
	return (v.Op == ir.Call || v.Op == ir.Return || v.Op == ir.Unwind) && slices.Contains(v.Args, object)
}

func (e *escapes) findLastUses() {
	e.lastUse = newTable[int32](e.Func)
	var at *ir.Block
	use := func(v *ir.Value) *ir.Value {
		if v.Type == ir.Ref && v.Block != nil {
			last := at.Index
			for l := at.Loop; l != nil && !l.Contains(v.Block); l = l.Outer {
				last = l.Blocks[len(l.Blocks)-1].Index
			}
			e.lastUse.set(v, max(e.lastUse.get(v), last))
		}
		return v
	}
	uses := e.NewRewriter(use)
	for _, b := range e.Blocks {
		for _, phi := range b.Phis {
			for i, arg := range phi.Args {
				at = b.Preds[i]
				use(arg)
			}
		}
		at = b
		uses.Forget()
		uses.State(b.State)
		for _, v := range b.Values {
			uses.Uses(v)
		}
	}
}

func (a *attempt) decide(d decision) { a.decided[d], a.failed = true, true }

func (a *attempt) resolve(v *ir.Value) *ir.Value {
	if w := a.alias.get(v); w != nil {
		return w
	}
	return v
}

// find returns the object that v is, if it is one that the walk follows.
func (a *attempt) find(among objects, v *ir.Value) *object {
	if token := a.alias.get(v); token != nil && a.alias.get(token) == token {
		return among.find(token)
	}
	return nil
}

func (a *attempt) findVirtual(p *path, v *ir.Value) *object {
	if o := a.find(p.objects, v); o != nil && o.real == nil {
		return o
	}
	return nil
}

// equate makes v stand for w, which has been resolved.
func (a *attempt) equate(p *path, v, w *ir.Value) {
	a.alias.set(v, w)
	a.forwarded = true
	if o := a.find(p.objects, w); o != nil {
		o.lastUse = max(o.lastUse, a.lastUse.get(v))
	}
}

func (a *attempt) walk(b *ir.Block) {
	p := &a.paths[b.ID]
	p.block, p.values = b, make([]*ir.Value, 0, len(b.Values))
	switch {
	case len(b.Preds) == 1:
		p.objects, p.resume = a.paths[b.Preds[0].ID].objects, a.paths[b.Preds[0].ID].resume
	case b.IsHeader():
		a.enterLoop(p)
	case len(b.Preds) > 1:
		a.join(p)
	}
	if b.State != nil {
		p.resume = resumePoint{b.State, p.objects}
		a.editState(&b.State, p.objects)
	}
	for _, v := range b.Values {
		if v.State != nil && v.Op != ir.Guard && v.Op != ir.Throw { // those two cannot be run again from theirs
			p.resume = resumePoint{v.State, p.objects}
		}
		if !a.virtualize(p, v) {
			a.keep(p, v)
		}
	}
	if p.ended = true; len(b.Succs) == 1 && b.Succs[0].Index <= b.Index {
		a.closeLoop(p, b.PredIndex(0))
	}
}

// keep leaves a value in the code, and makes its arguments real.
func (a *attempt) keep(p *path, v *ir.Value) {
	if len(p.objects) > 0 {
		for i := range v.Args {
			a.editArg(p, &v.Args[i])
		}
		if a.editState(&v.State, p.objects); v.Op == ir.Call {
			a.editState(&ir.AuxOf[*ir.CallInfo](v).During, p.objects)
		}
	}
	if v.Has(ir.Writes) {
		p.resume = resumePoint{}
	}
	if !v.Op.Has(ir.Terminates) { // an edge may need objects made before it
		p.values = append(p.values, v)
	}
}

func (a *attempt) editArg(p *path, at **ir.Value) {
	if v := a.real(p, *at); v != *at {
		a.args = append(a.args, edit[ir.Value]{at, v})
	}
}

func (a *attempt) editState(at **ir.State, among objects) {
	if s := a.describeState(*at, among); s != *at {
		a.hints = append(a.hints, edit[ir.State]{at, s})
	}
}

// virtualize does v's work within the walk if it can, so that it needs no code.
func (a *attempt) virtualize(p *path, v *ir.Value) bool {
	if makesObject(v) {
		return a.allocate(p, v)
	} else if len(v.Args) == 0 || len(p.objects) == 0 {
		return false
	}
	o := a.findVirtual(p, v.Args[0])
	if v.Op == ir.Compare {
		return a.compareObjects(p, v, o, a.findVirtual(p, v.Args[1]))
	} else if o == nil {
		return false
	}
	switch v.Op {
	case ir.NullCheck, ir.KeepAlive:
	case ir.ClassOf:
		a.equate(p, v, a.ClassConstant(o.class))
	case ir.Length:
		a.equate(p, v, a.Int(o.length()))
	case ir.Load, ir.LoadElement, ir.Store, ir.StoreElement:
		return a.access(p, v, o)
	case ir.MonitorEnter:
		if o.box != nil || a.decided[decision{token: o.token, kind: realIfLocked}] {
			return false
		}
		p.change(o).locks++
	case ir.MonitorExit:
		p.change(o).locks--
	default:
		return false
	}
	return true
}

func (a *attempt) allocate(p *path, v *ir.Value) bool {
	var args []*ir.Value
	for _, arg := range v.Args {
		args = append(args, a.resolve(arg))
	}
	l := a.layoutOf(v, args)
	if l == nil || a.decided[decision{token: v}] || len(p.objects) >= maxTracked {
		return false
	}
	o := a.newObject(v, l)
	for i, field := range l.fields {
		o.values[i] = a.Const(ir.TypeOf(field.Kind), 0)
	}
	if l.box != nil {
		o.values[0], o.values[1] = args[1], args[0]
	}
	p.objects = append(slices.Clip(p.objects), o)
	a.removed++
	return true
}

func (a *attempt) newObject(token *ir.Value, l *layout) *object {
	a.alias.set(token, token)
	return &object{identity: &identity{token: token, layout: l, lastUse: a.lastUse.get(token)}, values: make([]*ir.Value, len(l.fields))}
}

// compareObjects relies on a virtual object being none but itself. A box may be one from the cache.
func (a *attempt) compareObjects(p *path, v *ir.Value, x, y *object) bool {
	isBox := func(o *object) bool { return o != nil && o.box != nil }
	if x == nil && y == nil || (isBox(x) || isBox(y)) && !a.resolve(v.Args[1]).Is(0) {
		return false
	}
	a.equate(p, v, a.Bool((x == y) == (v.Cond() == ir.Equal)))
	return true
}

func (a *attempt) access(p *path, v *ir.Value, o *object) bool {
	i := -1
	if v.Op == ir.Load || v.Op == ir.Store {
		i = slices.Index(o.members, ir.AuxOf[*class.Field](v))
	} else if index := a.resolve(v.Args[1]); index.Op == ir.Const && index.Imm < int64(o.length()) {
		i = int(index.Imm)
	} else {
		a.metIndex = true
	}
	if i < 0 || o.fields[i].Kind != v.Kind || o.box != nil && isStore(v) {
		return false
	} else if isLoad(v) {
		a.equate(p, v, o.values[i])
		return true
	}
	stored := a.resolve(storedBy(v))
	if stored.Type == ir.Int && !ir.Fits(stored, v.Kind) {
		narrow := a.NewValue(ir.Narrow, ir.Int, stored)
		narrow.Kind = v.Kind
		if stored = a.Fold(narrow); stored == narrow {
			p.values = append(p.values, narrow)
		}
	}
	changed := p.change(o)
	changed.values = slices.Clone(o.values)
	changed.values[i] = stored
	return true
}

func (a *attempt) apply() {
	if a.removed == 0 {
		return
	}
	for _, e := range a.args {
		*e.at = e.to
	}
	for _, e := range a.hints {
		*e.at = e.to
	}
	for _, b := range a.Blocks {
		for _, v := range slices.Concat(b.Phis, b.Values) {
			if w := a.alias.get(v); w != nil && a.alias.get(w) == w {
				v.Remove()
			} else if w != nil {
				v.Replace(w)
			}
		}
		last := b.Terminator()
		b.Values = a.paths[b.ID].values
		b.Append(last)
		for _, v := range b.Values {
			v.Block = b
		}
	}
	for _, phi := range a.phis {
		phi.Block.Append(phi)
	}
	a.Clean()
	a.reshaped = a.forwarded && a.metIndex
	a.untidy = true
}
