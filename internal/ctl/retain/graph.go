package retain

import "math"

// graph has the successors of nodes. Node 0 is the root, and no edge leads to it.
type graph struct {
	// first has where in edges each node's successors start, or 0 if it has none.
	first []uint32
	// edges has each node's successors together, with lastEdge set in the last.
	edges []uint32
}

const lastEdge = 1 << 31

// newGraph makes room for the edges. What is not used is never touched, and so costs no memory.
func newGraph(nodes, mostEdges int) *graph {
	return &graph{first: make([]uint32, nodes), edges: make([]uint32, 1, mostEdges+1)}
}

// add adds an edge. Those from one node must be added together.
func (g *graph) add(from, to uint32) {
	if to == 0 || to == from {
		return
	}
	if last := len(g.edges) - 1; g.first[from] == 0 {
		g.first[from] = uint32(len(g.edges))
	} else if g.edges[last] == to|lastEdge {
		return
	} else {
		g.edges[last] &^= lastEdge
	}
	g.edges = append(g.edges, to|lastEdge)
}

// edge returns the target of the edge at a position, and the position of the next, or 0.
func (g *graph) edge(at uint32) (to, next uint32) {
	if to = g.edges[at]; to&lastEdge != 0 {
		return to &^ lastEdge, 0
	}
	return to, at + 1
}

// depthFirst ranks the reachable nodes in preorder. rank is 0 for the root and for those that cannot
// be reached. parent has the rank of each rank's parent.
func (g *graph) depthFirst() (rank, parent []uint32) {
	rank, parent = make([]uint32, len(g.first)), make([]uint32, 1, len(g.first))
	// The chain of parents is the stack, and each rank on it remembers its next edge.
	resume := make([]uint32, len(g.first))
	for v, at := uint32(0), g.first[0]; v != 0 || at != 0; {
		if at == 0 {
			v = parent[v]
			at = resume[v]
			continue
		}
		var w uint32
		if w, at = g.edge(at); rank[w] == 0 {
			rank[w], parent = uint32(len(parent)), append(parent, v)
			if at != 0 {
				resume[v] = at
			}
			v, at = rank[w], g.first[w]
		}
	}
	return rank, parent
}

// eachEdge visits the edges from reachable nodes, by ranks.
func (g *graph) eachEdge(rank []uint32, visit func(from, to uint32)) {
	for v, at := range g.first {
		for at != 0 && (v == 0 || rank[v] != 0) {
			var w uint32
			w, at = g.edge(at)
			visit(rank[v], rank[w])
		}
	}
}

// predecessors has those of rank w at list[start[w]:start[w+1]].
type predecessors struct{ start, list []uint32 }

// invert lists the predecessors that can matter to dominance. That leaves out a node's parent, and
// all those of the root's children.
func (g *graph) invert(rank, parent []uint32) predecessors {
	matters := func(from, to uint32) bool { return parent[to] != from && parent[to] != 0 }
	start := make([]uint32, len(parent)+1)
	g.eachEdge(rank, func(from, to uint32) {
		if matters(from, to) {
			start[to]++
		}
	})
	for w := range parent {
		start[w+1] += start[w]
	}
	list := make([]uint32, start[len(parent)])
	g.eachEdge(rank, func(from, to uint32) {
		if matters(from, to) {
			start[to]--
			list[start[to]] = from
		}
	})
	return predecessors{start, list}
}

// dominators turns each rank's parent into its immediate dominator, and uses up the predecessors.
//
// This is the Semi-NCA algorithm (Georgiadis, Tarjan and Werneck, 2006). Its second half is quadratic
// at worst, so here it climbs with skew-binary jump pointers (Myers, 1983): O(m log n) in all.
func dominators(parent []uint32, p predecessors) {
	// ancestor is the forest of ranks that are done, and least the smallest semidominator on the way to it.
	ancestor, least := make([]uint32, len(parent)), make([]uint32, len(parent))
	semi := p.start[1:] // the end of w's list is not needed after w
	for w := uint32(len(parent) - 1); w > 0; w-- {
		s := parent[w]
		for _, v := range p.list[p.start[w]:p.start[w+1]] {
			if v > w {
				v = compress(ancestor, least, v, w)
			}
			s = min(s, v)
		}
		semi[w], least[w], ancestor[w] = s, s, parent[w]
	}

	idom, jump, depth := parent, ancestor, least
	for w := 1; w < len(idom); w++ {
		d := idom[w]
		for d > semi[w] {
			if jump[d] > semi[w] {
				d = jump[d]
			} else {
				d = idom[d]
			}
		}
		idom[w], depth[w], jump[w] = d, depth[d]+1, d
		if j := jump[d]; depth[d]-depth[j] == depth[j]-depth[jump[j]] {
			jump[w] = jump[j]
		}
	}
}

// compress returns the least semidominator among v and its ancestors above rank w, and shortens their
// path. It reverses the links on the way up, and so needs no stack however long the path is.
func compress(ancestor, least []uint32, v, w uint32) uint32 {
	below := uint32(0)
	for ancestor[v] > w {
		ancestor[v], below, v = below, v, ancestor[v]
	}
	top, smallest := ancestor[v], least[v]
	for below != 0 {
		v, below = below, ancestor[below]
		smallest = min(smallest, least[v])
		ancestor[v], least[v] = top, smallest
	}
	return smallest
}

// shortestPaths returns, by ranks, the node before each on a shortest path from the root.
func (g *graph) shortestPaths(rank []uint32, count int) []uint32 {
	const unseen = math.MaxUint32
	before := make([]uint32, count)
	for i := range before {
		before[i] = unseen
	}
	for level, next := []uint32{0}, []uint32(nil); len(level) > 0; level, next = next, level[:0] {
		for _, v := range level {
			for at := g.first[v]; at != 0; {
				var w uint32
				if w, at = g.edge(at); before[rank[w]] == unseen {
					if before[rank[w]] = rank[v]; g.first[w] != 0 {
						next = append(next, w)
					}
				}
			}
		}
	}
	return before
}
