package passes

import (
	"iter"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// facts is what the checks and branches of a function prove. A walk in the order of the blocks
// records them, and questions are about the end of the block at, or as far as the walk has got in it.
type facts struct {
	f      *ir.Func
	at     *ir.Block
	newest table[int32] // indexes all
	all    []fact       // the first is unused
	spans  table[knownSpan]
	fuel   int // what is left of the current search
}

// fact relates a value to another, in the blocks that one dominates.
type fact struct {
	block *ir.Block
	other *ir.Value
	cond  ir.Cond
	next  int32
}

// subtype is a relation between classes, beside those of ir.Cond.
const subtype = ir.Unsigned << 1

const (
	// maxFacts keeps the search short for a value that many unrelated paths test.
	maxFacts = 24
	// maxKeys is the size of the largest switch whose cases are told apart.
	maxKeys = 64
)

// newFacts returns an empty set, in the place of the one that the unit had before.
func (u *unit) newFacts() *facts {
	k := &u.scratch.facts
	k.f, k.all = u.Func, append(k.all[:0], fact{})
	k.newest.reset(u.Func)
	k.spans.reset(u.Func)
	return k
}

// collectFacts walks the whole function.
func (u *unit) collectFacts() *facts {
	k := u.newFacts()
	for _, b := range u.Blocks {
		k.enter(b)
		for _, v := range b.Values {
			k.pass(v)
		}
	}
	return k
}

// about yields the facts that hold for v.
func (k *facts) about(v *ir.Value) iter.Seq[*fact] {
	return func(yield func(*fact) bool) {
		for i, n := k.newest.get(v), 0; i != 0 && n < maxFacts; i, n = k.all[i].next, n+1 {
			if f := &k.all[i]; f.block.Dominates(k.at) && !yield(f) {
				return
			}
		}
	}
}

func (k *facts) note(x *ir.Value, cond ir.Cond, y *ir.Value) {
	if !x.IsConstant() {
		k.all = append(k.all, fact{k.at, y, cond, k.newest.get(x)})
		k.newest.set(x, int32(len(k.all)-1))
	}
}

func (k *facts) relate(x *ir.Value, cond ir.Cond, y *ir.Value) {
	if cond&^ir.Equal == ir.Less|ir.Unsigned && k.span(y).low >= 0 {
		k.note(x, ir.GreaterEqual, k.f.Const(x.Type, 0))
		cond &^= ir.Unsigned
	}
	k.note(x, cond, y)
	k.note(y, cond.Swapped(), x)
}

// enter moves to the start of a block, and learns what getting there proves.
func (k *facts) enter(b *ir.Block) {
	k.at = b
	if len(b.Preds) != 1 {
		k.definePhis(b)
		return
	}
	from := b.Preds[0]
	if branch := from.Terminator(); branch.Op == ir.If {
		k.learn(branch.Args[0], from.Succs[0] == b)
	} else if cases := ir.AuxOf[*ir.Cases](branch); cases != nil && from.Succs[0] != b && len(cases.Keys) <= maxKeys {
		var keys []int32
		for i, target := range cases.Targets {
			if from.Succs[target] == b {
				keys = append(keys, cases.Keys[i])
			}
		}
		if len(keys) == 1 {
			k.note(branch.Args[0], ir.Equal, k.f.Int(keys[0]))
		}
	}
}

// pass learns what executing v proves.
func (k *facts) pass(v *ir.Value) {
	switch v.Op {
	case ir.Guard:
		k.learn(v.Args[0], true)
	case ir.NullCheck:
		k.note(v.Args[0], ir.NotEqual, k.f.Null())
	case ir.BoundsCheck:
		if k.relate(v.Args[0], ir.Less|ir.Unsigned, v.Args[1]); v.Args[0].Op != ir.Const && k.span(v.Args[1]).low == 0 {
			k.note(v.Args[1], ir.Greater, k.f.Int(0))
		}
	case ir.NewArray:
		k.note(v.Args[0], ir.GreaterEqual, k.f.Int(0))
	default:
		k.define(v)
	}
}

// learn records that a condition is not 0, or that it is.
func (k *facts) learn(condition *ir.Value, holds bool) {
	switch {
	case condition.Op == ir.Compare:
		x, y, cond := condition.Args[0].Resolved(), condition.Args[1].Resolved(), condition.Cond()
		if !holds {
			cond = cond.Not(x.Type)
		}
		if x.Type == ir.Int && y.Is(0) && (cond == ir.Equal || cond == ir.NotEqual) {
			k.learn(x, cond == ir.NotEqual)
		} else {
			k.relate(x, cond, y)
		}
	case !holds:
		k.note(condition, ir.Equal, k.f.Int(0))
	case condition.Op == ir.IsSubtype:
		k.note(condition.Args[0].Resolved(), subtype, condition.Args[1].Resolved())
	default:
		k.note(condition, ir.NotEqual, k.f.Int(0))
	}
}

// constant returns the constant that the integer or class v has been found equal to, or else v.
func (k *facts) constant(v *ir.Value) *ir.Value {
	if isInteger(v) {
		for f := range k.about(v) {
			if f.cond == ir.Equal && f.other.IsConstant() {
				return f.other
			}
		}
	}
	return v
}

func isInteger(v *ir.Value) bool { return v.Type == ir.Int || v.Type == ir.Long }

// verdict is the answer to a question that may have none.
type verdict uint8

const (
	unknown verdict = iota
	no
	yes
)

func verdictOf(b bool) verdict {
	if b {
		return yes
	}
	return no
}

// truth decides whether a condition is other than 0.
func (k *facts) truth(condition *ir.Value) verdict {
	switch condition.Op {
	case ir.Const:
		return verdictOf(condition.Imm != 0)
	case ir.Compare:
		return k.compare(condition.Args[0].Resolved(), condition.Cond(), condition.Args[1].Resolved())
	case ir.IsSubtype:
		if is := k.isSubtype(condition.Args[0].Resolved(), condition.Args[1].Resolved()); is != unknown {
			return is
		}
	default:
	}
	return k.compare(condition, ir.NotEqual, k.f.Int(0))
}

func (k *facts) isNonNull(v *ir.Value) verdict { return k.compare(v, ir.NotEqual, k.f.Null()) }

const ordered = ir.Less | ir.Equal | ir.Greater

// compare decides whether x and y are in a relation.
func (k *facts) compare(x *ir.Value, cond ir.Cond, y *ir.Value) verdict {
	if x.IsConstant() {
		x, y, cond = y, x, cond.Swapped()
	}
	possible, unsigned := ordered, cond&ir.Unsigned
	decided := func() bool { return possible&cond == 0 || possible&^cond == 0 }
	switch {
	case x.Type.IsFloat():
		possible |= ir.Unordered
	case x == y:
		possible = ir.Equal
	case x.Flags&ir.NonNull != 0 && y.Is(0), x.IsConstant() && x.Type == ir.Ref, y.Op == ir.ConstClass && k.cannotBe(x, ir.AuxOf[*class.Class](y)):
		possible = ir.NotEqual
	}
	natural := unsigned != 0 && k.span(x).low >= 0 && k.span(y).low >= 0
	for f := range k.about(x) {
		if outcomes := f.cond &^ ir.Unsigned; f.other == y && f.cond != subtype &&
			(f.cond&ir.Unsigned == unsigned || natural || outcomes == ir.Equal || outcomes == ir.NotEqual) {
			possible &= outcomes
		}
	}
	if !decided() && isInteger(x) && y.Op != ir.ConstClass {
		possible &= k.outcomes(x, y, unsigned != 0)
	}
	if !decided() {
		return unknown
	}
	return verdictOf(possible&cond != 0)
}

// supertypes yields classes of which the class c is known to be a subtype.
func (k *facts) supertypes(c *ir.Value) iter.Seq[*class.Class] {
	return func(yield func(*class.Class) bool) {
		if c.Op == ir.ClassOf {
			if declared := c.Args[0].Resolved().Class; declared != nil && !yield(declared) {
				return
			}
		}
		for f := range k.about(c) {
			if f.cond == subtype && f.other.Op == ir.ConstClass && !yield(ir.AuxOf[*class.Class](f.other)) {
				return
			}
		}
	}
}

func (k *facts) cannotBe(c *ir.Value, exactly *class.Class) bool {
	for super := range k.supertypes(c) {
		if !exactly.IsSubtypeOf(super) {
			return true
		}
	}
	return false
}

func (k *facts) isSubtype(c, super *ir.Value) verdict {
	if c = k.constant(c); super.Op != ir.ConstClass {
		for f := range k.about(c) {
			if f.cond == subtype && f.other == super {
				return yes
			}
		}
		return unknown
	}
	wanted := ir.AuxOf[*class.Class](super)
	if c.Op == ir.ConstClass {
		return verdictOf(ir.AuxOf[*class.Class](c).IsSubtypeOf(wanted))
	}
	for known := range k.supertypes(c) {
		if known.IsSubtypeOf(wanted) {
			return yes
		} else if !known.Element().IsInterface() && !wanted.Element().IsInterface() && !wanted.IsSubtypeOf(known) {
			return no // classes form a tree
		}
	}
	return unknown
}

// passes decides whether a check with the given arguments succeeds.
func (k *facts) passes(check ir.Op, args ...*ir.Value) verdict {
	switch check {
	case ir.Guard:
		return k.truth(args[0])
	case ir.NullCheck:
		return k.isNonNull(args[0])
	default:
		return k.compare(args[0], ir.Less|ir.Unsigned, args[1])
	}
}

// successor returns which way a branch goes if its argument is as given, or -1 if that is not known.
func (k *facts) successor(branch, arg *ir.Value) int {
	if branch.Op == ir.If {
		return [...]int{unknown: -1, yes: 0, no: 1}[k.truth(arg)]
	} else if s := k.span(arg); s.low == s.high {
		return ir.AuxOf[*ir.Cases](branch).Target(int32(s.low))
	}
	return -1
}
