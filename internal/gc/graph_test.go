package gc

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"
)

var (
	scale    = flag.Int("scale", 1, "multiplies the steps of the random mutators")
	seed     = flag.Uint64("seed", 1, "the first seed of the random mutators")
	duration = flag.Duration("duration", 0, "how long the random mutators go on to further seeds, for each collector")
)

func eachCollector(t *testing.T, test func(t *testing.T, flag string)) {
	t.Helper()
	for _, name := range []string{"Serial", "Parallel", "ConcMarkSweep", "G1"} {
		t.Run(name, func(t *testing.T) { test(t, "-XX:ParallelGCThreads=3 -XX:+VerifyHeap -XX:+Use"+name+"GC ") })
	}
}

func mutate(t *testing.T, args string, seed uint64, threads, roots, steps int) {
	t.Helper()
	newFakeVM(t, args).run(threads, roots, func(thread *fakeThread) {
		thread.random = rand.New(rand.NewPCG(seed, thread.random.Uint64()))
		g := graph{fakeThread: thread, models: make([]*model, roots)}
		for i := 1; i <= steps**scale; i++ {
			g.step()
			if i%(steps/4) == 0 {
				if err := g.compare(); err != nil {
					t.Error(err)
					return
				}
			}
			if i%steps == steps/2 {
				g.collect()
			}
		}
	})
}

func TestRandomGraphsSurvive(t *testing.T) {
	const eager = " -XX:InitiatingHeapOccupancyPercent=2 -XX:CMSInitiatingOccupancyFraction=2 -XX:+ExplicitGCInvokesConcurrent"
	cases := []struct {
		args                  string
		threads, roots, steps int
	}{
		{"-Xmx64m", 1, 2000, 200_000},
		{"-Xmx16m -Xmn512k", 3, 300, 60_000},
		{"-Xmx24m -Xmn1m -XX:MaxTenuringThreshold=0" + eager, 2, 500, 100_000},
		{"-Xmx32m -Xmn1m -XX:MaxTenuringThreshold=2" + eager, 3, 1000, 60_000},
		{"-Xmx16m -XX:GCALot=7", 2, 30, 2000},
		{"-Xmx40g -Xmn1m -XX:G1HeapRegionSize=1m -XX:+ExplicitGCInvokesConcurrent", 2, 500, 30_000},
	}
	eachCollector(t, func(t *testing.T, collector string) {
		end := time.Now().Add(*duration)
		for n := *seed; n == *seed || time.Now().Before(end) && !t.Failed(); n++ {
			for _, c := range cases {
				t.Run(fmt.Sprint("seed ", n, " ", c.args), func(t *testing.T) { mutate(t, collector+c.args, n, c.threads, c.roots, c.steps) })
			}
		}
	})
}
