// Package randprog writes random Java programs for testing the compilers, and shrinks those that fail.
//
// A program is a class whose entry method is called some hundreds of times and leaves a checksum.
// It is deterministic and it ends. Its inputs are tame at first and then change twice, so that what
// a compiler learned while the code warmed up turns out to be wrong. All programs extend [Support],
// whose main method runs any number of them in one VM.
//
// A program is a tree of text. Every variable is declared at the top of its method and every jump
// is conditional, so the program still compiles when any statement is dropped or any expression is
// replaced by another of its type. That is all that shrinking does.
package randprog

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Support is the source of the class of that name.
//
//go:embed Support.java
var Support string

// A node is a piece of source. Each @ in its text stands for the next of its children.
type node struct {
	text     string
	children []*node
	kind     kind
}

// Program is the source of one class.
type Program struct {
	Seed    uint64
	members []member
	edits   map[*node]*node
}

// A member of the class is left out of the source if no other mentions its name.
type member struct {
	name string
	text *node
}

func (p *Program) current(n *node) *node {
	for p.edits[n] != nil {
		n = p.edits[n]
	}
	return n
}

func (p *Program) write(out *strings.Builder, n *node) {
	n = p.current(n)
	rest := n.text
	for _, child := range n.children {
		before, after, _ := strings.Cut(rest, "@")
		out.WriteString(before)
		p.write(out, child)
		rest = after
	}
	out.WriteString(rest)
}

func (p *Program) text(n *node) string {
	var out strings.Builder
	p.write(&out, n)
	return out.String()
}

// used returns the members that the last one, which is the entry, needs.
func (p *Program) used() (members []member) {
	var mentions string
	for _, m := range slices.Backward(p.members) {
		if members == nil || strings.Contains(mentions, m.name) {
			members, mentions = append(members, m), mentions+p.text(m.text)
		}
	}
	slices.Reverse(members)
	return members
}

// Source returns the program as a class of the given name.
func (p *Program) Source(name string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "// Seed %d.\npublic class %s extends Support {\n", p.Seed, name)
	declaration := regexp.MustCompile(`^\S+ (\w\d) = `)
	depth := 1
	for _, m := range p.used() {
		text := p.text(m.text)
		for line := range strings.Lines(text) {
			if d := declaration.FindStringSubmatch(line); d != nil && strings.Count(text, d[1]) == 1 {
				continue
			}
			change := strings.Count(line, "{") - strings.Count(line, "}")
			indent := depth
			if line[0] == '}' {
				indent--
			}
			out.WriteString(strings.Repeat("    ", indent) + line)
			depth += change
		}
	}
	return out.String() + "}\n"
}

// An edit replaces a node, and saves so many bytes.
type edit struct {
	from, to *node
	saving   int
}

func (p *Program) with(edits ...edit) *Program {
	q := &Program{Seed: p.Seed, members: p.members, edits: map[*node]*node{}}
	maps.Copy(q.edits, p.edits)
	for _, e := range edits {
		if q.edits[e.from] == nil {
			q.edits[e.from] = e.to
		}
	}
	return q
}

// simplifications returns every edit that shortens the program, the greatest first.
func (p *Program) simplifications() (edits []edit) {
	var visit func(n *node)
	visit = func(n *node) {
		n = p.current(n)
		size := len(p.text(n))
		offer := func(to *node) {
			if saving := size - len(p.text(to)); saving > 0 && n.kind != fixed {
				edits = append(edits, edit{n, to, saving})
			}
		}
		offer(&node{text: simplest[n.kind], kind: n.kind})
		for _, child := range n.children {
			if child.kind == n.kind {
				offer(child)
			}
			visit(child)
		}
	}
	for _, m := range p.used() {
		visit(m.text)
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(b.saving, a.saving) })
	return edits
}

// Shrink returns a small program that still fails. The judge is given many programs at once,
// because starting javac and a VM costs more than running one, and says which of them fail.
func (p *Program) Shrink(judge func([]*Program) []bool) *Program {
	const batch = 120
	type key struct {
		from *node
		to   string
	}
	tried := map[key]bool{}
	for {
		var edits, harmless []edit
		var candidates []*Program
		for _, e := range p.simplifications() {
			if k := (key{e.from, e.to.text}); !tried[k] && len(edits) < batch {
				tried[k], edits, candidates = true, append(edits, e), append(candidates, p.with(e))
			}
		}
		if edits == nil {
			return p
		}
		for i, fails := range judge(candidates) {
			if fails {
				harmless = append(harmless, edits[i])
			}
		}
		// Edits that are harmless alone are mostly so together.
		candidates = nil
		for i := range harmless {
			candidates = append(candidates, p.with(harmless[:i+1]...))
		}
		kept := 0
		for i, fails := range judge(candidates) {
			if fails {
				p, kept = candidates[i], i+1
			}
		}
		for _, e := range harmless[min(kept+1, len(harmless)):] {
			delete(tried, key{e.from, e.to.text})
		}
	}
}
