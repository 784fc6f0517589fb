package gc

import "testing"

func mutate(t *testing.T, args string, threads, roots, steps int) {
	t.Helper()
	newFakeVM(t, args).run(threads, roots, func(thread *fakeThread) {
		g := graph{fakeThread: thread, models: make([]*model, roots)}
		for i := 1; i <= steps; i++ {
			g.step()
			if i%(steps/8) == 0 {
				if err := g.compare(); err != nil {
					t.Error(err)
					return
				}
			}
			if i == steps/2 {
				g.collect()
			}
		}
	})
}

func TestRandomGraphsSurvive(t *testing.T) {
	for _, c := range []struct {
		args                  string
		threads, roots, steps int
	}{
		{"-Xmx64m", 1, 2000, 200_000},
		{"-Xmx12m -Xmn512k", 3, 300, 100_000},
		{"-Xmx16m -Xmn1m -XX:MaxTenuringThreshold=0", 2, 500, 100_000},
		{"-Xmx16m -XX:GCALot=7", 2, 30, 4000},
		{"-Xmx40g -Xmn1m", 2, 500, 50_000},
	} {
		t.Run(c.args, func(t *testing.T) { mutate(t, c.args+" -XX:+VerifyHeap", c.threads, c.roots, c.steps) })
	}
}
