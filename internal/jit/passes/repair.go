package passes

import (
	"slices"

	"github.com/lungo-vm/lungo/internal/jit/ir"
)

// copier duplicates blocks, and then restores static single assignment: each use of a value that
// has copies gets the one that reaches it, through new phis if several do. Copies are not copied again.
type copier struct {
	*unit
	versions table[[]*ir.Value] // of a value that has copies: itself and those
	current  table[*ir.Value]   // its copy in the region that is being made
	rewriter *ir.Rewriter
	reaching map[valueAt]*ir.Value
}

type valueAt struct{ value, block int32 }

func newCopier(u *unit) *copier {
	c := &copier{unit: u}
	c.rewriter = u.NewRewriter(c.copyOf)
	return c
}

// beginRegion starts a new set of copies that refer to each other.
func (c *copier) beginRegion() {
	clear(c.current)
	c.rewriter.Forget()
}

func (c *copier) copyOf(v *ir.Value) *ir.Value {
	if w := c.current.get(v); w != nil {
		return w
	}
	return v
}

// copyPhi adds to a block a copy of a phi with the given arguments.
func (c *copier) copyPhi(phi *ir.Value, to *ir.Block, args ...*ir.Value) *ir.Value {
	w := to.Append(c.NewValue(ir.Phi, phi.Type, args...))
	w.Class, w.Flags = phi.Class, phi.Flags
	c.record(phi, w)
	return w
}

func (c *copier) copyValue(v *ir.Value, to *ir.Block) *ir.Value {
	w := to.Append(c.Clone(v))
	if c.rewriter.Uses(w); v.Type != ir.Void {
		c.record(v, w)
	}
	return w
}

func (c *copier) record(v, w *ir.Value) {
	versions := c.versions.get(v)
	if versions == nil {
		versions = append(make([]*ir.Value, 0, 2), v)
	}
	c.versions.set(v, append(versions, w))
	c.current.set(v, w)
}

// finish repairs the uses, and leaves the function analyzed and clean.
func (c *copier) finish() {
	c.Analyze()
	c.reaching = map[valueAt]*ir.Value{}
	var at *ir.Block
	rewriter := c.NewRewriter(func(v *ir.Value) *ir.Value { return c.versionAt(v, at) })
	for _, at = range c.Blocks {
		for _, phi := range at.Phis {
			for i := 0; phi.Op == ir.Phi && i < len(phi.Args); i++ {
				phi.Args[i] = c.versionAt(phi.Args[i].Resolved(), at.Preds[i])
			}
		}
		rewriter.Forget()
		at.State = rewriter.State(at.State)
		for _, v := range at.Values {
			rewriter.Uses(v)
		}
	}
	c.Clean()
	tidy(c.unit)
	c.untidy = true
}

// versionAt returns what stands for v at the end of a block.
func (c *copier) versionAt(v *ir.Value, b *ir.Block) *ir.Value {
	versions := c.versions.get(v)
	if versions == nil {
		return v
	}
	for _, w := range versions {
		if w.Block == b {
			return w
		}
	}
	key := valueAt{v.ID, b.ID}
	if w := c.reaching[key]; w != nil {
		return w
	}
	if len(b.Preds) == 1 || !slices.ContainsFunc(versions, func(w *ir.Value) bool { return mayLieOnTheWay(w.Block, b) }) {
		w := c.versionAt(v, b.Dominator)
		c.reaching[key] = w
		return w
	}
	phi := b.Append(c.NewValue(ir.Phi, v.Type))
	phi.Class, phi.Flags, c.reaching[key] = v.Class, v.Flags&(ir.NonNull|ir.Exact), phi
	for _, p := range b.Preds {
		phi.Args = append(phi.Args, c.versionAt(v, p))
	}
	return phi
}

// mayLieOnTheWay reports whether a path to a join from its immediate dominator may pass through b.
func mayLieOnTheWay(b, join *ir.Block) bool {
	end := join.Index
	if join.IsHeader() {
		end += int32(len(join.Loop.Blocks))
	}
	return b.Index > join.Dominator.Index && b.Index < end && join.Dominator.Dominates(b)
}
