package build

import (
	"github.com/lungo-vm/lungo/internal/class"
	"github.com/lungo-vm/lungo/internal/jit/intrinsic"
	"github.com/lungo-vm/lungo/internal/jit/ir"
	"github.com/lungo-vm/lungo/internal/library"
)

const (
	maxDepth       = 15
	maxForcedDepth = 100
	// The graph may grow to fullBudget values before inlining becomes choosier, and it stops at
	// forcedBudget.
	fullBudget   = 1500
	forcedBudget = 20_000

	// Lengths of bytecode: one that is no longer than its call, a small one, and the longest inlined.
	trivialLength = 10
	smallLength   = 36
	hotLength     = 325
)

// shouldInline weighs a callee's size against how often this call runs and how large the graph is.
func (b *builder) shouldInline(m *class.Method, args []*ir.Value) bool {
	body := m.Body.Load()
	if body == nil || len(body.Bytes) == 0 || intrinsic.Has(m) || b.depth >= maxForcedDepth || b.f.ValueCount() > forcedBudget {
		return false
	}
	forced := m.Flags&class.LambdaForm != 0
	if m.Class.Loader.ID == 0 {
		for annotation := range m.Attributes.Annotations(&m.Class.Pool.Pool) {
			switch annotation {
			case "Ljdk/internal/vm/annotation/DontInline;":
				return false
			case "Ljdk/internal/vm/annotation/ForceInline;":
				forced = true
			}
		}
		if m.Class.Name == "java/security/AccessController" && m.Name == "executePrivileged" { // a native reads its frame
			return false
		}
	}
	depth, repeats := 0, 0
	for s := b.scope; s != nil; s = s.parent {
		if s.body.Method.Flags&class.LambdaForm == 0 {
			depth++
		}
		if s.body == body {
			repeats++
		}
	}
	if m.Flags&class.LambdaForm != 0 {
		repeats /= 8 // unrelated method handles share a form
	}
	if repeats > 1 || !forced && (len(body.Bytes) > b.longestToInline(m, args) || depth > maxDepth && len(body.Bytes) > trivialLength) {
		return false
	}
	return b.outlineOf(body).err == nil
}

func (b *builder) longestToInline(m *class.Method, args []*ir.Value) int {
	frequency, size := b.block.Frequency, b.f.ValueCount()
	if frequency < commonThrow && m.IsConstructor() && m.Class.IsSubtypeOf(b.t.Loaded(library.Throwable)) {
		return trivialLength
	}
	// Inlining may make a new object, such as a lambda or an iterator, unnecessary.
	for _, arg := range args {
		if arg.Op == ir.New {
			frequency *= 4
			break
		}
	}
	// Each time the graph doubles, a call must be four times as hot to count the same.
	for n := size; n > fullBudget; n /= 2 {
		frequency /= 4
	}
	switch {
	case size > 8*fullBudget || frequency < 0.002:
		return trivialLength
	case size > 4*fullBudget || frequency < 0.05 || b.ctx.Calls(m.Body.Load()) == 0:
		return smallLength
	case frequency < 0.3:
		return hotLength / 3
	}
	return hotLength
}

// inline translates the body of m in place of a call.
func (b *builder) inline(c *call, m *class.Method) {
	body := m.Body.Load()
	b.ctx.Inlined(body)
	if !m.IsStatic() && !m.Class.IsInterface() && !b.isInstance(c.args[0], m.Class) {
		b.note(c.args[0], knowledge{class: m.Class})
	}
	callee := newScope(b.outlineOf(body), b.scope, b.during(c))
	slot := 0
	for _, arg := range c.args {
		callee.slots[slot] = arg
		slot += arg.Type.Slots()
	}
	b.scope = callee
	b.lockMethod()
	b.translate()
	b.scope, b.dead = callee.parent, true
	c.done = append(c.done, callee.returns...)
}
