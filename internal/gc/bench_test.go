package gc

import (
	"testing"

	"github.com/lungo-vm/lungo/internal/heap"
)

const benchNodes = 1 << 20

// tree builds a binary tree in root 1, with garbage between its nodes. No collection may intervene.
func (t *fakeThread) tree(shuffled bool) {
	nodes := make([]heap.Ref, benchNodes)
	for i := range nodes {
		t.make(t.node, 0)
		nodes[i] = t.make(t.node, 0)
	}
	if shuffled {
		t.random.Shuffle(len(nodes), func(i, j int) { nodes[i], nodes[j] = nodes[j], nodes[i] })
	}
	for i := 1; 2*i+1 < len(nodes); i++ {
		nodes[i].SetField(16, nodes[2*i])
		nodes[i].SetField(20, nodes[2*i+1])
	}
	t.roots[1] = nodes[1]
}

func BenchmarkCollections(b *testing.B) {
	for _, collector := range []string{"Serial", "Parallel"} {
		for _, kind := range []string{"young", "full"} {
			for _, order := range []string{"ordered", "shuffled"} {
				b.Run(collector+"/"+kind+"/"+order, func(b *testing.B) {
					newFakeVM(b, "-Xmx1g -Xms1g -Xmn400m -XX:+Use"+collector+"GC").run(1, 2, func(v *fakeThread) {
						c := v.Collector.(*core)
						for range b.N {
							b.StopTimer()
							v.tree(order == "shuffled")
							b.StartTimer()
							if kind == "full" {
								c.collectFull("", true)
							} else {
								c.collectYoung("", 0, false)
							}
						}
					})
					b.ReportMetric(float64(b.Elapsed())/float64(b.N)/benchNodes, "ns/object")
				})
			}
		}
	}
}
