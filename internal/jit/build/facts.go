package build

import (
	"strings"

	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/classfile"
	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// treeNode is a block's place in the dominator tree, which grows with the graph. Far is an ancestor,
// chosen so that any other can be reached in a logarithmic number of steps.
type treeNode struct{ parent, far, depth int32 }

func (b *builder) newBlock(dominator *ir.Block, frequency float64) *ir.Block {
	block := b.f.NewBlock()
	block.Frequency = frequency
	parent := b.tree[dominator.ID]
	node := treeNode{parent: dominator.ID, far: dominator.ID, depth: parent.depth + 1}
	if far := b.tree[parent.far]; parent.depth-far.depth == far.depth-b.tree[far.far].depth {
		node.far = far.far
	}
	b.tree = append(b.tree, node)
	return block
}

func (b *builder) dominates(above, below *ir.Block) bool {
	at, depth := below.ID, b.tree[above.ID].depth
	for b.tree[at].depth > depth {
		if node := b.tree[at]; b.tree[node.far].depth >= depth {
			at = node.far
		} else {
			at = node.parent
		}
	}
	return at == above.ID
}

// commonDominator relies on blocks still being listed by ID.
func (b *builder) commonDominator(x, y *ir.Block) *ir.Block {
	for !b.dominates(x, y) {
		x = b.f.Blocks[b.tree[x.ID].parent]
	}
	return x
}

// knowledge is what is known of a reference.
type knowledge struct {
	class  *class.Class
	flags  ir.Flags // NonNull and Exact
	isNull bool
}

// both combines two things that are known.
func (k knowledge) both(other knowledge) knowledge {
	better := other.class != nil && k.flags&ir.Exact == 0 &&
		(k.class == nil || other.flags&ir.Exact != 0 || other.class.IsSubtypeOf(k.class))
	if better {
		k.class, k.flags = other.class, k.flags|other.flags&ir.Exact
	}
	k.flags |= other.flags & ir.NonNull
	return k
}

// either returns what is known of a reference that is one of two.
func (k knowledge) either(other knowledge) knowledge {
	if k.isNull {
		k, other = other, k
	}
	switch {
	case other.isNull:
		k.flags &^= ir.NonNull
		return k
	case k.class == other.class:
		return knowledge{class: k.class, flags: k.flags & other.flags}
	}
	for k.class != nil && (other.class == nil || !other.class.IsSubtypeOf(k.class)) {
		k.class = k.class.Super
	}
	return knowledge{class: k.class, flags: k.flags & other.flags & ir.NonNull}
}

// fact is knowledge that holds in the blocks that one dominates. In that one itself it holds from
// the point at which it was recorded, and the translation never goes back before that.
type fact struct {
	knowledge
	block *ir.Block
	next  *fact
}

func (b *builder) note(v *ir.Value, k knowledge) {
	if !v.IsConstant() {
		b.facts[v] = &fact{k, b.block, b.facts[v]}
	}
}

// maxFacts keeps the search short for a value that many unrelated paths test.
const maxFacts = 32

// eachFact visits what holds for v at the end of a block, until visit returns false.
func (b *builder) eachFact(v *ir.Value, at *ir.Block, visit func(knowledge) bool) {
	if v.Type != ir.Ref || !visit(knowledge{v.Class, v.Flags & (ir.NonNull | ir.Exact), v.Is(0)}) {
		return
	}
	for f, n := b.facts[v], 0; f != nil && n < maxFacts; f, n = f.next, n+1 {
		if b.dominates(f.block, at) && !visit(f.knowledge) {
			return
		}
	}
}

func (b *builder) knownAt(v *ir.Value, at *ir.Block) knowledge {
	all := knowledge{isNull: v.Type == ir.Ref && v.Is(0)}
	b.eachFact(v, at, func(k knowledge) bool {
		all = all.both(k)
		return true
	})
	return all
}

func (b *builder) known(v *ir.Value) knowledge { return b.knownAt(v, b.block) }

func (b *builder) isNonNull(v *ir.Value) bool { return b.known(v).flags&ir.NonNull != 0 }

// isInstance reports whether v is known to be null or an instance of c.
func (b *builder) isInstance(v *ir.Value, c *class.Class) (is bool) {
	b.eachFact(v, b.block, func(k knowledge) bool {
		is = k.isNull || k.class != nil && k.class.IsSubtypeOf(c)
		return !is
	})
	return is || c.Super == nil
}

// learn records what follows from a condition being true, or false.
func (b *builder) learn(condition *ir.Value, holds bool) {
	if condition.Op != ir.Compare && condition.Op != ir.IsSubtype {
		return
	}
	x, y := condition.Args[0], condition.Args[1]
	c, isClassTest := ir.AuxOf[*class.Class](y), x.Op == ir.ClassOf && y.Op == ir.ConstClass
	if condition.Op == ir.IsSubtype {
		if holds && isClassTest {
			b.note(x.Args[0], knowledge{class: c})
		}
		return
	}
	if condition.Cond() != ir.Equal && condition.Cond() != ir.NotEqual {
		return
	}
	switch equal := holds == (condition.Cond() == ir.Equal); {
	case x.Type == ir.Ref && y.Is(0) && !equal:
		b.note(x, knowledge{flags: ir.NonNull})
	case isClassTest && equal:
		b.note(x.Args[0], knowledge{class: c, flags: ir.Exact})
	case x.Type == ir.Int && y.Is(0):
		b.learn(x, !equal)
	}
}

// declare gives a new value the class that its declaration promises. The verifier lets any object
// pass for an interface, so one promises nothing.
func declare(v *ir.Value, c *class.Class) *ir.Value {
	if c != nil && v.Type == ir.Ref && !c.Element().IsInterface() {
		if v.Class = c; hasNoSubtypes(c) {
			v.Flags |= ir.Exact
		}
	}
	return v
}

func hasNoSubtypes(c *class.Class) bool { return c.Element().Access.Is(classfile.Final) }

// classOf returns the class that a descriptor in from names, if it has been loaded.
func (b *builder) classOf(from *class.Class, descriptor string) *class.Class {
	if classfile.KindOf(descriptor) != classfile.Reference {
		return nil
	}
	name, loader := classfile.ClassNameOf(descriptor), from.Loader
	if strings.HasPrefix(strings.TrimLeft(descriptor, "["), "Ljava/") {
		loader = b.t.Boot.Loader
	}
	return b.t.Resolver.FindLoaded(loader, name)
}
